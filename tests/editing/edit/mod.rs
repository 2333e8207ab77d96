//! Edits, passes, source-preserving output and positions, on both parsers' trees.

mod admission;
mod attributes_only;
mod edits;
mod exact;
mod exact_markup;
mod exact_random;
mod memory;
mod nested;
mod noscript;
mod passes;
mod pattern_rules;
mod patterns;
mod positions;
mod random;
mod ranges;
#[cfg(feature = "recipe")]
mod real_ranges;
mod recipes;
mod source;
mod unbuilt;
mod versions;

use coppice_html::{Html, Path};

/// The path of the first element that `selector` matches.
#[track_caller]
fn at(page: &Html, selector: &str) -> Path {
    page.select(selector).unwrap().next().unwrap().path()
}
