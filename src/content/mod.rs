//! Shaping a page for a reader: making it safe, and finding what it says.

mod article;
pub(crate) mod chunk;
mod distill;
pub(crate) mod extract;
pub(crate) mod outline;
pub mod sanitize;

pub use article::{Article, ArticleField, ArticleJsonOptions, ArticleOptions, UnknownArticleField};
pub use distill::DistillOptions;
