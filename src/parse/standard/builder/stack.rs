//! The stack of open elements, with every search of it answered in constant time.
//!
//! The Standard walks the stack to ask whether an element is in scope, which is quadratic on deep
//! input. Here the open elements of each name form a chain, and each entry knows the nearest
//! boundary of each kind, so the answer is a comparison of two ranks. Entries are linked and not
//! contiguous, because the adoption agency edits the middle of the stack.

use std::ops::{Index, IndexMut};

use ahash::AHashMap;

use super::class::Class;
use crate::parse::drafts::{Arena, DraftId};
use crate::syntax::Tag;

/// A lower-case name, and whether it is outside the HTML namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name(u32);

impl Name {
    #[inline]
    pub(super) const fn html(tag: Tag) -> Name {
        Name((tag as u32) << 1)
    }

    pub(super) const fn foreign(self) -> Name {
        Name(self.0 | 1)
    }

    /// Whether the two are spelled alike, whatever their namespaces.
    #[inline]
    pub(super) fn is_spelled(self, other: Name) -> bool {
        self.foreign() == other.foreign()
    }
}

/// The rank of the nearest element of each kind, at or below an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Nearest {
    pub(super) scope: u32,
    pub(super) special: u32,
    pub(super) list_barrier: u32,
    pub(super) html: u32,
}

