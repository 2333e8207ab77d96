//! The ids of bytes and the identities of nodes, as a file holds them.
//!
//! In memory they are numbers that mean something only in one process. A file numbers each kind from
//! 0 in the order met, so a run of new ones is just a length, and the loader makes fresh ones for it.

use super::Result;
use super::bytes::{Input, Output};
use crate::history::runs::{Run, RunMap};
use crate::provenance::{ByteId, Identity};

/// Indexes into an array that has an entry for each kind.
pub(super) const BYTES: usize = 0;
pub(super) const NODES: usize = 1;

/// The numbers that a writer has given to one kind of id.
#[derive(Default)]
pub(super) struct Numbering {
    numbers: RunMap,
    count: u64,
}

impl Numbering {
    /// Gives the next numbers to `runs`, which the reader has too.
    pub(super) fn assume(&mut self, runs: &[Run]) {
        for &run in runs {
            for (part, number) in self.numbers.parts(run).collect::<Vec<_>>() {
                if number.is_none() {
                    self.numbers.insert(part.first, part.len as u64, self.count);
                }
                self.count += part.len as u64;
            }
        }
    }

    pub(super) fn is_new(&self, run: Run) -> bool {
        self.numbers.count(&[run]) == 0
    }

    pub(super) fn write(&mut self, out: &mut Output, runs: &[Run]) {
        // Each stretch as its first number and its length, and whether those numbers are new.
        let mut stretches: Vec<(u64, u64, bool)> = Vec::new();
        let mut count = self.count;
        for &run in runs {
            for (part, known) in self.numbers.parts(run).collect::<Vec<_>>() {
                let (number, len) = (known.unwrap_or(self.count), part.len as u64);
                if known.is_none() {
                    self.assume(&[part]);
                }
                match stretches.last_mut() {
                    Some(last) if (last.0 + last.1, last.2) == (number, known.is_none()) => {
                        last.1 += len;
                    }
                    _ => stretches.push((number, len, known.is_none())),
                }
            }
        }
        out.number(stretches.len());
        for (number, len, is_new) in stretches {
            out.long(2 * len + u64::from(!is_new));
            if is_new { count += len } else { out.long(count - number) }
        }
    }
}

/// The ids that a reader has made for the numbers of one kind.
pub(super) struct Numbered {
    /// [`BYTES`] or [`NODES`].
    kind: usize,
    /// The first number and the first id of each stretch along which both count up.
    stretches: Vec<(u64, u64)>,
    count: u64,
    /// For the ids that were made for a step which the history had already, those that it has.
    pub(super) known_as: RunMap,
}

impl Numbered {
    pub(super) fn for_each_kind() -> [Numbered; 2] {
        [BYTES, NODES].map(|kind| Numbered {
            kind,
            stretches: Vec::new(),
            count: 0,
            known_as: RunMap::default(),
        })
    }

    /// Takes `run` for the next numbers.
    #[inline(always)]
    pub(super) fn assume(&mut self, run: Run) {
        let continues = |&(number, id): &(u64, u64)| id + (self.count - number) == run.first;
        if run.len > 0 && !self.stretches.last().is_some_and(continues) {
            self.stretches.push((self.count, run.first));
        }
        self.count += run.len as u64;
    }

    #[inline(always)]
    pub(super) fn fresh(&mut self, len: usize) -> Run {
        let first =
            if self.kind == BYTES { ByteId::reserve(len).0 } else { Identity::reserve(len).0 };
        let run = Run { first, len };
        self.assume(run);
        run
    }

    pub(super) fn read(&mut self, input: &mut Input<'_>) -> Result<Vec<Run>> {
        let (mut runs, mut total) = (Vec::new(), 0u64);
        for _ in 0..input.number()? {
            let code = input.long()?;
            total = total.saturating_add(code / 2);
            input.ensure(total < u32::MAX.into(), "a run of ids is too long")?;
            if code % 2 == 0 {
                self.fresh((code / 2) as usize).push_onto(&mut runs);
                continue;
            }
            let back = input.long()?;
            input
                .ensure((code / 2..=self.count).contains(&back), "a run of ids is out of range")?;
            let (mut number, end) = (self.count - back, self.count - back + code / 2);
            while number < end {
                let next = self.stretches.partition_point(|&(first, _)| first <= number);
                let (first, id) = self.stretches[next - 1];
                let stop = self.stretches.get(next).map_or(end, |&(first, _)| first.min(end));
                let run = Run { first: id + (number - first), len: (stop - number) as usize };
                for (part, known) in self.known_as.parts(run) {
                    Run { first: known.unwrap_or(part.first), ..part }.push_onto(&mut runs);
                }
                number = stop;
            }
        }
        Ok(runs)
    }

    /// What a writer needs in order to go on with the file.
    pub(super) fn into_numbering(self) -> Numbering {
        let mut numbers = RunMap::default();
        let ends = self.stretches.iter().skip(1).map(|&(number, _)| number).chain([self.count]);
        for (&(number, id), end) in self.stretches.iter().zip(ends) {
            numbers.insert(id, end - number, number);
        }
        Numbering { numbers, count: self.count }
    }
}
