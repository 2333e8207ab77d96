//! Rewrites a page whose tree has not been built, by building only the matches.
//!
//! That works for as long as the handler changes attributes, removes, wraps or unwraps its match or
//! inserts markup, and each such edit can be proved where it stands. At the first other edit, or one
//! that is refused, the changes of attributes become a version, and a [`Plan`] on that takes over.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::action::{Action, Content, Update};
use super::admit::{check_children, check_own_markup};
use super::attributes::AttributeEdits;
use super::conflicts::check_lone_or_several;
use super::error::Refusal;
use super::perform::Handler;
use super::plain_attribute::{self, PlainAttribute};
use super::plan::Plan;
use super::template::is_inert;
use super::template::odd_tags::odd_in_tag;
use super::{Edit, EditError, Place};
use crate::Html;
use crate::html::noscript::parse_content;
use crate::html::{Candidate, NextStep, Replay, Reshape};
use crate::render::MarkupRules;
use crate::select::Selector;
use crate::syntax::{FEW_ATTRIBUTES, Syntax, Tag};
use crate::tree::{AddressSet, Attribute, Node, Space};

/// Where the edit for each match comes from.
pub(super) enum Edits<'a> {
    Each(Handler<'a>),
    /// The same for all, with a count of them. That needs no more of a match than its tag.
    Same(&'a Edit, &'a mut usize),
}

impl<'a> Edits<'a> {
    #[inline]
    pub(super) fn of(&mut self, node: &Node) -> Cow<'a, Edit> {
        match self {
            Edits::Each(handler) => Cow::Owned(handler(node)),
            Edits::Same(edit, count) => {
                **count += 1;
                Cow::Borrowed(edit)
            }
        }
    }
}

/// An edit, after the place of its match among those that a plan meets, and the node if a replay needs it.
type Pending = (usize, Option<Node>, Edit);

/// How far a rewrite has come.
#[derive(Default)]
struct Progress {
    changed: usize,
    /// How many of the matches that the handler has seen still match, and so will be met by a plan.
    still_matching: usize,
    /// The edits of those that have yet to be made in a tree, in order.
    pending: VecDeque<Pending>,
    /// Whether matches are left that need a plan.
    is_unfinished: bool,
    /// The `noscript` in which that match lies, with the page of its content.
    noscript: Option<(Node, Html)>,
}

impl Html {
    /// [`Html::rewrite`]. If it `counts`, it also gives how many matches changed.
    pub(super) fn rewrite_with(
        &self,
        selector: &Selector,
        mut edits: Edits<'_>,
        counts: bool,
    ) -> Result<(Html, usize), EditError> {
        let mut progress = Progress::default();
        let page = match selector.is_local() {
            true => self.rewrite_drafts(selector, &mut edits, &mut progress, true)?,
            false => self.rewrite_drafts_or_nothing(selector, &mut edits, &mut progress)?,
        };
        let Progress { changed, still_matching, mut pending, noscript, is_unfinished } = progress;
        if !is_unfinished {
            return Ok((page, changed));
        }
        page.document().check_size()?;
        let mut plan = Plan::new(&page);
        plan.changed_matches = counts.then_some(changed);
        plan.add_matches(selector, noscript.as_ref())?;
        // A plan meets its matches in the same order.
        let mut met = 0;
        let html = plan.perform(Some(&mut |node| {
            met += 1;
            match pending.front() {
                Some(&(place, ..)) if place + 1 == met => {
                    pending.pop_front().map(|it| it.2).unwrap_or_default()
                }
                _ if met <= still_matching => Edit::default(),
                _ => edits.of(node).into_owned(),
            }
        }))?;
        Ok((html, plan.changed_matches.unwrap_or_default()))
    }

    /// [`Html::rewrite_drafts`] for a selector with combinators. Half a rewrite could change which
    /// elements those match, so if it cannot be finished, all its edits are left pending.
    fn rewrite_drafts_or_nothing(
        &self,
        selector: &Selector,
        edits: &mut Edits<'_>,
        progress: &mut Progress,
    ) -> Result<Html, EditError> {
        let mut pending = VecDeque::new();
        let page = match edits {
            Edits::Each(handler) => {
                let mut noting = |node: &Node| {
                    let edit = handler(node);
                    pending.push_back((pending.len(), None, edit.clone()));
                    edit
                };
                self.rewrite_drafts(selector, &mut Edits::Each(&mut noting), progress, true)?
            }
            Edits::Same(..) => self.rewrite_drafts(selector, edits, progress, true)?,
        };
        if !progress.is_unfinished {
            return Ok(page);
        } else if let Edits::Same(_, count) = edits {
            **count = 0;
        }
        *progress = Progress {
            still_matching: pending.len(),
            pending,
            is_unfinished: true,
            ..Progress::default()
        };
        Ok(self.clone())
    }

