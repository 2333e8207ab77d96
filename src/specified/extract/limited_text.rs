//! The buffer that text extraction writes to. It counts the whole text, keeps only as much as the
//! caller's limit allows, and notes which node gave each stretch.

use super::SourceRole;
use crate::provenance::NodeId;
use crate::syntax::prefix_within;
use crate::tree::Category;

/// What gave a stretch of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Source {
    pub(super) id: NodeId,
    pub(super) kind: Category,
    pub(super) role: SourceRole,
}

pub(super) struct LimitedText {
    /// The longest prefix of the output that fits the limit.
    pub(super) text: String,
    /// Where each source's stretch of `text` starts. No stretch is empty, and neighbours differ.
    pub(super) runs: Vec<(usize, Source)>,
    /// The length of the whole output.
    pub(super) len: usize,
    limit: usize,
}

impl LimitedText {
    pub(super) fn new(limit: usize) -> LimitedText {
        LimitedText { text: String::new(), runs: Vec::new(), len: 0, limit }
    }

    pub(super) fn push(&mut self, text: &str, source: Source) {
        let is_whole = self.len == self.text.len();
        let kept = if is_whole { prefix_within(text, self.limit - self.len) } else { "" };
        if !kept.is_empty() && self.runs.last().is_none_or(|(_, last)| *last != source) {
            self.runs.push((self.len, source));
        }
        self.text.push_str(kept);
        self.len += text.len();
    }

    /// Takes back all that came after the first `len` bytes.
    pub(super) fn rewind(&mut self, len: usize) {
        self.len = len;
        self.text.truncate(len);
        while self.runs.pop_if(|(start, _)| *start >= len).is_some() {}
    }
}
