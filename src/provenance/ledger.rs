//! Which nodes a derived version holds, how many times, and what each stands for.

use super::layers::{Batch, Change, Layers, Merge};
use super::{Origin, Reading};
use crate::persistent;
use crate::tree::{Address, AddressMap, Node, Shape, census};

/// The size at which the lowest batch becomes a persistent map. No merge is then much larger than
/// this, however large the document is and however long it has been edited.
const SETTLE_AT: usize = 8192;

#[derive(Clone)]
pub(super) struct Entry {
    /// Never zero. It saturates only if the root's size does.
    occurrences: u32,
    pub(super) origin: Origin,
}

pub(super) enum Entries {
    Recent(Batch<Entry>),
    Settled(persistent::HashMap<Address, Change<Entry>>),
}

impl Entries {
    #[inline]
    fn get(&self, address: Address) -> Option<&Change<Entry>> {
        match self {
            Entries::Recent(batch) => batch.get(address),
            Entries::Settled(map) => map.get(&address),
        }
    }

    pub(super) fn changes(&self) -> Box<dyn Iterator<Item = &Change<Entry>> + '_> {
        match self {
            Entries::Recent(batch) => Box::new(batch.changes().iter()),
            Entries::Settled(map) => Box::new(map.values()),
        }
    }
}

impl Merge for Entries {
    fn weight(&self) -> usize {
        match self {
            Entries::Recent(batch) => batch.changes().len(),
            Entries::Settled(_) => SETTLE_AT,
        }
    }

    fn then(&self, newer: &Entries, lowest: bool) -> Entries {
        let mut map = match (self, newer) {
            (Entries::Recent(older), Entries::Recent(newer))
                if !lowest || self.weight() < SETTLE_AT =>
            {
                return Entries::Recent(older.then(newer, Entry::clone));
            }
            (Entries::Settled(map), _) => map.clone(),
            _ => self.changes().map(|change| (change.address, change.clone())).collect(),
        };
        for change in newer.changes() {
            match map
                .get(&change.address)
                .map_or_else(|| Some(change.clone()), |old| old.then(change))
            {
                Some(change) => map.insert(change.address, change),
                None => map.remove(&change.address),
            };
        }
        Entries::Settled(map)
    }
}

#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub(super) layers: Layers<Entries>,
    /// Whether the layers list every node. If not, they list the differences from the reading.
    complete: bool,
}

impl Ledger {
    /// The ledger of a reading's own tree or, without one, of a version that holds nothing.
    pub(super) fn starting_from(reading: Option<&Reading>) -> Ledger {
        Ledger { layers: Layers::default(), complete: reading.is_none() }
    }

    /// Whether this is the ledger of the reading's own tree.
    pub(super) fn is_pristine(&self) -> bool {
        self.layers.is_empty() && !self.complete
    }

    pub(super) fn get(&self, reading: Option<&Reading>, address: Address) -> Option<Entry> {
        match self.layers.iter().find_map(|layer| layer.get(address)) {
            Some(change) => change.now.clone(),
            None if self.complete => None,
            None => reading?
                .identity(address)
                .map(|_| Entry { occurrences: 1, origin: Origin::Parsed(address) }),
        }
    }

    /// The addresses for which the two ledgers may answer differently; `None` if that is any.
    pub(super) fn differences<'a>(
        &'a self,
        other: &'a Ledger,
    ) -> Option<impl Iterator<Item = Address> + 'a> {
        let only_in = |a: &'a Ledger, b: &'a Ledger| {
            a.layers
                .iter()
                .filter(|&layer| !b.layers.iter().any(|shared| std::ptr::eq(layer, shared)))
        };
        let layers = only_in(self, other).chain(only_in(other, self));
        (self.complete == other.complete)
            .then(|| layers.flat_map(Entries::changes).map(|change| change.address))
    }

    /// The ledger of the tree under `after`, given this one of the tree under `before`.
    ///
    /// A node takes its origin from `origins`, or else keeps the one it has, or else is a newcomer.
    pub(super) fn advance(
        &self,
        reading: Option<&Reading>,
        (before, after): (Option<&Node>, &Node),
        mut origins: AddressMap<Origin>,
        mut newcomer: impl FnMut(&Node) -> Origin,
    ) -> Ledger {
        // Saturated counts cannot be subtracted from, so then every node is counted afresh.
        let afresh = before.is_some_and(|root| root.expanded_nodes() == u32::MAX as usize);
        let mut counts = census(before.filter(|_| !afresh), Some(after));
        if afresh {
            counts.extend(census(before, None).into_iter().map(|(node, _)| (node, 0)));
        }
        counts.retain(|(node, _)| node.shape() != Shape::Chunk);
        counts.sort_unstable_by_key(|(node, _)| node.address());

        let mut changes = Vec::with_capacity(counts.len());
        for same in counts.chunk_by(|(a, _), (b, _)| Node::ptr_eq(a, b)) {
            let (node, address) = (same[0].0, same[0].0.address());
            let old = self.get(reading, address);
            let held = old.as_ref().filter(|_| !afresh).map_or(0, |old| i64::from(old.occurrences));
            let count = same.iter().fold(held, |count, (_, more)| count.saturating_add(*more));
            let was_live = old.is_some();
            let origin = origins.remove(&address).or(old.map(|old| old.origin));
            let now = (count > 0).then(|| Entry {
                occurrences: count.try_into().unwrap_or(u32::MAX),
                origin: origin.unwrap_or_else(|| newcomer(node)),
            });
            changes.push(Change { address, was_live, now });
        }
        // What is left are nodes that stay as often as they were, and ones that never got in.
        changes.extend(origins.into_iter().filter_map(|(address, origin)| {
            let now = Some(Entry { origin, ..self.get(reading, address)? });
            Some(Change { address, was_live: true, now })
        }));

        if changes.is_empty() {
            return self.clone();
        }
        Ledger { layers: self.layers.with(Entries::Recent(Batch::new(changes))), ..*self }
    }
}
