//! The text that a tree was parsed from: one shared string at first, and a rope once it is spliced
//! or asked for a line or a UTF-16 offset.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Span, Splice};
use crate::tree::{Buffer, Rope};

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
        if let Some(text) = &self.whole {
            return text.is_char_boundary(offset);
        }
        let (before, leaf) = self.rope().seek(|end| end.bytes >= offset);
        leaf.is_char_boundary(offset - before.bytes)
    }

    /// The last character boundary at `offset` or before it.
    pub(crate) fn floor_boundary(&self, offset: usize) -> usize {
        (0..=offset.min(self.len())).rfind(|&at| self.is_char_boundary(at)).unwrap_or(0)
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

    /// This source after `splices`, which are in order and begin and end between characters.
    pub(crate) fn spliced(&self, splices: &[Splice]) -> Source {
        let apply = |rope: Rope, one: &Splice| rope.splice(one.range.clone(), &one.text);
        Source { whole: None, rope: splices.iter().rfold(self.rope().clone(), apply).into() }
    }

    /// The text of [`Source::spliced`].
    pub(crate) fn text_after(&self, splices: &[Splice]) -> String {
        let mut text = String::with_capacity(Splice::len_after(splices, self.len()));
        self.push_spliced(0..self.len(), splices, &mut text);
        text
    }

    /// Appends the text in `range`, as it is after `splices`, which all lie in that range.
    pub(crate) fn push_spliced(&self, range: Range<usize>, splices: &[Splice], out: &mut String) {
        let mut done = range.start;
        for splice in splices {
            self.push(done..splice.range.start, out);
            out.push_str(&splice.text);
            done = splice.range.end;
        }
        self.push(done..range.end, out);
    }

    fn push(&self, range: Range<usize>, out: &mut String) {
        match &self.whole {
            Some(text) => out.push_str(&text[range]),
            None => self.rope().copy(range, out),
        }
    }
}
