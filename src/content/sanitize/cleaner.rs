//! The rewrite that sanitizes a tree: it keeps, unwraps, escapes or removes each node.
//!
//! `sanitize`, `distill` and `article` all end by running a [`Cleaner`].

use std::convert::Infallible;

use super::options::Policy;
use super::report::Log;
use super::rules::names;
use super::separate::{self, Separator};
use super::{Reason, SanitizeOptions, floor, settle};
use crate::parse::lenient::{is_tag_name, parse_document};
use crate::render::conventions::style;
use crate::render::{MarkupRules, render_html};
use crate::syntax::Tag;
use crate::tree::{
    Category, Derivations, Dialect, Draft, Node, Rewriter, Space, StoredAttribute, Visit, run_total,
};

/// Sanitizes the tree under `root` with `cleaner`, which is a [`Cleaner`] or wraps one.
pub(crate) fn clean(
    root: &Node,
    cleaner: &mut impl Rewriter<Error = Infallible>,
    derivations: &mut Derivations,
) -> Node {
    settle(run_total(root, cleaner, derivations), derivations)
}

pub(crate) struct Cleaner<'p> {
    policy: &'p Policy,
    dialect: Dialect,
    pub(super) log: Log,
    /// The new attributes of the open elements, and for each element, where its own start if it
    /// has any. They are decided on the way down, so that the log is in document order.
    pub(super) attributes: Vec<StoredAttribute>,
    pub(super) open: Vec<OnClose>,
    /// Whether a bare `br` would pass the policy as it is, and so may be added as a separator.
    pub(super) may_use_br: bool,
}

/// What becomes of an open element when it closes.
pub(super) enum OnClose {
    Keep,
    KeepWithAttributesFrom(usize),
    Unwrap,
    /// Unwrap, and mark the end of the content as needing this separator.
    UnwrapBefore(Separator),
    Escape,
}

impl<'p> Cleaner<'p> {
    pub(crate) fn new(options: &'p SanitizeOptions, dialect: Dialect) -> Self {
        let policy = &*options.0;
        let is_forced =
            |rule: &super::Forced| names(&rule.element, "br") && rule.external_to.is_none();
        Cleaner {
            // What comes out of a template is plain HTML, in which no value is written verbatim.
            dialect: if dialect.has_syntax() { Dialect::Lenient } else { dialect },
            policy,
            may_use_br: policy.elements.contains("br")
                && !policy.drop_elements.contains("br")
                && !policy.forced.iter().any(is_forced),
            log: Log::default(),
            attributes: Vec::new(),
            open: Vec::new(),
        }
    }

    fn remove(&mut self, node: &Node, reason: Reason) -> Visit {
        self.log.note(node, None, None, reason);
        let is_shown = reason != Reason::Hidden && node.tag() != Tag::Dialog;
        match self.separator(node).filter(|_| is_shown) {
            Some(separator) => Visit::Replace(vec![separator.mark()]),
            None => Visit::Drop,
        }
    }

    /// What has to stand in for the edges of `node` if it goes.
    #[inline]
    fn separator(&self, node: &Node) -> Option<Separator> {
        self.policy.separate_blocks.then(|| Separator::of(node.tag()))?
    }

    fn unwrap(&mut self, element: &Node) -> Visit {
        match self.separator(element) {
            // Each of several in a row is a line of its own.
            Some(_) if element.tag() == Tag::Br => Visit::Replace(vec![Node::text("\n")]),
            Some(separator) => {
                self.open.push(OnClose::UnwrapBefore(separator));
                Visit::DescendAfter(separator.mark())
            }
            None => {
                self.open.push(OnClose::Unwrap);
                Visit::Descend
            }
        }
    }

    #[inline]
    fn enter_element(&mut self, element: &Node) -> Visit {
        let (tag, name) = (element.tag(), element.name().unwrap_or_default());
        let is_form = self.policy.unwrap_forms && matches!(tag, Tag::Form | Tag::Button);
        let is_hidden = self.policy.drop_hidden && is_unshown(element);
        if (floor::UNSAFE.contains(tag) && !is_form) || element.space() != Space::Html {
            return self.remove(element, Reason::Unsafe);
        } else if self.policy.drop_elements.contains_element(tag, name) {
            return self.remove(element, Reason::Dropped);
        } else if is_hidden
            && !(style::holds_column(element) && self.policy.elements.contains_element(tag, name))
        {
            return self.remove(element, Reason::Hidden);
        } else if is_form {
            self.log.note(element, None, None, Reason::Unsafe);
            return self.unwrap(element);
        }

        let listed = self.policy.elements.contains_element(tag, name);
        if !listed || floor::READ_AS_TEXT.contains(tag) || (tag == Tag::Other && !is_tag_name(name))
        {
            self.log.note(
                element,
                None,
                None,
                if listed { Reason::Unsafe } else { Reason::Unlisted },
            );
            // The standard parser puts these around any input, so they are not the author's text.
            let is_frame =
                self.dialect.is_standard() && matches!(tag, Tag::Html | Tag::Head | Tag::Body);
            if self.policy.escape_unlisted && !is_frame {
                let mut tag = String::new();
                MarkupRules::of(self.dialect).write_start_tag(&mut tag, element);
                self.open.push(OnClose::Escape);
                return Visit::DescendAfter(Node::text(tag));
            }
            return self.unwrap(element);
        }

        let start = self.attributes.len();
        if self.policy.decide_attributes(element, &mut self.attributes, &mut self.log) {
            self.open.push(OnClose::KeepWithAttributesFrom(start));
        } else {
            self.attributes.truncate(start);
            self.open.push(OnClose::Keep);
        }
        if is_hidden {
            element
                .children()
                .iter()
                .for_each(|child| self.log.note(child, None, None, Reason::Hidden));
        }
        if is_hidden || MarkupRules::of(self.dialect).is_void(element) {
            Visit::Hollow
        } else {
            Visit::Descend
        }
    }

