//! One change of a diff: [`Entry`] is how a `Diff` stores it, and [`Change`] is the caller's view.

use std::fmt;

use super::path_table::PathId;
use super::{Diff, NEW, OLD};
use crate::tree::{Attribute, AttributeBuf, Category, Node, Path};

#[derive(Clone)]
pub(super) struct Entry {
    /// An insertion has no old place, and a removal no new one.
    pub(super) places: [Option<PathId>; 2],
    /// The nodes at those places, if the diff holds its trees.
    pub(super) nodes: [Option<Node>; 2],
    pub(super) edit: Edit,
    pub(super) ignored: bool,
}

/// What an entry does. Each variant has the same shape for both sides, so inverting it is a swap.
#[derive(Clone)]
pub(super) enum Edit {
    /// A subtree that one side has, without whatever moved into or out of it.
    Subtree(Node),
    /// `count` siblings, the first of them called `name`.
    Move {
        name: Box<str>,
        count: usize,
    },
    /// Two text nodes, or two comments.
    Text([Node; 2]),
    /// On each side that has the attribute, its position and what it is.
    Attribute {
        element: Box<str>,
        states: [Option<(usize, AttributeBuf)>; 2],
    },
    Rename([Box<str>; 2]),
}

impl Entry {
    pub(super) fn invert(&mut self) {
        self.places.reverse();
        self.nodes.reverse();
        match &mut self.edit {
            Edit::Subtree(_) | Edit::Move { .. } => {}
            Edit::Text(texts) => texts.reverse(),
            Edit::Attribute { states, .. } => states.reverse(),
            Edit::Rename(names) => names.reverse(),
        }
    }
}

/// An element's name, or the DOM's name for any other node.
pub(super) fn name_of(node: &Node) -> Box<str> {
    let name = node.name().unwrap_or(match node.category() {
        Category::Text => "#text",
        Category::Comment => "#comment",
        Category::Doctype => "#doctype",
        Category::ProcessingInstruction => "#processing-instruction",
        _ => "#document-fragment",
    });
    name.into()
}

/// The content of a text node or a comment.
pub(super) fn text_of(node: &Node) -> &str {
    node.as_text().or(node.as_comment()).unwrap_or_default()
}

/// One change of a [`Diff`].
///
/// ```
/// use coppice_html::{Html, Path, diff, diff::ChangeKind};
///
/// let (old, new) = (Html::parse("<p>cat</p>"), Html::parse("<hr><p>cart</p>"));
/// let changes = diff(&old, &new);
/// let typed = changes.changes().last().unwrap();
///
/// assert_eq!(typed.kind(), ChangeKind::Text { old: "cat", new: "cart" });
/// assert_eq!((typed.old_path(), typed.new_path()), (Some(Path::from([0, 0])), Some(Path::from([1, 0]))));
/// assert_eq!(new.span(typed.new_node().unwrap()).unwrap().bytes(), 7..11);
/// ```
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub(super) diff: &'a Diff,
    pub(super) entry: &'a Entry,
}

/// What a [`Change`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind<'a> {
    /// This subtree is new. What moved into it is left out, and has a change of its own.
    Insert(&'a Node),
    /// This subtree is gone. What moved out of it is left out, and has a change of its own.
    Remove(&'a Node),
    /// Neighbouring siblings went elsewhere together. The paths are those of the first.
    Move {
        /// How many there are.
        count: usize,
    },
    /// A text node has other text.
    Text {
        /// The whole text before.
        old: &'a str,
        /// The whole text after.
        new: &'a str,
    },
    /// A comment has other text.
    Comment {
        /// The whole text before.
        old: &'a str,
        /// The whole text after.
        new: &'a str,
    },
    /// An attribute came, went or changed. If the two are equal, it changed places with others.
    Attribute {
        /// The attribute before, if the element had it.
        old: Option<Attribute<'a>>,
        /// The attribute after, if the element has it.
        new: Option<Attribute<'a>>,
    },
    /// An element has another name.
    Rename {
        /// The name before.
        old: &'a str,
        /// The name after.
        new: &'a str,
    },
}

impl<'a> Change<'a> {
    pub(super) fn new(diff: &'a Diff, entry: &'a Entry) -> Change<'a> {
        Change { diff, entry }
    }

    /// What the change does.
    pub fn kind(self) -> ChangeKind<'a> {
        match &self.entry.edit {
            Edit::Subtree(node) if self.entry.places[OLD].is_some() => ChangeKind::Remove(node),
            Edit::Subtree(node) => ChangeKind::Insert(node),
            Edit::Move { count, .. } => ChangeKind::Move { count: *count },
            Edit::Text([old, new]) if old.is_text() => {
                ChangeKind::Text { old: text_of(old), new: text_of(new) }
            }
            Edit::Text([old, new]) => ChangeKind::Comment { old: text_of(old), new: text_of(new) },
            Edit::Attribute { states, .. } => {
                let [old, new] =
                    states.each_ref().map(|state| Some(state.as_ref()?.1.as_attribute()));
                ChangeKind::Attribute { old, new }
            }
            Edit::Rename([old, new]) => ChangeKind::Rename { old, new },
        }
    }

    /// Where the node is in the old version; `None` for an insertion.
    pub fn old_path(self) -> Option<Path> {
        self.path(OLD)
    }

    /// Where the node is in the new version; `None` for a removal.
    pub fn new_path(self) -> Option<Path> {
        self.path(NEW)
    }

    /// The node at the old path, for which the old version has a span. `None` for an insertion,
    /// and if the diff was loaded from JSON.
    pub fn old_node(self) -> Option<&'a Node> {
        self.entry.nodes[OLD].as_ref()
    }

    /// The node at the new path. `None` for a removal, and if the diff was loaded from JSON.
    pub fn new_node(self) -> Option<&'a Node> {
        self.entry.nodes[NEW].as_ref()
    }

    fn path(self, side: usize) -> Option<Path> {
        Some(self.diff.sides[side].paths.path(self.entry.places[side]?))
    }
}

impl fmt::Debug for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Change({self})")
    }
}
