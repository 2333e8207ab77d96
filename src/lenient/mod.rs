//! The lenient parser, and the scanners that it is made of.
//!
//! It builds the tree that the source spells and adds nothing to it, so a fragment and a page are
//! the same shape. It has no options, reports nothing, never fails and takes linear time. It is
//! not a browser's parser: there are no namespaces, no implied `html` or `tbody`, and no repair of
//! misnested formatting.
//!
//! Most callers want [`Html::parse`](crate::Html::parse). The scanners read one construct each.
//! They take and return byte offsets, and do not normalize line ends.

mod declaration;
mod decode;
mod normalize;
mod open_elements;
mod parser;
mod raw_text;
mod scanners;
mod tag;

pub use normalize::{normalize_source, project_span};
pub(crate) use parser::{read, read_window};
pub(crate) use raw_text::find_end_tag;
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
