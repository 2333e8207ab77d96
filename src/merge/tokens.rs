//! A source cut into tags and words, which are the units that the structural merge works in.
//!
//! Nothing is lost: the tokens and the white space before each make up the source. The tags are
//! those that the page's own parser found, so both parsers and every syntax are read alike. Start
//! and end tags always nest; an end tag that is not written is a token with no text.

use std::ops::Range;

use super::blocks::Blocks;
use super::grid::Grid;
use super::values::ignores_spacing;
use crate::diff::hash;
use crate::html::Html;
use crate::syntax::vocabulary::{BLOCK, STANDARD_RAW};
use crate::syntax::words::spaced_words;
use crate::syntax::{Tag, TagSet, range_within};
use crate::tree::{Node, Walk};

/// The index of the element that stands for the whole source.
pub(super) const ROOT: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SourceKind {
    /// A start tag, or the opening of a comment.
    Start,
    /// An end tag, or the close of a comment.
    End,
    /// A word, a line of a script, or anything else that is merged whole, such as a doctype.
    Word,
    /// A tag that the parser dropped.
    Stray,
}

pub(super) struct SourceToken {
    pub(super) kind: SourceKind,
    pub(super) range: Range<usize>,
    /// Equal for tokens that mean the same, however they are spelled.
    pub(super) key: u64,
    /// The element that a tag belongs to, or that any other token is directly in.
    pub(super) element: usize,
}

/// An element or a comment, by the indexes of its first and last token.
pub(super) struct Element<'a> {
    pub(super) node: &'a Node,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) parent: usize,
    /// A hash of the keys of all its tokens.
    pub(super) hash: u64,
    /// How many words it holds at any depth. An element with nothing in it counts as one.
    pub(super) weight: usize,
    /// Whether some words are directly in it.
    pub(super) has_text: bool,
    /// Whether white space in it is shown as written, or may be part of a string in a script.
    pub(super) is_preformatted: bool,
}

pub(super) struct SourceTokens<'a> {
    pub(super) page: &'a Html,
    pub(super) source: &'a str,
    pub(super) list: Vec<SourceToken>,
    /// In the order of their start tags.
    pub(super) elements: Vec<Element<'a>>,
    pub(super) blocks: Blocks,
    pub(super) grid: Grid,
}

/// Where the source spells a node that is not text.
struct Markup<'a> {
    node: &'a Node,
    opening: Range<usize>,
    /// Empty if it is not written. `None` for a node that is one token.
    closing: Option<Range<usize>>,
}

impl<'a> SourceTokens<'a> {
    /// Cuts `source`, which must be the text that the spans of `page` index.
    pub(super) fn new(page: &'a Html, source: &'a str) -> SourceTokens<'a> {
        let nodes = Walk::uncapped(page.document()).skip(1);
        let mut markup: Vec<_> = nodes.filter_map(|node| Markup::of(node, page, source)).collect();
        // The standard parser moves misplaced nodes, and copies misnested formatting elements.
        markup.sort_by_key(|markup| markup.opening.start);

