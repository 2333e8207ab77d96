//! Telling one reading from an earlier one, and making it again from the difference.
//!
//! Both directions cost about as much as the difference: besides the nodes in which two trees
//! differ, only those in layers that the readings do not share can have changed.

use std::ops::Range;

use ahash::AHashMap;

use super::layers::{Batch, Change};
use super::reading::Splices;
use super::shifts::Shifts;
use super::{Identity, Reading, Record};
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
