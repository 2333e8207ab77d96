//! The totals that each node keeps about its subtree: height, sizes, and summaries of the names in it.
//!
//! They are worked out once, when the node is built. Limits are then checked in constant time, and
//! selectors skip the subtrees that cannot match.

use super::{AttributeBuf, Label, Node, Shape, Slot};
use crate::syntax::{MAX_DEPTH, Nesting, Tag};

/// The most nodes that a checked operation accepts, counting a shared node once for each place
/// where it occurs.
pub const MAX_EXPANDED_NODES: usize = 1 << 28;

/// The most bytes of names, values and text that a checked operation accepts, counted likewise.
pub const MAX_EXPANDED_BYTES: usize = 1 << 31;

/// A tree is past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitError {
    /// A lenient tree nests more than [`MAX_DEPTH`] elements.
    #[error("the tree nests more than {MAX_DEPTH} elements, the cap of the lenient dialect")]
    TooDeep,
    /// The tree expands to more than [`MAX_EXPANDED_NODES`].
    #[error("the tree expands to more than the limit of {MAX_EXPANDED_NODES} nodes")]
    TooManyNodes,
    /// The tree expands to more than [`MAX_EXPANDED_BYTES`].
    #[error("the tree expands to more than the limit of {MAX_EXPANDED_BYTES} bytes")]
    TooManyBytes,
}

/// Totals over a node and its descendants. They saturate, because sharing can describe a tree
/// that is exponentially larger than its memory.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The [`Tag::summary_bit`] of every element.
    names: u64,
    /// The most containers on one path down.
    pub(super) height: u32,
    nodes: u32,
    bytes: u32,
    /// The open elements outside that the lenient parser would close on reading this, as a
    /// [`Nesting`] mask, with [`MISNESTED`] if it would close one inside.
    closes: u16,
    /// The [`length_bit`] of every attribute's name.
    attributes: u16,
}

/// A bit for names of this length. It tells `id`, `href` and `class` apart, and costs the parsers
/// nothing to find.
#[inline]
pub(crate) fn length_bit(len: usize) -> u16 {
    1 << (len % 16)
}

const MISNESTED: u16 = 1 << 15;

impl Extent {
    const NOTHING: Extent =
        Extent { names: 0, height: 0, nodes: 0, bytes: 0, closes: 0, attributes: 0 };

    #[inline]
    pub(super) fn of_leaf(bytes: usize) -> Extent {
        Extent { nodes: 1, bytes: saturate(bytes as u64), ..Extent::NOTHING }
    }

    /// The totals of a node's slots, how many come before the children, and whether any is a chunk.
    #[inline(always)]
    pub(super) fn of_row(row: &[Slot]) -> (Extent, usize, bool) {
        let mut extent = Extent::NOTHING;
        let (mut nodes, mut bytes, mut lead, mut chunked) = (0, 0, 0, false);
        for slot in row {
            let (name_len, len) = match slot {
                Slot::Spelled { name_len, value_start, value_end, .. } => {
                    ((*name_len).into(), u64::from(*name_len) + u64::from(value_end - value_start))
                }
                Slot::Name(owned) | Slot::Owned(owned) => (owned.name().len(), owned.len() as u64),
                Slot::Child(_) | Slot::Chunk { .. } => break,
            };
            extent.attributes |= length_bit(name_len);
            bytes += len;
            lead += 1;
        }
        for slot in &row[lead..] {
            let (Slot::Child(node) | Slot::Chunk { node, .. }) = slot else { continue };
            let below = &node.head().extent;
            extent.names |= below.names;
            extent.height = extent.height.max(below.height);
            extent.closes |= below.closes;
            extent.attributes |= below.attributes;
            nodes += u64::from(below.nodes);
            bytes += u64::from(below.bytes);
            chunked |= matches!(slot, Slot::Chunk { .. });
        }
        (Extent { nodes: saturate(nodes), bytes: saturate(bytes), ..extent }, lead, chunked)
    }

