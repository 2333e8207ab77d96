//! The main loop for a template or XML: text, code, declarations and the nesting of elements.

use std::borrow::Cow;
use std::ops::Range;

use super::tag::{read_start_tag, read_tag, starts_name};
use crate::parse::lenient::open_elements::OpenElement;
use crate::parse::lenient::parser::{Decoding, Parser};
use crate::parse::lenient::{RawAttribute, RawTag, decode};
use crate::provenance::{Flags, Record};
use crate::syntax::languages::{Logic, is_custom_block};
use crate::syntax::template::{
    CodeFinder, Context, Found, front_matter, may_have_front_matter, own_entity,
};
use crate::syntax::vocabulary::{LITERAL, RAW, VOID};
use crate::syntax::{FEW_ATTRIBUTES, Nesting, Syntax, Tag, name_bit, raw_text, scan};
use crate::tree::{AttributeBuf, ContainerStart, Node};

impl<'s> Parser<'s> {
    /// Reads the source in `syntax`, from `start` on, where there may be front matter if it `is_first`.
    pub(in crate::parse::lenient) fn read_template(
        &mut self,
        syntax: Syntax,
        start: usize,
        is_first: bool,
    ) {
        let finder = &mut CodeFinder::new(syntax, self.source);
        let first = if is_first { &self.source[start..] } else { "" };
        let data = front_matter(first);
        if (data.is_none() && may_have_front_matter(first)) || syntax.has_opener_across_tags() {
            finder.look_to(self.source.len());
        }
        let start = data.map_or(start, |len| self.code(start..start + len));
        let stops = [Some(b'<'), (syntax == Syntax::Xml).then_some(b'&')];
        let (mut text_start, mut at) = (start, start);
        // How many elements are around the one with `v-pre` or the like, while that is open.
        let mut raw_depth = None;
        while at < self.source.len() {
            let (start, code_end) = match finder.next_among(at, Context::Text, stops) {
                Found::Code(code) => (code.start, Some(code.end)),
                Found::Stop(stop) => (stop, own_entity(&self.source[stop..]).map(|len| stop + len)),
            };
            if code_end.is_none() && !starts_markup(finder, start) {
                at = start + 1;
                continue;
            }
            self.template_text(text_start..start, Decoding::References);
            at = match code_end {
                Some(end) => self.code(start..end),
                None => self.template_markup(finder, start),
            };
            text_start = at;
            let depth = self.open.depth();
            if raw_depth.take_if(|around| depth <= *around).is_some() {
                finder.raw = 0..0;
            } else if raw_depth.is_none() && finder.raw.end == usize::MAX {
                raw_depth = depth.checked_sub(1);
            }
        }
        self.template_text(text_start..self.source.len(), Decoding::References);
        self.has_read_everything = finder.has_read_everything() || self.outline.is_some();
    }

    /// Withholds checkpoints for as far as `finder` has looked ahead, and where nothing is code.
    #[inline]
    fn heed(&mut self, finder: &CodeFinder<'_>, end: usize) {
        let raw_end = if finder.raw.end > end { end + 1 } else { 0 };
        self.tags.horizon = finder.horizon.max(raw_end);
    }

    #[inline]
    fn template_text(&mut self, range: Range<usize>, decoding: Decoding) {
        let text = &self.source.as_bytes()[range.clone()];
        let is_as_spelled = match decoding {
            _ if text.is_empty() => return,
            // A search that may run past the end has whole blocks to look at, and a `<` is seldom far.
            Decoding::References if self.source.as_bytes().get(range.end) == Some(&b'<') => {
                scan::find(self.source.as_bytes(), range.start, [b'&', b'\r', 0, b'<']) == range.end
            }
            Decoding::References => scan::find(text, 0, [b'&', b'\r', 0]) == text.len(),
            _ => memchr::memchr2(b'\r', 0, text).is_none(),
        };
        self.add_text(range, if is_as_spelled { Decoding::Nothing } else { decoding });
    }

    /// Makes a code node of `range`, and returns its end. Line ends are normalized, as in text.
    fn code(&mut self, range: Range<usize>) -> usize {
        match decode::normalized(&self.source[range.clone()]) {
            Cow::Borrowed(_) => {
                self.flush_text();
                self.output.code(self.buffer, range.clone());
                range.end
            }
            Cow::Owned(code) => self.leaf(Node::code(code), range),
        }
    }

