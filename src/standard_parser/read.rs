//! Running the parser over each kind of input.

use std::borrow::Cow;

use super::builder::TreeBuilder;
use super::encoding::{self, Encoding, Intake};
use super::meter::Meter;
use super::notes::Notes;
use super::options::Call;
use super::tokenizer::Tokenizer;
use super::trace::Tracer;
use super::{InputKind, ParseMetadata, ParseOptions, Trace};
use crate::data_model::FragmentContext;
use crate::limits::StandardError;
use crate::provenance::Reading;
use crate::tree::Buffer;

/// All that a parse produces. The count of code units in `metadata` is left to be filled in.
pub(crate) struct Outcome {
    pub(crate) reading: Reading,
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
    let mut builder = TreeBuilder::new(Tokenizer::new(source), options, meter);
    builder.tracer = tracer;
    if let Some(context) = context {
        builder.enter(context);
    }
    builder.run();
    finish(builder, (kind, encoding), context, options)
}

fn finish(
    mut builder: TreeBuilder<'_>,
    (kind, encoding): (InputKind, Encoding),
    context: Option<&FragmentContext>,
    options: &ParseOptions,
) -> Result<Outcome, StandardError> {
    builder.meter.status_now()?;
    let source = Buffer::from(&*builder.tokenizer.strings.source);
    let (root, records) = builder.freeze(&source);
    let trace =
        builder.tracer.take().and_then(|tracer| tracer.finish(records.len(), &mut builder.meter));
    builder.meter.status_now()?;
    let usage = builder.meter.usage();
    let notes = Notes::take(&mut builder, context, options);
    let reading = Reading::new(root, source, records).with_notes(notes);
    Ok(Outcome {
        reading,
        metadata: ParseMetadata::new(kind, usage.input_bytes, encoding, usage),
        trace,
    })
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
