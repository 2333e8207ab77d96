//! Tests the conditions of a selector that involve other nodes: combinators, `:has()`, `:nth-*()`.
//!
//! `Select` and `Selector::matches` call it for an element whose own name and attributes match.
//! Each search of ancestors, siblings or descendants is a loop whose result is cached, which keeps
//! a whole `select` linear. The recursion here follows the selector, never the tree.
//!
//! A container that is not an element, such as a template's content, is looked through.

use std::sync::Arc;

use ahash::AHashMap;

use super::contains::TextSearch;
use super::controls::Controls;
use super::pattern::{Axis, Pattern, Peers, Relation};
use super::pseudo_class::declared_language;
use crate::tree::{Cursor, Node, depth_limit};

/// An index into `Matcher::containers`. An address would not do, since a node may occur twice.
pub(super) type ContainerId = usize;

/// A node at one position in the tree.
#[derive(Clone, Copy)]
pub(super) struct Occurrence<'a> {
    pub(super) node: &'a Node,
    pub(super) parent: Option<ContainerId>,
    pub(super) index: usize,
}

/// A node whose children or ancestors have been searched, and so has results cached under its id.
struct Container<'a> {
    here: Occurrence<'a>,
    /// How many more levels the dialect lets a search go down.
    reach: usize,
}

/// The key of a cached result: a container, and the address of the part of the selector tested.
type CacheKey = (ContainerId, usize);

fn cache_key<T>(container: ContainerId, part: &T) -> CacheKey {
    (container, std::ptr::from_ref(part).addr())
}

/// The caches for one selector on one tree.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    containers: Vec<Container<'a>>,
    ids: AHashMap<(Option<ContainerId>, usize), ContainerId>,
    /// What `:scope` means, if not the same as `:root`.
    pub(super) scope: Option<Occurrence<'a>>,
    /// Whether a search up or down from a container found a match.
    found: AHashMap<CacheKey, bool>,
    /// The index of the first or the last child that matches.
    outermost: AHashMap<CacheKey, Option<usize>>,
    /// Where the ranks of a container's children start in `ranks`.
    ranked: AHashMap<CacheKey, usize>,
    /// A child's position among its peers, from the start and from the end; zeros if it has none.
    ranks: Vec<[u32; 2]>,
    text_search: TextSearch,
    controls: Option<Arc<Controls>>,
}

