//! Why a call failed. Bad markup is never a reason.

use std::io;
use std::sync::Arc;

use super::Budget;
use crate::string_enum::string_enum;

/// A failure of the standard parser, or of a function on its trees. No partial result comes with it.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StandardError {
    /// An option or an argument is not acceptable. Options are checked before any input is read.
    #[error("invalid {option}: expected {expected}")]
    #[non_exhaustive]
    Configuration {
        /// The path of the offending part, such as `context.localName`.
        option: String,
        /// What would have been accepted.
        expected: String,
        /// The kind of mistake.
        reason: ConfigurationReason,
    },
    /// The work went past a limit.
    #[error("the limit of {limit} {} is exceeded ({budget})", budget.unit())]
    #[non_exhaustive]
    BudgetExceeded {
        /// What was being counted.
        budget: Budget,
        /// The most that was allowed.
        limit: u64,
        /// Always `limit + 1`, because work stops at the first unit past the limit.
        actual: u64,
    },
    /// The reader of a stream failed.
    #[error("cannot read the stream: {cause}")]
    #[non_exhaustive]
    StreamRead {
        /// What the reader reported.
        cause: Arc<io::Error>,
    },
    /// The call's [`Signal`](super::Signal) fired.
    #[error("aborted: {reason}")]
    #[non_exhaustive]
    Aborted {
        /// What was given to [`Signal::abort`](super::Signal::abort).
        reason: String,
    },
}

string_enum! {
    /// The kind of mistake in a [`StandardError::Configuration`].
    ConfigurationReason {
        /// The call does not take this option.
        UnknownOption = "UNKNOWN_OPTION",
        InvalidValue = "INVALID_VALUE",
        ConflictingOptions = "CONFLICTING_OPTIONS",
    }
}

impl StandardError {
    /// A stable name for the kind of failure: `INVALID_CONFIGURATION`, `BUDGET_EXCEEDED`,
    /// `STREAM_READ_FAILED` or `ABORTED`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Configuration { .. } => "INVALID_CONFIGURATION",
            Self::BudgetExceeded { .. } => "BUDGET_EXCEEDED",
            Self::StreamRead { .. } => "STREAM_READ_FAILED",
            Self::Aborted { .. } => "ABORTED",
        }
    }

    pub(crate) fn configuration(
        reason: ConfigurationReason,
        option: impl Into<String>,
        expected: impl Into<String>,
    ) -> Self {
        Self::Configuration { option: option.into(), expected: expected.into(), reason }
    }

    pub(crate) fn invalid_value(option: impl Into<String>, expected: impl Into<String>) -> Self {
        Self::configuration(ConfigurationReason::InvalidValue, option, expected)
    }

    pub(crate) fn exceeded(budget: Budget, limit: u64) -> Self {
        Self::BudgetExceeded { budget, limit, actual: limit.saturating_add(1) }
    }
}
