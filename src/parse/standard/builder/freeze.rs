//! Turning the finished drafts into immutable nodes and their records, children first.

use std::ops::Range;

use super::Drafts;
use super::arena::{Content, Draft, DraftId};
use crate::parse::standard::foreign_names::{
    adjusted_attribute, adjusted_element, attribute_namespace,
};
use crate::parse::standard::tokenizer::{Attribute, Piece, TagToken};
use crate::provenance::{ByteRange, Record};
use crate::syntax::Tag;
use crate::tree::{
    AttributeBuf, Buffer, ContainerStart, Node, NodeBuilder, Space, StoredAttribute,
};

/// Makes nodes whose strings borrow from the buffers of a parse.
pub(super) struct Freezer<'b> {
    drafts: &'b Drafts,
    nodes: &'b mut NodeBuilder,
    /// The elements that have a node already, by their drafts. It is empty if there are none.
    built: &'b mut [Option<Node>],
    /// Where the records go if the whole tree is being built. Otherwise each new element is noted
    /// in `built`.
    records: Option<&'b mut Vec<Record>>,
}

impl<'b> Freezer<'b> {
    pub(super) fn new(
        drafts: &'b Drafts,
        nodes: &'b mut NodeBuilder,
        built: &'b mut [Option<Node>],
        records: Option<&'b mut Vec<Record>>,
    ) -> Self {
        Freezer { drafts, nodes, built, records }
    }

    pub(super) fn subtree(&mut self, top: DraftId) -> Node {
        let arena = &self.drafts.arena;
        // Where each unfinished ancestor of `id` begins in `nodes`.
        let mut starts = Vec::new();
        let mut id = top;
        loop {
            let mut node = match self.built.get(id.index()) {
                Some(Some(node)) => self.reuse(node.clone(), id),
                _ => {
                    let (draft, from) = (&arena[id], self.nodes.begin());
                    if let Content::Element(token, space) = &draft.content {
                        self.push_name_and_attributes(id, token, *space);
                    }
                    if let Some(child) = draft.first_child {
                        starts.push(from);
                        id = child;
                        continue;
                    }
                    self.finish(id, draft, from)
                }
            };
            id = loop {
                let draft = &arena[id];
                let Some(parent) = draft.parent.filter(|_| id != top) else { return node };
                self.nodes.push_child(node);
                if let Some(next) = draft.next {
                    break next;
                }
                id = parent;
                node = self.finish(id, &arena[id], starts.pop().unwrap_or_default());
            };
        }
    }

    #[inline(never)]
    fn reuse(&mut self, node: Node, id: DraftId) -> Node {
        let drafts = self.drafts;
        if let Some(records) = &mut self.records {
            records.extend(drafts.arena.post_order(id).map(|id| record(drafts, &drafts.arena[id])));
        }
        node
    }

    /// Makes the node for a draft that began at `from`.
    #[inline(always)]
    fn finish(&mut self, id: DraftId, draft: &Draft, from: ContainerStart) -> Node {
        let drafts = self.drafts;
        if let Some(records) = &mut self.records {
            records.push(record(drafts, draft));
        }
        match draft.content {
            Content::Element(ref token, space) => {
                // The element holds the source only if the name or an attribute may lie in it.
                let name_in_source = match token.name {
                    name if token.tag == Tag::Other && !name.decoded => {
                        Some((&drafts.source, name.extent.range()))
                    }
                    _ if token.attributes.is_empty() && drafts.merged.is_empty() => None,
                    _ => Some((&drafts.source, 0..0)),
                };
                let node = self.nodes.finish_element(
                    from,
                    (token.tag, space),
                    drafts.dialect,
                    name_in_source,
                );
                if self.records.is_none() {
                    self.built[id.index()] = Some(node.clone());
                }
                node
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
        let drafts = self.drafts;
        let (arena, string) = (&drafts.arena, |piece| drafts.string(piece));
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
            Content::Fragment => self.nodes.finish_template_content(from, drafts.dialect),
            _ => self.nodes.finish_document(from, drafts.dialect),
        }
    }

    /// The buffer that `piece` lies in, and its range there.
    #[inline(always)]
    fn locate(&self, piece: Piece) -> (&Buffer, Range<usize>) {
        (self.drafts.buffer(piece), piece.extent.range())
    }

    #[inline(always)]
    fn push_name_and_attributes(&mut self, id: DraftId, token: &TagToken, space: Space) {
        let drafts = self.drafts;
        if space != Space::Html || token.tag == Tag::Other {
            self.push_unusual_name(token, space);
        }
        for attribute in drafts.attributes_of(token) {
            self.push_attribute(attribute, space);
        }
        for merged in drafts.merged.iter().filter(|merged| merged.element == id) {
            merged.added.iter().for_each(|attribute| self.push_attribute(attribute, space));
        }
    }

    /// Stores the element's name if neither the tag nor the source spells it.
    #[inline(never)]
    fn push_unusual_name(&mut self, token: &TagToken, space: Space) {
        if matches!(token.tag, Tag::Other | Tag::ForeignObject) {
            let name = match token.tag {
                Tag::Other => self.drafts.string(token.name),
                known => known.as_str(),
            };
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
        self.nodes.push_attribute_in_source(
            &self.drafts.source,
            name.extent.range(),
            value.extent.range(),
        );
    }

    #[inline(never)]
    fn unusual_attribute(&self, attribute: &Attribute, space: Space) -> StoredAttribute {
        let (lower, value) = (self.drafts.string(attribute.name), attribute.value);
        let name = adjusted_attribute(lower, space).unwrap_or(lower);
        let namespace = attribute_namespace(name).filter(|_| space != Space::Html);
        let spelling = attribute.span.start as usize..attribute.span.start as usize + name.len();
        if namespace.is_none()
            && !value.decoded
            && self.drafts.source.get(spelling.clone()) == Some(name)
        {
            return StoredAttribute::in_source(
                &self.drafts.source,
                spelling,
                Some(value.extent.range()),
            );
        }
        AttributeBuf::from_parts(name, Some(self.drafts.string(value)), namespace).into()
    }
}

#[inline(always)]
pub(super) fn record(drafts: &Drafts, draft: &Draft) -> Record {
    let ByteRange { start, end } = draft.span;
    let content_end = if draft.end_tag == 0 { end } else { draft.end_tag };
    Record { start, content_end, end, flags: draft.flags | drafts.common }
}
