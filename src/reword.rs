//! The pipeline for one sentence: extract, retrieve, infill and fill, verify, select.

use fastrand::Rng;

use crate::draft::Draft;
use crate::explain::Explanation;
use crate::extract::Parse;
use crate::fill::Planner;
use crate::heap::heap_size;
use crate::infill::{Infiller, Outline};
use crate::limits::{MAX_K, MAX_SENTENCE_BYTES, MAX_SENTENCE_TOKENS};
use crate::model::Parts;
use crate::network::{Encoded, MAX_LANES, Workspace};
use crate::render::render;
use crate::retrieve::Retriever;
use crate::select::{PER_FRAME, select};
use crate::text::{self, Sentence, Shape, Tokens};
use crate::verify::{Candidate, Examiner, Proposal, Rejection, Source, differ};
use crate::{Options, Reason, Strategy, cues};

/// Scoring a candidate is the costly step, so each strategy may try only so many.
const fn budget(k: usize) -> usize {
    2 * k + 3
}

/// Fill stops when the pool has this many more than were asked for.
const SPARE_CANDIDATES: usize = 3;

/// The decoder is rarely right about a longer sentence.
const MAX_INFILL_TOKENS: usize = 26;

/// What a request is about, besides its text.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub model: &'a Parts,
    pub options: &'a Options,
    /// The caller's own template.
    pub given: Option<(&'a Outline, Sentence<'a>)>,
}

pub(crate) struct Reworder {
    encoded: Encoded,
    parse: Parse,
    retriever: Retriever,
    infiller: Infiller,
    planner: Planner,
    pool: Pool,
}

heap_size!(Reworder: encoded, parse, retriever, infiller, planner, pool);

/// The candidates that have passed, and the means to admit more.
struct Pool {
    passed: Vec<Candidate>,
    /// Hashes of the texts that were scored, which are not worth scoring again.
    scored: heapless::Vec<u32, { 2 * budget(MAX_K) }>,
    examiner: Examiner,
    work: Workspace,
}

heap_size!(Pool: passed, examiner, work);

impl Reworder {
    pub fn new(model: &Parts) -> Self {
        let mut work = Workspace::new(model.network.sizes);
        Self {
            encoded: Encoded::new(model.network.sizes),
            parse: Parse::new(),
            retriever: Retriever::new(model),
            infiller: Infiller::new(model),
            planner: Planner::new(),
            pool: Pool {
                passed: Vec::with_capacity(2 * budget(MAX_K)),
                scored: heapless::Vec::new(),
                examiner: Examiner::new(model, &mut work),
                work,
            },
        }
    }

    /// Encodes and tags a sentence, if it is one that can be reworded. Returns how many of its
    /// first tokens were dropped as a greeting.
    pub fn read(&mut self, model: &Parts, sentence: Sentence) -> Result<usize, Reason> {
        if text::is_foreign(sentence.tokens) {
            return Err(Reason::UnsupportedLanguage);
        }
        if sentence.tokens.len() > MAX_SENTENCE_TOKENS
            || sentence.bytes().len() > MAX_SENTENCE_BYTES
        {
            return Err(Reason::SentenceTooLong);
        }
        let body = cues::without_courtesies(model, sentence.tokens);
        let words = &sentence.tokens[body.clone()];
        let is_stray = |token: &text::Token| {
            token.is_pause() && "()\"“”".contains(&sentence.text[token.span()])
        };
        let is_inner_stop = |token: &text::Token| token.shape == Shape::Stop && !token.protected;
        if words.len() < 2
            || words.iter().all(|token| token.protected)
            || words.iter().any(is_inner_stop)
            || sentence.tokens.iter().any(is_stray)
        {
            return Err(Reason::NothingToReword);
        }
        let stop = sentence.tokens[body.end..].last().filter(|token| token.shape == Shape::Stop);
        let tokens: Tokens = words.iter().chain(stop).copied().collect();
        model.network.encode(&tokens, &mut self.encoded, &mut self.pool.work);
        self.parse.read(&model.network, &self.encoded, &mut self.pool.work);
        Ok(body.start)
    }

    /// Lends the encoder to a look-up, in place of reading a sentence.
    pub fn encode(&mut self, model: &Parts, tokens: &Tokens) -> &Encoded {
        model.network.encode(tokens, &mut self.encoded, &mut self.pool.work);
        &self.encoded
    }

