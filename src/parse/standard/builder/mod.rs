//! Tree construction: <https://html.spec.whatwg.org/multipage/parsing.html#tree-construction>.
//!
//! The Standard's algorithm moves nodes about, so it runs on linked [drafts](crate::parse::drafts), which
//! are frozen into immutable nodes later. Each token costs amortized constant time apart from the nodes
//! that it makes, however deep the [`stack`] or long the [`formatting`] list. Most tokens need few of
//! the rules, and take the short way in [`orderly`].

mod adoption;
mod checkpoints;
mod class;
mod close;
mod finish;
mod formatting;
mod fragment;
mod insert;
mod modes;
mod orderly;
mod quirks;
#[cfg(test)]
mod scale;
mod select;
mod stack;

use class::Class;
pub(crate) use class::{attributes_matter, is_formatting, needs_end_tag};
use formatting::FormattingList;
use insert::Merged;
#[cfg(test)]
pub(in crate::parse) use scale::count_look;
use select::Selects;
use stack::{Name, Stack};

use super::ParseOptions;
use super::meter::Meter;
use super::tokenizer::{Lexeme, TagToken, Text, Token, Tokenizer};
use super::trace::Tracer;
use crate::parse::drafts::{Arena, DraftId};
use crate::provenance::InsertionMode as Mode;
use crate::provenance::{ByteRange, ParseError};
use crate::provenance::{DocumentMode, ParseErrorId, ScriptingMode, TokenKind};
use crate::syntax::{Tag, is_space};

/// The token being handled, as spans and diagnostics see it.
#[derive(Clone, Copy, Debug)]
struct Current {
    kind: TokenKind,
    span: ByteRange,
    name: Name,
    /// Whether it is a start tag that ends in `/>`, and no rule has yet allowed that.
    unacknowledged: bool,
}

impl Current {
    #[inline]
    fn new(kind: TokenKind, span: ByteRange) -> Current {
        Current { kind, span, name: Name::html(Tag::Other), unacknowledged: false }
    }

    #[inline]
    fn characters(span: ByteRange) -> Current {
        Current::new(TokenKind::Character, span)
    }
}

/// The element that a fragment is parsed for.
#[derive(Clone, Copy, Debug)]
struct Context {
    /// `Other` outside the HTML namespace.
    tag: Tag,
    class: Class,
}

