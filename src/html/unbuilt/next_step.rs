//! One rewrite of a page that has no tree: finding its candidates in the drafts, and noting what
//! becomes of them.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::reshaping::{Fate, Fates, Replay, Reshape, Reshaping};
use super::{Replacements, Rewrite, Rewrites, Unbuilt, lock};
use crate::Html;
use crate::html::handle::Tree;
use crate::html::noscript::holds_markup_as_text;
use crate::parse::standard::read::Drafted;
use crate::parse::standard::{DraftId, Insertions};
use crate::provenance::{Record, Splice};
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{AddressMap, Node};
use crate::write_back::ChangedTag;

/// How many steps may lie between the drafts and a version. It keeps them all alive, and each match
/// of the next rewrite goes through them.
const MOST_STEPS: usize = 16;
/// The deepest tree to which a step is applied, since that recurses.
const MOST_LEVELS: usize = 100;

/// An element that a selector may match, or in whose markup it may.
pub(crate) struct Candidate {
    pub(super) id: DraftId,
    pub(super) parsed: Node,
    pub(super) record: Record,
    /// The source of the markup, if it is a `noscript` that may hold matches.
    markup: Option<Range<usize>>,
}

/// A [`Rewrite`] in the making.
pub(crate) struct NextStep {
    earlier: Rewrites,
    replacements: Replacements,
    tags: Vec<(DraftId, ChangedTag<Node>)>,
    markup: Vec<Splice>,
    reshaping: Reshaping,
    /// As the earlier steps left them, and as they are now.
    fates_before: Fates,
    fates: Fates,
    proofs: Insertions,
}

impl Candidate {
    /// The markup that its `node` holds as text, if there may be matches in that.
    pub(crate) fn markup_in<'a>(&self, node: &'a Node) -> Option<&'a str> {
        self.markup.as_ref().and(node.children().first()?.as_text())
    }
}

impl NextStep {
    /// The node of `candidate` in the version that is being rewritten.
    pub(crate) fn node_before(&self, candidate: &Candidate) -> Node {
        super::apply(&self.earlier.steps, &candidate.parsed)
    }

    /// That node, with the changes made so far inside it.
    pub(crate) fn with_changed_children(&mut self, before: &Node) -> Node {
        self.replacements.of_children(before).unwrap_or_else(|| before.clone())
    }

    /// Gives a candidate other attributes.
    pub(crate) fn change_tag(&mut self, candidate: Candidate, before: &Node, new: Node) {
        self.replacements.insert(before, new.clone());
        self.tags.push((
            candidate.id,
            ChangedTag { record: candidate.record, old: candidate.parsed, new },
        ));
    }

    /// Gives a `noscript` other `markup`, which `new` holds.
    pub(crate) fn change_markup(
        &mut self,
        candidate: &Candidate,
        before: &Node,
        new: Node,
        markup: String,
    ) {
        self.replacements.insert(before, new);
        self.markup.extend(candidate.markup.clone().map(|range| Splice::new(range, markup)));
    }

    /// Makes `change` to a candidate whose node is `given`; `None` if that takes the tree.
    pub(crate) fn reshape(
        &mut self,
        candidate: &Candidate,
        given: &Node,
        change: Reshape<'_>,
        is_tidy: bool,
    ) -> Option<()> {
        // These two are proved on the source, which lacks any change of attributes.
        let rereads = matches!(change, Reshape::Wrap(_) | Reshape::Unwrap);
        (!rereads || Node::ptr_eq(given, &candidate.parsed)).then_some(())?;
        let drafted = lock(&self.earlier.parse.drafted);
        let (page, proofs) = (drafted.as_ref()?, &mut self.proofs);
        match is_tidy {
            true => self.reshaping.add_tidily(page, candidate, change, proofs, &self.fates_before),
            false => self.reshaping.add(page, candidate, change, proofs),
        }?;
        self.fates.note(&page.drafts, self.reshaping.list.last()?);
        Some(())
    }

    /// Whether something has come or gone inside `candidate`, which its node would not show.
    pub(crate) fn has_reshaped_in(&self, candidate: &Candidate) -> bool {
        self.fates.of(candidate.id) != Fate::Untouched
    }

