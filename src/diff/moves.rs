//! Finding, among the subtrees that were removed and inserted, those that only moved.
//!
//! A node may move out of a removed subtree or into an inserted one, which is how wrapping and
//! unwrapping come out small. A coincidence is worse to read than no move, so a node inside such a
//! subtree moves only if nothing else looks like it.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};

use super::align::{identifier, is_same_kind};
use super::change::{Edit, Entry};
use super::compare::{Comparer, Spot, Stray};
use super::digest::{Digest, Sketch, hash};
use super::places::PlaceId;
use super::{NEW, OLD};
use crate::sequence::Pair;
use crate::tree::Node;

/// The fewest nodes worth a move from inside one stray to inside another, which saves no change.
const WORTH_SALVAGING: usize = 16;

/// A stray element, with what it can be known by after a change.
struct Portrait<'a> {
    spot: Spot<'a>,
    found: usize,
    digest: Digest,
    identifier: Option<u64>,
}

impl Portrait<'_> {
    /// Hashes of which a like element probably has one too.
    fn keys(&self) -> impl Iterator<Item = u64> {
        let features = self.digest.sketch.0[..4].iter();
        self.identifier
            .into_iter()
            .chain(features.map(|least| hash((self.spot.node.name(), least))))
    }

    fn resembles(&self, other: &Portrait<'_>) -> bool {
        is_same_kind(self.spot.node, other.spot.node)
            && ((self.identifier.is_some() && self.identifier == other.identifier)
                || 2 * self.digest.sketch.likeness(&other.digest.sketch) > Sketch::LANES as u32)
    }
}

/// The strays of one side with all that is in them, parents first.
#[derive(Default)]
struct Pool<'a> {
    members: Vec<Member<'a>>,
    by_place: AHashMap<(PlaceId, usize), usize>,
    /// The member that has a hash, unless several have.
    by_hash: AHashMap<u64, Option<usize>>,
}

struct Member<'a> {
    spot: Spot<'a>,
    parent: Option<usize>,
    /// The change that removes or inserts the stray that this is in.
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
    Hollow,
}

impl<'a> Comparer<'a> {
    pub(super) fn find_moves(&mut self) {
        if self.strays.iter().all(|strays| !strays.is_empty()) {
            self.move_likes();
            self.move_equals();
        }
    }

