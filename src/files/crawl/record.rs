//! One page of a crawl, between being found and being decoded.

use std::fmt;
use std::io::{self, Read};

use super::{CrawlError, CrawlOptions, Format, Stream, http, json_lines, sniff};
use crate::files::encoding::Decoded;

/// Where in its input a page was, and where it had been fetched from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub(super) number: Option<u64>,
    pub(super) url: Option<String>,
    pub(super) status: Option<u16>,
}

impl Origin {
    /// Which record of a WARC or which line this was, from 1. `None` for an input of one page.
    pub fn number(&self) -> Option<u64> {
        self.number
    }

    /// The page's address, which is the base for its links.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// The status of the HTTP response.
    pub fn status(&self) -> Option<u16> {
        self.status
    }
}

/// A page that a [`Crawl`](super::Crawl) has found, and not yet inflated or decoded.
pub struct Record<'a> {
    pub(super) origin: Origin,
    pub(super) body: Body<'a>,
    pub(super) options: CrawlOptions,
}

pub(super) enum Body<'a> {
    /// All the rest of the input.
    Unread(Stream<'a>),
    Http(http::Payload),
    JsonLine(Vec<u8>),
    Failed(CrawlError),
}

impl Record<'_> {
    /// [`Origin::number`].
    pub fn number(&self) -> Option<u64> {
        self.origin.number
    }

    /// How many bytes the record holds in memory, for a caller that bounds a queue of them.
    pub fn held_bytes(&self) -> usize {
        match &self.body {
            Body::Http(payload) => payload.bytes.len(),
            Body::JsonLine(line) => line.len(),
            Body::Unread(_) | Body::Failed(_) => 0,
        }
    }

    /// What is known of the page, and its text or the reason why there is none.
    pub fn decode(self) -> (Origin, Result<Decoded, CrawlError>) {
        let Record { mut origin, body, options } = self;
        let (limit, decoding) = (options.max_bytes, options.decoding);
        let source = match body {
            Body::Unread(stream) => read_page(stream, limit)
                .map(|bytes| Decoded::new(bytes, &decoding))
                .and_then(|page| match options.format {
                    Some(Format::Html) => Ok(page),
                    _ => sniff::ensure_text(page),
                }),
            Body::Http(payload) => payload.decode(limit, decoding).and_then(sniff::ensure_text),
            Body::JsonLine(line) => json_lines::decode(&line, limit, &mut origin),
            Body::Failed(error) => Err(error),
        };
        (origin, source)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record").field("origin", &self.origin).finish_non_exhaustive()
    }
}

fn read_page(stream: Stream<'_>, limit: u64) -> Result<Vec<u8>, CrawlError> {
    let (bytes, outcome) = read_within(stream, limit)?;
    Ok(outcome.map(|()| bytes)?)
}

/// All that `reader` gives, and how the reading ended. It stops as soon as that is past `limit`.
pub(super) fn read_within(
    reader: impl Read,
    limit: u64,
) -> Result<(Vec<u8>, io::Result<()>), CrawlError> {
    let mut bytes = Vec::new();
    let outcome = reader.take(limit.saturating_add(1)).read_to_end(&mut bytes);
    if bytes.len() as u64 > limit {
        return Err(CrawlError::TooLong { limit });
    }
    Ok((bytes, outcome.map(drop)))
}
