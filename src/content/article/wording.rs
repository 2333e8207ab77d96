//! The stock phrases that sites put inside their articles. They are the only evidence that depends
//! on the language of the text, and they decide about single short passages only.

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
