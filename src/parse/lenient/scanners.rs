//! The public scanners of [`lenient`](crate::lenient), which read one tag, comment or doctype at an
//! offset. They wrap the readers that the parser uses.

use std::ops::Range;

use super::declaration::{self, DoctypeReader};
use super::{RawTag, TagReader};
use crate::syntax::{decode_entities, lowercased, raw_text};
use crate::tree::{AttributeBuf, Node};

/// A start or end tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScannedTag {
    /// In lower case.
    pub name: String,
    /// In order, with names in lower case and values decoded. An end tag has none.
    pub attributes: Vec<AttributeBuf>,
    /// Whether this is an end tag.
    pub closing: bool,
    /// Whether a start tag ends in a `/` that is no part of a value.
    pub slashed: bool,
    /// The offset after the `>`.
    pub next: usize,
}

/// A comment or a doctype.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScannedNode {
    /// What was read.
    pub node: Node,
    /// The offset after it.
    pub next: usize,
}

/// The content of an element that holds only text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawText {
    /// A text node, which may be empty.
    pub node: Node,
    /// Where the text lies.
    pub span: Range<usize>,
    /// The offset after the end tag, or else the end of the source.
    pub next: usize,
    /// Whether there was a finished end tag.
    pub closed: bool,
}

/// Reads the start tag at `offset` with no recovery, for a caller who must know where it ends.
///
/// It refuses an unfinished tag, a repeated attribute, a missing gap, a stray quote or `<`, an
/// empty unquoted value, and control characters.
///
/// ```
/// use coppice_html::lenient::parse_start_tag;
///
/// let tag = parse_start_tag(r#"<a title="1 > 0">x"#, 0).unwrap();
/// assert_eq!((tag.name.as_str(), tag.next), ("a", 17));
/// assert_eq!(parse_start_tag(r#"<a title="open>"#, 0), None);
/// ```
pub fn parse_start_tag(source: &str, offset: usize) -> Option<ScannedTag> {
    let mut reader = TagReader::default();
    source.get(offset..)?.strip_prefix('<')?;
    let tag = reader.strict_start_tag(source, offset)?;
    Some(scanned(source, tag, &reader, false))
}

/// Reads the start or end tag at `offset` as the parser would; `None` if there is none, or it
/// never ends.
pub fn scan_tag(source: &str, offset: usize) -> Option<ScannedTag> {
    let mut reader = TagReader::default();
    let closing = source.get(offset..)?.strip_prefix('<')?.starts_with('/');
    let tag =
        if closing { reader.end_tag(source, offset) } else { reader.start_tag(source, offset) };
    Some(scanned(source, tag?, &reader, closing))
}

/// Reads what attributes it can from the inside of a tag. Of two with one name, the first wins.
pub fn scan_attributes(source: &str) -> Vec<AttributeBuf> {
    let mut reader = TagReader::default();
    reader.recover_attributes(source, 0);
    attributes(source, &reader)
}

/// Reads the comment at `offset`. Anything else that starts with `<!` or `<?` is a comment too,
/// up to the next `>`.
pub fn scan_comment(source: &str, offset: usize) -> Option<ScannedNode> {
    let (text, next) = declaration::comment(source.as_bytes(), offset)?;
    Some(ScannedNode { node: Node::comment(&source[text]), next })
}

/// Reads the doctype at `offset`; `None` unless it has a name and a `>` outside quotes.
pub fn scan_doctype(source: &str, offset: usize) -> Option<ScannedNode> {
    let doctype = DoctypeReader::default().read(source.as_bytes(), offset)?;
    let [public_id, system_id] =
        [doctype.public_id, doctype.system_id].map(|id| Some(&source[id?]));
    let node = Node::doctype(lowercased(&source[doctype.name]), public_id, system_id);
    Some(ScannedNode { node, next: doctype.end })
}

/// Reads text from `offset` through the end tag for `name`, decoding references if `entities`.
///
/// An offset inside a character or past the end is moved forward or back to the nearest boundary.
pub fn scan_raw_text(source: &str, offset: usize, name: &str, entities: bool) -> RawText {
    let start =
        (offset..source.len()).find(|&at| source.is_char_boundary(at)).unwrap_or(source.len());
    let (end, next) = raw_text::lenient_extent(source.as_bytes(), start, name);
    let text = &source[start..end];
    let node = if entities { Node::text(decode_entities(text)) } else { Node::text(text) };
    RawText { node, span: start..end, next: next.unwrap_or(source.len()), closed: next.is_some() }
}

fn scanned(source: &str, tag: RawTag, reader: &TagReader, closing: bool) -> ScannedTag {
    let (name, attributes) = (source[tag.name].to_ascii_lowercase(), attributes(source, reader));
    ScannedTag { name, attributes, closing, slashed: tag.slashed, next: tag.end }
}

fn attributes(source: &str, reader: &TagReader) -> Vec<AttributeBuf> {
    let attribute = |raw: &super::RawAttribute| {
        let value = raw.value.clone().map(|value| decode_entities(&source[value]));
        AttributeBuf::from_parts(&lowercased(&source[raw.name.clone()]), value.as_deref(), None)
    };
    reader.attributes.iter().map(attribute).collect()
}
