//! Templates and XML: parsing, writing, editing and storing them.

#[path = "../support/mod.rs"]
mod support;

mod edits;
mod parse;
mod real;
mod stored;
mod unmarked;
