//! The edits that turn one version's source text into another's.

use std::ops::Range;

use super::{NEW, OLD};
use crate::html::Html;
use crate::provenance::{Source, Span};
use crate::syntax::common_ends;
use crate::tree::sequence::{Ranges, common_subsequence, common_words, gaps};

/// New text for one stretch of a source. [`text_edits`] lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    span: Span,
    text: String,
}

impl TextEdit {
    pub(crate) fn new(span: Span, text: String) -> TextEdit {
        TextEdit { span, text }
    }

    /// The stretch of the old source that goes, which is empty for an insertion.
    pub fn span(&self) -> Span {
        self.span
    }

    /// What takes its place.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The edits that turn `old.to_source()` into `new.to_source()`, for an editor's buffer.
///
/// They come in order and do not touch. Each span is in the old text, as the Language Server
/// Protocol has it, so apply them last to first. None cuts a character or a CRLF, and words that did
/// not change lie between edits and not inside one.
///
/// A version that has no exact source stands for its [nearest one](Html::to_source_lossy).
///
/// For two versions of one page it costs about as much as their difference, and a node that was
/// inserted, removed or moved is edited as a whole. Other pages are compared as texts.
///
/// ```
/// use coppice_html::{Html, diff::text_edits};
///
/// let old = Html::parse("<A HREF='/a'>a</A> and <a href=/b>b</a>");
/// let new = old.map(|node| if node.has_name("a") { node.with_attribute("rel", "next") } else { node.clone() });
/// let edits = text_edits(&old, &new);
/// assert_eq!(edits.len(), 2);
///
/// let mut buffer = old.to_source().unwrap();
/// for edit in edits.iter().rev() {
///     buffer.replace_range(edit.span().bytes(), edit.text());
/// }
/// assert_eq!(buffer, new.to_source().unwrap());
/// ```
pub fn text_edits(old: &Html, new: &Html) -> Vec<TextEdit> {
    let is_related = Option::zip(old.patchable_source(), new.patchable_source())
        .is_some_and(|(old, new)| old.is_related_to(new));
    let refreshed = [old, new].map(|version| is_related.then(|| version.refreshed().ok())?);
    if let [Some(old), Some(new)] =
        refreshed.each_ref().map(|own| own.as_ref()?.provenance.parsed())
    {
        return edits_within([old.source(), new.source()], new.changed_ranges(old));
    }
    let sources = [old, new].map(|version| Source::new(version.to_source_lossy().into()));
    edits_within(sources.each_ref(), vec![sources.each_ref().map(|source| 0..source.len())])
}

/// The edits for two texts that are the same outside the `changed` ranges.
fn edits_within(sources: [&Source; 2], changed: Vec<Ranges>) -> Vec<TextEdit> {
    let cuts_crlf = |offsets: [usize; 2]| {
        let cuts = |side: usize| offsets[side] > 0 && sources[side].has_crlf_at(offsets[side] - 1);
        usize::from(cuts(OLD) || cuts(NEW))
    };
    let mut edits: Vec<Ranges> = Vec::new();
    for outer in changed {
        let texts = [OLD, NEW].map(|side| sources[side].slice(outer[side].clone()));
        for inner in differences([&texts[OLD], &texts[NEW]]) {
            let starts = [OLD, NEW].map(|side| outer[side].start + inner[side].start);
            let ends = [OLD, NEW].map(|side| outer[side].start + inner[side].end);
            let (before, after) = (cuts_crlf(starts), cuts_crlf(ends));
            match edits.last_mut() {
                Some(last) if starts[OLD] - before <= last[OLD].end => {
                    [OLD, NEW].into_iter().for_each(|side| last[side].end = ends[side] + after)
                }
                _ => edits.push([OLD, NEW].map(|side| starts[side] - before..ends[side] + after)),
            }
        }
    }
    let edit = |[old, new]: Ranges| TextEdit {
        span: sources[OLD].span(old),
        text: sources[NEW].slice(new).into_owned(),
    };
    edits.into_iter().map(edit).collect()
}

/// Where two texts differ: found first among whole tags and lines, and then among words.
pub(crate) fn differences(texts: [&str; 2]) -> Vec<Ranges> {
    let (head, tail) = common_ends(texts[OLD], texts[NEW]);
    let cuts = texts.map(|text| cuts(text, head..text.len() - tail));
    let pieces = [OLD, NEW].map(|side| {
        cuts[side].windows(2).map(|ends| &texts[side][ends[0]..ends[1]]).collect::<Vec<_>>()
    });
    let mut found = Vec::new();
    let same = common_subsequence([&pieces[OLD], &pieces[NEW]]);
    for (gap, _) in gaps(pieces.each_ref().map(|pieces| 0..pieces.len()), same) {
        let gap = [OLD, NEW].map(|side| cuts[side][gap[side].start]..cuts[side][gap[side].end]);
        let words = common_words([OLD, NEW].map(|side| &texts[side][gap[side].clone()]));
        let mut done = gap.each_ref().map(|range| range.start);
        for (starts, len) in words.into_iter().chain([(gap.each_ref().map(Range::len), 0)]) {
            let ranges = [OLD, NEW].map(|side| done[side]..gap[side].start + starts[side]);
            done = ranges.each_ref().map(|range| range.end + len);
            found.extend((!ranges.iter().all(Range::is_empty)).then_some(ranges));
        }
    }
    found
}

/// The ends of `range`, and each place in it where a tag or a line begins or ends.
fn cuts(text: &str, range: Range<usize>) -> Vec<usize> {
    let marks = memchr::memchr3_iter(b'<', b'>', b'\n', &text.as_bytes()[range.clone()])
        .map(|at| range.start + at);
    let inner = marks.map(|at| at + usize::from(text.as_bytes()[at] != b'<'));
    let mut cuts: Vec<usize> = [range.start].into_iter().chain(inner).chain([range.end]).collect();
    cuts.dedup();
    cuts
}
