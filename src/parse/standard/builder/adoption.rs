//! The adoption agency, which mends misnested formatting elements:
//! <https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm>.

use super::TreeBuilder;
use super::class::Class;
use super::stack::Name;
use crate::parse::drafts::{Content, DraftId};
use crate::provenance::Flags;
use crate::syntax::Tag;
use crate::tree::Space;

const OUTER_ROUNDS: usize = 8;
/// How many formatting elements below the furthest block are copied, and not dropped.
const INNER_COPIES: usize = 3;

impl TreeBuilder<'_> {
    #[inline]
    pub(super) fn adoption_agency(&mut self, subject: Tag) {
        let current = self.stack.current();
        let (node, listed) = (current.node, self.arena[current.node].listed);
        if current.tag == subject
            && (listed == 0 || self.formatting.last_with(subject) == Some(listed))
        {
            self.pop();
            self.unlist(node);
        } else {
            self.mend(subject);
        }
    }

    #[inline(never)]
    fn mend(&mut self, subject: Tag) {
        for _ in 0..OUTER_ROUNDS {
            let Some(listed) = self.formatting.last_with(subject) else {
                return self.any_other_end_tag(Name::html(subject));
            };
            let element = self.formatting[listed].node;
            let entry = self.arena[element].open;
            if entry != self.stack.top() {
                self.error();
            }
            if entry == 0 {
                return self.unlist(element);
            }
            if !self.stack.is_in_scope(entry) {
                return;
            }
            let Some(block) = self.furthest_block(entry) else {
                self.pop_through(entry);
                return self.unlist(element);
            };
            self.adopt(entry, listed, block);
        }
    }

    /// The first special element above `entry`. Nearly all that this passes is then closed.
    fn furthest_block(&mut self, mut entry: u32) -> Option<u32> {
        while entry != 0 && !self.stack[entry].class.is(Class::SPECIAL) {
            entry = self.stack[entry].above;
            self.meter.step(1);
        }
        (entry != 0).then_some(entry)
    }

    /// One round: `block` leaves the formatting element, and gets a copy of it around its children.
    fn adopt(&mut self, formatting: u32, listed: u32, block: u32) {
        let block_node = self.stack[block].node;
        self.arena[block_node].flags |= Flags::DISTURBED;
        let mut bookmark = None;
        let mut last = block;
        for passed in 0.. {
            let entry = self.stack[last].below;
            if entry == formatting {
                break;
            }
            let node = self.stack[entry].node;
            self.arena[node].flags |= Flags::CUT_SHORT | Flags::DISTURBED;
            if passed >= INNER_COPIES {
                self.unlist(node);
            }
            match self.arena[node].listed {
                0 => self.drop_open(entry),
                its_entry => {
                    let copy = self.replace_with_copy(entry, its_entry);
                    bookmark = bookmark.or(Some(its_entry));
                    self.arena.move_to(self.stack[last].node, copy);
                    self.stack.set_rise(last, 1);
                    last = entry;
                }
            }
        }

        let ancestor = self.stack[formatting].below;
        let depth = self.stack[ancestor].depth;
        let last_node = self.stack[last].node;
        self.arena.detach(last_node);
        let place = self.place_in(ancestor, depth);
        self.arena.attach(last_node, place.parent, place.next);

        let old = self.stack[formatting].node;
        self.arena[old].flags |= Flags::CUT_SHORT | Flags::DISTURBED;
        let copy = self.replace_with_copy(formatting, listed);
        while let Some(child) = self.arena[block_node].first_child {
            self.arena.move_to(child, copy);
            self.meter.step(1);
        }
        self.arena.attach(copy, block_node, None);
        if let Some(bookmark) = bookmark {
            self.formatting.move_after(listed, bookmark);
        }
        self.stack.lift(formatting, block);
        self.stack.set_rise(last, place.depth.wrapping_sub(depth) as i32);
    }

    /// Puts a new copy of a formatting element in its place in both the stack and the list.
    fn replace_with_copy(&mut self, entry: u32, listed: u32) -> DraftId {
        let copy = self.copy_formatting(listed);
        let open = &mut self.stack[entry];
        self.arena[open.node].open = 0;
        (open.node, open.holder) = (copy, copy);
        self.arena[copy].open = entry;
        self.arena[copy].flags |= Flags::DISTURBED;
        copy
    }

    /// Makes a new element for the token of a listed one, and lists it instead.
    pub(super) fn copy_formatting(&mut self, listed: u32) -> DraftId {
        let original = self.formatting[listed];
        let content = Content::Element(*self.arena.token(original.node), Space::Html);
        let copy = self.create_copy(content, Some(original.span));
        self.arena[copy].flags |= Flags::COPY;
        self.copied_tags.push(original.span.start as usize);
        self.relist(listed, copy);
        copy
    }
}
