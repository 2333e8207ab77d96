//! The table of readings: each a source, its tree, and the place of every node in the source.
//!
//! A reading that splices made is stored as a revision of an earlier one.

use std::borrow::Cow;

use ahash::AHashMap;

use super::bytes::{Input, Output, Table};
use super::nodes::{NodeWriter, Nodes};
use super::{Result, notes};
use crate::html::Html;
use crate::provenance::{Placement, Reading, Record, Revision};
use crate::standard_parser::notes::Notes;
use crate::tree::{AddressSet, Edge, Node, Traverse, census};

/// How many bytes of a source take as long to index as one node takes to count.
const BYTES_PER_STEP: usize = 64;

#[derive(Default)]
pub(super) struct ReadingWriter<'a> {
    table: Table<usize>,
    /// The last reading written that descends from each parse.
    latest: AHashMap<usize, &'a Reading>,
}

fn key(reading: &Reading) -> usize {
    std::ptr::from_ref(reading).addr()
}

impl<'a> ReadingWriter<'a> {
    /// Writes `reading` if it is new. `previous`, which has been written, is the likeliest base.
    pub(super) fn reading(
        &mut self,
        reading: &'a Reading,
        previous: Option<&'a Reading>,
        nodes: &mut NodeWriter<'a>,
    ) -> Result<usize> {
        if let Some(id) = self.table.get(&key(reading)) {
            return Ok(id);
        }
        reading.root().check_limits()?;
        let relative = self.latest.insert(reading.ancestry(), reading);
        let base =
            previous.filter(|previous| previous.ancestry() == reading.ancestry()).or(relative);
        let base = base.filter(|_| reading.reparsed().is_some());

        let mut out = Output::default();
        out.optional(base.and_then(|base| self.table.get(&key(base))));
        out.number(nodes.tree(reading.root()));
        match base {
            Some(base) => write_revision(&mut out, &reading.revision_of(base), nodes),
            None => write_whole(&mut out, reading, nodes),
        }
        out.flag(reading.reparsed().is_some());
        reading
            .reparsed()
            .into_iter()
            .flat_map(|range| [range.start, range.end])
            .for_each(|at| out.number(at));
        if let Some(own) = reading.notes() {
            notes::write(&mut out, own, base.is_some());
        }
        Ok(self.table.add(key(reading), &out))
    }

    pub(super) fn finish(self, out: &mut Output) {
        out.table(self.table);
    }
}

/// Loads the table, each reading as the version that is its own tree.
pub(super) fn read(input: &mut Input<'_>, nodes: &Nodes) -> Result<Vec<Html>> {
    input.list(|input, earlier: &[Html]| {
        let base = input.optional()?.map(|id| input.entry(earlier, id)).transpose()?;
        let base = base.and_then(|base| base.provenance().reading());
        let root = nodes.root(input)?;
        let mut reading = match base {
            Some(base) => read_revision(input, base, root, nodes)?,
            None => read_whole(input, root, nodes)?,
        };
        let all = reading
            .record(root.address())
            .map(|all| (all.start, all.content_end, all.end as usize));
        let len = reading.source().len();
        input.ensure(all == Some((0, len as u32, len)), "a root does not span its source")?;

        if input.flag()? {
            let (start, end) = (input.number()?, input.number()?);
            input.ensure(
                start <= end && reading.source().has_boundaries([start, end]),
                "a range does not lie in its source",
            )?;
            reading = reading.with_reparsed(start..end);
        }
        if root.dialect().is_standard() {
            let own = notes::read(input, reading.source(), base.and_then(Reading::notes::<Notes>))?;
            reading = reading.with_notes(own);
        }
        Ok(Html::from_reading(reading))
    })
}

fn post_order(root: &Node) -> impl Iterator<Item = &Node> {
    Traverse::uncapped(root).filter(|edge| matches!(edge, Edge::Close(_))).map(Edge::node)
}

