//! A record of what the parser did, for those who want to know why a tree came out as it did.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use super::meter::Meter;
use super::options::TraceCallback;
use super::{Encoding, InputKind, ParseOptions, TraceMode};
use crate::provenance::{ByteRange, ParseError, name_of_tag};
use crate::provenance::{InsertionMode, ParseErrorId, TokenKind};
use crate::tree::limits::Budget;

/// The trace of one parse.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, TraceMode};
///
/// let parsed = standard::parse("<p>x", &ParseOptions::default().trace(TraceMode::Events))?;
/// let trace = parsed.trace().unwrap();
/// assert_eq!(trace.summary.token_count, 3);
/// assert_eq!(trace.events.as_ref().unwrap()[0].detail.kind(), "decode");
/// # Ok::<(), standard::StandardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// `Summary` or `Events`.
    pub mode: TraceMode,
    /// The counters, which are the same in both modes.
    pub summary: TraceSummary,
    /// The events in order, in the mode `Events`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<TraceEvent>>,
}

/// The counters of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TraceSummary {
    /// Tokens, with adjacent text counted once and the end of input counted.
    pub token_count: usize,
    /// Nodes in the finished tree, with the root.
    pub node_count: usize,
    /// The deepest level that any node held.
    pub max_depth: usize,
    /// Diagnostics.
    pub parse_error_count: usize,
    /// The encoding, as in the `decode` event.
    pub encoding: TraceEncoding,
    /// Bytes of input.
    pub input_bytes: usize,
    /// Bytes of the decoded input.
    pub decoded_utf8_bytes: usize,
    /// For a stream, the bytes read.
    pub bytes_read: Option<usize>,
    /// For a stream, the bytes that it took to settle the encoding.
    pub encoding_prescan_bytes: Option<usize>,
    /// For a stream, the most that it could have taken.
    pub encoding_prescan_limit_bytes: Option<usize>,
    /// Events produced.
    pub event_count: usize,
    /// Their size as compact JSON.
    pub event_utf8_bytes: usize,
    /// The [kinds](TraceDetail::kind) among them, sorted.
    pub event_kinds: Vec<&'static str>,
}

/// The encoding in a [`TraceSummary`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceEncoding {
    /// Its name; `utf-8` for text.
    pub name: String,
    /// How it was chosen; `input` for text.
    pub source: &'static str,
}

/// One event of a trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceEvent {
    /// Its number, from 1.
    pub seq: usize,
    /// What happened.
    #[serde(flatten)]
    pub detail: TraceDetail,
}

/// What a [`TraceEvent`] reports. Offsets are in UTF-16 code units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum TraceDetail {
    /// The encoding is settled.
    #[non_exhaustive]
    Decode {
        /// `input` for text, and otherwise `sniff`.
        source: &'static str,
        /// The encoding's name; `utf-8` for text.
        encoding: String,
        /// How it was chosen; `input` for text.
        sniff_source: &'static str,
    },
    /// The insertion mode changed.
    #[non_exhaustive]
    InsertionModeTransition {
        /// The mode before.
        from_mode: InsertionMode,
        /// The mode after.
        to_mode: InsertionMode,
        /// The token being handled.
        token_context: TokenContext,
    },
    /// A diagnostic was found.
    #[non_exhaustive]
    ParseError {
        /// Which error it is.
        parse_error_id: ParseErrorId,
        /// Where its span starts.
        start_offset: usize,
        /// Where its span ends.
        end_offset: usize,
    },
    /// A stream ended.
    #[non_exhaustive]
    Stream {
        /// Its length.
        bytes_read: usize,
        /// The bytes that it took to settle the encoding.
        encoding_prescan_bytes: usize,
        /// The most that it could have taken.
        encoding_prescan_limit_bytes: usize,
    },
    /// All tokens have been handled.
    #[non_exhaustive]
    Token {
        /// How many, with adjacent text counted once and the end of input counted.
        count: usize,
    },
    /// The tree is finished.
    #[serde(rename = "tree-mutation")]
    #[non_exhaustive]
    TreeMutation {
        /// Its nodes, with the root.
        node_count: usize,
        /// Its diagnostics.
        error_count: usize,
    },
    /// The final use of a budget.
    #[non_exhaustive]
    Budget {
        /// Which budget.
        budget: Budget,
        /// Its limit, if it had one.
        limit: Option<u64>,
        /// How much was used.
        actual: u64,
        /// Always `ok`, since an overrun fails the parse.
        status: &'static str,
    },
}

