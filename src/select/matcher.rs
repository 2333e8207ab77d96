//! Answering questions about an element's surroundings, each of them once.
//!
//! Every search is a loop, and its result is remembered for the node whose ancestors, children or
//! descendants were searched. The recursion here follows the selector, never the tree.
//!
//! A container that is not an element, such as a template's content, is looked through.

use ahash::AHashMap;

use super::pattern::{Axis, Pattern, Peers, Relation};
use crate::tree::{Cursor, Node, reach};

/// The number of an occurrence of a container. An address would not do: a node may occur twice.
pub(super) type PlaceId = usize;

/// One occurrence of a node.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) node: &'a Node,
    pub(super) parent: Option<PlaceId>,
    pub(super) index: usize,
}

struct Place<'a> {
    spot: Spot<'a>,
    /// How many more levels the dialect lets a search go down.
    reach: usize,
}

/// A place, and the address of the part of the selector that asks about it.
type Question = (PlaceId, usize);

fn question<T>(place: PlaceId, asker: &T) -> Question {
    (place, std::ptr::from_ref(asker).addr())
}

/// Serves one selector on one tree.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    places: Vec<Place<'a>>,
    ids: AHashMap<(Option<PlaceId>, usize), PlaceId>,
    /// What `:scope` means, if not the same as `:root`.
    pub(super) scope: Option<Spot<'a>>,
    found: AHashMap<Question, bool>,
    /// The index of the first or the last child that matches.
    outermost: AHashMap<Question, Option<usize>>,
    /// Where the ranks of a place's children start in `ranks`.
    ranked: AHashMap<Question, usize>,
    /// A child's position among its peers, from the start and from the end; zeros if it has none.
    ranks: Vec<[u32; 2]>,
}

