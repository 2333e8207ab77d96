//! Reads version 1 of the recipe format, for `Recipe::from_toml`. docs/reference/recipes.md describes it.

mod actions;
mod value;

use toml::de::{DeTable, DeValue};

use super::Rule;
use crate::edit::{ACTIONS, Form};
use crate::{Edit, Path, Place, Selector};
use value::{Lines, Result, Value};

const VERSION: i64 = 1;

/// The keys of a rule that are not in [`ACTIONS`].
const RULE_KEYS: [&str; 4] = ["select", "name", "tidy", "move-to"];

/// A recipe file is not valid.
///
/// ```
/// let error = coppice_html::Recipe::from_toml("version = 1\n[[rule]]\nselect = 'a >'").unwrap_err();
/// assert_eq!(error.to_string(), "line 3: unexpected end at offset 3 of the selector");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct RecipeError {
    line: usize,
    reason: String,
}

impl RecipeError {
    /// The line of the mistake, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong there.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

pub(super) fn read_rules(text: &str) -> Result<Vec<Rule>> {
    // A multi-line string would otherwise keep the line ends that the recipe was saved with.
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n");
    let lines = Lines::of(&text);
    let table = DeTable::parse(&text).map_err(|error| RecipeError {
        line: lines.at(error.span().map_or(0, |span| span.start)),
        reason: format!("not valid TOML: {}", error.message()),
    })?;
    let table = DeValue::Table(table.into_inner());
    let root = Value::root(&table, &lines);
    let entries = root.entries()?;

    // The version comes first, since a later one may have keys that this one lacks.
    let version = entries.iter().find(|entry| entry.key == "version");
    let version = version.ok_or_else(|| root.error("a recipe begins with `version = 1`"))?;
    let found = version.integer()?;
    if found != VERSION {
        return Err(version.error(format_args!(
            "the recipe is of version {found}, and this release of Coppice reads version {VERSION}"
        )));
    }
    let (mut is_tidy, mut rules) = (true, Vec::new());
    for entry in entries {
        match entry.key {
            "version" => {}
            "tidy" => is_tidy = entry.boolean()?,
            "rule" => rules = entry.one_or_many(),
            _ => return Err(entry.unknown_key(["version", "tidy", "[[rule]]"])),
        }
    }
    if rules.is_empty() {
        return Err(root.error("the recipe has no [[rule]]"));
    }
    rules.into_iter().map(|rule| read_rule(rule, is_tidy)).collect()
}

fn read_rule(table: Value<'_>, mut is_tidy: bool) -> Result<Rule> {
    let (mut selector, mut name, mut destination) = (None, None, None);
    let mut edit = Edit::default();
    for entry in table.entries()? {
        match entry.key {
            "select" => selector = Some(entry.selector()?),
            "name" => name = Some(entry.string()?.to_owned()),
            "tidy" => is_tidy = entry.boolean()?,
            "move-to" => destination = Some(read_destination(entry)?),
            key => {
                let actions = || ACTIONS.iter().filter(|action| action.form() != Form::Call);
                let known = || RULE_KEYS.into_iter().chain(actions().map(|action| action.name()));
                let action = actions().find(|action| action.name() == key);
                let action = action.ok_or_else(|| entry.unknown_key(known()))?;
                for value in entry.one_or_many() {
                    edit = edit.and(actions::read(action, value)?);
                }
            }
        }
        // Checking after each key blames the one that brought the mistake.
        let movement =
            destination.as_ref().map(|(place, _)| Edit::move_to(*place, Path::default()));
        let so_far = edit.clone().and(movement.into());
        so_far.check().map_err(|reason| entry.error(format_args!("`{}`: {reason}", entry.key)))?;
    }
    let selector = selector.ok_or_else(|| table.error("the rule has no `select`"))?;
    if edit.is_empty() && destination.is_none() {
        return Err(table.error("the rule has no action, such as `set-attr` or `remove = true`"));
    }
    let mut rule = Rule::new(selector, if is_tidy { edit.tidy() } else { edit });
    (rule.name, rule.line) = (name, Some(table.line()));
    Ok(match destination {
        Some((place, destination)) => rule.moving_to(place, destination),
        None => rule,
    })
}

/// Reads `{ end = "body" }`.
fn read_destination(table: Value<'_>) -> Result<(Place, Selector)> {
    let [entry] = table.entries()?[..] else {
        return Err(table.error("`move-to` takes one place, such as { end = \"body\" }"));
    };
    let place = entry.key.parse().map_err(|error| entry.error(error))?;
    Ok((place, entry.selector()?))
}
