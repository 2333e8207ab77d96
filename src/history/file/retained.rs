//! What of each version goes into the file, so that the file holds only the text of its versions.
//!
//! An edited or sanitized version still holds the source that it was made from, and any markup that
//! was inserted, with all that has been removed from them since. That is harmless while the same
//! text is in a version of the history. Otherwise the version is stored without it.

use std::borrow::Cow;

use ahash::AHashSet;

use super::Result;
use super::sources::key;
use crate::edit::SpliceError;
use crate::history::{History, HistoryError};
use crate::html::Html;
use crate::provenance::{Origin, ParsedSource};
use crate::tree::Node;

/// The form in which to store each version of `history`, in the order of their ids.
pub(super) fn versions(history: &History) -> Result<Vec<Cow<'_, Html>>> {
    let steps = || history.ids().map(|id| &history.steps[&id]);
    // The keys of the sources that are known to be the text of some version, or a part of it.
    let mut known: AHashSet<usize> = steps()
        .filter(|step| step.version.provenance().is_as_parsed() && !step.version.is_cleaned())
        .map(|step| key(step.version.provenance().parsed()))
        .collect();
    let mut whole = AHashSet::new();
    let retain = |id| {
        let step = &history.steps[&id];
        let parent = step.parent.filter(|parent| whole.contains(parent));
        if holds_only_known_text(&step.version, parent.and_then(|id| history.get(id)), &mut known) {
            whole.insert(id);
            return Ok(Cow::Borrowed(&step.version));
        }
        without_old_text(&step.version).map(Cow::Owned)
    };
    history.ids().map(retain).collect()
}

/// `parent` has passed this test already, so only what `version` adds to it is looked at.
fn holds_only_known_text(
    version: &Html,
    parent: Option<&Html>,
    known: &mut AHashSet<usize>,
) -> bool {
    let provenance = version.provenance();
    let source = key(provenance.parsed());
    if provenance.parsed().is_some() && !known.contains(&source) {
        return false;
    } else if provenance.is_as_parsed() || provenance.is_untouched() {
        return true;
    }
    let base = parent.map(|parent| (parent.document(), parent.provenance()));
    let base = base.filter(|(_, own)| key(own.parsed()) == source && !own.is_untouched());
    let changes = provenance.changes_since(version.document(), base);
    let origins = changes.values().flatten().flat_map(|origin| {
        let parts = origin.parts(|_| true).into_iter().map(|part| &part.origin);
        parts.chain([&**origin])
    });
    let inserted = origins.filter(|origin| matches!(origin, Origin::Inserted(_)));
    let mut text = None;
    let mut is_in_version = |markup: &ParsedSource| {
        let is_held = |node: &Node| provenance.origin(node).is_some();
        markup.root().children().iter().all(is_held)
            || text
                .get_or_insert_with(|| version.to_source_lossy())
                .contains(&*markup.source().text())
    };
    inserted.filter_map(|origin| origin.source(None)).all(|node| {
        let markup = key(Some(node.parsed));
        known.contains(&markup) || (is_in_version(node.parsed) && known.insert(markup))
    })
}

/// `version` as the parse of its own text. One that is sanitized, or has no such text, is just a tree.
fn without_old_text(version: &Html) -> Result<Html> {
    match (!version.is_cleaned()).then(|| version.refresh_spans()) {
        Some(Ok(refreshed)) => Ok(refreshed),
        // As a bare tree it would be written with its code altered, and nothing left to show that.
        Some(Err(SpliceError::Inexact(error))) if error.altered_code().is_some() => {
            Err(HistoryError::Source(error))
        }
        _ => {
            let root = version.document();
            Ok(version.succeed(version.provenance().stripped(root), root.clone()))
        }
    }
}
