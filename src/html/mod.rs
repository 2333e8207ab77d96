//! The handle: one root with its provenance.

mod handle;
mod json;
pub(crate) mod parse;
pub(crate) mod parsed;
mod locate;
mod positions;
mod query;
mod source;
mod rewrite;
mod stream;
mod tree_ref;

pub use handle::Html;
pub use positions::AttributeSpans;
pub use rewrite::RewriteError;
pub use stream::NodeStream;
