//! [`Action`]: the private form of one step of an `Edit`, and the kinds that actions fall into.
//!
//! `edit.rs` makes actions, `conflicts.rs` checks them against each other, and `perform.rs` carries
//! them out.

use super::{Place, Replacement};
use crate::syntax::encode_text;
use crate::tree::{Node, Path};

#[derive(Clone, Debug)]
pub(super) enum Action {
    Replace(Node, Strings),
    ReplaceMarkup(String),
    Remove,
    Unwrap,
    Wrap(Node, Strings),
    WrapMarkup(String),
    MoveTo(Place, Path),
    Insert(Place, Content),
    SetText(String, Strings),
    SetMarkup(String),
    ReplaceInText(Replacement),
    Rename(String),
    /// An attribute's name, and what happens to it.
    Attribute(String, Update, Strings),
    ReplaceUrl {
        from: String,
        to: String,
        strings: Strings,
    },
    SlugId,
    /// Changes nothing itself, and has the others keep the layout.
    Tidy,
}

/// What the strings of an action are in a template. In any other page they are always text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Strings {
    /// What looks like code in them is escaped.
    Text,
    /// It is written as given.
    Code,
}

/// What an [`Action::Insert`] inserts.
#[derive(Clone, Debug)]
pub(super) enum Content {
    Node(Node, Strings),
    Markup(String),
    /// The result of the target with this number, which is being moved here.
    Moved(usize),
}

/// What happens to one attribute.
#[derive(Clone, Debug)]
pub(super) enum Update {
    Set(String),
    Remove,
    Rename(String),
    Replace(Replacement),
    Token(TokenUpdate),
}

/// What happens to the words of a space-separated attribute.
#[derive(Clone, Debug)]
pub(super) enum TokenUpdate {
    Add(String),
    Remove(String),
    /// One word, and the one or more that replace it.
    Rename(String, String),
    /// The same for each word that fits a wildcard. With no new word, it is removed.
    Like(String, String),
}

impl Action {
    pub(super) fn replaces_in_text(&self) -> bool {
        matches!(self, Action::ReplaceInText(_))
    }

    pub(super) fn mark_as_code(&mut self) {
        match self {
            Action::Replace(_, strings)
            | Action::Wrap(_, strings)
            | Action::Insert(_, Content::Node(_, strings))
            | Action::SetText(_, strings)
            | Action::Attribute(_, _, strings)
            | Action::ReplaceUrl { strings, .. } => *strings = Strings::Code,
            Action::ReplaceInText(replacement) => replacement.strings = Strings::Code,
            _ => {}
        }
    }

    /// Turns any text that it puts in an element into the markup for that text.
    pub(super) fn escape_new_content(&mut self) {
        match self {
            Action::SetText(text, _) => *text = encode_text(text),
            Action::Insert(Place::Start | Place::End, Content::Node(node, _)) => {
                if let Some(text) = node.as_text() {
                    *node = Node::text(encode_text(text));
                }
            }
            _ => {}
        }
    }

    /// Whether it decides what stands in the node's place. A node can have one such action.
    pub(super) fn takes_place(&self) -> bool {
        self.discards_node()
            || matches!(
                self,
                Action::Unwrap | Action::Wrap(..) | Action::WrapMarkup(_) | Action::MoveTo(..)
            )
    }

    pub(super) fn discards_node(&self) -> bool {
        matches!(self, Action::Replace(..) | Action::ReplaceMarkup(_) | Action::Remove)
    }

    pub(super) fn discards_content(&self) -> bool {
        self.discards_node() || matches!(self, Action::SetText(..) | Action::SetMarkup(_))
    }

    /// Whether it is one of those that `AttributeEdits` carries out.
    pub(super) fn changes_attributes(&self) -> bool {
        matches!(self, Action::Attribute(..) | Action::ReplaceUrl { .. })
    }

    /// Whether it leaves in the place of `node` that same element, with at most other attributes.
    pub(super) fn changes_only_attributes_of(&self, node: &Node) -> bool {
        match self {
            // A node that is held elsewhere may stand for another element already.
            Action::Replace(new, _) => {
                Node::ptr_eq(new, node) || (new.is_unique() && new.differs_only_in_attributes(node))
            }
            _ => self.changes_attributes() || matches!(self, Action::SlugId),
        }
    }

    pub(super) fn changes_tag(&self) -> bool {
        self.changes_attributes() || matches!(self, Action::Rename(_) | Action::SlugId)
    }

    pub(super) fn changes_content(&self) -> bool {
        matches!(
            self,
            Action::SetText(..)
                | Action::SetMarkup(_)
                | Action::ReplaceInText(_)
                | Action::Insert(Place::Start | Place::End, _)
        )
    }

    pub(super) fn inserts_sibling(&self) -> bool {
        matches!(self, Action::Insert(Place::Before | Place::After, _))
    }
}
