//! The actions that a rule may have, each with the [`Edit`] that its value stands for.
//!
//! Where a key's value is an array, `read_rule` calls the reader once for each item.

use super::value::{Result, Value};
use crate::edit::Replacement;
use crate::{Edit, Place};

type Reader = fn(Value<'_>) -> Result<Edit>;

pub(super) const ACTIONS: &[(&str, Reader)] = &[
    ("set-attr", |value| pairs(value, |name, new| Edit::set_attribute(name, new))),
    ("remove-attr", |value| value.string().map(Edit::remove_attribute)),
    ("rename-attr", |value| pairs(value, |old, new| Edit::rename_attribute(old, new))),
    ("add-class", |value| Ok(Edit::add_tokens("class", value.string()?))),
    ("remove-class", |value| Ok(Edit::remove_tokens("class", value.string()?))),
    ("rename-class", |value| pairs(value, |old, new| Edit::rename_class(old, new))),
    ("add-token", |value| pairs(value, |name, words| Edit::add_tokens(name, words))),
    ("remove-token", |value| pairs(value, |name, words| Edit::remove_tokens(name, words))),
    ("rename-token", rename_tokens),
    ("replace-url", |value| {
        value.strings(["from", "to"]).map(|[from, to]| Edit::replace_url(from, to))
    }),
    ("replace-in-attr", |value| {
        let [name, from, to] = value.strings(["name", "from", "to"])?;
        Ok(Edit::replace_in_attribute(name, replacement(value, from, to)?))
    }),
    ("replace-in-text", |value| {
        let [from, to] = value.strings(["from", "to"])?;
        Ok(Edit::replace_in_text(replacement(value, from, to)?))
    }),
    ("slug-id", |value| switch(value, Edit::slug_id())),
    ("rename", |value| value.string().map(Edit::rename)),
    ("set-text", |value| value.string().map(Edit::set_text)),
    ("set-markup", |value| value.string().map(Edit::set_markup)),
    ("before", |value| Ok(Edit::insert_markup(Place::Before, value.string()?))),
    ("prepend", |value| Ok(Edit::insert_markup(Place::Start, value.string()?))),
    ("append", |value| Ok(Edit::insert_markup(Place::End, value.string()?))),
    ("after", |value| Ok(Edit::insert_markup(Place::After, value.string()?))),
    ("replace", |value| value.string().map(Edit::replace_markup)),
    ("before-text", |value| Ok(Edit::insert(Place::Before, value.string()?))),
    ("prepend-text", |value| Ok(Edit::insert(Place::Start, value.string()?))),
    ("append-text", |value| Ok(Edit::insert(Place::End, value.string()?))),
    ("after-text", |value| Ok(Edit::insert(Place::After, value.string()?))),
    ("replace-with-text", |value| value.string().map(Edit::replace)),
    ("wrap", |value| value.string().map(Edit::wrap_markup)),
    ("unwrap", |value| switch(value, Edit::unwrap())),
    ("remove", |value| switch(value, Edit::remove())),
];

/// Reads `{ a = "b", c = "d" }` as one edit for each pair.
fn pairs(table: Value<'_>, edit: impl Fn(&str, &str) -> Edit) -> Result<Edit> {
    let mut all = Edit::default();
    for entry in table.entries()? {
        for value in entry.one_or_many() {
            all = all.and(edit(entry.key, value.string()?));
        }
    }
    Ok(all)
}

/// Reads `{ rel = { old = "new" } }`.
fn rename_tokens(table: Value<'_>) -> Result<Edit> {
    table.entries()?.into_iter().try_fold(Edit::default(), |all, attribute| {
        Ok(all.and(pairs(attribute, |old, new| Edit::rename_token(attribute.key, old, new))?))
    })
}

fn switch(value: Value<'_>, edit: Edit) -> Result<Edit> {
    Ok(value.boolean()?.then_some(edit).into())
}

fn replacement(value: Value<'_>, from: &str, to: &str) -> Result<Replacement> {
    Replacement::regex(from, to).map_err(|error| value.error(error))
}
