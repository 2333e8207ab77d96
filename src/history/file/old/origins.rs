//! What each node of an edited version stands for, as `versions.rs` stores it.

use super::numbering::FileIds;
use super::sources::key;
use crate::history::file::Result;
use crate::history::file::bytes::Input;
use crate::history::file::nodes::Nodes;
use crate::html::Html;
use crate::provenance::{Identity, Origin, ParsedSource, TextPart};
use crate::tree::{Address, MAX_EXPANDED_BYTES};

/// The code for a node whose origin is as it was in the base version.
const AS_BEFORE: usize = 0;
const PARSED: usize = 1;
const MADE: usize = 2;
const JOINED: usize = 3;
const INSERTED: usize = 4;
/// A greater code is this much more than the position of an earlier origin: in version 1 one that was
/// made or joined, and since then one that was joined.
const FIRST_EARLIER: [usize; 2] = [4, 5];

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

    /// Reads an origin of a version whose source is `own`; `None` for [`AS_BEFORE`].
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
