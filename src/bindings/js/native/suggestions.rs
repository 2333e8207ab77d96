//! The changes between two versions, to take or leave one by one.

use coppice_html::Html;
use coppice_html::merge::{self, SuggestionError};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::compare::{edits_json, redline_json};
use crate::error::{Result, Thrown};
use crate::merge::in_turn;
use crate::offsets::range_json;
use crate::version::Version;

#[wasm_bindgen]
pub struct Suggestions {
    found: merge::Suggestions,
    old: Html,
    new: Html,
}

#[wasm_bindgen]
impl Suggestions {
    pub fn between(old: &Version, new: &Version) -> Result<Suggestions> {
        let (old, new) = (old.written()?, new.written()?);
        Ok(Suggestions { found: merge::suggestions(&old, &new)?, old, new })
    }

    pub fn list(&self) -> String {
        let list = self.found.list().iter().map(|it| {
            json!({
                "id": it.id(),
                "description": it.to_string(),
                "oldSpan": range_json(&self.old, Some(it.old_range())),
                "newSpan": range_json(&self.new, Some(it.new_range())),
                "edits": edits_json(it.edits()),
            })
        });
        Value::from_iter(list).to_string()
    }

    pub fn apply(&self, ids: Vec<usize>) -> Result<Version> {
        Ok(Version::new(self.found.apply(ids)?))
    }

    pub fn apply_to(
        &self,
        current: &Version,
        ids: Vec<usize>,
        choices: Vec<String>,
    ) -> Result<Version> {
        let merged = self.found.apply_to(&current.written()?, ids)?;
        Ok(Version::new(merged.resolve(in_turn(choices)).to_version()?))
    }

    pub fn redline(&self, title: &str) -> String {
        redline_json(&self.old, &self.new, &self.found.redline(), title)
    }
}

impl From<SuggestionError> for Thrown {
    fn from(error: SuggestionError) -> Thrown {
        match error {
            SuggestionError::Source(cause) => cause.into(),
            _ => Thrown::new("OptionError", error),
        }
    }
}
