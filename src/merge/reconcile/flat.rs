//! A page as a row of characters, each of which knows the elements around it.
//!
//! Editors rebuild the tree as they please, but leave the text in order, so the text is what the
//! versions are aligned by. Nothing is lost: the atoms and the tags together are the whole source.

use std::ops::Range;

use crate::diff::hash;
use crate::html::Html;
use crate::provenance::{Flags, Record};
use crate::render::conventions::style::WhiteSpace;
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{TagSet, collapse_space, decode_entities};
use crate::tree::{Node, Walk};

/// The index of the element that stands for the whole source.
pub(in crate::merge) const ROOT: usize = 0;

const BLOCKS: TagSet =
    BLOCK.union(TagSet::named(&["html", "head", "body", "title", "colgroup", "legend"]));
const PREFORMATTED: TagSet = TagSet::named(&["pre", "listing", "textarea"]);
const SCRIPTS: TagSet = TagSet::named(&["script", "style"]);
/// Text in these is never the text that an editor shows, however much alike the two are.
const UNSHOWN: TagSet = SCRIPTS.union(TagSet::named(&["title", "noscript", "template"]));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::merge) enum AtomKind {
    /// A character or a reference. In a script, a line.
    Char,
    /// White space that is shown: a run between two words, or one character of a `pre`.
    Space,
    /// White space that is not shown, such as indentation.
    Layout,
    /// The content of an element that has none. It gives `<img>` and `<p></p>` a place in the row.
    Empty,
    /// A comment, a doctype or a processing instruction.
    Note,
    /// Template code.
    Code,
    /// Source that made no node, such as a stray end tag.
    Dropped,
}

#[derive(Clone, Copy)]
pub(in crate::merge) struct Atom {
    pub(in crate::merge) kind: AtomKind,
    /// Equal for atoms that mean the same, however they are spelled.
    pub(in crate::merge) key: u64,
    /// Whether it forms one word with a neighbour that is a letter too.
    pub(in crate::merge) is_letter: bool,
    /// Counts up at each tag of a block, so that the atoms of one run of text share a number.
    pub(in crate::merge) line: u32,
    bytes: [u32; 2],
    parent: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::merge) enum Role {
    Block,
    /// An inline element with content. Editors cut, join and reorder these freely.
    Mark,
    /// An inline element with no content, such as `img`.
    Leaf,
}

pub(in crate::merge) struct Element<'a> {
    pub(in crate::merge) node: &'a Node,
    pub(in crate::merge) role: Role,
    pub(in crate::merge) opening: Range<usize>,
    /// Empty if the end tag is not written.
    pub(in crate::merge) closing: Range<usize>,
    pub(in crate::merge) parent: usize,
    /// The innermost block around its content, which may be itself.
    pub(in crate::merge) block: usize,
    pub(in crate::merge) depth: usize,
    pub(in crate::merge) atoms: Range<usize>,
    /// A hash of its name and attributes.
    pub(in crate::merge) key: u64,
    /// A hash of the keys from its `block` down to itself.
    pub(in crate::merge) look: u64,
    pub(in crate::merge) holds_blocks: bool,
    pub(in crate::merge) is_preformatted: bool,
    pub(in crate::merge) is_unshown: bool,
    has_content: bool,
}

pub(in crate::merge) struct Flat<'a> {
    pub(in crate::merge) page: &'a Html,
    pub(in crate::merge) source: &'a str,
    pub(in crate::merge) atoms: Vec<Atom>,
    /// In the order of their start tags. An element whose start tag is implied is not listed.
    pub(in crate::merge) elements: Vec<Element<'a>>,
    /// Texts that the parser pieced together from far apart. Their source is [`AtomKind::Dropped`].
    pub(in crate::merge) unplaced: Vec<&'a str>,
}

impl Atom {
    pub(in crate::merge) fn bytes(self) -> Range<usize> {
        self.bytes[0] as usize..self.bytes[1] as usize
    }

