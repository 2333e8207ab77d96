//! A version's tree as JSON.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Html;
use crate::tree::json::{JsonError, write_json};
use crate::tree::{Category, Node};

impl Html {
    /// Writes the tree as compact JSON; see [`Node::to_json`].
    pub fn to_json(&self) -> String {
        self.document().to_json()
    }

    /// Writes the tree as JSON, with a `"span"` in UTF-16 units on each node that has one.
    ///
    /// ```
    /// let json = coppice_html::Html::parse("é").to_json_with_spans();
    /// assert!(json.contains(r#"{"category":"text","value":"é","span":{"start":0,"end":1}}"#));
    /// ```
    pub fn to_json_with_spans(&self) -> String {
        self.node_to_json_with_spans(self.document())
    }

    /// [`Html::to_json_with_spans`], for one node of this version.
    pub fn node_to_json_with_spans(&self, node: &Node) -> String {
        write_json(node, |node| self.span(node).map(|span| span.utf16()))
    }

    /// Loads a document, which then has no source and no spans.
    ///
    /// # Errors
    ///
    /// As for [`Node::from_json`], and if the node is not a document.
    pub fn from_json(json: &str) -> Result<Html, JsonError> {
        adopt(Node::from_json(json)?)
    }
}

fn adopt(root: Node) -> Result<Html, JsonError> {
    match root.category() {
        Category::Document => Ok(Html::from_document(root)),
        _ => Err(JsonError::new("$.category", "the root is not a document")),
    }
}

/// Serializes the tree alone, as [`Node`] does.
impl Serialize for Html {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.document().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Html {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Html, D::Error> {
        adopt(Node::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
