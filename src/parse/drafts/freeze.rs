//! Turning the finished drafts into immutable nodes and their records, children first.

use std::ops::Range;

use super::arena::{Content, Draft, DraftId};
use super::{Attribute, Drafts, Piece, TagToken};
use crate::parse::standard::foreign_names::{
    adjusted_attribute, adjusted_element, attribute_namespace,
};
use crate::provenance::{ByteRange, Record};
use crate::syntax::Tag;
use crate::tree::{
    AttributeBuf, Buffer, ContainerStart, Node, NodeBuilder, Space, StoredAttribute,
};

/// What a [`Freezer`] is to make of the drafts, other than just what they say.
pub(crate) trait Overlay {
    /// The node for a draft, if it has one already.
    fn known(&self, id: DraftId) -> Option<Node>;

    /// What has become of the parsed `element` by now.
    #[inline(always)]
    fn changed(&self, _: DraftId, element: Node) -> Node {
        element
    }
}

/// The nodes that someone may have seen, by their drafts. They must be the ones in the whole tree.
#[derive(Default)]
pub(crate) struct KeptNodes(Vec<Option<Node>>);

impl KeptNodes {
    /// False if the draft has a node already.
    pub(crate) fn keep(&mut self, drafts: &Drafts, id: DraftId, node: &Node) -> bool {
        self.0.resize_with(drafts.len(), || None);
        self.0[id.index()].replace(node.clone()).is_none()
    }
}

impl Overlay for KeptNodes {
    #[inline(always)]
    fn known(&self, id: DraftId) -> Option<Node> {
        self.0.get(id.index())?.clone()
    }
}

/// The lists that a [`Freezer`] works in. They are empty between its calls.
pub(crate) struct Scratch {
    nodes: NodeBuilder,
    /// Where each unfinished container begins in `nodes`.
    starts: Vec<ContainerStart>,
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch { nodes: NodeBuilder::with_capacity(32), starts: Vec::with_capacity(32) }
    }
}

/// Makes nodes whose strings borrow from the buffers of a parse.
pub(super) struct Freezer<'b> {
    drafts: &'b Drafts,
    nodes: &'b mut NodeBuilder,
    starts: &'b mut Vec<ContainerStart>,
    /// Where the records go if the whole tree is being built.
    records: Option<&'b mut Vec<Record>>,
}

impl<'b> Freezer<'b> {
    #[inline(always)]
    pub(super) fn new(
        drafts: &'b Drafts,
        Scratch { nodes, starts }: &'b mut Scratch,
        records: Option<&'b mut Vec<Record>>,
    ) -> Self {
        Freezer { drafts, nodes, starts, records }
    }

    /// An element with its attributes and no children.
    pub(super) fn tag_alone(&mut self, id: DraftId) -> Node {
        let (draft, from) = (&self.drafts.arena[id], self.nodes.begin());
        if let Content::Element(token, space) = &draft.content {
            self.push_name_and_attributes(id, token, *space);
        }
        self.finish(id, draft, from, &KeptNodes::default())
    }

    pub(super) fn subtree(&mut self, top: DraftId, overlay: &impl Overlay) -> Node {
        let arena = &self.drafts.arena;
        let mut id = top;
        loop {
            let mut node = match overlay.known(id) {
                Some(node) => self.reuse(node, id),
                None => {
                    let (draft, from) = (&arena[id], self.nodes.begin());
                    if let Content::Element(token, space) = &draft.content {
                        self.push_name_and_attributes(id, token, *space);
                    }
                    if let Some(child) = draft.first_child {
                        self.starts.push(from);
                        id = child;
                        continue;
                    }
                    self.finish(id, draft, from, overlay)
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
                let from = self.starts.pop().unwrap_or_default();
                node = self.finish(id, &arena[id], from, overlay);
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
    fn finish(
        &mut self,
        id: DraftId,
        draft: &Draft,
        from: ContainerStart,
        overlay: &impl Overlay,
    ) -> Node {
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
                let kind = (token.tag, space);
                overlay.changed(
                    id,
                    self.nodes.finish_element(from, kind, drafts.dialect, name_in_source),
                )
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
            Content::Code(piece) => Node::code_in(&drafts.source, piece.extent.range()),
            Content::Leaf(index) => arena.leaves[index as usize].clone(),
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
        if space != Space::Html || token.tag == Tag::Other || token.name.decoded {
            self.push_unusual_name(token, space);
        }
        for attribute in drafts.attributes_of(token) {
            self.push_attribute(attribute, space);
        }
        for (_, added) in drafts.merged.iter().filter(|(element, _)| *element == id) {
            added.iter().for_each(|attribute| self.push_attribute(attribute, space));
        }
    }

    /// Stores the element's name if neither the tag nor the source spells it.
    #[inline(never)]
    fn push_unusual_name(&mut self, token: &TagToken, space: Space) {
        if !self.drafts.dialect.is_standard() {
            if token.name.decoded {
                self.nodes.push_name(self.drafts.string(token.name));
            }
        } else if matches!(token.tag, Tag::Other | Tag::ForeignObject) {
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
        if !self.drafts.dialect.is_standard() {
            let value = (value != Piece::NONE).then(|| self.drafts.string(value));
            return AttributeBuf::from_parts(lower, value, None).into();
        }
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
