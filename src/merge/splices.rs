//! Turning our version into the merged source by splices, for `Merged::to_version`.
//!
//! A parse of the merged source would give the right tree, but none of our nodes could be followed
//! into it. Splices keep them, as long as each replaces whole tokens that really are gone.

use std::ops::Range;

use super::matching::ElementMatcher;
use super::tokens::SourceTokens;
use crate::edit::SpliceError;
use crate::html::Html;
use crate::syntax::common_ends;

/// How many times over the splices may parse the page. One that opens an element can parse all that
/// follows it, so without a bound many of them would take quadratic time.
const MOST_PARSES: usize = 32;

/// The version that follows `ours` and has the source `text`.
pub(super) fn turn_into(ours: &Html, text: &str) -> Result<Html, SpliceError> {
    let mut version = ours.reparse()?;
    let source = version.to_source_lossy();
    let parsed = version.splice_source(0..source.len(), text)?;
    let edits = edits([&SourceTokens::new(&version, &source), &SourceTokens::new(&parsed, text)]);

    let mut budget = MOST_PARSES * source.len().max(text.len()).max(1 << 16);
    for [old, new] in edits.into_iter().rev() {
        let spliced = version.splice_source(old.clone(), &text[new.clone()]);
        let Some(next) = spliced.ok().filter(|_| budget > 0) else {
            return version.splice_source(0..old.end, &text[..new.end]);
        };
        budget = budget.saturating_sub(next.reparsed_range().map_or(0, |range| range.len()));
        version = next;
    }
    Ok(version)
}

/// The ranges of the two sources that differ, in order.
fn edits(tokens: [&SourceTokens<'_>; 2]) -> Vec<[Range<usize>; 2]> {
    let lists = tokens.map(|tokens| Vec::from_iter(0..tokens.list.len()));
    let pairs = ElementMatcher::new(tokens).align([&lists[0], &lists[1]], |_| false);
    let (mut edits, mut ends) = (Vec::new(), [0; 2]);
    let mut note = |ranges: [Range<usize>; 2], is_matched: bool| {
        let [old, new] = [0, 1].map(|at| &tokens[at].source[ranges[at].clone()]);
        let (head, tail) = common_ends(old, new);
        // Tags that are not matched must not be kept for looking alike. Nor is the `s` of `cats` that
        // of `hens`, though a word that only gains or loses letters keeps the rest.
        let is_replaced = head + tail < old.len().min(new.len());
        let is_narrowed_at = |c: char| {
            is_matched || if is_replaced { c.is_whitespace() } else { c != '<' && c != '>' }
        };
        let head = head - old[..head].trim_start_matches(is_narrowed_at).len();
        let tail = tail - old[old.len() - tail..].trim_end_matches(is_narrowed_at).len();
        if old != new {
            edits.push(ranges.map(|range| range.start + head..range.end - tail));
        }
    };
    for pair in pairs {
        let own = [0, 1].map(|at| tokens[at].list[pair[at]].range.clone());
        note([0, 1].map(|at| ends[at]..own[at].start), false);
        ends = own.each_ref().map(|range| range.end);
        note(own, true);
    }
    edits
}
