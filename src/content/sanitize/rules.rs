//! The parts of a policy: patterns of names, rules for URLs, and forced attributes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::syntax::NameSet;

/// Names, of which one that ends in `*` stands for all that start so.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Patterns(pub(super) Vec<String>);

impl Patterns {
    pub(super) fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Patterns {
        Patterns(strings(patterns))
    }

    pub(super) fn extend(&mut self, patterns: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.extend(strings(patterns));
    }

    /// Whether some pattern stands for `name`, by this test of equality.
    #[inline]
    pub(super) fn admit(&self, name: &str, same: impl Fn(&[u8], &[u8]) -> bool) -> bool {
        let name = name.as_bytes();
        self.0.iter().any(|pattern| match pattern.as_bytes() {
            [prefix @ .., b'*'] => {
                name.get(..prefix.len()).is_some_and(|start| same(start, prefix))
            }
            exact => exact.len() == name.len() && same(name, exact),
        })
    }
}

/// The patterns that a table has for `element`.
pub(super) fn patterns_for<'a>(
    table: &'a BTreeMap<String, Patterns>,
    element: &'a str,
) -> impl Iterator<Item = &'a Patterns> {
    table.iter().filter(move |(name, _)| names(name, element)).map(|(_, patterns)| patterns)
}

/// Whether `pattern`, which is a name or `*`, stands for `name`.
pub(super) fn names(pattern: &str, name: &str) -> bool {
    pattern == "*" || pattern.eq_ignore_ascii_case(name)
}

fn strings(items: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect()
}

/// Which URLs one attribute of one element may hold. The attribute must be allowed as well.
///
/// A new rule changes nothing: it takes the policy's schemes, any host, and relative URLs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UrlRule {
    pub(super) element: String,
    pub(super) attribute: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) schemes: Option<NameSet>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hosts: Option<Vec<String>>,
    #[serde(default)]
    pub(super) relative: Relative,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relative {
    #[default]
    Allow,
    Refuse,
    Resolve(String),
}

impl UrlRule {
    /// A rule for `attribute` on `element`. Either may be `"*"`.
    pub fn new(element: impl Into<String>, attribute: impl Into<String>) -> UrlRule {
        let (element, attribute) = (element.into(), attribute.into());
        UrlRule { element, attribute, schemes: None, hosts: None, relative: Relative::Allow }
    }

    /// Allows these schemes, in place of the policy's.
    #[must_use]
    pub fn schemes(self, schemes: impl IntoIterator<Item = impl AsRef<str>>) -> UrlRule {
        UrlRule { schemes: Some(NameSet::new(schemes)), ..self }
    }

    /// Allows an absolute URL only if it has one of these hosts. `*.example.org` stands for every
    /// host below `example.org`.
    #[must_use]
    pub fn hosts(self, hosts: impl IntoIterator<Item = impl AsRef<str>>) -> UrlRule {
        UrlRule { hosts: Some(strings(hosts)), ..self }
    }

    /// Removes relative URLs.
    #[must_use]
    pub fn refuse_relative(self) -> UrlRule {
        UrlRule { relative: Relative::Refuse, ..self }
    }

    /// Resolves relative URLs against `base`, then judges the result. If `base` is not an absolute
    /// URL, they are removed.
    #[must_use]
    pub fn resolve_relative(self, base: impl Into<String>) -> UrlRule {
        UrlRule { relative: Relative::Resolve(base.into()), ..self }
    }
}

/// An attribute, or some tokens of one, that every kept element of a name must have.
///
/// The floor applies to it too, and it cannot be an attribute that holds a URL.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forced {
    pub(super) element: String,
    pub(super) attribute: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) value: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) tokens: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) external_to: Option<Vec<String>>,
}

impl Forced {
    /// Sets `attribute` on `element` to `value`, whatever it was.
    pub fn value(
        element: impl Into<String>,
        attribute: impl Into<String>,
        value: impl Into<String>,
    ) -> Forced {
        Forced { value: Some(value.into()), ..Forced::tokens(element, attribute, [""; 0]) }
    }

    /// Adds to `attribute` on `element` those of `tokens` that it lacks.
    pub fn tokens(
        element: impl Into<String>,
        attribute: impl Into<String>,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Forced {
        let (element, attribute) = (element.into(), attribute.into());
        Forced { element, attribute, value: None, tokens: strings(tokens), external_to: None }
    }

    /// Applies only where the element's `href` has a host.
    #[must_use]
    pub fn on_external_links(self) -> Forced {
        self.on_links_outside([""; 0])
    }

    /// Applies only where the element's `href` has a host that is not one of `own_hosts`, which
    /// are written as for [`UrlRule::hosts`].
    #[must_use]
    pub fn on_links_outside(self, own_hosts: impl IntoIterator<Item = impl AsRef<str>>) -> Forced {
        Forced { external_to: Some(strings(own_hosts)), ..self }
    }
}
