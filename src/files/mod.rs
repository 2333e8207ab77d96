//! From bytes to a page and back.

#[cfg(feature = "crawl")]
pub mod crawl;
#[cfg(feature = "encoding")]
pub mod encoding;
mod replace;

pub use replace::{AtomicFile, write_atomically};