    /// Pairs whole strays that moved and also changed.
    fn move_likes(&mut self) {
        let [old, new] = [OLD, NEW].map(|side| {
            let elements = self.strays[side].iter().filter(|stray| stray.spot.node.is_element());
            let describe = |&Stray { spot, found }: &Stray<'a>| Portrait {
                spot,
                found,
                digest: self.digests.of_node(spot.node, spot.context),
                identifier: identifier(spot.node),
            };
            elements.map(describe).collect::<Vec<_>>()
        });
        let [old_hashes, new_hashes] = [&old, &new]
            .map(|strays| strays.iter().map(|stray| stray.digest.whole).collect::<AHashSet<_>>());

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
                self.note_move(&[[gone.spot, come.spot]], self.found[come.found].0);
            }
        }
    }

    /// Pairs equal nodes, at any depth in the strays.
    fn move_equals(&mut self) {
        let mut pools = [OLD, NEW].map(|side| self.pool(side));
        for new in 0..pools[NEW].members.len() {
            let member = &pools[NEW].members[new];
            let only =
                pools.each_ref().map(|pool| pool.by_hash.get(&member.hash).copied().flatten());
            let [Some(old), Some(_)] = only else { continue };
            let is_whole = member.parent.and(pools[OLD].members[old].parent).is_none();
            let node = member.spot.node;
            if node.is_element() && (is_whole || node.expanded_nodes() >= WORTH_SALVAGING) {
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
        pools.iter().for_each(|pool| self.hollow_out(pool));
    }

    /// The whole strays that count, and that are more than whitespace.
    fn movable(&self, pool: &Pool<'a>) -> Vec<usize> {
        let is_movable = |member: &Member<'_>| {
            member.parent.is_none()
                && self.found[member.found].1.as_ref().is_some_and(|entry| !entry.ignored)
                && member.spot.node.as_text().is_none_or(|text| !text.trim_ascii().is_empty())
        };
        (0..pool.members.len()).filter(|&at| is_movable(&pool.members[at])).collect()
    }

    fn pool(&mut self, side: usize) -> Pool<'a> {
        let mut pool = Pool::default();
        let strays =
            self.strays[side].iter().rev().filter(|stray| self.found[stray.found].1.is_some());
        let mut pending: Vec<_> = strays.map(|&stray| (stray, None)).collect();
        while let Some((Stray { spot, found }, parent)) = pending.pop() {
            let (at, hash) =
                (pool.members.len(), self.digests.of_node(spot.node, spot.context).whole);
            pool.members.push(Member { spot, parent, found, hash, state: State::Free });
            pool.by_place.insert(self.places[side].step(spot.place), at);
            pool.by_hash.entry(hash).and_modify(|only| *only = None).or_insert(Some(at));
            // A node that is opened a second time may hold exponentially many.
            let is_first = pool.by_hash[&hash].is_some();
            if is_first && !spot.node.children().is_empty() && !self.digests.is_shared(spot.node) {
                let context = spot.context.inside(spot.node);
                for (index, node) in spot.node.children().iter().enumerate().rev() {
                    let place = self.places[side].add(spot.place, index);
                    pending.push((Stray { spot: Spot { node, place, context }, found }, Some(at)));
                }
            }
        }
        pool
    }

    /// Moves `seed` if it is free, with as many of its siblings as are equal too.
    fn move_run(&mut self, pools: &mut [Pool<'a>; 2], seed: Pair) {
        let members = |pair: Pair| [OLD, NEW].map(|side| &pools[side].members[pair[side]]);
        let can_move = |&pair: &Pair| {
            let [old, new] = members(pair);
            (old.state, new.state, old.hash) == (State::Free, State::Free, new.hash)
                && is_same_kind(old.spot.node, new.spot.node)
        };
        if !can_move(&seed) {
            return;
        }
        let sibling = |offset: isize| {
            let [old, new] = [OLD, NEW].map(|side| {
                let (parent, index) = self.places[side].step(members(seed)[side].spot.place);
                pools[side].by_place.get(&(parent, index.checked_add_signed(offset)?)).copied()
            });
            Some([old?, new?]).filter(can_move)
        };
        let before = (1..).take_while(|back| sibling(-back).is_some()).last().unwrap_or(0);
        let run: Vec<Pair> = (-before..).map_while(sibling).collect();
        let spots: Vec<_> =
            run.iter().map(|&pair| members(pair).map(|member| member.spot)).collect();
        let rank = self.found[members(run[0])[NEW].found].0;
        for pair in run {
            pools.iter_mut().zip(pair).for_each(|(pool, at)| pool.take(at));
        }
        self.note_move(&spots, rank);
    }

    /// Takes what moved out of the changes that remove or insert it.
    fn hollow_out(&mut self, pool: &Pool<'a>) {
        // For each hollow member, what is left of its children, last first.
        let mut left: AHashMap<usize, Vec<Node>> = AHashMap::new();
        for (at, member) in pool.members.iter().enumerate().rev() {
            let node = member.spot.node;
            let rest = match member.state {
                State::Free => Some(node.clone()),
                State::Moved => None,
                State::Hollow => {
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
                (Some(parent), Some(rest)) if pool.members[parent].state == State::Hollow => {
                    left.entry(parent).or_default().push(rest);
                }
                _ => {}
            }
        }
    }
}

impl Pool<'_> {
    fn take(&mut self, at: usize) {
        self.members[at].state = State::Moved;
        let is_below = |member: &&mut Member<'_>| member.parent.is_some_and(|parent| parent >= at);
        self.members[at + 1..]
            .iter_mut()
            .take_while(is_below)
            .for_each(|member| member.state = State::Moved);

        let mut above = self.members[at].parent;
        while let Some(parent) = above.filter(|&parent| self.members[parent].state == State::Free) {
            self.members[parent].state = State::Hollow;
            above = self.members[parent].parent;
        }
    }
}
