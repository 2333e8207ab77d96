//! Patching a start tag: its name, and each attribute that came, went, was renamed or changed.
//!
//! All else in the tag keeps its bytes, including the quotes of a changed value and the words of it
//! that are the same. A new attribute goes last.

use std::ops::Range;

use super::output::{ExcerptId, Output, Part};
use super::repair::Fix;
use super::text::{Spelling, respell};
use super::writer::{Target, Writer};
use crate::parse::reparse::{self, SpelledAttribute, StartTag, TextMap};
use crate::parse::standard::is_formatting;
use crate::provenance::TokenKind;
use crate::provenance::{Flags, ParsedNode, ParsedSource, Splice};
use crate::syntax::{Tag, is_space};
use crate::tree::sequence::{common_subsequence, gaps};
use crate::tree::{Attribute, Node};

/// The start tag of a parsed element, and any later `<html>` or `<body>` tags that add to it.
struct OldTag<'t, 'a> {
    parsed: &'a ParsedSource,
    excerpt: ExcerptId,
    /// The parsed attributes, each with its place.
    attributes: Vec<(Attribute<'a>, &'t SpelledAttribute)>,
    /// The tag that new attributes are added to, which is the one that has the last attribute.
    last_tag: &'t StartTag,
}

impl<'a> Writer<'a, '_> {
    /// Makes the start tag that of the new element. With `opens`, an element that had no tag of its
    /// own gets one. With `drops_slash`, a tag that ended its element no longer does.
    pub(super) fn patch_start_tag(
        &mut self,
        Target { new, old, mut excerpt, .. }: Target<'a>,
        tag: &StartTag,
        opens: bool,
        drops_slash: bool,
    ) {
        let is_changed = !new.shallow_eq(old.node());
        let later_tags = if is_changed { later_tags(old, tag) } else { Vec::new() };
        let start = self.old.start(old);
        match &tag.range {
            Some(original) if opens => {
                let copy = self.output.add(old.parsed(), original.clone());
                self.output.patch(excerpt, start..start, vec![Part::Excerpt(copy)]);
                excerpt = copy;
            }
            Some(_)
                if is_changed
                    && is_formatting(old.node())
                    && !self.shared_tags.insert((excerpt, old.record().start)) =>
            {
                return;
            }
            None if opens || (is_changed && later_tags.is_empty()) => {
                // `</br>` is read as `<br>`, and so is replaced. Any other such element has no tag.
                let is_implied = old.is(Flags::INFERRED);
                let range = if is_implied { start..start } else { self.old.range(old) };
                return self.output.patch(excerpt, range, vec![self.start_tag(new)]);
            }
            _ => {}
        }

        if let Some(name) = new.name().filter(|&name| Some(name) != old.node().name()) {
            let mut spelled = String::new();
            self.rules.write_name(&mut spelled, name);
            self.output.patch(excerpt, tag.name.clone(), vec![Part::New(spelled)]);
        }
        let last_end = tag.attributes.last().map_or(0, |last| last.end);
        let holds_last =
            |own: &&StartTag| own.range.as_ref().is_some_and(|own| last_end <= own.end);
        if is_changed && let Some(last_tag) = [tag].into_iter().chain(&later_tags).find(holds_last)
        {
            let attributes = old.node().attributes().zip(&tag.attributes).collect();
            let old = OldTag { parsed: old.parsed(), excerpt, attributes, last_tag };
            let is_respelled = self.adjustments.has(Fix::Respell(new.address()));
            self.patch_attributes(&old, &self.rules.written_attributes(new), is_respelled);
        }
        if let Some(range) = tag.range.as_ref().filter(|_| drops_slash) {
            let slash = range.end - "/>".len();
            let start = old.source(range.start..slash).trim_ascii_end().len() + range.start;
            self.output.patch(excerpt, start..slash + 1, Vec::new());
        }
    }

    /// The splices that give `tag`, which is the start tag of `old`, the attributes of `new`.
    pub(super) fn write_attributes(
        mut self,
        old: &'a Node,
        new: &Node,
        tag: &StartTag,
    ) -> Vec<Splice> {
        let (parsed, excerpt) = (self.job.parsed, Output::PAGE);
        let attributes = old.attributes().zip(&tag.attributes).collect();
        let old = OldTag { parsed, excerpt, attributes, last_tag: tag };
        self.patch_attributes(&old, &self.rules.written_attributes(new), false);
        self.output.into_splices()
    }

    fn patch_attributes(&mut self, old: &OldTag<'_, 'a>, news: &[Attribute<'_>], respells: bool) {
        let old_names: Vec<&str> = old.attributes.iter().map(|(own, _)| own.name()).collect();
        let new_names: Vec<&str> = news.iter().map(|own| own.name()).collect();
        let same = common_subsequence([&old_names, &new_names]);
        let mut added = String::new();
        // Whether the last attribute so far has a value with no quotes, or no value.
        let mut is_open_ended = false;
        let mut removed_names = Vec::new();
        for ([removed, new], pair) in gaps([0..old_names.len(), 0..new_names.len()], same) {
            // One that takes another's place is that one renamed. At the end of the tag it may just
            // be new, so there the value must be the same too.
            let is_renamed = |&(was, now): &(usize, usize)| {
                pair.is_some() || old.attributes[was].0.value() == news[now].value()
            };
            let renamed: Vec<_> = removed.clone().zip(new.clone()).take_while(is_renamed).collect();
            for &(was, now) in &renamed {
                let name = self.rules.attribute_name(news[now]);
                self.output.patch(
                    old.excerpt,
                    old.attributes[was].1.name.clone(),
                    vec![Part::New(name)],
                );
                is_open_ended = self.patch_value(old, was, news[now], respells);
            }
            for was in removed.clone().skip(renamed.len()) {
                self.remove_attribute(old, was, is_open_ended);
            }
            removed_names.extend(removed.map(|was| old_names[was]));
            for &attribute in &news[new.start + renamed.len()..new.end] {
                added.push_str(&self.rules.attribute_markup(attribute));
                added.push(' ');
            }
            if let Some([was, now]) = pair {
                let start = old.attributes[was].1.name.start;
                // In a template, code may follow the attribute before it with no space.
                if self.rules.syntax().is_some()
                    && added.starts_with(char::is_alphabetic)
                    && space_before(old.parsed, start) == start
                {
                    added.insert(0, ' ');
                }
                let before = (!added.is_empty()).then(|| Part::New(std::mem::take(&mut added)));
                self.output.patch(old.excerpt, start..start, before.into_iter().collect());
                is_open_ended = self.patch_value(old, was, news[now], respells);
            }
        }
        removed_names.retain(|name| !new_names.contains(name));
        if !removed_names.is_empty() {
            self.remove_repeats(old, &removed_names);
        }
        if added.pop().is_some() {
            self.append_attributes(old, &added);
        }
    }

    /// Gives the old attribute at `index` the value of `new`. Says whether it ends with no quote.
    fn patch_value(
        &mut self,
        tag: &OldTag<'_, 'a>,
        index: usize,
        new: Attribute<'_>,
        respells: bool,
    ) -> bool {
        let (old, spelled) = tag.attributes[index];
        let source = tag.parsed.source();
        let closer = spelled.value.as_ref().map(|value| source.slice(value.end..spelled.end));
        let old_quote = closer.and_then(|closer| closer.chars().next());
        if old.value() == new.value() {
            return old_quote.is_none();
        }
        let Some(value) = new.value() else {
            self.output.patch(tag.excerpt, spelled.name.end..tag.end_of(index), Vec::new());
            return true;
        };
        let fresh = self.rules.spell_value(new.name(), value, old_quote);
        let Some(place) =
            spelled.value.clone().filter(|place| !place.is_empty() || old_quote.is_some())
        else {
            let whole = format!("={}", fresh.quoted());
            self.output.patch(
                tag.excerpt,
                spelled.name.end..tag.end_of(index),
                vec![Part::New(whole)],
            );
            return fresh.quote.is_none();
        };

        let old_source = source.slice(place.clone());
        let quote = fresh.quote.filter(|_| old_quote.is_some() || !fresh.can_be_bare());
        let (old_value, dialect) = (old.value().unwrap_or_default(), self.job.root.dialect());
        let is_alike = !respells
            && self.rules.value_decoding(old.name(), old_value) == fresh.decoding
            && (quote == old_quote || !old_source.contains(['"', '\'']));
        let map = TextMap::new(&old_source, old_value, dialect, fresh.decoding);
        let mut parts = match TextMap::new(&fresh.text, value, dialect, fresh.decoding) {
            Some(fresh_map) if is_alike => {
                let olds =
                    [Spelling { parsed: tag.parsed, range: place.clone(), text: old_value, map }];
                let escape = |_, range: Range<usize>| {
                    fresh.text[fresh_map.to_source(range.start)..fresh_map.to_source(range.end)]
                        .into()
                };
                respell(&olds, &[value], escape).into_iter().flatten().collect()
            }
            _ => vec![Part::New(fresh.text.clone())],
        };
        let mut range = place;
        if quote != old_quote {
            range = range.start - usize::from(old_quote.is_some())..spelled.end;
            parts.splice(..0, quote.map(|quote| Part::New(quote.into())));
            parts.extend(quote.map(|quote| Part::New(quote.into())));
        }
        self.output.patch(tag.excerpt, range, parts);
        quote.is_none()
    }

    /// Removes an attribute with the white space before it, unless that must keep two things apart.
    fn remove_attribute(&mut self, tag: &OldTag<'_, 'a>, index: usize, follows_open_end: bool) {
        let range = tag.attributes[index].1.name.start..tag.end_of(index);
        let source = tag.parsed.source();
        let after = source.slice(range.end..source.floor_boundary(range.end + 4));
        let needs_space = match after.bytes().next() {
            Some(b'/') => follows_open_end,
            Some(next) => !is_space(next) && next != b'>',
            None => false,
        };
        let start = if needs_space { range.start } else { space_before(tag.parsed, range.start) };
        self.output.patch(tag.excerpt, start..range.end, Vec::new());
    }

    /// Removes the repeats of `names`, which the parser ignored and would now take.
    fn remove_repeats(&mut self, tag: &OldTag<'_, 'a>, names: &[&str]) {
        for index in 0..tag.attributes.len() {
            let Some(mut between) = tag.ignored_after(index) else { continue };
            let (rest, origin) = (tag.parsed.source().slice(between.clone()), between.start);
            // Each round finds the first attribute there, as a tag of its own would have it.
            while let Some((text, first)) =
                first_attribute(tag.parsed, &rest[between.start - origin..])
            {
                let place = |offset: usize| between.start + offset - "<x ".len();
                if names.iter().any(|name| name.eq_ignore_ascii_case(&text[first.name.clone()])) {
                    let start = space_before(tag.parsed, place(first.name.start));
                    self.output.patch(
                        tag.excerpt,
                        start..place(first.end).min(between.end),
                        Vec::new(),
                    );
                }
                between.start = place(first.end).min(between.end);
            }
        }
    }

    /// Adds `markup` after all else in the tag but its closing white space and slash.
    fn append_attributes(&mut self, tag: &OldTag<'_, 'a>, markup: &str) {
        let Some(range) = &tag.last_tag.range else { return };
        let last = tag.attributes.last();
        let from = last.map_or(0, |(_, last)| last.end).max(tag.last_tag.name.end);
        let rest = tag.parsed.source().slice(from..(range.end - 1).max(from));
        let rest = rest.trim_end_matches(|c: char| c == '/' || c.is_ascii_whitespace());
        let (mut place, mut text) = (from + rest.len()..from + rest.len(), format!(" {markup}"));

        // After `title=`, what follows would be read as the value. If the attribute has been changed
        // or removed, that is seen to already.
        let own_equals = last.filter(|(_, last)| {
            let after_name = tag.parsed.source().slice(last.name.end..place.end.max(last.name.end));
            after_name.trim_ascii() == "="
        });
        if !self.output.has_patch_ending_at(tag.excerpt, place.end) {
            match own_equals {
                Some((last, spelled)) if last.value().is_none() => place.start = spelled.name.end,
                _ if own_equals.is_some() || rest.ends_with('=') => text.insert_str(0, "\"\""),
                _ => {}
            }
        }
        self.output.patch(tag.excerpt, place, vec![Part::New(text)]);
    }
}

