//! A source text, the tree parsed from it, and the place of each node in the text.

use std::any::Any;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use triomphe::Arc;

use super::layers::{Batch, Change, Layers, Merge};
use super::shifts::Shifts;
use super::{Identity, Source};
use crate::tree::{Address, AddressMap, Buffer, Edge, Node, Traverse};

/// A parsed node's place in the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) start: u32,
    /// Where an element's own end tag starts; `end` if it has none.
    pub(crate) content_end: u32,
    pub(crate) end: u32,
    /// [`Record::INFERRED`], and whatever else the parser notes.
    pub(crate) flags: u32,
}

impl Record {
    /// No stretch of the source stands for the node, so it has no span.
    pub(crate) const INFERRED: u32 = 1;

    /// The record of a node with no end tag.
    #[inline]
    pub(crate) fn new(range: Range<usize>) -> Record {
        let (start, end) = (range.start as u32, range.end as u32);
        Record { start, content_end: end, end, flags: 0 }
    }

    pub(crate) fn range(self) -> Option<Range<usize>> {
        (self.flags & Record::INFERRED == 0).then_some(self.start as usize..self.end as usize)
    }

    pub(crate) fn offsets(self) -> [usize; 3] {
        [self.start, self.content_end, self.end].map(|at| at as usize)
    }

    /// Whether the bytes that its offsets move with are all outside `removed`. Only then does it
    /// come to the same place by one merged shift as by several.
    fn survives(self, removed: &Range<usize>) -> bool {
        let anchors = [self.start, self.content_end, self.end.saturating_sub(1)];
        !anchors.iter().any(|&anchor| removed.contains(&(anchor as usize)))
    }

    pub(super) fn shifted(self, shifts: &Shifts) -> Record {
        let start = shifts.start(self.start);
        let end = shifts.end(self.end).max(start);
        let content_end =
            if self.content_end == self.end { end } else { shifts.start(self.content_end) };
        Record { start, content_end, end, flags: self.flags }
    }
}

/// A source text with its tree. No node occurs in the tree twice.
pub(crate) struct Reading {
    root: Node,
    source: Source,
    original: Arc<Original>,
    pub(super) splices: Layers<Splices>,
    /// The stretch of the source that was parsed, if a splice made this reading.
    reparsed: Option<Range<usize>>,
    /// Whatever else the parser wants kept. Only it knows the type.
    notes: Option<Box<dyn Notes>>,
}

pub(crate) trait Notes: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}
impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Notes for T {}

/// What the parser wrote, which the readings spliced from it share.
struct Original {
    root: Node,
    /// One for each node, children before their parent.
    records: Vec<Record>,
    /// Built on first use: hashing every node would slow the parse by a tenth.
    ordinals: OnceLock<AddressMap<u32>>,
}

/// The effect of some splices. Its records are in the offsets of the text after them.
pub(super) struct Splices {
    pub(super) records: Batch<(Record, Identity)>,
    pub(super) shifts: Shifts,
}

impl Merge for Splices {
    fn weight(&self) -> usize {
        self.records.changes().len() + self.shifts.len()
    }

    fn then(&self, newer: &Splices, _: bool) -> Splices {
        let carry =
            |&(record, identity): &(Record, Identity)| (record.shifted(&newer.shifts), identity);
        Splices {
            records: self.records.then(&newer.records, carry),
            shifts: self.shifts.then(&newer.shifts),
        }
    }
}

impl Reading {
    /// The longest source that records can describe.
    pub(crate) const MAX_BYTES: usize = u32::MAX as usize - 1;

    /// Takes one record for each node under `root`, children before their parent.
    pub(crate) fn new(root: Node, source: Buffer, mut records: Vec<Record>) -> Reading {
        debug_assert_eq!(records.len(), root.expanded_nodes());
        records.shrink_to_fit();
        let original =
            Arc::new(Original { root: root.clone(), records, ordinals: OnceLock::new() });
        Reading {
            root,
            source: Source::new(source),
            original,
            splices: Layers::default(),
            reparsed: None,
            notes: None,
        }
    }

    pub(crate) fn with_notes(self, notes: impl Notes) -> Reading {
        Reading { notes: Some(Box::new(notes)), ..self }
    }