impl TraceDetail {
    /// The `kind` that the event has in JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Decode { .. } => "decode",
            Self::InsertionModeTransition { .. } => "insertionModeTransition",
            Self::ParseError { .. } => "parseError",
            Self::Stream { .. } => "stream",
            Self::Token { .. } => "token",
            Self::TreeMutation { .. } => "tree-mutation",
            Self::Budget { .. } => "budget",
        }
    }
}

/// The token that caused a change of insertion mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TokenContext {
    /// Its type.
    #[serde(rename = "type")]
    pub kind: TokenKind,
    /// Its name, if it is a tag.
    pub tag_name: Option<String>,
    /// Where it starts, in UTF-16 code units.
    pub start_offset: usize,
    /// Where it ends.
    pub end_offset: usize,
}

/// A trace being written.
pub(super) struct Tracer {
    mode: TraceMode,
    callback: Option<TraceCallback>,
    input: InputKind,
    encoding: TraceEncoding,
    events: Vec<TraceEvent>,
    kinds: BTreeSet<&'static str>,
    tokens: usize,
    in_text: bool,
    /// The last span that was converted, in bytes and in UTF-16. The next is seldom far off.
    last: (ByteRange, Range<usize>),
}

impl Tracer {
    /// Begins a trace, if `options` ask for one.
    pub(super) fn start(
        options: &ParseOptions,
        input: InputKind,
        encoding: Encoding,
        meter: &mut Meter,
    ) -> Option<Box<Tracer>> {
        if options.trace == TraceMode::None && options.on_trace_event.is_none() {
            return None;
        }
        let (source, name, sniff_source) = match encoding.name() {
            Some(name) => ("sniff", name, encoding.source().as_str()),
            None => ("input", "utf-8".into(), "input"),
        };
        let mut tracer = Box::new(Tracer {
            mode: options.trace,
            callback: options.on_trace_event.clone(),
            input,
            encoding: TraceEncoding { name: name.clone(), source: sniff_source },
            events: Vec::new(),
            kinds: BTreeSet::new(),
            tokens: 0,
            in_text: false,
            last: Default::default(),
        });
        tracer.emit(TraceDetail::Decode { source, encoding: name, sniff_source }, meter);
        if input == InputKind::Text {
            tracer.budget(Budget::InputBytes, meter.usage.input_bytes as u64, meter);
        }
        Some(tracer)
    }

    pub(super) fn token(&mut self, kind: TokenKind) {
        let is_text = kind == TokenKind::Character;
        self.tokens += usize::from(!(is_text && self.in_text));
        self.in_text = is_text;
    }

    pub(super) fn error(&mut self, error: ParseError, source: &str, meter: &mut Meter) {
        let Range { start: start_offset, end: end_offset } = self.utf16(error.span, source);
        self.emit(
            TraceDetail::ParseError { parse_error_id: error.id, start_offset, end_offset },
            meter,
        );
    }

    pub(super) fn transition(
        &mut self,
        (from_mode, to_mode): (InsertionMode, InsertionMode),
        (kind, span): (TokenKind, ByteRange),
        source: &str,
        meter: &mut Meter,
    ) {
        let tag_name = matches!(kind, TokenKind::StartTag | TokenKind::EndTag)
            .then(|| name_of_tag(&source[span.range()]));
        let Range { start: start_offset, end: end_offset } = self.utf16(span, source);
        let token_context = TokenContext { kind, tag_name, start_offset, end_offset };
        self.emit(
            TraceDetail::InsertionModeTransition { from_mode, to_mode, token_context },
            meter,
        );
    }

