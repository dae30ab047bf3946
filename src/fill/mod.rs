//! Places whole spans of the sentence into the typed slots of frames (ETF section 3.3).
//!
//! The sentence is split into a core and a rest (`layout`). Patterns cut the core into slots
//! (`matcher`, `slots`), and each frame of the same family is a *plan* for a rewording. There are
//! too many plans to verify, so they are ranked, and written out (`writer`) only when asked for.

mod articles;
mod layout;
mod matcher;
mod slots;
mod substitute;
mod writer;

use fastrand::Rng;

use crate::cues;
use crate::draft::{Body, Draft, Origin, Piece, Placement};
use crate::extract::Parse;
use crate::heap::heap_size;
use crate::model::Parts;
use crate::model::templates::{Cell, Template, family};
use crate::network::Encoded;
use crate::retrieve::{cosine, gumbel};
use crate::text::{Shape, Tag};
use layout::Layout;
use matcher::Fillers;
use slots::Grammar;
use substitute::Substitutions;
use writer::Writer;

const MAX_MATCHES: usize = 32;
const MAX_PLANS: usize = 768;

/// What ranks a plan, in log odds: being near the sentence in the retrieval space, and promising
/// more than a new lead.
const COSINE_WEIGHT: f32 = 1.5;
const DEPTH_BONUS: f32 = 0.8;

/// A pattern that fits the core of a layout.
struct Match {
    layout: Layout,
    /// `None` keeps the core's own wording.
    pattern: Option<Template>,
    fillers: Fillers,
    confidence: f32,
}

struct Plan {
    rank: f32,
    source: usize,
    frame: Option<Template>,
    lead: Option<Template>,
    substitutions: u16,
    supplies_article: bool,
}

pub(crate) struct Planner {
    matches: Vec<Match>,
    plans: Vec<Plan>,
    substitutions: Substitutions,
}

heap_size!(Planner: matches, plans);

impl Planner {
    pub fn new() -> Self {
        Self {
            matches: Vec::with_capacity(MAX_MATCHES),
            plans: Vec::with_capacity(MAX_PLANS),
            substitutions: Substitutions::new(),
        }
    }

    /// Finds and ranks the plans for a sentence. `noise` shuffles those that are close.
    pub fn plan(
        &mut self,
        model: &Parts,
        source: &Encoded,
        parse: &Parse,
        noise: f32,
        rng: &mut Rng,
    ) {
        let grammar = Grammar::new(parse, &model.lexicon);
        let len = source
            .tokens
            .iter()
            .take_while(|token| token.shape != Shape::Stop || token.protected)
            .count();
        self.substitutions = grammar.substitutions(&source.tokens, &model.synonyms);
        self.matches.clear();
        self.plans.clear();
        for layout in grammar.layouts(len) {
            self.match_layout(model, grammar, source, &layout);
        }
        for nth in 0..self.matches.len() {
            self.plan_match(model, grammar, source, nth, noise, rng);
        }
        self.plans.sort_unstable_by(|a, b| b.rank.total_cmp(&a.rank));
    }

