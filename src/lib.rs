//! An HTML toolkit on a persistent tree.

mod html;
pub mod lenient;
mod persistent;
mod provenance;
pub mod render;
pub mod standard;
pub mod syntax;
pub mod tree;

pub use html::{Html, NodeStream, RewriteError};
pub use provenance::Span;
pub use tree::{Attribute, AttributeBuf, Category, Dialect, LimitError, Node, Path};
