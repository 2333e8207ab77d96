//! The one bottom-up loop under every whole-tree rewrite: `map`, `prune`, sanitize, distill, passes.
//!
//! Each of those implements [`Rewriter`], and [`run`] calls it for every node. Results wait on a
//! single stack, borrowed for as long as they are unchanged. So keeping a node touches no reference
//! count, unwrapping one moves nothing, and a parent is rebuilt at most once.

use std::convert::Infallible;
use std::slice;

use super::join::{Joiner, needs_joining};
use super::{Derivations, Node, SharedResult, Slot, StoredAttribute, depth_limit};

/// What to do with a node that is about to be entered.
pub(crate) enum Visit {
    /// Rewrite its children, then call [`Rewriter::leave`].
    Descend,
    /// Put this node before it, then descend.
    DescendAfter(Node),
    /// Call [`Rewriter::leave`] as if it had no children.
    Hollow,
    /// Keep it as it is.
    Keep,
    /// Remove it.
    Drop,
    /// Put these children or groups in its place.
    Replace(Vec<Node>),
}

/// Decides what becomes of each node of a tree. [`run`] drives it.
pub(crate) trait Rewriter {
    type Error;

    /// Whether a node at the lenient cap passes through unseen, or is handed over hollow.
    const KEEPS_AT_CAP: bool = false;

    /// Whether `leave` joins the text among the children of each node that it keeps.
    const JOINS_TEXT: bool = false;

    /// Called for every node but the root, parents first.
    fn enter(&mut self, _node: &Node) -> Visit {
        Visit::Descend
    }

    /// Called for every node entered, children first, and for the root last.
    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Self::Error>;

    /// Called after `enter` for a node whose children are lost to the lenient cap.
    fn cut_off(&mut self, _node: &Node) {}

    /// Called for each group of a wide list, with `Descend`, `Keep` or `Replace` to choose from.
    fn enter_group(&mut self, _group: &Node) -> Visit {
        Visit::Descend
    }

    /// Called after the children of a group that was descended into. Its parts are the group
    /// itself if they are unchanged and their text needs no joining.
    fn leave_group(&mut self, _draft: &mut Draft<'_, '_>) {}

    /// The shared nodes that a caller's handler has returned since this was last called.
    fn take_shared_results(&mut self) -> Vec<SharedResult> {
        Vec::new()
    }
}

/// A child or a chunk on the stack of results.
enum StackedChild<'a> {
    Kept(&'a Slot),
    New(Slot),
}

impl StackedChild<'_> {
    #[inline]
    fn slot(&self) -> &Slot {
        match self {
            StackedChild::Kept(slot) => slot,
            StackedChild::New(slot) => slot,
        }
    }

    #[inline]
    fn into_slot(self) -> Slot {
        match self {
            StackedChild::Kept(slot) => slot.clone(),
            StackedChild::New(slot) => slot,
        }
    }
}

/// A node whose children have been rewritten.
///
/// Its *parts* are what will stand in its place. They start out as its rewritten children, so doing
/// nothing unwraps the node. [`Draft::keep`] and [`Draft::replace`] make them one node.
pub(crate) struct Draft<'a, 'e> {
    source: &'a Node,
    slot: &'a Slot,
    parts: &'e mut Vec<StackedChild<'a>>,
    start: usize,
    children_changed: bool,
    is_root: bool,
    scratch: &'e mut Vec<Slot>,
    joiner: &'e mut Joiner,
    pub(crate) derivations: &'e mut Derivations,
}

impl<'a> Draft<'a, '_> {
    /// The node as it was.
    #[inline]
    pub(crate) fn source(&self) -> &'a Node {
        self.source
    }

    #[inline]
    pub(crate) fn is_root(&self) -> bool {
        self.is_root
    }

    #[inline]
    fn parts(&self) -> &[StackedChild<'a>] {
        &self.parts[self.start..]
    }

    /// How many parts there are. A group counts as one.
    #[inline]
    pub(crate) fn part_count(&self) -> usize {
        self.parts().len()
    }

    /// The parts, which are nodes or groups.
    pub(crate) fn part_nodes(&self) -> impl Iterator<Item = &Node> {
        self.parts().iter().filter_map(|part| part.slot().node())
    }

    /// The nodes among the parts, with those in each group.
    pub(crate) fn part_children(&self) -> impl Iterator<Item = &Node> {
        self.parts().iter().flat_map(|part| part.slot().children())
    }

    /// Whether the parts are the source and nothing else.
    #[inline]
    pub(crate) fn is_kept(&self) -> bool {
        matches!(self.parts(), [StackedChild::Kept(slot)] if std::ptr::eq(*slot, self.slot))
    }

    /// The one node among the parts, if there is exactly one.
    #[inline]
    pub(crate) fn only(&self) -> Option<&Node> {
        match self.parts() {
            [part] if part.slot().children().len() == 1 => part.slot().children().first(),
            _ => None,
        }
    }

    /// Joins adjacent text among the children, and drops empty text. Says whether there was any.
    #[inline]
    pub(crate) fn join_text(&mut self) -> bool {
        let was_unjoined = needs_joining(self.parts().iter().map(StackedChild::slot));
        if was_unjoined {
            let row = self.parts.drain(self.start..).map(StackedChild::into_slot);
            self.joiner
                .load(row)
                .join(self.derivations, |slot| self.parts.push(StackedChild::New(slot)));
            self.children_changed = true;
        }
        was_unjoined
    }

    /// Replaces those of the new children for which `f` returns a node, which stands for the child.
    pub(crate) fn rewrite_new_children(&mut self, f: impl Fn(&Node) -> Option<Node>) {
        for part in &mut self.parts[self.start..] {
            if let StackedChild::New(Slot::Child(child)) = part
                && let Some(new) = f(child)
            {
                *child = self.derivations.derive(new, child);
            }
        }
    }

    #[inline]
    pub(crate) fn children_changed(&self) -> bool {
        self.children_changed
    }

    /// Keeps the node, with its new children if any changed.
    #[inline]
    pub(crate) fn keep(&mut self) {
        if self.children_changed {
            return self.rebuild(self.source.attribute_slots().iter().cloned());
        }
        self.clear();
        self.parts.push(StackedChild::Kept(self.slot));
    }

    /// Keeps the node with other attributes, which are new or else its own.
    pub(crate) fn keep_with(&mut self, attributes: impl IntoIterator<Item = StoredAttribute>) {
        self.rebuild(attributes.into_iter().map(|attribute| attribute.0));
    }

    fn rebuild(&mut self, attributes: impl Iterator<Item = Slot>) {
        self.scratch.extend_from_slice(self.source.name_slots());
        self.scratch.extend(attributes);
        self.scratch.extend(self.parts.drain(self.start..).map(StackedChild::into_slot));
        let node = Node::assemble(self.source.label(), self.scratch, 0);
        let node = self.derivations.derive(node, self.source);
        self.push(node);
    }

    /// Keeps the node and returns it, for a handler to look at.
    #[inline]
    pub(crate) fn build(&mut self) -> &Node {
        self.keep();
        self.only().unwrap_or(self.source)
    }

    /// Gathers the parts into one group, if there are several.
    pub(crate) fn group_parts(&mut self) {
        if self.parts().len() > 1 {
            let chunk = super::chunk::gather(
                self.parts.drain(self.start..).map(StackedChild::into_slot).collect(),
            );
            self.parts.push(StackedChild::New(chunk));
        }
    }

    /// Removes all parts.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.parts.truncate(self.start);
    }

    #[inline]
    pub(crate) fn push(&mut self, node: Node) {
        self.parts.push(StackedChild::New(Slot::Child(node)));
    }

    /// Makes `node`, which stands for the source, the only part.
    pub(crate) fn replace(&mut self, node: Node) {
        let node = self.derivations.derive(node, self.source);
        self.clear();
        self.push(node);
    }
}

