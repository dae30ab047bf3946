//! Each case is its own expectation: the input is the same text without the markers.

use super::*;
use crate::Model;

fn analysed(text: &str, terms: &[&str]) -> Vec<Token> {
    static MODEL: std::sync::LazyLock<Model> =
        std::sync::LazyLock::new(|| Model::english().unwrap());
    let terms: Vec<String> = terms.iter().map(|&term| term.to_owned()).collect();
    let mut tokens = Vec::new();
    analyse(text, &terms, &MODEL.0.lexicon, &mut tokens);
    tokens
}

/// `mark` gives the offsets and markers that should turn each plain text back into its case.
#[track_caller]
fn assert_marked(cases: &[&str], terms: &[&str], mark: impl Fn(&[Token]) -> Vec<(u32, char)>) {
    let marked = cases.iter().map(|case| {
        let mut text = case.replace(['|', '⟦', '⟧'], "");
        for (at, marker) in mark(&analysed(&text, terms)).into_iter().rev() {
            text.insert(at as usize, marker);
        }
        text
    });
    let faults: Vec<_> = cases.iter().zip(marked).filter(|(case, found)| *case != found).collect();
    assert!(faults.is_empty(), "expected and found: {faults:#?}");
}

fn token_starts(tokens: &[Token]) -> Vec<(u32, char)> {
    tokens.iter().skip(1).map(|token| (token.start, '|')).collect()
}

fn sentence_starts(tokens: &[Token]) -> Vec<(u32, char)> {
    tokens.chunk_by(same_sentence).skip(1).map(|sentence| (sentence[0].start, '|')).collect()
}

fn protected_runs(tokens: &[Token]) -> Vec<(u32, char)> {
    let runs = tokens.chunk_by(|_, next| next.joined).filter(|run| run[0].protected);
    runs.flat_map(|run| [(run[0].start, '⟦'), (run[run.len() - 1].end, '⟧')]).collect()
}

#[test]
fn only_words_clitics_and_marks_are_cut_apart() {
    let cases = [
        "What|'s |my |driver|’s |limit|?!",
        "I |can't |see |-$1,204.50|, |4.5% |or |03.11.2025|.",
        "jo.b+bank@example.co.uk|, |https://example.com/a?b=1&c=2|. |example.com?page=2|?",
        "{a} |{{b c}} |${d} |[e] |<END> |%s |%1$s |%(name)s",
        "\"Try again. Later\" |'it's pending' |„Halt“ |(the (old) one)",
        "17\" |and |18\" |wheels",
        "5W-30 |chip-and-PIN |AT&T |U.K. |👨‍👩‍👧",
    ];
    assert_marked(&cases, &[], token_starts);
}

#[test]
fn sentences_end_at_stops_and_line_breaks() {
    let cases = [
        "It broke. |why? |Help!!! |🙏",
        "It broke.|How do I fix it?",
        "It won't start... |what now?",
        "How do I ... reset it?",
        "It says \"Declined. Try again.\" |What do I do?",
        "It broke\n|I need help\n\n|thanks",
        "Hi,\nHow do I pay John\nSmith if\nI am away?",
    ];
    assert_marked(&cases, &[], sentence_starts);
    assert_marked(&["Is Yahoo! Finance safe? |Why?"], &["yahoo! finance"], sentence_starts);
}

#[test]
fn an_abbreviation_ends_a_sentence_only_before_a_plain_opening() {
    let cases = [
        "Can Dr. J. R. Smith pay approx. $5 for cheque no. 5 at 5 p.m. Friday?",
        "In the U.K. I can't pay.",
        "Paying In The U.K. When I Travel",
        "They said no. |Why?",
        "I paid at 5 p.m. |Why is it pending?",
        "I have a Model Y. |How do I charge it?",
    ];
    assert_marked(&cases, &[], sentence_starts);
}

#[test]
fn amounts_and_dates_are_protected_whole() {
    let cases = [
        "I paid ⟦40 €⟧ and ⟦1 200,50 kr⟧ and ⟦USD 40⟧ and ⟦5 per cent⟧",
        "I paid ⟦one hundred and fifty dollars⟧ for ⟦twenty-five euros⟧ and ⟦two⟧",
        "Is it ⟦$100–$200⟧ or ⟦3 - 5 days⟧?",
        "Why is ⟦- $40⟧ shown as ⟦40.50-⟧?",
        "It failed - ⟦$40⟧ is missing",
        "On the ⟦3rd of May⟧ or ⟦may 3rd, 2025⟧, may I pay?",
        "⟦May 3⟧ is when cheque ⟦no. 5⟧ with ⟦ref:4471⟧ came",
    ];
    assert_marked(&cases, &[], protected_runs);
}

#[test]
fn names_are_told_from_words_with_a_capital() {
    let cases = [
        "⟦Oluwaseun⟧ paid ⟦Ludwig van der Berg⟧ at ⟦Bank of America⟧ for a ⟦2014 Kia Soul⟧",
        "⟦Mark⟧ sent me money",
        "⟦Amir⟧ needs a card",
        "Mark my card as lost",
        "Hello can I pay?",
        "Honestly, I paid",
        "⟦Will⟧ can't log in",
        "Will transfers to ⟦Spain⟧ arrive?",
        "Why did ⟦McDonald's⟧ charge me when ⟦Amir⟧'s not paying?",
        "Can ⟦Mark Brown⟧ pay ⟦Grace Hill⟧?",
        "What is ⟦Plan A⟧?",
        "Hello, How do I pay ⟦王伟⟧?",
        "How Do I Send Money To ⟦Mark⟧?",
        "How to Change the Oil in a ⟦Ford Focus⟧",
        "CAN YOU HELP US PAY IN THE ⟦US⟧?",
    ];
    assert_marked(&cases, &[], protected_runs);
}

#[test]
fn the_callers_terms_match_whole_words_in_any_case_and_spacing() {
    let cases = ["Is my ⟦Rainy  day pot⟧, or my ⟦kid’s fund⟧, a rainy day potato?"];
    assert_marked(&cases, &["rainy day pot", "kid's fund"], protected_runs);
}

#[test]
fn the_article_follows_the_sound() {
    for word in ["ATM", "hour", "$80", "11", "HSBC", "x-ray", "unidentified", "\"error\""] {
        assert!(begins_with_vowel_sound(word, false), "an {word}");
    }
    for word in ["fee", "SWIFT", "UK", "u-turn", "used", "one-off", "110", "Ford", ""] {
        assert!(!begins_with_vowel_sound(word, false), "a {word}");
    }
}
