//! The handle: one root with its provenance.

mod handle;
mod json;
pub(crate) mod parse;
pub(crate) mod parsed;
mod query;
mod rewrite;
mod stream;
mod tree_ref;

pub use handle::Html;
pub use rewrite::RewriteError;
pub use stream::NodeStream;
