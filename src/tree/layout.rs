//! How a node lies in memory: one allocation, holding a head and then a row of slots.
//!
//! The slots come in a fixed order: the name if it needs one, the attributes, then the children.
//! The children are either all [`Slot::Child`] or, in a wide list, all [`Slot::Chunk`]. Every node
//! is built by [`Node::leaf`] or [`Node::assemble`]. Nothing outside `tree` sees a slot.

use std::cmp::Ordering;
use std::sync::LazyLock;

use triomphe::ThinArc;

use super::chunk::{self, FANOUT};
use super::extent::Extent;
use super::{AttributeBuf, Children, Dialect, Node, Str};
use crate::syntax::{Namespace, Tag};

pub(super) type Allocation = ThinArc<Head, Slot>;

/// A node's identity, for as long as the node lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address(usize);

impl Address {
    /// A cheap hash, with every bit well mixed.
    #[inline]
    pub(crate) fn scatter(self) -> u32 {
        ((self.0 as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }
}

pub(crate) type AddressMap<V> = ahash::AHashMap<Address, V>;
pub(crate) type AddressSet = ahash::AHashSet<Address>;

/// A node's category, or the private kind of node that holds part of a wide child list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Document,
    Element,
    TemplateContent,
    Chunk,
    Text,
    Comment,
    Doctype,
    ProcessingInstruction,
    Code,
}

impl Shape {
    #[inline]
    pub(super) fn is_container(self) -> bool {
        matches!(self, Shape::Document | Shape::Element | Shape::TemplateContent | Shape::Chunk)
    }
}

/// An element's namespace, in one byte. [`Node::namespace`] gives the URI of `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Html,
    Svg,
    MathMl,
    Other,
}

/// What a node is, apart from its slots.
#[derive(Clone)]
pub(super) struct Label {
    pub(super) shape: Shape,
    pub(super) tag: Tag,
    pub(super) space: Space,
    pub(super) dialect: Dialect,
    /// A leaf's text. For an element, the name if the tag is `Other` and there is no name slot;
    /// in any case a stretch of the buffer that its [`Slot::Spelled`] attributes point into.
    pub(super) text: Str,
}

impl Label {
    #[inline]
    pub(super) fn new(shape: Shape, dialect: Dialect, text: Str) -> Label {
        Label { shape, tag: Tag::Other, space: Space::Html, dialect, text }
    }

    #[inline]
    pub(super) fn element(tag: Tag, space: Space, dialect: Dialect, text: Str) -> Label {
        Label { shape: Shape::Element, tag, space, dialect, text }
    }
}

/// A [`Label`] laid flat, so that its small fields share a word with `lead`.
pub(super) struct Head {
    pub(super) shape: Shape,
    pub(super) tag: Tag,
    pub(super) space: Space,
    pub(super) dialect: Dialect,
    /// How many slots come before the children.
    lead: u32,
    pub(super) text: Str,
    pub(super) extent: Extent,
}

#[derive(Clone)]
pub(super) enum Slot {
    /// An element's name, when neither its tag nor the source spells it, with its namespace.
    Name(AttributeBuf),
    /// An attribute that the element's buffer spells exactly. With no value, `value_end` is 0.
    Spelled {
        name_len: u16,
        name_start: u32,
        value_start: u32,
        value_end: u32,
    },
    /// Any other attribute. A doctype's identifiers, an instruction's data and a long leaf's string
    /// are kept so too.
    Owned(AttributeBuf),
    Child(Node),
    /// Part of a wide child list. `end` counts the children up to and including this part, and
    /// `level` the chunks on the way down to them.
    Chunk {
        level: u8,
        end: u32,
        node: Node,
    },
}

impl Slot {
    /// The slot for a child or a chunk.
    pub(super) fn holding(node: Node) -> Slot {
        match node.shape() {
            Shape::Chunk => {
                let level = node.child_slots().first().map_or(0, chunk::level) + 1;
                Slot::Chunk { level, end: node.children().len() as u32, node }
            }
            _ => Slot::Child(node),
        }
    }