impl<'a> Matcher<'a> {
    /// The spot of `cursor`.
    pub(super) fn locate(&mut self, cursor: &Cursor<'a>) -> Spot<'a> {
        let ancestors: Vec<_> =
            cursor.ancestors().map(|above| (above.node(), above.index())).collect();
        let parent = ancestors
            .into_iter()
            .rev()
            .fold(None, |parent, (node, index)| Some(self.place(Spot { node, parent, index })));
        Spot { node: cursor.node(), parent, index: cursor.index() }
    }

    pub(super) fn place(&mut self, spot: Spot<'a>) -> PlaceId {
        *self.ids.entry((spot.parent, spot.index)).or_insert_with(|| {
            let below = |parent: PlaceId| self.places[parent].reach.saturating_sub(1);
            let reach = spot.parent.map_or_else(|| reach(spot.node), below);
            self.places.push(Place { spot, reach });
            self.places.len() - 1
        })
    }

    /// Whether the element at `spot` has the relations of `pattern`.
    pub(super) fn relates(&mut self, pattern: &Pattern, spot: Spot<'a>) -> bool {
        pattern.relations.iter().all(|relation| self.holds(relation, spot))
    }

    #[inline]
    fn matches(&mut self, pattern: &Pattern, spot: Spot<'a>) -> bool {
        pattern.admits(spot.node) && self.relates(pattern, spot)
    }

    fn holds(&mut self, relation: &Relation, spot: Spot<'a>) -> bool {
        match relation {
            Relation::Along(axis, pattern) => self.along(*axis, pattern, spot),
            Relation::Among(options, wanted) => {
                options.iter().any(|option| self.matches(option, spot)) == *wanted
            }
            Relation::Nth { step, from_end, among } => {
                let rank = self.rank(among, spot)[usize::from(*from_end)];
                let (stride, distance) = (i64::from(step.0), i64::from(rank) - i64::from(step.1));
                let reached = distance.checked_div(stride).unwrap_or(0).max(0) * stride;
                rank > 0 && reached == distance
            }
            Relation::Root | Relation::Scope => match (relation, self.scope) {
                (Relation::Scope, Some(scope)) => {
                    (scope.parent, scope.index) == (spot.parent, spot.index)
                }
                _ => spot.parent.is_none_or(|parent| {
                    let above = self.places[parent].spot;
                    above.parent.is_none() && !above.node.is_element()
                }),
            },
        }
    }

    fn along(&mut self, axis: Axis, pattern: &Pattern, spot: Spot<'a>) -> bool {
        let index = spot.index;
        match (axis, spot.parent) {
            (Axis::Child | Axis::Descendant, _) => self.below(axis, pattern, spot),
            (_, None) => false,
            (Axis::Parent | Axis::Ancestor, Some(parent)) => self.above(axis, pattern, parent),
            (Axis::Previous, Some(parent)) => self.nearest(pattern, parent, (0..index).rev()),
            (Axis::Next, Some(parent)) => self.nearest(pattern, parent, index + 1..),
            (Axis::Earlier, Some(parent)) => {
                self.outermost(axis, pattern, parent).is_some_and(|first| first < index)
            }
            (Axis::Later, Some(parent)) => {
                self.outermost(axis, pattern, parent).is_some_and(|last| last > index)
            }
        }
    }

    /// Whether `start` matches, or an ancestor of it along `axis` does.
    fn above(&mut self, axis: Axis, pattern: &Pattern, start: PlaceId) -> bool {
        let mut unanswered = 0;
        let mut next = Some(start);
        let found = loop {
            let Some(place) = next else { break false };
            if let Some(&found) = self.found.get(&question(place, pattern)) {
                break found;
            }
            unanswered += 1;
            let spot = self.places[place].spot;
            if self.matches(pattern, spot) {
                break true;
            }
            next = spot.parent.filter(|_| axis == Axis::Ancestor || !spot.node.is_element());
        };
        let passed = std::iter::successors(Some(start), |&place| self.places[place].spot.parent);
        self.found.extend(passed.take(unanswered).map(|place| (question(place, pattern), found)));
        found
    }

    /// Whether a child or a descendant of the node at `top` matches.
    fn below(&mut self, axis: Axis, pattern: &Pattern, top: Spot<'a>) -> bool {
        if top.node.children().next_holding(0, pattern.names).is_none() {
            return false;
        }
        let top = self.place(top);
        if let Some(&found) = self.found.get(&question(top, pattern)) {
            return found;
        }
        let mut open = vec![(top, 0)];
        while let Some((place, next)) = open.last_mut() {
            let Some(spot) = self.child_holding(*place, *next, pattern.names) else {
                self.found.insert(question(*place, pattern), false);
                open.pop();
                continue;
            };
            *next = spot.index + 1;
            let mut found = self.matches(pattern, spot);
            if !found
                && (axis == Axis::Descendant || !spot.node.is_element())
                && spot.node.children().next_holding(0, pattern.names).is_some()
            {
                let inner = self.place(spot);
                match self.found.get(&question(inner, pattern)) {
                    Some(&known) => found = known,
                    None => open.push((inner, 0)),
                }
            }
            if found {
                self.found.extend(open.iter().map(|&(place, _)| (question(place, pattern), true)));
                return true;
            }
        }
        false
    }

    /// Whether the first element among the children of `parent` at `indexes` matches.
    fn nearest(
        &mut self,
        pattern: &Pattern,
        parent: PlaceId,
        indexes: impl Iterator<Item = usize>,
    ) -> bool {
        let (children, parent) = (self.places[parent].spot.node.children(), Some(parent));
        indexes
            .map_while(|index| Some(Spot { node: children.get(index)?, parent, index }))
            .find(|spot| spot.node.is_element())
            .is_some_and(|spot| self.matches(pattern, spot))
    }

    /// The first child of `parent` that matches or, for [`Axis::Later`], the last.
    fn outermost(&mut self, axis: Axis, pattern: &Pattern, parent: PlaceId) -> Option<usize> {
        if let Some(&index) = self.outermost.get(&question(parent, pattern)) {
            return index;
        }
        let (mut outermost, mut next) = (None, 0);
        while (outermost.is_none() || axis == Axis::Later)
            && let Some(spot) = self.child_holding(parent, next, pattern.names)
        {
            next = spot.index + 1;
            if self.matches(pattern, spot) {
                outermost = Some(spot.index);
            }
        }
        self.outermost.insert(question(parent, pattern), outermost);
        outermost
    }

    fn rank(&mut self, peers: &Peers, spot: Spot<'a>) -> [u32; 2] {
        let Some(parent) = spot.parent else {
            let counts = !matches!(peers, Peers::Matching(pattern) if !self.matches(pattern, spot));
            return [counts.into(); 2];
        };
        if let Some(start) = self.ranked.get(&question(parent, peers)) {
            return self.ranks[start + spot.index];
        }

        let children = self.places[parent].spot.node.children();
        let start = self.ranks.len();
        self.ranks.resize(start + children.len(), [0; 2]);
        let mut types = AHashMap::new();
        let mut totals = vec![0];
        // Until the totals are known, the second half of a rank names the group that it counts in.
        for (index, node) in children.iter().enumerate().filter(|(_, node)| node.is_element()) {
            let group = match peers {
                Peers::OfType => *types.entry((node.name(), node.space())).or_insert_with(|| {
                    totals.push(0);
                    totals.len() - 1
                }),
                Peers::Matching(pattern) => {
                    if !self.matches(pattern, Spot { node, parent: Some(parent), index }) {
                        continue;
                    }
                    0
                }
            };
            totals[group] += 1;
            self.ranks[start + index] = [totals[group], group as u32];
        }
        let row = &mut self.ranks[start..start + children.len()];
        for [rank, from_end] in row.iter_mut().filter(|[rank, _]| *rank > 0) {
            *from_end = totals[*from_end as usize] + 1 - *rank;
        }
        self.ranked.insert(question(parent, peers), start);
        self.ranks[start + spot.index]
    }

    fn child_holding(&self, parent: PlaceId, from: usize, names: u64) -> Option<Spot<'a>> {
        let place = Some(&self.places[parent]).filter(|place| place.reach > 0)?;
        let (index, node) = place.spot.node.children().next_holding(from, names)?;
        Some(Spot { node, parent: Some(parent), index })
    }
}
