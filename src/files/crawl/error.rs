//! Why a page of a crawl could not be read.

use std::io;

/// Why an input, or one page of it, could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CrawlError {
    /// The reader failed, or its gzip is damaged.
    #[error("{0}")]
    Io(io::Error),
    /// The input ends in the middle of a record or of its gzip.
    #[error("the input is cut short here")]
    Truncated,
    /// The page is past [`CrawlOptions::max_bytes`](super::CrawlOptions::max_bytes).
    #[error("the page is longer than the limit of {limit} bytes")]
    #[non_exhaustive]
    TooLong {
        /// The limit.
        limit: u64,
    },
    /// The bytes are not text.
    #[error("it is {}, not HTML", describe(*.media_type))]
    #[non_exhaustive]
    Binary {
        /// The format, such as `image/png`, if its signature is known.
        media_type: Option<&'static str>,
    },
    /// A record breaks the rules of its format, in this way.
    #[error("{0}")]
    Malformed(String),
}

fn describe(media_type: Option<&str>) -> String {
    match media_type {
        Some(media_type) => format!("binary data ({media_type})"),
        None => "binary data, or UTF-16 with no byte order mark".into(),
    }
}

impl From<io::Error> for CrawlError {
    fn from(error: io::Error) -> CrawlError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => CrawlError::Truncated,
            _ => CrawlError::Io(error),
        }
    }
}
