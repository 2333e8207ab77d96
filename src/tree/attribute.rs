//! The public attribute types: [`Attribute`] borrows from an element, and [`AttributeBuf`] is owned.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::FusedIterator;

use triomphe::Arc;

use super::long_text::LongText;
use super::{Rope, Slot};
use crate::syntax::Namespace;

/// One attribute of an element, borrowed from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attribute<'a> {
    name: &'a str,
    value: Option<&'a str>,
    namespace: Option<Namespace<'a>>,
}

impl<'a> Attribute<'a> {
    /// The name, with its prefix if it has one: `class`, `xlink:href`.
    #[inline]
    pub fn name(self) -> &'a str {
        self.name
    }

    /// The decoded value. The lenient parser gives `None` for `<input disabled>` and `Some("")`
    /// for `<input disabled="">`; the standard parser gives `Some("")` for both.
    #[inline]
    pub fn value(self) -> Option<&'a str> {
        self.value
    }

    /// The namespace, which only a few attributes of SVG and MathML elements have.
    #[inline]
    pub fn namespace(self) -> Option<Namespace<'a>> {
        self.namespace
    }

    /// The part of the name before its colon, if the attribute has a namespace.
    pub fn prefix(self) -> Option<&'a str> {
        self.namespace.and(self.name.split_once(':')).map(|(prefix, _)| prefix)
    }

    /// The name without its [`prefix`](Attribute::prefix).
    pub fn local_name(self) -> &'a str {
        self.prefix().map_or(self.name, |prefix| &self.name[prefix.len() + 1..])
    }

    /// Reads an attribute slot of an element whose text lies in `buffer`.
    #[inline(always)]
    pub(super) fn in_slot(slot: &'a Slot, buffer: &'a str) -> Option<Attribute<'a>> {
        match *slot {
            Slot::Spelled { name_len, name_start, value_start, value_end } => Some(Attribute {
                name: &buffer[name_start as usize..name_start as usize + usize::from(name_len)],
                value: (value_end != 0).then(|| &buffer[value_start as usize..value_end as usize]),
                namespace: None,
            }),
            Slot::Owned(ref owned) => Some(owned.as_attribute()),
            _ => None,
        }
    }
}

impl fmt::Debug for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(namespace) = self.namespace {
            write!(f, "{{{namespace:?}}}")?;
        }
        write!(f, "{}", self.name.escape_debug())?;
        self.value.map_or(Ok(()), |value| write!(f, "={value:?}"))
    }
}

/// An owned [`Attribute`], for building elements. It converts from a `(name, value)` pair.
#[derive(Clone)]
pub struct AttributeBuf(Arc<Packed>);

struct Packed {
    /// The name, then the value unless that is `long`.
    text: Box<str>,
    name_len: usize,
    has_value: bool,
    namespace: Option<Box<str>>,
    long: Option<Box<LongText>>,
}

impl AttributeBuf {
    /// An attribute with a value, which is plain text and not markup.
    pub fn new(name: impl AsRef<str>, value: impl AsRef<str>) -> AttributeBuf {
        AttributeBuf::from_parts(name.as_ref(), Some(value.as_ref()), None)
    }

    /// An attribute with no value, like `disabled`.
    pub fn valueless(name: impl AsRef<str>) -> AttributeBuf {
        AttributeBuf::from_parts(name.as_ref(), None, None)
    }

    /// The same attribute in `namespace`.
    #[must_use]
    pub fn in_namespace(&self, namespace: Namespace<'_>) -> AttributeBuf {
        AttributeBuf::from_parts(self.name(), self.value(), Some(namespace))
    }

    /// See [`Attribute::name`].
    #[inline]
    pub fn name(&self) -> &str {
        &self.0.text[..self.0.name_len]
    }

    /// See [`Attribute::value`].
    #[inline]
    pub fn value(&self) -> Option<&str> {
        match &self.0.long {
            Some(long) => Some(long.as_str()),
            None => self.0.has_value.then(|| &self.0.text[self.0.name_len..]),
        }
    }

