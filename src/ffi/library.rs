//! What the library says of itself.

use std::ffi::c_char;

use crate::{MAX_FAQ_MATCHES, MAX_FAQ_QUESTIONS, MAX_INPUT_BYTES, MAX_K, MAX_PROTECTED_TERMS};

/// Goes up whenever something is added to this header. Nothing is ever changed or removed.
pub const REASK_ABI_VERSION: u32 = 1;

/// The bounds on a request. A later release may raise them.
#[repr(i32)]
pub enum Limit {
    /// The longest input, in bytes.
    InputBytes = 1,
    /// The most outputs that a request can ask for.
    K = 2,
    /// The most protected terms in one set of options.
    ProtectedTerms = 3,
    /// The most questions in an FAQ, not counting their paraphrases.
    FaqQuestions = 4,
    /// The most entries that a look-up gives.
    FaqMatches = 5,
}

/// The library's release, such as "0.1.0". The string lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn reask_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The library has everything in this header if this is at least REASK_ABI_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn reask_abi_version() -> u32 {
    REASK_ABI_VERSION
}

/// The value of a reask_limit, or 0 if the library does not know it.
#[unsafe(no_mangle)]
pub extern "C" fn reask_limit_value(limit: i32) -> usize {
    let values = [
        (Limit::InputBytes as i32, MAX_INPUT_BYTES),
        (Limit::K as i32, MAX_K),
        (Limit::ProtectedTerms as i32, MAX_PROTECTED_TERMS),
        (Limit::FaqQuestions as i32, MAX_FAQ_QUESTIONS),
        (Limit::FaqMatches as i32, MAX_FAQ_MATCHES),
    ];
    values.iter().find(|&&(known, _)| known == limit).map_or(0, |&(_, value)| value)
}
