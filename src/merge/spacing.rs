//! Merging the white space between tokens, for `join` and `attributes`.
//!
//! White space is merged apart from the tokens around it, which is how one side can re-indent or
//! re-wrap what the other edits. It is a conflict only where it is more than layout, as in `pre`.

use std::borrow::Cow;

use super::{BASE, OURS, THEIRS, other, three_way};

/// The white space that holds both sides' changes. If they laid it out in different ways, the
/// choice does not depend on which side is ours.
pub(super) fn merge_spaces(spaces: [&str; 3]) -> &str {
    three_way(spaces).unwrap_or_else(|| {
        // Taking a space out is a change of meaning, and so outranks a change of layout.
        let rank = |space: &&str| (space.is_empty(), space.len(), space.to_string());
        std::cmp::max_by_key(spaces[OURS], spaces[THEIRS], rank)
    })
}

/// The same for white space that is content, where only a change of line ends can be joined with
/// another change.
pub(super) fn merge_exact_spaces(spaces: [&str; 3]) -> Option<Cow<'_, str>> {
    three_way(spaces).map(Cow::from).or_else(|| {
        let merged = three_way(spaces.map(with_plain_line_ends))?;
        let is_crlf = three_way(spaces.map(|space| space.contains("\r\n")))?;
        Some(if is_crlf { merged.replace('\n', "\r\n") } else { merged }.into())
    })
}

/// The white space of `side`, with no change by the other but one of line ends.
pub(super) fn with_line_ends_of(spaces: [&str; 3], side: usize) -> Cow<'_, str> {
    let is_same = with_plain_line_ends(spaces[BASE]) == with_plain_line_ends(spaces[other(side)]);
    is_same.then(|| merge_exact_spaces(spaces)).flatten().unwrap_or(spaces[side].into())
}

/// `text`, the merge of `sources`, with the line ends that one side gave the whole file.
pub(super) fn with_new_line_ends(text: String, sources: [&str; 3]) -> String {
    let is_crlf = |source: &str| {
        let mut ends = source.match_indices('\n').map(|(at, _)| source[..at].ends_with('\r'));
        ends.next().filter(|&first| ends.all(|end| end == first))
    };
    // Most merges are settled by each source's first line.
    let first = sources.map(|it| it.find('\n').map(|at| it[..at].ends_with('\r')));
    match (first[OURS] != first[THEIRS]).then(|| sources.map(is_crlf)) {
        Some([Some(false), Some(_), Some(_)]) => with_plain_line_ends(&text).replace('\n', "\r\n"),
        Some([Some(true), Some(_), Some(_)]) => with_plain_line_ends(&text),
        _ => text,
    }
}

pub(super) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// How the other side last re-indented a line, so that the lines that a side adds can follow suit.
#[derive(Clone, Copy, Default)]
pub(super) struct Reindent<'a> {
    /// The side's own white space before that line, and the other side's.
    spaces: Option<(&'a str, &'a str)>,
}

impl<'a> Reindent<'a> {
    /// Learns from the white space at one place in the three versions.
    pub(super) fn observe(&mut self, side: usize, spaces: [&'a str; 3]) {
        if spaces.iter().all(|space| space.contains('\n')) {
            let is_left = spaces[side] == spaces[BASE] && spaces[other(side)] != spaces[BASE];
            self.spaces = is_left.then_some((spaces[side], spaces[other(side)]));
        }
    }

    /// `space` with the other side's line ends and, unless it `is_preformatted`, indentation.
    pub(super) fn apply(self, space: &'a str, is_preformatted: bool) -> Cow<'a, str> {
        let Some((from, to)) = self.spaces.filter(|_| space.contains('\n')) else {
            return space.into();
        };
        let indent = |space: &'a str| space.rsplit('\n').next().unwrap_or_default();
        let lines = &space[..space.len() - indent(space).len()];
        let lines = match (from.contains("\r\n"), to.contains("\r\n")) {
            (false, true) => lines.replace("\r\n", "\n").replace('\n', "\r\n"),
            (true, false) => lines.replace("\r\n", "\n"),
            _ => lines.to_owned(),
        };
        match indent(space).strip_prefix(indent(from)).filter(|_| !is_preformatted) {
            Some(deeper) => [&lines, indent(to), deeper].concat().into(),
            None => (lines + indent(space)).into(),
        }
    }
}
