//! What a diff leaves out.

use serde::{Deserialize, Serialize};

/// Which differences [`diff_with`](super::diff_with) ignores. By default, none.
///
/// An ignored difference is not listed, counted or printed. The diff still holds it, so that
/// applying the diff gives exactly the new version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiffOptions {
    pub(super) ignore_whitespace: bool,
    pub(super) ignore_attribute_order: bool,
    pub(super) ignore_class_order: bool,
    pub(super) ignore_comments: bool,
}

impl DiffOptions {
    /// Ignores whitespace that a browser would not show with its default styles: the length of a
    /// run, and any at the edge of a block. All of it counts in `pre`, `textarea`, `script` and
    /// the like.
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

    pub(super) fn is_exact(&self) -> bool {
        *self == DiffOptions::default()
    }
}
