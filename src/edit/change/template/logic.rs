//! Logic that is written on elements and not between them: `v-if`, `*ngFor`, slots.
//!
//! Unwrapping must not lose it, wrapping must not come between a slot and its component, and nothing
//! may come between a `v-if` and its `v-else`. Angular's `#name` must stay while code uses that name.

use ahash::AHashSet;

use super::TemplateGuard;
use crate::edit::change::Place;
use crate::edit::change::action::Action;
use crate::edit::change::children::VersionBuilder;
use crate::edit::change::error::Refusal;
use crate::edit::change::plan::{Outcome, ROOT, Target};
use crate::syntax::Syntax;
use crate::syntax::languages::Logic;
use crate::syntax::template::{Context, Lexicon, in_context, tokens};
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
            let lost = match action {
                Action::Unwrap | Action::Wrap(..) | Action::WrapMarkup(_) | Action::Rename(_)
                    if is_outermost && with(node, None).is_none() =>
                {
                    Some("the component's <template>".into())
                }
                Action::Unwrap => with(node, None)
                    .or_else(|| as_slot(node))
                    .or_else(|| node.children().iter().find_map(as_slot)),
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
                Action::Rename(new) if self.syntax == Syntax::Blade && new.starts_with("x-") => {
                    let mut names = node.attributes().map(Attribute::name);
                    let block = names.find(|name| self.syntax.is_block_tag(name));
                    block.map(|code| format!("`{code}` in a component's tag"))
                }
                _ => None,
            };
            if let Some(lost) = lost {
                return Err(Refusal::CutsCode(format!("{lost} would not work")));
            }
        }
        Ok(())
    }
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
    let is_key =
        |name| syntax == Syntax::Vue && syntax.bound_attribute(name).unwrap_or(name) == "key";
    let (lifted, kept): (Vec<_>, Vec<_>) =
        node.attributes().partition(|own| repeats(own) || is_key(own.name()));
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

/// Checks that `new` has no more stranded `v-else`s than `old`. The path is one of `new`.
pub(super) fn check_chains(old: &Node, new: &Node) -> Result<(), (Path, Refusal)> {
    let stranded = stranded_branches(new);
    match stranded.get(stranded_branches(old).len()) {
        None => Ok(()),
        Some(branch) => {
            let name = branch.name().unwrap_or_default();
            let reason = format!("it would part a <{name}> with `v-else` from its `v-if`");
            Err((new.path_of(branch).unwrap_or_default(), Refusal::CutsCode(reason)))
        }
    }
}

/// The elements with `v-else` or `v-else-if` that do not follow one with `v-if` or `v-else-if`.
fn stranded_branches(root: &Node) -> Vec<&Node> {
    let mut stranded = Vec::new();
    for parent in Walk::uncapped(root) {
        let mut follows_condition = false;
        for child in parent.children() {
            if child.as_comment().is_some()
                || child.as_text().is_some_and(|it| it.trim().is_empty())
            {
                continue;
            }
            let is_else_if = child.has_attribute("v-else-if");
            if (is_else_if || child.has_attribute("v-else")) && !follows_condition {
                stranded.push(child);
            }
            follows_condition = is_else_if || child.has_attribute("v-if");
        }
    }
    stranded
}

/// Checks that no code in `new` uses the name of an Angular `#reference` that only `old` has, which
/// the compiler would look for on the component. The path is one of `new`.
pub(super) fn check_references(old: &Node, new: &Node) -> Result<(), (Path, Refusal)> {
    fn references(root: &Node) -> AHashSet<&str> {
        let attributes = Walk::uncapped(root).flat_map(Node::attributes);
        attributes.filter_map(|it| it.name().strip_prefix('#')).collect()
    }
    let lost = &references(old) - &references(new);
    for node in Walk::uncapped(new).take_while(|_| !lost.is_empty()) {
        let in_tag = node.attributes().filter(|it| !it.name().starts_with('#')).flat_map(|it| {
            let value = it.value().unwrap_or_default();
            match Syntax::Angular.is_directive(it.name()) {
                true => vec![value],
                false => {
                    Syntax::Angular.code_in(value, Context::Tag).map(|at| &value[at]).collect()
                }
            }
        });
        for code in in_tag.chain(node.as_code()) {
            let all = tokens(code, Lexicon::Expression);
            // `a.name` and `{ name: a }` are other things of the same name.
            let used = in_context(&all).find(|&[before, own, after]| {
                let is_key = matches!(before, "{" | ",") && after == ":";
                lost.contains(own) && !matches!(before, "." | "$") && after != "$" && !is_key
            });
            if let Some([_, name, _]) = used {
                let reason = format!("`#{name}` would be gone, while code still uses it");
                return Err((new.path_of(node).unwrap_or_default(), Refusal::CutsCode(reason)));
            }
        }
    }
    Ok(())
}
