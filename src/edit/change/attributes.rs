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
use super::template::placement;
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
    /// In lower case, except in XML.
    by_name: AHashMap<Cow<'a, str>, usize>,
    pub(super) urls: UrlPrefixes<'a>,
    syntax: Option<Syntax>,
}

/// The changes that name one attribute.
#[derive(Default)]
pub(super) struct NamedEdits<'a> {
    pub(super) name: &'a str,
    pub(super) is_removed: bool,
    pub(super) new_name: Option<&'a str>,
    pub(super) value: Option<&'a str>,
    replacements: Vec<&'a Replacement>,
    pub(super) tokens: TokenEdits<'a>,
    /// The new strings, each with what it is in a template.
    given: Vec<(&'a str, Strings)>,
}

/// An attribute's index in its element, and what it becomes if it stays.
type AttributeChange = (usize, Option<AttributeBuf>);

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
                    let key = all.key(name);
                    let at = *all.by_name.entry(key).or_insert(all.named.len());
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

    /// `element`, which is under `root`, after the changes.
    pub(super) fn apply(&self, element: &Node, root: &Node) -> Result<Node, Refusal> {
        let Some(syntax) = self.syntax else { return self.apply_to_values(element, None) };
        let (unbound, has_new_classes) = self.through_bindings(element, root, syntax)?;
        let done = self.index_of("class").filter(|_| has_new_classes);
        let edited = self.apply_to_values(&unbound, done)?;
        let mut all: Vec<AttributeBuf> = edited.attributes().map(Into::into).collect();
        for (at, edits) in self.named.iter().enumerate().filter(|(at, _)| Some(*at) != done) {
            let Some(new) = self.first_attribute(&edited, at)? else { continue };
            let is_it = |own: &AttributeBuf| {
                let name =
                    syntax.bound_attribute(own.name()).filter(|_| own.name().starts_with('{'));
                syntax.is_same_attribute(name.unwrap_or(own.name()), edits.name)
            };
            if !all.iter().any(is_it) {
                placement::add(&mut all, new, syntax);
                continue;
            }
            placement::in_every_branch(&mut all, &new, syntax)?;
            if edits.value.is_some() {
                placement::past_spreads(&mut all, edits.name, syntax);
            }
        }
        let is_same = edited.attributes().eq(all.iter().map(AttributeBuf::as_attribute));
        Ok(if is_same { edited } else { edited.with_attributes(all) })
    }

    /// `element` with its plain attributes changed, but for the words of the named edits `done`. A
    /// template gets no new attribute here, since that needs a place.
    pub(super) fn apply_to_values(
        &self,
        element: &Node,
        done: Option<usize>,
    ) -> Result<Node, Refusal> {
        let mut changes: Vec<AttributeChange> = Vec::new();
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
                let now = value.as_deref().or(old.value());
                let edited = self.named[at].new_value(now, done != Some(at), self.syntax)?;
                if edited.as_deref() == Some("") && !self.named[at].tokens.is_empty() {
                    changes.push((index, None));
                    continue;
                }
                value = edited.or(value);
            }
            let value = value.map(|value| self.as_given(element, at, Some(old), value));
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
        let mut added = Vec::new();
        for at in (0..self.named.len()).filter(|&at| !is_present[at] && self.syntax.is_none()) {
            added.extend(self.first_attribute(element, at)?);
        }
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
        Ok(element.with_stored_attributes(own.chain(added.into_iter().map(Into::into))))
    }

    /// What the named edits `at` give an element that lacks their attribute.
    fn first_attribute(&self, element: &Node, at: usize) -> Result<Option<AttributeBuf>, Refusal> {
        let edits = &self.named[at];
        let Some(value) = edits.value.map(String::from).or(edits.tokens.apply("")?) else {
            return Ok(None);
        };
        Ok(Some(new_attribute(
            element,
            edits.name,
            Some(&self.as_given(element, Some(at), None, value)),
        )))
    }

    fn key<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.syntax == Some(Syntax::Xml) { name.into() } else { lowercased(name) }
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*self.key(name)).copied()
    }

    pub(super) fn named(&self, name: &str) -> Option<&NamedEdits<'a>> {
        self.index_of(name).map(|at| &self.named[at])
    }

    pub(super) fn all_named(&self) -> impl Iterator<Item = &NamedEdits<'a>> {
        self.named.iter()
    }

    /// The `new` value that the named edits `at` and any of URLs made of `old`, with no code in it but
    /// what was there or was given as code.
    fn as_given(
        &self,
        element: &Node,
        at: Option<usize>,
        old: Option<Attribute<'_>>,
        new: String,
    ) -> String {
        let Some(syntax) = self.syntax else { return new };
        let named = at.map(|at| &self.named[at]);
        let given =
            || named.iter().flat_map(|it| it.given.iter().copied()).chain(self.urls.given());
        let old = old.filter(|_| named.is_none_or(|named| named.value.is_none()));
        let kept = old.and_then(Attribute::value);
        let name = old.map_or("", Attribute::name);
        let is_all_code = syntax != Syntax::Xml && given().all(|(_, it)| it == Strings::Code);
        if is_all_code || !syntax.is_verbatim_value("", &new) {
            return match kept {
                Some(kept) => {
                    let new = template::with_escaping_kept(name, kept, new, syntax);
                    template::within_single_quotes(kept, new, syntax)
                }
                None => new,
            };
        }
        let code = given().filter(|(_, strings)| *strings == Strings::Code).map(|(code, _)| code);
        value_as_text(&new, kept, element, code, syntax).unwrap_or(new)
    }
}

impl<'a> NamedEdits<'a> {
    fn push(&mut self, update: &'a Update, strings: Strings) -> Result<(), Refusal> {
        let new = match update {
            Update::Set(new)
            | Update::Token(
                TokenUpdate::Add(new) | TokenUpdate::Rename(_, new) | TokenUpdate::Like(_, new),
            ) => Some(&**new),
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
        adds_words: bool,
        syntax: Option<Syntax>,
    ) -> Result<Option<String>, Refusal> {
        if let Some(value) = self.value {
            return Ok(Some(value.into()));
        }
        let old = old.unwrap_or_default();
        let replace = |old: &str| Replacement::apply_all(self.replacements.iter().copied(), old);
        let syntax = syntax.filter(|_| !self.replacements.is_empty());
        let is_text = self.given.iter().all(|&(_, strings)| strings == Strings::Text);
        let replaced = template::around_code(old, syntax, is_text, replace)?;
        let list = replaced.as_deref().unwrap_or(old);
        let changed =
            if adds_words { self.tokens.apply(list)? } else { self.tokens.without_additions(list) };
        Ok(changed.or(replaced))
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
fn merge_namesakes(element: &Node, changes: &mut [AttributeChange]) -> Result<(), Refusal> {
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
