//! Telling one side table from an earlier one, and making it again from the difference.
//!
//! Both directions cost about as much as the difference: besides the nodes in which two trees
//! differ, only those in layers that the tables do not share can have changed.

use std::ops::Range;

use ahash::AHashMap;

use super::layers::{Batch, Change};
use super::ledger::Ledger;
use super::reading::Splices;
use super::shifts::Shifts;
use super::table::Lazy;
use super::{Identity, Origin, Provenance, Reading, Record, Source};
use crate::syntax::common_ends;
use crate::tree::{Address, AddressMap, AddressSet, Node, Shape, Walk, census};

/// How a reading differs from another that descends from the same parse.
pub(crate) struct Revision {
    /// The ranges of the other's source that have new text, in order.
    pub(crate) splices: Vec<(Range<usize>, String)>,
    /// The nodes that left (`None`), that came, or that did not simply move with their text.
    pub(crate) nodes: Vec<(Address, Option<Placement>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) record: Record,
    /// The node of the other reading that has the same [`Identity`].
    pub(crate) twin: Option<Address>,
}

impl Record {
    /// This record without its seams. They hold a parser's private state, which a later release
    /// could not trust, so the first splice of a restored reading parses all of it.
    pub(crate) fn lasting(self) -> Record {
        Record { flags: self.flags & 0b1111, ..self }
    }

    pub(crate) fn offsets(self) -> [usize; 3] {
        [self.start, self.content_end, self.end].map(|at| at as usize)
    }
}

impl Source {
    pub(crate) fn has_boundaries(&self, offsets: impl IntoIterator<Item = usize>) -> bool {
        offsets.into_iter().all(|offset| self.is_char_boundary(offset))
    }
}

impl Reading {
    pub(crate) fn revision_of(&self, base: &Reading) -> Revision {
        let [old_layers, new_layers] = base.splices.apart_from(&self.splices);
        // Each leads from the last text that the two have in common.
        let to_old = combined(&old_layers, base.source().len());
        let to_new = combined(&new_layers, self.source().len());
        let from_old = to_old.inverse();
        let across = from_old.then(&to_new);

        let mut splices = Vec::new();
        for (old, new) in across.gaps() {
            let (was, text) = (base.source().slice(old.clone()), self.source().slice(new));
            // Text that an earlier splice put in is not told apart by the shifts.
            let is_earlier_splice =
                from_old.start(old.start as u32) == from_old.start(old.end as u32);
            let (head, tail) = if is_earlier_splice { common_ends(&was, &text) } else { (0, 0) };
            if head + tail < was.len().max(text.len()) {
                splices.push((
                    old.start + head..old.end - tail,
                    text[head..text.len() - tail].to_owned(),
                ));
            }
        }
        let shifts = Shifts::of_splices(&splices, base.source().len());

        let counts = census(Some(base.root()), Some(self.root()));
        let counted: AddressSet = counts.iter().map(|(node, _)| node.address()).collect();
        let mut suspects = counted.clone();
        if across.kept() == to_new.kept() {
            let changes =
                old_layers.iter().chain(&new_layers).flat_map(|layer| layer.records.changes());
            suspects.extend(changes.map(|change| change.address));
        } else {
            // This has text that the base had lost, so it is not the base's descendant.
            suspects.extend(Walk::uncapped(self.root()).map(Node::address));
        }

        let twins: AHashMap<Identity, Address> = suspects
            .iter()
            .filter_map(|&address| Some((base.identity(address)?, address)))
            .collect();
        let change = |&address: &Address| {
            let before = base.record(address).map(|record| record.lasting().shifted(&shifts));
            let Some(record) = self.record(address).map(Record::lasting) else {
                return before.map(|_| (address, None));
            };
            let twin = twins.get(&self.identity(address)?).copied();
            let is_as_before =
                before == Some(record) && twin == Some(address) && !counted.contains(&address);
            (!is_as_before).then_some((address, Some(Placement { record, twin })))
        };
        Revision { splices, nodes: suspects.iter().filter_map(change).collect() }
    }

    /// The reading of `root` that `revision` describes. `counts` is the [`census`] of the two trees.
    ///
    /// # Errors
    ///
    /// If the result would break a promise of [`Reading`], and then says which.
    pub(crate) fn revised(
        &self,
        root: &Node,
        revision: Revision,
        counts: &[(&Node, i64)],
    ) -> Result<Reading, &'static str> {
        let Revision { splices, nodes } = revision;
        let ends = || splices.iter().flat_map(|(range, _)| [range.start, range.end]);
        let added: usize = splices.iter().map(|(_, text)| text.len()).sum();
        if !ends().is_sorted()
            || !self.source().has_boundaries(ends())
            || added > Reading::MAX_BYTES - self.source().len()
        {
            return Err("a splice does not lie in its source");
        }
        let unchanged = self.source().splice(0..0, "");
        let source = splices
            .iter()
            .rfold(unchanged, |source, (range, text)| source.splice(range.clone(), text));

