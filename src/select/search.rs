//! The walk that finds every match, and passes over whatever holds no name that could match.

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use super::Selector;
use super::matcher::{Matcher, PlaceId, Spot};
use crate::tree::{Cursor, Node, reach};

/// The elements that a [`Selector`] matches, found lazily and in document order.
pub struct Select<'a> {
    selector: Selector,
    /// The way down from where the search started to the node last looked at.
    trail: Vec<Step<'a>>,
    /// The cursors for the first few steps, and their places. Most steps never need either.
    cursors: Vec<Arc<Cursor<'a>>>,
    places: Vec<PlaceId>,
    matcher: Option<Box<Matcher<'a>>>,
    reach: usize,
    /// The fewest steps that the trail has had since the last match.
    kept: usize,
}

struct Step<'a> {
    node: &'a Node,
    index: usize,
    next_child: usize,
}

impl<'a> Select<'a> {
    /// Searches below `scope`.
    pub(crate) fn new(selector: Selector, scope: Cursor<'a>) -> Select<'a> {
        let node = scope.node();
        let root = scope.ancestors().last().map_or(node, Cursor::node);
        let mut trail = Vec::with_capacity(32);
        trail.push(Step { node, index: scope.index(), next_child: 0 });
        Select {
            selector,
            trail,
            reach: reach(root).saturating_sub(scope.depth()),
            cursors: vec![Arc::new(scope)],
            places: Vec::new(),
            matcher: None,
            kept: 1,
        }
    }

    /// The next match without its cursor: how many indexes of the last match's path it keeps, and
    /// the indexes and nodes that follow those. Over a whole search that is linear at any depth.
    pub(crate) fn next_turn(
        &mut self,
    ) -> Option<(usize, impl Iterator<Item = (usize, &'a Node)> + use<'a, '_>)> {
        self.advance()?;
        Some((self.kept - 1, self.trail[self.kept..].iter().map(|step| (step.index, step.node))))
    }

    /// Moves on until the trail ends at a match.
    #[inline]
    fn advance(&mut self) -> Option<()> {
        let names = self.selector.pattern().names;
        self.kept = self.trail.len();
        loop {
            let in_reach = self.trail.len() <= self.reach;
            let step = self.trail.last_mut()?;
            let child = (in_reach && may_hold_elements(step.node))
                .then(|| step.node.children().next_holding(step.next_child, names));
            let Some((index, node)) = child.flatten() else {
                self.trail.pop();
                if self.trail.len() < self.cursors.len().max(self.places.len()) {
                    self.cursors.truncate(self.trail.len());
                    self.places.truncate(self.trail.len());
                }
                self.kept = self.kept.min(self.trail.len());
                continue;
            };
            step.next_child = index + 1;
            let pattern = self.selector.pattern();
            let found =
                pattern.admits(node) && (pattern.relations.is_empty() || self.relates(index, node));
            if found || may_hold_elements(node) {
                self.trail.push(Step { node, index, next_child: 0 });
            }
            if found {
                return Some(());
            }
        }
    }

    /// Whether `node`, a child of the last step, has the surroundings that the selector asks for.
    fn relates(&mut self, index: usize, node: &'a Node) -> bool {
        let pattern = self.selector.pattern();
        let matcher = self.matcher.get_or_insert_with(|| {
            let mut matcher = Box::<Matcher<'a>>::default();
            let scope = matcher.locate(&self.cursors[0]);
            matcher.scope = scope.node.is_element().then_some(scope);
            self.places.push(matcher.place(scope));
            matcher
        });
        for &Step { node, index, .. } in &self.trail[self.places.len()..] {
            let parent = self.places.last().copied();
            self.places.push(matcher.place(Spot { node, parent, index }));
        }
        matcher.relates(pattern, Spot { node, parent: self.places.last().copied(), index })
    }
}

/// Most elements hold only text, and their height says so without a visit to it.
#[inline]
fn may_hold_elements(node: &Node) -> bool {
    node.height() > 1
}

impl<'a> Iterator for Select<'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        self.advance()?;
        let (found, above) = self.trail.split_last()?;
        for step in &above[self.cursors.len()..] {
            let parent = self.cursors.last()?.clone();
            self.cursors.push(Arc::new(Cursor::under(parent, step.index, step.node)));
        }
        Some(Cursor::under(self.cursors.last()?.clone(), found.index, found.node))
    }

    fn count(mut self) -> usize {
        std::iter::from_fn(|| self.advance()).count()
    }
}

impl FusedIterator for Select<'_> {}

impl fmt::Debug for Select<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Select").field("selector", &self.selector).finish_non_exhaustive()
    }
}