    /// Borrows the attribute.
    pub fn as_attribute(&self) -> Attribute<'_> {
        Attribute { name: self.name(), value: self.value(), namespace: self.namespace() }
    }

    pub(super) fn namespace(&self) -> Option<Namespace<'_>> {
        self.0.namespace.as_deref().map(Namespace::from_uri)
    }

    pub(crate) fn from_parts(
        name: &str,
        value: Option<&str>,
        namespace: Option<Namespace<'_>>,
    ) -> Self {
        let mut text = String::with_capacity(name.len() + value.map_or(0, str::len));
        text.push_str(name);
        text.push_str(value.unwrap_or_default());
        AttributeBuf(Arc::new(Packed {
            text: text.into(),
            name_len: name.len(),
            has_value: value.is_some(),
            namespace: namespace.map(|namespace| namespace.uri().into()),
            long: None,
        }))
    }

    /// An attribute whose value is `rope`.
    pub(crate) fn of_rope(name: &str, rope: Rope, namespace: Option<Namespace<'_>>) -> Self {
        AttributeBuf::with_long_value(name, LongText::new(rope, 0), namespace)
    }

    pub(super) fn with_long_value(
        name: &str,
        value: LongText,
        namespace: Option<Namespace<'_>>,
    ) -> Self {
        AttributeBuf(Arc::new(Packed {
            text: name.into(),
            name_len: name.len(),
            has_value: true,
            namespace: namespace.map(|namespace| namespace.uri().into()),
            long: Some(Box::new(value)),
        }))
    }

    pub(crate) fn is_shared_with(&self, other: &AttributeBuf) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(super) fn rope(&self) -> Option<&Rope> {
        self.0.long.as_ref().map(|long| &long.rope)
    }

    /// About how much memory this takes, apart from what it shares with earlier versions.
    pub(super) fn own_bytes(&self) -> usize {
        size_of::<Packed>()
            + self.0.text.len()
            + self.0.long.as_ref().map_or(0, |long| long.own_bytes)
    }

    /// The bytes of the name and the value.
    pub(super) fn len(&self) -> usize {
        self.0.text.len() + self.rope().map_or(0, |rope| rope.total().bytes)
    }
}

impl From<Attribute<'_>> for AttributeBuf {
    fn from(attribute: Attribute<'_>) -> Self {
        AttributeBuf::from_parts(attribute.name, attribute.value, attribute.namespace)
    }
}

impl<N: AsRef<str>, V: AsRef<str>> From<(N, V)> for AttributeBuf {
    fn from((name, value): (N, V)) -> Self {
        AttributeBuf::new(name, value)
    }
}

impl PartialEq for AttributeBuf {
    fn eq(&self, other: &Self) -> bool {
        self.as_attribute() == other.as_attribute()
    }
}

impl Eq for AttributeBuf {}

impl Hash for AttributeBuf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_attribute().hash(state);
    }
}

impl fmt::Debug for AttributeBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_attribute().fmt(f)
    }
}

/// An iterator over an element's attributes, in source order.
#[derive(Clone)]
pub struct Attributes<'a> {
    pub(super) slots: std::slice::Iter<'a, Slot>,
    pub(super) buffer: &'a str,
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    #[inline]
    fn next(&mut self) -> Option<Attribute<'a>> {
        Attribute::in_slot(self.slots.next()?, self.buffer)
    }

    fn nth(&mut self, n: usize) -> Option<Attribute<'a>> {
        Attribute::in_slot(self.slots.nth(n)?, self.buffer)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl DoubleEndedIterator for Attributes<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Attribute::in_slot(self.slots.next_back()?, self.buffer)
    }
}

impl ExactSizeIterator for Attributes<'_> {}
impl FusedIterator for Attributes<'_> {}

impl fmt::Debug for Attributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
