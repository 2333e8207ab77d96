//! The table of parsed sources: each a text, its tree, and the place of every node in the text.
//!
//! One that splices made is stored as its difference from an earlier one.

use super::numbering::FileIds;
use crate::history::file::Result;
use crate::history::file::bytes::Input;
use crate::history::file::nodes::Nodes;
use crate::history::file::settings::{MODES, read_settings};
use crate::html::Html;
use crate::provenance::{
    Flags, Identity, ParseDetails, ParsedSource, Placement, Record, Source, SourceDelta, Splice,
};
use crate::syntax::{BYTE_ORDER_MARK, Tag};
use crate::tree::{AddressSet, Dialect, Edge, Node, Traverse, occurrence_changes};

/// The elements to which a repeated tag adds attributes.
const MERGING: [Tag; 2] = [Tag::Html, Tag::Body];

/// How many bytes of a source take as long to index as one node takes to count.
const BYTES_PER_STEP: usize = 64;

/// A number that tells `parsed` from any other while the history is borrowed; 0 for none.
pub(super) fn key(parsed: Option<&ParsedSource>) -> usize {
    parsed.map_or(0, |parsed| std::ptr::from_ref(parsed).addr())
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
            let own = read_details(input, parsed.source(), base.and_then(ParsedSource::details))?;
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

/// The settings and findings of a standard parse. A splice leaves the settings `inherited`.
fn read_details(
    input: &mut Input<'_>,
    source: &Source,
    inherited: Option<&ParseDetails>,
) -> Result<ParseDetails> {
    let settings = read_settings(input, inherited)?;
    let document_mode = *input.pick(&MODES)?;
    let merged_attributes = input.list(|input, _| {
        let (tag, start) = (*input.pick(&MERGING)?, input.number()?);
        let end = start.saturating_add(input.number()?);
        input.ensure(
            start < end && source.has_boundaries([start, end]),
            "an attribute does not lie in its source",
        )?;
        Ok((tag, start..end))
    })?;
    Ok(ParseDetails { document_mode, merged_attributes, ..settings })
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
