//! The body of a file: the tables, then the steps of the history and the place in them.

use std::num::NonZeroUsize;

use ahash::AHashMap;

use super::bytes::{Input, Output};
use super::nodes::Nodes;
use super::numbering::FileIds;
use super::versions::{self, VersionWriter};
use super::{Result, retained, sources};
use crate::history::{History, VersionId};

/// No history can count this far, and one that is loaded must have room to go on.
const MOST_IDS: u64 = 1 << 62;

pub(super) fn write(history: &History) -> Result<Vec<u8>> {
    let retained = retained::versions(history)?;
    let mut versions = VersionWriter::default();
    let mut written = AHashMap::with_capacity(history.version_count());
    let mut steps = Output::default();
    let mut last = None;
    steps.number(history.version_count());
    for (id, version) in history.ids().zip(&retained) {
        let step = &history.steps[&id];
        let version =
            versions.version(version, step.parent.map(|parent| written[&parent]).or(last))?;
        written.insert(id, version);
        last = Some(version);

        steps.long(id.0);
        steps.long(step.parent.map_or(0, |parent| id.0 - parent.0));
        steps.long(step.redo.map_or(0, |redo| redo.0 - id.0));
        steps.number(version.id);
        steps.optional_string(step.label.as_deref());
        steps.long(history.second_parent(id).map_or(0, |parent| id.0 - parent.0));
        steps.flag(step.data.is_some());
        step.data.iter().for_each(|data| steps.bytes(data));
    }
    steps.long(history.current.0);
    steps.long(history.next.0);
    steps.number(history.limit().unwrap_or(0));
    steps.flag(history.byte_limit.is_some());
    history.byte_limit.into_iter().for_each(|limit| steps.number(limit));

    let mut out = Output::default();
    versions.finish(&mut out);
    out.0.extend(steps.0);
    Ok(out.0)
}

pub(super) fn read(input: &mut Input<'_>) -> Result<History> {
    let nodes = Nodes::read(input)?;
    let ids = FileIds::read(input)?;
    let sources = sources::read(input, &nodes, ids)?;
    let versions = versions::read(input, &nodes, &sources, ids)?;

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
        if input.version() > 1 {
            let back = input.long()?;
            let second = (back > 0).then(|| VersionId(id.wrapping_sub(back)));
            let is_there = second.is_none_or(|second| history.get(second).is_some());
            input.ensure(is_there, "a step's second parent is missing")?;
            let step = &mut history.steps[&VersionId(id)];
            step.second_parent = second;
            step.data = input.flag()?.then(|| input.bytes()).transpose()?.map(Into::into);
        }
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
    // In version 1 this flag says that a run of typing is open. Loading ends it.
    let has_byte_limit = input.flag()? && input.version() > 1;
    history.byte_limit = has_byte_limit.then(|| input.number()).transpose()?;
    input.ensure(input.is_at_end(), "more follows the history")?;
    if has_byte_limit {
        history.ids.clone().into_iter().for_each(|id| history.count_cost(id));
    }
    Ok(history)
}
