//! [`Replacement`]: what to find in a value or in text, and what to put there.

use std::sync::Arc;

use super::action::Strings;

/// A search and its replacement, for [`Edit::replace_in_text`](crate::Edit::replace_in_text) and
/// [`Edit::replace_in_attribute`](crate::Edit::replace_in_attribute). Every occurrence is replaced.
/// It works on decoded text, so it finds `&` and not `&amp;`. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    parts: Arc<(Pattern, String)>,
    pub(super) strings: Strings,
}

#[derive(Debug)]
enum Pattern {
    Literal(String),
    #[cfg(feature = "recipe")]
    Regex(regex::Regex),
}

/// A regular expression is malformed, or its replacement names a group that it lacks.
#[cfg(feature = "recipe")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReplacementError(String);

impl Replacement {
    /// Replaces exactly `from` with exactly `to`.
    pub fn literal(from: impl Into<String>, to: impl Into<String>) -> Replacement {
        Replacement::new(Pattern::Literal(from.into()), to.into())
    }

    /// Replaces the matches of `pattern`, which has the syntax of the `regex` crate. In `to`, `$1`
    /// or `${name}` stands for a group, and `$$` for a dollar sign. It needs the `recipe` feature.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, edit::Replacement};
    ///
    /// let years = Edit::replace_in_text(Replacement::regex(r"(\d{4})-\d{4}", "${1}-2030")?);
    /// let page = Html::parse("<p>&copy; 1999-2024</p>").rewrite("p", |_| years.clone())?;
    /// assert_eq!(page.to_source().unwrap(), "<p>&copy; 1999-2030</p>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `pattern` is not valid, or `to` names a group that it does not have.
    #[cfg(feature = "recipe")]
    pub fn regex(pattern: &str, to: &str) -> Result<Replacement, ReplacementError> {
        let regex =
            regex::Regex::new(pattern).map_err(|error| ReplacementError(error.to_string()))?;
        // The `regex` crate would put nothing for an unknown group, so that `$1st` lost text.
        let is_group = |name: &str| match name.parse::<usize>() {
            Ok(number) => number < regex.captures_len(),
            Err(_) => regex.capture_names().any(|known| known == Some(name)),
        };
        match group_references(to).find(|name| !is_group(name)) {
            Some(name) => Err(ReplacementError(format!(
                "the pattern has no group `{name}`; write `${{1}}` for a group before a letter, and `$$` for a dollar sign"
            ))),
            None => Ok(Replacement::new(Pattern::Regex(regex), to.into())),
        }
    }

    fn new(pattern: Pattern, to: String) -> Replacement {
        Replacement { parts: Arc::new((pattern, to)), strings: Strings::Text }
    }

    /// What takes the place of a match, before any group is filled in.
    pub(super) fn new_text(&self) -> &str {
        &self.parts.1
    }

    /// `text` after each of `replacements` in turn; `None` if it ends up the same.
    pub(crate) fn apply_all<'r>(
        replacements: impl IntoIterator<Item = &'r Replacement>,
        text: &str,
    ) -> Option<String> {
        let apply = |changed: Option<String>, replacement: &Replacement| {
            replacement.apply(changed.as_deref().unwrap_or(text)).or(changed)
        };
        replacements.into_iter().fold(None, apply).filter(|changed| changed != text)
    }

    fn apply(&self, text: &str) -> Option<String> {
        match &*self.parts {
            (Pattern::Literal(from), to) => text.contains(from).then(|| text.replace(from, to)),
            #[cfg(feature = "recipe")]
            (Pattern::Regex(regex), to) => match regex.replace_all(text, to) {
                std::borrow::Cow::Borrowed(_) => None,
                std::borrow::Cow::Owned(changed) => Some(changed),
            },
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        match (self, other) {
            (Pattern::Literal(a), Pattern::Literal(b)) => a == b,
            #[cfg(feature = "recipe")]
            (Pattern::Regex(a), Pattern::Regex(b)) => a.as_str() == b.as_str(),
            #[cfg(feature = "recipe")]
            _ => false,
        }
    }
}

/// The names and numbers that follow a `$` in a replacement.
#[cfg(feature = "recipe")]
fn group_references(to: &str) -> impl Iterator<Item = &str> {
    to.split("$$").flat_map(|part| part.split('$').skip(1)).filter_map(|rest| {
        match rest.strip_prefix('{') {
            Some(braced) => Some(braced.split_once('}')?.0),
            None => rest
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .next()
                .filter(|name| !name.is_empty()),
        }
    })
}
