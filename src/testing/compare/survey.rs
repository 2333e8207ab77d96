//! The groups found on many pages, and the joining of what was found apart.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Accepted, Cause, Group};
use crate::Html;

/// Every way in which two transforms were seen to differ. The default has seen no page.
///
/// `Display` writes a report for a terminal. It serializes as `{pages, differing, groups}`, and
/// loads from that, so that surveys from several machines can be [merged](Survey::merge).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub(super) pages: usize,
    pub(super) differing: usize,
    /// The commonest first, and then by key.
    groups: Vec<Group>,
    /// The keys of the groups that [`Survey::accept`] took out.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) accepted: BTreeSet<String>,
}

impl Survey {
    pub(crate) fn of_page(name: &str, page: &Html, causes: &BTreeSet<Cause>) -> Survey {
        let mut survey = Survey { pages: 1, ..Survey::default() };
        if !causes.is_empty() {
            let input: Arc<str> = page.to_source_lossy().into();
            let group = |cause| Group::new(cause, name, input.clone(), page.dialect());
            (survey.differing, survey.groups) = (1, causes.iter().map(group).collect());
            survey.sort();
        }
        survey
    }

    /// How many pages were examined.
    pub fn pages(&self) -> usize {
        self.pages
    }

    /// How many of them showed any difference, accepted or not.
    pub fn differing(&self) -> usize {
        self.differing
    }

    /// The groups, the commonest first. A page counts in each whose cause it shows.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The groups, for [`Comparison::shrink`](crate::testing::Comparison::shrink).
    pub fn groups_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Group> {
        self.groups.iter_mut()
    }

    /// Adds a survey of other pages, joining groups by key. The order of merging makes no
    /// difference to the result. Memory grows with the groups, and not with the pages.
    pub fn merge(&mut self, other: Survey) {
        self.pages += other.pages;
        self.differing += other.differing;
        self.accepted.extend(other.accepted);
        self.groups.extend(other.groups);
        self.groups.sort_by(|a, b| a.key.cmp(&b.key));
        for group in std::mem::take(&mut self.groups) {
            match self.groups.last_mut() {
                Some(last) if last.key == group.key => last.absorb(group),
                _ => self.groups.push(group),
            }
        }
        self.sort();
    }

    /// Parts that [merge](Survey::merge) into this survey again: first one with the totals, and then
    /// one for each group. A cluster sends each part to the machine that has its key.
    ///
    /// ```
    /// use coppice_html::testing::{Comparison, on_strings};
    /// use coppice_html::{Html, compare::Survey};
    ///
    /// let comparison = Comparison::new(Html::clone, on_strings(|_| ""));
    /// let survey = comparison.examine("a", &Html::parse("<hr><br>"));
    /// let parts: Vec<_> = survey.clone().split().collect();
    /// let sizes: Vec<_> = parts.iter().map(|part| (part.pages(), part.groups().len())).collect();
    /// assert_eq!(sizes, [(1, 0), (0, 1), (0, 1)]);
    ///
    /// let mut joined = Survey::default();
    /// parts.into_iter().rev().for_each(|part| joined.merge(part));
    /// assert_eq!(joined, survey);
    /// ```
    pub fn split(mut self) -> impl Iterator<Item = Survey> {
        let groups = std::mem::take(&mut self.groups).into_iter();
        let parts = groups.map(|group| Survey { groups: vec![group], ..Survey::default() });
        std::iter::once(self).chain(parts)
    }

    /// Joins each group that turns out to be a case of a wider one to that. Call it after the last
    /// merge: a page whose only `data-*` attribute is dropped cannot show, as other pages may, that
    /// all of them are.
    pub fn consolidate(&mut self) {
        let keys: BTreeSet<String> = self.groups.iter().map(|group| group.key.clone()).collect();
        let is_part =
            |group: &mut Group| group.part_of.as_ref().is_some_and(|key| keys.contains(key));
        for part in self.groups.extract_if(.., is_part).collect::<Vec<_>>() {
            let is_whole = |group: &&mut Group| Some(&group.key) == part.part_of.as_ref();
            if let Some(whole) = self.groups.iter_mut().find(is_whole) {
                whole.absorb(part);
            }
        }
        self.sort();
    }

    /// Takes out the groups that are `known`, so that only new ones are left.
    pub fn accept(&mut self, known: &Accepted) {
        let is_known = |group: &mut Group| {
            known.contains(&group.key)
                || group.part_of.as_ref().is_some_and(|key| known.contains(key))
        };
        self.accepted.extend(self.groups.extract_if(.., is_known).map(|group| group.key));
    }

    fn sort(&mut self) {
        self.groups.sort_by(|a, b| (Reverse(a.pages), &a.key).cmp(&(Reverse(b.pages), &b.key)));
    }
}