    /// The children that a child or chunk slot stands for.
    pub(super) fn children(&self) -> Children<'_> {
        match self {
            Slot::Chunk { node, .. } => node.children(),
            _ => Children(std::slice::from_ref(self)),
        }
    }

    /// An element's exact name. The namespace matters only for [`Space::Other`].
    pub(super) fn name(name: &str, namespace: Option<Namespace<'_>>) -> Slot {
        Slot::Name(AttributeBuf::from_parts(name, None, namespace))
    }

    /// The name of the attribute in this slot of an element whose text lies in `buffer`.
    #[inline(always)]
    pub(super) fn attribute_name<'a>(&'a self, buffer: &'a str) -> &'a [u8] {
        match *self {
            Slot::Spelled { name_len, name_start, .. } => {
                &buffer.as_bytes()[name_start as usize..][..name_len.into()]
            }
            Slot::Owned(ref owned) => owned.name().as_bytes(),
            _ => &[],
        }
    }

    /// The child or chunk in this slot.
    #[inline]
    pub(super) fn node(&self) -> Option<&Node> {
        match self {
            Slot::Child(node) | Slot::Chunk { node, .. } => Some(node),
            _ => None,
        }
    }
}

impl Node {
    /// A node with no slots.
    #[inline]
    pub(super) fn leaf(shape: Shape, text: Str) -> Node {
        let extent = Extent::of_leaf(text.len());
        let (tag, space, dialect) = (Tag::Other, Space::Html, Dialect::Lenient);
        let head = Head { shape, tag, space, dialect, lead: 0, text, extent };
        Node(ThinArc::from_header_and_iter(head, std::iter::empty()))
    }

    /// Builds a node from the slots at `from` and after, which it takes. Children and chunks may
    /// be mixed, in any number.
    #[inline]
    pub(super) fn assemble(label: Label, slots: &mut Vec<Slot>, from: usize) -> Node {
        let row = &slots[from..];
        let (mut extent, lead, chunked) = Extent::of_row(row);
        extent.enclose(&label, matches!(row.first(), Some(Slot::Name(_))));
        if chunked || row.len() - lead > FANOUT {
            chunk::pack(slots, from + lead);
        }
        let Label { shape, tag, space, dialect, text } = label;
        let head = Head { shape, tag, space, dialect, lead: lead as u32, text, extent };
        Node(ThinArc::from_header_and_iter(head, slots.drain(from..)))
    }

    /// Builds a node from all of `slots`.
    pub(super) fn from_slots(label: Label, slots: impl IntoIterator<Item = Slot>) -> Node {
        Node::assemble(label, &mut slots.into_iter().collect(), 0)
    }

    /// This element with `attribute` after its others, none of which has that name.
    pub(crate) fn with_last_attribute(&self, attribute: &AttributeBuf) -> Node {
        let (old, slots) = (self.head(), &self.0.slice);
        let extent = old.extent.with_attribute(attribute);
        let head = Head { lead: old.lead + 1, text: old.text.clone(), extent, ..*old };
        let slot = |at: usize| match at.cmp(&(old.lead as usize)) {
            Ordering::Less => slots[at].clone(),
            Ordering::Equal => Slot::Owned(attribute.clone()),
            Ordering::Greater => slots[at - 1].clone(),
        };
        Node(ThinArc::from_header_and_iter(head, (0..slots.len() + 1).map(slot)))
    }

    /// This element with the children of `other` for its own.
    pub(crate) fn with_children_of(&self, other: &Node) -> Node {
        Node::from_slots(self.label(), self.lead_slots().iter().chain(other.child_slots()).cloned())
    }

    /// This element with no children.
    pub(crate) fn tag_alone(&self) -> Node {
        match self.child_slots() {
            [] => self.clone(),
            _ => Node::from_slots(self.label(), self.lead_slots().iter().cloned()),
        }
    }

    /// A chunk of `slots`, which are few enough, of one level, and numbered.
    pub(super) fn chunk(slots: Vec<Slot>) -> Node {
        let (extent, ..) = Extent::of_row(&slots);
        let (shape, tag, space, dialect) =
            (Shape::Chunk, Tag::Other, Space::Html, Dialect::Lenient);
        let head = Head { shape, tag, space, dialect, lead: 0, text: Str::EMPTY, extent };
        Node(ThinArc::from_header_and_iter(head, slots.into_iter()))
    }

    #[inline]
    pub(super) fn head(&self) -> &Head {
        &self.0.header.header
    }

    #[inline]
    pub(super) fn label(&self) -> Label {
        let Head { shape, tag, space, dialect, ref text, .. } = *self.head();
        Label { shape, tag, space, dialect, text: text.clone() }
    }

