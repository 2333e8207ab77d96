//! One cause of difference, with the pages that show it, its distinct changes and an example.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Accepted, Cause, Change};
use crate::Dialect;

/// How many of its pages a group names.
const NAMED_PAGES: usize = 5;
/// How many distinct changes a group keeps, so that memory stays bounded on a crawl of any size.
const MAX_CHANGES: usize = 100_000;

/// The pages on which two transforms differ for one cause.
///
/// It serializes as `{key, summary, pages, names, input, dialect, old, new, changes}`, with `members`
/// if it has any. An output is `null` until the group is shrunk, or if its transform failed, and then
/// `old_error` or `new_error` says how. A member, or a group of two [builds](super::Builds), has no
/// example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub(super) key: String,
    summary: String,
    pub(super) pages: usize,
    names: Vec<String>,
    #[serde(flatten)]
    example: Option<Example>,
    /// The key of a cause that explains all these pages too; see [`Cause::wider`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) part_of: Option<String>,
    #[serde(default, with = "change_list")]
    changes: BTreeMap<Arc<str>, Change>,
    /// Whether there were more changes than it keeps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) members: Vec<Group>,
}

/// The changes as a list, since each has its own text.
mod change_list {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Arc, BTreeMap, Change};

    type Changes = BTreeMap<Arc<str>, Change>;

    pub(super) fn serialize<S: Serializer>(changes: &Changes, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(changes.values())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(list: D) -> Result<Changes, D::Error> {
        let changes = Vec::<Change>::deserialize(list)?.into_iter();
        Ok(changes.map(|change| (change.text.clone(), change)).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Example {
    /// Shared by all groups that one page is the example of.
    input: Arc<str>,
    #[serde(with = "dialect_name")]
    dialect: Dialect,
    old: Option<String>,
    new: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    old_error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    new_error: Option<String>,
}

/// A dialect by the name that the JSON of a tree gives it.
mod dialect_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Dialect;
    use crate::tree::json::{DIALECTS, spelling};

    pub(super) fn serialize<S: Serializer>(
        dialect: &Dialect,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        spelling(&DIALECTS, *dialect).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Dialect, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = DIALECTS.iter().find(|entry| entry.1 == name).map(|entry| entry.0);
        known.ok_or_else(|| D::Error::custom(format_args!("unknown dialect `{name}`")))
    }
}

impl Group {
    /// The group of one page, whose source and dialect are the `input`.
    pub(super) fn new(
        cause: &Cause,
        name: &str,
        input: Option<(Arc<str>, Dialect)>,
        changes: impl Iterator<Item = Change>,
    ) -> Group {
        let named = |change: Change| (change.text.clone(), Change { page: name.into(), ..change });
        let example = input.map(|(input, dialect)| Example {
            input,
            dialect,
            old: None,
            new: None,
            old_error: None,
            new_error: None,
        });
        Group {
            key: cause.key(),
            summary: cause.summary(),
            pages: 1,
            names: vec![name.into()],
            example,
            part_of: cause.wider().map(|wider| wider.key()),
            changes: changes.map(named).collect(),
            has_more: false,
            members: Vec::new(),
        }
    }

    /// One group for all `members`, which `pages` pages show. It takes the example of the first.
    pub(super) fn of_family(
        key: &str,
        summary: &str,
        pages: usize,
        mut members: Vec<Group>,
    ) -> Group {
        let examples = Vec::from_iter(members.iter_mut().map(|member| member.example.take()));
        let names = members.iter().flat_map(|member| member.names.iter().cloned());
        Group {
            key: key.into(),
            summary: summary.into(),
            pages,
            names: BTreeSet::from_iter(names).into_iter().take(NAMED_PAGES).collect(),
            example: examples.into_iter().flatten().next(),
            part_of: None,
            changes: BTreeMap::new(),
            has_more: false,
            members,
        }
    }

    /// The name of the cause, such as `attribute-dropped title`: one line of ASCII that is the same
    /// in every run and on every machine.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The cause in a few words, as a change from the old output to the new.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// How many pages show it.
    pub fn pages(&self) -> usize {
        self.pages
    }

    /// The first five names of those pages, in the order of names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Its distinct changes and those of its members, the commonest first.
    pub fn changes(&self) -> Vec<&Change> {
        let groups = self.members.iter().chain([self]);
        let mut changes = Vec::from_iter(groups.flat_map(|group| group.changes.values()));
        changes.sort_by_key(|change| (Reverse(change.pages), &change.text));
        let mut seen = BTreeSet::new();
        changes.retain(|change| seen.insert(&change.text));
        changes
    }

    /// The groups that were [folded](super::Survey::fold) into this one, the commonest first.
    pub fn members(&self) -> &[Group] {
        &self.members
    }

    /// The source of an input that shows it: the shortest of those pages, until it is shrunk. It is
    /// empty for a member, and for a group of two builds.
    pub fn input(&self) -> &str {
        self.example.as_ref().map_or("", |example| &example.input)
    }

    /// What each transform made of the input, the old one first, or how it failed. `None` until
    /// the group is shrunk, and if its page then no longer showed the cause.
    pub fn outputs(&self) -> Option<[Result<&str, &str>; 2]> {
        let Example { old, new, old_error, new_error, .. } = self.example.as_ref()?;
        let [old, new] = [(old, old_error), (new, new_error)]
            .map(|(output, error)| output.as_deref().map(Ok).or(error.as_deref().map(Err)));
        Some([old?, new?])
    }

    /// That of its example, if it has one.
    pub(crate) fn dialect(&self) -> Option<Dialect> {
        Some(self.example.as_ref()?.dialect)
    }

    /// How many of its pages show the change `text`.
    pub(crate) fn pages_with(&self, text: &str) -> usize {
        self.changes.get(text).map_or(0, Change::pages)
    }

    pub(crate) fn set_example(&mut self, input: &str, outputs: [Result<String, String>; 2]) {
        let [(old, old_error), (new, new_error)] =
            outputs.map(|output| (output.clone().ok(), output.err()));
        self.example = (self.dialect()).map(|dialect| Example {
            input: input.into(),
            dialect,
            old,
            new,
            old_error,
            new_error,
        });
    }

    /// Takes out the changes that are `known`, and notes their keys and entries. Returns whether any
    /// is left.
    pub(super) fn keep_unknown(
        &mut self,
        known: &Accepted,
        keys: &mut BTreeSet<String>,
        used: &mut BTreeSet<u64>,
    ) -> bool {
        if !self.members.is_empty() {
            self.members.retain_mut(|member| member.keep_unknown(known, keys, used));
            self.pages = self.pages.min(self.members.iter().map(Group::pages).sum());
            return !self.members.is_empty();
        }
        let mut changes = std::mem::take(&mut self.changes);
        // Changes that it does not list are known only to an entry that accepts any at all.
        let (before, has_unlisted) = (changes.len(), self.has_more || changes.is_empty());
        changes.retain(|text, _| !known.covers(self, text, used));
        let is_left = (has_unlisted && !known.covers(self, "", used)) || !changes.is_empty();
        if changes.len() < before || !is_left {
            keys.insert(self.key.clone());
        }
        if changes.len() < before && !has_unlisted {
            self.pages = self.pages.min(changes.values().map(Change::pages).sum());
        }
        self.changes = changes;
        is_left
    }

    /// Takes in the pages of `other`. The result does not depend on which of the two is which.
    pub(super) fn absorb(&mut self, other: Group) {
        self.pages += other.pages;
        self.part_of = self.part_of.take().and(other.part_of);
        self.names.extend(other.names);
        self.names.sort();
        self.names.dedup();
        self.names.truncate(NAMED_PAGES);
        for (text, change) in other.changes {
            match self.changes.get_mut(&text) {
                Some(own) => own.absorb(change),
                None => drop(self.changes.insert(text, change)),
            }
        }
        self.has_more |= other.has_more || self.changes.len() > MAX_CHANGES;
        while self.changes.len() > MAX_CHANGES {
            self.changes.pop_last();
        }
        join(&mut self.members, other.members);
        let rank = |example: &Example| {
            let is_shrunk = example.old.is_some() || example.old_error.is_some();
            (!is_shrunk, example.input.len(), example.input.clone())
        };
        self.example = self.example.take().into_iter().chain(other.example).min_by_key(rank);
    }
}

/// Adds `more` to `groups`, joining those of one key. The commonest then come first.
pub(super) fn join(groups: &mut Vec<Group>, more: Vec<Group>) {
    groups.extend(more);
    groups.sort_by(|a, b| a.key.cmp(&b.key));
    for group in std::mem::take(groups) {
        match groups.last_mut() {
            Some(last) if last.key == group.key => last.absorb(group),
            _ => groups.push(group),
        }
    }
    groups.sort_by_key(|group| Reverse(group.pages));
}
