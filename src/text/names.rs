//! Tells names from ordinary words that happen to have a capital.

use super::lexicon::{Form, Traits, UNKNOWN};
use super::scan::Shape;
use super::spot::Spot;
use super::token::Token;

/// The corpus knows these as ordinary words, so where every word gets a capital, only their
/// neighbours can show that they are names.
const ALSO_NAMES: &str = "mark bill will may pat sue rob jack frank grace rose penny grant dawn \
    hope joy faith ray drew max chase apple shell target discover ally wise square stripe dodge \
    ram mini focus golf leaf bolt model";

const FINITE_VERBS: &str = "'s ’s is was has had does did can could will would should isn't \
    wasn't hasn't doesn't didn't can't won't";

/// These too are seldom seen without a capital, because they come first.
const INTERJECTIONS: &str = "hi hello hey yes yeah oh um uh sorry well";

/// How the writer of a sentence uses capitals.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Prose,
    Headline,
    Shouting,
}

/// A capital marks a name, except where the writer gave one to every word.
pub(super) fn mark_names(tokens: &mut [Token], text: &str) {
    let style = style(tokens, text);
    for at in 0..tokens.len() {
        let token = Spot::new(tokens, text, at);
        if token.shape != Shape::Word || !token.raw.contains(char::is_uppercase) {
            continue;
        }
        let has_inner_capital = token.raw.chars().skip(1).any(char::is_uppercase);
        let is_name = match at {
            _ if token.raw == "I" || token.respelled => false,
            _ if has_inner_capital && style != Style::Shouting => true,
            0 => is_opening_name(Spot::around(tokens, text, 1), style),
            _ => is_later_name(Spot::around(tokens, text, at), style),
        };
        if !is_name {
            tokens[at].respelled = !token.protected;
        } else if token.is_shouted() && style != Style::Shouting {
            tokens[at].shape = Shape::Acronym;
        } else {
            tokens[at].shape = Shape::Name;
        }
    }
}

fn style(tokens: &[Token], text: &str) -> Style {
    let later = (1..tokens.len()).map(|at| Spot::new(tokens, text, at));
    let words = || later.clone().filter(|word| word.shape == Shape::Word && word.raw != "I");
    let long_words = || words().filter(|word| !word.traits.contains(Traits::FUNCTION));
    let capitals = long_words().filter(Spot::has_capital).count();

    // An article may be part of a name, as in "The Home Depot" and "Plan A".
    let all_capitals = words().all(|word| word.has_capital());
    let grammar_in_capitals = words().filter(Spot::has_capital).any(|word| {
        word.traits.contains(Traits::FUNCTION) && (all_capitals || !word.is_any("the a"))
    });
    // One plain word shows that "Can Mark Brown pay Grace Hill?" is merely full of names.
    let is_minor = |word: &Spot| word.direction != 0 || word.is_any("not up out off per");
    let no_plain_word = long_words().all(|word| word.has_capital() || is_minor(&word));

    let mostly_capitals = capitals * 3 >= long_words().count() * 2;
    if !(mostly_capitals && (grammar_in_capitals || (capitals >= 4 && no_plain_word))) {
        Style::Prose
    } else if words().all(|word| word.is_shouted()) {
        Style::Shouting
    } else {
        Style::Headline
    }
}

fn is_opening_name([first, second, third]: [Spot; 3], style: Style) -> bool {
    if first.word == UNKNOWN || first.traits.contains(Traits::PROPER) {
        return true;
    }
    let opens_longer_name = first.is_topic() && second.has_capital() && !second.is_shouted();
    // "Will transfers to Spain arrive?" opens with a verb, and "Mark needs a card" does not.
    let acts = second.can_be(Form::Past) || (second.can_be(Form::S) && first.is_topic());
    let has_object = third.traits.contains(Traits::FUNCTION) || third.shape == Shape::Number;
    let is_subject = second.is_any(FINITE_VERBS) || (acts && has_object);
    let is_numbered = second.raw.starts_with(|c: char| c.is_ascii_digit()) && first.raw != "Will";
    let is_labelled = first.is_topic() && second.has_capital();
    let is_name = if first.is_any(ALSO_NAMES) {
        is_subject || is_numbered || is_labelled || second.is_pause()
    } else {
        // Dictionaries list names such as "amir" as nouns, though the corpus never uses them so.
        let is_rare = !first.traits.contains(Traits::COMMON) && first.stem == first.key;
        is_subject && is_rare && first.is_topic() && !first.is_any(INTERJECTIONS)
    };
    style == Style::Prose && (opens_longer_name || is_name)
}

fn is_later_name([before, token, after]: [Spot; 3], style: Style) -> bool {
    // As in "Hello, How do I pay?".
    if before.is_mark() && !token.is_topic() && !after.is_mark() && !after.has_capital() {
        return false;
    }
    let continues_name =
        before.shape == Shape::Name && style != Style::Shouting && token.is_topic();
    let stands_alone = after.is_mark()
        && (token.raw.len() == 1
            || (token.is_any(ALSO_NAMES) && before.is_any("to from with for")));
    let is_country = token.raw == "US" && before.is_any("the a my in");
    style == Style::Prose
        || !token.traits.contains(Traits::COMMON)
        || continues_name
        || stands_alone
        || is_country
}
