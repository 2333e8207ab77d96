//! The list of active formatting elements, indexed so that no operation scans it:
//! <https://html.spec.whatwg.org/multipage/parsing.html#list-of-active-formatting-elements>.
//!
//! Markers are not entries. Each entry notes how many markers come before it.

use std::hash::{BuildHasher, Hash};
use std::ops::{Index, IndexMut};

use ahash::AHashMap;

use super::TreeBuilder;
use crate::parse::drafts::{Arena, DraftId};
use crate::parse::standard::tokenizer::TagToken;
use crate::provenance::{ByteRange, Flags};
use crate::syntax::Tag;

#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    pub(super) node: DraftId,
    /// The start tag, from which every copy's span begins.
    pub(super) span: ByteRange,
    tag: Tag,
    markers: u32,
    /// Whether the entry is in [`FormattingList::likenesses`].
    indexed: bool,
    removed: bool,
    pub(super) previous: u32,
    pub(super) next: u32,
    previous_namesake: u32,
    next_namesake: u32,
}

#[derive(Debug)]
pub(super) struct FormattingList {
    /// A ring through entry 0, which stands for "none".
    entries: Vec<Listed>,
    last_by_tag: [u32; Tag::COUNT],
    /// Entries by a hash of their tag, attributes and markers, oldest first. They are only
    /// entered once a fourth of their tag arrives, which on most pages is never.
    likenesses: AHashMap<u64, Vec<u32>>,
    pub(super) markers: u32,
    pub(super) len: u32,
}

/// How many identical entries may follow the last marker.
pub(super) const ARK: usize = 3;

impl FormattingList {
    pub(super) fn new() -> Self {
        let none = Listed {
            node: Arena::ROOT,
            span: ByteRange::default(),
            tag: Tag::Other,
            markers: u32::MAX,
            indexed: true,
            removed: true,
            previous: 0,
            next: 0,
            previous_namesake: 0,
            next_namesake: 0,
        };
        let last_by_tag = [0; Tag::COUNT];
        Self { entries: vec![none], last_by_tag, likenesses: AHashMap::new(), markers: 0, len: 0 }
    }

    /// `entry` if it comes after the last marker.
    #[inline]
    pub(super) fn unmarked(&self, entry: u32) -> Option<u32> {
        (self[entry].markers == self.markers).then_some(entry)
    }

    /// The last entry, if it comes after the last marker.
    #[inline]
    pub(super) fn last(&self) -> Option<u32> {
        self.unmarked(self[0].previous)
    }

    /// The last entry with `tag`, if it comes after the last marker.
    #[inline]
    pub(super) fn last_with(&self, tag: Tag) -> Option<u32> {
        self.unmarked(self.last_by_tag[tag as usize])
    }

    /// The entries with `tag` after the last marker, last first.
    fn namesakes(&self, tag: Tag) -> impl Iterator<Item = u32> {
        std::iter::successors(self.last_with(tag), |&entry| {
            self.unmarked(self[entry].previous_namesake)
        })
    }

    #[inline]
    fn push(&mut self, node: DraftId, tag: Tag, span: ByteRange) -> u32 {
        let entry = self.entries.len() as u32;
        let previous_namesake = std::mem::replace(&mut self.last_by_tag[tag as usize], entry);
        let (markers, indexed, removed) = (self.markers, false, false);
        self.entries.push(Listed {
            node,
            span,
            tag,
            markers,
            indexed,
            removed,
            previous_namesake,
            next_namesake: 0,
            ..self[0]
        });
        self[previous_namesake].next_namesake = entry;
        self.link_after(entry, self[0].previous);
        self.len += 1;
        entry
    }

    #[inline]
    fn remove(&mut self, entry: u32) {
        let Listed { tag, indexed, previous_namesake, next_namesake, .. } = self[entry];
        self.unlink(entry);
        self[previous_namesake].next_namesake = next_namesake;
        match next_namesake {
            0 => self.last_by_tag[tag as usize] = previous_namesake,
            _ => self[next_namesake].previous_namesake = previous_namesake,
        }
        self[entry].removed = true;
        self.len -= 1;
        if !indexed && entry as usize + 1 == self.entries.len() {
            self.entries.pop();
        }
    }

    /// Moves the last entry of its tag to just after the later entry `bookmark`.
    pub(super) fn move_after(&mut self, entry: u32, bookmark: u32) {
        self.unlink(entry);
        self.link_after(entry, bookmark);
    }

    #[inline]
    fn unlink(&mut self, entry: u32) {
        let Listed { previous, next, .. } = self[entry];
        self[previous].next = next;
        self[next].previous = previous;
    }

