//! The persistent tree: nodes, and the ways to read and rebuild them without a handle.
//!
//! A [`Node`] is immutable and knows nothing of its parent or its position, so any number of
//! versions can share it. No depth of tree overflows the stack.

// Only this folder knows how a node lies in memory (`layout`, `chunk`). The rest of the crate builds
// nodes through `builder`, `splice`, `stored_attribute` and `engine`, and skips shared parts of a
// wide list through `groups`.

mod attribute;
mod build;
mod builder;
mod children;
mod chunk;
mod compare;
mod cursor;
mod debug;
mod derivations;
mod dialect;
mod differing;
mod element;
mod engine;
mod extent;
mod groups;
mod join;
pub(crate) mod json;
mod layout;
pub(crate) mod limits;
mod lockstep;
mod long_text;
mod node;
mod occurrences;
mod order;
mod path;
mod region;
mod rewrite;
mod rope;
pub(crate) mod sequence;
mod shared_results;
mod splice;
mod stored_attribute;
mod stream;
mod text;
mod walk;

pub use attribute::{Attribute, AttributeBuf, Attributes};
pub(crate) use builder::{ContainerStart, ElementName, NodeBuilder};
pub(crate) use children::ChildSearch;
pub use children::{ChildIter, Children};
pub(crate) use cursor::Ancestry;
pub use cursor::Cursor;
pub use derivations::Derivations;
pub(crate) use derivations::Lineage;
pub use dialect::Dialect;
pub use element::{attribute_of, is_empty_element, resolve_attributes};
pub(crate) use engine::{Draft, Rewriter, Visit, run, run_total};
pub(crate) use extent::length_bit;
pub use extent::{LimitError, MAX_EXPANDED_BYTES, MAX_EXPANDED_NODES};
pub(crate) use groups::ChildRun;
pub use join::{collapse_text, merge_text};
pub(crate) use layout::{Address, AddressMap, AddressSet, Space};
use layout::{Label, Shape, Slot};
pub(crate) use lockstep::{Counterparts, lockstep};
pub use node::{Category, Doctype, Node, ProcessingInstruction};
pub(crate) use occurrences::occurrence_changes;
pub(crate) use order::longest_increasing;
pub use path::Path;
pub use region::extract_region;
pub(crate) use region::region_of;
pub(crate) use rewrite::{Mapper, Pruner, try_prune_document, try_rewrite_document};
pub use rewrite::{prune_document, rewrite_document};
pub(crate) use rope::{Measure, Rope, RopePart};
pub(crate) use shared_results::{SharedResult, resolve_shared_results};
pub(crate) use splice::{Splicer, SplicerMemory};
pub(crate) use stored_attribute::{AttributeRef, StoredAttribute};
pub use stream::NodeStream;
pub(crate) use text::Buffer;
use text::Str;
pub(crate) use walk::{Edge, Traverse, depth_limit};
pub use walk::{Walk, fold_node, walk_nodes};
