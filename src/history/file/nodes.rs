//! The tables of texts, attributes, names and nodes.
//!
//! A node that borrows from a source is stored as offsets into it, and borrows again once loaded.

use std::ops::Range;

use super::Result;
use super::bytes::{Input, Output, Table};
use crate::syntax::{Namespace, Tag};
use crate::tree::{
    Address, Attribute, AttributeBuf, Buffer, Dialect, Label, Node, Shape, Slot, Str, chunk_of,
    is_row, name_parts,
};

const SHAPES: [Shape; 8] = [
    Shape::Document,
    Shape::Element,
    Shape::TemplateContent,
    Shape::Chunk,
    Shape::Text,
    Shape::Comment,
    Shape::Doctype,
    Shape::ProcessingInstruction,
];

const DIALECTS: [Dialect; 3] = [Dialect::Lenient, Dialect::Standard, Dialect::StandardScriptless];

/// How an element's attribute is stored. A greater code is this much more than a table's entry.
const BARE_IN_TEXT: usize = 0;
const VALUED_IN_TEXT: usize = 1;
const FIRST_LISTED: usize = 2;

/// The longest attribute name that is stored as offsets. Loading must read such names.
const LONGEST_NAME: usize = 64;

/// Where a string lies in memory, which tells it from any other while the history is borrowed.
type Whereabouts = (usize, usize);

fn whereabouts(text: &str) -> Whereabouts {
    (text.as_ptr().addr(), text.len())
}

#[derive(Default)]
pub(super) struct NodeWriter<'a> {
    texts: Table<Whereabouts>,
    attributes: Table<(Whereabouts, Option<usize>, Option<Namespace<'a>>)>,
    names: Table<(Namespace<'a>, &'a str)>,
    nodes: Table<Address>,
    /// Texts that were put together for the file, kept so that no other takes their place.
    assembled: Vec<String>,
}

impl<'a> NodeWriter<'a> {
    pub(super) fn text(&mut self, text: &str) -> usize {
        self.texts.entry(whereabouts(text), |out| out.string(text))
    }

    pub(super) fn assembled_text(&mut self, text: String) -> usize {
        let id = self.text(&text);
        self.assembled.push(text);
        id
    }

    /// The number of a node in a tree that has been written.
    pub(super) fn id(&self, address: Address) -> usize {
        self.nodes.get(&address).expect("a side table knows only the nodes of its trees")
    }

    /// Writes what is new in the tree under `root`, children first, and returns the root's number.
    pub(super) fn tree(&mut self, root: &'a Node) -> usize {
        let mut open = vec![(root, root.child_slots().iter())];
        let mut entry = Output::default();
        while self.nodes.get(&root.address()).is_none()
            && let Some((node, rest)) = open.last_mut()
        {
            match rest
                .filter_map(Slot::node)
                .find(|child| self.nodes.get(&child.address()).is_none())
            {
                Some(child) => open.push((child, child.child_slots().iter())),
                None => {
                    entry.0.clear();
                    self.node(node, &mut entry);
                    self.nodes.add(node.address(), &entry);
                    open.pop();
                }
            }
        }
        self.id(root.address())
    }

    pub(super) fn finish(self, out: &mut Output) {
        out.table(self.texts);
        out.table(self.attributes);
        out.table(self.names);
        out.table(self.nodes);
    }

    fn node(&mut self, node: &'a Node, out: &mut Output) {
        out.choice(&SHAPES, node.shape());
        if matches!(node.shape(), Shape::Text | Shape::Comment) {
            let text = node.label().text;
            out.number(self.text(text.buffer()));
            out.number(text.start());
            return out.number(text.len());
        } else if let Some(doctype) = node.as_doctype() {
            out.string(doctype.name());
            out.optional_string(doctype.public_id());
            return out.optional_string(doctype.system_id());
        } else if let Some(instruction) = node.as_processing_instruction() {
            out.string(instruction.target());
            return out.string(instruction.data());
        }

        if node.shape() != Shape::Chunk {
            out.choice(&DIALECTS, node.dialect());
        }
        if let Some(name @ (namespace, spelling)) = node.namespace().zip(node.name()) {
            out.number(self.names.entry(name, |out| {
                [namespace.uri(), spelling].into_iter().for_each(|part| out.string(part))
            }));
            self.attributes_of(node, out);
        }
        out.number(node.child_slots().len());
        let mut previous = self.nodes.len();
        for child in node.child_slots().iter().filter_map(Slot::node) {
            out.step(&mut previous, self.id(child.address()));
        }
    }

