//! The tokenizer: <https://html.spec.whatwg.org/multipage/parsing.html#tokenization>.
//!
//! The Standard reads one character at a time through some eighty states. This reads one
//! construct at a time, finds the end of each run with a vector search, and copies a string only
//! when its value differs from its spelling. The tokens and errors are the Standard's.
//!
//! No state is kept inside a token. When a stream's input runs out in the middle of one, what was
//! read is forgotten and read again later, so the result cannot depend on how input was split.

mod comment;
#[cfg(test)]
mod conformance;
mod doctype;
mod input_stream;
mod plain;
mod reference;
mod tag;
mod text;
mod token;

use std::borrow::Cow;

pub(crate) use input_stream::has_stream_errors;
pub(crate) use plain::TagLexeme;
pub(crate) use reference::push_reference;
pub(crate) use token::{Text, Token};

use super::meter::Meter;
pub(crate) use crate::parse::drafts::{Attribute, Doctype, Piece, Strings, TagToken};
use crate::provenance::ParseErrorId;
use crate::provenance::{ByteRange, ParseError};
use crate::syntax::is_space;
use crate::tree::limits::Budget;

/// The states in which the tokenizer can rest between tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum State {
    #[default]
    Data,
    Rcdata,
    Rawtext,
    ScriptData,
    Plaintext,
    CdataSection,
}

/// A token and the text before it, which is often empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub(crate) text: Text,
    pub(crate) token: Token,
    pub(crate) span: ByteRange,
}

impl Default for Lexeme {
    fn default() -> Lexeme {
        Lexeme { text: Text::default(), token: Token::Gap, span: ByteRange::default() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tokenizer<'a> {
    pub(crate) strings: Strings<'a>,
    /// The attributes of every start tag so far.
    pub(crate) attributes: Vec<Attribute>,
    /// The errors of the last lexeme, in the order found.
    pub(crate) errors: Vec<ParseError>,
    pub(crate) state: State,
    /// The name of the end tag that ends RCDATA, raw text or script data.
    pub(crate) end_tag_name: &'static str,
    /// Whether the source is complete.
    pub(crate) ended: bool,
    at: usize,
    /// The source holds no unreported error of the input stream before this offset.
    inspected: usize,
    /// The length that an incomplete source must reach before it is worth reading again.
    retry_at: usize,
}

impl<'a> Tokenizer<'a> {
    /// A tokenizer for the whole of an input.
    pub(crate) fn new(source: impl Into<Cow<'a, str>>) -> Self {
        let strings = Strings { source: source.into(), decoded: String::new() };
        Self { strings, ended: true, ..Self::default() }
    }

    /// Passes over a leading byte order mark, if the parse `skips_mark`.
    pub(crate) fn skipping_mark(self, skips_mark: bool) -> Self {
        Tokenizer { at: crate::syntax::content_start(&self.strings.source, skips_mark), ..self }
    }

    /// Like [`Tokenizer::new`], but it does not search ahead for controls and noncharacters.
    pub(crate) fn uninspecting(source: &'a str) -> Self {
        Tokenizer { inspected: usize::MAX, ..Tokenizer::new(source) }
    }

    /// The offset of the next lexeme.
    #[inline]
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    #[inline]
    pub(crate) fn attributes_of(&self, tag: &TagToken) -> &[Attribute] {
        &self.attributes[tag.attributes.range()]
    }

    /// The next lexeme, or `None` if more input is needed. `foreign` says whether the adjusted
    /// current node is outside the HTML namespace, where CDATA sections exist.
    pub(crate) fn next(&mut self, foreign: bool, meter: &mut Meter) -> Option<Lexeme> {
        let mut lexeme = Lexeme::default();
        self.read_into(&mut lexeme, foreign, meter).then_some(lexeme)
    }

    /// [`Tokenizer::next`], in place. Copying a token right after its fields were written stalls the
    /// processor, and returning one copies it at each level.
    pub(crate) fn read_into(
        &mut self,
        lexeme: &mut Lexeme,
        foreign: bool,
        meter: &mut Meter,
    ) -> bool {
        let source: &str = &self.strings.source;
        if !self.ended && source.len() < self.retry_at {
            return false;
        }
        self.errors.clear();
        let marks = (self.strings.decoded.len(), self.attributes.len());
        let mut scanner = Scanner {
            source,
            bytes: source.as_bytes(),
            at: self.at,
            inspected: self.inspected,
            state: self.state,
            ended: self.ended,
            attributes_begun: 0,
            attribute_bytes: 0,
            decoded: &mut self.strings.decoded,
            attributes: &mut self.attributes,
            errors: &mut self.errors,
            meter,
        };
        scanner.lexeme(lexeme, self.end_tag_name, foreign);
        let Scanner { at, inspected, state, attributes_begun, attribute_bytes, .. } = scanner;

        // No lookahead reaches past a `>`, so only the end of input can have misled the scan.
        let settled = matches!(lexeme.token, Token::Start(_) | Token::End(_)) || at < source.len();
        if !settled && !self.ended {
            // Waiting until the unfinished part is half as long again keeps rereading linear.
            let unfinished = source.len() - self.at;
            self.retry_at = source.len() + 1 + unfinished.saturating_sub(256) / 2;
            self.strings.decoded.truncate(marks.0);
            self.attributes.truncate(marks.1);
            meter.foresee_steps(unfinished);
            return false;
        }
        meter.count_attributes(attributes_begun, attribute_bytes);
        meter.step(at - self.at + 1);
        (self.at, self.inspected, self.state) = (at, inspected, state);
        true
    }
}

/// The reading of one lexeme.
struct Scanner<'s> {
    source: &'s str,
    bytes: &'s [u8],
    at: usize,
    inspected: usize,
    state: State,
    ended: bool,
    attributes_begun: usize,
    attribute_bytes: usize,
    decoded: &'s mut String,
    attributes: &'s mut Vec<Attribute>,
    errors: &'s mut Vec<ParseError>,
    meter: &'s mut Meter,
}

/// How many errors the end of an incomplete input can cause that the whole input would not.
const DOUBTFUL_ERRORS: usize = 4;

impl Scanner<'_> {
    #[inline]
    fn lexeme(&mut self, lexeme: &mut Lexeme, end_tag_name: &str, foreign: bool) {
        let Lexeme { text, token, span } = lexeme;
        *text = match self.state {
            State::Data => self.data(),
            State::Rcdata => self.rcdata(end_tag_name),
            State::Rawtext => self.rawtext(end_tag_name),
            State::ScriptData => self.script_data(end_tag_name),
            State::Plaintext => self.rawtext(""),
            State::CdataSection => self.cdata_section(),
        };
        let start = self.at;
        match self.peek() {
            Some(b'<') => self.markup(token, !text.is_empty(), foreign),
            Some(b']') => {
                self.at += "]]>".len();
                self.state = State::Data;
                *token = Token::Gap;
            }
            Some(_) => {
                self.at += 1;
                *token = Token::Null;
            }
            None => *token = Token::Eof,
        }
        self.inspect_before(self.at);
        let start = if matches!(token, Token::Eof) { self.at } else { start };
        *span = ByteRange::new(start, self.at);
    }

