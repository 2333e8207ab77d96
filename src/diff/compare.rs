//! The core of `diff`: it walks two trees side by side and records each difference.
//!
//! At each pair of nodes it compares the names and attributes, and has `align` pair the children.
//! Paired children are compared in turn. A child with no partner is recorded as removed or inserted,
//! and `moves` then looks among those for ones that only moved. Shared subtrees are never entered.

use std::ops::Range;

use super::align::{align, is_same_kind};
use super::change::{Edit, Entry, name_of};
use super::digest::Digests;
use super::equal_ends::EqualEnds;
use super::items::Item;
use super::path_table::{PathId, PathTable, ROOT};
use super::whitespace::{Context, is_inline};
use super::{DiffOptions, NEW, OLD, attributes};
use crate::syntax::prefix_within;
use crate::tree::sequence::{Pair, gaps};
use crate::tree::{ChildRun, Node};

/// How many bytes of an element's name label a change to an attribute. Every such change repeats it.
const MAX_LABEL_BYTES: usize = 128;

/// The changes between two trees, and the places that they mention.
pub(super) fn trees(roots: [&Node; 2], options: &DiffOptions) -> ([PathTable; 2], Vec<Entry>) {
    let mut comparer = Comparer::new(roots, options, Pairing::ByLikeness);
    comparer.run();
    comparer.find_moves();
    // Pairing by pointer can see a move where two equal nodes changed places. If that is all that
    // happened, the trees are equal and must have no changes.
    if comparer.has_realigned && comparer.differs {
        let mut strict = Comparer::new(roots, options, Pairing::InOrder);
        let is_equal = if options.is_exact() {
            roots[OLD] == roots[NEW]
        } else {
            strict.run();
            !strict.differs
        };
        if is_equal {
            return strict.finish();
        }
    }
    comparer.finish()
}

#[derive(PartialEq)]
enum Pairing {
    ByLikeness,
    /// Pairs the nth item with the nth, and gives up at the first change that counts.
    InOrder,
}

/// A node at one place in its tree. A shared node may have several.
#[derive(Clone, Copy)]
pub(super) struct Occurrence<'a> {
    pub(super) node: &'a Node,
    pub(super) place: PathId,
    pub(super) context: Context,
}

/// A node on one side or on both, and whether a change to the node itself is ignored.
type PendingPair<'a> = ([Option<Occurrence<'a>>; 2], bool);

/// A subtree that was removed or inserted, unless it turns out to have moved.
#[derive(Clone, Copy)]
pub(super) struct Unpaired<'a> {
    pub(super) occurrence: Occurrence<'a>,
    /// Its index in [`Comparer::found`].
    pub(super) found: usize,
}

pub(super) struct Comparer<'a> {
    options: &'a DiffOptions,
    pairing: Pairing,
    pub(super) digests: Digests<'a>,
    equal_ends: EqualEnds,
    pub(super) places: [PathTable; 2],
    pub(super) unpaired: [Vec<Unpaired<'a>>; 2],
    /// Each change with its rank, which is its position in the final list; `None` once a move has taken its place.
    pub(super) found: Vec<(usize, Option<Entry>)>,
    /// The rank of changes that are found out of turn, inside a node that moved.
    rank: Option<usize>,
    steps: Vec<PendingPair<'a>>,
    /// Whether a change was found that is not ignored.
    differs: bool,
    /// Whether any children had to be paired by `align`.
    has_realigned: bool,
}

impl<'a> Comparer<'a> {
    fn new(roots: [&'a Node; 2], options: &'a DiffOptions, pairing: Pairing) -> Comparer<'a> {
        let occurrences =
            roots.map(|node| Some(Occurrence { node, place: ROOT, context: Context::default() }));
        Comparer {
            options,
            pairing,
            digests: Digests::new(roots, options),
            equal_ends: EqualEnds::default(),
            places: Default::default(),
            unpaired: Default::default(),
            found: Vec::new(),
            rank: None,
            steps: vec![(occurrences, false)],
            differs: false,
            has_realigned: false,
        }
    }

