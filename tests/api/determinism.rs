//! A result depends on the input and the options, and on nothing else.

use std::thread;

use reask::{MAX_K, Options, Strategy};

use crate::{EVERYDAY, context, everyday, paraphrase};

fn options() -> Options {
    Options::new().seed(7).min_score(0.0)
}

#[test]
fn threads_that_share_a_model_agree() {
    let expected = everyday(&options());
    assert!(expected.iter().all(|outputs| !outputs.is_empty()));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(everyday(&options()), expected));
        }
    });
}

#[test]
fn a_used_context_agrees_with_a_fresh_one() {
    let long = "Why does my 2014 Kia Soul make a loud grinding noise at the front when I brake \
        hard on a wet road after it has been parked outside all night? Is it safe? What now?";
    let disturbances = [
        (long, options().k(MAX_K).explain(true)),
        (long, options().strategy(Strategy::Infill).protect("card")),
        ("Where is my card?", options().template("tell me _ .")),
        ("", options()),
    ];
    let mut used = context();
    for (input, (other, other_options)) in EVERYDAY.iter().zip(disturbances.iter().cycle()) {
        _ = used.paraphrase(other, other_options);
        assert_eq!(*used.paraphrase(input, &options()).unwrap(), *paraphrase(input, &options()));
    }
}

#[test]
fn a_context_may_move_between_threads() {
    let mut context = context();
    for (input, expected) in EVERYDAY.into_iter().zip(everyday(&options())) {
        let hop = thread::spawn(move || {
            assert_eq!(*context.paraphrase(input, &options()).unwrap(), *expected);
            context
        });
        context = hop.join().unwrap();
    }
}

/// As small as a thread's stack is on musl.
#[test]
fn a_small_stack_is_enough() {
    let small = thread::Builder::new().stack_size(128 * 1024);
    let (mut context, expected) = (context(), paraphrase(EVERYDAY[7], &options()));
    let request = move || context.paraphrase(EVERYDAY[7], &options()).unwrap().to_vec();
    assert_eq!(small.spawn(request).unwrap().join().unwrap(), expected);
}
