//! The text that a tree was parsed from.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::Span;
use super::rope::Rope;
use crate::tree::Buffer;

/// Source text that can be spliced without being copied, and measured without being walked.
pub(crate) struct Source {
    /// The text in one piece, until it is spliced.
    whole: Option<Buffer>,
    /// Built on first use, since many callers never ask for a position.
    rope: OnceLock<Rope>,
}

impl Source {
    pub(crate) fn new(text: Buffer) -> Source {
        Source { whole: Some(text), rope: OnceLock::new() }
    }

    pub(super) fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::new(&self.whole.clone().unwrap_or_else(|| "".into())))
    }

    /// The text, if it has not been spliced.
    pub(crate) fn whole(&self) -> Option<&str> {
        self.whole.as_deref()
    }

    pub(crate) fn len(&self) -> usize {
        self.whole.as_ref().map_or_else(|| self.rope().total().bytes, |text| text.len())
    }

    /// Whether `offset` is within the text or at its end, and not inside a character.
    pub(crate) fn is_char_boundary(&self, offset: usize) -> bool {
        let (before, leaf) = self.rope().seek(|end| end.bytes >= offset);
        leaf.is_char_boundary(offset - before.bytes)
    }

    pub(crate) fn has_boundaries(&self, offsets: impl IntoIterator<Item = usize>) -> bool {
        offsets.into_iter().all(|offset| self.is_char_boundary(offset))
    }

    /// The text in `range`, whose ends are character boundaries.
    pub(crate) fn slice(&self, range: Range<usize>) -> Cow<'_, str> {
        if let Some(text) = &self.whole {
            return Cow::Borrowed(&text[range]);
        }
        let mut text = String::with_capacity(range.len());
        self.rope().copy(range, &mut text);
        Cow::Owned(text)
    }

    /// Reads something of unknown length from the start of `range`. A spliced source is copied as
    /// it is read, so `read` is given ever more until it answers, and is told when it has all.
    pub(crate) fn read_start<T>(
        &self,
        Range { start, end }: Range<usize>,
        read: impl Fn(&str, bool) -> Option<T>,
    ) -> Option<T> {
        let mut len = if self.whole.is_some() { end - start } else { 256 };
        loop {
            let stop = (start + len..end).find(|&at| self.is_char_boundary(at)).unwrap_or(end);
            match read(&self.slice(start..stop), stop == end) {
                None if stop < end => len *= 4,
                answer => return answer,
            }
        }
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        self.slice(0..self.len())
    }

    /// The span of a range of bytes.
    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        let rope = self.rope();
        Span::new(bytes.clone(), rope.utf16_to(bytes.start)..rope.utf16_to(bytes.end))
    }

    /// This source with `text` in place of `range`, whose ends are character boundaries.
    pub(crate) fn splice(&self, range: Range<usize>, text: &str) -> Source {
        Source { whole: None, rope: self.rope().splice(range, text).into() }
    }
}
