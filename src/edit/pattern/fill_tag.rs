//! The part of the [`Filler`] that writes a start tag.

use std::ops::Range;

use super::fill::{Filled, Filler, Open};
use super::found::{Capture, Field, FieldKind};
use super::glob::{holds_program, stretches};
use super::hole::{Hole, TextPart, holes_in, split};
use super::outline::Mark;
use super::place::{self, Host, Place};
use super::shape::words_in;
use super::tokens::{MarkupKind, MarkupToken};
use super::value::Value;
use crate::parse::lenient::RawAttribute;
use crate::render::MarkupRules;
use crate::render::template::write_value;
use crate::syntax::{Syntax, decode_entities};
use crate::tree::Node;

/// One thing that stands between a tag's name and its end.
pub(super) enum TagEntry<'a> {
    /// An attribute that the template spells out. `equals` is all between its name and its value.
    Own { space: String, name: String, equals: String, value: String, quote: Option<char> },
    /// An attribute of the page, by its element and its index.
    Captured(&'a Node, usize),
}

impl<'a> Filler<'_, 'a> {
    pub(super) fn start_tag(&mut self, token: &MarkupToken) -> Result<(), String> {
        let MarkupKind::StartTag { name: name_range, attributes, is_whole_element } = &token.kind
        else {
            return Ok(());
        };
        let (text, name) = (&self.template.text, self.name(name_range.clone())?);
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '{') {
            return Err(format!("{name:?} is not the name of an element"));
        }
        self.outputs.push(Filled::Mark(Mark::element(self.open.len(), &name)));
        self.outputs.push(Filled::Text(format!("<{name}")));

        let (mut entries, mut at) = (Vec::new(), name_range.end);
        for raw in attributes {
            let space = &text[std::mem::replace(&mut at, raw.end)..raw.name.start];
            match self.lone_hole(raw.name.clone()).and_then(|hole| self.found.capture(&hole.name)) {
                Some(Capture::Attributes(element, indexes)) if raw.value.is_none() => {
                    entries.extend(
                        indexes.into_iter().map(|index| TagEntry::Captured(element, index)),
                    );
                }
                _ => entries.push(self.attribute(space, raw)?),
            }
        }
        self.join_namesakes(&mut entries)?;
        self.keep_logic(&name, &mut entries)?;
        self.push_entries(&entries)?;

        // `<$TAG …>` stands for the element whose name it captured, and so ends as that one's tag does.
        let original = match self
            .lone_hole(name_range.clone())
            .filter(|it| it.filters.is_empty())
            .and_then(|it| self.found.capture(&it.name))
        {
            Some(Capture::Part {
                of: Field { node, kind: FieldKind::Name, text }, range, ..
            }) if range.len() == text.len() => {
                self.spelling.start_tag(node).map(|tag| (node, tag)).filter(|_| !is_whole_element)
            }
            _ => None,
        };
        let mut is_closed = false;
        match original.and_then(|(node, tag)| Some((node, tag.range.clone()?, tag))) {
            Some((node, range, tag)) => {
                is_closed = tag.is_whole_element
                    || MarkupRules::for_root(self.spelling.page.document()).is_void(node);
                let end =
                    tag.attributes.last().map_or(tag.name.end, |last| last.end).min(range.end - 1);
                // After a value with no quotes, a slash would be part of it.
                let tail = &self.spelling.source[end..range.end];
                let is_tight = tail.starts_with('/')
                    && matches!(entries.last(), Some(TagEntry::Own { quote: None, .. }));
                self.outputs.extend(is_tight.then(|| Filled::Text(" ".into())));
                self.outputs.push(Filled::Attribute { range: end..range.end, tag: range.start });
            }
            None => {
                let mut tail = &text[at..token.range.end];
                if let Some(line_break) = self.break_before_end(&entries) {
                    tail = tail.trim_ascii_start();
                    self.outputs.push(line_break);
                }
                let is_tight = text[at..].starts_with('/')
                    && matches!(entries.last(), Some(TagEntry::Captured(..)))
                    && self.break_before_end(&entries).is_none();
                self.outputs
                    .push(Filled::Text(format!("{}{tail}", if is_tight { " " } else { "" })));
            }
        }
        self.open.extend((!is_whole_element).then_some(Open { name, is_closed }));
        Ok(())
    }

    /// The line break before the `>` of the tag that the last of `entries` comes from, if it has one.
    fn break_before_end(&self, entries: &[TagEntry<'a>]) -> Option<Filled> {
        let TagEntry::Captured(node, _) = entries.last()? else { return None };
        let tag = self.spelling.start_tag(node)?;
        let (start, all) = (tag.attributes.last()?.end, tag.range?);
        let tail = self.spelling.source.get(start..all.end)?;
        let space = &tail[..tail.len() - tail.trim_ascii_start().len()];
        space
            .contains('\n')
            .then(|| Filled::Attribute { range: start..start + space.len(), tag: all.start })
    }

    fn lone_hole(&self, range: Range<usize>) -> Option<Hole> {
        match &split(&self.template.text, range)[..] {
            [TextPart::Hole(hole)] => Some(hole.clone()),
            _ => None,
        }
    }

    fn name(&self, range: Range<usize>) -> Result<String, String> {
        self.in_tag(range, Place::Name, None)
    }

    /// Fills a name or a value, in which there may be template code.
    pub(super) fn in_tag(
        &self,
        range: Range<usize>,
        place: Place,
        quote: Option<char>,
    ) -> Result<String, String> {
        let (text, mut filled) = (&self.template.text, String::new());
        for (range, is_code) in stretches(text, range, self.spelling.page.syntax()) {
            if is_code {
                filled.push_str(&self.code(range, quote)?);
                continue;
            }
            let mut follows_nothing = false;
            for part in split(text, range) {
                match part {
                    TextPart::Literal(text) if follows_nothing && filled.is_empty() => {
                        filled.push_str(text.trim_ascii_start())
                    }
                    TextPart::Literal(text) => filled.push_str(&text),
                    TextPart::Hole(hole) => {
                        let written = self.write(&hole, place)?;
                        // No words need no space before them.
                        follows_nothing = hole.is_many && written.is_empty();
                        filled.truncate(if follows_nothing {
                            filled.trim_ascii_end().len()
                        } else {
                            filled.len()
                        });
                        filled.push_str(&written);
                    }
                }
            }
        }
        Ok(filled)
    }

    fn attribute(&self, space: &str, raw: &RawAttribute) -> Result<TagEntry<'a>, String> {
        let (text, syntax) = (&self.template.text, self.spelling.page.syntax());
        let (space, name) = (space.to_owned(), self.name(raw.name.clone())?);
        let Some(range) = raw.value.clone() else {
            return Ok(TagEntry::Own {
                space,
                name,
                equals: String::new(),
                value: String::new(),
                quote: None,
            });
        };
        let written = text[range.end..raw.end].chars().next();
        let all = stretches(text, range.clone(), syntax);
        let has_hole = |(range, is_code): &(Range<usize>, bool)| {
            !is_code
                && split(text, range.clone()).iter().any(|part| matches!(part, TextPart::Hole(_)))
        };
        let quote = written.or(all.iter().any(has_hole).then_some('"'));
        let lone = self.lone_hole(range.clone());
        // The whole value of one directive may go to another as it is written, even with code in it.
        let is_kept = lone
            .as_ref()
            .filter(|it| it.filters.is_empty())
            .and_then(|it| self.found.capture(&it.name))
            .is_some_and(|capture| {
                let Capture::Part {
                    of: Field { node, kind: FieldKind::Value(index), text },
                    range,
                    ..
                } = capture
                else {
                    return false;
                };
                range.len() == text.len()
                    && node
                        .attributes()
                        .nth(index)
                        .is_some_and(|it| holds_program(it.name(), syntax))
            });
        let value = match (quote, &lone) {
            (Some(quote), Some(hole)) if is_kept && holds_program(&name, syntax) => {
                let value = self.blame(hole, self.value(hole))?;
                let value = Value { origin: super::value::Origin::Attribute, ..value };
                self.blame(hole, place::write(value, Place::Value(quote), syntax))?
            }
            (Some(quote), _)
                if (holds_program(&name, syntax) || has_strings(&name, &text[range.clone()]))
                    && !all.iter().any(|it| it.1) =>
            {
                self.program(range.clone(), Host::Attribute(quote))?
            }
            _ => self.in_tag(range.clone(), Place::Value(quote.unwrap_or('"')), quote)?,
        };
        let equals = text[raw.name.end..range.start - usize::from(written.is_some())].to_owned();
        // A list that has no words is left out, like an attribute that loses its last one.
        let is_list =
            |hole: &Hole| matches!(self.found.capture(&hole.name), Some(Capture::Words(..)));
        let is_gone = value.is_empty() && holes_in(&text[range.clone()]).any(|it| is_list(&it));
        let keeps_single_quotes = |syntax: &Syntax| {
            quote == Some('"')
                && syntax.may_print_quotes(&value)
                && holes_in(&text[range.clone()]).any(|it| self.was_in_single_quotes(&it))
        };
        let (value, quote) = match syntax.filter(keeps_single_quotes) {
            Some(syntax) => {
                let mut quoted = String::new();
                write_value(&mut quoted, (&name, &value), syntax, Some('\''));
                (quoted[1..quoted.len() - 1].to_owned(), Some('\''))
            }
            None => (value, quote),
        };
        Ok(TagEntry::Own {
            space,
            name: if is_gone { String::new() } else { name },
            equals,
            value,
            quote,
        })
    }

    fn was_in_single_quotes(&self, hole: &Hole) -> bool {
        let last_byte = || {
            let (Capture::Part { of, .. } | Capture::Words(of, _)) =
                self.found.capture(&hole.name)?
            else {
                return None;
            };
            let FieldKind::Value(index) = of.kind else { return None };
            let end = self.spelling.start_tag(of.node)?.attributes.get(index)?.end;
            self.spelling.source.as_bytes().get(end - 1).copied()
        };
        last_byte() == Some(b'\'')
    }

    /// Makes one attribute of a captured one and the template's own of the same name, since a browser
    /// would drop the second. Classes add up, and any other values must agree.
    fn join_namesakes(&self, entries: &mut Vec<TagEntry<'a>>) -> Result<(), String> {
        let syntax = self.spelling.page.syntax();
        let is_same = |one: &str, other: &str| match syntax {
            Some(syntax) => syntax.is_same_attribute(one, other),
            None => one.eq_ignore_ascii_case(other),
        };
        let (mut joined, own): (Vec<usize>, Vec<usize>) = (
            Vec::new(),
            (0..entries.len()).filter(|&at| matches!(entries[at], TagEntry::Own { .. })).collect(),
        );
        let mut attributes: Option<(&Node, Vec<_>)> = None;
        let mut sources = ahash::AHashMap::new();
        for at in 0..entries.len() {
            let TagEntry::Captured(node, index) = entries[at] else { continue };
            let all = attributes.take().filter(|(own, _)| Node::ptr_eq(own, node));
            let all =
                &attributes.insert(all.unwrap_or_else(|| (node, node.attributes().collect()))).1;
            let (captured, text) = (all[index].name(), all[index].value().unwrap_or_default());
            let is_code = stretches(captured, 0..captured.len(), syntax).iter().any(|it| it.1);
            if !is_code && *sources.entry(captured).or_insert(node.address()) != node.address() {
                return Err(format!(
                    "two of the captured elements have `{captured}`; name it in the pattern"
                ));
            }
            let bound = syntax
                .and_then(|it| it.bound_attribute(captured))
                .filter(|it| !matches!(*it, "class" | "style") || captured.starts_with('{'));
            if let Some(bound) = bound
                && own.iter().any(
                    |&own| matches!(&entries[own], TagEntry::Own { name, .. } if is_same(name, bound)),
                )
            {
                return Err(format!(
                    "the replacement sets `{bound}`, which `{captured}` gives too; name it in the pattern"
                ));
            }
            let namesake = own.iter().find(
                |&&own| matches!(&entries[own], TagEntry::Own { name, .. } if is_same(name, captured)),
            );
            let Some(TagEntry::Own { name, value, quote, .. }) =
                namesake.map(|&own| &mut entries[own])
            else {
                continue;
            };
            let is_conditional = all[..index]
                .iter()
                .any(|it| syntax.is_some_and(|syntax| syntax.is_block_tag(it.name())));
            if name.eq_ignore_ascii_case("class") && !is_conditional {
                let of = Field { node, text, kind: FieldKind::Value(index) };
                let mut words = words_in(text, syntax);
                words.retain(|word| {
                    !value.split_ascii_whitespace().any(|own| *own == text[word.clone()])
                });
                let more = Value::of(&Capture::Words(of, words), self.spelling)?;
                let more = place::write(more, Place::Value(*quote.get_or_insert('"')), syntax)?;
                *value = [value.as_str(), &more].join(" ").trim_ascii().to_owned();
            } else if decode_entities(value) != text {
                return Err(format!(
                    "the replacement sets `{name}`, which the element has already with another value; name it in the pattern"
                ));
            }
            joined.push(at);
        }
        let mut indexes = 0..;
        entries.retain(|_| indexes.next().is_some_and(|at| joined.binary_search(&at).is_err()));
        Ok(())
    }

    fn push_entries(&mut self, entries: &[TagEntry<'a>]) -> Result<(), String> {
        let (mut tag, mut last) = (None, None);
        for entry in entries {
            let (node, index) = match entry {
                TagEntry::Own { name, .. } if name.is_empty() => continue,
                TagEntry::Own { space, name, equals, value, quote } => {
                    let quote = quote.map(String::from).unwrap_or_default();
                    self.outputs.push(Filled::Text(format!("{space}{name}{equals}")));
                    self.outputs.push(Filled::Exact(format!("{quote}{value}{quote}")));
                    last = None;
                    continue;
                }
                TagEntry::Captured(node, index) => (*node, *index),
            };
            if last.is_none_or(|(own, _)| !Node::ptr_eq(own, node)) {
                tag = self.spelling.start_tag(node);
            }
            let found = tag.as_ref().and_then(|tag| {
                Some((tag.range.as_ref()?.start, tag.attributes.get(index)?.range()))
            });
            let (tag, range) = found.ok_or("a captured attribute is not in its element's tag")?;
            // It keeps its own line, and its distance from a neighbour that it still has.
            let start = self.spelling.source[..range.start].trim_ascii_end().len();
            let has_neighbour = last
                .replace((node, index))
                .is_some_and(|(own, at)| Node::ptr_eq(own, node) && at + 1 == index);
            if has_neighbour && !self.spelling.source[..start].ends_with('/')
                || self.spelling.source[start..range.start].contains('\n')
            {
                self.outputs.push(Filled::Attribute { range: start..range.end, tag });
            } else {
                self.outputs.extend([Filled::Text(" ".into()), Filled::Attribute { range, tag }]);
            }
        }
        Ok(())
    }
}

/// Whether `value` is a program with quoted strings, although the attribute called `name` need not hold one.
fn has_strings(name: &str, value: &str) -> bool {
    let quotes_capture = value.contains("'$") || value.contains("\"$");
    value.starts_with("javascript:") || name.eq_ignore_ascii_case("style") && quotes_capture
}
