//! The table of versions: each a root, and what its nodes stand for in a parsed source.
//!
//! A version lists only the nodes in which it differs from an earlier one. It lists those that left
//! too, though they could be worked out, so that the length of a file bounds the work of loading it.

use std::borrow::Cow;

use super::Result;
use super::bytes::{Input, Output, Table};
use super::nodes::Nodes;
use super::numbering::FileIds;
use super::origins::{AS_BEFORE, OriginReader, OriginWriter};
use super::sources::key;
use crate::html::Html;
use crate::provenance::{Origin, Provenance};
use crate::tree::{Address, AddressMap, Node, occurrence_changes};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A tree with no source, about whose nodes nothing is known.
    Adopted,
    /// The tree of a parsed source.
    Parsed,
    /// What tree edits made of another.
    Derived,
}

const KINDS: [Kind; 3] = [Kind::Adopted, Kind::Parsed, Kind::Derived];

/// A version in the table, as far as a later one can be stored as a difference from it.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub(super) id: usize,
    root: &'a Node,
    /// `None` if its nodes stand for nothing that the file records.
    provenance: Option<&'a Provenance>,
}

#[derive(Default)]
pub(super) struct VersionWriter<'a> {
    tables: OriginWriter<'a>,
    table: Table<(Address, usize, bool)>,
    written: Vec<Written<'a>>,
}

impl<'a> VersionWriter<'a> {
    /// Writes `version` if it is new, as a difference from `previous` if they are related.
    pub(super) fn version(
        &mut self,
        version: &'a Html,
        previous: Option<Written<'a>>,
    ) -> Result<Written<'a>> {
        let (root, provenance) = (version.document(), version.provenance());
        let version_key = (root.address(), provenance.address(), version.is_cleaned());
        if let Some(id) = self.table.get(&version_key) {
            return Ok(self.written[id]);
        }
        root.check_limits()?;
        let previous = previous.and_then(|previous| Some((previous, previous.provenance?)));
        let source = provenance.parsed().map(|parsed| {
            let likely = previous.and_then(|(_, provenance)| provenance.parsed());
            self.tables.sources.source(parsed, likely, &mut self.tables.nodes)
        });
        let source = source.transpose()?;
        let kind = match source {
            Some(_) if provenance.is_as_parsed() => Kind::Parsed,
            None if provenance.is_untouched() => Kind::Adopted,
            _ => Kind::Derived,
        };

        let mut out = Output::default();
        out.choice(&KINDS, kind);
        out.flag(version.is_cleaned());
        match (kind, source) {
            (Kind::Parsed, Some(source)) => out.number(source),
            _ => out.number(self.tables.nodes.tree(root)),
        }
        if kind == Kind::Derived {
            let base = previous.filter(|(_, base)| key(base.parsed()) == key(provenance.parsed()));
            out.optional(base.map(|(base, _)| base.id));
            if base.is_none() {
                out.optional(source);
            }
            self.write_changes(&mut out, version, base.map(|(base, own)| (base.root, own)))?;
        }
        let id = self.table.add(version_key, &out);
        let provenance = (kind != Kind::Adopted).then_some(provenance);
        self.written.push(Written { id, root, provenance });
        Ok(self.written[id])
    }

    pub(super) fn finish(self, out: &mut Output) {
        self.tables.nodes.finish(out);
        self.tables.sources.finish(out);
        out.table(self.table);
    }

    fn write_changes(
        &mut self,
        out: &mut Output,
        version: &'a Html,
        base: Option<(&Node, &Provenance)>,
    ) -> Result<()> {
        let (provenance, tables) = (version.provenance(), &mut self.tables);
        let changes = provenance.changes_since(version.document(), base).into_iter();
        let mut changes: Vec<_> =
            changes.map(|(at, origin)| (tables.nodes.id(at), origin)).collect();
        changes.sort_unstable_by_key(|(id, _)| *id);
        out.number(changes.len());
        let (mut previous, mut previous_parsed) = (0, 0);
        for (id, origin) in changes {
            out.step(&mut previous, id);
            match origin {
                Some(Cow::Borrowed(origin)) => {
                    tables.write(out, origin, provenance.parsed(), &mut previous_parsed)?
                }
                // A node that is back to being just itself has no entry to borrow.
                Some(Cow::Owned(Origin::Parsed(address))) => {
                    tables.write_parsed(out, address, &mut previous_parsed)
                }
                _ => out.number(AS_BEFORE),
            }
        }
        Ok(())
    }
}

/// Loads the table. `sources` holds the version that is each parsed source's own tree.
pub(super) fn read(
    input: &mut Input<'_>,
    nodes: &Nodes,
    sources: &[Html],
    ids: FileIds,
) -> Result<Vec<Html>> {
    let mut origins = OriginReader::new(nodes, sources, ids);
    input.list(|input, earlier| {
        let (kind, cleaned) = (*input.pick(&KINDS)?, input.flag()?);
        let version = match kind {
            Kind::Adopted => Html::from_document(nodes.root(input)?.clone()),
            Kind::Parsed => input.pick(sources)?.clone(),
            Kind::Derived => {
                let root = nodes.root(input)?;
                let base = match input.optional()? {
                    Some(id) => Some(input.entry(earlier, id)?),
                    None => input.optional()?.map(|id| input.entry(sources, id)).transpose()?,
                };
                read_derived(input, root, base, nodes, &mut origins)?
            }
        };
        Ok(if cleaned { version.into_cleaned() } else { version })
    })
}

fn read_derived(
    input: &mut Input<'_>,
    root: &Node,
    base: Option<&Html>,
    nodes: &Nodes,
    reader: &mut OriginReader<'_>,
) -> Result<Html> {
    let base = base.map(|base| (base.document(), base.provenance()));
    input.ensure(
        base.is_none_or(|(_, base)| !base.is_untouched()),
        "a version is told from an adopted one",
    )?;
    input.spend(occurrence_changes(base.map(|(root, _)| root), Some(root)).len())?;

    let own = base.and_then(|(_, base)| base.parsed());
    let (mut origins, mut previous, mut previous_parsed) = (AddressMap::new(), 0, 0);
    for _ in 0..input.number()? {
        let id = input.step(&mut previous)?;
        let address = nodes.get(input, id)?.address();
        origins.extend(reader.read(input, own, &mut previous_parsed)?.map(|own| (address, own)));
    }
    let provenance = Provenance::from_changes(root, base, origins);
    Ok(Html::from_document(root.clone()).succeed(provenance, root.clone()))
}
