//! What each node gives to the text, under either policy.

use super::limited_text::{LimitedText, Source};
use super::whitespace::WhitespaceRules;
use super::{SourceRole, TextOptions, TextPolicy};
use crate::html::parse::parse_fragment;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, NodeId};
use crate::specified::{Guard, TreeRef, plain_attribute};
use crate::syntax::{Tag, TagSet, is_blank};
use crate::tree::limits::{Budget, Budgets, StandardError};
use crate::tree::{Category, Edge, Node, Traverse};

const SILENT: TagSet = TagSet::named(&[
    "head", "title", "script", "style", "template", "select", "optgroup", "option",
]);

#[rustfmt::skip]
const BLOCKS: TagSet = TagSet::named(&[
    "address", "article", "aside", "blockquote", "div", "dl", "fieldset", "figcaption", "figure",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "main", "nav", "ol",
    "section", "table", "tbody", "tfoot", "thead", "tr", "ul",
]);

/// Each level of `noscript` within a fallback is parsed again, which would be quadratic. One call
/// may spend this many bytes on it, and [`NESTED_FALLBACK_FACTOR`] for each byte of outer fallback.
const NESTED_FALLBACK_BYTES: usize = 16 << 20;
const NESTED_FALLBACK_FACTOR: usize = 8;

pub(super) fn gather(
    tree: TreeRef<'_>,
    options: &TextOptions,
) -> Result<LimitedText, StandardError> {
    let guard = Guard::new(tree, &options.cancellation);
    let output = LimitedText::new(options.max_output_bytes);
    match options.policy {
        TextPolicy::TextContent => text_content(tree, guard, output),
        TextPolicy::VisibleText => {
            let out = WhitespaceRules::new(output, options.trim);
            VisibleReader { options, guard, out, open: Vec::new(), fallback_bytes: [0; 2] }
                .read(tree)
        }
    }
}

fn text_content(
    tree: TreeRef<'_>,
    mut guard: Guard<'_>,
    mut output: LimitedText,
) -> Result<LimitedText, StandardError> {
    let mut next_id = tree.first_id();
    let mut traverse = Traverse::uncapped(tree.root());
    while let Some(edge) = traverse.next() {
        let Edge::Open(node) = edge else {
            next_id = next_id.saturating_add(1);
            continue;
        };
        guard.meet(node)?;
        let is_root = traverse.depth() == 1;
        if let Some(text) = node.as_text() {
            let id = if is_root { tree.root_id() } else { NodeId::at(next_id) };
            output.push(text, Source { id, kind: Category::Text, role: SourceRole::TextNode });
        } else if node.category() == Category::TemplateContent && !is_root {
            traverse.skip_children();
            next_id = next_id.saturating_add(node.expanded_nodes() - 1);
        }
    }
    Ok(output)
}

struct VisibleReader<'a> {
    options: &'a TextOptions,
    guard: Guard<'a>,
    out: WhitespaceRules,
    open: Vec<OpenContainer>,
    /// The bytes parsed for outer fallbacks, and for those within them.
    fallback_bytes: [usize; 2],
}

/// A container whose children are being read. It is owned, since a fallback's tree is made here.
struct OpenContainer {
    node: Node,
    context: NodeContext,
    next_child: usize,
    has_cell: bool,
    /// The break that follows the children.
    after: &'static str,
}

/// What a node takes from its position.
#[derive(Clone, Copy)]
struct NodeContext {
    /// Its id, or in a fallback, that of the `noscript`.
    id: NodeId,
    /// The lowest id among its descendants still to be read.
    next_id: usize,
    in_fallback: bool,
    is_preformatted: bool,
}

impl NodeContext {
    fn source(self, role: SourceRole) -> Source {
        let role = if self.in_fallback { SourceRole::NoscriptFallback } else { role };
        let kind = if role == SourceRole::TextNode { Category::Text } else { Category::Element };
        Source { id: self.id, kind, role }
    }

    /// The context of the next child.
    fn descend(&mut self, child: &Node) -> NodeContext {
        let mut context = *self;
        if !self.in_fallback {
            self.next_id = self.next_id.saturating_add(child.expanded_nodes());
            context.id = NodeId::at(self.next_id - 1);
        }
        context
    }
}

