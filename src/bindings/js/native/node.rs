//! The handle behind `Node`, and the calls that find nodes.

use std::rc::{Rc, Weak};

use coppice_html::{Category, Cursor, Node, OwnedCursor, Path, Selector};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::offsets::{byte, byte_in, span_json};
use crate::version::{Contents, Version};

/// The key of a cursor that a version holds.
#[wasm_bindgen]
pub struct NodeRef {
    version: Weak<Contents>,
    key: usize,
}

impl NodeRef {
    pub fn new(version: &Rc<Contents>, cursor: OwnedCursor) -> NodeRef {
        NodeRef {
            version: Rc::downgrade(version),
            key: version.cursors.borrow_mut().insert(cursor),
        }
    }

    fn version(&self) -> Rc<Contents> {
        self.version.upgrade().expect("`Node` checks that its version has not been freed")
    }

    fn cursor(&self) -> OwnedCursor {
        self.version().cursors.borrow()[self.key].clone()
    }

    pub(crate) fn node(&self) -> Node {
        self.cursor().node().clone()
    }

    fn at(&self, cursor: OwnedCursor) -> NodeRef {
        NodeRef::new(&self.version(), cursor)
    }
}

impl Drop for NodeRef {
    fn drop(&mut self) {
        if let Some(version) = self.version.upgrade() {
            version.cursors.borrow_mut().remove(self.key);
        }
    }
}

pub fn selector(css: &str) -> Result<Selector> {
    Selector::parse(css).map_err(|error| Thrown::in_selector(css, error))
}

impl Version {
    fn hold(&self, cursor: &Cursor<'_>) -> Option<NodeRef> {
        Some(NodeRef::new(&self.0, self.html().own_cursor(cursor)?))
    }
}

#[wasm_bindgen]
impl Version {
    pub fn get(&self, path: Vec<usize>) -> Option<NodeRef> {
        self.hold(&self.html().cursor(&Path::from(path))?)
    }

    pub fn node_at(&self, offset: usize) -> Result<Option<NodeRef>> {
        let found = self.html().node_at(byte(self.html(), offset)?);
        Ok(found.and_then(|cursor| self.hold(&cursor)))
    }

    pub fn text_at(&self, offset: usize) -> Result<Option<NodeRef>> {
        let found = self.html().text_at(byte(self.html(), offset)?);
        Ok(found.and_then(|(cursor, _)| self.hold(&cursor)))
    }

    pub fn follow(&self, node: &NodeRef) -> Option<NodeRef> {
        self.hold(&self.html().follow(&node.version().html, &node.node())?)
    }
}

#[wasm_bindgen]
impl NodeRef {
    pub fn category(&self) -> String {
        let name = match self.node().category() {
            Category::Document => "document",
            Category::Element => "element",
            Category::Text => "text",
            Category::Comment => "comment",
            Category::Doctype => "doctype",
            Category::ProcessingInstruction => "processing-instruction",
            Category::TemplateContent => "template-content",
            _ => "code",
        };
        name.into()
    }

    pub fn name(&self) -> Option<String> {
        self.node().name().map(String::from)
    }

    pub fn namespace(&self) -> Option<String> {
        self.node().namespace().map(|namespace| namespace.uri().into())
    }

    pub fn value(&self) -> Option<String> {
        let node = self.node();
        node.as_text().or(node.as_comment()).or(node.as_code()).map(String::from)
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.node().attribute(name).map(String::from)
    }

    /// Each name, followed by its value.
    pub fn attributes(&self) -> Vec<String> {
        let node = self.node();
        let pairs = node.attributes().flat_map(|it| [it.name(), it.value().unwrap_or_default()]);
        pairs.map(String::from).collect()
    }

    pub fn path(&self) -> Vec<usize> {
        self.cursor().path().indexes().to_vec()
    }

    pub fn depth(&self) -> usize {
        self.cursor().depth()
    }

    pub fn parent(&self) -> Option<NodeRef> {
        Some(self.at(self.cursor().parent()?))
    }

    pub fn previous_sibling(&self) -> Option<NodeRef> {
        Some(self.at(self.cursor().previous_sibling()?))
    }

    pub fn next_sibling(&self) -> Option<NodeRef> {
        Some(self.at(self.cursor().next_sibling()?))
    }

    pub fn children(&self) -> Vec<NodeRef> {
        self.cursor().children().map(|child| self.at(child)).collect()
    }

    pub fn select(&self, css: &str) -> Result<Vec<NodeRef>> {
        let found = self.cursor().select(&selector(css)?);
        Ok(found.into_iter().flatten().map(|cursor| self.at(cursor)).collect())
    }

    pub fn select_first(&self, css: &str) -> Result<Option<NodeRef>> {
        let found = self.cursor().select_first(&selector(css)?);
        Ok(found.ok().flatten().map(|cursor| self.at(cursor)))
    }

    pub fn matches(&self, css: &str) -> Result<bool> {
        Ok(selector(css)?.matches(&self.cursor().as_cursor()))
    }

    pub fn is_shared_with(&self, other: &NodeRef) -> bool {
        Node::ptr_eq(&self.node(), &other.node())
    }

    pub fn to_html(&self) -> String {
        self.node().to_html()
    }

    pub fn to_text(&self) -> String {
        self.node().to_text()
    }

    pub fn to_source(&self) -> Option<String> {
        self.version().html.source_of(&self.node())
    }

    pub fn span(&self) -> String {
        span_json(self.version().html.span(&self.node())).to_string()
    }

    pub fn start_tag_span(&self) -> String {
        span_json(self.version().html.start_tag_span(&self.node())).to_string()
    }

    pub fn end_tag_span(&self) -> String {
        span_json(self.version().html.end_tag_span(&self.node())).to_string()
    }

    pub fn attribute_spans(&self, name: &str) -> String {
        let spans = self.version().html.attribute_spans(&self.node(), name);
        let json = spans.map_or(Value::Null, |spans| {
            json!({
                "whole": span_json(spans.whole),
                "name": span_json(spans.name),
                "value": span_json(spans.value),
            })
        });
        json.to_string()
    }

    pub fn source_offset(&self, index: usize) -> Option<usize> {
        let (html, node) = (&self.version().html, self.node());
        html.utf16_offset(html.source_offset(&node, byte_in(node.as_text()?, index)?)?)
    }

    pub fn text_offset(&self, offset: usize) -> Option<usize> {
        let (html, node) = (&self.version().html, self.node());
        let index = html.text_offset(&node, html.byte_offset(offset)?)?;
        Some(node.as_text()?.get(..index)?.encode_utf16().count())
    }
}
