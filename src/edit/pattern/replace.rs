//! Puts a filled replacement in the place of each match, by editing the source and parsing it again.
//!
//! Working on the source is what lets a capture keep its bytes, and a replacement be any markup or
//! code. The new text is written in one pass, with a stack in place of recursion: a stretch of source
//! is copied up to the next match, whose outputs may copy stretches that have matches of their own.

use std::ops::Range;

use super::fill::{Filled, Filler};
use super::found::{Match, Note, Unnamed, WHOLE};
use super::hole::holes_in;
use super::joints::{make_reference, skips_line_end};
use super::layout::{Layout, ends_line};
use super::outline::{Mark, MarkKind, Outline};
use super::spelling::Spelling;
use super::template::Template;
use super::tokens::{self, MarkupKind, MarkupToken};
use crate::Html;
use crate::edit::EditError;
use crate::edit::change::check_respelled;
use crate::provenance::Splice;
use crate::syntax::{Syntax, common_ends, leading_blanks};

/// A result may have this many bytes, and so many more for each byte of the source and of the
/// replacements. Nested matches that each repeat a capture would double it at every level.
const FREE_BYTES: usize = 16 << 20;
const GROWTH: usize = 32;

/// The lines that start with the first string start with the second instead.
type Shift<'s> = (&'s str, String);

enum Job<'s> {
    /// Copying `rest` of the source, whose marks go `deeper`. Only matches after the `owner` count.
    Copy { rest: Range<usize>, shift: Shift<'s>, deeper: isize, owner: Option<usize> },
    /// Writing the outputs of the match `index`. `indents` has that of its own line, and then that of
    /// each of its open elements.
    Fill {
        index: usize,
        outputs: std::iter::Peekable<std::vec::IntoIter<Filled>>,
        depth: usize,
        indents: Vec<String>,
    },
}

struct Replacer<'s, 'a> {
    spelling: &'s Spelling<'s>,
    layout: Layout<'s>,
    outline: Outline,
    /// Each match with its bytes, in the order of those.
    matches: Vec<(Range<usize>, &'s Match<'a>)>,
    template: &'s Template,
    tokens: Vec<MarkupToken>,
    /// The form for a match of several lines, if the replacement only wraps.
    block_form: Option<(Template, Vec<MarkupToken>)>,
    /// The step by which the replacement indents, and that which the page uses in its place.
    units: Option<(&'s str, &'s str)>,
    out: String,
    line_start: usize,
    /// The outline that `out` is meant to have, each mark with the last match that began before it.
    marks: Vec<(Mark, usize)>,
    /// The matches that have been replaced by something else.
    changed: Vec<usize>,
    last_match: usize,
    /// Where the text of that match begins in `out`.
    fill_start: usize,
    /// The first match beside which two pieces made a character reference.
    makes_reference: Option<usize>,
}

fn refusal(found: &Match<'_>, reason: String) -> EditError {
    EditError::Unwritable { path: found.cursor.path(), reason }
}

impl Html {
    /// This version, whose spans are up to date, with `template` in the place of each of `matches`, and
    /// how many of those that changed. With `may_drop` it can lose what the pattern did not name.
    pub(crate) fn replace_matches(
        &self,
        matches: &[Match<'_>],
        template: &Template,
        may_drop: bool,
    ) -> Result<(Html, usize), EditError> {
        let Some(first) = matches.first() else { return Ok((self.clone(), 0)) };
        let spelling = Spelling::of(self);
        let layout = Layout::of(&spelling);
        let tokens =
            tokens::read(&template.text, self.syntax()).and_then(|it| it.closed(&template.text));
        let tokens = tokens
            .map_err(|error| refusal(first, format!("in the replacement, {}", error.reason)))?;
        let keeps_all = may_drop || holes_in(&template.text).any(|hole| hole.name == WHOLE);
        let mut placed = Vec::new();
        for found in matches {
            found
                .check_tags(&spelling)
                .and_then(|()| if keeps_all { Ok(()) } else { found.check_all_is_named(self) })
                .and_then(|()| if keeps_all { Ok(()) } else { found.check_trims(&tokens) })
                .map_err(|it| refusal(found, it))?;
            let bytes = found.stretch(&spelling);
            let mut bytes = bytes.ok_or_else(|| {
                refusal(found, "no one stretch of the source stands for it".into())
            })?;
            if template.text.is_empty() && !found.is_in_tag() && layout.has_own_lines(&bytes) {
                let line_end = layout.source[bytes.end..]
                    .find('\n')
                    .map_or(layout.source.len(), |len| bytes.end + len + 1);
                bytes = layout.line_start(bytes.start)..line_end;
            }
            placed.push((bytes, found));
        }
        placed.sort_by_key(|(bytes, _)| bytes.start);
        let block_form = template.on_lines_of_its_own().and_then(|form| {
            let tokens = tokens::read(&form.text, self.syntax()).ok()?.list;
            Some((form, tokens))
        });
        let mut writer = Replacer {
            spelling: &spelling,
            units: block_form
                .as_ref()
                .map(|_| "  ")
                .or(template.unit())
                .and_then(|own| Some((own, layout.unit()?))),
            block_form,
            layout,
            outline: Outline::of(&spelling),
            matches: placed,
            template,
            tokens,
            out: String::new(),
            line_start: 0,
            marks: Vec::new(),
            changed: Vec::new(),
            last_match: 0,
            fill_start: 0,
            makes_reference: None,
        };
        let new = self.respelled(&writer.write()?)?;
        if let Some((mark, index)) = Outline::of(&Spelling::of(&new)).first_difference(writer.marks)
        {
            let reason =
                format!("{} would not be read back where the replacement puts it", mark.describe());
            return Err(refusal(writer.matches[index].1, reason));
        }
        let elements =
            matches.iter().flat_map(|found| found.elements().map(move |it| (found.cursor(), it)));
        check_respelled(self, &new, elements, first.cursor())?;
        writer.changed.sort_unstable();
        writer.changed.dedup();
        Ok((new, writer.changed.len()))
    }
}

impl<'a> Match<'a> {
    /// The elements that the pattern has tags for.
    pub(crate) fn elements(&self) -> impl Iterator<Item = &'a crate::Node> + Clone {
        self.notes.iter().filter_map(|note| match note {
            Note::Element(element) => Some(*element),
            _ => None,
        })
    }

