//! Why a diff could not be loaded or applied.

use super::json::VERSION;
use crate::tree::LimitError;

/// A diff could not be loaded or applied.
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
    #[error("the diff is in version {0} of the format, and only version {VERSION} can be read")]
    UnknownVersion(u64),
    /// The JSON is not a diff, or its changes do not lead from its old tree to its new one.
    #[error("invalid diff: {0}")]
    Invalid(String),
}

impl DiffError {
    pub(super) fn invalid(cause: impl ToString) -> DiffError {
        DiffError::Invalid(cause.to_string())
    }
}