        let (list, elements, blocks, grid) = Default::default();
        let tokens = SourceTokens { page, source, list, elements, blocks, grid };
        let mut cutter = Cutter { tokens, open: Vec::new(), at: 0 };
        cutter.start(page.document(), 0..0, source.len()..source.len());
        for Markup { node, opening, closing } in markup {
            while cutter.open.len() > 1 && cutter.limit() <= opening.start {
                cutter.end();
            }
            if cutter.at <= opening.start && opening.end <= cutter.limit() {
                cutter.text(opening.start);
                match closing {
                    Some(closing) => cutter.start(node, opening, closing),
                    None => cutter.word(SourceKind::Word, opening),
                }
            }
        }
        while !cutter.open.is_empty() {
            cutter.end();
        }
        let mut tokens = cutter.tokens;
        tokens.grid = Grid::new(&tokens.elements);
        if let Some(syntax) = page.syntax() {
            tokens.blocks = Blocks::new(syntax, source, &tokens.list);
        }
        // Every `else` and `endif` is spelled alike, and must not be taken for that of another block.
        for (token, words) in tokens.blocks.later_tags() {
            let token = &mut tokens.list[token];
            if token.kind == SourceKind::Word {
                token.key = hash((token.key, words));
            }
        }
        tokens
    }

    pub(super) fn text(&self, token: usize) -> &'a str {
        &self.source[self.list[token].range.clone()]
    }

    /// The white space before a token.
    pub(super) fn space(&self, token: usize) -> &'a str {
        let start = token.checked_sub(1).map_or(0, |before| self.list[before].range.end);
        &self.source[start..self.list[token].range.start]
    }

    pub(super) fn element_of(&self, token: usize) -> &Element<'a> {
        &self.elements[self.list[token].element]
    }

    /// The tokens of `element`, with each inner element that `is_folded` cut down to its start tag.
    pub(super) fn folded(&self, element: usize, is_folded: impl Fn(usize) -> bool) -> Vec<usize> {
        let next = |&token: &usize| {
            let own = self.list[token].element;
            let last =
                if own != element && is_folded(own) { self.elements[own].end } else { token };
            (last < self.elements[element].end).then_some(last + 1)
        };
        std::iter::successors(Some(self.elements[element].start), next).collect()
    }

    pub(super) fn is_block_tag(&self, token: usize) -> bool {
        self.list[token].kind == SourceKind::Word && self.blocks.at(token).next().is_some()
    }

    /// The other tag of a tag's element.
    pub(super) fn other_tag(&self, token: usize) -> Option<usize> {
        match self.list[token].kind {
            SourceKind::Start => Some(self.element_of(token).end),
            SourceKind::End => Some(self.element_of(token).start),
            SourceKind::Word | SourceKind::Stray => None,
        }
    }

    /// For each tag of an element or of a template's block that `token` holds, a hash of its sort,
    /// and the tokens from the first tag of that element or block to the last.
    pub(super) fn mates(&self, token: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
        let element = self.element_of(token);
        let sort = hash((self.list[token].kind, self.list[element.end].key));
        let own = self.other_tag(token).map(|_| (sort, element.tokens()));
        own.into_iter().chain(self.blocks.at(token))
    }

    /// The sorts of the tags among `tokens` whose mates are not all there. Two stretches that have
    /// the same can take each other's place.
    pub(super) fn loose_tags(&self, tokens: Range<usize>) -> Vec<u64> {
        let tags = tokens.clone().flat_map(|token| self.mates(token));
        let loose = tags.filter(|(_, all)| all.start < tokens.start || tokens.end < all.end);
        loose.map(|(sort, _)| sort).collect()
    }
}

impl Element<'_> {
    pub(super) fn tokens(&self) -> Range<usize> {
        self.start..self.end + 1
    }

    pub(super) fn is_inline(&self) -> bool {
        !BLOCK.contains(self.node.tag())
    }

    /// Whether it holds lines of code, as a script does.
    pub(super) fn is_code(&self) -> bool {
        STANDARD_RAW.contains(self.node.tag())
    }
}

impl<'a> Markup<'a> {
    fn of(node: &'a Node, page: &Html, source: &str) -> Option<Markup<'a>> {
        if node.is_text() {
            return None;
        } else if node.is_element() {
            let opening = page.start_tag_span(node)?.bytes();
            let end = page.span(node).map_or(0, |span| span.bytes().end).max(opening.end);
            let closing = page.end_tag_span(node).map_or(end..end, |span| span.bytes());
            return Some(Markup { node, opening, closing: Some(closing) });
        }
        let span = page.span(node).filter(|_| !node.is_container())?.bytes();
        let inside = source[span.clone()].strip_prefix("<!--").filter(|rest| rest.ends_with("-->"));
        Some(match inside {
            Some(_) => {
                let closing = Some(span.end - "-->".len()..span.end);
                Markup { node, opening: span.start..span.start + "<!--".len(), closing }
            }
            None => Markup { node, opening: span, closing: None },
        })
    }
}

struct Cutter<'a> {
    tokens: SourceTokens<'a>,
    /// The open elements, each with the place of its end tag.
    open: Vec<(usize, Range<usize>)>,
    /// How much of the source has been cut.
    at: usize,
}

impl<'a> Cutter<'a> {
    fn current(&self) -> usize {
        self.open.last().map_or(ROOT, |(element, _)| *element)
    }

    /// Where the content of the current element ends.
    fn limit(&self) -> usize {
        self.open.last().map_or(self.tokens.source.len(), |(_, closing)| closing.start)
    }

    fn start(&mut self, node: &'a Node, opening: Range<usize>, closing: Range<usize>) {
        let (parent, limit, start) = (self.current(), self.limit(), self.tokens.list.len());
        let is_preformatted = keeps_spacing(node)
            || self.tokens.elements.get(parent).is_some_and(|parent| parent.is_preformatted);
        let nests = opening.end <= closing.start && closing.end <= limit;
        self.open.push((self.tokens.elements.len(), if nests { closing } else { limit..limit }));
        let (end, weight, has_text) = (start, 0, false);
        let element =
            Element { node, start, end, parent, hash: 0, weight, has_text, is_preformatted };
        self.tokens.elements.push(element);

        let attributes = node.attributes().map(|attribute| {
            let (name, value) = (attribute.name(), attribute.value().unwrap_or_default());
            match ignores_spacing(name) {
                true => value.split_ascii_whitespace().fold(hash(name), |key, it| hash((key, it))),
                false => hash((name, value)),
            }
        });
        self.push(
            SourceKind::Start,
            opening,
            attributes.fold(hash(node.name()), u64::wrapping_add),
        );
    }

