//! ERI's A/D decoder (section 4.4), one step at a time, for a batch of sentences.
//!
//! Each sentence being written or scored has a [`Lane`]. The caller feeds each live lane a word,
//! and [`Network::advance`] moves them all on with one product a layer.

use super::encoder::{Encoded, EncodedTemplate};
use super::layers::{Embedding, Gru, Workspace, apply, linear, relu, softmax};
use super::{Network, Sizes};
use crate::Error;
use crate::heap::heap_size;
use crate::limits::MAX_TOKENS;
use crate::linalg::{self, Matrix, Scratch};
use crate::store::ModelFile;
use crate::text::Token;
use crate::text::lexicon::{ACTIVATE, DEACTIVATE, UNKNOWN, Word};

/// How far the output's content words may differ from the source's.
#[derive(Clone, Copy)]
pub(crate) enum Distance {
    Same = 0,
    OneSwap = 1,
    /// For scoring.
    Any = 4,
}

/// What the decoder keeps of each source token, in this order.
#[derive(Clone, Copy)]
enum Memory {
    Key,
    Value,
    Pointer,
    /// Added to the input after the token is written.
    Read,
    /// Summed over the tokens that have not been written yet.
    Debt,
}

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Activate,
    Deactivate,
    Write(&'a Token),
}

pub(crate) struct Lane {
    state: Vec<f32>,
    input: Vec<f32>,
    condition: Vec<f32>,
    debt: Vec<f32>,
    /// The source tokens that the output has used up, and those equal to its last word.
    used: u64,
    just_written: u64,
    is_fed: bool,
    wants_prediction: bool,
    /// The next word: the output words, then the source positions.
    prediction: Vec<f32>,
    output_words: usize,
}

heap_size!(Lane: state, input, condition, debt, prediction);

impl Lane {
    pub fn new(sizes: Sizes) -> Self {
        Self {
            state: vec![0.0; sizes.decoder],
            input: vec![0.0; sizes.embedding + sizes.template],
            condition: vec![0.0; sizes.template],
            debt: vec![0.0; sizes.embedding],
            used: 0,
            just_written: 0,
            is_fed: false,
            wants_prediction: false,
            prediction: vec![0.0; sizes.output_words + MAX_TOKENS],
            output_words: sizes.output_words,
        }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    /// The probability of writing `word` without copying it.
    pub fn chance_of_word(&self, word: Word) -> f32 {
        self.prediction[..self.output_words].get(usize::from(word)).copied().unwrap_or(0.0)
    }

    /// The probability of `token` by any route. A word that has none counts as unknown.
    pub fn chance_of(&self, token: &Token, source: &[Token]) -> f32 {
        let copies = source.iter().zip(&self.prediction[self.output_words..]);
        let copied = copies.filter(|(other, _)| other.key == token.key).map(|(_, &chance)| chance);
        let is_writable = token.word != UNKNOWN && usize::from(token.word) < self.output_words;
        let written = is_writable.then(|| self.chance_of_word(token.word));
        copied.chain(written).reduce(|a, b| a + b).unwrap_or(self.chance_of_word(UNKNOWN))
    }

    #[cfg(all(test, feature = "onnx"))]
    pub(super) fn prediction(&self) -> &[f32] {
        &self.prediction
    }
}

pub(crate) struct Decoder {
    /// The most words in one slot.
    pub slot_cap: usize,
    width: usize,
    memory: Matrix,
    start: Matrix,
    distances: Embedding,
    latent: Matrix,
    gru: Gru,
    query: Matrix,
    mix: Matrix,
    output: Matrix,
    words: Matrix,
}

heap_size!(Decoder: memory, start, distances, latent, gru, query, mix, output, words);

impl Decoder {
    pub(super) fn load(file: &ModelFile, sizes: Sizes) -> Result<Self, Error> {
        let Sizes { embedding: width, decoder, feed_forward, template, latent, output_words } =
            sizes;
        let word_bias = file.floats("decoder.word_bias", output_words)?;
        Ok(Self {
            slot_cap: file.floats("decoder.slot_cap", 1)?[0] as usize,
            width,
            memory: linear(file, "decoder.memory", 2 * width, 5 * width)?,
            start: linear(file, "decoder.start", 2 * width, decoder)?,
            distances: Embedding::load(file, "decoder.distances", template)?,
            latent: linear(file, "decoder.latent", latent, template)?,
            gru: Gru::load(file, "decoder.gru", width + template, decoder)?,
            query: linear(file, "decoder.query", decoder, width + 2)?,
            mix: linear(file, "decoder.mix", decoder + 2 * width, feed_forward)?,
            output: linear(file, "decoder.output", feed_forward, 2 * width + 2)?,
            words: Embedding::load(file, "words", width)?.tied_layer(&word_bias)?,
        })
    }