impl OldTag<'_, '_> {
    /// The end of an attribute, with the `=` of one that is cut off before its value.
    fn end_of(&self, index: usize) -> usize {
        let (_, spelled) = self.attributes[index];
        let limit = self.ignored_after(index).map_or(spelled.end, |ignored| ignored.end);
        let is_empty =
            spelled.value.as_ref().is_none_or(|value| *value == (spelled.end..spelled.end));
        let rest = is_empty.then(|| self.parsed.source().slice(spelled.name.end..limit));
        let equals = rest.filter(|rest| rest.trim_ascii() == "=");
        equals.map_or(spelled.end, |rest| spelled.name.end + rest.trim_ascii_end().len())
    }

    /// What lies between an attribute and the next or the `>`, unless that is a single space.
    fn ignored_after(&self, index: usize) -> Option<Range<usize>> {
        let next = self.attributes.get(index + 1).map(|(_, next)| next.name.start);
        let tag = self.last_tag.range.as_ref()?;
        let range = self.attributes[index].1.end..next.unwrap_or(tag.end - 1);
        let is_in_tag = tag.start < range.start && range.end < tag.end;
        Some(range).filter(|range| is_in_tag && (range.len() > 1 || next.is_none()))
    }
}

/// Where the white space that ends at `offset` starts.
fn space_before(parsed: &ParsedSource, offset: usize) -> usize {
    let source = parsed.source();
    let is_space_at = |&at: &usize| {
        source.has_boundaries([at, at + 1]) && source.slice(at..at + 1).bytes().all(is_space)
    };
    (0..offset).rev().take_while(is_space_at).last().unwrap_or(offset)
}

