//! The second pass of `compare`: it turns a removal and an insertion of the same content into a move.
//!
//! A node may also move out of a removed subtree or into an inserted one. That is why wrapping many
//! siblings is two changes: an empty wrapper inserted, and one move. A false move is worse to read
//! than none, so a node inside such a subtree moves only if it is unique on both sides.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};

use super::align::{identifier, is_same_kind};
use super::change::{Edit, Entry};
use super::compare::{Comparer, Occurrence, Unpaired};
use super::digest::{Digest, Sketch, hash};
use super::path_table::PathId;
use super::{NEW, OLD};
use crate::tree::Node;
use crate::tree::sequence::Pair;

/// The fewest nodes worth a move from inside a removed subtree to inside an inserted one. Such a
/// move adds a change and takes none away.
const SMALLEST_INNER_MOVE: usize = 16;

/// A removed or inserted element, with what it can be recognised by after an edit.
struct MoveCandidate<'a> {
    occurrence: Occurrence<'a>,
    found: usize,
    digest: Digest,
    identifier: Option<u64>,
}

impl MoveCandidate<'_> {
    /// Hashes of which a like element probably has one too.
    fn keys(&self) -> impl Iterator<Item = u64> {
        let features = self.digest.sketch.0[..4].iter();
        self.identifier
            .into_iter()
            .chain(features.map(|least| hash((self.occurrence.node.name(), least))))
    }

    fn resembles(&self, other: &MoveCandidate<'_>) -> bool {
        is_same_kind(self.occurrence.node, other.occurrence.node)
            && ((self.identifier.is_some() && self.identifier == other.identifier)
                || 2 * self.digest.sketch.likeness(&other.digest.sketch) > Sketch::LANES as u32)
    }
}

/// Every node of the subtrees that one side removed or inserted, parents first.
#[derive(Default)]
struct UnpairedNodes<'a> {
    members: Vec<UnpairedNode<'a>>,
    by_place: AHashMap<(PathId, usize), usize>,
    /// For each hash, the one node that has it; `None` if several have.
    by_hash: AHashMap<u64, Option<usize>>,
}

struct UnpairedNode<'a> {
    occurrence: Occurrence<'a>,
    parent: Option<usize>,
    /// The change that removes or inserts the subtree that this is in.
    found: usize,
    hash: u64,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    /// It moves, or something above it does.
    Moved,
    /// Something below it moves.
    HoldsMoved,
}

impl<'a> Comparer<'a> {
    pub(super) fn find_moves(&mut self) {
        if self.unpaired.iter().all(|unpaired| !unpaired.is_empty()) {
            self.pair_similar();
            self.pair_equal();
        }
    }

    /// Pairs removed and inserted elements that are similar but not equal: they moved and changed.
    fn pair_similar(&mut self) {
        let [old, new] = [OLD, NEW].map(|side| {
            let elements =
                self.unpaired[side].iter().filter(|subtree| subtree.occurrence.node.is_element());
            let describe = |&Unpaired { occurrence, found }: &Unpaired<'a>| MoveCandidate {
                occurrence,
                found,
                digest: self.digests.of_node(occurrence.node, occurrence.context),
                identifier: identifier(occurrence.node),
            };
            elements.map(describe).collect::<Vec<_>>()
        });
        let [old_hashes, new_hashes] = [&old, &new].map(|unpaired| {
            unpaired.iter().map(|subtree| subtree.digest.whole).collect::<AHashSet<_>>()
        });

