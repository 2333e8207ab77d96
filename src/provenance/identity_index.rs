//! Finding the nodes of one version by their identities, for [`Html::follow`](crate::Html::follow).
//!
//! One search is a walk of the tree, and leaves nothing behind: an editor that follows a node or two
//! into each version must not pay for an index in each. A version that is searched often gets one,
//! so that following every match of a selector takes about linear time in all.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Identity, Provenance};
use crate::tree::{AddressSet, Node, Path, Walk};

/// How many searches walk the tree before the index is built.
const WALKS: u32 = 8;

#[derive(Default)]
pub(crate) struct IdentityIndex {
    walks: AtomicU32,
    built: OnceLock<Box<Matches>>,
}

/// Some nodes of a tree, and the way down to each.
#[derive(Default)]
struct Matches {
    /// An identity, and the position in `steps` of a node that has it. Sorted.
    nodes: Vec<(Identity, u32)>,
    /// For each node in document order: its parent's position here, and its index there.
    steps: Vec<(u32, u32)>,
}

impl Provenance {
    /// The paths under `root` of the nodes that have `identity`, or are text that was joined from
    /// one that had it, in document order. A shared subtree is searched where it first occurs.
    pub(crate) fn paths_with(&self, root: &Node, identity: Identity) -> Vec<Path> {
        match self.index(root) {
            Some(index) => index.paths(identity),
            None => self.matches(root, |own| own == identity).paths(identity),
        }
    }

    /// The path under `root` of the first occurrence of `node`.
    pub(crate) fn path_to(&self, root: &Node, node: &Node) -> Option<Path> {
        let Some(index) = self.index(root) else { return root.path_of(node) };
        let is_it = |path: &Path| root.get(path).is_some_and(|own| Node::ptr_eq(own, node));
        index.paths(self.identity(node)?).into_iter().find(is_it)
    }

    /// The index, unless this search is one of the first few.
    fn index(&self, root: &Node) -> Option<&Matches> {
        let IdentityIndex { walks, built } = self.identity_index();
        let is_due = built.get().is_some() || walks.fetch_add(1, Ordering::Relaxed) >= WALKS;
        is_due.then(|| &**built.get_or_init(|| Box::new(self.matches(root, |_| true))))
    }

    fn matches(&self, root: &Node, is_wanted: impl Fn(Identity) -> bool) -> Matches {
        let (mut found, mut seen) = (Matches::default(), AddressSet::default());
        // For each ancestor: its position in `steps`, and how many of its children have been met.
        let mut ancestors: Vec<(u32, u32)> = Vec::new();
        let mut walk = Walk::uncapped(root);
        while let Some(node) = walk.next() {
            ancestors.truncate(walk.depth());
            let position = found.steps.len() as u32;
            found.steps.push(ancestors.last().copied().unwrap_or_default());
            ancestors.last_mut().into_iter().for_each(|(_, met)| *met += 1);
            ancestors.push((position, 0));
            if !self.is_as_parsed() && !node.is_unique() && !seen.insert(node.address()) {
                walk.skip_children();
                continue;
            }
            let joined = (node.is_text() && !self.is_as_parsed()).then(|| self.origin(node));
            let parts = joined.iter().flatten().flat_map(|origin| origin.parts_of(node));
            let of_parts = parts.filter_map(|part| part.origin.identity(self.parsed()));
            let wanted =
                self.identity(node).into_iter().chain(of_parts).filter(|&id| is_wanted(id));
            found.nodes.extend(wanted.map(|identity| (identity, position)));
        }
        found.nodes.sort_unstable();
        found
    }
}

impl Matches {
    fn paths(&self, identity: Identity) -> Vec<Path> {
        let first = self.nodes.partition_point(|&(own, _)| own < identity);
        let same = self.nodes[first..].iter().take_while(|&&(own, _)| own == identity);
        same.map(|&(_, position)| self.path(position)).collect()
    }

    fn path(&self, mut position: u32) -> Path {
        let mut indexes = Vec::new();
        while position > 0 {
            let (parent, index) = self.steps[position as usize];
            indexes.push(index as usize);
            position = parent;
        }
        indexes.into_iter().rev().collect()
    }
}
