//! Where a source is not well-formed XML. The lenient parser reads it anyway, so write-back asks here
//! whether an edit would leave something that an XML parser refuses.

use std::ops::Range;

use ahash::AHashSet;

use super::StartTag;
use super::template_errors::nodes;
use crate::provenance::{ParsedNode, ParsedSource};
use crate::syntax::template::own_entity;
use crate::tree::Node;

/// Each place, with what is wrong there.
type Errors = Vec<(Range<usize>, &'static str)>;

pub(crate) fn errors(parsed: &ParsedSource) -> Errors {
    let (source, mut errors) = (&*parsed.source().text(), Errors::new());
    let banned = source.match_indices(|c| !is_allowed(c));
    errors.extend(banned.map(|(at, c)| (at..at + c.len(), "a character that XML does not allow")));

    let top = parsed.root().children();
    let is_content =
        |it: &&Node| it.is_element() || it.as_text().is_some_and(|it| !it.trim().is_empty());
    if top.iter().filter(is_content).count() != 1 {
        errors.push((0..0, "no single root element"));
    }
    let doctype = top.iter().filter_map(Node::as_code).find(|code| code.starts_with("<!DOCTYPE"));
    let checker = Checker {
        source,
        entities: doctype.unwrap_or_default().split_whitespace().collect(),
        has_outer_entities: doctype
            .is_some_and(|it| it.contains("PUBLIC") || it.contains("SYSTEM")),
        prefixes: source.split("xmlns:").filter_map(|it| it.split(['=', ' ']).next()).collect(),
    };
    for node in nodes(parsed, |_| true).skip(1) {
        checker.check(node, &mut errors);
    }
    errors
}

fn is_allowed(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

struct Checker<'s> {
    source: &'s str,
    /// The words of the doctype, among which are the names of the entities that it declares.
    entities: AHashSet<&'s str>,
    has_outer_entities: bool,
    prefixes: AHashSet<&'s str>,
}

impl Checker<'_> {
    fn check(&self, node: ParsedNode<'_>, errors: &mut Errors) {
        let (own, bounds) = (node.node(), node.record().bounds());
        let text = &self.source[bounds.clone()];
        if own.is_element() {
            self.check_element(node, errors);
        } else if own.as_comment().is_some_and(|it| it.contains("--") || it.ends_with('-')) {
            errors.push((bounds, "`--` in a comment"));
        } else if own.as_code().is_some() && text.starts_with("</") {
            errors.push((bounds, "an end tag with no start tag"));
        } else if own.is_text() || own_entity(text).is_some() {
            let mut at = bounds.start;
            while at < bounds.end {
                let rest = &self.source[at..bounds.end];
                let (plain, section) = rest.split_at(rest.find("<![CDATA[").unwrap_or(rest.len()));
                self.check_text(at..at + plain.len(), errors);
                errors.extend(plain.contains("]]>").then_some((at..at, "`]]>` in text")));
                at += plain.len() + section.find("]]>").map_or(section.len(), |len| len + 3);
            }
        }
    }

    fn check_element(&self, node: ParsedNode<'_>, errors: &mut Errors) {
        let (tag, mut names) = (StartTag::of(node), AHashSet::new());
        let name = &self.source[tag.name.clone()];
        let end_tag = node.record().end_tag().map(|range| self.source[range].trim_end_matches('>'));
        if !tag.is_whole_element && end_tag.and_then(|it| it.trim_end().get(2..)) != Some(name) {
            errors.push((tag.name.clone(), "an element with no end tag of the same name"));
        }
        for name in tag.attributes.iter().map(|it| &it.name).chain([&tag.name]) {
            let prefix = self.source[name.clone()].split_once(':').map(|(prefix, _)| prefix);
            if prefix
                .is_some_and(|it| !matches!(it, "xml" | "xmlns") && !self.prefixes.contains(it))
            {
                errors.push((name.clone(), "a prefix that no `xmlns` declares"));
            }
        }
        for attribute in &tag.attributes {
            match attribute.value.clone().filter(|value| value.end < attribute.end) {
                Some(value) => self.check_text(value, errors),
                None => errors.push((attribute.name.clone(), "an attribute with no quoted value")),
            }
            if !names.insert(&self.source[attribute.name.clone()]) {
                errors.push((attribute.name.clone(), "a repeated attribute"));
            }
        }
    }

    fn check_text(&self, range: Range<usize>, errors: &mut Errors) {
        let text = &self.source[range.clone()];
        for (at, mark) in text.match_indices(['&', '<']) {
            let rest = &text[at + 1..];
            let len = rest.find(|c: char| !c.is_alphanumeric() && !"#_-.:".contains(c));
            let name = len.filter(|&len| mark == "&" && rest[len..].starts_with(';'));
            if !name.is_some_and(|len| self.is_defined(&rest[..len])) {
                let place = range.start + at;
                errors
                    .push((place..place + 1, "a `<`, or an `&` that starts no reference of XML's"));
            }
        }
    }

    fn is_defined(&self, name: &str) -> bool {
        let Some(digits) = name.strip_prefix('#') else {
            return matches!(name, "amp" | "lt" | "gt" | "quot" | "apos")
                || self.has_outer_entities
                || self.entities.contains(name);
        };
        let (digits, radix) = digits.strip_prefix('x').map_or((digits, 10), |hex| (hex, 16));
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).is_some_and(is_allowed)
    }
}
