//! Between a file's bytes and its text. Nothing is ever replaced by U+FFFD.

use std::borrow::Cow;

use anyhow::{Result, anyhow, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use coppice_html::standard::declared_encoding;
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A page's text, with what it takes to store text the same way again.
pub struct Decoded {
    pub text: String,
    encoding: &'static Encoding,
    evidence: Evidence,
    /// The bytes after any byte order mark, unless they are the text's own.
    bytes: Option<Vec<u8>>,
}

/// What settled the encoding.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// A byte order mark of this length.
    Bom(usize),
    Option,
    Meta,
    Guess,
}

impl Decoded {
    /// Decodes by the byte order mark, the `given` encoding or a `meta` tag, or else by a guess.
    pub fn new(mut bytes: Vec<u8>, given: Option<&'static Encoding>) -> Result<Decoded> {
        let (encoding, evidence) = if let Some((encoding, length)) = Encoding::for_bom(&bytes) {
            bytes.drain(..length);
            (encoding, Evidence::Bom(length))
        } else if let Some(encoding) = given {
            (encoding, Evidence::Option)
        } else if let Some(encoding) = declared(&bytes) {
            (encoding, Evidence::Meta)
        } else {
            (guess(&bytes), Evidence::Guess)
        };
        match encoding.decode_without_bom_handling_and_without_replacement(&bytes) {
            Some(Cow::Owned(text)) => Ok(Decoded { text, encoding, evidence, bytes: Some(bytes) }),
            Some(Cow::Borrowed(text)) => {
                Ok(Decoded { text: text.into(), encoding, evidence, bytes: None })
            }
            None => Err(undecodable(&bytes, encoding, evidence)),
        }
    }

    /// A reason to think that the page was misread: saving a page as UTF-8 leaves its tag behind.
    pub fn doubt(&self) -> Option<String> {
        let bytes = self.bytes.as_ref().filter(|_| self.evidence == Evidence::Meta)?;
        (!bytes.is_ascii() && str::from_utf8(bytes).is_ok()).then(|| {
            format!(
                "read as {}, as its meta tag says, but it looks like UTF-8; if so, pass --encoding utf-8",
                self.encoding.name()
            )
        })
    }

    /// The encoding that `markup`, made from this page, declares though it is written in UTF-8.
    /// A page that had to be read with `--encoding utf-8` is declared no worse than it was.
    pub fn misdeclared(&self, markup: &str) -> Option<&'static Encoding> {
        let was_so = (self.evidence, self.encoding) == (Evidence::Option, UTF_8);
        declared(markup.as_bytes())
            .filter(|&declared| declared != UTF_8 && !was_so && !markup.is_ascii())
    }

    /// The bytes that were read.
    pub fn original(&self) -> Vec<u8> {
        [&self.mark(), self.bytes.as_deref().unwrap_or(self.text.as_bytes())].concat()
    }

    /// The text of `bytes` in this page's encoding, with any byte order mark left in.
    pub fn spell<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.encoding.decode_without_bom_handling(bytes).0
    }

    /// Stores a new `text` as this page was stored, or refuses if that would change other bytes.
    ///
    /// A character that the encoding lacks becomes a character reference, which is only right in
    /// some places. So `means_the_same` is then asked about the text as stored.
    pub fn encode(
        &self,
        text: &str,
        means_the_same: impl Fn(&str) -> Result<bool>,
    ) -> Result<Vec<u8>> {
        if text == self.text {
            return Ok(self.original());
        }
        let name = self.encoding.name();
        ensure!(
            self.bytes.as_ref().is_none_or(|bytes| *bytes == *encode(&self.text, self.encoding)),
            "its bytes cannot be kept: {name} has several spellings for some of its characters; \
             convert it to UTF-8 first"
        );
        let bytes = encode(text, self.encoding);
        let stored = self.spell(&bytes);
        ensure!(
            stored == text || means_the_same(&stored)?,
            "the edit has a character that {name} cannot hold in that place"
        );
        Ok([self.mark(), bytes].concat())
    }

    fn mark(&self) -> Cow<'static, [u8]> {
        encode(
            if matches!(self.evidence, Evidence::Bom(_)) { "\u{FEFF}" } else { "" },
            self.encoding,
        )
    }
}

fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    // The Encoding Standard has no encoders for these two.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0
    }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label(declared_encoding(bytes, None)?.name()?.as_bytes())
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

fn undecodable(bytes: &[u8], encoding: &'static Encoding, evidence: Evidence) -> anyhow::Error {
    let (skipped, reason) = match evidence {
        Evidence::Bom(length) => (length, "which the byte order mark announces"),
        Evidence::Option => (0, "which --encoding names"),
        Evidence::Meta if str::from_utf8(bytes).is_ok() => {
            (0, "which the meta tag declares; the file looks like UTF-8, so pass --encoding utf-8")
        }
        Evidence::Meta => (0, "which the meta tag declares; name the right one with --encoding"),
        Evidence::Guess => (0, "the likeliest encoding; name the right one with --encoding"),
    };
    let offset = skipped + valid_up_to(bytes, encoding);
    anyhow!("the bytes at offset {offset} are not valid {}, {reason}", encoding.name())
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
