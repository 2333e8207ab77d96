//! One rewrite of a page that has no tree: building its candidates, and noting what becomes of them.

use std::ops::Range;
use std::sync::Arc;

use super::candidates::{Candidate, candidates};
use super::nodes::{Loan, Version};
use super::parse::Stage;
use super::reshaping::{Fate, Fates, Replay, Reshape, Reshaping};
use super::step::{Change, Step};
use super::{Rewrites, Unbuilt, lock};
use crate::Html;
use crate::html::handle::Tree;
use crate::parse::drafts::{DraftId, Drafts, Insertions, Scratch};
use crate::provenance::{ByteRange, Splice};
use crate::render::MarkupRules;
use crate::select::Selector;
use crate::syntax::{MAX_DEPTH, Syntax};
use crate::tree::{AttributeBuf, Node};
use crate::write_back::{TagProof, only_new_value};

/// How many steps may lie between the drafts and a version, which keeps them all alive.
const MOST_STEPS: usize = 16;
/// The deepest tree to which a step is applied, since that recurses.
const MOST_LEVELS: usize = 100;

/// A [`Step`] in the making.
pub(crate) struct NextStep {
    earlier: Rewrites,
    drafts: Arc<Drafts>,
    step: Step,
    scratch: Scratch,
    proof: TagProof,
    reshaping: Reshaping,
    /// As the earlier steps left them, and as they are now.
    fates_before: Fates,
    fates: Fates,
    insertions: Insertions,
}

impl NextStep {
    /// The node of `candidate`, with the changes made so far inside it. `None` if that takes the tree:
    /// something has come or gone in it, or a handler has had the tree built.
    #[inline]
    pub(crate) fn node(&mut self, candidate: &Candidate) -> Option<Node> {
        // The nodes in nested candidates would otherwise be built again for each level.
        self.build(candidate, candidate.is_outer || candidate.has_markup())
    }

    /// [`NextStep::node`], which is then sure to be in the tree.
    pub(crate) fn kept_node(&mut self, candidate: &Candidate) -> Option<Node> {
        self.build(candidate, true)
    }

    fn build(&mut self, &Candidate { id, .. }: &Candidate, keeps: bool) -> Option<Node> {
        (self.fates.of(id) == Fate::Untouched).then_some(())?;
        let mut stage = self.earlier.parse.stage();
        let Stage::Drafted(drafted, loan) = &mut *stage else { return None };
        loan.take().into_iter().for_each(|loan| loan.settle(drafted));
        let version = Version { earlier: &self.earlier.steps, last: Some(&self.step) };
        let node = self.drafts.element(id).build(&mut self.scratch, &(version, &drafted.kept));
        // A loan is of the version before this step.
        if keeps || self.step.owner(id) == usize::from(self.step.number) {
            version.keep(&self.drafts, &mut drafted.kept, id, &node);
        } else {
            *loan =
                Some(Loan { element: id, node: node.clone(), steps: self.earlier.steps.clone() });
        }
        Some(node)
    }

    /// [`NextStep::node`] without the children, for no caller to see.
    #[inline]
    pub(crate) fn tag_alone(&mut self, &Candidate { id, .. }: &Candidate) -> Option<Node> {
        (self.fates.of(id) == Fate::Untouched).then_some(())?;
        let parsed = self.drafts.element(id).tag_alone(&mut self.scratch);
        Some(self.version().changed(id, parsed))
    }