impl VisibleReader<'_> {
    fn read(mut self, tree: TreeRef<'_>) -> Result<LimitedText, StandardError> {
        let (id, next_id) = (tree.root_id(), tree.first_id());
        self.visit(
            tree.root().clone(),
            NodeContext { id, next_id, in_fallback: false, is_preformatted: false },
        )?;
        while let Some(parent) = self.open.last_mut() {
            let structure = parent.context.source(SourceRole::StructureBreak);
            let Some(child) = parent.node.children().get(parent.next_child).cloned() else {
                self.out.push_preformatted(parent.after, structure);
                self.open.pop();
                continue;
            };
            parent.next_child += 1;
            if parent.node.tag() == Tag::Tr
                && matches!(child.tag(), Tag::Td | Tag::Th)
                && std::mem::replace(&mut parent.has_cell, true)
            {
                self.out.push_preformatted("\t", structure);
            }
            let context = parent.context.descend(&child);
            self.visit(child, context)?;
        }
        Ok(self.out.finish())
    }

    fn visit(&mut self, node: Node, context: NodeContext) -> Result<(), StandardError> {
        // A fallback's nodes are freed as it closes, and their addresses come round again.
        if context.in_fallback { self.guard.deadline.tick() } else { self.guard.meet(&node) }?;
        let source = context.source(SourceRole::TextNode);
        match node.as_text() {
            Some(text) if context.is_preformatted => self.out.push_preformatted(text, source),
            Some(text) => self.out.push_collapsed(text, source),
            None if node.is_element() => self.visit_element(node, context)?,
            None if node.category() == Category::Document => self.enter(node, context, ""),
            None => {}
        }
        Ok(())
    }

    fn visit_element(
        &mut self,
        element: Node,
        mut context: NodeContext,
    ) -> Result<(), StandardError> {
        let tag = element.tag();
        if SILENT.contains(tag) || self.options.skip_hidden_subtrees && is_hidden(&element) {
            return Ok(());
        }
        if let Some(markup) = fallback_markup(&element) {
            let fragment = self.parse_fallback(markup, context.in_fallback)?;
            self.enter(fragment, NodeContext { in_fallback: true, ..context }, "");
        } else if let Some((value, role)) = self.control_value(&element) {
            self.out.push_collapsed(value, context.source(role));
        } else if tag == Tag::Br {
            self.out.push_preformatted("\n", context.source(SourceRole::StructureBreak));
        } else if tag == Tag::P || BLOCKS.contains(tag) {
            self.out.push_preformatted("\n", context.source(SourceRole::StructureBreak));
            self.enter(element, context, if tag == Tag::P { "\n\n" } else { "\n" });
        } else {
            context.is_preformatted |= matches!(tag, Tag::Pre | Tag::Textarea);
            self.enter(element, context, "");
        }
        Ok(())
    }

    fn enter(&mut self, node: Node, context: NodeContext, after: &'static str) {
        self.open.push(OpenContainer { node, context, next_child: 0, has_cell: false, after });
    }

    /// What a control gives in place of its children.
    fn control_value<'n>(&self, element: &'n Node) -> Option<(&'n str, SourceRole)> {
        let attribute = |name| plain_attribute(element, name).unwrap_or_default();
        let has_type = |name| attribute("type").eq_ignore_ascii_case(name);
        let has_value = || !attribute("value").is_empty();
        match element.tag() {
            _ if !self.options.include_control_values => None,
            Tag::Img => Some((attribute("alt"), SourceRole::ImgAlt)),
            Tag::Button if has_value() => Some((attribute("value"), SourceRole::ButtonValue)),
            Tag::Input
                if has_value() && ["button", "submit", "reset"].into_iter().any(has_type) =>
            {
                Some((attribute("value"), SourceRole::InputValue))
            }
            Tag::Input => {
                let is_named = self.options.include_accessible_name_fallback && !has_type("hidden");
                let label = if is_named { attribute("aria-label") } else { "" };
                Some((label.trim_matches(is_blank), SourceRole::InputAriaLabel))
            }
            _ => None,
        }
    }

    fn parse_fallback(&mut self, markup: &str, is_nested: bool) -> Result<Node, StandardError> {
        self.fallback_bytes[usize::from(is_nested)] += markup.len();
        let [outer, nested] = self.fallback_bytes;
        let allowance = NESTED_FALLBACK_BYTES + outer.saturating_mul(NESTED_FALLBACK_FACTOR);
        for (used, limit) in
            [(markup.len(), self.options.max_fallback_input_bytes), (nested, allowance)]
        {
            if used > limit {
                return Err(StandardError::exceeded(Budget::FallbackInputBytes, limit as u64));
            }
        }

        let max_nodes = self.options.max_fallback_nodes as u64;
        let max_time_ms = self.options.cancellation.max_time_ms.unwrap_or(u64::MAX);
        let options = ParseOptions::default()
            .budgets(Budgets::default().max_nodes(max_nodes).max_time_ms(max_time_ms))
            .signal(self.options.cancellation.signal.clone().unwrap_or_default());
        match parse_fragment(markup, &FragmentContext::html("body"), &options) {
            Ok(fragment) => self.guard.deadline.check().map(|()| fragment.tree().clone()),
            Err(StandardError::BudgetExceeded { budget: Budget::Nodes, .. }) => {
                Err(StandardError::exceeded(Budget::FallbackNodes, max_nodes))
            }
            Err(error) => Err(error),
        }
    }
}

fn is_hidden(element: &Node) -> bool {
    let attribute = |name| plain_attribute(element, name);
    let style_hides = |style: &str| {
        let mut style = style.to_lowercase();
        style.retain(|c| !is_blank(c));
        style.contains("display:none") || style.contains("visibility:hidden")
    };
    let is_true = |value: &str| {
        ["", "true", "1"].iter().any(|yes| value.trim_matches(is_blank).eq_ignore_ascii_case(yes))
    };
    attribute("hidden").is_some()
        || attribute("style").is_some_and(style_hides)
        || attribute("aria-hidden").is_some_and(is_true)
}

/// The markup that a `noscript` holds as text, as it does when parsed with scripting on.
fn fallback_markup(element: &Node) -> Option<&str> {
    if element.html_tag() != Tag::Noscript || element.children().len() != 1 {
        return None;
    }
    element.children().first()?.as_text().filter(|text| text.contains('<') && text.contains('>'))
}
