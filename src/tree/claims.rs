//! Working out what the nodes that a handler returned stand for.
//!
//! A node that nothing else holds is new, and stands for the node that it replaced. Any other may
//! have been returned for something else as well, which is known only at the end.

use super::{Address, AddressMap, AddressSet, Derivations, Draft, Lineage, Node, Walk};

/// A shared node that was returned, and the one node that it replaced alone, if it did.
pub(crate) struct Claim {
    pub(crate) result: Node,
    pub(crate) source: Option<Node>,
}

#[derive(Default)]
pub(super) struct Claims {
    shared: Vec<Claim>,
    /// The old nodes that were not returned for themselves.
    displaced: Vec<Address>,
}

impl Claims {
    pub(super) fn displace(&mut self, old: &Node) {
        self.displaced.push(old.address());
    }

    pub(super) fn note_rebuilt(&mut self, draft: &Draft<'_, '_>) {
        if !draft.is_kept() {
            self.displace(draft.source());
        }
    }

    pub(super) fn claim(
        &mut self,
        result: &Node,
        source: Option<&Node>,
        derivations: &mut Derivations,
    ) {
        if result.is_unique() {
            derivations.record(result, source.cloned().map_or(Lineage::Unclear, Lineage::From));
        } else {
            self.shared.push(Claim { result: result.clone(), source: source.cloned() });
        }
    }

    pub(super) fn take(&mut self) -> Vec<Claim> {
        std::mem::take(&mut self.shared)
    }

    pub(super) fn settle(self, document: &Node, derivations: &mut Derivations) {
        if self.shared.is_empty() {
            return;
        }
        let displaced: AddressSet = self.displaced.into_iter().collect();
        let is_made = |node: &Node| derivations.contains(node);
        let mut verdicts =
            judge_claims(&self.shared, document, is_made, |old| displaced.contains(&old));
        // Unclear nodes come last, so that a node which replaced one still finds its origin.
        verdicts.sort_by_key(|claim| claim.source.is_none());
        for Claim { result, source } in verdicts {
            match source {
                Some(source) => drop(derivations.derive(result, &source)),
                None => derivations.record(&result, Lineage::Unclear),
            }
        }
    }
}

/// One claim for each node claimed, with its source if it was returned in just one place.
///
/// `is_made` says whether the same run made a node, and so has placed it once already.
pub(crate) fn judge_claims<'c>(
    claims: impl IntoIterator<Item = &'c Claim>,
    document: &Node,
    is_made: impl Fn(&Node) -> bool,
    is_displaced: impl Fn(Address) -> bool,
) -> Vec<Claim> {
    let mut verdicts = AddressMap::new();
    for Claim { result, source } in claims {
        let is_first = !verdicts.contains_key(&result.address()) && !is_made(result);
        let source = source.clone().filter(|_| is_first);
        verdicts.insert(result.address(), Claim { result: result.clone(), source });
    }
    if verdicts.is_empty() {
        return Vec::new();
    }

    let mut seen = AddressSet::new();
    let mut walk = Walk::uncapped(document);
    while let Some(old) = walk.next() {
        if !old.children().is_empty() && !seen.insert(old.address()) {
            walk.skip_children();
        } else if let Some(Claim { source, .. }) = verdicts.get_mut(&old.address()) {
            // An old node that moved stands for itself; one that also stayed has two sources.
            *source = source.take().filter(|_| is_displaced(old.address())).map(|_| old.clone());
        }
    }
    verdicts.into_values().collect()
}
