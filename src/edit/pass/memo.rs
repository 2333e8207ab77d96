//! What one stage of a pass remembers, and the rewriter that consults it.

use std::collections::hash_map::Entry;
use std::convert::Infallible;

use crate::Html;
use crate::provenance::{Origin, Provenance};
use crate::tree::{
    Address, AddressMap, Claim, Derivations, Draft, Node, Rewriter, Slot, Visit, census,
    judge_claims, run_total,
};

/// The longest row of results that is remembered for a node which only unwrapped. Keeping longer
/// ones at every level of nested wrappers would take more than linear memory.
const LONGEST_ROW: usize = 64;

pub(crate) struct Memory {
    /// Keeps the keys of `memos` alive.
    input: Html,
    output: Html,
    /// One for each node and chunk of the input.
    memos: AddressMap<Memo>,
    /// What each node that the stage made stands for, whether or not it is in the output now.
    made: AddressMap<(Node, Origin)>,
    /// The shared nodes that the handler returned for a node of the input.
    claims: AddressMap<Vec<Claim>>,
    /// The keys of `made` that belong to the last run alone.
    passing: Vec<Address>,
    /// How many nodes occur in the input more than once.
    repeated: usize,
}

#[derive(Default)]
struct Memo {
    occurrences: i64,
    result: Outcome,
    /// The keys of `made` that go when this node does.
    made: Box<[Address]>,
}

#[derive(Default)]
enum Outcome {
    #[default]
    Unknown,
    Same,
    Row(Box<[Slot]>),
}

impl Memory {
    /// Rewrites `page`, reusing what `last` knows, and then applies `finish` to the new root.
    pub(crate) fn run(
        last: Option<Memory>,
        page: &Html,
        rewriter: impl Rewriter<Error = Infallible>,
        finish: impl FnOnce(Node, &mut Derivations) -> Node,
    ) -> (Html, Memory) {
        let last = last.filter(|last| {
            last.input.dialect() == page.dialect()
                && last.input.provenance().agrees_with(page.provenance())
        });
        let is_first = last.is_none();
        let mut memory = last.unwrap_or_else(|| Memory::blank(page));
        let had_claims = !memory.claims.is_empty();
        let old_input = std::mem::replace(&mut memory.input, page.clone());
        memory.recount((!is_first).then(|| old_input.document()));

        let mut derivations = Derivations::default();
        let mut recaller =
            Recaller { rewriter, memory: &mut memory, prefixes: Vec::new(), logged: 0 };
        let root = run_total(page.document(), &mut recaller, &mut derivations);
        let logged = recaller.logged;
        let root = finish(root, &mut derivations);
        memory.passing = memory.note_made(&derivations, logged);

        // Whether a shared node has a span depends on all the places where it was returned.
        let verdicts = memory.judge_claims();
        let previous = (!is_first && !had_claims && memory.claims.is_empty())
            .then(|| (memory.output.provenance(), memory.output.document()));
        let origin =
            |node: &Node| verdicts.get(&node.address()).cloned().or_else(|| memory.origin(node));
        let provenance = Provenance::rederive(page.provenance(), previous, &root, origin);
        memory.output = page.succeed(provenance, root);

        let is_unchanged =
            Node::ptr_eq(memory.output.document(), page.document()) && verdicts.is_empty();
        (if is_unchanged { page } else { &memory.output }.clone(), memory)
    }

    pub(super) fn has_repeated_input(&self) -> bool {
        self.repeated > 0
    }

    pub(super) fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    fn blank(page: &Html) -> Memory {
        let (memos, made, claims) = Default::default();
        Memory {
            input: page.clone(),
            output: page.clone(),
            memos,
            made,
            claims,
            passing: Vec::new(),
            repeated: 0,
        }
    }

    /// Opens a memo for each node that the input has gained, and forgets those that it has lost.
    fn recount(&mut self, before: Option<&Node>) {
        self.passing.drain(..).for_each(|address| drop(self.made.remove(&address)));
        let counts = census(before, Some(self.input.document()));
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
                self.claims.remove(&node.address());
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

    fn judge_claims(&self) -> AddressMap<Origin> {
        let is_displaced = |address| match self.memos.get(&address).map(|memo| &memo.result) {
            Some(Outcome::Row(row)) => {
                !row.iter().filter_map(Slot::node).any(|node| node.address() == address)
            }
            _ => false,
        };
        let claims = self.claims.values().flatten();
        let is_made = |node: &Node| self.made.contains_key(&node.address());
        let verdicts = judge_claims(claims, self.input.document(), is_made, is_displaced);
        let origin = |source: Option<Node>| {
            source.and_then(|source| self.origin(&source)).unwrap_or_else(Origin::made)
        };
        verdicts.into_iter().map(|claim| (claim.result.address(), origin(claim.source))).collect()
    }

    fn recall(&self, node: &Node) -> Option<Visit> {
        match &self.memos.get(&node.address())?.result {
            Outcome::Unknown => None,
            Outcome::Same => Some(Visit::Keep),
            Outcome::Row(row) => Some(Visit::Replace(row.to_vec())),
        }
    }
}

/// A rewriter that skips the nodes whose results are remembered, and remembers the others.
struct Recaller<'m, R> {
    rewriter: R,
    memory: &'m mut Memory,
    /// For each node that is entered, what the rewriter put before it.
    prefixes: Vec<Option<Node>>,
    /// How many derivations have been noted.
    logged: usize,
}

impl<R: Rewriter> Recaller<'_, R> {
    fn remember(&mut self, draft: &Draft<'_, '_>, prefix: Option<Node>) {
        let address = draft.source().address();
        let made = self.memory.note_made(draft.derivations, self.logged);
        self.logged = draft.derivations.log().len();
        let claims = self.rewriter.take_claims();
        let result = if draft.is_kept() && prefix.is_none() {
            Outcome::Same
        } else if draft.parts().len() > LONGEST_ROW && made.is_empty() && claims.is_empty() {
            Outcome::Unknown
        } else {
            Outcome::Row(
                prefix
                    .map(Slot::Child)
                    .into_iter()
                    .chain(draft.parts().iter().map(|part| part.slot().clone()))
                    .collect(),
            )
        };
        if !claims.is_empty() {
            self.memory.claims.insert(address, claims);
        }
        if let Some(memo) = self.memory.memos.get_mut(&address) {
            // Only the root is rewritten twice, and what it made before is no longer in use.
            memo.made.iter().for_each(|address| drop(self.memory.made.remove(address)));
            (memo.result, memo.made) =
                (if draft.is_root() { Outcome::Unknown } else { result }, made.into());
        }
    }
}

impl<R: Rewriter> Rewriter for Recaller<'_, R> {
    type Error = R::Error;
    const KEEPS_AT_CAP: bool = R::KEEPS_AT_CAP;

    fn enter(&mut self, node: &Node) -> Visit {
        self.memory.recall(node).unwrap_or_else(|| {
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

    fn enter_chunk(&mut self, chunk: &Node) -> Visit {
        self.memory.recall(chunk).unwrap_or(Visit::Descend)
    }

    fn leave_chunk(&mut self, draft: &mut Draft<'_, '_>) {
        if !draft.is_kept() && R::JOINS_TEXT {
            draft.join_text();
        }
        if draft.children_changed() {
            draft.pack();
        } else {
            draft.keep();
        }
        self.remember(draft, None);
    }
}
