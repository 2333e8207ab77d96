//! The lenient parser: one pass, with a stack of open elements and no insertion modes.

mod declaration;
mod decode;
mod normalize;
mod open_elements;
mod open_position;
mod parser;
mod scanners;
mod tag;
pub(crate) mod template;

pub use normalize::{normalize_source, project_span};
pub use open_position::{OpenPosition, find_open_position, project_depth};
pub(crate) use parser::{read, read_in, read_window};
pub use scanners::{
    RawText, ScannedNode, ScannedTag, parse_start_tag, scan_attributes, scan_comment, scan_doctype,
    scan_raw_text, scan_tag,
};
pub(crate) use tag::{
    RawAttribute, RawTag, TagReader, ends_attribute_name, is_plain_attribute_name, is_tag_name,
};

use crate::tree::Node;

/// Parses a page or a fragment into a bare document, with no handle and no spans.
///
/// ```
/// let document = coppice_html::lenient::parse_document("<li>a<li>b");
/// assert_eq!(format!("{document:?}"), r#"#document[<li>["a"], <li>["b"]]"#);
/// ```
pub fn parse_document(source: &str) -> Node {
    read(source.into()).root().clone()
}
