//! Text to sentences of tokens, each with its byte span and what is known of it.

pub(crate) mod lexicon;
mod protect;
mod scan;
mod spelling;
mod token;

pub(crate) use protect::{occurrences, protect_sentence, protect_term};
pub(crate) use scan::{Shape, is_blank};
#[cfg(feature = "offline")]
pub(crate) use spelling::normal_form;
pub(crate) use token::{SUFFIXES, Token, tokenize};

/// A longer sentence is kept as it is.
pub(crate) const MAX_SENTENCE_TOKENS: usize = 40;

/// Whether two neighbouring tokens belong to one sentence; for [`slice::chunk_by`].
pub(crate) fn same_sentence(token: &Token, next: &Token) -> bool {
    token.shape != Shape::Stop || next.joined || next.shape == Shape::Stop
}
