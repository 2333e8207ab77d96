//! The options of a parse, and which calls take which.

use std::fmt;
use std::sync::Arc;

use super::{TraceEvent, encoding};
use crate::provenance::ScriptingMode;
use crate::string_enum::string_enum;
use crate::tree::limits::{Budget, Budgets, ConfigurationReason, Signal, StandardError};

string_enum! {
    /// How much of a [`Trace`](super::Trace) to keep.
    #[derive(Default)]
    TraceMode {
        #[default]
        None = "none",
        /// Only counters.
        Summary = "summary",
        /// The counters and every event.
        Events = "events",
    }
}

pub(super) type TraceCallback = Arc<dyn Fn(&TraceEvent) + Send + Sync>;

/// How to parse. By default there are no spans, no source, no trace,
/// and the limits of [`Budgets::untrusted`].
///
/// A call that cannot use an option that is set, such as an encoding for a string, refuses it.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, ScriptingMode};
///
/// let options = ParseOptions::default().scripting_mode(ScriptingMode::Disabled).retain_source(true);
/// let parsed = standard::parse("<body><noscript><b>x</b></noscript>", &options)?;
/// assert!(parsed.html().walk().any(|node| node.has_name("b")));
/// assert!(parsed.source_text().is_some());
/// # Ok::<(), standard::StandardError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ParseOptions {
    pub(super) capture_spans: bool,
    pub(super) retain_source: bool,
    pub(super) scripting_mode: ScriptingMode,
    pub(super) trace: TraceMode,
    pub(super) on_trace_event: Option<TraceCallback>,
    pub(super) budgets: Budgets,
    /// Whether the caller set the budgets. A call refuses only such a one that it cannot use.
    has_given_budgets: bool,
    /// See [`ParsedSource::skips_mark`](crate::provenance::ParsedSource::skips_mark).
    pub(super) skips_mark: bool,
    pub(super) signal: Option<Signal>,
    pub(super) transport_encoding: Option<String>,
    pub(super) default_encoding: Option<String>,
}

impl Default for ParseOptions {
    fn default() -> ParseOptions {
        ParseOptions {
            capture_spans: false,
            retain_source: false,
            scripting_mode: ScriptingMode::default(),
            trace: TraceMode::default(),
            on_trace_event: None,
            budgets: Budgets::untrusted(),
            has_given_budgets: false,
            skips_mark: false,
            signal: None,
            transport_encoding: None,
            default_encoding: None,
        }
    }
}

/// The calls that take [`ParseOptions`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Call {
    Text,
    Fragment,
    Bytes,
    Stream,
    Tokens,
}

impl ParseOptions {
    /// The options of [`Html::parse_standard`](crate::Html::parse_standard): spans, the source,
    /// and [`Budgets::untrusted`].
    pub fn untrusted() -> ParseOptions {
        ParseOptions::default().capture_spans(true).retain_source(true)
    }

    /// Whether nodes and attributes get spans. Diagnostics always do.
    pub fn capture_spans(self, capture_spans: bool) -> Self {
        Self { capture_spans, ..self }
    }

    /// Whether the result keeps its decoded source, which patches and
    /// [`Html::to_source`](crate::Html::to_source) need.
    pub fn retain_source(self, retain_source: bool) -> Self {
        Self { retain_source, ..self }
    }

    /// How `noscript` is read.
    pub fn scripting_mode(self, scripting_mode: ScriptingMode) -> Self {
        Self { scripting_mode, ..self }
    }

    /// How much of a trace to keep.
    pub fn trace(self, trace: TraceMode) -> Self {
        Self { trace, ..self }
    }

    /// Calls `callback` with each trace event as it happens, whatever the trace mode.
    pub fn on_trace_event(self, callback: impl Fn(&TraceEvent) + Send + Sync + 'static) -> Self {
        Self { on_trace_event: Some(Arc::new(callback)), ..self }
    }

    /// The limits, in place of the default ones. `Budgets::default()` has none.
    pub fn budgets(self, budgets: Budgets) -> Self {
        Self { budgets, has_given_budgets: true, ..self }
    }

