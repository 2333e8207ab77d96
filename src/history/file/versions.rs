//! The table of versions: each a root, and what its nodes stand for in a reading.
//!
//! A version lists only the nodes in which it differs from an earlier one. It lists those that left
//! too, though they could be worked out, so that the length of a file bounds the work of loading it.

use ahash::AHashMap;

use super::Result;
use super::bytes::{Input, Output, Table};
use super::nodes::{NodeWriter, Nodes};
use super::readings::ReadingWriter;
use crate::html::Html;
use crate::provenance::{Origin, Piece, Provenance, Reading};
use crate::tree::{Address, AddressMap, MAX_EXPANDED_BYTES, Node, census};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A tree with no source, about whose nodes nothing is known.
    Adopted,
    /// The tree of a reading.
    Parsed,
    Derived,
}

const KINDS: [Kind; 3] = [Kind::Adopted, Kind::Parsed, Kind::Derived];

/// What a listed node stands for. A greater code is this much more than the number of an origin
/// that was made or joined earlier in the file.
const AS_BEFORE: usize = 0;
const PARSED: usize = 1;
const MADE: usize = 2;
const JOINED: usize = 3;
const FIRST_EARLIER: usize = 4;

/// A version in the table, as far as a later one can be told from it.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub(super) id: usize,
    root: &'a Node,
    /// `None` if its nodes stand for nothing that the file records.
    provenance: Option<&'a Provenance>,
}

#[derive(Default)]
pub(super) struct VersionWriter<'a> {
    nodes: NodeWriter<'a>,
    readings: ReadingWriter<'a>,
    table: Table<(Address, [usize; 2], bool)>,
    written: Vec<Written<'a>>,
    /// The number in the file of each origin that is not parsed, by its reading and its own number.
    origins: AHashMap<(usize, u64), usize>,
}

impl<'a> VersionWriter<'a> {
    /// Writes `version` if it is new, as a difference from `previous` if they are related.
    pub(super) fn version(
        &mut self,
        version: &'a Html,
        previous: Option<Written<'a>>,
    ) -> Result<Written<'a>> {
        let (root, provenance) = (version.document(), version.provenance());
        let key = (root.address(), provenance.whereabouts(), version.is_cleaned());
        if let Some(id) = self.table.get(&key) {
            return Ok(self.written[id]);
        }
        root.check_limits()?;
        let previous = previous.and_then(|previous| Some((previous, previous.provenance?)));
        let reading = provenance.reading().map(|reading| {
            let likely = previous.and_then(|(_, provenance)| provenance.reading());
            self.readings.reading(reading, likely, &mut self.nodes)
        });
        let reading = reading.transpose()?;
        let kind = match reading {
            Some(_) if provenance.is_pristine() => Kind::Parsed,
            None if provenance.is_untouched() => Kind::Adopted,
            _ => Kind::Derived,
        };

        let mut out = Output::default();
        out.choice(&KINDS, kind);
        out.flag(version.is_cleaned());
        match (kind, reading) {
            (Kind::Parsed, Some(reading)) => out.number(reading),
            _ => out.number(self.nodes.tree(root)),
        }
        if kind == Kind::Derived {
            let base =
                previous.filter(|(_, base)| base.whereabouts()[0] == provenance.whereabouts()[0]);
            out.optional(base.map(|(base, _)| base.id));
            if base.is_none() {
                out.optional(reading);
            }
            let changes = provenance
                .changes_since(root, base.map(|(base, provenance)| (base.root, provenance)));
            self.write_origins(&mut out, changes, provenance.whereabouts()[0]);
        }
        let id = self.table.add(key, &out);
        self.written.push(Written {
            id,
            root,
            provenance: (kind != Kind::Adopted).then_some(provenance),
        });
        Ok(self.written[id])
    }

    pub(super) fn finish(self, out: &mut Output) {
        self.nodes.finish(out);
        self.readings.finish(out);
        out.table(self.table);
    }

    fn write_origins(
        &mut self,
        out: &mut Output,
        changes: AddressMap<Option<Origin>>,
        reading: usize,
    ) {
        let mut changes: Vec<_> =
            changes.into_iter().map(|(address, origin)| (self.nodes.id(address), origin)).collect();
        changes.sort_unstable_by_key(|(id, _)| *id);
        out.number(changes.len());
        let (mut previous, mut previous_parsed) = (0, 0);
        for (id, origin) in changes {
            out.step(&mut previous, id);
            let (code, number) = match &origin {
                None => {
                    out.number(AS_BEFORE);
                    continue;
                }
                Some(Origin::Parsed(address)) => {
                    out.number(PARSED);
                    out.step(&mut previous_parsed, self.nodes.id(*address));
                    continue;
                }
                Some(Origin::Made(number)) => (MADE, *number),
                Some(Origin::Joined(pieces)) => (JOINED, pieces.header.header),
            };
            if let Some(earlier) = self.origins.get(&(reading, number)) {
                out.number(FIRST_EARLIER + earlier);
                continue;
            }
            let next = self.origins.len();
            self.origins.insert((reading, number), next);
            out.number(code);
            if let Some(joined @ Origin::Joined(_)) = &origin {
                out.number(joined.pieces().len());
                for piece in joined.pieces() {
                    out.optional(piece.origin.map(|address| self.nodes.id(address)));
                    out.number(piece.len);
                }
            }
        }
    }
}

