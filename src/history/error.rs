//! Why a history could not be saved, loaded or exchanged.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::VersionId;
use super::file::VERSION;
use crate::tree::LimitError;
use crate::write_back::SourceError;

/// A history could not be saved, loaded or exchanged. Nothing was changed, and no part of one is returned.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HistoryError {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The path that was given.
        path: PathBuf,
        /// What the system reported.
        cause: Arc<io::Error>,
    },
    /// The data does not begin as a history does.
    #[error("this is not a history file")]
    NotHistory,
    /// The file is in a version of the format that this release does not know.
    #[error(
        "the history is in version {version} of the format, and only versions up to {VERSION} can be read"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The version that it states.
        version: u64,
    },
    /// The file ends early.
    #[error("the history is truncated after {len} bytes")]
    #[non_exhaustive]
    Truncated {
        /// How many bytes there are.
        len: usize,
    },
    /// The file is not as it was written.
    #[error("the history is corrupted: its checksum does not match")]
    Corrupted,
    /// The checksum matches, but what it covers is not a history that could have been saved.
    #[error("the history is invalid at byte {offset}: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// Where in the file the fault was noticed.
        offset: usize,
        /// What is wrong there.
        reason: String,
    },
    /// The data is not what that call of an exchange takes.
    #[error("these bytes are not {expected}")]
    #[non_exhaustive]
    WrongMessage {
        /// What it takes.
        expected: &'static str,
    },
    /// Two histories that exchange steps have different versions under one id.
    #[error(
        "version {id} is not the same in the two histories; start both from one saved history, and end any run of typing before that save"
    )]
    #[non_exhaustive]
    Diverged {
        /// That id.
        id: VersionId,
    },
    /// A version has no text that could be stored.
    #[error(transparent)]
    Source(SourceError),
    /// A version is past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
