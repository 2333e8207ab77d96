//! The `*` in a class or a word that is renamed or removed, as in `ml-*` to `ms-*`.

use super::Edit;
use super::action::TokenUpdate;
#[cfg(feature = "recipe")]
use super::action::{Action, Update};

/// What `word` has before and after its wildcard, if it has one. The stars of Tailwind's `*:p-2` and
/// `[&>*]:p-2` are none.
pub(super) fn around_wildcard(word: &str) -> Option<(&str, &str)> {
    let (before, after) = word.split_once('*')?;
    (!after.starts_with([':', '*']) && !word.contains(['[', '{', '<'])).then_some((before, after))
}

/// `new` for `word`, if that has the shape of `old` with something in the place of its wildcard.
pub(super) fn renamed(word: &str, old: &str, new: &str) -> Option<String> {
    let (before, after) = around_wildcard(old)?;
    let part = word.strip_prefix(before)?.strip_suffix(after).filter(|part| !part.is_empty())?;
    Some(new.replace('*', part))
}

impl Edit {
    /// This edit with each `*` as a character like any other, as version 1 of recipes has it.
    #[cfg(feature = "recipe")]
    pub(crate) fn without_wildcards(mut self) -> Edit {
        for action in &mut self.0 {
            if let Action::Attribute(_, Update::Token(update), _) = action
                && let TokenUpdate::Like(old, new) = update.clone()
            {
                *update = if new.is_empty() {
                    TokenUpdate::Remove(old)
                } else {
                    TokenUpdate::Rename(old, new)
                };
            }
        }
        self
    }

    /// The edit that removes each word of `list`, which may have wildcards.
    pub(super) fn removing_words(attribute: String, list: String) -> Edit {
        let update = |word: &str| match around_wildcard(word) {
            Some(_) => TokenUpdate::Like(word.into(), String::new()),
            None => TokenUpdate::Remove(word.into()),
        };
        let updates = match list.contains('*') && !list.contains(['{', '<']) {
            true => list.split_ascii_whitespace().map(update).collect(),
            false => vec![TokenUpdate::Remove(list)],
        };
        updates.into_iter().fold(Edit::default(), |all, it| all.and(Edit::tokens(&attribute, it)))
    }
}
