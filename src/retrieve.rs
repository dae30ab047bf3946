//! Picks templates for the decoder: a hard filter, then cosines over the mapped table
//! (ERI section 4.3, ETF section 3.2).

use fastrand::Rng;

use crate::cues::Kinds;
use crate::heap::heap_size;
use crate::limits::MAX_TEMPLATE_CELLS;
use crate::model::Parts;
use crate::model::templates::{Cell, Template, family};
use crate::network::{Encoded, MAX_LANES};
use crate::text::lexicon::{Traits, Word};
use crate::text::{Token, Tokens};

/// Cosines times this are log odds; `RETRIEVAL_SCALE` in the trainer.
const SCALE: f32 = 12.0;

/// Taken at face value, frequency favours templates that say next to nothing, such as "_ ?".
const PRIOR_WEIGHT: f32 = 0.7;

/// Each slot after the first is another chance for the template not to fit.
const SLOT_PENALTY: f32 = 1.0;

/// Templates that open alike give outputs that are alike, so few of them are taken.
const OPENING_CELLS: usize = 3;
const PER_OPENING: usize = 2;

/// The ranked templates that the filters get to look at.
const SHORTLIST: usize = 256;

/// The cosine between a sentence and the template in `row` of the outputs.
pub(crate) fn cosine(embeddings: &[i8], row: usize, sentence: &[f32]) -> f32 {
    const STRIDE: usize = 8;
    let template = &embeddings[row * sentence.len()..][..sentence.len()];
    // Separate sums let the loop vectorise.
    let mut sums = [0.0; STRIDE];
    for (template, sentence) in template.chunks(STRIDE).zip(sentence.chunks(STRIDE)) {
        for (sum, (&weight, value)) in sums.iter_mut().zip(template.iter().zip(sentence)) {
            *sum += f32::from(weight) * value;
        }
    }
    sums.iter().sum::<f32>() / 127.0
}

/// Gumbel noise: adding it to log odds and taking the best is sampling without replacement.
pub(crate) fn gumbel(rng: &mut Rng) -> f32 {
    -libm::logf(-libm::logf(rng.f32().max(1e-6)))
}

pub(crate) struct Retriever {
    ranked: Vec<(f32, usize)>,
}

heap_size!(Retriever: ranked);

impl Retriever {
    pub fn new(model: &Parts) -> Self {
        Self { ranked: Vec::with_capacity(model.templates.outputs_of(family::MINED).len()) }
    }

    /// Up to `count` mined templates, likeliest first. `noise` shuffles those that are close.
    pub fn retrieve(
        &mut self,
        model: &Parts,
        source: &Encoded,
        count: usize,
        noise: f32,
        rng: &mut Rng,
    ) -> heapless::Vec<Template, MAX_LANES> {
        let table = &model.templates;
        let (outputs, embeddings) = (&*table.outputs, &*table.embeddings);
        let score = |row: usize| {
            SCALE * cosine(embeddings, row, &source.joint) + PRIOR_WEIGHT * outputs[row].prior.get()
        };
        let best_first =
            |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        self.ranked.clear();
        self.ranked.extend(table.outputs_of(family::MINED).map(|row| (score(row), row)));
        if self.ranked.len() > SHORTLIST {
            self.ranked.select_nth_unstable_by(SHORTLIST, best_first);
            self.ranked.truncate(SHORTLIST);
        }
        for (score, row) in &mut self.ranked {
            let slots = table.cells(&outputs[*row]).filter(|cell| matches!(cell, Cell::Slot(_)));
            *score += noise * gumbel(rng) - SLOT_PENALTY * slots.count() as f32;
        }
        self.ranked.sort_unstable_by(best_first);

        let kinds = Kinds::of(model, &source.tokens);
        let mut chosen = heapless::Vec::<Template, MAX_LANES>::new();
        for template in self.ranked.iter().map(|&(_, row)| outputs[row]) {
            let opening = |template| {
                table
                    .cells(template)
                    .take(OPENING_CELLS)
                    .take_while(|cell| matches!(cell, Cell::Word(_)))
            };
            let alike = chosen.iter().filter(|other| opening(other).eq(opening(&template))).count();
            if alike < PER_OPENING && suits(model, &template, &source.tokens, kinds) {
                _ = chosen.push(template);
            }
            if chosen.len() >= count {
                break;
            }
        }
        chosen
    }
}

/// A template's words, with `<A>` for each slot.
pub(crate) fn words(cells: impl Iterator<Item = Cell>) -> heapless::Vec<Word, MAX_TEMPLATE_CELLS> {
    let word =
        |cell| if let Cell::Word(word) = cell { word } else { crate::text::lexicon::ACTIVATE };
    cells.map(word).take(MAX_TEMPLATE_CELLS).collect()
}

/// The hard filter: a template may not bring in a negation, a direction or another question.
fn suits(model: &Parts, template: &Template, source: &[Token], kinds: Kinds) -> bool {
    let tokens: Tokens = words(model.templates.cells(template))
        .iter()
        .map(|&word| Token::of_word(word, &model.lexicon))
        .collect();
    let negations = |tokens: &[Token]| {
        tokens.iter().filter(|token| token.traits.contains(Traits::NEGATION)).count()
    };
    let is_in_source =
        |token: &Token| source.iter().any(|other| other.direction == token.direction);
    negations(&tokens) <= negations(source)
        && tokens.iter().all(|token| token.direction == 0 || is_in_source(token))
        && Kinds::of(model, &tokens).particular() & !kinds.particular() == 0
}
