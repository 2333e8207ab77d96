//! Turns the hunks of a result into a draft, in which those that are in doubt are conflicts.

use std::ops::Range;

use ahash::AHashSet;

use super::flat::{AtomKind, Flat};
use super::write::{Hunk, Written};
use super::{ORIGINAL, Versions};
use crate::merge::draft::Draft;
use crate::merge::{Conflict, ConflictKind};
use crate::syntax::with_replacements;
use crate::tree::sequence::OLD;

/// `other` is the result with ties broken the other way, if there were any.
pub(super) fn draft(
    versions: &Versions<'_, '_>,
    written: Written,
    other: Option<Written>,
) -> Draft {
    let source = versions.flats[ORIGINAL].source;
    let doubtful = doubtful(versions.flats[ORIGINAL], &written, other.as_ref());
    let (mut draft, mut copied) = (Draft::default(), 0);
    let (mut hunks, mut doubtful) =
        (written.hunks.iter().peekable(), doubtful.into_iter().peekable());
    loop {
        let next = doubtful.peek().map_or(usize::MAX, |(range, _)| range.start);
        if let Some(Hunk { range, text }) = hunks.next_if(|hunk| hunk.range.end < next) {
            draft.text.extend([&source[copied..range.start], text]);
            copied = range.end;
            continue;
        }
        let Some((mut range, kind)) = doubtful.next() else { break };
        // The conflict grows over all that it touches.
        let mut inside = Vec::new();
        loop {
            let touched =
                hunks.next_if(|hunk| hunk.range.start <= range.end).inspect(|&it| inside.push(it));
            let touched = touched.map(|hunk| hunk.range.clone());
            let touched =
                touched.or_else(|| Some(doubtful.next_if(|(it, _)| it.start <= range.end)?.0));
            let Some(more) = touched else { break };
            range = range.start.min(more.start)..range.end.max(more.end);
        }
        let ours = &source[range.clone()];
        let shifted = |hunk: &Hunk| hunk.range.start - range.start..hunk.range.end - range.start;
        let theirs = with_replacements(ours, inside.iter().map(|hunk| (shifted(hunk), &hunk.text)));
        let [loaded, saved] = counterparts(versions, &range);
        draft.text += &source[copied..range.start];
        copied = range.end;
        let texts = [ours.into(), ours.into(), theirs];
        draft.push_conflict(Conflict::new(kind, texts, [loaded, range, saved]));
    }
    draft.text += &source[copied..];
    draft
}

/// The stretches of the original in which the result cannot be trusted, in order.
fn doubtful(
    original: &Flat<'_>,
    written: &Written,
    other: Option<&Written>,
) -> Vec<(Range<usize>, ConflictKind)> {
    // A doubt may be noted just outside the change that it is about, so it reaches to the nearest.
    let to_hunk = |&at: &usize| {
        let next = written.hunks.partition_point(|hunk| hunk.range.end < at);
        let around = written.hunks[next.saturating_sub(1)..].iter().take(2).map(|hunk| &hunk.range);
        let stretches = around.map(|range| at.min(range.end)..at.max(range.start));
        let is_near = |stretch: &Range<usize>| {
            let atoms = &original.atoms
                [original.atoms.partition_point(|it| it.bytes().start < stretch.start)..];
            atoms
                .iter()
                .take_while(|it| it.bytes().start < stretch.end)
                .all(|it| it.kind != AtomKind::Char)
        };
        stretches.filter(is_near).min_by_key(Range::len).unwrap_or(at..at)
    };
    let mut found =
        Vec::from_iter(written.doubts.iter().map(|at| (to_hunk(at), ConflictKind::Unplaced)));
    let text = written.text(original.source);
    let is_altered = written.is_unsound || original.page.check_template_code(&text).is_err();
    for (index, Hunk { range, .. }) in written.hunks.iter().enumerate() {
        // The cause of a misreading is the last change before it.
        let next = written.hunks.get(index + 1).map_or(usize::MAX, |it| it.range.start);
        let is_cause =
            written.misread.is_some_and(|at| (range.start <= at || index == 0) && at < next);
        found.extend((is_cause || is_altered).then(|| (range.clone(), ConflictKind::ReadBack)));
    }
    found
        .extend((written.is_unsound && found.is_empty()).then_some((0..0, ConflictKind::Unplaced)));
    if let Some(other) = other.filter(|other| other.meaning != written.meaning) {
        let [own, others] = [written, other].map(|it| AHashSet::from_iter(&it.hunks));
        let differing = own.symmetric_difference(&others).map(|hunk| hunk.range.clone());
        let all = differing.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        found.extend(all.map(|range| (range, ConflictKind::Unplaced)));
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

/// The bytes of the loaded and the saved version that stand for `range` of the original.
fn counterparts(versions: &Versions<'_, '_>, range: &Range<usize>) -> [Range<usize>; 2] {
    let Versions { flats: [original, loaded, saved], loading, editing, .. } = versions;
    let index = |offset: usize| original.atoms.partition_point(|atom| atom.bytes().start < offset);
    let in_loaded = loading.across(OLD, index(range.start)..index(range.end));
    let in_saved = editing.across(OLD, in_loaded.clone());
    [(loaded, in_loaded), (saved, in_saved)].map(|(flat, atoms)| {
        let start = atoms.start.checked_sub(1).map_or(0, |before| flat.atoms[before].bytes().end);
        start..flat.atoms.get(atoms.end).map_or(flat.source.len(), |after| after.bytes().start)
    })
}
