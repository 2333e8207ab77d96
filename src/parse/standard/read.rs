//! Running the parser over each kind of input: a string, bytes, a stream, or part of a source.

use std::borrow::Cow;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::{LazyLock, OnceLock};

use super::builder::TreeBuilder;
use super::encoding::{self, Encoding, Intake};
use super::meter::Meter;
use super::options::Call;
use super::tokenizer::{Token, Tokenizer, has_stream_errors};
use super::trace::Tracer;
use super::{InputKind, ParseMetadata, ParseOptions, Trace};
use crate::parse::drafts::{Drafted, KeptNodes, Reader};
use crate::provenance::FragmentContext;
use crate::provenance::{ParseDetails, ParseErrors, ParsedSource, ParserState, Record};
use crate::tree::limits::{Budget, Budgets, StandardError};
use crate::tree::{Buffer, Node, Space};

/// All that a parse produces. The count of code units in `metadata` is left to be filled in.
pub(crate) struct Outcome {
    pub(crate) parsed: ParsedSource,
    pub(crate) metadata: ParseMetadata,
    pub(crate) trace: Option<Trace>,
}

/// Parses a document, or with a `context` a fragment.
pub(crate) fn text(
    source: &str,
    context: Option<&FragmentContext>,
    options: &ParseOptions,
) -> Result<Outcome, StandardError> {
    options.check(if context.is_some() { Call::Fragment } else { Call::Text })?;
    context.map_or(Ok(()), FragmentContext::check)?;
    let meter = admit(source.len(), options)?;
    whole(source.into(), (InputKind::Text, Encoding::ALREADY_DECODED), context, options, meter)
}

/// What a standard parse has found, besides its drafts.
pub(in crate::parse) struct Findings {
    pub(in crate::parse) copied_tags: Vec<usize>,
    pub(in crate::parse) details: ParseDetails,
    pub(in crate::parse) options: ParseOptions,
    /// Whether `details` has the errors for controls and noncharacters, which take a search of their own.
    is_inspected: bool,
}

/// [`text`] without a trace or metadata, and with all put off that can be.
pub(crate) fn drafted(
    source: &str,
    context: Option<&FragmentContext>,
    options: ParseOptions,
) -> Result<Drafted, StandardError> {
    options.check(if context.is_some() { Call::Fragment } else { Call::Text })?;
    context.map_or(Ok(()), FragmentContext::check)?;
    let mut meter = admit(source.len(), &options)?;
    meter.reach_decoded(source.len());
    let is_inspected =
        [Budget::ParseErrors, Budget::Steps].iter().any(|&it| options.budgets.limit(it).is_some());
    // Reading the copy leaves it in the cache, where the write-back wants it next.
    let buffer = Buffer::from(source);
    let tokenizer =
        if is_inspected { Tokenizer::new(&*buffer) } else { Tokenizer::uninspecting(&buffer) };
    let mut builder = run(tokenizer, context, &options, meter, None);
    builder.meter.status_now()?;
    let details = take_details(&mut builder, context, &options);
    let mut copied_tags = std::mem::take(&mut builder.copied_tags);
    copied_tags.sort_unstable();
    Ok(Drafted {
        drafts: builder.take_drafts(&buffer).into(),
        kept: KeptNodes::default(),
        depth: builder.meter.usage().max_depth,
        reader: Reader::Standard(Box::new(Findings {
            copied_tags,
            details,
            options,
            is_inspected,
        })),
    })
}

impl Findings {
    /// `parsed`, which is the tree that was built of `source`, with these findings.
    pub(in crate::parse) fn add_to(self, parsed: ParsedSource, source: Buffer) -> ParsedSource {
        let Findings { mut details, options, is_inspected, .. } = self;
        if !is_inspected {
            let settings = AssertUnwindSafe((details.context.clone(), options.clone()));
            // Their place among the other errors depends on the tokens, and few pages have any.
            let inspect = move || {
                let ((context, options), meter) =
                    (&*settings, Meter::start(&Budgets::default(), None));
                let again =
                    || run(Tokenizer::new(&*source), context.as_ref(), options, meter, None);
                has_stream_errors(&source).then(|| ParseErrors::new(again().errors))
            };
            details.inspection = Some(LazyLock::new(Box::new(inspect)));
        }
        parsed.with_details(details).skipping_mark(options.skips_mark)
    }
}

