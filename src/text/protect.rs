//! Decides which tokens must come through byte for byte, and which must stay together.

use std::ops::Range;

use super::lexicon::{Lexicon, Traits, UNKNOWN};
use super::scan::{Shape, is_blank};
use super::token::Token;

/// Where `term` stands in `text` as whole words, in any letter case and spacing.
pub(crate) fn occurrences<'a>(text: &'a str, term: &'a str) -> impl Iterator<Item = Range<usize>> {
    let splits_word = move |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    text.char_indices()
        .filter(move |&(start, c)| !is_blank(c) && !splits_word(start))
        .filter_map(move |(start, _)| {
            Some(start..text.len() - strip_term(&text[start..], term)?.len())
        })
        .filter(move |span| !span.is_empty() && !splits_word(span.end))
}

fn strip_term<'a>(mut text: &'a str, term: &str) -> Option<&'a str> {
    let plain = |c: char| if c == '’' { '\'' } else { c }.to_lowercase();
    for part in term.split(is_blank).filter(|part| !part.is_empty()) {
        let mut chars = text.trim_start_matches(is_blank).chars();
        for wanted in part.chars() {
            chars.next().filter(|&c| plain(c).eq(plain(wanted)))?;
        }
        text = chars.as_str();
    }
    Some(text)
}

/// Protects the caller's term. This comes before sentences are split, as a term may hold a stop.
pub(crate) fn protect_term(tokens: &mut [Token], text: &str, term: &str) {
    for span in occurrences(text, term) {
        let first = tokens.partition_point(|token| token.span().end <= span.start);
        let inside = tokens[first..].iter_mut().take_while(|token| token.span().start < span.end);
        for (nth, token) in inside.enumerate() {
            token.protected = true;
            token.respelled = false;
            token.joined |= nth > 0;
        }
    }
}

/// Protects the names, amounts and literals of one sentence.
pub(crate) fn protect_sentence(tokens: &mut [Token], text: &str, lexicon: &Lexicon) {
    mark_names(tokens, text);
    for at in 0..tokens.len() {
        let previous = at.checked_sub(1).map(|before| tokens[before]);
        let token = &mut tokens[at];
        let spelled_number = token.traits.contains(Traits::FIXED)
            || text[token.span()]
                .split('-')
                .any(|part| lexicon.traits(lexicon.find(part)).contains(Traits::FIXED));
        let unit = token.traits.contains(Traits::UNIT)
            && previous
                .is_some_and(|p| p.shape == Shape::Number || p.traits.contains(Traits::FIXED));
        token.protected |=
            spelled_number || unit || !(token.shape == Shape::Word || token.is_mark());
    }
    join_runs(tokens, text);
}

/// A capital marks a name, except where the writer gave one to every word.
fn mark_names(tokens: &mut [Token], text: &str) {
    let capital = |token: &Token| text[token.span()].contains(char::is_uppercase);
    let shouted = |token: &Token| !text[token.span()].contains(char::is_lowercase);
    let pronoun = |token: &Token| &text[token.span()] == "I";
    let later_words = || tokens.iter().skip(1).filter(|t| t.shape == Shape::Word && !pronoun(t));
    let long_words = || later_words().filter(|t| !t.traits.contains(Traits::FUNCTION));
    let capitals = long_words().filter(|t| capital(t)).count();
    let grammar_in_capitals =
        later_words().any(|t| t.traits.contains(Traits::FUNCTION) && capital(t));
    let headline =
        capitals * 3 >= long_words().count() * 2 && (grammar_in_capitals || capitals >= 4);
    let shouting = headline && later_words().all(shouted);

    for at in 0..tokens.len() {
        let token = tokens[at];
        if token.shape != Shape::Word || !capital(&token) {
            continue;
        }
        let raw = &text[token.span()];
        let inner_capital = !shouting && raw.chars().skip(1).any(char::is_uppercase);
        let ordinary = if pronoun(&token) || token.respelled {
            true
        } else if inner_capital {
            false
        } else if at == 0 {
            let opens_name = !headline
                && token.is_topic()
                && tokens
                    .get(1)
                    .is_some_and(|next| capital(next) && !pronoun(next) && !shouted(next));
            token.word != UNKNOWN && !token.traits.contains(Traits::PROPER) && !opens_name
        } else {
            let continues_name =
                tokens[at - 1].shape == Shape::Name && !shouting && token.is_topic();
            // As in "Hello, How do I pay?".
            let fresh_start = tokens[at - 1].is_mark()
                && !token.is_topic()
                && tokens
                    .get(at + 1)
                    .is_some_and(|next| !next.is_mark() && (!capital(next) || pronoun(next)));
            fresh_start || (headline && token.traits.contains(Traits::COMMON) && !continues_name)
        };
        if ordinary {
            tokens[at].respelled = !token.protected;
        } else {
            tokens[at].shape =
                if shouted(&token) && !shouting { Shape::Acronym } else { Shape::Name };
        }
    }
}

/// Joins "2014 Kia Soul", "Bank of America", "March 3, 2025" and whatever has no space in it.
fn join_runs(tokens: &mut [Token], text: &str) {
    for at in 1..tokens.len() {
        let (before, token) = (tokens[at - 1], tokens[at]);
        let raw = &text[token.span()];
        let bridges = before.protected
            && tokens.get(at + 1).is_some_and(|after| match raw {
                "of" => before.shape == Shape::Name && after.shape == Shape::Name,
                "," => after.protected && after.shape == before.shape,
                "-" | ":" => after.protected,
                _ => false,
            });
        let touching =
            before.end == token.start && !before.is_mark() && !token.is_mark() && !token.is_clitic;
        tokens[at].protected |= bridges || touching;
        tokens[at - 1].protected |= touching;
        tokens[at].joined |=
            before.shape != Shape::Stop && tokens[at - 1].protected && tokens[at].protected;
    }
}
