//! Public helpers that normalize line ends and NUL as the parser does, for callers of the scanners.
//! The parser itself uses `decode.rs`.

use std::ops::Range;

use crate::parse::lenient::decode;

/// Turns CRLF and a lone CR into LF, and NUL into U+FFFD.
///
/// Also returns, for each byte offset of the result and for its end, the offset in `source`.
///
/// ```
/// use coppice_html::lenient::{normalize_source, project_span};
///
/// let (text, offsets) = normalize_source("a\r\nb");
/// assert_eq!(text, "a\nb");
/// assert_eq!(project_span(&offsets, 2..3), Some(3..4));
/// ```
pub fn normalize_source(source: &str) -> (String, Vec<usize>) {
    let bytes = source.as_bytes();
    let width = |at: usize| match bytes[..=at] {
        [.., b'\r', b'\n'] => 0,
        [.., 0] => char::REPLACEMENT_CHARACTER.len_utf8(),
        _ => 1,
    };
    let offsets = (0..bytes.len()).flat_map(|at| std::iter::repeat_n(at, width(at)));
    (decode::normalized(source).into_owned(), offsets.chain([bytes.len()]).collect())
}

/// Where a range of normalized text was in the source, by the offsets of [`normalize_source`].
pub fn project_span(offsets: &[usize], range: Range<usize>) -> Option<Range<usize>> {
    Some(*offsets.get(range.start)?..*offsets.get(range.end)?)
}
