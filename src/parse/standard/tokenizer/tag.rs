//! Tags and their attributes:
//! <https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state>.

use ahash::AHashSet;

use super::text::Spelling;
use super::{Attribute, Piece, Scanner, TagToken, Token};
use crate::provenance::ByteRange;
use crate::provenance::ParseErrorId;
use crate::syntax::{FEW_ATTRIBUTES, Tag, entities, is_space, name_bit, scan};
use crate::tree::limits::Budget;

/// The attribute names of the tag being read.
struct Names {
    /// The index of its first attribute.
    first: usize,
    /// The [`name_bit`] of each.
    sketch: u64,
    /// All of them, once there are more than a few.
    set: Option<AHashSet<Box<str>>>,
}

impl Scanner<'_> {
    #[inline(always)]
    pub(super) fn start_tag(&mut self, token: &mut Token) {
        *token = Token::Start(self.tag_name());
        if let Token::Start(tag) = token
            && !self.rest_of_tag(tag)
        {
            *token = Token::Eof;
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#end-tag-open-state>
    #[inline(always)]
    pub(super) fn end_tag_open(&mut self, token: &mut Token) {
        match self.bytes[self.at] {
            letter if letter.is_ascii_alphabetic() => self.end_tag(token),
            b'>' => {
                self.error(ParseErrorId::MissingEndTagName);
                self.at += 1;
                *token = Token::Gap;
            }
            _ => {
                self.error(ParseErrorId::InvalidFirstCharacterOfTagName);
                *token = self.bogus_comment();
            }
        }
    }

    #[inline(always)]
    fn end_tag(&mut self, token: &mut Token) {
        *token = Token::End(self.tag_name());
        let Token::End(tag) = token else { return };
        if !self.rest_of_tag(tag) {
            *token = Token::Eof;
            return;
        }
        if !tag.attributes.is_empty() {
            self.error_at(ParseErrorId::EndTagWithAttributes, self.at - 1);
        }
        if tag.self_closing {
            self.error_at(ParseErrorId::EndTagWithTrailingSolidus, self.at - 1);
        }
    }

    /// Reads from after a tag's name through its `>`. False if the input cuts the tag short.
    #[inline(always)]
    fn rest_of_tag(&mut self, tag: &mut TagToken) -> bool {
        if self.peek() == Some(b'>') {
            self.at += 1;
            return true;
        }
        self.attributes(tag)
    }

    #[inline(always)]
    fn tag_name(&mut self) -> TagToken {
        let name = self.name::<false>();
        let buffer: &[u8] = if name.decoded { self.decoded.as_bytes() } else { self.bytes };
        let (start, len) = (name.extent.start as usize, name.len());
        let tag = match buffer[start..].first_chunk() {
            Some(word) => {
                let word = u64::from_le_bytes(*word) & (u64::MAX >> (64 - 8 * len.min(8)));
                Tag::of_word(word, &buffer[start..start + len])
            }
            None => Tag::of(self.piece(name)),
        };
        TagToken { name, ..TagToken::implied(tag) }
    }

    /// Reads the name of a tag or an attribute, in lower case.
    #[inline(always)]
    fn name<const ATTRIBUTE: bool>(&mut self) -> Piece {
        let start = self.at;
        let plain = scan::skip_plain(self.bytes, start) - start;
        match self.bytes.get(start + plain) {
            Some(b' ' | b'>') => {}
            Some(b'=') if ATTRIBUTE && plain > 0 => {}
            _ => return self.unusual_name(ATTRIBUTE),
        }
        self.at += plain;
        Piece::verbatim(start, self.at)
    }

    #[inline(never)]
    fn unusual_name(&mut self, attribute: bool) -> Piece {
        let mut spelling = self.begin();
        if attribute && self.peek() == Some(b'=') {
            self.error(ParseErrorId::UnexpectedEqualsSignBeforeAttributeName);
            self.at += 1;
        }
        while let Some(byte) = self.peek() {
            match byte {
                b'/' | b'>' => break,
                b'=' if attribute => break,
                b'"' | b'\'' | b'<' if attribute => {
                    self.error(ParseErrorId::UnexpectedCharacterInAttributeName);
                    self.at += 1;
                }
                _ if is_space(byte) => break,
                _ => self.name_byte(&mut spelling, byte),
            }
        }
        self.finish(spelling, self.at)
    }

    /// Consumes `byte` as part of a name.
    pub(super) fn name_byte(&mut self, spelling: &mut Spelling, byte: u8) {
        match byte {
            b'\0' => self.decode(spelling, false),
            b'A'..=b'Z' => {
                let lower = char::from(byte.to_ascii_lowercase());
                self.replace(spelling, self.at + 1, lower.encode_utf8(&mut [0; 4]));
            }
            _ => self.at += 1,
        }
    }

    /// Reads the rest of a tag into `token`, and returns whether the tag ends.
    fn attributes(&mut self, token: &mut TagToken) -> bool {
        let first = self.attributes.len();
        let mut names = Names { first, sketch: 0, set: None };
        loop {
            self.skip_space();
            match self.bytes[self.at..] {
                [b'>', ..] => break,
                [b'/', b'>', ..] => {
                    self.at += 1;
                    token.self_closing = true;
                    break;
                }
                [b'/', _, ..] => {
                    self.at += 1;
                    self.error(ParseErrorId::UnexpectedSolidusInTag);
                }
                [b'/'] | [] => {
                    self.at = self.bytes.len();
                    self.error(ParseErrorId::EofInTag);
                    return false;
                }
                _ if self.meter.has_failed() => return false,
                _ => token.attribute_bytes += self.attribute(&mut names),
            }
        }
        self.at += 1;
        token.attributes = ByteRange::new(first, self.attributes.len());
        true
    }

    /// Reads an attribute, and returns the bytes that it adds to the tag.
    #[inline(always)]
    fn attribute(&mut self, names: &mut Names) -> u32 {
        self.attributes_begun += 1;
        self.meter.check(Budget::AttributesPerElement, self.attributes_begun);
        let start = self.at;
        let name = self.name::<true>();
        let duplicate = self.is_duplicate(name, names);
        if duplicate {
            self.error(ParseErrorId::DuplicateAttribute);
        }
        let mut span = ByteRange::new(start, self.at);
        let mut value = Piece::verbatim(self.at, self.at);
        self.skip_space();
        if self.peek() == Some(b'=') {
            self.at += 1;
            self.skip_space();
            if let Some(given) = self.attribute_value() {
                (value, span.end) = (given, self.at as u32);
            }
        }

        let bytes = name.len() + value.len();
        self.attribute_bytes += bytes;
        // A reference that is cut off by the end of a chunk may yet shrink.
        let cut_off = !self.ended && self.at == self.bytes.len();
        let doubtful = if cut_off { entities::LONGEST_NAME + 1 } else { 0 };
        self.meter.check(Budget::AttributeBytes, self.attribute_bytes.saturating_sub(doubtful));
        if duplicate {
            return 0;
        }
        self.attributes.push(Attribute { name, value, span });
        bytes as u32
    }

    #[inline(always)]
    fn is_duplicate(&mut self, name: Piece, names: &mut Names) -> bool {
        let buffer = if name.decoded { self.decoded.as_bytes() } else { self.bytes };
        let bit = name_bit(&buffer[name.extent.range()]);
        let is_doubtful = names.sketch & bit != 0 || self.attributes_begun > FEW_ATTRIBUTES;
        names.sketch |= bit;
        is_doubtful && self.is_repeated(name, names)
    }

    #[inline(never)]
    fn is_repeated(&mut self, name: Piece, names: &mut Names) -> bool {
        let earlier = &self.attributes[names.first..];
        if earlier.len() <= FEW_ATTRIBUTES {
            let same =
                |other: Piece| other.len() == name.len() && self.piece(other) == self.piece(name);
            return earlier.iter().any(|other| same(other.name));
        }
        let names = names.set.get_or_insert_with(|| {
            earlier.iter().map(|other| self.piece(other.name).into()).collect()
        });
        self.meter.tick();
        !names.insert(self.piece(name).into())
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#before-attribute-value-state>
    #[inline(always)]
    fn attribute_value(&mut self) -> Option<Piece> {
        match self.peek()? {
            quote @ (b'"' | b'\'') => Some(self.quoted_value(quote)),
            b'>' => {
                self.error(ParseErrorId::MissingAttributeValue);
                None
            }
            _ => Some(self.unquoted_value()),
        }
    }

    #[inline(always)]
    fn quoted_value(&mut self, quote: u8) -> Piece {
        self.at += 1;
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, [quote, b'&', b'\r', b'\0']);
            match self.peek() {
                Some(byte) if byte == quote => break,
                Some(_) => self.decode(&mut spelling, true),
                None => return self.finish(spelling, self.at),
            }
        }
        let value = self.finish(spelling, self.at);
        self.at += 1;
        if self.peek().is_some_and(|byte| !(byte == b'>' || byte == b'/' || is_space(byte))) {
            self.error(ParseErrorId::MissingWhitespaceBetweenAttributes);
        }
        value
    }

    #[inline(never)]
    fn unquoted_value(&mut self) -> Piece {
        let mut spelling = self.begin();
        while let Some(byte) = self.peek().filter(|&byte| byte != b'>' && !is_space(byte)) {
            match byte {
                b'&' | b'\0' => self.decode(&mut spelling, true),
                b'"' | b'\'' | b'<' | b'=' | b'`' => {
                    self.error(ParseErrorId::UnexpectedCharacterInUnquotedAttributeValue);
                    self.at += 1;
                }
                _ => self.at += 1,
            }
        }
        self.finish(spelling, self.at)
    }

    #[inline]
    fn piece(&self, piece: Piece) -> &str {
        let buffer: &str = if piece.decoded { self.decoded } else { self.source };
        &buffer[piece.extent.range()]
    }
}
