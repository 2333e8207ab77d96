//! Finding where the output failed to give the tree, and choosing what to write more freely.

use std::borrow::Cow;

use super::written_children;
use crate::tree::{AddressMap, AddressSet, Node};

/// How freely a container is written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Freedom {
    /// As its source, with patches.
    #[default]
    Patched,
    /// As its tags and then each child closed, with the stray markup between them left out.
    Rebuilt,
    /// With no regard to the source.
    Canonical,
}

/// Where the canonical form itself does not give the tree, with what it gives there.
#[derive(Default)]
pub(super) struct Excuses(AddressMap<Node>);

impl Excuses {
    pub(super) fn of_canonical(root: &Node, canonical: &Node) -> Excuses {
        let pairs = compare(root, canonical, &Excuses::default());
        let faulty = pairs
            .iter()
            .filter(|pair| pair.differs)
            .map(|pair| (pair.expected.address(), pair.actual.clone()));
        Excuses(faulty.chain([(root.address(), canonical.clone())]).collect())
    }
}

#[derive(Default)]
pub(super) struct Repairs {
    freedoms: AddressMap<Freedom>,
    /// The nodes that have some freedom, and their ancestors.
    reached: AddressSet,
    attempts: u32,
}

/// How many attempts widen by one step. Later ones double their stride, which bounds their number.
const PATIENCE: u32 = 8;

impl Repairs {
    pub(super) fn freedom(&self, node: &Node) -> Freedom {
        self.freedoms.get(&node.address()).copied().unwrap_or_default()
    }

    pub(super) fn reaches_into(&self, node: &Node) -> bool {
        self.reached.contains(&node.address())
    }

    /// Frees the innermost parts of `root` that `actual` got wrong. False if there are none.
    pub(super) fn widen(&mut self, root: &Node, actual: &Node, excused: &Excuses) -> bool {
        let pairs = compare(root, actual, excused);
        // What goes wrong inside a child often spills over into its parent, so it is mended first.
        let mut is_explained = vec![false; pairs.len()];
        let mut blamed = Vec::new();
        for (at, pair) in pairs.iter().enumerate().rev() {
            if pair.differs && !is_explained[at] {
                blamed.push(at);
            }
            is_explained[pair.parent] |= at > 0 && (pair.differs || is_explained[at]);
        }

        let stride = (1usize << self.attempts.saturating_sub(PATIENCE).min(31)) - 1;
        self.attempts += 1;
        let (mut passed, mut marked) = (vec![false; pairs.len()], vec![false; pairs.len()]);
        for &(mut at) in &blamed {
            let mut steps = 0;
            while at > 0
                && !passed[at]
                && (steps < stride || self.freedom(pairs[at].expected) == Freedom::Canonical)
            {
                (passed[at], at, steps) = (true, pairs[at].parent, steps + 1);
            }
            if !std::mem::replace(&mut passed[at], true) {
                let freedom = self.freedoms.entry(pairs[at].expected.address()).or_default();
                *freedom = if *freedom == Freedom::Patched {
                    Freedom::Rebuilt
                } else {
                    Freedom::Canonical
                };
            }
            while !std::mem::replace(&mut marked[at], true) {
                self.reached.insert(pairs[at].expected.address());
                at = pairs[at].parent;
            }
        }
        !blamed.is_empty()
    }
}

/// A container of the tree, and the one that the output has in its place.
struct Pair<'a> {
    expected: &'a Node,
    actual: &'a Node,
    /// An earlier pair, or this one at the root.
    parent: usize,
    /// Whether the two differ in their attributes or in their own lists of children.
    differs: bool,
}

/// Pairs containers from the roots down, as far as their lists of children agree from either end.
fn compare<'a>(expected: &'a Node, actual: &'a Node, excused: &Excuses) -> Vec<Pair<'a>> {
    let mut pairs = vec![Pair { expected, actual, parent: 0, differs: false }];
    let (mut wanted, mut found) = (Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(&Pair { expected, actual, .. }) = pairs.get(at) {
        if excused.0.get(&expected.address()) != Some(actual) {
            list_runs(expected, &mut wanted);
            list_runs(actual, &mut found);
            let agree = |(a, b): &(&Run<'_>, &Run<'_>)| match (a, b) {
                (Run::Text(a), Run::Text(b)) => a == b,
                (Run::Node(a), Run::Node(b)) => {
                    if a.is_element() {
                        a.same_name(b)
                    } else {
                        a.shallow_eq(b)
                    }
                }
                _ => false,
            };
            let head = wanted.iter().zip(&found).take_while(agree);
            let start = head.clone().count();
            let tail =
                wanted[start..].iter().rev().zip(found[start..].iter().rev()).take_while(agree);
            pairs[at].differs =
                start < wanted.len().max(found.len()) || !expected.shallow_eq(actual);
            pairs.extend(head.chain(tail).filter_map(|runs| match runs {
                (&Run::Node(expected), &Run::Node(actual)) if expected.is_element() => {
                    Some(Pair { expected, actual, parent: at, differs: false })
                }
                _ => None,
            }));
        }
        at += 1;
    }
    pairs
}

/// A child, or adjacent text as a parser would join it.
enum Run<'a> {
    Text(Cow<'a, str>),
    Node(&'a Node),
}

fn list_runs<'a>(parent: &'a Node, runs: &mut Vec<Run<'a>>) {
    runs.clear();
    for child in written_children(parent) {
        match (child.as_text(), runs.last_mut()) {
            (Some(""), _) => {}
            (Some(text), Some(Run::Text(earlier))) => earlier.to_mut().push_str(text),
            (Some(text), _) => runs.push(Run::Text(text.into())),
            (None, _) => runs.push(Run::Node(child)),
        }
    }
}
