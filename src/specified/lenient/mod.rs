//! The lenient parser, and the scanners that it is made of.
//!
//! It builds the tree that the source spells and adds nothing to it, so a fragment and a page are
//! the same shape. It has no options, reports nothing, never fails and takes linear time. It is
//! not a browser's parser: there are no namespaces, no implied `html` or `tbody`, and no repair of
//! misnested formatting.
//!
//! Most callers want [`Html::parse`](crate::Html::parse). The scanners read one construct each.
//! They take and return byte offsets, and do not normalize line ends.

mod create;
mod normalize;
mod open_position;

pub use crate::parse::lenient::scanners::{
    RawText, ScannedNode, ScannedTag, parse_start_tag, scan_attributes, scan_comment, scan_doctype,
    scan_raw_text, scan_tag,
};
pub use create::{create_html, parse_provenance};
pub use normalize::{normalize_source, project_span};
pub use open_position::{OpenPosition, find_open_position, project_depth};

pub use crate::parse::lenient::parse_document;
