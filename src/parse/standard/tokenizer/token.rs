//! Tokens. They hold ranges and no strings, so they cost nothing to make, copy or drop.

use super::reference;
use crate::parse::drafts::{Doctype, Piece, Strings, TagToken};
use crate::provenance::ByteRange;
use crate::syntax::is_space;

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