    pub(in crate::merge) fn parent(self) -> usize {
        self.parent as usize
    }

    pub(in crate::merge) fn is_blank(self) -> bool {
        matches!(self.kind, AtomKind::Space | AtomKind::Layout)
    }

    /// Whether it is something that another version can be aligned by.
    pub(in crate::merge) fn is_solid(self) -> bool {
        !self.is_blank() && self.kind != AtomKind::Dropped
    }

    /// Whether a change to it is a change to the page.
    pub(in crate::merge) fn is_content(self) -> bool {
        !matches!(self.kind, AtomKind::Layout | AtomKind::Dropped)
    }
}

impl<'a> Element<'a> {
    pub(in crate::merge) fn name(&self) -> &'a str {
        self.node.name().unwrap_or_default()
    }
}

impl<'a> Flat<'a> {
    /// Cuts `source`, which must be the text that the spans of `page` index.
    pub(in crate::merge) fn new(page: &'a Html, source: &'a str) -> Flat<'a> {
        let placed = |node: &'a Node| Some((node, page.provenance().record(node)?));
        let mut nodes = Vec::from_iter(Walk::uncapped(page.document()).skip(1).filter_map(placed));
        // The standard parser moves misplaced nodes, and copies misnested formatting elements.
        nodes.retain(|(_, record)| !record.flags.has(Flags::COPY));
        nodes.sort_by_key(|(_, record)| record.start);

        let flat = Flat { page, source, atoms: vec![], elements: vec![], unplaced: vec![] };
        let mut cutter = Cutter { flat, open: vec![], at: 0, line: 0, last_shown: None };
        cutter.start(page.document(), 0..0, source.len()..source.len());
        nodes.into_iter().for_each(|(node, record)| cutter.node(node, record));
        while !cutter.open.is_empty() {
            cutter.end();
        }
        cutter.flat
    }

    pub(in crate::merge) fn text(&self, atom: usize) -> &'a str {
        &self.source[self.atoms[atom].bytes()]
    }

    pub(in crate::merge) fn parent_of(&self, atom: usize) -> &Element<'a> {
        &self.elements[self.atoms[atom].parent()]
    }

    pub(in crate::merge) fn block_of(&self, atom: usize) -> &Element<'a> {
        &self.elements[self.parent_of(atom).block]
    }

    /// The elements around `atom`, innermost first and without the root.
    pub(in crate::merge) fn ancestors(&self, atom: usize) -> impl Iterator<Item = usize> {
        let first = self.atoms[atom].parent();
        std::iter::successors(Some(first), |&at| Some(self.elements[at].parent))
            .take_while(|&at| at != ROOT)
    }

    /// The same, outermost first.
    pub(in crate::merge) fn chain(&self, atom: usize) -> Vec<usize> {
        let mut chain = Vec::from_iter(self.ancestors(atom));
        chain.reverse();
        chain
    }

    /// The whole source of an element.
    pub(in crate::merge) fn markup(&self, element: usize) -> &'a str {
        let Element { opening, closing, .. } = &self.elements[element];
        &self.source[opening.start..closing.end]
    }
}

struct Cutter<'a> {
    flat: Flat<'a>,
    open: Vec<usize>,
    /// How much of the source has been cut.
    at: usize,
    line: u32,
    /// The last atom of this line that takes up room.
    last_shown: Option<usize>,
}

impl<'a> Cutter<'a> {
    fn current(&self) -> usize {
        self.open.last().copied().unwrap_or(ROOT)
    }

    /// Where the content of the current element ends.
    fn limit(&self) -> usize {
        let current = self.flat.elements.get(self.current());
        current.map_or(self.flat.source.len(), |element| element.closing.start)
    }

