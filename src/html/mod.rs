//! The handle: one root with its provenance.

mod descent;
mod handle;
mod json;
mod locate;
pub(crate) mod noscript;
mod other_reading;
mod owned_cursor;
pub(crate) mod parse;
pub(crate) mod parsed;
mod positions;
mod query;
mod refresh;
pub mod report;
mod rewrite;
mod source;
mod storage;
mod unbuilt;
mod unmarked_template;

pub(crate) use descent::{Descent, Kept};
pub use handle::Html;
pub use owned_cursor::OwnedCursor;
pub use positions::AttributeSpans;
pub use rewrite::MapError;
pub use storage::{Evidence, Storage};
pub(crate) use storage::{Original, SourceFile};
pub(crate) use unbuilt::{Candidate, NextStep, Replay, Reshape};
