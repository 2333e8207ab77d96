//! Where XML's rules for encodings differ from HTML's: only its declaration counts, never a `meta`,
//! and `US-ASCII` and `ISO-8859-1` mean just that, not windows-1252.

use std::borrow::Cow;

use ahash::AHashSet;
use encoding_rs::{Encoding, WINDOWS_1252};

use super::{DecodeOptions, Decoded, Evidence};

/// The label in the XML declaration that `text` begins with.
fn label(text: &str) -> Option<&str> {
    let declaration =
        text.trim_start_matches('\u{FEFF}').strip_prefix("<?xml")?.split('>').next()?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

impl Decoded {
    /// These bytes as an XML parser decodes them.
    pub(in crate::files) fn as_xml(&self) -> Cow<'_, Decoded> {
        let is_utf8 = str::from_utf8(self.bytes()).is_ok();
        let label = label(self.text()).or(is_utf8.then_some("utf-8"));
        let options = label.and_then(|label| DecodeOptions::default().encoding(label).ok());
        let is_ascii_compatible =
            |it: &DecodeOptions| it.given.is_some_and(Encoding::is_ascii_compatible);
        match options.filter(|it| self.evidence() == Evidence::Meta && is_ascii_compatible(it)) {
            Some(options) => Cow::Owned(Decoded::new(self.bytes().to_vec(), &options)),
            None => Cow::Borrowed(self),
        }
    }
}

/// `text`, an edit of `old`, with a reference for each new character that its declaration rules out.
pub(in crate::files) fn within_declared<'t>(text: &'t str, old: &str) -> Cow<'t, str> {
    let Some(label) = label(text).map(str::to_ascii_lowercase) else { return text.into() };
    let last = match Encoding::for_label(label.as_bytes()) == Some(WINDOWS_1252) {
        true if label.contains("ascii") => '\x7F',
        true if !label.contains("1252") => '\u{FF}',
        _ => return text.into(),
    };
    let present: AHashSet<char> = old.chars().filter(|&c| c > last).collect();
    let mut written = String::with_capacity(text.len());
    for c in text.chars() {
        match c > last && !present.contains(&c) {
            true => written += &format!("&#{};", u32::from(c)),
            false => written.push(c),
        }
    }
    written.into()
}