    fn leaf(&mut self, node: Node, range: Range<usize>) -> usize {
        self.flush_text();
        self.output.leaf(node, Record::new(range.clone()));
        range.end
    }

    /// Reads the markup at `start`, and returns its end.
    fn template_markup(&mut self, finder: &mut CodeFinder<'s>, start: usize) -> usize {
        let (attributes, is_unseen) = (&mut self.tags.attributes, finder.horizon <= start);
        let end = match self.source.as_bytes()[start + 1] {
            b'!' | b'?' => Some(self.template_declaration(finder, start)),
            b'/' => read_tag(finder, start + "</".len(), attributes)
                .map(|tag| self.template_end_tag(finder, start, tag)),
            _ => read_start_tag(finder, start, attributes)
                .map(|tag| self.template_start_tag(finder, start, tag, is_unseen)),
        };
        // A tag that never ends takes the rest of the source, as in a browser.
        end.unwrap_or_else(|| self.code(start..self.source.len()))
    }

    /// The tag `is_unseen` if nothing before it was read with a look into it.
    fn template_start_tag(
        &mut self,
        finder: &mut CodeFinder<'s>,
        start: usize,
        raw: RawTag,
        is_unseen: bool,
    ) -> usize {
        let (syntax, RawTag { tag, name, slashed, end }) = (finder.syntax, raw.clone());
        let name = &self.source[name];
        let html_tag = if syntax.is_html_name(name) { tag } else { Tag::Other };
        let nesting_tag = syntax.nesting_tag(tag, name);
        while self.open.is_closed_by(nesting_tag)
            && let Some(open) = self.open.pop()
        {
            self.close(open, start..start);
        }

        // An element past the depth cap makes no node, so its tags are kept as code.
        let is_past_cap = self.open.is_full();
        if is_past_cap {
            self.code(start..end);
        }
        self.flush_text();
        let begun = if is_past_cap {
            ContainerStart::default()
        } else {
            self.begin_in_template(syntax, &raw)
        };
        let exposed = Nesting::of(nesting_tag).expose(self.open.exposed());
        let mut names = self.tags.attributes.iter().map(|it| &self.source[it.name.clone()]);
        let is_raw = names.any(|name| (syntax.language().logic)(name) == Some(Logic::Raw));
        let mut flags = Flags::checkpoint_after_start_tag(end - start, None);
        if is_unseen && finder.horizon <= end && finder.raw.end <= start && !is_raw {
            flags |= Flags::STANDS_ALONE;
        }
        let open = OpenElement { tag, name, start, begun, borrows: true, flags, exposed };

        let is_self_closed = slashed && syntax.is_closed_by_slash(tag, name);
        if RAW.union(LITERAL).contains(html_tag) {
            return self.template_raw_text(finder, open, end, is_self_closed);
        } else if VOID.contains(html_tag) || is_self_closed {
            self.heed(finder, end);
            self.close_at_checkpoint(open, end..end);
        } else if syntax == Syntax::Vue
            && let Some(content_end) = self.end_of_custom_block(name, end)
        {
            self.open.push(OpenElement { flags: Flags::NONE, ..open });
            return if content_end > end { self.code(end..content_end) } else { end };
        } else {
            if is_raw {
                finder.raw = end..usize::MAX;
            }
            self.heed(finder, end);
            flags |= Flags::checkpoint_after_start_tag(end - start, self.checkpoint_state(end));
            self.open.push(OpenElement { flags, ..open });
        }
        end
    }

    /// Where the content that starts at `start` ends, if the tag just read opens a block of data.
    fn end_of_custom_block(&mut self, name: &str, start: usize) -> Option<usize> {
        let source = self.source;
        let lang = self.tags.attributes.iter().find(|it| &source[it.name.clone()] == "lang");
        let lang = lang.and_then(|lang| Some(&source[lang.value.clone()?]));
        if self.open.depth() > 0 || !is_custom_block(name, lang, source, &mut self.outline) {
            return None;
        }
        let mut tags = source[start..].match_indices("</").map(|(at, _)| start + at);
        let end = tags.find(|&at| raw_text::is_end_tag(&source.as_bytes()[at..], name));
        Some(end.unwrap_or(source.len()))
    }

