//! The HTML Standard's parser, which builds the tree that a browser builds, and its data model.
//!
//! [`Html::parse_standard`](crate::Html::parse_standard) is the short way in. The calls here add
//! options: bytes and streams in any encoding, fragments, budgets, cancellation and traces. Bad
//! markup never fails a parse; it gives [`Diagnostic`]s.
//!
//! ```
//! use coppice_html::standard::{self, ParseOptions};
//!
//! let parsed = standard::parse_bytes(b"<meta charset=latin1><p>caf\xE9", &ParseOptions::untrusted())?;
//! assert_eq!(parsed.html().to_text(), "café");
//! assert_eq!(parsed.metadata().encoding.name().unwrap(), "windows-1252");
//! # Ok::<(), standard::StandardError>(())
//! ```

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
pub(crate) use tokenizer::push_reference;
pub use trace::{TokenContext, Trace, TraceDetail, TraceEncoding, TraceEvent, TraceSummary};
pub(crate) use tree_ref::Guard;
pub use tree_ref::TreeRef;

// These hold a handle, so they live in the room above.
pub use crate::html::parse::{StreamParser, parse, parse_bytes, parse_fragment, parse_stream};
pub use crate::html::parsed::{Parsed, ParsedDocument, ParsedFragment, SpanProvenance};

// The rest of the data model, each part from the room that does its kind of work.
pub use crate::content::chunk::{Chunk, ChunkOptions, chunk};
pub use crate::content::extract::{
    ProvenanceRange, SourceRole, TextExtractionResult, TextOptions, TextPolicy, TextToken,
    TextTokenKind, TextTokens, extract_text, iterate_text,
};
pub use crate::content::outline::{Outline, OutlineEntry, outline};
pub use crate::edit::patch::{
    PatchEdit, PatchError, PatchPlan, PatchReason, PatchStep, apply_patch_plan, compute_patch,
};
pub use crate::render::serialize::{SerializeOptions, serialize};
