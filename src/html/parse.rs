//! The calls that run the standard parser.

use std::fmt;
use std::io::Read;

use super::Html;
use super::parsed::{ParsedDocument, ParsedFragment};
use crate::parse::reparse;
use crate::parse::standard::{ParseOptions, read};
use crate::provenance::Diagnostic;
use crate::provenance::FragmentContext;
use crate::tree::limits::StandardError;

impl Html {
    /// Parses a document as a browser would, with spans, its source, and limits for untrusted
    /// input. A leading U+FEFF is a byte order mark: it stays in the source, and makes no node. It
    /// takes linear time.
    ///
    /// ```
    /// let page = coppice_html::Html::parse_standard("<table><td>a")?;
    /// assert!(page.walk().any(|node| node.has_name("tbody")));
    /// # Ok::<(), coppice_html::standard::StandardError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is past [`Budgets::untrusted`](crate::standard::Budgets::untrusted), which no
    /// real page is. For other limits, call [`standard::parse`](crate::standard::parse).
    pub fn parse_standard(source: impl AsRef<str>) -> Result<Html, StandardError> {
        Html::parse_standard_in(source.as_ref(), None, ParseOptions::untrusted())
    }

    /// [`Html::parse_standard`] with other `options`, and of a fragment if there is a `context`.
    pub(crate) fn parse_standard_in(
        source: &str,
        context: Option<&FragmentContext>,
        options: ParseOptions,
    ) -> Result<Html, StandardError> {
        let options = options.capture_spans(true).retain_source(true).skipping_mark(true);
        Ok(Html::from_drafted(read::drafted(source, context, options)?))
    }

    /// The standard parser's errors in the source that this version was parsed or last spliced
    /// from, in the order found. The lenient parser reports only those of a template or of XML.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.provenance().parsed().map_or(&[], reparse::diagnostics)
    }
}

/// Parses a document from a string. A leading U+FEFF is text.
///
/// Time and memory are linear in the input and the tree, but by the Standard's rules the tree can
/// be far larger than the input. The default budgets refuse that.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions};
///
/// let parsed = standard::parse("<p>a<p>b", &ParseOptions::default())?;
/// assert_eq!(parsed.html().walk().filter(|node| node.has_name("p")).count(), 2);
/// # Ok::<(), standard::StandardError>(())
/// ```
///
/// # Errors
///
/// If an option does not apply, a budget is exceeded, or the signal fires.
pub fn parse(
    source: impl AsRef<str>,
    options: &ParseOptions,
) -> Result<ParsedDocument, StandardError> {
    read::text(source.as_ref(), None, options).map(ParsedDocument::new)
}

/// Parses a document from bytes, in their [declared encoding](crate::standard::declared_encoding),
/// or else in the [default one](ParseOptions::default_encoding). Bytes that cannot be decoded
/// become U+FFFD.
///
/// # Errors
///
/// As for [`parse`].
pub fn parse_bytes(
    bytes: impl AsRef<[u8]>,
    options: &ParseOptions,
) -> Result<ParsedDocument, StandardError> {
    read::bytes(bytes.as_ref(), options).map(ParsedDocument::new)
}

/// Parses a document like [`parse_bytes`], as it is read. A failure ends the reading.
///
/// The time limit and the signal are looked at whenever `reader` returns, and cannot interrupt it.
///
/// # Errors
///
/// As for [`parse`], or if `reader` fails.
pub fn parse_stream(
    reader: impl Read,
    options: &ParseOptions,
) -> Result<ParsedDocument, StandardError> {
    let mut parser = StreamParser::new(options)?;
    parser.0.push_all(reader)?;
    parser.finish()
}

/// Parses the content of the element `context`, as setting its `innerHTML` does.
///
/// # Errors
///
/// As for [`parse`], or if `context` has a name or a namespace that no element could have.
pub fn parse_fragment(
    source: impl AsRef<str>,
    context: &FragmentContext,
    options: &ParseOptions,
) -> Result<ParsedFragment, StandardError> {
    read::text(source.as_ref(), Some(context), options)
        .map(|outcome| ParsedFragment::new(outcome, context))
}

/// A parse that is fed its bytes, for callers that read asynchronously. It is `Send`.
///
/// The result does not depend on how the bytes were split.
///
/// ```
/// use coppice_html::standard::{ParseOptions, StreamParser};
///
/// let mut parser = StreamParser::new(&ParseOptions::untrusted().transport_encoding("utf-8"))?;
/// for chunk in [&b"<p>caf\xC3"[..], b"\xA9</", b"p>"] {
///     parser.push(chunk)?;
/// }
/// assert_eq!(parser.finish()?.html().to_text(), "café");
/// # Ok::<(), coppice_html::standard::StandardError>(())
/// ```
pub struct StreamParser(Box<read::Stream>);

impl StreamParser {
    /// Begins a parse, and starts the clock of its time limit.
    ///
    /// # Errors
    ///
    /// If an option is not valid, or the signal has fired.
    pub fn new(options: &ParseOptions) -> Result<StreamParser, StandardError> {
        read::Stream::new(options).map(|stream| StreamParser(Box::new(stream)))
    }

    /// Takes the next bytes, and parses what it can.
    ///
    /// # Errors
    ///
    /// If a budget is exceeded or the signal has fired. Every later call fails in the same way.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> Result<(), StandardError> {
        self.0.push(chunk.as_ref())
    }

    /// Ends the input.
    ///
    /// # Errors
    ///
    /// As for [`StreamParser::push`].
    pub fn finish(self) -> Result<ParsedDocument, StandardError> {
        self.0.finish().map(ParsedDocument::new)
    }
}

impl fmt::Debug for StreamParser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamParser").field("options", &self.0.options).finish_non_exhaustive()
    }
}
