//! Turning the finished drafts into immutable nodes and their records, children first.

use std::ops::Range;

use super::TreeBuilder;
use super::arena::{Arena, Content, Draft, DraftId};
use crate::parse::standard::foreign_names::{
    adjusted_attribute, adjusted_element, attribute_namespace,
};
use crate::parse::standard::tokenizer::{Attribute, Piece, Strings, TagToken};
use crate::provenance::{ByteRange, Flags, Record};
use crate::syntax::Tag;
use crate::tree::{
    AttributeBuf, Buffer, ContainerStart, Dialect, Node, NodeBuilder, Space, StoredAttribute,
};

/// Makes nodes whose strings borrow from the buffers of a parse.
pub(super) struct Freezer<'b> {
    builder: &'b TreeBuilder<'b>,
    strings: &'b Strings<'b>,
    source: &'b Buffer,
    decoded: Buffer,
    dialect: Dialect,
    /// The flags that every record gets.
    common: Flags,
    nodes: NodeBuilder,
    pub(super) records: Vec<Record>,
}

impl TreeBuilder<'_> {
    /// The tree, with a record for each node in post-order. `source` is a copy of the input.
    pub(in crate::parse::standard) fn freeze(&mut self, source: &Buffer) -> (Node, Vec<Record>) {
        self.arena[Arena::ROOT].span = ByteRange::new(0, source.len());
        let mut freezer = Freezer::new(self, source);
        (freezer.subtree(Arena::ROOT), freezer.records)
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

    pub(in crate::parse::standard) fn dialect(&self) -> Dialect {
        if self.scripting { Dialect::Standard } else { Dialect::StandardScriptless }
    }
}

impl<'b> Freezer<'b> {
    pub(super) fn new(builder: &'b TreeBuilder<'b>, source: &'b Buffer) -> Self {
        let strings = &builder.tokenizer.strings;
        Freezer {
            builder,
            strings,
            source,
            decoded: strings.decoded.as_str().into(),
            dialect: builder.dialect(),
            common: if builder.capture_spans { Flags::NONE } else { Flags::INFERRED },
            nodes: NodeBuilder::with_capacity(builder.arena.len().min(256)),
            records: Vec::with_capacity(builder.arena.len()),
        }
    }

    pub(super) fn subtree(&mut self, top: DraftId) -> Node {
        let arena = &self.builder.arena;
        // Each unfinished ancestor of `id`, with where it begins in `nodes`.
        let mut ancestors = Vec::new();
        let mut id = top;
        loop {
            let mut draft = &arena[id];
            let mut from = self.nodes.begin();
            if let Content::Element(token, space) = &draft.content {
                self.push_name_and_attributes(id, token, *space);
            }
            if let Some(child) = draft.first_child {
                ancestors.push((draft, from));
                id = child;
                continue;
            }
            id = loop {
                let node = self.finish(draft, from);
                let Some(&parent) = ancestors.last() else { return node };
                self.nodes.push_child(node);
                if let Some(next) = draft.next {
                    break next;
                }
                ancestors.pop();
                (draft, from) = parent;
            };
        }
    }

    /// Makes the node for a draft that began at `from`.
    #[inline(always)]
    fn finish(&mut self, draft: &Draft, from: ContainerStart) -> Node {
        let ByteRange { start, end } = draft.span;
        let content_end = if draft.end_tag == 0 { end } else { draft.end_tag };
        self.records.push(Record { start, content_end, end, flags: draft.flags | self.common });
        match draft.content {
            Content::Element(ref token, space) => {
                // The element holds the source only if the name or an attribute may lie in it.
                let name_in_source = match token.name {
                    name if token.tag == Tag::Other && !name.decoded => {
                        Some((self.source, name.extent.range()))
                    }
                    _ if token.attributes.is_empty() && self.builder.merged.is_empty() => None,
                    _ => Some((self.source, 0..0)),
                };
                self.nodes.finish_element(from, (token.tag, space), self.dialect, name_in_source)
            }
            Content::Text(piece) => {
                let (buffer, range) = self.locate(piece);
                Node::text_in(buffer, range)
            }
            content => self.finish_rare(content, from),
        }
    }

    #[inline(never)]
    fn finish_rare(&mut self, content: Content, from: ContainerStart) -> Node {
        let (arena, string) = (&self.builder.arena, |piece| self.strings.get(piece));
        match content {
            Content::JoinedText(index) => Node::text(&arena.joined[index as usize]),
            Content::Comment(piece) => {
                let (buffer, range) = self.locate(piece);
                Node::comment_in(buffer, range)
            }
            Content::Instruction { target, data } => {
                Node::processing_instruction(string(target), string(data))
            }
            Content::Doctype => {
                let doctype = arena.doctype;
                Node::doctype(
                    doctype.name.map_or("", string),
                    doctype.public_id.map(string),
                    doctype.system_id.map(string),
                )
            }
            Content::Fragment => self.nodes.finish_template_content(from, self.dialect),
            _ => self.nodes.finish_document(from, self.dialect),
        }
    }

    /// The buffer that `piece` lies in, and its range there.
    #[inline(always)]
    fn locate(&self, piece: Piece) -> (&Buffer, Range<usize>) {
        (if piece.decoded { &self.decoded } else { self.source }, piece.extent.range())
    }

    #[inline(always)]
    fn push_name_and_attributes(&mut self, id: DraftId, token: &TagToken, space: Space) {
        let builder = self.builder;
        if space != Space::Html || token.tag == Tag::Other {
            self.push_unusual_name(token, space);
        }
        for attribute in builder.tokenizer.attributes_of(token) {
            self.push_attribute(attribute, space);
        }
        for merged in builder.merged.iter().filter(|merged| merged.element == id) {
            merged.added.iter().for_each(|attribute| self.push_attribute(attribute, space));
        }
    }

    /// Stores the element's name if neither the tag nor the source spells it.
    #[inline(never)]
    fn push_unusual_name(&mut self, token: &TagToken, space: Space) {
        if matches!(token.tag, Tag::Other | Tag::ForeignObject) {
            let name = token.name(self.strings);
            let exact = adjusted_element(name, space).or(token
                .name
                .decoded
                .then_some(name)
                .filter(|_| token.tag == Tag::Other));
            if let Some(name) = exact {
                self.nodes.push_name(name);
            }
        }
    }

    #[inline(always)]
    fn push_attribute(&mut self, attribute: &Attribute, space: Space) {
        let Attribute { name, value, .. } = *attribute;
        if space != Space::Html || name.decoded || value.decoded {
            return self.nodes.push_attribute(self.unusual_attribute(attribute, space));
        }
        self.nodes.push_attribute_in_source(self.source, name.extent.range(), value.extent.range());
    }

    #[inline(never)]
    fn unusual_attribute(&self, attribute: &Attribute, space: Space) -> StoredAttribute {
        let (lower, value) = (self.strings.get(attribute.name), attribute.value);
        let name = adjusted_attribute(lower, space).unwrap_or(lower);
        let namespace = attribute_namespace(name).filter(|_| space != Space::Html);
        let spelling = attribute.span.start as usize..attribute.span.start as usize + name.len();
        if namespace.is_none() && !value.decoded && self.source.get(spelling.clone()) == Some(name)
        {
            return StoredAttribute::in_source(self.source, spelling, Some(value.extent.range()));
        }
        AttributeBuf::from_parts(name, Some(self.strings.get(value)), namespace).into()
    }
}
