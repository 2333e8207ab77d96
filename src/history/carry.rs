//! Making the change between two versions in a third, by the ids of bytes.
//!
//! After `A. `, `B. ` and `C. ` are typed, a comparison of texts cannot tell which of them one step
//! wrote, but the ids can. Taking back a step uses this. So does a merge, to give the other side's
//! text the ids that it had there, by which it is followed and blamed.

use std::ops::Range;

use super::blocks::{Blocks, Item};
use super::change::{SnapshotChange, kept_between, ranges};
use super::runs::{Run, RunMap, differences};
use super::snapshot::Snapshot;
use crate::diff::text_differences;
use crate::provenance::{IdRun, ParsedSource, Splice};
use crate::tree::sequence::Ranges;

/// Whether `text` could be more than words, in which case its place may matter to the parser.
pub(super) fn has_markup(text: &[u8]) -> bool {
    text.iter().any(|byte| b"<>={}".contains(byte))
}

/// What leads from `from` to `to`, as ranges of `onto` with the ranges of `to` to put there. `None`
/// if `onto` has changed something in the same place, so that the ids do not settle it.
pub(super) fn carry([from, to, onto]: [&Snapshot; 3]) -> Option<Vec<Ranges>> {
    let ids = [from, to, onto].map(|snapshot| snapshot.bytes.to_vec());
    let (in_from, in_onto) = (RunMap::of_positions(&ids[0]), RunMap::of_positions(&ids[2]));
    let left_of = |range: Range<usize>| what_is_left(from, range, &in_onto);
    // Where the bytes on either side of a range of `from` now touch.
    let seam = |range: &Range<usize>| {
        let left = match range.start {
            0 => 0,
            start => left_of(start - 1..start).first()?.end,
        };
        let right = match range.end == from.text.len() {
            true => onto.text.len(),
            false => left_of(range.end..range.end + 1).first()?.start,
        };
        (left == right).then_some(left)
    };

    let mut splices = Vec::new();
    for [old, new] in differences([&ids[0], &ids[1]]) {
        let (pieces, added) = (left_of(old.clone()), to.bytes.slice(new.clone()));
        let is_moved = in_from.count(&added);
        let is_there = in_onto.count(&added);
        let range = match (pieces.first(), pieces.last()) {
            (Some(first), Some(last)) => {
                let is_together = pieces.windows(2).all(|pair| pair[0].end == pair[1].start);
                let range = Some(first.start..last.end).filter(|_| is_together)?;
                let is_words = || new.is_empty() && !has_markup(&from.text.slice(old.clone()));
                (range.len() == old.len() || is_words()).then_some(range)?
            }
            // It has been done already.
            _ if !new.is_empty() && is_moved == 0 && is_there == new.len() => continue,
            // Unless the ids around it are gone as well, which may be all that has happened.
            _ if new.is_empty() => {
                let around = old.start.saturating_sub(1)..from.text.len().min(old.end + 1);
                (!left_of(around).is_empty() || seam(&old).is_some()).then_some(())?;
                continue;
            }
            _ => seam(&old).filter(|_| old.is_empty()).map(|at| at..at)?,
        };
        (is_there == is_moved).then_some(())?;
        splices.push([range, new]);
    }
    in_order(splices)
}

/// [`carry`] for a change of words alone, even where `onto` has changed the same place: what is left
/// of the old words goes, and the new ones come after what was before them or, if that has been typed
/// over, before what followed.
pub(super) fn carry_words([from, to, onto]: [&Snapshot; 3]) -> Option<Vec<Ranges>> {
    let ids = [from, to, onto].map(|snapshot| snapshot.bytes.to_vec());
    let (in_from, in_onto) = (RunMap::of_positions(&ids[0]), RunMap::of_positions(&ids[2]));
    let mut splices = Vec::new();
    for [old, new] in differences([&ids[0], &ids[1]]) {
        let is_markup =
            has_markup(&from.text.slice(old.clone())) || has_markup(&to.text.slice(new.clone()));
        (!is_markup && in_from.count(&to.bytes.slice(new.clone())) == 0).then_some(())?;
        let left_of = |range: Range<usize>| what_is_left(from, range, &in_onto);
        let is_typed_over = old.start > 0 && left_of(old.start - 1..old.start).is_empty();
        let next = left_of(old.start..from.text.len().min(old.end + 1));
        let mut at = match next.first().filter(|_| is_typed_over) {
            Some(next) => next.start,
            None => left_of(0..old.start).last().map_or(0, |it| it.end),
        };
        let mut start = new.start;
        for (run, place) in to.bytes.slice(new).into_iter().flat_map(|run| in_onto.parts(run)) {
            match place {
                Some(place) => at = place as usize + run.len,
                None => splices.push([at..at, start..start + run.len]),
            }
            start += run.len;
        }
        splices.extend(left_of(old).into_iter().map(|piece| [piece, 0..0]));
    }
    in_order(splices)
}

