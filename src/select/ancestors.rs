//! Matching a selector whose combinators all look upwards, such as `nav > ul a`, in a page that has no
//! tree. Any other combinator is left to the [`Matcher`](super::matcher::Matcher).

use std::hash::Hash;

use ahash::AHashMap;

use super::Selector;
use super::pattern::{Axis, Pattern, Relation};
use crate::syntax::Tag;
use crate::tree::Node;

/// The elements of a page, of which only the tags can be had.
pub(crate) trait Lineages {
    type Id: Copy + Eq + Hash;

    /// The nearest element around one.
    fn parent(&self, id: Self::Id) -> Option<Self::Id>;
    fn tag(&self, id: Self::Id) -> Tag;
    /// The element, which need have no children.
    fn element(&mut self, id: Self::Id) -> Node;
}

/// Tests the combinators of one selector, and remembers its answers so that it takes linear time.
pub(crate) struct UpwardMatcher<'a, L: Lineages> {
    selector: &'a Selector,
    page: L,
    /// By the address of a relation and the element from which it looks.
    known: AHashMap<(usize, L::Id), bool>,
}

impl Selector {
    /// Whether an [`UpwardMatcher`] can test it.
    pub(crate) fn looks_only_up(&self) -> bool {
        fn looks_only_up(pattern: &Pattern) -> bool {
            let is_of_tags = |other: &Pattern| !other.looks_inside() && looks_only_up(other);
            pattern.relations.iter().all(|relation| match relation {
                Relation::Along(Axis::Parent | Axis::Ancestor, other) => is_of_tags(other),
                Relation::Among(options, _) => options.iter().all(is_of_tags),
                _ => false,
            })
        }
        looks_only_up(self.pattern())
    }
}

impl<'a, L: Lineages> UpwardMatcher<'a, L> {
    pub(crate) fn new(selector: &'a Selector, page: L) -> Self {
        UpwardMatcher { selector, page, known: AHashMap::new() }
    }

    /// Whether an element has the surroundings that the selector asks for.
    pub(crate) fn relates(&mut self, id: L::Id) -> bool {
        self.has_relations(self.selector.pattern(), id)
    }

    fn has_relations(&mut self, pattern: &Pattern, id: L::Id) -> bool {
        pattern.relations.iter().all(|relation| match relation {
            Relation::Along(axis, other) => {
                self.page.parent(id).is_some_and(|it| self.finds(*axis, other, it))
            }
            Relation::Among(options, wanted) => {
                options.iter().any(|it| self.matches(it, id)) == *wanted
            }
            _ => false,
        })
    }

    /// Whether `id` matches `pattern`, or an ancestor of it along `axis` does.
    fn finds(&mut self, axis: Axis, pattern: &Pattern, id: L::Id) -> bool {
        let key = |id| (std::ptr::from_ref(pattern).addr(), id);
        let (mut passed, mut next) = (0, Some(id));
        let is_found = loop {
            let Some(here) = next else { break false };
            if let Some(&known) = self.known.get(&key(here)) {
                break known;
            }
            passed += 1;
            if self.matches(pattern, here) {
                break true;
            }
            next = self.page.parent(here).filter(|_| axis == Axis::Ancestor);
        };
        let passed = std::iter::successors(Some(id), |&it| self.page.parent(it)).take(passed);
        self.known.extend(passed.map(|id| (key(id), is_found)));
        is_found
    }

    fn matches(&mut self, pattern: &Pattern, id: L::Id) -> bool {
        self.page.tag(id).summary_bit() & pattern.names != 0
            && pattern.admits(&self.page.element(id))
            && self.has_relations(pattern, id)
    }
}
