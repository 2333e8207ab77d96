//! The search for an exact write-back, when the plain splices do not read back as the tree.
//!
//! That happens where the source relies on the parser: on an omitted tag, on a formatting element
//! being reopened, or on stray content being moved out of a table. Each [`Fix`] makes one such thing
//! explicit, and removes no markup. The search tries those around each difference, then all there
//! are for misnested markup, and at last drops every one that it can do without.

use std::collections::VecDeque;
use std::iter::successors;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::best_effort::Fallback;
use super::old_nodes::old_content_of;
use super::{Pair, SourceError, WriteBack};
use crate::parse::standard::is_formatting;
use crate::provenance::{Flags, ParsedNode, Splice};
use crate::syntax::Tag;
use crate::tree::{Address, AddressMap, AddressSet, Category, Node};

/// How often fixes are added before the search gives up.
const ROUNDS: usize = 6;

/// How far down the edge of a child its omitted tags are looked for in one round.
const EDGE_DEPTH: usize = 16;

/// With a splice for every so many nodes, a look at each node costs no more than the splices did.
const NODES_FOR_EACH_SPLICE: usize = 2048;

/// How many attempts may go into dropping fixes. Each writes and checks all the `splices` again.
fn pruning_attempts(splices: usize) -> usize {
    match splices {
        0..=2048 => 96,
        2049..=32_768 => 12,
        _ => 2,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fix {
    /// Write the end tag that this parsed element lacks, or the end of an unfinished comment.
    EndTag(Address),
    /// Write a start tag for this parsed element, which is implied or a copy.
    StartTag(Address),
    /// Move the source of this parsed node out of the table that the parser took it from.
    Hoist(Address),
    /// Write the changed values of this element with no old spelling, or this text of the version
    /// with none at its joins. Spellings side by side can run together, as `&am` and `p;` do.
    Respell(Address),
}

/// Fixes that are tried and dropped together, each with the parsed node that it is for.
type Group<'a> = Vec<(Fix, Option<ParsedNode<'a>>)>;

/// How the writer is to depart from the plain splices.
#[derive(Default)]
pub(super) struct Adjustments {
    fixes: AHashSet<Fix>,
    /// The source of the hoisted nodes, in order.
    hoisted: Vec<Range<usize>>,
    /// Only for a best effort: the containers of the version that are written more freely.
    pub(super) fallbacks: AddressMap<Fallback>,
    /// The nodes that have any of these, and their ancestors. The writer must not skip them.
    pub(super) reached: AddressSet,
}

impl Adjustments {
    fn of<'g, 'a: 'g>(job: &WriteBack<'a>, groups: impl Iterator<Item = &'g Group<'a>>) -> Self {
        let mut all = Adjustments::default();
        for &(fix, old) in groups.flatten() {
            all.fixes.insert(fix);
            if let (Fix::Hoist(_), Some(old)) = (fix, old) {
                all.hoisted.extend(job.own_source(old));
            }
            let mut next = old;
            while let Some(old) = next.filter(|old| all.reached.insert(old.node().address())) {
                next = job.old.parent(old);
            }
        }
        all.hoisted.sort_unstable_by_key(|range| range.start);
        all
    }

    pub(super) fn has(&self, fix: Fix) -> bool {
        !self.fixes.is_empty() && self.fixes.contains(&fix)
    }

    pub(super) fn fallback(&self, container: &Node) -> Option<Fallback> {
        self.fallbacks.get(&container.address()).copied()
    }

    pub(super) fn reach_into(&self, node: &Node) -> bool {
        !self.reached.is_empty() && self.reached.contains(&node.address())
    }

    pub(super) fn hoisted_source(&self) -> &[Range<usize>] {
        &self.hoisted
    }
}

pub(super) fn search(job: &WriteBack<'_>) -> Result<Vec<Splice>, SourceError> {
    let mut candidates = Candidates { job, groups: Vec::new(), listed: AHashSet::new() };
    let mut first_error = None;
    for round in 0..=ROUNDS {
        let (splices, actual) = job.attempt(&Adjustments::of(job, candidates.groups.iter()));
        let Some(actual) = actual else { break };
        // Pairs say where two trees differ. Saying only whether they do takes no memory, but looks at
        // every child of a wide parent.
        let is_dense = splices.len() * NODES_FOR_EACH_SPLICE >= actual.expanded_nodes();
        if is_dense && actual == *job.root {
            return Ok(prune(job, candidates.groups, splices));
        }
        let pairs = job.compare(&actual);
        let Some(error) = SourceError::first(&pairs) else {
            return Ok(prune(job, candidates.groups, splices));
        };
        first_error.get_or_insert(error);

        let count = candidates.groups.len();
        if round > 0 {
            candidates.add_misnested();
        }
        pairs.iter().filter(|pair| pair.differs()).for_each(|pair| candidates.add_around(pair));
        if candidates.groups.len() == count && round == 0 {
            candidates.add_misnested();
        }
        if candidates.groups.len() == count {
            break;
        }
    }
    Err(first_error.unwrap_or_else(SourceError::too_large))
}

