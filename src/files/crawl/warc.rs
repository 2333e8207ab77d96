//! Finding the pages in a WARC: <https://iipc.github.io/warc-specifications/>.
//!
//! A record is a head in HTTP's syntax and a block of a stated length, so `httparse` reads it. The
//! `warc` crate would buffer a damaged head without limit, and take a cut inside one for the end.

use std::io::{self, BufRead, Read, Take};

use super::http::{Head, Payload};
use super::record::Body;
use super::{CrawlError, Entry, Origin, Stream, sniff};

/// Reads the next record, and keeps its block only if that is a page within `limit`.
pub(super) fn read(
    stream: &mut Stream<'_>,
    limit: u64,
    origin: &mut Origin,
) -> Result<Entry, CrawlError> {
    // Two line ends follow each record.
    loop {
        match stream.fill_buf()?.first() {
            None => return Ok(Entry::End),
            Some(b'\r' | b'\n') => stream.consume(1),
            Some(_) => break,
        }
    }
    let head = Head::read(stream, "WARC/")?;
    // Version 1.0, as `wget` writes it, has angle brackets around the address.
    origin.url = head.get("WARC-Target-URI").map(|url| {
        url.strip_prefix('<').and_then(|url| url.strip_suffix('>')).unwrap_or(url).to_owned()
    });
    let length = head.get("Content-Length").and_then(|length| length.parse().ok());
    let missing = || CrawlError::Malformed("the WARC record has no valid Content-Length".into());
    let mut block = stream.take(length.ok_or_else(missing)?);

    let entry = match read_block(&head, &mut block, limit, origin) {
        Err(CrawlError::Io(error)) => return Err(CrawlError::Io(error)),
        // The record's length is known, so a fault inside it does not stop those after it.
        found => found.unwrap_or_else(|error| Entry::Page(Body::Failed(error))),
    };
    io::copy(&mut block, &mut io::sink())?;
    if block.limit() > 0 { Err(CrawlError::Truncated) } else { Ok(entry) }
}

fn read_block(
    warc: &Head,
    block: &mut Take<impl BufRead>,
    limit: u64,
    origin: &mut Origin,
) -> Result<Entry, CrawlError> {
    let kind = warc.get("WARC-Type").unwrap_or_default().to_ascii_lowercase();
    if !matches!(&*kind, "response" | "resource") {
        return Ok(Entry::Other);
    }
    // A response may be of another protocol, such as DNS.
    let is_http = kind == "response"
        && block.limit() > 0
        && warc.media_type().is_none_or(|media| media.essence == "application/http");
    let response = is_http.then(|| Head::read_response(block)).transpose()?;
    origin.status = response.as_ref().and_then(Head::status);
    let head = response.as_ref().unwrap_or(warc);

    let media_type = head.media_type();
    let known_type = media_type.as_ref().filter(|media| !media.is_unknown());
    // A redirect often has the type of a page, and nothing more.
    let is_bodiless = block.limit() == 0 && origin.status != Some(200);
    if is_bodiless || known_type.is_some_and(|media| !media.is_page()) {
        return Ok(Entry::Other);
    }
    if warc.get("WARC-Segment-Number").is_some() {
        return Err(CrawlError::Malformed("the page is split over several WARC records".into()));
    }
    if block.limit() > limit {
        return known_type.map_or(Ok(Entry::Other), |_| Err(CrawlError::TooLong { limit }));
    }
    let mut bytes = Vec::new();
    block.read_to_end(&mut bytes)?;
    let has_type = known_type.is_some();
    let mut payload = Payload {
        bytes,
        codings: head.codings(),
        media_type,
        is_known_partial: warc.get("WARC-Truncated").is_some(),
    };
    if !has_type {
        // With no type to go by, a browser looks at how the content begins.
        let is_page = payload.undo_codings(limit).is_ok()
            && infer::text::is_html(sniff::text_of(&payload.bytes));
        if !is_page {
            return Ok(Entry::Other);
        }
    }
    Ok(Entry::Page(Body::Http(payload)))
}
