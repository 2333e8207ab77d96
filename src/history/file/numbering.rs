//! The identities of nodes and the ids of bytes, as a file holds them.
//!
//! In memory they are numbers that mean something only in one process. A file numbers each kind from
//! 0 in the order met, and the loader sets aside that many fresh ones.

use std::collections::BTreeMap;

use super::Result;
use super::bytes::{Input, Output};
use crate::provenance::{ByteId, IdRun, Identity};

/// A file may ask for this many ids for each step of work that its length allows.
const IDS_PER_STEP: usize = 64;

/// Numbers one kind of id for the file.
#[derive(Default)]
pub(super) struct Numbering {
    /// By its first id, each stretch of ids met so far: its length, and its first number.
    known: BTreeMap<u64, (u64, usize)>,
    count: usize,
}

impl Numbering {
    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn number(&mut self, id: u64) -> usize {
        self.stretch(id, 1).0
    }

    /// Writes `runs`, which follow one another with no gap.
    pub(super) fn write_runs(&mut self, out: &mut Output, runs: &[IdRun]) {
        let mut numbered = Vec::new();
        for run in runs {
            let (mut id, end) = (run.first, run.first + u64::from(run.len));
            while id < end {
                let (number, len) = self.stretch(id, end - id);
                let at = run.range().start + (id - run.first) as usize;
                numbered.push(IdRun::new(at..at + len as usize, number as u64));
                id += len;
            }
        }
        let numbered = IdRun::tidied(numbered);
        out.number(numbered.len());
        numbered.iter().flat_map(|run| [run.first, run.len.into()]).for_each(|own| out.long(own));
    }

    /// The number of `id`, and for how many of the `most` ids from there the numbers count up.
    fn stretch(&mut self, id: u64, most: u64) -> (usize, u64) {
        if let Some((&first, &(len, number))) = self.known.range(..=id).next_back()
            && id < first + len
        {
            return (number + (id - first) as usize, most.min(first + len - id));
        }
        let len = self.known.range(id..).next().map_or(most, |(next, _)| most.min(next - id));
        self.known.insert(id, (len, self.count));
        self.count += len as usize;
        (self.count - len as usize, len)
    }
}

/// The fresh ids that stand for a file's numbers of one kind.
#[derive(Clone, Copy, Default)]
pub(super) struct FreshIds {
    first: u64,
    count: usize,
}

/// Those for nodes and for bytes. A file of version 1 has none.
#[derive(Clone, Copy, Default)]
pub(super) struct FileIds {
    pub(super) nodes: FreshIds,
    pub(super) bytes: FreshIds,
}

impl FileIds {
    pub(super) fn read(input: &mut Input<'_>) -> Result<FileIds> {
        if input.version() == 1 {
            return Ok(FileIds::default());
        }
        let (nodes, bytes) = (input.number()?, input.number()?);
        input.spend(nodes.max(bytes) / IDS_PER_STEP)?;
        Ok(FileIds {
            nodes: FreshIds { first: Identity::reserve(nodes).0, count: nodes },
            bytes: FreshIds { first: ByteId::reserve(bytes).0, count: bytes },
        })
    }

    /// The identity with this number.
    pub(super) fn identity(self, input: &Input<'_>, number: usize) -> Result<Identity> {
        input.ensure(number < self.nodes.count, "an identity is out of range")?;
        Ok(Identity(self.nodes.first + number as u64))
    }
}

impl FreshIds {
    /// Reads the runs for `total` nodes or bytes.
    pub(super) fn read_runs(self, input: &mut Input<'_>, total: usize) -> Result<Vec<IdRun>> {
        let mut at = 0;
        let runs = input.list(|input, _| {
            let (number, len) = (input.number()?, input.number()?);
            let fits = (1..=total - at).contains(&len) && number.saturating_add(len) <= self.count;
            input.ensure(fits, "a run of ids is out of range")?;
            at += len;
            Ok(IdRun::new(at - len..at, self.first + number as u64))
        })?;
        input.ensure(at == total, "some ids are missing")?;
        Ok(runs)
    }
}
