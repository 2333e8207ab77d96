//! What can be asked for.

use crate::tree::{Node, Path};

/// A place beside or inside a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Just before the node.
    Before,
    /// Inside it, before its first child.
    Start,
    /// Inside it, after its last child.
    End,
    /// Just after the node.
    After,
}

/// What to do to one node, for [`Html::edit`](crate::Html::edit),
/// [`Html::edit_all`](crate::Html::edit_all) or [`Html::rewrite`](crate::Html::rewrite).
///
/// Strings are plain text, except in the calls whose names end in `_markup`. Text that an edit
/// leaves next to text is joined. Where an edit takes a node, a document stands for its children.
/// The default edit changes nothing, as does `None`, and a [`Node`] converts to the edit that puts
/// it in the target's place.
///
/// ```
/// use coppice_html::{Edit, Html, Path};
///
/// let edit = Edit::rename("h2").and(Edit::add_class("title")).and(Edit::set_text("1 < 2"));
/// let page = Html::parse("<p>old</p>").edit(&Path::from([0]), edit)?;
/// assert_eq!(page.to_html(), r#"<h2 class="title">1 &lt; 2</h2>"#);
/// # Ok::<(), coppice_html::edit::EditError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "an edit does nothing until it is given to a version"]
pub struct Edit(pub(super) Vec<Action>);

#[derive(Clone, Debug)]
pub(super) enum Action {
    Replace(Node),
    ReplaceMarkup(String),
    Remove,
    Unwrap,
    Wrap(Node),
    MoveTo(Place, Path),
    Insert(Place, Content),
    SetText(String),
    SetMarkup(String),
    Rename(String),
    /// An attribute's name, and what happens to it.
    Attribute(String, Update),
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Node(Node),
    Markup(String),
    /// The result of the target with this number, which is being moved here.
    Moved(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Update {
    Set(String),
    Remove,
    AddToken(String),
    RemoveToken(String),
    RenameToken(String, String),
}

impl Edit {
    fn one(action: Action) -> Edit {
        Edit(vec![action])
    }

    /// This edit and `other`, made to the same node.
    pub fn and(mut self, other: Edit) -> Edit {
        self.0.extend(other.0);
        self
    }

    /// Puts `node` in the target's place. A new node takes the target's span, and one that is
    /// pasted from elsewhere in the page keeps its own. A string is text.
    pub fn replace(node: impl Into<Node>) -> Edit {
        Edit::one(Action::Replace(node.into()))
    }

    /// Puts markup in the target's place, as `outerHTML` does. It is read as in
    /// [`Edit::insert_markup`], and is not sanitized.
    pub fn replace_markup(markup: impl Into<String>) -> Edit {
        Edit::one(Action::ReplaceMarkup(markup.into()))
    }

    /// Removes the target with all that is in it.
    pub fn remove() -> Edit {
        Edit::one(Action::Remove)
    }

    /// Puts an element's children in its place.
    pub fn unwrap() -> Edit {
        Edit::one(Action::Unwrap)
    }

    /// Puts `wrapper` in the target's place, with the target as its last child.
    pub fn wrap(wrapper: Node) -> Edit {
        Edit::one(Action::Wrap(wrapper))
    }

    /// Moves the target to a place at the node that `path` names before the edit.
    pub fn move_to(place: Place, path: Path) -> Edit {
        Edit::one(Action::MoveTo(place, path))
    }

    /// Inserts `node`. Insertions at one place keep their order.
    pub fn insert(place: Place, node: impl Into<Node>) -> Edit {
        Edit::one(Action::Insert(place, Content::Node(node.into())))
    }

    /// Inserts markup, which the page's own parser reads as the content of its parent there, so a
    /// `<th>` inserted into a row stays a `th`. The markup is not sanitized.
    pub fn insert_markup(place: Place, markup: impl Into<String>) -> Edit {
        Edit::one(Action::Insert(place, Content::Markup(markup.into())))
    }

    /// Makes `text` the whole content of an element, a text node or a comment.
    pub fn set_text(text: impl Into<String>) -> Edit {
        Edit::one(Action::SetText(text.into()))
    }

    /// Makes markup the whole content of an element, as `innerHTML` does. It is read as in
    /// [`Edit::insert_markup`], and is not sanitized.
    pub fn set_markup(markup: impl Into<String>) -> Edit {
        Edit::one(Action::SetMarkup(markup.into()))
    }

    /// Gives an element another name.
    pub fn rename(name: impl Into<String>) -> Edit {
        Edit::one(Action::Rename(name.into()))
    }

    /// Sets an attribute, in its place if it is there and otherwise last.
    pub fn set_attribute(name: impl Into<String>, value: impl Into<String>) -> Edit {
        Edit::one(Action::Attribute(name.into(), Update::Set(value.into())))
    }

    /// Removes an attribute, if it is there.
    pub fn remove_attribute(name: impl Into<String>) -> Edit {
        Edit::one(Action::Attribute(name.into(), Update::Remove))
    }

    /// Adds a word to a space-separated attribute such as `rel`, unless it is there.
    pub fn add_token(attribute: impl Into<String>, token: impl Into<String>) -> Edit {
        Edit::one(Action::Attribute(attribute.into(), Update::AddToken(token.into())))
    }

    /// Removes a word from a space-separated attribute, and the attribute if that was its last.
    pub fn remove_token(attribute: impl Into<String>, token: impl Into<String>) -> Edit {
        Edit::one(Action::Attribute(attribute.into(), Update::RemoveToken(token.into())))
    }

    /// Changes a whole word of a space-separated attribute, if it is there.
    pub fn rename_token(
        attribute: impl Into<String>,
        old: impl Into<String>,
        new: impl Into<String>,
    ) -> Edit {
        Edit::one(Action::Attribute(attribute.into(), Update::RenameToken(old.into(), new.into())))
    }

    /// [`Edit::add_token`] for `class`.
    pub fn add_class(class: impl Into<String>) -> Edit {
        Edit::add_token("class", class)
    }

    /// [`Edit::remove_token`] for `class`.
    pub fn remove_class(class: impl Into<String>) -> Edit {
        Edit::remove_token("class", class)
    }

    /// [`Edit::rename_token`] for `class`.
    pub fn rename_class(old: impl Into<String>, new: impl Into<String>) -> Edit {
        Edit::rename_token("class", old, new)
    }
}

impl From<Node> for Edit {
    fn from(node: Node) -> Edit {
        Edit::replace(node)
    }
}

/// `None` changes nothing, so that a handler can skip a match.
impl From<Option<Edit>> for Edit {
    fn from(edit: Option<Edit>) -> Edit {
        edit.unwrap_or_default()
    }
}
