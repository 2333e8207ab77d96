//! Where the lenient parser puts what it reads: in nodes, or in [drafts](crate::parse::drafts).
//!
//! It never moves what it has read, so it could always make nodes at once, and that is the quicker way
//! to a whole tree. Drafts are for a rewrite, which needs few of them.

use std::ops::Range;

use super::open_elements::OpenElement;
use super::{RawAttribute, RawTag};
use crate::parse::drafts::{
    Arena, Attribute, Content, DraftId, Drafts, KeptNodes, Piece, Strings, TagToken,
};
use crate::provenance::{ByteRange, Flags, Record};
use crate::syntax::Tag;
use crate::tree::{
    AttributeBuf, Buffer, ContainerStart, Dialect, Node, NodeBuilder, Space, StoredAttribute,
};

pub(super) enum Output {
    /// An element becomes a node when it is closed, so the records list children before their parent.
    Nodes(NodeBuilder, Vec<Record>),
    Drafts(Drafting),
}

pub(super) struct Drafting {
    arena: Arena,
    attributes: Vec<Attribute>,
    strings: Strings<'static>,
    /// The innermost open element, or else the root.
    parent: DraftId,
    /// How many elements are open, and the most that have been.
    open: usize,
    most_open: usize,
}

impl Output {
    pub(super) fn nodes(source: &str) -> Output {
        let records = Vec::with_capacity(source.len() / 64);
        Output::Nodes(NodeBuilder::with_capacity(256.min(source.len())), records)
    }

    pub(super) fn drafts(source: &str) -> Output {
        let room = Arena::room_for(source);
        let mut arena = Arena::with_capacity(room);
        arena[Arena::ROOT].flags = Flags::NONE;
        let (attributes, strings) = (Vec::with_capacity(room), Strings::default());
        Output::Drafts(Drafting {
            arena,
            attributes,
            strings,
            parent: Arena::ROOT,
            open: 0,
            most_open: 0,
        })
    }

