//! Showing a diff to a person: by word and by format, as a list or as a redline.
//!
//! A [`Diff`](super::Diff) speaks of nodes, so bolding a word shortens one text and inserts two
//! more. Here the children of each two blocks that stand for each other are read as running text
//! (`content`), compared word by word (`passage`), and then listed (`listing`) or drawn (`redline`).

mod columns;
mod content;
mod grid;
mod listing;
mod locate;
mod page;
mod passage;
mod places;
mod redline;
mod tally;

pub(crate) use listing::start_tag;
pub use listing::{ReviewChange, ReviewKind, review, review_with_selectors};
pub use redline::{Redline, redline};
pub use tally::{RepeatedChange, Tally};