    fn check_tags(&self, spelling: &Spelling<'_>) -> Result<(), String> {
        self.elements().try_for_each(|element| spelling.check_tags(element))
    }

    /// Whether the marks that trim around its code can go to the code among `tokens`, piece for piece.
    /// They would trim other white space if a tag came between.
    pub(super) fn can_carry_trims(&self, tokens: &[MarkupToken]) -> bool {
        let own = self.notes.iter().filter(|it| matches!(it, Note::Code)).count();
        self.elements().next().is_none()
            && !tokens.iter().any(|it| matches!(it.kind, MarkupKind::StartTag { .. }))
            && tokens.iter().filter(|it| matches!(it.kind, MarkupKind::Code)).count() == own
    }

    fn check_trims(&self, tokens: &[MarkupToken]) -> Result<(), String> {
        let lost = self.notes.iter().find_map(|note| match *note {
            Note::Trim { mark, is_in_tag, .. } if is_in_tag || !self.can_carry_trims(tokens) => {
                Some(mark)
            }
            _ => None,
        });
        lost.map_or(Ok(()), |mark| Err(format!("the replacement would drop a `{mark}` that trims white space; put a rule before it whose pattern has that mark")))
    }

    /// Fails if the match has something that its pattern does not name, which a replacement would lose.
    pub(crate) fn check_all_is_named(&self, page: &Html) -> Result<(), String> {
        let lost = self.notes.iter().find_map(|note| match note {
            Note::Unnamed(Unnamed::Attribute(name)) => {
                Some(format!("the attribute `{name}`; add `$...REST` to the tag"))
            }
            Note::Unnamed(Unnamed::Value(name)) => Some(format!(
                "the value of `{name}`; write `{name}=\"$VALUE\"`, or leave it to `$...REST`,"
            )),
            Note::Unnamed(Unnamed::Word(word)) => Some(format!(
                "the class or word `{word}`; add a capture like `$...REST` to the value"
            )),
            // A `tbody` that the parser implied has no tags to lose.
            Note::Unnamed(Unnamed::Child(child))
                if child.has_name("tbody")
                    && page.span(child).is_none()
                    && child.attributes().len() == 0 =>
            {
                None
            }
            Note::Unnamed(Unnamed::Child(child)) => {
                let what = child.name().map_or(
                    if child.as_comment().is_some() {
                        "a comment".into()
                    } else {
                        "some content".into()
                    },
                    |name| format!("a <{name}>"),
                );
                Some(format!("{what}; add a capture like `$...REST` to the content"))
            }
            _ => None,
        });
        lost.map_or(Ok(()), |lost| Err(format!("the replacement would drop {lost} in the pattern, and use it in the replacement unless it is meant to go")))
    }
}

