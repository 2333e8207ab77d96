//! A node's string: a range of a shared buffer, usually the page's source. So parsing copies no text,
//! and a node needs no lifetime.

use std::ops::Range;

/// Shared, immutable text: a page's source, or a string that had to be decoded.
pub(crate) type Buffer = triomphe::Arc<str>;

/// A stretch of a [`Buffer`].
#[derive(Clone)]
pub(super) struct Str {
    buffer: Option<Buffer>,
    start: u32,
    /// `u32::MAX` means the whole buffer, however long it is.
    end: u32,
}

impl Str {
    pub(super) const EMPTY: Str = Str { buffer: None, start: 0, end: 0 };

    /// A copy of `text`.
    pub(super) fn new(text: &str) -> Str {
        if text.is_empty() {
            return Str::EMPTY;
        }
        Str { buffer: Some(Buffer::from(text)), start: 0, end: u32::MAX }
    }

    /// `range` of `buffer`, which the result keeps alive even if the range is empty.
    #[inline]
    pub(super) fn slice(buffer: &Buffer, range: Range<usize>) -> Str {
        if range.end >= u32::MAX as usize {
            return Str::new(&buffer[range]);
        }
        Str { buffer: Some(buffer.clone()), start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        match self.end {
            u32::MAX => self.buffer(),
            end => &self.buffer()[self.start as usize..end as usize],
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match self.end {
            u32::MAX => self.buffer().len(),
            end => (end - self.start) as usize,
        }
    }

    /// The length of a string that was copied for its node, and 0 for a range of a source.
    pub(super) fn own_bytes(&self) -> usize {
        if self.end == u32::MAX { self.len() } else { 0 }
    }

    /// The buffer, to share.
    pub(super) fn shared(&self) -> Option<&Buffer> {
        self.buffer.as_ref()
    }

    /// All of the text that this is a stretch of.
    #[inline]
    pub(super) fn buffer(&self) -> &str {
        self.buffer.as_deref().unwrap_or_default()
    }
}
