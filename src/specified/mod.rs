//! What only the two specifications need: patch plans, outlines, chunks, text extraction, `distill`,
//! and the guide's public scanners and shapes. Each is a thin layer over the folders below, and
//! nothing in those depends on it.

mod chunk;
mod distill;
mod extract;
pub mod json;
pub mod lenient;
mod outline;
mod patch;
mod query;
mod serialize;
pub mod standard;
mod tree_ref;
mod validate;

pub use distill::DistillOptions;
use query::plain_attribute;
use tree_ref::{Guard, TreeRef};
use validate::{is_valid_attribute_name, validate};
