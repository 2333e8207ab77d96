//! Changing a page.

pub(crate) mod patch;
mod splice;

pub use splice::SpliceError;
