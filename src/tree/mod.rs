//! The persistent tree: nodes, and the ways to read and rebuild them without a handle.
//!
//! A [`Node`] is immutable and knows nothing of its parent or its position, so any number of
//! versions can share it. No depth of tree overflows the stack.

mod attribute;
mod build;
mod census;
mod children;
mod chunk;
mod claims;
mod compare;
mod cursor;
mod debug;
mod derivations;
mod element;
mod engine;
mod extent;
pub(crate) mod json;
mod layout;
mod node;
mod order;
mod path;
mod region;
mod rewrite;
mod siblings;
mod stream;
mod text;
mod walk;

pub use attribute::{Attribute, AttributeBuf, Attributes};
pub(crate) use build::name_parts;
pub(crate) use census::{census, trim_shared};
pub(crate) use children::Sweep;
pub use children::{ChildIter, Children};
pub(crate) use chunk::{chunk_of, is_row};
pub(crate) use claims::{Claim, judge_claims};
pub use cursor::Cursor;
pub(crate) use cursor::Way;
pub use derivations::Derivations;
pub(crate) use derivations::Lineage;
pub use element::{attribute_of, is_empty_element, resolve_attributes};
pub(crate) use engine::{Draft, Rewriter, Visit, run, run_total};
pub(crate) use extent::length_bit;
pub use extent::{LimitError, MAX_EXPANDED_BYTES, MAX_EXPANDED_NODES};
pub(crate) use layout::{Address, AddressMap, AddressSet, Label, Shape, Slot, Space};
pub use node::{Category, Dialect, Doctype, Node, ProcessingInstruction};
pub(crate) use order::longest_increasing;
pub use path::Path;
pub use region::extract_region;
pub(crate) use region::region_of;
pub(crate) use rewrite::{Mapper, Pruner, try_prune_document, try_rewrite_document};
pub use rewrite::{prune_document, rewrite_document};
pub(crate) use siblings::{Joiner, is_ragged, nodes_in};
pub use siblings::{collapse_text, merge_text};
pub use stream::NodeStream;
pub(crate) use text::{Buffer, Str};
pub(crate) use walk::{Edge, Traverse, reach};
pub use walk::{Walk, fold_node, walk_nodes};
