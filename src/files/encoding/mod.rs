//! From a file's bytes to its text, and back in the same encoding.
//!
//! [`Html::load`](crate::Html::load) and [`Html::to_bytes`](crate::Html::to_bytes) do both for a
//! page, and [`Decoded`] is the first half alone. Unlike
//! [`standard::parse_bytes`](crate::standard::parse_bytes), it knows a stale declaration from a right
//! one, says when its choice is doubtful, and with the `encoding` feature guesses if nothing is
//! declared.
//!
//! ```
//! use coppice_html::encoding::{DecodeOptions, Decoded};
//! use coppice_html::{Edit, Html, LoadOptions};
//!
//! let file = Decoded::new(b"<meta charset=latin1>\xA9<p>x".to_vec(), &DecodeOptions::default());
//! let page = Html::load_decoded(&file, &LoadOptions::default())?;
//! let bytes = page.rewrite("p", |_| Edit::set_text("é日"))?.to_bytes()?;
//! assert_eq!(bytes, b"<meta charset=latin1>\xA9<p>\xE9&#26085;");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod problems;
mod store;
pub(super) mod xml;

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
pub use problems::{Doubt, EncodingError};

use crate::html::Original;
pub use crate::html::{Evidence, Storage};
use crate::parse::standard::{EncodingSource, declared_encoding};

/// What is known about the encoding of some bytes from outside them. By default, nothing is.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DecodeOptions {
    given: Option<&'static Encoding>,
    transport: Option<String>,
}

impl DecodeOptions {
    /// UTF-8, whatever the page declares.
    pub const UTF_8: DecodeOptions = DecodeOptions { given: Some(UTF_8), transport: None };

    /// The encoding that the user names. Only a byte order mark overrides it.
    ///
    /// # Errors
    ///
    /// If `label` is not one of the Encoding Standard's.
    pub fn encoding(self, label: &str) -> Result<Self, EncodingError> {
        let given = Encoding::for_label_no_replacement(label.as_bytes());
        Ok(Self { given: Some(given.ok_or(EncodingError::UnknownLabel)?), ..self })
    }

    /// The `charset` of a `Content-Type` header. A label that is not known is skipped, as in a
    /// browser.
    pub fn transport_encoding(self, label: impl Into<String>) -> Self {
        Self { transport: Some(label.into()), ..self }
    }
}

/// A page's text, with what it takes to store text the same way again.
#[derive(Clone, Debug)]
pub struct Decoded {
    text: String,
    storage: Storage,
    is_xml: bool,
}

impl Decoded {
    /// Decodes `bytes` by the first kind of [`Evidence`] that there is. Bytes that are not valid in
    /// that encoding become U+FFFD.
    pub fn new(bytes: Vec<u8>, options: &DecodeOptions) -> Decoded {
        let own = declared(&bytes, None);
        let labelled = match &options.transport {
            Some(transport) => declared(&bytes, Some(transport)),
            None => own,
        };
        let (encoding, evidence) = match (labelled, options.given) {
            (Some(marked @ (_, Evidence::ByteOrderMark)), _) => marked,
            (_, Some(given)) => (given, Evidence::Given),
            (Some((stale, _)), _) if is_really_utf8(&bytes, stale) => (UTF_8, Evidence::ValidUtf8),
            (Some(labelled), _) => labelled,
            (None, None) => (guess(&bytes), Evidence::Guess),
        };
        let (text, is_malformed) = encoding.decode_with_bom_removal(&bytes);
        let is_verbatim = matches!(text, Cow::Borrowed(text) if text.len() == bytes.len());
        let text = text.into_owned();
        let original = match is_verbatim {
            true => Original::Reproducible,
            false => Original::Kept { bytes: bytes.into(), is_malformed },
        };
        let declared = own.map(|(encoding, _)| encoding);
        let storage = Storage { encoding, evidence, declared, original, file: None };
        Decoded { text, storage, is_xml: false }
    }

    /// Text that was decoded from `encoding` elsewhere.
    #[cfg(feature = "crawl")]
    pub(super) fn without_bytes(text: String, encoding: &'static Encoding) -> Decoded {
        let original = if encoding == UTF_8 { Original::Reproducible } else { Original::Lost };
        Decoded {
            text,
            storage: Storage { encoding, original, ..Storage::of_text() },
            is_xml: false,
        }
    }

    #[cfg(feature = "crawl")]
    pub(super) fn served_as_xml(self, is_xml: bool) -> Decoded {
        Decoded { is_xml, ..self }
    }

    /// Whether it came in a response of the type `application/xhtml+xml`, which browsers read as XML.
    pub(super) fn is_xml(&self) -> bool {
        self.is_xml
    }

