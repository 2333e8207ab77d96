//! Attributes in the form that an element stores them, for code that builds or filters elements.
//!
//! A parsed attribute is usually just offsets into the source. The sanitizer, edits and diffs use
//! these types to carry such an attribute over to a new element without copying its strings.

use std::ops::Range;

use super::layout::Slot;
use super::long_text::Stored;
use super::{Attribute, AttributeBuf, Node, Rope};
use crate::syntax::{FEW_ATTRIBUTES, Namespace};

/// An attribute that is ready to go into an element. It is made from an [`AttributeBuf`], from
/// offsets, or by [`AttributeRef::to_stored`].
///
/// Offsets make sense only in an element that shares the source which they point into.
#[derive(Clone)]
pub(crate) struct StoredAttribute(pub(super) Slot);

impl StoredAttribute {
    /// The attribute that `source` spells exactly at these ranges. No two that are made in this
    /// way for one element may have the same name.
    #[inline(always)]
    pub(crate) fn in_source(source: &str, name: Range<usize>, value: Option<Range<usize>>) -> Self {
        let Range { start, end } = value.clone().unwrap_or(0..0);
        if name.len() > u16::MAX as usize || source.len() >= u32::MAX as usize {
            return AttributeBuf::from_parts(&source[name], value.map(|v| &source[v]), None).into();
        }
        StoredAttribute(Slot::Spelled {
            name_len: name.len() as u16,
            name_start: name.start as u32,
            value_start: start as u32,
            value_end: end as u32,
        })
    }
}

impl From<AttributeBuf> for StoredAttribute {
    #[inline]
    fn from(attribute: AttributeBuf) -> Self {
        StoredAttribute(Slot::Owned(attribute))
    }
}

/// One attribute of an element, not yet read.
#[derive(Clone, Copy)]
pub(crate) struct AttributeRef<'a> {
    slot: &'a Slot,
    source: &'a str,
}

impl<'a> AttributeRef<'a> {
    /// The name and the value.
    #[inline(always)]
    pub(crate) fn get(self) -> Attribute<'a> {
        Attribute::in_slot(self.slot, self.source).expect("the slot holds an attribute")
    }

    /// The name alone, which is cheaper than [`AttributeRef::get`].
    #[inline(always)]
    pub(crate) fn name_bytes(self) -> &'a [u8] {
        self.slot.attribute_name(self.source)
    }

    /// Whether the attribute is offsets into [`Node::shared_text`], and so is just as a parser
    /// made it.
    #[inline(always)]
    pub(crate) fn is_in_source(self) -> bool {
        matches!(self.slot, Slot::Spelled { .. })
    }

    /// The name, the namespace and the rope of an attribute whose value is stored as one.
    #[inline]
    pub(crate) fn long_parts(self) -> Option<(&'a str, Option<Namespace<'a>>, &'a Rope)> {
        let Slot::Owned(owned) = self.slot else { return None };
        owned.rope().map(|rope| (owned.name(), owned.namespace(), rope))
    }

    /// The name, the namespace and the value, without putting a rope together.
    #[inline]
    pub(super) fn stored_parts(self) -> (&'a str, Option<Namespace<'a>>, Option<Stored<'a>>) {
        if let Some((name, namespace, rope)) = self.long_parts() {
            return (name, namespace, Some(Stored::Rope(rope)));
        }
        let attribute = self.get();
        (attribute.name(), attribute.namespace(), attribute.value().map(Stored::Flat))
    }

    pub(super) fn stored_value(self) -> Option<Stored<'a>> {
        self.stored_parts().2
    }

    /// The attribute, for a changed copy of the element that it is from.
    #[inline(always)]
    pub(crate) fn to_stored(self) -> StoredAttribute {
        StoredAttribute(self.slot.clone())
    }
}

impl Node {
    /// An element's attributes, in source order.
    #[inline(always)]
    pub(crate) fn attribute_refs(&self) -> impl ExactSizeIterator<Item = AttributeRef<'_>> + Clone {
        let (slots, source) = (self.attribute_slots(), self.shared_text());
        slots.iter().map(move |slot| AttributeRef { slot, source })
    }

    /// The first attribute of each name, ASCII case ignored.
    #[inline(always)]
    pub(crate) fn distinct_attribute_refs(&self) -> impl Iterator<Item = AttributeRef<'_>> {
        // Parsers leave no duplicates, so there can be one only beside an attribute set by hand.
        let all = self.attribute_refs();
        let is_parsed = all.clone().all(AttributeRef::is_in_source);
        let repeats = if is_parsed { Vec::new() } else { self.repeated_attributes() };
        all.enumerate().filter(move |(at, _)| repeats.get(*at) != Some(&true)).map(|(_, own)| own)
    }

    /// Reads attributes that are new or else this element's own.
    #[inline]
    pub(crate) fn read_stored<'a>(
        &'a self,
        attributes: &'a [StoredAttribute],
    ) -> impl Iterator<Item = Attribute<'a>> + Clone {
        let source = self.shared_text();
        attributes.iter().map(move |attribute| AttributeRef { slot: &attribute.0, source }.get())
    }

    /// This element with exactly these attributes, which are new or else its own.
    pub(crate) fn with_stored_attributes(
        &self,
        attributes: impl IntoIterator<Item = StoredAttribute>,
    ) -> Node {
        self.with_attribute_slots(attributes.into_iter().map(|attribute| attribute.0))
    }

    /// For each attribute, whether an earlier one has its name. It may be empty if none does.
    fn repeated_attributes(&self) -> Vec<bool> {
        let names = self.attribute_refs().map(AttributeRef::name_bytes);
        let repeats = |(at, name): (usize, &[u8])| {
            names.clone().take(at).any(|earlier| earlier.eq_ignore_ascii_case(name))
        };
        if names.len() <= FEW_ATTRIBUTES && !names.clone().enumerate().any(repeats) {
            return Vec::new();
        }
        let mut seen = ahash::AHashSet::new();
        names.map(|name| !seen.insert(name.to_ascii_lowercase())).collect()
    }
}
