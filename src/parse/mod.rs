//! From text to a tree: the two parsers, the flat record that both can write, and parsing part of a text again.

pub(crate) mod drafts;
pub(crate) mod lenient;
pub(crate) mod reparse;
pub(crate) mod standard;
