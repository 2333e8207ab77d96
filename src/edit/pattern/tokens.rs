//! Splits the markup of a pattern or a replacement into tags, text, code and comments.
//!
//! The parsers cannot do this, since `<$TAG>` is no tag to them, and they mend in silence what is a
//! mistake here. Tags and code are still read by the template parser's own functions.

use std::ops::Range;

use super::PatternError;
use super::hole::{TextPart, split};
use crate::parse::lenient::RawAttribute;
use crate::parse::lenient::template::{end_of_comment, end_of_raw_text, read_start_tag};
use crate::syntax::template::{CodeFinder, Context, Found};
use crate::syntax::vocabulary::{LITERAL, RAW, STANDARD_VOID};
use crate::syntax::{IMPLIED_CLOSERS, Syntax, Tag};

pub(super) struct MarkupToken {
    pub(super) range: Range<usize>,
    /// How many elements are open around it.
    pub(super) depth: usize,
    pub(super) kind: MarkupKind,
}

pub(super) enum MarkupKind {
    /// Text, which is a program if it is in a script or a style.
    Text {
        is_raw: bool,
    },
    Code,
    /// With the range of its text.
    Comment(Range<usize>),
    /// A doctype or the like.
    Declaration,
    StartTag {
        name: Range<usize>,
        attributes: Vec<RawAttribute>,
        is_whole_element: bool,
    },
    EndTag,
}

/// Tokens, with the start tags that are never closed although HTML requires it.
pub(super) struct MarkupTokens {
    pub(super) list: Vec<MarkupToken>,
    /// Indexes in `list`.
    pub(super) unclosed: Vec<usize>,
}

impl MarkupTokens {
    /// The tokens of `text`, if it closes every element that needs it.
    pub(super) fn closed(self, text: &str) -> Result<Vec<MarkupToken>, PatternError> {
        match self.unclosed.first().map(|&index| (&self.list[index].kind, &self.list[index].range))
        {
            Some((MarkupKind::StartTag { name, .. }, tag)) => Err(PatternError::at(
                tag.start,
                format!("<{}> has no end tag", &text[name.clone()]),
            )),
            _ => Ok(self.list),
        }
    }
}

/// A finder for `text`. Plain HTML has no code, and neither has XML.
pub(super) fn finder(text: &str, syntax: Option<Syntax>) -> CodeFinder<'_> {
    CodeFinder::new(syntax.unwrap_or(Syntax::Xml), text)
}

/// The tag of HTML that `name` means in `syntax`.
pub(super) fn html_tag(name: &str, syntax: Option<Syntax>) -> Tag {
    if syntax.is_none_or(|syntax| syntax.is_html_name(name)) { Tag::of(name) } else { Tag::Other }
}

/// Whether HTML lets an element called `name` do without its end tag.
pub(super) fn has_optional_end(name: &str, syntax: Option<Syntax>) -> bool {
    !closers(name, syntax).is_empty()
}

/// The start tags that end an open element called `name`.
fn closers(name: &str, syntax: Option<Syntax>) -> &'static [&'static str] {
    let row = IMPLIED_CLOSERS.iter().find(|(open, _)| open.eq_ignore_ascii_case(name));
    row.filter(|_| syntax.is_none_or(|it| it.implies_end_tags())).map_or(&[], |row| row.1)
}

struct Reader<'t> {
    text: &'t str,
    syntax: Option<Syntax>,
    finder: CodeFinder<'t>,
    /// The name and the token of each open element.
    open: Vec<(&'t str, usize)>,
    tokens: MarkupTokens,
}

pub(super) fn read(text: &str, syntax: Option<Syntax>) -> Result<MarkupTokens, PatternError> {
    let tokens = MarkupTokens { list: Vec::new(), unclosed: Vec::new() };
    let mut reader =
        Reader { text, syntax, finder: finder(text, syntax), open: Vec::new(), tokens };
    let (mut text_start, mut at) = (0, 0);
    while at < text.len() {
        let found = reader.finder.next(at, Context::Text, |byte| byte == b'<');
        let start = match &found {
            // The brace of `${NAME}` opens no code, even in Svelte.
            Found::Code(code)
                if text[..code.start].ends_with('$') && starts_hole(text, code.start - 1) =>
            {
                at = code.start + 1;
                continue;
            }
            Found::Code(code) => code.start,
            Found::Stop(stop) if starts_markup(text, *stop) => *stop,
            Found::Stop(stop) => {
                at = stop + 1;
                continue;
            }
        };
        reader.push(text_start..start, MarkupKind::Text { is_raw: false });
        at = match found {
            Found::Code(code) => reader.push(code, MarkupKind::Code),
            Found::Stop(_) => reader.markup(start)?,
        };
        text_start = at;
    }
    reader.push(text_start..text.len(), MarkupKind::Text { is_raw: false });
    reader.close_down_to(0);
    Ok(reader.tokens)
}