impl<'a> Matcher<'a> {
    /// The occurrence that `cursor` is at, with its ancestors registered.
    pub(super) fn locate(&mut self, cursor: &Cursor<'a>) -> Occurrence<'a> {
        let ancestors: Vec<_> =
            cursor.ancestors().map(|above| (above.node(), above.index())).collect();
        let parent = ancestors.into_iter().rev().fold(None, |parent, (node, index)| {
            Some(self.register(Occurrence { node, parent, index }))
        });
        Occurrence { node: cursor.node(), parent, index: cursor.index() }
    }

    /// The id of `here` as a container, which is assigned on first use.
    pub(super) fn register(&mut self, here: Occurrence<'a>) -> ContainerId {
        *self.ids.entry((here.parent, here.index)).or_insert_with(|| {
            let below = |parent: ContainerId| self.containers[parent].reach.saturating_sub(1);
            let reach = here.parent.map_or_else(|| depth_limit(here.node), below);
            self.containers.push(Container { here, reach });
            self.containers.len() - 1
        })
    }

    /// Whether the element at `here` has the relations of `pattern`.
    pub(super) fn relates(&mut self, pattern: &Pattern, here: Occurrence<'a>) -> bool {
        pattern.relations.iter().all(|relation| self.holds(relation, here))
    }

    #[inline]
    fn matches(&mut self, pattern: &Pattern, here: Occurrence<'a>) -> bool {
        pattern.admits(here.node) && self.relates(pattern, here)
    }

    fn holds(&mut self, relation: &Relation, here: Occurrence<'a>) -> bool {
        match relation {
            Relation::Along(axis, pattern) => self.along(*axis, pattern, here),
            Relation::Among(options, wanted) => {
                options.iter().any(|option| self.matches(option, here)) == *wanted
            }
            Relation::Nth { step, from_end, among } => {
                let rank = self.rank(among, here)[usize::from(*from_end)];
                let (stride, distance) = (i64::from(step.0), i64::from(rank) - i64::from(step.1));
                let reached = distance.checked_div(stride).unwrap_or(0).max(0) * stride;
                rank > 0 && reached == distance
            }
            Relation::Contains(text) => self.text_search.contains(here.node, text),
            Relation::Control(state) => {
                let containers = &self.containers;
                let root = containers.first().map_or(here.node, |root| root.here.node);
                let up = std::iter::successors(Some(here), |at| Some(containers[at.parent?].here));
                let way_up = up.filter(|at| at.parent.is_some()).map(|at| at.index);
                self.controls
                    .get_or_insert_with(|| Controls::of(root))
                    .is(*state, here.node, way_up)
            }
            Relation::Root | Relation::Scope => match (relation, self.scope) {
                (Relation::Scope, Some(scope)) => {
                    (scope.parent, scope.index) == (here.parent, here.index)
                }
                _ => here.parent.is_none_or(|parent| {
                    let above = self.containers[parent].here;
                    above.parent.is_none() && !above.node.is_element()
                }),
            },
        }
    }

    fn along(&mut self, axis: Axis, pattern: &Pattern, here: Occurrence<'a>) -> bool {
        let index = here.index;
        match (axis, here.parent) {
            (Axis::Child | Axis::Descendant, _) => self.below(axis, pattern, here),
            (Axis::LanguageSource, _) if declared_language(here.node).is_some() => {
                self.matches(pattern, here)
            }
            (_, None) => false,
            (Axis::Parent | Axis::Ancestor | Axis::LanguageSource, Some(parent)) => {
                self.above(axis, pattern, parent)
            }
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
    fn above(&mut self, axis: Axis, pattern: &Pattern, start: ContainerId) -> bool {
        let mut uncached = 0;
        let mut next = Some(start);
        let found = loop {
            let Some(container) = next else { break false };
            if let Some(&found) = self.found.get(&cache_key(container, pattern)) {
                break found;
            }
            uncached += 1;
            let here = self.containers[container].here;
            if self.matches(pattern, here) {
                break true;
            }
            next = here.parent.filter(|_| match axis {
                Axis::Parent => !here.node.is_element(),
                Axis::LanguageSource => declared_language(here.node).is_none(),
                _ => true,
            });
        };
        let passed =
            std::iter::successors(Some(start), |&container| self.containers[container].here.parent);
        self.found
            .extend(passed.take(uncached).map(|container| (cache_key(container, pattern), found)));
        found
    }

    /// Whether a child or a descendant of the node at `top` matches.
    fn below(&mut self, axis: Axis, pattern: &Pattern, top: Occurrence<'a>) -> bool {
        if top.node.children().next_holding(0, pattern.names).is_none() {
            return false;
        }
        let top = self.register(top);
        if let Some(&found) = self.found.get(&cache_key(top, pattern)) {
            return found;
        }
        let mut open = vec![(top, 0)];
        while let Some((container, next)) = open.last_mut() {
            let Some(here) = self.child_holding(*container, *next, pattern.names) else {
                self.found.insert(cache_key(*container, pattern), false);
                open.pop();
                continue;
            };
            *next = here.index + 1;
            let mut found = self.matches(pattern, here);
            if !found
                && (axis == Axis::Descendant || !here.node.is_element())
                && here.node.children().next_holding(0, pattern.names).is_some()
            {
                let inner = self.register(here);
                match self.found.get(&cache_key(inner, pattern)) {
                    Some(&known) => found = known,
                    None => open.push((inner, 0)),
                }
            }
            if found {
                self.found.extend(
                    open.iter().map(|&(container, _)| (cache_key(container, pattern), true)),
                );
                return true;
            }
        }
        false
    }

    /// Whether the first element among the children of `parent` at `indexes` matches.
    fn nearest(
        &mut self,
        pattern: &Pattern,
        parent: ContainerId,
        indexes: impl Iterator<Item = usize>,
    ) -> bool {
        let (children, parent) = (self.containers[parent].here.node.children(), Some(parent));
        indexes
            .map_while(|index| Some(Occurrence { node: children.get(index)?, parent, index }))
            .find(|here| here.node.is_element())
            .is_some_and(|here| self.matches(pattern, here))
    }

    /// The first child of `parent` that matches or, for [`Axis::Later`], the last.
    fn outermost(&mut self, axis: Axis, pattern: &Pattern, parent: ContainerId) -> Option<usize> {
        if let Some(&index) = self.outermost.get(&cache_key(parent, pattern)) {
            return index;
        }
        let (mut outermost, mut next) = (None, 0);
        while (outermost.is_none() || axis == Axis::Later)
            && let Some(here) = self.child_holding(parent, next, pattern.names)
        {
            next = here.index + 1;
            if self.matches(pattern, here) {
                outermost = Some(here.index);
            }
        }
        self.outermost.insert(cache_key(parent, pattern), outermost);
        outermost
    }

    /// The position of `here` among its `peers`, from 1, counted from the start and from the end.
    /// The first call under a parent ranks all its children.
    fn rank(&mut self, peers: &Peers, here: Occurrence<'a>) -> [u32; 2] {
        let Some(parent) = here.parent else {
            let counts = !matches!(peers, Peers::Matching(pattern) if !self.matches(pattern, here));
            return [counts.into(); 2];
        };
        if let Some(start) = self.ranked.get(&cache_key(parent, peers)) {
            return self.ranks[start + here.index];
        }

        let children = self.containers[parent].here.node.children();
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
                    if !self.matches(pattern, Occurrence { node, parent: Some(parent), index }) {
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
        self.ranked.insert(cache_key(parent, peers), start);
        self.ranks[start + here.index]
    }

    /// The first child at or after `from` whose subtree may hold one of `names`.
    fn child_holding(
        &self,
        parent: ContainerId,
        from: usize,
        names: u64,
    ) -> Option<Occurrence<'a>> {
        let container = Some(&self.containers[parent]).filter(|container| container.reach > 0)?;
        let (index, node) = container.here.node.children().next_holding(from, names)?;
        Some(Occurrence { node, parent: Some(parent), index })
    }
}
