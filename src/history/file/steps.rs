//! The body of a file: the tables, then the steps of the history and the place in them.

use std::num::NonZeroUsize;

use ahash::AHashMap;

use super::bytes::{Input, Output};
use super::nodes::Nodes;
use super::versions::{self, VersionWriter};
use super::{Result, readings};
use crate::history::{History, VersionId};

/// No history can count this far, and one that is loaded must have room to go on.
const MOST_IDS: u64 = 1 << 62;

pub(super) fn write(history: &History) -> Result<Vec<u8>> {
    let mut versions = VersionWriter::default();
    let mut written = AHashMap::with_capacity(history.version_count());
    let mut steps = Output::default();
    let mut last = None;
    steps.number(history.version_count());
    for id in history.ids() {
        let step = &history.steps[&id];
        let version =
            versions.version(&step.version, step.parent.map(|parent| written[&parent]).or(last))?;
        written.insert(id, version);
        last = Some(version);

        steps.long(id.0);
        steps.long(step.parent.map_or(0, |parent| id.0 - parent.0));
        steps.long(step.redo.map_or(0, |redo| redo.0 - id.0));
        steps.number(version.id);
        steps.optional_string(step.label.as_deref());
    }
    steps.long(history.current.0);
    steps.long(history.next.0);
    steps.number(history.limit().unwrap_or(0));
    steps.flag(history.is_in_run);

    let mut out = Output::default();
    versions.finish(&mut out);
    out.0.extend(steps.0);
    Ok(out.0)
}

pub(super) fn read(input: &mut Input<'_>) -> Result<History> {
    let nodes = Nodes::read(input)?;
    let readings = readings::read(input, &nodes)?;
    let versions = versions::read(input, &nodes, &readings)?;

    let mut history = History::empty();
    let redos = input.list(|input, _| {
        let (id, back, on) = (input.long()?, input.long()?, input.long()?);
        input.ensure((history.next.0..MOST_IDS).contains(&id), "the steps are out of order")?;
        let parent = (back > 0).then(|| VersionId(id.wrapping_sub(back)));
        input.ensure(
            parent.is_none_or(|parent| history.get(parent).is_some()),
            "a step's parent is missing",
        )?;
        let (version, label) = (input.pick(&versions)?, input.optional_string()?);
        history.push(VersionId(id), parent, label.map(Into::into), version.clone());
        Ok((VersionId(id), (on > 0).then(|| VersionId(id.saturating_add(on)))))
    })?;
    for (id, redo) in redos {
        let fits = redo
            .map_or(history.children(id).next().is_none(), |redo| history.parent(redo) == Some(id));
        input.ensure(fits, "a step does not redo to one of its children")?;
        history.steps[&id].redo = redo;
    }

    let (current, next) = (VersionId(input.long()?), input.long()?);
    input.ensure(history.jump(current).is_some(), "the current step is missing")?;
    input.ensure((history.next.0..=MOST_IDS).contains(&next), "the next id is in use")?;
    history.next = VersionId(next);
    history.limit = NonZeroUsize::new(input.number()?);
    input.ensure(
        history.limit().is_none_or(|limit| history.version_count() <= limit),
        "there are more steps than the limit",
    )?;
    history.is_in_run = input.flag()?;
    input.ensure(
        !(history.is_in_run && history.can_redo()),
        "a run is open in the middle of a branch",
    )?;
    input.ensure(input.is_at_end(), "more follows the history")?;
    Ok(history)
}