    fn version(&self) -> Version<'_> {
        Version { earlier: &self.earlier.steps, last: Some(&self.step) }
    }

    pub(super) fn is_inside(&self, inner: &Candidate, outer: &Candidate) -> bool {
        self.drafts.is_inside(inner.id, outer.id)
    }

    pub(crate) fn may_have_bare_value(&self, candidate: &Candidate) -> bool {
        self.drafts.element(candidate.id).may_have_bare_value()
    }

    /// Gives a candidate, whose node is `given`, an `attribute`: in place of the one at `index`, or else as
    /// one more. False, with nothing done, unless it is plain where and how that is written.
    #[inline]
    pub(crate) fn write_attribute(
        &mut self,
        &Candidate { id, .. }: &Candidate,
        given: &Node,
        attribute: &AttributeBuf,
        index: Option<usize>,
    ) -> bool {
        let change = self.plain_change(id, given, attribute, index);
        change.map(|change| self.step.change(&self.drafts, id, change)).is_some()
    }

    #[inline]
    fn plain_change(
        &mut self,
        id: DraftId,
        given: &Node,
        new: &AttributeBuf,
        index: Option<usize>,
    ) -> Option<Change> {
        let (element, parse) = (self.drafts.element(id), &self.earlier.parse);
        let is_copied =
            parse.copied_tags().binary_search(&(element.record().start as usize)).is_ok();
        let is_rewritten = matches!(self.version().latest_change(id), Some(Change::Becomes(_)));
        (!is_copied && !is_rewritten && self.proof.takes(element.record(), given, new.name()))
            .then_some(())?;
        let all = &mut self.step.attributes;
        if all.last().is_none_or(|(last, _)| !last.is_shared_with(new) && last != new) {
            all.push((new.clone(), self.proof.spelling(new.as_attribute())?.concat()));
        }
        let attribute = all.len() as u32 - 1;
        let Some(index) = index else {
            return Some(Change::Adds { attribute, offset: element.end_of_attributes()? as u32 });
        };
        // A value that an earlier step wrote is not in the source, and so has no place there.
        let Range { start, end } =
            self.proof.place_of_value(&parse.source, given, index, new.value()?)?;
        Some(Change::Sets { attribute, index: index as u32, value: ByteRange::new(start, end) })
    }

    /// Gives a candidate, whose node is `given`, the attributes of `new`. If that `is_seen` by the caller,
    /// it is itself the node.
    pub(crate) fn change_tag(
        &mut self,
        candidate: &Candidate,
        given: &Node,
        new: Node,
        is_seen: bool,
    ) {
        let only_change = match new.attributes_added_to(given) {
            // Its values may lie in the source of some other tag, which a later step would take for its own.
            _ if is_seen => None,
            Some(mut added) => added.next().filter(|_| added.len() == 0).map(|own| (own, None)),
            None => only_new_value(given, &new)
                .and_then(|at| Some((new.attributes().nth(at)?, Some(at)))),
        };
        if !only_change
            .is_some_and(|(own, index)| self.write_attribute(candidate, given, &own.into(), index))
        {
            self.step.change(&self.drafts, candidate.id, Change::Becomes(new.tag_alone()));
        }
        if is_seen {
            lock(&self.step.kept).insert(candidate.id, new);
        }
    }

    /// Gives a `noscript` another `text`.
    pub(crate) fn change_markup(&mut self, candidate: &Candidate, text: Node) {
        let Some((id, range)) =
            self.drafts.children(candidate.id).next().zip(candidate.markup.clone())
        else {
            return;
        };
        self.step.markup.push(Splice::new(range, text.as_text().unwrap_or_default()));
        self.step.own(&self.drafts, id);
        lock(&self.step.kept).insert(id, text);
    }

    /// Makes `change` to a candidate whose node is `given`; `None` if that takes the tree.
    pub(crate) fn reshape(
        &mut self,
        &Candidate { id, .. }: &Candidate,
        given: &Node,
        change: Reshape<'_>,
        is_tidy: bool,
    ) -> Option<()> {
        // These two are proved on the source, which lacks any change of attributes.
        let rereads = matches!(change, Reshape::Wrap(_) | Reshape::Unwrap);
        (!rereads || self.step.owner(id) == 0).then_some(())?;
        let stage = self.earlier.parse.stage();
        let (page, proofs) = (stage.drafted()?, &mut self.insertions);
        match is_tidy {
            true => {
                self.reshaping.add_tidily(page, (id, given), change, proofs, &self.fates_before)
            }
            false => self.reshaping.add(page, (id, given), change, proofs),
        }?;
        self.fates.note(&page.drafts, self.reshaping.list.last()?);
        Some(())
    }

    /// Whether it has changed a tag.
    pub(crate) fn has_changes(&self) -> bool {
        !self.step.changes.is_empty()
    }

    /// The version after `page`, on which this step began. With no `replay`, nothing comes or goes.
    pub(crate) fn finish(self, page: &Html, replay: Option<Replay>) -> Html {
        let NextStep {
            earlier: Rewrites { parse, steps, .. }, drafts, mut step, reshaping, ..
        } = self;
        if step.changes.is_empty() && step.markup.is_empty() && replay.is_none() {
            return page.clone();
        }
        step.reshaping = replay.map(|replay| (reshaping, replay));
        let steps = steps.iter().cloned().chain([Arc::new(step)]).collect();
        let rewrites = Rewrites { parse, steps, drafts: Some(drafts) };
        page.with_tree(Tree::Unbuilt(Arc::new(Unbuilt::new(rewrites))))
    }
}

impl Html {
    /// False if each match of `selector` is written on one line, where that can be told with no tree.
    pub(crate) fn may_have_match_of_several_lines(&self, selector: &Selector) -> bool {
        self.begin_step(selector).is_none_or(|(NextStep { drafts, step, .. }, candidates)| {
            let has_lines = |range: Range<usize>| drafts.source()[range].contains(['\n', '\r']);
            candidates.iter().any(|own| {
                own.has_markup()
                    || step.owner(own.id) > 0
                    || drafts.element(own.id).record().range().is_none_or(has_lines)
            })
        })
    }

    /// Begins a rewrite of the matches of `selector` without the tree, if that can be done. Each
    /// candidate comes after those inside it.
    pub(crate) fn begin_step(&self, selector: &Selector) -> Option<(NextStep, Vec<Candidate>)> {
        self.begin_search(selector, true)
    }

    /// [`Html::begin_step`], which looks in the markup of a `noscript` only if it `opens_noscript`.
    pub(super) fn begin_search(
        &self,
        selector: &Selector,
        opens_noscript: bool,
    ) -> Option<(NextStep, Vec<Candidate>)> {
        // XML is written back only after a check on all of it.
        let is_possible = selector.looks_only_up() && self.syntax() != Some(Syntax::Xml);
        let earlier = self.steps().filter(|own| own.steps.len() < MOST_STEPS && is_possible)?;
        let most_levels = if self.dialect().is_standard() { MOST_LEVELS } else { MAX_DEPTH };
        let drafts =
            earlier.parse.drafted().drafted().filter(|it| it.depth <= most_levels)?.drafts.clone();

        let mut fates = Fates::default();
        for (reshaping, _) in earlier.steps.iter().filter_map(|step| step.reshaping.as_ref()) {
            (!reshaping.may_add_matches(selector)).then_some(())?;
            reshaping.list.iter().for_each(|change| fates.note(&drafts, change));
        }
        let last = earlier.steps.last().map(|step| &**step);
        let candidates =
            candidates(&drafts, selector, Version::after(&earlier.steps), &fates, opens_noscript)?;
        let step = NextStep {
            step: Step::after(last, &drafts, candidates.len()),
            scratch: Scratch::default(),
            proof: TagProof::new(
                MarkupRules::of(self.dialect()),
                earlier.parse.compares_formatting,
            ),
            reshaping: Reshaping::default(),
            fates_before: fates.clone(),
            insertions: Insertions::default(),
            earlier,
            drafts,
            fates,
        };
        Some((step, candidates))
    }
}
