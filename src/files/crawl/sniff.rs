//! Tells from an input's first bytes whether it is WARC, JSON lines, a binary file or a page.
//!
//! `Crawl` asks before it reads any record. File names play no part. Any text is valid HTML, so an
//! input that is not clearly one of the others is taken as a page.

use std::io::{self, BufRead, Cursor, Read};

use infer::MatcherType;
use memchr::memmem;

use super::{CrawlError, Format, Stream};
use crate::files::encoding::Decoded;

pub(super) const GZIP_MAGIC: &[u8] = b"\x1F\x8B";

/// How much of the start is examined: bytes of an input, or characters of a decoded page.
const HEAD_LEN: usize = 1024;
/// How much of a first line that begins as JSON is searched for the keys of a record.
const FIRST_LINE_BYTES: u64 = 16 << 20;

/// A stream whose first bytes have been read, and can be put back.
pub(super) struct Peeked<'a> {
    head: Vec<u8>,
    rest: Stream<'a>,
}

impl<'a> Peeked<'a> {
    pub(super) fn new(rest: Stream<'a>) -> Peeked<'a> {
        let mut peeked = Peeked { head: Vec::new(), rest };
        peeked.extend(|rest, head| rest.take(HEAD_LEN as u64).read_to_end(head));
        peeked
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    pub(super) fn into_stream(self) -> Stream<'a> {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    /// The input's format, or [`CrawlError::Binary`] for an image, an archive or the like.
    pub(super) fn format(&mut self) -> Result<Format, CrawlError> {
        if matches!(self.head.strip_prefix(b"WARC/"), Some([b'0'..=b'9', b'.', ..])) {
            Ok(Format::Warc)
        } else if self.head.starts_with(b"filedesc://") {
            let refusal =
                "it is an ARC file; convert it to WARC first, as `warcio recompress` does";
            Err(CrawlError::Malformed(refusal.into()))
        } else if let media_type @ Some(_) = binary_format(&self.head) {
            Err(CrawlError::Binary { media_type })
        } else {
            Ok(if self.is_json_lines() { Format::JsonLines } else { Format::Html })
        }
    }

    /// Whether the first line opens an object with the key `html` or `url`. The quote after the
    /// brace tells it from a template that begins with `{{` or `{%`.
    fn is_json_lines(&mut self) -> bool {
        let members = text_of(&self.head).strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
        if !matches!(members, Some([b'"', ..])) {
            return false;
        }
        if !text_of(&self.head).contains(&b'\n') {
            self.extend(|rest, head| rest.take(FIRST_LINE_BYTES).read_until(b'\n', head));
        }
        let line = text_of(&self.head).split(|&byte| byte == b'\n').next().unwrap_or_default();
        ["\"html\"", "\"url\""].into_iter().any(|key| {
            memmem::find_iter(line, key)
                .any(|at| line[at + key.len()..].trim_ascii_start().starts_with(b":"))
        })
    }

    /// Moves more of the stream into `head`. If reading fails, the error is put after `head` and
    /// not returned, so that the whole records before the damage can still be read.
    fn extend(&mut self, read: impl FnOnce(&mut Stream<'a>, &mut Vec<u8>) -> io::Result<usize>) {
        if let Err(error) = read(&mut self.rest, &mut self.head) {
            self.rest = Box::new(io::BufReader::with_capacity(1, Failing(Some(error))));
        }
    }
}

/// A reader that fails once, and then ends.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// `bytes` without a UTF-8 byte order mark and leading white space.
pub(super) fn text_of(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

/// Refuses a page that is of a known binary format, or is dense with control characters and does
/// not begin as markup.
pub(super) fn ensure_text(page: Decoded) -> Result<Decoded, CrawlError> {
    let head = || page.text().chars().take(HEAD_LEN);
    let controls = head().filter(|&c| u8::try_from(c).is_ok_and(is_binary_byte)).count();
    let is_markup = matches!(text_of(page.text().as_bytes()), [b'<', 1..=255, ..]);
    // A tenth of random bytes are control characters, and text has almost none, so the line is
    // drawn at one in 25. A few in a very short page prove nothing.
    let is_dense = controls >= 8 && controls * 25 >= head().count();
    let media_type = binary_format(&page.bytes()[..page.bytes().len().min(HEAD_LEN)]);
    match media_type.is_some() || (is_dense && !is_markup) {
        true => Err(CrawlError::Binary { media_type }),
        false => Ok(page),
    }
}

/// The media type of a binary file that begins with `head`, going by its signature.
///
/// Some signatures could begin a sentence, as `BM` for a bitmap does. So apart from PDF's, one counts
/// only if `head` also has a control character, or a first byte that no UTF-8 text has. UTF-16 text
/// can have both, and is never taken for binary.
fn binary_format(head: &[u8]) -> Option<&'static str> {
    let kind = infer::get(head).filter(|kind| kind.matcher_type() != MatcherType::Text)?;
    let is_utf16 =
        matches!(head, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'<', 0, ..] | [0, b'<', ..]);
    let is_certain = head.starts_with(b"%PDF-")
        || head.first().is_some_and(|&first| matches!(first, 0x80..=0xBF | 0xFF))
        || head.iter().copied().any(is_binary_byte);
    (is_certain && !is_utf16).then(|| kind.mime_type())
}

/// <https://mimesniff.spec.whatwg.org/#binary-data-byte>
fn is_binary_byte(byte: u8) -> bool {
    matches!(byte, 0x00..=0x08 | 0x0B | 0x0E..=0x1A | 0x1C..=0x1F)
}
