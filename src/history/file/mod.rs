//! The file format, which docs/formats/history-file.md describes.
//!
//! A file is a list of tables, and an entry refers only to entries before it, so it can hold no
//! cycle and is read in one pass. Whatever versions share is one entry. Each module here writes and
//! reads its own tables, with the two directions side by side.

mod bytes;
mod details;
mod nodes;
mod numbering;
mod origins;
mod retained;
mod sources;
mod steps;
mod texts;
mod versions;

use std::fs;
use std::path::Path;

use twox_hash::XxHash64;

use super::{History, HistoryError};
use crate::files::write_atomically;
use bytes::Input;

const MAGIC: &[u8; 8] = b"COPPICEH";
/// The version that is written. Every earlier one can be read.
pub(super) const VERSION: u32 = 2;

/// The magic number, the version and the length of the file.
const HEADER_LEN: usize = 20;
const CHECKSUM_LEN: usize = 8;

type Result<T> = std::result::Result<T, HistoryError>;

impl History {
    /// Writes every version, with its sharing, source and spans, and the place in the history. A
    /// version takes about as much room as its change.
    ///
    /// The bytes hold only the text of the versions. So one that was edited or sanitized from a
    /// source that is no longer in the history is stored with [fresh spans](crate::Html::refresh_spans),
    /// or else as its tree alone.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<P CLASS=a>one"));
    /// history.commit(Html::parse("<p>two"));
    ///
    /// let mut loaded = History::from_bytes(&history.to_bytes()?)?;
    /// assert_eq!(loaded.undo().unwrap().to_source().unwrap(), "<P CLASS=a>one");
    /// # Ok::<(), coppice_html::history::HistoryError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a version is past the limits on depth or size, since it could not be loaded again,
    /// or could be stored without its old source only by altering what looks like template code.
    pub fn to_bytes(&self) -> std::result::Result<Vec<u8>, HistoryError> {
        let body = steps::write(self)?;
        let len = HEADER_LEN + body.len() + CHECKSUM_LEN;
        let mut bytes =
            [MAGIC, &VERSION.to_le_bytes()[..], &(len as u64).to_le_bytes(), &body].concat();
        bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Loads what [`History::to_bytes`] wrote, in time and memory proportional to its length.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, corrupted or from a later release, or describe a version that
    /// is past the limits.
    pub fn from_bytes(bytes: &[u8]) -> std::result::Result<History, HistoryError> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(HistoryError::NotHistory);
        }
        let truncated = || HistoryError::Truncated { len: bytes.len() };
        let (version, rest) =
            bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or_else(truncated)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=VERSION).contains(&version) {
            return Err(HistoryError::UnknownVersion { version: version.into() });
        }
        let len = u64::from_le_bytes(*rest.first_chunk().ok_or_else(truncated)?);
        let (covered, checksum) = bytes
            .split_last_chunk::<CHECKSUM_LEN>()
            .filter(|(covered, _)| covered.len() >= HEADER_LEN && len <= bytes.len() as u64)
            .ok_or_else(truncated)?;
        if XxHash64::oneshot(0, covered) != u64::from_le_bytes(*checksum) {
            return Err(HistoryError::Corrupted);
        }
        steps::read(&mut Input::new(covered, HEADER_LEN, version))
    }

    /// Writes [`History::to_bytes`] to a file, atomically: at any moment `path` holds either all of
    /// what it held before, or all of this history. [`AtomicFile`](crate::files::AtomicFile)
    /// says what an existing file keeps.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, is read-only or is not a regular one, or a version is past
    /// the limits.
    pub fn save(&self, path: impl AsRef<Path>) -> std::result::Result<(), HistoryError> {
        let path = path.as_ref();
        write_atomically(path, &self.to_bytes()?)
            .map_err(|cause| HistoryError::Io { path: path.into(), cause: cause.into() })
    }

    /// Loads a file that [`History::save`] wrote.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, and as for [`History::from_bytes`].
    pub fn load(path: impl AsRef<Path>) -> std::result::Result<History, HistoryError> {
        let path = path.as_ref();
        History::from_bytes(
            &fs::read(path)
                .map_err(|cause| HistoryError::Io { path: path.into(), cause: cause.into() })?,
        )
    }
}
