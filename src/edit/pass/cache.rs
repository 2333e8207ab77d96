//! The cache behind one stage of a [`Pass`](super::Pass): what each node of the last input became.
//!
//! [`StageCache::run`] wraps the stage's rewriter in a [`CachingRewriter`], which answers from the cache
//! for every subtree that the new input shares with the last. The cache also keeps what each result
//! stands for, so that a cached run gives the same spans as a fresh one.

use std::collections::hash_map::Entry;
use std::convert::Infallible;

use crate::Html;
use crate::provenance::{Origin, Provenance};
use crate::tree::{
    Address, AddressMap, Derivations, Draft, Node, Rewriter, SharedResult, Visit,
    occurrence_changes, resolve_shared_results, run_total,
};

/// The most results that are remembered for a node which only unwrapped. Keeping
/// more at every level of nested wrappers would take more than linear memory.
const MOST_RESULTS: usize = 64;

/// What one stage remembers from its last run.
pub(crate) struct StageCache {
    /// Keeps the keys of `memos` alive.
    input: Html,
    output: Html,
    /// One for each node and group of the input.
    memos: AddressMap<Memo>,
    /// What each node that the stage made stands for, whether or not it is in the output now.
    made: AddressMap<(Node, Origin)>,
    /// The shared nodes that the handler returned for a node of the input.
    shared_results: AddressMap<Vec<SharedResult>>,
    /// The keys of `made` that belong to the last run alone.
    made_by_last_run: Vec<Address>,
    /// How many nodes occur in the input more than once.
    repeated: usize,
}

/// What is known of one node of the input.
#[derive(Default)]
struct Memo {
    occurrences: i64,
    result: CachedResult,
    /// The keys of `made` that go when this node does.
    made: Box<[Address]>,
}

#[derive(Default)]
enum CachedResult {
    #[default]
    Unknown,
    Same,
    /// These nodes or groups took its place.
    Replaced(Box<[Node]>),
}

impl StageCache {
    /// Rewrites `page`, reusing what `last` knows, and then applies `finish` to the new root.
    pub(crate) fn run(
        last: Option<StageCache>,
        page: &Html,
        rewriter: impl Rewriter<Error = Infallible>,
        finish: impl FnOnce(Node, &mut Derivations) -> Node,
    ) -> (Html, StageCache) {
        let last = last.filter(|last| {
            last.input.dialect() == page.dialect()
                && last.input.provenance().agrees_with(page.provenance())
        });
        let is_first = last.is_none();
        let mut cache = last.unwrap_or_else(|| StageCache::blank(page));
        let had_shared_results = !cache.shared_results.is_empty();
        let old_input = std::mem::replace(&mut cache.input, page.clone());
        cache.recount((!is_first).then(|| old_input.document()));

        let mut derivations = Derivations::default();
        let mut caching =
            CachingRewriter { rewriter, cache: &mut cache, prefixes: Vec::new(), logged: 0 };
        let root = run_total(page.document(), &mut caching, &mut derivations);
        let logged = caching.logged;
        let root = finish(root, &mut derivations);
        cache.made_by_last_run = cache.note_made(&derivations, logged);

        // Whether a shared node has a span depends on all the places where it was returned.
        let verdicts = cache.origins_of_shared_results();
        let previous = (!is_first && !had_shared_results && cache.shared_results.is_empty())
            .then(|| (cache.output.provenance(), cache.output.document()));
        let origin =
            |node: &Node| verdicts.get(&node.address()).cloned().or_else(|| cache.origin(node));
        let provenance = Provenance::rederive(page.provenance(), previous, &root, origin);
        cache.output = page.succeed(provenance, root);

        let is_unchanged =
            Node::ptr_eq(cache.output.document(), page.document()) && verdicts.is_empty();
        (if is_unchanged { page } else { &cache.output }.clone(), cache)
    }

    pub(super) fn has_repeated_input(&self) -> bool {
        self.repeated > 0
    }

    pub(super) fn has_shared_results(&self) -> bool {
        !self.shared_results.is_empty()
    }

    fn blank(page: &Html) -> StageCache {
        let (memos, made, shared_results) = Default::default();
        StageCache {
            input: page.clone(),
            output: page.clone(),
            memos,
            made,
            shared_results,
            made_by_last_run: Vec::new(),
            repeated: 0,
        }
    }

    /// Opens a memo for each node that the input has gained, and forgets those that it has lost.
    fn recount(&mut self, before: Option<&Node>) {
        self.made_by_last_run.drain(..).for_each(|address| drop(self.made.remove(&address)));
        let counts = occurrence_changes(before, Some(self.input.document()));
        for (node, count) in &counts {
            let occurrences = &mut self.memos.entry(node.address()).or_default().occurrences;
            self.repeated -= usize::from(*occurrences > 1);
            *occurrences += count;
            self.repeated += usize::from(*occurrences > 1);
        }
        for (node, _) in counts {
            if let Entry::Occupied(memo) = self.memos.entry(node.address())
                && memo.get().occurrences == 0
            {
                memo.remove().made.iter().for_each(|address| drop(self.made.remove(address)));
                self.shared_results.remove(&node.address());
            }
        }
    }