    #[inline(always)]
    fn begin_in_template(&mut self, syntax: Syntax, raw: &RawTag) -> ContainerStart {
        let (source, name) = (self.source, &self.source[raw.name.clone()]);
        let stored = Some(name).filter(|_| raw.tag != Tag::Other && name != raw.tag.as_str());
        let mut seen = may_repeat(source, &self.tags.attributes).then(ahash::AHashSet::new);
        let respelled = |attribute: &RawAttribute| {
            if attribute.verbatim && seen.is_none() {
                return None;
            }
            let name = decode::normalized(&source[attribute.name.clone()]);
            let spelled = attribute.value.clone().map(|value| &source[value]);
            let decoded = spelled.filter(|value| value.contains(['&', '\r', '\0'])).map(|value| {
                let mut decoded = String::new();
                decode::push(&mut decoded, value, !syntax.is_verbatim_value(&name, value));
                decoded
            });
            let is_as_spelled = matches!(name, Cow::Borrowed(_))
                && decoded.as_deref().is_none_or(|it| Some(it) == spelled);
            // Attributes that lie in the source are trusted to have distinct names.
            let is_first = seen.as_mut().is_none_or(|it| it.insert(name.to_ascii_lowercase()));
            (!is_first || !is_as_spelled)
                .then(|| AttributeBuf::from_parts(&name, decoded.as_deref().or(spelled), None))
        };
        self.output.begin(source, raw, stored, &self.tags.attributes, respelled).0
    }

    /// Reads the text and code of a `script`, `style`, `title` or `textarea`, and its end tag.
    fn template_raw_text(
        &mut self,
        finder: &mut CodeFinder<'s>,
        open: OpenElement<'s>,
        start: usize,
        is_self_closed: bool,
    ) -> usize {
        let (context, decoding) = match RAW.contains(open.tag) {
            true => (Context::Raw, Decoding::LineEnds),
            false => (Context::Text, Decoding::References),
        };
        let (mut at, mut end_tag) = (start, start..start);
        if !is_self_closed {
            let text_end = end_of_raw_text(finder, start, context, open.name, |code| {
                self.template_text(at..code.start, decoding);
                at = self.code(code);
            });
            self.template_text(at..text_end, decoding);
            let close = finder.skip_to(text_end, Context::Tag, |byte| byte == b'>');
            end_tag = text_end..self.source.len().min(close + 1);
        }
        if self.open.is_full() {
            return if end_tag.is_empty() { end_tag.end } else { self.code(end_tag) };
        } else if end_tag.start == start {
            // As in plain HTML, the element has a child even if that is empty.
            self.leaf(Node::text(""), start..start);
        }
        self.heed(finder, end_tag.end);
        self.close_at_checkpoint(open, end_tag.clone());
        end_tag.end
    }

    fn template_end_tag(&mut self, finder: &CodeFinder<'_>, start: usize, raw: RawTag) -> usize {
        let (syntax, RawTag { tag, name, end, .. }) = (finder.syntax, raw);
        let mut name = &self.source[name];
        if syntax == Syntax::Blade && name == "x-slot" {
            // It closes `<x-slot:title>` too.
            name = self.open.find_name(syntax.language().is_fixed_element).unwrap_or(name);
        }
        if self.open.contains(tag, name) {
            while let Some(open) = self.open.pop() {
                if !open.is(tag, name) {
                    self.close(open, start..start);
                } else if self.open.is_full() {
                    break;
                } else {
                    self.heed(finder, end);
                    self.close_at_checkpoint(open, start..end);
                    return end;
                }
            }
        }
        self.code(start..end)
    }

    /// Reads what starts with `<!` or `<?`. All but a comment, CDATA and a plain doctype is code.
    fn template_declaration(&mut self, finder: &mut CodeFinder<'s>, start: usize) -> usize {
        let (source, rest) = (self.source, &self.source[start..]);
        let after = |closer: &str| rest.find(closer).map(|len| start + len + closer.len());
        if rest.starts_with("<!--") {
            let Some((text, end)) = end_of_comment(finder, start + "<!--".len()) else {
                return self.code(start..source.len());
            };
            self.heed(finder, end);
            return self.declared(self.comment(text), start..end);
        } else if finder.syntax != Syntax::Xml {
            let end =
                source.len().min(finder.skip_to(start + 1, Context::Tag, |byte| byte == b'>') + 1);
            return match source[start..end].eq_ignore_ascii_case("<!doctype html>") {
                true => self.leaf(Node::doctype("html", None, None), start..end),
                false => self.code(start..end),
            };
        }
        let end = match rest.as_bytes() {
            [_, b'?', ..] => after("?>"),
            _ if rest.starts_with("<![CDATA[") => after("]]>"),
            _ => end_of_xml_declaration(rest).map(|len| start + len),
        };
        match end {
            Some(end) if rest.starts_with("<![CDATA[") => {
                // The text's span takes in the section's brackets.
                self.add_text(start..start, Decoding::LineEnds);
                self.add_text(start + "<![CDATA[".len()..end - "]]>".len(), Decoding::LineEnds);
                self.add_text(end..end, Decoding::LineEnds);
                end
            }
            _ => self.code(start..end.unwrap_or(source.len())),
        }
    }
}