    fn attributes_of(&mut self, element: &'a Node, out: &mut Output) {
        let is_in_text = |slot: &Slot| matches!(slot, Slot::Spelled { name_len, .. } if usize::from(*name_len) <= LONGEST_NAME);
        let (slots, text) = (element.attribute_slots(), element.label().text);
        out.optional(slots.iter().any(is_in_text).then(|| self.text(text.buffer())));
        out.number(slots.len());
        let mut previous = 0;
        for (slot, attribute) in slots.iter().zip(element.attributes()) {
            if is_in_text(slot) {
                out.number(if attribute.value().is_some() { VALUED_IN_TEXT } else { BARE_IN_TEXT });
                for part in [attribute.name()].into_iter().chain(attribute.value()) {
                    out.step(&mut previous, part.as_ptr().addr() - text.buffer().as_ptr().addr());
                    out.number(part.len());
                    previous += part.len();
                }
            } else {
                let key = (
                    whereabouts(attribute.name()),
                    attribute.value().map(str::len),
                    attribute.namespace(),
                );
                out.number(
                    FIRST_LISTED
                        + self.attributes.entry(key, |out| write_attribute(out, attribute)),
                );
            }
        }
    }
}

pub(super) fn write_attribute(out: &mut Output, attribute: Attribute<'_>) {
    out.string(attribute.name());
    out.optional_string(attribute.value());
    out.optional_string(attribute.namespace().map(Namespace::uri));
}

pub(super) fn read_attribute(input: &mut Input<'_>) -> Result<AttributeBuf> {
    let (name, value, uri) = (input.string()?, input.optional_string()?, input.optional_string()?);
    Ok(AttributeBuf::from_parts(name, value, uri.map(Namespace::from_uri)))
}

/// The tables, loaded.
pub(super) struct Nodes {
    pub(super) texts: Vec<Buffer>,
    /// Each node or chunk, as it stands in its parent.
    slots: Vec<Slot>,
}

/// An element's label, and the slot for its name unless that is a known tag.
type Name = (Label, Option<Slot>);

struct Parts {
    texts: Vec<Buffer>,
    attributes: Vec<AttributeBuf>,
    names: Vec<Name>,
}

impl Nodes {
    pub(super) fn read(input: &mut Input<'_>) -> Result<Nodes> {
        let parts = Parts {
            texts: input.list(|input, _| Ok(input.string()?.into()))?,
            attributes: input.list(|input, _| read_attribute(input))?,
            names: input.list(|input, _| read_name(input))?,
        };
        let slots = input.list(|input, earlier| parts.node(input, earlier))?;
        Ok(Nodes { texts: parts.texts, slots })
    }

    /// The node or chunk numbered `id`.
    pub(super) fn get(&self, input: &Input<'_>, id: usize) -> Result<&Node> {
        input
            .entry(&self.slots, id)?
            .node()
            .ok_or_else(|| input.fault("a number refers to nothing"))
    }

    /// The document whose number comes next, which must be within the limits.
    pub(super) fn root(&self, input: &mut Input<'_>) -> Result<&Node> {
        let id = input.number()?;
        let root = self.get(input, id)?;
        input.ensure(root.shape() == Shape::Document, "a root is not a document")?;
        root.check_limits()?;
        Ok(root)
    }
}

