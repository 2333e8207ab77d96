//! What is wrong with a source, so that `read_back` can tell whether a merge added anything to that.

use ahash::{AHashMap, AHashSet};

use super::BASE;
use super::attributes::StartTag;
use super::tokens::{ROOT, SourceKind, SourceTokens};
use crate::diff::hash;
use crate::syntax::Syntax;
use crate::syntax::template::Context;
use crate::syntax::vocabulary::{IMPLIED_CLOSERS, STANDARD_VOID};
use crate::tree::Node;

/// The places where a source has one sort of error.
#[derive(Default)]
pub(super) struct Errors {
    pub(super) offsets: Vec<usize>,
    /// Whether each is right by itself, as each of two elements with one id is.
    pub(super) are_rivals: bool,
}

/// Where no other element may make the same claim.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Page,
    /// The nearest `form`, `select`, `dialog` or `svg`, or else the page.
    Group,
    Parent,
}

/// A hash of each thing that only one element may be or have, such as an id or the page's title.
pub(super) fn claims(element: &Node) -> Vec<(u64, Scope)> {
    let value = |name: &str| element.attribute(name).map(str::to_ascii_lowercase);
    let has = |name: &str| element.attributes().any(|attribute| attribute.name() == name);
    let own = match element.name().unwrap_or_default() {
        name @ ("base" | "main") if !has("hidden") => Some((hash(name), Scope::Page)),
        name @ ("caption" | "thead" | "tfoot" | "legend" | "summary" | "figcaption") => {
            Some((hash(name), Scope::Parent))
        }
        "title" => Some((hash("title"), Scope::Group)),
        "meta" if has("charset") => Some((hash("charset"), Scope::Page)),
        "meta" => {
            const SINGLE: [&str; 9] = [
                "description",
                "viewport",
                "robots",
                "keywords",
                "referrer",
                "refresh",
                "og:title",
                "og:description",
                "og:url",
            ];
            let name = ["name", "property", "http-equiv"].into_iter().find_map(value);
            name.filter(|name| SINGLE.contains(&&**name))
                .map(|it| (hash(("meta", it)), Scope::Page))
        }
        "link" if value("rel").is_some_and(|rel| rel == "canonical") => {
            Some((hash("canonical"), Scope::Page))
        }
        "option" if has("selected") => Some((hash("selected"), Scope::Group)),
        "input" if has("checked") && value("type").is_some_and(|it| it == "radio") => {
            element.attribute("name").map(|name| (hash(("radio", name)), Scope::Group))
        }
        _ => None,
    };
    let id = element.attribute("id").map(|id| (hash(("id", id)), Scope::Page));
    let focus = has("autofocus").then(|| (hash("autofocus"), Scope::Group));
    [own, id, focus].into_iter().flatten().collect()
}

