//! Changing words of a space-separated list, while the rest keeps its spacing.

use ahash::{AHashMap, AHashSet};

use super::edit::Update;

impl Update {
    /// The different words that it names. With none, it concerns the whole value.
    pub(super) fn tokens(&self) -> impl Iterator<Item = &str> {
        let tokens = match self {
            Update::Set(_) | Update::Remove => [None, None],
            Update::AddToken(token) | Update::RemoveToken(token) => [Some(token), None],
            Update::RenameToken(old, new) => [Some(old), (old != new).then_some(new)],
        };
        tokens.into_iter().flatten().map(String::as_str)
    }
}

/// `list` after `updates`, of which no two name the same word. `None` if they change nothing.
pub(super) fn retokened(list: &str, updates: &[&Update]) -> Option<String> {
    let words: AHashSet<&str> = list.split_ascii_whitespace().collect();
    let has = |token: &str| words.contains(token);
    let (mut swaps, mut added) = (AHashMap::new(), Vec::new());
    for update in updates {
        match update {
            Update::AddToken(token) if !has(token) => added.push(token),
            Update::RemoveToken(token) if has(token) => _ = swaps.insert(token.as_str(), None),
            Update::RenameToken(old, new) if has(old) && old != new => {
                swaps.insert(old.as_str(), Some(new.as_str()).filter(|new| !has(new)));
            }
            _ => {}
        }
    }
    if swaps.is_empty() && added.is_empty() {
        return None;
    }
    let mut list = swapped(list, swaps);
    for token in added {
        if list.ends_with(|c: char| !c.is_ascii_whitespace()) {
            list.push(' ');
        }
        list.push_str(token);
    }
    Some(list)
}

/// `list` with its value in `swaps` for the first occurrence of each key, and nothing for any other.
fn swapped<'a>(list: &'a str, mut swaps: AHashMap<&'a str, Option<&'a str>>) -> String {
    let mut out = String::with_capacity(list.len());
    let mut rest = list;
    let mut is_last_gone = false;
    while !rest.is_empty() {
        let word_len = rest.find(|c: char| c.is_ascii_whitespace()).unwrap_or(rest.len());
        let next = rest[word_len..].trim_ascii_start();
        let (word, gap) = rest[..rest.len() - next.len()].split_at(word_len);
        let word = swaps.get_mut(word).map_or(Some(word), Option::take);
        out.extend(word.into_iter().flat_map(|word| [word, gap]));
        (rest, is_last_gone) = (next, word.is_none());
    }
    if is_last_gone {
        out.truncate(out.trim_ascii_end().len());
    }
    out
}
