//! From text to a tree: the two parsers, and parsing part of a text again.

pub(crate) mod lenient;
pub(crate) mod reparse;
pub(crate) mod standard;
