//! The lenient parser, and the scanners that it is made of.
//!
//! It builds the tree that the source spells and adds nothing to it, so a fragment and a page are
//! the same shape. It has no options, reports nothing, never fails and takes linear time. It is
//! not a browser's parser: there are no namespaces, no implied `html` or `tbody`, and no repair of
//! misnested formatting.
//!
//! Most callers want [`Html::parse`](crate::Html::parse). The scanners read one construct each.
//! They take and return byte offsets, and do not normalize line ends.

pub use crate::html::parse_lenient::{create_html, parse_provenance};
pub use crate::lenient_parser::{
    OpenPosition, RawText, ScannedNode, ScannedTag, find_open_position, normalize_source,
    parse_document, parse_start_tag, project_depth, project_span, scan_attributes, scan_comment,
    scan_doctype, scan_raw_text, scan_tag,
};