    /// The parser's notes, if they are of this type.
    pub(crate) fn notes<T: Notes>(&self) -> Option<&T> {
        (self.notes.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn with_reparsed(self, range: Range<usize>) -> Reading {
        Reading { reparsed: Some(range), ..self }
    }

    pub(crate) fn reparsed(&self) -> Option<Range<usize>> {
        self.reparsed.clone()
    }

    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The place of a node of this reading's tree; `None` for any other address.
    pub(crate) fn record(&self, address: Address) -> Option<Record> {
        let (record, _, age) = self.find(address)?;
        Some(record.aged(self.splices.iter(), age))
    }

    /// A test of whether a node ends at `offset` or before, for searches. It moves the offset back
    /// once, where [`Reading::record`] would move every record forward.
    pub(crate) fn ends_by(&self, offset: usize) -> impl Fn(Address) -> bool {
        let mut by_age = vec![offset as u32];
        for (age, layer) in self.splices.iter().enumerate() {
            by_age.push(layer.shifts.undo(by_age[age]));
        }
        move |address| self.find(address).is_some_and(|(record, _, age)| record.end <= by_age[age])
    }

    /// What a node of this reading's tree has in common with those that splices made of it.
    pub(crate) fn identity(&self, address: Address) -> Option<Identity> {
        self.find(address).map(|(_, identity, _)| identity)
    }

    /// A node's position in the parser's own tree, counting children before their parent.
    pub(crate) fn ordinal(&self, address: Address) -> Option<usize> {
        let ordinals = self.original.ordinals.get_or_init(|| {
            let mut ordinals = AddressMap::with_capacity(self.original.records.len());
            let closed = Traverse::uncapped(&self.original.root).filter_map(|edge| match edge {
                Edge::Close(node) => Some(node.address()),
                Edge::Open(_) => None,
            });
            ordinals.extend(closed.zip(0..));
            ordinals
        });
        ordinals.get(&address).map(|&ordinal| ordinal as usize)
    }

    /// The reading after `text` takes the place of `range`.
    ///
    /// `records` says, in the new offsets, what became of each node that left (`None`), came, or
    /// may have an end that does not simply move with the byte inside it. No address is listed twice.
    pub(crate) fn spliced(
        &self,
        range: Range<usize>,
        text: &str,
        root: Node,
        records: impl IntoIterator<Item = (Address, Option<(Record, Identity)>)>,
    ) -> Reading {
        let shifts = Shifts::of_splice(range.clone(), text.len(), self.source.len());
        let change = |(address, now): (Address, Option<(Record, Identity)>)| {
            let before = self.find(address);
            let only_moves = before.zip(now).is_some_and(|((record, identity, age), now)| {
                let record = record.aged(self.splices.iter(), age);
                record.survives(&range) && (record.shifted(&shifts), identity) == now
            });
            (!only_moves).then_some(Change { address, was_live: before.is_some(), now })
        };
        let splice = Splices {
            records: Batch::new(records.into_iter().filter_map(change).collect()),
            shifts,
        };
        self.covered(root, self.source.splice(range, text), splice)
    }

    /// Equal for readings that descend from one parse, for as long as they live.
    pub(crate) fn ancestry(&self) -> usize {
        self.original.heap_ptr().addr()
    }

    /// The reading of `root` and `source`, which `splice` made of this one.
    pub(super) fn covered(&self, root: Node, source: Source, splice: Splices) -> Reading {
        Reading {
            root,
            source,
            original: self.original.clone(),
            splices: self.splices.with(splice),
            reparsed: None,
            notes: None,
        }
    }

    /// A node's latest record, and how many layers have shifted the text since.
    fn find(&self, address: Address) -> Option<(Record, Identity, usize)> {
        let mut age = 0;
        for layer in self.splices.iter() {
            if let Some(change) = layer.records.get(address) {
                return change.now.map(|(record, identity)| (record, identity, age));
            }
            age += 1;
        }
        let record = *self.original.records.get(self.ordinal(address)?)?;
        Some((record, Identity::Parsed(address), age))
    }
}

impl Record {
    /// This record as shifted by the newest `age` layers, the oldest of them first.
    fn aged<'a>(self, mut layers: impl Iterator<Item = &'a Splices>, age: usize) -> Record {
        match layers.next() {
            Some(layer) if age > 0 => self.aged(layers, age - 1).shifted(&layer.shifts),
            _ => self,
        }
    }
}
