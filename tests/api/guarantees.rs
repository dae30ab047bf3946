//! What holds for every output, whatever the strategy and however low its score.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use proptest::prelude::{Strategy as Generator, *};
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use reask::{Error, Options, Paraphrase, Reason, Strategy, TermKind};

use crate::questions::{Question, questions};
use crate::{context, regex, texts};

const CASES: u32 = 16;

/// A strategy, whether the minimum score is 0, and how many of the cases must get an output.
/// The verifier may rightly refuse all that the decoder makes of a hard kind of question.
const SETTINGS: [(Strategy, bool, u32); 6] = [
    (Strategy::Fill, true, CASES / 2),
    (Strategy::Infill, true, CASES / 4),
    (Strategy::Both, true, CASES / 2),
    (Strategy::Fill, false, CASES / 4),
    (Strategy::Infill, false, 0),
    (Strategy::Both, false, CASES / 4),
];

const AMOUNTS_AND_DATES: &[&str] = &[
    "Why was I charged <amount> on <date>?",
    "Can I withdraw <amount> before <date>?",
    "How do I dispute a payment of <amount>?",
    "I paid <amount> but my statement shows <amount>.",
    "Should I change the oil after <quantity>?",
    "why did i pay $5 on <date> and $5 on <date>",
];
const CODES_AND_ADDRESSES: &[&str] = &[
    "What does <code> mean?",
    "How do I clear <code> and <code>?",
    "Can I send my statement to <email>?",
    "Why can't I log in at <url>?",
    "Why does the screen say <quote>?",
    "What does <quote> mean on my statement?",
];
const NAMES: &[&str] = &[
    "Can <name> collect my card?",
    "<name> sent me money but it never arrived.",
    "How do I add <name> to my account?",
    "Why was my card declined at <shop>?",
    "How do I replace the battery in my <car>?",
    "My <car> stalls when it is cold.",
];
const PLACEHOLDERS_AND_TERMS: &[&str] = &[
    "Can I move <placeholder> from <placeholder> today?",
    "Why was <placeholder> declined?",
    "How do I send %s to %s?",
    "How do I close my <term>?",
    "Is there a fee for the <term>, and can I cancel it?",
    "Can I move money from my <term> to my <term>?",
];

fn runner(cases: u32, seed: u64) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_iters: 32,
        failure_persistence: None,
        ..Config::default()
    })
}

/// Checks all the outputs for a question together, under each of the [`SETTINGS`].
fn check_answers(
    questions: impl Generator<Value = Question>,
    property: impl Fn(&Question, &[Paraphrase]) -> TestCaseResult,
) {
    let context = RefCell::new(context());
    for (nth, (strategy, is_lenient, enough)) in (0..).zip(SETTINGS) {
        let options = Options::new().strategy(strategy);
        let options = if is_lenient { options.min_score(0.0) } else { options };
        let answered = Cell::new(0);
        let result = runner(CASES, nth).run(&(&questions, 0..100_u64), |(question, seed)| {
            let options = question.terms.iter().fold(options.clone().seed(seed), Options::protect);
            let mut context = context.borrow_mut();
            let outputs = context.paraphrase(&question.text, &options)?;
            prop_assert_eq!(outputs.is_empty(), outputs.reason().is_some());
            answered.set(answered.get() + u32::from(!outputs.is_empty()));
            property(&question, &outputs)
        });
        result.unwrap_or_else(|fault| panic!("{fault}\nwith {options:?}"));
        assert!(answered.get() >= enough, "{} of {CASES} answered: {options:?}", answered.get());
    }
}

/// Checks the text of each output.
fn check(questions: impl Generator<Value = Question>, holds: impl Fn(&Question, &str) -> bool) {
    check_answers(questions, |question, outputs| {
        outputs.iter().try_for_each(|output| {
            prop_assert!(holds(question, output.text()), "{:?}", output.text());
            Ok(())
        })
    });
}

fn any_question() -> impl Generator<Value = Question> {
    prop_oneof![
        questions(AMOUNTS_AND_DATES),
        questions(CODES_AND_ADDRESSES),
        questions(NAMES),
        questions(PLACEHOLDERS_AND_TERMS),
        questions(&[
            "Hi, how do I open a <account> account? Thanks!",
            "  My <part> is leaking.   Can I still drive <quantity>?",
            "WHY IS MY CARD BLOCKED???",
            "How Do I Replace The Battery",
            "whats the limit on my <account> account",
        ]),
    ]
}

