//! The numbers by which the data model names nodes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A node's number in one parse. The root is 1, and the others count up from 2 with children
/// before their parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl NodeId {
    pub(crate) const ROOT: NodeId = NodeId(1);

    /// The id numbered `number`. Only a tree that shares its nodes has too many.
    pub(crate) fn at(number: usize) -> NodeId {
        NodeId(number.try_into().unwrap_or(u32::MAX))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
