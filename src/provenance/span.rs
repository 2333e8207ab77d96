//! A stretch of the source, in both of the units that callers count in.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The half-open stretch of source text that a node or an attribute came from.
///
/// Offsets are into the text as it was given, before line ends or references were decoded.
///
/// ```
/// let page = coppice_html::Html::parse("é<b>x</b>");
/// let span = page.span(&page.document().children()[1]).unwrap();
/// assert_eq!((span.bytes(), span.utf16()), (2..10, 1..9));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    bytes: [usize; 2],
    utf16: [usize; 2],
}

impl Span {
    pub(crate) fn new(bytes: Range<usize>, utf16: Range<usize>) -> Span {
        Span { bytes: [bytes.start, bytes.end], utf16: [utf16.start, utf16.end] }
    }

    /// The span in UTF-8 bytes, which is how a `&str` is sliced.
    pub fn bytes(self) -> Range<usize> {
        self.bytes[0]..self.bytes[1]
    }

    /// The span in UTF-16 code units, as JavaScript and the JSON form count.
    pub fn utf16(self) -> Range<usize> {
        self.utf16[0]..self.utf16[1]
    }
}

/// A range of byte offsets in the compact form that the standard parser keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByteRange {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl ByteRange {
    /// The limit on input keeps every offset within 32 bits.
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Writes `{"bytes": {"start", "end"}, "utf16": {"start", "end"}}`.
impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SpanFields { bytes: self.bytes(), utf16: self.utf16() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Span, D::Error> {
        let SpanFields { bytes, utf16 } = SpanFields::deserialize(deserializer)?;
        if bytes.start > bytes.end || utf16.start > utf16.end {
            return Err(de::Error::custom("a span ends before it starts"));
        }
        Ok(Span::new(bytes, utf16))
    }
}

#[derive(Serialize, Deserialize)]
struct SpanFields {
    bytes: Range<usize>,
    utf16: Range<usize>,
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Span").field("bytes", &self.bytes()).field("utf16", &self.utf16()).finish()
    }
}
