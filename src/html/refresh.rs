//! Gives an edited version spans in its own `to_source()` text.
//!
//! After an edit of the tree, spans still refer to the text that was parsed. `refresh_spans` brings
//! them up to date. So do `splice_source`, `follow_offset` and `text_edits` before their own work,
//! since their offsets count in the new text.
//!
//! The changes that `to_source` makes to the old text are applied by a reparse, as if they were
//! typed. That gives the right spans, but on newly built nodes. Those are then swapped for the
//! version's own nodes wherever the two are equal, so that sharing and identities survive.

use ahash::AHashMap;

use super::Html;
use crate::parse::reparse::{self, Parser};
use crate::provenance::{Identity, ParsedSource, Placement, Provenance, Refreshed, Splice};
use crate::tree::limits::StandardError;
use crate::tree::{AddressSet, Node, Splicer};
use crate::write_back::{Grain, Pair, SourceError, WriteBack, pairs};

impl Html {
    /// The parse of this version's [nearest source](Html::to_source_lossy), sharing its nodes and
    /// their identities.
    ///
    /// # Errors
    ///
    /// If that text is past the budgets of the standard parse that this version comes from.
    pub(crate) fn refreshed(&self) -> Result<Refreshed, StandardError> {
        let (provenance, parsed) = (self.provenance(), self.patchable_source());
        if parsed.is_some() && provenance.is_as_parsed() {
            return Ok(Refreshed {
                provenance: provenance.clone(),
                is_exact: true,
                splices: [].into(),
            });
        }
        let known = provenance.refreshed(self.is_cleaned());
        if let Some(known) = known.get() {
            return Ok(known.clone());
        }
        let refreshed = parsed.map_or_else(|| self.parsed_afresh(), |own| self.spliced(own))?;
        Ok(known.get_or_init(|| refreshed).clone())
    }

    /// Checks that `refreshed` has the text that [`Html::to_source`] gives.
    pub(crate) fn check_refreshed(&self, refreshed: &Refreshed) -> Result<(), SourceError> {
        match self.patchable_source() {
            _ if !refreshed.is_exact => self.to_source().map(drop),
            Some(parsed) => Ok(self.guard_template_code(parsed, &refreshed.splices)?),
            None => Ok(()),
        }
    }

    fn spliced(&self, parsed: &ParsedSource) -> Result<Refreshed, StandardError> {
        let origins = self.provenance().held_origins();
        let write_back = WriteBack::new(self.document(), parsed, &origins);
        // The result, and whether its text reads as this tree.
        let made = |splices: Vec<Splice>, is_exact: bool| {
            let spliced =
                (!splices.is_empty()).then(|| reparse::splice(parsed, &splices)).transpose()?;
            let actual = spliced.as_ref().unwrap_or(parsed);
            let reparsed = spliced.as_ref().and_then(ParsedSource::reparsed).unwrap_or(0..0);
            let pairs = write_back.compare(actual.root());
            let own = with_own_nodes(actual, &pairs, self.provenance());
            let provenance = Provenance::of_parsed(own.with_reparsed(reparsed));
            let refreshed = Refreshed { provenance, is_exact, splices: splices.into() };
            Ok((refreshed, !pairs.iter().any(Pair::differs)))
        };
        // The plain splices are nearly always exact, and the parse that is needed anyway shows it.
        if let Ok((refreshed, true)) = made(write_back.unchecked(), true) {
            return Ok(refreshed);
        }
        let exact = write_back.exact(Grain::Words);
        let is_exact = exact.is_ok();
        made(exact.unwrap_or_else(|_| write_back.best_effort()), is_exact).map(|(own, _)| own)
    }

    /// [`Html::refreshed`] for a version that has no source to patch, such as one built by hand.
    fn parsed_afresh(&self) -> Result<Refreshed, StandardError> {
        let (text, earlier) = (self.to_source_lossy(), self.provenance().parsed());
        let actual = match earlier.filter(|_| self.unchanged_source().is_some()) {
            Some(earlier) => Parser::of(earlier).parse(&text)?,
            None => Parser::read_canonical(self.document(), earlier, &text)?,
        };
        let is_exact = self.check_canonical(actual.root()).is_ok();
        let own = match text.len() > ParsedSource::MAX_BYTES {
            true => actual,
            false => {
                let pairs = pairs(self.document(), actual.root());
                with_own_nodes(&actual, &pairs, self.provenance()).with_reparsed(0..text.len())
            }
        };
        Ok(Refreshed { provenance: Provenance::of_parsed(own), is_exact, splices: [].into() })
    }
}

/// Puts a version's own nodes into `actual`, the parse of its source. `provenance` is the version's.
///
/// Each pair has a node of the version (`expected`) and the parsed node in its place. If they are
/// equal, the version's node is used. If not, the parsed node stays and takes its identity.
fn with_own_nodes(
    actual: &ParsedSource,
    pairs: &[Pair<'_>],
    provenance: &Provenance,
) -> ParsedSource {
    let own_nodes: AddressSet = pairs.iter().map(|pair| pair.expected.address()).collect();
    let mut placements: AHashMap<_, Option<Placement>> =
        pairs.iter().map(|pair| (pair.actual.address(), None)).collect();

    // A version may hold one node in several places, but a parsed tree may not. The original is the
    // occurrence that the parse shares already, or else the first. The others become new nodes.
    let mut met = AddressSet::default();
    let is_original = pairs.iter().map(|pair| {
        let address = pair.expected.address();
        let stayed = actual.identity(address).is_some() && !placements.contains_key(&address);
        met.insert(address) && !stayed
    });
    let is_original: Vec<bool> = is_original.collect();

    // A node is kept only if all its descendants are. Parents come first in `pairs`, so going
    // backwards decides the children before their parent.
    let mut is_kept: Vec<bool> =
        pairs.iter().zip(&is_original).map(|(pair, &own)| own && pair.is_identical).collect();
    let mut children: Vec<Vec<(usize, Node)>> = vec![Vec::new(); pairs.len()];
    let mut root = actual.root().clone();
    for (at, pair) in pairs.iter().enumerate().rev() {
        let changed = std::mem::take(&mut children[at]);
        let node = match is_kept[at] {
            true => pair.expected.clone(),
            false if changed.is_empty() && !own_nodes.contains(&pair.actual.address()) => {
                pair.actual.clone()
            }
            false => with_children_replaced(pair.actual, changed),
        };
        let identity = is_original[at].then(|| provenance.identity(pair.expected)).flatten();
        let identity = identity.unwrap_or_else(Identity::fresh);
        let record = actual.record(pair.actual.address());
        placements.insert(node.address(), record.map(|record| Placement { record, identity }));
        if at == 0 {
            root = node;
        } else {
            is_kept[pair.parent] &= is_kept[at];
            children[pair.parent]
                .extend((!Node::ptr_eq(&node, pair.actual)).then_some((pair.indexes[1], node)));
        }
    }
    actual.spliced(&[], root, placements)
}

/// A new copy of `node`, with the given children, last first, at their indexes.
fn with_children_replaced(node: &Node, children: Vec<(usize, Node)>) -> Node {
    if !node.is_container() {
        return node.detached(Some(node));
    }
    let mut splicer = Splicer::new(node);
    for (index, child) in children.into_iter().rev() {
        splicer.remove(index..index + 1);
        splicer.add([child]);
    }
    splicer.finish()
}
