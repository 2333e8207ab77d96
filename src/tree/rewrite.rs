//! Rewriting and pruning with a caller's handler, and working out what its results stand for.

use std::convert::Infallible;

use super::{
    Address, AddressMap, AddressSet, Derivations, Draft, Lineage, Node, Rewriter, Walk, run,
};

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
    let mut map = Map { f, claims: Claims::default() };
    let root = run(document, &mut map, &mut derivations)?.swap_remove(0);
    map.claims.settle(document, &mut derivations);
    Ok((root, derivations))
}

pub(crate) fn try_prune_document<I: IntoIterator<Item = Node>, E>(
    document: &Node,
    f: impl FnMut(&Node) -> Result<I, E>,
) -> Result<(Node, Derivations), E> {
    let mut derivations = Derivations::default();
    let mut prune = Prune { f, claims: Claims::default(), results: Vec::new() };
    let root = run(document, &mut prune, &mut derivations)?.swap_remove(0);
    prune.claims.settle(document, &mut derivations);
    Ok((root, derivations))
}

/// A root that a handler built by hand keeps the dialect of the one that it replaces.
fn into_dialect(root: Node, source: &Node) -> Node {
    root.with_dialect(source.dialect())
}

struct Map<F> {
    f: F,
    claims: Claims,
}

impl<E, F: FnMut(&Node) -> Result<Node, E>> Rewriter for Map<F> {
    type Error = E;
    const KEEPS_AT_CAP: bool = true;

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), E> {
        let (source, is_root) = (draft.source(), draft.is_root());
        let candidate = draft.build();
        let result = (self.f)(candidate)?;
        if Node::ptr_eq(&result, candidate) || (is_root && result.shape() != source.shape()) {
            self.claims.note_rebuilt(draft);
            return Ok(());
        }
        let result = if is_root { into_dialect(result, source) } else { result };
        self.claims.displaced.push(source.address());
        self.claims.claim(&result, Some(source), draft.derivations);
        draft.clear();
        draft.push(result);
        Ok(())
    }
}

struct Prune<F> {
    f: F,
    claims: Claims,
    results: Vec<Node>,
}

impl<E, I: IntoIterator<Item = Node>, F: FnMut(&Node) -> Result<I, E>> Rewriter for Prune<F> {
    type Error = E;

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), E> {
        let (source, is_root) = (draft.source(), draft.is_root());
        let candidate = draft.build();
        self.results.clear();
        self.results.extend((self.f)(candidate)?);
        if matches!(&self.results[..], [result] if Node::ptr_eq(result, candidate)) {
            self.claims.note_rebuilt(draft);
            return Ok(());
        }

        let is_new_root =
            is_root && matches!(&self.results[..], [one] if one.shape() == source.shape());
        if is_new_root {
            self.results = self.results.drain(..).map(|root| into_dialect(root, source)).collect();
        }
        if !self.results.iter().any(|result| Node::ptr_eq(result, source)) {
            self.claims.displaced.push(source.address());
        }
        let strangers = strangers(&self.results, candidate);
        let only_source = (self.results.len() == 1 && is_root == is_new_root).then_some(source);
        for result in &self.results {
            if result.is_unique() || strangers.contains(&result.address()) {
                self.claims.claim(result, only_source, draft.derivations);
            }
        }

        if is_root && !is_new_root {
            let root = source.with_children(self.results.drain(..));
            draft.replace(root);
        } else {
            draft.clear();
            self.results.drain(..).for_each(|result| draft.push(result));
        }
        Ok(())
    }
}

/// Those of `results` that something else holds too, but that are not in `candidate`.
fn strangers(results: &[Node], candidate: &Node) -> AddressSet {
    let mut strangers: AddressSet =
        results.iter().filter(|result| !result.is_unique()).map(Node::address).collect();
    // Level by level, because what is handed back is nearly always near the top.
    let mut level = vec![candidate];
    let mut seen = AddressSet::new();
    loop {
        level.iter().for_each(|node| _ = strangers.remove(&node.address()));
        if strangers.is_empty() || level.is_empty() {
            return strangers;
        }
        level.retain(|node| !node.children().is_empty() && seen.insert(node.address()));
        level = level.iter().flat_map(|node| node.children()).collect();
    }
}

/// The nodes that a handler returned in place of others.
///
/// A node that nothing else holds is new, and stands for the node that it replaced. Any other may
/// have been returned for something else as well, which is known only at the end.
#[derive(Default)]
struct Claims {
    shared: Vec<(Node, Option<Node>)>,
    /// The old nodes that were not returned for themselves.
    displaced: Vec<Address>,
}

impl Claims {
    fn note_rebuilt(&mut self, draft: &Draft<'_, '_>) {
        if !draft.is_kept() {
            self.displaced.push(draft.source().address());
        }
    }

    fn claim(&mut self, result: &Node, source: Option<&Node>, derivations: &mut Derivations) {
        if result.is_unique() {
            derivations.record(result, source.cloned().map_or(Lineage::Unclear, Lineage::From));
        } else {
            self.shared.push((result.clone(), source.cloned()));
        }
    }

    fn settle(self, document: &Node, derivations: &mut Derivations) {
        if self.shared.is_empty() {
            return;
        }
        let mut sources = AddressMap::<Option<Node>>::new();
        for (result, source) in &self.shared {
            let earlier = || match derivations.contains(result) {
                true => derivations.source(result).cloned(),
                false => source.clone(),
            };
            let agreed = sources.entry(result.address()).or_insert_with(earlier);
            agreed.take_if(|agreed| Some(agreed.address()) != source.as_ref().map(Node::address));
        }

        let displaced: AddressSet = self.displaced.into_iter().collect();
        let mut seen = AddressSet::new();
        let mut walk = Walk::uncapped(document);
        while let Some(old) = walk.next() {
            let address = old.address();
            if !old.children().is_empty() && !seen.insert(address) {
                walk.skip_children();
            } else if let Some(source) = sources.get_mut(&address) {
                // An old node that moved stands for itself; one that also stayed has two sources.
                *source =
                    source.take().filter(|_| displaced.contains(&address)).map(|_| old.clone());
            }
        }

        // Unclear nodes come last, so that a node which replaced one still finds its origin.
        let mut verdicts: Vec<_> = (self.shared.into_iter())
            .filter_map(|(result, _)| Some((sources.remove(&result.address())?, result)))
            .collect();
        verdicts.sort_by_key(|(source, _)| source.is_none());
        for (source, result) in verdicts {
            match source {
                Some(source) => drop(derivations.derive(result, &source)),
                None => derivations.record(&result, Lineage::Unclear),
            }
        }
    }
}
