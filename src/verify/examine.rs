//! Runs the networks over a candidate.

use super::likelihood::RoundTrip;
use super::signals::{Evidence, Habits};
use super::{Proposal, Source, roles};
use crate::extract::Parse;
use crate::model::Parts;
use crate::network::{Encoded, SIGNALS, Workspace};

/// Owns the buffers for one candidate at a time.
pub(crate) struct Examiner {
    encoded: Encoded,
    parse: Parse,
    round_trip: RoundTrip,
}

/// A candidate that has been encoded and tagged.
pub(crate) struct Examined<'a> {
    examiner: &'a mut Examiner,
    model: &'a Parts,
    source: Source<'a>,
    proposal: &'a Proposal,
}

impl Examiner {
    pub fn new(model: &Parts, work: &mut Workspace) -> Self {
        Self {
            encoded: Encoded::new(model.network.sizes),
            parse: Parse::new(),
            round_trip: RoundTrip::new(&model.network, work),
        }
    }

    pub fn read<'a>(
        &'a mut self,
        model: &'a Parts,
        source: Source<'a>,
        proposal: &'a Proposal,
        work: &mut Workspace,
    ) -> Examined<'a> {
        model.network.encode(&proposal.candidate.tokens, &mut self.encoded, work);
        self.parse.read(&model.network, &self.encoded, work);
        Examined { examiner: self, model, source, proposal }
    }
}

impl Examined<'_> {
    pub fn exchanges_roles(&self) -> bool {
        let (source, output) = (self.source.parse, &self.examiner.parse);
        roles::are_exchanged(source, output, &self.proposal.alignment, &self.model.lexicon)
    }

    /// What the verifier goes by.
    pub fn measure(self, work: &mut Workspace) -> ([f32; SIGNALS], Habits) {
        let Self { examiner: Examiner { encoded, parse, round_trip }, model, source, proposal } =
            self;
        let origin = &proposal.candidate.origin;
        // A frame loses nothing, so the way back is not worth its time there.
        let round_trip =
            round_trip.score(&model.network, source.encoded, encoded, origin.is_infill, work);
        let evidence = Evidence {
            model,
            source: (source.encoded, source.parse),
            output: (encoded, parse),
            alignment: &proposal.alignment,
            origin,
            round_trip,
        };
        (evidence.signals(), evidence.habits())
    }
}
