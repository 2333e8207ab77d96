//! Counting the changes of many pages, so that one which repeats is shown once.

use std::cmp::Reverse;

use ahash::AHashMap;

use super::{ReviewChange, ReviewKind};

/// The [`review`](super::review)s of many pages, grouped by what each change does.
///
/// ```
/// use coppice_html::diff::{DiffOptions, Tally, review};
/// use coppice_html::Html;
///
/// let mut tally = Tally::default();
/// for name in ["index", "about"] {
///     let [old, new] = ["1.0", "1.1"].map(|stamp| Html::parse(format!("<p>{name}, version {stamp}")));
///     tally.add(name, review(&old, &new, &DiffOptions::default()));
/// }
/// let groups = tally.into_groups();
/// assert_eq!((groups.len(), groups[0].count()), (1, 2));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    groups: Vec<RepeatedChange>,
    by_kind: AHashMap<ReviewKind, usize>,
}

/// A change, and every page that it was made in.
#[derive(Clone, Debug)]
pub struct RepeatedChange {
    first: ReviewChange,
    count: usize,
    pages: Vec<String>,
}

impl Tally {
    /// Counts the changes of the page called `page`.
    pub fn add(&mut self, page: &str, changes: impl IntoIterator<Item = ReviewChange>) {
        for change in changes {
            let index = *self.by_kind.entry(change.kind().clone()).or_insert(self.groups.len());
            if index == self.groups.len() {
                self.groups.push(RepeatedChange { first: change, count: 0, pages: Vec::new() });
            }
            let group = &mut self.groups[index];
            group.count += 1;
            if group.pages.last().is_none_or(|last| last != page) {
                group.pages.push(page.to_owned());
            }
        }
    }

    /// The groups, the commonest first, and otherwise in the order in which they were met.
    pub fn into_groups(mut self) -> Vec<RepeatedChange> {
        self.groups.sort_by_key(|group| Reverse(group.count));
        self.groups
    }
}

impl RepeatedChange {
    /// The change as it was first met, in the first of the [pages](RepeatedChange::pages).
    pub fn first(&self) -> &ReviewChange {
        &self.first
    }

    /// How often it was made, in all pages together.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The pages that have it, in the order in which they were added.
    pub fn pages(&self) -> &[String] {
        &self.pages
    }
}
