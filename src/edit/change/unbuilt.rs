//! Rewrites a page whose tree has not been built, by building only the matches.
//!
//! That works for as long as the handler changes only attributes. At the first other edit, or one that
//! is refused, what has been done becomes a version, and a [`Plan`] on that takes over.

use super::action::{Action, Update};
use super::admit::{check_children, check_own_markup};
use super::attributes::AttributeEdits;
use super::conflicts::check_lone_or_several;
use super::error::Refusal;
use super::perform::Handler;
use super::plan::Plan;
use super::template::odd_tags::odd_attribute;
use super::{Edit, EditError};
use crate::Html;
use crate::html::noscript::parse_content;
use crate::render::MarkupRules;
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{Node, Space};

/// How far a rewrite has come.
#[derive(Default)]
struct Progress {
    changed: usize,
    /// How many of the finished matches still match, and so must be passed over by a plan.
    still_matching: usize,
    /// Whether matches are left that need a plan.
    is_unfinished: bool,
    /// What the handler gave for the first of them, if it has been asked.
    pending: Option<Edit>,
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
        let page = self.rewrite_attributes(selector, handler, &mut progress)?;
        let Progress { changed, mut still_matching, mut pending, noscript, is_unfinished } =
            progress;
        if !is_unfinished {
            return Ok((page, changed));
        }
        page.document().check_size()?;
        let mut plan = Plan::new(&page);
        plan.changed_matches = counts.then_some(changed);
        plan.add_matches(selector, noscript.as_ref())?;
        // A plan meets its matches in the same order.
        let html = plan.perform(Some(&mut |node| match still_matching.checked_sub(1) {
            Some(left) => {
                still_matching = left;
                Edit::default()
            }
            None => pending.take().unwrap_or_else(|| handler(node)),
        }))?;
        Ok((html, plan.changed_matches.unwrap_or_default()))
    }

    fn rewrite_attributes(
        &self,
        selector: &Selector,
        handler: Handler<'_>,
        progress: &mut Progress,
    ) -> Result<Html, EditError> {
        let Some((mut step, candidates)) = self.begin_step(selector) else {
            progress.is_unfinished = true;
            return Ok(self.clone());
        };
        let rules = MarkupRules::of(self.dialect());
        for candidate in candidates {
            let before = step.node_before(&candidate);
            let mut given = step.with_changed_children(&before);
            if let Some(content) = candidate.markup_in(&before).and_then(parse_content) {
                let refuse =
                    |refusal: Refusal| refusal.at(self.path_of(&before).unwrap_or_default());
                let edited = content.rewrite_attributes(selector, handler, progress)?;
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
            let Some(new) = with_new_attributes(&given, &edit.0, rules).filter(|_| !is_odd) else {
                (progress.is_unfinished, progress.pending) = (true, Some(edit));
                break;
            };
            progress.still_matching += usize::from(selector.admits(&new));
            if !Node::ptr_eq(&new, &given) {
                progress.changed += usize::from(!new.shallow_eq(&given));
                step.change_tag(candidate, &before, new);
            }
        }
        Ok(step.finish(self))
    }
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
