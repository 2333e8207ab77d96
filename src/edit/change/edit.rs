//! [`Edit`], the public way to say what is to happen to a node, and [`Place`].

use std::str::FromStr;

use super::Replacement;
use super::action::{Action, Content, Strings, TokenUpdate, Update};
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

/// A string is not the name of a [`Place`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown place `{0}`; expected before, start, end or after")]
pub struct UnknownPlace(String);

/// Reads `before`, `start`, `end` or `after`.
impl FromStr for Place {
    type Err = UnknownPlace;

    fn from_str(name: &str) -> Result<Place, UnknownPlace> {
        match name {
            "before" => Ok(Place::Before),
            "start" => Ok(Place::Start),
            "end" => Ok(Place::End),
            "after" => Ok(Place::After),
            _ => Err(UnknownPlace(name.into())),
        }
    }
}

/// What to do to one node, for [`Html::edit`](crate::Html::edit),
/// [`Html::edit_all`](crate::Html::edit_all) or [`Html::rewrite`](crate::Html::rewrite).
///
/// Strings are plain text, except in the calls whose names end in `_markup`. In a template that
/// holds for what looks like code too, unless the edit is made [with code](Edit::with_code). Text that an edit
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

impl Edit {
    fn one(action: Action) -> Edit {
        Edit(vec![action])
    }

    fn attribute(name: impl Into<String>, update: Update) -> Edit {
        Edit::one(Action::Attribute(name.into(), update, Strings::Text))
    }

    pub(super) fn tokens(attribute: impl Into<String>, update: TokenUpdate) -> Edit {
        Edit::attribute(attribute, Update::Token(update))
    }

    /// This edit and `other`, made to the same node.
    pub fn and(mut self, other: Edit) -> Edit {
        self.0.extend(other.0);
        self
    }

    /// This edit, with the template code in its strings written as code. Without this it is escaped,
    /// except for a piece that the element's own tag has already. Never use it on untrusted text.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse_with("<p></p>", Syntax::Jinja);
    /// let with = |edit: Edit| page.rewrite("p", |_| edit.clone()).unwrap().to_source().unwrap();
    /// assert_eq!(with(Edit::set_text("{{ name }}")), "<p>&#123;{ name }}</p>");
    /// assert_eq!(with(Edit::set_text("{{ name }}").with_code()), "<p>{{ name }}</p>");
    /// ```
    pub fn with_code(mut self) -> Edit {
        self.0.iter_mut().for_each(Action::mark_as_code);
        self
    }

