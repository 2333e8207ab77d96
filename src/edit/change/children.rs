//! Gives a container other children during an edit, then joins their text and checks that the
//! container may hold them. `perform.rs` calls this for each ancestor of a change.

use std::ops::Range;

use super::admit::{check_children, check_template};
use super::error::Refusal;
use super::plain_attribute::PlainAttribute;
use super::slug::Slugs;
use super::text::ReplacedText;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{Category, Derivations, Dialect, Node, Splicer, SplicerMemory};

/// The state that lasts while one new version is built.
pub(super) struct VersionBuilder {
    pub(super) dialect: Dialect,
    pub(super) rules: MarkupRules,
    pub(super) derivations: Derivations,
    pub(super) replaced_text: ReplacedText,
    /// The page whose ids a slug must differ from.
    pub(super) page_root: Node,
    /// The ids in use, once an edit has needed them.
    pub(super) slugs: Option<Slugs>,
    pub(super) plain_attribute: PlainAttribute,
    memory: SplicerMemory,
}

impl VersionBuilder {
    pub(super) fn new(root: &Node, targets: usize) -> VersionBuilder {
        let derivations = Derivations::with_capacity(targets + 1);
        VersionBuilder {
            dialect: root.dialect(),
            rules: MarkupRules::for_root(root),
            derivations,
            replaced_text: ReplacedText::default(),
            page_root: root.clone(),
            slugs: None,
            plain_attribute: PlainAttribute::new(MarkupRules::for_root(root)),
            memory: SplicerMemory::with_capacity(48),
        }
    }

    /// Starts to give `parent` other children.
    pub(super) fn children_for<'a>(&mut self, parent: &'a Node) -> NewChildren<'a> {
        let splicer = Splicer::reusing(parent, &mut self.memory);
        NewChildren { parent, splicer, may_need_joining: false, gains_content: false }
    }

    /// `node` with `new` in place of a `range` of the children of its [`content_of`].
    pub(super) fn splice(
        &mut self,
        node: &Node,
        range: Range<usize>,
        new: impl IntoIterator<Item = Node>,
    ) -> Result<Node, Refusal> {
        let mut row = self.children_for(content_of(node));
        row.put(range, new);
        let content = row.finish(self)?;
        Ok(self.with_content(node, content))
    }

    /// `node`, with `content` in place of its [`content_of`].
    pub(super) fn with_content(&mut self, node: &Node, content: Node) -> Node {
        match content.category() {
            Category::TemplateContent if node.is_element() => {
                self.derivations.derive(node.with_children([content]), node)
            }
            _ => content,
        }
    }

    /// A renamed element, with its children as an element of its new name holds them.
    pub(super) fn refit(&mut self, element: &Node) -> Result<Node, Refusal> {
        let (mut row, len) = (self.children_for(element), element.children().len());
        match content_of(element) {
            content if content.category() == Category::TemplateContent => {
                row.put_children_of(0..len, content);
            }
            _ if lacks_content(element, self.dialect) => {
                row.put(0..len, [content_for(element, self.dialect)]);
            }
            _ => row.put(0..0, []),
        }
        row.finish(self)
    }
}

/// A container's new children, put together from left to right.
pub(super) struct NewChildren<'a> {
    parent: &'a Node,
    splicer: Splicer<'a>,
    /// Whether text may have come to stand beside text.
    may_need_joining: bool,
    /// Whether a template's content is among the new children.
    gains_content: bool,
}

impl NewChildren<'_> {
    /// Puts `new` in place of the old children in `range`. Ranges must come in order.
    pub(super) fn put(&mut self, range: Range<usize>, new: impl IntoIterator<Item = Node>) {
        let (mut is_empty, mut has_text) = (true, false);
        self.splicer.remove(range);
        self.splicer.add(new.into_iter().inspect(|node| {
            is_empty = false;
            has_text |= node.is_text();
            self.gains_content |= node.category() == Category::TemplateContent;
        }));
        self.may_need_joining |= is_empty || has_text;
    }

    /// [`NewChildren::put`] for the children of `other`, without a visit to each.
    pub(super) fn put_children_of(&mut self, range: Range<usize>, other: &Node) {
        self.splicer.remove(range);
        self.splicer.add_children_of(other, 0..other.children().len());
        self.may_need_joining = true;
        self.gains_content |=
            other.stored_children().any(|node| node.category() == Category::TemplateContent);
    }

    /// The new container, which stands for the old, with its text joined.
    pub(super) fn finish(mut self, builder: &mut VersionBuilder) -> Result<Node, Refusal> {
        let parent = self.parent;
        if self.may_need_joining {
            self.splicer.join_text(&mut builder.derivations);
        }
        // The lenient parser gives such an element one text child, even an empty one.
        if self.splicer.is_empty()
            && !builder.dialect.is_standard()
            && builder.rules.holds_only_text(parent)
        {
            self.splicer.add([Node::text("")]);
        }
        let node = self.finish_loosely(builder)?;
        Ok(builder.derivations.derive(node, parent))
    }

    /// The new container as it may be until it is known to stay: its text is not joined, even
    /// inside its groups, and no record keeps it alive.
    pub(super) fn finish_loosely(self, builder: &mut VersionBuilder) -> Result<Node, Refusal> {
        let node = self.splicer.finish_into(&mut builder.memory);
        if self.gains_content || (node.html_tag() == Tag::Template && has_content(self.parent)) {
            check_template(&node)?;
        }
        check_children(&node, None, builder.rules)?;
        Ok(node)
    }
}

/// The node that holds what is inside `node`: itself, or a template's content.
pub(super) fn content_of(node: &Node) -> &Node {
    node.children()
        .first()
        .filter(|first| first.category() == Category::TemplateContent)
        .unwrap_or(node)
}

pub(super) fn has_content(node: &Node) -> bool {
    !Node::ptr_eq(content_of(node), node)
}

/// Whether `node` is a template that has yet to be given the content that `dialect` calls for.
pub(super) fn lacks_content(node: &Node, dialect: Dialect) -> bool {
    dialect.is_standard() && node.html_tag() == Tag::Template && !has_content(node)
}

pub(super) fn content_for(template: &Node, dialect: Dialect) -> Node {
    Node::template_content(template.children()).with_dialect(dialect)
}
