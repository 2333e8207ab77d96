//! A tree as one flat list of tags and characters, which `align` pairs with another.
//!
//! In such a list, an element that loses its tags is two missing tokens and nothing more. In a
//! tree it is also a move of its children, and a change to the texts on both sides of it.

use std::ops::Range;

use twox_hash::XxHash64;

use super::change::kind_of;
use crate::syntax::TagSet;
use crate::syntax::vocabulary::{STANDARD_RAW, STANDARD_VOID};
use crate::tree::{Category, Edge, Node, Traverse};

/// Elements that make what they hold another kind of place.
const REGIONS: TagSet =
    TagSet::named(&["aside", "footer", "form", "head", "header", "main", "nav", "pre", "template"]);

/// A run of tokens on each side.
pub(super) type Gap = [Range<usize>; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FlatToken {
    /// The start of the [`Item`] with this index.
    Open(u32),
    Close(u32),
    Char(char),
}

impl FlatToken {
    /// End tags and white space are paired by chance too often to show that anything stayed.
    pub(super) fn is_content(self) -> bool {
        match self {
            FlatToken::Char(c) => !c.is_ascii_whitespace(),
            token => matches!(token, FlatToken::Open(_)),
        }
    }
}

/// An element, a comment, a doctype or a processing instruction.
pub(super) struct Item<'a> {
    pub(super) node: &'a Node,
    /// An element's name, or one such as `#comment`.
    pub(super) name: &'a str,
    /// The data of a leaf, or the text of a script and its like, which has no tokens of its own.
    pub(super) code: String,
    /// The item that it is in, and the name of the innermost of the [`REGIONS`] around it.
    pub(super) parent: Option<u32>,
    region: Option<&'a str>,
    /// From its `Open` through its `Close`.
    pub(super) tokens: Range<usize>,
    pub(super) name_hash: u64,
    /// The hash of its name, its attributes and its code.
    pub(super) hash: u64,
    /// A bit for each attribute's name, for each attribute with its value, and for the code. The
    /// more bits two items share, the more alike they are.
    pub(super) traits: u128,
}

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub(super) list: Vec<FlatToken>,
    pub(super) items: Vec<Item<'a>>,
    /// Each text node, with its first token and the item that it is in.
    texts: Vec<(usize, &'a Node, Option<u32>)>,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(root: &'a Node) -> Tokens<'a> {
        let mut tokens = Tokens::default();
        let (mut open, mut edges) = (Vec::<usize>::new(), Traverse::uncapped(root));
        while let Some(edge) = edges.next() {
            match (edge, edge.node().category()) {
                (_, Category::Document | Category::TemplateContent) => {}
                (Edge::Open(node), Category::Text) => {
                    tokens.texts.push((tokens.list.len(), node, open.last().map(|&at| at as u32)));
                    tokens
                        .list
                        .extend(node.as_text().unwrap_or_default().chars().map(FlatToken::Char));
                }
                (Edge::Close(_), Category::Text) => {}
                (Edge::Open(node), _) => {
                    let parent = open.last().map(|&at| at as u32);
                    let region = parent.map(|at| tokens.item(at)).and_then(|above| {
                        REGIONS.contains(above.node.tag()).then_some(above.name).or(above.region)
                    });
                    let item = Item { parent, region, ..Item::new(node, tokens.list.len()) };
                    if !item.code.is_empty() {
                        edges.skip_children();
                    }
                    open.push(tokens.items.len());
                    tokens.list.push(FlatToken::Open(tokens.items.len() as u32));
                    tokens.items.push(item);
                }
                (Edge::Close(_), _) => {
                    let Some(index) = open.pop() else { continue };
                    tokens.list.push(FlatToken::Close(index as u32));
                    tokens.items[index].tokens.end = tokens.list.len();
                }
            }
        }
        tokens
    }

    pub(super) fn item(&self, index: u32) -> &Item<'a> {
        &self.items[index as usize]
    }

    /// The text node of the character at `at`, and the item that it is in.
    pub(super) fn text_at(&self, at: usize) -> (&'a Node, Option<u32>) {
        let (_, node, parent) = self.texts[self.texts.partition_point(|text| text.0 <= at) - 1];
        (node, parent)
    }

    /// The token at `at` as a bare tag, or nothing if it is no tag.
    pub(super) fn tag(&self, at: usize) -> String {
        match self.list.get(at) {
            Some(&FlatToken::Open(index)) => format!("<{}>", self.item(index).name),
            Some(&FlatToken::Close(index)) => {
                let item = self.item(index);
                let slash = if STANDARD_VOID.contains(item.node.tag()) { "" } else { "/" };
                format!("<{slash}{}>", item.name)
            }
            _ => String::new(),
        }
    }

    /// What kind of place an item is, as in `nav a.current`. `None` stands for the top of the page.
    pub(super) fn kind(&self, index: Option<u32>) -> String {
        let Some(item) = index.map(|index| self.item(index)) else { return "(top)".into() };
        // A line that began with `#` would be a comment in an accept file.
        let own = item
            .name
            .strip_prefix('#')
            .map_or_else(|| kind_of(item.node), |leaf| format!("({leaf})"));
        item.region.map_or(own.clone(), |region| format!("{region} {own}"))
    }

    pub(super) fn is_in_pre(&self, index: Option<u32>) -> bool {
        let item = index.map(|index| self.item(index));
        item.is_some_and(|item| item.name == "pre" || item.region == Some("pre"))
    }

    /// The places in `range`, with only the first of each run of white space. In an indented page
    /// that is a small part of them, and how much white space there is says nothing about pairs.
    pub(super) fn significant(&self, range: &Range<usize>) -> impl Iterator<Item = usize> {
        let is_space =
            |at: usize| matches!(self.list[at], FlatToken::Char(c) if c.is_ascii_whitespace());
        range.clone().filter(move |&at| !(at > 0 && is_space(at) && is_space(at - 1)))
    }

    pub(super) fn keys(&self, range: &Range<usize>) -> impl Iterator<Item = u64> {
        range.clone().map(|at| self.key(at))
    }

    /// Equal for tokens of either tree that say the same, whatever the case of a letter.
    pub(super) fn key(&self, at: usize) -> u64 {
        match self.list[at] {
            FlatToken::Open(index) => self.item(index).hash,
            FlatToken::Close(index) => self.item(index).name_hash,
            FlatToken::Char(c) if c.is_ascii() => c.to_ascii_lowercase().into(),
            FlatToken::Char(c) => c.to_lowercase().next().unwrap_or(c).into(),
        }
    }
}

