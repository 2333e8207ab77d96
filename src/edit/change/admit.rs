//! Checks that the nodes which an edit adds can be written by the rules of the page that they join,
//! and gives them the form that a parser would. `perform.rs` calls [`admit`] on each node from a caller.

use std::convert::Infallible;

use super::children::{VersionBuilder, content_for, has_content, lacks_content};
use super::error::Refusal;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{
    AddressSet, Category, Dialect, Draft, Node, Rewriter, Visit, occurrence_changes, run_total,
};

/// `node` as it may join the page, in place of `old` if there is one. Only what it does not share
/// with `old` is looked at.
pub(super) fn admit(
    node: Node,
    old: Option<&Node>,
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    if node.is_text() {
        return Ok(node);
    }
    node.check_size().map_err(Refusal::Limit)?;
    let dialect = builder.dialect;
    let mut added = occurrence_changes(old, Some(&node));
    added.retain(|(_, count)| *count > 0);
    let mut is_normal = true;
    for &(new, _) in &added {
        if new.stored_children().any(|child| child.category() == Category::TemplateContent) {
            check_template(new)?;
        }
        if !new.is_group() {
            check_own_markup(new, builder.rules)?;
            check_children(new, old.filter(|_| Node::ptr_eq(new, &node)), builder.rules)?;
        }
        // A lone empty text is left alone, since the lenient parser gives an empty `script` one.
        is_normal &= !(lacks_content(new, dialect)
            || (new.stored_children().len() > 1 && new.has_unjoined_text()));
    }
    if is_normal {
        return Ok(node);
    }
    let mut normalizer =
        Normalizer { added: added.iter().map(|(new, _)| new.address()).collect(), dialect };
    // The page's dialect decides how deep the rewrite reaches, and not the node's own.
    let root = builder.derivations.derive(node.with_dialect(dialect), &node);
    Ok(run_total(&root, &mut normalizer, &mut builder.derivations))
}

/// Makes added nodes as a parser would: adjacent text is joined, and a template has its content.
struct Normalizer {
    added: AddressSet,
    dialect: Dialect,
}

impl Rewriter for Normalizer {
    type Error = Infallible;
    const KEEPS_AT_CAP: bool = true;

    fn enter(&mut self, node: &Node) -> Visit {
        if self.added.contains(&node.address()) { Visit::Descend } else { Visit::Keep }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        if draft.part_count() > 1 {
            draft.join_text();
        }
        let node = draft.build();
        if lacks_content(node, self.dialect) {
            let template = node.with_children([content_for(node, self.dialect)]);
            draft.replace(template);
        }
        Ok(())
    }
}

/// Checks that `parent`, which has or had a template's content, is a template with that alone.
pub(super) fn check_template(parent: &Node) -> Result<(), Refusal> {
    if parent.html_tag() == Tag::Template && parent.children().len() == 1 && has_content(parent) {
        return Ok(());
    }
    Err(Refusal::Unwritable("a template's content must be the only child of a <template>".into()))
}

pub(super) fn check_own_markup(node: &Node, rules: MarkupRules) -> Result<(), Refusal> {
    let is_foreign_to_dialect = match node.category() {
        Category::ProcessingInstruction => !rules.dialect().is_standard(),
        Category::Code => rules.syntax().is_none(),
        _ => false,
    };
    // A browser ends a doctype at a `>` even between quotes.
    let ends_early = node.as_doctype().is_some_and(|doctype| {
        doctype.public_id().into_iter().chain(doctype.system_id()).any(|id| id.contains('>'))
    });
    let reason = if let Some(name) = node.name().filter(|name| !rules.is_tag_name(name)) {
        format!("{name:?} is not a valid element name")
    } else if let Some(attribute) =
        node.attributes().find(|attribute| !rules.is_attribute_name(attribute.name()))
    {
        format!("{:?} is not a valid attribute name", attribute.name())
    } else if !rules.is_writable_leaf(node) || is_foreign_to_dialect || ends_early {
        format!("{node:?} would not be read back as that one node")
    } else {
        return Ok(());
    };
    Err(Refusal::Unwritable(reason))
}

/// Checks that `parent` can hold its children, unless `old` held the same ones in the same way.
pub(super) fn check_children(
    parent: &Node,
    old: Option<&Node>,
    rules: MarkupRules,
) -> Result<(), Refusal> {
    let (children, name) = (parent.children(), parent.name().unwrap_or_default());
    if children.is_empty() || !(rules.is_void(parent) || rules.holds_only_text(parent)) {
        return Ok(());
    }
    let addresses = |node: &Node| node.children().iter().map(Node::address).collect::<Vec<_>>();
    if old.is_some_and(|old| old.tag() == parent.tag() && addresses(old) == addresses(parent)) {
        return Ok(());
    }

    let text: Option<String> =
        children.iter().map(|it| it.as_text().or(it.as_code().map(|_| " "))).collect();
    let reason = match text {
        _ if rules.is_void(parent) => format!("<{name}> is a void element, and has no children"),
        None if parent.tag() == Tag::Plaintext => return Ok(()),
        None => format!("<{name}> holds only text"),
        Some(text) if rules.is_raw(parent) && parent.tag() != Tag::Plaintext => {
            // A browser will read the page whichever parser made it, and its rules are the stricter.
            let browser = MarkupRules::of(Dialect::Standard);
            if rules.ends_early(parent, &text) || browser.ends_early(parent, &text) {
                format!("the text holds `</{name}`, which would end the <{name}>")
            } else if !browser.ends_early(parent, &format!("{text}</{name}>")) {
                format!("the text leaves `<!--<{name}` open, so the <{name}> would never end")
            } else {
                return Ok(());
            }
        }
        Some(_) => return Ok(()),
    };
    Err(Refusal::Unwritable(reason))
}