fn read_name(input: &mut Input<'_>) -> Result<Name> {
    let (namespace, name) = (Namespace::from_uri(input.string()?), input.string()?);
    let (label, slot) = name_parts(namespace, name, Dialect::Lenient);
    // The label's text is left free to hold the buffer that attributes point into.
    let slot = slot.or_else(|| (label.tag == Tag::Other).then(|| Slot::name(name, None)));
    Ok((Label { text: Str::EMPTY, ..label }, slot))
}

impl Parts {
    fn node(&self, input: &mut Input<'_>, earlier: &[Slot]) -> Result<Slot> {
        let shape = *input.pick(&SHAPES)?;
        Ok(Slot::Child(match shape {
            Shape::Text | Shape::Comment => {
                let (text, start) = (input.pick(&self.texts)?, input.number()?);
                Node::leaf(shape, Str::slice(text, read_range(input, text, start)?))
            }
            Shape::Doctype => {
                Node::doctype(input.string()?, input.optional_string()?, input.optional_string()?)
            }
            Shape::ProcessingInstruction => {
                Node::processing_instruction(input.string()?, input.string()?)
            }
            Shape::Chunk => {
                let row = read_row(input, earlier)?;
                input.ensure(!row.is_empty(), "a group is empty")?;
                return Ok(chunk_of(row));
            }
            Shape::Document | Shape::TemplateContent => {
                let label = Label::new(shape, *input.pick(&DIALECTS)?, Str::EMPTY);
                Node::assemble(label, &mut read_row(input, earlier)?, 0)
            }
            Shape::Element => self.element(input, earlier)?,
        }))
    }

    fn element(&self, input: &mut Input<'_>, earlier: &[Slot]) -> Result<Node> {
        let dialect = *input.pick(&DIALECTS)?;
        let (label, name) = input.pick(&self.names)?;
        let text = input.optional()?.map(|id| input.entry(&self.texts, id)).transpose()?;
        let (mut previous, mut names) = (0, Vec::new());
        let attributes = input.list(|input, _| {
            let code = input.number()?;
            if let Some(id) = code.checked_sub(FIRST_LISTED) {
                return Ok(Slot::Owned(input.entry(&self.attributes, id)?.clone()));
            }
            let text = text.ok_or_else(|| input.fault("an attribute lies in no text"))?;
            let mut part = || {
                let start = input.step(&mut previous)?;
                read_range(input, text, start).inspect(|range| previous = range.end)
            };
            let (name, value) = (part()?, (code == VALUED_IN_TEXT).then(part).transpose()?);
            input.ensure(
                name.len() <= LONGEST_NAME,
                "an attribute's name is too long to lie in a text",
            )?;
            names.push(text[name.clone()].to_ascii_lowercase());
            Ok(Slot::spelled(text, name, value))
        })?;
        // The sanitizer relies on parsers to leave no two attributes of one name.
        names.sort_unstable();
        input.ensure(
            names.windows(2).all(|pair| pair[0] != pair[1]),
            "a parsed attribute is repeated",
        )?;

        let text = text.map_or(Str::EMPTY, |text| Str::slice(text, 0..0));
        let slots = name.clone().into_iter().chain(attributes).chain(read_row(input, earlier)?);
        Ok(Node::from_slots(Label { dialect, text, ..label.clone() }, slots))
    }
}

/// The range of `text` from `start` whose length comes next.
fn read_range(input: &mut Input<'_>, text: &str, start: usize) -> Result<Range<usize>> {
    let range = start..start.saturating_add(input.number()?);
    input.ensure(
        text.get(range.clone()).is_some(),
        "a range does not lie between characters of its text",
    )?;
    Ok(range)
}

fn read_row(input: &mut Input<'_>, earlier: &[Slot]) -> Result<Vec<Slot>> {
    let mut previous = earlier.len();
    let row = input.list(|input, _| {
        let id = input.step(&mut previous)?;
        input.entry(earlier, id).cloned()
    })?;
    input.ensure(is_row(&row), "a list of children is too wide, too deep or uneven")?;
    Ok(row)
}
