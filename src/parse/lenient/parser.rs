//! The lenient parser's one pass from source to tree, with a span record for each node.
//!
//! It reads text and markup in turn, and keeps a stack of open elements. What it has read goes
//! to an [`Output`].

use std::borrow::Cow;
use std::ops::Range;

use super::declaration::{self, DoctypeReader};
use super::open_elements::{OpenElement, OpenElements};
use super::output::Output;
use super::{RawAttribute, RawTag, TagReader, decode};
use crate::parse::drafts::{Drafted, KeptNodes, Reader};
use crate::provenance::{Flags, ParsedSource, ParserState, Record};
use crate::syntax::languages::Outline;
use crate::syntax::vocabulary::{LITERAL, RAW, VOID};
use crate::syntax::{Nesting, Syntax, Tag, content_start, lowercased, raw_text, scan};
use crate::tree::{AttributeBuf, Buffer, ContainerStart, Dialect, Node};

pub(crate) fn read(source: Buffer) -> ParsedSource {
    read_in(source, None, false)
}

/// Reads a template or XML, or else plain HTML. See [`ParsedSource::skips_mark`].
pub(crate) fn read_in(source: Buffer, syntax: Option<Syntax>, skips_mark: bool) -> ParsedSource {
    let mut parser = Parser::new(&source, syntax, Output::nodes(&source));
    parser.read(content_start(&source, skips_mark), true);
    let (root, records) = parser.finish();
    ParsedSource::new(root, source, records).skipping_mark(skips_mark)
}

/// [`read_in`], with no node built. `None` if drafts cannot hold the page: their offsets have 32 bits, and
/// they have no place for custom delimiters.
pub(crate) fn draft(source: &Buffer, syntax: Option<Syntax>, skips_mark: bool) -> Option<Drafted> {
    (source.len() <= 1 << 30 && !matches!(syntax, Some(Syntax::Custom(_)))).then_some(())?;
    let mut parser = Parser::new(source, syntax, Output::drafts(source));
    parser.read(content_start(source, skips_mark), true);
    parser.close_all();
    let (drafts, depth) = parser.output.into_drafts(source, parser.dialect)?;
    Some(Drafted {
        drafts: drafts.into(),
        kept: KeptNodes::default(),
        depth,
        reader: Reader::Lenient { skips_mark },
    })
}

/// Part of a source, for [`reparse`](crate::parse::reparse).
pub(crate) struct Part<'a> {
    /// A bare start tag for each open element, then the part, then a space unless it `is_last`.
    pub(crate) text: &'a Buffer,
    /// Where each of those tags lies.
    pub(crate) stand_ins: Vec<Range<usize>>,
    pub(crate) is_first: bool,
    pub(crate) is_last: bool,
}

/// The tree and the records of `part`; `None` if they depend on the rest of the source.
pub(crate) fn read_part(
    part: Part<'_>,
    syntax: Option<Syntax>,
    skips_mark: bool,
) -> Option<(Node, Vec<Record>)> {
    let mut parser = Parser::new(part.text, syntax, Output::nodes(part.text));
    let mut start = content_start(part.text, skips_mark && part.is_first);
    for tag in part.stand_ins {
        start = tag.end;
        parser.reopen(tag);
    }
    parser.read(start, part.is_first);
    if !part.is_last {
        parser.pending = None;
    }
    (!parser.has_read_everything || (part.is_first && part.is_last)).then(|| parser.finish())
}

pub(super) struct Parser<'s> {
    pub(super) buffer: &'s Buffer,
    pub(super) source: &'s str,
    syntax: Option<Syntax>,
    dialect: Dialect,
    pub(super) tags: TagReader,
    doctypes: DoctypeReader,
    pub(super) open: OpenElements<'s>,
    pub(super) output: Output,
    /// The span of text that is not yet a node, because more may join it.
    pending: Option<Range<usize>>,
    /// What the pending text means, unless that is just what its span spells.
    decoded: Option<String>,
    /// What a Vue source has shown of its outermost blocks.
    pub(super) outline: Option<Outline>,
    /// Whether some of a template was read by what stands elsewhere in it, before or after.
    pub(super) has_read_everything: bool,
    /// A spare string, to decode into.
    scratch: String,
}

