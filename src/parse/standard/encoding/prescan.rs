//! Finding a `meta` that names an encoding, in bytes that are not yet decoded:
//! <https://html.spec.whatwg.org/multipage/parsing.html#prescan-a-byte-stream-to-determine-its-encoding>.
//!
//! Here `None` mostly means that the bytes ran out.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use memchr::memmem;

use super::Charset;
use crate::syntax::is_space;

/// Searches from `done`, and leaves it after the last complete tag or comment.
pub(super) fn find_meta(bytes: &[u8], done: &mut usize) -> Option<Charset> {
    let mut cursor = Cursor { rest: &bytes[*done..] };
    loop {
        let found = cursor.construct()?;
        *done = bytes.len() - cursor.rest.len();
        match found {
            Some(charset) if charset == UTF_16BE || charset == UTF_16LE => return Some(UTF_8),
            Some(charset) if charset == X_USER_DEFINED => return Some(WINDOWS_1252),
            Some(charset) => return Some(charset),
            None => {}
        }
    }
}

struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    /// Passes over one tag, comment or byte, and gives the encoding that it declares.
    fn construct(&mut self) -> Option<Option<Charset>> {
        match *self.rest {
            [b'<', b'!', b'-', b'-', ..] => {
                self.skip("<!".len() + memmem::find(&self.rest[2..], b"-->")? + "-->".len())
            }
            [b'<', m, e, t, a, next, ..]
                if [m, e, t, a].eq_ignore_ascii_case(b"meta")
                    && (is_space(next) || next == b'/') =>
            {
                self.skip("<meta".len());
                return self.meta();
            }
            [b'<', letter, ..] | [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => {
                self.take_until(|byte| is_space(byte) || byte == b'>')?;
                while self.attribute()?.is_some() {}
            }
            [b'<', b'!' | b'/' | b'?', ..] => {
                self.take_until(|byte| byte == b'>')?;
            }
            [b'<'] | [] => return None,
            _ => self.skip(1),
        }
        Some(None)
    }

    fn meta(&mut self) -> Option<Option<Charset>> {
        let (mut pragma, mut content, mut charset) = (None, None, None);
        while let Some((name, value)) = self.attribute()? {
            let wanted =
                [("http-equiv", &mut pragma), ("content", &mut content), ("charset", &mut charset)];
            if let Some((_, slot)) =
                wanted.into_iter().find(|(wanted, _)| name.eq_ignore_ascii_case(wanted.as_bytes()))
            {
                slot.get_or_insert(value);
            }
        }
        let is_content_type =
            pragma.is_some_and(|pragma| pragma.eq_ignore_ascii_case(b"content-type"));
        let label = charset.or_else(|| label_in_content(content.filter(|_| is_content_type)?));
        Some(label.and_then(Encoding::for_label))
    }

    /// The next name and value, or `Some(None)` after passing the tag's `>`:
    /// <https://html.spec.whatwg.org/multipage/parsing.html#concept-get-attributes-when-sniffing>.
    fn attribute(&mut self) -> Option<Option<(&'a [u8], &'a [u8])>> {
        self.take_until(|byte| !is_space(byte) && byte != b'/')?;
        if self.eat(b'>') {
            return Some(None);
        }
        let start = self.rest;
        self.skip(1);
        let name = &start[..1 + self
            .take_until(|byte| is_space(byte) || matches!(byte, b'=' | b'/' | b'>'))?
            .len()];
        self.take_until(|byte| !is_space(byte))?;
        let value = if self.eat(b'=') { self.value(b'>')? } else { &[] };
        Some(Some((name, value)))
    }

    /// A value in quotes, or one that ends at whitespace or `stop`.
    fn value(&mut self, stop: u8) -> Option<&'a [u8]> {
        self.take_until(|byte| !is_space(byte))?;
        let Some(quote) = [b'"', b'\''].into_iter().find(|&quote| self.eat(quote)) else {
            return self.take_until(|byte| is_space(byte) || byte == stop);
        };
        let value = self.take_until(|byte| byte == quote)?;
        self.skip(1);
        Some(value)
    }

    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().position(|&byte| stops(byte))?);
        Some(taken)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest.first() == Some(&byte);
        self.skip(found.into());
        found
    }

    fn skip(&mut self, len: usize) {
        self.rest = &self.rest[len..];
    }
}

/// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#algorithm-for-extracting-a-character-encoding-from-a-meta-element>
fn label_in_content(content: &[u8]) -> Option<&[u8]> {
    const WORD: &[u8] = b"charset";
    let mut cursor = Cursor { rest: content };
    loop {
        cursor.skip(
            cursor.rest.windows(WORD.len()).position(|word| word.eq_ignore_ascii_case(WORD))?
                + WORD.len(),
        );
        cursor.take_until(|byte| !is_space(byte))?;
        if cursor.eat(b'=') {
            // With no quotes and nothing to stop it, the label runs to the end.
            let rest = cursor.rest.trim_ascii_start();
            return cursor
                .value(b';')
                .or(Some(rest).filter(|rest| !matches!(rest, [b'"' | b'\'', ..])));
        }
    }
}
