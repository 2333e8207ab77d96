//! What an edit must respect in a template or XML, beyond what it does in HTML.
//!
//! `perform.rs` makes one [`TemplateGuard`] for such a page and shows it each change. The guard
//! refuses an edit that would part the tags of a block of code (`blocks`), that depends on an end
//! tag which the file does not settle (`extent`), that loses logic which is written on an element
//! (`logic`) or around it (`scopes`), or a name that code uses (`definitions`), or that changes what code does (`hazards`).
//! `attributes`, `bindings`, `classes` and
//! `placement` make an attribute edit mean in the template what it would in its output.

pub(super) mod attributes;
mod bindings;
mod blocks;
pub(super) mod classes;
mod components;
mod definitions;
mod extent;
mod hazards;
pub(super) mod leftovers;
pub(super) mod logic;
mod messages;
pub(super) mod odd_tags;
pub(super) mod placement;
pub(super) mod plain_text;
pub(super) mod ranges;
mod scopes;

use std::cell::{Cell, OnceCell};

use ahash::AHashSet;

use super::EditError;
use super::Place;
use super::action::Action;
use super::error::Refusal;
use super::plan::{Outcome, Target};
use crate::Html;
use crate::syntax::template::Context;
use crate::syntax::{MAX_DEPTH, Syntax, is_plain_name};
use crate::tree::{Attribute, Node, Path};

pub(super) struct TemplateGuard<'a> {
    page: &'a Html,
    syntax: Syntax,
    /// The names that some closing tag of the page has, such as `cache` for `{% endcache %}`.
    block_names: OnceCell<AHashSet<&'a str>>,
    scopes: OnceCell<scopes::Scopes<'a>>,
    /// Whether some change so far was to a node that defines a name.
    may_drop_definition: Cell<bool>,
    /// Whether some change so far did more than add attributes that are no code and hold none.
    pub(super) may_affect_code: Cell<bool>,
}

impl<'a> TemplateGuard<'a> {
    /// `None` for plain HTML.
    pub(super) fn of(page: &'a Html) -> Option<TemplateGuard<'a>> {
        Some(TemplateGuard {
            page,
            syntax: page.syntax()?,
            block_names: OnceCell::new(),
            scopes: OnceCell::new(),
            may_drop_definition: Cell::new(false),
            may_affect_code: Cell::new(false),
        })
    }

    /// Refuses a page with elements past the depth cap. They are kept as code, so a selector would
    /// miss them and the edit would be done in part.
    pub(super) fn check_depth(&self) -> Result<(), EditError> {
        let mut walk = self.page.walk();
        while let Some(node) = walk.next() {
            let is_tag = |code: &str| {
                code.starts_with('<') && code[1..].starts_with(|c: char| c.is_alphabetic())
            };
            if walk.depth() > MAX_DEPTH && node.as_code().is_some_and(is_tag) {
                return Err(crate::tree::LimitError::TooDeep.into());
            } else if walk.depth() + node.height() <= MAX_DEPTH {
                walk.skip_children();
            }
        }
        Ok(())
    }

    /// Checks that `before`, `outcome` and `after` may take the place of `target`.
    pub(super) fn check_change(
        &self,
        target: &Target<'_>,
        [before, after]: [&[Node]; 2],
        outcome: &Outcome,
    ) -> Result<(), Refusal> {
        if target.actions.is_empty() && !target.is_match {
            return Ok(());
        }
        let only_attributes =
            target.actions.iter().all(|it| it.changes_attributes() || matches!(it, Action::Tidy));
        if let Outcome::One(new) = outcome
            && only_attributes
            && !matches!(self.syntax, Syntax::Custom(_))
            && new
                .attributes_added_to(target.node)
                .is_some_and(|mut added| added.all(|own| is_inert(own, self.syntax)))
        {
            return self.check_logic(target);
        }
        self.may_affect_code.set(true);
        let nodes = match outcome {
            Outcome::One(node) => vec![node],
            Outcome::Many(nodes) => nodes.iter().collect(),
            Outcome::ChildrenOf(parent) => parent.children().iter().collect(),
        };
        let new = before.iter().chain(nodes).chain(after);
        self.check_blocks(target.node, new, !only_attributes)?;
        self.check_logic(target)?;
        match target.actions.iter().any(|action| depends_on_end(action, target.node)) {
            true => self.check_end_is_known(target.node),
            false => Ok(()),
        }
    }

    /// Checks the new version as a whole.
    pub(super) fn check_result(&self, root: &Node) -> Result<(), EditError> {
        let (old, refuse) = (self.page.document(), |(path, it): (Path, Refusal)| it.at(path));
        if self.syntax == Syntax::Vue {
            logic::check_chains(old, root).map_err(refuse)?;
        }
        hazards::check(old, root, self.syntax).map_err(refuse)?;
        if self.may_drop_definition.get() {
            definitions::check(old, root, self.syntax).map_err(refuse)?;
        }
        Ok(())
    }
}

/// Whether `attribute` is no code, and holds none.
pub(super) fn is_inert(attribute: Attribute<'_>, syntax: Syntax) -> bool {
    // Only a directive begins with `@`, and only Angular finds code in references.
    let is_sign = |byte: u8| match byte {
        b'@' => syntax.language().directives.is_some(),
        b'&' => syntax == Syntax::Angular,
        _ => matches!(byte, b'{' | b'<'),
    };
    is_plain_name(attribute.name())
        && !syntax.is_directive(attribute.name())
        && !attribute.value().unwrap_or_default().bytes().any(is_sign)
}

/// Whether the result of `action` on `node` would be wrong if the node ended somewhere else.
fn depends_on_end(action: &Action, node: &Node) -> bool {
    match action {
        Action::Insert(place, _) => matches!(place, Place::End | Place::After),
        Action::Replace(new, _) => !new.same_name(node),
        Action::ReplaceInText(_) | Action::SlugId | Action::Tidy => false,
        _ if action.changes_attributes() => false,
        _ => node.is_element(),
    }
}

/// `text` as text nodes and code nodes, for a script or a style if `is_raw`.
pub(super) fn split_code(text: &str, syntax: Syntax, is_raw: bool) -> Vec<Node> {
    let context = if is_raw { Context::Raw } else { Context::Text };
    let (mut nodes, mut at) = (Vec::new(), 0);
    for code in syntax.code_in(text, context) {
        nodes.extend([Node::text(&text[at..code.start]), Node::code(&text[code.clone()])]);
        at = code.end;
    }
    nodes.push(Node::text(&text[at..]));
    nodes.retain(|node| node.as_text() != Some(""));
    nodes
}
