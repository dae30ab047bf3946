//! Runs the trainer's ONNX graphs with tract, in floating point. It shares no arithmetic and no
//! intermediate result with the path under test.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tract_onnx::prelude::*;

use super::Outcome;
use super::pairs::Pair;
use crate::network::{Network, Step};
use crate::text::Token;
use crate::text::lexicon::{ACTIVATE, DEACTIVATE, Word};

pub struct Graphs {
    source: Graph,
    template: Graph,
    decoder: Graph,
}

impl Graphs {
    pub fn load(run: &Path) -> Result<Self> {
        let load = |name| Graph::load(&run.join(name)).with_context(|| format!("in {name}"));
        Ok(Self {
            source: load("source.onnx")?,
            template: load("template.onnx")?,
            decoder: load("decoder.onnx")?,
        })
    }

    /// `network` only says which words have an embedding.
    pub fn run(&self, pair: &Pair, network: &Network) -> Result<Outcome> {
        let row = |word: Word| network.words.row_of(word.into()) as i64;
        // The first six of `Column` in corpus.py.
        let columns = |token: &Token| {
            let Token { word, suffix, shape, class, key, stem, .. } = *token;
            [row(word), suffix.into(), shape as i64, class.into(), key.into(), stem.into()]
        };
        let tokens = matrix(&pair.source.iter().map(columns).collect::<Vec<_>>())?;
        let [memory, mean, sentence, tags, roles, topic, flaw, heads] =
            self.source.run([tokens.clone()])?;

        let words: Vec<i64> = pair.template.iter().map(|&word| row(word)).collect();
        let [cells, template] = self.template.run([vector(&words)?])?;

        let moves = pair.moves();
        // A marker repeats the key before it, and has no stem.
        let steps = moves.iter().scan(0, |key, one| {
            let (word, stem) = match one.step {
                Step::Activate => (ACTIVATE, 0),
                Step::Deactivate => (DEACTIVATE, 0),
                Step::Write(token) => {
                    *key = token.key;
                    (token.word, token.stem)
                }
            };
            Some([row(word), (*key).into(), stem.into(), one.cell as i64])
        });
        let steps = matrix(&steps.collect::<Vec<_>>())?;
        let (distance, latent) = (tensor1(&[pair.distance as i64]).into(), vector(&pair.latent)?);
        let [logits] = self.decoder.run([memory, mean, tokens, steps, cells, distance, latent])?;
        let predictions = rows(&logits, softmax)?.into_iter().zip(&moves);

        Ok(Outcome {
            predictions: predictions.filter(|(_, one)| one.predicts).map(|(row, _)| row).collect(),
            tags: rows(&tags, softmax)?,
            roles: rows(&roles, softmax)?,
            heads: rows(&heads, softmax)?,
            topic: floats(&topic)?.map(logistic).collect(),
            flaw: floats(&flaw)?.map(logistic).collect(),
            sentence: rows(&sentence, normalize)?.concat(),
            template: rows(&template, normalize)?.concat(),
        })
    }
}

struct Graph(Arc<TypedRunnableModel>);

impl Graph {
    fn load(path: &Path) -> Result<Self> {
        // The declared shapes of the outputs name their lengths otherwise than the inputs do.
        let onnx = tract_onnx::onnx().with_ignore_output_shapes(true);
        Ok(Self(onnx.model_for_path(path)?.into_optimized()?.into_runnable()?))
    }

    fn run<const IN: usize, const OUT: usize>(
        &self,
        inputs: [TValue; IN],
    ) -> Result<[TValue; OUT]> {
        let Ok(outputs) = self.0.run(inputs.into_iter().collect())?.into_vec().try_into() else {
            bail!("a graph lacks its {OUT} outputs: run the trainer again to export it afresh");
        };
        Ok(outputs)
    }
}

/// A batch of one vector.
fn vector<T: Datum + Copy>(values: &[T]) -> Result<TValue> {
    Ok(Tensor::from_shape(&[1, values.len()], values)?.into())
}

/// A batch of one matrix.
fn matrix<const COLUMNS: usize>(rows: &[[i64; COLUMNS]]) -> Result<TValue> {
    Ok(Tensor::from_shape(&[1, rows.len(), COLUMNS], rows.as_flattened())?.into())
}

fn floats(tensor: &Tensor) -> Result<impl Iterator<Item = f32>> {
    Ok(tensor.to_plain_array_view::<f32>()?.into_iter().copied())
}

/// The vectors along the last axis, each passed through `finish`.
fn rows(tensor: &Tensor, finish: fn(&mut [f32])) -> Result<Vec<Vec<f32>>> {
    let width = *tensor.shape().last().context("a scalar has no rows")?;
    let mut values: Vec<f32> = floats(tensor)?.collect();
    values.chunks_exact_mut(width).for_each(finish);
    Ok(values.chunks_exact(width).map(<[f32]>::to_vec).collect())
}

fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

fn softmax(logits: &mut [f32]) {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let sum: f32 = logits.iter().map(|logit| (logit - peak).exp()).sum();
    logits.iter_mut().for_each(|logit| *logit = (*logit - peak).exp() / sum);
}

fn normalize(vector: &mut [f32]) {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
}
