//! How a page was stored. `files` works that out and acts on it, and the handle only carries it from
//! one version to the next.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

/// How a page's text was stored as bytes, so that its later versions can be stored in the same way.
///
/// Through serde it gives only the encoding, and none of the page's text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Portable", try_from = "Portable")]
pub struct Storage {
    pub(crate) encoding: &'static Encoding,
    pub(crate) evidence: Evidence,
    /// The encoding that the bytes themselves declared.
    pub(crate) declared: Option<&'static Encoding>,
    pub(crate) original: Original,
    pub(crate) file: Option<Arc<SourceFile>>,
}

/// What is known of the bytes that were read.
#[derive(Clone, Debug)]
pub(crate) enum Original {
    /// Encoding the text gives them again.
    Reproducible,
    /// They are kept, since that is not known. Some may not have been valid.
    Kept { bytes: Arc<[u8]>, is_malformed: bool },
    /// Encoding the text would not give them, and they were left behind by serde.
    Lost,
}

/// The file that a page was loaded from, which all its versions share.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// With every link resolved.
    pub(crate) path: PathBuf,
    /// The hash of its contents when it was last read or saved.
    pub(crate) hash: Mutex<u64>,
}

/// What can settle an encoding, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Evidence {
    /// A byte order mark.
    ByteOrderMark,
    /// [`DecodeOptions::encoding`](crate::encoding::DecodeOptions::encoding).
    Given,
    /// The bytes are valid UTF-8 and not just ASCII, though another encoding is declared. Saving a
    /// page as UTF-8 leaves its old declaration behind.
    ValidUtf8,
    /// [`DecodeOptions::transport_encoding`](crate::encoding::DecodeOptions::transport_encoding).
    Transport,
    /// A `meta` tag in the first 16 KiB.
    Meta,
    /// An XML declaration at the very start.
    XmlDeclaration,
    /// UTF-8 if the bytes are valid as that, and otherwise the likeliest for their content.
    Guess,
}

#[derive(Serialize, Deserialize)]
struct Portable {
    encoding: String,
    evidence: Evidence,
    declared: Option<String>,
    is_reproducible: bool,
}

impl From<Storage> for Portable {
    fn from(storage: Storage) -> Portable {
        Portable {
            encoding: storage.encoding.name().into(),
            evidence: storage.evidence,
            declared: storage.declared.map(|declared| declared.name().into()),
            is_reproducible: storage.is_reproducible(),
        }
    }
}

impl TryFrom<Portable> for Storage {
    type Error = &'static str;

    fn try_from(portable: Portable) -> Result<Storage, Self::Error> {
        let named =
            |name: String| Encoding::for_label(name.as_bytes()).ok_or("an unknown encoding");
        Ok(Storage {
            encoding: named(portable.encoding)?,
            evidence: portable.evidence,
            declared: portable.declared.map(named).transpose()?,
            original: if portable.is_reproducible {
                Original::Reproducible
            } else {
                Original::Lost
            },
            file: None,
        })
    }
}
