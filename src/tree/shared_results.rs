//! Decides which old node each result of a `map` or `prune` handler replaces, so that it can inherit
//! that node's span.
//!
//! A newly built result, which nothing else holds, replaces the node that the handler was given. A
//! shared result may have been returned for several nodes, or may stand elsewhere in the document
//! too, so it is decided after the whole rewrite.

use super::{Address, AddressMap, AddressSet, Derivations, Draft, Lineage, Node, Walk};

/// A node that a handler returned and that something else holds too.
pub(crate) struct SharedResult {
    pub(crate) result: Node,
    /// The node that it replaced, unless other results replaced that one along with it.
    pub(crate) source: Option<Node>,
}

/// Collects the results of one rewrite.
#[derive(Default)]
pub(super) struct ResultTracker {
    shared: Vec<SharedResult>,
    /// The old nodes that were not returned for themselves.
    displaced: Vec<Address>,
}

impl ResultTracker {
    pub(super) fn note_displaced(&mut self, old: &Node) {
        self.displaced.push(old.address());
    }

    pub(super) fn note_rebuilt(&mut self, draft: &Draft<'_, '_>) {
        if !draft.is_kept() {
            self.note_displaced(draft.source());
        }
    }

    /// Records a new result at once, and keeps a shared one for [`ResultTracker::resolve`].
    pub(super) fn note_result(
        &mut self,
        result: &Node,
        source: Option<&Node>,
        derivations: &mut Derivations,
    ) {
        if result.is_unique() {
            derivations.record(result, source.cloned().map_or(Lineage::Unclear, Lineage::From));
        } else {
            self.shared.push(SharedResult { result: result.clone(), source: source.cloned() });
        }
    }

    pub(super) fn take(&mut self) -> Vec<SharedResult> {
        std::mem::take(&mut self.shared)
    }

    /// Records what each shared result stands for, once all of `document` has been rewritten.
    pub(super) fn resolve(self, document: &Node, derivations: &mut Derivations) {
        if self.shared.is_empty() {
            return;
        }
        let displaced: AddressSet = self.displaced.into_iter().collect();
        let is_made = |node: &Node| derivations.contains(node);
        let mut verdicts =
            resolve_shared_results(&self.shared, document, is_made, |old| displaced.contains(&old));
        // Unclear nodes come last, so that a node which replaced one still finds its origin.
        verdicts.sort_by_key(|verdict| verdict.source.is_none());
        for SharedResult { result, source } in verdicts {
            match source {
                Some(source) => drop(derivations.derive(result, &source)),
                None => derivations.record(&result, Lineage::Unclear),
            }
        }
    }
}

/// Each distinct node among `results`, with its source if it was returned in just one place.
///
/// `is_made` says whether the same run made a node, and so has placed it once already.
pub(crate) fn resolve_shared_results<'c>(
    results: impl IntoIterator<Item = &'c SharedResult>,
    document: &Node,
    is_made: impl Fn(&Node) -> bool,
    is_displaced: impl Fn(Address) -> bool,
) -> Vec<SharedResult> {
    let mut verdicts = AddressMap::new();
    for SharedResult { result, source } in results {
        let is_first = !verdicts.contains_key(&result.address()) && !is_made(result);
        let source = source.clone().filter(|_| is_first);
        verdicts.insert(result.address(), SharedResult { result: result.clone(), source });
    }
    if verdicts.is_empty() {
        return Vec::new();
    }

    let mut seen = AddressSet::new();
    let mut walk = Walk::uncapped(document);
    while let Some(old) = walk.next() {
        if !old.children().is_empty() && !seen.insert(old.address()) {
            walk.skip_children();
        } else if let Some(SharedResult { source, .. }) = verdicts.get_mut(&old.address()) {
            // An old node that moved stands for itself; one that also stayed has two sources.
            *source = source.take().filter(|_| is_displaced(old.address())).map(|_| old.clone());
        }
    }
    verdicts.into_values().collect()
}
