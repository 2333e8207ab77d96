//! The page as two flat lists: its nodes in document order, and its passages of text.
//!
//! A parent comes before its children, so the later steps are plain loops: backwards to add up
//! what lies below each node, and forwards to hand down what lies above it.

use std::ops::Range;

use crate::syntax::{Tag, TagSet, collapse_space};
use crate::tree::Node;

pub(super) const HEADINGS: TagSet = TagSet::named(&["h1", "h2", "h3", "h4", "h5", "h6"]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing here or below can be content. Its descendants have no entries.
    Unread,
    /// Text that is all whitespace.
    Blank,
    /// Other text, or an element that has a substitute.
    Text,
    /// An `img`, a `noscript` that stands in for one, or a frame or player.
    Image,
    Inline,
    Block,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) node: &'a Node,
    pub(super) tag: Tag,
    pub(super) kind: Kind,
    /// The root is its own parent.
    pub(super) parent: usize,
    /// The index after its last descendant.
    pub(super) end: usize,
}

/// The text between two block boundaries, or between blank lines made of `br`.
#[derive(Clone, Default)]
pub(super) struct Passage {
    /// From its first text to its last.
    pub(super) entries: Range<usize>,
    /// The nearest block around it, and the nearest element of any kind around all of it.
    pub(super) block: usize,
    pub(super) holder: usize,
    pub(super) depth: usize,
    /// How much it says, in letters of English or their like, and how much of that is in links.
    pub(super) length: usize,
    pub(super) linked: usize,
    /// How many links it has, and the index of the last one's URL.
    pub(super) links: usize,
    pub(super) link: Option<usize>,
    pub(super) ends_sentence: bool,
    /// Whether it has code or a formula, which say much in few characters.
    pub(super) is_technical: bool,
    /// Whether it is a heading that reads like code, such as a function's signature.
    pub(super) is_signature: bool,
    pub(super) within: Within,
}

/// Some of the elements around a passage.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    pub(super) heading: bool,
    pub(super) pre: bool,
    pub(super) item: bool,
    pub(super) quote: bool,
    /// The entry of the nearest table cell.
    pub(super) cell: Option<usize>,
}

impl Passage {
    /// Whether it is links with little text around them.
    pub(super) fn is_links(&self) -> bool {
        let plain = self.length - self.linked;
        !self.within.pre
            && !self.is_signature
            && self.linked > 2 * plain
            && (plain < 40 || !self.ends_sentence)
    }

    /// Whether it reads as a paragraph of an article might.
    pub(super) fn is_prose(&self) -> bool {
        let enough = if self.ends_sentence { 40 } else { 120 };
        self.within.pre || (self.length >= enough && !self.within.heading && !self.is_links())
    }
}

#[derive(Default)]
pub(super) struct FlatPage<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) passages: Vec<Passage>,
    /// The URL of each link.
    pub(super) urls: Vec<&'a str>,
    /// The elements that may say something about the page.
    pub(super) declarations: Vec<&'a Node>,
    /// The entries that are written as something else, in order; see [`substitutes`](super::substitutes).
    pub(super) substitutes: Vec<(usize, Node)>,
    pub(super) noscripts: Vec<&'a Node>,
    pub(super) may_have_footnotes: bool,
}

impl<'a> FlatPage<'a> {
    /// Whether the entry at `outer` is the one at `inner` or lies around it.
    pub(super) fn encloses(&self, outer: usize, inner: usize) -> bool {
        self.below(outer).contains(&inner)
    }

    /// The entry at `index` and its descendants.
    pub(super) fn below(&self, index: usize) -> Range<usize> {
        index..self.entries[index].end
    }

    /// Where the last link in `passage` leads.
    pub(super) fn url(&self, passage: &Passage) -> Option<&'a str> {
        passage.link.map(|link| self.urls[link])
    }

    /// The entry at `index`, then its ancestors up to the root.
    pub(super) fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| (at > 0).then(|| self.entries[at].parent))
    }

    /// The indexes of the passages that start among `entries`.
    pub(super) fn passages_in(&self, entries: Range<usize>) -> Range<usize> {
        let at = |entry| self.passages.partition_point(|passage| passage.entries.start < entry);
        at(entries.start)..at(entries.end)
    }

    /// What tells `passage` from others well enough: its length and its first text.
    pub(super) fn key(&self, passage: &Passage) -> (usize, &'a str) {
        let first = self.entries[passage.entries.start].node.as_text();
        (passage.length, first.unwrap_or_default().trim_ascii())
    }

    /// The text of `entries`, with its whitespace collapsed.
    pub(super) fn text(&self, entries: Range<usize>) -> String {
        let pieces = self.entries[entries].iter().map(|entry| match entry.node.as_text() {
            None if entry.tag == Tag::Br || entry.kind == Kind::Block => " ",
            text => text.unwrap_or_default(),
        });
        collapse_space(&pieces.collect::<String>())
    }
}
