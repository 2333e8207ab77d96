//! Skips the children that two lists begin and end with in common, in trees that share no node.
//!
//! Versions of one page have those in common by pointer. For two parses, a plain comparison finds
//! them several times as fast as their digests would, and keeps nothing for them.

use ahash::AHashSet;

use super::items::Item;
use super::{NEW, OLD};
use crate::tree::{Address, Node};

#[derive(Default)]
pub(super) struct EqualEnds {
    /// The pairs above each difference that has been met. Without them, the way down to it would be
    /// walked again at every level.
    unequal: AHashSet<[Address; 2]>,
}

impl EqualEnds {
    /// Takes the equal ends off `rows`, which have one child in each item. Gives how many began them.
    pub(super) fn trim(&mut self, rows: &mut [Vec<Item<'_>>; 2]) -> usize {
        let mut is_equal = |(old, new): &(&Item<'_>, &Item<'_>)| self.is_equal(old.node, new.node);
        let head = rows[OLD].iter().zip(&rows[NEW]).take_while(&mut is_equal).count();
        let [old, new] = rows.each_ref().map(|row| row[head..].iter().rev());
        let tail = old.zip(new).take_while(&mut is_equal).count();
        for row in rows {
            row.truncate(row.len() - tail);
            row.drain(..head);
        }
        head
    }

    fn is_equal(&mut self, old: &Node, new: &Node) -> bool {
        if self.unequal.contains(&[old.address(), new.address()]) {
            return false;
        }
        let Some(above) = old.way_to_difference(new) else { return true };
        self.unequal.extend(above.map(|pair| pair.map(Node::address)));
        false
    }
}
