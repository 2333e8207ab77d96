//! Naming one occurrence of a node by the indexes that lead to it from the root.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Node, walk_nodes};

/// The way from a root down to a node, as an index among the children at each level.
///
/// A path belongs to one version: an edit may shift the node that it names. Paths sort in document
/// order, and print as `/1/0`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Path(Vec<usize>);

impl Path {
    /// The empty path, which names the root.
    pub const fn root() -> Path {
        Path(Vec::new())
    }

    /// The indexes, from the root down.
    pub fn indexes(&self) -> &[usize] {
        &self.0
    }

    /// The path of this node's child at `index`.
    #[must_use]
    pub fn child(&self, index: usize) -> Path {
        self.0.iter().copied().chain([index]).collect()
    }

    /// The path of this node's parent; `None` for the root.
    pub fn parent(&self) -> Option<Path> {
        self.0.split_last().map(|(_, above)| above.into())
    }

    /// Whether this path names `ancestor` or something below it.
    pub fn starts_with(&self, ancestor: &Path) -> bool {
        self.0.starts_with(&ancestor.0)
    }
}

impl FromIterator<usize> for Path {
    fn from_iter<I: IntoIterator<Item = usize>>(indexes: I) -> Path {
        Path(indexes.into_iter().collect())
    }
}

impl From<Vec<usize>> for Path {
    fn from(indexes: Vec<usize>) -> Path {
        Path(indexes)
    }
}

impl From<&[usize]> for Path {
    fn from(indexes: &[usize]) -> Path {
        Path(indexes.to_vec())
    }
}

impl<const N: usize> From<[usize; N]> for Path {
    fn from(indexes: [usize; N]) -> Path {
        Path(indexes.to_vec())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("/");
        }
        self.0.iter().try_for_each(|index| write!(f, "/{index}"))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Path({self})")
    }
}

impl Node {
    /// The node that `path` leads to from here.
    pub fn get(&self, path: &Path) -> Option<&Node> {
        path.0.iter().try_fold(self, |node, &index| node.children().get(index))
    }

    /// This tree with `change` made to the node at `path`; as it is if there is none.
    pub(crate) fn with_changed(&self, path: &Path, change: impl FnOnce(&Node) -> Node) -> Node {
        let mut way_down = Vec::with_capacity(path.indexes().len());
        let target = path.indexes().iter().try_fold(self, |parent, &index| {
            way_down.push((parent, index));
            parent.children().get(index)
        });
        let Some(target) = target else { return self.clone() };
        let rebuild = |child, (parent, index): (&Node, usize)| {
            parent.splice_children(index..index + 1, [child])
        };
        way_down.into_iter().rfold(change(target), rebuild)
    }

    /// The path to the first occurrence of this very node. It may walk the whole tree.
    pub fn path_of(&self, node: &Node) -> Option<Path> {
        let may_hold = |other: &Node| {
            other.height() >= node.height() && node.name_summary() & !other.name_summary() == 0
        };
        self.find_path(|other| Node::ptr_eq(other, node), may_hold)
    }

    /// The path to the first node that is `wanted`, looking only inside nodes that `may_hold` it.
    pub(crate) fn find_path(
        &self,
        mut wanted: impl FnMut(&Node) -> bool,
        may_hold: impl Fn(&Node) -> bool,
    ) -> Option<Path> {
        let mut indexes: Vec<usize> = Vec::new();
        let mut walk = walk_nodes(self);
        while let Some(node) = walk.next() {
            if walk.depth() > indexes.len() {
                indexes.push(0);
            } else if let Some(last) = walk.depth().checked_sub(1) {
                indexes.truncate(last + 1);
                indexes[last] += 1;
            }
            if wanted(node) {
                return Some(Path(indexes));
            }
            if !may_hold(node) {
                walk.skip_children();
            }
        }
        None
    }
}
