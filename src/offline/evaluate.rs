//! Measures a model against held-out clusters.

use std::path::Path;

use anyhow::{Result, ensure};

use super::clusters::{Split, read_clusters};
use super::metrics::{Example, measure};
use crate::{Context, Model, Options};

/// What [`evaluate`] found.
#[derive(Debug)]
pub struct Evaluation {
    pub inputs: usize,
    /// Each a name and a figure out of 100.
    pub figures: Vec<(&'static str, f64)>,
}

/// Rewords the first question of each `dev` cluster, or of every cluster if none is marked so,
/// and compares the outputs with the cluster's other questions.
pub fn evaluate(model: &Model, clusters: &Path, options: &Options) -> Result<Evaluation> {
    let mut clusters = read_clusters(clusters, None)?;
    clusters.retain(|cluster| cluster.questions.len() > 1);
    ensure!(!clusters.is_empty(), "no cluster has two questions");
    if clusters.iter().any(|cluster| cluster.split == Split::Dev) {
        clusters.retain(|cluster| cluster.split == Split::Dev);
    }
    let mut context = Context::new(model);
    let mut examples = Vec::new();
    for cluster in clusters {
        let mut references = cluster.questions;
        let input = references.remove(0);
        let outputs = context
            .paraphrase(&input, options)?
            .iter()
            .map(|output| output.text().to_owned())
            .collect();
        examples.push(Example { input, references, outputs });
    }
    let answered = examples.iter().filter(|example| !example.outputs.is_empty()).count();
    let metrics = measure(&examples);
    let mut figures = vec![("answered", 100.0 * answered as f64 / examples.len() as f64)];
    figures.extend(["bleu_1", "bleu_2", "bleu_3", "bleu_4"].into_iter().zip(metrics.bleu));
    figures.extend([
        ("input_bleu", metrics.input_bleu),
        ("ibleu", metrics.ibleu),
        ("max_bleu", metrics.max_bleu),
        ("self_bleu", metrics.self_bleu),
        ("self_wer", metrics.self_wer),
        ("distinct_4", metrics.distinct_4),
        ("coverage", metrics.coverage),
    ]);
    Ok(Evaluation { inputs: examples.len(), figures })
}