impl<'s> Replacer<'s, '_> {
    /// Writes the new text, and returns the splices that make it of the old.
    fn write(&mut self) -> Result<Vec<Splice>, EditError> {
        let source = self.layout.source;
        let limit =
            FREE_BYTES + GROWTH * (source.len() + self.template.text.len() * self.matches.len());
        let mut jobs = vec![Job::Copy {
            rest: 0..source.len(),
            shift: Shift::default(),
            deeper: 0,
            owner: None,
        }];
        // Where the text of each match that is under way begins in `out`.
        let (mut splices, mut starts, mut steps) = (Vec::new(), Vec::new(), 0);
        while let Some(job) = jobs.last_mut() {
            steps += 1;
            if self.out.len().max(steps) > limit {
                return Err(refusal(
                    self.matches[self.last_match].1,
                    "the replacements would make the page too large".into(),
                ));
            }
            let next = match job {
                Job::Copy { rest, shift, deeper, owner } => {
                    self.copy_to_match(rest, shift, *deeper, *owner)?
                }
                Job::Fill { index, outputs, depth, indents } => {
                    self.fill_to_copy(*index, outputs, *depth, indents)
                }
            };
            match next {
                Some(job) => {
                    starts.extend(matches!(job, Job::Fill { .. }).then_some(self.out.len()));
                    jobs.push(job);
                }
                None => {
                    let Some(Job::Fill { index, .. }) = jobs.pop() else { continue };
                    let old = self.matches[index].0.clone();
                    if jobs.len() == 1 && self.line_end_skips(old.end) == Some([false, true]) {
                        self.push(self.layout.newline);
                    }
                    let new = &self.out[starts.pop().unwrap_or(0)..];
                    // Comparing at every level of nested matches would be quadratic.
                    if jobs.len() > 1 || *new != source[old.clone()] {
                        self.changed.push(index);
                    }
                    if jobs.len() == 1 && *new != source[old.clone()] {
                        let (start, end) = common_ends(&source[old.clone()], new);
                        splices.push(Splice::new(
                            old.start + start..old.end - end,
                            &new[start..new.len() - end],
                        ));
                    }
                }
            }
        }
        if let Some(index) = self.makes_reference {
            let reason =
                "a bare `&` beside it would begin a character reference; write it as `&amp;`";
            return Err(refusal(self.matches[index].1, reason.into()));
        }
        self.changed.truncate(if splices.is_empty() { 0 } else { usize::MAX });
        Ok(splices)
    }

    /// Copies `rest` up to the next match in it, and returns the job of replacing that.
    fn copy_to_match(
        &mut self,
        rest: &mut Range<usize>,
        shift: &Shift<'_>,
        deeper: isize,
        owner: Option<usize>,
    ) -> Result<Option<Job<'s>>, EditError> {
        let first = self
            .matches
            .partition_point(|(bytes, _)| bytes.start < rest.start)
            .max(owner.map_or(0, |it| it + 1));
        let mut inside =
            (first..self.matches.len()).take_while(|&at| self.matches[at].0.start < rest.end);
        let next = inside.find(|&at| self.matches[at].0.end <= rest.end);
        let before = rest.start..next.map_or(rest.end, |at| self.matches[at].0.start);
        let marks = self.outline.within(before.clone(), self.layout.source);
        self.marks.extend(marks.map(|it| {
            (Mark { depth: it.depth.saturating_add_signed(deeper), ..it.clone() }, self.last_match)
        }));
        self.push_source(before, shift);

        let Some(index) = next else { return Ok(None) };
        let (bytes, found) = self.matches[index].clone();
        (rest.start, self.last_match, self.fill_start) = (bytes.end, index, self.out.len());
        let is_block =
            self.layout.line_start(bytes.end) > bytes.start && self.layout.has_own_lines(&bytes);
        let (template, tokens) = match &self.block_form {
            Some((template, tokens)) if is_block => (template, tokens),
            _ => (self.template, &self.tokens),
        };
        let filler = Filler::new(template, found, self.spelling);
        let outputs = match &found.in_tag {
            Some(place) => filler.within_tag(place, tokens),
            None => filler.markup(tokens, self.layout.has_own_lines(&bytes)),
        };
        let outputs = outputs.map_err(|it| refusal(found, it))?;
        let depth = self.depth_of(bytes).saturating_add_signed(deeper);
        Ok(Some(Job::Fill {
            index,
            outputs: outputs.into_iter().peekable(),
            depth,
            indents: vec![self.indent().into()],
        }))
    }

    /// Writes `outputs` up to the next captured markup, and returns the job of copying that.
    fn fill_to_copy(
        &mut self,
        index: usize,
        outputs: &mut std::iter::Peekable<std::vec::IntoIter<Filled>>,
        depth: usize,
        indents: &mut Vec<String>,
    ) -> Option<Job<'s>> {
        let source = self.layout.source;
        while let Some(output) = outputs.next() {
            // Whether white space follows this output, in the replacement or after it.
            let is_before_space = match outputs.peek() {
                Some(Filled::Text(text)) => text.starts_with(|c: char| c.is_ascii_whitespace()),
                Some(_) => false,
                None => source[self.matches[index].0.end..]
                    .chars()
                    .next()
                    .is_none_or(|c| c.is_ascii_whitespace()),
            };
            match output {
                Filled::Text(text) => self.push_lines(&text, &indents[0]),
                Filled::Exact(text) => {
                    self.push(&text.replace("\r\n", "\n").replace('\n', self.layout.newline))
                }
                Filled::Mark(mark) => {
                    if matches!(mark.kind, MarkKind::Element(_)) {
                        indents.truncate(mark.depth + 1);
                        indents.push(self.indent().into());
                    }
                    self.marks.push((Mark { depth: depth + mark.depth, ..mark }, index));
                }
                Filled::Attribute { range, tag } => {
                    self.push_source(range, &(self.layout.indent(tag), indents.last()?.clone()));
                }
                // An empty capture takes with it a line of the replacement that it had to itself.
                Filled::Nothing
                    if self.is_line_blank()
                        && self.line_start > self.fill_start
                        && matches!(outputs.peek(), Some(Filled::Text(text)) if text.starts_with('\n')) =>
                {
                    self.out.truncate(self.line_start - self.layout.newline.len());
                    self.line_start = self.out.rfind('\n').map_or(0, |at| at + 1);
                }
                Filled::Nothing => {}
                Filled::Copy { range, padded, parent, depth: own } => {
                    let is_after_space =
                        self.out.chars().next_back().is_none_or(|c| c.is_ascii_whitespace());
                    if range.is_empty() && (is_after_space || is_before_space) {
                        continue;
                    }
                    let start = if is_after_space { range.start } else { padded.start };
                    let end = if is_before_space { range.end } else { padded.end };
                    // Its lines go by its first if that starts one, and else by its parent's start tag.
                    let shift = match parent
                        .filter(|_| !self.is_line_blank() && range != self.matches[index].0)
                    {
                        Some(parent) => (
                            self.layout.indent(parent),
                            indents.get(own).unwrap_or(&indents[0]).clone(),
                        ),
                        None => (self.layout.indent(range.start), self.indent().into()),
                    };
                    let deeper = (depth + own) as isize - self.depth_of(range) as isize;
                    return Some(Job::Copy { rest: start..end, shift, deeper, owner: Some(index) });
                }
            }
        }
        None
    }

    fn depth_of(&self, range: Range<usize>) -> usize {
        self.outline.within(range, self.layout.source).next().map_or(0, |mark| mark.depth)
    }

    fn indent(&self) -> &str {
        leading_blanks(self.out[self.line_start..].trim_start_matches('\u{FEFF}'))
    }

    fn is_line_blank(&self) -> bool {
        self.out[self.line_start..].trim_start_matches('\u{FEFF}').len() == self.indent().len()
    }

    /// If the source has a line end at `offset`: whether a browser skips it there, and whether it
    /// would if it were written next.
    fn line_end_skips(&self, offset: usize) -> Option<[bool; 2]> {
        let (before, after) = self.layout.source.split_at(offset);
        let is_html = self.spelling.page.syntax() != Some(Syntax::Xml);
        (is_html && after.starts_with(['\n', '\r']))
            .then(|| [before, &self.out].map(skips_line_end))
    }

    fn push(&mut self, text: &str) {
        if make_reference(&self.out, text) {
            self.makes_reference.get_or_insert(self.last_match);
        }
        self.line_start = text.rfind('\n').map_or(self.line_start, |at| self.out.len() + at + 1);
        self.out.push_str(text);
    }

    /// Writes text of the replacement, with `indent` before each later line.
    fn push_lines(&mut self, text: &str, indent: &str) {
        let mut lines = text.split('\n').peekable();
        self.push(lines.next().unwrap_or_default());
        while let Some(line) = lines.next() {
            self.push(self.layout.newline);
            if !ends_line(line) || lines.peek().is_none() {
                let own = leading_blanks(line);
                let steps = self.units.map_or(own.into(), |(old, new)| own.replace(old, new));
                self.push(&[indent, &steps, &line[own.len()..]].concat());
            }
        }
    }

    fn push_source(&mut self, range: Range<usize>, (old, new): &Shift<'_>) {
        let (source, mut done) = (self.layout.source, range.start);
        match self.line_end_skips(range.start).filter(|_| !range.is_empty()) {
            Some([false, true]) => self.push(self.layout.newline),
            Some([true, false]) => {
                done += if source[done..range.end].starts_with("\r\n") { 2 } else { 1 }
            }
            _ => {}
        }
        let lines: Vec<usize> = if old == new {
            Vec::new()
        } else {
            self.layout.movable_lines(range.clone()).collect()
        };
        for start in lines.into_iter().filter(|&start| source[start..range.end].starts_with(old)) {
            self.push(&source[done..start]);
            self.push(new);
            done = start + old.len();
        }
        self.push(&source[done..range.end]);
    }
}
