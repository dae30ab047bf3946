//! Compiles `synonyms.txt`, whose opening comment describes its notation.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use zerocopy::little_endian::U16;

use super::lexicon::LexiconBuilder;
use super::sections::read_sections;
use crate::model::synonyms::{Phrase, Swap};
use crate::text::lexicon::{Lexicon, UNKNOWN};

#[derive(Default)]
pub(super) struct SynonymTable {
    pub swaps: Vec<Swap>,
    pub conditions: Vec<U16>,
}

impl SynonymTable {
    pub fn read(path: &Path, lexicon: &mut LexiconBuilder) -> Result<Self> {
        let mut table = Self::default();
        for section in read_sections(path)? {
            let part = match section.heading.as_str() {
                "verbs" => Swap::VERB,
                "nouns" => Swap::NOUN,
                "modifiers" => Swap::MODIFIER,
                "related" => Swap::RELATED,
                heading => bail!("{}: [{heading}] is not a known heading", path.display()),
            };
            for line in &section.lines {
                table
                    .add(line, part, lexicon)
                    .with_context(|| format!("{}: {line:?}", path.display()))?;
            }
        }
        Ok(table)
    }

    fn add(&mut self, line: &str, part: u8, lexicon: &mut LexiconBuilder) -> Result<()> {
        let (rule, conditions) = line.split_once('|').unwrap_or((line, ""));
        let (forbidden, required): (Vec<_>, Vec<_>) =
            conditions.split_whitespace().partition(|word| word.starts_with('!'));
        let swap = Swap {
            part,
            required: required.len().try_into()?,
            forbidden: forbidden.len().try_into()?,
            first_condition: u32::try_from(self.conditions.len())?.into(),
            ..Swap::default()
        };
        for word in required.iter().chain(&forbidden) {
            self.conditions.push(lexicon.add(word.trim_start_matches('!'))?.into());
        }
        let members = rule
            .split(['=', '>'])
            .map(|member| phrase(member, lexicon))
            .collect::<Result<Vec<_>>>()?;
        let sources = if rule.contains('>') { 1 } else { members.len() };
        for (nth, &from) in members.iter().enumerate().take(sources) {
            let others = members.iter().enumerate().filter(|&(other, _)| other != nth);
            self.swaps.extend(others.map(|(_, &to)| Swap { from, to, ..swap }));
        }
        Ok(())
    }

    /// Puts the swaps in the order that look-up needs, and refuses any that links opposites.
    pub fn finish(&mut self, lexicon: &Lexicon) -> Result<()> {
        self.swaps.sort_by_key(|swap| lexicon.stem(swap.from.0[0].get()));
        for swap in &self.swaps {
            for word in swap.from.words() {
                let opposite = lexicon.entry(word).opposite.get();
                ensure!(
                    opposite == UNKNOWN
                        || swap.to.words().all(|other| other != opposite)
                        || swap.from.len() + swap.to.len() > 2,
                    "a synonym links {:?} with its opposite",
                    lexicon.spelling(word)
                );
            }
        }
        Ok(())
    }
}

fn phrase(text: &str, lexicon: &mut LexiconBuilder) -> Result<Phrase> {
    let mut phrase = Phrase::default();
    ensure!(
        (1..=phrase.0.len()).contains(&text.split_whitespace().count()),
        "a member has 1 to 3 words"
    );
    for (slot, word) in phrase.0.iter_mut().zip(text.split_whitespace()) {
        *slot = lexicon.add(word)?.into();
    }
    Ok(phrase)
}