    pub(crate) fn skipping_mark(self, skips_mark: bool) -> Self {
        Self { skips_mark, ..self }
    }

    /// A signal that cancels the parse.
    pub fn signal(self, signal: Signal) -> Self {
        Self { signal: Some(signal), ..self }
    }

    /// The encoding that the transport names, such as the `charset` of a `Content-Type` header.
    /// Only a byte order mark overrides it. A label that is not known is skipped, as in a browser.
    pub fn transport_encoding(self, label: impl Into<String>) -> Self {
        Self { transport_encoding: Some(label.into()), ..self }
    }

    /// The encoding to assume when nothing declares one, in place of windows-1252.
    pub fn default_encoding(self, label: impl Into<String>) -> Self {
        Self { default_encoding: Some(label.into()), ..self }
    }

    pub(super) fn check(&self, call: Call) -> Result<(), StandardError> {
        let limited = |budget| self.has_given_budgets && self.budgets.limit(budget).is_some();
        let decodes = !matches!(call, Call::Text | Call::Fragment);
        let streams = matches!(call, Call::Stream | Call::Tokens);
        let builds = call != Call::Tokens;
        let unusable = [
            ("transportEncodingLabel", self.transport_encoding.is_some() && !decodes),
            ("defaultEncoding", self.default_encoding.is_some() && !decodes),
            ("budgets.maxEncodingPrescanBytes", limited(Budget::EncodingPrescanBytes) && !streams),
            ("sourceRetention", self.retain_source && !builds),
            ("captureSpans", self.capture_spans && !builds),
            ("scriptingMode", self.scripting_mode != ScriptingMode::default() && !builds),
            ("trace", self.trace != TraceMode::None && !builds),
            ("onTraceEvent", self.on_trace_event.is_some() && !builds),
            ("budgets.maxNodes", limited(Budget::Nodes) && !builds),
            ("budgets.maxDepth", limited(Budget::Depth) && !builds),
            ("budgets.maxExpansion", limited(Budget::Expansion) && !builds),
            ("budgets.maxTraceEvents", limited(Budget::TraceEvents) && !builds),
            ("budgets.maxTraceBytes", limited(Budget::TraceBytes) && !builds),
        ];
        if let Some((option, _)) = unusable.into_iter().find(|&(_, unusable)| unusable) {
            let expected = "it to be left unset, since this call cannot use it";
            return Err(StandardError::configuration(
                ConfigurationReason::UnknownOption,
                option,
                expected,
            ));
        }
        let trace_budget =
            [Budget::TraceEvents, Budget::TraceBytes].into_iter().find(|&budget| limited(budget));
        if let Some(budget) = trace_budget.filter(|_| self.trace != TraceMode::Events) {
            let (option, expected) =
                (format!("budgets.{budget}"), "the trace mode `events` along with it");
            return Err(StandardError::configuration(
                ConfigurationReason::ConflictingOptions,
                option,
                expected,
            ));
        }
        if self.transport_encoding.as_ref().is_some_and(|label| label.trim().is_empty()) {
            return Err(StandardError::invalid_value(
                "transportEncodingLabel",
                "a label that is not blank",
            ));
        }
        if self.default_encoding.as_ref().is_some_and(|label| encoding::for_label(label).is_none())
        {
            return Err(StandardError::invalid_value(
                "defaultEncoding",
                "a label from the Encoding Standard, such as `utf-8`",
            ));
        }
        Ok(())
    }
}

impl fmt::Debug for ParseOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParseOptions")
            .field("capture_spans", &self.capture_spans)
            .field("retain_source", &self.retain_source)
            .field("scripting_mode", &self.scripting_mode)
            .field("trace", &self.trace)
            .field("budgets", &self.budgets)
            .field("signal", &self.signal)
            .field("transport_encoding", &self.transport_encoding)
            .field("default_encoding", &self.default_encoding)
            .finish_non_exhaustive()
    }
}
