//! Finding the byline and the date in the text around the headline, for pages that declare none.

use super::{dates, names, written_date};
use crate::content::article::flat_page::{FlatPage, Kind, Passage};
use crate::content::article::hints::{HintReader, Hints};
use crate::syntax::Tag;
use crate::tree::Node;

/// How many entries after the headline a marked byline or date is looked for.
const NEAR_ENTRIES: usize = 320;

/// How many passages after the headline an unmarked one is looked for.
const NEAR_PASSAGES: usize = 16;

/// A passage longer than this is prose, whose names and dates are not the article's own.
const MAX_LINE_LENGTH: usize = 120;

/// The authors named closest to the entry at `near`.
pub(in crate::content::article) fn byline(flat: &FlatPage<'_>, near: usize) -> Option<String> {
    let mut reader = HintReader::default();
    let marked = || {
        around(flat, near).find_map(|at| {
            let node = flat.entries[at].node;
            let is_byline =
                is_small(node) && reader.read(flat, at).hints.has(Hints::BYLINE.or(Hints::USER));
            is_byline.then(|| marked_byline(flat, at))?
        })
    };
    written_byline(flat, near).or_else(marked)
}

/// The names in the element at `index`. They come first, and a date, a count or another line after.
fn marked_byline(flat: &FlatPage<'_>, index: usize) -> Option<String> {
    let mut names = None;
    for at in flat.below(index) {
        let entry = &flat.entries[at];
        let is_figure =
            |text: &str| text.split_whitespace().any(|word| word.starts_with(char::is_numeric));
        let breaks = entry.kind == Kind::Block || entry.tag == Tag::Br;
        if entry.node.as_text().is_some_and(is_figure)
            || entry.tag == Tag::Time
            || (breaks && names.is_some())
        {
            break;
        } else if entry.kind == Kind::Text {
            // A lone letter is an avatar.
            names = names::declared(&flat.text(index..at + 1)).filter(|name| name.len() > 1);
        }
    }
    let names = names.filter(|names| names.len() < 100)?;
    Some(names::leading(&names).unwrap_or(names))
}

/// The names after "By" or the like.
fn written_byline(flat: &FlatPage<'_>, near: usize) -> Option<String> {
    let mut lines = lines(flat, near).map(|line| spaced_text(flat, line)).peekable();
    while let Some(line) = lines.next() {
        let Some(rest) = names::after_opening(&line) else {
            continue;
        };
        let rest = if rest.is_empty() { lines.peek().map_or("", String::as_str) } else { rest };
        if let Some(names) = names::leading(rest) {
            return Some(names);
        }
    }
    None
}

/// The date given closest to the entry at `near`, as it is written.
pub(in crate::content::article) fn date(flat: &FlatPage<'_>, near: usize) -> Option<String> {
    let marked = around(flat, near).find_map(|at| {
        let entry = &flat.entries[at];
        let is_published = entry.node.has_token("itemprop", "datePublished");
        let value = entry.node.attribute("datetime").or_else(|| entry.node.attribute("content"));
        let date = match value {
            Some(value) if is_published || matches!(entry.tag, Tag::Time | Tag::Other) => {
                written_date(value)
            }
            None if is_published && is_small(entry.node) => written_date(&flat.text(at..entry.end)),
            _ => None,
        };
        Some((at, date?))
    });
    let written = lines(flat, near).filter_map(|line| {
        let text = spaced_text(flat, line);
        let day = dates::find(&text, None).filter(|day| {
            day.range.len() < text.len() || text.contains([' ', '-', '/', '.', '年'])
        })?;
        let before = text[..day.range.start].to_lowercase();
        let is_update =
            ["updated", "modified", "edited", "joined"].iter().any(|word| before.contains(word));
        // A date within a sentence is what the sentence is about.
        let is_told = line.ends_sentence && text.len() > day.range.len() + 30;
        (!is_told).then(|| (is_update, line.entries.end, text[day.range].to_owned()))
    });
    match (marked, written.min_by_key(|(is_update, ..)| *is_update)) {
        (Some((at, _)), Some((false, end, date))) if (near..=at).contains(&end) => Some(date),
        (Some((_, date)), _) | (None, Some((.., date))) => Some(date),
        (None, None) => None,
    }
}

/// The entries after `near`, then a few before it.
fn around(flat: &FlatPage<'_>, near: usize) -> impl Iterator<Item = usize> {
    let after = near..flat.entries.len().min(near + NEAR_ENTRIES);
    after.chain((near.saturating_sub(NEAR_ENTRIES / 8)..near).rev())
}

/// The short passages after the entry at `near`, up to the third paragraph, then a few before it.
fn lines<'s>(flat: &'s FlatPage<'_>, near: usize) -> impl Iterator<Item = &'s Passage> {
    let (before, after) = flat.passages.split_at(flat.passages_in(0..near).end);
    let mut paragraphs = 0;
    let after =
        after.iter().filter(move |line| line.entries.start > near).take(NEAR_PASSAGES).take_while(
            move |passage| {
                paragraphs += usize::from(passage.length > MAX_LINE_LENGTH);
                paragraphs < 3
            },
        );
    after.chain(before.iter().rev().take(4)).filter(|passage| passage.length <= MAX_LINE_LENGTH)
}

/// The text of `line`, with a space between its pieces, which a style sheet may be setting apart.
fn spaced_text(flat: &FlatPage<'_>, line: &Passage) -> String {
    let pieces = flat.entries[line.entries.clone()].iter().filter_map(|entry| entry.node.as_text());
    crate::syntax::collapse_space(&pieces.collect::<Vec<_>>().join(" ")).replace(" ,", ",")
}

/// Whether `node` has some content, but little enough to be a byline or a date.
fn is_small(node: &Node) -> bool {
    (2..60).contains(&node.expanded_nodes()) && node.expanded_bytes() < 4000
}
