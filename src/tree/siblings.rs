//! Small rewrites of one list of siblings.

use std::borrow::Cow;

use super::{Children, Derivations, Node, Slot};
use crate::syntax::collapse_runs;

/// Joins adjacent text nodes and drops empty ones. Every other node keeps its pointer.
///
/// ```
/// use coppice_html::{Node, tree::merge_text};
///
/// assert_eq!(merge_text([Node::text("a "), Node::text("b")]), [Node::text("a b")]);
/// ```
pub fn merge_text(children: impl IntoIterator<Item = impl Into<Node>>) -> Vec<Node> {
    let row = children.into_iter().map(|child| Slot::Child(child.into()));
    join_row(row, &mut Derivations::default()).iter().filter_map(Slot::node).cloned().collect()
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

/// The children that a child slot stands for.
pub(crate) fn nodes_in(slot: &Slot) -> Children<'_> {
    match slot {
        Slot::Chunk { node, .. } => node.children(),
        _ => Children(std::slice::from_ref(slot)),
    }
}

/// Whether a row has empty text, or text next to text. It does not look inside chunks.
#[inline]
pub(crate) fn is_ragged<'a>(row: impl IntoIterator<Item = &'a Slot>) -> bool {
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
    nodes_in(slot).first().is_some_and(Node::is_text)
}

fn ends_with_text(slot: &Slot) -> bool {
    nodes_in(slot).last().is_some_and(Node::is_text)
}

/// [`merge_text`] for children and chunks. A chunk is opened only where text meets its ends.
pub(crate) fn join_row(
    row: impl IntoIterator<Item = Slot>,
    derivations: &mut Derivations,
) -> Vec<Slot> {
    let mut joined = Vec::new();
    let mut texts = Vec::new();
    let mut rest: Vec<Slot> = row.into_iter().collect();
    rest.retain(|slot| !matches!(slot, Slot::Child(node) if node.is_empty_text()));
    rest.reverse();
    while let Some(slot) = rest.pop() {
        match slot {
            Slot::Child(node) if node.is_text() => texts.push(node),
            Slot::Chunk { ref node, .. }
                if (!texts.is_empty() && starts_with_text(&slot))
                    || (ends_with_text(&slot) && rest.last().is_some_and(starts_with_text)) =>
            {
                rest.extend(node.child_slots().iter().rev().cloned());
            }
            _ => {
                joined.extend(derivations.join(std::mem::take(&mut texts)).map(Slot::Child));
                joined.push(slot);
            }
        }
    }
    joined.extend(derivations.join(texts).map(Slot::Child));
    joined
}
