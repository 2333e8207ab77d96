//! The tables of attributes, names and nodes, for the versions that are stored as trees.
//!
//! A node that borrows from a source is stored as offsets into it, and borrows again once loaded.

use std::ops::Range;

use super::Result;
use super::bytes::{Input, Output, Table};
use super::texts::{TextWriter, Texts, Whereabouts, whereabouts};
use crate::syntax::{Delimiters, Namespace, Syntax};
use crate::tree::{
    Address, Attribute, AttributeBuf, AttributeRef, Buffer, Category, Dialect, ElementName, Node,
    StoredAttribute,
};

/// What an entry in the table of nodes is, in the order of their codes. `None` is a group of
/// children, which versions of a wide list share.
const KINDS: [Option<Category>; 9] = [
    Some(Category::Document),
    Some(Category::Element),
    Some(Category::TemplateContent),
    None,
    Some(Category::Text),
    Some(Category::Comment),
    Some(Category::Doctype),
    Some(Category::ProcessingInstruction),
    Some(Category::Code),
];

/// The dialects that versions 1 and 2 number. Since then they are named.
#[rustfmt::skip]
const NUMBERED_DIALECTS: [Dialect; 12] = {
    use Dialect::*;
    [Lenient, Standard, StandardScriptless, Jinja, Handlebars, Erb, Php, Go, Vue, Svelte, Xml, Custom]
};

/// The names of the dialects that have no syntax.
const HTML_DIALECTS: [(&str, Dialect); 3] = [
    ("", Dialect::Lenient),
    ("html", Dialect::Standard),
    ("html-scriptless", Dialect::StandardScriptless),
];

/// The categories that can be stored as a rope. Their codes follow those of `KINDS`.
const LONG_KINDS: [Category; 3] = [Category::Text, Category::Comment, Category::Code];

/// How an element's attribute is stored. A greater code is this much more than a table's entry.
const BARE_IN_TEXT: usize = 0;
const VALUED_IN_TEXT: usize = 1;
const FIRST_LISTED: usize = 2;

/// The longest attribute name that is stored as offsets. Loading must read such names.
const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub(super) struct NodeWriter<'a> {
    texts: TextWriter<'a>,
    attributes: Table<(Whereabouts, Option<usize>, Option<Namespace<'a>>)>,
    names: Table<(Namespace<'a>, &'a str)>,
    nodes: Table<Address>,
}

impl<'a> NodeWriter<'a> {
    /// The number of a node in a tree that has been written.
    pub(super) fn id(&self, address: Address) -> usize {
        self.nodes.get(&address).expect("a side table knows only the nodes of its trees")
    }