    /// The text, without any byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with each byte that was not valid spelled out after its U+FFFD, as in `\xE9`, so
    /// that a comparison can tell it from any other. `None` if all were valid.
    pub fn text_with_invalid_bytes(&self) -> Option<String> {
        let Original::Kept { bytes, is_malformed: true } = &self.storage.original else {
            return None;
        };
        let mut decoder = self.storage.encoding.new_decoder_with_bom_removal();
        let (mut text, mut at) = (String::new(), 0);
        loop {
            // The decoder touches all the room that it is given, so it gets a small part at a time.
            let mut part = String::with_capacity(256);
            let (result, read) =
                decoder.decode_to_string_without_replacement(&bytes[at..], &mut part, true);
            (text, at) = (text + &part, at + read);
            match result {
                encoding_rs::DecoderResult::InputEmpty => return Some(text),
                encoding_rs::DecoderResult::OutputFull => {}
                encoding_rs::DecoderResult::Malformed(len, after) => {
                    let end = at.saturating_sub(after.into());
                    let invalid = &bytes[end.saturating_sub(len.into())..end];
                    text.extend(invalid.iter().map(|byte| format!("\u{FFFD}\\x{byte:02X}")));
                }
            }
        }
    }

    /// The bytes that were read.
    pub fn bytes(&self) -> &[u8] {
        match &self.storage.original {
            Original::Kept { bytes, .. } => bytes,
            _ => self.text.as_bytes(),
        }
    }

    /// How the text was stored.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// [`Storage::encoding`].
    pub fn encoding(&self) -> &'static str {
        self.storage.encoding()
    }

    /// [`Storage::evidence`].
    pub fn evidence(&self) -> Evidence {
        self.storage.evidence
    }

    /// [`Storage::doubt`].
    pub fn doubt(&self) -> Option<Doubt> {
        self.storage.doubt()
    }

    /// The encoding that `markup`, made from this page and written in UTF-8, wrongly declares.
    /// A page that was UTF-8 under a stale declaration is declared no worse than it was.
    pub fn misdeclared(&self, markup: &str) -> Option<&'static str> {
        let was_so = self.storage.encoding == UTF_8
            && matches!(self.evidence(), Evidence::Given | Evidence::ValidUtf8);
        let (declared, _) = declared(markup.as_bytes(), None)?;
        (declared != UTF_8 && !was_so && !markup.is_ascii()).then(|| declared.name())
    }
}

impl Storage {
    /// The Encoding Standard's name for the encoding, such as `Shift_JIS`.
    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    /// What settled the encoding.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// A reason to think that the page was misread, which its user should be told.
    pub fn doubt(&self) -> Option<Doubt> {
        let Original::Kept { bytes, is_malformed } = &self.original else { return None };
        let (encoding, evidence) = (self.encoding(), self.evidence);
        if *is_malformed {
            return Some(Doubt::Malformed {
                encoding,
                evidence,
                offset: valid_up_to(bytes, self.encoding),
            });
        }
        let offset = (evidence == Evidence::Guess).then(|| Encoding::utf8_valid_up_to(bytes))?;
        bytes.get(offset).map(|&byte| Doubt::Guessed { encoding, offset, byte })
    }
}

/// Whether `bytes`, which are labelled as being in `encoding`, are UTF-8 instead. Text in a legacy
/// encoding is almost never valid as that, unless it is all ASCII.
fn is_really_utf8(bytes: &[u8], encoding: &'static Encoding) -> bool {
    ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)
        && Encoding::utf8_valid_up_to(bytes) == bytes.len()
        && !bytes.is_ascii()
}

fn declared(bytes: &[u8], transport: Option<&str>) -> Option<(&'static Encoding, Evidence)> {
    let declared = declared_encoding(bytes, transport)?;
    let evidence = match declared.source() {
        EncodingSource::Bom => Evidence::ByteOrderMark,
        EncodingSource::Transport => Evidence::Transport,
        EncodingSource::XmlDeclaration => Evidence::XmlDeclaration,
        _ => Evidence::Meta,
    };
    Some((declared.charset()?, evidence))
}

#[cfg(feature = "encoding")]
fn guess(bytes: &[u8]) -> &'static Encoding {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

    // The detector would say the same, far more slowly.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// With no detector, undeclared bytes in another encoding are malformed, and loading refuses them.
#[cfg(not(feature = "encoding"))]
fn guess(_: &[u8]) -> &'static Encoding {
    UTF_8
}

fn valid_up_to(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut offset = 0;
    loop {
        let (result, read, _) =
            decoder.decode_to_utf8_without_replacement(&bytes[offset..], &mut [0; 4096], true);
        offset += read;
        match result {
            DecoderResult::OutputFull => {}
            DecoderResult::InputEmpty => return offset,
            DecoderResult::Malformed(length, after) => {
                return offset.saturating_sub(usize::from(length + after));
            }
        }
    }
}