    /// The plans as drafts, most promising first.
    pub fn drafts<'a>(&'a self, model: &'a Parts, parse: &'a Parse) -> impl Iterator<Item = Draft> {
        let grammar = Grammar::new(parse, &model.lexicon);
        self.plans.iter().filter_map(move |plan| self.write(model, grammar, plan))
    }

    /// The drafts that can go inside a caller's template, which supplies the lead and the stop.
    pub fn bodies<'a>(
        &'a self,
        model: &'a Parts,
        parse: &'a Parse,
        body: Body,
    ) -> impl Iterator<Item = Draft> {
        let grammar = Grammar::new(parse, &model.lexicon);
        self.plans.iter().filter_map(move |plan| {
            let whole = self.write(model, grammar, plan)?;
            let mut draft = match body {
                Body::IndirectQuestion
                    if plan.lead.is_some() && whole.origin.placement == Placement::Whole =>
                {
                    self.write(model, grammar, &Plan { lead: None, ..*plan })?
                }
                Body::Sentence(stop) if whole.pieces.last() == Some(&Piece::Word(stop)) => {
                    whole.clone()
                }
                _ => return None,
            };
            draft.pieces.pop();
            Some(Draft { stand_in: Some(whole.pieces), ..draft })
        })
    }

    /// Keeps the first pattern of each family that fits well, or else the one that fits best.
    fn match_layout(&mut self, model: &Parts, grammar: Grammar, source: &Encoded, layout: &Layout) {
        const GOOD_FIT: f32 = 0.7;
        const FAIR_FIT: f32 = 0.4;
        let core = layout.core.clone();
        let lead = cues::lead_len(model, &source.tokens[core.clone()]);
        let asked = core.start + lead;
        if asked == core.end {
            return;
        }
        let before_question =
            is_wh(grammar, asked) || ["if", "whether"].contains(&grammar.word(asked));
        // Before a noun, "tell me" is a lead but "can you check" is a request of its own, and
        // "I want to know" is never a wish to be helped with knowing.
        let ends_in = |words: &[&str]| lead > 0 && words.contains(&grammar.word(asked - 1));
        let is_indirect = (lead > 0 && before_question) || ends_in(&["know"]);
        let is_led = is_indirect || ends_in(&["me", "out", "of"]);
        let mut add = |pattern, fillers, confidence: f32| {
            if self.matches.len() < MAX_MATCHES {
                let confidence = confidence * layout.confidence;
                self.matches.push(Match { layout: layout.clone(), pattern, fillers, confidence });
            }
        };
        add(None, Fillers::default(), 1.0);
        let patterns = model.templates.patterns_of(family::FIRST_OF_FRAMES..u16::MAX);
        for family in patterns.chunk_by(|a, b| a.family == b.family) {
            let mut best: Option<(Template, Fillers, f32)> = None;
            for pattern in family {
                let cells = model.templates.cells(pattern);
                // People also put a lead before a direct question: "tell me what is my balance".
                let after_lead = || grammar.matches(cells.clone(), asked..core.end);
                let found = match pattern.is(Template::INDIRECT) {
                    true if is_led => after_lead(),
                    true if !is_wh(grammar, core.start) => None,
                    false if is_indirect => after_lead(),
                    _ => grammar.matches(cells.clone(), core.clone()),
                };
                if let Some((fillers, fit)) =
                    found.filter(|(_, fit)| best.as_ref().is_none_or(|best| *fit > best.2))
                {
                    best = Some((*pattern, fillers, fit));
                    if fit > GOOD_FIT {
                        break;
                    }
                }
            }
            if let Some((pattern, fillers, fit)) = best {
                add(Some(pattern), fillers, fit);
                if pattern.is(Template::FINAL) && fit > FAIR_FIT {
                    break;
                }
            }
        }
    }

    /// Plans each frame twice: with the sentence's own words, and with synonyms.
    fn plan_match(
        &mut self,
        model: &Parts,
        grammar: Grammar,
        source: &Encoded,
        nth: usize,
        noise: f32,
        rng: &mut Rng,
    ) {
        let (table, found) = (&model.templates, &self.matches[nth]);
        let leads = table.outputs_of(family::LEADS);
        let frames = found.pattern.map(|pattern| table.outputs_of(pattern.family.get()));
        let rows =
            frames.clone().unwrap_or_default().map(Some).chain(frames.is_none().then_some(None));
        let moves =
            matches!(found.layout.placement, Placement::MovedToFront | Placement::MovedToBack);
        // In "Is it bad for your car?", "your" means anyone's, and an "I" beside it would not.
        let has = |word: &str| {
            source.tokens.iter().any(|token| model.lexicon.spelling(token.word) == word)
        };
        let is_impersonal = has("your") && !["i", "me", "my"].into_iter().any(has);
        for row in rows {
            let frame = row.map(|row| table.outputs[row]);
            let is_indirect = frame.is_some_and(|frame| frame.is(Template::INDIRECT));
            if frame.is_some_and(|frame| {
                !has_room(model, &frame, found.layout.placement)
                    || (is_impersonal && speaks_as_i(model, &frame))
            }) {
                continue;
            }
            let mut rank = 2.0 * libm::logf(found.confidence);
            if let (Some(row), Some(frame)) = (row, frame) {
                rank += COSINE_WEIGHT * cosine(&table.embeddings, row, &source.joint)
                    + model.verifier.habit(frame.line.get());
            }
            for substitutions in
                [Some(0), choose_substitutions(&self.substitutions, rng)].into_iter().flatten()
            {
                let lead =
                    rng.choice(leads.clone()).filter(|_| is_indirect).map(|row| table.outputs[row]);
                let supplies_article = grammar.is_headline() && rng.f32() < 0.8;
                let is_deep = moves || substitutions != 0 || (frame.is_some() && !is_indirect);
                let rank = rank + DEPTH_BONUS * f32::from(is_deep) + noise * gumbel(rng);
                if self.plans.len() < MAX_PLANS && (is_deep || frame.is_some()) {
                    self.plans.push(Plan {
                        rank,
                        source: nth,
                        frame,
                        lead,
                        substitutions,
                        supplies_article,
                    });
                }
            }
        }
    }

    fn write(&self, model: &Parts, grammar: Grammar, plan: &Plan) -> Option<Draft> {
        let Match { layout, pattern, fillers, confidence } = &self.matches[plan.source];
        let line = |template: Option<Template>| template.map_or(0, |template| template.line.get());
        let origin = Origin {
            is_infill: false,
            pattern: line(*pattern),
            frame: line(plan.frame),
            confidence: *confidence,
            placement: layout.placement,
        };
        let chosen = self
            .substitutions
            .iter()
            .enumerate()
            .filter(|(nth, _)| plan.substitutions >> nth & 1 == 1);
        // Half of "Is it A, or should I B?" cannot be made indirect by itself.
        let is_indirect = plan.lead.is_some()
            || plan.frame.is_some_and(|frame| {
                frame.is(Template::OPENING) || frame_has(model, &frame, "you")
            });
        let is_alternative =
            |at: usize| grammar.seams >> (at + 1) & 1 == 1 && grammar.word(at) == "or";
        if is_indirect && layout.rest.clone().any(is_alternative) {
            return None;
        }
        let mut writer = Writer {
            grammar,
            substitutions: chosen.map(|(_, substitution)| substitution).collect(),
            supplies_article: plan.supplies_article,
            draft: Draft { origin, ..Draft::default() },
        };

        if matches!(layout.placement, Placement::KeptBefore | Placement::MovedToFront) {
            writer.verbatim(layout.rest.clone())?;
            if !grammar.is_connective(layout.rest.end - 1) {
                writer.template_mark(",")?;
            }
        }
        // Leads and direct frames end in their stop, which must wait for what follows.
        let core_stop =
            own_stop(grammar, layout.core.start, layout.placement != Placement::KeptAfter);
        let mut stop = core_stop;
        for cell in plan.lead.iter().chain(&plan.frame).flat_map(|part| model.templates.cells(part))
        {
            match cell {
                Cell::Word(word) if matches!(model.lexicon.spelling(word), "." | "?") => {
                    stop = model.lexicon.spelling(word)
                }
                Cell::Word(word) => writer.template_word(word)?,
                Cell::Slot(slot) => writer.slot(slot, &fillers[slot.number])?,
            }
        }
        if plan.frame.is_none() {
            writer.verbatim(layout.core.clone())?;
        }
        if matches!(layout.placement, Placement::KeptAfter | Placement::MovedToBack) {
            writer.verbatim(layout.rest.clone())?;
        }
        // A question must stay one, to go with a question that is joined to it.
        if layout.placement == Placement::KeptBefore
            && grammar.opens_question(0)
            && stop != core_stop
        {
            return None;
        }
        if layout.placement == Placement::KeptAfter {
            let last_clause = layout.rest.clone().find(|&at| !grammar.is_connective(at))?;
            if stop != core_stop {
                return None;
            }
            if stop != "?" {
                stop = own_stop(grammar, last_clause, true);
            }
        }
        writer.template_mark(stop)?;
        Some(writer.draft)
    }
}