impl Nearest {
    #[inline]
    fn through(self, class: Class, rank: u32) -> Nearest {
        Nearest {
            scope: if class.is(Class::SCOPE) { rank } else { self.scope },
            special: if class.is(Class::SPECIAL) { rank } else { self.special },
            list_barrier: if class.is(Class::LIST_BARRIER) { rank } else { self.list_barrier },
            html: if class.is(Class::FOREIGN) { self.html } else { rank },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenElement {
    pub(super) node: DraftId,
    /// Where children go: the element itself, or a template's content.
    pub(super) holder: DraftId,
    pub(super) name: Name,
    /// `Other` outside the HTML namespace.
    pub(super) tag: Tag,
    pub(super) class: Class,
    /// Never falls from one entry to the next above it, and rises at each special element.
    pub(super) rank: u32,
    pub(super) nearest: Nearest,
    /// The holder's depth when it was opened. It stays true for the parts of a table and for
    /// templates, which the adoption agency cannot move while they are open.
    pub(super) depth: u32,
    /// The holder's depth now, less that of the entry below.
    pub(super) rise: i32,
    pub(super) below: u32,
    pub(super) above: u32,
    pub(super) namesake_below: u32,
    namesake_above: u32,
}

#[derive(Debug)]
pub(super) struct Stack {
    /// Entry 0 stands for the root, below everything, and is the answer when there is none.
    entries: Vec<OpenElement>,
    free: Vec<u32>,
    top: u32,
    /// The topmost entry of each [`Name`].
    last: Vec<u32>,
    unlisted_names: AHashMap<Box<str>, Name>,
    /// The depth of the current node's holder.
    pub(super) depth: u32,
    /// How many entries are not [`Class::OPTIONAL_END`].
    pub(super) unfinished: u32,
    pub(super) formatting: u32,
    pub(super) markers: u32,
}

impl Stack {
    pub(super) fn new() -> Self {
        let mut entries = Vec::with_capacity(32);
        entries.push(OpenElement {
            node: Arena::ROOT,
            holder: Arena::ROOT,
            name: Name::html(Tag::Other),
            tag: Tag::Other,
            class: Class::default(),
            rank: 0,
            nearest: Nearest::default(),
            depth: 1,
            rise: 0,
            below: 0,
            above: 0,
            namesake_below: 0,
            namesake_above: 0,
        });
        Self {
            entries,
            free: Vec::with_capacity(32),
            top: 0,
            last: vec![0; 2 * Tag::COUNT],
            unlisted_names: AHashMap::new(),
            depth: 1,
            unfinished: 0,
            formatting: 0,
            markers: 0,
        }
    }

    /// The HTML name for a spelling that has no [`Tag`].
    pub(super) fn intern(&mut self, spelling: &str) -> Name {
        if let Some(&name) = self.unlisted_names.get(spelling) {
            return name;
        }
        let name = Name(self.last.len() as u32);
        self.last.extend([0, 0]);
        self.unlisted_names.insert(spelling.into(), name);
        name
    }

    #[inline]
    pub(super) fn top(&self) -> u32 {
        self.top
    }

    #[inline]
    pub(super) fn current(&self) -> &OpenElement {
        &self[self.top]
    }

    /// The topmost entry called `name`, or 0.
    #[inline]
    pub(super) fn last_named(&self, name: Name) -> u32 {
        self.last[name.0 as usize]
    }

    /// The topmost HTML element with `tag`, or 0.
    #[inline]
    pub(super) fn last(&self, tag: Tag) -> u32 {
        self.last_named(Name::html(tag))
    }

    /// The topmost HTML element with one of `tags`, or 0.
    #[inline]
    pub(super) fn last_of(&self, tags: &[Tag]) -> u32 {
        tags.iter().map(|&tag| self.last(tag)).max_by_key(|&entry| self[entry].rank).unwrap_or(0)
    }

    #[inline]
    pub(super) fn has(&self, tag: Tag) -> bool {
        self.last(tag) != 0
    }

    #[inline]
    pub(super) fn rank(&self, tag: Tag) -> u32 {
        self[self.last(tag)].rank
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#has-an-element-in-scope>
    #[inline]
    pub(super) fn is_in_scope(&self, entry: u32) -> bool {
        entry != 0 && self[entry].rank >= self.current().nearest.scope
    }

    #[inline]
    pub(super) fn in_scope(&self, tag: Tag) -> bool {
        self.is_in_scope(self.last(tag))
    }

    #[inline]
    pub(super) fn in_button_scope(&self, tag: Tag) -> bool {
        self.in_scope(tag) && self.rank(tag) >= self.rank(Tag::Button)
    }

    #[inline]
    pub(super) fn in_list_item_scope(&self, tag: Tag) -> bool {
        self.in_scope(tag) && self.rank(tag) >= self.rank(Tag::Ol).max(self.rank(Tag::Ul))
    }

    #[inline]
    pub(super) fn in_table_scope(&self, tag: Tag) -> bool {
        self.has(tag) && self.rank(tag) >= self.rank(Tag::Table).max(self.rank(Tag::Template))
    }

    /// Opens an element whose children go in `holder`, which lies at `depth`.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        node: DraftId,
        holder: DraftId,
        name: Name,
        tag: Tag,
        class: Class,
        depth: u32,
    ) -> u32 {
        let below = self.current();
        let rank = below.rank + 1;
        let open = OpenElement {
            node,
            holder,
            name,
            tag: if class.is(Class::FOREIGN) { Tag::Other } else { tag },
            class,
            rank,
            nearest: below.nearest.through(class, rank),
            depth,
            rise: depth.wrapping_sub(self.depth) as i32,
            below: self.top,
            above: 0,
            namesake_below: self.last_named(name),
            namesake_above: 0,
        };
        let entry = self.free.pop().unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(entry as usize) {
            Some(vacant) => *vacant = open,
            None => self.entries.push(open),
        }
        self[open.below].above = entry;
        self[open.namesake_below].namesake_above = entry;
        self.last[name.0 as usize] = entry;
        (self.top, self.depth) = (entry, depth);
        self.tally(class, 1);
        entry
    }

    /// Takes the current node off the stack, which must not be empty.
    #[inline(always)]
    pub(super) fn pop(&mut self) {
        let OpenElement { name, class, rise, below, namesake_below, .. } = *self.current();
        self.free.push(self.top);
        self.last[name.0 as usize] = namesake_below;
        self[namesake_below].namesake_above = 0;
        self[below].above = 0;
        (self.top, self.depth) = (below, self.depth.wrapping_add_signed(-rise));
        self.tally(class, -1);
    }

    /// Takes any entry off the stack. Returns how many others it had to visit.
    pub(super) fn remove(&mut self, entry: u32) -> usize {
        if entry == self.top {
            self.pop();
            return 0;
        }
        let OpenElement { class, mut above, .. } = self[entry];
        self.unlink(entry);
        self.free.push(entry);
        self.tally(class, -1);
        // An entry has at most one `form`, `head` or `a` taken from below it that matters here.
        let mut visited = 0;
        while above != 0 {
            let OpenElement { below, class, rank, nearest, .. } = self[above];
            self[above].nearest = self[below].nearest.through(class, rank);
            above = if self[above].nearest == nearest { 0 } else { self[above].above };
            visited += 1;
        }
        visited
    }

    /// Moves a formatting element to just above `block`, which lies above it, and one level deeper.
    pub(super) fn lift(&mut self, entry: u32, block: u32) {
        let OpenElement { name, mut namesake_below, mut namesake_above, .. } = self[entry];
        self.unlink(entry);
        let OpenElement { rank, nearest, above, .. } = self[block];
        while namesake_above != 0 && self[namesake_above].rank < rank {
            (namesake_below, namesake_above) =
                (namesake_above, self[namesake_above].namesake_above);
        }
        self[entry] = OpenElement {
            rank,
            nearest,
            rise: 0,
            below: block,
            above,
            namesake_below,
            namesake_above,
            ..self[entry]
        };
        self[block].above = entry;
        self[namesake_below].namesake_above = entry;
        match above {
            0 => self.top = entry,
            _ => self[above].below = entry,
        }
        match namesake_above {
            0 => self.last[name.0 as usize] = entry,
            _ => self[namesake_above].namesake_below = entry,
        }
        self.set_rise(entry, 1);
    }

    /// Notes that an entry has moved in the tree, and all that is above it has moved along.
    pub(super) fn set_rise(&mut self, entry: u32, rise: i32) {
        self.depth = self.depth.wrapping_add_signed(rise - self[entry].rise);
        self[entry].rise = rise;
    }

    /// Unlinks an entry that is not the top one.
    fn unlink(&mut self, entry: u32) {
        let OpenElement { name, rise, below, above, namesake_below, namesake_above, .. } =
            self[entry];
        self[below].above = above;
        self[above].below = below;
        self[above].rise += rise;
        self[namesake_below].namesake_above = namesake_above;
        match namesake_above {
            0 => self.last[name.0 as usize] = namesake_below,
            _ => self[namesake_above].namesake_below = namesake_below,
        }
    }

    #[inline(always)]
    fn tally(&mut self, class: Class, change: i32) {
        let change_if = |counted: bool| change * i32::from(counted);
        self.unfinished =
            self.unfinished.wrapping_add_signed(change_if(!class.is(Class::OPTIONAL_END)));
        self.formatting =
            self.formatting.wrapping_add_signed(change_if(class.is(Class::FORMATTING)));
        self.markers = self.markers.wrapping_add_signed(change_if(class.is(Class::MARKER)));
    }
}

impl Index<u32> for Stack {
    type Output = OpenElement;

    #[inline]
    fn index(&self, entry: u32) -> &OpenElement {
        #[cfg(test)]
        super::scale::count_look();
        &self.entries[entry as usize]
    }
}

impl IndexMut<u32> for Stack {
    #[inline]
    fn index_mut(&mut self, entry: u32) -> &mut OpenElement {
        #[cfg(test)]
        super::scale::count_look();
        &mut self.entries[entry as usize]
    }
}
