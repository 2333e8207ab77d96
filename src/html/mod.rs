//! The handle: one root with its provenance.

mod handle;
mod query;
mod rewrite;
mod stream;

pub use handle::Html;
pub use rewrite::RewriteError;
pub use stream::NodeStream;
