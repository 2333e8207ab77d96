//! Logic that is written on elements and not between them: `v-if`, `*ngFor`, slots.
//!
//! Unwrapping must not lose it, wrapping must not come between a slot and its component, and nothing
//! may come between a `v-if` and its `v-else`.

use ahash::AHashSet;

use super::TemplateGuard;
use super::blocks::quoted;
use crate::edit::change::Place;
use crate::edit::change::action::Action;
use crate::edit::change::children::VersionBuilder;
use crate::edit::change::error::Refusal;
use crate::edit::change::plan::{Outcome, ROOT, Target};
use crate::html::Html;
use crate::syntax::Syntax;
use crate::syntax::languages::Logic;
use crate::tree::{Attribute, AttributeBuf, Node, Path, Walk};

impl TemplateGuard<'_> {
    pub(super) fn check_logic(&self, target: &Target<'_>) -> Result<(), Refusal> {
        let (node, language) = (target.node, self.syntax.language());
        let Some(name) = node.name() else { return Ok(()) };
        let with = |node: &Node, wanted: Option<Logic>| {
            let has_it =
                |own: &&str| (language.logic)(own).is_some_and(|it| wanted.is_none_or(|w| w == it));
            node.attributes().map(Attribute::name).find(has_it).map(|own| format!("`{own}`"))
        };
        let as_slot = |node: &Node| {
            let fixed = node.name().filter(|name| (language.is_fixed_element)(name));
            fixed.map(|name| format!("<{name}>")).or_else(|| with(node, Some(Logic::Slot)))
        };
        let is_template = self.syntax == Syntax::Vue && name == "template";
        let is_outermost = is_template && target.parent == ROOT;
        for action in &target.actions {
            // These would act once, and whatever the condition, where the output has the element
            // any number of times.
            let is_outside = |repeater: &String| match action {
                Action::ReplaceMarkup(markup) => !markup.contains(repeater.trim_matches('`')),
                Action::Insert(Place::Before | Place::After, _) => language.group != Some(name),
                _ => false,
            };
            if let Some(repeater) = with(node, Some(Logic::Repeats)).filter(is_outside) {
                let group = language.group.unwrap_or_default();
                return Err(Refusal::CutsCode(format!(
                    "the new markup would be outside the {repeater}; first wrap the element in a <{group}>, which takes that over"
                )));
            }
            let lost = match action {
                Action::Unwrap | Action::Wrap(..) | Action::WrapMarkup(_) | Action::Rename(_)
                    if is_outermost && with(node, None).is_none() =>
                {
                    Some("the component's <template>".into())
                }
                Action::Unwrap => (node.attributes().map(Attribute::name))
                    .find(|own| {
                        (language.logic)(own).is_some() && !stays_on_group(node, own, self.syntax)
                    })
                    .map(|own| format!("`{own}`"))
                    .or_else(|| as_slot(node))
                    .or_else(|| node.children().iter().find_map(as_slot))
                    .or_else(|| self.snippet_in(node)),
                // On a component, `v-slot` is about its own content.
                Action::Wrap(..) | Action::WrapMarkup(_) => as_slot(node)
                    .filter(|it| is_template || !(it.starts_with("`#") || it.starts_with("`v-"))),
                Action::Rename(_) if is_template || (language.is_fixed_element)(name) => {
                    as_slot(node)
                }
                Action::SetText(..)
                | Action::SetMarkup(_)
                | Action::Insert(Place::Start | Place::End, _) => {
                    with(node, Some(Logic::Content)).map(|own| format!("content beside {own}"))
                }
                Action::Rename(new) if self.syntax == Syntax::Blade => {
                    let odd = node.attributes().map(Attribute::name).find(|own| {
                        new.starts_with("x-") && self.syntax.is_block_tag(own)
                            || self.syntax.binds_otherwise(own, [name, new])
                    });
                    odd.map(|code| format!("`{code}` in a component's tag, or out of one,"))
                }
                Action::MoveTo(place, path) => self.scope_left(node, *place, path),
                _ => None,
            };
            if let Some(lost) = lost {
                return Err(Refusal::CutsCode(format!("{lost} would not work")));
            }
        }
        Ok(())
    }

    /// A `{#snippet}` among the children of a Svelte component, to which it is passed.
    fn snippet_in(&self, node: &Node) -> Option<String> {
        let is_component = self.syntax == Syntax::Svelte && !self.syntax.is_html_name(node.name()?);
        let mut code = node.children().iter().filter_map(Node::as_code);
        code.find(|it| is_component && it.starts_with("{#snippet")).map(quoted)
    }
}

/// Whether the `attribute` of `node` can outlive its unwrapping, on an element that prints nothing.
fn stays_on_group(node: &Node, attribute: &str, syntax: Syntax) -> bool {
    let language = syntax.language();
    language.group.is_some_and(|group| !node.has_name(group))
        && matches!((language.logic)(attribute), Some(Logic::Repeats | Logic::Translates))
}

fn is_key(attribute: &str, syntax: Syntax) -> bool {
    syntax == Syntax::Vue && syntax.bound_attribute(attribute).unwrap_or(attribute) == "key"
}

