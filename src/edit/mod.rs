//! Changing a page.

mod change;
mod follow;
pub(crate) mod pass;
pub(crate) mod patch;
mod splice;

pub use change::{Edit, EditError, Place};
pub use pass::Pass;
pub use splice::SpliceError;
