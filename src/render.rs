//! Writes a draft out: original bytes for copied words, and proper case, spacing and articles.

use crate::draft::Piece;
use crate::limits::MAX_REWORDING_BYTES;
use crate::text::lexicon::{Lexicon, Traits};
use crate::text::{self, Sentence, Shape, Token};

pub(crate) type Text = heapless::String<MAX_REWORDING_BYTES>;

/// `None` if it does not fit, or could begin only by changing a protected term's case.
pub(crate) fn render(
    pieces: &[Piece],
    source: Sentence,
    given: Sentence,
    lexicon: &Lexicon,
) -> Option<Text> {
    let spell = |piece: Piece| {
        let (token, text) = match piece {
            Piece::Copy(at) => (source.tokens[at], source.text),
            Piece::Given(at) => (given.tokens[at], given.text),
            Piece::Word(word) => (Token::of_word(word, lexicon), ""),
        };
        (token, if token.respelled { lexicon.spelling(token.word) } else { &text[token.span()] })
    };
    let mut text = Text::new();
    for (nth, &piece) in pieces.iter().enumerate() {
        let (token, mut spelling) = spell(piece);
        let normal = lexicon.spelling(token.word);
        match piece {
            _ if nth == 0 => {}
            Piece::Copy(at) if token.joined && follows(pieces[nth - 1], piece) => {
                text.push_str(&source.text[source.tokens[at - 1].span().end..token.span().start])
                    .ok()?;
            }
            _ if token.is_clitic
                || token.shape == Shape::Stop
                || [",", ";", ":"].contains(&spelling) => {}
            _ => text.push(' ').ok()?,
        }
        match (normal, pieces.get(nth + 1)) {
            _ if token.protected => {}
            ("i", _) => spelling = "I",
            // The stop of a final "U.K." also ends the sentence.
            (".", _) if text.ends_with('.') => continue,
            ("." | "?", _) => spelling = normal,
            ("a" | "an", Some(&next)) if !follows(piece, next) => {
                let (next, word) = spell(next);
                let vowel = text::begins_with_vowel_sound(word, is_supplied_acronym(&next));
                spelling = if vowel { "an" } else { "a" };
            }
            _ => {}
        }
        let start = text.len();
        text.push_str(spelling).ok()?;
        if is_supplied_acronym(&token) {
            let letters =
                if spelling.len() > 3 { spelling.trim_end_matches('s') } else { spelling };
            text[start..start + letters.len()].make_ascii_uppercase();
        } else if nth == 0 && spelling.starts_with(char::is_lowercase) {
            if !token.protected || token.respelled {
                text = capitalised(spelling)?;
            } else if piece != Piece::Copy(0) {
                return None;
            }
        }
    }
    Some(text)
}

fn follows(first: Piece, second: Piece) -> bool {
    matches!((first, second), (Piece::Copy(first), Piece::Copy(second)) if first + 1 == second)
}

fn is_supplied_acronym(token: &Token) -> bool {
    token.respelled && token.traits.contains(Traits::ACRONYM)
}

fn capitalised(word: &str) -> Option<Text> {
    let mut chars = word.chars();
    let mut text = Text::new();
    chars.next()?.to_uppercase().chain(chars).try_for_each(|c| text.push(c)).ok()?;
    Some(text)
}
