//! Runs of characters: the six states that read text, and the decoding that all strings share.

use super::reference::{self, Value};
use super::{Extent, Piece, Scanner, Text, ends_name};
use crate::standard_parser::terms::ParseErrorId;
use crate::syntax::scan;

/// A string being read. It stays a range of the source until something in it is replaced.
pub(super) struct Spelling {
    start: usize,
    /// The source before this offset is in the decoded buffer, unless it equals `start`.
    copied: usize,
    /// Where the string begins in the decoded buffer.
    mark: usize,
}

/// How deep script data is in the legacy `<!-- <script>` construct.
#[derive(Clone, Copy, PartialEq)]
enum Escape {
    None,
    Single,
    Double,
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
    pub(super) fn rcdata(&mut self, awaited: &str) -> Text {
        let spelling = self.until_end_tag(awaited, [b'<', b'&', b'\r', b'\0']);
        self.text(spelling, true)
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#rawtext-state>
    pub(super) fn rawtext(&mut self, awaited: &str) -> Text {
        let spelling = self.until_end_tag(awaited, [b'<', b'\r', b'\0']);
        self.text(spelling, false)
    }

    fn until_end_tag<const N: usize>(&mut self, awaited: &str, stops: [u8; N]) -> Spelling {
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, stops);
            match self.peek() {
                Some(b'<') if self.is_at_tag("</", awaited) => return spelling,
                Some(b'<') => self.at += 1,
                Some(_) => self.decode(&mut spelling, false),
                None => return spelling,
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#script-data-state>
    pub(super) fn script_data(&mut self, awaited: &str) -> Text {
        let mut spelling = self.begin();
        let mut escape = Escape::None;
        loop {
            self.at = match escape {
                Escape::None => scan::find(self.bytes, self.at, [b'<', b'\r', b'\0']),
                _ => scan::find(self.bytes, self.at, [b'<', b'>', b'\r', b'\0']),
            };
            let (before, rest) = self.bytes.split_at(self.at);
            escape = match (rest.first(), escape) {
                (None, _) => break,
                (Some(b'\r' | b'\0'), _) => {
                    self.decode(&mut spelling, false);
                    continue;
                }
                (Some(b'>'), _) if before.ends_with(b"--") => Escape::None,
                (_, Escape::None | Escape::Single) if self.is_at_tag("</", awaited) => break,
                (_, Escape::None) if rest.starts_with(b"<!--") => Escape::Single,
                (_, Escape::Single) if self.is_at_tag("<", "script") => Escape::Double,
                (_, Escape::Double) if self.is_at_tag("</", "script") => Escape::Single,
                _ => escape,
            };
            self.at += 1;
        }
        if self.peek().is_none() && escape != Escape::None {
            self.error(ParseErrorId::EofInScriptHtmlCommentLikeText);
        }
        self.text(spelling, false)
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

    /// Whether `opener`, `name` in any case and the end of a tag's name come next.
    #[inline]
    fn is_at_tag(&self, opener: &str, name: &str) -> bool {
        let Some(rest) = self.bytes[self.at..].strip_prefix(opener.as_bytes()) else {
            return false;
        };
        !name.is_empty()
            && rest.get(name.len()).is_some_and(|&next| ends_name(next))
            && rest[..name.len()].eq_ignore_ascii_case(name.as_bytes())
    }

    #[inline]
    fn text(&mut self, spelling: Spelling, references: bool) -> Text {
        let span = Extent::new(spelling.start, self.at);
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
        Piece { extent: Extent::new(spelling.mark, self.decoded.len()), decoded: true }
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
                self.record(id, Extent::new(end, end));
            }
            None => {}
        }
        if let Some(id) = reference.bad_number {
            self.inspect_before(end);
            self.record(id, Extent::new(self.at, end));
        }
        match reference.value {
            Some(Value::Named(text)) => self.replace(spelling, end, text),
            Some(Value::Numeric(c)) => self.replace(spelling, end, c.encode_utf8(&mut [0; 4])),
            None => self.at = end,
        }
    }
}
