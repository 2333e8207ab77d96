//! Why a diff could not be loaded or applied.

use super::json::VERSION;
use crate::tree::LimitError;

/// A diff could not be loaded or applied, or an option for one is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// The version is not the one that the diff starts from.
    #[error("the diff was made from a different tree")]
    WrongBase,
    /// The version, or what it would have become, is past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The JSON is in a version of the format that this release does not know.
    #[error(
        "the diff is in version {version} of the format, and only version {VERSION} can be read"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The version that it states.
        version: u64,
    },
    /// The JSON is not a diff, or its changes do not lead from its old tree to its new one.
    #[error("invalid diff: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong with it.
        reason: String,
    },
    /// A pattern to ignore is not a regular expression.
    #[error("invalid pattern {pattern:?}: {reason}")]
    #[non_exhaustive]
    Pattern {
        /// The pattern that was given.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl DiffError {
    pub(super) fn invalid(reason: impl ToString) -> DiffError {
        DiffError::Invalid { reason: reason.to_string() }
    }
}
