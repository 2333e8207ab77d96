//! Merging three versions of one start tag, attribute by attribute. `join` calls it for a tag that
//! both sides changed.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::spacing::merge_spaces;
use super::tokens::SourceTokens;
use super::values::{is_code, merge_values, split_at};
use super::{BASE, OURS, SIDES, THEIRS, VERSIONS, other, three_way};
use crate::syntax::{Syntax, range_within};

/// A start tag in pieces, which together are its text in `source`.
pub(super) struct StartTag<'a> {
    source: &'a str,
    /// The `<` and the name.
    head: &'a str,
    attributes: Vec<TagItem<'a>>,
    /// The attributes and words that are in a template's block, which is one of `attributes`.
    guarded: Vec<TagItem<'a>>,
    /// The `>`, with any white space and `/` before it.
    tail: &'a str,
}

/// An attribute, a word in a tag that is not one, or a template's block with all that it holds.
#[derive(Clone)]
struct TagItem<'a> {
    /// The white space before it.
    space: &'a str,
    /// What it is known by: its name, that of the first attribute in a block, or else its text.
    key: String,
    text: &'a str,
    is_block: bool,
}

impl TagItem<'_> {
    /// Whether an item of a block is an attribute, and not its code.
    fn is_attribute(&self) -> bool {
        self.key.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_code(&self.key)
    }
}

