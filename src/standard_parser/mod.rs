//! The HTML Standard's parser, and the terms of its data model.
//!
//! Nothing here knows of the handle. Users reach it through [`standard`](crate::standard), which
//! adds the parts of the data model that do.

mod budgets;
mod builder;
pub(crate) mod context;
pub(crate) mod deadline;
mod diagnostic;
mod eager;
mod encoding;
mod error;
mod faults;
pub(crate) mod foreign_names;
pub(crate) mod marks;
mod metadata;
mod meter;
mod node_id;
pub(crate) mod notes;
mod options;
mod query;
pub(crate) mod read;
pub(crate) mod resume;
pub(crate) mod start_tag;
pub(crate) mod terms;
mod tokenizer;
mod trace;
mod tree_ref;

pub use budgets::{Budget, Budgets};
pub use context::FragmentContext;
pub use deadline::{Cancellation, Signal};
pub use diagnostic::{Diagnostic, get_parse_error_spec_ref};
pub use eager::{
    Token, TokenAttribute, Tokenization, TokenizationUsage, tokenize_byte_stream_eager,
};
pub use encoding::{Encoding, EncodingSource, declared_encoding};
pub use error::{ConfigurationReason, StandardError};
pub use metadata::{InputKind, ParseMetadata, ResourceUsage};
pub use node_id::NodeId;
pub use options::{DocumentMode, ParseOptions, ScriptingMode, TraceMode};
pub(crate) use query::plain_attribute;
pub use query::{
    Matches, find_all_by_attr, find_all_by_attr_ns, find_all_by_tag_name, find_all_by_tag_name_ns,
    find_by_id, get_attribute_value, get_attribute_value_ns, has_attribute, has_attribute_ns, walk,
    walk_elements,
};
pub use terms::{InsertionMode, ParseErrorId, TokenKind};
pub(crate) use tokenizer::{ends_name, push_reference};
pub use trace::{TokenContext, Trace, TraceDetail, TraceEncoding, TraceEvent, TraceSummary};
pub(crate) use tree_ref::Guard;
pub use tree_ref::TreeRef;
