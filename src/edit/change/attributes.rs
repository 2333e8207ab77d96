//! Makes any number of changes to one element's attributes, in one pass over them. `perform.rs`
//! calls it for each target, and `conflicts.rs` to find changes that contradict each other.
//!
//! The order is fixed, whatever the order asked: remove, rename, replace URLs, replace by pattern,
//! then change tokens or set. The steps after the rename go by the new name.

use std::borrow::Cow;

use ahash::AHashMap;

use super::Replacement;
use super::action::{Action, Strings, TokenUpdate, Update};
use super::error::Refusal;
use super::template::attributes as template;
use super::template::plain_text::value_as_text;
use super::tokens::TokenEdits;
use super::urls::UrlPrefixes;
use crate::parse::standard::foreign_names::{adjusted_attribute, attribute_namespace};
use crate::syntax::{Syntax, lowercased};
use crate::tree::{Attribute, AttributeBuf, Node, Space};

/// The changes to attributes among some actions, sorted so that they can be made to many elements.
#[derive(Default)]
pub(super) struct AttributeEdits<'a> {
    /// In the order of first mention.
    named: Vec<NamedEdits<'a>>,
    by_lowercase_name: AHashMap<Cow<'a, str>, usize>,
    pub(super) urls: UrlPrefixes<'a>,
    syntax: Option<Syntax>,
}

/// The changes that name one attribute.
#[derive(Default)]
struct NamedEdits<'a> {
    name: &'a str,
    is_removed: bool,
    new_name: Option<&'a str>,
    value: Option<&'a str>,
    replacements: Vec<&'a Replacement>,
    tokens: TokenEdits<'a>,
    /// The new strings, each with what it is in a template.
    given: Vec<(&'a str, Strings)>,
}

/// An attribute's index in its element, and what it becomes if it stays.
type Change = (usize, Option<AttributeBuf>);

impl<'a> AttributeEdits<'a> {
    /// Fails if two of the changes conflict, or a token is malformed.
    pub(super) fn of(
        actions: &'a [Action],
        syntax: Option<Syntax>,
    ) -> Result<AttributeEdits<'a>, Refusal> {
        let mut all = AttributeEdits { syntax, ..AttributeEdits::default() };
        for action in actions {
            match action {
                Action::ReplaceUrl { from, to, strings } => all.urls.push(from, to, *strings),
                Action::Attribute(name, update, strings) => {
                    let at =
                        *all.by_lowercase_name.entry(lowercased(name)).or_insert(all.named.len());
                    if at == all.named.len() {
                        all.named.push(NamedEdits {
                            name,
                            tokens: TokenEdits::new(syntax),
                            ..NamedEdits::default()
                        });
                    }
                    all.named[at].push(update, *strings)?;
                }
                _ => {}
            }
        }
        all.named.iter().try_for_each(NamedEdits::check)?;
        Ok(all)
    }

    /// `element` after the changes.
    pub(super) fn apply(&self, element: &Node) -> Result<Node, Refusal> {
        let mut changes: Vec<Change> = Vec::new();
        let mut is_present = vec![false; self.named.len()];
        let mut has_renamed = false;
        for (index, old) in element.attributes().enumerate() {
            let expanded = template::expanded(old, self.syntax);
            let old = expanded.as_ref().map_or(old, AttributeBuf::as_attribute);
            let mut at = self.index_of(old.name());
            if at.is_some_and(|at| self.named[at].is_removed) {
                changes.push((index, None));
                continue;
            }
            let new_name = at.and_then(|at| self.named[at].new_name);
            if let Some(name) = new_name {
                at = self.index_of(name);
                has_renamed = true;
            }
            let mut value = self.urls.in_attribute(element, old, new_name, self.syntax);
            if let Some(at) = at {
                is_present[at] = true;
                let edited =
                    self.named[at].new_value(value.as_deref().or(old.value()), self.syntax)?;
                if edited.as_deref() == Some("") && !self.named[at].tokens.is_empty() {
                    changes.push((index, None));
                    continue;
                }
                value = edited.or(value);
            }
            let value = value.map(|value| self.as_given(element, at, old.value(), value));
            let value = value.as_deref().or(old.value());
            let new = match new_name {
                Some(name) => new_attribute(element, name, value),
                None if value == old.value() => continue,
                None => AttributeBuf::from_parts(old.name(), value, old.namespace()),
            };
            if new.as_attribute() != old {
                changes.push((index, Some(new)));
            }
        }
        if has_renamed {
            merge_namesakes(element, &mut changes)?;
        }
        let absent = self.named.iter().enumerate().filter(|(at, _)| !is_present[*at]);
        let added: Vec<_> = absent
            .filter_map(|(at, edits)| {
                let value = self.as_given(element, Some(at), None, edits.first_value()?.into());
                Some(new_attribute(element, edits.name, Some(&value)))
            })
            .collect();
        added.iter().try_for_each(|new| template::check_new(element, new, self.syntax))?;
        if changes.is_empty() && added.is_empty() {
            return Ok(element.clone());
        }
        let mut changes = changes.into_iter().peekable();
        let own = element.attribute_refs().enumerate().filter_map(|(index, own)| {
            match changes.next_if(|(changed, _)| *changed == index) {
                Some((_, new)) => new.map(Into::into),
                None => Some(own.to_stored()),
            }
        });
        let added = added.into_iter().map(Into::into);
        Ok(match template::trims_after_last(element, self.syntax) {
            true => element.with_stored_attributes(added.chain(own)),
            false => element.with_stored_attributes(own.chain(added)),
        })
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.by_lowercase_name.get(&*lowercased(name)).copied()
    }

    /// The `new` value that the named edits `at` and any of URLs made of `old`, with no code in it but
    /// what was there or was given as code.
    fn as_given(
        &self,
        element: &Node,
        at: Option<usize>,
        old: Option<&str>,
        new: String,
    ) -> String {
        let Some(syntax) = self.syntax else { return new };
        let named = at.map(|at| &self.named[at]);
        let given =
            || named.iter().flat_map(|it| it.given.iter().copied()).chain(self.urls.given());
        if given().all(|(_, strings)| strings == Strings::Code) {
            return new;
        }
        let code = given().filter(|(_, strings)| *strings == Strings::Code).map(|(code, _)| code);
        let kept = old.filter(|_| named.is_none_or(|named| named.value.is_none()));
        value_as_text(&new, kept, element, code, syntax).unwrap_or(new)
    }
}

