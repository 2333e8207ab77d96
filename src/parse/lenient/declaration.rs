//! Reading what starts with `<!` or `<?`: comments, bogus comments and doctypes.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::tag::skip;
use crate::syntax::{is_space, scan};

/// Reads the comment at `start`, and returns its text and its end.
pub(super) fn comment(bytes: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    let (body, close) = match bytes.get(start..)? {
        [b'<', b'!', b'-', b'-', rest @ ..] => (
            start + 4,
            memchr_iter(b'>', rest).find_map(|at| match rest[..at] {
                [] | [b'-'] => Some((0, at)),
                [.., b'-', b'-'] => Some((at - 2, at)),
                [.., b'-', b'-', b'!'] => Some((at - 3, at)),
                _ => None,
            }),
        ),
        [b'<', b'!' | b'?', rest @ ..] => (start + 2, memchr(b'>', rest).map(|at| (at, at))),
        _ => return None,
    };
    Some(match close {
        Some((len, angle)) => (body..body + len, body + angle + 1),
        None => (body..bytes.len(), bytes.len()),
    })
}

const KEYWORD: &[u8] = b"<!doctype";

fn has_word(bytes: &[u8], at: usize, word: &[u8]) -> bool {
    bytes
        .get(at..)
        .and_then(|rest| rest.get(..word.len()))
        .is_some_and(|b| b.eq_ignore_ascii_case(word))
}

pub(super) fn has_doctype_keyword(bytes: &[u8], start: usize) -> bool {
    has_word(bytes, start, KEYWORD)
}

/// Where the parts of a doctype lie.
pub(super) struct RawDoctype {
    pub(super) name: Range<usize>,
    pub(super) public_id: Option<Range<usize>>,
    pub(super) system_id: Option<Range<usize>>,
    pub(super) end: usize,
}

/// Reads the doctypes of one source, in order of offset.
#[derive(Default)]
pub(super) struct DoctypeReader {
    /// Searches for `>` that ran off the end. One that starts where such a search was outside
    /// quotes would do the same, so there are at most three, and time stays linear.
    failed: Vec<Search>,
}

/// A search for `>` outside quotes.
#[derive(Clone, Copy)]
struct Search {
    at: usize,
    quote: Option<u8>,
}

impl Search {
    /// Moves to the next `>` outside quotes, or to the end of `bytes`.
    fn advance(&mut self, bytes: &[u8]) -> Option<usize> {
        loop {
            self.at = match self.quote {
                Some(quote) => scan::find(bytes, self.at, [quote]),
                None => scan::find(bytes, self.at, [b'>', b'"', b'\'']),
            };
            match *bytes.get(self.at)? {
                b'>' => return Some(self.at),
                quote => self.quote = self.quote.xor(Some(quote)),
            }
            self.at += 1;
        }
    }
}

impl DoctypeReader {
    /// Reads the doctype at `start`, if there is a well-formed one.
    pub(super) fn read(&mut self, bytes: &[u8], start: usize) -> Option<RawDoctype> {
        if !has_doctype_keyword(bytes, start) {
            return None;
        }
        let name_start = skip(bytes, start + KEYWORD.len(), is_space);
        let name =
            name_start..skip(bytes, name_start, |byte| !is_space(byte) && !b">\"'".contains(&byte));
        if name_start == start + KEYWORD.len()
            || name.is_empty()
            || b"\"'".contains(bytes.get(name.end)?)
        {
            return None;
        }
        let close = self.find_close(bytes, name.end)?;

        let inside = &bytes[..close];
        let keyword = skip(inside, name.end, is_space);
        let after = |word: &[u8]| {
            has_word(inside, keyword, word).then(|| quoted(inside, keyword + word.len()))?
        };
        let public_id = after(b"public");
        let system_id =
            public_id.as_ref().map_or_else(|| after(b"system"), |id| quoted(inside, id.end + 1));
        Some(RawDoctype { name, public_id, system_id, end: close + 1 })
    }

    /// Whether some doctype has had to look as far as the end of the source.
    #[inline]
    pub(super) fn has_run_off(&self) -> bool {
        !self.failed.is_empty()
    }

    fn find_close(&mut self, bytes: &[u8], at: usize) -> Option<usize> {
        for failed in &mut self.failed {
            failed.advance(&bytes[..at]);
            failed.quote?;
        }
        let search = Search { at, quote: None };
        let close = { search }.advance(bytes);
        self.failed.extend(close.is_none().then_some(search));
        close
    }
}

/// The inside of the quoted string that follows `at` and any whitespace.
fn quoted(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let open = skip(bytes, at, is_space);
    let quote = bytes.get(open).filter(|byte| b"\"'".contains(byte))?;
    Some(open + 1..open + 1 + memchr(*quote, &bytes[open + 1..])?)
}
