//! [`Layout`]: the lines of a source, and which of them may be indented otherwise.

use std::ops::Range;

use ahash::AHashMap;

use super::prose::VerbatimBlocks;
use super::row::keeps_space;
use super::spelling::Spelling;
use crate::html::noscript::{holds_markup_as_text, parse_content};
use crate::syntax::leading_blanks;
use crate::tree::{Node, Walk};

pub(super) struct Layout<'s> {
    pub(super) source: &'s str,
    line_starts: Vec<usize>,
    /// Where white space has a meaning, in order: in `pre` and scripts, in values, comments and code,
    /// and in a message to be translated.
    fixed: Vec<Range<usize>>,
    /// Whether the source is only a part of a file, whose first and last lines go on outside it.
    is_part: bool,
    /// The file's line end.
    pub(super) newline: &'static str,
}

/// Whether `text` has only white space before its first line end, or before its end.
pub(super) fn ends_line(text: &str) -> bool {
    text[leading_blanks(text).len()..].chars().next().is_none_or(|c| c == '\n' || c == '\r')
}

/// Where white space has a meaning in the markup that `noscript` holds as text.
fn fixed_in_noscript(spelling: &Spelling<'_>, noscript: &Node) -> Option<Vec<Range<usize>>> {
    let bytes = spelling.node(noscript.children().first()?)?;
    let markup = Some(&spelling.source[bytes.clone()]).filter(|it| it.contains('\n'))?;
    let fixed = Layout::of(&Spelling::of(&parse_content(markup)?)).fixed;
    Some(fixed.into_iter().map(|it| bytes.start + it.start..bytes.start + it.end).collect())
}

impl<'s> Layout<'s> {
    pub(super) fn of(spelling: &'s Spelling<'_>) -> Layout<'s> {
        let (page, source) = (spelling.page, &*spelling.source);
        let (mut fixed, mut walk) = (Vec::new(), Walk::uncapped(page.document()));
        let mut blocks = VerbatimBlocks::of(page).with_strings();
        while let Some(node) = walk.next() {
            let is_in_block = blocks.enter(node) && node.is_text();
            if holds_markup_as_text(node, page.dialect()) {
                fixed.extend(fixed_in_noscript(spelling, node).unwrap_or_default());
            }
            let has_long_value =
                node.attributes().any(|it| it.value().unwrap_or(it.name()).contains('\n'));
            if let Some(tag) =
                (has_long_value || keeps_space(node)).then(|| spelling.start_tag(node)).flatten()
            {
                fixed.extend(tag.attributes.iter().map(|it| it.range()));
                if keeps_space(node) {
                    fixed.extend(
                        tag.range.zip(spelling.node(node)).map(|(tag, all)| tag.end..all.end),
                    );
                    walk.skip_children();
                }
            } else if is_in_block
                || node.as_comment().is_some_and(|comment| comment.contains('\n'))
                || node.as_code().is_some_and(|code| code.contains('\n') && !code.starts_with('}'))
            {
                // One byte more takes in a line that starts with the block's closing tag.
                fixed.extend(
                    spelling.node(node).map(|it| it.start..it.end + usize::from(is_in_block)),
                );
            }
        }
        fixed.sort_by_key(|range| range.start);
        let first = crate::syntax::content_start(source, true);
        let later = memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1);
        let line_starts: Vec<usize> = std::iter::once(first).chain(later).collect();
        let is_crlf = line_starts.get(1).is_some_and(|&second| source[..second].ends_with("\r\n"));
        let newline = if is_crlf { "\r\n" } else { "\n" };
        Layout { source, line_starts, fixed, is_part: page.is_noscript_content(), newline }
    }

    pub(super) fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_starts.partition_point(|&start| start <= offset).max(1) - 1]
            .min(offset)
    }

    /// The indentation of the line that holds `offset`.
    pub(super) fn indent(&self, offset: usize) -> &'s str {
        leading_blanks(&self.source[self.line_start(offset)..])
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.line_start(offset) + self.indent(offset).len() >= offset
    }

    /// Whether `range` has its lines to itself, in a place where their indentation means nothing.
    pub(super) fn has_own_lines(&self, range: &Range<usize>) -> bool {
        let is_at_edge = self.line_start(range.start) == self.line_starts[0]
            || self.line_starts.last().is_some_and(|&last| last <= range.end);
        self.starts_line(range.start)
            && ends_line(&self.source[range.end..])
            && !(self.is_part && is_at_edge)
            && !self.is_fixed(range.start)
    }

    fn is_fixed(&self, offset: usize) -> bool {
        let before = self.fixed.partition_point(|range| range.start < offset);
        self.fixed[..before].last().is_some_and(|range| offset < range.end)
    }

    /// The starts of the lines that begin inside `range`, are not blank, and may be indented otherwise.
    pub(super) fn movable_lines(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let first = self.line_starts.partition_point(|&start| start <= range.start);
        let starts =
            self.line_starts[first..].iter().copied().take_while(move |&start| start <= range.end);
        starts.filter(|&start| !self.is_fixed(start) && !ends_line(&self.source[start..]))
    }

    /// The step by which this source most often indents, if it does.
    pub(super) fn unit(&self) -> Option<&'s str> {
        let (mut counts, mut last) =
            (AHashMap::<&str, usize>::new(), self.indent(self.line_starts[0]));
        // A line that goes on with a tag or a sentence may be aligned, and not indented.
        let is_new =
            |&start: &usize| self.source[..start].trim_ascii_end().ends_with(['>', '{', '}', ')']);
        for start in self.movable_lines(0..self.source.len()).filter(is_new) {
            let indent = self.indent(start);
            if let Some(step) = indent.strip_prefix(last).filter(|step| !step.is_empty()) {
                *counts.entry(step).or_default() += 1;
            }
            last = indent;
        }
        let best = counts
            .into_iter()
            .max_by_key(|&(step, count)| (count, std::cmp::Reverse((step.len(), step))));
        best.map(|(step, _)| step)
    }
}
