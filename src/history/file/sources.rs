//! The table of parsed sources: each a text, its tree, and the place of every node in the text.
//!
//! One that splices made is stored as its difference from an earlier one.

use ahash::AHashMap;

use super::bytes::{Input, Output, Table};
use super::nodes::{NodeWriter, Nodes};
use super::numbering::{FileIds, Numbering};
use super::{Result, details};
use crate::html::Html;
use crate::provenance::{
    Flags, IdRun, Identity, ParsedSource, Placement, Record, SourceDelta, Splice,
};
use crate::syntax::BYTE_ORDER_MARK;
use crate::tree::{AddressSet, Dialect, Edge, Node, Traverse, occurrence_changes};

/// How many bytes of a source take as long to index as one node takes to count.
const BYTES_PER_STEP: usize = 64;

#[derive(Default)]
pub(super) struct SourceWriter<'a> {
    table: Table<usize>,
    /// The last one written of each family.
    latest: AHashMap<usize, &'a ParsedSource>,
    pub(super) identities: Numbering,
    byte_ids: Numbering,
}

/// A number that tells `parsed` from any other while the history is borrowed; 0 for none.
pub(super) fn key(parsed: Option<&ParsedSource>) -> usize {
    parsed.map_or(0, |parsed| std::ptr::from_ref(parsed).addr())
}

impl<'a> SourceWriter<'a> {
    /// Writes `parsed` if it is new. `previous`, which has been written, is the likeliest base.
    pub(super) fn source(
        &mut self,
        parsed: &'a ParsedSource,
        previous: Option<&'a ParsedSource>,
        nodes: &mut NodeWriter<'a>,
    ) -> Result<usize> {
        if let Some(id) = self.table.get(&key(Some(parsed))) {
            return Ok(id);
        }
        parsed.root().check_limits()?;
        let relative = self.latest.insert(parsed.family(), parsed);
        let base = previous.filter(|previous| previous.is_related_to(parsed)).or(relative);
        let base = base.filter(|_| parsed.reparsed().is_some());

        let mut out = Output::default();
        out.optional(self.table.get(&key(base)));
        out.number(nodes.tree(parsed.root()));
        match base {
            Some(base) => self.write_delta(&mut out, &parsed.delta_from(base), nodes),
            None => self.write_whole(&mut out, parsed, nodes),
        }
        out.flag(parsed.reparsed().is_some());
        parsed.reparsed().iter().flat_map(|own| [own.start, own.end]).for_each(|at| out.number(at));
        parsed.details().into_iter().for_each(|own| details::write(&mut out, own, base.is_some()));
        Ok(self.table.add(key(Some(parsed)), &out))
    }

    pub(super) fn finish(self, out: &mut Output) {
        out.number(self.identities.count());
        out.number(self.byte_ids.count());
        out.table(self.table);
    }

    fn write_whole(
        &mut self,
        out: &mut Output,
        parsed: &'a ParsedSource,
        nodes: &mut NodeWriter<'a>,
    ) {
        out.number(nodes.texts.whole(parsed.source().text()));
        let (mut previous, mut identities) = (0, Vec::new());
        for (at, node) in parsed.post_order().enumerate() {
            write_record(out, &mut previous, node.record());
            identities.push(IdRun::new(at..at + 1, node.identity().0));
        }
        self.identities.write_runs(out, &IdRun::tidied(identities));
        self.byte_ids.write_runs(out, &parsed.byte_ids(0..parsed.source().len()));
    }

    fn write_delta(&mut self, out: &mut Output, delta: &SourceDelta, nodes: &NodeWriter<'_>) {
        out.number(delta.splices.len());
        let mut previous = 0;
        for splice in &delta.splices {
            out.step(&mut previous, splice.range.start);
            out.step(&mut previous, splice.range.end);
            out.string(&splice.text);
            self.byte_ids.write_runs(out, &splice.ids);
        }

        let mut placements: Vec<_> =
            delta.nodes.iter().map(|&(address, now)| (nodes.id(address), now)).collect();
        placements.sort_unstable_by_key(|(id, _)| *id);
        out.number(placements.len());
        let (mut previous_id, mut previous_offset, mut previous_identity) = (0, 0, 0);
        for (id, now) in placements {
            out.step(&mut previous_id, id);
            out.flag(now.is_some());
            if let Some(Placement { record, identity }) = now {
                write_record(out, &mut previous_offset, record);
                out.step(&mut previous_identity, self.identities.number(identity.0));
            }
        }
    }
}