    /// Up to `k` rewordings of the sentence just read from `text`.
    pub fn reword(
        &mut self,
        request: Request,
        text: &str,
        explanation: &mut Explanation,
    ) -> &[Candidate] {
        let Request { model, options, given } = request;
        let Self { encoded, parse, retriever, infiller, planner, pool } = self;
        let source = Source { text, encoded, parse };
        // Seeded by the words too, so that different questions do not all get the same leads.
        let seed = encoded
            .tokens
            .iter()
            .fold(options.seed, |seed, token| Rng::with_seed(seed ^ u64::from(token.key)).u64(..));
        let (rng, noise) = (&mut Rng::with_seed(seed), 0.1 + options.variety);
        explanation.tags(text, parse);
        pool.passed.clear();
        pool.scored.clear();

        let is_alone = options.strategy == Strategy::Infill || given.is_some();
        if is_alone
            || (options.strategy == Strategy::Both && encoded.tokens.len() <= MAX_INFILL_TOKENS)
        {
            let lanes = (if is_alone { 2 * options.k + 10 } else { options.k + 9 }).min(MAX_LANES);
            if let Some((outline, _)) = given {
                let outlines = std::iter::repeat_n(outline, lanes).cloned();
                infiller.infill(model, encoded, outlines, 1.0 + noise, rng, &mut pool.work);
            } else {
                let templates = retriever.retrieve(model, encoded, lanes, noise, rng);
                let outlines = templates.iter().map(|template| Outline::mined(model, template));
                let outlines = outlines.inspect(|outline| {
                    explanation.line("retrieved", format_args!("{}", outline.label))
                });
                infiller.infill(model, encoded, outlines, noise, rng, &mut pool.work);
            }
            let tries = if is_alone { budget(options.k) } else { options.k + 1 };
            pool.admit(request, source, infiller.drafts().cloned(), tries, explanation);
        }
        if !is_alone {
            planner.plan(model, encoded, parse, noise, rng);
            pool.admit(
                request,
                source,
                planner.drafts(model, parse),
                budget(options.k),
                explanation,
            );
        }
        select(&mut pool.passed, &encoded.tokens, options.k, options.variety);
        &pool.passed
    }

    /// The verifier's inputs for any rewording of the sentence just read from `text`.
    #[cfg(feature = "offline")]
    pub fn measure(
        &mut self,
        model: &Parts,
        text: &str,
        output: &str,
        origin: crate::draft::Origin,
    ) -> Option<([f32; crate::network::SIGNALS], crate::verify::Habits)> {
        let source = Source { text, encoded: &self.encoded, parse: &self.parse };
        let proposal =
            Proposal::new(model, source, output.try_into().ok()?, Default::default(), origin)
                .ok()?;
        Some(self.pool.examiner.measure(model, source, &proposal, &mut self.pool.work))
    }
}

impl Pool {
    /// Goes through `drafts` until there are enough candidates or `tries` have been scored.
    fn admit(
        &mut self,
        request: Request,
        source: Source,
        drafts: impl Iterator<Item = Draft>,
        tries: usize,
        explanation: &mut Explanation,
    ) {
        let Request { model, options, given } = request;
        let (template, limit) =
            (given.map(|(_, template)| template).unwrap_or_default(), self.scored.len() + tries);
        for draft in drafts {
            if self.scored.len() >= limit || self.passed.len() >= options.k + SPARE_CANDIDATES {
                break;
            }
            let strategy = draft.origin.strategy();
            let sharing =
                self.passed.iter().filter(|other| other.origin.same_frame(&draft.origin)).count();
            if sharing >= PER_FRAME && given.is_none() {
                continue;
            }
            let Some(text) = render(&draft.pieces, source.sentence(), template, &model.lexicon)
            else {
                explanation.line(
                    "rejected",
                    format_args!("{strategy:?} [{}]: {}", draft.label, Rejection::Unwritable),
                );
                continue;
            };
            let hash = crc32fast::hash(text.as_bytes()) ^ u32::from(draft.origin.is_infill);
            if self.scored.contains(&hash) {
                continue;
            }
            let checked =
                Proposal::new(model, source, text.clone(), draft.label.clone(), draft.origin)
                    .and_then(|proposal| {
                        let is_new = |other: &Candidate| {
                            differ(&other.tokens, &proposal.candidate.tokens, &model.lexicon)
                        };
                        proposal.guard(model, source, template.tokens, &options.protected)?;
                        if self.passed.iter().all(is_new) {
                            Ok(proposal)
                        } else {
                            Err(Rejection::NotNew)
                        }
                    });
            match checked {
                Ok(proposal) => {
                    _ = self.scored.push(hash);
                    let (signals, habits) =
                        self.examiner.measure(model, source, &proposal, &mut self.work);
                    let score = model.verifier.score(&signals, &habits);
                    let passes = score >= options.min_score;
                    let verdict = if passes { "passed" } else { "too low" };
                    explanation.line(
                        verdict,
                        format_args!("{strategy:?} [{}] {text} ({score:.2})", draft.label),
                    );
                    self.passed.extend(passes.then_some(Candidate { score, ..proposal.candidate }));
                }
                Err(rejection) => explanation.line(
                    "rejected",
                    format_args!("{strategy:?} [{}] {text}: {rejection}", draft.label),
                ),
            }
        }
    }
}
