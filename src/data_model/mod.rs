//! The data model of standard trees: node ids, traversals and searches, and the Standard's terms.
//!
//! None of it parses. The standard parser, serialization, text extraction and patch plans all build
//! on it, and users reach it through [`standard`](crate::standard).

mod fragment_context;
mod node_id;
mod query;
mod terms;
mod tree_ref;

pub use fragment_context::FragmentContext;
pub use node_id::NodeId;
pub(crate) use query::plain_attribute;
pub use query::{
    Matches, find_all_by_attr, find_all_by_attr_ns, find_all_by_tag_name, find_all_by_tag_name_ns,
    find_by_id, get_attribute_value, get_attribute_value_ns, has_attribute, has_attribute_ns, walk,
    walk_elements,
};
pub use terms::{DocumentMode, InsertionMode, ParseErrorId, ScriptingMode, TokenKind};
pub(crate) use tree_ref::Guard;
pub use tree_ref::TreeRef;
