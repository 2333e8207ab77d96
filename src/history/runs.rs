//! Lists of the ids of bytes or of nodes, as runs of consecutive numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::blocks::{Item, overwrite};
use crate::provenance::IdRun;
use crate::tree::sequence::{Ranges, common_subsequence, gaps};

/// The ids `first..first + len`. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Run {
    pub(super) first: u64,
    pub(super) len: usize,
}

impl Run {
    pub(super) fn end(self) -> u64 {
        self.first + self.len as u64
    }

    pub(super) fn part(self, range: Range<usize>) -> Run {
        Run { first: self.first + range.start as u64, len: range.len() }
    }

    /// Adds this to a list, as part of the last run if it continues that.
    #[inline(always)]
    pub(super) fn push_onto(self, runs: &mut Vec<Run>) {
        match runs.last_mut() {
            _ if self.len == 0 => {}
            Some(last) if last.end() == self.first => last.len += self.len,
            _ => runs.push(self),
        }
    }

    pub(super) fn list(placed: Vec<IdRun>) -> Vec<Run> {
        placed.into_iter().map(|run| Run { first: run.first, len: run.len as usize }).collect()
    }

    /// `runs`, each with its position.
    pub(super) fn placed(runs: &[Run]) -> Vec<IdRun> {
        let place = |at: &mut usize, run: &Run| {
            *at += run.len;
            Some(IdRun::new(*at - run.len..*at, run.first))
        };
        runs.iter().scan(0, place).collect()
    }
}

impl Item for Run {
    const MOST: usize = 32;

    #[inline(always)]
    fn width(runs: &[Run]) -> usize {
        runs.iter().map(|run| run.len).sum()
    }

    fn replace(runs: &mut Vec<Run>, range: Range<usize>, new: &[Run]) {
        let start = split(runs, 0, range.start);
        let end = split(runs, start, range.len());
        // Typing continues the run before it, and a deletion may let that one meet its other half.
        let (next, rest) = match new {
            [] => (runs.get(end).copied(), end + 1),
            [only] => (Some(*only), end),
            _ => (None, end),
        };
        match runs[..start].last_mut().zip(next) {
            Some((last, next)) if last.end() == next.first => {
                last.len += next.len;
                overwrite(runs, start..rest, &[]);
            }
            _ => overwrite(runs, start..end, new),
        }
    }

    fn copy(runs: &[Run], range: Range<usize>, out: &mut Vec<Run>) {
        let mut start = 0;
        for run in runs {
            let end = start + run.len;
            let [from, to] = [range.start, range.end].map(|at| at.clamp(start, end) - start);
            run.part(from..to).push_onto(out);
            start = end;
        }
    }
}

/// Makes a run begin `distance` positions after the start of the one at `index`, and gives its index.
#[inline(always)]
fn split(runs: &mut Vec<Run>, mut index: usize, mut distance: usize) -> usize {
    while distance > 0 {
        let run = runs[index];
        if distance < run.len {
            runs[index].len = distance;
            runs.insert(index + 1, run.part(distance..run.len));
        }
        (distance, index) = (distance.saturating_sub(run.len), index + 1);
    }
    index
}

