//! Parse errors: notes on bad markup, which never stop a parse.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::ByteRange;
use crate::provenance::{InsertionMode, ParseErrorId, TokenKind};
use crate::provenance::{Source, Span};
use crate::syntax::ends_name;

/// A parse error as the parser keeps it. Most are never looked at, so it holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParseError {
    pub(crate) span: ByteRange,
    pub(crate) id: ParseErrorId,
    /// For an unexpected token: the mode whose rule objected, and the token's type.
    objection: Option<(InsertionMode, TokenKind)>,
}

impl ParseError {
    pub(crate) fn named(id: ParseErrorId, span: ByteRange) -> ParseError {
        ParseError { span, id, objection: None }
    }

    pub(crate) fn unexpected(mode: InsertionMode, kind: TokenKind, span: ByteRange) -> ParseError {
        ParseError { span, id: ParseErrorId::UnexpectedToken, objection: Some((mode, kind)) }
    }

    pub(crate) fn at(self, span: ByteRange) -> ParseError {
        ParseError { span, ..self }
    }

    /// Whether this objects to the first token for not being a doctype.
    pub(crate) fn is_missing_doctype(self) -> bool {
        matches!(self.objection, Some((InsertionMode::Initial, _)))
    }

    /// Whether this error belongs to the source before `offset`.
    pub(crate) fn is_before(self, offset: u32) -> bool {
        // These two lie just after the reference that they are about.
        let trails = matches!(
            self.id,
            ParseErrorId::MissingSemicolonAfterCharacterReference
                | ParseErrorId::AbsenceOfDigitsInNumericCharacterReference
        );
        self.span.start < offset || (trails && self.span.start == offset)
    }

    pub(crate) fn describe(self, source: &Source) -> Diagnostic {
        let is_tag = matches!(self.objection, Some((_, TokenKind::StartTag | TokenKind::EndTag)));
        let tag_name = is_tag.then(|| name_of_tag(&source.slice(self.span.range())).into());
        Diagnostic {
            id: self.id,
            span: source.span(self.span.range()),
            objection: self.objection,
            tag_name,
            unclosed: Vec::new(),
            closes_element: false,
        }
    }
}

/// The name that the tokenizer gives the start or end tag spelled `tag`.
pub(crate) fn name_of_tag(tag: &str) -> String {
    let rest = tag[1..].trim_start_matches('/');
    let len = rest.bytes().position(ends_name).unwrap_or(rest.len());
    rest[..len].to_ascii_lowercase().replace('\0', "\u{FFFD}")
}

/// A place where the input breaks the rules of HTML. The parser recovers as a browser does.
///
/// `Display` gives the [message](Diagnostic::message).
///
/// ```
/// use coppice_html::Html;
/// use coppice_html::standard::ParseErrorId;
///
/// let page = Html::parse_standard("<!doctype html><p a a></i>")?;
/// let [repeated, stray] = page.diagnostics() else { panic!() };
/// assert_eq!((repeated.id(), repeated.span().bytes()), (ParseErrorId::DuplicateAttribute, 21..22));
/// assert_eq!(stray.message(), "unexpected-token: insertionMode=in-body tokenKind=end-tag tagName=i");
/// # Ok::<(), coppice_html::standard::StandardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    id: ParseErrorId,
    span: Span,
    objection: Option<(InsertionMode, TokenKind)>,
    tag_name: Option<Box<str>>,
    pub(crate) unclosed: Vec<UnclosedElement>,
    /// Whether it is about an end tag that did close its element, as in `<b><p></b>`.
    pub(crate) closes_element: bool,
}

/// A note on a [`Diagnostic`]: an element that needed an end tag, and was ended without one.
///
/// `Display` gives a sentence such as `<span> is still open`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnclosedElement {
    pub(crate) name: Box<str>,
    pub(crate) start_tag: Span,
}

impl UnclosedElement {
    /// The element's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its start tag is.
    pub fn start_tag(&self) -> Span {
        self.start_tag
    }
}

impl fmt::Display for UnclosedElement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}> is still open", self.name)
    }
}

impl Diagnostic {
    /// Which error this is.
    pub fn id(&self) -> ParseErrorId {
        self.id
    }

    /// The character that revealed the error, or the unexpected token. It is empty at the end of
    /// the input.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The id, followed for an unexpected token by the mode, the token's type and its name.
    pub fn message(&self) -> String {
        self.to_string()
    }

    /// For an unexpected token, the mode whose rule objected to it.
    pub fn insertion_mode(&self) -> Option<InsertionMode> {
        self.objection.map(|(mode, _)| mode)
    }

    /// For an unexpected token, its type.
    pub fn token_kind(&self) -> Option<TokenKind> {
        self.objection.map(|(_, kind)| kind)
    }

    /// For an unexpected tag, its name in lower case.
    pub fn tag_name(&self) -> Option<&str> {
        self.tag_name.as_deref()
    }

    /// The elements whose missing end tags made this token unexpected, innermost first.
    ///
    /// ```
    /// let page = coppice_html::Html::parse_standard("<!doctype html><div><span>a</div>")?;
    /// let [span] = page.diagnostics()[0].unclosed_elements() else { panic!() };
    /// assert_eq!((span.name(), span.start_tag().bytes()), ("span", 20..26));
    /// # Ok::<(), coppice_html::standard::StandardError>(())
    /// ```
    pub fn unclosed_elements(&self) -> &[UnclosedElement] {
        &self.unclosed
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id.as_str())?;
        if let Some((mode, kind)) = self.objection {
            write!(f, ": insertionMode={mode} tokenKind={kind}")?;
        }
        self.tag_name().map_or(Ok(()), |name| write!(f, " tagName={name}"))
    }
}

/// Writes `{code, parseErrorId, message, span: {start, end}}`, in UTF-16 offsets.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Diagnostic", 4)?;
        fields.serialize_field("code", "PARSER_ERROR")?;
        fields.serialize_field("parseErrorId", &self.id)?;
        fields.serialize_field("message", &self.message())?;
        fields.serialize_field("span", &self.span.utf16())?;
        fields.end()
    }
}

/// The address at which the HTML Standard explains the error `id`, or else parse errors in general.
///
/// ```
/// let url = coppice_html::standard::get_parse_error_spec_ref("eof-in-tag");
/// assert_eq!(url, "https://html.spec.whatwg.org/multipage/parsing.html#parse-error-eof-in-tag");
/// ```
pub fn get_parse_error_spec_ref(id: impl AsRef<str>) -> String {
    const PAGE: &str = "https://html.spec.whatwg.org/multipage/parsing.html";
    let mut named = ParseErrorId::ALL.iter().take_while(|id| **id != ParseErrorId::UnexpectedToken);
    match named.find(|known| known.as_str() == id.as_ref()) {
        None => format!("{PAGE}#parse-errors"),
        Some(id) => format!("{PAGE}#parse-error-{id}"),
    }
}

impl AsRef<str> for ParseErrorId {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}
