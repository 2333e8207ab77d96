//! Fills the captures of one match into the markup of a replacement. `fill_tag.rs` does start tags,
//! and `fill_code.rs` code.
//!
//! The result is a list of [`Filled`]s and not a string. Captured markup stays a range of the source,
//! so that `replace.rs` can rewrite the matches inside it and indent it for its new place.

use std::ops::Range;

use super::found::{Capture, Match, Neighbours, Note, WHOLE};
use super::glob::Within;
use super::hole::{Hole, TextPart, split};
use super::outline::Mark;
use super::place::{self, Host, Place};
use super::row::{Point, VERBATIM};
use super::spelling::Spelling;
use super::template::Template;
use super::tokens::{MarkupKind, MarkupToken, html_tag};
use super::value::Value;
use crate::render::MarkupRules;
use crate::syntax::template::Context;
use crate::syntax::vocabulary::{LITERAL, RAW};
use crate::syntax::{Syntax, Tag, decode_entities};

pub(super) enum Filled {
    /// Text of the template, whose later lines are indented like the match.
    Text(String),
    /// Text whose lines must stay as they are.
    Exact(String),
    /// Some of a start tag in the source. `tag` is where that begins.
    Attribute { range: Range<usize>, tag: usize },
    /// Captured neighbours, which go `depth` elements deep. `padded` is `range` with the white space
    /// that goes with it, and `parent` is where their parent begins.
    Copy { range: Range<usize>, padded: Range<usize>, parent: Option<usize>, depth: usize },
    /// A capture that holds nothing.
    Nothing,
    /// What the text around it is meant to be read as.
    Mark(Mark),
}

pub(super) struct Filler<'t, 'a> {
    pub(super) template: &'t Template,
    pub(super) found: &'t Match<'a>,
    pub(super) spelling: &'t Spelling<'t>,
    pub(super) outputs: Vec<Filled>,
    /// The template's elements that are open.
    pub(super) open: Vec<Open>,
}

pub(super) struct Open {
    pub(super) name: String,
    /// Whether it stands for an element that its start tag closed, as `<$TAG>` may for an `img`.
    pub(super) is_closed: bool,
}

impl<'t, 'a> Filler<'t, 'a> {
    pub(super) fn new(
        template: &'t Template,
        found: &'t Match<'a>,
        spelling: &'t Spelling<'t>,
    ) -> Self {
        Filler { template, found, spelling, outputs: Vec::new(), open: Vec::new() }
    }

    /// `has_own_lines` says that white space around the match shows no more if there is more of it.
    pub(super) fn markup(
        mut self,
        tokens: &[MarkupToken],
        has_own_lines: bool,
    ) -> Result<Vec<Filled>, String> {
        let has_code = self.found.notes.iter().any(|it| matches!(it, Note::Code));
        let mut trims = self.trims(tokens).into_iter();
        let (text, mut within) = (&self.template.text, Within::Code);
        let mut gaps = self.gaps(tokens).into_iter();
        for (index, MarkupToken { range, depth, kind }) in tokens.iter().enumerate() {
            self.open.truncate(depth + usize::from(matches!(kind, MarkupKind::EndTag)));
            if index > 0 && is_seam(text, &tokens[index - 1], &tokens[index]) {
                self.outputs.extend(gaps.next().flatten().map(Filled::Text));
            }
            match kind {
                MarkupKind::Text { .. } if !has_own_lines && !has_code => {
                    self.content(self.without_block_layout(tokens, index), &mut within)?
                }
                MarkupKind::Text { .. } => self.content(range.clone(), &mut within)?,
                MarkupKind::Code => {
                    self.code_in_content(range.clone(), trims.next().unwrap_or_default())?
                }
                MarkupKind::Comment(inside) => self.comment(range.clone(), inside.clone())?,
                MarkupKind::Declaration => self.push_text(text[range.clone()].into()),
                MarkupKind::StartTag { .. } => {
                    within = Within::Code;
                    self.start_tag(&tokens[index])?;
                }
                MarkupKind::EndTag => {
                    let open = self.open.pop().filter(|open| !open.is_closed);
                    self.outputs.extend(open.map(|open| Filled::Text(format!("</{}>", open.name))));
                }
            }
        }
        Ok(self.outputs)
    }

