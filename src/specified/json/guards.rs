//! Asking whether a value from elsewhere is a valid tree.

use serde::Deserialize;
use serde_json::Value;

use crate::tree::json::deserialize::load;
use crate::tree::json::load::{Loader, is_overfull};
use crate::tree::{AttributeBuf, Category, Dialect, Node, occurrence_changes};

/// What a guard can be asked about: a [`serde_json::Value`], or a [`Node`] built by hand.
pub trait Guarded: sealed::Sealed {}

impl Guarded for Value {}
impl Guarded for Node {}

mod sealed {
    pub trait Sealed {
        /// The category of the root, if the whole tree is valid.
        fn valid_category(&self) -> Option<super::Category>;
    }
}

impl sealed::Sealed for Value {
    fn valid_category(&self) -> Option<Category> {
        load(Loader::refusing_spans(), self).ok().map(|node| node.category())
    }
}

impl sealed::Sealed for Node {
    fn valid_category(&self) -> Option<Category> {
        let has_overfull =
            || occurrence_changes(None, Some(self)).iter().any(|(node, _)| is_overfull(node));
        let valid =
            self.check_limits().is_ok() && (self.dialect() != Dialect::Lenient || !has_overfull());
        valid.then(|| self.category())
    }
}

/// Whether `value` is a valid node of any category, with all its descendants.
///
/// JSON must have exactly the keys of its category. A lenient tree must be within the depth cap,
/// and its void elements empty.
///
/// ```
/// use coppice_html::{Node, json::is_html_node};
///
/// assert!(is_html_node(&serde_json::json!({"category": "text", "value": "a & b"})));
/// assert!(!is_html_node(&Node::element("br").with_child("x")));
/// ```
pub fn is_html_node(value: &impl Guarded) -> bool {
    value.valid_category().is_some()
}

/// Whether `value` is a [valid node](is_html_node) and a document.
pub fn is_html_document(value: &impl Guarded) -> bool {
    value.valid_category() == Some(Category::Document)
}

/// Whether `value` is a [valid node](is_html_node) and an element.
pub fn is_element_node(value: &impl Guarded) -> bool {
    value.valid_category() == Some(Category::Element)
}

/// Whether `value` is a [valid node](is_html_node) and text.
pub fn is_text_node(value: &impl Guarded) -> bool {
    value.valid_category() == Some(Category::Text)
}

/// Whether `value` is a [valid node](is_html_node) and a comment.
pub fn is_comment_node(value: &impl Guarded) -> bool {
    value.valid_category() == Some(Category::Comment)
}

/// Whether `value` is a [valid node](is_html_node) and a doctype.
pub fn is_doctype_node(value: &impl Guarded) -> bool {
    value.valid_category() == Some(Category::Doctype)
}

/// Whether `value` has a string `name`, perhaps a string `value`, and nothing else.
pub fn is_html_attribute(value: &Value) -> bool {
    AttributeBuf::deserialize(value)
        .is_ok_and(|attribute| attribute.as_attribute().namespace().is_none())
}
