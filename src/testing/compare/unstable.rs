//! Setting apart what the old program does not repeat, such as nonces and timestamps.
//!
//! Only the words in which two of its runs differ are set apart, and only where they stand. Where
//! they gave `/a.css?t=17` and `/a.css?t=18`, a new `/a.css?t=19` is no change. `/b.css?t=19` is one,
//! and so is `/a.css?t=`.

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::AHashMap;

use crate::Html;
use crate::diff::{Change, ChangeKind, diff, word_changes};
use crate::html::report::printable;
use crate::syntax::with_replacements;
use crate::tree::Node;

/// `new` with the words of `old` wherever `again` has others too, and the kinds of those places.
/// The result has the shape of `new`.
pub(super) fn set_apart(old: &Node, again: &Node, new: &Node) -> (Node, BTreeSet<String>) {
    let [old, again, page] = [old, again, new].map(|root| Html::from_document(root.clone()));
    let (own, found) = (diff(&old, &again), diff(&old, &page));
    let unstable: AHashMap<_, _> = (own.changes())
        .filter_map(|change| {
            let (attribute, [old, again]) = texts_of(change)?;
            Some(((change.old_node()?.address(), attribute), stretches(old, again)))
        })
        .collect();

    let (mut steadied, mut kinds) = (new.clone(), BTreeSet::new());
    for change in found.changes() {
        if let Some((attribute, texts)) = texts_of(change)
            && let (Some(node), Some(path)) = (change.old_node(), change.new_path())
            && let Some(stretches) = unstable.get(&(node.address(), attribute))
            && let Some(text) = restored(texts, stretches)
        {
            let holder = if node.is_element() { Some(path.clone()) } else { path.parent() };
            let name = holder.and_then(|path| new.get(&path)?.name()).unwrap_or("(top)");
            kinds.insert(printable(&attribute.map_or(name.into(), |own| format!("{name}@{own}"))));
            steadied = steadied.with_changed(&path, |node| match attribute {
                Some(name) => node.with_attribute(name, &text),
                None if node.is_text() => Node::text(&text),
                None => Node::comment(&text),
            });
        }
    }
    (steadied, kinds)
}

/// The two texts, comments or values of `change`, with the name of the attribute.
fn texts_of(change: Change<'_>) -> Option<(Option<&str>, [&str; 2])> {
    match change.kind() {
        ChangeKind::Text { old, new } | ChangeKind::Comment { old, new } => {
            Some((None, [old, new]))
        }
        ChangeKind::Attribute { old: Some(old), new: Some(new) } => {
            Some((Some(new.name()), [old.value()?, new.value()?]))
        }
        _ => None,
    }
}

/// The parts of `old` that `again` does not repeat. Two times may agree in their minutes by chance,
/// and two random strings in a `+`, so each part takes in such neighbours.
fn stretches(old: &str, again: &str) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for change in word_changes(old, again) {
        let (mut range, floor) = (change.old_range(), all.last().map_or(0, |last| last.end));
        if !all.is_empty() && range.end <= floor {
            continue;
        }
        let has_digit = old[range.clone()].contains(|c: char| c.is_ascii_digit());
        range.start = range.start.max(floor);
        for joins in [if has_digit { "0123456789:.-" } else { "" }, "+/=-_"] {
            range.start =
                floor + old[floor..range.start].trim_end_matches(|c| joins.contains(c)).len();
            range.end =
                old.len() - old[range.end..].trim_start_matches(|c| joins.contains(c)).len();
        }
        match all.last_mut() {
            Some(last) if range.start <= last.end => last.end = range.end,
            _ => all.push(range),
        }
    }
    all
}

/// `new` with the words of `old` within `stretches`, where its own could be those of another run.
fn restored([old, new]: [&str; 2], stretches: &[Range<usize>]) -> Option<String> {
    let changes = word_changes(old, new);
    let mut undone = Vec::new();
    for stretch in stretches {
        let first = changes.partition_point(|change| change.old_range().start < stretch.start);
        let inside = changes[first..].iter().take_while(|it| it.old_range().end <= stretch.end);
        let (Some(first), Some(last)) = (inside.clone().next(), inside.last()) else { continue };
        let start = first.new_range().start.checked_sub(first.old_range().start - stretch.start);
        let end = last.new_range().end + (stretch.end - last.old_range().end);
        let Some(theirs) = start.and_then(|start| new.get(start..end)) else { continue };
        let ours = &old[stretch.clone()];
        let words = |text: &str| text.split_whitespace().count();
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
        let is_number = |text: &str| !text.contains(char::is_alphabetic);
        let is_like = words(theirs) == words(ours)
            && (letters(theirs) > 0) == (letters(ours) > 0)
            && letters(theirs).abs_diff(letters(ours)) <= 3 + letters(ours) / 3
            && (!is_number(ours) || theirs.contains(|c: char| c.is_ascii_digit()));
        if is_like {
            let ranges = (first.old_range().start..last.old_range().end, first.new_range().start);
            undone.push((ranges.1..last.new_range().end, &old[ranges.0]));
        }
    }
    (!undone.is_empty()).then(|| with_replacements(new, undone))
}
