//! The handle: one root with its provenance.

mod handle;
pub(crate) mod parse;
pub(crate) mod parsed;
mod json;
mod query;
mod rewrite;
mod stream;

pub use handle::Html;
pub use rewrite::RewriteError;
pub use stream::NodeStream;
