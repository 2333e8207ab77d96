//! Long texts and attribute values that share most of their bytes with an earlier version.
//!
//! Typing one key into a 1 MB script makes a new text node. Were that a copy, every step of a history
//! would hold a megabyte. So typing and joining store a long string as a [`Rope`], which shares all
//! but the part that changed. The string is put together in one piece only if someone reads it, and
//! typing, comparing and saving do not.
//!
//! A long attribute value lives in its [`AttributeBuf`]. A long leaf holds one such buffer with no
//! name, in place of its usual string.

use std::ops::Range;
use std::sync::OnceLock;

use super::build::name_parts;
use super::layout::{Label, Shape, Slot};
use super::{AttributeBuf, AttributeRef, Category, Dialect, Node, Rope, Str};

/// From this length on, sharing a string is cheaper than copying it.
const LONG_BYTES: usize = 1024;

pub(super) struct LongText {
    pub(super) rope: Rope,
    /// About how many bytes of the rope no earlier version has.
    pub(super) own_bytes: usize,
    whole: OnceLock<Box<str>>,
}

impl LongText {
    /// `rope`, to which the last splice added `inserted` bytes.
    pub(super) fn new(rope: Rope, inserted: usize) -> LongText {
        LongText { own_bytes: rope.bytes_of_one_path() + inserted, rope, whole: OnceLock::new() }
    }

    pub(super) fn as_str(&self) -> &str {
        self.whole.get_or_init(|| self.rope.text().into())
    }
}

/// A leaf's string or an attribute's value, as it is stored.
#[derive(Clone, Copy)]
pub(super) enum Stored<'a> {
    Flat(&'a str),
    Rope(&'a Rope),
}

impl Stored<'_> {
    fn len(self) -> usize {
        match self {
            Stored::Flat(text) => text.len(),
            Stored::Rope(rope) => rope.total().bytes,
        }
    }

    fn push_onto(self, out: &mut String) {
        match self {
            Stored::Flat(text) => out.push_str(text),
            Stored::Rope(rope) => rope.copy(0..self.len(), out),
        }
    }

    /// This string of `node` as a rope, which borrows from the node's source if the string does.
    fn to_rope(self, node: &Node) -> Rope {
        match self {
            Stored::Rope(rope) => rope.clone(),
            Stored::Flat(text) => {
                match node.head().text.shared().zip(node.offset_in_shared_text(text)) {
                    Some((source, start)) if start + text.len() <= source.len() => {
                        Rope::of_range(source, start..start + text.len())
                    }
                    _ => Rope::new(&text.into()),
                }
            }
        }
    }

    /// `new` as a changed copy of this string of `node`. `None` if they have too little in common.
    fn changed_to(self, new: &str, node: &Node) -> Option<LongText> {
        let old = (self.len().min(new.len()) >= LONG_BYTES).then(|| self.to_rope(node))?;
        let (head, tail) = old.common_ends(new);
        let (removed, inserted): (Range<usize>, _) =
            (head..self.len() - tail, &new[head..new.len() - tail]);
        (head + tail >= LONG_BYTES / 2)
            .then(|| LongText::new(old.splice(removed, inserted), inserted.len()))
    }
}

impl PartialEq for Stored<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Stored::Flat(a), Stored::Flat(b)) => a == b,
            _ if self.len() != other.len() => false,
            (Stored::Rope(rope), Stored::Flat(text)) | (Stored::Flat(text), Stored::Rope(rope)) => {
                rope.common_ends(text).0 == text.len()
            }
            (Stored::Rope(a), Stored::Rope(b)) => {
                a.identity() == b.identity() || a.text() == b.text()
            }
        }
    }
}

impl Node {
    /// The rope of a long text, comment or code node, if it is stored as one.
    #[inline]
    pub(crate) fn rope(&self) -> Option<&Rope> {
        match &self.0.slice {
            [Slot::Owned(holder)] if !self.is_element() => holder.rope(),
            _ => None,
        }
    }

