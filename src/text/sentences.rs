//! Finds where sentences begin.

use super::lexicon::Traits;
use super::scan::Shape;
use super::spelling::begins_sentence;
use super::spot::Spot;
use super::token::Token;

/// Words that leave a sentence unfinished, even before a line break or an ellipsis.
const DANGLING: &str = "a an the my your i to of for with from and or but if is was";

/// Comes after the caller's terms are protected, as a term may hold a stop.
pub(super) fn mark_sentences(tokens: &mut [Token], text: &str) {
    for at in 1..tokens.len() {
        let [earlier, before, token] = Spot::around(tokens, text, at - 1);
        let restarts = || begins_sentence(&text[token.span().start..]);
        let line_breaks = text[before.span().end..token.span().start].matches('\n').count();
        tokens[at].opens_sentence = if token.joined || token.shape == Shape::Stop {
            false
        } else if before.shape == Shape::Stop {
            let hesitates = before.raw.starts_with("..") || before.raw == "…";
            !(hesitates && earlier.is_any(DANGLING)) || restarts()
        } else if line_breaks > 0 && !before.is_pause() && !before.is_any(DANGLING) {
            // Any other capital may be a name's, in text that was wrapped.
            let is_small_word = token.traits.intersects(Traits::FUNCTION | Traits::NEGATION);
            line_breaks > 1 || (is_small_word && token.raw.starts_with(char::is_uppercase))
        } else {
            holds_stop(before.raw) && restarts()
        };
    }
}

/// Whether an abbreviation or a quotation ends in a stop that can serve its sentence too.
pub(crate) fn holds_stop(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '“', '\'', '’', '»']).ends_with(['.', '?', '!'])
}

/// Whether two neighbouring tokens belong to one sentence; for [`slice::chunk_by`].
pub(crate) fn same_sentence(_: &Token, next: &Token) -> bool {
    !next.opens_sentence
}
