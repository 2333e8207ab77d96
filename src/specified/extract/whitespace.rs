//! The whitespace rules of visible text, applied as the text arrives.
//!
//! Whitespace that may yet prove to end a line, or the text, is written and then taken back.

use super::limited_text::{LimitedText, Source};
use crate::syntax::{is_blank, is_space};

pub(super) struct WhitespaceRules {
    output: LimitedText,
    trim: bool,
    /// The last character kept, if it is ASCII whitespace.
    last_space: Option<u8>,
    /// How many line feeds end the output.
    line_feeds: usize,
    /// The length of the output without the spaces, tabs and form feeds at its end.
    line_end: usize,
    /// The length of the output without any of the blanks at its end.
    text_end: usize,
}

impl WhitespaceRules {
    pub(super) fn new(output: LimitedText, trim: bool) -> WhitespaceRules {
        WhitespaceRules { output, trim, last_space: None, line_feeds: 0, line_end: 0, text_end: 0 }
    }

    /// Adds text in which all ASCII whitespace counts as a space.
    pub(super) fn push_collapsed(&mut self, text: &str, source: Source) {
        self.push(text, source, |_| Some(b' '));
    }

    /// Adds text whose whitespace stands for itself, but for the spelling of line ends.
    pub(super) fn push_preformatted(&mut self, text: &str, source: Source) {
        self.push(text, source, |rest| match rest {
            [b'\r', b'\n', ..] => None,
            [b'\r', ..] => Some(b'\n'),
            _ => rest.first().copied(),
        });
    }

    pub(super) fn finish(mut self) -> LimitedText {
        if self.trim {
            self.output.rewind(self.text_end);
        }
        self.output
    }

    /// `meaning` says what the whitespace at the start of some bytes counts as.
    fn push(&mut self, text: &str, source: Source, meaning: impl Fn(&[u8]) -> Option<u8>) {
        let mut start = 0;
        for (at, _) in text.bytes().enumerate().filter(|&(_, byte)| is_space(byte)) {
            self.push_word(&text[start..at], source);
            if let Some(space) = meaning(&text.as_bytes()[at..]) {
                self.push_space(space, source);
            }
            start = at + 1;
        }
        self.push_word(&text[start..], source);
    }

    fn push_word(&mut self, word: &str, source: Source) {
        let word = if self.is_trimming_start() { word.trim_start_matches(is_blank) } else { word };
        if word.is_empty() {
            return;
        }
        let solid = word.trim_end_matches(is_blank);
        if !solid.is_empty() {
            self.text_end = self.output.len + solid.len();
        }
        self.output.push(word, source);
        (self.last_space, self.line_feeds, self.line_end) = (None, 0, self.output.len);
    }

    fn push_space(&mut self, space: u8, source: Source) {
        match space {
            _ if self.is_trimming_start() => return,
            b'\n' if self.line_feeds == 2 => return,
            b'\n' => {
                self.output.rewind(self.line_end);
                self.line_end += 1;
                self.line_feeds += 1;
            }
            _ if self.line_feeds > 0 => return,
            b' ' | b'\t' if self.last_space == Some(space) => return,
            _ => {}
        }
        self.output.push(char::from(space).encode_utf8(&mut [0; 2]), source);
        self.last_space = Some(space);
    }

    fn is_trimming_start(&self) -> bool {
        self.trim && self.output.len == 0
    }
}
