//! A stretch of the source, in both of the units that callers count in.

use std::fmt;
use std::ops::Range;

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

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Span").field("bytes", &self.bytes()).field("utf16", &self.utf16()).finish()
    }
}
