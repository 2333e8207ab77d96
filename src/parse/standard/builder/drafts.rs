//! [`Drafts`]: a finished parse as one flat record, from which nodes are built when asked for.

use std::mem::take;
use std::ops::Range;
use std::sync::OnceLock;

use super::TreeBuilder;
use super::arena::{Arena, Content, DraftId};
use super::freeze::{Freezer, record};
use super::insert::Merged;
use crate::parse::standard::tokenizer::{Attribute, Piece, TagToken};
use crate::provenance::{ByteRange, Flags, Record};
use crate::syntax::Tag;
use crate::tree::{Buffer, Dialect, Node, NodeBuilder};

/// Past this, the lists have grown by doubling, and their spare room is worth giving back.
const MANY_DRAFTS: usize = 1 << 16;

/// The tree that the parser made, with its strings. Nothing in it changes any more.
pub(crate) struct Drafts {
    pub(super) arena: Arena,
    /// Each element after those inside it. Listed by the first search, for those that follow.
    in_order: OnceLock<Vec<(Tag, DraftId)>>,
    pub(super) merged: Vec<Merged>,
    attributes: Vec<Attribute>,
    pub(super) source: Buffer,
    decoded: Buffer,
    pub(super) dialect: Dialect,
    /// The flags that every record gets.
    pub(super) common: Flags,
}

/// The elements that have been built from some [`Drafts`]. Each is built once, so that a node which
/// a caller has seen is the one in the whole tree.
pub(crate) struct BuiltElements {
    by_draft: Vec<Option<Node>>,
    nodes: NodeBuilder,
}

impl Default for BuiltElements {
    fn default() -> BuiltElements {
        BuiltElements { by_draft: Vec::new(), nodes: NodeBuilder::with_capacity(0) }
    }
}

/// An element of some [`Drafts`].
#[derive(Clone, Copy)]
pub(crate) struct DraftedElement<'a> {
    drafts: &'a Drafts,
    token: &'a TagToken,
    pub(crate) id: DraftId,
}

impl TreeBuilder<'_> {
    /// Takes the tree out of a finished parse. `source` is a copy of the input.
    pub(in crate::parse::standard) fn take_drafts(&mut self, source: &Buffer) -> Drafts {
        self.arena[Arena::ROOT].span = ByteRange::new(0, source.len());
        if self.arena.len() > MANY_DRAFTS {
            self.arena.shrink_to_fit();
            self.tokenizer.attributes.shrink_to_fit();
        }
        Drafts {
            in_order: OnceLock::new(),
            arena: take(&mut self.arena),
            merged: take(&mut self.merged),
            attributes: take(&mut self.tokenizer.attributes),
            source: source.clone(),
            decoded: self.tokenizer.strings.decoded.as_str().into(),
            dialect: if self.scripting { Dialect::Standard } else { Dialect::StandardScriptless },
            common: if self.capture_spans { Flags::NONE } else { Flags::INFERRED },
        }
    }

    /// The span of each attribute that a repeated `<html>` or `<body>` added, with that tag.
    pub(in crate::parse::standard) fn merged_attributes(&self) -> Vec<(Tag, Range<usize>)> {
        let in_tree =
            self.merged.iter().filter(|merged| self.arena[merged.element].parent.is_some());
        in_tree
            .flat_map(|merged| {
                merged
                    .added
                    .iter()
                    .map(|added| (self.arena.token(merged.element).tag, added.span.range()))
            })
            .collect()
    }
}

impl Drafts {
    /// The whole tree, with a record for each node, children before their parent.
    pub(in crate::parse::standard) fn freeze(
        &self,
        mut built: BuiltElements,
    ) -> (Node, Vec<Record>) {
        let mut nodes = NodeBuilder::with_capacity(self.arena.len().min(256));
        let mut records = Vec::with_capacity(self.arena.len());
        let root = Freezer::new(self, &mut nodes, &mut built.by_draft, Some(&mut records))
            .subtree(Arena::ROOT);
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
        self.merged.iter().any(|merged| !merged.added.is_empty())
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The elements that `is_wanted` by their tag, each after those inside it.
    pub(crate) fn elements(
        &self,
        is_wanted: impl Fn(Tag) -> bool,
    ) -> impl Iterator<Item = DraftedElement<'_>> {
        let all = self.in_order.get_or_init(|| {
            let mut all = Vec::with_capacity(self.arena.len());
            for id in self.arena.post_order(Arena::ROOT) {
                if let Content::Element(token, _) = &self.arena[id].content {
                    all.push((token.tag, id));
                }
            }
            all
        });
        let wanted = all.iter().filter(move |(tag, _)| is_wanted(*tag));
        wanted.map(|&(_, id)| DraftedElement { drafts: self, token: self.arena.token(id), id })
    }

    #[inline(always)]
    pub(super) fn buffer(&self, piece: Piece) -> &Buffer {
        if piece.decoded { &self.decoded } else { &self.source }
    }

    #[inline(always)]
    pub(super) fn string(&self, piece: Piece) -> &str {
        &self.buffer(piece)[piece.extent.range()]
    }

    #[inline(always)]
    pub(super) fn attributes_of(&self, tag: &TagToken) -> &[Attribute] {
        &self.attributes[tag.attributes.range()]
    }
}

impl<'a> DraftedElement<'a> {
    pub(crate) fn tag(self) -> Tag {
        self.token.tag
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

    /// Its node, with all below it.
    pub(crate) fn build(self, built: &mut BuiltElements) -> Node {
        built.by_draft.resize(self.drafts.arena.len(), None);
        Freezer::new(self.drafts, &mut built.nodes, &mut built.by_draft, None).subtree(self.id)
    }
}