        let mut index = AHashMap::new();
        for gone in old.iter().filter(|gone| !new_hashes.contains(&gone.digest.whole)) {
            index.extend(gone.keys().map(|key| (key, gone)));
        }
        for come in new.iter().filter(|come| !old_hashes.contains(&come.digest.whole)) {
            let mut candidates = come.keys().filter_map(|key| index.get(&key));
            if let Some(gone) =
                candidates.find(|gone| self.found[gone.found].1.is_some() && gone.resembles(come))
            {
                self.found[gone.found].1 = None;
                self.found[come.found].1 = None;
                self.note_move(&[[gone.occurrence, come.occurrence]], self.found[come.found].0);
            }
        }
    }

    /// Pairs equal nodes, at any depth in the removed and inserted subtrees.
    fn pair_equal(&mut self) {
        let mut pools = [OLD, NEW].map(|side| self.pool(side));
        for new in 0..pools[NEW].members.len() {
            let member = &pools[NEW].members[new];
            let only =
                pools.each_ref().map(|pool| pool.by_hash.get(&member.hash).copied().flatten());
            let [Some(old), Some(_)] = only else { continue };
            let is_whole = member.parent.and(pools[OLD].members[old].parent).is_none();
            let node = member.occurrence.node;
            if node.is_element() && (is_whole || node.expanded_nodes() >= SMALLEST_INNER_MOVE) {
                self.move_run(&mut pools, [old, new]);
            }
        }

        let mut gone: AHashMap<u64, VecDeque<usize>> = AHashMap::new();
        for old in self.movable(&pools[OLD]) {
            gone.entry(pools[OLD].members[old].hash).or_default().push_back(old);
        }
        for new in self.movable(&pools[NEW]) {
            let Some(equals) = gone.get_mut(&pools[NEW].members[new].hash) else { continue };
            while pools[NEW].members[new].state == State::Free
                && let Some(old) = equals.pop_front()
            {
                self.move_run(&mut pools, [old, new]);
            }
        }
        pools.iter().for_each(|pool| self.subtract_moved(pool));
    }

    /// The roots of the subtrees, apart from those that are ignored or only whitespace.
    fn movable(&self, pool: &UnpairedNodes<'a>) -> Vec<usize> {
        let is_movable = |member: &UnpairedNode<'_>| {
            member.parent.is_none()
                && self.found[member.found].1.as_ref().is_some_and(|entry| !entry.ignored)
                && member.occurrence.node.as_text().is_none_or(|text| !text.trim_ascii().is_empty())
        };
        (0..pool.members.len()).filter(|&at| is_movable(&pool.members[at])).collect()
    }

    fn pool(&mut self, side: usize) -> UnpairedNodes<'a> {
        let mut pool = UnpairedNodes::default();
        let unpaired = self.unpaired[side]
            .iter()
            .rev()
            .filter(|subtree| self.found[subtree.found].1.is_some());
        let mut pending: Vec<_> = unpaired.map(|&subtree| (subtree, None)).collect();
        while let Some((Unpaired { occurrence, found }, parent)) = pending.pop() {
            let (at, hash) = (
                pool.members.len(),
                self.digests.of_node(occurrence.node, occurrence.context).whole,
            );
            pool.members.push(UnpairedNode { occurrence, parent, found, hash, state: State::Free });
            pool.by_place.insert(self.places[side].step(occurrence.place), at);
            pool.by_hash.entry(hash).and_modify(|only| *only = None).or_insert(Some(at));
            // A node that is opened a second time may hold exponentially many.
            let is_first = pool.by_hash[&hash].is_some();
            if is_first
                && !occurrence.node.children().is_empty()
                && !self.digests.is_shared(occurrence.node)
            {
                let context = self.digests.reader().inside(occurrence.context, occurrence.node);
                for (index, node) in occurrence.node.children().iter().enumerate().rev() {
                    let place = self.places[side].add(occurrence.place, index);
                    pending.push((
                        Unpaired { occurrence: Occurrence { node, place, context }, found },
                        Some(at),
                    ));
                }
            }
        }
        pool
    }

    /// Moves `seed` if it is free, with as many of its siblings as are equal too.
    fn move_run(&mut self, pools: &mut [UnpairedNodes<'a>; 2], seed: Pair) {
        let members = |pair: Pair| [OLD, NEW].map(|side| &pools[side].members[pair[side]]);
        let can_move = |&pair: &Pair| {
            let [old, new] = members(pair);
            (old.state, new.state, old.hash) == (State::Free, State::Free, new.hash)
                && is_same_kind(old.occurrence.node, new.occurrence.node)
        };
        if !can_move(&seed) {
            return;
        }
        let sibling = |offset: isize| {
            let [old, new] = [OLD, NEW].map(|side| {
                let (parent, index) = self.places[side].step(members(seed)[side].occurrence.place);
                pools[side].by_place.get(&(parent, index.checked_add_signed(offset)?)).copied()
            });
            Some([old?, new?]).filter(can_move)
        };
        let before = (1..).take_while(|back| sibling(-back).is_some()).last().unwrap_or(0);
        let run: Vec<Pair> = (-before..).map_while(sibling).collect();
        let occurrences: Vec<_> =
            run.iter().map(|&pair| members(pair).map(|member| member.occurrence)).collect();
        let rank = self.found[members(run[0])[NEW].found].0;
        for pair in run {
            pools.iter_mut().zip(pair).for_each(|(pool, at)| pool.take(at));
        }
        self.note_move(&occurrences, rank);
    }

    /// Takes what moved out of the changes that remove or insert it.
    fn subtract_moved(&mut self, pool: &UnpairedNodes<'a>) {
        // For each node that something moved out of, what is left of its children, last first.
        let mut left: AHashMap<usize, Vec<Node>> = AHashMap::new();
        for (at, member) in pool.members.iter().enumerate().rev() {
            let node = member.occurrence.node;
            let rest = match member.state {
                State::Free => Some(node.clone()),
                State::Moved => None,
                State::HoldsMoved => {
                    Some(node.with_children(left.remove(&at).unwrap_or_default().into_iter().rev()))
                }
            };
            match (member.parent, rest) {
                (None, rest) => {
                    let entry = &mut self.found[member.found].1;
                    *entry = entry
                        .take()
                        .zip(rest)
                        .map(|(entry, rest)| Entry { edit: Edit::Subtree(rest), ..entry });
                }
                (Some(parent), Some(rest)) if pool.members[parent].state == State::HoldsMoved => {
                    left.entry(parent).or_default().push(rest);
                }
                _ => {}
            }
        }
    }
}

impl UnpairedNodes<'_> {
    fn take(&mut self, at: usize) {
        self.members[at].state = State::Moved;
        let is_below =
            |member: &&mut UnpairedNode<'_>| member.parent.is_some_and(|parent| parent >= at);
        self.members[at + 1..]
            .iter_mut()
            .take_while(is_below)
            .for_each(|member| member.state = State::Moved);

        let mut above = self.members[at].parent;
        while let Some(parent) = above.filter(|&parent| self.members[parent].state == State::Free) {
            self.members[parent].state = State::HoldsMoved;
            above = self.members[parent].parent;
        }
    }
}