/// A node or a chunk whose children are being rewritten.
struct Frame<'a> {
    slot: &'a Slot,
    node: &'a Node,
    rest: slice::Iter<'a, Slot>,
    start: usize,
    depth: usize,
    changed: bool,
}

/// [`run`] for a rewriter that cannot fail and leaves one node for the root.
pub(crate) fn run_total(
    root: &Node,
    rewriter: &mut impl Rewriter<Error = Infallible>,
    derivations: &mut Derivations,
) -> Node {
    let Ok(mut roots) = run(root, rewriter, derivations);
    roots.swap_remove(0)
}

/// Rewrites the tree under `root`, and returns what takes the root's place.
pub(crate) fn run<R: Rewriter>(
    root: &Node,
    rewriter: &mut R,
    derivations: &mut Derivations,
) -> Result<Vec<Node>, R::Error> {
    let limit = depth_limit(root);
    let slot = &Slot::Child(root.clone());
    let rest = root.child_slots().iter();
    let mut frame = Frame { slot, node: root, rest, start: 0, depth: 0, changed: false };
    let (mut above, mut parts, mut scratch) =
        (Vec::with_capacity(32), Vec::with_capacity(128), Vec::new());
    let mut joiner = Joiner::default();
    loop {
        while let Some(slot) = frame.rest.next() {
            let Some(node) = slot.node() else { continue };
            let is_child = matches!(slot, Slot::Child(_));
            let depth = frame.depth + usize::from(is_child);
            let at_cap = is_child && depth >= limit;
            let visit = match is_child {
                false => rewriter.enter_group(node),
                true if at_cap && R::KEEPS_AT_CAP => Visit::Keep,
                true => rewriter.enter(node),
            };
            let hollow = match visit {
                Visit::Descend => at_cap,
                Visit::DescendAfter(before) => {
                    parts.push(StackedChild::New(Slot::Child(before)));
                    frame.changed = true;
                    at_cap
                }
                Visit::Hollow => true,
                Visit::Keep => {
                    parts.push(StackedChild::Kept(slot));
                    continue;
                }
                Visit::Drop => {
                    frame.changed = true;
                    continue;
                }
                Visit::Replace(nodes) => {
                    parts.extend(nodes.into_iter().map(Slot::holding).map(StackedChild::New));
                    frame.changed = true;
                    continue;
                }
            };
            let changed = hollow && !node.children().is_empty();
            if changed && at_cap {
                rewriter.cut_off(node);
            }
            let rest = if hollow { [].iter() } else { node.child_slots().iter() };
            let inner = Frame { slot, node, rest, start: parts.len(), depth, changed };
            above.push(std::mem::replace(&mut frame, inner));
        }

        let mut draft = Draft {
            source: frame.node,
            slot: frame.slot,
            parts: &mut parts,
            start: frame.start,
            children_changed: frame.changed,
            is_root: above.is_empty(),
            scratch: &mut scratch,
            joiner: &mut joiner,
            derivations,
        };
        let changed = if let Slot::Chunk { .. } = frame.slot {
            // A chunk with unjoined text stays open, so that joining text never has to look inside one.
            if !frame.changed && !needs_joining(draft.parts().iter().map(StackedChild::slot)) {
                draft.keep();
            }
            rewriter.leave_group(&mut draft);
            draft.children_changed
        } else {
            rewriter.leave(&mut draft)?;
            !draft.is_kept()
        };
        let Some(parent) = above.pop() else { break };
        frame = parent;
        frame.changed |= changed;
    }
    Ok(parts.iter().flat_map(|part| part.slot().children()).cloned().collect())
}