/// Loads the table. `readings` holds the version that is each reading's own tree.
pub(super) fn read(input: &mut Input<'_>, nodes: &Nodes, readings: &[Html]) -> Result<Vec<Html>> {
    let mut reader = VersionReader { nodes, readings, origins: Vec::new() };
    input.list(|input, earlier| {
        let (kind, cleaned) = (*input.pick(&KINDS)?, input.flag()?);
        let version = match kind {
            Kind::Adopted => Html::from_document(nodes.root(input)?.clone()),
            Kind::Parsed => input.pick(readings)?.clone(),
            Kind::Derived => reader.derived(input, earlier)?,
        };
        Ok(if cleaned { version.into_cleaned() } else { version })
    })
}

struct VersionReader<'a> {
    nodes: &'a Nodes,
    readings: &'a [Html],
    /// Each origin that was made or joined so far, with its reading.
    origins: Vec<(Origin, usize)>,
}

impl VersionReader<'_> {
    fn derived(&mut self, input: &mut Input<'_>, earlier: &[Html]) -> Result<Html> {
        let root = self.nodes.root(input)?;
        let base = match input.optional()? {
            Some(id) => Some(input.entry(earlier, id)?),
            None => input.optional()?.map(|id| input.entry(self.readings, id)).transpose()?,
        };
        let base = base.map(|base| (base.document(), base.provenance()));
        input.ensure(
            base.is_none_or(|(_, base)| !base.is_untouched()),
            "a version is told from an adopted one",
        )?;
        input.spend(census(base.map(|(root, _)| root), Some(root)).len())?;

        let (mut origins, mut previous, mut previous_parsed) = (AddressMap::new(), 0, 0);
        for _ in 0..input.number()? {
            let id = input.step(&mut previous)?;
            let address = self.nodes.get(input, id)?.address();
            let origin = self.origin(input, base.map(|(_, base)| base), &mut previous_parsed)?;
            origins.extend(origin.map(|origin| (address, origin)));
        }
        let provenance = Provenance::restored(root, base, origins);
        Ok(Html::from_document(root.clone()).succeed(provenance, root.clone()))
    }

    fn origin(
        &mut self,
        input: &mut Input<'_>,
        base: Option<&Provenance>,
        previous: &mut usize,
    ) -> Result<Option<Origin>> {
        let reading = base.and_then(Provenance::reading);
        let owner = base.map_or(0, |base| base.whereabouts()[0]);
        let origin = match input.number()? {
            AS_BEFORE => return Ok(None),
            PARSED => {
                let id = input.step(previous)?;
                return Ok(Some(Origin::Parsed(self.parsed(input, reading, id)?)));
            }
            MADE => Origin::made(),
            JOINED => Origin::of_pieces(&input.list(|input, _| {
                let origin =
                    input.optional()?.map(|id| self.parsed(input, reading, id)).transpose()?;
                let len = input.number()?;
                input.ensure(len <= MAX_EXPANDED_BYTES, "a piece of text is too long")?;
                Ok(Piece { origin, len })
            })?),
            code => {
                let (origin, reading) = input.entry(&self.origins, code - FIRST_EARLIER)?;
                input.ensure(*reading == owner, "an origin belongs to another source")?;
                return Ok(Some(origin.clone()));
            }
        };
        self.origins.push((origin.clone(), owner));
        Ok(Some(origin))
    }

    /// The address of node `id`, which must be in the tree of `reading`.
    fn parsed(&self, input: &Input<'_>, reading: Option<&Reading>, id: usize) -> Result<Address> {
        let address = self.nodes.get(input, id)?.address();
        let is_there = reading.is_some_and(|reading| reading.identity(address).is_some());
        input.ensure(is_there, "a node stands for one that its source does not have")?;
        Ok(address)
    }
}