    fn node(&mut self, node: &'a Node, record: Record) {
        let start_tag = self.flat.page.start_tag_span(node).map(|span| span.bytes());
        if node.is_container() && start_tag.is_none() {
            return;
        }
        let (bounds, own) = (record.bounds(), start_tag.unwrap_or(record.bounds()));
        while self.open.len() > 1 && self.limit() <= own.start {
            self.end();
        }
        let fits = self.at <= own.start && own.end <= self.limit();
        if let Some(text) = node.as_text() {
            let is_cut = fits && self.text(node, text);
            if !is_cut && !text.trim_ascii().is_empty() {
                self.flat.unplaced.push(text);
            }
        } else if fits && node.is_element() {
            let end = bounds.end.max(own.end);
            self.start(node, own, record.end_tag().unwrap_or(end..end));
        } else if fits {
            let kind = if node.as_code().is_some() { AtomKind::Code } else { AtomKind::Note };
            // To an editor code is text, so it escapes it and folds its white space.
            let text = node.as_comment().map_or(&self.flat.source[own.clone()], str::trim_ascii);
            let key = hash((node.as_comment().is_some(), collapse_space(&decode_entities(text))));
            self.push(kind, key, own);
        }
    }

    fn start(&mut self, node: &'a Node, opening: Range<usize>, closing: Range<usize>) {
        self.skip_to(opening.start);
        let (index, parent, limit) = (self.flat.elements.len(), self.current(), self.limit());
        let is_block = index == ROOT || BLOCKS.contains(node.html_tag());
        if is_block {
            self.end_line();
        }
        let attributes = node.attributes().map(|it| hash((it.name(), it.value().unwrap_or(""))));
        let key = attributes.fold(hash(node.name()), u64::wrapping_add);
        let outer = self.flat.elements.get(parent);
        let inline_in = outer.filter(|_| !is_block);
        let nests = opening.end <= closing.start && closing.end <= limit;
        self.at = opening.end;
        self.flat.elements.push(Element {
            node,
            role: if is_block { Role::Block } else { Role::Mark },
            opening,
            closing: if nests { closing } else { limit..limit },
            parent,
            block: inline_in.map_or(index, |outer| outer.block),
            depth: self.open.len(),
            atoms: self.flat.atoms.len()..self.flat.atoms.len(),
            key,
            look: hash((key, inline_in.map(|outer| outer.look))),
            holds_blocks: false,
            is_preformatted: PREFORMATTED.contains(node.html_tag())
                || WhiteSpace::keeps_lines_in(
                    node,
                    outer.is_some_and(|outer| outer.is_preformatted),
                ),
            is_unshown: UNSHOWN.contains(node.tag()) || outer.is_some_and(|outer| outer.is_unshown),
            has_content: false,
        });
        self.open.push(index);
    }

    fn end(&mut self) {
        let index = self.current();
        let Element { node, role, parent, ref closing, .. } = self.flat.elements[index];
        let closing = closing.clone();
        self.skip_to(closing.start);
        if role == Role::Block {
            self.end_line();
        }
        // In `<li>a\n<li>b`, the line end is taken to lie between the items.
        let first = self.flat.elements[index].atoms.start;
        let is_trailing = |atom: &&Atom| !atom.is_content() && atom.parent() == index;
        let trailing = match closing.is_empty() && index != ROOT {
            true => self.flat.atoms[first..].iter().rev().take_while(is_trailing).count(),
            false => 0,
        };
        let after = self.flat.atoms.split_off(self.flat.atoms.len() - trailing);
        let end = after.first().map_or(closing.start, |atom| atom.bytes().start);

        if !self.flat.elements[index].has_content && index != ROOT {
            // An editor shows any of these that is empty as an empty paragraph.
            const FILLED: TagSet = TagSet::named(&["td", "th", "li", "dd", "blockquote"]);
            let name = if FILLED.contains(node.tag()) { Some("p") } else { node.name() };
            self.push(
                AtomKind::Empty,
                hash((name.map(str::to_ascii_lowercase), node.attribute("src"))),
                end..end,
            );
            if role == Role::Mark {
                self.flat.elements[index].role = Role::Leaf;
            } else {
                self.end_line();
            }
        }
        let element = &mut self.flat.elements[index];
        element.atoms.end = self.flat.atoms.len();
        element.closing = end..end + closing.len();
        let holds_blocks = element.holds_blocks || role == Role::Block;
        self.flat.elements[parent].holds_blocks |= holds_blocks;
        self.flat.elements[parent].has_content = true;
        self.flat.atoms.extend(after.iter().map(|&atom| Atom { parent: parent as u32, ..atom }));
        self.at = self.at.max(closing.end);
        self.open.pop();
    }

