//! The lenient toolkit: parsing, scanning, rewriting, rendering, sanitizing, distilling and JSON.

mod depth;
mod distill;
mod growth;
mod json;
mod laws;
mod parse;
mod pasted;
mod policies;
mod recorded;
mod render;
mod sanitize;
mod sanitized_html;
mod scanners;
mod spans;
mod tree;
