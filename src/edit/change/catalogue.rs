//! Every action by its name, with its parameters. Recipes, the flags of `coppice edit` and the two
//! packages all make their edits from this one list, so an action means the same in each.

use super::{Edit, Place, Replacement};

/// One kind of action, such as `set-attr`.
#[derive(Debug)]
pub struct NamedAction {
    name: &'static str,
    form: Form,
    parameters: &'static [&'static str],
    summary: &'static str,
    make: fn(&[&str]) -> Made,
}

/// How the arguments of an action are written in a recipe and in a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// There are none: `remove = true`, and `--remove`.
    Switch,
    /// One string: `rename = "b"`, and `--rename b`.
    Value,
    /// Each is the key of the next: `set-attr = { alt = "x" }`, and `--set-attr alt=x`.
    Keyed,
    /// A table with the parameters as its keys, and `--replace-url FROM=TO`.
    Pair,
    /// Such a table, and in a flag one word each, since a regular expression may hold anything.
    Fields,
    /// It has no key or flag, and only [`Edit::named`] makes it.
    Call,
}

/// An action's name or arguments are wrong, or it could not be made to any element.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ActionError(pub(super) String);

impl ActionError {
    pub(crate) fn new(reason: String) -> ActionError {
        ActionError(reason)
    }
}

type Made = Result<Edit, ActionError>;

impl NamedAction {
    /// Its key in a recipe, and its flag without the dashes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How its arguments are written.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The names of its arguments, which are all strings.
    pub fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// What it does, in one line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The edit with these `arguments`, which are text unless it is made [with code](Edit::with_code).
    ///
    /// # Errors
    ///
    /// If there is not one for each parameter, or a regular expression is not valid.
    pub fn edit(&self, arguments: &[&str]) -> Result<Edit, ActionError> {
        if arguments.len() != self.parameters.len() {
            let (name, count) = (self.name, self.parameters.len());
            return Err(ActionError(format!(
                "`{name}` takes {count} arguments, not {}",
                arguments.len()
            )));
        }
        (self.make)(arguments)
    }
}

impl Edit {
    /// The edit of the action in [`ACTIONS`] that is called `name`. It needs the `recipe` feature.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let edit = Edit::named("set-attr", &["alt", "Oak"])?;
    /// assert_eq!(Html::parse("<img>").rewrite("img", |_| edit.clone())?.to_html(), r#"<img alt="Oak">"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such action, and as for [`NamedAction::edit`].
    pub fn named(name: &str, arguments: &[&str]) -> Result<Edit, ActionError> {
        let action = ACTIONS.iter().find(|action| action.name == name);
        action.ok_or_else(|| ActionError(format!("there is no action {name:?}")))?.edit(arguments)
    }
}

fn regex(from: &str, to: &str) -> Result<Replacement, ActionError> {
    Replacement::regex(from, to).map_err(|error| ActionError(error.to_string()))
}

fn place(name: &str) -> Result<Place, ActionError> {
    name.parse().map_err(|error: super::UnknownPlace| ActionError(error.to_string()))
}

macro_rules! actions {
    ($($name:literal $form:ident($($parameter:ident),*) $summary:literal => $edit:expr,)*) => {
        &[$(NamedAction {
            name: $name,
            form: Form::$form,
            parameters: &[$(stringify!($parameter)),*],
            summary: $summary,
            make: |arguments| {
                let &[$($parameter),*] = arguments else { unreachable!("`edit` has counted them") };
                Ok($edit)
            },
        }),*]
    };
}

/// Every action that takes only strings. Moving is not among them, since it names another element.
pub const ACTIONS: &[NamedAction] = actions! {
    "set-attr" Keyed(name, value) "Set an attribute"
        => Edit::set_attribute(name, value),
    "remove-attr" Value(name) "Remove an attribute"
        => Edit::remove_attribute(name),
    "rename-attr" Keyed(old, new) "Rename an attribute, in its place"
        => Edit::rename_attribute(old, new),
    "add-class" Value(words) "Add classes"
        => Edit::add_class(words),
    "remove-class" Value(words) "Remove classes"
        => Edit::remove_class(words),
    "rename-class" Keyed(old, new) "Replace a class with one or more others; * stands for any part, as in ml-*=ms-*"
        => Edit::rename_class(old, new),
    "add-token" Keyed(name, words) "Add words to a space-separated attribute, such as rel"
        => Edit::add_token(name, words),
    "remove-token" Keyed(name, words) "Remove words from such an attribute"
        => Edit::remove_token(name, words),
    "rename-token" Keyed(name, old, new) "Replace a word of such an attribute"
        => Edit::rename_token(name, old, new),
    "replace-url" Pair(from, to) "Replace a prefix in every URL, those in CSS too; write \\= for an = in FROM"
        => Edit::replace_url(from, to),
    "replace-in-attr" Fields(name, from, to) "Replace the matches of a regular expression in an attribute; $1 in TO is a group"
        => Edit::replace_in_attribute(name, regex(from, to)?),
    "replace-literal-in-attr" Call(name, from, to) "Replace a string in an attribute"
        => Edit::replace_in_attribute(name, Replacement::literal(from, to)),
    "replace-in-text" Fields(from, to) "Replace the matches of a regular expression in the text, at any depth"
        => Edit::replace_in_text(regex(from, to)?),
    "replace-literal-in-text" Call(from, to) "Replace a string in the text, at any depth"
        => Edit::replace_in_text(Replacement::literal(from, to)),
    "slug-id" Switch() "Give an element that has no id a unique one, made from its text"
        => Edit::slug_id(),
    "rename" Value(name) "Give the element another name"
        => Edit::rename(name),
    "set-text" Value(text) "Make this plain text the element's whole content"
        => Edit::set_text(text),
    "set-markup" Value(markup) "Make this markup the element's whole content"
        => Edit::set_markup(markup),
    "before" Value(markup) "Insert markup before the element"
        => Edit::insert_markup(Place::Before, markup),
    "prepend" Value(markup) "Insert markup at the start of its content"
        => Edit::insert_markup(Place::Start, markup),
    "append" Value(markup) "Insert markup at the end of its content"
        => Edit::insert_markup(Place::End, markup),
    "after" Value(markup) "Insert markup after the element"
        => Edit::insert_markup(Place::After, markup),
    "insert-markup" Call(at, markup) "Insert markup at a place"
        => Edit::insert_markup(place(at)?, markup),
    "replace" Value(markup) "Put markup in the element's place"
        => Edit::replace_markup(markup),
    "before-text" Value(text) "Like --before, for plain text"
        => Edit::insert(Place::Before, text),
    "prepend-text" Value(text) "Like --prepend, for plain text"
        => Edit::insert(Place::Start, text),
    "append-text" Value(text) "Like --append, for plain text"
        => Edit::insert(Place::End, text),
    "after-text" Value(text) "Like --after, for plain text"
        => Edit::insert(Place::After, text),
    "insert-text" Call(at, text) "Insert plain text at a place"
        => Edit::insert(place(at)?, text),
    "replace-with-text" Value(text) "Like --replace, for plain text"
        => Edit::replace(text),
    "wrap" Value(markup) "Put the element inside another, such as '<div class=\"scroll\"></div>'"
        => Edit::wrap_markup(markup),
    "unwrap" Switch() "Remove the element's tags, and keep its content"
        => Edit::unwrap(),
    "remove" Switch() "Remove the element with its content"
        => Edit::remove(),
};
