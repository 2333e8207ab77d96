//! What tells one place from others of its kind, and so is part of what an accept file pins.
//!
//! `10` -> `11` says little. With `` in `Tea costs ___ euros` `` after it, accepting the new price of
//! tea does not accept the same digits in another sentence.

use std::collections::BTreeSet;
use std::ops::Range;

use super::change::escape;
use super::tokens::{FlatToken, Item, Tokens};
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet, prefix_within};
use crate::tree::Node;

/// What joins a change to its surroundings, and what stands for it in them.
const JOINT: &str = " in `";
const BLANK: &str = "___";

/// How many words are kept on each side, and how many characters of each.
const MAX_WORDS: usize = 5;
const MAX_LETTERS: usize = 32;
/// How many tokens are read on each side, so that a page of empty tags stays linear.
const MAX_TOKENS: usize = 1024;

/// Elements at whose tags the surroundings end.
const ENDS: TagSet = BLOCK.union(TagSet::named(&["body", "head", "html", "option", "title"]));

/// What follows a change of the tokens in `changed`. A word that is `unstable` is given as `#`.
pub(super) fn surroundings(
    tokens: &Tokens<'_>,
    changed: Range<usize>,
    unstable: &BTreeSet<String>,
) -> String {
    let (before, after) = (&tokens.list[..changed.start], &tokens.list[changed.end..]);
    let mut before = words(tokens, before.iter().rev());
    before.reverse();
    before.iter_mut().for_each(|word| word.reverse());
    let shown = |words: Vec<Vec<char>>, keeps_end: bool| {
        let words = words.into_iter().map(|word| {
            let skipped = if keeps_end { word.len().saturating_sub(MAX_LETTERS) } else { 0 };
            match unstable.contains(&String::from_iter(&word)) {
                true => "#".into(),
                false => String::from_iter(word[skipped..].iter().take(MAX_LETTERS)),
            }
        });
        escape(&Vec::from_iter(words).join(" "))
    };
    let (before, after) = (shown(before, true), shown(words(tokens, after.iter()), false));
    format!("{JOINT}{}{BLANK}{}`", before.trim_start(), after.trim_end())
}

/// What follows a change that bears on all that `item` holds, such as hiding it: the start and the
/// end of that, so that accepting it for one paragraph does not accept it for another, or for three.
fn extent(tokens: &Tokens<'_>, item: &Item<'_>, unstable: &BTreeSet<String>) -> String {
    let inside = &tokens.list[item.tokens.start + 1..item.tokens.end - 1];
    let letter = |token: &FlatToken| if let FlatToken::Char(c) = *token { c } else { ' ' };
    let (head, tail) = inside.split_at(inside.len().min(MAX_TOKENS));
    let tail = &tail[tail.len().saturating_sub(MAX_TOKENS)..];
    let text = String::from_iter(head.iter().chain(tail).map(letter));
    let shown = |word| if unstable.contains(word) { "#" } else { prefix_within(word, MAX_LETTERS) };
    let mut words = Vec::from_iter(text.split_ascii_whitespace().map(shown));
    if words.len() > 2 * MAX_WORDS {
        words.splice(MAX_WORDS..words.len() - MAX_WORDS, ["…"]);
    }
    format!("{JOINT}{BLANK}{}{BLANK}`", escape(&words.join(" ")))
}

/// What follows the coming or going of the tags of `item`. Tags around all that their parent holds
/// are the same change whatever that is.
pub(super) fn wrapped(tokens: &Tokens<'_>, item: &Item<'_>, unstable: &BTreeSet<String>) -> String {
    let before = tokens.list[..item.tokens.start].iter().rfind(is_solid);
    let after = tokens.list[item.tokens.end..].iter().find(is_solid);
    match matches!(
        (before, after),
        (Some(FlatToken::Open(_)) | None, Some(FlatToken::Close(_)) | None)
    ) {
        true => format!("{JOINT}{BLANK}`"),
        false => extent(tokens, item, unstable),
    }
}

