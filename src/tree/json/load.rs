//! Building and checking a tree from the keys of its JSON, in whatever order they come.

use std::fmt::{self, Write};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::JsonError;
use super::fields::{CATEGORIES, DIALECTS, needs_mark};
use crate::syntax::vocabulary::VOID;
use crate::syntax::{Delimiters, MAX_DEPTH, Namespace};
use crate::tree::build::name_parts;
use crate::tree::{AttributeBuf, Category, Dialect, LimitError, Node, Shape, Slot, fold_node};

/// Where the value of the key just read comes from.
pub(super) trait Values {
    fn next<T: DeserializeOwned>(&mut self) -> Result<T, String>;
}

#[derive(Default)]
pub(crate) struct Loader {
    /// Whether a `span` is a fault, as it is for the guards.
    refuses_spans: bool,
    open: Vec<Fields>,
    root: Option<Node>,
    /// The root's `dialect`, once read.
    mark: Option<Dialect>,
    /// The root's `delimiters`, once read.
    delimiters: Option<Delimiters>,
    /// Whether a node was built before the mark was read.
    built_unmarked: bool,
    /// The first fault, should the tree have no mark, should it be in plain lenient HTML, and should
    /// it have the depth cap.
    fault_if_unmarked: Option<JsonError>,
    fault_if_capped: Option<JsonError>,
    fault_if_lenient: Option<JsonError>,
}

/// What has been read of one node.
#[derive(Default)]
struct Fields {
    strings: Vec<(&'static str, String)>,
    attributes: Option<Vec<AttributeBuf>>,
    children: Option<Vec<Node>>,
}

const STRING_KEYS: [&str; 8] =
    ["category", "name", "namespace", "value", "public", "system", "target", "data"];

impl Loader {
    pub(crate) fn refusing_spans() -> Loader {
        Loader { refuses_spans: true, ..Loader::default() }
    }

    /// How many nodes are open.
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// A fault in the innermost open node, or in its `key`.
    pub(super) fn fault(&self, key: Option<&str>, message: impl ToString) -> JsonError {
        let mut path = String::from("$");
        for ancestor in &self.open[..self.open.len().saturating_sub(1)] {
            let _ = write!(path, ".children[{}]", ancestor.children.as_ref().map_or(0, Vec::len));
        }
        path.extend(key.into_iter().flat_map(|key| [".", key]));
        JsonError::new(path, message)
    }

    pub(super) fn open_node(&mut self) {
        self.open.push(Fields::default());
    }

    /// Takes a key of the open node with its value. The value of `children` is left to the caller,
    /// and only then is the result true.
    pub(super) fn key(&mut self, key: &str, values: &mut impl Values) -> Result<bool, JsonError> {
        self.read_key(key, values)
            .map(|()| key == "children")
            .map_err(|message| self.fault(Some(key), message))
    }

    fn read_key(&mut self, key: &str, values: &mut impl Values) -> Result<(), String> {
        let is_root = self.open.len() == 1;
        let Some(fields) = self.open.last_mut() else { return Ok(()) };
        let repeated = match key {
            "children" => fields.children.replace(Vec::new()).is_some(),
            "attributes" => fields.attributes.replace(values.next::<AttributeList>()?.0).is_some(),
            "dialect" if is_root => {
                self.mark.replace(meaning(&DIALECTS, &values.next::<String>()?)?).is_some()
            }
            "delimiters" if is_root => {
                let delimiters = Delimiters::from_stored(&values.next::<String>()?);
                self.delimiters.replace(delimiters.map_err(|error| error.to_string())?).is_some()
            }
            "span" if !self.refuses_spans => values.next::<IgnoredAny>().map(|_| false)?,
            _ => {
                let key = *STRING_KEYS.iter().find(|known| **known == key).ok_or("unknown key")?;
                let repeated = fields.take(key).is_some();
                fields.strings.push((key, values.next()?));
                repeated
            }
        };
        if repeated { Err("the key is repeated".into()) } else { Ok(()) }
    }

