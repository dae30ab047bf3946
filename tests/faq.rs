//! Building an FAQ and looking questions up in it. No test pins a score.

use std::sync::LazyLock;
use std::thread;

use reask::{
    Context, Error, Faq, FaqBuilder, FaqMatch, MAX_FAQ_MATCHES, MAX_FAQ_QUESTIONS, MAX_INPUT_BYTES,
    Model,
};

const MODEL_PATH: &str = "models/en.reask";

const QUESTIONS: [(u32, &str); 6] = [
    (7, "How do I reset my PIN?"),
    (20, "When will my new card arrive?"),
    (7, "I forgot my passcode."),
    (u32::MAX, "How often should I change the engine oil?"),
    (0, "Why do my brakes squeal?"),
    (3, "How do I close my savings account?"),
];

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::open(MODEL_PATH).unwrap());
static FAQ: LazyLock<Faq> = LazyLock::new(|| builder(&QUESTIONS).build().unwrap());

fn builder(questions: &[(u32, &str)]) -> FaqBuilder {
    let mut builder = FaqBuilder::new(&MODEL);
    questions.iter().for_each(|&(entry, question)| builder.add(entry, question).unwrap());
    builder
}

fn look_up(faq: &Faq, text: &str) -> Vec<FaqMatch> {
    Context::new(&MODEL).look_up(faq, text).unwrap().to_vec()
}

fn best(faq: &Faq, text: &str) -> Option<u32> {
    look_up(faq, text).first().map(FaqMatch::entry)
}

#[test]
fn finds_questions_however_they_are_put() {
    let others = [
        (7, "forgotten passcode"),
        (20, "my card still hasnt arrived"),
        (u32::MAX, "WHEN IS AN OIL CHANGE DUE"),
        (0, "squealing noise from the brakes"),
        (3, "close my savngs acount"),
    ];
    for (entry, text) in QUESTIONS.into_iter().chain(others) {
        assert_eq!(best(&FAQ, text), Some(entry), "{text}");
    }
}

#[test]
fn finds_nothing_when_nothing_is_close() {
    for text in ["Who painted the Mona Lisa?", "tell me a joke", "xqzt vvk", "???", "今天天气"]
    {
        assert_eq!(look_up(&FAQ, text), [], "{text}");
    }
}

#[test]
fn one_entry_is_enough_even_without_paraphrases() {
    for question in ["How do I reset my PIN?", "PIN"] {
        let faq = builder(&[(1, question)]).build().unwrap();
        assert_eq!(best(&faq, question), Some(1));
        assert_eq!(best(&faq, "Who painted the Mona Lisa?"), None);
    }
}

#[test]
fn threads_and_openings_of_the_model_agree() {
    let text = "reset the PIN of my new card";
    let elsewhere = thread::spawn(move || {
        let mut context = Context::new(&Model::open(MODEL_PATH).unwrap());
        context.look_up(&FAQ, "something else first").unwrap();
        context.look_up(&FAQ, text).unwrap().to_vec()
    });
    assert_eq!(look_up(&FAQ, text), elsewhere.join().unwrap());
}

#[test]
fn a_full_faq_gives_its_best_entries_in_order() {
    let mut builder = builder(&[]);
    let last = MAX_FAQ_QUESTIONS as u32 - 1;
    // Single words, which are quick to add as they have no paraphrases.
    (0..=last).for_each(|entry| builder.add(entry, format!("E{entry}")).unwrap());
    assert!(matches!(builder.add(0, "more"), Err(Error::FaqFull)));
    builder.set_min_score(0.0).unwrap();

    let matches = look_up(&builder.build().unwrap(), &format!("E{last}"));
    assert_eq!((matches.len(), matches[0].entry()), (MAX_FAQ_MATCHES, last));
    assert!(matches.is_sorted_by(|a, b| a.score() >= b.score()));
    assert!(matches.iter().all(|found| (0.0..=1.0).contains(&found.score())));
}

#[test]
fn mistakes_are_refused_and_leave_no_trace() {
    let (mut builder, mut context) = (builder(&[]), Context::new(&MODEL));
    let too_long = [b'x'; MAX_INPUT_BYTES + 1];
    for (text, words) in [(&b" "[..], "empty"), (b"caf\xe9", "byte 3"), (&too_long, "limit")] {
        assert!(builder.add(0, text).unwrap_err().to_string().contains(words));
        assert!(context.look_up(&FAQ, text).unwrap_err().to_string().contains(words));
    }
    assert!(builder.add(0, "???").unwrap_err().to_string().contains("no words"));
    assert!(matches!(builder.set_min_score(1.5), Err(Error::BadOption(_))));
    assert!(builder.build().unwrap_err().to_string().contains("no questions"));

    let mut stranger = Context::new(&Model::open("tests/fixtures/v1.reask").unwrap());
    assert!(stranger.look_up(&FAQ, "PIN").unwrap_err().to_string().contains("another model"));
}