    /// Cuts a text node, unless it is not known where its characters are spelled.
    fn text(&mut self, node: &Node, text: &str) -> bool {
        let Some((range, map)) = self.flat.page.text_map(node) else { return false };
        let element = &self.flat.elements[self.current()];
        let (is_script, is_preformatted, is_unshown) =
            (SCRIPTS.contains(element.node.tag()), element.is_preformatted, element.is_unshown);
        let mut from = 0;
        for (at, last) in text.char_indices() {
            let to = at + last.len_utf8();
            if to < text.len() && (!map.can_cut(to) || (is_script && last != '\n')) {
                continue;
            }
            let piece = &text[from..to];
            let mut bytes = map.to_source(from)..map.to_source(to);
            // A tag that the parser dropped from the text is no part of the character before it.
            if bytes.len() > piece.len() && !is_script {
                bytes = map.spelling(from..to).into_iter().next().unwrap_or(bytes);
            }
            let bytes = range.start + bytes.start..range.start + bytes.end;
            from = to;
            if is_script || !last.is_ascii_whitespace() {
                self.push(AtomKind::Char, hash((piece, is_unshown)), bytes);
                // In Thai, Chinese and the like, no space says where a word ends.
                let is_unspaced = matches!(u32::from(last), 0xE00..=0x109F | 0x2E80..=0x9FFF);
                let index = self.flat.atoms.len() - 1;
                self.flat.atoms[index].is_letter =
                    last.is_alphanumeric() && !is_unspaced && !is_script;
            } else if is_preformatted {
                self.push(AtomKind::Space, hash(piece), bytes);
            } else {
                self.space(bytes);
            }
        }
        true
    }

    fn space(&mut self, bytes: Range<usize>) {
        let parent = self.current();
        if let Some(last) = self.flat.atoms.last_mut()
            && last.is_blank()
            && (last.bytes().end, last.parent()) == (bytes.start, parent)
        {
            last.bytes[1] = bytes.end as u32;
            self.at = bytes.end;
            return;
        }
        let is_shown =
            self.last_shown.is_some_and(|at| self.flat.atoms[at].kind != AtomKind::Space);
        self.push(if is_shown { AtomKind::Space } else { AtomKind::Layout }, hash(" "), bytes);
    }

    fn end_line(&mut self) {
        if let Some(at) = self.last_shown.take()
            && self.flat.atoms[at].kind == AtomKind::Space
            && !self.flat.parent_of(at).is_preformatted
        {
            self.flat.atoms[at].kind = AtomKind::Layout;
        }
        self.line += 1;
    }

    fn skip_to(&mut self, offset: usize) {
        if self.at < offset {
            let is_blank = self.flat.source[self.at..offset].trim_ascii().is_empty();
            self.push(
                if is_blank { AtomKind::Layout } else { AtomKind::Dropped },
                0,
                self.at..offset,
            );
        }
    }

    fn push(&mut self, kind: AtomKind, key: u64, bytes: Range<usize>) {
        self.skip_to(bytes.start);
        let parent = self.current();
        if !matches!(kind, AtomKind::Layout | AtomKind::Note | AtomKind::Dropped) {
            self.last_shown = Some(self.flat.atoms.len());
            self.flat.elements[parent].has_content = true;
        }
        self.at = self.at.max(bytes.end);
        let (bytes, parent) = ([bytes.start as u32, bytes.end as u32], parent as u32);
        self.flat.atoms.push(Atom { kind, key, is_letter: false, line: self.line, bytes, parent });
    }
}