impl<'a> Item<'a> {
    fn new(node: &'a Node, at: usize) -> Item<'a> {
        let (name, code) = match (node.name(), node.category()) {
            (Some(name), _) if holds_code(node) => {
                (name, node.children().iter().filter_map(Node::as_text).collect())
            }
            (Some(name), _) => (name, String::new()),
            (_, Category::Comment) => ("#comment", node.as_comment().unwrap_or_default().into()),
            (_, Category::Doctype) => ("#doctype", node.to_json()),
            _ => ("#processing-instruction", node.to_json()),
        };
        let name_hash = hash_on(0, name);
        let (mut hash, mut traits) = (name_hash, 0);
        let mut note = |feature: u64| traits |= 1u128 << (feature % 128);
        for attribute in node.attributes() {
            let named = hash_on(0, attribute.name());
            let valued = hash_on(named, attribute.value().unwrap_or_default());
            note(named);
            note(valued);
            hash = hash.rotate_left(5) ^ valued;
        }
        if !code.is_empty() {
            hash = hash_on(hash, &code);
            note(hash_on(0, &code));
        }
        // An item with no attributes must not look like its own end tag.
        Item {
            node,
            name,
            code,
            parent: None,
            region: None,
            tokens: at..at,
            name_hash,
            hash: !hash,
            traits,
        }
    }
}

fn holds_code(element: &Node) -> bool {
    (STANDARD_RAW.contains(element.tag()) || element.has_name("noscript"))
        && element.children().iter().all(Node::is_text)
}

/// The same on every machine, since hashes sway the alignment and so the causes that are found.
fn hash_on(seed: u64, text: &str) -> u64 {
    XxHash64::oneshot(seed, text.as_bytes())
}
