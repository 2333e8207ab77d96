//! Shaping a page for a reader: making it safe, and finding what it says.

mod article;
mod paste;
pub mod records;
pub mod sanitize;

#[cfg(feature = "fitting")]
pub use article::fitting;
pub use article::{
    Article, ArticleField, ArticleJsonOptions, ArticleOptions, PageKind, UnknownArticleField,
};
