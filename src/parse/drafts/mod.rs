//! [`Drafts`]: a finished parse as one flat record, from which nodes are built when asked for.
//!
//! The standard parser always writes one. The lenient parser does when the first thing asked of a page
//! needs no tree, and otherwise builds its nodes at once.

mod arena;
mod drafted;
mod freeze;
mod insertion;
mod pieces;
mod seams;
mod search;

use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use arena::DraftId;
use arena::MANY_DRAFTS;
pub(in crate::parse) use arena::{Arena, Content};
pub(crate) use drafted::Drafted;
pub(in crate::parse) use drafted::Reader;
use freeze::{Freezer, record};
pub(crate) use freeze::{KeptNodes, Overlay, Scratch};
pub(crate) use insertion::{Insertions, reads_as};
pub(crate) use pieces::{Attribute, Doctype, Piece, Strings, TagToken};
pub(crate) use seams::{Seam, Standing};
use search::Index;

use crate::provenance::{ByteRange, Flags, Record};
use crate::syntax::Tag;
use crate::tree::{Buffer, Dialect, Node, Space};

/// The tree that the parser made, with its strings. Nothing in it changes any more.
pub(crate) struct Drafts {
    arena: Arena,
    /// Made by the first search, for those that follow.
    index: OnceLock<Index>,
    /// The attributes that repeated `<html>` or `<body>` tags added to each of those elements.
    pub(in crate::parse) merged: Vec<(DraftId, Vec<Attribute>)>,
    attributes: Vec<Attribute>,
    source: Buffer,
    decoded: Buffer,
    dialect: Dialect,
    /// The flags that every record gets.
    pub(in crate::parse) common: Flags,
}

/// An element of some [`Drafts`].
#[derive(Clone, Copy)]
pub(crate) struct DraftedElement<'a> {
    drafts: &'a Drafts,
    token: &'a TagToken,
    pub(crate) id: DraftId,
}

impl Drafts {
    pub(in crate::parse) fn new(
        mut arena: Arena,
        mut attributes: Vec<Attribute>,
        (source, decoded): (&Buffer, &str),
        dialect: Dialect,
    ) -> Drafts {
        arena[Arena::ROOT].span = ByteRange::new(0, source.len());
        if arena.len() > MANY_DRAFTS {
            arena.shrink_to_fit();
            attributes.shrink_to_fit();
        }
        let (source, decoded) = (source.clone(), decoded.into());
        Drafts {
            arena,
            index: OnceLock::new(),
            merged: Vec::new(),
            attributes,
            source,
            decoded,
            dialect,
            common: Flags::NONE,
        }
    }

    /// The whole tree, with a record for each node, children before their parent.
    pub(in crate::parse) fn freeze(&self, kept: &KeptNodes) -> (Node, Vec<Record>) {
        let mut records = Vec::with_capacity(self.arena.len());
        let root = Freezer::new(self, &mut Scratch::default(), Some(&mut records))
            .subtree(Arena::ROOT, kept);
        (root, records)
    }

    /// How many drafts there are.
    pub(crate) fn len(&self) -> usize {
        self.arena.len()
    }

    pub(crate) fn source(&self) -> &Buffer {
        &self.source
    }

    /// Whether a repeated `<html>` or `<body>` tag gave its element attributes.
    pub(crate) fn has_merged_attributes(&self) -> bool {
        self.merged.iter().any(|(_, added)| !added.is_empty())
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// `id` must be that of an element.
    #[inline]
    pub(crate) fn element(&self, id: DraftId) -> DraftedElement<'_> {
        DraftedElement { drafts: self, token: self.arena.token(id), id }
    }

    pub(crate) fn children(&self, parent: DraftId) -> impl Iterator<Item = DraftId> {
        std::iter::successors(self.arena[parent].first_child, |&id| self.arena[id].next)
    }

    #[inline(always)]
    fn buffer(&self, piece: Piece) -> &Buffer {
        if piece.decoded { &self.decoded } else { &self.source }
    }

    #[inline(always)]
    fn string(&self, piece: Piece) -> &str {
        &self.buffer(piece)[piece.extent.range()]
    }

    #[inline(always)]
    fn attributes_of(&self, tag: &TagToken) -> &[Attribute] {
        &self.attributes[tag.attributes.range()]
    }
}

impl<'a> DraftedElement<'a> {
    pub(crate) fn tag(self) -> Tag {
        self.token.tag
    }

    pub(crate) fn is_html(self) -> bool {
        matches!(self.drafts.arena[self.id].content, Content::Element(_, Space::Html))
    }

    /// The value of an attribute of its own start tag, ASCII case ignored.
    #[inline]
    pub(crate) fn attribute(self, name: &str) -> Option<&'a str> {
        let drafts = self.drafts;
        let is_named = |own: &&Attribute| {
            own.name.len() == name.len() && drafts.string(own.name).eq_ignore_ascii_case(name)
        };
        drafts.attributes_of(self.token).iter().find(is_named).map(|own| drafts.string(own.value))
    }

    pub(crate) fn record(self) -> Record {
        record(self.drafts, &self.drafts.arena[self.id])
    }

    /// Its only child if that is one text, with the range of the source that spells it exactly, if any.
    pub(crate) fn only_text(self) -> Option<(&'a str, Option<Range<usize>>)> {
        let arena = &self.drafts.arena;
        let child =
            Some(&arena[arena[self.id].first_child?]).filter(|child| child.next.is_none())?;
        match child.content {
            Content::Text(piece) => {
                Some((self.drafts.string(piece), (!piece.decoded).then(|| piece.extent.range())))
            }
            Content::JoinedText(index) => Some((&arena.joined[index as usize], None)),
            _ => None,
        }
    }

    /// Where more attributes go in its tag, if that ends so plainly that they cannot be misread: with its
    /// name or with a value in quotes, and then just the `>` or `/>`.
    #[inline]
    pub(crate) fn end_of_attributes(self) -> Option<usize> {
        let bytes = self.drafts.source.as_bytes();
        let end = match self.drafts.attributes_of(self.token).last() {
            Some(last) => {
                Some(last.span.end as usize).filter(|_| is_quoted(&bytes[last.span.range()]))?
            }
            None => Some(self.token.name).filter(|name| !name.decoded)?.extent.end as usize,
        };
        matches!(bytes[end..].trim_ascii_start(), [b'>', ..] | [b'/', b'>', ..]).then_some(end)
    }

    /// False if each of its attributes has no value, or one in quotes.
    pub(crate) fn may_have_bare_value(self) -> bool {
        self.drafts.attributes_of(self.token).iter().any(|own| {
            let spelled = &self.drafts.source.as_bytes()[own.span.range()];
            spelled.contains(&b'=') && !is_quoted(spelled)
        })
    }

    /// A node for it, with all below it.
    #[inline]
    pub(crate) fn build(self, scratch: &mut Scratch, overlay: &impl Overlay) -> Node {
        Freezer::new(self.drafts, scratch, None).subtree(self.id, overlay)
    }

    /// A node for it as it was parsed, but with no children.
    pub(crate) fn tag_alone(self, scratch: &mut Scratch) -> Node {
        Freezer::new(self.drafts, scratch, None).tag_alone(self.id)
    }
}

/// Whether the `spelled` attribute is a name, a `=` and a value in quotes, with no space between them.
#[inline]
fn is_quoted(spelled: &[u8]) -> bool {
    let equals = spelled.iter().position(|&byte| byte == b'=').unwrap_or(spelled.len());
    matches!(spelled[equals..], [b'=', b'"', .., b'"'] | [b'=', b'\'', .., b'\''])
}
