//! A changed start tag, written with the spelling of all that did not change in it.

use std::ops::Range;

use super::start_tag::{SpelledAttribute, StartTag};
use crate::render::Syntax;
use crate::render::standard::write_attribute_name;
use crate::syntax::is_space;
use crate::tree::{Attribute, Node, Space};

/// An element, and the tag of the parsed element that it stands for.
pub(super) struct Respelling<'a> {
    pub(super) source: &'a str,
    pub(super) syntax: Syntax,
    pub(super) old: &'a Node,
    pub(super) tag: &'a StartTag,
    pub(super) new: &'a Node,
    /// Whether to leave out what lies between the attributes, which may be duplicates or junk.
    pub(super) tidy: bool,
}

impl Respelling<'_> {
    pub(super) fn write(&self) -> String {
        let Respelling { source, syntax, old, tag, new, .. } = *self;
        let range = tag.range.clone().unwrap_or_default();
        let mut out = String::from("<");
        match new.name() {
            name if name == old.name() && !range.is_empty() => {
                out.push_str(&source[tag.name.clone()])
            }
            name => syntax.write_name(&mut out, name.unwrap_or_default()),
        }

        let positions: ahash::AHashMap<&str, usize> =
            old.attributes().map(Attribute::name).zip(0..).collect();
        let own = tag.attributes.partition_point(|spelled| spelled.end <= range.end);
        let gap_start =
            |at: usize| tag.attributes[..at].last().map_or(tag.name.end, |before| before.end);
        let mut is_open_ended = false;
        for (_, attribute) in
            new.distinct_attributes().filter(|(_, new)| syntax.is_attribute_name(new.name()))
        {
            let known =
                positions.get(attribute.name()).and_then(|&at| Some((at, tag.attributes.get(at)?)));
            let gap = known
                .filter(|&(at, _)| at < own && !self.tidy)
                .map_or(" ", |(at, spelled)| &source[gap_start(at)..spelled.name.start]);
            out.push_str(if gap.is_empty() && (is_open_ended || !out.ends_with(['"', '\''])) {
                " "
            } else {
                gap
            });
            is_open_ended = match known {
                Some((at, spelled)) => {
                    self.respell(&mut out, attribute, spelled, old.attributes().nth(at))
                }
                None => {
                    let start = out.len();
                    write_attribute_name(&mut out, attribute);
                    if !new.dialect().is_standard() && new.space() == Space::Html {
                        out[start..].make_ascii_lowercase();
                    }
                    self.write_value(&mut out, attribute);
                    false
                }
            };
        }

        let is_whole = tag.is_self_closing && new.children().is_empty();
        let tail =
            match source.get(gap_start(own)..range.end).filter(|_| !range.is_empty() && !self.tidy)
            {
                Some(tail) if tag.is_self_closing == is_whole => tail,
                _ if is_whole => "/>",
                _ => ">",
            };
        if is_open_ended && tail.starts_with('/') {
            out.push(' ');
        }
        out + tail
    }

    /// Appends an attribute that the source has. Says whether it ends in an unquoted value.
    fn respell(
        &self,
        out: &mut String,
        new: Attribute<'_>,
        spelled: &SpelledAttribute,
        old: Option<Attribute<'_>>,
    ) -> bool {
        let source = self.source;
        let quote = |value: &Range<usize>| {
            (value.end < spelled.end).then(|| &source[value.end..spelled.end])
        };
        let is_sound = spelled.value.as_ref().map_or(spelled.end == spelled.name.end, |value| {
            !value.is_empty() || quote(value).is_some()
        });
        if old.is_some_and(|old| old.value() == new.value()) && is_sound {
            out.push_str(&source[spelled.name.start..spelled.end]);
            return spelled.value.as_ref().is_some_and(|value| quote(value).is_none());
        }
        let (Some(place), Some(value)) = (spelled.value.as_ref().filter(|_| is_sound), new.value())
        else {
            out.push_str(&source[spelled.name.clone()]);
            self.write_value(out, new);
            return false;
        };

        let mut escaped = String::new();
        self.syntax.write_value(&mut escaped, value);
        let needs_quotes = escaped.is_empty()
            || escaped.bytes().any(|byte| is_space(byte) || b"'<>=`".contains(&byte));
        let before = &source[spelled.name.start..place.start];
        match quote(place) {
            Some("'") => {
                out.extend([before, &escaped.replace("&quot;", "\"").replace('\'', "&#39;"), "'"])
            }
            Some(quote) => out.extend([before, &escaped, quote]),
            None if needs_quotes => out.extend([before, "\"", &escaped, "\""]),
            None => out.extend([before, &escaped]),
        }
        quote(place).is_none() && !needs_quotes
    }

    fn write_value(&self, out: &mut String, attribute: Attribute<'_>) {
        if let Some(value) = attribute.value() {
            out.push_str("=\"");
            self.syntax.write_value(out, value);
            out.push('"');
        }
    }
}
