//! Any input gives the same records however it arrives, and whether or not it is gzipped. Pages that
//! are written as WARC or JSON lines read back, and a file that is cut short gives only whole ones.

#![no_main]

use std::io::{self, Read, Write};

use coppice_html::crawl::{Crawl, CrawlOptions};
use flate2::{Compression, write::GzEncoder};

const MAX_BYTES: u64 = 1 << 16;

/// A reader that gives at most so many bytes at a time.
struct InPieces<'a>(&'a [u8], u64);

impl Read for InPieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1).read(buffer)
    }
}

/// Each page's bytes, or the message in their place.
fn read(input: impl Read + Send) -> Vec<Result<Vec<u8>, String>> {
    let crawl = match Crawl::new(input, &CrawlOptions::default().max_bytes(MAX_BYTES)) {
        Ok(crawl) => crawl,
        Err(error) => return vec![Err(error.to_string())],
    };
    let pages = crawl.map(|record| record.decode().1.map(|page| page.bytes().to_vec()));
    pages.map(|page| page.map_err(|error| error.to_string())).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn warc_record(block: &[u8]) -> Vec<u8> {
    let len = block.len();
    let head = format!("WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {len}\r\n\r\n");
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// A response that holds `page`, in chunks of `size` bytes unless that is 0.
fn response(page: &[u8], size: usize) -> Vec<u8> {
    let head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n";
    if size == 0 {
        return [head, &b"\r\n"[..], page].concat();
    }
    let mut response = [head, &b"Transfer-Encoding: chunked\r\n\r\n"[..]].concat();
    for chunk in page.chunks(size).chain([&[][..]]) {
        response.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    response
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[kind, size, cut], data)) = data.split_first_chunk() else { return };
    let text = String::from_utf8_lossy(data).replace(|c: char| c.is_ascii_control(), "\n");
    let pages: Vec<String> = text.split('|').map(|page| format!("<p>{page}")).collect();
    let written = |record: &dyn Fn(&String) -> Vec<u8>| pages.iter().flat_map(record).collect();
    let input: Vec<u8> = match kind % 5 {
        0 => data.to_vec(),
        1 => warc_record(data),
        2 => warc_record(&[b"HTTP/1.1 200 OK\r\n", data].concat()),
        3 => written(&|page| warc_record(&response(page.as_bytes(), size.into()))),
        _ => written(&|page| format!("{}\r\n\n", serde_json::json!({ "html": page })).into()),
    };
    let records = read(&input[..]);
    assert!(records.iter().flatten().all(|page| page.len() as u64 <= MAX_BYTES));
    assert_eq!(read(InPieces(&input, u64::from(size) + 1)), records);
    if kind >= 224 && !input.starts_with(b"\x1F\x8B") {
        assert_eq!(read(&gzip(&input)[..]), records);
    }
    if kind % 5 >= 3 {
        assert_eq!(records, Vec::from_iter(pages.into_iter().map(|page| Ok(page.into_bytes()))));
        // The first bytes stay, since they tell the format.
        let kept = read(&input[..8 + (input.len() - 8) * usize::from(cut) / 256]);
        let whole = kept.len() - usize::from(kept.last().is_some_and(Result::is_err));
        assert_eq!(kept[..whole], records[..whole]);
    }
});