/// Each sort of error of which `merged` has more than the sides account for.
pub(super) fn new_errors(
    merged: &SourceTokens<'_>,
    versions: &[SourceTokens<'_>; 3],
) -> Vec<Errors> {
    let found = errors(merged);
    if found.is_empty() {
        return Vec::new();
    }
    let known = versions.each_ref().map(|tokens| errors(tokens));
    let is_new = |(sort, errors): &(u64, Errors)| {
        let counts @ [_, ours, theirs] =
            known.each_ref().map(|known| known.get(sort).map_or(0, |it| it.offsets.len()));
        errors.offsets.len() > ours.max(theirs).max((ours + theirs).saturating_sub(counts[BASE]))
    };
    found.into_iter().filter(is_new).map(|(_, errors)| errors).collect()
}

/// A source's errors, by a hash of what is wrong with which name. The lenient parser reports none, so
/// the commonest are worked out from the tokens.
fn errors(tokens: &SourceTokens<'_>) -> AHashMap<u64, Errors> {
    let mut errors: AHashMap<u64, Errors> = AHashMap::new();
    for (claim, offsets) in rival_claims(tokens) {
        errors
            .entry(claim)
            .or_insert(Errors { offsets: Vec::new(), are_rivals: true })
            .offsets
            .extend(offsets);
    }
    let mut note = |sort: u64, offset: usize| errors.entry(sort).or_default().offsets.push(offset);
    for diagnostic in tokens.page.diagnostics() {
        note(hash((diagnostic.id(), diagnostic.tag_name())), diagnostic.span().bytes().start);
    }
    tokens.blocks.unmatched.iter().for_each(|&offset| note(hash("block"), offset));
    tokens.blocks.forbidden.iter().for_each(|&offset| note(hash("forbidden"), offset));
    for ends @ [first, last] in tokens.blocks.ends() {
        // An end tag that is left out may be read on either side of the block's.
        let is_crossed = |token: usize| {
            let (element, inside) = (tokens.element_of(token), first..last + 1);
            tokens.is_block_tag(token)
                && !tokens.text(element.end).is_empty()
                && inside.contains(&element.start) != inside.contains(&element.end)
        };
        if ends.into_iter().any(is_crossed) {
            note(hash("crossed"), tokens.list[last].range.start);
        }
    }
    unloaded_tags(tokens).into_iter().for_each(|offset| note(hash("unloaded"), offset));
    for row in tokens.grid.ragged_rows() {
        note(hash("ragged"), tokens.list[tokens.elements[row].start].range.start);
    }
    for (index, token) in tokens.list.iter().enumerate() {
        let (element, offset) = (tokens.element_of(index), token.range.start);
        // Comments do not nest, so one that is put in another leaves that one's end as text.
        let text = tokens.text(index);
        if token.kind == SourceKind::Word
            && ["#}", "--}}"].iter().any(|end| text.ends_with(end))
            && !text.starts_with('{')
        {
            note(hash("comment"), offset);
        }
        if token.kind == SourceKind::Stray {
            let name = tokens.text(index).split([' ', '\t', '\r', '\n', '>']).next();
            note(hash(("stray", name.map(str::to_ascii_lowercase))), offset);
        }
        let (SourceKind::Start, Some(name)) = (token.kind, element.node.name()) else { continue };
        let is_unclosed = tokens.text(element.end).is_empty()
            && !STANDARD_VOID.contains(element.node.tag())
            && !tokens.text(index).ends_with("/>")
            && IMPLIED_CLOSERS.iter().all(|(optional, _)| *optional != name);
        if is_unclosed {
            note(hash(("unclosed", name)), offset);
        }
        if element.node.attributes().next().is_some() {
            let tag = StartTag::new(tokens, index);
            tag.repeated_names(tokens.page.syntax())
                .for_each(|name| note(hash(("repeated", name)), offset));
        }
    }
    errors
}

/// The offsets of Django's tags that no `load` before them provides, for its own libraries.
fn unloaded_tags(tokens: &SourceTokens<'_>) -> Vec<usize> {
    let Some(syntax @ (Syntax::Django | Syntax::Jinja)) = tokens.page.syntax() else {
        return Vec::new();
    };
    let (mut loaded, mut found) = (AHashSet::new(), Vec::new());
    for code in syntax.code_in(tokens.source, Context::Text) {
        let Some(inside) = tokens.source[code.clone()].strip_prefix("{%") else { continue };
        let mut words = inside.split_ascii_whitespace();
        let library = match words.next() {
            Some("load") => {
                loaded.extend(words);
                continue;
            }
            Some("static") => "static",
            Some("trans" | "translate" | "blocktrans" | "blocktranslate") => "i18n",
            _ => continue,
        };
        found.extend((!loaded.contains(library)).then_some(code.start));
    }
    found
}

/// Each claim that is made again, with the offsets of the element that does so and of the last one.
fn rival_claims(tokens: &SourceTokens<'_>) -> Vec<(u64, [usize; 2])> {
    let (mut found, mut claimed, mut groups) = (Vec::new(), AHashMap::new(), vec![ROOT]);
    for (index, element) in tokens.elements.iter().enumerate().skip(ROOT + 1) {
        let group = groups[element.parent];
        let is_group = matches!(element.node.name(), Some("form" | "select" | "dialog" | "svg"));
        groups.push(if is_group { index } else { group });
        if tokens.elements[group].node.attributes().any(|it| it.name() == "multiple") {
            continue;
        }
        let offset = tokens.list[element.start].range.start;
        for (claim, scope) in claims(element.node) {
            let scope = match scope {
                Scope::Page => ROOT,
                // Each shape may have a title of its own.
                Scope::Group if tokens.elements[group].node.has_name("svg") => element.parent,
                Scope::Group => group,
                Scope::Parent => element.parent,
            };
            found
                .extend(claimed.insert((claim, scope), offset).map(|last| (claim, [last, offset])));
        }
    }
    found
}
