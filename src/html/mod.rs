//! The handle: one root with its provenance.

mod handle;
mod json;
mod locate;
pub(crate) mod parse;
pub(crate) mod parsed;
mod positions;
mod query;
mod rewrite;
mod source;
mod stream;
mod tree_ref;

pub use handle::Html;
pub use positions::AttributeSpans;
pub use rewrite::RewriteError;
pub use stream::NodeStream;