/// False only if no two of `attributes` have one name.
#[inline]
fn may_repeat(source: &str, attributes: &[RawAttribute]) -> bool {
    let name = |own: &RawAttribute| &source.as_bytes()[own.name.clone()];
    let add = |seen: u64, own: &RawAttribute| {
        Some(name_bit(name(own)))
            .filter(|bit| own.verbatim && seen & bit == 0)
            .map(|bit| seen | bit)
    };
    if attributes.iter().try_fold(0, add).is_some() {
        return false;
    }
    let is_in_doubt = |(at, own): (usize, &RawAttribute)| {
        (!own.verbatim && name(own).iter().any(|byte| matches!(byte, b'\r' | 0)))
            || attributes[..at].iter().any(|earlier| name(earlier).eq_ignore_ascii_case(name(own)))
    };
    attributes.len() > FEW_ATTRIBUTES || attributes.iter().enumerate().any(is_in_doubt)
}

/// Whether the byte at `at` is a `<` that starts a tag or a declaration.
fn starts_markup(finder: &mut CodeFinder<'_>, at: usize) -> bool {
    match finder.text.as_bytes()[at..] {
        [b'<', b'!' | b'?', ..] => true,
        [b'<', b'/', ..] => starts_name(finder, at + 2),
        [b'<', ..] => starts_name(finder, at + 1),
        _ => false,
    }
}

/// The length of the declaration that `text` begins with. A doctype may hold others in brackets.
fn end_of_xml_declaration(text: &str) -> Option<usize> {
    let (mut at, mut in_brackets) = (0, false);
    loop {
        at += text[at..].find(['"', '\'', '[', ']', '<', '>'])?;
        at += match &text[at..=at] {
            quote @ ("\"" | "'") => 2 + text[at + 1..].find(quote)?,
            "<" if text[at..].starts_with("<!--") => text[at..].find("-->")? + "-->".len(),
            ">" if !in_brackets => return Some(at + 1),
            mark => {
                in_brackets = mark == "[" || (in_brackets && mark != "]");
                1
            }
        };
    }
}

/// The text of the comment whose `<!--` ends at `start`, and the comment's end. A `-->` inside code
/// does not end it.
pub(crate) fn end_of_comment(
    finder: &mut CodeFinder<'_>,
    start: usize,
) -> Option<(Range<usize>, usize)> {
    let mut at = start;
    loop {
        at = finder.skip_to_byte(at, Context::Raw, b'>');
        match finder.text.as_bytes().get(start..=at)? {
            [b'>'] | [b'-', b'>'] => return Some((start..start, at + 1)),
            [.., b'-', b'-', b'>'] => return Some((start..at - 2, at + 1)),
            _ => at += 1,
        }
    }
}

/// Where the end tag for `name` starts, from `at` on, or else the length. `code` gets each piece of
/// code before that, in which an end tag does not count.
pub(crate) fn end_of_raw_text(
    finder: &mut CodeFinder<'_>,
    mut at: usize,
    context: Context,
    name: &str,
    mut code: impl FnMut(Range<usize>),
) -> usize {
    let bytes = finder.text.as_bytes();
    loop {
        at = finder.next_opener_or_end_tag(at);
        match finder.next_among(at, context, [Some(b'<'), None]) {
            Found::Code(range) => {
                at = range.end;
                code(range);
            }
            Found::Stop(stop)
                if stop == bytes.len() || raw_text::is_end_tag(&bytes[stop..], name) =>
            {
                return stop;
            }
            Found::Stop(stop) => at = stop + 1,
        }
    }
}