    /// Does what can be done with no tree. Only attributes are changed unless it `may_reshape`.
    fn rewrite_drafts(
        &self,
        selector: &Selector,
        edits: &mut Edits<'_>,
        progress: &mut Progress,
        may_reshape: bool,
    ) -> Result<Html, EditError> {
        // What a handler makes of an outer match is bound to the inner edits, which could not be made again.
        let could_be_redone = |(_, candidates): &(NextStep, Vec<Candidate>)| {
            selector.is_local()
                || matches!(edits, Edits::Same(..))
                || !candidates.iter().any(Candidate::is_outer)
        };
        let Some((step, candidates)) = self.begin_step(selector).filter(could_be_redone) else {
            progress.is_unfinished = true;
            return Ok(self.clone());
        };
        let rules = MarkupRules::of(self.dialect());
        let mut rewrite = Rewrite {
            page: self,
            selector,
            rules,
            plain: PlainAttribute::new(rules),
            sorted: match edits {
                Edits::Same(edit, _) if plain_attribute::lone_setting(&edit.0).is_none() => {
                    sorted(&edit.0, rules)
                }
                _ => None,
            },
            needs_content: matches!(edits, Edits::Each(_)) || selector.looks_inside(),
            may_reshape,
            step,
        };
        for candidate in &candidates {
            if candidate.has_markup() {
                rewrite.edit_markup(candidate, edits, progress)?;
            }
            if progress.is_unfinished || rewrite.edit(candidate, edits, progress).is_none() {
                progress.is_unfinished = true;
                break;
            }
        }
        // The replay looks for its matches again, after the changes of tags.
        progress.is_unfinished |=
            !selector.is_local() && !progress.pending.is_empty() && rewrite.step.has_changes();
        if progress.is_unfinished || !may_reshape || progress.pending.is_empty() {
            return Ok(rewrite.step.finish(self, None));
        }
        progress.changed += progress.pending.len();
        let replay = replay(selector.clone(), std::mem::take(&mut progress.pending));
        Ok(rewrite.step.finish(self, Some(replay)))
    }
}

/// One rewrite of the drafts of `page`.
struct Rewrite<'a> {
    page: &'a Html,
    selector: &'a Selector,
    rules: MarkupRules,
    plain: PlainAttribute,
    /// The changes to attributes, if they are the same for every match.
    sorted: Option<AttributeEdits<'a>>,
    /// Whether the node for a candidate must have its children.
    needs_content: bool,
    may_reshape: bool,
    step: NextStep,
}

impl Rewrite<'_> {
    /// Edits the matches in the markup that a `noscript` holds as text.
    fn edit_markup(
        &mut self,
        candidate: &Candidate,
        edits: &mut Edits<'_>,
        progress: &mut Progress,
    ) -> Result<(), EditError> {
        let Some(before) = self.step.kept_node(candidate) else {
            progress.is_unfinished = true;
            return Ok(());
        };
        let markup = before.children().first().and_then(Node::as_text).unwrap_or_default();
        let Some(content) = parse_content(markup) else { return Ok(()) };
        let edited = content.rewrite_drafts(self.selector, edits, progress, false)?;
        if progress.is_unfinished {
            progress.noscript = Some((before, edited));
            return Ok(());
        }
        let refuse = |refusal: Refusal| refusal.at(self.page.path_of(&before).unwrap_or_default());
        let text = edited.to_source().map_err(|it| refuse(Refusal::in_noscript(it.to_string())))?;
        if text != markup {
            let text = Node::text(text);
            check_children(&before.with_children([&text]), None, self.rules).map_err(refuse)?;
            self.step.change_markup(candidate, text);
        }
        Ok(())
    }

    /// Edits `candidate` if it is a match. `None` if that takes the tree.
    #[inline]
    fn edit(
        &mut self,
        candidate: &Candidate,
        edits: &mut Edits<'_>,
        progress: &mut Progress,
    ) -> Option<()> {
        let Rewrite { page, selector, rules, needs_content, .. } = *self;
        let step = &mut self.step;
        let given = if needs_content { step.node(candidate) } else { step.tag_alone(candidate) }?;
        if !selector.admits(&given) {
            return Some(());
        }
        let edit = edits.of(&given);
        let is_odd = page.may_have_unknown_code()
            && odd_in_tag(&given, page.syntax(), |_| step.may_have_bare_value(candidate)).is_some();
        let setting = self.plain.set_by(&given, &edit.0);
        let setting = setting
            .filter(|(attribute, _)| !is_odd && is_harmless(attribute.as_attribute(), rules));
        // The commonest edits need no new node.
        if let Some((attribute, index)) = setting
            && !selector.may_ask_about(attribute.name(), index.is_some())
            && step.write_attribute(candidate, &given, attribute, index)
        {
            progress.still_matching += 1;
            progress.changed += 1;
            return Some(());
        }
        // A node from the caller is itself the result, and can be judged only by the children too.
        let replaces = edit.0.iter().any(|it| matches!(it, Action::Replace(..)));
        let new = match setting {
            Some((attribute, None)) => Some(given.with_last_attribute(attribute)),
            _ if is_odd || (replaces && !needs_content) => None,
            _ => with_new_attributes(&given, &edit.0, self.sorted.as_ref(), rules),
        };
        if let Some(new) = new {
            progress.still_matching += usize::from(selector.admits(&new));
            if !Node::ptr_eq(&new, &given) {
                progress.changed += usize::from(!new.shallow_eq(&given));
                step.change_tag(candidate, &given, new, replaces);
            }
            return Some(());
        }
        let given = if needs_content { given } else { step.kept_node(candidate).unwrap_or(given) };
        let change = as_reshape(&edit.0).filter(|_| self.may_reshape && !is_odd);
        let made = change.and_then(|(it, is_tidy)| step.reshape(candidate, &given, it, is_tidy));
        progress.pending.push_back((progress.still_matching, Some(given), edit.into_owned()));
        progress.still_matching += 1;
        made
    }
}

