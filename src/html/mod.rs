//! The handle: one root with its provenance.

mod handle;
mod json;
mod locate;
mod owned_cursor;
pub(crate) mod parse;
pub(crate) mod parse_lenient;
pub(crate) mod parsed;
mod positions;
mod query;
mod refresh;
mod rewrite;
mod source;
mod tree_ref;

pub use handle::Html;
pub use owned_cursor::OwnedCursor;
pub use positions::AttributeSpans;
pub use rewrite::MapError;
