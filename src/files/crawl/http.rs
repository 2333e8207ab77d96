//! The parts of HTTP that a WARC keeps as they came: the head of a message, and a body that may be
//! chunked and compressed.

use std::io::{self, BufRead, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use httparse::{EMPTY_HEADER, ParserConfig, Response};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::media_type::MediaType;
use super::record::read_within;
use super::{CrawlError, sniff};
use crate::files::encoding::{DecodeOptions, Decoded};

const MAX_HEAD_BYTES: u64 = 1 << 20;
/// How many codings one body may have. Real ones have two at most.
const MAX_CODINGS: usize = 5;

/// The first line and the fields of an HTTP response or a WARC record.
pub(super) struct Head {
    first_line: String,
    fields: Vec<(String, String)>,
}

impl Head {
    /// Reads through the blank line that ends a head, whose first line begins with `protocol`.
    /// Blank lines before that one are passed over.
    pub(super) fn read(reader: &mut impl BufRead, protocol: &str) -> Result<Head, CrawlError> {
        let malformed = || CrawlError::Malformed(format!("expected a valid `{protocol}` header"));
        let mut reader = reader.take(MAX_HEAD_BYTES);
        let mut first_line = Vec::new();
        while reader.read_until(b'\n', &mut first_line)? > 0 && first_line.trim_ascii().is_empty() {
            first_line.clear();
        }
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(['\r', '\n'], "");
        let mut head = Head { first_line: string(first_line.trim_ascii()), fields: Vec::new() };
        let mut start = head.first_line.bytes().zip(protocol.bytes());
        if !start.all(|(found, wanted)| found.eq_ignore_ascii_case(&wanted)) {
            return Err(malformed());
        }
        // `httparse` is lenient only about responses, and knows only their oldest first lines.
        let (mut text, mut count) = (b"HTTP/1.1 200 OK\r\n".to_vec(), 0);
        while !text.ends_with(b"\n\r\n") && !text.ends_with(b"\n\n") {
            if reader.read_until(b'\n', &mut text)? == 0 {
                match head.status() {
                    _ if reader.limit() == 0 => return Err(malformed()),
                    // A redirect or an error needs no body, and some servers hang up at once.
                    Some(300..) => text.push(b'\n'),
                    _ => return Err(CrawlError::Truncated),
                }
            }
            count += 1;
        }
        let mut headers = vec![EMPTY_HEADER; count];
        let mut response = Response::new(&mut headers);
        ParserConfig::default()
            .allow_spaces_after_header_name_in_responses(true)
            .allow_obsolete_multiline_headers_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .parse_response(&mut response, &text)
            .map_err(|_| malformed())?;
        let fields = response.headers.iter().map(|field| (field.name.into(), string(field.value)));
        head.fields.extend(fields);
        Ok(head)
    }

    /// Reads the head of the final response, past interim ones such as `100 Continue`.
    pub(super) fn read_response(reader: &mut impl BufRead) -> Result<Head, CrawlError> {
        loop {
            let head = Head::read(reader, "HTTP/")?;
            if !matches!(head.status(), Some(100 | 102 | 103)) {
                return Ok(head);
            }
        }
    }

    pub(super) fn status(&self) -> Option<u16> {
        self.first_line.split_whitespace().nth(1)?.parse().ok()
    }

    /// The last value of a field, which is the one that a browser obeys.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub(super) fn media_type(&self) -> Option<MediaType> {
        MediaType::of_fields(self.values("Content-Type"))
    }

    /// The codings of the body, in the order in which they were applied.
    pub(super) fn codings(&self) -> Vec<String> {
        let lists = self.values("Content-Encoding").chain(self.values("Transfer-Encoding"));
        lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_lowercase()).collect()
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.fields.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.trim())
    }
}

/// A body as it was stored, with what its head says about it.
pub(super) struct Payload {
    pub(super) bytes: Vec<u8>,
    pub(super) codings: Vec<String>,
    pub(super) media_type: Option<MediaType>,
    /// The crawler says that it kept only the beginning, so a coding that breaks off is no fault.
    pub(super) is_known_partial: bool,
}

impl Payload {
    pub(super) fn decode(
        mut self,
        limit: u64,
        options: DecodeOptions,
    ) -> Result<Decoded, CrawlError> {
        self.undo_codings(limit)?;
        let is_xml = self.media_type.as_ref().is_some_and(MediaType::is_xhtml);
        let charset = self.media_type.and_then(|media| media.charset);
        let options = charset.into_iter().fold(options, DecodeOptions::transport_encoding);
        Ok(Decoded::new(self.bytes, &options).served_as_xml(is_xml))
    }