pub(super) struct TreeBuilder<'a> {
    pub(super) tokenizer: Tokenizer<'a>,
    pub(super) meter: Meter,
    pub(super) tracer: Option<Box<Tracer>>,
    pub(super) errors: Vec<ParseError>,
    /// How many of the tokenizer's errors for this lexeme are in `errors`.
    errors_taken: usize,
    capture_spans: bool,

    arena: Arena,
    merged: Vec<Merged>,
    selects: Selects,
    stack: Stack,
    formatting: FormattingList,

    token: Current,
    mode: Mode,
    /// The mode whose rules are being applied, which may be borrowed.
    rule: Mode,
    original_mode: Mode,
    template_modes: Vec<Mode>,
    table_text: Vec<Text>,
    context: Option<Context>,
    head: Option<DraftId>,
    form: Option<DraftId>,
    pub(super) document_mode: DocumentMode,
    scripting: bool,
    frameset_ok: bool,
    foster_parenting: bool,
    /// Whether an LF that comes next is dropped, as after `<pre>`.
    skip_newline: bool,
    /// Whether a comment lies after the body, so that later content may come before it in the tree.
    commented_after_body: bool,
    stopped: bool,
    /// Where the start tag of each copy of a formatting element begins.
    pub(super) copied_tags: Vec<usize>,
    pub(super) compares_formatting: bool,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(
        mut tokenizer: Tokenizer<'a>,
        options: &ParseOptions,
        mut meter: Meter,
    ) -> Self {
        let expected = Arena::room_for(&tokenizer.strings.source);
        tokenizer.attributes.reserve(expected);
        meter.count_node();
        meter.reach_depth(1);
        TreeBuilder {
            tokenizer,
            meter,
            tracer: None,
            errors: Vec::new(),
            errors_taken: 0,
            capture_spans: options.capture_spans,
            arena: Arena::with_capacity(expected),
            merged: Vec::new(),
            selects: Selects::default(),
            stack: Stack::new(),
            formatting: FormattingList::new(),
            token: Current::new(TokenKind::Eof, ByteRange::default()),
            mode: Mode::Initial,
            rule: Mode::Initial,
            original_mode: Mode::Initial,
            template_modes: Vec::new(),
            table_text: Vec::new(),
            context: None,
            head: None,
            form: None,
            document_mode: DocumentMode::NoQuirks,
            scripting: options.scripting_mode == ScriptingMode::Inert,
            frameset_ok: true,
            foster_parenting: false,
            skip_newline: false,
            commented_after_body: false,
            stopped: false,
            copied_tags: Vec::new(),
            compares_formatting: false,
        }
    }

    /// Parses until the input runs out or the meter fails.
    pub(super) fn run(&mut self) {
        let (mut lexeme, mut unstacked) = (Lexeme::default(), Vec::new());
        while self.read_orderly(&mut lexeme, &mut unstacked) {
            if !lexeme.text.is_empty() {
                self.text(&mut lexeme.text);
            }
            self.markup(&lexeme.token, lexeme.span);
        }
    }

    /// Reads any lexeme, plain or not.
    #[inline(always)]
    fn read_lexeme(&mut self, lexeme: &mut Lexeme) -> bool {
        let is_foreign = self.adjusted_class().is(Class::FOREIGN);
        self.tokenizer.read_into(lexeme, is_foreign, &mut self.meter)
    }

    /// The class of the adjusted current node.
    #[inline]
    fn adjusted_class(&self) -> Class {
        match (self.stack.current(), self.context) {
            (current, Some(context)) if current.tag == Tag::Html => context.class,
            (current, _) => current.class,
        }
    }

    #[inline(always)]
    fn text(&mut self, text: &mut Text) {
        self.trace_token(TokenKind::Character);
        if std::mem::take(&mut self.skip_newline)
            && self.tokenizer.strings.get(text.value).starts_with('\n')
        {
            text.skip_character(&self.tokenizer.strings);
            if text.is_empty() {
                return;
            }
        }
        if !self.takes_any_text() {
            return self.text_by_runs(*text);
        }
        self.take_errors();
        self.token = Current::characters(text.span);
        if self.mode == Mode::Text || self.adjusted_class().is(Class::FOREIGN) {
            self.dispatch(&Token::Text(*text));
        } else {
            self.body_text(text);
        }
    }

    /// Whether whitespace and other text are now treated alike, and neither is an error.
    #[inline]
    fn takes_any_text(&self) -> bool {
        matches!(self.mode, Mode::InBody | Mode::InCell | Mode::InCaption | Mode::Text)
    }

    #[inline(never)]
    fn text_by_runs(&mut self, mut text: Text) {
        // Where whitespace is no error, only a trace could tell whether it came in one piece. It is one in
        // an element that was misplaced in a table.
        let is_misplaced = matches!(self.mode, Mode::InTable | Mode::InTableBody | Mode::InRow)
            && !self.stack.current().class.is(Class::FOSTERS);
        if self.tracer.is_none() && !is_misplaced && text.is_space(&self.tokenizer.strings) {
            self.take_errors();
            self.token = Current::characters(text.span);
            return self.dispatch(&Token::Space(text));
        }
        while !self.meter.has_failed()
            && let Some(run) = text.next_run(&self.tokenizer.strings)
        {
            let first = self.tokenizer.strings.get(run.value).bytes().next();
            // An LF is handed over at once; any other run only when what follows it has been read.
            if first == Some(b'\n') {
                self.take_errors_before(run.span.end);
            } else if text.is_empty() {
                self.take_errors();
            } else {
                let mut after_next = text;
                after_next.skip_character(&self.tokenizer.strings);
                self.take_errors_before(after_next.span.start);
            }
            self.token = Current::characters(run.span);
            self.dispatch(&if first.is_some_and(is_space) {
                Token::Space(run)
            } else {
                Token::Text(run)
            });
            self.meter.tick();
        }
    }

    #[inline(always)]
    fn markup(&mut self, token: &Token, span: ByteRange) {
        self.take_errors();
        self.token = match token {
            Token::Start(tag) => Current {
                unacknowledged: tag.self_closing,
                ..self.tag(TokenKind::StartTag, tag, span)
            },
            Token::End(tag) => self.tag(TokenKind::EndTag, tag, span),
            Token::Space(_) | Token::Text(_) | Token::Null => Current::characters(span),
            Token::Comment(_) => Current::new(TokenKind::Comment, span),
            Token::Instruction { .. } => Current::new(TokenKind::ProcessingInstruction, span),
            Token::Doctype(_) => Current::new(TokenKind::Doctype, span),
            Token::Eof => return self.end_of_input(span),
            Token::Gap => return,
        };
        self.trace_token(self.token.kind);
        self.skip_newline = false;
        match token {
            Token::End(end) if self.only_closes_current(end.tag) => self.pop(),
            _ => self.dispatch(token),
        }
        if self.token.unacknowledged {
            let closer = ByteRange { start: span.end - 1, ..span };
            self.report(ParseError::named(
                ParseErrorId::NonVoidHtmlElementStartTagWithTrailingSolidus,
                closer,
            ));
        }
        if self.capture_spans {
            self.note_checkpoint();
        }
    }

    /// Whether all that the rules do for this end tag is to close the current node, as for most.
    #[inline(always)]
    fn only_closes_current(&self, tag: Tag) -> bool {
        let current = self.stack.current();
        current.tag == tag
            && matches!(self.mode, Mode::InBody | Mode::InCell)
            && !current.class.is(Class::FORMATTING.and(Class::SCOPE).and(Class::FOSTERS))
            && !matches!(tag, Tag::Other | Tag::Body | Tag::Form | Tag::Head | Tag::Colgroup)
    }

    #[inline(always)]
    fn tag(&mut self, kind: TokenKind, token: &TagToken, span: ByteRange) -> Current {
        let name = match token.tag {
            Tag::Other => self.stack.intern(self.tokenizer.strings.get(token.name)),
            tag => Name::html(tag),
        };
        Current { name, ..Current::new(kind, span) }
    }

    /// A rule that would reprocess the end of input just returns, as it could recur without bound.
    #[cold]
    fn end_of_input(&mut self, span: ByteRange) {
        self.token = Current::new(TokenKind::Eof, span);
        self.trace_token(TokenKind::Eof);
        while !self.stopped && !self.meter.has_failed() {
            self.apply(self.mode, &Token::Eof);
        }
    }

    #[inline(always)]
    fn dispatch(&mut self, token: &Token) {
        match self.adjusted_class() {
            class if class.is(Class::FOREIGN) => self.dispatch_in_foreign_node(class, token),
            _ => self.apply(self.mode, token),
        }
    }

    /// Handles a token by the rules of `mode`, whichever mode the parser is in.
    fn apply(&mut self, mode: Mode, token: &Token) {
        let outer = std::mem::replace(&mut self.rule, mode);
        match mode {
            Mode::Initial => self.initial(token),
            Mode::BeforeHtml => self.before_html(token),
            Mode::BeforeHead => self.before_head(token),
            Mode::InHead => self.in_head(token),
            Mode::InHeadNoscript => self.in_head_noscript(token),
            Mode::AfterHead => self.after_head(token),
            Mode::InBody => self.in_body(token),
            Mode::Text => self.in_text(token),
            Mode::InTable => self.in_table(token),
            Mode::InTableText => self.in_table_text(token),
            Mode::InCaption => self.in_caption(token),
            Mode::InColumnGroup => self.in_column_group(token),
            Mode::InTableBody => self.in_table_body(token),
            Mode::InRow => self.in_row(token),
            Mode::InCell => self.in_cell(token),
            Mode::InTemplate => self.in_template(token),
            Mode::AfterBody => self.after_body(token),
            Mode::InFrameset => self.in_frameset(token),
            Mode::AfterFrameset => self.after_frameset(token),
            Mode::AfterAfterBody => self.after_after_body(token),
            Mode::AfterAfterFrameset => self.after_after_frameset(token),
        }
        self.rule = outer;
    }

    #[inline]
    fn switch_to(&mut self, mode: Mode) {
        let from = std::mem::replace(&mut self.mode, mode);
        if let Some(tracer) = &mut self.tracer
            && from != mode
        {
            let token = (self.token.kind, self.token.span);
            tracer.transition((from, mode), token, &self.tokenizer.strings.source, &mut self.meter);
        }
    }

    fn reprocess_in(&mut self, mode: Mode, token: &Token) {
        self.switch_to(mode);
        self.apply(mode, token);
    }

    #[inline]
    fn trace_token(&mut self, kind: TokenKind) {
        if let Some(tracer) = &mut self.tracer {
            tracer.token(kind);
        }
    }

    /// Reports that the current rule does not expect the current token.
    #[cold]
    fn error(&mut self) {
        self.report(ParseError::unexpected(self.rule, self.token.kind, self.token.span));
    }

    /// Like [`TreeBuilder::error`], but once for each character of text.
    fn error_for_each(&mut self, token: &Token) {
        let count = match token {
            Token::Space(text) | Token::Text(text) => {
                self.tokenizer.strings.get(text.value).chars().count()
            }
            _ => 1,
        };
        (0..count).for_each(|_| self.error());
    }

    /// Reports the tokenizer's errors for this lexeme.
    #[inline]
    fn take_errors(&mut self) {
        if self.errors_taken < self.tokenizer.errors.len() {
            self.take_errors_before(u32::MAX);
        }
    }

    /// Reports the errors that the tokenizer found in reading up to `end`.
    #[cold]
    fn take_errors_before(&mut self, end: u32) {
        while let Some(&error) = self.tokenizer.errors.get(self.errors_taken)
            && error.is_before(end)
        {
            self.errors_taken += 1;
            self.report(error);
        }
    }

    fn report(&mut self, error: ParseError) {
        self.meter.count_errors(1);
        if self.meter.has_failed() {
            return;
        }
        self.errors.push(error);
        if let Some(tracer) = &mut self.tracer {
            tracer.error(error, &self.tokenizer.strings.source, &mut self.meter);
        }
    }
}