/// The one change that `actions` make, and whether it is tidy.
fn as_reshape(actions: &[Action]) -> Option<(Reshape<'_>, bool)> {
    let mut changes = actions.iter().filter(|it| !matches!(it, Action::Tidy));
    let change = match changes.next().filter(|_| changes.next().is_none())? {
        Action::Remove => Reshape::Remove,
        Action::Unwrap => Reshape::Unwrap,
        Action::WrapMarkup(markup) => Reshape::Wrap(markup),
        Action::Insert(place, Content::Markup(markup)) => match place {
            Place::Before => Reshape::InsertBefore(markup),
            Place::Start => Reshape::InsertAtStart(markup),
            Place::End => Reshape::InsertAtEnd(markup),
            Place::After => Reshape::InsertAfter(markup),
        },
        _ => return None,
    };
    Some((change, actions.len() > 1))
}

/// The general way of making `edits` to some matches of `selector`.
fn replay(selector: Selector, edits: VecDeque<Pending>) -> Replay {
    Box::new(move |page| {
        let edits = edits
            .iter()
            .filter_map(|(_, node, edit)| Some((node.as_ref()?.address(), edit.clone())))
            .collect();
        let edited = page.rewrite_each(Some(&selector), edits, AddressSet::default(), None);
        edited.expect("nothing that can be refused is proved at a seam").0
    })
}

/// The changes that `actions` make; `None` unless they change only attributes, and may do so.
fn sorted(actions: &[Action], rules: MarkupRules) -> Option<AttributeEdits<'_>> {
    let is_of_attributes = |it: &Action| it.changes_attributes() || matches!(it, Action::Tidy);
    (actions.iter().all(is_of_attributes)
        && check_lone_or_several(actions, rules.syntax()).is_ok())
    .then_some(())?;
    AttributeEdits::of(actions, rules.syntax()).ok()
}

/// `element` after `actions`, which may be `known` already; `None` unless they change only its attributes,
/// and may do so.
fn with_new_attributes(
    element: &Node,
    actions: &[Action],
    known: Option<&AttributeEdits<'_>>,
    rules: MarkupRules,
) -> Option<Node> {
    let syntax = rules.syntax();
    // In a style sheet, URLs are content.
    let changes_content =
        |it: &Action| matches!(it, Action::ReplaceUrl { .. }) && element.tag() == Tag::Style;
    let new = match actions {
        [] => return Some(element.clone()),
        _ if syntax.is_some_and(|it| !is_self_contained(element, it)) => return None,
        _ if actions.iter().any(changes_content) => return None,
        [Action::Attribute(name, Update::Set(value), _)]
            if element.space() == Space::Html && syntax.is_none() =>
        {
            check_lone_or_several(actions, syntax).ok()?;
            element.with_attribute(name, value)
        }
        [only @ Action::Replace(new, _)]
            if only.changes_only_attributes_of(element) && syntax.is_none() =>
        {
            new.clone()
        }
        _ => match known {
            Some(known) => known.apply(element, element).ok()?,
            None => sorted(actions, rules)?.apply(element, element).ok()?,
        },
    };
    if Node::ptr_eq(&new, element) {
        return Some(new);
    }
    let differs_harmlessly = |one: &Node, other: &Node| {
        one.attributes()
            .all(|own| is_harmless(own, rules) || other.attributes().any(|it| it == own))
    };
    let is_few = |node: &Node| node.attributes().len() <= FEW_ATTRIBUTES;
    let is_safe = rules.dialect().is_standard()
        || (is_few(element)
            && is_few(&new)
            && differs_harmlessly(&new, element)
            && differs_harmlessly(element, &new));
    (is_safe && check_own_markup(&new, rules).is_ok()).then_some(new)
}

/// Whether the edits of a template's `element` depend on nothing else in the page. They do if a compiler
/// looks at it, or if it has a spread.
fn is_self_contained(element: &Node, syntax: Syntax) -> bool {
    !syntax.is_case_sensitive()
        && element.attributes().all(|own| (syntax.language().binding)(own.name()).is_none())
}

/// Whether `attribute` can come or go with no check on the rest of the page. In a lenient tree a value
/// is written unescaped, and could end a `noscript` around it.
#[inline]
fn is_harmless(attribute: Attribute<'_>, rules: MarkupRules) -> bool {
    rules.dialect().is_standard()
        || match rules.syntax() {
            Some(syntax) => is_inert(attribute, syntax),
            None => !attribute.value().unwrap_or_default().contains('<'),
        }
}