/// What must be done to a stretch of text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decoding {
    Nothing,
    LineEnds,
    References,
}

impl<'s> Parser<'s> {
    fn new(buffer: &'s Buffer, syntax: Option<Syntax>, output: Output) -> Self {
        Parser {
            buffer,
            source: buffer,
            syntax,
            dialect: syntax.map_or(Dialect::Lenient, Dialect::from),
            tags: TagReader::for_source(),
            doctypes: DoctypeReader::default(),
            open: OpenElements::default(),
            output,
            pending: None,
            decoded: None,
            outline: None,
            has_read_everything: false,
            scratch: String::new(),
        }
    }

    /// Reads from `at` to the end. If that `is_first` in its source, it may have front matter.
    fn read(&mut self, mut at: usize, is_first: bool) {
        if let Some(syntax) = self.syntax {
            return self.read_template(syntax, at, is_first);
        }
        while at < self.source.len() {
            at = self.text(at);
            if at < self.source.len() {
                at = self.markup(at);
            }
        }
    }

    /// Opens the element whose bare start tag is at `tag`, as it was open at a checkpoint.
    fn reopen(&mut self, Range { start, end }: Range<usize>) {
        let name = &self.source[start + "<".len()..end - ">".len()];
        let tag = Tag::of(name);
        let stored = Some(name).filter(|_| tag != Tag::Other && name != tag.as_str());
        let raw = RawTag { tag, name: start + "<".len()..end - ">".len(), slashed: false, end };
        let (begun, _) = self.output.begin(self.source, &raw, stored, &[], |_| None);
        let nesting_tag = self.syntax.map_or(tag, |syntax| syntax.nesting_tag(tag, name));
        let exposed = Nesting::of(nesting_tag).expose(self.open.exposed());
        let flags = Flags::checkpoint_after_start_tag(end - start, self.checkpoint_state(end));
        self.open.push(OpenElement { tag, name, start, begun, borrows: true, flags, exposed });
    }

    /// The state to note after markup that ends at `end`, if a parse could be resumed there.
    #[inline]
    pub(super) fn checkpoint_state(&self, end: usize) -> Option<ParserState> {
        // Markup that reaches the end of the source may have been cut short.
        let is_settled =
            self.tags.horizon <= end && end < self.source.len() && !self.doctypes.has_run_off();
        (is_settled && !self.open.overflows()).then_some(ParserState::LENIENT)
    }

    fn close_all(&mut self) {
        let end = self.source.len();
        while let Some(open) = self.open.pop() {
            self.close(open, end..end);
        }
        self.flush_text();
    }

    fn finish(mut self) -> (Node, Vec<Record>) {
        self.close_all();
        let (root, records) = self.output.into_tree(self.buffer, self.dialect);
        match self.syntax {
            Some(Syntax::Custom(delimiters)) => (root.with_delimiters(delimiters), records),
            _ => (root, records),
        }
    }

