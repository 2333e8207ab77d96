//! Telling one version's side table from an earlier one's, and making it again from the difference.

use super::ledger::Ledger;
use super::table::Lazy;
use super::{Origin, Provenance, Reading};
use crate::tree::{Address, AddressMap, Node, census};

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
