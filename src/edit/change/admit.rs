//! Checking that what an edit adds can be written, by the rules of the page that it joins.

use std::convert::Infallible;

use super::error::Fault;
use crate::render::Syntax;
use crate::syntax::Tag;
use crate::tree::{
    AddressSet, Derivations, Dialect, Draft, Node, Rewriter, Shape, Visit, census, is_ragged,
    run_total,
};

/// `node` as it may join a page of `dialect`, in place of `old` if there is one. Only what it does
/// not share with `old` is looked at.
pub(super) fn admit(
    node: Node,
    old: Option<&Node>,
    dialect: Dialect,
    derivations: &mut Derivations,
) -> Result<Node, Fault> {
    if node.is_text() {
        return Ok(node);
    }
    node.check_size()?;
    let mut added = census(old, Some(&node));
    added.retain(|(_, count)| *count > 0);
    for (new, _) in added.iter().filter(|(new, _)| new.shape() != Shape::Chunk) {
        let old = old.filter(|_| Node::ptr_eq(new, &node));
        check_own_markup(new, dialect)?;
        check_children(new, old, dialect)?;
    }
    // A lone empty text is left alone, since the lenient parser gives an empty `script` one.
    if !added.iter().map(|(new, _)| new.child_slots()).any(|row| row.len() > 1 && is_ragged(row)) {
        return Ok(node);
    }
    let mut joiner = Joiner(added.iter().map(|(new, _)| new.address()).collect());
    Ok(run_total(&node, &mut joiner, derivations))
}

/// Joins the adjacent text in a set of nodes.
struct Joiner(AddressSet);

impl Rewriter for Joiner {
    type Error = Infallible;

    fn enter(&mut self, node: &Node) -> Visit {
        if self.0.contains(&node.address()) { Visit::Descend } else { Visit::Keep }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        if draft.parts().len() > 1 {
            draft.join_text();
        }
        draft.keep();
        Ok(())
    }
}

pub(super) fn check_own_markup(node: &Node, dialect: Dialect) -> Result<(), Fault> {
    let syntax = Syntax::of(dialect);
    let is_foreign_to_dialect =
        !dialect.is_standard() && node.shape() == Shape::ProcessingInstruction;
    let reason = if let Some(name) = node.name().filter(|name| !syntax.is_tag_name(name)) {
        format!("{name:?} is not a valid element name")
    } else if let Some(attribute) =
        node.attributes().find(|attribute| !syntax.is_attribute_name(attribute.name()))
    {
        format!("{:?} is not a valid attribute name", attribute.name())
    } else if !syntax.is_writable_leaf(node) || is_foreign_to_dialect {
        format!("{node:?} would not be read back as that one node")
    } else {
        return Ok(());
    };
    Err(Fault::Unwritable(reason))
}

/// Checks that `parent` can hold its children, unless `old` held the same ones in the same way.
pub(super) fn check_children(
    parent: &Node,
    old: Option<&Node>,
    dialect: Dialect,
) -> Result<(), Fault> {
    let syntax = Syntax::of(dialect);
    let (children, name) = (parent.children(), parent.name().unwrap_or_default());
    if children.is_empty() || !(syntax.is_void(parent) || syntax.holds_only_text(parent)) {
        return Ok(());
    }
    let addresses = |node: &Node| node.children().iter().map(Node::address).collect::<Vec<_>>();
    if old.is_some_and(|old| old.tag() == parent.tag() && addresses(old) == addresses(parent)) {
        return Ok(());
    }

    let text: Option<String> = children.iter().map(Node::as_text).collect();
    let reason = match text {
        _ if syntax.is_void(parent) => format!("<{name}> is a void element, and has no children"),
        None if parent.tag() == Tag::Plaintext => return Ok(()),
        None => format!("<{name}> holds only text"),
        Some(text) if syntax.is_raw(parent) && parent.tag() != Tag::Plaintext => {
            // A browser will read the page whichever parser made it, and its rules are the stricter.
            let browser = Syntax::of(Dialect::Standard);
            if syntax.ends_early(parent, &text) || browser.ends_early(parent, &text) {
                format!("the text holds `</{name}`, which would end the <{name}>")
            } else if !browser.ends_early(parent, &format!("{text}</{name}>")) {
                format!("the text leaves `<!--<{name}` open, so the <{name}> would never end")
            } else {
                return Ok(());
            }
        }
        Some(_) => return Ok(()),
    };
    Err(Fault::Unwritable(reason))
}
