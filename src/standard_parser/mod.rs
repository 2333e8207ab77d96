//! The HTML Standard's parser: bytes to text, text to tokens, and tokens to a tree.
//!
//! [`read`] runs it. Nothing here knows of the handle: users reach it through
//! [`standard`](crate::standard).

mod builder;
mod eager;
mod encoding;
pub(crate) mod foreign_names;
pub(crate) mod marks;
mod metadata;
mod meter;
pub(crate) mod notes;
mod options;
pub(crate) mod read;
pub(crate) mod resume;
pub(crate) mod start_tag;
mod tokenizer;
mod trace;

pub use eager::{
    Token, TokenAttribute, Tokenization, TokenizationUsage, tokenize_byte_stream_eager,
};
pub use encoding::{Encoding, EncodingSource, declared_encoding};
pub use metadata::{InputKind, ParseMetadata, ResourceUsage};
pub use options::{ParseOptions, TraceMode};
pub(crate) use tokenizer::push_reference;
pub use trace::{TokenContext, Trace, TraceDetail, TraceEncoding, TraceEvent, TraceSummary};
