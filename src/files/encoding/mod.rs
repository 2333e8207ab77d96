//! From a file's bytes to its text, and back in the same encoding. It needs the `encoding` feature.
//!
//! [`standard::parse_bytes`](crate::standard::parse_bytes) decodes as the HTML Standard says and
//! keeps nothing. [`Decoded`] is for files: it serves both parsers, guesses when nothing is
//! declared, says when its choice is doubtful, and stores an edited text as the original was stored.
//!
//! ```
//! use coppice_html::encoding::{DecodeOptions, Decoded};
//! use coppice_html::{Edit, Html};
//!
//! let file = Decoded::new(b"<meta charset=latin1>\xA9<p>x".to_vec(), &DecodeOptions::default());
//! let page = Html::parse(file.text()).rewrite("p", |_| Edit::set_text("é日"))?;
//! let bytes = file.encode(&page.to_source(), |stored| Html::parse(stored) == page)?;
//! assert_eq!(bytes, b"<meta charset=latin1>\xA9<p>\xE9&#26085;");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod problems;
mod store;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};
pub use problems::{Doubt, EncodingError, Evidence};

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
    encoding: &'static Encoding,
    evidence: Evidence,
    /// The bytes that were read, unless they are the text's own.
    bytes: Option<Vec<u8>>,
    is_malformed: bool,
}

impl Decoded {
    /// Decodes `bytes` by the first kind of [`Evidence`] that there is. Bytes that are not valid in
    /// that encoding become U+FFFD.
    pub fn new(bytes: Vec<u8>, options: &DecodeOptions) -> Decoded {
        let (encoding, evidence) =
            match (declared(&bytes, options.transport.as_deref()), options.given) {
                (Some(marked @ (_, Evidence::ByteOrderMark)), _) => marked,
                (_, Some(given)) => (given, Evidence::Given),
                (Some(declared), None) => declared,
                (None, None) => (guess(&bytes), Evidence::Guess),
            };
        let (text, is_malformed) = encoding.decode_with_bom_removal(&bytes);
        let is_verbatim = matches!(text, Cow::Borrowed(text) if text.len() == bytes.len());
        let text = text.into_owned();
        Decoded { text, encoding, evidence, bytes: (!is_verbatim).then_some(bytes), is_malformed }
    }

    /// The text, without any byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes that were read.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text.as_bytes())
    }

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
        let (bytes, encoding, evidence) = (self.bytes.as_ref()?, self.encoding(), self.evidence);
        let utf8_len = Encoding::utf8_valid_up_to(bytes);
        let looks_like_utf8 = evidence.is_declaration() && utf8_len == bytes.len();
        if self.is_malformed {
            let offset = valid_up_to(bytes, self.encoding);
            Some(Doubt::Malformed { encoding, evidence, offset, looks_like_utf8 })
        } else if evidence == Evidence::Guess {
            bytes.get(utf8_len).map(|&byte| Doubt::Guessed { encoding, offset: utf8_len, byte })
        } else {
            // Saving a page as UTF-8 leaves its old declaration behind.
            (looks_like_utf8 && !bytes.is_ascii())
                .then_some(Doubt::LooksLikeUtf8 { encoding, evidence })
        }
    }

    /// The encoding that `markup`, made from this page and written in UTF-8, wrongly declares.
    /// A page for which UTF-8 had to be given is declared no worse than it was.
    pub fn misdeclared(&self, markup: &str) -> Option<&'static str> {
        let was_so = (self.evidence, self.encoding) == (Evidence::Given, UTF_8);
        let (declared, _) = declared(markup.as_bytes(), None)?;
        (declared != UTF_8 && !was_so && !markup.is_ascii()).then(|| declared.name())
    }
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

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, far more slowly.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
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
