//! Reading the pages of a crawl: WARC, JSON lines or one page, each plain or gzipped. It needs the
//! `crawl` feature.
//!
//! A [`Crawl`] reads its input once and holds one record at a time. It does only what must be done
//! in order, and leaves the rest to [`Record::decode`], which can run on any thread.
//!
//! ```
//! use coppice_html::Html;
//! use coppice_html::crawl::{Crawl, CrawlOptions};
//!
//! let lines = br#"{"url": "https://example.org/", "html": "<p>Hazel"}"#;
//! for record in Crawl::new(&lines[..], &CrawlOptions::default())? {
//!     let (origin, source) = record.decode();
//!     assert_eq!(origin.url(), Some("https://example.org/"));
//!     assert_eq!(Html::load_decoded(&source?, &Default::default())?.to_text(), "Hazel");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod http;
mod json_lines;
mod media_type;
mod record;
mod sniff;
mod warc;

use std::fmt;
use std::io::{BufRead, BufReader, Read};

pub use error::CrawlError;
use flate2::bufread::MultiGzDecoder;
use record::Body;
pub use record::{Origin, Record};
use sniff::Peeked;

use crate::files::encoding::DecodeOptions;

const BUFFER_BYTES: usize = 32 << 10;

/// The input after any gzip around it is undone.
type Stream<'a> = Box<dyn BufRead + Send + 'a>;

/// What an input holds, inside any gzip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One page.
    Html,
    /// A web archive. Its `response` and `resource` records that hold HTML are the pages.
    Warc,
    /// One object on each line, with the page in `html` and its address, if known, in `url`.
    JsonLines,
}

/// How a [`Crawl`] is read. By default its first bytes tell the format, and a page may have 256 MiB.
#[derive(Clone, Debug)]
#[must_use]
pub struct CrawlOptions {
    format: Option<Format>,
    max_bytes: u64,
    decoding: DecodeOptions,
}

impl Default for CrawlOptions {
    fn default() -> CrawlOptions {
        CrawlOptions { format: None, max_bytes: 256 << 20, decoding: DecodeOptions::default() }
    }
}

impl CrawlOptions {
    /// Takes the input to be in `format`. Under [`Format::Html`], nothing is refused as binary.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The most bytes that one page may have, both as stored and once inflated.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// How bytes become text. Each record adds the charset of its own `Content-Type`.
    pub fn decoding(self, decoding: DecodeOptions) -> Self {
        Self { decoding, ..self }
    }
}

/// The pages of one input, in order.
///
/// A page that cannot be read is a [`Record`] too, whose decoding fails. If the input is cut short
/// or damaged, the last record says so, and those before it are whole.
pub struct Crawl<'a> {
    /// `None` once there is no more to read.
    stream: Option<Stream<'a>>,
    format: Format,
    is_gzipped: bool,
    /// How many records or lines have been begun, with those that held no page.
    count: u64,
    options: CrawlOptions,
}

impl<'a> Crawl<'a> {
    /// Reads enough of `reader` to tell what it holds. It needs no buffer of its own.
    ///
    /// # Errors
    ///
    /// If the input is of a known binary format, such as an image, or is an ARC file.
    pub fn new(reader: impl Read + Send + 'a, options: &CrawlOptions) -> Result<Self, CrawlError> {
        let mut input = Peeked::new(Box::new(BufReader::with_capacity(BUFFER_BYTES, reader)));
        let is_gzipped = input.head().starts_with(sniff::GZIP_MAGIC);
        if is_gzipped {
            let inflated = MultiGzDecoder::new(input.into_stream());
            input = Peeked::new(Box::new(BufReader::with_capacity(BUFFER_BYTES, inflated)));
        }
        let format = options.format.map_or_else(|| input.format(), Ok)?;
        let (stream, options) = (Some(input.into_stream()), options.clone());
        Ok(Crawl { stream, format, is_gzipped, count: 0, options })
    }

    /// What the input holds.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the input is gzipped, as a whole or record by record.
    pub fn is_gzipped(&self) -> bool {
        self.is_gzipped
    }
}

/// What a format's reader finds next. Its `Err` means that nothing more can be read.
enum Entry {
    Page(Body<'static>),
    Other,
    End,
}

impl<'a> Iterator for Crawl<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let options = self.options.clone();
        if self.format == Format::Html {
            let body = Body::Unread(self.stream.take()?);
            return Some(Record { origin: Origin::default(), body, options });
        }
        loop {
            let stream = self.stream.as_mut()?;
            self.count += 1;
            let mut origin = Origin { number: Some(self.count), ..Origin::default() };
            let entry = match self.format {
                Format::Warc => warc::read(stream, options.max_bytes, &mut origin),
                _ => json_lines::read(stream, options.max_bytes),
            };
            match entry {
                Ok(Entry::Page(body)) => return Some(Record { origin, body, options }),
                Ok(Entry::Other) => {}
                Ok(Entry::End) => self.stream = None,
                Err(error) => {
                    self.stream = None;
                    return Some(Record { origin, body: Body::Failed(error), options });
                }
            }
        }
    }
}

impl fmt::Debug for Crawl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crawl").field("format", &self.format).finish_non_exhaustive()
    }
}