        let mut placements: AddressMap<Option<Placement>> = nodes.into_iter().collect();
        let mut gains: AddressMap<i64> = placements.keys().map(|&address| (address, 0)).collect();
        for (node, count) in counts.iter().filter(|(node, _)| node.shape() != Shape::Chunk) {
            *gains.entry(node.address()).or_default() += count;
        }
        let mut changes = Vec::with_capacity(gains.len());
        for (address, gain) in gains {
            let was_live = self.identity(address).is_some();
            let now = match (i64::from(was_live) + gain, placements.remove(&address)) {
                (1, None) if was_live => continue,
                (0, Some(None)) if was_live => None,
                (1, Some(Some(Placement { record, twin }))) => {
                    if !source.has_boundaries(record.offsets()) {
                        return Err("a span does not lie in its source");
                    }
                    Some((
                        record,
                        twin.and_then(|twin| self.identity(twin)).unwrap_or_else(Identity::fresh),
                    ))
                }
                _ => return Err("the spans of a splice are not those of its tree"),
            };
            changes.push(Change { address, was_live, now });
        }
        let shifts = Shifts::of_splices(&splices, self.source().len());
        Ok(self.covered(root.clone(), source, Splices { records: Batch::new(changes), shifts }))
    }
}

/// The effect of `layers`, newest first, which end in a text of `len` bytes.
fn combined(layers: &[&Splices], len: usize) -> Shifts {
    layers.iter().fold(Shifts::of_splice(0..0, 0, len), |later, layer| layer.shifts.then(&later))
}

impl Provenance {
    /// Where the reading and the ledger lie in memory, which tells them from any others that live.
    /// With no reading, the first is 0.
    pub(crate) fn whereabouts(&self) -> [usize; 2] {
        let ledger = match &self.ledger {
            Lazy::Ready(ledger) => {
                ledger.layers.iter().next().map_or(0, |top| std::ptr::from_ref(top).addr())
            }
            Lazy::Noted(noted) => noted.heap_ptr().addr(),
        };
        [self.reading.as_ref().map_or(0, |reading| reading.heap_ptr().addr()), ledger]
    }

    /// Whether this is an adopted tree of which nothing has been asked, so that no other version
    /// shares an identity with it.
    pub(crate) fn is_untouched(&self) -> bool {
        self.reading.is_none()
            && matches!(&self.ledger, Lazy::Noted(noted) if noted.ledger.get().is_none())
    }

    /// The nodes and chunks in which this version differs from `base`, each with its origin if that
    /// is new. `base` has the same reading; without one, the reading's own tree stands in.
    pub(crate) fn changes_since(
        &self,
        root: &Node,
        base: Option<(&Node, &Provenance)>,
    ) -> AddressMap<Option<Origin>> {
        let reading = self.reading();
        let start = Ledger::starting_from(reading);
        let (before, old) = base.map_or((reading.map(Reading::root), &start), |(root, base)| {
            (Some(root), base.ledger())
        });
        let new_origin = |address: Address| {
            let [was, now] =
                [old, self.ledger()].map(|ledger| Some(ledger.get(reading, address)?.origin));
            now.filter(|now| Some(now) != was.as_ref())
        };

        let counted = census(before, Some(root)).into_iter().map(|(node, _)| node.address());
        let mut changes: AddressMap<_> =
            counted.map(|address| (address, new_origin(address))).collect();
        for layer in old.layers.apart_from(&self.ledger().layers).into_iter().flatten() {
            changes.extend(
                layer
                    .changes()
                    .filter_map(|change| Some((change.address, Some(new_origin(change.address)?)))),
            );
        }
        changes
    }

    /// The provenance of `root`, whose nodes stand for `origins` or else for what they do in `base`.
    pub(crate) fn restored(
        root: &Node,
        base: Option<(&Node, &Provenance)>,
        origins: AddressMap<Origin>,
    ) -> Provenance {
        let reading = base.and_then(|(_, base)| base.reading.clone());
        let blank = Ledger::starting_from(None);
        let (before, ledger) =
            base.map_or((None, &blank), |(root, base)| (Some(root), base.ledger()));
        let ledger =
            ledger.advance(reading.as_deref(), (before, root), origins, |_| Origin::made());
        Provenance { reading, ledger: Lazy::Ready(ledger) }
    }
}