pub(crate) fn bytes(bytes: &[u8], options: &ParseOptions) -> Result<Outcome, StandardError> {
    options.check(Call::Bytes)?;
    let meter = admit(bytes.len(), options)?;
    let (source, encoding) = encoding::decode(bytes, options);
    whole(source, (InputKind::Bytes, encoding), None, options, meter)
}

fn admit(input_bytes: usize, options: &ParseOptions) -> Result<Meter, StandardError> {
    let mut meter = Meter::start(&options.budgets, options.signal.as_ref());
    meter.count_input(input_bytes);
    meter.status().map(|()| meter)
}

fn whole(
    source: Cow<'_, str>,
    (kind, encoding): (InputKind, Encoding),
    context: Option<&FragmentContext>,
    options: &ParseOptions,
    mut meter: Meter,
) -> Result<Outcome, StandardError> {
    meter.reach_decoded(source.len());
    meter.status()?;
    let tracer = Tracer::start(options, kind, encoding, &mut meter);
    let builder = run(Tokenizer::new(source), context, options, meter, tracer);
    finish(builder, (kind, encoding), context, options)
}

fn run<'a>(
    tokenizer: Tokenizer<'a>,
    context: Option<&FragmentContext>,
    options: &ParseOptions,
    meter: Meter,
    tracer: Option<Box<Tracer>>,
) -> TreeBuilder<'a> {
    let mut builder = TreeBuilder::new(tokenizer.skipping_mark(options.skips_mark), options, meter);
    builder.tracer = tracer;
    if let Some(context) = context {
        builder.enter(context);
    }
    builder.run();
    builder
}

fn finish(
    mut builder: TreeBuilder<'_>,
    (kind, encoding): (InputKind, Encoding),
    context: Option<&FragmentContext>,
    options: &ParseOptions,
) -> Result<Outcome, StandardError> {
    builder.meter.status_now()?;
    let source = Buffer::from(&*builder.tokenizer.strings.source);
    let details = take_details(&mut builder, context, options);
    let (root, records) = builder.take_drafts(&source).freeze(&KeptNodes::default());
    let trace =
        builder.tracer.take().and_then(|tracer| tracer.finish(records.len(), &mut builder.meter));
    builder.meter.status_now()?;
    let usage = builder.meter.usage();
    Ok(Outcome {
        parsed: ParsedSource::new(root, source, records)
            .with_details(details)
            .skipping_mark(options.skips_mark),
        metadata: ParseMetadata::new(kind, usage.input_bytes, encoding, usage),
        trace,
    })
}

fn take_details(
    builder: &mut TreeBuilder<'_>,
    context: Option<&FragmentContext>,
    options: &ParseOptions,
) -> ParseDetails {
    ParseDetails {
        budgets: options.budgets.for_splices(),
        spent: builder.meter.spent(),
        captures_spans: options.capture_spans,
        retains_source: options.retain_source,
        context: context.cloned(),
        document_mode: builder.document_mode,
        compares_formatting: builder.compares_formatting,
        repeats_root: builder.has_repeated_root(),
        merged_attributes: builder.merged_attributes(),
        errors: Some(ParseErrors::new(std::mem::take(&mut builder.errors))),
        inspection: None,
        diagnostics: OnceLock::new(),
    }
}

/// Refuses a text of `len` bytes if its length alone is past `budgets`.
pub(crate) fn check_length(len: usize, budgets: &Budgets) -> Result<(), StandardError> {
    let mut meter = Meter::start(budgets, None);
    meter.count_input(len);
    meter.reach_decoded(len);
    meter.status()
}

/// What [`part`] gives. Offsets are those of the part.
pub(crate) struct Part {
    pub(crate) root: Node,
    pub(crate) records: Vec<Record>,
    pub(crate) details: ParseDetails,
    /// The depth of the outermost open element whose earlier content the parser would have moved.
    pub(crate) first_disturbed: Option<usize>,
}