/// Loads the table, each source as the version that is its own tree.
pub(super) fn read(input: &mut Input<'_>, nodes: &Nodes, ids: FileIds) -> Result<Vec<Html>> {
    input.list(|input, earlier: &[Html]| {
        let base = input.optional()?.map(|id| input.entry(earlier, id)).transpose()?;
        let base = base.and_then(|base| base.provenance().parsed());
        let root = nodes.root(input)?;
        let mut parsed = match base {
            Some(base) => read_delta(input, base, root, nodes, ids)?,
            None => read_whole(input, root, nodes, ids)?,
        };
        let len = parsed.source().len();
        let spans_all = parsed.root_node().record().offsets() == [0, len, len];
        input.ensure(spans_all, "a root does not span its source")?;

        let skips_mark = took_mark_as_such(&parsed);
        parsed = parsed.skipping_mark(skips_mark);
        if input.flag()? {
            let (start, end) = (input.number()?, input.number()?);
            input.ensure(
                start <= end && parsed.source().has_boundaries([start, end]),
                "a range does not lie in its source",
            )?;
            parsed = parsed.with_reparsed(start..end);
        }
        if root.dialect().is_standard() {
            let own = details::read(input, parsed.source(), base.and_then(ParsedSource::details))?;
            parsed = parsed.with_details(own);
        }
        Ok(Html::from_parsed(parsed))
    })
}

/// Whether the parser of a loaded source skips a byte order mark. The file does not say, but if the
/// source begins with one, then either a text begins with it too or it was skipped.
fn took_mark_as_such(parsed: &ParsedSource) -> bool {
    let source = parsed.source();
    if source.slice(0..source.floor_boundary(BYTE_ORDER_MARK.len())) != BYTE_ORDER_MARK {
        return parsed.root().dialect() != Dialect::Lenient;
    }
    !parsed.post_order().any(|node| node.node().is_text() && node.record().start == 0)
}

fn read_whole(
    input: &mut Input<'_>,
    root: &Node,
    nodes: &Nodes,
    ids: FileIds,
) -> Result<ParsedSource> {
    let source = input.pick(&nodes.texts)?;
    input.ensure(source.len() <= ParsedSource::MAX_BYTES, "a source is too long")?;
    input.spend(source.len() / BYTES_PER_STEP)?;
    let (mut records, mut seen, mut previous) = (Vec::new(), AddressSet::new(), 0);
    for edge in Traverse::uncapped(root) {
        let Edge::Close(node) = edge else { continue };
        input.ensure(seen.insert(node.address()), "a parsed node occurs twice")?;
        let record = read_record(input, &mut previous)?;
        let fits = record.offsets().into_iter().all(|at| source.is_char_boundary(at));
        input.ensure(fits, "a span does not lie in its source")?;
        records.push(record);
    }
    if input.version() == 1 {
        return Ok(ParsedSource::new(root.clone(), source.clone(), records));
    }
    let identities = ids.nodes.read_runs(input, records.len())?;
    let byte_ids = ids.bytes.read_runs(input, source.len())?;
    Ok(ParsedSource::with_ids(root.clone(), source.clone(), records, identities, byte_ids))
}

fn read_delta(
    input: &mut Input<'_>,
    base: &ParsedSource,
    root: &Node,
    nodes: &Nodes,
    ids: FileIds,
) -> Result<ParsedSource> {
    input.ensure(root.dialect() == base.root().dialect(), "a splice changes the dialect")?;
    let mut previous = 0;
    let splices = input.list(|input, _| {
        let range = input.step(&mut previous)?..input.step(&mut previous)?;
        let mut splice = Splice::new(range, input.string()?);
        if input.version() > 1 {
            splice.ids = ids.bytes.read_runs(input, splice.text.len())?;
        }
        Ok(splice)
    })?;
    let (mut previous_id, mut previous_offset, mut previous_identity) = (0, 0, 0);
    let placements = input.list(|input, _| {
        let id = input.step(&mut previous_id)?;
        let address = nodes.get(input, id)?.address();
        if !input.flag()? {
            return Ok((address, None));
        }
        let record = read_record(input, &mut previous_offset)?;
        let identity = if input.version() == 1 {
            // Version 1 names the node of the base that this one continues.
            let before = input.optional()?.map(|id| nodes.get(input, id)).transpose()?;
            before.and_then(|node| base.identity(node.address())).unwrap_or_else(Identity::fresh)
        } else {
            let number = input.step(&mut previous_identity)?;
            ids.identity(input, number)?
        };
        Ok((address, Some(Placement { record, identity })))
    })?;
    let counts = occurrence_changes(Some(base.root()), Some(root));
    input.spend(counts.len())?;
    base.with_delta(root, SourceDelta { splices, nodes: placements }, &counts)
        .map_err(|cause| input.fault(cause))
}

fn write_record(out: &mut Output, previous: &mut usize, record: Record) {
    out.number(record.flags.to_stored());
    record.offsets().into_iter().for_each(|at| out.step(previous, at));
}

fn read_record(input: &mut Input<'_>, previous: &mut usize) -> Result<Record> {
    let flags = Flags::from_stored(input.number()?);
    let [start, content_end, end] =
        [input.step(previous)?, input.step(previous)?, input.step(previous)?]
            .map(|number| u32::try_from(number).unwrap_or(u32::MAX));
    let flags = flags.ok_or_else(|| input.fault("a span has unknown marks"))?;
    input.ensure(start <= content_end && content_end <= end, "a span is backwards")?;
    Ok(Record { start, content_end, end, flags })
}
