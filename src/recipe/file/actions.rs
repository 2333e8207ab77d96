//! Reading the value of a rule's key as the arguments of the action that it names.
//!
//! Where a key's value is an array, `read_rule` calls [`read`] once for each item.

use super::value::{Result, Value};
use crate::Edit;
use crate::edit::{Form, NamedAction};

/// The edit that `value` stands for. A recipe is its author's own text, so its strings may hold code.
pub(super) fn read(action: &NamedAction, value: Value<'_>) -> Result<Edit> {
    let calls = match action.form() {
        Form::Switch => Vec::from_iter(value.boolean()?.then(Vec::new)),
        Form::Value | Form::Keyed => keyed(value, action.parameters().len() - 1)?,
        Form::Pair | Form::Fields | Form::Call => vec![value.strings(action.parameters())?],
    };
    calls.iter().try_fold(Edit::default(), |all, arguments| {
        Ok(all.and(action.edit(arguments).map_err(|error| value.error(error))?.with_code()))
    })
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
