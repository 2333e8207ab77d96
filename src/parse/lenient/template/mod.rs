//! The lenient parser's way of reading a template or XML.
//!
//! It shares the stack of open elements and the building of nodes with `parser.rs`, and differs in
//! three things. It looks for code before it looks for markup. Names keep their case. And it drops
//! nothing: what HTML would pass over, such as an end tag that closes an element of another file,
//! becomes a code node, which is written back as it was.

mod content;
mod tag;

pub(crate) use content::{end_of_comment, end_of_raw_text};
pub(crate) use tag::{is_attribute_name, is_element_name, read_start_tag};
