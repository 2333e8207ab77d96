//! The table of versions: each a root, and what its nodes stand for in a parsed source.
//!
//! A version lists only the nodes in which it differs from an earlier one. It lists those that left
//! too, though they could be worked out, so that the length of a file bounds the work of loading it.

use super::numbering::FileIds;
use super::origins::OriginReader;
use crate::history::file::Result;
use crate::history::file::bytes::Input;
use crate::history::file::nodes::Nodes;
use crate::html::Html;
use crate::provenance::Provenance;
use crate::tree::{AddressMap, Node, occurrence_changes};

#[derive(Clone, Copy, PartialEq)]
enum VersionKind {
    /// A tree with no source, about whose nodes nothing is known.
    Adopted,
    /// The tree of a parsed source.
    Parsed,
    /// What tree edits made of another.
    Derived,
}

const KINDS: [VersionKind; 3] = [VersionKind::Adopted, VersionKind::Parsed, VersionKind::Derived];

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
            VersionKind::Adopted => Html::from_document(nodes.root(input)?.clone()),
            VersionKind::Parsed => input.pick(sources)?.clone(),
            VersionKind::Derived => {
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