    /// The totals of the same element with `attribute` too.
    pub(super) fn with_attribute(self, attribute: &AttributeBuf) -> Extent {
        let bytes = self.bytes.saturating_add(saturate(attribute.len() as u64));
        Extent { bytes, attributes: self.attributes | length_bit(attribute.name().len()), ..self }
    }

    /// Turns the totals of a node's slots into the node's own.
    #[inline]
    pub(super) fn enclose(&mut self, label: &Label, has_name_slot: bool) {
        let own_bytes = match label.tag {
            _ if has_name_slot => 0,
            Tag::Other => label.text.len(),
            known => known.as_str().len(),
        };
        self.bytes = self.bytes.saturating_add(saturate(own_bytes as u64));
        self.nodes = self.nodes.saturating_add(1);
        self.height = self.height.saturating_add(label.shape.is_container().into());
        if label.shape == Shape::Element {
            let nesting = Nesting::of(label.tag);
            let misnested = if self.closes & nesting.own == 0 { 0 } else { MISNESTED };
            self.closes = self.closes & !nesting.shields | nesting.closes | misnested;
            self.names |= label.tag.summary_bit();
        }
    }
}

#[inline]
fn saturate(size: u64) -> u32 {
    u32::try_from(size).unwrap_or(u32::MAX)
}

impl Node {
    /// The most containers on one path down from this node, itself included: 0 for text, 1 for
    /// `<p>text</p>`. Constant time.
    pub fn height(&self) -> usize {
        self.head().extent.height as usize
    }

    /// How many nodes this tree has, itself included, counting every occurrence of a shared node.
    /// Constant time; saturates at `u32::MAX`.
    pub fn expanded_nodes(&self) -> usize {
        self.head().extent.nodes as usize
    }

    /// How many bytes of names, values and text this tree has, counted like
    /// [`expanded_nodes`](Node::expanded_nodes).
    pub fn expanded_bytes(&self) -> usize {
        self.head().extent.bytes as usize
    }

    /// The [`Tag::summary_bit`] of this element and of every element below it.
    #[inline]
    pub(crate) fn name_summary(&self) -> u64 {
        self.head().extent.names
    }

    /// False only if no element here or below has `tag`.
    #[inline]
    pub(crate) fn may_contain(&self, tag: Tag) -> bool {
        self.name_summary() & tag.summary_bit() != 0
    }

    /// False only if, for one of these [`length_bit`]s, no attribute here or below has it.
    #[inline]
    pub(crate) fn may_have_attributes(&self, lengths: u16) -> bool {
        self.head().extent.attributes & lengths == lengths
    }

    /// Whether the lenient parser, reading this node, would close an exposed element of `mask`.
    pub(crate) fn closes_any(&self, mask: u16) -> bool {
        self.head().extent.closes & mask != 0
    }

    /// Whether the lenient parser, reading this node, would close some element in it early.
    pub(crate) fn is_misnested(&self) -> bool {
        self.closes_any(MISNESTED)
    }

    /// Whether traversals from this node stop at the lenient cap before they reach every node.
    pub(crate) fn exceeds_cap(&self) -> bool {
        !self.dialect().is_standard() && self.height() > MAX_DEPTH + 1
    }

    /// Checks the depth cap of this node's dialect and the expanded sizes, in constant time.
    pub(crate) fn check_limits(&self) -> Result<(), LimitError> {
        if self.exceeds_cap() {
            return Err(LimitError::TooDeep);
        }
        self.check_size()
    }

    pub(crate) fn check_size(&self) -> Result<(), LimitError> {
        if self.expanded_nodes() > MAX_EXPANDED_NODES {
            Err(LimitError::TooManyNodes)
        } else if self.expanded_bytes() > MAX_EXPANDED_BYTES {
            Err(LimitError::TooManyBytes)
        } else {
            Ok(())
        }
    }
}
