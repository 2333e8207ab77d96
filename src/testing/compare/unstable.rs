//! Setting apart what the old program does not repeat, such as nonces and timestamps.
//!
//! Only the words in which two of its runs differ are set apart, only where they stand, and only if
//! the new output has something there that [another run could have](super::samples).

use std::collections::BTreeSet;

use ahash::AHashMap;

use super::samples::{Names, Samples};
use crate::Html;
use crate::diff::{Change, ChangeKind, diff};
use crate::html::report::printable;
use crate::syntax::{range_within, with_replacements};
use crate::tree::Node;

/// In a file that is no text, a byte this near to one that differs between two runs may differ too,
/// as the higher bytes of a time do.
const NEAR_BYTES: usize = 3;

/// `new` with the words of `old` wherever `again` has others too, and the kinds of those places.
/// The result has the shape of `new`. Those words of `old`'s texts are added to `words`.
pub(super) fn set_apart(
    old: &Node,
    again: &Node,
    new: &Node,
    words: &mut BTreeSet<String>,
) -> (Node, BTreeSet<String>) {
    let [old, again, page] = [old, again, new].map(|root| Html::from_document(root.clone()));
    let (own, found) = (diff(&old, &again), diff(&old, &page));
    let unstable: AHashMap<_, _> = (own.changes())
        .filter_map(|change| {
            let (attribute, [old, again]) = texts_of(change)?;
            let samples = Samples::of(old, again);
            for word in old.split_ascii_whitespace().filter(|_| attribute.is_none()) {
                let (own, all) = (range_within(old, word), &samples.stretches);
                let next = all.get(all.partition_point(|(range, _)| range.end <= own.start));
                words.extend(next.filter(|(next, _)| next.start < own.end).map(|_| word.into()));
            }
            Some(((change.old_node()?.address(), attribute), samples))
        })
        .collect();

    let (mut steadied, mut kinds, mut names) = (new.clone(), BTreeSet::new(), Names::default());
    for change in found.changes() {
        if let Some((attribute, [_, theirs])) = texts_of(change)
            && let (Some(node), Some(path)) = (change.old_node(), change.new_path())
            && let Some(samples) = unstable.get(&(node.address(), attribute))
            && let text = with_replacements(theirs, samples.found_in(theirs, &mut names))
            && text != theirs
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

/// The `old` and the `new` bytes of a file, each without what is set apart in both.
pub(super) fn steady_parts(old: &[u8], again: &[u8], new: &[u8]) -> [Vec<u8>; 2] {
    if let [Ok(old), Ok(again), Ok(new)] = [old, again, new].map(str::from_utf8) {
        let found = Samples::of(old, again).found_in(new, &mut Names::default());
        let in_old = found.iter().map(|(_, own)| (range_within(old, own), "\0"));
        let in_new = found.iter().map(|(range, _)| (range.clone(), "\0"));
        return [with_replacements(old, in_old), with_replacements(new, in_new)].map(Into::into);
    }
    let mut parts = [old, new].map(Vec::from);
    if old.len() == again.len() && old.len() == new.len() {
        for at in (0..old.len()).filter(|&at| old[at] != again[at]) {
            let near = at.saturating_sub(NEAR_BYTES)..old.len().min(at + 1 + NEAR_BYTES);
            parts.iter_mut().for_each(|bytes| bytes[near.clone()].fill(0));
        }
    }
    parts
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
