//! Limits on what one parse may use.

use std::fmt;

use crate::string_enum::string_enum;

string_enum! {
    /// Something that can be limited. The setters of [`Budgets`] say what each counts.
    Budget {
        InputBytes = "maxInputBytes",
        DecodedUtf8Bytes = "maxDecodedUtf8Bytes",
        Nodes = "maxNodes",
        Depth = "maxDepth",
        Expansion = "maxExpansion",
        ParseErrors = "maxParseErrors",
        AttributesPerElement = "maxAttributesPerElement",
        AttributeBytes = "maxAttributeBytes",
        TraceEvents = "maxTraceEvents",
        TraceBytes = "maxTraceBytes",
        Steps = "maxSteps",
        TimeMs = "maxTimeMs",
        /// It shortens the search for an encoding, and is never exceeded.
        EncodingPrescanBytes = "maxEncodingPrescanBytes",
        /// It belongs to text extraction, which parses the text of a `noscript`.
        FallbackInputBytes = "maxFallbackInputBytes",
        /// It belongs to text extraction too.
        FallbackNodes = "maxFallbackNodes",
    }
}

impl Budget {
    pub(crate) const COUNT: usize = Budget::ALL.len();

    /// What the limit is a number of.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::InputBytes | Self::EncodingPrescanBytes => "bytes of input",
            Self::DecodedUtf8Bytes => "bytes of decoded text",
            Self::Nodes => "nodes",
            Self::Depth => "levels of nesting depth",
            Self::Expansion => "times the input for the tree's expanded size",
            Self::ParseErrors => "parse errors",
            Self::AttributesPerElement => "attributes on one element",
            Self::AttributeBytes => "bytes of attributes on one element",
            Self::TraceEvents => "trace events",
            Self::TraceBytes => "bytes of trace",
            Self::Steps => "steps",
            Self::TimeMs => "milliseconds",
            Self::FallbackInputBytes => "bytes in one noscript",
            Self::FallbackNodes => "nodes in one noscript",
        }
    }
}

/// Limits on one parse. Each is off unless set, and using exactly the limit succeeds.
///
/// ```
/// use coppice_html::standard::{self, Budget, Budgets, ParseOptions, StandardError};
///
/// let options = ParseOptions::default().budgets(Budgets::untrusted().max_depth(4));
/// let error = standard::parse("<p>x", &options).unwrap_err();
/// assert!(matches!(error, StandardError::BudgetExceeded { budget: Budget::Depth, limit: 4, .. }));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[must_use]
pub struct Budgets([Option<u64>; Budget::COUNT]);

impl Budgets {
    /// Limits for input from strangers, far above any real page: 256 MiB of input, a depth of
    /// 10,000, and an [expansion](Budgets::max_expansion) of 16. Within them, time and memory are
    /// linear in the input.
    pub fn untrusted() -> Budgets {
        Budgets::default().max_input_bytes(256 << 20).max_depth(10_000).max_expansion(16)
    }

    /// The limit on `budget`, if there is one.
    pub fn limit(&self, budget: Budget) -> Option<u64> {
        self.0[budget as usize]
    }

    /// Bytes of input, with any byte order mark. A stream is checked as each chunk arrives.
    pub fn max_input_bytes(self, limit: u64) -> Self {
        self.with(Budget::InputBytes, limit)
    }

    /// Bytes of the input once decoded. The parser never takes more than 1 GiB.
    pub fn max_decoded_utf8_bytes(self, limit: u64) -> Self {
        self.with(Budget::DecodedUtf8Bytes, limit)
    }

    /// Nodes created, with the root, implied elements, copies, and those that were later dropped.
    /// A `template` is two nodes, and a fragment pays two more for its context.
    pub fn max_nodes(self, limit: u64) -> Self {
        self.with(Budget::Nodes, limit)
    }

    /// The deepest level that any node held. The root is level 1, and text is a level too.
    pub fn max_depth(self, limit: u64) -> Self {
        self.with(Budget::Depth, limit)
    }

    /// How many times larger than its input the tree may be.
    ///
    /// The Standard has the parser copy formatting elements and selected options, so a small input
    /// can describe a huge tree. At every point, the input read so far plus the markup of the
    /// copies made so far must fit in this many times that input, which counts as at least 64 KiB.
    /// A copy of a formatting element counts as at least its start tag in the source.
    pub fn max_expansion(self, factor: u64) -> Self {
        self.with(Budget::Expansion, factor)
    }

    /// Diagnostics.
    pub fn max_parse_errors(self, limit: u64) -> Self {
        self.with(Budget::ParseErrors, limit)
    }

    /// Attributes in one tag, duplicates included, and attributes that one element ends up with.
    pub fn max_attributes_per_element(self, limit: u64) -> Self {
        self.with(Budget::AttributesPerElement, limit)
    }

    /// Bytes of the decoded names and values in one tag, and on one element.
    pub fn max_attribute_bytes(self, limit: u64) -> Self {
        self.with(Budget::AttributeBytes, limit)
    }

    /// Events kept in a trace. It needs [`TraceMode::Events`](crate::standard::TraceMode::Events).
    pub fn max_trace_events(self, limit: u64) -> Self {
        self.with(Budget::TraceEvents, limit)
    }

    /// Bytes of the kept events as JSON. It needs [`TraceMode::Events`](crate::standard::TraceMode::Events).
    pub fn max_trace_bytes(self, limit: u64) -> Self {
        self.with(Budget::TraceBytes, limit)
    }

    /// Units of work: about one for each byte, token and node. The count is repeatable for one
    /// version of this library, and is reported only when this is set.
    pub fn max_steps(self, limit: u64) -> Self {
        self.with(Budget::Steps, limit)
    }

    /// Milliseconds since the call began, waiting for a stream included. Zero always fails.
    pub fn max_time_ms(self, limit: u64) -> Self {
        self.with(Budget::TimeMs, limit)
    }

    /// How much of a stream to search for a `meta` that names its encoding, if less than 16,384
    /// bytes. Parsing starts once the encoding is settled. Only streams take this.
    pub fn max_encoding_prescan_bytes(self, limit: u64) -> Self {
        self.with(Budget::EncodingPrescanBytes, limit)
    }

    /// The limits that still apply when a source is parsed again, as text and with no trace.
    pub(crate) fn for_splices(self) -> Self {
        [Budget::TraceEvents, Budget::TraceBytes, Budget::EncodingPrescanBytes]
            .into_iter()
            .fold(self, Budgets::without)
    }

    /// These limits without the one on `budget`.
    pub(crate) fn without(mut self, budget: Budget) -> Self {
        self.0[budget as usize] = None;
        self
    }

    pub(crate) fn with(mut self, budget: Budget, limit: u64) -> Self {
        self.0[budget as usize] = Some(limit);
        self
    }
}

impl fmt::Debug for Budgets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(Budget::ALL.iter().filter_map(|&budget| Some((budget, self.limit(budget)?))))
            .finish()
    }
}
