//! The handle: one root with its provenance.

mod handle;
mod json;
mod locate;
mod owned_cursor;
pub(crate) mod parse;
pub(crate) mod parsed;
mod positions;
mod query;
mod refresh;
pub mod report;
mod rewrite;
mod source;

pub use handle::Html;
pub use owned_cursor::OwnedCursor;
pub use positions::AttributeSpans;
pub use rewrite::MapError;