    fn remember(&self, encoded: &mut Encoded, scratch: &mut Scratch) {
        let states = &encoded.states[..encoded.tokens.len() * self.memory.cols()];
        let memory = apply(&self.memory, states, &mut encoded.memory, scratch);
        for parts in memory.chunks_exact_mut(self.memory.rows()) {
            linalg::tanh(&mut parts[Memory::Value as usize * self.width..][..self.width]);
        }
        self.start.apply(&encoded.mean, &mut encoded.start, scratch);
        linalg::tanh(&mut encoded.start);
    }

    fn recall<'a>(&self, source: &'a Encoded, at: usize, part: Memory) -> &'a [f32] {
        &source.memory[at * self.memory.rows() + part as usize * self.width..][..self.width]
    }

    /// A query's last two numbers weigh "used up" and "follows the word just written".
    fn attend(
        &self,
        query: &[f32],
        lane: &Lane,
        source: &Encoded,
        part: Memory,
        scores: &mut [f32],
    ) {
        let (query, weights) = query.split_at(self.width);
        let scale = 1.0 / libm::sqrtf(self.width as f32);
        for (at, score) in scores.iter_mut().enumerate() {
            let bit = |set: u64| (set >> at & 1) as f32;
            *score = scale * linalg::dot(query, self.recall(source, at, part))
                + weights[0] * bit(lane.used)
                + weights[1] * bit(lane.just_written << 1);
        }
    }
}

impl Network {
    /// Works out, once for an encoded sentence, what every step needs of it.
    pub fn remember(&self, encoded: &mut Encoded, work: &mut Workspace) {
        self.decoder.remember(encoded, &mut work.scratch);
    }

    /// Starts a lane on a sentence.
    pub fn begin(
        &self,
        lane: &mut Lane,
        source: &Encoded,
        distance: Distance,
        mut latent: impl FnMut() -> f32,
        work: &mut Workspace,
    ) {
        let decoder = &self.decoder;
        (lane.used, lane.just_written, lane.is_fed) = (0, 0, false);
        lane.state.copy_from_slice(&source.start);
        let z = &mut work.buffers[0][..self.sizes.latent];
        z.fill_with(&mut latent);
        decoder.latent.apply(z, &mut lane.condition, &mut work.scratch);
        decoder.distances.add_to(&mut lane.condition, distance as usize);
        lane.debt.fill(0.0);
        for at in 0..source.tokens.len() {
            linalg::add_scaled(&mut lane.debt, 1.0, decoder.recall(source, at, Memory::Debt));
        }
    }

    /// Gives a lane its next input, at a cell of its template. A prediction costs more than the
    /// step itself, so none is made where the template dictates the next word.
    pub fn feed(
        &self,
        lane: &mut Lane,
        source: &Encoded,
        step: Step,
        (template, cell): (&EncodedTemplate, usize),
        wants_prediction: bool,
    ) {
        let decoder = &self.decoder;
        let word = match step {
            Step::Activate => ACTIVATE,
            Step::Deactivate => DEACTIVATE,
            Step::Write(token) => {
                let positions = || source.tokens.iter().enumerate();
                let same = positions().filter(|(_, other)| other.key == token.key);
                lane.just_written = same.map(|(at, _)| 1 << at).sum();
                let unused = |at: usize| lane.used >> at & 1 == 0;
                if let Some((at, _)) =
                    positions().find(|&(at, other)| other.stem == token.stem && unused(at))
                {
                    lane.used |= 1 << at;
                    linalg::add_scaled(
                        &mut lane.debt,
                        -1.0,
                        decoder.recall(source, at, Memory::Debt),
                    );
                }
                token.word
            }
        };
        let (written, guidance) = lane.input.split_at_mut(decoder.width);
        written.fill(0.0);
        self.words.add_to(written, word.into());
        let share = 1.0 / lane.just_written.count_ones().max(1) as f32;
        for at in (0..source.tokens.len()).filter(|at| lane.just_written >> at & 1 == 1) {
            linalg::add_scaled(written, share, decoder.recall(source, at, Memory::Read));
        }
        guidance.copy_from_slice(&template.cells[cell * guidance.len()..][..guidance.len()]);
        linalg::add_scaled(guidance, 1.0, &lane.condition);
        (lane.is_fed, lane.wants_prediction) = (true, wants_prediction);
    }

    /// Moves on every lane that has been fed, of at most [`super::MAX_LANES`].
    pub fn advance(&self, lanes: &mut [Lane], source: &Encoded, work: &mut Workspace) {
        self.recur(lanes, work);
        self.predict(lanes, source, work);
        lanes.iter_mut().for_each(|lane| lane.is_fed = false);
    }