/// The positions at which two lists differ. Between those, they have the same ids.
pub(super) fn differences(lists: [&[Run]; 2]) -> Vec<Ranges> {
    if lists.iter().any(|list| list.is_empty()) {
        return vec![lists.map(|list| 0..Run::width(list))];
    }
    // Once each is cut wherever the other is, two runs are the same or have nothing in common.
    let mut cuts: Vec<u64> =
        lists.into_iter().flatten().flat_map(|run| [run.first, run.end()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let pieces = lists.map(|list| {
        let pieces = list.iter().flat_map(|run| {
            let ends = cuts[cuts.partition_point(|&cut| cut < run.first)..].windows(2);
            let ends = ends.take_while(|ends| ends[0] < run.end());
            ends.map(|ends| Run { first: ends[0], len: (ends[1] - ends[0]) as usize })
        });
        pieces.collect::<Vec<_>>()
    });
    let same = common_subsequence([&pieces[0], &pieces[1]]);
    let (mut found, mut at) = (Vec::new(), [0, 0]);
    for (gap, pair) in gaps(pieces.each_ref().map(|list| 0..list.len()), same) {
        let ranges =
            [0, 1].map(|side| at[side]..at[side] + Run::width(&pieces[side][gap[side].clone()]));
        at = ranges.each_ref().map(|range| range.end + pair.map_or(0, |at| pieces[0][at[0]].len));
        found.extend((!ranges.iter().all(Range::is_empty)).then_some(ranges));
    }
    found
}

/// A number for each of some ids, kept in stretches along which both count up.
#[derive(Default)]
pub(super) struct RunMap {
    /// By its first id, each stretch: its length, and the number of that first id.
    known: BTreeMap<u64, (u64, u64)>,
}

impl RunMap {
    /// The position of each id in `runs`.
    pub(super) fn of_positions(runs: &[Run]) -> RunMap {
        let placed = Run::placed(runs).into_iter();
        RunMap { known: placed.map(|run| (run.first, (run.len.into(), run.at.into()))).collect() }
    }

    /// Numbers the `len` ids from `first`, none of which has a number, from `number` on.
    pub(super) fn insert(&mut self, first: u64, len: u64, number: u64) {
        match self.known.range_mut(..first).next_back() {
            Some((id, (had, from))) if (id + *had, *from + *had) == (first, number) => *had += len,
            _ => drop(self.known.insert(first, (len, number))),
        }
    }

    /// Gives each id in `runs` that has no number the one in its place in `numbers`.
    pub(super) fn fill(&mut self, runs: &[Run], numbers: &[Run]) {
        let mut numbers = numbers.iter().copied();
        let mut rest = numbers.next();
        for &(mut run) in runs {
            while let Some(next) = rest.filter(|_| run.len > 0) {
                let both = run.part(0..run.len.min(next.len));
                for part in self.unnumbered(both) {
                    self.insert(part.first, part.len as u64, next.first + (part.first - run.first));
                }
                run = run.part(both.len..run.len);
                rest = Some(next.part(both.len..next.len)).filter(|it| it.len > 0);
                rest = rest.or_else(|| numbers.next());
            }
        }
    }

    /// The parts of `run` that have no number.
    pub(super) fn unnumbered(&self, run: Run) -> Vec<Run> {
        self.parts(run).filter(|(_, number)| number.is_none()).map(|(part, _)| part).collect()
    }

    /// The numbers of the ids in `runs`, if all have one.
    pub(super) fn numbers(&self, runs: &[Run]) -> Option<Vec<Run>> {
        let mut numbers = Vec::new();
        for (part, number) in runs.iter().flat_map(|&run| self.parts(run)) {
            Run { first: number?, len: part.len }.push_onto(&mut numbers);
        }
        Some(numbers)
    }

    /// `run` in parts, each with the number of its first id if it has one.
    pub(super) fn parts(&self, mut run: Run) -> impl Iterator<Item = (Run, Option<u64>)> {
        std::iter::from_fn(move || {
            let id = run.first;
            let (most, number) = match self.known.range(..=id).next_back() {
                _ if run.len == 0 => return None,
                Some((first, (len, number))) if id < first + len => {
                    (first + len - id, Some(number + (id - first)))
                }
                _ => (self.known.range(id..).next().map_or(u64::MAX, |(next, _)| next - id), None),
            };
            let part = run.part(0..most.min(run.len as u64) as usize);
            run = run.part(part.len..run.len);
            Some((part, number))
        })
    }

    /// How many of the ids in `runs` have a number.
    pub(super) fn count(&self, runs: &[Run]) -> usize {
        let parts = runs.iter().flat_map(|&run| self.parts(run));
        parts.filter_map(|(part, number)| number.map(|_| part.len)).sum()
    }
}