    #[inline]
    pub(super) fn shape(&self) -> Shape {
        self.head().shape
    }

    /// An element's tag, in any namespace; `Other` for any other node.
    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        self.head().tag
    }

    /// An HTML element's tag; `Other` for any other node.
    #[inline]
    pub(crate) fn html_tag(&self) -> Tag {
        if self.space() == Space::Html { self.tag() } else { Tag::Other }
    }

    #[inline]
    pub(crate) fn space(&self) -> Space {
        self.head().space
    }

    /// Whether this is a node that can have children.
    #[inline]
    pub(crate) fn is_container(&self) -> bool {
        self.shape().is_container()
    }

    /// Whether this element's name is stored with it, and is not just that of its tag or of a
    /// stretch of the source. It may then have capitals.
    #[inline]
    pub(crate) fn has_stored_name(&self) -> bool {
        !self.name_slots().is_empty()
    }

    /// Whether this element has an attribute or a stored name.
    #[inline]
    pub(crate) fn may_have_own_attributes(&self) -> bool {
        self.head().lead > 0
    }

    /// The name and attribute slots.
    #[inline]
    pub(super) fn lead_slots(&self) -> &[Slot] {
        &self.0.slice[..self.head().lead as usize]
    }

    /// The name slot, if there is one.
    #[inline]
    pub(super) fn name_slots(&self) -> &[Slot] {
        let named = matches!(self.0.slice.first(), Some(Slot::Name(_)));
        &self.0.slice[..usize::from(named)]
    }

    #[inline]
    pub(super) fn attribute_slots(&self) -> &[Slot] {
        &self.lead_slots()[self.name_slots().len()..]
    }

    /// The children, or the chunks that hold them.
    #[inline]
    pub(super) fn child_slots(&self) -> &[Slot] {
        &self.0.slice[self.head().lead as usize..]
    }

    #[inline]
    pub(crate) fn address(&self) -> Address {
        Address(self.0.heap_ptr().addr())
    }

    /// About how many bytes of memory this node or group takes, apart from its children and from
    /// the strings that it shares with a source or with other nodes.
    pub(crate) fn own_bytes(&self) -> usize {
        let strings = self.lead_slots().iter().map(|slot| match slot {
            Slot::Name(owned) | Slot::Owned(owned) => owned.own_bytes(),
            _ => 0,
        });
        let counts = 2 * size_of::<usize>();
        counts
            + size_of::<Head>()
            + size_of_val(&self.0.slice)
            + self.head().text.own_bytes()
            + strings.sum::<usize>()
    }

    /// Whether nothing else holds this node.
    #[inline]
    pub(crate) fn is_unique(&self) -> bool {
        ThinArc::strong_count(&self.0) == 1
    }

    /// Whether nothing else holds this node or any below it. It recurses.
    pub(crate) fn is_unique_throughout(&self) -> bool {
        self.is_unique()
            && self.child_slots().iter().filter_map(Slot::node).all(Node::is_unique_throughout)
    }
}

/// The height up to which dropping may recurse.
const SAFE_TO_RECURSE: u32 = 48;

impl Drop for Node {
    #[inline]
    fn drop(&mut self) {
        if self.head().extent.height > SAFE_TO_RECURSE && self.is_unique() {
            drop_tall(self);
        }
    }
}

/// Frees a tall tree from the top down. Each node's tall children are held while it is freed, so
/// that freeing it stops at them.
#[cold]
fn drop_tall(root: &mut Node) {
    static PLACEHOLDER: LazyLock<Node> = LazyLock::new(|| Node::leaf(Shape::Text, Str::EMPTY));
    let take = |node: &mut Node| std::mem::replace(&mut node.0, PLACEHOLDER.0.clone());

    let mut pending = vec![take(root)];
    while let Some(allocation) = pending.pop() {
        // A shared subtree still belongs to another version.
        if ThinArc::strong_count(&allocation) == 1 {
            let below = allocation.slice.iter().filter_map(Slot::node);
            let tall = below.filter(|node| node.head().extent.height > SAFE_TO_RECURSE);
            pending.extend(tall.map(|node| node.0.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_stays_small() {
        assert_eq!(size_of::<Option<Node>>(), size_of::<usize>());
        assert!(size_of::<Head>() <= 56);
        assert!(size_of::<Slot>() <= 16);
    }
}
