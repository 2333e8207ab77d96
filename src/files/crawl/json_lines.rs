//! JSON lines: one object on each line, with a page in `html` and its address in `url`.

use std::fmt;
use std::io::{BufRead, Read};

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};

use super::record::Body;
use super::{CrawlError, Entry, Origin, Stream, sniff};
use crate::files::encoding::{DecodeOptions, Decoded};

/// How much longer than its page a line may be, for escapes and other members.
const SLACK_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct Line {
    url: Option<String>,
    html: Option<RawString>,
}

/// A JSON string that may have invalid bytes or half a surrogate pair, as crawlers do write.
struct RawString(Vec<u8>);

impl<'de> Deserialize<'de> for RawString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RawString, D::Error> {
        struct Bytes;
        impl Visitor<'_> for Bytes {
            type Value = RawString;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string of HTML")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<RawString, E> {
                Ok(RawString(bytes.to_vec()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// Reads the next line. Parsing it is left to [`decode`].
pub(super) fn read(stream: &mut Stream<'_>, limit: u64) -> Result<Entry, CrawlError> {
    let mut line = Vec::new();
    let mut allowed = stream.take(limit.saturating_add(SLACK_BYTES));
    if allowed.read_until(b'\n', &mut line)? == 0 {
        return Ok(Entry::End);
    }
    if allowed.limit() == 0 && !line.ends_with(b"\n") {
        stream.skip_until(b'\n')?;
        return Ok(Entry::Page(Body::Failed(CrawlError::TooLong { limit })));
    }
    let is_blank = sniff::text_of(&line).is_empty();
    Ok(if is_blank { Entry::Other } else { Entry::Page(Body::JsonLine(line)) })
}

/// The page of `line`. Its text is UTF-8, as all JSON is, so what its `meta` declares does not count.
pub(super) fn decode(line: &[u8], limit: u64, origin: &mut Origin) -> Result<Decoded, CrawlError> {
    let parsed = serde_json::from_slice(sniff::text_of(line).trim_ascii_end());
    let Line { url, html } = parsed.map_err(|error| match error.is_eof() {
        true => CrawlError::Truncated,
        false => CrawlError::Malformed(format!("the line is not a JSON record: {error}")),
    })?;
    origin.url = url;
    match html {
        Some(RawString(html)) if html.len() as u64 > limit => Err(CrawlError::TooLong { limit }),
        Some(RawString(html)) => Ok(Decoded::new(html, &DecodeOptions::UTF_8)),
        None => Err(CrawlError::Malformed("the line has no string under the key `html`".into())),
    }
}
