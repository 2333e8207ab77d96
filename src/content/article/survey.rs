//! The page as two flat lists: its nodes in document order, and its passages of text.
//!
//! A parent comes before its children, so the later steps are plain loops: backwards to add up
//! what lies below each node, and forwards to hand down what lies above it.

use std::ops::Range;

use super::images;
use crate::content::sanitize::floor::UNSAFE;
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet, collapse_space, is_blank, words};
use crate::tree::{Category, Edge, Node, Traverse};

pub(super) const HEADINGS: TagSet = TagSet::named(&["h1", "h2", "h3", "h4", "h5", "h6"]);

const BLOCKS: TagSet = BLOCK.union(TagSet::named(&["body", "head", "html", "listing", "xmp"]));

/// Elements with nothing to read in them, beside those that the sanitizer removes.
#[rustfmt::skip]
const UNREAD: TagSet = TagSet::named(&[
    "audio", "canvas", "datalist", "label", "map", "noembed", "noframes", "title", "video",
]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing here or below can be content. Its descendants have no entries.
    Unread,
    /// Text that is all whitespace.
    Blank,
    /// Other text, or a formula.
    Text,
    /// An `img`, or a `noscript` that stands in for one.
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
    /// Its [`length`], and how much of that is in links.
    pub(super) length: usize,
    pub(super) linked: usize,
    /// How many links it has, and the index of the last one's URL.
    pub(super) links: usize,
    pub(super) link: Option<usize>,
    pub(super) ends_sentence: bool,
    /// Whether it has code or a formula, which say much in few characters.
    pub(super) is_technical: bool,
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
        !self.within.pre && self.linked > 2 * plain && (plain < 40 || !self.ends_sentence)
    }

    /// Whether it reads as a paragraph of an article might.
    pub(super) fn is_prose(&self) -> bool {
        let enough = if self.ends_sentence { 40 } else { 120 };
        self.within.pre || (self.length >= enough && !self.within.heading && !self.is_links())
    }
}

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) passages: Vec<Passage>,
    /// The URL of each link.
    pub(super) urls: Vec<&'a str>,
    /// The elements that may say something about the page.
    pub(super) declarations: Vec<&'a Node>,
}

/// An open element.
#[derive(Clone, Copy, Default)]
struct Open {
    entry: usize,
    block: usize,
    block_depth: usize,
    link: Option<usize>,
    /// The outermost `pre` or `code`.
    code: Option<usize>,
    within: Within,
}

#[derive(Default)]
struct Surveyor<'a> {
    survey: Survey<'a>,
    open: Vec<Open>,
    passage: Option<Passage>,
    /// The fewest elements that were open at any time since the passage began.
    fewest_open: usize,
    last_text: &'a str,
    after_break: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn of(root: &'a Node) -> Survey<'a> {
        let mut surveyor = Surveyor::default();
        // Shared subtrees can make the count absurd, so it is only a start.
        surveyor.survey.entries.reserve(root.expanded_nodes().min(1 << 20));
        let mut traverse = Traverse::new(root);
        while let Some(edge) = traverse.next() {
            match edge {
                Edge::Open(node) if surveyor.open(node) => {}
                Edge::Open(_) => {
                    traverse.skip_children();
                    traverse.next();
                }
                Edge::Close(_) => surveyor.close(),
            }
        }
        surveyor.survey
    }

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

    /// The text of `entries`, with its whitespace collapsed.
    pub(super) fn text(&self, entries: Range<usize>) -> String {
        let pieces = self.entries[entries].iter().map(|entry| match entry.node.as_text() {
            None if entry.tag == Tag::Br || entry.kind == Kind::Block => " ",
            text => text.unwrap_or_default(),
        });
        collapse_space(&pieces.collect::<String>())
    }
}

