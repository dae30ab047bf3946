//! The round trip: how likely the decoder finds a rewording, and the sentence given the rewording.
//!
//! The first catches bad grammar and invention. The second catches what was lost.

use crate::heap::heap_size;
use crate::limits::MAX_TOKENS;
use crate::network::{Distance, Encoded, EncodedTemplate, Lane, Network, Step, Workspace};
use crate::text::lexicon::ACTIVATE;

/// The logarithm of each token's probability.
pub(super) type LogChances = heapless::Vec<f32, MAX_TOKENS>;

pub(super) struct RoundTrip {
    lanes: [Lane; 2],
    /// One slot and nothing else, which tells the decoder nothing.
    empty_template: EncodedTemplate,
}

heap_size!(RoundTrip: lanes[..], empty_template);

impl RoundTrip {
    pub fn new(network: &Network, work: &mut Workspace) -> Self {
        let mut empty_template = EncodedTemplate::new(network.sizes);
        network.encode_template(&[ACTIVATE], &mut empty_template, work);
        Self { lanes: [Lane::new(network.sizes), Lane::new(network.sizes)], empty_template }
    }

    /// For the tokens of `output`, then, if `and_back`, for those of `source`.
    pub fn score(
        &mut self,
        network: &Network,
        source: &Encoded,
        output: &Encoded,
        and_back: bool,
        work: &mut Workspace,
    ) -> [LogChances; 2] {
        let (sources, targets) =
            ([source, output], [&output.tokens[..], if and_back { &source.tokens } else { &[] }]);
        let mut scores = [LogChances::new(), LogChances::new()];
        for (way, lane) in self.lanes.iter_mut().enumerate() {
            network.begin(lane, (&sources, way), Distance::Any, || 0.0, work);
        }
        for at in 0..targets[0].len().max(targets[1].len()) {
            let ways = || (0..2).filter(|&way| at < targets[way].len());
            for way in ways() {
                let step = at
                    .checked_sub(1)
                    .map_or(Step::Activate, |last| Step::Write(&targets[way][last]));
                network.feed(
                    &mut self.lanes[way],
                    sources[way],
                    step,
                    (&self.empty_template, 0),
                    true,
                );
            }
            network.advance(&mut self.lanes, &sources, work);
            for way in ways() {
                let chance = self.lanes[way].chance_of(&targets[way][at], &sources[way].tokens);
                _ = scores[way].push(libm::logf(chance.max(1e-7)));
            }
        }
        scores
    }
}
