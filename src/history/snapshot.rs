//! A version without its tree: its text, and the ids by which its bytes and nodes are followed.
//!
//! A [`SnapshotChange`](super::change::SnapshotChange) leads from one snapshot to the next with no parsing. The tree
//! is parsed only for a version that is asked for, and its nodes then get their identities back.

use std::ops::Range;

use super::blocks::Blocks;
use super::runs::Run;
use crate::provenance::{ParsedSource, Splice};

#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) text: Blocks<u8>,
    /// The id of each byte.
    pub(super) bytes: Blocks<Run>,
    /// The identity of each node, children before their parent.
    pub(super) nodes: Blocks<Run>,
}

impl Snapshot {
    pub(super) fn of(parsed: &ParsedSource) -> Snapshot {
        let source = parsed.source();
        let ids = [parsed.byte_ids(0..source.len()), parsed.identities()].map(Run::list);
        Snapshot::new(source.text().as_bytes(), &ids[0], &ids[1])
    }

    pub(super) fn new(text: &[u8], bytes: &[Run], nodes: &[Run]) -> Snapshot {
        Snapshot { text: Blocks::new(text), bytes: Blocks::new(bytes), nodes: Blocks::new(nodes) }
    }

    /// How many bytes and nodes there are.
    pub(super) fn size(&self) -> [u32; 2] {
        [self.text.len() as u32, self.nodes.len() as u32]
    }

    /// The splice that puts the bytes in `own`, with their ids, in place of `range` of another text.
    /// `None` if `own` cuts a character.
    pub(super) fn splice(&self, range: Range<usize>, own: Range<usize>) -> Option<Splice> {
        let text = String::from_utf8(self.text.slice(own.clone())).ok()?;
        Some(Splice { range, text, ids: Run::placed(&self.bytes.slice(own)) })
    }
}
