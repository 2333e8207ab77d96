//! Templates and XML: parsing, writing, editing and storing them.

mod edits;
mod parse;
mod real;
mod stored;
mod unmarked;
