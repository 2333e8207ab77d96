//! The HTML Standard's parser: bytes to text, text to tokens, and tokens to a tree.
//!
//! [`read`] runs it. Nothing here knows of the handle: users reach it through
//! [`standard`](crate::standard).

mod builder;
mod eager;
mod encoding;
pub(crate) mod foreign_names;
mod metadata;
mod meter;
mod options;
pub(crate) mod read;
mod tokenizer;
mod trace;

#[cfg(test)]
pub(super) use builder::count_look;
pub(crate) use builder::{attributes_matter, is_formatting, needs_end_tag};
pub use eager::{
    Token, TokenAttribute, Tokenization, TokenizationUsage, tokenize_byte_stream_eager,
};
pub use encoding::{Encoding, EncodingSource, declared_encoding};
pub use metadata::{InputKind, ParseMetadata, ResourceUsage};
pub use options::{ParseOptions, TraceMode};
pub(crate) use tokenizer::push_reference;
pub use trace::{TokenContext, Trace, TraceDetail, TraceEncoding, TraceEvent, TraceSummary};
