//! Between JavaScript's UTF-16 offsets and the library's bytes.

use std::ops::Range;

use coppice_html::{Html, Span};
use serde_json::{Value, json};

use crate::error::{Result, Thrown};

/// The byte at `offset` of the text that `html`'s spans index.
pub fn byte(html: &Html, offset: usize) -> Result<usize> {
    html.byte_offset(offset).ok_or_else(|| {
        let len = html.parsed_source().map_or(0, |source| source.encode_utf16().count());
        let message = match offset > len {
            true => format!("the offset {offset} is past the end of the source, which is at {len}"),
            false => format!("the offset {offset} is inside a surrogate pair"),
        };
        Thrown::new("OffsetError", message)
    })
}

pub fn bytes(html: &Html, start: usize, end: usize) -> Result<Range<usize>> {
    if start > end {
        return Err(Thrown::new("OffsetError", format!("the range {start} to {end} is backwards")));
    }
    Ok(byte(html, start)?..byte(html, end)?)
}

/// The byte at `offset` of `text`; `None` past the end or inside a surrogate pair.
pub fn byte_in(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text.chars();
    let mut left = offset;
    while left > 0 {
        left = left.checked_sub(rest.next()?.len_utf16())?;
    }
    Some(text.len() - rest.as_str().len())
}

/// A `Span` of `types.ts`, or null.
pub fn span_json(span: impl Into<Option<Span>>) -> Value {
    span.into().map_or(Value::Null, |span| json!(span.utf16()))
}

/// The same for some bytes of the text that `html`'s spans index.
pub fn range_json(html: &Html, bytes: Option<Range<usize>>) -> Value {
    let units =
        |bytes: Range<usize>| Some(html.utf16_offset(bytes.start)?..html.utf16_offset(bytes.end)?);
    json!(bytes.and_then(units))
}