/// The pieces in which another version, with the bytes at `places`, has `range` of `snapshot`.
fn what_is_left(snapshot: &Snapshot, range: Range<usize>, places: &RunMap) -> Vec<Range<usize>> {
    let parts = snapshot.bytes.slice(range).into_iter().flat_map(|run| places.parts(run));
    parts.filter_map(|(run, at)| at.map(|at| at as usize..at as usize + run.len)).collect()
}

/// `None` if two overlap.
fn in_order(mut splices: Vec<Ranges>) -> Option<Vec<Ranges>> {
    splices.sort_by_key(|[range, _]| (range.start, range.end));
    splices.windows(2).all(|pair| pair[0][0].end <= pair[1][0].start).then_some(splices)
}

/// Whether both sides made one change to `base`, though perhaps in other bytes. If each mends `leter`
/// by a `t` on another side of the first, the ids would give three.
pub(super) fn share_a_change([base, theirs, ours]: [&Snapshot; 3]) -> bool {
    let changes = |side: &Snapshot| differences([&base.bytes.to_vec(), &side.bytes.to_vec()]);
    let own = changes(ours);
    changes(theirs).iter().any(|change| {
        let next = own.partition_point(|[old, _]| old.start < change[0].start);
        own[next.saturating_sub(1)..own.len().min(next + 1)].iter().any(|other| {
            let both = change[0].start.min(other[0].start)..change[0].end.max(other[0].end);
            let made = |side: &Snapshot, [old, new]: &Ranges| {
                let [head, tail] =
                    [both.start..old.start, old.end..both.end].map(|it| base.text.slice(it));
                [head, side.text.slice(new.clone()), tail].concat()
            };
            made(theirs, change) == made(ours, other)
        })
    })
}

/// The splices that lead from `ours` to `merged`, in which what was taken from `theirs` has its
/// ids. That is found by comparing texts, for a merge that [`carry`] cannot make.
pub(super) fn with_their_ids([ours, theirs, merged]: [&ParsedSource; 3]) -> Vec<Splice> {
    let texts = [merged, theirs].map(|parsed| parsed.source().text());
    let ids = [merged, theirs].map(|parsed| Run::list(parsed.byte_ids(0..parsed.source().len())));
    let (in_use, own, others) =
        (RunMap::of_positions(&ids[0]), Blocks::new(&ids[0]), Blocks::new(&ids[1]));
    let in_ours = RunMap::of_positions(&Run::list(ours.byte_ids(0..ours.source().len())));
    let common: Vec<_> =
        kept_between(&text_differences([&texts[0], &texts[1]]), texts[0].len()).collect();

    let change = SnapshotChange::between(ours, merged, false);
    let splice = |[range, new]: [Range<usize>; 2]| {
        let mut runs = own.slice(new.clone());
        let first = common.partition_point(|[here, _]| here.end <= new.start);
        for [here, there] in common[first..].iter().take_while(|[here, _]| here.start < new.end) {
            let mut at = here.start.max(new.start);
            let start = there.start + (at - here.start);
            let theirs = others.slice(start..start + (here.end.min(new.end) - at));
            for (run, place) in theirs.into_iter().flat_map(|run| in_use.parts(run)) {
                if place.is_none() && in_ours.count(&own.slice(at..at + run.len)) == 0 {
                    Run::replace(&mut runs, at - new.start..at - new.start + run.len, &[run]);
                }
                at += run.len;
            }
        }
        Splice { range, text: texts[0][new].into(), ids: IdRun::tidied(Run::placed(&runs)) }
    };
    ranges(&change.bytes).map(splice).collect()
}
