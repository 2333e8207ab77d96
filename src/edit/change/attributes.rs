//! Making any number of changes to one element's attributes, in one pass over them.

use std::borrow::Cow;

use ahash::AHashMap;

use super::edit::{Action, Update};
use super::error::Refusal;
use super::tokens::retokened;
use crate::syntax::lowercased;
use crate::tree::{AttributeBuf, Node};

/// The updates of one attribute.
pub(super) struct Updates<'a> {
    pub(super) name: &'a str,
    pub(super) list: Vec<&'a Update>,
}

/// The updates among some actions, by attribute.
#[derive(Default)]
pub(super) struct ByAttribute<'a> {
    /// In the order of first mention.
    pub(super) groups: Vec<Updates<'a>>,
    by_lowercase_name: AHashMap<Cow<'a, str>, usize>,
}

impl<'a> ByAttribute<'a> {
    pub(super) fn of(actions: &'a [Action]) -> ByAttribute<'a> {
        let mut all = ByAttribute::default();
        for action in actions {
            let Action::Attribute(name, update) = action else { continue };
            let at = *all.by_lowercase_name.entry(lowercased(name)).or_insert(all.groups.len());
            if at == all.groups.len() {
                all.groups.push(Updates { name, list: Vec::new() });
            }
            all.groups[at].list.push(update);
        }
        all
    }

    /// `element` after the updates, which do not conflict.
    pub(super) fn apply(&self, element: &Node) -> Result<Node, Refusal> {
        let mut tokens = self.groups.iter().flat_map(|group| &group.list).flat_map(|u| u.tokens());
        let is_word =
            |token: &str| !token.is_empty() && !token.contains(|c: char| c.is_ascii_whitespace());
        if let Some(token) = tokens.find(|token| !is_word(token)) {
            return Err(Refusal::Unwritable(format!("{token:?} is not one word")));
        }

        let mut attributes = Vec::with_capacity(element.attributes().len() + self.groups.len());
        // For each group whose attribute has been met, whether it was removed.
        let mut removed: Vec<Option<bool>> = vec![None; self.groups.len()];
        let mut is_changed = false;
        for own in element.attribute_refs() {
            let old = own.get();
            let verdict = match self.by_lowercase_name.get(&*lowercased(old.name())) {
                Some(&at) if removed[at].is_none() => {
                    let verdict = self.groups[at].verdict(old.value());
                    removed[at] = Some(matches!(verdict, Verdict::Remove));
                    verdict
                }
                // An element built by hand can repeat a name.
                Some(&at) if removed[at] == Some(true) => Verdict::Remove,
                _ => Verdict::Keep,
            };
            is_changed |= !matches!(verdict, Verdict::Keep);
            attributes.extend(match verdict {
                Verdict::Keep => Some(own.to_stored()),
                Verdict::Remove => None,
                Verdict::Set(value) => {
                    Some(AttributeBuf::from_parts(old.name(), Some(&value), old.namespace()).into())
                }
            });
        }
        for (group, _) in self.groups.iter().zip(removed).filter(|(_, met)| met.is_none()) {
            if let Verdict::Set(value) = group.verdict(None) {
                attributes.push(AttributeBuf::new(element.spelling(group.name), value).into());
                is_changed = true;
            }
        }
        Ok(if is_changed { element.with_stored_attributes(attributes) } else { element.clone() })
    }
}

enum Verdict<'a> {
    Keep,
    Remove,
    Set(Cow<'a, str>),
}

impl Updates<'_> {
    fn verdict(&self, old: Option<&str>) -> Verdict<'_> {
        match self.list[..] {
            [Update::Remove] => Verdict::Remove,
            [Update::Set(value)] if old == Some(value) => Verdict::Keep,
            [Update::Set(value)] => Verdict::Set(value.into()),
            _ => match retokened(old.unwrap_or_default(), &self.list) {
                None => Verdict::Keep,
                Some(list) if list.is_empty() => Verdict::Remove,
                Some(list) => Verdict::Set(list.into()),
            },
        }
    }
}
