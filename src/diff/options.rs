//! Which differences a diff, a review or a redline leaves out.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{NEW, OLD};
use crate::select::{Selector, SelectorError};
use crate::tree::sequence::Ranges;

/// Which differences [`diff_with`](super::diff_with) ignores. By default, none.
///
/// An ignored difference is not listed, counted or printed. The diff still holds it, so that
/// applying the diff gives exactly the new version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiffOptions {
    ignore_whitespace: bool,
    ignore_attribute_order: bool,
    ignore_class_order: bool,
    ignore_comments: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) ignore_boolean_spelling: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) ignore_equivalent: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) ignore_id_names: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore_selectors: Vec<Compiled<Selector>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore_attributes: Vec<String>,
    #[cfg(feature = "regex")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore_patterns: Vec<Compiled<regex::Regex>>,
    #[cfg(feature = "regex")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore_patterns_in: Vec<(Compiled<Scope>, Compiled<regex::Regex>)>,
}

impl DiffOptions {
    /// Ignores whitespace that a browser would not show with its default styles: the length of a
    /// run, and any at the edge of a line, even across inline tags. All of it counts in `pre`,
    /// `textarea`, `script` and the like. An element's own `style` is heeded, for `white-space`,
    /// `display`, `float` and `position`.
    #[must_use]
    pub fn ignore_whitespace(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_whitespace: ignore, ..self }
    }

    /// Ignores the order of an element's attributes.
    #[must_use]
    pub fn ignore_attribute_order(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_attribute_order: ignore, ..self }
    }

    /// Compares `class` attributes as sets of names.
    #[must_use]
    pub fn ignore_class_order(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_class_order: ignore, ..self }
    }

    /// Ignores comments, and reads the text on both sides of one as a whole.
    #[must_use]
    pub fn ignore_comments(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_comments: ignore, ..self }
    }

    /// Takes `checked`, `checked=""` and `checked="checked"` for the same, and likewise for HTML's
    /// other boolean attributes. For any attribute, no value is the same as an empty one.
    #[must_use]
    pub fn ignore_boolean_spelling(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_boolean_spelling: ignore, ..self }
    }

    /// Ignores only what cannot matter to a browser, or to a script that reads values. That is all
    /// five kinds above, and:
    ///
    /// - the spelling of JSON in scripts and attributes, and the order of its keys;
    /// - the spelling of a `style`, and the order of declarations that cannot override each other;
    /// - the spacing of `srcset`, `sizes`, `rel` and a viewport, and padding around URLs, scripts and style sheets;
    /// - attributes that are set to their default, such as `method="get"`;
    /// - the spelling of the markup in a `noscript`.
    ///
    /// Style sheets are not consulted, so one that selects `input[type=text]` can still tell.
    #[must_use]
    pub fn ignore_equivalent(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_equivalent: ignore, ..self }
    }

    /// Compares ids up to a consistent renaming. An id may have another name if all that mentions it
    /// follows: `for`, `aria-*`, `href="#…"`, `url(#…)`, and selectors and strings in the page's own
    /// style sheets and scripts. So a label that now points at another input is still a change.
    #[must_use]
    pub fn ignore_id_names(self, ignore: bool) -> DiffOptions {
        DiffOptions { ignore_id_names: ignore, ..self }
    }

    /// Also ignores the elements that `selector` matches, with all that they hold, as if neither
    /// version had them. Finding them takes a walk of both versions.
    #[must_use]
    pub fn ignore_selector(mut self, selector: Selector) -> DiffOptions {
        self.ignore_selectors.push(Compiled { text: selector.as_str().into(), value: selector });
        self
    }

    /// Also ignores the attribute called `name`, in any case. A `*` at the end stands for any
    /// ending, as in `data-v-*`.
    #[must_use]
    pub fn ignore_attribute(mut self, name: impl Into<String>) -> DiffOptions {
        self.ignore_attributes.push(name.into());
        self
    }

    /// Also ignores whatever the regular expression `pattern` matches in a text, a comment or the
    /// value of an attribute. A match does not cross a tag. It needs the `regex` feature.
    ///
    /// # Errors
    ///
    /// If `pattern` is not a regular expression.
    #[cfg(feature = "regex")]
    pub fn ignore_pattern(mut self, pattern: &str) -> Result<DiffOptions, super::DiffError> {
        self.ignore_patterns.push(Compiled::new(pattern)?);
        Ok(self)
    }

    /// [`ignore_pattern`](DiffOptions::ignore_pattern), but only within `scope`. That is a selector,
    /// for all that its matches hold; `@name`, for one attribute of any element; or both, as in
    /// `link@href`, for that attribute of the matches. The name may end in `*`.
    ///
    /// # Errors
    ///
    /// If `scope` is none of those, or `pattern` is not a regular expression.
    #[cfg(feature = "regex")]
    pub fn ignore_pattern_in(
        mut self,
        scope: &str,
        pattern: &str,
    ) -> Result<DiffOptions, super::DiffError> {
        self.ignore_patterns_in.push((Compiled::new(scope)?, Compiled::new(pattern)?));
        Ok(self)
    }

    pub(super) fn ignores_whitespace(&self) -> bool {
        self.ignore_whitespace || self.ignore_equivalent
    }

    pub(super) fn ignores_attribute_order(&self) -> bool {
        self.ignore_attribute_order || self.ignore_equivalent
    }

    pub(super) fn ignores_class_order(&self) -> bool {
        self.ignore_class_order || self.ignore_equivalent
    }

    pub(super) fn ignores_comments(&self) -> bool {
        self.ignore_comments || self.ignore_equivalent
    }

    pub(super) fn ignores_boolean_spelling(&self) -> bool {
        self.ignore_boolean_spelling || self.ignore_equivalent
    }

    pub(super) fn is_exact(&self) -> bool {
        *self == DiffOptions::default()
    }

    /// Whether text is compared in runs, which read on past whatever is ignored.
    pub(super) fn joins_text(&self) -> bool {
        self.ignores_comments() || self.ignores_whitespace() || !self.ignore_selectors.is_empty()
    }

    pub(super) fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.ignore_selectors.iter().map(|selector| &selector.value)
    }

    pub(super) fn ignores_attribute(&self, name: &str) -> bool {
        self.ignore_attributes.iter().any(|rule| names(rule, name))
    }

    /// `text` without what the patterns match.
    pub(super) fn mask<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        self.mask_in(text, &|_| false)
    }

    /// [`DiffOptions::mask`], with each pattern that has a scope if `is_in_scope` holds of its index.
    pub(super) fn mask_in<'a>(
        &self,
        text: Cow<'a, str>,
        is_in_scope: &dyn Fn(usize) -> bool,
    ) -> Cow<'a, str> {
        match &self.matches(&text, is_in_scope)[..] {
            [] => text,
            matches => outside(&text, 0..text.len(), matches).into(),
        }
    }

    /// What tells the changes between two `texts` that count from those that do not.
    pub(super) fn word_filter<'a>(&self, texts: [&'a str; 2], is_verbatim: bool) -> WordFilter<'a> {
        let matches = texts.map(|text| self.matches(text, &|_| false));
        WordFilter { texts, matches, collapses: self.ignores_whitespace() && !is_verbatim }
    }

    #[cfg(not(feature = "regex"))]
    pub(super) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        std::iter::empty()
    }

    /// The scope of each pattern that has one.
    #[cfg(feature = "regex")]
    pub(super) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.ignore_patterns_in.iter().map(|(scope, _)| &scope.value)
    }

    #[cfg(not(feature = "regex"))]
    fn matches(&self, _: &str, _: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// The stretches of `text` that the patterns match, in order and apart.
    #[cfg(feature = "regex")]
    fn matches(&self, text: &str, is_in_scope: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
        let scoped = self.ignore_patterns_in.iter().enumerate().filter(|(at, _)| is_in_scope(*at));
        let patterns = self.ignore_patterns.iter().chain(scoped.map(|(_, (_, pattern))| pattern));
        let found = patterns.flat_map(|pattern| pattern.value.find_iter(text));
        let mut matches: Vec<_> =
            found.filter(|found| !found.is_empty()).map(|found| found.range()).collect();
        matches.sort_by_key(|range| range.start);
        matches.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        matches
    }
}

