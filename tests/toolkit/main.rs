//! The lenient toolkit: parsing, scanning, rewriting, rendering, sanitizing, distilling and JSON.

#[path = "../support/mod.rs"]
mod support;

mod recorded;