    /// The white space to put at each seam of the template, where two elements touch.
    ///
    /// `<b>$A</b><i>$B</i>` matches `<b>two</b> <i>words</i>`, and a replacement must not fuse those.
    fn gaps(&self, tokens: &[MarkupToken]) -> Vec<Option<String>> {
        let seams = self.found.notes.iter().filter_map(|note| match note {
            Note::Seam(gap) => Some(self.spelling.content(gap).map(|bytes| {
                let gap = &self.spelling.source[bytes];
                if gap.contains('\n') { "\n".into() } else { gap.to_owned() }
            })),
            _ => None,
        });
        let gaps: Vec<_> = seams.collect();
        let own = tokens.windows(2).filter(|pair| is_seam(&self.template.text, &pair[0], &pair[1]));
        if own.count() == gaps.len() {
            gaps
        } else {
            gaps.into_iter().filter(Option::is_some).collect()
        }
    }

    fn parent(&self) -> Tag {
        let syntax = self.spelling.page.syntax();
        self.open
            .last()
            .map_or_else(|| self.found.whole.row.parent.tag(), |open| html_tag(&open.name, syntax))
    }

    fn push_text(&mut self, text: String) {
        let syntax = self.spelling.page.syntax();
        let is_exact = self.found.whole.row.is_verbatim
            || self.open.iter().any(|open| VERBATIM.contains(html_tag(&open.name, syntax)));
        if !decode_entities(&text).trim_ascii().is_empty() {
            self.outputs.push(Filled::Mark(Mark::text(self.open.len())));
        }
        self.outputs.push(if is_exact { Filled::Exact(text) } else { Filled::Text(text) });
    }

    /// [`Filler::push_text`] for a capture that may have code in it, as `Hello {{ name }}` has.
    fn push_text_and_code(&mut self, text: &str, place: Place) {
        let syntax = self.spelling.page.syntax().filter(|_| place == Place::Text);
        let mut done = 0;
        for range in syntax.into_iter().flat_map(|it| it.code_in(text, Context::Text)) {
            self.push_text(text[std::mem::replace(&mut done, range.end)..range.start].into());
            let mark = Mark::code(self.open.len(), &text[range.clone()]);
            self.outputs.extend([Filled::Mark(mark), Filled::Exact(text[range].into())]);
        }
        self.push_text(text[done..].into());
    }

