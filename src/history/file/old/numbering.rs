//! The identities of nodes and the ids of bytes, as a file holds them.
//!
//! In memory they are numbers that mean something only in one process. A file numbers each kind from
//! 0 in the order met, and the loader sets aside that many fresh ones.

use crate::history::file::Result;
use crate::history::file::bytes::Input;
use crate::provenance::{ByteId, IdRun, Identity};

/// A file may ask for this many ids for each step of work that its length allows.
const IDS_PER_STEP: usize = 64;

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
