//! Reads one `[[rule]]` of a recipe.

use std::sync::Arc;

use regex::Regex;

use super::actions;
use super::value::{Result, Value};
use crate::edit::pattern::{Filters, Prose, Template};
use crate::edit::{ACTIONS, Form, PatternError};
use crate::recipe::add_line::AddLine;
use crate::recipe::calls::{Written, any_element};
use crate::recipe::rule::Search;
use crate::recipe::{Rule, Severity};
use crate::{Edit, Path, Pattern, Place, Selector};

/// The keys of a rule that are not in [`ACTIONS`]. Version 1 has the first four.
#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "select", "name", "tidy", "move-to", "pattern", "text", "sentence", "where", "where-not", "skip",
    "message", "severity", "add-line", "if-changed",
];

/// What a rule takes from the file around it.
pub(super) struct Surroundings<'a> {
    pub(super) version: i64,
    pub(super) is_tidy: bool,
    pub(super) filters: &'a Arc<Filters>,
    /// The rules before it, those of included files too.
    pub(super) earlier: &'a [Rule],
}

pub(super) fn read(table: Value<'_>, file: &Surroundings<'_>) -> Result<Rule> {
    let (entries, is_first_version) = (table.entries()?, file.version == 1);
    let keys = &KEYS[..if is_first_version { 4 } else { KEYS.len() }];
    let get = |key: &str| entries.iter().copied().find(|entry| entry.key == key);
    let (mut written, mut places) = (Vec::<Written<'_>>::new(), Vec::new());
    for &entry in entries.iter().filter(|entry| !keys.contains(&entry.key)) {
        let known = || ACTIONS.iter().filter(|action| action.form() != Form::Call);
        let action = known().find(|action| action.name() == entry.key).ok_or_else(|| match KEYS
            .contains(&entry.key)
        {
            true => entry.error(format_args!("`{}` needs `version = 2`", entry.key)),
            false => entry.unknown_key(keys.iter().copied().chain(known().map(|it| it.name()))),
        })?;
        for item in entry.one_or_many() {
            written.extend(
                actions::read(action, item)?.into_iter().map(|arguments| (action, arguments)),
            );
            places.resize(written.len(), item);
        }
    }

    let selector = get("select").map(Value::selector).transpose()?;
    let mut rule = Rule::new(selector.unwrap_or_else(any_element), Edit::default());
    rule.name = get("name").map(Value::string).transpose()?.map(String::from);
    rule.skip = get("skip").map(Value::selector).transpose()?;
    rule.destination = get("move-to").map(read_destination).transpose()?;
    rule.search = read_search(&entries)?;
    (rule.line, rule.heeds_comments) = (Some(table.line()), !is_first_version);
    if let Some(line) = get("add-line") {
        if let Some(other) =
            entries.iter().find(|it| !["add-line", "if-changed", "name"].contains(&it.key))
        {
            return Err(
                other.error(format_args!("a rule with `add-line` cannot have `{}`", other.key))
            );
        }
        rule.add_line = Some(read_line(line, get("if-changed"), file.earlier)?);
        return Ok(rule);
    } else if let Some(stray) = get("if-changed") {
        return Err(stray.error("`if-changed` needs `add-line`"));
    }

    if rule.search.is_some() {
        rule.take_actions(&written, file.filters)
            .map_err(|(at, reason)| places[at].error(reason))?;
    } else {
        for (at, ((action, arguments), place)) in written.iter().zip(&places).enumerate() {
            // A recipe is its author's own text, so its strings may hold code.
            let edit = action.edit(arguments).map_err(|error| place.error(error))?.with_code();
            rule.edit =
                rule.edit.and(if is_first_version { edit.without_wildcards() } else { edit });
            // Checking after each key blames the one that brought the mistake.
            if places.get(at + 1).is_none_or(|next| next.key != place.key) {
                let key = get(place.key).unwrap_or(*place);
                rule.edit
                    .check()
                    .map_err(|reason| key.error(format_args!("`{}`: {reason}", key.key)))?;
            }
        }
    }
    if let Some((entry, (place, _))) = get("move-to").zip(rule.destination.as_ref()) {
        let with_move = rule.edit.clone().and(Edit::move_to(*place, Path::default()));
        with_move.check().map_err(|reason| entry.error(format_args!("`move-to`: {reason}")))?;
        let is_one_element =
            matches!(&rule.search, Some(Search::Pattern(it)) if it.is_one_element());
        if rule.replacement.is_some() || rule.search.is_some() && !is_one_element {
            return Err(entry.error("`move-to` needs a match that is one element, and stays one"));
        }
    }
    if let Some(entry) = get("message") {
        let message = match rule.search {
            Some(_) => Template::new(entry.string()?, &rule.capture_names(), file.filters),
            None => Ok(Template::literal(entry.string()?)),
        };
        rule.message =
            Some(message.map_err(|error| entry.error(format_args!("`message`: {error}")))?);
    }
    rule.severity = get("severity").map(read_severity).transpose()?.unwrap_or_default();

    if rule.search.is_none() && get("select").is_none() {
        return Err(table.error(if is_first_version {
            "the rule has no `select`"
        } else {
            "the rule has no `select`, `pattern`, `text` or `sentence`"
        }));
    } else if !rule.has_action() && rule.message.is_none() {
        let or = if is_first_version { "" } else { ", and no `message`" };
        return Err(table.error(format_args!(
            "the rule has no action, such as `set-attr` or `remove = true`{or}"
        )));
    }
    if get("tidy").map_or(Ok(file.is_tidy), Value::boolean)? {
        rule = rule.tidy();
        rule.reindents = !is_first_version;
    }
    Ok(rule)
}

fn read_search(entries: &[Value<'_>]) -> Result<Option<Search>> {
    let mut searches =
        entries.iter().filter(|entry| matches!(entry.key, "pattern" | "text" | "sentence"));
    let mut conditions = entries.iter().filter(|entry| matches!(entry.key, "where" | "where-not"));
    let (first, second) = (searches.next(), searches.next());
    if let Some(second) = second {
        return Err(second.error("a rule has only one of `pattern`, `text` and `sentence`"));
    }
    let Some(&entry) = first.filter(|entry| entry.key == "pattern") else {
        if let Some(stray) = conditions.next() {
            return Err(stray.error(format_args!("`{}` needs `pattern`", stray.key)));
        }
        let prose = |&entry: &Value<'_>| {
            let regex = match entry.boolean() {
                Ok(true) => Regex::new("(?s).+").map_err(|error| entry.error(error))?,
                _ => entry.regex()?,
            };
            Ok(Search::Prose(Prose { regex, takes_variables: entry.key == "sentence" }))
        };
        return first.map(prose).transpose();
    };
    let text = entry.string()?;
    let explain = |error: PatternError| {
        let rest =
            error.position().and_then(|at| text.get(at..)?.lines().next()).unwrap_or_default();
        entry.error(format_args!("{error}: `{}`", crate::syntax::prefix_within(rest, 40)))
    };
    let mut pattern = Pattern::parse(text).map_err(explain)?;
    for &table in conditions {
        for capture in table.entries()? {
            let (regex, is_wanted) = (capture.regex()?, table.key == "where");
            let name = capture.key.trim_start_matches(['$', '.']);
            pattern = pattern
                .when(name, move |text| regex.is_match(text) == is_wanted)
                .map_err(|it| capture.error(it))?;
        }
    }
    Ok(Some(Search::Pattern(pattern)))
}

fn read_line(line: Value<'_>, if_changed: Option<Value<'_>>, earlier: &[Rule]) -> Result<AddLine> {
    let text = line.string()?.trim_ascii().to_owned();
    if text.is_empty() || earlier.is_empty() {
        return Err(
            line.error("`add-line` needs a line, and an earlier rule whose changes call for it")
        );
    }
    let mut causes = Vec::from_iter((1..=earlier.len()).filter(|_| if_changed.is_none()));
    for entry in if_changed.map(Value::one_or_many).unwrap_or_default() {
        let (name, count) = (entry.string()?, causes.len());
        causes.extend(
            earlier
                .iter()
                .rev()
                .zip(1..)
                .filter(|(it, _)| it.name() == Some(name))
                .map(|(_, back)| back),
        );
        if causes.len() == count {
            return Err(entry.error(format_args!("no earlier rule has the name {name:?}")));
        }
    }
    Ok(AddLine { text, causes })
}

fn read_severity(entry: Value<'_>) -> Result<Severity> {
    let (name, all) = (entry.string()?, [Severity::Error, Severity::Warning, Severity::Note]);
    let found = all.into_iter().find(|severity| severity.to_string() == name);
    found.ok_or_else(|| entry.error("`severity` is one of error, warning and note"))
}

/// Reads `{ end = "body" }`.
fn read_destination(table: Value<'_>) -> Result<(Place, Selector)> {
    let [entry] = table.entries()?[..] else {
        return Err(table.error("`move-to` takes one place, such as { end = \"body\" }"));
    };
    let place = entry.key.parse().map_err(|error| entry.error(error))?;
    Ok((place, entry.selector()?))
}