    fn origin(&self, node: &Node) -> Option<Origin> {
        self.made
            .get(&node.address())
            .map(|(_, origin)| origin.clone())
            .or_else(|| self.input.provenance().origin(node))
    }

    /// Notes what the nodes logged from `start` on stand for, and returns their addresses.
    fn note_made(&mut self, derivations: &Derivations, start: usize) -> Vec<Address> {
        let note = |(node, lineage): &(Node, _)| {
            let origin = Origin::of(lineage, |source| self.origin(source));
            self.made.insert(node.address(), (node.clone(), origin));
            node.address()
        };
        derivations.log()[start..].iter().map(note).collect()
    }

    fn origins_of_shared_results(&self) -> AddressMap<Origin> {
        let is_displaced = |address| match self.memos.get(&address).map(|memo| &memo.result) {
            Some(CachedResult::Replaced(row)) => !row.iter().any(|node| node.address() == address),
            _ => false,
        };
        let shared_results = self.shared_results.values().flatten();
        let is_made = |node: &Node| self.made.contains_key(&node.address());
        let verdicts =
            resolve_shared_results(shared_results, self.input.document(), is_made, is_displaced);
        let origin = |source: Option<Node>| {
            source.and_then(|source| self.origin(&source)).unwrap_or_else(Origin::made)
        };
        verdicts
            .into_iter()
            .map(|shared| (shared.result.address(), origin(shared.source)))
            .collect()
    }

    fn recall(&self, node: &Node) -> Option<Visit> {
        match &self.memos.get(&node.address())?.result {
            CachedResult::Unknown => None,
            CachedResult::Same => Some(Visit::Keep),
            CachedResult::Replaced(row) => Some(Visit::Replace(row.to_vec())),
        }
    }
}

/// A rewriter that skips the nodes whose results are remembered, and remembers the others.
struct CachingRewriter<'m, R> {
    rewriter: R,
    cache: &'m mut StageCache,
    /// For each node that is entered, what the rewriter put before it.
    prefixes: Vec<Option<Node>>,
    /// How many derivations have been noted.
    logged: usize,
}

impl<R: Rewriter> CachingRewriter<'_, R> {
    fn remember(&mut self, draft: &Draft<'_, '_>, prefix: Option<Node>) {
        let address = draft.source().address();
        let made = self.cache.note_made(draft.derivations, self.logged);
        self.logged = draft.derivations.log().len();
        let shared_results = self.rewriter.take_shared_results();
        let result = if draft.is_kept() && prefix.is_none() {
            CachedResult::Same
        } else if draft.part_count() > MOST_RESULTS && made.is_empty() && shared_results.is_empty()
        {
            CachedResult::Unknown
        } else {
            CachedResult::Replaced(prefix.into_iter().chain(draft.part_nodes().cloned()).collect())
        };
        if !shared_results.is_empty() {
            self.cache.shared_results.insert(address, shared_results);
        }
        if let Some(memo) = self.cache.memos.get_mut(&address) {
            // Only the root is rewritten twice, and what it made before is no longer in use.
            memo.made.iter().for_each(|address| drop(self.cache.made.remove(address)));
            (memo.result, memo.made) =
                (if draft.is_root() { CachedResult::Unknown } else { result }, made.into());
        }
    }
}

impl<R: Rewriter> Rewriter for CachingRewriter<'_, R> {
    type Error = R::Error;
    const KEEPS_AT_CAP: bool = R::KEEPS_AT_CAP;

    fn enter(&mut self, node: &Node) -> Visit {
        self.cache.recall(node).unwrap_or_else(|| {
            let visit = self.rewriter.enter(node);
            match &visit {
                Visit::DescendAfter(prefix) => self.prefixes.push(Some(prefix.clone())),
                Visit::Descend | Visit::Hollow => self.prefixes.push(None),
                Visit::Keep | Visit::Drop | Visit::Replace(_) => {}
            }
            visit
        })
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), R::Error> {
        self.rewriter.leave(draft)?;
        let prefix = self.prefixes.pop().flatten();
        self.remember(draft, prefix);
        Ok(())
    }

    fn enter_group(&mut self, group: &Node) -> Visit {
        self.cache.recall(group).unwrap_or(Visit::Descend)
    }

    fn leave_group(&mut self, draft: &mut Draft<'_, '_>) {
        if !draft.is_kept() && R::JOINS_TEXT {
            draft.join_text();
        }
        if draft.children_changed() {
            draft.group_parts();
        } else {
            draft.keep();
        }
        self.remember(draft, None);
    }
}