    /// This edit, keeping the layout of the source tidy.
    ///
    /// An element that had a line to itself takes the line with it when it is removed or moved, as
    /// does a tag when it is unwrapped. What is inserted among neighbours with lines of their own
    /// gets one too, indented like theirs. Inserted text, and all inside `pre`, goes in as it is.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Place};
    ///
    /// let page = Html::parse("<ul>\n  <li>a</li>\n  <li id=b>b</li>\n</ul>")
    ///     .rewrite("#b", |_| Edit::remove().tidy())?
    ///     .rewrite("ul", |_| Edit::insert_markup(Place::Start, "<li>c</li>").tidy())?;
    /// assert_eq!(page.to_source().unwrap(), "<ul>\n  <li>c</li>\n  <li>a</li>\n</ul>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn tidy(self) -> Edit {
        self.and(Edit::one(Action::Tidy))
    }

    /// Puts `node` in the target's place. A new node takes the target's span, and one that is
    /// pasted from elsewhere in the page keeps its own. A string is text.
    pub fn replace(node: impl Into<Node>) -> Edit {
        Edit::one(Action::Replace(node.into(), Strings::Text))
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

    /// Puts an element's children in its place. The markup that a `noscript` or an `iframe` holds
    /// as text is parsed there.
    pub fn unwrap() -> Edit {
        Edit::one(Action::Unwrap)
    }

    /// Puts `wrapper` in the target's place, with the target as its last child.
    pub fn wrap(wrapper: Node) -> Edit {
        Edit::one(Action::Wrap(wrapper, Strings::Text))
    }

    /// Wraps the target in the one element of `markup`, as its last child. If all that element holds
    /// is another with no text, as in `<div><p></p></div>`, the target goes into that one.
    pub fn wrap_markup(markup: impl Into<String>) -> Edit {
        Edit::one(Action::WrapMarkup(markup.into()))
    }

    /// Moves the target to a place at the node that `path` names before the edit.
    pub fn move_to(place: Place, path: Path) -> Edit {
        Edit::one(Action::MoveTo(place, path))
    }

    /// Inserts `node`. Insertions at one place keep their order.
    pub fn insert(place: Place, node: impl Into<Node>) -> Edit {
        Edit::one(Action::Insert(place, Content::Node(node.into(), Strings::Text)))
    }

    /// Inserts markup, which the page's own parser reads as the content of its parent there, so a
    /// `<th>` inserted into a row stays a `th`. The markup is not sanitized.
    pub fn insert_markup(place: Place, markup: impl Into<String>) -> Edit {
        Edit::one(Action::Insert(place, Content::Markup(markup.into())))
    }

    /// Makes `text` the whole content of an element, a text node or a comment.
    pub fn set_text(text: impl Into<String>) -> Edit {
        Edit::one(Action::SetText(text.into(), Strings::Text))
    }

    /// Makes markup the whole content of an element, as `innerHTML` does. It is read as in
    /// [`Edit::insert_markup`], and is not sanitized.
    pub fn set_markup(markup: impl Into<String>) -> Edit {
        Edit::one(Action::SetMarkup(markup.into()))
    }

    /// Makes `replacement` in each text node below the target, but not in a `script`, `style` or
    /// the like unless that is the target. A selector that would match any element in its place, as
    /// `*` does, does not make it one. A match cannot cross a tag. Where targets nest, it is
    /// made once. It conflicts with any edit of the same node but one of its tag.
    pub fn replace_in_text(replacement: Replacement) -> Edit {
        Edit::one(Action::ReplaceInText(replacement))
    }

    /// Gives an element another name.
    pub fn rename(name: impl Into<String>) -> Edit {
        Edit::one(Action::Rename(name.into()))
    }

    /// Sets an attribute, in its place if it is there and otherwise last.
    pub fn set_attribute(name: impl Into<String>, value: impl Into<String>) -> Edit {
        Edit::attribute(name, Update::Set(value.into()))
    }

    /// Removes an attribute, if it is there.
    pub fn remove_attribute(name: impl Into<String>) -> Edit {
        Edit::attribute(name, Update::Remove)
    }

    /// Gives an attribute another name, if it is there. It keeps its place and its quotes.
    ///
    /// If the element has an attribute called `new` too, their values must agree, unless the same
    /// edit removes or renames that one.
    pub fn rename_attribute(old: impl Into<String>, new: impl Into<String>) -> Edit {
        Edit::attribute(old, Update::Rename(new.into()))
    }

    /// Makes `replacement` in the value of an attribute, if it is there.
    pub fn replace_in_attribute(name: impl Into<String>, replacement: Replacement) -> Edit {
        Edit::attribute(name, Update::Replace(replacement))
    }

    /// Puts `to` in place of the prefix `from`, in every URL of the element: in its attributes, lazy
    /// loading ones and `style` included, and in its content if it is a `style`. Of several such edits, the first whose prefix fits a URL is made to it.
    pub fn replace_url(from: impl Into<String>, to: impl Into<String>) -> Edit {
        Edit::one(Action::ReplaceUrl { from: from.into(), to: to.into(), strings: Strings::Text })
    }

    /// Gives an element that has no `id` one from its text, which nothing else in the page has:
    /// `getting-started`, then `getting-started-1`.
    pub fn slug_id() -> Edit {
        Edit::one(Action::SlugId)
    }

    /// Adds one or more words to a space-separated attribute such as `rel`, unless they are there.
    pub fn add_token(attribute: impl Into<String>, tokens: impl Into<String>) -> Edit {
        Edit::tokens(attribute, TokenUpdate::Add(tokens.into()))
    }

    /// [`Edit::add_token`], under the name that reads better with several words.
    pub fn add_tokens(attribute: impl Into<String>, tokens: impl Into<String>) -> Edit {
        Edit::add_token(attribute, tokens)
    }

    /// Removes one or more words from a space-separated attribute, and the attribute with its last.
    /// A `*` in a word stands for any part of it.
    pub fn remove_token(attribute: impl Into<String>, tokens: impl Into<String>) -> Edit {
        Edit::removing_words(attribute.into(), tokens.into())
    }

    /// [`Edit::remove_token`], under the name that reads better with several words.
    pub fn remove_tokens(attribute: impl Into<String>, tokens: impl Into<String>) -> Edit {
        Edit::remove_token(attribute, tokens)
    }

    /// Changes a whole word of a space-separated attribute, if it is there, to one or more others.
    ///
    /// The renames of one edit are made at once, so two words can swap. Several may have the same
    /// `new`, which is then written once. A `*` in `old` stands for any part of a word, and in `new` for
    /// that same part: `ml-*` to `ms-*`. A rename of the very word comes before one with a `*`.
    pub fn rename_token(
        attribute: impl Into<String>,
        old: impl Into<String>,
        new: impl Into<String>,
    ) -> Edit {
        let (old, new): (String, String) = (old.into(), new.into());
        let is_like = super::wildcard::around_wildcard(&old).is_some() && !new.trim().is_empty();
        Edit::tokens(
            attribute,
            if is_like { TokenUpdate::Like(old, new) } else { TokenUpdate::Rename(old, new) },
        )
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