    pub(super) fn close_node(&mut self) -> Result<(), JsonError> {
        let mut fields = self.open.last_mut().map(std::mem::take).unwrap_or_default();
        let node = fields
            .build(self.mark.unwrap_or_default())
            .map_err(|(key, message)| self.fault(Some(key), message))?;
        self.built_unmarked |= self.mark.is_none();

        if self.fault_if_unmarked.is_none() && needs_mark(&node) {
            self.fault_if_unmarked =
                Some(self.fault(None, "only a tree that marks its dialect can hold this node"));
        }
        if self.fault_if_capped.is_none() && self.depth() > MAX_DEPTH + 1 && node.is_container() {
            self.fault_if_capped = Some(self.fault(None, LimitError::TooDeep));
        }
        if self.fault_if_lenient.is_none() {
            let overfull = || self.fault(Some("children"), "a void element has no children");
            self.fault_if_lenient =
                is_overfull(&node).then(overfull).or(self.fault_if_capped.clone());
        }

        self.open.pop();
        match self.open.last_mut() {
            Some(parent) => parent.children.get_or_insert_default().push(node),
            None => self.root = Some(node),
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Node, JsonError> {
        let dialect = self.mark.unwrap_or_default();
        let unmarked = self.fault_if_unmarked.filter(|_| self.mark.is_none());
        let in_dialect = match dialect {
            Dialect::Lenient => self.fault_if_lenient,
            _ => self.fault_if_capped.filter(|_| dialect.has_syntax()),
        };
        if let Some(fault) = unmarked.or(in_dialect) {
            return Err(fault);
        }
        let root = self.root.ok_or_else(|| JsonError::new("$", "there is no node"))?;
        // Set before the limits are checked, since the cap is the dialect's.
        let mut root = root.with_dialect(dialect);
        root.check_limits().map_err(|limit| JsonError::new("$", limit))?;
        if self.built_unmarked && dialect != Dialect::Lenient {
            root = fold_node(&root, |node, children| {
                node.with_children(children).with_dialect(dialect)
            });
        }
        match self.delimiters {
            None => Ok(root),
            Some(delimiters) if dialect == Dialect::Custom => Ok(root.with_delimiters(delimiters)),
            Some(_) => {
                Err(JsonError::new("$.delimiters", "only the custom dialect has delimiters"))
            }
        }
    }
}

pub(crate) fn meaning<T: Copy>(table: &[(T, &str)], word: &str) -> Result<T, String> {
    let found = table.iter().find(|(_, listed)| *listed == word);
    found.map(|(item, _)| *item).ok_or_else(|| format!("unknown value {word:?}"))
}

/// A key, and what is wrong with it.
type KeyError = (&'static str, String);

fn missing(key: &'static str) -> KeyError {
    (key, "the key is missing".into())
}

impl Fields {
    fn take(&mut self, key: &str) -> Option<String> {
        let at = self.strings.iter().position(|(held, _)| *held == key)?;
        Some(self.strings.swap_remove(at).1)
    }

    fn need(&mut self, key: &'static str) -> Result<String, KeyError> {
        self.take(key).ok_or_else(|| missing(key))
    }

    fn children(&mut self) -> Result<Vec<Node>, KeyError> {
        self.children.take().ok_or_else(|| missing("children"))
    }

    fn build(&mut self, dialect: Dialect) -> Result<Node, KeyError> {
        let word = self.need("category")?;
        let node = match meaning(&CATEGORIES, &word).map_err(|message| ("category", message))? {
            Category::Document => Node::container(Shape::Document, dialect, self.children()?),
            Category::TemplateContent => {
                Node::container(Shape::TemplateContent, dialect, self.children()?)
            }
            Category::Text => Node::text(self.need("value")?),
            Category::Comment => Node::comment(self.need("value")?),
            Category::Code => Node::code(self.need("value")?),
            Category::Doctype => Node::doctype(
                self.need("name")?,
                self.take("public").as_deref(),
                self.take("system").as_deref(),
            ),
            Category::ProcessingInstruction => {
                Node::processing_instruction(self.need("target")?, self.need("data")?)
            }
            Category::Element => {
                let uri = self.take("namespace");
                let namespace = uri.as_deref().map_or(Namespace::Html, Namespace::from_uri);
                let (label, name) = name_parts(namespace, &self.need("name")?, dialect);
                let attributes = self
                    .attributes
                    .take()
                    .ok_or_else(|| missing("attributes"))?
                    .into_iter()
                    .map(Slot::Owned);
                let children = self.children()?.into_iter().map(Slot::Child);
                Node::from_slots(label, name.into_iter().chain(attributes).chain(children))
            }
        };
        let lists = self
            .attributes
            .as_ref()
            .map(|_| "attributes")
            .or(self.children.as_ref().map(|_| "children"));
        match self.strings.first().map(|(key, _)| *key).or(lists) {
            Some(key) => Err((key, format!("a node of category {word:?} has no such key"))),
            None => Ok(node),
        }
    }
}

/// Attributes whose errors say which one is at fault.
struct AttributeList(Vec<AttributeBuf>);

impl<'de> Deserialize<'de> for AttributeList {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(AttributeList(Vec::new()))
    }
}

impl<'de> serde::de::Visitor<'de> for AttributeList {
    type Value = AttributeList;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of attributes")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        loop {
            match list.next_element() {
                Ok(Some(attribute)) => self.0.push(attribute),
                Ok(None) => return Ok(self),
                Err(error) => {
                    return Err(serde::de::Error::custom(format!(
                        "attribute {}: {error}",
                        self.0.len()
                    )));
                }
            }
        }
    }
}

/// Whether `node` is a void element of the lenient dialect, and has children.
pub(crate) fn is_overfull(node: &Node) -> bool {
    VOID.contains(node.tag()) && !node.children().is_empty()
}