    /// A comment or a doctype is kept only as a parser would read it back.
    fn enter_declaration(&mut self, node: &Node) -> Visit {
        let hides_markup = node.as_doctype().is_some_and(|doctype| {
            let parts = [Some(doctype.name()), doctype.public_id(), doctype.system_id()];
            parts.into_iter().flatten().any(|part| part.contains(['<', '>']))
        });
        if hides_markup || !MarkupRules::of(self.dialect).is_writable_leaf(node) {
            return self.remove(node, Reason::Unsafe);
        }
        self.open.push(OnClose::Keep);
        Visit::Descend
    }
}

impl Rewriter for Cleaner<'_> {
    type Error = Infallible;
    const JOINS_TEXT: bool = true;

    #[inline]
    fn enter(&mut self, node: &Node) -> Visit {
        match node.category() {
            Category::Text => Visit::Keep,
            Category::Element => self.enter_element(node),
            Category::Comment if !self.policy.comments => self.remove(node, Reason::Unlisted),
            Category::Comment | Category::Doctype => self.enter_declaration(node),
            Category::TemplateContent | Category::ProcessingInstruction | Category::Code => {
                self.remove(node, Reason::Unsafe)
            }
            Category::Document => {
                self.open.push(OnClose::Unwrap);
                Visit::Descend
            }
        }
    }

    fn cut_off(&mut self, node: &Node) {
        node.children().iter().for_each(|child| self.log.note(child, None, None, Reason::TooDeep));
    }

    #[inline]
    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        let source = draft.source();
        let outcome = self.open.pop().unwrap_or(OnClose::Keep);
        let is_kept = matches!(outcome, OnClose::Keep | OnClose::KeepWithAttributesFrom(_));
        let edges = (is_kept && self.policy.separate_blocks)
            .then(|| separate::resolve(draft, self.may_use_br));
        match outcome {
            OnClose::Unwrap => return Ok(()),
            OnClose::UnwrapBefore(separator) => {
                draft.push(separator.mark());
                return Ok(());
            }
            OnClose::Escape => {
                let mut tag = String::new();
                MarkupRules::of(self.dialect).write_end_tag(&mut tag, source);
                draft.push(Node::text(tag));
                return Ok(());
            }
            OnClose::Keep => {
                draft.join_text();
                draft.keep();
            }
            OnClose::KeepWithAttributesFrom(start) => {
                draft.join_text();
                draft.keep_with(self.attributes.drain(start..));
            }
        }

        if let Some(kept) = draft.only().filter(|kept| kept.dialect().has_syntax()) {
            let plain = kept.with_dialect(Dialect::Lenient);
            draft.replace(plain.with_name(kept.name().unwrap_or_default()));
        }
        // Only a node built by hand can be spelled otherwise than a parser would read it back.
        let respelled = match (draft.only(), source.category()) {
            (Some(kept), Category::Element) if kept.has_stored_name() => {
                kept.name().map(|name| kept.with_name(name))
            }
            (_, Category::Comment | Category::Doctype) if !self.dialect.is_standard() => {
                parse_document(&render_html(source)).children().first().cloned()
            }
            _ => None,
        };
        if let Some(respelled) = respelled.filter(|respelled| Some(respelled) != draft.only()) {
            draft.replace(respelled);
        }
        // A block at the edge of an inline element parts that from its neighbours.
        if let Some([before, after]) = edges.filter(|edges| *edges != [None; 2]) {
            let kept = draft.only().cloned();
            draft.clear();
            let [before, after] = [before, after].map(|edge| edge.map(Separator::mark));
            [before, kept, after].into_iter().flatten().for_each(|node| draft.push(node));
        }
        Ok(())
    }
}

/// Whether a browser keeps `element` out of sight.
fn is_unshown(element: &Node) -> bool {
    match element.tag() {
        Tag::Datalist | Tag::Noembed | Tag::Noframes | Tag::Title => true,
        _ => style::is_undisplayed(element),
    }
}
