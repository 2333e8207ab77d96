//! [`Select`], the iterator that `Html::select` and `Cursor::select` return.
//!
//! It walks the tree depth first, and skips each subtree whose summary of element names shows that
//! nothing in it can match.

use std::fmt;
use std::iter::FusedIterator;

use super::Selector;
use super::matcher::{ContainerId, Matcher, Occurrence};
use crate::tree::{Ancestry, ChildSearch, Cursor, Node, depth_limit};

/// The elements that a [`Selector`] matches, found lazily and in document order.
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Select<'a> {
    selector: Selector,
    /// The way down from where the search started to the node last looked at.
    trail: Vec<OpenParent<'a>>,
    scope: Cursor<'a>,
    /// For the first steps of the trail, what a cursor at one of their children needs. It is
    /// filled only when a match is returned.
    ancestries: Vec<Ancestry<'a>>,
    /// Likewise, their ids in `matcher`, filled only when a relation is tested.
    containers: Vec<ContainerId>,
    matcher: Option<Box<Matcher<'a>>>,
    /// How many levels below `scope` the dialect lets a search go.
    reach: usize,
    /// What an element's attribute summary must have for it to match.
    attributes: u16,
    /// The fewest steps that the trail has had since the last match.
    kept: usize,
}

struct OpenParent<'a> {
    node: &'a Node,
    index: usize,
    /// The children yet to be looked at.
    rest: ChildSearch<'a>,
}

impl<'a> Select<'a> {
    /// Searches below `scope`.
    pub(crate) fn new(selector: Selector, scope: Cursor<'a>) -> Select<'a> {
        let mut trail = Vec::with_capacity(32);
        let reach = depth_limit(scope.root()).saturating_sub(scope.depth());
        let rest =
            if reach > 0 { scope.node().children().search_from(0) } else { ChildSearch::default() };
        trail.push(OpenParent { node: scope.node(), index: scope.index(), rest });
        Select {
            // In a template, `:alt` is an `alt` too.
            attributes: match scope.root().dialect().has_syntax() {
                true => 0,
                false => selector.pattern().attribute_lengths(),
            },
            selector,
            trail,
            reach,
            scope,
            ancestries: Vec::new(),
            containers: Vec::new(),
            matcher: None,
            kept: 1,
        }
    }

    /// The path of the next match, relative to the last one's: how many leading indexes they share,
    /// and the indexes and nodes after those. `rewrite` uses it, since whole paths would take
    /// quadratic time in a deep tree.
    pub(crate) fn next_turn(
        &mut self,
    ) -> Option<(usize, impl Iterator<Item = (usize, &'a Node)> + use<'a, '_>)> {
        self.advance()?;
        Some((self.kept - 1, self.trail[self.kept..].iter().map(|step| (step.index, step.node))))
    }

    /// Moves on until the trail ends at a match.
    fn advance(&mut self) -> Option<()> {
        let names = self.selector.pattern().names;
        self.kept = self.trail.len();
        'rows: loop {
            let depth = self.trail.len();
            let mut rest = self.trail.last()?.rest;
            while let Some((index, node)) = rest.next_holding(names) {
                if !node.may_have_attributes(self.attributes) {
                    continue;
                }
                let pattern = self.selector.pattern();
                let found = pattern.admits(node)
                    && (pattern.relations.is_empty() || self.relates(index, node));
                let descends = may_hold_elements(node) && depth < self.reach;
                if found || descends {
                    self.trail[depth - 1].rest = rest;
                    let rest = if descends {
                        node.children().search_from(0)
                    } else {
                        ChildSearch::default()
                    };
                    self.trail.push(OpenParent { node, index, rest });
                    if found {
                        return Some(());
                    }
                    continue 'rows;
                }
            }
            self.trail.pop();
            if self.ancestries.len() == depth {
                self.ancestries.pop();
            }
            self.containers.truncate(depth - 1);
            self.kept = self.kept.min(depth - 1);
        }
    }

    /// Whether `node`, a child of the last step, has the surroundings that the selector asks for.
    #[inline(never)]
    fn relates(&mut self, index: usize, node: &'a Node) -> bool {
        let pattern = self.selector.pattern();
        let matcher = self.matcher.get_or_insert_with(|| {
            let mut matcher = Box::<Matcher<'a>>::default();
            let scope = matcher.locate(&self.scope);
            matcher.scope = scope.node.is_element().then_some(scope);
            self.containers.push(matcher.register(scope));
            matcher
        });
        for &OpenParent { node, index, .. } in &self.trail[self.containers.len()..] {
            let parent = self.containers.last().copied();
            self.containers.push(matcher.register(Occurrence { node, parent, index }));
        }
        matcher
            .relates(pattern, Occurrence { node, parent: self.containers.last().copied(), index })
    }
}

/// Most elements hold only text, and their height says so without a visit to it.
#[inline]
fn may_hold_elements(node: &Node) -> bool {
    node.height() > 1
}

impl<'a> Iterator for Select<'a> {
    type Item = Cursor<'a>;

    #[inline]
    fn next(&mut self) -> Option<Cursor<'a>> {
        self.advance()?;
        let (found, above) = self.trail.split_last()?;
        for step in &above[self.ancestries.len()..] {
            let ancestry = match self.ancestries.last() {
                Some(above) => above.below(step.index, step.node),
                None => self.scope.ancestry_of_children(),
            };
            self.ancestries.push(ancestry);
        }
        Some(self.ancestries.last()?.clone().cursor_at(found.index, found.node))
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
