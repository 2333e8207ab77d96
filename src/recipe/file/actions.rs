//! Reading the value of a rule's key as the arguments of the action that it names.

use super::value::{Result, Value};
use crate::edit::{Form, NamedAction};

/// The arguments of each use of `action` that `value` stands for. An array repeats the action.
pub(super) fn read<'a>(action: &NamedAction, value: Value<'a>) -> Result<Vec<Vec<&'a str>>> {
    let mut calls = Vec::new();
    for value in value.one_or_many() {
        calls.extend(match action.form() {
            Form::Switch => Vec::from_iter(value.boolean()?.then(Vec::new)),
            Form::Value | Form::Keyed => keyed(value, action.parameters().len() - 1)?,
            Form::Pair | Form::Fields | Form::Call => vec![value.strings(action.parameters())?],
        });
    }
    Ok(calls)
}

/// Each string that lies `depth` tables down in `value`, after the keys that lead to it:
/// `{ a = { b = "c" } }` gives `a`, `b`, `c`.
fn keyed(value: Value<'_>, depth: usize) -> Result<Vec<Vec<&str>>> {
    if depth == 0 {
        return value.one_or_many().into_iter().map(|item| Ok(vec![item.string()?])).collect();
    }
    let mut calls = Vec::new();
    for entry in value.entries()? {
        calls.extend(
            keyed(entry, depth - 1)?.into_iter().map(|rest| [vec![entry.key], rest].concat()),
        );
    }
    Ok(calls)
}
