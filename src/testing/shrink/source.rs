//! How the shrinker divides source text: into tags, then words, then characters.

use std::ops::Range;

use super::Reducible;
use crate::testing::Source;

impl Source {
    /// The offset at which each part starts.
    fn starts(&self, grain: usize) -> impl Iterator<Item = usize> {
        let mut last = '>';
        self.0.char_indices().filter_map(move |(at, next)| {
            let last = std::mem::replace(&mut last, next);
            let at_tag = last == '>' || next == '<';
            let at_word = last == ';' || matches!(next, '&' | '>') || next.is_ascii_whitespace();
            [at_tag, at_tag || at_word, true][grain].then_some(at)
        })
    }
}

impl Reducible for Source {
    const GRAINS: usize = 3;

    fn parts(&self, grain: usize) -> usize {
        self.starts(grain).count()
    }

    fn without(&self, grain: usize, parts: Range<usize>) -> Option<Source> {
        let mut starts = self.starts(grain);
        let start = starts.nth(parts.start)?;
        let end = starts.nth(parts.len() - 1).unwrap_or(self.0.len());
        Some(Source([&self.0[..start], &self.0[end..]].concat()))
    }
}

/// `text` without the characters at the indexes in `gap`.
pub(in crate::testing) fn slice_out(text: &str, gap: Range<usize>) -> String {
    text.chars().enumerate().filter(|(at, _)| !gap.contains(at)).map(|(_, c)| c).collect()
}
