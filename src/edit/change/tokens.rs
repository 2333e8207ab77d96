//! Changes words of a space-separated attribute such as `class`, while the rest keeps its spacing.
//! `attributes.rs` holds one [`TokenEdits`] for each attribute that an edit names.

use std::borrow::Cow;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::action::TokenUpdate;
use super::error::Refusal;
use super::template::attributes::conditional_part;
use super::wildcard::renamed;
use crate::syntax::template::{BlockTag, Context};
use crate::syntax::{Syntax, range_within, with_replacements};

/// The changes to one attribute's words. They are made at once, so two words can swap.
#[derive(Default)]
pub(super) struct TokenEdits<'a> {
    /// The words that take each word's place. There are none if it is removed.
    successors: AHashMap<&'a str, &'a str>,
    /// The same for the words that fit a wildcard. The first that fits is taken.
    wildcards: Vec<(&'a str, &'a str)>,
    added: Vec<&'a str>,
    syntax: Option<Syntax>,
}

impl<'a> TokenEdits<'a> {
    pub(super) fn new(syntax: Option<Syntax>) -> TokenEdits<'a> {
        TokenEdits { syntax, ..TokenEdits::default() }
    }

    /// The words of an attribute's value, which are slices of it. Template code is never split.
    fn words<'l>(&self, list: &'l str) -> impl Iterator<Item = &'l str> + use<'l> {
        let in_template = self.syntax.map(|syntax| syntax.words(list).map(|word| &list[word]));
        let plain = in_template.is_none().then(|| list.split_ascii_whitespace());
        in_template.into_iter().flatten().chain(plain.into_iter().flatten())
    }

    /// The words of a list that an edit gives. One with a block of code in it stays whole.
    fn given_words<'l>(&self, list: &'l str) -> impl Iterator<Item = &'l str> + use<'l> {
        let is_whole = !conditional_part(list, self.syntax).is_empty();
        self.words(if is_whole { "" } else { list }).chain(is_whole.then_some(list))
    }

    /// Takes in one more change to the attribute called `name`.
    pub(super) fn push(&mut self, name: &str, update: &'a TokenUpdate) -> Result<(), Refusal> {
        use TokenUpdate::{Add, Like, Remove, Rename};
        let (Add(list) | Remove(list) | Rename(list, _) | Like(list, _)) = update;
        let is_one_word = self.given_words(list).next() == Some(list);
        let successor = match update {
            Rename(..) | Like(..) if !is_one_word => {
                return Err(Refusal::Unwritable(format!("{list:?} is not one word")));
            }
            Add(list) | Remove(list) | Rename(_, list)
                if self.given_words(list).next().is_none() =>
            {
                return Err(Refusal::Unwritable(format!("{list:?} is not one word or more")));
            }
            Add(_) => {
                self.added.extend(self.given_words(list));
                return Ok(());
            }
            Like(old, _) if old.matches('*').count() > 1 => {
                return Err(Refusal::Unwritable(format!("{old:?} has more than one `*`")));
            }
            Like(old, new) => {
                self.wildcards.push((old, new));
                return Ok(());
            }
            Remove(_) => "",
            Rename(_, new) => new,
        };
        let mut words = self.given_words(list);
        let mut is_contested = |word: &&'a str| {
            self.successors.insert(word, successor).is_some_and(|other| other != successor)
        };
        words.find(&mut is_contested).map_or(Ok(()), |word| Err(conflict(word, name)))
    }

    /// Checks that no word is both added and taken away, or made by a rename and removed.
    pub(super) fn check(&self, name: &str) -> Result<(), Refusal> {
        let added = self.added.iter().copied().filter(|word| self.successors.contains_key(word));
        let made = self.successors.values().flat_map(|new| self.given_words(new));
        let removed = made.filter(|word| self.successors.get(word) == Some(&""));
        added.chain(removed).min().map_or(Ok(()), |word| Err(conflict(word, name)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.successors.is_empty() && self.wildcards.is_empty() && self.added.is_empty()
    }

    pub(super) fn adds(&self) -> bool {
        !self.added.is_empty()
    }

    pub(super) fn added(&self) -> &[&'a str] {
        &self.added
    }

    /// The words that take the place of `word`, if it is renamed or removed.
    pub(super) fn successors_of(&self, word: &str) -> Option<Cow<'a, str>> {
        let like = || self.wildcards.iter().find_map(|(old, new)| renamed(word, old, new));
        self.successors.get(word).map(|&new| new.into()).or_else(|| like().map(Cow::Owned))
    }

    /// `list` after the changes; `None` if they make none. A word that it has is not added again.
    pub(super) fn apply(&self, list: &str) -> Result<Option<String>, Refusal> {
        let Some(syntax) = self.syntax else { return Ok(self.changed(list, &self.added)) };
        let kept = self.without_additions(list);
        // In `{% if a %}b{% else %}c{% endif %}-lg`, the `b` is only the start of a word.
        let mut code = syntax.code_in(list, Context::Tag);
        if let Some(last) = code.find(|it| {
            list[it.end..].starts_with(['-', '_']) && syntax.is_block_tag(&list[it.clone()])
        }) && self.words(list).any(|word| {
            let end = range_within(list, word).end;
            self.successors.contains_key(word)
                && (conditional_part(list, self.syntax).start..last.start).contains(&end)
                && !list[end..].starts_with(char::is_whitespace)
        }) {
            return Err(Refusal::CutsCode(format!("a block joins the words of {list:?}")));
        }
        if let Some(word) = self.word_before_glue(list, syntax) {
            return Err(Refusal::CutsCode(format!(
                "a block joins {word:?} to the next word of {list:?}"
            )));
        }
        let (old, changed) = (kept.as_deref().unwrap_or(list), self.changed(list, &self.added));
        let added = changed.as_deref().and_then(|changed| changed.strip_prefix(old));
        // After code that ends like `-%}`, the space before a new word would be lost.
        let Some(added) = added.filter(|it| !it.is_empty() && syntax.trims(old.trim_end())[1])
        else {
            return Ok(changed);
        };
        let first = syntax.code_in(old, Context::Tag).next().unwrap_or_default();
        match old[..first.start].trim().is_empty() && syntax.trims(&old[first])[0] {
            true => {
                Err(Refusal::CutsCode("the code at both ends of the value trims spaces".into()))
            }
            false => Ok(Some(format!("{} {old}", added.trim_start()))),
        }
    }

    /// A word to be replaced that is only the start of one, as the `b` of `{% if a %}b{% endif %}c` is.
    fn word_before_glue<'l>(&self, list: &'l str, syntax: Syntax) -> Option<&'l str> {
        self.words(list).filter(|word| self.successors_of(word).is_some()).find(|word| {
            let rest = &list[range_within(list, word).end..];
            let next = syntax.code_in(rest, Context::Tag).next().filter(|it| it.start == 0);
            next.is_some_and(|code| {
                matches!(syntax.block_tags(&rest[code.clone()])[..], [BlockTag::Close(_)])
                    && rest[code.end..].starts_with(char::is_alphanumeric)
            })
        })
    }

    /// [`TokenEdits::apply`] for a part of the words, to which nothing is added.
    pub(super) fn without_additions(&self, list: &str) -> Option<String> {
        self.changed(list, &[])
    }

    fn changed(&self, list: &str, added: &[&'a str]) -> Option<String> {
        let is_replaced = |word: &&str| self.successors_of(word).is_some();
        if added.is_empty() && !self.words(list).any(|word| is_replaced(&word)) {
            return None;
        }
        // A word that a template prints only sometimes does not make another of its kind needless.
        let conditional = conditional_part(list, self.syntax);
        let is_conditional = |word: &str| conditional.contains(&range_within(list, word).start);
        let replaced: Vec<_> =
            self.words(list).filter_map(|word| Some((word, self.successors_of(word)?))).collect();
        let mut present: AHashSet<&str> =
            self.words(list).filter(|word| !is_replaced(word) && !is_conditional(word)).collect();
        let mut replacements: Vec<(Range<usize>, String)> = Vec::new();
        for (word, successors) in &replaced {
            let new: Vec<&str> = self
                .given_words(successors)
                .filter(|new| is_conditional(word) || present.insert(new))
                .collect();
            let mut range = range_within(list, word);
            if new.is_empty() {
                range.end = list.len() - list[range.end..].trim_ascii_start().len();
            }
            replacements.push((range, new.join(" ")));
        }
        let is_last_gone = replacements
            .last()
            .is_some_and(|(range, new)| range.end == list.len() && new.is_empty());
        let mut changed = with_replacements(list, replacements);
        if is_last_gone {
            changed.truncate(changed.trim_ascii_end().len());
        }
        let is_new_block =
            |word: &&&str| conditional_part(word, self.syntax).is_empty() || !list.contains(**word);
        for word in added.iter().filter(is_new_block).filter(|word| present.insert(word)) {
            if changed.ends_with(|c: char| !c.is_ascii_whitespace()) {
                changed.push(' ');
            }
            changed.push_str(word);
        }
        (changed != list).then_some(changed)
    }
}

fn conflict(word: &str, attribute: &str) -> Refusal {
    Refusal::Conflict(format!("both change the token {word:?} of {attribute:?}"))
}
