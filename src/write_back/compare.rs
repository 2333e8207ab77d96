//! Pairing the nodes of a version with those of the tree that its write-back parses to.
//!
//! The pairs show whether the write-back is exact and if not where it goes wrong, and they let
//! `refresh_spans` put the version's own nodes into the new parse. What the two trees share by
//! pointer is skipped. Text is compared as a parser would give it: joined, and never empty.

use std::borrow::Cow;
use std::ops::Range;

use crate::tree::Node;

/// A node of the version, and the different node that the parse has in its place.
pub(crate) struct Pair<'t> {
    pub(crate) expected: &'t Node,
    pub(crate) actual: &'t Node,
    /// The position of their parents' pair, which is earlier. The roots' pair is its own parent.
    pub(crate) parent: usize,
    /// The index of each among its siblings.
    pub(crate) indexes: [usize; 2],
    /// Whether the two have the same name and attributes.
    pub(super) has_same_tag: bool,
    /// If the children do not correspond, the index on each side where they first fail to.
    pub(super) first_difference: Option<[usize; 2]>,
    /// Whether the two are equal by `==`, provided that the pairs of their children are.
    pub(crate) is_identical: bool,
}

impl Pair<'_> {
    pub(crate) fn differs(&self) -> bool {
        !self.has_same_tag || self.first_difference.is_some()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Expected,
    Actual,
}

/// A child, or some adjacent texts. `index` and `node` are those of the first.
struct Run<'t> {
    index: usize,
    node: &'t Node,
    text: Option<Cow<'t, str>>,
}

/// Pairs nodes from the roots down, as far as each list of children agrees from either end. Parents
/// come before their children, and siblings in order.
pub(crate) fn pairs<'t>(expected: &'t Node, actual: &'t Node) -> Vec<Pair<'t>> {
    pairs_by(expected, actual, |_, _, text| text.into())
}

/// [`pairs`], where `counted` gives the part of each text node's text that is to be compared.
pub(super) fn pairs_by<'t>(
    expected: &'t Node,
    actual: &'t Node,
    counted: impl Fn(Side, &'t Node, &'t str) -> Cow<'t, str>,
) -> Vec<Pair<'t>> {
    let mut pairs = vec![pair(expected, actual, 0, [0, 0])];
    let (mut wanted, mut found) = (Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(&Pair { expected, actual, .. }) = pairs.get(at) {
        for [own, other] in Node::differing_children([expected, actual]) {
            let is_plain = list_runs(expected, &own, &mut wanted, |node, text| {
                counted(Side::Expected, node, text)
            }) & list_runs(actual, &other, &mut found, |node, text| {
                counted(Side::Actual, node, text)
            });
            let agree = |(a, b): &(&Run<'t>, &Run<'t>)| match (a.node.is_container(), &a.text) {
                (true, _) => a.node.same_name(b.node),
                (false, None) => Node::ptr_eq(a.node, b.node) || a.node.shallow_eq(b.node),
                (false, text) => *text == b.text,
            };
            let head = wanted.iter().zip(&found).take_while(agree).count();
            let tail = wanted[head..].iter().rev().zip(found[head..].iter().rev());
            let tail = tail.take_while(agree).count();

            let is_whole = head == wanted.len().max(found.len());
            pairs[at].is_identical &= is_plain && is_whole;
            if !is_whole {
                let index = |runs: &[Run<'_>], end| runs.get(head).map_or(end, |run| run.index);
                let here = [index(&wanted, own.end), index(&found, other.end)];
                pairs[at].first_difference.get_or_insert(here);
            }
            let ends = |len: usize| (0..head).chain(len - tail..len);
            for (a, b) in ends(wanted.len()).zip(ends(found.len())) {
                let (a, b) = (&wanted[a], &found[b]);
                if !Node::ptr_eq(a.node, b.node) {
                    pairs.push(pair(a.node, b.node, at, [a.index, b.index]));
                }
            }
        }
        at += 1;
    }
    pairs
}

fn pair<'t>(expected: &'t Node, actual: &'t Node, parent: usize, indexes: [usize; 2]) -> Pair<'t> {
    let is_identical = expected.shallow_eq(actual);
    // The standard parser reads an attribute that has no value as having an empty one.
    let attributes = |node: &'t Node| {
        node.attributes().map(|own| (own.name(), own.namespace(), own.value().unwrap_or_default()))
    };
    let has_same_tag = is_identical
        || !actual.is_element()
        || (actual.dialect().is_standard() && attributes(expected).eq(attributes(actual)));
    Pair { expected, actual, parent, indexes, has_same_tag, first_difference: None, is_identical }
}

/// Lists the children of `parent` in `range`, and says whether each made a run of its own.
fn list_runs<'t>(
    parent: &'t Node,
    range: &Range<usize>,
    runs: &mut Vec<Run<'t>>,
    counted: impl Fn(&'t Node, &'t str) -> Cow<'t, str>,
) -> bool {
    runs.clear();
    for (node, index) in parent.children().range(range.clone()).zip(range.start..) {
        match (node.as_text().map(|text| counted(node, text)), runs.last_mut()) {
            (Some(text), _) if text.is_empty() => {}
            (Some(text), Some(Run { text: Some(earlier), .. })) => earlier.to_mut().push_str(&text),
            (text, _) => runs.push(Run { index, node, text }),
        }
    }
    runs.len() == range.len()
}