    /// The version after `page`, on which this step began. With no `replay`, nothing comes or goes.
    pub(crate) fn finish(self, page: &Html, replay: Option<Replay>) -> Html {
        let NextStep { mut earlier, replacements, tags, markup, reshaping, .. } = self;
        if replacements.by_address.is_empty() && replay.is_none() {
            return page.clone();
        }
        earlier.steps.push(Arc::new(Rewrite {
            replacements: Mutex::new(replacements),
            tags,
            markup,
            reshaping: replay.map(|replay| (reshaping, replay)),
            built: OnceLock::new(),
        }));
        page.with_tree(Tree::Unbuilt(Arc::new(Unbuilt::new(page.dialect(), earlier))))
    }
}

impl Html {
    /// False if each match of `selector` is written on one line, where that can be told with no tree.
    pub(crate) fn may_have_match_of_several_lines(&self, selector: &Selector) -> bool {
        self.begin_step(selector).is_none_or(|(step, candidates)| {
            let has_lines =
                |range: Range<usize>| step.earlier.parse.source[range].contains(['\n', '\r']);
            candidates.iter().any(|own| {
                own.markup.is_some()
                    || !Node::ptr_eq(&step.node_before(own), &own.parsed)
                    || own.record.range().is_none_or(has_lines)
            })
        })
    }

    /// Begins a rewrite of the matches of `selector` without the tree, if that can be done. Each
    /// candidate comes after those inside it.
    pub(crate) fn begin_step(&self, selector: &Selector) -> Option<(NextStep, Vec<Candidate>)> {
        let earlier =
            self.steps().filter(|own| own.steps.len() < MOST_STEPS && selector.is_local())?;
        let mut drafted = lock(&earlier.parse.drafted);
        let Drafted { drafts, built, .. } =
            drafted.as_mut().filter(|it| it.depth <= MOST_LEVELS)?;

        let mut fates = Fates::default();
        for (reshaping, _) in earlier.steps.iter().filter_map(|step| step.reshaping.as_ref()) {
            (!reshaping.may_add_matches(selector)).then_some(())?;
            reshaping.list.iter().for_each(|change| fates.note(drafts, change));
        }
        let names = selector.name_summary();
        let changed = earlier.steps.iter().flat_map(|step| &step.tags);
        let changed = changed.filter(|(_, tag)| tag.old.tag().summary_bit() & names != 0);
        let changed: ahash::AHashSet<DraftId> = changed.map(|(id, _)| *id).collect();
        let names = names | Tag::Noscript.summary_bit() | Tag::Selectedcontent.summary_bit();
        let mut found = Vec::new();
        for element in drafts.elements(|tag| tag.summary_bit() & names != 0) {
            let tag = element.tag();
            let may_match = selector.may_match(tag, &|name| element.attribute(name))
                || (!changed.is_empty() && changed.contains(&element.id));
            let markup = match (tag, (tag == Tag::Noscript).then(|| element.only_text()).flatten())
            {
                // The parser fills it with a copy of an option, as attributes decide.
                (Tag::Selectedcontent, _) => return None,
                // Their attributes may come from several tags, and their nodes are the whole tree.
                (Tag::Html | Tag::Body, _)
                    if may_match
                        || (drafts.has_merged_attributes() && selector.may_match_tag(tag)) =>
                {
                    return None;
                }
                (Tag::Noscript, Some((text, range))) if selector.may_match_in(text) => Some(range?),
                _ => None,
            };
            if (may_match || markup.is_some()) && !fates.reaches(Fate::Removed, drafts, element.id)
            {
                let is_as_drafted = fates.of(element.id) == Fate::Untouched
                    && !fates.reaches(Fate::Rehoused, drafts, element.id);
                is_as_drafted.then_some(())?;
                found.push((element, markup));
            }
        }
        let candidates = found.into_iter().map(|(element, markup)| {
            let parsed = element.build(built);
            let markup = markup.filter(|_| holds_markup_as_text(&parsed, self.dialect()));
            Candidate { id: element.id, parsed, record: element.record(), markup }
        });
        let candidates: Vec<_> = candidates.collect();
        drop(drafted);
        let step = NextStep {
            earlier,
            replacements: Replacements {
                by_address: AddressMap::with_capacity(candidates.len()),
                names: 0,
            },
            tags: Vec::with_capacity(candidates.len()),
            markup: Vec::new(),
            reshaping: Reshaping::default(),
            fates_before: fates.clone(),
            fates,
            proofs: Insertions::default(),
        };
        Some((step, candidates))
    }
}