impl<'a> Surveyor<'a> {
    /// Adds an entry for `node`, and returns whether its children are to have entries too.
    #[inline]
    fn open(&mut self, node: &'a Node) -> bool {
        let index = self.survey.entries.len();
        let outer = self.open.last().copied().unwrap_or_default();
        let tag = node.tag();
        let kind = match node.as_text() {
            Some(text) => self.text(text, index, outer),
            None => self.kind_of(node, index, outer),
        };
        self.survey.entries.push(Entry { node, tag, kind, parent: outer.entry, end: index + 1 });
        if !matches!(kind, Kind::Inline | Kind::Block) {
            return false;
        }

        let mut inner = Open { entry: index, ..outer };
        if kind == Kind::Block {
            self.end_passage();
            (inner.block, inner.block_depth) = (index, self.open.len());
        }
        match tag {
            Tag::A => {
                if let Some(url) = node.attribute("href") {
                    inner.link = Some(self.survey.urls.len());
                    self.survey.urls.push(url);
                }
            }
            Tag::Br if std::mem::replace(&mut self.after_break, true) => self.end_passage(),
            Tag::Pre | Tag::Listing | Tag::Xmp => inner.within.pre = true,
            Tag::Li | Tag::Dt | Tag::Dd => inner.within.item = true,
            Tag::Blockquote => inner.within.quote = true,
            Tag::Td | Tag::Th | Tag::Caption => inner.within.cell = Some(index),
            // A heading that was left unclosed does not make headings of the paragraphs after it.
            Tag::P => inner.within.heading = false,
            _ => inner.within.heading |= HEADINGS.contains(tag),
        }
        if matches!(tag, Tag::Pre | Tag::Code) {
            inner.code.get_or_insert(index);
        }
        self.open.push(inner);
        true
    }

    #[inline]
    fn close(&mut self) {
        let Some(Open { entry, block, .. }) = self.open.pop() else { return };
        self.survey.entries[entry].end = self.survey.entries.len();
        self.fewest_open = self.fewest_open.min(self.open.len());
        if block == entry {
            self.end_passage();
        }
    }

    #[inline]
    fn kind_of(&mut self, node: &'a Node, index: usize, outer: Open) -> Kind {
        let tag = node.tag();
        if matches!(tag, Tag::Base | Tag::Html | Tag::Link | Tag::Meta | Tag::Script | Tag::Title) {
            self.survey.declarations.push(node);
        }
        match (node.category(), tag) {
            (Category::Document, _) => Kind::Block,
            (Category::Element, Tag::Img) => Kind::Image,
            (Category::Element, Tag::Noscript) if images::may_stand_in(node) => Kind::Image,
            (Category::Element, Tag::Math) => {
                self.text("formula", index, Open { code: Some(index), ..outer })
            }
            // Some frameworks put the whole page in a form.
            (Category::Element, _) if BLOCKS.contains(tag) && tag != Tag::Dialog => Kind::Block,
            (Category::Element, _) if !UNSAFE.union(UNREAD).contains(tag) => Kind::Inline,
            _ => Kind::Unread,
        }
    }

    #[inline]
    fn text(&mut self, text: &'a str, index: usize, outer: Open) -> Kind {
        let length = length(text);
        if length == 0 {
            return Kind::Blank;
        }
        if self.passage.is_none() {
            self.fewest_open = self.open.len();
        }
        let passage = self.passage.get_or_insert_with(|| Passage {
            entries: index..index,
            block: outer.block,
            depth: outer.block_depth,
            within: outer.within,
            ..Passage::default()
        });
        passage.entries.end = index + 1;
        let around = &self.open[self.fewest_open - 1];
        // In code, a class like `comment` names a colour.
        passage.holder = around.code.unwrap_or(around.entry);
        passage.length += length;
        passage.is_technical |= outer.code.is_some();
        if outer.link.is_some() {
            passage.linked += length;
            passage.links += usize::from(passage.link != outer.link);
            passage.link = outer.link;
        }
        // A footnote's number follows the full stop.
        if length > 4 || self.last_text.is_empty() || ends_sentence(text) {
            self.last_text = text;
        }
        self.after_break = false;
        Kind::Text
    }

    #[inline]
    fn end_passage(&mut self) {
        if let Some(passage) = self.passage.take() {
            let ends_sentence = ends_sentence(std::mem::take(&mut self.last_text));
            self.survey.passages.push(Passage { ends_sentence, ..passage });
        }
    }
}

/// How much `text` says, in letters of English or their like. A character of three bytes, which is
/// a syllable or a word in most scripts that use them, counts as two.
#[inline]
fn length(text: &str) -> usize {
    let of_phrase = |phrase: &str| match phrase.is_ascii() {
        true => phrase.len(),
        false => phrase.chars().map(|c| c.len_utf8().div_ceil(2)).sum(),
    };
    words::phrases(text.trim_ascii()).map(|(_, phrase)| of_phrase(phrase)).sum()
}

fn ends_sentence(text: &str) -> bool {
    let closes = |c: char| is_blank(c) || "\"')]’”»«“」』）".contains(c);
    text.trim_end_matches(closes).ends_with(|c| ".!?:;。！？：؟۔।։።".contains(c))
}
