//! Shaping a page for a reader: making it safe, and finding what it says.

mod article;
pub(crate) mod chunk;
mod distill;
pub(crate) mod extract;
pub(crate) mod outline;
mod paste;
pub mod sanitize;

#[cfg(feature = "fitting")]
pub use article::fitting;
pub use article::{
    Article, ArticleField, ArticleJsonOptions, ArticleOptions, PageKind, UnknownArticleField,
};
pub use distill::DistillOptions;