impl<'a> StartTag<'a> {
    pub(super) fn new(tokens: &SourceTokens<'a>, token: usize) -> StartTag<'a> {
        let (source, range) = (tokens.source, tokens.list[token].range.clone());
        let spans = tokens.page.all_attribute_spans(tokens.element_of(token).node).into_iter();
        let mut spans: Vec<_> = spans.map(|(name, spans)| (spans.whole.bytes(), name)).collect();
        spans.retain(|(span, _)| range.start < span.start && span.end <= range.end);
        spans.sort_by_key(|(span, _)| span.start);

        let first = spans.first().map_or(range.end, |(span, _)| span.start);
        let ends_name = |c: char| c.is_ascii_whitespace() || c == '/' || c == '>';
        let mut at =
            source[range.start..first].find(ends_name).map_or(first, |len| range.start + len);
        let (head, mut attributes) = (&source[range.start..at], Vec::new());
        for (span, key) in spans {
            let Some(between) = source.get(at..span.start) else { continue };
            let (others, space) = words(between);
            attributes.extend(others);
            at = span.end;
            attributes.push(TagItem { space, key, text: &source[span], is_block: false });
        }
        let rest = &source[at..range.end];
        let others = rest.trim_end_matches(ends_name);
        attributes.extend(words(others).0);
        let tail = &rest[others.len()..];
        let mut tag = StartTag { source, head, attributes, guarded: Vec::new(), tail };
        tag.join_blocks(tokens.blocks.within(token));
        tag
    }

    /// Makes one item of all that have a part of one of the `blocks`, so that the merge can put
    /// nothing into a block, and take nothing out.
    fn join_blocks(&mut self, blocks: impl Iterator<Item = Range<usize>>) {
        let (mut blocks, mut block_end, mut groups) = (blocks.peekable(), 0, Vec::<Vec<_>>::new());
        for item in std::mem::take(&mut self.attributes) {
            let range = range_within(self.source, item.text);
            match groups.last_mut().filter(|_| range.start < block_end) {
                Some(group) => group.push(item),
                None => groups.push(vec![item]),
            }
            while let Some(block) = blocks.next_if(|block| block.start < range.end) {
                block_end = block_end.max(block.end);
            }
        }
        for group in groups {
            let [first, .., last] = &group[..] else {
                self.attributes.extend(group);
                continue;
            };
            let [start, end] = [first, last].map(|item| range_within(self.source, item.text));
            let (space, text) = (first.space, &self.source[start.start..end.end]);
            let key = group.iter().find(|item| item.is_attribute()).map_or(text, |item| &item.key);
            self.attributes.push(TagItem { space, key: key.to_owned(), text, is_block: true });
            self.guarded.extend(group);
        }
    }

    /// One of the tag's attributes, with the white space before it.
    fn with_space(&self, item: &TagItem<'a>) -> &'a str {
        let range = range_within(self.source, item.text);
        &self.source[range.start - item.space.len()..range.end]
    }

    /// The names that the tag sets a second time, as `title` does beside `:title`. A framework joins the
    /// two forms of a class or a style, and allows one `*` directive.
    pub(super) fn repeated_names(&self, syntax: Option<Syntax>) -> impl Iterator<Item = String> {
        let guarded = self.guarded.iter().filter(|item| item.is_attribute());
        let names = self
            .attributes
            .iter()
            .filter(|item| !item.is_block)
            .chain(guarded)
            .map(|item| split(item.text)[0].trim_end_matches(['=', '"', '\'', ' ']));
        let mut seen = AHashSet::new();
        let plain = move |name: &'a str| match syntax {
            Some(Syntax::Angular) if name.starts_with('*') => "*",
            Some(syntax) => syntax
                .bound_attribute(name)
                .filter(|it| !matches!(*it, "class" | "style"))
                .unwrap_or(name),
            None => name,
        };
        names.map(plain).map(str::to_ascii_lowercase).filter(move |name| !seen.insert(name.clone()))
    }
}

/// A part of a merged tag.
pub(super) enum TagPiece<'a> {
    Merged(String),
    /// An attribute that the sides changed in different ways, as each version has it.
    Rivals([&'a str; 3]),
}

/// The tag with the changes of both sides, unless they are rivals over more than some attributes.
pub(super) fn merge_tags<'a>(tags: &[StartTag<'a>; 3]) -> Option<Vec<TagPiece<'a>>> {
    let by_key = tags.each_ref().map(|tag| {
        tag.attributes.iter().map(|item| (item.key.as_str(), item)).collect::<AHashMap<_, _>>()
    });
    let code = tags.each_ref().map(|tag| {
        Vec::from_iter(tag.attributes.iter().filter(|item| item.is_block || is_code(&item.key)))
    });
    let texts = code.each_ref().map(|items| Vec::from_iter(items.iter().map(|item| item.text)));
    // Two sides' template code may depend on its order, unless each only adds whole blocks.
    let adds_blocks = |&side: &usize| {
        let old =
            code[side].iter().filter(|it| !it.is_block || by_key[BASE].contains_key(&*it.key));
        old.map(|item| &item.text).eq(&texts[BASE])
    };
    let has_rival_code = three_way(texts.each_ref()).is_none() && !SIDES.iter().all(adds_blocks);
    // Repeated pieces cannot be told apart.
    let has_repeats = VERSIONS.iter().any(|&at| by_key[at].len() < tags[at].attributes.len());
    // One side may have put in a block the very attribute that the other removed.
    let is_withdrawn = |&side: &usize| {
        let rival = &tags[other(side)];
        let mut kept = rival.attributes.iter().chain(&rival.guarded).map(|item| &*item.key);
        texts[other(side)] != texts[BASE]
            && kept.any(|key| {
                !is_code(key) && by_key[BASE].contains_key(key) && !by_key[side].contains_key(key)
            })
    };
    if has_repeats || has_rival_code || SIDES.iter().any(is_withdrawn) {
        return None;
    }

    let mut merged = three_way(tags.each_ref().map(|tag| tag.head))?.to_owned();
    let (mut pieces, mut is_open_ended) = (Vec::new(), false);
    let ends_with_no_quote =
        |text: &str| matches!(split(text), [name, _, ""] if name.contains('='));
    for key in merged_order(tags, &by_key)? {
        let items = by_key.each_ref().map(|items| items.get(key).copied());
        let widest = items.iter().flatten().map(|item| item.space).max().unwrap_or_default();
        let space = merge_spaces(items.map(|item| item.map_or(widest, |item| item.space)));
        let texts = items.map(|item| item.map(|item| item.text));
        let text = match items.iter().flatten().any(|item| item.is_block) {
            true => three_way(texts).map(|text| text.map(str::to_owned)),
            false => merge_attribute(key, texts),
        };
        let Some(text) = text else {
            if items.iter().flatten().any(|item| item.space.is_empty()) {
                return None;
            }
            // Where one version lacks the attribute, the space before it comes and goes with it.
            let is_in_all = items.iter().all(Option::is_some);
            merged.push_str(if is_in_all { space } else { "" });
            let texts = VERSIONS.map(|at| match items[at] {
                Some(item) if is_in_all => item.text,
                Some(item) => tags[at].with_space(item),
                None => &tags[at].tail[..0],
            });
            is_open_ended = items.iter().flatten().any(|item| ends_with_no_quote(item.text));
            pieces.extend([TagPiece::Merged(std::mem::take(&mut merged)), TagPiece::Rivals(texts)]);
            continue;
        };
        let Some(text) = text else { continue };
        // `<a b="1"c>` needs no space, but only after a quote.
        let may_be_needed = items.iter().any(Option::is_none) || merged.is_empty();
        let is_needed = space.is_empty() && may_be_needed && !merged.ends_with(['"', '\'']);
        merged.extend([if is_needed { " " } else { space }, &text]);
        is_open_ended = ends_with_no_quote(&text);
    }
    let tails = tags.each_ref().map(|tag| tag.tail);
    let end = three_way(tails.map(str::trim_ascii_start))?;
    let space = merge_spaces(tails.map(|tail| &tail[..tail.len() - tail.trim_ascii_start().len()]));
    // A value without quotes would take in the slash.
    let is_needed = is_open_ended && space.is_empty() && end.starts_with('/');
    merged.extend([if is_needed { " " } else { space }, end]);
    pieces.push(TagPiece::Merged(merged));
    Some(pieces)
}