/// Whether `rule`, which may end in `*`, stands for the attribute called `name`.
pub(super) fn names(rule: &str, name: &str) -> bool {
    match rule.strip_suffix('*') {
        Some(prefix) => {
            name.get(..prefix.len()).is_some_and(|own| own.eq_ignore_ascii_case(prefix))
        }
        None => name.eq_ignore_ascii_case(rule),
    }
}

/// Where a pattern applies: `selector`, `@attribute` or `selector@attribute`.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) selector: Option<Selector>,
    pub(super) attribute: Option<String>,
}

impl FromStr for Scope {
    type Err = SelectorError;

    fn from_str(scope: &str) -> Result<Scope, SelectorError> {
        // An `@` in a selector's own string, as in `[href*="@"]`, has a bracket after it.
        let is_name = |name: &str| !name.is_empty() && !name.contains([']', ')', ' ', ',']);
        let (selector, attribute) = match scope.rsplit_once('@').filter(|(_, name)| is_name(name)) {
            Some((selector, name)) => (Some(selector).filter(|own| !own.is_empty()), Some(name)),
            None => (Some(scope), None),
        };
        let selector = selector.map(str::parse).transpose()?;
        Ok(Scope { selector, attribute: attribute.map(Into::into) })
    }
}

pub(super) struct WordFilter<'a> {
    texts: [&'a str; 2],
    matches: [Vec<Range<usize>>; 2],
    collapses: bool,
}

