//! What a successful parse observed about its input and its own work.

use serde::Serialize;

use super::Encoding;
use crate::string_enum::string_enum;

string_enum! {
    /// The form in which input arrived.
    InputKind {
        Text = "text",
        Bytes = "bytes",
        Stream = "stream",
    }
}

/// Facts about one parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ParseMetadata<Usage = ResourceUsage> {
    /// The form in which input arrived.
    pub input_kind: InputKind,
    /// The number of raw bytes; `None` for text.
    pub transport_byte_length: Option<usize>,
    /// The encoding, and how it was chosen.
    pub encoding: Encoding,
    /// What the parse used.
    pub resource_usage: Usage,
}

impl<Usage> ParseMetadata<Usage> {
    pub(super) fn new(
        input_kind: InputKind,
        input_bytes: usize,
        encoding: Encoding,
        resource_usage: Usage,
    ) -> Self {
        let transport_byte_length = (input_kind != InputKind::Text).then_some(input_bytes);
        ParseMetadata { input_kind, transport_byte_length, encoding, resource_usage }
    }
}

/// What a parse used, counted as its [`Budgets`](crate::standard::Budgets) count, whether or not they were set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceUsage {
    /// Bytes of input, with any byte order mark.
    pub input_bytes: usize,
    /// Bytes of the decoded input.
    pub decoded_utf8_bytes: usize,
    /// UTF-16 code units of the decoded input.
    pub decoded_code_units: usize,
    /// Units of work, if there was a limit on them.
    pub steps: Option<u64>,
    /// Nodes created, whether or not they are in the finished tree.
    pub nodes: usize,
    /// The deepest level that any node held.
    pub max_depth: usize,
    /// Diagnostics.
    pub parse_errors: usize,
    /// Attributes in all tags of the input, duplicates included.
    pub attributes: usize,
    /// Bytes of their decoded names and values.
    pub attribute_utf8_bytes: usize,
    /// How much of a stream it took to settle the encoding; 0 for other input.
    pub encoding_prescan_bytes: usize,
    /// Trace events produced.
    pub trace_events: usize,
    /// Their size as JSON; 0 unless a trace was asked for.
    pub trace_utf8_bytes: usize,
}
