//! What the compilers of Vue and Svelte allow only on some elements, or in some places.

use super::blocks::quoted;
use crate::syntax::{Syntax, Tag, TagSet};
use crate::tree::Node;

/// The elements whose value can be bound both ways.
const CONTROLS: TagSet = TagSet::named(&["input", "select", "textarea"]);

/// Whether `element` may be a component, and not an element of HTML.
pub(super) fn is_component(element: &Node, syntax: Syntax) -> bool {
    element.tag() == Tag::Other
        || element.has_attribute("is")
        || element.name().is_some_and(|name| !syntax.is_html_name(name))
}

fn takes_no<'a>(element: &'a Node, name: &str) -> (&'a Node, String) {
    (element, format!("a <{}> takes no `{name}`", element.name().unwrap_or_default()))
}

/// The children of `parent` that Vue's compiler does not allow as they are.
pub(super) fn misplaced_in_vue(parent: &Node) -> Vec<(&Node, String)> {
    let misplaced = |child| {
        let is_misfit = |name: &&str| match name.starts_with('#') || name.starts_with("v-slot") {
            true => !(Node::has_name(child, "template") && is_component(parent, Syntax::Vue)),
            false => name.starts_with("v-model") && !CONTROLS.contains(child.tag()),
        };
        let name = child.attributes().map(|it| it.name()).find(is_misfit)?;
        Some(match child.has_name("template") {
            true => (child, format!("`{name}` must be right inside a component")),
            false => takes_no(child, name),
        })
    };
    parent
        .children()
        .iter()
        .filter(|it| !is_component(it, Syntax::Vue))
        .filter_map(misplaced)
        .collect()
}

/// The children of `parent` that Svelte's compiler does not allow where they stand.
pub(super) fn misplaced_in_svelte(parent: &Node) -> Vec<(&Node, String)> {
    let is_blank = |node: &&Node| {
        node.as_comment().is_some() || node.as_text().is_some_and(|it| it.trim().is_empty())
    };
    let children: Vec<&Node> = parent.children().iter().filter(|it| !is_blank(it)).collect();
    let is_html = parent
        .name()
        .is_none_or(|name| Syntax::Svelte.is_html_name(name) && !name.contains([':', '.']));
    let (mut found, mut depth) = (Vec::new(), 0usize);
    for (at, child) in children.iter().enumerate() {
        let code = child.as_code().unwrap_or_default();
        depth = (depth + usize::from(code.starts_with("{#")))
            .saturating_sub(code.starts_with("{/").into());
        if code.starts_with("{@const") && depth == 0 && is_html && !parent.has_attribute("slot") {
            found.push((*child, format!("{} would be outside any block", quoted(code))));
        }
        let is_own_component = child
            .name()
            .is_some_and(|name| name.starts_with(char::is_uppercase) || name.contains('.'));
        let directive = child.attributes().map(|it| it.name()).find(|name| {
            ["class:", "style:", "use:", "transition:", "in:", "out:", "animate:"]
                .iter()
                .any(|it| name.starts_with(it))
        });
        found.extend(
            directive
                .filter(|_| is_own_component)
                .map(|it| (*child, format!("a component takes no `{it}`"))),
        );
        let mut names = child.attributes().map(|it| it.name());
        let needs_other_element = |name: &&str| match *name {
            "bind:value" | "bind:checked" | "bind:group" | "bind:files" => {
                !CONTROLS.contains(child.tag())
            }
            name => name.starts_with("let:") && !child.has_attribute("slot"),
        };
        let misfit =
            names.find(needs_other_element).filter(|_| !is_component(child, Syntax::Svelte));
        found.extend(misfit.map(|name| takes_no(child, name)));
        if child.has_attribute("slot")
            && parent.is_element()
            && !is_component(parent, Syntax::Svelte)
        {
            found.push((*child, "an element with `slot` must be right inside a component".into()));
        }
        let is_alone = [at.wrapping_sub(1), at + 1]
            .iter()
            .all(|&at| children.get(at).is_some_and(|it| it.as_code().is_some()));
        if !is_alone && child.attributes().any(|it| it.name().starts_with("animate:")) {
            found.push((*child, "an element with `animate:` must be alone in its block".into()));
        }
    }
    found
}