    /// A text, comment or code node whose string is `rope`. Any other category gives text.
    pub(crate) fn leaf_of_rope(category: Category, rope: Rope) -> Node {
        let shape = match category {
            Category::Comment => Shape::Comment,
            Category::Code => Shape::Code,
            _ => Shape::Text,
        };
        Node::long_leaf(shape, LongText::new(rope, 0))
    }

    /// This node without its children, and without a hold on the buffer that its strings came from.
    ///
    /// It takes the place of `before`, with which it shares what it can of any long string. Short
    /// strings are copied.
    pub(crate) fn detached(&self, before: Option<&Node>) -> Node {
        let Some((namespace, name)) = self.namespace().zip(self.name()) else {
            let text = self.own_str();
            let is_plain_leaf = matches!(self.shape(), Shape::Text | Shape::Comment | Shape::Code);
            let long = before
                .filter(|_| is_plain_leaf)
                .and_then(|old| old.stored_text().changed_to(text, old));
            return long.map_or_else(
                || {
                    let label = Label { text: Str::new(text), ..self.label() };
                    let fields = self.lead_slots().iter().filter(|_| !is_plain_leaf).cloned();
                    Node::from_slots(label, fields).with_delimiters(self.delimiters())
                },
                |long| Node::long_leaf(self.shape(), long),
            );
        };
        let (label, name) = name_parts(namespace, name, self.dialect());
        let long_before: Vec<AttributeRef<'_>> = before
            .into_iter()
            .flat_map(Node::attribute_refs)
            .filter(|old| old.stored_value().is_some_and(|value| value.len() >= LONG_BYTES))
            .collect();
        let mut long_before = long_before.into_iter();
        let attributes = self.attributes().map(|new| {
            // Long values are paired in order, so typing in an attribute's name copies nothing.
            let shared = new.value().filter(|value| value.len() >= LONG_BYTES).and_then(|value| {
                let long = long_before.next()?.stored_value()?.changed_to(value, before?)?;
                Some(AttributeBuf::with_long_value(new.name(), long, new.namespace()))
            });
            Slot::Owned(shared.unwrap_or_else(|| new.into()))
        });
        Node::from_slots(label, name.into_iter().chain(attributes))
    }

    /// This text with `text` in place of `range`, sharing the rest.
    pub(crate) fn with_text_spliced(&self, range: Range<usize>, text: &str) -> Node {
        let rope = self.stored_text().to_rope(self).splice(range, text);
        Node::long_leaf(Shape::Text, LongText::new(rope, text.len()))
    }

    /// One text node for `texts`, which shares the longest of them. `None` if none is long.
    pub(super) fn joined_sharing(texts: &[Node]) -> Option<Node> {
        let (at, longest) =
            texts.iter().enumerate().max_by_key(|(_, text)| text.expanded_bytes())?;
        let mut rope = (longest.expanded_bytes() >= LONG_BYTES)
            .then(|| longest.stored_text().to_rope(longest))?;
        let mut inserted = 0;
        for (others, offset) in [(&texts[at + 1..], rope.total().bytes), (&texts[..at], 0)] {
            let mut text = String::new();
            others.iter().for_each(|other| other.stored_text().push_onto(&mut text));
            rope = rope.splice(offset..offset, &text);
            inserted += text.len();
        }
        Some(Node::long_leaf(Shape::Text, LongText::new(rope, inserted)))
    }

    /// A leaf's string, without putting a rope together.
    #[inline]
    pub(super) fn stored_text(&self) -> Stored<'_> {
        self.rope().map_or_else(|| Stored::Flat(self.head().text.as_str()), Stored::Rope)
    }

    fn long_leaf(shape: Shape, text: LongText) -> Node {
        let holder = Slot::Owned(AttributeBuf::with_long_value("", text, None));
        Node::from_slots(Label::new(shape, Dialect::Lenient, Str::EMPTY), [holder])
    }
}
