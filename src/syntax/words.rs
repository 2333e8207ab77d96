//! Splitting prose: into words, wherever two texts are compared, and into phrases, at the whitespace
//! that collapsing would change, for the text and Markdown writers.

use unicode_segmentation::UnicodeSegmentation;

use super::is_blank;

/// Cuts a text into words, marks of punctuation, and runs of white space.
pub(crate) fn split_words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = match text.len() - text.trim_ascii_start().len() {
            0 => text.split_word_bounds().next()?.len(),
            space => space,
        };
        let word;
        (word, text) = text.split_at(len);
        Some(word)
    })
}

/// Cuts a text that has no white space only where a script that is written without spaces has the
/// end of a word. So `a/b.html,` is one word, and `今日は` three.
pub(crate) fn spaced_words(mut text: &str) -> impl Iterator<Item = &str> {
    // Thai, Lao, Myanmar, Khmer, Chinese and Japanese with their punctuation, and a byte order mark.
    let is_unspaced = |c: char| {
        matches!(u32::from(c), 0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x2E80..=0x9FFF
            | 0xF900..=0xFAFF | 0xFEFF..=0xFFEF | 0x2_0000..=0x3_FFFF)
    };
    std::iter::from_fn(move || {
        let len = match text.find(is_unspaced) {
            Some(0) => split_words(text).next()?.len(),
            first => first.unwrap_or(text.len()),
        };
        let word;
        (word, text) = text.split_at(len);
        (len > 0).then_some(word)
    })
}

/// Splits `text` into pairs of some whitespace and the phrase after it. A phrase is words with one
/// plain space between each two. Only the first whitespace and the last phrase can be empty.
#[inline]
pub(crate) fn phrases(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let start = text.len() - text.trim_ascii_start().trim_start_matches(is_blank).len();
        let (blank, rest) = text.split_at(start);
        let phrase;
        (phrase, text) = rest.split_at(phrase_len(rest));
        Some((blank, phrase))
    })
}

#[inline]
fn phrase_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_blank_at = |at: usize| match bytes.get(at) {
        None | Some(b' ' | b'\t'..=b'\r') => true,
        // The first bytes of all other whitespace.
        Some(0xC2 | 0xE1..=0xE3 | 0xEF) => text[at..].starts_with(is_blank),
        Some(_) => false,
    };
    let mut at = 0;
    loop {
        while bytes.get(at..).and_then(<[u8]>::first_chunk).is_some_and(is_plain) {
            at += 16;
        }
        for _ in 0..16 {
            if is_blank_at(at) && (bytes.get(at) != Some(&b' ') || is_blank_at(at + 1)) {
                return at;
            }
            at += 1;
        }
    }
}

/// Whether `block` is printable ASCII with no two spaces in a row. No early exit, so that this
/// compiles to vector code.
#[inline]
fn is_plain(block: &[u8; 17]) -> bool {
    let is_printable = |byte: u8| byte.cast_signed() >= 0x20;
    (0..16).fold(true, |plain, at| {
        let (byte, next) = (block[at], block[at + 1]);
        plain & is_printable(byte) & is_printable(next) & ((byte != b' ') | (next != b' '))
    })
}

#[cfg(test)]
mod tests {
    use super::phrases;
    use crate::syntax::collapse_space;

    #[test]
    fn phrases_are_the_collapsed_text_at_every_alignment() {
        for gap in [" ", "  ", "\n", " \u{A0}", "\u{3000}", "\u{FEFF} ", " — ", "\u{85}"] {
            for len in 0..40 {
                let text = format!("{}{gap}{}{gap}", "a".repeat(len), "b c".repeat(9));
                let (all, kept): (String, Vec<_>) = phrases(&text)
                    .map(|(blank, phrase)| ([blank, phrase].concat(), phrase))
                    .unzip();
                assert_eq!(all, text);
                assert_eq!(kept.join(" ").trim_matches(' '), collapse_space(&text));
            }
        }
    }
}
