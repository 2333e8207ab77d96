//! For a version that tree edits made: which nodes it holds, how often, and the [`Origin`] of each.
//!
//! A [`Provenance`](super::Provenance) owns one. The count is needed because a node can be pasted
//! twice, and its entry must go only when its last occurrence does.

use std::borrow::Cow;

use super::layers::{Batch, KeyChange, Layers, Merge};
use super::{Origin, ParsedSource};
use crate::persistent;
use crate::tree::{Address, AddressMap, Node, occurrence_changes};

/// The size at which the lowest batch becomes a persistent map. No merge is then much larger than
/// this, however large the document is and however long it has been edited.
const SETTLE_AT: usize = 8192;

#[derive(Clone)]
pub(super) struct Entry {
    /// Never zero. It saturates only if the root's size does.
    occurrences: u32,
    origin: Origin,
}

/// One layer of the table.
pub(super) enum Entries {
    Recent(Batch<Entry>),
    Settled(persistent::HashMap<Address, KeyChange<Entry>>),
}

impl Entries {
    #[inline]
    fn get(&self, address: Address) -> Option<&KeyChange<Entry>> {
        match self {
            Entries::Recent(batch) => batch.get(address),
            Entries::Settled(map) => map.get(&address),
        }
    }

    pub(super) fn changes(&self) -> Box<dyn Iterator<Item = &KeyChange<Entry>> + '_> {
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

    /// While versions are kept, so is every copy of an entry, and batches merge eight at a time.
    /// Otherwise they merge two at a time, which soon frees the entries of nodes that are gone.
    fn merges_at(&self, is_shared: bool) -> usize {
        match self {
            Entries::Recent(_) if is_shared => 7 * self.weight(),
            _ => self.weight().div_ceil(2),
        }
    }

    fn then(&self, newer: &Entries, lowest: bool) -> Entries {
        let mut map = match (self, newer) {
            (Entries::Recent(older), Entries::Recent(newer))
                if !lowest || older.changes().len() + newer.changes().len() < SETTLE_AT =>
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
pub(super) struct OriginTable {
    pub(super) layers: Layers<Entries>,
    /// Whether the layers list every node. If not, they list the differences from the parsed tree.
    complete: bool,
}

impl OriginTable {
    /// The table of a parsed tree or, without one, of a version that holds nothing.
    pub(super) fn starting_from(parsed: Option<&ParsedSource>) -> OriginTable {
        OriginTable { layers: Layers::default(), complete: parsed.is_none() }
    }

    /// Whether this is the table of the parsed tree.
    pub(super) fn is_empty(&self) -> bool {
        self.layers.is_empty() && !self.complete
    }

    /// What the node at `address` stands for; `None` if the version does not hold it.
    pub(super) fn origin(
        &self,
        parsed: Option<&ParsedSource>,
        address: Address,
    ) -> Option<Cow<'_, Origin>> {
        Some(match self.entry(parsed, address)? {
            Cow::Borrowed(entry) => Cow::Borrowed(&entry.origin),
            Cow::Owned(entry) => Cow::Owned(entry.origin),
        })
    }

    fn entry(&self, parsed: Option<&ParsedSource>, address: Address) -> Option<Cow<'_, Entry>> {
        match self.layers.iter().find_map(|layer| layer.get(address)) {
            Some(change) => change.now.as_ref().map(Cow::Borrowed),
            None if self.complete => None,
            None => parsed?
                .identity(address)
                .map(|_| Cow::Owned(Entry { occurrences: 1, origin: Origin::Parsed(address) })),
        }
    }

    /// The addresses for which the two tables may answer differently; `None` if that is any.
    pub(super) fn differences<'a>(
        &'a self,
        other: &'a OriginTable,
    ) -> Option<impl Iterator<Item = Address> + 'a> {
        let only_in = |a: &'a OriginTable, b: &'a OriginTable| {
            a.layers
                .iter()
                .filter(|&layer| !b.layers.iter().any(|shared| std::ptr::eq(layer, shared)))
        };
        let layers = only_in(self, other).chain(only_in(other, self));
        (self.complete == other.complete)
            .then(|| layers.flat_map(Entries::changes).map(|change| change.address))
    }

    /// The table of the tree under `after`, given this one of the tree under `before`.
    ///
    /// A node takes its origin from `origins`, or else keeps the one it has, or else is a newcomer.
    pub(super) fn advance(
        &self,
        parsed: Option<&ParsedSource>,
        (before, after): (Option<&Node>, &Node),
        mut origins: AddressMap<Origin>,
        mut newcomer: impl FnMut(&Node) -> Origin,
    ) -> OriginTable {
        // Saturated counts cannot be subtracted from, so then every node is counted afresh.
        let afresh = before.is_some_and(|root| root.expanded_nodes() == u32::MAX as usize);
        let mut counts = occurrence_changes(before.filter(|_| !afresh), Some(after));
        if afresh {
            counts.extend(occurrence_changes(before, None).into_iter().map(|(node, _)| (node, 0)));
        }
        counts.retain(|(node, _)| !node.is_group());
        counts.sort_unstable_by_key(|(node, _)| node.address());

        let mut changes = Vec::with_capacity(counts.len());
        for same in counts.chunk_by(|(a, _), (b, _)| Node::ptr_eq(a, b)) {
            let (node, address) = (same[0].0, same[0].0.address());
            let old = self.entry(parsed, address);
            let held = old.as_ref().filter(|_| !afresh).map_or(0, |old| i64::from(old.occurrences));
            let count = same.iter().fold(held, |count, (_, more)| count.saturating_add(*more));
            let was_live = old.is_some();
            let origin = origins.remove(&address).or_else(|| Some(old?.origin.clone()));
            let now = (count > 0).then(|| Entry {
                occurrences: count.try_into().unwrap_or(u32::MAX),
                origin: origin.unwrap_or_else(|| newcomer(node)),
            });
            changes.push(KeyChange { address, was_live, now });
        }
        // What is left are nodes that stay as often as they were, and ones that never got in.
        changes.extend(origins.into_iter().filter_map(|(address, origin)| {
            let now = Some(Entry { origin, occurrences: self.entry(parsed, address)?.occurrences });
            Some(KeyChange { address, was_live: true, now })
        }));

        if changes.is_empty() {
            return self.clone();
        }
        OriginTable { layers: self.layers.with(Entries::Recent(Batch::new(changes))), ..*self }
    }
}