/// Whether a frame reads well beside the rest of the sentence. One with a comma has two parts
/// already, and a phrase that is moved to the front would seem to belong to a lead.
fn has_room(model: &Parts, frame: &Template, placement: Placement) -> bool {
    let has = |word| frame_has(model, frame, word);
    match placement {
        Placement::Whole => true,
        Placement::MovedToFront => !has(",") && has("?") && !has("you"),
        Placement::KeptBefore => !has(",") && !frame.is(Template::OPENING),
        _ => !has(","),
    }
}

fn speaks_as_i(model: &Parts, frame: &Template) -> bool {
    frame_has(model, frame, "i") && frame_has(model, frame, "?")
}

fn frame_has(model: &Parts, frame: &Template, spelling: &str) -> bool {
    let mut cells = model.templates.cells(frame);
    cells.any(|cell| matches!(cell, Cell::Word(word) if model.lexicon.spelling(word) == spelling))
}

fn is_wh(grammar: Grammar, at: usize) -> bool {
    grammar.parse.readings.get(at).is_some_and(|reading| reading.tag == Tag::Wh)
}

/// The stop that the clause at `start` would have by itself.
fn own_stop(grammar: Grammar, start: usize, is_last: bool) -> &'static str {
    let last = grammar.parse.readings.len() - 1;
    let is_question = (is_last && grammar.word(last) == "?") || grammar.opens_question(start);
    if is_question { "?" } else { "." }
}

/// One or two substitutions that do not overlap, as a set.
fn choose_substitutions(all: &Substitutions, rng: &mut Rng) -> Option<u16> {
    let (first, second) = (rng.choice(0..all.len())?, rng.choice(0..all.len())?);
    let apart = all[first].span.end <= all[second].span.start
        || all[second].span.end <= all[first].span.start;
    Some(1 << first | u16::from(apart) << second)
}
