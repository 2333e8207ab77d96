//! Changing a page: edits, passes, and the reasons that a change is refused.
//!
//! The calls are methods of [`Html`](crate::Html), such as [`rewrite`](crate::Html::rewrite) and
//! [`splice_source`](crate::Html::splice_source). A refused change leaves every version as it was.

mod change;
pub(crate) mod follow;
pub(crate) mod pass;
mod range;
mod splice;
mod unmarked_template;

pub use crate::html::MapError;
#[cfg(feature = "recipe")]
pub use change::ReplacementError;
pub use change::{Edit, EditError, Place, Replacement, UnknownPlace};
pub use pass::Pass;
pub use range::{RangeError, Wrapper};
pub use splice::SpliceError;
pub use unmarked_template::AlteredCode;
