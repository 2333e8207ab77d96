//! What makes a call of the [`standard`](crate::standard) module give up: budgets, time limits and
//! signals, and the error that it then returns.
//!
//! The standard parser and the data model's functions on finished trees both use these. The clock
//! is read only if a time limit is set.

mod budgets;
mod cancellation;
mod error;
mod spent;

pub use budgets::{Budget, Budgets};
pub(crate) use cancellation::Deadline;
pub use cancellation::{Cancellation, Signal};
pub use error::{ConfigurationReason, StandardError};
pub(crate) use spent::{LEAST_EXPANSION_BASE, Spent};
