//! The strings and tags that drafts are made of. They hold ranges, so they cost nothing to copy or drop.

use std::borrow::Cow;

use crate::provenance::ByteRange;
use crate::syntax::Tag;

/// A string in [`Strings`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Piece {
    pub(crate) extent: ByteRange,
    /// Whether the string differs from its spelling, and so lies in the decoded buffer.
    pub(crate) decoded: bool,
}

impl Piece {
    /// The value of an attribute that has none, which only the lenient parser tells from an empty one.
    /// No true value can lie at the very start of the source.
    pub(crate) const NONE: Piece = Piece { extent: ByteRange { start: 0, end: 0 }, decoded: false };

    #[inline]
    pub(crate) fn verbatim(start: usize, end: usize) -> Self {
        Self { extent: ByteRange::new(start, end), decoded: false }
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.extent.len()
    }
}

/// The two buffers that hold every string of a parse. Both only grow.
#[derive(Debug, Default)]
pub(crate) struct Strings<'a> {
    pub(crate) source: Cow<'a, str>,
    pub(crate) decoded: String,
}

impl Strings<'_> {
    #[inline]
    pub(crate) fn get(&self, piece: Piece) -> &str {
        let buffer: &str = if piece.decoded { &self.decoded } else { &self.source };
        &buffer[piece.extent.range()]
    }

    /// Stores a string that the source does not spell.
    pub(crate) fn add(&mut self, value: &str) -> Piece {
        let start = self.decoded.len();
        self.decoded.push_str(value);
        Piece { extent: ByteRange::new(start, self.decoded.len()), decoded: true }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: Piece,
    pub(crate) value: Piece,
    pub(crate) span: ByteRange,
}

/// A start or end tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TagToken {
    pub(crate) tag: Tag,
    /// The name in lower case. Only to be relied on for [`Tag::Other`]. From the lenient parser, it is
    /// `decoded` if the node must store it.
    pub(crate) name: Piece,
    /// A range of the parse's list of attributes.
    pub(crate) attributes: ByteRange,
    /// The bytes of the attributes' names and values.
    pub(crate) attribute_bytes: u32,
    pub(crate) self_closing: bool,
}

impl TagToken {
    /// A tag that the input left out.
    #[inline]
    pub(crate) const fn implied(tag: Tag) -> Self {
        let attributes = ByteRange { start: 0, end: 0 };
        Self { tag, name: Piece::NONE, attributes, attribute_bytes: 0, self_closing: false }
    }

    pub(crate) fn name<'s>(&self, strings: &'s Strings<'_>) -> &'s str {
        match self.tag {
            Tag::Other => strings.get(self.name),
            known => known.as_str(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doctype {
    pub(crate) name: Option<Piece>,
    pub(crate) public_id: Option<Piece>,
    pub(crate) system_id: Option<Piece>,
    pub(crate) force_quirks: bool,
}
