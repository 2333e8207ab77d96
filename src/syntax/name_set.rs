//! A caller's list of names, such as a sanitizer's allowlist, in a form that is quick to search.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Tag, TagSet, lowercased};

/// A set of names, ASCII case ignored.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct NameSet {
    /// In lower case and in order.
    names: Vec<String>,
    /// Those of the names that are known elements.
    tags: TagSet,
}

impl NameSet {
    pub(crate) fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names: BTreeSet<_> =
            names.into_iter().map(|name| name.as_ref().to_ascii_lowercase()).collect();
        let tags = names.iter().fold(TagSet::EMPTY, |tags, name| tags.with(Tag::of(name)));
        NameSet { names: names.into_iter().collect(), tags }
    }

    pub(crate) fn extend(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.names.extend(names.into_iter().map(|name| name.as_ref().to_owned()));
        *self = NameSet::new(&self.names);
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        // Comparing lengths rejects most of a short list without reading a byte.
        if self.names.len() <= 32 {
            return self.names.iter().any(|listed| listed.eq_ignore_ascii_case(name));
        }
        let name = lowercased(name);
        self.names.binary_search_by(|listed| listed.as_str().cmp(&name)).is_ok()
    }

    /// Whether the set holds `name`, whose tag is `tag`.
    #[inline]
    pub(crate) fn contains_element(&self, tag: Tag, name: &str) -> bool {
        self.tags.contains(tag) && (tag != Tag::Other || self.contains(name))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }
}

impl std::fmt::Debug for NameSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl From<Vec<String>> for NameSet {
    fn from(names: Vec<String>) -> Self {
        NameSet::new(names)
    }
}

impl From<NameSet> for Vec<String> {
    fn from(set: NameSet) -> Self {
        set.names
    }
}
