//! Rewrites a page whose tree has not been built, by building only the matches.
//!
//! That works for as long as the handler changes attributes, removes, wraps or unwraps its match or
//! inserts markup, and each such edit can be proved where it stands. At the first other edit, or one
//! that is refused, the changes of attributes become a version, and a [`Plan`] on that takes over.

use std::collections::VecDeque;

use super::action::{Action, Content, Update};
use super::admit::{check_children, check_own_markup};
use super::attributes::AttributeEdits;
use super::conflicts::check_lone_or_several;
use super::error::Refusal;
use super::perform::Handler;
use super::plain_attribute::PlainAttribute;
use super::plan::Plan;
use super::template::odd_tags::odd_attribute;
use super::{Edit, EditError, Place};
use crate::Html;
use crate::html::noscript::parse_content;
use crate::html::{Replay, Reshape};
use crate::render::MarkupRules;
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{AddressSet, Node, Space};

/// How far a rewrite has come.
#[derive(Default)]
struct Progress {
    changed: usize,
    /// How many of the matches that the handler has seen still match, and so will be met by a plan.
    still_matching: usize,
    /// The edits of those that have yet to be made in a tree, each with its place among them.
    pending: VecDeque<(usize, Node, Edit)>,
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
        handler: Handler<'_>,
        counts: bool,
    ) -> Result<(Html, usize), EditError> {
        let mut progress = Progress::default();
        let page = self.rewrite_drafts(selector, handler, &mut progress, true)?;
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
                _ => handler(node),
            }
        }))?;
        Ok((html, plan.changed_matches.unwrap_or_default()))
    }

    /// Does what can be done with no tree. Only attributes are changed unless it `may_reshape`.
    fn rewrite_drafts(
        &self,
        selector: &Selector,
        handler: Handler<'_>,
        progress: &mut Progress,
        may_reshape: bool,
    ) -> Result<Html, EditError> {
        let Some((mut step, candidates)) = self.begin_step(selector) else {
            progress.is_unfinished = true;
            return Ok(self.clone());
        };
        let (rules, mut plain) = (MarkupRules::of(self.dialect()), PlainAttribute::default());
        for candidate in candidates {
            if step.has_reshaped_in(&candidate) {
                progress.is_unfinished = true;
                break;
            }
            let before = step.node_before(&candidate);
            let mut given = step.with_changed_children(&before);
            if let Some(content) = candidate.markup_in(&before).and_then(parse_content) {
                let refuse =
                    |refusal: Refusal| refusal.at(self.path_of(&before).unwrap_or_default());
                let edited = content.rewrite_drafts(selector, handler, progress, false)?;
                if progress.is_unfinished {
                    progress.noscript = Some((before, edited));
                    break;
                }
                let text = edited
                    .to_source()
                    .map_err(|it| refuse(Refusal::in_noscript(it.to_string())))?;
                if candidate.markup_in(&before) != Some(&text) {
                    given = before.with_children([Node::text(&text)]);
                    check_children(&given, None, rules).map_err(refuse)?;
                    step.change_markup(&candidate, &before, given.clone(), text);
                }
            }
            if !selector.admits(&before) {
                continue;
            }
            let edit = handler(&given);
            let is_odd = self.may_have_unknown_code() && odd_attribute(self, &before).is_some();
            let new = plain
                .add(&given, &edit.0, rules)
                .or_else(|| with_new_attributes(&given, &edit.0, rules));
            let Some(new) = new.filter(|_| !is_odd) else {
                let change = as_reshape(&edit.0).filter(|_| may_reshape && !is_odd);
                progress.is_unfinished = change
                    .and_then(|(it, is_tidy)| step.reshape(&candidate, &given, it, is_tidy))
                    .is_none();
                progress.pending.push_back((progress.still_matching, given, edit));
                progress.still_matching += 1;
                match progress.is_unfinished {
                    true => break,
                    false => continue,
                }
            };
            progress.still_matching += usize::from(selector.admits(&new));
            if !Node::ptr_eq(&new, &given) {
                progress.changed += usize::from(!new.shallow_eq(&given));
                step.change_tag(candidate, &before, new);
            }
        }
        if progress.is_unfinished || !may_reshape || progress.pending.is_empty() {
            return Ok(step.finish(self, None));
        }
        progress.changed += progress.pending.len();
        Ok(step.finish(self, Some(replay(selector.clone(), std::mem::take(&mut progress.pending)))))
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
fn replay(selector: Selector, edits: VecDeque<(usize, Node, Edit)>) -> Replay {
    Box::new(move |page| {
        let edits = edits.iter().map(|(_, node, edit)| (node.address(), edit.clone())).collect();
        let edited = page.rewrite_each(Some(&selector), edits, AddressSet::default(), None);
        edited.expect("nothing that can be refused is proved at a seam").0
    })
}

/// `element` after `actions`; `None` unless they change only its attributes, and may do so.
fn with_new_attributes(element: &Node, actions: &[Action], rules: MarkupRules) -> Option<Node> {
    check_lone_or_several(actions, None).ok()?;
    let is_of_attributes = |action: &Action| match action {
        // In a style sheet, URLs are content.
        Action::ReplaceUrl { .. } => element.tag() != Tag::Style,
        _ => matches!(action, Action::Attribute(..) | Action::Tidy),
    };
    let new = match actions {
        [] => return Some(element.clone()),
        [Action::Attribute(name, Update::Set(value), _)] if element.space() == Space::Html => {
            element.with_attribute(name, value)
        }
        [only @ Action::Replace(new, _)] if only.changes_only_attributes_of(element) => new.clone(),
        _ if actions.iter().all(is_of_attributes) => {
            AttributeEdits::of(actions, None).ok()?.apply_to_values(element, None).ok()?
        }
        _ => return None,
    };
    (Node::ptr_eq(&new, element) || check_own_markup(&new, rules).is_ok()).then_some(new)
}
