//! Templates and XML: parsing, writing, editing and storing them.

mod commute;
mod edits;
mod meaning;
mod parse;
mod real;
mod stored;
mod typing;
mod unmarked;
