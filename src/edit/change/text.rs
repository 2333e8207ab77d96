//! Carries out the two edits of text, `set_text` and `replace_in_text`, for `perform.rs`.

use super::Replacement;
use super::admit::{admit, check_children};
use super::children::{VersionBuilder, content_of};
use super::error::Refusal;
use super::template::split_code;
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag};

use crate::tree::{AddressMap, Category, Dialect, Draft, Node, Rewriter, Visit, run};

/// The results of the targets whose text has been replaced, and by what. A target around one of
/// them passes over it, so that `a` to `aa` is made once however the matches nest.
#[derive(Default)]
pub(super) struct ReplacedText(AddressMap<(Node, Vec<Replacement>)>);

impl ReplacedText {
    pub(super) fn insert(&mut self, result: &Node, replacements: Vec<Replacement>) {
        self.0.insert(result.address(), (result.clone(), replacements));
    }
}

/// Whether the text in `element` is code or markup, and not something to read.
pub(super) fn holds_code(element: &Node, dialect: Dialect) -> bool {
    matches!(element.tag(), Tag::Script | Tag::Style) || MarkupRules::of(dialect).is_raw(element)
}

/// `node` with `replacements` made in each text node, but not in a script or the like below it.
pub(super) fn with_replaced_text(
    node: &Node,
    replacements: &[Replacement],
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    let dialect = builder.dialect;
    // The page's dialect decides how deep the rewrite reaches, and not the node's own.
    let root = node.with_dialect(dialect);
    let is_raw = builder.rules.is_raw(node);
    let brings_code =
        |syntax: &Syntax| replacements.iter().any(|it| has_code(it.new_text(), *syntax, is_raw));
    let code_syntax = builder.rules.syntax().filter(|_| node.is_container()).filter(brings_code);
    let mut replacer =
        TextReplacer { replacements, done: &builder.replaced_text, dialect, code_syntax, is_raw };
    let changed = run(&root, &mut replacer, &mut builder.derivations)?.swap_remove(0);
    if Node::ptr_eq(&changed, &root) {
        return Ok(node.clone());
    }
    check_children(&changed, None, builder.rules)?;
    Ok(builder.derivations.derive(changed, node))
}

struct TextReplacer<'a> {
    replacements: &'a [Replacement],
    done: &'a ReplacedText,
    dialect: Dialect,
    /// The page's syntax, if a replacement holds code in it, which is to be written as given.
    code_syntax: Option<Syntax>,
    is_raw: bool,
}

fn has_code(text: &str, syntax: Syntax, is_raw: bool) -> bool {
    split_code(text, syntax, is_raw).iter().any(|node| !node.is_text())
}

impl Rewriter for TextReplacer<'_> {
    type Error = Refusal;
    const KEEPS_AT_CAP: bool = true;

    fn enter(&mut self, node: &Node) -> Visit {
        let is_done =
            self.done.0.get(&node.address()).is_some_and(|(_, by)| by == self.replacements);
        if is_done || holds_code(node, self.dialect) { Visit::Keep } else { Visit::Descend }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Refusal> {
        let source = draft.source();
        let old = source.as_text();
        match (old.and_then(|old| Replacement::apply_all(self.replacements, old)), self.code_syntax)
        {
            (Some(text), None) => draft.replace(Node::text(text)),
            (Some(_), Some(syntax))
                if old.is_some_and(|old| has_code(old, syntax, self.is_raw)) =>
            {
                return Err(Refusal::Unwritable(
                    "its text has escaped delimiters, which would become code".into(),
                ));
            }
            (Some(text), Some(syntax)) => {
                draft.clear();
                for node in split_code(&text, syntax, self.is_raw) {
                    let node =
                        if node.is_text() { draft.derivations.derive(node, source) } else { node };
                    draft.push(node);
                }
            }
            (None, _) => {
                // Joining drops text that became empty, but a lenient `script` keeps an empty one.
                let keeps_empty = !self.dialect.is_standard()
                    && MarkupRules::of(self.dialect).holds_only_text(source);
                if draft.children_changed() && !keeps_empty {
                    draft.join_text();
                }
                draft.keep();
            }
        }
        Ok(())
    }
}

/// `node` with `text` as its whole content.
pub(super) fn with_text(
    node: &Node,
    text: &str,
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    let children = content_of(node).children();
    let only_text = children.first().filter(|child| child.is_text() && children.len() == 1);
    if let Some(syntax) = builder.rules.syntax().filter(|_| node.is_container()) {
        let nodes = split_code(text, syntax, builder.rules.is_raw(node));
        if nodes.iter().any(|node| !node.is_text()) {
            let is_same = children.iter().eq(&nodes);
            return if is_same {
                Ok(node.clone())
            } else {
                builder.splice(node, 0..children.len(), nodes)
            };
        }
    }
    let new = match node.category() {
        _ if only_text.unwrap_or(node).as_text().or(node.as_comment()) == Some(text) => {
            return Ok(node.clone());
        }
        Category::Text => Node::text(text),
        Category::Comment => admit(Node::comment(text), None, builder)?,
        Category::Doctype | Category::Code | Category::ProcessingInstruction => {
            return Err(Refusal::WrongTarget("it has no text to set"));
        }
        _ if text.is_empty() && children.is_empty() => return Ok(node.clone()),
        _ => {
            let child = only_text
                .into_iter()
                .fold(Node::text(text), |child, old| builder.derivations.derive(child, old));
            return builder.splice(node, 0..children.len(), [child]);
        }
    };
    Ok(builder.derivations.derive(new, node))
}
