//! The JSON form of trees: its errors, guards and schemas.
//!
//! [`Html::to_json`](crate::Html::to_json) and [`Html::from_json`](crate::Html::from_json) write and
//! read it at any depth, and [`Node`](crate::Node) has the same pair. Both also implement serde's
//! traits, up to [`MAX_SERDE_DEPTH`].

mod guards;
mod samples;
mod shapes;

pub use guards::{
    Guarded, is_comment_node, is_doctype_node, is_element_node, is_html_attribute,
    is_html_document, is_html_node, is_text_node,
};
pub use shapes::JsonShape;

pub use crate::tree::json::{JsonError, MAX_SERDE_DEPTH};
