//! A version's origins as a difference from an earlier version's, which is how a history file stores
//! them. `history/file/versions.rs` calls both directions.

use std::borrow::Cow;

use super::origin_table::OriginTable;
use super::{Origin, ParsedSource, Provenance};
use crate::tree::{Address, AddressMap, Node, occurrence_changes};

impl Provenance {
    /// The nodes and groups in which this version differs from `base`, each with its origin if that
    /// is new. `base` has the same parsed source; without a base, the parsed tree stands in.
    pub(crate) fn changes_since(
        &self,
        root: &Node,
        base: Option<(&Node, &Provenance)>,
    ) -> AddressMap<Option<Cow<'_, Origin>>> {
        let parsed = self.parsed();
        let start = OriginTable::starting_from(parsed);
        let (before, old) = base
            .map_or((parsed.map(ParsedSource::root), &start), |(root, base)| {
                (Some(root), base.table())
            });
        let new_origin = |address: Address| {
            let was = old.origin(parsed, address);
            self.table().origin(parsed, address).filter(|now| was.as_deref() != Some(&**now))
        };

        let counted = occurrence_changes(before, Some(root)).into_iter();
        let mut changes: AddressMap<_> =
            counted.map(|(node, _)| (node.address(), new_origin(node.address()))).collect();
        for layer in old.layers.apart_from(&self.table().layers).into_iter().flatten() {
            let addresses = layer.changes().map(|change| change.address);
            changes.extend(addresses.filter_map(|at| Some((at, Some(new_origin(at)?)))));
        }
        changes
    }

    /// The provenance of `root`, whose nodes stand for `origins` or else for what they do in `base`.
    pub(crate) fn from_changes(
        root: &Node,
        base: Option<(&Node, &Provenance)>,
        origins: AddressMap<Origin>,
    ) -> Provenance {
        let parsed = base.and_then(|(_, base)| base.shared_parsed());
        let blank = OriginTable::starting_from(None);
        let (before, table) =
            base.map_or((None, &blank), |(root, base)| (Some(root), base.table()));
        let table = table.advance(parsed.as_deref(), (before, root), origins, |_| Origin::made());
        Provenance::with_table(parsed, table)
    }
}
