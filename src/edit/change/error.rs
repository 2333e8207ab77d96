//! [`EditError`], and the [`Refusal`] that the rest of this folder reports until a path is known.

use crate::edit::{PatternError, SpliceError};
use crate::select::SelectorError;
use crate::tree::limits::StandardError;
use crate::tree::{LimitError, Path};

/// An edit was refused, and no new version was made.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// This version has no node at the path, which may belong to another version.
    #[error("there is no node at {path}")]
    #[non_exhaustive]
    StalePath {
        /// The path that was given.
        path: Path,
    },
    /// The edit does not apply to the node, such as an attribute set on text.
    #[error("cannot edit the node at {path}: {reason}")]
    #[non_exhaustive]
    WrongTarget {
        /// The edit's target.
        path: Path,
        /// Why the edit does not apply.
        reason: String,
    },
    /// The result could not be written as HTML, such as `</script>` in a script.
    #[error("the edit at {path} cannot be written: {reason}")]
    #[non_exhaustive]
    Unwritable {
        /// The edit's target, or the parent of what it adds.
        path: Path,
        /// What could not be written.
        reason: String,
    },
    /// One edit would undo or discard another.
    #[error("the edits at {first} and {second} conflict: {reason}")]
    #[non_exhaustive]
    Conflict {
        /// The target of one edit.
        first: Path,
        /// The target of the other, which is the same or lies inside it.
        second: Path,
        /// How they conflict.
        reason: String,
    },
    /// The selector is not valid.
    #[error(transparent)]
    Selector(#[from] SelectorError),
    /// A pattern or its replacement is not valid, or cannot be tried on this page.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// A rule needs the page's source, and earlier edits have left it none, or it would be too large.
    #[error(transparent)]
    Source(#[from] SpliceError),
    /// Markup to insert is past the limits for untrusted input.
    #[error("cannot parse the markup to insert at {path}: {cause}")]
    #[non_exhaustive]
    Markup {
        /// The edit's target, or the parent of what it adds.
        path: Path,
        /// Why the parser refused it.
        cause: StandardError,
    },
    /// The result is past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The edit would damage a template, such as by parting `{% if %}` from `{% endif %}`.
    #[error("the edit at {path} would cut through template code: {reason}")]
    #[non_exhaustive]
    CutsCode {
        /// The edit's target.
        path: Path,
        /// What it would do to which code.
        reason: String,
    },
}

impl EditError {
    /// The node that the error is about, in the version that was edited.
    pub fn path(&self) -> Option<&Path> {
        match self {
            EditError::StalePath { path }
            | EditError::WrongTarget { path, .. }
            | EditError::Unwritable { path, .. }
            | EditError::CutsCode { path, .. }
            | EditError::Conflict { second: path, .. }
            | EditError::Markup { path, .. } => Some(path),
            EditError::Selector(_)
            | EditError::Pattern(_)
            | EditError::Source(_)
            | EditError::Limit(_) => None,
        }
    }
}

/// An [`EditError`] without its path. Finding the path costs a walk to the root, so that waits until
/// the edit is known to be refused.
#[derive(Clone)]
pub(super) enum Refusal {
    WrongTarget(&'static str),
    Unwritable(String),
    CutsCode(String),
    /// Between two actions of one target.
    Conflict(String),
    Markup(StandardError),
    Limit(LimitError),
}

impl Refusal {
    pub(super) fn unmarked_code(place: &str) -> Refusal {
        Refusal::Unwritable(format!(
            "in {place} the text would be template code; if it is meant to be, make the edit with code"
        ))
    }

    pub(super) fn in_noscript(cause: impl std::fmt::Display) -> Refusal {
        Refusal::Unwritable(format!("inside the <noscript>, {cause}"))
    }

    pub(super) fn at(self, path: Path) -> EditError {
        match self {
            Refusal::WrongTarget(reason) => EditError::WrongTarget { path, reason: reason.into() },
            Refusal::Unwritable(reason) => EditError::Unwritable { path, reason },
            Refusal::CutsCode(reason) => EditError::CutsCode { path, reason },
            Refusal::Conflict(reason) => {
                EditError::Conflict { first: path.clone(), second: path, reason }
            }
            Refusal::Markup(cause) => EditError::Markup { path, cause },
            Refusal::Limit(error) => error.into(),
        }
    }
}

impl EditError {
    /// An edit inside the `noscript` at `path` was refused.
    pub(crate) fn in_noscript(path: Path, cause: String) -> EditError {
        Refusal::in_noscript(cause).at(path)
    }
}
