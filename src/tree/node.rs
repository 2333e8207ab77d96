//! The public [`Node`] type and the calls that read it. `build.rs` has those that make one.

use super::layout::Allocation;
use super::{Attribute, Attributes, Children, Dialect, Shape, Slot, Space};
use crate::syntax::{Namespace, Tag, scan};

/// A document, an element or a leaf, with everything below it.
///
/// A node is an immutable value, one pointer wide, and cloning it copies the pointer. It has no
/// parent and no position, so it can stand in many versions of a page, or twice in one. `==` and
/// `Hash` go by structure and ignore the [`Dialect`]; [`Node::ptr_eq`] goes by identity.
///
/// ```
/// use coppice_html::Node;
///
/// let link = Node::element("a").with_attribute("href", "/guide").with_child("the guide");
/// let page = Node::document([Node::element("p").with_child("Read ").with_child(&link)]);
///
/// assert_eq!(link.attribute("href"), Some("/guide"));
/// assert!(Node::ptr_eq(&page.children()[0].children()[1], &link));
/// ```
#[derive(Clone)]
pub struct Node(pub(super) Allocation);

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Category {
    /// The root of a page or of a fragment.
    Document,
    /// An element.
    Element,
    /// Decoded text.
    Text,
    /// A comment.
    Comment,
    /// A document type declaration.
    Doctype,
    /// `<?target data>`, which only the standard parser makes.
    ProcessingInstruction,
    /// What a `template` holds in a standard tree, where it is the template's only child.
    TemplateContent,
    /// In a template or XML, source that is written back as it is: a piece of code with its
    /// delimiters, or markup that makes no other node, such as an end tag with no start tag.
    Code,
}

/// The parts of a doctype node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Doctype<'a> {
    name: &'a str,
    public_id: Option<&'a str>,
    system_id: Option<&'a str>,
}

impl<'a> Doctype<'a> {
    /// The declared name, usually `html`.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// The public identifier. An empty one differs from none.
    pub fn public_id(self) -> Option<&'a str> {
        self.public_id
    }

    /// The system identifier. An empty one differs from none.
    pub fn system_id(self) -> Option<&'a str> {
        self.system_id
    }
}

/// The parts of a processing instruction node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProcessingInstruction<'a> {
    target: &'a str,
    data: &'a str,
}

impl<'a> ProcessingInstruction<'a> {
    /// The name after `<?`.
    pub fn target(self) -> &'a str {
        self.target
    }

    /// What follows the target, as written.
    pub fn data(self) -> &'a str {
        self.data
    }
}

impl Node {
    /// Whether `a` and `b` are the very same node, and so share everything below them.
    #[inline]
    pub fn ptr_eq(a: &Node, b: &Node) -> bool {
        a.address() == b.address()
    }

    /// What this node is.
    #[inline]
    pub fn category(&self) -> Category {
        match self.shape() {
            // A chunk is never handed to a user.
            Shape::Document | Shape::Chunk => Category::Document,
            Shape::Element => Category::Element,
            Shape::TemplateContent => Category::TemplateContent,
            Shape::Text => Category::Text,
            Shape::Comment => Category::Comment,
            Shape::Code => Category::Code,
            Shape::Doctype => Category::Doctype,
            Shape::ProcessingInstruction => Category::ProcessingInstruction,
        }
    }

