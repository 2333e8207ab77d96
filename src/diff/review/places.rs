//! Keeps items at their numbers and cells in their columns, though a redline puts back what was
//! removed from their list or table.

use super::grid;
use super::redline::MARK;
use crate::diff::{NEW, OLD};
use crate::render::conventions::numbering::Numbering;
use crate::syntax::Tag;
use crate::tree::{AddressMap, Node};

#[derive(Default)]
pub(super) struct Places<'a> {
    /// The old form of each item and cell that is in both versions. The marked form is held so that
    /// no other node can take its address.
    compared: AddressMap<(Node, &'a Node)>,
}

impl<'a> Places<'a> {
    /// Takes a `marked` element that was `old`, once its children are whole, and gives its final form.
    pub(super) fn settle(&mut self, marked: Node, old: &'a Node) -> Node {
        match marked.tag() {
            Tag::Li | Tag::Td | Tag::Th => {
                self.compared.insert(marked.address(), (marked.clone(), old));
                marked
            }
            Tag::Ol if marked.children().iter().any(is_removed) => self.renumbered(&marked, old),
            Tag::Table => grid::aligned(&marked, self).unwrap_or(marked),
            _ => marked,
        }
    }

    /// An item, a row or a cell of the redline as each version has it, if it does.
    pub(super) fn versions<'n>(&'n self, marked: &'n Node) -> [Option<&'n Node>; 2] {
        let is_inserted = matches!(marked.attribute(MARK), Some("inserted" | "moved-here"));
        let old = self.compared.get(&marked.address()).map_or(marked, |(_, old)| old);
        [Some(old).filter(|_| !is_inserted), Some(marked).filter(|_| !is_removed(marked))]
    }

    /// `list` with a `value` on each item that would otherwise show another number than it has in
    /// the new version or, if it was removed, than it had in the `old`.
    fn renumbered(&self, list: &Node, old: &Node) -> Node {
        let new = list.with_children(list.children().iter().filter(|item| !is_removed(item)));
        let mut numberings = [old, &new].map(Numbering::of);
        let mut shown = Numbering::of(list);
        let numbered = |item: &Node| {
            if item.tag() != Tag::Li {
                return item.clone();
            }
            let versions = self.versions(item);
            let [old, new] = [OLD, NEW].map(|side| Some(numberings[side].number(versions[side]?)));
            let wrong = new.or(old).filter(|&number| number != shown.number(item));
            let Some(number) = wrong else { return item.clone() };
            let item = item.with_attribute("value", number.to_string());
            // The next item counts on from this one.
            shown.number(&item);
            item
        };
        list.with_children(Vec::from_iter(list.children().iter().map(numbered)))
    }
}

pub(super) fn is_removed(marked: &Node) -> bool {
    matches!(marked.attribute(MARK), Some("removed" | "moved-away"))
}
