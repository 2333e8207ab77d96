//! Making nodes by hand, and making changed copies of them.
//!
//! None of these calls checks anything or fails. Each `with_` call shares what it leaves alone,
//! keeps the dialect, and returns the same node if it changes nothing or does not apply.

use super::{AttributeBuf, Dialect, Label, Node, Shape, Slot, Space, Str};
use crate::syntax::{Namespace, Tag, lowercased};

impl Node {
    /// A document, which is the root of a page or of a fragment.
    pub fn document(children: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        Node::container(Shape::Document, Dialect::Lenient, children)
    }

    /// An empty HTML element. The name is put in lower case.
    pub fn element(name: impl AsRef<str>) -> Node {
        Node::element_in(Namespace::Html, lowercased(name.as_ref()))
    }

    /// An empty element in `namespace`, with exactly this name.
    pub fn element_in(namespace: Namespace<'_>, name: impl AsRef<str>) -> Node {
        let (label, name) = name_parts(namespace, name.as_ref(), Dialect::Lenient);
        Node::from_slots(label, name)
    }

    /// A text node. The text is plain, and is escaped when written.
    pub fn text(text: impl AsRef<str>) -> Node {
        Node::leaf(Shape::Text, Str::new(text.as_ref()))
    }

    /// A comment.
    pub fn comment(text: impl AsRef<str>) -> Node {
        Node::leaf(Shape::Comment, Str::new(text.as_ref()))
    }

    /// A [code node](super::Category::Code), for a template or XML. Any other dialect writes it as
    /// text.
    pub fn code(source: impl AsRef<str>) -> Node {
        Node::leaf(Shape::Code, Str::new(source.as_ref()))
    }

    /// A doctype. The modern one is `Node::doctype("html", None, None)`.
    pub fn doctype(
        name: impl AsRef<str>,
        public_id: Option<&str>,
        system_id: Option<&str>,
    ) -> Node {
        let fields = [("public", public_id), ("system", system_id)];
        Node::with_fields(Shape::Doctype, name.as_ref(), &fields)
    }

    /// A processing instruction, for a standard tree.
    pub fn processing_instruction(target: impl AsRef<str>, data: impl AsRef<str>) -> Node {
        let fields = [("data", Some(data.as_ref()))];
        Node::with_fields(Shape::ProcessingInstruction, target.as_ref(), &fields)
    }

    /// The content of a `template` in a standard tree.
    pub fn template_content(children: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        Node::container(Shape::TemplateContent, Dialect::Standard, children)
    }

    /// This container in another dialect. Its descendants follow it in any call that starts here.
    #[must_use]
    pub fn with_dialect(&self, dialect: Dialect) -> Node {
        if self.dialect() == dialect || !self.is_container() {
            return self.clone();
        }
        let slots = self.lead_slots().iter().chain(self.child_slots()).cloned();
        Node::from_slots(Label { dialect, ..self.label() }, slots)
    }

    /// This element under another name, in the same namespace. An HTML name is put in lower case,
    /// except in a template or XML.
    #[must_use]
    pub fn with_name(&self, name: impl AsRef<str>) -> Node {
        let name = self.spelling(name.as_ref());
        let Some(namespace) = self.namespace().filter(|_| self.name() != Some(&name)) else {
            return self.clone();
        };
        let (label, name_slot) = name_parts(namespace, &name, self.dialect());
        // The label must keep the buffer that the attributes point into.
        let name_slot =
            name_slot.or_else(|| (label.tag == Tag::Other).then(|| Slot::name(&name, None)));
        let rest = self.attribute_slots().iter().chain(self.child_slots()).cloned();
        Node::from_slots(
            Label { tag: label.tag, ..self.label() },
            name_slot.into_iter().chain(rest),
        )
    }

    /// This element with an attribute set: in its place if it is there, and otherwise last.
    #[must_use]
    pub fn with_attribute(&self, name: impl AsRef<str>, value: impl AsRef<str>) -> Node {
        let (name, value) = (name.as_ref(), value.as_ref());
        let slots = self.attribute_slots();
        let (at, new) = match self.find_attribute(name) {
            Some((_, old)) if old.value() == Some(value) => return self.clone(),
            Some((at, old)) => {
                (at, AttributeBuf::from_parts(old.name(), Some(value), old.namespace()))
            }
            None if !self.is_element() => return self.clone(),
            None => {
                return self.with_last_attribute(&AttributeBuf::new(self.spelling(name), value));
            }
        };
        let (before, after) = (&slots[..at], &slots[at + 1..]);
        self.with_attribute_slots(
            before.iter().cloned().chain([Slot::Owned(new)]).chain(after.iter().cloned()),
        )
    }

