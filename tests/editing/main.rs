//! Edits, write-back, files, templates, histories, diffs and merges.

mod diff;
mod edit;
mod history;
mod interface;
mod layout;
mod reconcile;
mod suggestions;
#[path = "../support/mod.rs"]
mod support;
mod templates;