fn write_whole(out: &mut Output, reading: &Reading, nodes: &mut NodeWriter<'_>) {
    out.number(match reading.source().text() {
        Cow::Borrowed(text) => nodes.text(text),
        Cow::Owned(text) => nodes.assembled_text(text),
    });
    let mut previous = 0;
    for node in post_order(reading.root()) {
        write_record(out, &mut previous, reading.record(node.address()).unwrap_or_default());
    }
}

fn read_whole(input: &mut Input<'_>, root: &Node, nodes: &Nodes) -> Result<Reading> {
    let source = input.pick(&nodes.texts)?;
    input.ensure(source.len() <= Reading::MAX_BYTES, "a source is too long")?;
    input.spend(source.len() / BYTES_PER_STEP)?;
    let (mut records, mut seen, mut previous) = (Vec::new(), AddressSet::new(), 0);
    for node in post_order(root) {
        input.ensure(seen.insert(node.address()), "a parsed node occurs twice")?;
        let record = read_record(input, &mut previous)?;
        let fits = record.offsets().into_iter().all(|at| source.is_char_boundary(at));
        input.ensure(fits, "a span does not lie in its source")?;
        records.push(record);
    }
    Ok(Reading::new(root.clone(), source.clone(), records))
}

fn write_revision(out: &mut Output, revision: &Revision, nodes: &NodeWriter<'_>) {
    out.number(revision.splices.len());
    let mut previous = 0;
    for (range, text) in &revision.splices {
        out.step(&mut previous, range.start);
        out.step(&mut previous, range.end);
        out.string(text);
    }

    let mut placements: Vec<_> =
        revision.nodes.iter().map(|&(address, now)| (nodes.id(address), now)).collect();
    placements.sort_unstable_by_key(|(id, _)| *id);
    out.number(placements.len());
    let (mut previous_id, mut previous_offset) = (0, 0);
    for (id, now) in placements {
        out.step(&mut previous_id, id);
        out.flag(now.is_some());
        if let Some(Placement { record, twin }) = now {
            write_record(out, &mut previous_offset, record);
            out.optional(twin.map(|twin| nodes.id(twin)));
        }
    }
}

fn read_revision(
    input: &mut Input<'_>,
    base: &Reading,
    root: &Node,
    nodes: &Nodes,
) -> Result<Reading> {
    input.ensure(root.dialect() == base.root().dialect(), "a splice changes the dialect")?;
    let mut previous = 0;
    let splices = input.list(|input, _| {
        Ok((input.step(&mut previous)?..input.step(&mut previous)?, input.string()?.to_owned()))
    })?;
    let (mut previous_id, mut previous_offset) = (0, 0);
    let placements = input.list(|input, _| {
        let id = input.step(&mut previous_id)?;
        let address = nodes.get(input, id)?.address();
        if !input.flag()? {
            return Ok((address, None));
        }
        let record = read_record(input, &mut previous_offset)?;
        let twin = input.optional()?.map(|id| nodes.get(input, id)).transpose()?;
        Ok((address, Some(Placement { record, twin: twin.map(Node::address) })))
    })?;
    let counts = census(Some(base.root()), Some(root));
    input.spend(counts.len())?;
    base.revised(root, Revision { splices, nodes: placements }, &counts)
        .map_err(|cause| input.fault(cause))
}

fn write_record(out: &mut Output, previous: &mut usize, record: Record) {
    out.number(record.lasting().flags as usize);
    record.offsets().into_iter().for_each(|at| out.step(previous, at));
}

fn read_record(input: &mut Input<'_>, previous: &mut usize) -> Result<Record> {
    let [flags, start, content_end, end] =
        [input.number()?, input.step(previous)?, input.step(previous)?, input.step(previous)?]
            .map(|number| u32::try_from(number).unwrap_or(u32::MAX));
    let record = Record { start, content_end, end, flags };
    input.ensure(record == record.lasting(), "a span has unknown marks")?;
    input.ensure(start <= content_end && content_end <= end, "a span is backwards")?;
    Ok(record)
}
