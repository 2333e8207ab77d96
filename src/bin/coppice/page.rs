//! A page that has been read and decoded: what a command's job is given, and what the user is told
//! about its encoding.

use std::fmt;

use anyhow::{Result, bail, ensure};
use coppice_html::crawl::Origin;
use coppice_html::encoding::{Decoded, Doubt, Evidence};
use coppice_html::report::printable;

use crate::files::Input;
use crate::status;

/// `Display` gives its name: its URL if it has one, and otherwise its file.
pub struct Page {
    pub input: Input,
    /// Where in a crawl it was. It is empty for a file of one page.
    pub origin: Origin,
    pub is_gzipped: bool,
    pub source: Decoded,
}

impl Page {
    /// Whether its input may hold other pages too.
    pub fn is_from_crawl(&self) -> bool {
        self.origin.number().is_some()
    }

    /// What its links are relative to: its own address, or else the one `given` for all pages.
    pub fn base<'a>(&'a self, given: Option<&'a str>) -> Option<&'a str> {
        self.origin.url().filter(|url| crate::values::base_url(url).is_ok()).or(given)
    }

    /// The line that tells the user why the page may have been misread.
    pub fn warning(&self) -> Option<String> {
        let doubt = self.source.doubt()?;
        let effect =
            if matches!(doubt, Doubt::Malformed { .. }) { "; they became U+FFFD" } else { "" };
        Some(status::warning(format_args!("{self}: {doubt}{effect}{}", remedy(&doubt))))
    }

    /// Refuses a page whose bytes could not be written back as they were.
    pub fn ensure_exact(&self) -> Result<()> {
        ensure!(!self.is_gzipped, "a gzipped page cannot be written back; unpack it first");
        match self.source.doubt() {
            Some(doubt @ Doubt::Malformed { .. }) => bail!("{doubt}{}", remedy(&doubt)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin.url() {
            Some(url) => f.write_str(&printable(url)),
            None => f.write_str(&place(&self.input, &self.origin)),
        }
    }
}

/// All that leads to a page, for an error about it: `crawl.warc#7 (https://example.org/)`.
pub fn place(input: &Input, origin: &Origin) -> String {
    let number = origin.number().map(|number| format!("#{number}")).unwrap_or_default();
    let url = origin.url().map(|url| format!(" ({})", printable(url))).unwrap_or_default();
    format!("{input}{number}{url}")
}

fn remedy(doubt: &Doubt) -> &'static str {
    match doubt {
        // No option overrides a byte order mark.
        Doubt::Malformed { evidence: Evidence::ByteOrderMark, .. } => "",
        Doubt::Guessed { .. } => {
            "; if that byte is a stray one pass --encoding utf-8, or else name the right encoding"
        }
        _ => "; if the encoding is wrong, name the right one with --encoding",
    }
}
