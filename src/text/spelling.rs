//! English spelling that the tokenizer must know before it can consult the lexicon.

/// A word as the lexicon spells it.
pub(crate) type NormalForm = heapless::String<32>;

const CLITICS: [&str; 6] = ["'s", "'m", "'re", "'ve", "'ll", "'d"];

const ABBREVIATIONS: [&str; 32] = [
    "mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "etc", "approx", "inc", "ltd", "co",
    "corp", "dept", "acct", "ave", "rd", "apt", "incl", "excl", "jan", "feb", "aug", "sep", "sept",
    "oct", "nov", "dec", "rs", "a/c",
];

/// These are also whole words, so they abbreviate only before a number: "no. 4471".
const ABBREVIATIONS_BEFORE_NUMBERS: [&str; 8] =
    ["no", "ref", "min", "max", "mar", "apr", "jun", "jul"];

/// With a capital, these are hardly ever part of a name.
const SENTENCE_OPENERS: [&str; 19] = [
    "How", "What", "Why", "When", "Where", "Which", "Can", "Could", "Should", "Is", "Are", "Do",
    "Does", "Did", "My", "It", "The", "This", "Please",
];

/// Contractions as people type them in a hurry.
const RESPELLINGS: [(&str, &str); 20] = [
    ("cant", "can't"),
    ("cannot", "can't"),
    ("dont", "don't"),
    ("doesnt", "doesn't"),
    ("didnt", "didn't"),
    ("isnt", "isn't"),
    ("arent", "aren't"),
    ("wasnt", "wasn't"),
    ("werent", "weren't"),
    ("hasnt", "hasn't"),
    ("havent", "haven't"),
    ("wont", "won't"),
    ("wouldnt", "wouldn't"),
    ("couldnt", "couldn't"),
    ("shouldnt", "shouldn't"),
    ("im", "i'm"),
    ("ive", "i've"),
    ("whats", "what's"),
    ("wheres", "where's"),
    ("theres", "there's"),
];

/// Lower case with plain apostrophes. `None` for text too long to be a word.
pub(crate) fn normal_form(text: &str) -> Option<NormalForm> {
    let mut form = NormalForm::new();
    for c in text.chars().flat_map(char::to_lowercase) {
        form.push(if is_apostrophe(c) { '\'' } else { c }).ok()?;
    }
    Some(form)
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '´')
}

pub(super) fn is_non_latin_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, ..'\u{370}' | '\u{1e00}'..='\u{1eff}')
}

/// Whether `text` plainly opens a sentence, which settles a full stop that might not end one.
pub(super) fn begins_sentence(text: &str) -> bool {
    let rests = SENTENCE_OPENERS.iter().filter_map(|opener| text.strip_prefix(opener));
    rests.filter(|rest| rest.starts_with(|c| c == ' ' || is_apostrophe(c))).any(|rest| {
        // In a headline, the capital says nothing.
        let next = rest.split(' ').skip(1).find(|word| !["", "I"].contains(word));
        next.is_some_and(|word| word.starts_with(char::is_lowercase))
    })
}

pub(super) fn respell(form: &str) -> Option<&'static str> {
    RESPELLINGS.iter().find(|(typed, _)| *typed == form).map(|(_, proper)| *proper)
}

/// Splits "what's" into "what" and "'s". A negative such as "can't" stays whole.
pub(crate) fn split_clitic(form: &str) -> Option<(&str, &'static str)> {
    CLITICS.iter().find_map(|clitic| Some((form.strip_suffix(clitic)?, *clitic)))
}

/// Whether a full stop after `word` belongs to it, given the text after the stop.
pub(super) fn is_abbreviation(word: &str, after: &str) -> bool {
    let listed = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
    let letter = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_alphabetic();
    let dotted = word.contains('.') && word.split('.').all(letter);
    let initial = letter(word) && word != "I" && word.as_bytes()[0].is_ascii_uppercase();
    let after = after.trim_start();
    let number_follows = after.starts_with(|c: char| c.is_ascii_digit());
    dotted
        || (initial && !after.is_empty() && !begins_sentence(after))
        || listed(&ABBREVIATIONS)
        || (number_follows && listed(&ABBREVIATIONS_BEFORE_NUMBERS))
}

pub(crate) fn is_clitic(spelling: &str) -> bool {
    CLITICS.contains(&spelling)
}

/// The word that a clitic usually stands for.
pub(crate) fn unclipped(spelling: &str) -> &str {
    match spelling {
        "'s" => "is",
        "'m" => "am",
        "'re" => "are",
        "'ve" => "have",
        "'ll" => "will",
        "'d" => "would",
        word => word,
    }
}

/// Whether `word` takes "an". An acronym may be given in lower case.
pub(crate) fn begins_with_vowel_sound(word: &str, is_acronym: bool) -> bool {
    let word = word.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opens = |prefixes: &[&str]| {
        prefixes
            .iter()
            .any(|p| word.get(..p.len()).is_some_and(|start| start.eq_ignore_ascii_case(p)))
    };
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    // Four capitals or more are said as a word if they can be: SWIFT, but not HSBC.
    let is_sayable = capitals >= 4 && word[..3].contains(['A', 'E', 'I', 'O', 'U', 'Y']);
    let is_spelled_out = word.as_bytes().get(1) == Some(&b'-')
        || (capitals > 0 && !is_sayable && !word[capitals..].starts_with(char::is_lowercase));
    if digits > 0 {
        opens(&["8"]) || (digits == 2 && opens(&["11", "18"]))
    } else if is_spelled_out || is_acronym {
        word.starts_with(|c: char| "AEFHILMNORSX".contains(c.to_ascii_uppercase()))
    } else if opens(&["hour", "honest", "honor", "honou", "heir", "unin", "unid", "unim"]) {
        true
    } else {
        opens(&["a", "e", "i", "o", "u"])
            && !opens(&["uni", "use", "usu", "usa", "uti", "eu", "one", "once"])
    }
}
