//! What each node of an edited version stands for, as `versions.rs` stores it.

use ahash::AHashMap;

use super::Result;
use super::bytes::{Input, Output};
use super::nodes::{NodeWriter, Nodes};
use super::numbering::FileIds;
use super::sources::{SourceWriter, key};
use crate::html::Html;
use crate::provenance::{Identity, Origin, ParsedSource, TextPart};
use crate::tree::{Address, MAX_EXPANDED_BYTES};

/// The code for a node whose origin is as it was in the base version.
pub(super) const AS_BEFORE: usize = 0;
const PARSED: usize = 1;
const MADE: usize = 2;
const JOINED: usize = 3;
const INSERTED: usize = 4;
/// A greater code is this much more than the position of an earlier origin: in version 1 one that was
/// made or joined, and since then one that was joined.
const FIRST_EARLIER: [usize; 2] = [4, 5];

/// The tables that a version adds to.
#[derive(Default)]
pub(super) struct OriginWriter<'a> {
    pub(super) nodes: NodeWriter<'a>,
    pub(super) sources: SourceWriter<'a>,
    /// The position of each joined text written, by its version's source and its identity.
    joined: AHashMap<(usize, Option<Identity>), usize>,
}

impl<'a> OriginWriter<'a> {
    /// Writes an origin of a version whose source is `own`. `previous` is the last parsed node that
    /// this version named.
    pub(super) fn write(
        &mut self,
        out: &mut Output,
        origin: &'a Origin,
        own: Option<&'a ParsedSource>,
        previous: &mut usize,
    ) -> Result<()> {
        let joined_key = |origin: &Origin| (key(own), origin.identity(own));
        match (origin, origin.source(own)) {
            (Origin::Parsed(address), _) => self.write_parsed(out, *address, previous),
            (_, Some(node)) => {
                out.number(INSERTED);
                out.number(self.sources.source(node.parsed, None, &mut self.nodes)?);
                out.number(self.nodes.id(node.address));
            }
            (Origin::Joined(_), _) if self.joined.contains_key(&joined_key(origin)) => {
                out.number(FIRST_EARLIER[1] + self.joined[&joined_key(origin)]);
            }
            _ => {
                let is_joined = matches!(origin, Origin::Joined(_));
                out.number(if is_joined { JOINED } else { MADE });
                let identity = origin.identity(own).unwrap_or_else(Identity::fresh);
                out.number(self.sources.identities.number(identity.0));
                if is_joined {
                    // Each part is now a leaf or is written already, so this recurses only once.
                    let parts = origin.parts(|inner| !self.joined.contains_key(&joined_key(inner)));
                    out.number(parts.len());
                    for part in parts {
                        self.write(out, &part.origin, own, previous)?;
                        out.number(part.len);
                    }
                    let position = self.joined.len();
                    self.joined.insert(joined_key(origin), position);
                }
            }
        }
        Ok(())
    }

    pub(super) fn write_parsed(
        &mut self,
        out: &mut Output,
        address: Address,
        previous: &mut usize,
    ) {
        out.number(PARSED);
        out.step(previous, self.nodes.id(address));
    }
}

pub(super) struct OriginReader<'a> {
    nodes: &'a Nodes,
    sources: &'a [Html],
    ids: FileIds,
    /// The origins that a later code can name, each with the key of its version's source.
    earlier: Vec<(Origin, usize)>,
}

impl<'a> OriginReader<'a> {
    pub(super) fn new(nodes: &'a Nodes, sources: &'a [Html], ids: FileIds) -> Self {
        OriginReader { nodes, sources, ids, earlier: Vec::new() }
    }

    /// Reads what [`OriginWriter::write`] wrote; `None` for [`AS_BEFORE`].
    pub(super) fn read(
        &mut self,
        input: &mut Input<'_>,
        own: Option<&ParsedSource>,
        previous: &mut usize,
    ) -> Result<Option<Origin>> {
        let origin = match input.number()? {
            AS_BEFORE => return Ok(None),
            MADE if input.version() == 1 => Origin::made(),
            JOINED => {
                let identity = self.identity(input)?;
                let parts = input.list(|input, _| self.part(input, own, previous))?;
                Origin::joined(identity, parts)
            }
            code => return self.simple(input, code, own, previous).map(Some),
        };
        self.earlier.push((origin.clone(), key(own)));
        Ok(Some(origin))
    }

    fn part(
        &self,
        input: &mut Input<'_>,
        own: Option<&ParsedSource>,
        previous: &mut usize,
    ) -> Result<TextPart> {
        let origin = if input.version() == 1 {
            let parsed = input.optional()?.map(|id| self.node_of(input, own, id)).transpose()?;
            parsed.map_or_else(Origin::made, Origin::Parsed)
        } else {
            let code = input.number()?;
            self.simple(input, code, own, previous)?
        };
        let len = input.number()?;
        input.ensure(len <= MAX_EXPANDED_BYTES, "a piece of text is too long")?;
        Ok(TextPart { origin, len })
    }

    /// An origin that does not list parts of its own.
    fn simple(
        &self,
        input: &mut Input<'_>,
        code: usize,
        own: Option<&ParsedSource>,
        previous: &mut usize,
    ) -> Result<Origin> {
        if let Some(position) = code.checked_sub(FIRST_EARLIER[usize::from(input.version() > 1)]) {
            let (origin, source) = input.entry(&self.earlier, position)?;
            input.ensure(*source == key(own), "an origin belongs to another source")?;
            return Ok(origin.clone());
        }
        match code {
            PARSED => {
                let id = input.step(previous)?;
                self.node_of(input, own, id).map(Origin::Parsed)
            }
            MADE => self.identity(input).map(Origin::Made),
            INSERTED => {
                let (markup, id) = (input.pick(self.sources)?.provenance(), input.number()?);
                let address = self.node_of(input, markup.parsed(), id)?;
                let markup =
                    markup.shared_parsed().ok_or_else(|| input.fault("markup has no source"))?;
                Ok(Origin::inserted(markup, address))
            }
            _ => Err(input.fault("a part of a text has no origin")),
        }
    }

    fn identity(&self, input: &mut Input<'_>) -> Result<Identity> {
        if input.version() == 1 {
            return Ok(Identity::fresh());
        }
        let number = input.number()?;
        self.ids.identity(input, number)
    }

    /// The address of node `id`, which must be in the tree of `parsed`.
    fn node_of(
        &self,
        input: &Input<'_>,
        parsed: Option<&ParsedSource>,
        id: usize,
    ) -> Result<Address> {
        let address = self.nodes.get(input, id)?.address();
        let is_there = parsed.is_some_and(|parsed| parsed.identity(address).is_some());
        input.ensure(is_there, "a node stands for one that its source does not have")?;
        Ok(address)
    }
}
