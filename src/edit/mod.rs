//! Changing a page: edits, passes, and the reasons that a change is refused.
//!
//! The calls are methods of [`Html`](crate::Html), such as [`rewrite`](crate::Html::rewrite) and
//! [`splice_source`](crate::Html::splice_source). A refused change leaves every version as it was.

mod change;
pub(crate) mod follow;
pub(crate) mod pass;
pub(crate) mod pattern;
mod range;
mod splice;
pub(crate) mod start_tag;

pub use crate::html::MapError;
pub use crate::write_back::AlteredCode;
pub(crate) use change::parts_branches;
#[cfg(feature = "recipe")]
pub use change::{ACTIONS, ActionError, Form, NamedAction, ReplacementError};
pub use change::{Edit, EditError, Leftover, Place, Replacement, UnknownPlace};
pub use pass::Pass;
pub use pattern::{Match, Occurrence, Pattern, PatternError};
pub(crate) use range::mark_family;
pub use range::{RangeError, Wrapper};
pub use splice::SpliceError;
