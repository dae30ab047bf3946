//! How often a look-up finds the right intent of BANKING77, given five examples of each.
//!
//! `REASK_PUBLIC_DATA` names the folder of public data. With the argument `tune` it uses the half
//! of the rows that settings may be chosen on. faq_baseline.py gives TF-IDF the same rows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context as _, Result};
use reask::{Context, FaqBuilder, Model};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const EXAMPLES: usize = 5;

fn read(path: PathBuf) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

/// The questions of each intent that no training cluster paraphrases.
fn unseen_questions(public: &Path) -> Result<BTreeMap<String, Vec<String>>> {
    let mut seen = BTreeSet::new();
    for line in read(Path::new(ROOT).join("data/en/clusters/banking77.jsonl"))?.lines() {
        seen.extend(serde_json::from_str::<serde_json::Value>(line)?["row"].as_u64());
    }
    let table = read(public.join("banking77/train.csv"))?;
    let mut intents = BTreeMap::<_, Vec<_>>::new();
    for (row, record) in (0..).zip(csv::Reader::from_reader(table.as_bytes()).deserialize()) {
        let (question, intent) = record?;
        if !seen.contains(&row) {
            intents.entry(intent).or_default().push(question);
        }
    }
    Ok(intents)
}

fn report(what: &str, count: usize, total: usize) {
    println!("{what}: {:.1}% of {total}", 100.0 * count as f64 / total as f64);
}

fn main() -> Result<()> {
    let Some(public) = env::var_os("REASK_PUBLIC_DATA").map(PathBuf::from) else {
        eprintln!("skipped: REASK_PUBLIC_DATA must name the folder that holds banking77/");
        return Ok(());
    };
    let half = usize::from(!env::args().any(|argument| argument == "tune"));
    let model = Model::open(Path::new(ROOT).join("models/en.reask"))?;

    let (mut builder, mut queries) = (FaqBuilder::new(&model), Vec::new());
    for (intent, questions) in (0..).zip(unseen_questions(&public)?.into_values()) {
        let questions: Vec<_> = questions.into_iter().skip(half).step_by(2).collect();
        // Spread out, because neighbouring rows are often alike.
        let examples: Vec<_> = (0..EXAMPLES).map(|nth| nth * questions.len() / EXAMPLES).collect();
        for (at, question) in questions.into_iter().enumerate() {
            if examples.contains(&at) {
                builder.add(intent, question)?;
            } else {
                queries.push((intent, question));
            }
        }
    }
    let faq = builder.build()?;
    builder.set_min_score(0.0)?;
    let unfiltered = builder.build()?;

    let mut context = Context::new(&model);
    for (name, faq) in [("no minimum score", &unfiltered), ("default minimum score", &faq)] {
        let (mut ranks, mut unanswered, start) = (Vec::new(), 0, Instant::now());
        for (intent, question) in &queries {
            let matches = context.look_up(faq, question)?;
            unanswered += usize::from(matches.is_empty());
            ranks.extend(matches.iter().position(|found| found.entry() == *intent));
        }
        println!("{name} ({:.2?} a look-up)", start.elapsed() / queries.len() as u32);
        report("  top 1", ranks.iter().filter(|&&rank| rank < 1).count(), queries.len());
        report("  top 3", ranks.iter().filter(|&&rank| rank < 3).count(), queries.len());
        report("  no match", unanswered, queries.len());
    }

    let cars = read(Path::new(ROOT).join("data/en/probes/automotive.txt"))?;
    let mut unanswered = 0;
    for question in cars.lines() {
        unanswered += usize::from(context.look_up(&faq, question)?.is_empty());
    }
    report("  no match for a question about cars", unanswered, cars.lines().count());
    Ok(())
}
