//! An HTML toolkit on a persistent tree.

mod content;
pub mod diff;
mod edit;
mod html;
pub mod lenient;
mod persistent;
mod provenance;
pub mod render;
pub mod select;
pub mod standard;
pub mod syntax;
pub mod tree;

pub use content::sanitize::{self, SanitizeOptions};
pub use content::{Article, ArticleOptions, DistillOptions, resolve_attributes};
pub use diff::{Diff, DiffOptions, diff, diff_with};
pub use edit::{Edit, EditError, Pass, Place, SpliceError};
pub use html::{AttributeSpans, Html, NodeStream, RewriteError};
pub use provenance::{Position, Span, Unit};
pub use select::{Selector, SelectorError};

/// The JSON form of trees: its errors, guards and schemas.
///
/// [`Html::to_json`] and [`Html::from_json`] write and read it at any depth, and [`Node`] has the
/// same pair. Both also implement serde's traits, up to [`MAX_SERDE_DEPTH`](json::MAX_SERDE_DEPTH).
pub mod json {
    pub use crate::tree::json::{
        Guarded, JsonError, JsonShape, MAX_SERDE_DEPTH, is_comment_node, is_doctype_node,
        is_element_node, is_html_attribute, is_html_document, is_html_node, is_text_node,
    };
}

pub use tree::{Attribute, AttributeBuf, Category, Cursor, Dialect, LimitError, Node, Path};