    /// This element without the attribute called `name`, ASCII case ignored.
    #[must_use]
    pub fn without_attribute(&self, name: impl AsRef<str>) -> Node {
        let name = name.as_ref();
        if !self.has_attribute(name) {
            return self.clone();
        }
        let slots = self.attribute_slots().iter().zip(self.attributes());
        let kept = slots.filter(|(_, attribute)| !attribute.name().eq_ignore_ascii_case(name));
        self.with_attribute_slots(kept.map(|(slot, _)| slot.clone()))
    }

    /// This element with exactly these attributes.
    #[must_use]
    pub fn with_attributes(
        &self,
        attributes: impl IntoIterator<Item = impl Into<AttributeBuf>>,
    ) -> Node {
        let attributes: Vec<AttributeBuf> = attributes.into_iter().map(Into::into).collect();
        if self.attributes().eq(attributes.iter().map(AttributeBuf::as_attribute)) {
            return self.clone();
        }
        self.with_attribute_slots(attributes.into_iter().map(Slot::Owned))
    }

    /// This container with exactly these children.
    #[must_use]
    pub fn with_children(&self, children: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        let children: Vec<Node> = children.into_iter().map(Into::into).collect();
        if self.children().iter().map(Node::address).eq(children.iter().map(Node::address)) {
            return self.clone();
        }
        self.splice_children(0..self.children().len(), children)
    }

    /// This container with one more child at the end. A string becomes a text node.
    #[must_use]
    pub fn with_child(&self, child: impl Into<Node>) -> Node {
        let end = self.children().len();
        self.splice_children(end..end, [child.into()])
    }

    /// This element with these attribute slots, which may point into its own buffer only.
    pub(super) fn with_attribute_slots(&self, attributes: impl IntoIterator<Item = Slot>) -> Node {
        if !self.is_element() {
            return self.clone();
        }
        let name = self.name_slots().iter().cloned();
        Node::from_slots(
            self.label(),
            name.chain(attributes).chain(self.child_slots().iter().cloned()),
        )
    }

    /// A container that is not an element.
    pub(super) fn container(
        shape: Shape,
        dialect: Dialect,
        children: impl IntoIterator<Item = impl Into<Node>>,
    ) -> Node {
        let children = children.into_iter().map(|child| Slot::holding(child.into()));
        Node::from_slots(Label::new(shape, dialect, Str::EMPTY), children)
    }

    fn with_fields(shape: Shape, text: &str, fields: &[(&str, Option<&str>)]) -> Node {
        let slots =
            fields.iter().filter_map(|&(name, value)| Some(Slot::Owned((name, value?).into())));
        Node::from_slots(Label::new(shape, Dialect::Lenient, Str::new(text)), slots)
    }

    /// A new name for this element or one of its attributes. Only plain HTML loses its case.
    pub(crate) fn spelling<'a>(&self, name: &'a str) -> std::borrow::Cow<'a, str> {
        let is_plain_html = self.space() == Space::Html && !self.dialect().has_syntax();
        if is_plain_html { lowercased(name) } else { name.into() }
    }
}

/// The label of an element with exactly this name, and the name slot if it needs one.
pub(super) fn name_parts(
    namespace: Namespace<'_>,
    name: &str,
    dialect: Dialect,
) -> (Label, Option<Slot>) {
    let space = match namespace {
        Namespace::Html => Space::Html,
        Namespace::Svg => Space::Svg,
        Namespace::MathMl => Space::MathMl,
        _ => Space::Other,
    };
    let (text, slot) = match Tag::of(name) {
        _ if space == Space::Other => (Str::EMPTY, Some(Slot::name(name, Some(namespace)))),
        Tag::Other => (Str::new(name), None),
        tag => (Str::EMPTY, (tag.as_str() != name).then(|| Slot::name(name, None))),
    };
    (Label::element(Tag::of(name), space, dialect, text), slot)
}

impl From<&Node> for Node {
    fn from(node: &Node) -> Node {
        node.clone()
    }
}

/// Makes a text node.
impl From<&str> for Node {
    fn from(text: &str) -> Node {
        Node::text(text)
    }
}

/// Makes a text node.
impl From<String> for Node {
    fn from(text: String) -> Node {
        Node::text(text)
    }
}
