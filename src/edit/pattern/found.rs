//! [`Match`]: where a pattern matched, and what it captured.
//!
//! A capture only points into the tree. Its text is put together when it is asked for, so matches
//! that nest cost no more than those that do not.

use std::ops::Range;

use super::glob::Within;
use super::in_tag::InTag;
use super::row::{Point, Row};
use super::spelling::Spelling;
use crate::Html;
use crate::html::report::Location;
use crate::render::render_html;
use crate::syntax::collapse_space;
use crate::tree::{Cursor, Node, Walk};

/// The capture that every match has: all of it.
pub(super) const WHOLE: &str = "MATCH";

/// One place where a [`Pattern`](super::Pattern) matched.
#[derive(Clone, Debug)]
pub struct Match<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) whole: Neighbours<'a>,
    /// Where it is, if it is only a part of the start tag of `whole`.
    pub(super) in_tag: Option<InTag<'a>>,
    pub(super) captures: Vec<(String, Capture<'a>)>,
    pub(super) notes: Vec<Note<'a>>,
}

#[derive(Clone, Debug)]
pub(super) enum Capture<'a> {
    Content(Neighbours<'a>),
    /// Some of one of the strings of a node.
    Part {
        of: Field<'a>,
        range: Range<usize>,
        within: Within,
    },
    /// Some words of a value.
    Words(Field<'a>, Vec<Range<usize>>),
    /// Some attributes of an element, by their indexes.
    Attributes(&'a Node, Vec<usize>),
}

/// Some neighbours, of which the first and the last may be parts of texts.
#[derive(Clone, Debug)]
pub(super) struct Neighbours<'a> {
    pub(super) row: Row<'a>,
    pub(super) range: Range<Point>,
    /// Whether the white space before it, and that after it, go with it. They do unless the pattern
    /// has its own there: `<b>$TEXT</b>` must not lose the spaces of `a<b> x </b>c`.
    pub(super) owns_space: [bool; 2],
}

/// One of the strings of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'a> {
    pub(super) node: &'a Node,
    pub(super) text: &'a str,
    pub(super) kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FieldKind {
    Name,
    AttributeName,
    /// With the attribute's index.
    Value(usize),
    /// The text of a comment or of code.
    Leaf,
}

/// What matching found out that matters only to a rewrite.
#[derive(Clone, Debug)]
pub(super) enum Note<'a> {
    /// The pattern has tags for this element, so a replacement takes its own away.
    Element(&'a Node),
    /// The pattern has a piece of code for one between the nodes.
    Code,
    /// That piece has a `mark` that trims white space, at its start (`side` 0) or its end, and the
    /// pattern does not. `is_in_tag` says that it is another piece, in a name or a value.
    Trim { side: usize, mark: char, is_in_tag: bool },
    /// What the match has and the pattern does not name.
    Unnamed(Unnamed<'a>),
    /// A capture could as well have been taken from either of two words.
    Ambiguous { name: String, words: [&'a str; 2] },
    /// What lies between two elements that touch in the pattern.
    Seam(Neighbours<'a>),
}

#[derive(Clone, Debug)]
pub(super) enum Unnamed<'a> {
    Attribute(&'a str),
    /// The value of the attribute with this name.
    Value(&'a str),
    Word(&'a str),
    Child(&'a Node),
}

impl<'a> Match<'a> {
    /// The match of a selector, which captures nothing.
    pub(crate) fn of_element(cursor: Cursor<'a>) -> Match<'a> {
        let range = Point::default()..Point::before(1);
        let whole = Neighbours { row: Row::alone(cursor.node()), range, owns_space: [false; 2] };
        Match { cursor, whole, in_tag: None, captures: Vec::new(), notes: Vec::new() }
    }

    /// Its bytes. An element that the parser implied has none, at the start of its first content.
    pub(crate) fn bytes(&self, spelling: &Spelling<'_>) -> Option<Range<usize>> {
        let (page, node) = (spelling.page, self.node());
        if node.is_element() && page.span(node).is_none() {
            return Walk::uncapped(node)
                .find_map(|it| page.span(it))
                .map(|it| it.bytes().start..it.bytes().start);
        }
        self.stretch(spelling).or_else(|| spelling.node(node))
    }

    /// Its bytes, if one stretch of the source spells it.
    pub(super) fn stretch(&self, spelling: &Spelling<'_>) -> Option<Range<usize>> {
        match &self.in_tag {
            Some(place) => place.bytes(spelling),
            None => spelling.content(&self.whole),
        }
    }

    /// Whether it is a piece of code inside a start tag.
    pub(crate) fn is_in_tag(&self) -> bool {
        self.in_tag.is_some()
    }

    /// Where it begins in the source of `page`, in which it was found.
    pub fn location(&self, page: &Html) -> Option<Location> {
        match self.whole.range.start.offset {
            _ if self.is_in_tag() => Location::of(page, self.stretch(&Spelling::of(page))?.start),
            0 => Location::of_node(page, self.node()),
            offset => Location::of(page, page.source_offset(self.node(), offset)?),
        }
    }

    /// The text that spells it in `page`, with every byte as it is written there. `None` unless the match
    /// was found in `page` as it was parsed or [refreshed](Html::refresh_spans).
    pub fn source(&self, page: &Html) -> Option<String> {
        let spelling = page.provenance().is_as_parsed().then(|| Spelling::of(page))?;
        spelling.source.get(self.stretch(&spelling)?).map(String::from)
    }

    /// A cursor at the first node of the match.
    pub fn cursor(&self) -> &Cursor<'a> {
        &self.cursor
    }

    /// The first node of the match.
    pub fn node(&self) -> &'a Node {
        self.cursor.node()
    }

    /// All the neighbours that it spans, with any white space between them.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.whole.row.slices(self.whole.range.clone()).map(|(node, _)| node)
    }

    /// What the capture called `name`, without its `$`, stands for. Text and values are decoded, and
    /// elements and attributes are given as HTML.
    pub fn get(&self, name: &str) -> Option<String> {
        self.capture(name).map(|capture| capture.meaning())
    }

    /// Each capture's name, with what [`Match::get`] gives for it.
    pub fn captures(&self) -> impl Iterator<Item = (&str, String)> {
        self.captures.iter().map(|(name, capture)| (&**name, capture.meaning()))
    }

    pub(super) fn capture(&self, name: &str) -> Option<Capture<'a>> {
        let own = self.captures.iter().find(|(own, _)| own == name).map(|(_, it)| it.clone());
        let whole = || match self.in_tag.clone() {
            Some(InTag { of, range, .. }) => Capture::Part { of, range, within: Within::Text },
            None => Capture::Content(self.whole.clone()),
        };
        own.or_else(|| (name == WHOLE).then(whole))
    }
}

impl Capture<'_> {
    /// What [`Match::get`] gives, and a regular expression is tried on.
    pub(super) fn meaning(&self) -> String {
        match self {
            Capture::Content(Neighbours { row, range, .. }) => {
                let slices = row.slices(range.clone()).map(|(node, part)| match node.as_text() {
                    Some(text) => text[part].into(),
                    None => node.as_code().map_or_else(|| render_html(node), String::from),
                });
                slices.collect()
            }
            Capture::Part { of, range, .. } => of.text[range.clone()].into(),
            Capture::Words(..) | Capture::Attributes(..) => self.members().join(" "),
        }
    }

    /// [`Capture::meaning`] for a person, who needs only about the first `bytes` of it.
    pub(super) fn beginning(&self, bytes: usize) -> String {
        let Capture::Content(Neighbours { row, range, .. }) = self else { return self.meaning() };
        let mut text = String::new();
        for (node, part) in row.slices(range.clone()) {
            match node.as_text() {
                _ if text.len() > bytes => break,
                Some(own) => text.push_str(&own[part]),
                None if node.expanded_nodes() + node.expanded_bytes() > bytes => {
                    text.extend(["<", node.name().unwrap_or_default(), ">…"]);
                }
                None => {
                    text.push_str(&node.as_code().map_or_else(|| render_html(node), String::from))
                }
            }
        }
        text
    }

    /// A string that two captures share if they are the same thing.
    pub(super) fn key(&self) -> String {
        match self {
            Capture::Content(content) if !content.row.is_verbatim => {
                collapse_space(&self.meaning())
            }
            Capture::Content(_) | Capture::Part { .. } => self.meaning(),
            Capture::Words(..) | Capture::Attributes(..) => {
                let mut members = self.members();
                members.sort();
                members.join(" ")
            }
        }
    }

    fn members(&self) -> Vec<String> {
        match self {
            Capture::Words(of, words) => {
                words.iter().map(|it| of.text[it.clone()].into()).collect()
            }
            Capture::Attributes(element, indexes) => {
                let own = element.attributes().enumerate();
                let chosen = own.filter(|(index, _)| indexes.binary_search(index).is_ok());
                let written = chosen.map(|(_, it)| match it.value() {
                    Some(value) => {
                        format!("{}=\"{}\"", it.name(), crate::syntax::encode_attribute(value))
                    }
                    None => it.name().into(),
                });
                written.collect()
            }
            Capture::Content(_) | Capture::Part { .. } => Vec::new(),
        }
    }

    /// About how many steps reading it takes.
    pub(super) fn size(&self) -> usize {
        match self {
            Capture::Content(Neighbours { row, range, .. }) => {
                let size = |(node, part): (&Node, Range<usize>)| match node.is_text() {
                    true => part.len(),
                    false => node.expanded_bytes() + 8 * node.expanded_nodes(),
                };
                row.slices(range.clone()).map(size).sum()
            }
            Capture::Part { range, .. } => range.len(),
            Capture::Words(of, _) => of.text.len(),
            Capture::Attributes(_, indexes) => 16 * indexes.len(),
        }
    }
}
