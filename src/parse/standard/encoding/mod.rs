//! Choosing the encoding of bytes:
//! <https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding>.
//!
//! The choice is made once, from the first bytes, and is never guessed from content.

mod intake;
mod prescan;
mod xml_declaration;

use encoding_rs::WINDOWS_1252;
pub(super) use intake::{Intake, read_chunks};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::ParseOptions;
use crate::string_enum::string_enum;
use crate::tree::limits::{Budget, Budgets};

type Charset = &'static encoding_rs::Encoding;

/// How many bytes are searched for a `meta`.
const PRESCAN_BYTES: usize = 16_384;

string_enum! {
    /// What decided an [`Encoding`].
    EncodingSource {
        /// The input was a string.
        AlreadyDecoded = "already-decoded",
        /// A byte order mark.
        Bom = "bom",
        /// The label given by the caller.
        Transport = "transport",
        /// A `meta` element in the first 16,384 bytes.
        Meta = "meta",
        /// Nothing declared an encoding.
        Default = "default",
        /// An XML declaration at the very start. It ranks below a `meta` and above the default.
        XmlDeclaration = "xml-declaration",
    }
}

/// The encoding of some input, and the evidence for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: Option<Charset>,
    source: EncodingSource,
}

impl Encoding {
    pub(super) const ALREADY_DECODED: Encoding =
        Encoding { charset: None, source: EncodingSource::AlreadyDecoded };

    /// The Encoding Standard's name in lower case, such as `shift_jis`. A string has none.
    pub fn name(self) -> Option<String> {
        self.charset.map(|charset| charset.name().to_ascii_lowercase())
    }

    /// What decided it.
    pub fn source(self) -> EncodingSource {
        self.source
    }

    pub(crate) fn charset(self) -> Option<Charset> {
        self.charset
    }
}

/// Writes `{name, source}`.
impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Encoding", 2)?;
        fields.serialize_field("name", &self.name())?;
        fields.serialize_field("source", &self.source)?;
        fields.end()
    }
}

/// The encoding that `bytes` are declared to have, without parsing them: by a byte order mark, or
/// else by a known `transport_label`, or else by a `meta` in the first 16,384 bytes, or else by an
/// XML declaration.
///
/// ```
/// use coppice_html::standard::{EncodingSource, declared_encoding};
///
/// let encoding = declared_encoding(b"<meta charset=sjis>", None).unwrap();
/// assert_eq!((encoding.name().unwrap().as_str(), encoding.source()), ("shift_jis", EncodingSource::Meta));
/// assert_eq!(declared_encoding("<p>é".as_bytes(), None), None);
/// ```
pub fn declared_encoding(bytes: &[u8], transport_label: Option<&str>) -> Option<Encoding> {
    let mut sniffer = Sniffer {
        transport: transport_label.and_then(for_label),
        ..Sniffer::new(&ParseOptions::default())
    };
    Some(sniffer.choose(bytes).encoding())
        .filter(|encoding| encoding.source != EncodingSource::Default)
}

/// The encoding for a label, which may have whitespace and one pair of quotes around it.
pub(super) fn for_label(label: &str) -> Option<Charset> {
    match label.trim().as_bytes() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] | inner => {
            encoding_rs::Encoding::for_label(inner)
        }
    }
}

pub(super) fn prescan_window(budgets: &Budgets) -> usize {
    budgets
        .limit(Budget::EncodingPrescanBytes)
        .map_or(PRESCAN_BYTES, |limit| limit.min(PRESCAN_BYTES as u64) as usize)
}

/// Decodes the whole of an input.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    options: &ParseOptions,
) -> (std::borrow::Cow<'a, str>, Encoding) {
    let choice = Sniffer::new(options).choose(bytes);
    (choice.charset.decode_without_bom_handling(&bytes[choice.bom_len()..]).0, choice.encoding())
}

#[derive(Clone, Copy, Debug)]
struct Choice {
    charset: Charset,
    source: EncodingSource,
    /// The length of the shortest prefix that settles it.
    evidence: usize,
}

impl Choice {
    fn encoding(self) -> Encoding {
        Encoding { charset: Some(self.charset), source: self.source }
    }

    fn bom_len(self) -> usize {
        if self.source == EncodingSource::Bom { self.evidence } else { 0 }
    }
}

/// Chooses an encoding from a prefix that may yet grow.
#[derive(Debug)]
struct Sniffer {
    transport: Option<Charset>,
    default: Charset,
    window: usize,
    /// Where the search for a `meta` goes on from.
    prescanned: usize,
}

impl Sniffer {
    fn new(options: &ParseOptions) -> Sniffer {
        Sniffer {
            transport: options.transport_encoding.as_deref().and_then(for_label),
            default: options
                .default_encoding
                .as_deref()
                .and_then(for_label)
                .unwrap_or(WINDOWS_1252),
            window: prescan_window(&options.budgets),
            prescanned: 0,
        }
    }

    /// The choice for an input that ends after `bytes`.
    fn choose(&mut self, bytes: &[u8]) -> Choice {
        self.declared(bytes).unwrap_or_else(|| {
            // Only now is it certain that no `meta` outranks an XML declaration.
            let (charset, source) = match xml_declaration::named_encoding(self.in_window(bytes)) {
                Some(charset) => (charset, EncodingSource::XmlDeclaration),
                None => (self.default, EncodingSource::Default),
            };
            Choice { charset, source, evidence: bytes.len() }
        })
    }

    /// The choice for an input that begins with `bytes`, once nothing that follows can change it.
    fn choose_early(&mut self, bytes: &[u8]) -> Option<Choice> {
        if matches!(bytes, [] | [0xEF | 0xFE | 0xFF] | [0xEF, 0xBB]) {
            None
        } else if bytes.len() >= self.window {
            Some(self.choose(bytes))
        } else {
            self.declared(bytes)
        }
    }

    fn declared(&mut self, bytes: &[u8]) -> Option<Choice> {
        if let Some((charset, evidence)) = encoding_rs::Encoding::for_bom(bytes) {
            return Some(Choice { charset, source: EncodingSource::Bom, evidence });
        }
        if let Some(charset) = self.transport {
            let rules_out_bom = match bytes {
                [0xEF, 0xBB, ..] => 3,
                [0xEF | 0xFE | 0xFF, ..] => 2,
                _ => 1,
            };
            return Some(Choice {
                charset,
                source: EncodingSource::Transport,
                evidence: bytes.len().min(rules_out_bom),
            });
        }
        let bytes = self.in_window(bytes);
        if let Some((charset, evidence)) = xml_declaration::utf16(bytes) {
            return Some(Choice { charset, source: EncodingSource::XmlDeclaration, evidence });
        }
        let charset = prescan::find_meta(bytes, &mut self.prescanned)?;
        Some(Choice { charset, source: EncodingSource::Meta, evidence: self.prescanned })
    }

    fn in_window<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[..bytes.len().min(self.window)]
    }
}