impl WordFilter<'_> {
    /// Whether the change from one range of bytes to the other is ignored.
    pub(super) fn ignores(&self, ranges: &Ranges) -> bool {
        let [old, new] = [OLD, NEW]
            .map(|side| outside(self.texts[side], ranges[side].clone(), &self.matches[side]));
        if old == new || !self.collapses {
            return old == new;
        }
        let is_apart =
            |next: Option<char>| next.is_none_or(|c| c.is_ascii_whitespace() || c == '\u{FFFC}');
        let (before, after) =
            (&self.texts[NEW][..ranges[NEW].start], &self.texts[NEW][ranges[NEW].end..]);
        let (starts_apart, ends_apart) =
            (is_apart(before.chars().last()), is_apart(after.chars().next()));
        // With a mark for each neighbour that it touches, a space counts only if it parts two words.
        let [old, new] = [old, new].map(|text| {
            [if starts_apart { "" } else { "|" }, &text, if ends_apart { "" } else { "|" }].concat()
        });
        old.split_ascii_whitespace().eq(new.split_ascii_whitespace())
    }
}

/// The part of `range` of `text` that none of `matches` covers.
fn outside(text: &str, range: Range<usize>, matches: &[Range<usize>]) -> String {
    let (mut rest, mut at) = (String::new(), range.start);
    let near = &matches[matches.partition_point(|found| found.end <= range.start)..];
    for found in near.iter().take_while(|found| found.start < range.end) {
        rest += &text[at..found.start.max(at)];
        at = found.end.min(range.end);
    }
    rest + &text[at..range.end]
}

/// A selector or a pattern, which is compared and stored as the text that it was made from.
#[derive(Clone)]
struct Compiled<T> {
    text: String,
    value: T,
}

#[cfg(feature = "regex")]
impl<T: FromStr<Err: fmt::Display>> Compiled<T> {
    fn new(text: &str) -> Result<Self, super::DiffError> {
        let invalid = |error: T::Err| super::DiffError::Pattern {
            pattern: text.into(),
            reason: error.to_string(),
        };
        Ok(Compiled { text: text.into(), value: text.parse().map_err(invalid)? })
    }
}

impl<T> PartialEq for Compiled<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> Eq for Compiled<T> {}

impl<T> Hash for Compiled<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl<T> fmt::Debug for Compiled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl<T> Serialize for Compiled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Compiled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Ok(Compiled { value: text.parse().map_err(de::Error::custom)?, text })
    }
}
