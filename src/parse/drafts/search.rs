//! Finding elements in some [`Drafts`] by their tags.

use std::ops::Range;

use super::arena::Draft;
use super::{Arena, Content, DraftId, Drafts, TagToken};
use crate::provenance::Flags;
use crate::syntax::{Tag, scan};

/// What a search needs to know of all the drafts, in few bytes.
pub(super) struct Index {
    /// For each draft, which [summary bit](Tag::summary_bit) its tag has.
    bits: Vec<u8>,
    /// All the elements, each after those inside it. It is needed only if the parser moved something,
    /// since it otherwise made them in the order of the tree.
    in_order: Option<Vec<DraftId>>,
}

/// In [`Index::bits`], any draft but an element.
const NO_BIT: u8 = u8::MAX;

impl Index {
    fn of(arena: &Arena) -> Index {
        let mut has_moved = false;
        let bit = |draft: &Draft| {
            // The `html` element of a fragment is in no tree, and a `selectedcontent` is filled late.
            let Content::Element(TagToken { tag, .. }, _) = draft.content else { return NO_BIT };
            has_moved |= draft.flags.has(Flags::DISTURBED)
                | draft.parent.is_none()
                | (tag == Tag::Selectedcontent);
            tag.summary_index()
        };
        let bits: Vec<u8> = arena.all().iter().map(bit).collect();
        let elements = arena.post_order(Arena::ROOT).filter(|id| bits[id.index()] != NO_BIT);
        let in_order = has_moved.then(|| elements.collect());
        Index { bits, in_order }
    }
}

impl Drafts {
    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.arena))
    }

    /// The elements whose tags have one of the [summary bits](Tag::summary_bit) in `names`, each after those
    /// inside it.
    pub(crate) fn elements(&self, names: u64) -> Vec<DraftId> {
        let Index { bits, in_order } = self.index();
        let is_wanted = |id: &DraftId| names.unbounded_shr(bits[id.index()].into()) & 1 == 1;
        if let Some(all) = in_order {
            return all.iter().copied().filter(is_wanted).collect();
        }
        // Each waits in `open` until one comes that is not inside it.
        let (mut found, mut open) = (Vec::with_capacity(bits.len() / 8), Vec::new());
        let mut add = |id: DraftId| {
            while let Some(outer) = open.pop_if(|outer| !self.is_inside(id, *outer)) {
                found.push(outer);
            }
            open.push(id);
        };
        match few_bits(names) {
            Some(wanted) => scan::for_each(bits, wanted, |index| add(DraftId::at(index))),
            None => (0..bits.len()).map(DraftId::at).filter(is_wanted).for_each(add),
        }
        found.extend(open.into_iter().rev());
        debug_assert!(
            self.arena.post_order(Arena::ROOT).filter(is_wanted).eq(found.iter().copied())
        );
        found
    }

    /// Whether `inner` lies in `outer`.
    #[inline]
    pub(crate) fn is_inside(&self, inner: DraftId, outer: DraftId) -> bool {
        let has_moved = self.index().in_order.is_some();
        self.way_up(inner).take_while(|&id| has_moved || id >= outer).any(|id| id == outer)
    }

    /// The nearest element around `id`.
    pub(crate) fn parent_element(&self, id: DraftId) -> Option<DraftId> {
        self.way_up(id).skip(1).find(|&it| matches!(self.arena[it].content, Content::Element(..)))
    }

    /// The text of each script and style sheet of HTML.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = Range<usize>> {
        let found = self.elements(Tag::Script.summary_bit() | Tag::Style.summary_bit());
        let in_html = found.into_iter().filter(|&id| self.element(id).is_html());
        in_html.filter_map(|id| Some(self.arena[self.arena[id].first_child?].span.range()))
    }
}

/// Which bits `set` has, if that is no more than four. The rest of the list is a bit that no tag has.
fn few_bits(mut set: u64) -> Option<[u8; 4]> {
    let bits = [(); 4].map(|()| {
        let lowest = set.trailing_zeros() as u8;
        set &= set.wrapping_sub(1);
        lowest
    });
    (set == 0).then_some(bits)
}
