//! Tokens. They hold ranges and no strings, so they cost nothing to make, copy or drop.

use std::borrow::Cow;

use super::reference;
use crate::provenance::ByteRange;
use crate::syntax::{Tag, is_space};

/// A string in [`Strings`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Piece {
    pub(crate) extent: ByteRange,
    /// Whether the string differs from its spelling, and so lies in the decoded buffer.
    pub(crate) decoded: bool,
}

impl Piece {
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
    /// The name in lower case. Only to be relied on for [`Tag::Other`].
    pub(crate) name: Piece,
    /// A range of the tokenizer's list of attributes.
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
        let name = Piece { extent: attributes, decoded: false };
        Self { tag, name, attributes, attribute_bytes: 0, self_closing: false }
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    Start(TagToken),
    End(TagToken),
    /// Whitespace. Like `Text`, it comes from [`Text::next_run`] and not from the tokenizer.
    Space(Text),
    /// Characters that are neither whitespace nor NUL.
    Text(Text),
    Null,
    Comment(Piece),
    Instruction {
        target: Piece,
        data: Piece,
    },
    Doctype(Doctype),
    Eof,
    /// Source that yields no token: `</>`, or a delimiter of a CDATA section.
    Gap,
}

/// Characters from one unbroken stretch of the source. None of them is NUL.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Text {
    pub(crate) span: ByteRange,
    pub(crate) value: Piece,
    /// Whether `&` began character references here.
    pub(crate) references: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum RunClass {
    Newline,
    Space,
    Other,
}

impl Text {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.span.is_empty()
    }

    #[inline]
    pub(crate) fn is_space(&self, strings: &Strings<'_>) -> bool {
        strings.get(self.value).bytes().all(is_space)
    }

    /// Takes the first run: one LF, a stretch of other whitespace, or a stretch of anything else.
    pub(crate) fn next_run(&mut self, strings: &Strings<'_>) -> Option<Text> {
        if self.is_empty() {
            return None;
        }
        let mut run = *self;
        let class = self.class(strings);
        self.skip_character(strings);
        while class != RunClass::Newline && !self.is_empty() && self.class(strings) == class {
            self.skip_character(strings);
        }
        run.span.end = self.span.start;
        run.value.extent.end = self.value.extent.start;
        Some(run)
    }

    /// Drops the first character, or both of a reference that stands for two.
    pub(crate) fn skip_character(&mut self, strings: &Strings<'_>) {
        let at = self.span.start as usize;
        let first = strings.get(self.value).chars().next().map_or(1, char::len_utf8);
        let (spelled, decoded) = match &strings.source.as_bytes()[at..self.span.end as usize] {
            [b'\r', b'\n', ..] => (2, 1),
            [b'\0', ..] => (1, first),
            [b'&', ..] if self.references => {
                let reference = reference::read(&strings.source, at, false);
                reference.value.map_or((1, 1), |value| (reference.end - at, value.len()))
            }
            _ => (first, first),
        };
        self.span.start += spelled as u32;
        self.value.extent.start += decoded as u32;
    }

    fn class(&self, strings: &Strings<'_>) -> RunClass {
        match strings.get(self.value).as_bytes() {
            [b'\n', ..] => RunClass::Newline,
            [byte, ..] if is_space(*byte) => RunClass::Space,
            _ => RunClass::Other,
        }
    }
}