    /// Reads what begins at a `<` that is not text.
    #[inline]
    fn markup(&mut self, token: &mut Token, after_text: bool, foreign: bool) {
        self.state = State::Data;
        match self.bytes[self.at + 1] {
            b'/' => {
                self.at += 2;
                self.end_tag_open(token);
            }
            // The text may yet change the current node, which decides what this is.
            b'!' if after_text && self.bytes[self.at..].starts_with(b"<![CDATA[") => {
                *token = Token::Gap
            }
            b'!' => {
                self.at += 2;
                *token = self.markup_declaration(foreign);
            }
            b'?' => {
                self.at += 2;
                *token = self.processing_instruction();
            }
            _ => {
                self.at += 1;
                self.start_tag(token);
            }
        }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline]
    fn skip_space(&mut self) {
        while self.peek().is_some_and(is_space) {
            self.at += 1;
        }
    }

    /// Consumes `word` if it comes next, in any ASCII case.
    fn eat_keyword(&mut self, word: &str) -> bool {
        let next = self.bytes.get(self.at..self.at + word.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Reports an error that the next character reveals.
    #[cold]
    fn error(&mut self, id: ParseErrorId) {
        self.error_at(id, self.at);
    }

    /// Reports an error that the character at `at`, or the end of input, reveals.
    #[cold]
    fn error_at(&mut self, id: ParseErrorId, at: usize) {
        let rest = &self.source[at..];
        let len = if rest.starts_with("\r\n") {
            2
        } else {
            rest.chars().next().map_or(0, char::len_utf8)
        };
        self.inspect_before(at + len);
        self.record(id, ByteRange::new(at, at + len));
    }

    fn record(&mut self, id: ParseErrorId, span: ByteRange) {
        if self.meter.has_failed() {
            return;
        }
        self.errors.push(ParseError::named(id, span));
        // The exact count is the tree builder's. This only stops one token from hoarding errors.
        let certain = self.errors.len().saturating_sub(DOUBTFUL_ERRORS);
        self.meter.check(Budget::ParseErrors, certain);
        self.meter.tick();
    }
}
