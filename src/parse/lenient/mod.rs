//! The lenient parser: one pass, with a stack of open elements and no insertion modes.

mod declaration;
pub(crate) mod decode;
mod open_elements;
mod output;
mod parser;
pub(crate) mod scanners;
mod tag;
pub(crate) mod template;

pub(crate) use parser::{Part, draft, read, read_in, read_part};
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
