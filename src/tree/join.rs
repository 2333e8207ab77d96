//! Joining adjacent text nodes, and collapsing their whitespace.
//!
//! A parser never leaves text next to text, so edits and rewrites that bring two together join them
//! with a [`Joiner`]. The joined node is recorded as made of its pieces, which keeps their source.

use std::borrow::Cow;

use super::{Derivations, Lineage, Node, Slot};
use crate::syntax::collapse_runs;

/// Joins adjacent text nodes and drops empty ones. Every other node keeps its pointer.
///
/// ```
/// use coppice_html::{Node, tree::merge_text};
///
/// assert_eq!(merge_text([Node::text("a "), Node::text("b")]), [Node::text("a b")]);
/// ```
pub fn merge_text(children: impl IntoIterator<Item = impl Into<Node>>) -> Vec<Node> {
    let row: Vec<Slot> = children.into_iter().map(|child| Slot::Child(child.into())).collect();
    let mut merged = Vec::new();
    let put = |slot: Slot| merged.extend(slot.node().cloned());
    Joiner::default().load(row.into_iter()).join(&mut Derivations::default(), put);
    merged
}

/// Turns each run of whitespace in the text nodes of `children` into one space.
pub fn collapse_text(
    children: impl IntoIterator<Item = impl Into<Node>>,
) -> (Vec<Node>, Derivations) {
    let mut derivations = Derivations::default();
    let collapse = |child: Node| match child.as_text().map(collapse_runs) {
        Some(Cow::Owned(text)) => derivations.derive(Node::text(text), &child),
        _ => child,
    };
    (children.into_iter().map(Into::into).map(collapse).collect(), derivations)
}

impl Node {
    /// Whether the [stored children](Node::stored_children) hold empty text, or text next to text.
    pub(crate) fn has_unjoined_text(&self) -> bool {
        needs_joining(self.child_slots())
    }
}

/// Whether a row has empty text, or text next to text. It does not look inside chunks.
#[inline]
pub(super) fn needs_joining<'a>(row: impl IntoIterator<Item = &'a Slot>) -> bool {
    let mut after_text = false;
    row.into_iter().any(|slot| {
        let (starts, ends, empty) = match slot {
            Slot::Child(node) => (node.is_text(), node.is_text(), node.is_empty_text()),
            chunk => (starts_with_text(chunk), ends_with_text(chunk), false),
        };
        (std::mem::replace(&mut after_text, ends) && starts) || empty
    })
}

fn starts_with_text(slot: &Slot) -> bool {
    slot.children().first().is_some_and(Node::is_text)
}

fn ends_with_text(slot: &Slot) -> bool {
    slot.children().last().is_some_and(Node::is_text)
}

/// Does [`merge_text`] for children and chunks, with buffers that serve one row after another.
#[derive(Default)]
pub(super) struct Joiner {
    /// What is yet to be looked at, last first.
    rest: Vec<Slot>,
    run: Vec<Node>,
    text: String,
    /// Whether a long result shares its longest piece. That suits an edit, of which many may follow,
    /// and not a rewrite of a whole tree, which is about to be read.
    shares_long_text: bool,
}

impl Joiner {
    pub(super) fn sharing_long_text() -> Joiner {
        Joiner { shares_long_text: true, ..Joiner::default() }
    }

    /// Takes the row to be joined.
    pub(super) fn load(&mut self, row: impl DoubleEndedIterator<Item = Slot>) -> &mut Joiner {
        let is_empty = |slot: &Slot| matches!(slot, Slot::Child(node) if node.is_empty_text());
        self.rest.extend(row.rev().filter(|slot| !is_empty(slot)));
        self
    }

    /// Hands over the joined row. A chunk is opened only where text meets its ends.
    pub(super) fn join(&mut self, derivations: &mut Derivations, mut put: impl FnMut(Slot)) {
        while let Some(slot) = self.rest.pop() {
            match slot {
                Slot::Child(node) if node.is_text() => self.run.push(node),
                Slot::Chunk { ref node, .. }
                    if (!self.run.is_empty() && starts_with_text(&slot))
                        || (ends_with_text(&slot)
                            && self.rest.last().is_some_and(starts_with_text)) =>
                {
                    self.rest.extend(node.child_slots().iter().rev().cloned());
                }
                _ => {
                    self.end_run(derivations).into_iter().for_each(&mut put);
                    put(slot);
                }
            }
        }
        self.end_run(derivations).into_iter().for_each(put);
    }

    /// One node for the neighbouring texts, if there are any.
    #[inline]
    fn end_run(&mut self, derivations: &mut Derivations) -> Option<Slot> {
        if self.run.len() < 2 {
            return self.run.pop().map(Slot::Child);
        }
        let shared = self.shares_long_text.then(|| Node::joined_sharing(&self.run)).flatten();
        let joined = shared.unwrap_or_else(|| {
            self.text.clear();
            self.text.extend(self.run.iter().filter_map(Node::as_text));
            Node::text(&self.text)
        });
        derivations.record(&joined, Lineage::Joined(self.run.drain(..).collect()));
        Some(Slot::Child(joined))
    }
}
