//! Changing a page.

pub(crate) mod patch;