    fn end(&mut self) {
        let Some((index, closing)) = self.open.last().cloned() else { return };
        self.text(closing.start);
        // White space at the end of an element with no end tag is laid out as if it came after.
        let last = self.tokens.list.last().map_or(0, |last| last.range.end);
        let range = if closing.is_empty() && index != ROOT { last..last } else { closing };
        self.push(
            SourceKind::End,
            range,
            hash((SourceKind::End, self.tokens.elements[index].node.name())),
        );
        self.open.pop();

        let element = &mut self.tokens.elements[index];
        (element.end, element.weight) = (self.tokens.list.len() - 1, element.weight.max(1));
        let (parent, weight, own) = (element.parent, element.weight, element.hash);
        if index != ROOT {
            let parent = &mut self.tokens.elements[parent];
            (parent.weight, parent.hash) = (parent.weight + weight, hash((parent.hash, own)));
        }
    }

    /// Cuts the text from here to `end`.
    fn text(&mut self, end: usize) {
        const LITERAL: TagSet = TagSet::named(&["title", "textarea"]);
        let node = self.tokens.elements[self.current()].node;
        let is_code = self.tokens.elements[self.current()].is_code();
        let may_hold_tags = node.as_comment().is_none() && !LITERAL.contains(node.tag());
        while self.at < end {
            let rest = self.tokens.source[self.at..end].trim_ascii_start();
            let start = end - rest.len();
            let (kind, len) = match stray_tag_len(rest) {
                _ if rest.is_empty() => break,
                _ if is_code => {
                    (SourceKind::Word, rest.lines().next().unwrap_or(rest).trim_ascii().len())
                }
                Some(len) if may_hold_tags => (SourceKind::Stray, len),
                _ => {
                    let ends = |&byte: &u8| byte == b'<' || byte.is_ascii_whitespace();
                    let len = 1 + rest.bytes().skip(1).take_while(|byte| !ends(byte)).count();
                    for word in spaced_words(&rest[..len]) {
                        self.word(SourceKind::Word, range_within(self.tokens.source, word));
                    }
                    continue;
                }
            };
            self.word(kind, start..start + len);
        }
        self.at = self.at.max(end);
    }

    fn word(&mut self, kind: SourceKind, range: Range<usize>) {
        let current = self.current();
        let element = &mut self.tokens.elements[current];
        element.weight += 1;
        element.has_text |= kind == SourceKind::Word;
        // Words that were commented out are gone, and do not match their old selves.
        let key = hash((element.node.as_comment().is_some(), &self.tokens.source[range.clone()]));
        self.push(kind, range, key);
    }

    fn push(&mut self, kind: SourceKind, range: Range<usize>, key: u64) {
        let element = self.current();
        self.tokens.elements[element].hash = hash((self.tokens.elements[element].hash, key));
        self.at = self.at.max(range.end);
        self.tokens.list.push(SourceToken { kind, range, key, element });
    }
}

/// The length of the tag that `text` begins with.
fn stray_tag_len(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('<')?;
    rest.strip_prefix('/').unwrap_or(rest).bytes().next().filter(u8::is_ascii_alphabetic)?;
    let end = memchr::memchr2(b'<', b'>', rest.as_bytes())?;
    rest[end..].starts_with('>').then_some(end + 2)
}

/// Whether the white space in an element is more than layout.
fn keeps_spacing(element: &Node) -> bool {
    const PREFORMATTED: TagSet = TagSet::named(&["pre", "listing", "textarea", "xmp", "plaintext"]);
    let has_long_strings = || {
        let mut texts = element.children().iter().filter_map(Node::as_text);
        texts.any(|text| text.contains('`') || text.contains("\\\n"))
    };
    // A script of any other type may be in a language that minds its indentation.
    let is_other_language = |name: &str| {
        !["", "module", "importmap"].contains(&name)
            && !name.ends_with("script")
            && !name.ends_with("json")
    };
    let is_styled = |style: &str| {
        let mut values =
            style.split("white-space").skip(1).map(|it| it.trim_start_matches([':', ' ']));
        values.any(|value| value.starts_with("pre") || value.starts_with("break-spaces"))
    };
    PREFORMATTED.contains(element.tag())
        || element.tag() == Tag::Script
            && (has_long_strings() || element.attribute("type").is_some_and(is_other_language))
        || element.attribute("style").is_some_and(is_styled)
        || element.attribute("xml:space") == Some("preserve")
}
