//! Shaping a page for a reader: making it safe, and finding what it says.

mod distill;
pub mod sanitize;

pub use distill::{DistillOptions, resolve_attributes};