    /// Fills a text. `within` follows the strings of a script from one text to the next.
    fn content(&mut self, range: Range<usize>, within: &mut Within) -> Result<(), String> {
        let (parent, rules) = (self.parent(), MarkupRules::for_root(self.spelling.page.document()));
        let mut last_hole: Option<Hole> = None;
        for part in split(&self.template.text, range) {
            let hole = match part {
                TextPart::Literal(text) => {
                    *within = within.after(&text);
                    self.push_text(text);
                    last_hole = None;
                    continue;
                }
                TextPart::Hole(hole) => hole,
            };
            if last_hole.replace(hole.clone()).is_some() {
                let gap = self.gaps(&[]).into_iter().flatten().next();
                self.outputs.extend(gap.map(Filled::Text));
            }
            let content = self.captured_content(&hole);
            // Markup reads the same in any two elements, unless one of them holds only text.
            let reads_alike = |from: &Neighbours<'_>| match RAW.union(LITERAL).contains(parent) {
                true => {
                    from.row.parent.tag() == parent
                        && (LITERAL.contains(parent) || *within == Within::Code)
                }
                false => !rules.holds_only_text(from.row.parent),
            };
            let is_unchanged =
                hole.filters.is_empty() && self.unnamed_syntax_around(&hole).is_none();
            match content.as_ref().filter(|it| is_unchanged && reads_alike(it)) {
                Some(content) => self.copy(&hole, content)?,
                None => {
                    let place = match parent {
                        Tag::Script => Place::Program(Host::Script, within.quote()),
                        Tag::Style => Place::Program(Host::Style, within.quote()),
                        _ => Place::Text,
                    };
                    let [before, after] =
                        self.padding(&hole).map(|it| it.filter(|_| place == Place::Text));
                    self.outputs.extend(before);
                    self.push_text_and_code(&self.write(&hole, place)?, place);
                    self.outputs.extend(after);
                }
            }
        }
        Ok(())
    }

    pub(super) fn captured_content(&self, hole: &Hole) -> Option<Neighbours<'a>> {
        match self.found.capture(&hole.name)? {
            Capture::Content(content) => Some(content),
            _ => None,
        }
    }

    /// The bytes of `content`, and those with the white space that goes with it.
    fn bytes(&self, content: &Neighbours<'_>) -> Option<(Range<usize>, Range<usize>)> {
        let (range, whole) =
            (self.spelling.content(content)?, self.spelling.content(&self.found.whole)?);
        let source = &self.spelling.source;
        let start = source[..range.start].trim_ascii_end().len().max(whole.start);
        let end = (source.len() - source[range.end..].trim_ascii_start().len()).min(whole.end);
        let [has_start, has_end] = content.owns_space;
        let padded = if has_start { start } else { range.start }..if has_end {
            end.max(range.end)
        } else {
            range.end
        };
        Some((range, padded))
    }

    fn copy(&mut self, hole: &Hole, content: &Neighbours<'_>) -> Result<(), String> {
        let Neighbours { row, range, owns_space } = content;
        if hole.name == WHOLE {
            self.found
                .node()
                .attributes()
                .try_for_each(|it| self.check_scope(self.found.node(), it.name()))?;
        }
        let parent = self.spelling.start_tag(row.parent).and_then(|tag| Some(tag.range?.start));
        let depth = self.open.len();
        if range.is_empty() {
            let blank = Neighbours {
                range: row.skip_space_back(range.start)..range.start,
                ..content.clone()
            };
            let padded = self.spelling.content(&blank).filter(|_| *owns_space == [true; 2]);
            let copy = padded.map(|padded| Filled::Copy {
                range: padded.start..padded.start,
                padded,
                parent,
                depth,
            });
            self.outputs.push(copy.unwrap_or(Filled::Nothing));
            return Ok(());
        }
        let bytes =
            self.bytes(content).ok_or("no one stretch of the source stands for it".to_owned());
        let is_first = range.start == Point::default();
        let (range, mut padded) = self.blame(hole, bytes)?;
        // The parser drops a line break after `<pre>`, and would drop the next if that came first.
        let drops_break = |tag| matches!(tag, Tag::Pre | Tag::Textarea | Tag::Listing);
        if is_first && drops_break(row.parent.tag()) && drops_break(self.parent()) {
            padded.start = self.spelling.source[..range.start].trim_end_matches(['\r', '\n']).len();
        }
        self.outputs.push(Filled::Copy { range, padded, parent, depth });
        Ok(())
    }

    /// The white space before and after a capture, which must stay although its text goes elsewhere.
    pub(super) fn padding(&self, hole: &Hole) -> [Option<Filled>; 2] {
        let Some(content) = self.captured_content(hole) else { return [None, None] };
        let Some((range, padded)) = self.bytes(&content) else { return [None, None] };
        let parent =
            self.spelling.start_tag(content.row.parent).and_then(|tag| Some(tag.range?.start));
        [padded.start..range.start, range.end..padded.end].map(|padded| {
            let range = padded.start..padded.start;
            (!padded.is_empty()).then_some(Filled::Copy {
                range,
                padded,
                parent,
                depth: self.open.len(),
            })
        })
    }

    /// Anything may be put in a comment as it is written, unless it would end the comment.
    fn comment(&mut self, range: Range<usize>, inside: Range<usize>) -> Result<(), String> {
        let (text, mut filled) = (&self.template.text, String::new());
        for part in split(text, inside.clone()) {
            filled.push_str(&match part {
                TextPart::Literal(text) => text,
                TextPart::Hole(hole) => {
                    match self.captured_content(&hole).and_then(|it| self.bytes(&it)) {
                        Some((range, _)) if hole.filters.is_empty() => {
                            self.spelling.source[range].into()
                        }
                        _ => self.write(&hole, Place::Text)?,
                    }
                }
            });
        }
        if filled.contains("-->")
            || filled.contains("--!>")
            || filled.starts_with('>')
            || filled.starts_with("->")
        {
            return Err("a capture would end the comment that it is put in".into());
        }
        let comment =
            [&text[range.start..inside.start], &filled, &text[inside.end..range.end]].concat();
        self.outputs.extend([Filled::Mark(Mark::text(self.open.len())), Filled::Exact(comment)]);
        Ok(())
    }

    pub(super) fn value(&self, hole: &Hole) -> Result<Value, String> {
        let capture = self.found.capture(&hole.name).ok_or("it was not captured")?;
        let rival = self.found.notes.iter().find_map(|note| match note {
            Note::Ambiguous { name, words } if *name == hole.name => Some(words),
            _ => None,
        });
        if let Some([one, other]) = rival {
            return Err(format!(
                "it could come from `{one}` or from `{other}`; rule one out with `where` or `where-not`"
            ));
        }
        let value =
            Value::of(&capture, self.spelling)?.filtered(&hole.filters, &self.template.filters)?;
        let is_plain =
            |text: String| text.chars().all(|c| c.is_alphanumeric() || " .,:!?/_-".contains(c));
        match self.unnamed_syntax_around(hole) {
            Some(syntax) if !value.text().is_ok_and(is_plain) => Err(format!(
                "it stands in what looks like {syntax} code, and needs that language's escapes; name the page's syntax"
            )),
            _ => Ok(value),
        }
    }

    /// The language of the code that `hole` seems to be in, if the page was read as HTML for want of
    /// anything that says otherwise.
    fn unnamed_syntax_around(&self, hole: &Hole) -> Option<Syntax> {
        let page = self.spelling.page;
        let has_hole = |syntax: &Syntax| {
            syntax
                .code_in(&self.template.text, Context::Text)
                .any(|code| code.contains(&hole.at.start))
        };
        let likely = [Syntax::Jinja, Syntax::Erb, Syntax::Php, Syntax::Blade].into_iter();
        likely.filter(|_| page.syntax().is_none() && !page.is_plain_html()).find(has_hole)
    }

    pub(super) fn write(&self, hole: &Hole, place: Place) -> Result<String, String> {
        let written =
            self.value(hole).and_then(|it| place::write(it, place, self.spelling.page.syntax()));
        self.blame(hole, written)
    }

    /// Names the capture in the reason for a refusal.
    pub(super) fn blame<T>(&self, hole: &Hole, result: Result<T, String>) -> Result<T, String> {
        result.map_err(|reason| format!("`${}` cannot be filled in: {reason}", hole.name))
    }
}

/// Whether two neighbours touch here, each an element or a capture.
fn is_seam(text: &str, before: &MarkupToken, after: &MarkupToken) -> bool {
    let parts = |token: &MarkupToken| split(text, token.range.clone());
    let ends = match before.kind {
        MarkupKind::EndTag
        | MarkupKind::StartTag { is_whole_element: true, .. }
        | MarkupKind::Code => true,
        MarkupKind::Text { .. } => matches!(parts(before).last(), Some(TextPart::Hole(_))),
        _ => false,
    };
    ends && match after.kind {
        MarkupKind::StartTag { .. } | MarkupKind::Code => true,
        MarkupKind::Text { .. } => matches!(parts(after).first(), Some(TextPart::Hole(_))),
        _ => false,
    }
}
