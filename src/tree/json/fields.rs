//! What is written for a node, and the serde impls that write it.

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::MAX_SERDE_DEPTH;
use crate::tree::{Attribute, AttributeBuf, Category, Dialect, Node, Space, Walk};

pub(super) const CATEGORIES: [(Category, &str); 8] = [
    (Category::Document, "document"),
    (Category::Element, "element"),
    (Category::Text, "text"),
    (Category::Comment, "comment"),
    (Category::Doctype, "doctype"),
    (Category::ProcessingInstruction, "processing-instruction"),
    (Category::TemplateContent, "template-content"),
    (Category::Code, "code"),
];

pub(crate) const DIALECTS: [(Dialect, &str); 20] = [
    (Dialect::Lenient, "lenient"),
    (Dialect::Standard, "standard"),
    (Dialect::StandardScriptless, "standard-scriptless"),
    (Dialect::Jinja, "jinja"),
    (Dialect::Handlebars, "handlebars"),
    (Dialect::Erb, "erb"),
    (Dialect::Php, "php"),
    (Dialect::Go, "go"),
    (Dialect::Vue, "vue"),
    (Dialect::Svelte, "svelte"),
    (Dialect::Xml, "xml"),
    (Dialect::Custom, "custom"),
    (Dialect::Django, "django"),
    (Dialect::Twig, "twig"),
    (Dialect::Nunjucks, "nunjucks"),
    (Dialect::Liquid, "liquid"),
    (Dialect::Ember, "ember"),
    (Dialect::Ejs, "ejs"),
    (Dialect::Blade, "blade"),
    (Dialect::Angular, "angular"),
];

pub(crate) fn spelling<T: PartialEq>(table: &[(T, &'static str)], item: T) -> Option<&'static str> {
    table.iter().find(|(listed, _)| *listed == item).map(|(_, word)| *word)
}

/// Whether a node is one that the lenient parser never makes, and unmarked JSON cannot hold.
pub(super) fn needs_mark(node: &Node) -> bool {
    matches!(
        node.category(),
        Category::ProcessingInstruction | Category::TemplateContent | Category::Code
    ) || node.space() != Space::Html
        || node.attributes().any(|attribute| attribute.namespace().is_some())
}

/// The `dialect` of a root, which an ordinary lenient tree goes without.
pub(super) fn mark(root: &Node) -> Option<&'static str> {
    let marked = root.dialect() != Dialect::Lenient || Walk::uncapped(root).any(needs_mark);
    spelling(&DIALECTS, root.dialect()).filter(|_| marked)
}

/// A node's fields that hold strings, in order.
pub(super) fn strings<'a>(
    node: &'a Node,
    mark: Option<&'a str>,
) -> impl Iterator<Item = (&'static str, &'a str)> {
    let (doctype, instruction) = (node.as_doctype(), node.as_processing_instruction());
    let fields = [
        ("category", spelling(&CATEGORIES, node.category())),
        ("dialect", mark),
        ("delimiters", mark.and(node.stored_delimiters())),
        ("name", node.name().or(doctype.map(|doctype| doctype.name()))),
        (
            "namespace",
            node.namespace().filter(|_| node.space() != Space::Html).map(|space| space.uri()),
        ),
        ("value", node.as_text().or(node.as_comment()).or(node.as_code())),
        ("public", doctype.and_then(|doctype| doctype.public_id())),
        ("system", doctype.and_then(|doctype| doctype.system_id())),
        ("target", instruction.map(|instruction| instruction.target())),
        ("data", instruction.map(|instruction| instruction.data())),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

impl Serialize for Attribute<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let namespace = self.namespace().map(|namespace| namespace.uri());
        let fields =
            [("name", Some(self.name())), ("value", self.value()), ("namespace", namespace)];
        let present = || fields.iter().filter_map(|&(key, value)| Some((key, value?)));
        let mut map = serializer.serialize_map(Some(present().count()))?;
        present().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

impl Serialize for AttributeBuf {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_attribute().serialize(serializer)
    }
}

/// Writes what [`Node::to_json`] does, or fails past [`MAX_SERDE_DEPTH`].
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.height() >= MAX_SERDE_DEPTH {
            let message = format!(
                "the tree is deeper than serde's limit of {MAX_SERDE_DEPTH}; use `to_json`"
            );
            return Err(S::Error::custom(message));
        }
        self.check_size().map_err(S::Error::custom)?;
        Fields(self, mark(self)).serialize(serializer)
    }
}

struct Fields<'a>(&'a Node, Option<&'a str>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fields(node, mark) = *self;
        let lists = usize::from(node.is_element()) + usize::from(node.shape().is_container());
        let mut map = serializer.serialize_map(Some(strings(node, mark).count() + lists))?;
        strings(node, mark).try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        if node.is_element() {
            map.serialize_entry("attributes", &List(node.attributes()))?;
        }
        if node.shape().is_container() {
            map.serialize_entry(
                "children",
                &List(node.children().iter().map(|child| Fields(child, None))),
            )?;
        }
        map.end()
    }
}

pub(super) struct List<I>(pub(super) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
