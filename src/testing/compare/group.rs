//! One cause of difference, with the pages that show it and an example.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Cause;
use crate::Dialect;

/// How many of its pages a group names.
const NAMED_PAGES: usize = 5;

/// The pages on which two transforms differ for one cause.
///
/// It serializes as `{key, summary, pages, names, input, dialect, old, new}`. An output is `null`
/// until the group is shrunk, or if its transform failed, and then `old_error` or `new_error` says
/// how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub(super) key: String,
    summary: String,
    pub(super) pages: usize,
    names: Vec<String>,
    #[serde(flatten)]
    example: Example,
    /// The key of a cause that explains all these pages too; see [`Cause::wider`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) part_of: Option<String>,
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
    pub(super) fn new(cause: &Cause, name: &str, input: Arc<str>, dialect: Dialect) -> Group {
        Group {
            key: cause.key(),
            summary: cause.summary(),
            pages: 1,
            names: vec![name.into()],
            example: Example {
                input,
                dialect,
                old: None,
                new: None,
                old_error: None,
                new_error: None,
            },
            part_of: cause.wider().map(|wider| wider.key()),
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

    /// The source of an input that shows it: the shortest of those pages, until it is shrunk.
    pub fn input(&self) -> &str {
        &self.example.input
    }

    /// What each transform made of the input, the old one first, or how it failed. `None` until
    /// the group is shrunk, and if its page then no longer showed the cause.
    pub fn outputs(&self) -> Option<[Result<&str, &str>; 2]> {
        let Example { old, new, old_error, new_error, .. } = &self.example;
        let [old, new] = [(old, old_error), (new, new_error)]
            .map(|(output, error)| output.as_deref().map(Ok).or(error.as_deref().map(Err)));
        Some([old?, new?])
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.example.dialect
    }

    pub(crate) fn set_example(&mut self, input: &str, outputs: [Result<String, String>; 2]) {
        let [(old, old_error), (new, new_error)] =
            outputs.map(|output| (output.clone().ok(), output.err()));
        self.example =
            Example { input: input.into(), old, new, old_error, new_error, ..self.example };
    }

    /// Takes in the pages of `other`. The result does not depend on which of the two is which.
    pub(super) fn absorb(&mut self, other: Group) {
        self.pages += other.pages;
        self.part_of = self.part_of.take().and(other.part_of);
        self.names.extend(other.names);
        self.names.sort();
        self.names.dedup();
        self.names.truncate(NAMED_PAGES);
        let rank = |example: &Example| {
            let is_shrunk = example.old.is_some() || example.old_error.is_some();
            (!is_shrunk, example.input.len(), example.input.clone())
        };
        if rank(&other.example) < rank(&self.example) {
            self.example = other.example;
        }
    }
}