fn keeps_values(question: &Question, output: &str) -> bool {
    let mut kept = question.values.iter().map(String::as_str).chain(["$5", "%s"]);
    kept.all(|value| output.matches(value).count() == question.text.matches(value).count())
}

#[test]
fn amounts_and_dates_come_through() {
    check(questions(AMOUNTS_AND_DATES), keeps_values);
}

#[test]
fn codes_addresses_and_quotations_come_through() {
    check(questions(CODES_AND_ADDRESSES), keeps_values);
}

#[test]
fn names_come_through() {
    check(questions(NAMES), keeps_values);
}

#[test]
fn placeholders_and_the_callers_terms_come_through() {
    check(questions(PLACEHOLDERS_AND_TERMS), keeps_values);
}

#[test]
fn no_number_symbol_or_name_is_invented() {
    let literal =
        regex(r#"(?i)\d+|[$£€@%{}\[\]<>"]|\b(two|three|ten|twice|today|tomorrow|\w+day)\b"#);
    let name = regex(r"[a-z,] (\p{Lu}\p{Ll}+)");
    check(any_question(), |question, output| {
        let count = |text: &str, wanted: &str| {
            literal.find_iter(text).filter(|it| it.as_str().eq_ignore_ascii_case(wanted)).count()
        };
        let is_old = |found| count(output, found) <= count(&question.text, found);
        literal.find_iter(output).all(|found| is_old(found.as_str()))
            && name.captures_iter(output).all(|found| question.text.contains(&found[1]))
    });
}

#[test]
fn negation_is_neither_lost_nor_added() {
    let negation = regex(r"(?i)n't\b|\b(not|no|never|cannot|unable|without|nothing)\b");
    let frames = &[
        "Why was I not refunded <amount>?",
        "Why was I refunded <amount>?",
        "Why doesn't my <car> start?",
        "I can't see <amount> in my <account> account.",
        "I never authorised the payment to <shop>.",
        "Can I drive without a <part>?",
        "I tried to pay <name> twice and it failed.",
    ];
    check(questions(frames), |question, output| {
        negation.find_iter(output).count() == negation.find_iter(&question.text).count()
    });
}

#[test]
fn a_word_never_becomes_its_opposite() {
    let frames = &[
        "How do I freeze my <account> card?",
        "How do I unfreeze my <account> card?",
        "Can I increase the limit on my <account> account?",
        "Can I decrease the limit on my <account> account?",
        "Why can't I lock my <car>?",
        "Why can't I unlock my <car>?",
        "Where can I deposit <amount>?",
        "Where can I withdraw <amount>?",
    ];
    let opposites = [
        [r"\bfr(eez|oz)", r"\bunfr(eez|oz)"],
        ["increas|rais|higher", "decreas|lower|reduc"],
        [r"\block", r"\bunlock"],
        ["deposit", "withdr"],
    ]
    .map(|pair| pair.map(|pattern| regex(&format!("(?i){pattern}"))));
    check(questions(frames), |question, output| {
        let turns = |from: &regex::Regex, to: &regex::Regex| {
            from.is_match(&question.text) && to.is_match(output)
        };
        opposites.iter().all(|[one, other]| !turns(one, other) && !turns(other, one))
    });
}

/// Whether `value` comes right after one of the `cues`, articles apart.
fn follows(output: &str, cues: &str, value: &str) -> bool {
    regex(&format!(r"(?i)\b({cues}) (my |the |an? )?{}", regex::escape(value))).is_match(output)
}

#[test]
fn money_keeps_its_direction() {
    let frames = &[
        "How do I send $40 from <name> to <name>?",
        "Can I move money from my <account> account to my <account> account?",
        "Why did the transfer from <placeholder> to <placeholder> fail?",
    ];
    check(questions(frames), |question, output| {
        let [from, to] = &question.values[..] else { unreachable!() };
        !follows(output, "to|into", from) && !follows(output, "from|out of", to)
    });
}

#[test]
fn events_and_choices_keep_their_order() {
    let frames = &[
        "Should I replace the <part> before the <part>?",
        "Can I pay <name> before <name>?",
        "Why was I charged <amount> instead of <amount>?",
        "Can I use my <account> card instead of my <account> card?",
    ];
    let cues = "before|prior to|ahead of|instead of|rather than|in place of";
    check(questions(frames), |question, output| {
        let [first, second] = &question.values[..] else { unreachable!() };
        !follows(output, cues, first) && !follows(output, "after|following", second)
    });
}

#[test]
fn the_kind_of_question_is_kept() {
    let frames = &[
        "Why is my <part> so noisy?",
        "How often should I check the <part>?",
        "How long does a transfer to <name> take?",
        "Where can I deposit <amount>?",
        "When will <name> receive the money?",
        "Who can close my <account> account?",
    ];
    let kinds = [
        ("Why", "why|how come|reason|caus|what('s| is)? (mak|made|behind)|explanation"),
        ("How often", "often|frequen|interval|regularly|schedule"),
        ("How long", "how (long|soon|quickly|fast)|time|duration|wait"),
        ("Where", "where|place|location"),
        ("When", "when|time|date|day|how (soon|long)|what point"),
        ("Who", "who|which (person|people)"),
    ]
    .map(|(opening, signs)| (opening, regex(&format!("(?i){signs}"))));
    check(questions(frames), |question, output| {
        kinds
            .iter()
            .any(|(opens, signs)| question.text.starts_with(opens) && signs.is_match(output))
    });
}

#[test]
fn no_sentence_is_dropped_or_moved() {
    let frames = &[
        "I paid <name> last week. The bank took <amount>. Can I cancel it before <date>?",
        "My <car> won't start! It shows <code>. What does <quote> mean?",
        "<code>. How do I email <email>? <placeholder>",
        // More sentences than one request rewords.
        "I sent <code>. I called. I wrote. I waited. I called again. I wrote again. I left. \
         I came back. I paid <amount>. Who can help <name>?",
    ];
    check(questions(frames), |question, output| {
        let places = question.values.iter().map(|value| output.find(value));
        let stops = |text: &str| text.matches(['.', '?', '!']).count();
        keeps_values(question, output)
            && places.is_sorted()
            && stops(output) >= stops(&question.text)
    });
}

#[test]
fn an_abbreviation_does_not_end_a_sentence() {
    let frames = &[
        "Can I pay Mrs. Okafor from my <account> account?",
        "Why was cheque No. 5 returned to <name>?",
        "Can I use my U.S. card at <shop>?",
        "How do I pay Acme Inc. from my <account> account?",
        "Why was I charged at 5 p.m. on <date>?",
    ];
    let phrases = ["Mrs. Okafor", "No. 5", "U.S.", "Acme Inc.", "5 p.m."];
    // Were the sentence cut there, its second half would be given a capital.
    let restart = regex(r"(U\.S|Inc|p\.m)\. (What|How|Why|Can|Could|Is|The|My|On|From)\b");
    check(questions(frames), |question, output| {
        phrases.iter().all(|phrase| output.contains(phrase) == question.text.contains(phrase))
            && !restart.is_match(output)
    });
}

const RAMBLE: &str = "When I went to the branch near my office to ask about the letter that came \
    while I was away, the man at the desk said that he could not find it and that I should come \
    back with my passport and a recent bill on some other day.";

#[test]
fn an_overlong_sentence_is_kept_as_it_is() {
    let ramble_first = questions(NAMES)
        .prop_map(|question| Question { text: format!("{RAMBLE} {}", question.text), ..question });
    check(ramble_first, |_, output| output.starts_with(RAMBLE));

    let reason = context().paraphrase(RAMBLE, &Options::new()).unwrap().reason();
    assert_eq!(reason, Some(Reason::SentenceTooLong));
}

#[test]
fn outputs_differ_from_the_input_and_each_other() {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    check_answers(any_question(), |question, outputs| {
        let mut seen = HashSet::from([letters(&question.text)]);
        let outputs = texts(outputs);
        prop_assert!(outputs.iter().all(|output| seen.insert(letters(output))), "{outputs:?}");
        Ok(())
    });
}

#[test]
fn capitals_and_spacing_are_proper() {
    let faults = [
        r"^[\s,;:.?]|\s\s|\s[,;:.?!](\s|$)|[,;:]\s*[,;:.?]|\?\S|\.\.",
        r"\s'(s|m|re|ve|ll|d)\b|\bi\b|[,;][a-zA-Z]|\? [a-z]",
        r"[^.?!]$",
        r"(?i)\ba (account|alternator|ATM|issue|option)\b|\ban (card|fee|payment|way|battery)\b",
        r"[a-z,] (How|Why|What|Can|My|The|Do|Is|WHY|IS|MY|CARD|Replace|Battery)\b",
    ];
    let fault = regex(&faults.map(|fault| format!("({fault})")).join("|"));
    check(any_question(), |question, output| {
        // A value may be odd in any of these ways, so a plain name stands in for it.
        let plain =
            question.values.iter().fold(output.to_owned(), |text, v| text.replace(v, "Sam"));
        !plain.starts_with(char::is_lowercase) && !fault.is_match(&plain)
    });
}

fn check_terms(input: &str, output: &Paraphrase) -> TestCaseResult {
    for term in output.terms() {
        let (before, after) =
            (input.get(term.input.clone()), output.text().get(term.output.clone()));
        let is_whole = |span: &str| !span.is_empty() && span == span.trim();
        let is_right = before.zip(after).is_some_and(|(before, after)| {
            // A number in words takes the capital of its place.
            let is_same = before.eq_ignore_ascii_case(after);
            is_whole(before) && is_whole(after) && (is_same || term.kind == TermKind::Topic)
        });
        prop_assert!(is_right, "{before:?} became {after:?} in {:?}", output.text());
    }
    prop_assert!(output.terms().is_sorted_by(|a, b| a.input.end <= b.input.start), "{output:?}");
    Ok(())
}

#[test]
fn terms_are_found_in_both_input_and_output() {
    check_answers(any_question(), |question, outputs| {
        outputs.iter().try_for_each(|output| check_terms(&question.text, output))
    });
}

#[test]
fn every_protected_value_has_a_term() {
    let protected = prop_oneof![questions(CODES_AND_ADDRESSES), questions(PLACEHOLDERS_AND_TERMS)];
    check_answers(protected, |question, outputs| {
        for (output, value) in
            outputs.iter().flat_map(|o| question.values.iter().map(move |v| (o, v)))
        {
            let mut terms = output.terms().iter().filter(|term| term.kind == TermKind::Protected);
            let is_listed = terms.any(|term| {
                question.text[term.input.clone()].contains(value)
                    && output.text()[term.output.clone()].contains(value)
            });
            prop_assert!(is_listed, "{value} in {output:?}");
        }
        Ok(())
    });
}

#[test]
fn no_text_causes_a_panic() {
    // Pure noise is refused at once, so most of it is mixed into English that gets further.
    let noise = r#"(?s).{0,6}|[-.,:?!'’"“”(){}\[\]<>%$@/ \n\u{301}\u{200d}İßſ½0-9A-Z]{1,6}"#;
    let spoiled =
        (any_question(), prop::collection::vec((any::<prop::sample::Index>(), noise), 1..4));
    let spoiled = spoiled.prop_map(|(Question { mut text, .. }, insertions)| {
        for (at, noise) in insertions {
            text.insert_str(text.floor_char_boundary(at.index(text.len() + 1)), &noise);
        }
        text
    });
    let inputs =
        (prop_oneof![4 => spoiled, 1 => "(?s).{0,80}"], noise, prop::option::weighted(0.2, noise));
    let (context, answered) = (RefCell::new(context()), Cell::new(0));
    let result = runner(16 * CASES, 0).run(&inputs, |(input, term, template)| {
        let options = Options::new().min_score(0.0).k(2).protect(term).explain(true);
        let template = template.map(|noise| format!("tell me {noise} _"));
        let options = template.into_iter().fold(options, Options::template);
        match context.borrow_mut().paraphrase(&input, &options) {
            Ok(outputs) => {
                prop_assert_eq!(outputs.is_empty(), outputs.reason().is_some());
                answered.set(answered.get() + u32::from(!outputs.is_empty()));
                outputs.iter().try_for_each(|output| check_terms(&input, output))?;
            }
            Err(error) => prop_assert!(matches!(error, Error::EmptyInput | Error::BadOption(_))),
        }
        Ok(())
    });
    result.unwrap_or_else(|fault| panic!("{fault}"));
    assert!(answered.get() >= 4 * CASES, "only {} were answered", answered.get());
}