/// What is left of `node` when it is unwrapped, if it has logic that must stay: `<b v-if="a">c</b>`
/// leaves `<template v-if="a">c</template>`.
pub(in crate::edit) fn as_group(node: &Node, syntax: Option<Syntax>) -> Option<Node> {
    let syntax = syntax?;
    let stays = |own: &Attribute<'_>| stays_on_group(node, own.name(), syntax);
    let group = syntax.language().group.filter(|_| node.attributes().any(|own| stays(&own)))?;
    let kept = node.attributes().filter(|own| stays(own) || is_key(own.name(), syntax));
    Some(node.with_attributes(kept).with_name(group))
}

/// If `node` is about to be wrapped, takes off the attributes that repeat it or make it conditional.
/// They go [on the wrapper](with_lifted), so that there is one wrapper for each time it is shown.
pub(in crate::edit::change) fn lift(
    node: Node,
    actions: &[Action],
    builder: &mut VersionBuilder,
) -> (Node, Vec<AttributeBuf>) {
    let is_wrapped =
        actions.iter().any(|it| matches!(it, Action::Wrap(..) | Action::WrapMarkup(_)));
    // A `template` with no such attribute would become an element of the page.
    let Some(syntax) = builder.rules.syntax().filter(|_| is_wrapped && !node.has_name("template"))
    else {
        return (node, Vec::new());
    };
    let repeats =
        |own: &Attribute<'_>| (syntax.language().logic)(own.name()) == Some(Logic::Repeats);
    if !node.attributes().any(|own| repeats(&own)) {
        return (node, Vec::new());
    }
    let (lifted, kept): (Vec<_>, Vec<_>) =
        node.attributes().partition(|own| repeats(own) || is_key(own.name(), syntax));
    let lifted = lifted.into_iter().map(AttributeBuf::from).collect();
    (builder.derivations.derive(node.with_attributes(kept), &node), lifted)
}

/// `outcome`, a wrapper, with the attributes that were [lifted](lift) off its content.
pub(in crate::edit::change) fn with_lifted(
    outcome: Outcome,
    lifted: Vec<AttributeBuf>,
    builder: &mut VersionBuilder,
) -> Result<Outcome, Refusal> {
    let (Outcome::One(wrapper), Some(first), Some(syntax)) =
        (&outcome, lifted.first(), builder.rules.syntax())
    else {
        return Ok(outcome);
    };
    if wrapper.attributes().any(|own| (syntax.language().logic)(own.name()) == Some(Logic::Repeats))
    {
        let reason = format!("`{}` must move to the wrapper, which has its own", first.name());
        return Err(Refusal::CutsCode(reason));
    }
    let all = wrapper.attributes().map(AttributeBuf::from).chain(lifted);
    Ok(Outcome::One(builder.derivations.derive(wrapper.with_attributes(all), wrapper)))
}

/// Checks that each `v-else` of `new` follows the conditions that it did in `old`. Without the second
/// of `v-if="a"`, `v-if="b"` and `v-else`, the last would be the other branch of `a`. The path is one
/// of `new`.
pub(super) fn check_chains(old: &Node, new: &Node) -> Result<(), (Path, Refusal)> {
    let (before, after) = (later_branches(old), later_branches(new));
    let known: AHashSet<_> = before.iter().map(|it| [condition(it.0), it.1]).collect();
    let conditions: AHashSet<_> = Walk::uncapped(old).filter_map(condition).collect();
    let stranded = before.iter().filter(|it| it.1.is_none()).count();
    // A condition that `old` lacks was itself edited.
    let has_moved = |pair: [Option<&str>; 2]| {
        pair[1].is_some()
            && !known.contains(&pair)
            && pair.iter().flatten().all(|it| conditions.contains(it))
    };
    let parted = after.iter().filter(|it| it.1.is_none()).nth(stranded);
    match parted.or_else(|| after.iter().find(|it| has_moved([condition(it.0), it.1]))) {
        None => Ok(()),
        Some((branch, _)) => {
            let name = branch.name().unwrap_or_default();
            let reason = format!("it would part a <{name}> with `v-else` from its `v-if`");
            Err((new.path_of(branch).unwrap_or_default(), Refusal::CutsCode(reason)))
        }
    }
}

/// Whether `new`, which was made from `old`, fails [`check_chains`].
pub(crate) fn parts_branches(old: &Html, new: &Html) -> bool {
    old.syntax() == Some(Syntax::Vue) && check_chains(old.document(), new.document()).is_err()
}

fn condition(node: &Node) -> Option<&str> {
    node.attribute("v-if").or(node.attribute("v-else-if"))
}

/// The elements with `v-else` or `v-else-if`, each with the condition of the one before it, if any.
fn later_branches(root: &Node) -> Vec<(&Node, Option<&str>)> {
    let mut branches = Vec::new();
    for parent in Walk::uncapped(root) {
        let mut follows = None;
        for child in parent.children() {
            if child.as_comment().is_some()
                || child.as_text().is_some_and(|it| it.trim().is_empty())
            {
                continue;
            } else if child.has_attribute("v-else-if") || child.has_attribute("v-else") {
                branches.push((child, follows));
            }
            follows = condition(child);
        }
    }
    branches
}
