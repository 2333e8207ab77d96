//! Turning an edited text back into a file's bytes, so that it reads back as that text.

use std::borrow::Cow;

use ahash::AHashMap;
use encoding_rs::{Encoding, REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE};

use super::{Decoded, Doubt, EncodingError, Evidence, Storage, declared, is_really_utf8};
use crate::html::Original;
use crate::syntax::BYTE_ORDER_MARK;

impl Decoded {
    /// [`Storage::encode`].
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn encode(
        &self,
        text: &str,
        means_the_same: impl FnOnce(&str) -> bool,
    ) -> Result<Vec<u8>, EncodingError> {
        self.storage.encode(text, means_the_same)
    }
}

impl Storage {
    /// That of a page from a string. It declared nothing, so whatever its text declares is obeyed.
    pub(crate) fn of_text() -> Storage {
        let original = Original::Reproducible;
        Storage { encoding: UTF_8, evidence: Evidence::Given, declared: None, original, file: None }
    }

    /// Stores a new `text` as this page was stored, byte order mark included. If `text` declares
    /// another encoding than the page did, and no mark outranks that, all of it is stored in the
    /// new one.
    ///
    /// A character that the encoding lacks becomes a character reference, which is right in some
    /// places only. So `means_the_same` is then asked about the text as it will read back.
    ///
    /// # Errors
    ///
    /// If bytes outside the changes could not be kept, or the result would read as something else.
    pub fn encode(
        &self,
        text: &str,
        means_the_same: impl FnOnce(&str) -> bool,
    ) -> Result<Vec<u8>, EncodingError> {
        if let Original::Kept { bytes, .. } = &self.original
            && self.encoding.decode_with_bom_removal(bytes).0 == text
        {
            return Ok(bytes.to_vec());
        }
        if let Some(doubt @ Doubt::Malformed { .. }) = self.doubt() {
            return Err(EncodingError::Malformed(doubt));
        }
        let mut stored = Stored::new(text, self.encoding);
        match self.newly_declared(&stored.bytes)? {
            Some(encoding) => {
                stored = Stored::new(text, encoding);
                stored.check_declarations()?;
            }
            None if !self.is_reproducible() => {
                return Err(EncodingError::AmbiguousBytes(self.encoding()));
            }
            None => {}
        }
        if stored.text != text && !means_the_same(&stored.text) {
            return Err(EncodingError::Unencodable(stored.encoding.name()));
        }
        if is_really_utf8(&stored.bytes, stored.encoding) && self.evidence != Evidence::Given {
            return Err(EncodingError::ReadsAsUtf8(stored.encoding.name()));
        }
        Ok(self.marked(stored.bytes).into_owned())
    }

    /// Whether encoding the text that was read gives the bytes that it was read from.
    pub(crate) fn is_reproducible(&self) -> bool {
        match &self.original {
            Original::Reproducible => true,
            Original::Kept { bytes, .. } => {
                let text = self.encoding.decode_with_bom_removal(bytes).0;
                *self.marked(encode(&text, self.encoding)) == **bytes
            }
            Original::Lost => false,
        }
    }

    /// The encoding to change to, if the declaration in the edited `bytes` calls for one.
    fn newly_declared(&self, bytes: &[u8]) -> Result<Option<&'static Encoding>, EncodingError> {
        let (before, after) = (self.declared, declared(bytes, None).map(|(encoding, _)| encoding));
        if self.evidence == Evidence::ByteOrderMark || before == after {
            return Ok(None);
        }
        let reads_as_utf8 =
            self.encoding == UTF_8 || (self.encoding.is_ascii_compatible() && bytes.is_ascii());
        if after.is_none() && before == Some(self.encoding) && !reads_as_utf8 {
            return Err(EncodingError::DeclarationLost(self.encoding()));
        }
        Ok(after.filter(|&after| after != self.encoding))
    }

    /// `bytes` behind this page's byte order mark, if it has one.
    fn marked<'a>(&self, bytes: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        match self.evidence {
            Evidence::ByteOrderMark => {
                [encode(BYTE_ORDER_MARK, self.encoding), bytes].concat().into()
            }
            _ => bytes,
        }
    }
}

/// A text in one encoding.
struct Stored<'a> {
    encoding: &'static Encoding,
    bytes: Cow<'a, [u8]>,
    /// What the bytes read back as.
    text: Cow<'a, str>,
}

impl<'a> Stored<'a> {
    fn new(text: &'a str, encoding: &'static Encoding) -> Stored<'a> {
        let bytes = encode(text, encoding);
        if decode(&bytes, encoding) == text {
            return Stored { encoding, bytes, text: text.into() };
        }
        let bytes = encode(&with_references(text, encoding), encoding).into_owned();
        Stored { encoding, text: decode(&bytes, encoding).into_owned().into(), bytes: bytes.into() }
    }

    /// An HTML parser obeys the `meta` tag and an XML parser the XML declaration, so both must be
    /// right.
    fn check_declarations(&self) -> Result<(), EncodingError> {
        let name_in = |bytes| declared(bytes, None).map(|(encoding, _)| encoding);
        let first_tag = self.bytes.split_inclusive(|&byte| byte == b'>').next().unwrap_or_default();
        let is_right = self.encoding != REPLACEMENT
            && name_in(&self.bytes) == Some(self.encoding)
            && name_in(first_tag).is_none_or(|first| decode(&self.bytes, first) == self.text);
        is_right.then_some(()).ok_or(EncodingError::UnusableDeclaration(self.encoding.name()))
    }
}

/// `text` with a reference for each character that would not read back as itself. The encoder's own
/// references are not enough, since it writes some characters as lookalikes: `¥` as `\` in Shift_JIS.
fn with_references(text: &str, encoding: &'static Encoding) -> String {
    let mut survives = AHashMap::new();
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        let check = || {
            let alone = c.to_string();
            decode(&encode(&alone, encoding), encoding) == alone
        };
        match *survives.entry(c).or_insert_with(check) {
            true => result.push(c),
            false => result += &format!("&#{};", u32::from(c)),
        }
    }
    result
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

fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    encoding.decode_without_bom_handling(bytes).0
}