/// Every key that a side has. Those that all versions have are in the order of the side that
/// reordered them, and each of the others comes after the one of those that it follows.
fn merged_order<'a>(
    tags: &'a [StartTag<'_>; 3],
    by_key: &[AHashMap<&str, &TagItem<'_>>; 3],
) -> Option<Vec<&'a str>> {
    let keys = |version: usize| tags[version].attributes.iter().map(|item| item.key.as_str());
    let is_common = |key: &&str| by_key.iter().all(|items| items.contains_key(key));
    let orders = VERSIONS.map(|version| keys(version).filter(is_common).collect::<Vec<_>>());
    let order = three_way(orders.each_ref())?;

    let mut followers: AHashMap<Option<&str>, [Vec<&str>; 3]> = AHashMap::new();
    for version in VERSIONS {
        let mut last = None;
        for key in keys(version) {
            match is_common(&key) {
                true => last = Some(key),
                false => followers.entry(last).or_default()[version].push(key),
            }
        }
    }
    let mut merged = Vec::new();
    for leader in [None].into_iter().chain(order.iter().copied().map(Some)) {
        let mut lists = followers.remove(&leader).unwrap_or_default();
        // By name and not by side, so that swapping the sides gives the same tag. By custom an id
        // comes first.
        lists[OURS..].sort_by_cached_key(|keys| (keys.first() != Some(&"id"), keys.clone()));
        merged.extend(leader.into_iter().chain(lists.into_iter().flatten()));
    }
    let mut seen = AHashSet::new();
    merged.retain(|key| seen.insert(*key));
    Some(merged)
}

/// The merged attribute, which is `Some(None)` if it was removed.
fn merge_attribute(name: &str, texts: [Option<&str>; 3]) -> Option<Option<String>> {
    if let Some(text) = three_way(texts) {
        return Some(text.map(str::to_owned));
    }
    let parts = texts.map(|text| text.map(split));
    let [Some(base), Some(ours), Some(theirs)] = parts else {
        // Other quotes are no reason to keep what was removed, or to add one attribute twice.
        let value = three_way(parts.map(|parts| parts.map(|[_, value, _]| value)))?;
        return Some(value.and(texts[OURS].max(texts[THEIRS])).map(str::to_owned));
    };
    let values = [base[1], ours[1], theirs[1]];
    let value = match three_way(values) {
        Some(value) => value.to_owned(),
        None => merge_values(name, values)?,
    };
    let spellings = [base, ours, theirs].map(|[opening, _, quote]| (opening, quote));
    let (opening, quote) = three_way(spellings).unwrap_or(spellings[OURS].max(spellings[THEIRS]));
    let fits = match quote {
        "" => {
            opening.ends_with('=')
                && !value.is_empty()
                && !value.contains(|c: char| c.is_ascii_whitespace() || c == '>')
        }
        // Template code may hold the quote, as the side that wrote both shows.
        _ => {
            !value.contains(quote)
                || [base, ours, theirs]
                    .iter()
                    .any(|parts| parts[2] == quote && parts[1].contains(quote))
        }
    };
    fits.then(|| Some([opening, &value, quote].concat()))
}

/// An attribute's text as what comes before its value, the value, and the closing quote.
fn split(text: &str) -> [&str; 3] {
    let Some((_, value)) = text.split_once('=') else { return [text, "", ""] };
    let value = value.trim_ascii_start();
    let is_quoted =
        value.len() > 1 && ['"', '\''].iter().any(|&q| value.starts_with(q) && value.ends_with(q));
    let quote = usize::from(is_quoted);
    let (start, end) = (text.len() - value.len() + quote, text.len() - quote);
    [&text[..start], &text[start..end], &text[end..]]
}

/// The words of `text`, and the white space after the last.
fn words(text: &str) -> (impl Iterator<Item = TagItem<'_>>, &str) {
    let (words, rest) = split_at(text, false);
    (
        words.into_iter().map(|(space, text)| TagItem {
            space,
            key: text.to_owned(),
            text,
            is_block: false,
        }),
        rest,
    )
}