    #[inline]
    fn link_after(&mut self, entry: u32, previous: u32) {
        let next = std::mem::replace(&mut self[previous].next, entry);
        self[next].previous = entry;
        (self[entry].previous, self[entry].next) = (previous, next);
    }
}

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#push-onto-the-list-of-active-formatting-elements>
    #[inline]
    pub(super) fn list(&mut self, element: DraftId, tag: Tag, span: ByteRange) {
        let entry = self.formatting.push(element, tag, span);
        self.arena[element].listed = entry;
        if self.formatting.len as usize > ARK && self.formatting.namesakes(tag).nth(ARK).is_some() {
            self.apply_noahs_ark(entry, tag);
        }
    }

    #[cold]
    fn apply_noahs_ark(&mut self, newest: u32, tag: Tag) {
        self.compares_formatting = true;
        let list = &self.formatting;
        let unindexed: Vec<u32> =
            list.namesakes(tag).take_while(|&entry| !list[entry].indexed).collect();
        let mut likeness = 0;
        for entry in unindexed.into_iter().rev() {
            likeness = self.hash((tag, self.formatting.markers, self.sorted_attributes(entry)));
            self.formatting.likenesses.entry(likeness).or_default().push(entry);
            self.formatting[entry].indexed = true;
        }
        let FormattingList { likenesses, entries, markers, .. } = &mut self.formatting;
        let bucket = likenesses.entry(likeness).or_default();
        bucket.retain(|&entry| !entries[entry as usize].removed);
        if bucket.len() <= ARK {
            return;
        }
        // Equal hashes are not yet proof.
        let is_candidate = |&entry: &u32| {
            (entries[entry as usize].tag, entries[entry as usize].markers) == (tag, *markers)
        };
        let mut alike: Vec<u32> = bucket.iter().copied().filter(is_candidate).collect();
        let attributes = self.sorted_attributes(newest);
        alike.retain(|&entry| self.sorted_attributes(entry) == attributes);
        if alike.len() > ARK {
            let oldest = self.formatting[alike[0]].node;
            self.arena[oldest].flags |= Flags::DISTURBED;
            self.unlist(oldest);
        }
    }

    fn hash(&self, value: impl Hash) -> u64 {
        BuildHasher::hash_one(self.formatting.likenesses.hasher(), value)
    }

    fn sorted_attributes(&self, entry: u32) -> Vec<(&str, &str)> {
        let token: &TagToken = self.arena.token(self.formatting[entry].node);
        let mut attributes: Vec<_> = self.attributes(token).collect();
        attributes.sort_unstable();
        attributes
    }

    /// Takes `element` out of the list, if it is there.
    #[inline]
    pub(super) fn unlist(&mut self, element: DraftId) {
        match std::mem::take(&mut self.arena[element].listed) {
            0 => {}
            entry => self.formatting.remove(entry),
        }
    }

    /// Lets `copy` take the place of the element in `entry`.
    pub(super) fn relist(&mut self, entry: u32, copy: DraftId) {
        let old = std::mem::replace(&mut self.formatting[entry].node, copy);
        self.arena[old].listed = 0;
        self.arena[copy].listed = entry;
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#clear-the-list-of-active-formatting-elements-up-to-the-last-marker>
    pub(super) fn clear_formatting_to_marker(&mut self) {
        while let Some(entry) = self.formatting.last() {
            self.unlist(self.formatting[entry].node);
        }
        self.formatting.markers = self.formatting.markers.saturating_sub(1);
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#reconstruct-the-active-formatting-elements>
    #[inline]
    pub(super) fn reconstruct_formatting(&mut self) {
        if let Some(last) = self.formatting.last().filter(|&last| self.is_closed(last)) {
            self.reopen_through(last);
        }
    }

    #[inline]
    fn is_closed(&self, entry: u32) -> bool {
        self.arena[self.formatting[entry].node].open == 0
    }

    #[cold]
    fn reopen_through(&mut self, last: u32) {
        let earlier = |&entry: &u32| self.formatting.unmarked(self.formatting[entry].previous);
        let closed =
            std::iter::successors(Some(last), earlier).take_while(|&entry| self.is_closed(entry));
        let mut entry = closed.last().unwrap_or(last);
        while entry != 0 && !self.meter.has_failed() {
            let place = self.place();
            let copy = self.copy_formatting(entry);
            self.put(copy, place);
            let tag = self.formatting[entry].tag;
            self.open_html(copy, tag, place.depth);
            entry = self.formatting[entry].next;
        }
    }
}

impl Index<u32> for FormattingList {
    type Output = Listed;

    #[inline]
    fn index(&self, entry: u32) -> &Listed {
        #[cfg(test)]
        super::scale::count_look();
        &self.entries[entry as usize]
    }
}

impl IndexMut<u32> for FormattingList {
    #[inline]
    fn index_mut(&mut self, entry: u32) -> &mut Listed {
        #[cfg(test)]
        super::scale::count_look();
        &mut self.entries[entry as usize]
    }
}