/// What follows the coming of a script or a style sheet, whose order counts: what is just before it.
pub(super) fn predecessor(tokens: &Tokens<'_>, item: &Item<'_>) -> String {
    let is_loaded = |node: &Node| {
        matches!(node.tag(), Tag::Script | Tag::Style) || node.has_token("rel", "stylesheet")
    };
    if !is_loaded(item.node) {
        return String::new();
    }
    let before = match tokens.list[..item.tokens.start].iter().rfind(is_solid) {
        Some(&FlatToken::Close(index)) => Some(tokens.item(index)).filter(|it| is_loaded(it.node)),
        _ => None,
    };
    let name = before.map(|it| escape(name_of(it.node).unwrap_or(it.name)) + " ");
    format!("{JOINT}{}{BLANK}`", name.unwrap_or_default())
}

/// What follows a change to the `attribute` of `item`, from the first of `values` to the second.
pub(super) fn owner(
    tokens: &Tokens<'_>,
    item: &Item<'_>,
    (attribute, values): (&str, [&str; 2]),
    unstable: &BTreeSet<String>,
) -> String {
    let [was_hidden, is_hidden] =
        values.map(|style| style.contains("none") || style.contains("hidden"));
    if attribute == "hidden" || (attribute == "style" && was_hidden != is_hidden) {
        return extent(tokens, item, unstable);
    }
    let name = name_of(item.node).filter(|_| !matches!(attribute, "href" | "name" | "src"));
    name.map_or(String::new(), |name| format!("{JOINT}{} {BLANK}`", escape(name)))
}

/// What a control is sent as, or the file that a script or a style sheet loads.
fn name_of(element: &Node) -> Option<&str> {
    let file = |name| element.attribute(name)?.split('?').next()?.rsplit('/').next();
    let name = match element.tag() {
        Tag::Button | Tag::Input | Tag::Select | Tag::Textarea => element.attribute("name"),
        Tag::Script => file("src"),
        Tag::Link => file("href"),
        _ => None,
    };
    name.map(|name| prefix_within(name, 2 * MAX_LETTERS))
}

/// `change` with no surroundings, if it has any. An entry in that form accepts it in any.
pub(super) fn without_surroundings(change: &str) -> Option<&str> {
    let (bare, rest) = change.strip_suffix('`')?.rsplit_once(JOINT)?;
    (rest.contains(BLANK) && !rest.contains('`')).then_some(bare)
}

/// Whether the token at `at` is a tag at which a line of text ends, or is past an end of the page.
pub(super) fn ends_line(tokens: &Tokens<'_>, at: usize) -> bool {
    tokens.list.get(at).is_none_or(|&token| tag(tokens, token).is_some_and(|it| ENDS.contains(it)))
}

/// The first words of `list`. The very first is what touches its start, and may be empty.
fn words<'t>(tokens: &Tokens<'_>, list: impl Iterator<Item = &'t FlatToken>) -> Vec<Vec<char>> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    for &token in list.take(MAX_TOKENS) {
        match (token, tag(tokens, token)) {
            (FlatToken::Char(c), _) if !c.is_ascii_whitespace() => word.push(c),
            // The other cells of a row say what a lone number is about.
            (FlatToken::Char(_), _) | (_, Some(Tag::Td | Tag::Th | Tag::Br)) => {
                if !word.is_empty() || words.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if words.len() > MAX_WORDS {
                    return words;
                }
            }
            (_, Some(tag)) if ENDS.contains(tag) => break,
            _ => {}
        }
    }
    words.push(word);
    words
}

fn tag(tokens: &Tokens<'_>, token: FlatToken) -> Option<Tag> {
    let (FlatToken::Open(item) | FlatToken::Close(item)) = token else { return None };
    Some(tokens.item(item).node.tag())
}

fn is_solid(token: &&FlatToken) -> bool {
    !matches!(token, FlatToken::Char(c) if c.is_ascii_whitespace())
}