    /// Begins the element for a start tag of `source`, and says whether any attribute lies in that.
    ///
    /// `name` is given if neither the tag nor the source spells it. `respelled` gives what an attribute
    /// means, unless that is what it spells.
    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        source: &str,
        tag: &RawTag,
        name: Option<&str>,
        attributes: &[RawAttribute],
        mut respelled: impl FnMut(&RawAttribute) -> Option<AttributeBuf>,
    ) -> (ContainerStart, bool) {
        let mut borrows = false;
        match self {
            Output::Nodes(nodes, _) => {
                let begun = nodes.begin();
                name.into_iter().for_each(|name| nodes.push_name(name));
                nodes.push_attributes(attributes.iter().map(|own| match respelled(own) {
                    Some(owned) => owned.into(),
                    None => {
                        borrows = true;
                        StoredAttribute::in_source(source, own.name.clone(), own.value.clone())
                    }
                }));
                (begun, borrows)
            }
            Output::Drafts(out) => {
                let (first, strings) = (out.attributes.len(), &mut out.strings);
                let verbatim = |range: &Range<usize>| Piece::verbatim(range.start, range.end);
                out.attributes.extend(attributes.iter().map(|own| {
                    let (name, value) = match respelled(own) {
                        Some(owned) => (
                            strings.add(owned.name()),
                            owned.value().map(|value| strings.add(value)),
                        ),
                        None => (verbatim(&own.name), own.value.as_ref().map(verbatim)),
                    };
                    let span = ByteRange::new(own.name.start, own.end);
                    Attribute { name, value: value.unwrap_or(Piece::NONE), span }
                }));
                let token = TagToken {
                    name: name.map_or(verbatim(&tag.name), |name| strings.add(name)),
                    attributes: ByteRange::new(first, out.attributes.len()),
                    self_closing: tag.slashed,
                    ..TagToken::implied(tag.tag)
                };
                let span = ByteRange::new(tag.name.start - "<".len(), tag.end);
                out.parent = out.arena.append_element(out.parent, &token, span, Flags::NONE);
                out.open += 1;
                out.most_open = out.most_open.max(out.open);
                (ContainerStart::default(), true)
            }
        }
    }

    /// Finishes the innermost element. An implied `end_tag` is an empty range.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        source: &Buffer,
        dialect: Dialect,
        open: &OpenElement<'_>,
        end_tag: Range<usize>,
    ) {
        match self {
            Output::Nodes(nodes, records) => {
                let name = open.start + 1..open.start + 1 + open.name.len();
                let name = (open.borrows || open.tag == Tag::Other).then_some((source, name));
                let node = nodes.finish_element(open.begun, (open.tag, Space::Html), dialect, name);
                nodes.push_child(node);
                let (content_end, flags) = (end_tag.start as u32, open.flags);
                records.push(Record { content_end, flags, ..Record::new(open.start..end_tag.end) });
            }
            Output::Drafts(out) => {
                let draft = &mut out.arena[out.parent];
                draft.end_tag = if end_tag.is_empty() { 0 } else { end_tag.start as u32 };
                (draft.span.end, draft.flags) = (end_tag.end as u32, open.flags);
                out.parent = draft.parent.unwrap_or(Arena::ROOT);
                out.open -= 1;
            }
        }
    }

    /// Adds a text that `range` of `source` spells exactly.
    #[inline(always)]
    pub(super) fn text(&mut self, source: &Buffer, range: Range<usize>) {
        match self {
            Output::Nodes(nodes, records) => {
                nodes.push_child(Node::text_in(source, range.clone()));
                records.push(Record::new(range));
            }
            Output::Drafts(out) => {
                let text = Piece::verbatim(range.start, range.end);
                out.arena.append_text(out.parent, text, text.extent);
            }
        }
    }

    pub(super) fn decoded_text(&mut self, text: &str, range: Range<usize>) {
        match self {
            Output::Nodes(..) => self.leaf(Node::text(text), Record::new(range)),
            Output::Drafts(out) => {
                let span = ByteRange::new(range.start, range.end);
                out.arena.append_text(out.parent, out.strings.add(text), span);
            }
        }
    }

    /// Adds code that `range` of `source` spells exactly.
    pub(super) fn code(&mut self, source: &Buffer, range: Range<usize>) {
        match self {
            Output::Nodes(..) => {
                self.leaf(Node::code_in(source, range.clone()), Record::new(range))
            }
            Output::Drafts(out) => {
                let code = Piece::verbatim(range.start, range.end);
                out.arena.append_leaf(out.parent, Content::Code(code), code.extent, Flags::NONE);
            }
        }
    }

    /// Adds any other node that has no children.
    pub(super) fn leaf(&mut self, node: Node, record: Record) {
        match self {
            Output::Nodes(nodes, records) => {
                nodes.push_child(node);
                records.push(record);
            }
            Output::Drafts(Drafting { arena, parent, .. }) => {
                let (leaf, span) = (Content::Leaf(arena.leaves.len() as u32), record.bounds());
                arena.leaves.push(node);
                arena.append_leaf(
                    *parent,
                    leaf,
                    ByteRange::new(span.start, span.end),
                    record.flags,
                );
            }
        }
    }

    /// The document, with a record for each node.
    pub(super) fn into_tree(self, source: &Buffer, dialect: Dialect) -> (Node, Vec<Record>) {
        match self {
            Output::Nodes(mut nodes, mut records) => {
                records.push(Record::new(0..source.len()));
                (nodes.finish_document(ContainerStart::default(), dialect), records)
            }
            Output::Drafts(out) => out.finish(source, dialect).freeze(&KeptNodes::default()),
        }
    }

    /// The drafts, if there are any, with the most levels that their tree may have.
    pub(super) fn into_drafts(self, source: &Buffer, dialect: Dialect) -> Option<(Drafts, usize)> {
        let Output::Drafts(out) = self else { return None };
        // The root and a text are levels too.
        let depth = out.most_open + 2;
        Some((out.finish(source, dialect), depth))
    }
}

impl Drafting {
    fn finish(self, source: &Buffer, dialect: Dialect) -> Drafts {
        Drafts::new(self.arena, self.attributes, (source, &self.strings.decoded), dialect)
    }
}