impl<'a> NamedEdits<'a> {
    fn push(&mut self, update: &'a Update, strings: Strings) -> Result<(), Refusal> {
        let new = match update {
            Update::Set(new)
            | Update::Token(TokenUpdate::Add(new) | TokenUpdate::Rename(_, new)) => Some(&**new),
            Update::Replace(replacement) => Some(replacement.new_text()),
            _ => None,
        };
        self.given.extend(new.map(|new| (new, strings)));
        match update {
            Update::Set(value) if self.value.is_none() => self.value = Some(value),
            Update::Rename(name) if self.new_name.is_none() => self.new_name = Some(name),
            Update::Set(_) | Update::Rename(_) => return Err(self.conflict()),
            Update::Remove => self.is_removed = true,
            Update::Replace(replacement) => self.replacements.push(replacement),
            Update::Token(update) => self.tokens.push(self.name, update)?,
        }
        Ok(())
    }

    /// An attribute may be renamed and then set afresh, as `src` is for lazy loading. Any other two
    /// kinds of change would lose one of them.
    fn check(&self) -> Result<(), Refusal> {
        let is_edited = !self.replacements.is_empty() || !self.tokens.is_empty();
        let is_superseded = self.value.is_some() || self.new_name.is_some();
        if [self.is_removed, is_edited, is_superseded].iter().filter(|is| **is).count() > 1 {
            return Err(self.conflict());
        }
        self.tokens.check(self.name)
    }

    fn conflict(&self) -> Refusal {
        Refusal::Conflict(format!("both change the attribute {:?}", self.name))
    }

    /// The value for an element that has the attribute; `None` leaves it.
    fn new_value(
        &self,
        old: Option<&str>,
        syntax: Option<Syntax>,
    ) -> Result<Option<String>, Refusal> {
        if let Some(value) = self.value {
            return Ok(Some(value.into()));
        }
        let old = old.unwrap_or_default();
        let replace = |old: &str| Replacement::apply_all(self.replacements.iter().copied(), old);
        let replaced =
            template::around_code(old, syntax.filter(|_| !self.replacements.is_empty()), replace)?;
        Ok(self.tokens.apply(replaced.as_deref().unwrap_or(old)).or(replaced))
    }

    /// The value for an element that lacks the attribute; `None` does not add it.
    fn first_value(&self) -> Option<Cow<'a, str>> {
        self.value.map(Cow::Borrowed).or_else(|| self.tokens.apply("").map(Cow::Owned))
    }
}

/// An attribute for `element`, with the case and the namespace that its parser would give it.
fn new_attribute(element: &Node, name: &str, value: Option<&str>) -> AttributeBuf {
    if !element.dialect().is_standard() || !matches!(element.space(), Space::Svg | Space::MathMl) {
        return AttributeBuf::from_parts(&element.spelling(name), value, None);
    }
    let name = lowercased(name);
    let adjusted = adjusted_attribute(&name, element.space()).unwrap_or(&name);
    AttributeBuf::from_parts(adjusted, value, attribute_namespace(&name))
}

/// Where a rename gave an attribute the name of another, drops it if their values agree, and fails
/// if they do not, since one would be lost.
fn merge_namesakes(element: &Node, changes: &mut [Change]) -> Result<(), Refusal> {
    let old: Vec<Attribute<'_>> = element.attributes().collect();
    let mut new: Vec<_> = old.iter().copied().map(Some).collect();
    for (index, change) in &*changes {
        new[*index] = change.as_ref().map(AttributeBuf::as_attribute);
    }
    let staying = new.iter().enumerate().filter_map(|(index, new)| Some((index, (*new)?)));
    let (kept, renamed): (Vec<_>, Vec<_>) =
        staying.partition(|(index, new)| new.name().eq_ignore_ascii_case(old[*index].name()));
    let mut holders: AHashMap<_, _> =
        kept.into_iter().map(|it| (lowercased(it.1.name()), it)).collect();
    let mut dropped = Vec::new();
    for (index, attribute) in renamed {
        let (holder, other) =
            *holders.entry(lowercased(attribute.name())).or_insert((index, attribute));
        // A template may repeat a name, once in each branch of a condition.
        if old[holder].name().eq_ignore_ascii_case(old[index].name()) {
            continue;
        } else if other.value().unwrap_or_default() != attribute.value().unwrap_or_default() {
            let (old, new) = (old[index].name(), attribute.name());
            return Err(Refusal::Unwritable(format!(
                "{old:?} cannot be renamed, since the element has {new:?} with another value; remove one of them"
            )));
        }
        dropped.push(index);
    }
    for (_, change) in changes.iter_mut().filter(|(index, _)| dropped.binary_search(index).is_ok())
    {
        *change = None;
    }
    Ok(())
}