fn starts_hole(text: &str, at: usize) -> bool {
    let end = text[at..].find([' ', '>', '<']).map_or(text.len(), |len| at + len);
    matches!(split(text, at..end).first(), Some(TextPart::Hole(_)))
}

fn starts_markup(text: &str, at: usize) -> bool {
    let Some(rest) = text[at..].strip_prefix('<') else { return false };
    let name = rest.strip_prefix('/').unwrap_or(rest);
    rest.starts_with(['!', '?'])
        || name.starts_with(char::is_alphabetic)
        || (name.starts_with('$') && starts_hole(text, text.len() - name.len()))
}

impl<'t> Reader<'t> {
    /// Adds a token unless it is empty, and returns its end.
    fn push(&mut self, range: Range<usize>, kind: MarkupKind) -> usize {
        let (end, depth) = (range.end, self.open.len());
        self.tokens.list.extend((!range.is_empty()).then_some(MarkupToken { range, depth, kind }));
        end
    }

    fn close_down_to(&mut self, depth: usize) {
        let left =
            self.open.drain(depth..).filter(|(name, _)| !has_optional_end(name, self.syntax));
        self.tokens.unclosed.extend(left.map(|(_, token)| token));
    }

    /// Reads the markup at `start`, and returns its end.
    fn markup(&mut self, start: usize) -> Result<usize, PatternError> {
        let (text, unfinished) =
            (self.text, || PatternError::at(start, "a tag or comment never ends"));
        if text[start..].starts_with("<!--") {
            let (inside, end) =
                end_of_comment(&mut self.finder, start + "<!--".len()).ok_or_else(unfinished)?;
            return Ok(self.push(start..end, MarkupKind::Comment(inside)));
        } else if !text[start + 1..].starts_with(['/', '!', '?']) {
            return self.start_tag(start)?.ok_or_else(unfinished);
        }
        let close = self.finder.skip_to(start + 1, Context::Tag, |byte| byte == b'>');
        if close == text.len() {
            return Err(unfinished());
        }
        let Some(name) = text[start..close].strip_prefix("</").map(str::trim_ascii) else {
            return Ok(self.push(start..close + 1, MarkupKind::Declaration));
        };
        let depth = self.open.iter().rposition(|(open, _)| open.eq_ignore_ascii_case(name));
        let depth =
            depth.ok_or_else(|| PatternError::at(start, format!("</{name}> closes nothing")))?;
        self.close_down_to(depth + 1);
        self.open.pop();
        Ok(self.push(start..close + 1, MarkupKind::EndTag))
    }

    fn start_tag(&mut self, start: usize) -> Result<Option<usize>, PatternError> {
        let mut attributes = Vec::new();
        let Some(raw) = read_start_tag(&mut self.finder, start, &mut attributes) else {
            return Ok(None);
        };
        let (name, syntax) = (&self.text[raw.name.clone()], self.syntax);
        let ends =
            |open: &str| closers(open, syntax).iter().any(|it| it.eq_ignore_ascii_case(name));
        while self.open.last().is_some_and(|(open, _)| ends(open)) {
            self.open.pop();
        }
        let tag = html_tag(name, syntax);
        let is_whole_element = raw.slashed || STANDARD_VOID.contains(tag);
        let token = self.tokens.list.len();
        self.push(
            start..raw.end,
            MarkupKind::StartTag { name: raw.name, attributes, is_whole_element },
        );
        if is_whole_element {
            return Ok(Some(raw.end));
        } else if self.open.len() == super::MAX_NESTING {
            let most = super::MAX_NESTING;
            return Err(PatternError::at(start, format!("more than {most} elements are nested")));
        }
        self.open.push((name, token));
        if !RAW.union(LITERAL).contains(tag) {
            return Ok(Some(raw.end));
        }
        let (is_raw, mut all_code, mut at) = (RAW.contains(tag), Vec::new(), raw.end);
        let context = if is_raw { Context::Raw } else { Context::Text };
        let end = end_of_raw_text(&mut self.finder, at, context, name, |code| all_code.push(code));
        for code in all_code {
            self.push(at..code.start, MarkupKind::Text { is_raw });
            at = self.push(code, MarkupKind::Code);
        }
        Ok(Some(self.push(at..end, MarkupKind::Text { is_raw })))
    }
}
