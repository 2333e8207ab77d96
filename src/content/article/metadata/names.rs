//! Cutting authors' names out of a byline.

use super::{dates, plain};

/// What introduces an author at the start of a line, in lower case.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "by ", "by: ", "author: ", "authors: ", "author ", "von ", "par ", "por ", "door ", "autor: ",
    "автор: ", "作者：", "作者:",
];

/// What introduces one anywhere in a line.
const PHRASES: &[&str] = &[
    "written by",
    "posted by",
    "words by",
    "story by",
    "published by",
    "authored by",
    "started by",
    "article by",
    "recipe by",
    "researched by",
];

/// Small words that may be part of a name or join two.
const PARTICLES: &[&str] = &[
    "and", "&", "und", "et", "y", "e", "de", "del", "da", "di", "la", "le", "van", "von", "der",
    "den", "bin", "al",
];

/// Words that end a name, for all that they have a capital.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "published", "updated", "posted", "last", "reviewed", "edited", "on", "in", "date", "share",
];

/// An author's name as declared, without a leading "By", unless `value` is an address.
pub(super) fn declared(value: &str) -> Option<String> {
    let text = plain(value).filter(|text| !text.contains("://"))?;
    let is_opening = |opening: &&&str| {
        text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
    };
    let start =
        OPENINGS[..5].iter().chain(PHRASES).find(is_opening).map_or(0, |opening| opening.len());
    let name = text[start..].trim_matches([' ', ',', ':', '-', '|', '•', '·']);
    let is_label = ["by", "author", "authors", "about the author"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name));
    (name.contains(char::is_alphabetic) && !is_label).then(|| name.to_owned())
}

/// What follows "By" or the like in a line of text, which may be nothing. A bare
/// "by" counts after a date or a separator, as in "3 May 2024 by Ann".
pub(super) fn after_opening(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase() + " ";
    let opening =
        OPENINGS.iter().find(|opening| lower.starts_with(**opening)).map(|opening| opening.len());
    if opening.is_none() && !lower.contains(" by") {
        return None;
    }
    let phrase = || PHRASES.iter().find_map(|phrase| Some(lower.find(phrase)? + phrase.len()));
    let bare = || {
        let at = lower.find(" by ")?;
        let is_own = dates::find(line, None).is_some()
            || lower[..at].ends_with(['|', '•', '·', '-', '–', '—']);
        (is_own && !["reviewed", "edited", "photo"].iter().any(|word| lower[..at].ends_with(word)))
            .then_some(at + 4)
    };
    let start = opening.or_else(phrase).or_else(bare)?;
    Some(line.get(start..).unwrap_or_default().trim_start_matches([' ', ':']))
}

/// The names that `text` starts with: words with capitals, and what joins them.
pub(super) fn leading(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split(' ').take(16).collect();
    let is_name = |word: &str| {
        word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && !word.contains(char::is_numeric)
    };
    let mut count = 0;
    for (at, word) in words.iter().enumerate() {
        let bare = word.trim_end_matches([',', '.', ':']).to_lowercase();
        let starts_date = dates::month(&bare).is_some()
            && words.get(at + 1).is_some_and(|next| next.starts_with(char::is_numeric));
        if ENDINGS.contains(&&*bare) || starts_date || !(is_name(word) || PARTICLES.contains(word))
        {
            break;
        } else if is_name(word) {
            count = at + 1;
        }
    }
    // "By Monday, the road was open" is a sentence.
    let goes_on = words.get(count).is_some_and(|word| {
        word.starts_with(char::is_lowercase)
            && !["on", "in", "for", "at", "am", "le"].contains(word)
    });
    declared(&words[..count].join(" ")).filter(|_| !goes_on)
}

/// The authors in one byline. A comma parts them only between full names, since it also sets off a
/// first name or a degree.
pub(super) fn split(byline: &str) -> Vec<String> {
    let is_full = |name: &str| name.trim().contains(' ');
    let joined = byline.split(';').flat_map(|part| part.split(" and ")).flat_map(|part| {
        let parts: Vec<&str> = part.trim_end_matches(',').split([',', '&']).collect();
        if parts.iter().all(|name| is_full(name)) { parts } else { vec![part] }
    });
    joined.filter_map(declared).collect()
}