    /// The rules that apply to a call that starts from this node. A leaf has no dialect of its
    /// own, and answers with the default.
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.head().dialect
    }

    /// Whether this is an element.
    #[inline]
    pub fn is_element(&self) -> bool {
        self.shape() == Shape::Element
    }

    /// Whether this is a text node.
    #[inline]
    pub fn is_text(&self) -> bool {
        self.shape() == Shape::Text
    }

    /// Whether this is an element called `name`, ASCII case ignored, in any namespace.
    #[inline]
    pub fn has_name(&self, name: &str) -> bool {
        self.name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// An element's name, with its prefix if it has one. Parsed HTML names are in lower case,
    /// and those of a template or XML keep their case.
    #[inline(always)]
    pub fn name(&self) -> Option<&str> {
        self.is_element().then(|| match (self.name_slots(), self.tag()) {
            ([Slot::Name(name)], _) => name.name(),
            (_, Tag::Other) => self.head().text.as_str(),
            (_, tag) => tag.as_str(),
        })
    }

    /// An element's namespace.
    pub fn namespace(&self) -> Option<Namespace<'_>> {
        match (self.space(), self.name_slots()) {
            _ if !self.is_element() => None,
            (Space::Other, [Slot::Name(name)]) => name.as_attribute().namespace(),
            (Space::Svg, _) => Some(Namespace::Svg),
            (Space::MathMl, _) => Some(Namespace::MathMl),
            _ => Some(Namespace::Html),
        }
    }

    /// The part of an element's name before its colon. HTML, SVG and MathML elements have none:
    /// there a colon is a character like any other.
    pub fn prefix(&self) -> Option<&str> {
        let (prefix, _) = self.name()?.split_once(':')?;
        (self.space() == Space::Other).then_some(prefix)
    }

    /// An element's name without its [`prefix`](Node::prefix).
    pub fn local_name(&self) -> Option<&str> {
        Some(&self.name()?[self.prefix().map_or(0, |prefix| prefix.len() + 1)..])
    }

    /// An element's attributes, in source order. Other nodes have none.
    #[inline]
    pub fn attributes(&self) -> Attributes<'_> {
        let slots = if self.is_element() { self.attribute_slots() } else { &[] };
        Attributes { slots: slots.iter(), buffer: self.shared_text() }
    }

    /// The value of the attribute called `name`, ASCII case ignored. An attribute with no value
    /// gives an empty string.
    #[inline]
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, attribute) = self.find_attribute(name)?;
        Some(attribute.value().unwrap_or_default())
    }

    /// Whether `token` is one of the space-separated words of the attribute called `name`, such
    /// as a class in `class`. In a template, words inside code do not count, and every attribute
    /// of that name does. So do the classes that a binding such as `:class` names.
    #[inline]
    pub fn has_token(&self, name: &str, token: &str) -> bool {
        if self.dialect().has_syntax() {
            return self.has_token_in_template(name, token);
        }
        let Some(list) = self.attribute(name).map(str::as_bytes) else { return false };
        let mut start = 0;
        while start + token.len() <= list.len() && !token.is_empty() {
            let end = scan::find(list, start, *b" \t\n\x0C\r");
            if list[start..end] == *token.as_bytes() {
                return true;
            }
            start = end + 1;
        }
        false
    }

    /// Whether `class` is one of this element's classes.
    #[inline]
    pub fn has_class(&self, class: &str) -> bool {
        self.has_token("class", class)
    }

    /// Whether this element has an attribute called `name`, ASCII case ignored.
    #[inline]
    pub fn has_attribute(&self, name: &str) -> bool {
        self.find_attribute(name).is_some()
    }

    /// The children. A leaf has none, and a standard `template` has one, its content.
    #[inline]
    pub fn children(&self) -> Children<'_> {
        Children(self.child_slots())
    }

    /// A text node's decoded text.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        self.own_text(Shape::Text)
    }

    /// A comment's text, as written.
    pub fn as_comment(&self) -> Option<&str> {
        self.own_text(Shape::Comment)
    }

    /// The source of a [code node](Category::Code), with its delimiters.
    #[inline]
    pub fn as_code(&self) -> Option<&str> {
        self.own_text(Shape::Code)
    }

    /// A doctype's parts.
    pub fn as_doctype(&self) -> Option<Doctype<'_>> {
        let name = self.own_text(Shape::Doctype)?;
        Some(Doctype { name, public_id: self.field("public"), system_id: self.field("system") })
    }

    /// A processing instruction's parts.
    pub fn as_processing_instruction(&self) -> Option<ProcessingInstruction<'_>> {
        let target = self.own_text(Shape::ProcessingInstruction)?;
        Some(ProcessingInstruction { target, data: self.field("data")? })
    }

    /// The first attribute called `name`, ASCII case ignored, with its position.
    #[inline(always)]
    pub(crate) fn find_attribute(&self, name: &str) -> Option<(usize, Attribute<'_>)> {
        let Attributes { slots, buffer } = self.attributes();
        // Names are nearly always in lower case, where comparing them needs no folding.
        let same = |(a, b): (&u8, u8)| *a == b || a.eq_ignore_ascii_case(&b);
        for (at, slot) in slots.enumerate() {
            if matches!(*slot, Slot::Spelled { name_len, .. } if usize::from(name_len) != name.len())
            {
                continue;
            }
            let own = slot.attribute_name(buffer);
            if own.len() == name.len() && own.iter().zip(name.bytes()).all(same) {
                return Some((at, Attribute::in_slot(slot, buffer)?));
            }
        }
        None
    }

    #[cold]
    fn has_token_in_template(&self, name: &str, token: &str) -> bool {
        let Some(syntax) = self.syntax() else { return false };
        self.attributes().any(|own| {
            let list = own.value().filter(|_| syntax.is_same_attribute(own.name(), name));
            let list = list.filter(|list| list.contains(token)).unwrap_or_default();
            syntax.words(list).any(|word| list[word] == *token)
                || (name == "class" && syntax.binds_class(own.name(), own.value(), token))
        })
    }

    /// Whether this is a text node with no text, without reading the text.
    #[inline]
    pub(super) fn is_empty_text(&self) -> bool {
        self.is_text() && self.expanded_bytes() == 0
    }

    #[inline]
    fn own_text(&self, shape: Shape) -> Option<&str> {
        (self.shape() == shape).then(|| self.own_str())
    }

    /// A leaf's string.
    #[inline]
    pub(super) fn own_str(&self) -> &str {
        match self.rope() {
            None => self.head().text.as_str(),
            Some(_) => self.field("").unwrap_or_default(),
        }
    }

    /// A part of a doctype or of a processing instruction, or with no name, a long leaf's string.
    fn field(&self, name: &str) -> Option<&str> {
        self.lead_slots().iter().find_map(|slot| match slot {
            Slot::Owned(field) if field.name() == name => field.value(),
            _ => None,
        })
    }
}
