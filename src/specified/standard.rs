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

// Only a list of exports: each part lives in the folder that does its kind of work.
pub use super::query::{
    Matches, find_all_by_attr, find_all_by_attr_ns, find_all_by_tag_name, find_all_by_tag_name_ns,
    find_by_id, get_attribute_value, get_attribute_value_ns, has_attribute, has_attribute_ns, walk,
    walk_elements,
};
pub use super::tree_ref::TreeRef;
pub use crate::html::parse::{StreamParser, parse, parse_bytes, parse_fragment, parse_stream};
pub use crate::html::parsed::{Parsed, ParsedDocument, ParsedFragment, SpanProvenance};
pub use crate::parse::standard::{
    Encoding, EncodingSource, InputKind, ParseMetadata, ParseOptions, ResourceUsage, Token,
    TokenAttribute, TokenContext, Tokenization, TokenizationUsage, Trace, TraceDetail,
    TraceEncoding, TraceEvent, TraceMode, TraceSummary, declared_encoding,
    tokenize_byte_stream_eager,
};
pub use crate::provenance::{Diagnostic, UnclosedElement, get_parse_error_spec_ref};
pub use crate::provenance::{
    DocumentMode, FragmentContext, InsertionMode, NodeId, ParseErrorId, ScriptingMode, TokenKind,
};
pub use crate::specified::chunk::{Chunk, ChunkOptions, chunk};
pub use crate::specified::extract::{
    ProvenanceRange, SourceRole, TextExtractionResult, TextOptions, TextPolicy, TextToken,
    TextTokenKind, TextTokens, extract_text, iterate_text,
};
pub use crate::specified::outline::{Outline, OutlineEntry, outline};
pub use crate::specified::patch::{
    PatchEdit, PatchError, PatchPlan, PatchReason, PatchStep, apply_patch_plan, compute_patch,
};
pub use crate::specified::serialize::{SerializeOptions, serialize};
pub use crate::tree::limits::{
    Budget, Budgets, Cancellation, ConfigurationReason, Signal, StandardError,
};
