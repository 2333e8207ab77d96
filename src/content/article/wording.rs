//! The stock phrases that sites put inside their articles, or in place of them. They depend on the
//! language of the text, so they decide about short passages only.

use super::flat_page::{FlatPage, Passage};
use super::selection::Selection;
use super::topics;
use super::weigh::Weights;

/// The most text that a notice about cookies, scripts or access is taken to have.
const MAX_BARRIER_LENGTH: usize = 1500;

/// Whether the `selection` is empty, or is mostly a notice that stands in place of the page.
pub(super) fn says_nothing(flat: &FlatPage<'_>, weights: &Weights, selection: &Selection) -> bool {
    let kept = || {
        flat.passages
            .iter()
            .zip(&selection.passages)
            .filter(|(_, kept)| **kept)
            .map(|(passage, _)| passage)
    };
    let length: usize = kept().map(|passage| passage.length).sum();
    let is_notice = |passage: &&Passage| {
        let is_banner = |at: usize| weights.of[at].topics & topics::of_markup_word(b"consent") != 0;
        flat.ancestry(passage.holder).take(12).any(is_banner)
            || is_barrier(&flat.text(passage.entries.clone()))
    };
    length <= MAX_BARRIER_LENGTH
        && kept().filter(is_notice).map(|passage| passage.length).sum::<usize>() * 5 >= length * 2
        && (length > 0 || selection.images.is_empty())
}

/// Whether `text` asks the reader to accept cookies, turn on scripts or prove to be human.
pub(super) fn is_barrier(text: &str) -> bool {
    #[rustfmt::skip]
    const PHRASES: &[&str] = &[
        "we use cookies", "site uses cookies", "use of cookies", "accept cookies", "accept all",
        "partners use cookies", "enable cookies", "verwendet cookies", "verwenden cookies",
        "utilise des cookies", "utilisons des cookies", "utiliza cookies", "utilizamos cookies",
        "utilizza cookie", "utilizziamo i cookie", "gebruikt cookies", "gebruiken cookies",
        "enable javascript", "requires javascript", "javascript is disabled", "javascript disabled",
        "javascript is required", "javascript enabled", "access denied", "you are human",
        "you are a human", "not a robot", "checking your browser",
    ];
    let text = text.to_lowercase();
    PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// Whether `text` starts as a pointer to another story does.
pub(super) fn is_pointer(text: &str) -> bool {
    let first = text.split([' ', ':']).next().unwrap_or_default();
    ["also", "more", "read", "related", "see", "watch"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(first))
}

/// Whether `text` is what sites put over an advertisement.
pub(super) fn is_notice(text: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "ad", "advert", "advertisement", "advertisements", "annonce", "anzeige", "publicidad",
        "publicidade", "publicité", "pubblicità", "reklama", "sponsored", "werbung", "реклама",
        "广告", "広告",
    ];
    const PHRASES: &[&str] = &["continue reading", "continues after", "continues below"];
    let text = text.to_lowercase();
    WORDS.contains(&text.trim_matches(|c: char| !c.is_alphanumeric()))
        || PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// Whether `text` has a sentence that starts by asking the reader to follow, subscribe or click.
pub(super) fn is_appeal(text: &str) -> bool {
    const OPENINGS: &[&str] =
        &["Click here", "Follow ", "Join our ", "Like us ", "Sign up ", "Subscribe "];
    let mut sentences = text.split(['.', '?', '!']).map(str::trim_start);
    sentences.any(|sentence| OPENINGS.iter().any(|opening| sentence.starts_with(opening)))
}
