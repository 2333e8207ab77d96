//! A version's origins from their difference to an earlier version's, as a history file stores them.

use super::origin_table::OriginTable;
use super::{Origin, Provenance};
use crate::tree::{AddressMap, Node};

impl Provenance {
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
