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
pub(crate) mod foreign_names;
pub(crate) mod marks;
mod metadata;
mod meter;
pub(crate) mod notes;
mod options;
pub(crate) mod read;
mod terms;
mod tokenizer;
mod trace;

pub use budgets::{Budget, Budgets};
pub use context::FragmentContext;
pub use deadline::Signal;
pub use diagnostic::{Diagnostic, get_parse_error_spec_ref};
pub use eager::{
    Token, TokenAttribute, Tokenization, TokenizationUsage, tokenize_byte_stream_eager,
};
pub use encoding::{Encoding, EncodingSource, declared_encoding};
pub use error::{ConfigurationReason, StandardError};
pub use metadata::{InputKind, ParseMetadata, ResourceUsage};
pub use options::{DocumentMode, ParseOptions, ScriptingMode, TraceMode};
pub use terms::{InsertionMode, ParseErrorId, TokenKind};
pub use trace::{TokenContext, Trace, TraceDetail, TraceEncoding, TraceEvent, TraceSummary};

// These hold a handle, so they live in the room above.
pub use crate::html::parse::{StreamParser, parse, parse_bytes, parse_fragment, parse_stream};
pub use crate::html::parsed::{NodeId, Parsed, ParsedDocument, ParsedFragment, SpanProvenance};
