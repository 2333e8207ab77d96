//! The versions that are stored as trees: those that were built by hand or sanitized, or that have
//! no exact source.
//!
//! No source is stored with one, since that may hold text which has been removed. If it was made
//! from an earlier version that is still in the history, it gets that one's source back when it is
//! loaded: each of its nodes then stands for the node there that has the same identity.

use std::sync::Arc;

use ahash::AHashMap;

use super::Result;
use super::bytes::{Input, Output};
use super::frame::Columns;
use super::nodes::{NodeWriter, Nodes};
use super::numbering::{Numbered, Numbering};
use super::settings::{read_assumptions, write_assumptions};
use crate::edit::SpliceError;
use crate::history::limits::tree_cost;
use crate::history::reading::written;
use crate::history::runs::Run;
use crate::history::step::{Content, HistoryStep};
use crate::history::{History, HistoryError, VersionId};
use crate::html::Html;
use crate::provenance::{Identity, Origin, Provenance};
use crate::tree::{Address, AddressMap, Node, occurrence_changes};

impl History {
    /// For a tree that has a source, the nearest step before it that has a text.
    pub(super) fn source_step(&self, step: &HistoryStep) -> Option<VersionId> {
        step.tree()?.provenance().parsed()?;
        Some(self.steps.line(step.id).find(|step| step.reading.is_some())?.id)
    }
}

#[derive(Default)]
pub(super) struct TreeWriter<'a> {
    nodes: Option<NodeWriter<'a>>,
    /// The last tree whose identities were listed, and the step that it has its source from.
    previous: Option<(&'a Node, Option<VersionId>)>,
    /// The identity of the root of each step that was offered as a source.
    roots: AHashMap<VersionId, Option<Identity>>,
}

impl<'a> TreeWriter<'a> {
    pub(super) fn write(
        &mut self,
        history: &History,
        step: &'a HistoryStep,
        source: Option<VersionId>,
        columns: &mut Columns<Output>,
        ids: &mut Numbering,
    ) -> Result<()> {
        let Some(version) = step.tree() else { return Ok(()) };
        let (root, provenance) = (version.document(), version.provenance());
        root.check_limits()?;
        let source = source.filter(|&id| {
            let of_root = || Some(Identity(history.snapshot(id)?.nodes.to_vec().last()?.end() - 1));
            let own = provenance.parsed().map(|parsed| parsed.root_node().identity());
            *self.roots.entry(id).or_insert_with(of_root) == own
        });
        // As a bare tree it would be written with its code altered, and nothing left to show that.
        if source.is_none()
            && version.patchable_source().is_some()
            && let Err(SpliceError::Inexact(error)) = version.refresh_spans()
            && error.altered_code().is_some()
        {
            return Err(HistoryError::Source(error));
        }

        let (out, nodes) = (&mut columns.extras, self.nodes.get_or_insert_default());
        out.number(nodes.tree(root));
        out.flag(version.is_cleaned());
        write_assumptions(out, version);
        out.flag(!provenance.is_untouched());
        if provenance.is_untouched() {
            return Ok(());
        }
        out.long(source.map_or(0, |source| step.id.0 - source.0));
        let base = self.previous.replace((root, source)).filter(|(_, own)| *own == source);
        out.flag(base.is_some());
        let added = added(base.map(|(root, _)| root), root).into_iter();
        let mut added: Vec<_> = added.map(|node| (nodes.id(node.address()), node)).collect();
        added.sort_unstable_by_key(|(number, _)| *number);
        let (mut previous, mut identities) = (0, Vec::new());
        out.number(added.len());
        for (number, node) in added {
            out.step(&mut previous, number);
            let identity = provenance.identity(node).unwrap_or_else(Identity::fresh);
            Run { first: identity.0, len: 1 }.push_onto(&mut identities);
        }
        ids.write(&mut columns.ids, &identities);
        Ok(())
    }

    pub(super) fn finish(self, out: &mut Output) {
        self.nodes.into_iter().for_each(|nodes| nodes.finish(out));
    }
}

/// The nodes that occur more often under `root` than under `base`.
fn added<'a>(base: Option<&'a Node>, root: &'a Node) -> Vec<&'a Node> {
    let changes = occurrence_changes(base, Some(root)).into_iter();
    changes.filter(|(node, count)| *count > 0 && !node.is_group()).map(|(node, _)| node).collect()
}

pub(super) struct TreeReader {
    nodes: Nodes,
    /// As in the writer.
    previous: Option<(Html, Option<VersionId>)>,
    /// The nodes of that one's source.
    by_identity: AHashMap<Identity, Address>,
}

impl TreeReader {
    pub(super) fn new(tables: &mut Input<'_>) -> Result<TreeReader> {
        let nodes = if tables.is_at_end() { Nodes::default() } else { Nodes::read(tables)? };
        Ok(TreeReader { nodes, previous: None, by_identity: AHashMap::new() })
    }

    pub(super) fn read(
        &mut self,
        history: &History,
        step: &HistoryStep,
        columns: &mut Columns<Input<'_>>,
        ids: &mut Numbered,
    ) -> Result<Content> {
        let input = &mut columns.extras;
        let mut version = Html::from_document(self.nodes.root(input)?.clone());
        let is_cleaned = input.flag()?;
        version = read_assumptions(input, version)?;
        if input.flag()? {
            let back = input.long()?;
            let source = history.earlier(input, step.id, back)?;
            let root = version.document();
            let provenance = self.provenance(history, source, root, columns, ids)?;
            version = version.succeed(provenance, root.clone());
            self.previous = Some((version.clone(), source));
        }
        version = if is_cleaned { version.into_cleaned() } else { version };
        let cost = tree_cost(step.parent.and_then(|id| history.steps[id].tree()), &version);
        Ok(Content::Tree(Arc::new(version), cost))
    }

    fn provenance(
        &mut self,
        history: &History,
        source: Option<VersionId>,
        root: &Node,
        columns: &mut Columns<Input<'_>>,
        ids: &mut Numbered,
    ) -> Result<Provenance> {
        let input = &mut columns.extras;
        let base = if input.flag()? {
            let previous = self.previous.as_ref().filter(|(_, own)| *own == source);
            let (previous, _) = previous.ok_or_else(|| input.fault("a tree has no base"))?;
            Some((previous.document().clone(), previous.provenance().clone()))
        } else {
            let provenance = source.and_then(|id| written(history.get(id)?));
            let parsed = provenance.as_ref().and_then(Provenance::parsed);
            let nodes = parsed.iter().flat_map(|parsed| parsed.post_order());
            self.by_identity = nodes.map(|node| (node.identity(), node.node().address())).collect();
            parsed.map(|parsed| parsed.root().clone()).zip(provenance)
        };
        let base = base.as_ref().map(|(root, provenance)| (root, provenance));
        input.spend(added(base.map(|(root, _)| root), root).len())?;

        let mut previous = 0;
        let nodes = input.list(|input, _| {
            let number = input.step(&mut previous)?;
            Ok(self.nodes.get(input, number)?.address())
        })?;
        let identities = ids.read(&mut columns.ids)?;
        let identities = identities.iter().flat_map(|run| run.first..run.end()).map(Identity);
        let origins = identities.map(|identity| {
            self.by_identity.get(&identity).map_or(Origin::Made(identity), |&at| Origin::Parsed(at))
        });
        let mut listed = AddressMap::default();
        listed.extend(nodes.into_iter().zip(origins));
        Ok(Provenance::from_changes(root, base, listed))
    }
}