    /// Reads any text at `start`, up to the next `<` that starts markup.
    #[inline]
    fn text(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut decoding = Decoding::Nothing;
        let mut at = start;
        loop {
            at = scan::find(bytes, at, [b'<', b'&', b'\r', 0]);
            match bytes[at..] {
                [] | [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!' | b'?', ..] => break,
                [b'<', ..] => {}
                _ => decoding = Decoding::References,
            }
            at += 1;
        }
        if at > start {
            self.add_text(start..at, decoding);
        }
        at
    }

    /// Reads the markup at `start`, and returns its end.
    #[inline]
    fn markup(&mut self, start: usize) -> usize {
        let end = match self.source.as_bytes()[start + 1] {
            b'/' => self.tags.end_tag(self.source, start).map(|tag| self.end_tag(start, tag)),
            b'!' | b'?' => self.declaration(start),
            _ => self.tags.start_tag(self.source, start).map(|tag| self.start_tag(start, tag)),
        };
        // What cannot be read is dropped, through the next `>`.
        end.unwrap_or_else(|| {
            self.source.len().min(scan::find(self.source.as_bytes(), start, [b'>']) + 1)
        })
    }

    #[inline]
    fn start_tag(&mut self, start: usize, raw: RawTag) -> usize {
        let (tag, end, name) = (raw.tag, raw.end, &self.source[raw.name.clone()]);
        while self.open.is_closed_by(tag)
            && let Some(open) = self.open.pop()
        {
            self.close(open, start..start);
        }

        let (begun, borrows) = match self.open.is_full() {
            true => (ContainerStart::default(), false),
            false => self.begin(&raw, name),
        };
        let exposed = Nesting::of(tag).expose(self.open.exposed());
        let open = OpenElement { tag, name, start, begun, borrows, flags: Flags::NONE, exposed };

        if VOID.contains(tag) {
            self.close_at_checkpoint(open, end..end);
            end
        } else if RAW.union(LITERAL).contains(tag) {
            self.raw_text(open, end)
        } else {
            let flags = Flags::checkpoint_after_start_tag(end - start, self.checkpoint_state(end));
            self.open.push(OpenElement { flags, ..open });
            end
        }
    }

    #[inline]
    fn end_tag(&mut self, start: usize, RawTag { tag, name, end, .. }: RawTag) -> usize {
        let name = &self.source[name];
        if self.open.contains(tag, name) {
            while let Some(open) = self.open.pop() {
                if open.is(tag, name) {
                    self.close_at_checkpoint(open, start..end);
                    break;
                }
                self.close(open, start..start);
            }
        }
        end
    }

    /// Reads the content and the end tag of an element that holds only text.
    #[inline(never)]
    fn raw_text(&mut self, open: OpenElement<'s>, start: usize) -> usize {
        let (text_end, end) =
            raw_text::lenient_extent(self.source.as_bytes(), start, open.tag.as_str());
        let end = end.unwrap_or(self.source.len());
        let decoding = match memchr::memchr2(b'\r', 0, &self.source.as_bytes()[start..text_end]) {
            _ if LITERAL.contains(open.tag) => Decoding::References,
            Some(_) => Decoding::LineEnds,
            None => Decoding::Nothing,
        };
        self.add_text(start..text_end, decoding);
        if !self.open.is_full() {
            // The element has its one child even if that is empty.
            self.emit_text();
            self.close_at_checkpoint(open, text_end..end);
        }
        end
    }

    #[inline(never)]
    fn declaration(&mut self, start: usize) -> Option<usize> {
        let (source, bytes) = (self.source, self.source.as_bytes());
        let (node, end) = if let Some(doctype) = self.doctypes.read(bytes, start) {
            let [public_id, system_id] = [doctype.public_id, doctype.system_id]
                .map(|id| Some(decode::normalized(&source[id?])));
            let name = decode::name(&source[doctype.name], true);
            (Node::doctype(name, public_id.as_deref(), system_id.as_deref()), doctype.end)
        } else {
            let (text, end) = declaration::comment(bytes, start)?;
            if text.end == end && declaration::has_doctype_keyword(bytes, start) {
                return None;
            }
            (self.comment(text), end)
        };
        Some(self.declared(node, start..end))
    }

    pub(super) fn comment(&self, text: Range<usize>) -> Node {
        match decode::normalized(&self.source[text.clone()]) {
            Cow::Borrowed(_) => Node::comment_in(self.buffer, text),
            Cow::Owned(text) => Node::comment(text),
        }
    }

    /// Adds the comment or doctype that lies at `range`, and returns its end.
    pub(super) fn declared(&mut self, node: Node, range: Range<usize>) -> usize {
        self.flush_text();
        let flags = Flags::checkpoint_at_end(self.checkpoint_state(range.end));
        self.output.leaf(node, Record { flags, ..Record::new(range.clone()) });
        range.end
    }

    /// Begins an element for the tag just read; see [`Output::begin`].
    #[inline(always)]
    fn begin(&mut self, raw: &RawTag, name: &str) -> (ContainerStart, bool) {
        self.flush_text();
        let lower = if raw.tag == Tag::Other { lowercased(name) } else { name.into() };
        let stored = if let Cow::Owned(lower) = &lower { Some(&**lower) } else { None };
        let (source, scratch) = (self.source, &mut self.scratch);
        let respelled =
            |own: &RawAttribute| (!own.verbatim).then(|| respell(source, own, scratch))?;
        self.output.begin(source, raw, stored, &self.tags.attributes, respelled)
    }

    /// Finishes an element whose own markup has just been read.
    #[inline(always)]
    pub(super) fn close_at_checkpoint(&mut self, open: OpenElement<'s>, end_tag: Range<usize>) {
        let flags = open.flags | Flags::checkpoint_at_end(self.checkpoint_state(end_tag.end));
        self.close(OpenElement { flags, ..open }, end_tag);
    }

    /// Finishes an element that has left the stack. An implied end tag is an empty range.
    #[inline(always)]
    pub(super) fn close(&mut self, open: OpenElement<'s>, end_tag: Range<usize>) {
        if self.open.is_full() {
            return;
        }
        self.flush_text();
        self.output.finish(self.buffer, self.dialect, &open, end_tag);
    }

    #[inline(always)]
    pub(super) fn add_text(&mut self, range: Range<usize>, decoding: Decoding) {
        if self.pending.is_none() && decoding == Decoding::Nothing {
            self.pending = Some(range);
        } else {
            self.decode_text(range, decoding);
        }
    }

    fn decode_text(&mut self, range: Range<usize>, decoding: Decoding) {
        let earlier = self.pending.take();
        self.pending = Some(earlier.as_ref().unwrap_or(&range).start..range.end);
        let decoded = self.decoded.get_or_insert_with(|| {
            self.scratch.clear();
            std::mem::take(&mut self.scratch) + &self.source[earlier.unwrap_or_default()]
        });
        decode::push(decoded, &self.source[range], decoding == Decoding::References);
    }

    /// Makes a node of the pending text, unless it is empty.
    #[inline(always)]
    pub(super) fn flush_text(&mut self) {
        match &self.pending {
            Some(range) if self.decoded.as_ref().map_or(range.len(), String::len) > 0 => {
                self.emit_text()
            }
            Some(_) => (self.pending, self.decoded) = (None, None),
            None => {}
        }
    }

    #[inline]
    fn emit_text(&mut self) {
        let Some(range) = self.pending.take() else { return };
        match self.decoded.is_some() {
            true => self.emit_decoded(range),
            false => self.output.text(self.buffer, range),
        }
    }

    #[inline(never)]
    fn emit_decoded(&mut self, range: Range<usize>) {
        self.scratch = self.decoded.take().unwrap_or_default();
        match self.scratch == self.source[range.clone()] {
            true => self.output.text(self.buffer, range),
            false => self.output.decoded_text(&self.scratch, range),
        }
    }
}

/// The attribute that `raw` means, unless that is just what it spells.
#[inline(never)]
fn respell(source: &str, raw: &RawAttribute, scratch: &mut String) -> Option<AttributeBuf> {
    let name = decode::name(&source[raw.name.clone()], true);
    let spelled = raw.value.clone().map(|value| &source[value]);
    scratch.clear();
    decode::push(scratch, spelled.unwrap_or_default(), true);
    let value = spelled.map(|_| scratch.as_str());
    (matches!(name, Cow::Owned(_)) || value != spelled)
        .then(|| AttributeBuf::from_parts(&name, value, None))
}