    /// Writes what is new in the tree under `root`, children first, and returns the root's number.
    pub(super) fn tree(&mut self, root: &'a Node) -> usize {
        let mut open = vec![(root, root.stored_children())];
        let mut entry = Output::default();
        while self.nodes.get(&root.address()).is_none()
            && let Some((node, rest)) = open.last_mut()
        {
            match rest.find(|child| self.nodes.get(&child.address()).is_none()) {
                Some(child) => open.push((child, child.stored_children())),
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
        self.texts.finish(out);
        out.table(self.attributes);
        out.table(self.names);
        out.table(self.nodes);
    }

    fn node(&mut self, node: &'a Node, out: &mut Output) {
        if let Some(rope) = node.rope() {
            out.number(
                KINDS.len() + LONG_KINDS.iter().take_while(|it| **it != node.category()).count(),
            );
            return out.number(self.texts.rope(rope));
        }
        out.choice(&KINDS, (!node.is_group()).then(|| node.category()));
        if let Some(text) = node.as_text().or(node.as_comment()).or(node.as_code()) {
            return self.texts.write_range(node.shared_text(), text, out);
        } else if let Some(doctype) = node.as_doctype() {
            out.string(doctype.name());
            out.optional_string(doctype.public_id());
            return out.optional_string(doctype.system_id());
        } else if let Some(instruction) = node.as_processing_instruction() {
            out.string(instruction.target());
            return out.string(instruction.data());
        }

        if !node.is_group() {
            write_dialect(out, node);
        }
        if let Some(name @ (namespace, spelling)) = node.namespace().zip(node.name()) {
            out.number(self.names.entry(name, |out| {
                [namespace.uri(), spelling].into_iter().for_each(|part| out.string(part))
            }));
            self.attributes_of(node, out);
        }
        out.number(node.stored_children().len());
        let mut previous = self.nodes.len();
        for child in node.stored_children() {
            out.step(&mut previous, self.id(child.address()));
        }
    }

    fn attributes_of(&mut self, element: &'a Node, out: &mut Output) {
        let is_in_text =
            |own: AttributeRef<'_>| own.is_in_source() && own.name_bytes().len() <= LONGEST_NAME;
        let text = element.shared_text();
        let first = element.attribute_refs().find(|own| is_in_text(*own));
        out.optional(first.map(|own| self.texts.part(text, own.get().name()).0));
        out.number(element.attributes().len());
        let mut previous = 0;
        for own in element.attribute_refs() {
            if is_in_text(own) {
                let attribute = own.get();
                out.number(if attribute.value().is_some() { VALUED_IN_TEXT } else { BARE_IN_TEXT });
                for part in [attribute.name()].into_iter().chain(attribute.value()) {
                    out.step(&mut previous, self.texts.part(text, part).1);
                    out.number(part.len());
                    previous += part.len();
                }
            } else {
                out.number(FIRST_LISTED + self.listed_attribute(own));
            }
        }
    }

    /// The number of an attribute in the table of those that lie in no text.
    fn listed_attribute(&mut self, own: AttributeRef<'a>) -> usize {
        let Some((name, namespace, rope)) = own.long_parts() else {
            let attribute = own.get();
            let key = (
                whereabouts(attribute.name()),
                attribute.value().map(str::len),
                attribute.namespace(),
            );
            return self.attributes.entry(key, |out| {
                out.optional(None);
                write_attribute(out, attribute);
            });
        };
        let rope = self.texts.rope(rope);
        self.attributes.entry((whereabouts(name), Some(rope), namespace), |out| {
            out.optional(Some(rope));
            out.string(name);
            out.optional_string(namespace.map(Namespace::uri));
        })
    }
}

/// Writes the dialect of a container, and the delimiters of a document that has its own.
pub(super) fn write_dialect(out: &mut Output, node: &Node) {
    let html = HTML_DIALECTS.iter().find(|(_, dialect)| *dialect == node.dialect());
    let syntax = || node.dialect().syntax(Delimiters::NONE).map_or("", Syntax::name);
    out.string(html.map_or_else(syntax, |(name, _)| name));
    if (node.category(), node.dialect()) == (Category::Document, Dialect::Custom) {
        out.optional_string(node.stored_delimiters());
    }
}

fn read_dialect(input: &mut Input<'_>) -> Result<Dialect> {
    if input.version() < 3 {
        return input.pick(&NUMBERED_DIALECTS).copied();
    }
    let syntaxes = Syntax::NAMED.iter().copied().chain([Syntax::Custom(Delimiters::NONE)]);
    let mut all = HTML_DIALECTS.into_iter().chain(syntaxes.map(|own| (own.name(), own.into())));
    let name = input.string()?;
    let found = all.find_map(|(own, dialect)| (own == name).then_some(dialect));
    found.ok_or_else(|| input.fault("a syntax is unknown, so a later release may be needed"))
}

/// Reads what [`write_dialect`] wrote of a document, and then its `children`.
pub(super) fn read_document(
    input: &mut Input<'_>,
    children: impl FnOnce(&mut Input<'_>) -> Result<Vec<Node>>,
) -> Result<Node> {
    let dialect = read_dialect(input)?;
    let stored = if dialect == Dialect::Custom { input.optional_string()? } else { None };
    let delimiters = stored.map_or(Ok(Delimiters::NONE), Delimiters::from_stored);
    let delimiters = delimiters.map_err(|_| input.fault("the delimiters are not valid"))?;
    Ok(Node::document_from_parts(dialect, children(input)?).with_delimiters(delimiters))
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

/// An entry of the table of attributes. From version 2 on, its value may be a rope.
fn read_listed_attribute(input: &mut Input<'_>, texts: &Texts) -> Result<AttributeBuf> {
    let rope = if input.version() > 1 { input.optional()? } else { None };
    let Some(rope) = rope else { return read_attribute(input) };
    let (rope, name) = (input.entry(&texts.ropes, rope)?.clone(), input.string()?);
    Ok(AttributeBuf::of_rope(name, rope, input.optional_string()?.map(Namespace::from_uri)))
}

/// The tables, loaded.
#[derive(Default)]
pub(super) struct Nodes {
    pub(super) texts: Vec<Buffer>,
    /// Each node or group.
    nodes: Vec<Node>,
}

struct Parts {
    texts: Texts,
    attributes: Vec<AttributeBuf>,
    names: Vec<ElementName>,
}

impl Nodes {
    pub(super) fn read(input: &mut Input<'_>) -> Result<Nodes> {
        let texts = Texts::read(input)?;
        let parts = Parts {
            attributes: input.list(|input, _| read_listed_attribute(input, &texts))?,
            names: input.list(|input, _| read_name(input))?,
            texts,
        };
        let nodes = input.list(|input, earlier| parts.node(input, earlier))?;
        Ok(Nodes { texts: parts.texts.texts.into_iter().map(|text| text.buffer).collect(), nodes })
    }

    /// The node or group numbered `id`.
    pub(super) fn get(&self, input: &Input<'_>, id: usize) -> Result<&Node> {
        input.entry(&self.nodes, id)
    }

    /// The document whose number comes next, which must be within the limits.
    pub(super) fn root(&self, input: &mut Input<'_>) -> Result<&Node> {
        let id = input.number()?;
        let root = self.get(input, id)?;
        let is_document = root.category() == Category::Document && !root.is_group();
        input.ensure(is_document, "a root is not a document")?;
        root.check_limits()?;
        Ok(root)
    }
}

fn read_name(input: &mut Input<'_>) -> Result<ElementName> {
    Ok(ElementName::new(Namespace::from_uri(input.string()?), input.string()?))
}

impl Parts {
    fn node(&self, input: &mut Input<'_>, earlier: &[Node]) -> Result<Node> {
        let code = input.number()?;
        if let Some(code) = code.checked_sub(KINDS.len()) {
            let category = *input.entry(&LONG_KINDS, code)?;
            return Ok(Node::leaf_of_rope(category, input.pick(&self.texts.ropes)?.clone()));
        }
        let Some(category) = KINDS[code] else {
            let row = read_row(input, earlier)?;
            input.ensure(!row.is_empty(), "a group is empty")?;
            return Ok(Node::group(row));
        };
        Ok(match category {
            Category::Text => self.leaf(input, Node::text_in)?,
            Category::Comment => self.leaf(input, Node::comment_in)?,
            Category::Code => self.leaf(input, Node::code_in)?,
            Category::Doctype => {
                Node::doctype(input.string()?, input.optional_string()?, input.optional_string()?)
            }
            Category::ProcessingInstruction => {
                Node::processing_instruction(input.string()?, input.string()?)
            }
            Category::Document => read_document(input, |input| read_row(input, earlier))?,
            Category::TemplateContent => {
                Node::template_content_from_parts(read_dialect(input)?, read_row(input, earlier)?)
            }
            Category::Element => self.element(input, earlier)?,
        })
    }

    /// A leaf that borrows its string from one of the texts.
    fn leaf(&self, input: &mut Input<'_>, make: fn(&Buffer, Range<usize>) -> Node) -> Result<Node> {
        self.texts.range(input).map(|(text, range)| make(text, range))
    }

    fn element(&self, input: &mut Input<'_>, earlier: &[Node]) -> Result<Node> {
        let dialect = read_dialect(input)?;
        let name = input.pick(&self.names)?;
        let text = input.optional()?.map(|id| input.entry(&self.texts.texts, id)).transpose()?;
        let (mut previous, mut names) = (0, Vec::new());
        let attributes = input.list(|input, _| {
            let code = input.number()?;
            if let Some(id) = code.checked_sub(FIRST_LISTED) {
                return Ok(input.entry(&self.attributes, id)?.clone().into());
            }
            let text = text.ok_or_else(|| input.fault("an attribute lies in no text"))?;
            let mut part = || {
                let start = input.step(&mut previous)?;
                text.range_from(input, start).inspect(|range| previous = start + range.len())
            };
            let (name, value) = (part()?, (code == VALUED_IN_TEXT).then(part).transpose()?);
            input.ensure(
                name.len() <= LONGEST_NAME,
                "an attribute's name is too long to lie in a text",
            )?;
            names.push(text.buffer[name.clone()].to_ascii_lowercase());
            Ok(StoredAttribute::in_source(&text.buffer, name, value))
        })?;
        // The sanitizer relies on parsers to leave no two attributes of one name.
        names.sort_unstable();
        input.ensure(
            names.windows(2).all(|pair| pair[0] != pair[1]),
            "a parsed attribute is repeated",
        )?;

        Ok(Node::element_from_parts(
            name,
            dialect,
            text.map(|text| &text.buffer),
            attributes,
            read_row(input, earlier)?,
        ))
    }
}

fn read_row(input: &mut Input<'_>, earlier: &[Node]) -> Result<Vec<Node>> {
    let mut previous = earlier.len();
    let row = input.list(|input, _| {
        let id = input.step(&mut previous)?;
        input.entry(earlier, id).cloned()
    })?;
    input.ensure(
        Node::are_storable_children(&row),
        "a list of children is too wide, too deep or uneven",
    )?;
    Ok(row)
}