    pub(super) fn finish(mut self, node_count: usize, meter: &mut Meter) -> Option<Trace> {
        let usage = meter.usage();
        let stream = (self.input == InputKind::Stream)
            .then(|| super::encoding::prescan_window(meter.budgets()));
        if let Some(encoding_prescan_limit_bytes) = stream {
            let (bytes_read, encoding_prescan_bytes) =
                (usage.input_bytes, usage.encoding_prescan_bytes);
            self.emit(
                TraceDetail::Stream {
                    bytes_read,
                    encoding_prescan_bytes,
                    encoding_prescan_limit_bytes,
                },
                meter,
            );
        }
        if self.input != InputKind::Text {
            self.budget(Budget::InputBytes, usage.input_bytes as u64, meter);
        }
        self.emit(TraceDetail::Token { count: self.tokens }, meter);
        self.emit(TraceDetail::TreeMutation { node_count, error_count: usage.parse_errors }, meter);
        self.budget(Budget::Nodes, usage.nodes as u64, meter);
        self.budget(Budget::Depth, usage.max_depth as u64, meter);
        if let Some(steps) = usage.steps {
            self.budget(Budget::Steps, steps, meter);
        }
        let summary = TraceSummary {
            token_count: self.tokens,
            node_count,
            max_depth: usage.max_depth,
            parse_error_count: usage.parse_errors,
            encoding: self.encoding,
            input_bytes: usage.input_bytes,
            decoded_utf8_bytes: usage.decoded_utf8_bytes,
            bytes_read: stream.map(|_| usage.input_bytes),
            encoding_prescan_bytes: stream.map(|_| usage.encoding_prescan_bytes),
            encoding_prescan_limit_bytes: stream,
            event_count: meter.usage.trace_events,
            event_utf8_bytes: meter.usage.trace_utf8_bytes,
            event_kinds: self.kinds.into_iter().collect(),
        };
        let events = (self.mode == TraceMode::Events).then_some(self.events);
        (self.mode != TraceMode::None).then_some(Trace { mode: self.mode, summary, events })
    }

    fn budget(&mut self, budget: Budget, actual: u64, meter: &mut Meter) {
        self.emit(
            TraceDetail::Budget {
                budget,
                limit: meter.budgets().limit(budget),
                actual,
                status: "ok",
            },
            meter,
        );
    }

    fn emit(&mut self, detail: TraceDetail, meter: &mut Meter) {
        meter.usage.trace_events += 1;
        let event = TraceEvent { seq: meter.usage.trace_events, detail };
        if self.mode != TraceMode::None {
            meter.usage.trace_utf8_bytes += serde_json::to_vec(&event).map_or(0, |json| json.len());
        }
        meter.check(Budget::TraceEvents, meter.usage.trace_events);
        meter.check(Budget::TraceBytes, meter.usage.trace_utf8_bytes);
        if meter.has_failed() {
            return;
        }
        self.kinds.insert(event.detail.kind());
        if let Some(callback) = &self.callback {
            callback(&event);
            // The callback may have fired the signal, or used up the time.
            meter.check_progress();
        }
        if self.mode == TraceMode::Events {
            self.events.push(event);
        }
    }

    fn utf16(&mut self, span: ByteRange, source: &str) -> Range<usize> {
        let units = |from: u32, to: u32| source[from as usize..to as usize].encode_utf16().count();
        let (known, known_units) = &self.last;
        if span != *known {
            let start = match span.start < known.start {
                true => known_units.start - units(span.start, known.start),
                false => known_units.start + units(known.start, span.start),
            };
            self.last = (span, start..start + units(span.start, span.end));
        }
        self.last.1.clone()
    }
}