/// Parses part of the source whose `earlier` parse is described.
///
/// Unless the part begins the source, `start` has the namespaces of the open elements and the
/// parser's state, and `text` begins with a start tag for each of them.
pub(crate) fn part(
    text: &Buffer,
    start: Option<(Vec<Space>, ParserState)>,
    ends_source: bool,
    earlier: &ParseDetails,
    options: &ParseOptions,
) -> Result<Part, StandardError> {
    let meter = Meter::start(&options.budgets, None);
    let tokenizer = Tokenizer::new(&**text).skipping_mark(options.skips_mark && start.is_none());
    let mut builder = TreeBuilder::new(tokenizer, options, meter);
    builder.tokenizer.ended = ends_source;
    if let Some(context) = &earlier.context {
        builder.enter(context);
    }
    let reopened = start.map(|(open, state)| {
        builder.document_mode = earlier.document_mode;
        builder.reopen(&open, state)
    });
    builder.run();
    builder.meter.status_now()?;
    let first_disturbed = reopened.and_then(|reopened| builder.first_disturbed(&reopened));
    let details = take_details(&mut builder, earlier.context.as_ref(), options);
    let (root, records) = builder.take_drafts(text).freeze(&KeptNodes::default());
    Ok(Part { root, records, details, first_disturbed })
}

/// What [`start_tag`] gives.
pub(crate) struct StartTagToken {
    pub(crate) len: usize,
    /// From each name through its closing quote. A repeated name is left out.
    pub(crate) attributes: Vec<Range<usize>>,
    pub(crate) ends_in_slash: bool,
}

/// Tokenizes the start tag that `text` begins with; `None` unless there is a whole one.
pub(crate) fn start_tag(text: &str) -> Option<StartTagToken> {
    let mut tokenizer = Tokenizer::uninspecting(text);
    let lexeme = tokenizer.next(false, &mut Meter::start(&Budgets::default(), None))?;
    let Token::Start(tag) = lexeme.token else { return None };
    lexeme.text.is_empty().then(|| StartTagToken {
        len: lexeme.span.len(),
        attributes: tokenizer.attributes.iter().map(|own| own.span.range()).collect(),
        ends_in_slash: tag.self_closing,
    })
}

/// Whether `text` is one start tag, with just the attributes of `element`.
pub(crate) fn spells_attributes_of(text: &str, element: &Node) -> bool {
    let mut tokenizer = Tokenizer::uninspecting(text);
    let lexeme = tokenizer.next(false, &mut Meter::start(&Budgets::default(), None));
    let Tokenizer { strings, attributes, .. } = &tokenizer;
    let read =
        attributes.iter().map(|it| (strings.get(it.name), Some(strings.get(it.value)), None));
    lexeme.is_some_and(|it| matches!(it.token, Token::Start(_)) && it.span.len() == text.len())
        && read.eq(element.attributes().map(|it| (it.name(), it.value(), it.namespace())))
}

/// A parse that is given its bytes a chunk at a time.
pub(crate) struct Stream {
    pub(crate) options: ParseOptions,
    intake: Intake,
    encoding: Option<Encoding>,
    builder: TreeBuilder<'static>,
}

impl Stream {
    pub(crate) fn new(options: &ParseOptions) -> Result<Stream, StandardError> {
        options.check(Call::Stream)?;
        let builder = TreeBuilder::new(Tokenizer::default(), options, admit(0, options)?);
        Ok(Stream {
            options: options.clone(),
            intake: Intake::new(options),
            encoding: None,
            builder,
        })
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<(), StandardError> {
        self.take(chunk, false)
    }

    pub(crate) fn push_all(&mut self, reader: impl std::io::Read) -> Result<(), StandardError> {
        encoding::read_chunks(reader, |chunk| self.push(chunk))
    }

    pub(crate) fn finish(mut self) -> Result<Outcome, StandardError> {
        self.take(&[], true)?;
        finish(
            self.builder,
            (InputKind::Stream, self.encoding.unwrap_or(Encoding::ALREADY_DECODED)),
            None,
            &self.options,
        )
    }

    fn take(&mut self, chunk: &[u8], last: bool) -> Result<(), StandardError> {
        let TreeBuilder { tokenizer, meter, tracer, .. } = &mut self.builder;
        let Some(encoding) =
            self.intake.push(chunk, last, tokenizer.strings.source.to_mut(), meter)?
        else {
            return Ok(());
        };
        if self.encoding.replace(encoding).is_none() {
            *tracer = Tracer::start(&self.options, InputKind::Stream, encoding, meter);
        }
        tokenizer.ended = last;
        self.builder.run();
        self.builder.meter.status()
    }
}
