//! Carries out the two edits of text, `set_text` and `replace_in_text`, for `perform.rs`.

use super::Replacement;
use super::action::Strings;
use super::admit::{admit, check_children};
use super::children::{VersionBuilder, content_of};
use super::error::Refusal;
use super::template::plain_text::check_comment;
use super::template::split_code;
use crate::Html;
use crate::html::noscript::{holds_markup_as_text, parse_content};
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag};

use crate::tree::{AddressMap, Category, Derivations, Dialect, Draft, Node, Rewriter, Visit, run};

/// The results of the targets whose text has been replaced, and by what. A target around one of
/// them passes over it, so that `a` to `aa` is made once however the matches nest.
#[derive(Default)]
pub(super) struct ReplacedText {
    results: AddressMap<(Node, Vec<Replacement>)>,
    /// The new text of each `noscript` that was edited inside, with the version that it spells.
    noscripts: AddressMap<(Node, Html)>,
    /// The nodes that a rule skips.
    pub(super) spared: crate::tree::AddressSet,
}

impl ReplacedText {
    pub(super) fn insert(&mut self, result: &Node, replacements: Vec<Replacement>) {
        self.results.insert(result.address(), (result.clone(), replacements));
    }

    /// Takes in what was `done` inside a `noscript`, whose new `content` is spelled by `text`.
    pub(super) fn insert_noscript(&mut self, text: &Node, content: Html, done: ReplacedText) {
        self.noscripts.insert(text.address(), (text.clone(), content));
        self.results.extend(done.results);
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
    let brings_code = |syntax: &Syntax| {
        let mut marked = replacements.iter().filter(|it| it.strings == Strings::Code);
        marked.any(|it| has_code(it.new_text(), *syntax, is_raw))
    };
    let code_syntax = builder.rules.syntax().filter(|_| node.is_container()).filter(brings_code);
    if code_syntax.is_some() && replacements.iter().any(|it| it.strings == Strings::Text) {
        return Err(Refusal::Conflict(
            "only one of two replacements in the text is made with code".into(),
        ));
    }
    let (done, is_in_noscript) = (&builder.replaced_text, holds_markup_as_text(node, dialect));
    let mut replacer =
        TextReplacer { replacements, done, dialect, code_syntax, is_raw, is_in_noscript };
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
    /// Whether the text at hand is the markup of a `noscript`, of which only the words are replaced.
    is_in_noscript: bool,
}

impl TextReplacer<'_> {
    fn replace_in_markup(&self, text: &Node) -> Result<Option<String>, Refusal> {
        let edited = self.done.noscripts.get(&text.address()).map(|(_, content)| content.clone());
        let Some(content) = edited.or_else(|| parse_content(text.as_text()?)) else {
            return Ok(None);
        };
        let mut inner = TextReplacer { dialect: content.dialect(), is_in_noscript: false, ..*self };
        let mut derivations = Derivations::default();
        let root = run(content.document(), &mut inner, &mut derivations)?.swap_remove(0);
        if Node::ptr_eq(&root, content.document()) {
            return Ok(None);
        }
        content.derive(root, derivations).to_source().map(Some).map_err(Refusal::in_noscript)
    }
}

pub(super) fn has_code(text: &str, syntax: Syntax, is_raw: bool) -> bool {
    split_code(text, syntax, is_raw).iter().any(|node| !node.is_text())
}

impl Rewriter for TextReplacer<'_> {
    type Error = Refusal;
    const KEEPS_AT_CAP: bool = true;

    fn enter(&mut self, node: &Node) -> Visit {
        let is_done = self.done.spared.contains(&node.address())
            || self
                .done
                .results
                .get(&node.address())
                .is_some_and(|(_, by)| by == self.replacements);
        if !is_done && holds_markup_as_text(node, self.dialect) {
            self.is_in_noscript = true;
            return Visit::Descend;
        }
        if is_done || holds_code(node, self.dialect) { Visit::Keep } else { Visit::Descend }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Refusal> {
        let source = draft.source();
        let old = source.as_text();
        self.is_in_noscript &= old.is_some();
        let new = match old {
            Some(_) if self.is_in_noscript => self.replace_in_markup(source)?,
            old => old.and_then(|old| Replacement::apply_all(self.replacements, old)),
        };
        match (new, self.code_syntax) {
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
    strings: Strings,
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    let children = content_of(node).children();
    let only_text = children.first().filter(|child| child.is_text() && children.len() == 1);
    if let Some(syntax) =
        builder.rules.syntax().filter(|_| node.is_container() && strings == Strings::Code)
    {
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
        Category::Comment => {
            let syntax = builder.rules.syntax().filter(|_| strings == Strings::Text);
            syntax.map_or(Ok(()), |syntax| check_comment(text, node.as_comment(), syntax))?;
            admit(Node::comment(text), None, builder)?
        }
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