    /// Some crawlers store a body decoded and leave its head as it was, so a body that is markup
    /// already is left alone.
    pub(super) fn undo_codings(&mut self, limit: u64) -> Result<(), CrawlError> {
        if self.codings.len() > MAX_CODINGS {
            return Err(CrawlError::Malformed("the response has too many codings".into()));
        }
        while let Some(coding) = self.codings.pop() {
            let stored = &self.bytes[..];
            let (bytes, outcome) = match &*coding {
                _ if stored.is_empty() => continue,
                "chunked" if !matches!(chunk_size(stored), Ok(Some(_))) => continue,
                "chunked" => join_chunks(stored),
                "gzip" | "x-gzip" if !stored.starts_with(sniff::GZIP_MAGIC) => continue,
                "gzip" | "x-gzip" => read_within(GzDecoder::new(stored), limit)?,
                // Servers send this both with and without zlib's wrapper.
                "deflate" if is_zlib(stored) => read_within(ZlibDecoder::new(stored), limit)?,
                "deflate" => read_within(DeflateDecoder::new(stored), limit)?,
                "br" => read_within(brotli_decompressor::Decompressor::new(stored, 4096), limit)?,
                "zstd" => join_frames(stored, limit)?,
                // A browser too ignores a coding that it does not know, such as `utf-8`.
                _ => continue,
            };
            match outcome {
                Ok(()) => self.bytes = bytes,
                Err(_) if sniff::text_of(stored).starts_with(b"<") => {}
                Err(_) if self.is_known_partial && !bytes.is_empty() => self.bytes = bytes,
                Err(error) => {
                    let message = format!("the response is not valid {coding}: {error}");
                    return Err(CrawlError::Malformed(message));
                }
            }
        }
        Ok(())
    }
}

fn is_zlib(bytes: &[u8]) -> bool {
    matches!(*bytes, [method, flags, ..]
        if method & 0x0F == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

/// The content of all the frames of a Zstandard body. A server that flushes as it goes sends several.
fn join_frames(mut rest: &[u8], limit: u64) -> Result<(Vec<u8>, io::Result<()>), CrawlError> {
    let (mut joined, mut decoder) = (Vec::new(), FrameDecoder::new());
    while !rest.is_empty() {
        let outcome = match StreamingDecoder::new_with_decoder(&mut rest, &mut decoder) {
            Ok(frame) => {
                let room = limit.saturating_add(1) - joined.len() as u64;
                frame.take(room).read_to_end(&mut joined).map(drop)
            }
            // Such a frame holds metadata, and no content.
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let skipped = rest.split_off(..length as usize);
                skipped.map(drop).ok_or_else(|| io::Error::other("its last frame is cut short"))
            }
            Err(error) => Err(io::Error::other(error)),
        };
        if joined.len() as u64 > limit {
            return Err(CrawlError::TooLong { limit });
        } else if outcome.is_err() {
            return Ok((joined, outcome));
        }
    }
    Ok((joined, Ok(())))
}

/// The length of a chunk's first line, and that of its data; `None` if the line is not whole.
/// Browsers let the line end in a line feed alone, which `httparse` does not.
fn chunk_size(bytes: &[u8]) -> io::Result<Option<(usize, u64)>> {
    let Some(end) = memchr::memchr(b'\n', bytes) else { return Ok(None) };
    let digits = bytes[..end].split(|&byte| byte == b';').next().unwrap_or_default();
    let size = str::from_utf8(digits.trim_ascii_end()).ok().filter(|it| !it.starts_with('+'));
    let size = size.and_then(|size| u64::from_str_radix(size, 16).ok());
    size.map(|size| Some((end + 1, size))).ok_or_else(|| io::Error::other("a chunk has no size"))
}

/// The data of the chunks, and whether they were all there.
fn join_chunks(mut rest: &[u8]) -> (Vec<u8>, io::Result<()>) {
    let mut joined = Vec::with_capacity(rest.len());
    let outcome = loop {
        match chunk_size(rest) {
            Ok(Some((_, 0))) => break Ok(()),
            Ok(Some((line, size))) => {
                let data = &rest[line..];
                let (data, after) = data.split_at(size.min(data.len() as u64) as usize);
                joined.extend_from_slice(data);
                rest = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n")).unwrap_or(after);
            }
            Ok(None) => break Err(io::Error::other("its last chunk is missing")),
            Err(error) => break Err(error),
        }
    };
    (joined, outcome)
}
