//! `map` and `prune` on a bare tree: rewriting every node with a caller's handler.
//!
//! [`Html::map`](crate::Html::map), [`Html::prune`](crate::Html::prune) and their passes call these.

use std::convert::Infallible;

use super::shared_results::ResultTracker;
use super::{AddressSet, Derivations, Draft, Node, Rewriter, SharedResult, run};

/// Rewrites `document` from the leaves up. `f` gets each node with its children already rewritten,
/// and the root last.
///
/// What `f` returns unchanged is shared, and if that is everything the result is the same root. A
/// result for the root that is not a document is ignored. At the lenient cap, a subtree passes
/// through as it is.
pub fn rewrite_document(document: &Node, mut f: impl FnMut(&Node) -> Node) -> (Node, Derivations) {
    let Ok(rewritten) = try_rewrite_document(document, |node| Ok::<_, Infallible>(f(node)));
    rewritten
}

/// Rebuilds `document` from the leaves up, putting the nodes that `f` returns in each node's
/// place: none to drop it, its children to unwrap it, itself to keep it.
///
/// Nodes returned for the root become the children of a new one, unless they are one document.
/// At the lenient cap a node is handed over without its children, so that nothing is kept unseen.
/// Text that ends up next to text stays apart; [`merge_text`](super::merge_text) joins it.
///
/// The time follows the nodes that `f` returns, so unwrapping nested elements pays for their
/// content at each level. [`Edit::unwrap`](crate::Edit::unwrap) does not.
pub fn prune_document<I>(document: &Node, mut f: impl FnMut(&Node) -> I) -> (Node, Derivations)
where
    I: IntoIterator<Item = Node>,
{
    let Ok(pruned) = try_prune_document(document, |node| Ok::<_, Infallible>(f(node)));
    pruned
}

pub(crate) fn try_rewrite_document<E>(
    document: &Node,
    f: impl FnMut(&Node) -> Result<Node, E>,
) -> Result<(Node, Derivations), E> {
    let mut derivations = Derivations::default();
    let mut map = Mapper::new(f);
    let root = run(document, &mut map, &mut derivations)?.swap_remove(0);
    map.tracker.resolve(document, &mut derivations);
    Ok((root, derivations))
}

pub(crate) fn try_prune_document<I: IntoIterator<Item = Node>, E>(
    document: &Node,
    f: impl FnMut(&Node) -> Result<I, E>,
) -> Result<(Node, Derivations), E> {
    let mut derivations = Derivations::default();
    let mut prune = Pruner::new(f);
    let root = run(document, &mut prune, &mut derivations)?.swap_remove(0);
    prune.tracker.resolve(document, &mut derivations);
    Ok((root, derivations))
}

/// The [`Rewriter`] behind `map`, whose handler returns one node for each.
pub(crate) struct Mapper<F> {
    f: F,
    tracker: ResultTracker,
}

impl<F> Mapper<F> {
    pub(crate) fn new(f: F) -> Self {
        Mapper { f, tracker: ResultTracker::default() }
    }
}

impl<E, F: FnMut(&Node) -> Result<Node, E>> Rewriter for Mapper<F> {
    type Error = E;
    const KEEPS_AT_CAP: bool = true;

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), E> {
        let (source, is_root) = (draft.source(), draft.is_root());
        let candidate = draft.build();
        let result = (self.f)(candidate)?;
        if Node::ptr_eq(&result, candidate) || (is_root && result.shape() != source.shape()) {
            self.tracker.note_rebuilt(draft);
            return Ok(());
        }
        // A root that a handler built by hand keeps the dialect of the one that it replaces.
        let result = if is_root { result.with_dialect_of(source) } else { result };
        self.tracker.note_displaced(source);
        self.tracker.note_result(&result, Some(source), draft.derivations);
        draft.clear();
        draft.push(result);
        Ok(())
    }

    fn take_shared_results(&mut self) -> Vec<SharedResult> {
        self.tracker.take()
    }
}

/// The [`Rewriter`] behind `prune`, whose handler returns any number of nodes for each.
pub(crate) struct Pruner<F> {
    f: F,
    tracker: ResultTracker,
    results: Vec<Node>,
}

impl<F> Pruner<F> {
    pub(crate) fn new(f: F) -> Self {
        Pruner { f, tracker: ResultTracker::default(), results: Vec::new() }
    }
}

impl<E, I: IntoIterator<Item = Node>, F: FnMut(&Node) -> Result<I, E>> Rewriter for Pruner<F> {
    type Error = E;

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), E> {
        let (source, is_root) = (draft.source(), draft.is_root());
        let candidate = draft.build();
        self.results.clear();
        self.results.extend((self.f)(candidate)?);
        if matches!(&self.results[..], [result] if Node::ptr_eq(result, candidate)) {
            self.tracker.note_rebuilt(draft);
            return Ok(());
        }

        let is_new_root =
            is_root && matches!(&self.results[..], [one] if one.shape() == source.shape());
        if is_new_root {
            self.results[0] = self.results[0].with_dialect_of(source);
        }
        if !self.results.iter().any(|result| Node::ptr_eq(result, source)) {
            self.tracker.note_displaced(source);
        }
        let shared_from_elsewhere = shared_from_elsewhere(&self.results, candidate);
        let candidate = candidate.address();
        let only_source = (self.results.len() == 1 && is_root == is_new_root).then_some(source);
        for result in &self.results {
            if result.is_unique() || shared_from_elsewhere.contains(&result.address()) {
                self.tracker.note_result(result, only_source, draft.derivations);
            }
        }

        if is_root && !is_new_root {
            let root = source.with_children(self.results.drain(..));
            draft.replace(root);
        } else {
            draft.clear();
            // Or else each level of nested unwrapping would keep all that it had passed up.
            draft.derivations.forget_if_unused(candidate);
            self.results.drain(..).for_each(|result| draft.push(result));
        }
        Ok(())
    }

    fn take_shared_results(&mut self) -> Vec<SharedResult> {
        self.tracker.take()
    }
}

/// Those of `results` that something else holds too, but that are not in `candidate`.
fn shared_from_elsewhere(results: &[Node], candidate: &Node) -> AddressSet {
    if results.iter().map(Node::address).eq(candidate.children().iter().map(Node::address)) {
        return AddressSet::new();
    }
    let mut shared_from_elsewhere: AddressSet =
        results.iter().filter(|result| !result.is_unique()).map(Node::address).collect();
    // Level by level, because what is handed back is nearly always near the top.
    let mut level = vec![candidate];
    let mut seen = AddressSet::new();
    loop {
        level.iter().for_each(|node| _ = shared_from_elsewhere.remove(&node.address()));
        if shared_from_elsewhere.is_empty() || level.is_empty() {
            return shared_from_elsewhere;
        }
        level.retain(|node| !node.children().is_empty() && seen.insert(node.address()));
        level = level.iter().flat_map(|node| node.children()).collect();
    }
}
