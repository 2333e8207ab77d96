//! The handle behind `History`. Ids cross as numbers, which count them exactly up to 2⁵³.

use coppice_html::Html;
use coppice_html::history::{FileWrite, VersionId};
use coppice_html::merge::MergeError;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::compare::edits_json;
use crate::error::Result;
use crate::merge::in_turn;
use crate::offsets::span_json;
use crate::version::Version;

#[wasm_bindgen]
pub struct History(coppice_html::History);

fn number(id: VersionId) -> f64 {
    id.0 as f64
}

impl History {
    fn known(&self, id: f64) -> Result<VersionId> {
        let id = VersionId(id as u64);
        Ok(self.0.contains(id).then_some(id).ok_or(MergeError::UnknownVersion(id.0))?)
    }

    fn version(&mut self, id: VersionId) -> Result<Html> {
        Ok(self.0.version(id).ok_or(MergeError::UnknownVersion(id.0))?)
    }

    /// A merge joins sources, so it must not start from a version that has no exact one.
    fn check_written(&self, ids: &[Option<VersionId>]) -> Result<()> {
        let mut versions = ids.iter().filter_map(|&id| self.0.get(id?));
        versions.try_for_each(|html| Version::new(html.clone()).written().map(drop))
    }
}

#[wasm_bindgen]
impl History {
    pub fn of(first: &Version) -> History {
        History(coppice_html::History::new(first.html().clone()))
    }

    /// `seed` is random, since the module has no source of its own.
    pub fn from_bytes(bytes: &[u8], seed: f64) -> Result<History> {
        let mut history = coppice_html::History::from_bytes(bytes)?;
        history.seed_ids(seed.to_bits());
        Ok(History(history))
    }

    pub fn lost_bytes(&self) -> usize {
        self.0.lost_bytes()
    }

    /// The bytes to write, and then one more: 1 to append them, or 0 to replace what is stored.
    pub fn next_write(&self) -> Result<Vec<u8>> {
        let (mut bytes, appends) = match self.0.next_write()? {
            FileWrite::Append(bytes) => (bytes, 1),
            FileWrite::Replace(bytes) => (bytes, 0),
        };
        bytes.push(appends);
        Ok(bytes)
    }

    pub fn forget_save(&mut self) {
        self.0.forget_save();
    }

    pub fn summary(&self) -> Vec<u8> {
        self.0.summary()
    }

    pub fn steps_missing_from(&mut self, summary: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.steps_missing_from(summary)?)
    }

    pub fn receive(&mut self, steps: &[u8]) -> Result<Vec<f64>> {
        Ok(self.0.receive(steps)?.into_iter().map(number).collect())
    }

    pub fn heads(&self) -> Vec<f64> {
        self.0.heads().into_iter().map(number).collect()
    }

    pub fn blame(&mut self, id: f64) -> Result<String> {
        let id = self.known(id)?;
        self.version(id)?;
        let stretches = self.0.blame(id).into_iter().flatten().map(|(span, step)| {
            let mut json = span_json(span);
            json["step"] = step.0.into();
            json
        });
        Ok(Value::from_iter(stretches).to_string())
    }

    pub fn edits(&mut self, id: f64) -> Result<String> {
        let id = self.known(id)?;
        self.version(self.0.parent(id).unwrap_or(id))?;
        let edits = self.0.edits(id).map(|edits| edits_json(&edits));
        Ok(json!(edits).to_string())
    }

    pub fn saved_cost(&self, id: f64) -> Result<usize> {
        Ok(self.0.saved_cost(self.known(id)?).unwrap_or_default())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bytes()?)
    }

    pub fn current_id(&self) -> f64 {
        number(self.0.current_id())
    }

    pub fn ids(&self) -> Vec<f64> {
        self.0.ids().map(number).collect()
    }

    pub fn get(&mut self, id: f64) -> Result<Version> {
        Ok(Version::new(self.version(self.known(id)?)?))
    }

    pub fn step(&self, id: f64) -> Result<String> {
        let (history, id) = (&self.0, self.known(id)?);
        let json = json!({
            "id": id.0,
            "label": history.label(id),
            "parent": history.parent(id).map(|id| id.0),
            "secondParent": history.second_parent(id).map(|id| id.0),
            "children": Vec::from_iter(history.children(id).map(|id| id.0)),
        });
        Ok(json.to_string())
    }

    pub fn cost(&self, id: f64) -> Result<usize> {
        Ok(self.0.cost(self.known(id)?).unwrap_or_default())
    }

    pub fn data(&self, id: f64) -> Result<Option<Vec<u8>>> {
        Ok(self.0.data(self.known(id)?).map(Vec::from))
    }

    pub fn set_data(&mut self, id: f64, data: &[u8]) -> Result<()> {
        self.0.set_data(self.known(id)?, data);
        Ok(())
    }

    pub fn commit(&mut self, version: &Version, label: Option<String>) -> f64 {
        number(match label {
            Some(label) => self.0.commit_as(label, version.html().clone()),
            None => self.0.commit(version.html().clone()),
        })
    }

    pub fn commit_merging(&mut self, version: &Version, label: &str) -> f64 {
        number(self.0.commit_merging(label, version.html().clone()))
    }

    pub fn end_run(&mut self) {
        self.0.end_run();
    }

    pub fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.0.can_redo()
    }

    pub fn undo(&mut self) -> bool {
        self.0.undo().is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.0.redo().is_some()
    }

    pub fn jump(&mut self, id: f64) -> Result<()> {
        self.0.jump(self.known(id)?);
        Ok(())
    }

    pub fn merge(&mut self, id: f64, choices: Vec<String>) -> Result<f64> {
        let id = self.known(id)?;
        self.check_written(&[Some(self.0.current_id()), Some(id)])?;
        Ok(number(self.0.merge_with(id, in_turn(choices))?))
    }

    pub fn revert(&mut self, id: f64, choices: Vec<String>) -> Result<f64> {
        let id = self.known(id)?;
        self.check_written(&[Some(self.0.current_id()), Some(id), self.0.parent(id)])?;
        Ok(number(self.0.revert_with(id, in_turn(choices))?))
    }

    pub fn limit(&self) -> Option<usize> {
        self.0.limit()
    }

    pub fn set_limit(&mut self, limit: Option<usize>) {
        self.0.set_limit(limit);
    }

    pub fn byte_limit(&self) -> Option<usize> {
        self.0.byte_limit()
    }

    pub fn set_byte_limit(&mut self, limit: Option<usize>) {
        self.0.set_byte_limit(limit);
    }
}
