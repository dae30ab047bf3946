//! Chooses the rewordings of a sentence that are good, and unlike each other and the input.

use crate::text::Token;
use crate::verify::Candidate;

/// What each is worth, in points of score: half at the default variety, and double at the most.
const NOVELTY: f32 = 0.25;
const FIRST_DEEP_OUTPUT: f32 = 0.2;
const FRESH_FRAME: f32 = 0.1;
const DEEP: f32 = 0.04;
/// The decoder says things in ways that no frame lists.
const INFILL: f32 = 0.3;

/// Moves the best `k` to the front, each chosen in the light of those before, and drops the rest.
pub(crate) fn select(pool: &mut Vec<Candidate>, source: &[Token], k: usize, variety: f32) {
    for nth in 0..k.min(pool.len()) {
        let (chosen, rest) = pool.split_at(nth);
        let worth = |candidate: &Candidate| {
            let others = chosen.iter().map(|other| &other.tokens[..]).chain([source]);
            let novelty =
                others.map(|other| distance(&candidate.tokens, other)).fold(1.0, f32::min);
            let is_first_deep = candidate.is_deep && !chosen.iter().any(|other| other.is_deep);
            let is_fresh = !chosen.iter().any(|other| other.origin.same_frame(&candidate.origin));
            let bonus = NOVELTY * novelty
                + FIRST_DEEP_OUTPUT * f32::from(is_first_deep)
                + DEEP * f32::from(candidate.is_deep)
                + INFILL * f32::from(candidate.origin.is_infill)
                + FRESH_FRAME * f32::from(is_fresh);
            candidate.score + 2.0 * variety * variety * bonus
        };
        let worths = rest.iter().map(worth).enumerate();
        let best = worths.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
        pool.swap(nth, nth + best);
    }
    pool.truncate(k);
}

/// The share of word pairs that two sentences do not have in common.
fn distance(one: &[Token], other: &[Token]) -> f32 {
    let unshared = |one: &[Token], other: &[Token]| {
        let is_shared =
            |a: &[Token]| other.windows(2).any(|b| a[0].key == b[0].key && a[1].key == b[1].key);
        one.windows(2).filter(|pair| !is_shared(pair)).count()
    };
    (unshared(one, other) + unshared(other, one)) as f32 / (one.len() + other.len()) as f32
}