    fn run(&mut self) {
        while !(self.differs && self.pairing == Pairing::InOrder)
            && let Some((occurrences, ignored)) = self.steps.pop()
        {
            if let [Some(old), Some(new)] = occurrences {
                self.compare([old, new], ignored);
                continue;
            }
            for (side, occurrence) in occurrences.into_iter().enumerate() {
                let Some(occurrence) = occurrence else { continue };
                if !(ignored && occurrence.node.is_element()) {
                    self.unpaired[side].push(Unpaired { occurrence, found: self.found.len() });
                }
                self.note(occurrences, Edit::Subtree(occurrence.node.clone()), ignored);
            }
        }
    }

    /// Lists a move of these pairs of siblings at `rank`, and then any changes inside them.
    pub(super) fn note_move(&mut self, run: &[[Occurrence<'a>; 2]], rank: usize) {
        self.rank = Some(rank);
        let edit = Edit::Move { name: name_of(run[0][OLD].node), count: run.len() };
        self.note(run[0].map(Some), edit, false);
        self.steps.extend(run.iter().rev().map(|pair| (pair.map(Some), false)));
        self.run();
    }

    fn note(&mut self, occurrences: [Option<Occurrence<'a>>; 2], edit: Edit, ignored: bool) {
        let places = occurrences.map(|occurrence| Some(occurrence?.place));
        let nodes = occurrences.map(|occurrence| Some(occurrence?.node.clone()));
        let rank = self.rank.unwrap_or(self.found.len());
        self.found.push((rank, Some(Entry { places, nodes, edit, ignored })));
        self.differs |= !ignored;
    }

    fn finish(mut self) -> ([PathTable; 2], Vec<Entry>) {
        self.found.sort_by_key(|(rank, _)| *rank);
        let mut entries: Vec<Entry> =
            self.found.into_iter().filter_map(|(_, entry)| entry).collect();
        for (side, places) in self.places.iter_mut().enumerate() {
            places.keep_only(entries.iter_mut().filter_map(|entry| entry.places[side].as_mut()));
        }
        (self.places, entries)
    }

    fn compare(&mut self, occurrences: [Occurrence<'a>; 2], ignored: bool) {
        let nodes @ [old, new] = occurrences.map(|occurrence| occurrence.node);
        if Node::ptr_eq(old, new) {
            return;
        }
        if !old.is_container() {
            if !old.shallow_eq(new) {
                let [old, new] = nodes.map(|node| {
                    Some(self.digests.reader().mask(node, None, node.as_comment()?.into()))
                });
                let ignored = ignored || (old.is_some() && old == new);
                self.note(occurrences.map(Some), Edit::Text(nodes.map(Node::clone)), ignored);
            }
            return;
        }
        if !old.same_name(new) {
            self.note(occurrences.map(Some), Edit::Rename(nodes.map(name_of)), false);
        }
        for (states, ignored) in attributes::compare(nodes, self.digests.reader()) {
            let element = prefix_within(new.name().unwrap_or_default(), MAX_LABEL_BYTES).into();
            self.note(occurrences.map(Some), Edit::Attribute { element, states }, ignored);
        }
        let first = self.steps.len();
        self.compare_children(occurrences);
        self.steps[first..].reverse();
    }

    /// Queues the steps for the children of `parents`.
    fn compare_children(&mut self, parents: [Occurrence<'a>; 2]) {
        let is_exact = self.digests.reader().is_exact;
        let contexts = parents.map(|parent| parent.context);
        // From here on, a parent has the context that it gives its children.
        let parents = parents.map(|parent| {
            let context = self.digests.reader().inside(parent.context, parent.node);
            Occurrence { context, ..parent }
        });
        let differing = ChildRun::differing(parents.map(|parent| parent.node));
        let mut start = differing[OLD].start();
        match differing.map(ChildRun::only_child) {
            _ if differing.iter().all(|run| run.is_empty()) => return,
            // The usual step on the way down to a local edit.
            [Some(old), Some(new)]
                if self.is_self_contained(old)
                    && self.is_self_contained(new)
                    && is_same_kind(old, new) =>
            {
                return self.queue(parents, [Some((start, old)), Some((start, new))], false);
            }
            _ => self.has_realigned = true,
        }

        let mut rows = [OLD, NEW].map(|side| match is_exact {
            true => self.digests.exact_items(differing[side]),
            false => self.digests.reader().items(parents[side].node, contexts[side]),
        });
        if is_exact && self.digests.are_unrelated {
            start += self.equal_ends.trim(&mut rows);
        }
        let pairs: Vec<Pair> = match self.pairing {
            Pairing::ByLikeness => align([&rows[OLD], &rows[NEW]], &mut self.digests),
            Pairing::InOrder => (0..rows[OLD].len().min(rows[NEW].len()))
                .filter(|&at| is_same_kind(rows[OLD][at].node, rows[NEW][at].node))
                .map(|at| [at, at])
                .collect(),
        };

        let (mut next, end) = match is_exact {
            true => (
                [start; 2],
                rows.each_ref().map(|row| row.last().map_or(start, |last| last.range.end)),
            ),
            false => ([0; 2], parents.map(|parent| parent.node.children().len())),
        };
        for (gap, pair) in gaps(rows.each_ref().map(|row| 0..row.len()), pairs) {
            let items = pair.map(|pair| [OLD, NEW].map(|side| &rows[side][pair[side]]));
            let stop = items.map_or(end, |items| items.map(|item| item.range.start));
            // The children between items are those that are ignored.
            let mut between = [Vec::new(), Vec::new()];
            for side in [OLD, NEW] {
                for item in &rows[side][gap[side].clone()] {
                    between[side].extend(next[side]..item.range.start);
                    self.queue_unpaired(parents, side, item.range.clone());
                    next[side] = item.range.end;
                }
                between[side].extend(next[side]..stop[side]);
            }
            self.queue_leaves(parents, between.map(Vec::into_iter), true);
            if let Some(items) = items {
                self.queue_items(parents, items);
                next = items.map(|item| item.range.end);
            }
        }
    }

    /// Whether `node` can be compared without a look at its siblings.
    fn is_self_contained(&self, node: &Node) -> bool {
        let is_in_line = self.options.ignores_whitespace() && is_inline(node);
        self.digests.reader().is_exact
            || (node.is_element() && !is_in_line && !self.digests.reader().is_ignored(node))
    }

    fn queue_items(&mut self, parents: [Occurrence<'a>; 2], items: [&Item<'a>; 2]) {
        if items[OLD].text.is_some() {
            let ignored = items[OLD].text == items[NEW].text;
            self.queue_leaves(parents, items.map(|item| item.range.clone()), ignored);
        } else {
            let first = self.steps.len();
            self.queue(parents, items.map(|item| Some((item.range.start, item.node))), false);
            for (occurrences, _) in &mut self.steps[first..] {
                *occurrences = [OLD, NEW].map(|side| {
                    Some(Occurrence { context: items[side].context, ..occurrences[side]? })
                });
            }
        }
    }

    fn queue_unpaired(&mut self, parents: [Occurrence<'a>; 2], side: usize, range: Range<usize>) {
        for index in range {
            let mut children = [None, None];
            children[side] = child(parents[side], index);
            self.queue(parents, children, false);
        }
    }

    /// Pairs off the text nodes and comments at `indexes`, as far as they are of the same kinds.
    /// Any elements among them are ignored ones, and are not opened.
    fn queue_leaves(
        &mut self,
        parents: [Occurrence<'a>; 2],
        mut indexes: [impl Iterator<Item = usize>; 2],
        ignored: bool,
    ) {
        loop {
            match [OLD, NEW].map(|side| child(parents[side], indexes[side].next()?)) {
                [None, None] => return,
                [Some(old), Some(new)]
                    if !is_same_kind(old.1, new.1) || (old.1.is_element() && old.1 != new.1) =>
                {
                    self.queue(parents, [Some(old), None], ignored);
                    self.queue(parents, [None, Some(new)], ignored);
                }
                children => self.queue(parents, children, ignored),
            }
        }
    }

    fn queue(
        &mut self,
        parents: [Occurrence<'a>; 2],
        children: [Option<(usize, &'a Node)>; 2],
        ignored: bool,
    ) {
        if matches!(children, [Some((_, old)), Some((_, new))] if Node::ptr_eq(old, new)) {
            return;
        }
        let is_ignored =
            children.iter().flatten().any(|(_, node)| self.digests.reader().is_ignored(node));
        let occurrences = [OLD, NEW].map(|side| {
            let (index, node) = children[side]?;
            Some(Occurrence {
                node,
                place: self.places[side].add(parents[side].place, index),
                context: parents[side].context,
            })
        });
        self.steps.push((occurrences, ignored || is_ignored));
    }
}

fn child<'a>(parent: Occurrence<'a>, index: usize) -> Option<(usize, &'a Node)> {
    Some((index, parent.node.children().get(index)?))
}
