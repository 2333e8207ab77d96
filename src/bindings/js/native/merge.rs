//! Three-way merges. No callback crosses the boundary: a merge throws its conflicts, and is then
//! called again with a choice for each.

use coppice_html::merge::{self, Choice, Conflict, ConflictKind, MergeError};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::version::Version;

#[wasm_bindgen]
pub fn merge(
    base: &Version,
    ours: &Version,
    theirs: &Version,
    choices: Vec<String>,
) -> Result<Version> {
    for side in [base, ours, theirs] {
        side.written()?;
    }
    let merged = merge::merge(base.html(), ours.html(), theirs.html());
    Ok(Version::new(merged.resolve(in_turn(choices)).to_version()?))
}

#[wasm_bindgen]
pub fn reconcile(
    original: &Version,
    loaded: &Version,
    saved: &Version,
    choices: Vec<String>,
) -> Result<Version> {
    let result = merge::reconcile(&original.written()?, &loaded.written()?, &saved.written()?);
    Ok(Version::new(result.resolve(in_turn(choices)).to_version()?))
}

/// Gives each conflict the next of `choices`: the name of a side, or `=` and then a source.
pub fn in_turn(choices: Vec<String>) -> impl FnMut(&Conflict) -> Choice {
    let mut choices = choices.into_iter();
    move |_| match choices.next().as_deref().unwrap_or_default() {
        "ours" => Choice::Ours,
        "theirs" => Choice::Theirs,
        "both" => Choice::Both,
        "base" => Choice::Base,
        other => other.strip_prefix('=').map_or(Choice::Later, |text| Choice::Source(text.into())),
    }
}

impl From<MergeError> for Thrown {
    fn from(error: MergeError) -> Thrown {
        match error {
            MergeError::Conflicts(ref merged) => {
                let conflicts = Value::from_iter(merged.conflicts().iter().map(conflict_json));
                let fields = json!({"conflicts": conflicts, "withMarkers": merged.to_source()});
                Thrown::with("ConflictError", &error, fields)
            }
            MergeError::Refused(cause) => cause.into(),
            _ => Thrown::new("HistoryError", error),
        }
    }
}

fn conflict_json(conflict: &Conflict) -> Value {
    let kind = match conflict.kind() {
        ConflictKind::Removed => "removed",
        ConflictKind::Move => "move",
        ConflictKind::ReadBack => "read-back",
        ConflictKind::Unplaced => "unplaced",
        _ => "rival",
    };
    let (base, ours, theirs) = (conflict.base(), conflict.ours(), conflict.theirs());
    let [base_range, ours_range, theirs_range] = conflict.utf16_ranges();
    json!({
        "kind": kind, "base": base, "ours": ours, "theirs": theirs, "both": conflict.both(),
        "before": conflict.before(), "after": conflict.after(),
        "baseRange": base_range, "oursRange": ours_range, "theirsRange": theirs_range,
    })
}