/// The later `<html>` or `<body>` tags that the parser merged into `element`, if its `own` tag is
/// missing or lacks some of its attributes. Each was a parse error, so the diagnostics list them.
fn later_tags(element: ParsedNode<'_>, own: &StartTag) -> Vec<StartTag> {
    let last_end = own.attributes.last().map_or(0, |last| last.end);
    if !matches!(element.node().html_tag(), Tag::Html | Tag::Body)
        || !element.parsed().details().is_some_and(|details| details.repeats_root)
        || own.range.as_ref().is_some_and(|own| last_end <= own.end)
    {
        return Vec::new();
    }
    let repeats = reparse::diagnostics(element.parsed()).iter().filter(|error| {
        error.token_kind() == Some(TokenKind::StartTag) && error.tag_name() == element.node().name()
    });
    repeats.filter_map(|error| StartTag::at(element.parsed(), error.span().bytes().start)).collect()
}

/// A tag that begins with the first attribute in `rest`, and that attribute. It holds little more,
/// since a tag may have thousands of repeats.
fn first_attribute(parsed: &ParsedSource, rest: &str) -> Option<(String, SpelledAttribute)> {
    let mut len = 64;
    loop {
        len = (2 * len..rest.len()).find(|&at| rest.is_char_boundary(at)).unwrap_or(rest.len());
        let text = format!("<x {}>", &rest[..len]);
        let read = StartTag::read(parsed, &text, 0, true).flatten();
        let first = read.and_then(|read| read.attributes.into_iter().next());
        let is_whole = |first: &SpelledAttribute| {
            !text[first.end..].trim_ascii_start().starts_with(['=', '>'])
        };
        if len == rest.len() || first.as_ref().is_some_and(is_whole) {
            return Some((text, first?));
        }
    }
}
