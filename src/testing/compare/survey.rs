//! The groups found on many pages, and the joining of what was found apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::group::join;
use super::{Accepted, Findings, Group};
use crate::Html;
use crate::testing::laws::matches_pattern;

/// The keys that one rule of a program tends to give many of, each with what they then say together.
const FAMILIES: &[(&str, &str)] = &[
    ("attribute-added *", "many kinds of attribute are added"),
    ("attribute-dropped *", "many kinds of attribute are dropped"),
    ("element-added *", "many kinds of element are added"),
    ("element-dropped *", "many kinds of element are dropped"),
    ("element-renamed *", "many kinds of element are renamed"),
    ("text-*", "text changes in many ways"),
    ("url-*", "URLs change in many ways"),
    ("value *", "the values of many attributes change"),
    ("unparsed *", "the outputs differ in much that the parser drops"),
    ("*-fails*", "the transforms fail in many ways"),
];
/// A family with more groups than this is folded.
const MAX_UNFOLDED: usize = 6;
/// Smaller families are folded too, for as long as there are more groups than this.
const MAX_GROUPS: usize = 30;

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
    /// The keys of the groups in which changes were accepted.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) accepted: BTreeSet<String>,
    /// The fingerprints of those changes, and of the entries that accepted them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) used: BTreeSet<u64>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    unused: BTreeSet<String>,
    /// Whether whole groups were accepted by a file of version 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) accepts_by_key: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    unstable: BTreeMap<String, usize>,
    /// How many pages show some group of each family, which the groups' own counts cannot tell.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    families: BTreeMap<String, usize>,
}

impl Survey {
    /// The survey of the page called `name`. Its groups have `input` for their example.
    pub(crate) fn of_page(
        name: &str,
        input: Option<&Html>,
        found: Findings,
        known: &Accepted,
    ) -> Survey {
        let differs = !found.causes.is_empty();
        let input = input.filter(|_| differs);
        let input = input.map(|page| (Arc::<str>::from(page.to_source_lossy()), page.dialect()));
        let groups = found.causes.into_iter().map(|(cause, findings)| {
            Group::new(&cause, name, input.clone(), findings.into_iter().map(|own| own.change))
        });
        let unstable = found.unstable.into_iter().map(|kind| (kind, 1)).collect();
        let mut survey =
            Survey { pages: 1, differing: differs.into(), unstable, ..Survey::default() };
        join(&mut survey.groups, groups.collect());
        survey.keep_unknown(known);
        let families = survey.groups.iter().filter_map(family_of);
        survey.families = families.map(|(key, _)| (key.into(), 1)).collect();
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

    /// The entries of the accept file that no longer occur, as of the last [`Survey::accept`].
    pub fn unused(&self) -> impl ExactSizeIterator<Item = &str> {
        self.unused.iter().map(String::as_str)
    }

    /// What was set apart because the old transform differs from itself there, such as
    /// `script@nonce`, each with its number of pages.
    pub fn unstable(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.unstable.iter().map(|(kind, &pages)| (&**kind, pages))
    }

    /// Adds a survey of other pages, joining groups by key. The order of merging makes no
    /// difference to the result. Memory grows with the distinct changes, and not with the pages.
    pub fn merge(&mut self, other: Survey) {
        self.pages += other.pages;
        self.differing += other.differing;
        self.accepted.extend(other.accepted);
        self.used.extend(other.used);
        self.unused.extend(other.unused);
        self.accepts_by_key |= other.accepts_by_key;
        for (own, more) in
            [(&mut self.unstable, other.unstable), (&mut self.families, other.families)]
        {
            more.into_iter().for_each(|(key, pages)| *own.entry(key).or_default() += pages);
        }
        join(&mut self.groups, other.groups);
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
        join(&mut self.groups, Vec::new());
    }

    /// Takes out the changes that are `known`, so that only new ones are left, and finds the entries
    /// that [no longer occur](Survey::unused). Call it after the last merge.
    ///
    /// If the pages were not examined while [accepting](crate::testing::Comparison::accepting) the
    /// same, a group that is accepted in part may name pages that show only the accepted part.
    pub fn accept(&mut self, known: &Accepted) {
        self.keep_unknown(known);
        self.unused = known.unused(&self.used);
        self.accepts_by_key = known.is_version_1();
        join(&mut self.groups, Vec::new());
    }

    fn keep_unknown(&mut self, known: &Accepted) {
        self.groups
            .retain_mut(|group| group.keep_unknown(known, &mut self.accepted, &mut self.used));
    }

    /// Folds groups that are likely to have one cause into one, such as `element-added *` for the
    /// fifty elements that only one sanitizer allows. They become its [members](Group::members).
    /// At most 30 groups are left. Call it last, before shrinking.
    pub fn fold(&mut self) {
        loop {
            let mut sizes: BTreeMap<_, usize> = BTreeMap::new();
            for family in self.groups.iter().filter_map(family_of) {
                *sizes.entry(family).or_default() += 1;
            }
            let most = if self.groups.len() > MAX_GROUPS { 1 } else { MAX_UNFOLDED };
            let largest = sizes.into_iter().max_by_key(|&(_, size)| size);
            let Some((family, _)) = largest.filter(|&(_, size)| size > most) else { return };
            let members: Vec<_> =
                self.groups.extract_if(.., |own| family_of(own) == Some(family)).collect();
            let at_most = members.iter().map(Group::pages).sum();
            let pages =
                self.families.get(family.0).map_or(members[0].pages, |&all| all.min(at_most));
            join(&mut self.groups, vec![Group::of_family(family.0, family.1, pages, members)]);
        }
    }
}

/// The family that `group` could be folded into.
fn family_of(group: &Group) -> Option<(&'static str, &'static str)> {
    let is_own = |family: &(&str, &str)| matches_pattern(&group.key, family.0, "*");
    FAMILIES.iter().copied().find(is_own).filter(|_| group.members.is_empty())
}