    /// Predicts each token of a known sentence in a lane of its own, within a one-slot template.
    ///
    /// The result is that of [`Self::advance`] step by step, but only the recurrence has to wait
    /// for the step before, so the other layers' weights are read once instead of once a token.
    pub fn follow(
        &self,
        lanes: &mut [Lane],
        source: &Encoded,
        target: &[Token],
        template: &EncodedTemplate,
        work: &mut Workspace,
    ) {
        self.begin(&mut lanes[0], source, Distance::Any, || 0.0, work);
        self.feed(&mut lanes[0], source, Step::Activate, (template, 0), true);
        for at in 1..lanes.len() {
            let (earlier, later) = lanes.split_at_mut(at);
            let (before, lane) = (&earlier[at - 1], &mut later[0]);
            lane.used = before.used;
            lane.debt.copy_from_slice(&before.debt);
            lane.condition.copy_from_slice(&before.condition);
            self.feed(lane, source, Step::Write(&target[at - 1]), (template, 0), true);
        }

        let gru = &self.decoder.gru;
        let Workspace { scratch, buffers: [batch, from_input, from_state, state] } = work;
        let from_input = apply(
            &gru.input,
            stack(lanes.iter().map(|lane| &lane.input), batch),
            from_input,
            scratch,
        );
        let state = stack([&source.start].into_iter(), state);
        for (lane, from_input) in
            lanes.iter_mut().zip(from_input.chunks_exact_mut(gru.input.rows()))
        {
            let from_state = apply(&gru.recurrent, state, from_state, scratch);
            Gru::update(state, from_input, from_state);
            lane.state.copy_from_slice(state);
        }
        self.predict(lanes, source, work);
    }

    fn recur(&self, lanes: &mut [Lane], work: &mut Workspace) {
        let gru = &self.decoder.gru;
        let Workspace { scratch, buffers: [batch, from_input, from_state, _] } = work;
        let fed = || lanes.iter().filter(|lane| lane.is_fed);
        let from_input =
            apply(&gru.input, stack(fed().map(|lane| &lane.input), batch), from_input, scratch);
        let from_state =
            apply(&gru.recurrent, stack(fed().map(|lane| &lane.state), batch), from_state, scratch);
        let gates = gru.input.rows();
        let products = from_input.chunks_exact_mut(gates).zip(from_state.chunks_exact(gates));
        for (lane, (from_input, from_state)) in
            lanes.iter_mut().filter(|lane| lane.is_fed).zip(products)
        {
            Gru::update(&mut lane.state, from_input, from_state);
        }
    }

    fn predict(&self, lanes: &mut [Lane], source: &Encoded, work: &mut Workspace) {
        let (decoder, width) = (&self.decoder, self.decoder.width);
        let Workspace { scratch, buffers: [batch, first, second, third] } = work;
        let is_asking = |lane: &Lane| lane.is_fed && lane.wants_prediction;
        let asking = || lanes.iter().filter(|lane| is_asking(lane));

        let queries =
            apply(&decoder.query, stack(asking().map(|lane| &lane.state), batch), first, scratch);
        let summaries = &mut second[..asking().count() * decoder.mix.cols()];
        let rows =
            queries.chunks_exact(width + 2).zip(summaries.chunks_exact_mut(decoder.mix.cols()));
        for (lane, (query, summary)) in asking().zip(rows) {
            let weights = &mut third[..source.tokens.len()];
            decoder.attend(query, lane, source, Memory::Key, weights);
            softmax(weights);
            let (state, rest) = summary.split_at_mut(lane.state.len());
            state.copy_from_slice(&lane.state);
            rest.fill(0.0);
            let (context, unsaid) = rest.split_at_mut(width);
            for (at, &weight) in weights.iter().enumerate() {
                linalg::add_scaled(context, weight, decoder.recall(source, at, Memory::Value));
            }
            linalg::add_scaled(unsaid, 0.25, &lane.debt);
            linalg::tanh(unsaid);
        }
        let hidden = apply(&decoder.mix, summaries, first, scratch);
        relu(hidden);
        let outputs = apply(&decoder.output, hidden, second, scratch).chunks_exact(2 * width + 2);
        let logits = apply(
            &decoder.words,
            stack(outputs.clone().map(|output| &output[..width]), batch),
            first,
            scratch,
        );

        let rows = logits.chunks_exact(decoder.words.rows()).zip(outputs);
        for (lane, (logits, output)) in lanes.iter_mut().filter(|lane| is_asking(lane)).zip(rows) {
            let copies = &mut third[..source.tokens.len()];
            decoder.attend(&output[width..], lane, source, Memory::Pointer, copies);
            softmax(stack([logits, &*copies].into_iter(), &mut lane.prediction));
        }
    }
}

/// Lays vectors end to end, and returns the part of `buffer` that they fill.
fn stack(vectors: impl Iterator<Item = impl AsRef<[f32]>>, buffer: &mut [f32]) -> &mut [f32] {
    let mut len = 0;
    for vector in vectors {
        let vector = vector.as_ref();
        buffer[len..][..vector.len()].copy_from_slice(vector);
        len += vector.len();
    }
    &mut buffer[..len]
}
