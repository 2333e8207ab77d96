//! Runs of characters: the six states that read text, and the decoding that all strings share.

use super::reference::{self, Value};
use super::{Piece, Scanner, Text};
use crate::provenance::ByteRange;
use crate::provenance::ParseErrorId;
use crate::syntax::raw_text::{self, ScriptEscape};
use crate::syntax::scan;

/// A string being read. It stays a range of the source until something in it is replaced.
pub(super) struct Spelling {
    start: usize,
    /// The source before this offset is in the decoded buffer, unless it equals `start`.
    copied: usize,
    /// Where the string begins in the decoded buffer.
    mark: usize,
}

impl Scanner<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#data-state>
    #[inline]
    pub(super) fn data(&mut self) -> Text {
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, [b'<', b'&', b'\r', b'\0']);
            match self.bytes[self.at..] {
                [b'<', next, ..] if next.is_ascii_alphabetic() => break,
                [b'<', b'/', _, ..] | [b'<', b'!' | b'?', ..] | [] => break,
                [b'<'] | [b'<', b'/'] => {
                    self.at = self.bytes.len();
                    self.error(ParseErrorId::EofBeforeTagName);
                }
                [b'<', ..] => {
                    self.at += 1;
                    self.error(ParseErrorId::InvalidFirstCharacterOfTagName);
                }
                [b'\0', ..] => {
                    self.error(ParseErrorId::UnexpectedNullCharacter);
                    break;
                }
                _ => self.decode(&mut spelling, false),
            }
        }
        self.text(spelling, true)
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#rcdata-state>
    pub(super) fn rcdata(&mut self, end_tag_name: &str) -> Text {
        let spelling =
            self.decode_until(raw_text::standard_end(self.bytes, self.at, end_tag_name), true);
        self.text(spelling, true)
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#rawtext-state>
    pub(super) fn rawtext(&mut self, end_tag_name: &str) -> Text {
        let spelling =
            self.decode_until(raw_text::standard_end(self.bytes, self.at, end_tag_name), false);
        self.text(spelling, false)
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#script-data-state>
    pub(super) fn script_data(&mut self, end_tag_name: &str) -> Text {
        let end_tag = raw_text::script_end(self.bytes, self.at, end_tag_name);
        let spelling = self.decode_until(end_tag.ok(), false);
        if end_tag.is_err_and(|escape| escape != ScriptEscape::None) {
            self.error(ParseErrorId::EofInScriptHtmlCommentLikeText);
        }
        self.text(spelling, false)
    }

    /// Consumes the text up to `end_tag`, or else all that is left.
    fn decode_until(&mut self, end_tag: Option<usize>, references: bool) -> Spelling {
        let (mut spelling, end) = (self.begin(), end_tag.unwrap_or(self.bytes.len()));
        let reference = if references { b'&' } else { b'\0' };
        while let Some(plain) = memchr::memchr3(b'\r', b'\0', reference, &self.bytes[self.at..end])
        {
            self.at += plain;
            self.decode(&mut spelling, false);
        }
        self.at = end;
        spelling
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#cdata-section-state>
    pub(super) fn cdata_section(&mut self) -> Text {
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, [b']', b'\r', b'\0']);
            match self.bytes[self.at..] {
                [b']', b']', b'>', ..] | [b'\0', ..] => break,
                [b']', ..] => self.at += 1,
                [] => {
                    self.error(ParseErrorId::EofInCdata);
                    break;
                }
                _ => self.decode(&mut spelling, false),
            }
        }
        self.text(spelling, false)
    }

    #[inline]
    fn text(&mut self, spelling: Spelling, references: bool) -> Text {
        let span = ByteRange::new(spelling.start, self.at);
        Text { span, value: self.finish(spelling, self.at), references }
    }

    #[inline]
    pub(super) fn begin(&self) -> Spelling {
        Spelling { start: self.at, copied: self.at, mark: self.decoded.len() }
    }

    /// The string that `spelling` began, ending at `end`.
    #[inline]
    pub(super) fn finish(&mut self, spelling: Spelling, end: usize) -> Piece {
        if spelling.copied == spelling.start {
            return Piece::verbatim(spelling.start, end);
        }
        self.decoded.push_str(&self.source[spelling.copied..end]);
        Piece { extent: ByteRange::new(spelling.mark, self.decoded.len()), decoded: true }
    }

    /// Consumes the source up to `end`, and puts `value` in its place.
    #[inline]
    pub(super) fn replace(&mut self, spelling: &mut Spelling, end: usize, value: &str) {
        self.decoded.push_str(&self.source[spelling.copied..self.at]);
        self.decoded.push_str(value);
        (self.at, spelling.copied) = (end, end);
    }

    /// Consumes the CR, NUL or `&` that comes next.
    #[inline(never)]
    pub(super) fn decode(&mut self, spelling: &mut Spelling, in_attribute: bool) {
        match self.bytes[self.at..] {
            [b'&', ..] => self.reference(spelling, in_attribute),
            [b'\r', b'\n', ..] => self.replace(spelling, self.at + 2, "\n"),
            [b'\r', ..] => self.replace(spelling, self.at + 1, "\n"),
            _ => {
                self.error(ParseErrorId::UnexpectedNullCharacter);
                self.replace(spelling, self.at + 1, "\u{FFFD}");
            }
        }
    }

    fn reference(&mut self, spelling: &mut Spelling, in_attribute: bool) {
        let reference = reference::read(self.source, self.at, in_attribute);
        let end = reference.end;
        match reference.misspelling {
            Some(id @ ParseErrorId::UnknownNamedCharacterReference) => self.error_at(id, end),
            Some(id) => {
                // A number ends when the character after it is read. A name needs no such look.
                let numeric = self.bytes[self.at + 1] == b'#';
                self.inspect_before(self.bytes.len().min(end + usize::from(numeric)));
                self.record(id, ByteRange::new(end, end));
            }
            None => {}
        }
        if let Some(id) = reference.bad_number {
            self.inspect_before(end);
            self.record(id, ByteRange::new(self.at, end));
        }
        match reference.value {
            Some(Value::Named(text)) => self.replace(spelling, end, text),
            Some(Value::Numeric(c)) => self.replace(spelling, end, c.encode_utf8(&mut [0; 4])),
            None => self.at = end,
        }
    }
}