/// The splices for as few of `groups` as will do, given the exact `splices` for all of them.
fn prune<'a>(
    job: &WriteBack<'a>,
    mut groups: Vec<Group<'a>>,
    mut splices: Vec<Splice>,
) -> Vec<Splice> {
    // The most intrusive come first, and are the first to be dropped.
    let kind = |group: &Group<'_>| match group[..] {
        [(Fix::Hoist(_), _)] => 0,
        [(Fix::Respell(_), _)] => 1,
        [_, _, ..] => 2,
        [(Fix::StartTag(_), _)] => 3,
        _ => 4,
    };
    groups.sort_by_key(kind);
    let mut is_kept = vec![true; groups.len()];
    let mut start = 0;
    let kinds = groups.chunk_by(|a, b| kind(a) == kind(b)).map(|same| {
        start += same.len();
        start - same.len()..start
    });
    // Each kind is tried as a whole, and then by halves.
    let mut pending: VecDeque<Range<usize>> = kinds.collect();
    for _ in 0..pruning_attempts(splices.len()) {
        let Some(range) = pending.pop_front() else { break };
        let kept = groups.iter().enumerate().filter(|(at, _)| is_kept[*at] && !range.contains(at));
        let (fewer, actual) = job.attempt(&Adjustments::of(job, kept.map(|(_, group)| group)));
        if actual.is_some_and(|actual| !job.compare(&actual).iter().any(Pair::differs)) {
            is_kept[range].fill(false);
            splices = fewer;
        } else if range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            pending.extend([range.start..middle, middle..range.end]);
        }
    }
    splices
}

/// The fixes that might help.
struct Candidates<'j, 'a> {
    job: &'j WriteBack<'a>,
    groups: Vec<Group<'a>>,
    listed: AHashSet<Fix>,
}

impl<'a> Candidates<'_, 'a> {
    /// Adds the fixes for a container that was read wrongly, and for the children at the difference.
    fn add_around(&mut self, pair: &Pair<'_>) {
        let Some([index, _]) = pair.first_difference else {
            return self.add(vec![(Fix::Respell(pair.expected.address()), None)]);
        };
        self.add_tags(pair.expected);
        let children = pair.expected.children();
        for child in children.range(index.saturating_sub(1)..children.len().min(index + 2)) {
            if child.is_text() {
                self.add(vec![(Fix::Respell(child.address()), self.counterpart(child))]);
            }
            // An element can be left open, or be implied, some way down its edge.
            let firsts = successors(Some(child), |node| node.children().first());
            let lasts = successors(Some(child), |node| node.children().last());
            for inner in firsts.take(EDGE_DEPTH).chain(lasts.take(EDGE_DEPTH)) {
                self.add_tags(inner);
            }
        }
    }

    /// Adds the tags that the source of `node` leaves out. Copies are for `add_misnested`.
    fn add_tags(&mut self, node: &Node) {
        let is_last =
            |old: &ParsedNode<'_>| old.record().end as usize == old.parsed().source().len();
        let old = match node.category() {
            Category::Element => self.counterpart(node),
            Category::Text | Category::Document | Category::TemplateContent => None,
            _ => self.counterpart(node).filter(is_last),
        };
        let Some(old) = old.filter(|old| !old.is(Flags::MISNESTED)) else { return };
        if old.is(Flags::INFERRED) {
            self.add(vec![(Fix::StartTag(old.node().address()), Some(old))]);
        }
        if self.job.old.end_tag(old).is_none() && !self.job.rules.is_void(old.node()) {
            self.add(vec![(Fix::EndTag(old.node().address()), Some(old))]);
        }
    }

    /// Adds a group for each formatting element that has copies or is left open, which gives them
    /// all their own tags, and one for each node that was moved out of a table.
    fn add_misnested(&mut self) {
        let page = self.job.parsed;
        if !page.root().dialect().is_standard() {
            return;
        }
        let mut by_tag: AHashMap<u32, Group<'a>> = AHashMap::new();
        for old in page.post_order() {
            let address = old.node().address();
            if is_formatting(old.node()) {
                let start = old.is(Flags::COPY).then_some(Fix::StartTag(address));
                let end = old.record().end_tag().is_none().then_some(Fix::EndTag(address));
                for fix in start.into_iter().chain(end) {
                    by_tag.entry(old.record().start).or_default().push((fix, Some(old)));
                }
            }
            let mut table_start = None;
            for child in old_content_of(old).children().rev() {
                if child.node().html_tag() == Tag::Table {
                    table_start = Some(child.record().start as usize);
                } else if table_start.is_some_and(|start| self.job.old.end(child) > start) {
                    self.add(vec![(Fix::Hoist(child.node().address()), Some(child))]);
                }
            }
        }
        let mut groups: Vec<_> = by_tag.into_iter().collect();
        groups.sort_unstable_by_key(|(start, _)| *start);
        groups.into_iter().for_each(|(_, group)| self.add(group));
    }

    fn add(&mut self, mut group: Group<'a>) {
        group.retain(|&(fix, _)| self.listed.insert(fix));
        self.groups.extend((!group.is_empty()).then_some(group));
    }

    fn counterpart(&self, node: &Node) -> Option<ParsedNode<'a>> {
        self.job.old.find(self.job.origins.source(node)?).map(|[old, _]| old)
    }
}
