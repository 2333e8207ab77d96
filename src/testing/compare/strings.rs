//! Naming how a text or an attribute's value changed, for `trees`.
//!
//! What a transform writes is mostly a constant of its own, and what it takes away is the page's. So
//! a cause may quote a little of the new text, and gives only the kind of the old.

use std::collections::{BTreeMap, BTreeSet};

use super::cause::{Cause, Characters, Direction, Subject};
use crate::diff::word_changes;
use crate::syntax::common_ends;
use crate::syntax::url_attributes::{Urls, urls_in};
use crate::tree::sequence::Ranges;

/// How many different replacements one page may show before they count as one cause.
pub(super) const MAX_REPLACEMENTS: usize = 6;
/// The most letters that a cause quotes.
const MAX_QUOTED: usize = 12;

/// Each run of words that changed, with its cause. A run that has two causes is there twice.
pub(super) fn compare_texts(old: &str, new: &str) -> Vec<(Cause, Ranges)> {
    let changes = if old == new { Vec::new() } else { word_changes(old, new) };
    let named = changes.into_iter().flat_map(|change| {
        let causes = compare_words(&old[change.old_range()], &new[change.new_range()]);
        causes.into_iter().map(move |cause| (cause, [change.old_range(), change.new_range()]))
    });
    named.collect()
}

/// There is always a cause.
fn compare_words(old: &str, new: &str) -> BTreeSet<Cause> {
    let [before, after] = [old, new].map(letters);
    if before.to_uppercase() != after.to_uppercase() {
        let is_one_word = |text: &str| text.split_whitespace().nth(1).is_none();
        return [compare_letters(&before, &after, is_one_word(old) && is_one_word(new))].into();
    }
    let mut causes = BTreeSet::new();
    if before != after {
        let capitals = |text: &str| text.chars().filter(|c| c.is_uppercase()).count();
        causes.insert(Cause::Capitals(Direction::of(capitals(&before), capitals(&after))));
    }
    if !symbols(old).eq(symbols(new)) || before == after {
        compare_symbols(old, new, &mut causes);
    }
    causes
}

/// There is a cause unless the values are equal.
pub(super) fn compare_values(name: &str, old: &str, new: &str) -> BTreeSet<Cause> {
    if old == new {
        return BTreeSet::new();
    }
    let attribute = Subject::Attribute.family_of(name).unwrap_or(name);
    let value = |aspect| Cause::Value { attribute: attribute.into(), aspect };
    if urls_in(name) == Some(Urls::One) && old.trim_ascii() != new.trim_ascii() {
        // One rule for URLs may meet them in many attributes.
        let attribute = ["href", "src"].into_iter().find(|&usual| usual == name);
        return url_changes(old, new).map(|part| Cause::Url { attribute, part }).collect();
    }
    if matches!(name, "class" | "rel") {
        let [old, new] =
            [old, new].map(|list| list.split_ascii_whitespace().collect::<BTreeSet<_>>());
        return BTreeSet::from([value(match (old.is_subset(&new), new.is_subset(&old)) {
            (true, true) => "order or spacing",
            (true, false) => "tokens added",
            (false, true) => "tokens dropped",
            (false, false) => "tokens replaced",
        })]);
    }
    // A rule for some character, such as a dash, is the same rule in text and in every attribute.
    let is_rare_symbol = |c: &char| !c.is_ascii();
    let [before, after] = [old, new].map(|text| symbols(text).filter(is_rare_symbol));
    if letters(old) == letters(new) && !before.eq(after) {
        return compare_texts(old, new).into_iter().map(|(cause, _)| cause).collect();
    }
    [value("")].into()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn symbols(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_alphanumeric())
}

fn compare_letters(old: &str, new: &str, is_one_word: bool) -> Cause {
    let (head, tail) = common_ends(old, new);
    let [gone, come] = [old, new].map(|text| &text[head..text.len() - tail]);
    let is_digits = |text: &str| text.chars().all(char::is_numeric);
    let kind = |text| match is_digits(text) {
        true => Characters::Digits,
        false => Characters::Words,
    };
    let mut rest = new.chars();
    let keeps_its_ascii = old.chars().filter(char::is_ascii).all(|c| rest.any(|other| other == c));
    match (gone, come) {
        _ if !old.is_ascii() && new.is_ascii() && !new.is_empty() && keeps_its_ascii => {
            Cause::Characters(Direction::Dropped, Characters::NonAscii)
        }
        (_, "") => Cause::Characters(Direction::Dropped, kind(gone)),
        ("", _) => Cause::Characters(Direction::Added, kind(come)),
        _ if is_one_word
            && come.chars().count() <= MAX_QUOTED
            && !come.contains(char::is_numeric) =>
        {
            Cause::Replacement(come.to_lowercase())
        }
        _ => Cause::WordsReplaced,
    }
}

/// Compares all that is no letter or digit, whatever its order.
fn compare_symbols(old: &str, new: &str, causes: &mut BTreeSet<Cause>) {
    let mut gains: BTreeMap<char, isize> = BTreeMap::new();
    symbols(old).for_each(|c| *gains.entry(c).or_default() -= 1);
    symbols(new).for_each(|c| *gains.entry(c).or_default() += 1);
    let visible = |sign: isize| {
        let changed = gains.iter().filter(move |(_, gain)| gain.signum() == sign);
        changed.map(|(&c, _)| c).filter(|c| !c.is_ascii_whitespace())
    };
    let kind = |c: char| if c.is_ascii() { Characters::Punctuation } else { Characters::NonAscii };
    let gains_space = gains.get(&' ').is_some_and(|&gain| gain > 0);
    match (visible(-1).next(), visible(1).next()) {
        (_, Some(_)) => causes.extend(visible(1).map(|c| match c {
            // Typographers' marks are few, while a wrong encoding can give hundreds of others.
            ..='\u{A0}' | '\u{AD}' | '\u{2000}'..='\u{206F}' | '\u{FFFD}' => Cause::Symbol(c),
            _ => Cause::Characters(Direction::Added, Characters::NonAscii),
        })),
        (Some(_), None) if gains_space => causes.extend([Cause::Symbol(' ')]),
        (Some(_), None) => {
            causes.extend(visible(-1).map(|c| Cause::Characters(Direction::Dropped, kind(c))));
        }
        (None, None) => causes.extend([Cause::WhiteSpace]),
    }
}

/// The parts in which two URLs differ. A new host brings a new path, so it stands alone.
fn url_changes(old: &str, new: &str) -> impl Iterator<Item = &'static str> {
    const PARTS: [&str; 5] = ["scheme", "host", "path", "query", "fragment"];
    let decoded = |url: &str| percent_encoding::percent_decode_str(url).collect::<Vec<u8>>();
    let [before, after] = [old, new].map(url_parts);
    let changed = if decoded(old) == decoded(new) {
        vec!["escapes"]
    } else if before[1] != after[1] {
        vec!["host"]
    } else {
        (0..PARTS.len()).filter(|&at| before[at] != after[at]).map(|at| PARTS[at]).collect()
    };
    changed.into_iter()
}

/// Cuts a URL as it is written into scheme, host, path, query and fragment. It may be relative.
fn url_parts(url: &str) -> [&str; 5] {
    let (rest, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let colon = rest.find([':', '/']).filter(|&at| rest[at..].starts_with(':'));
    let (scheme, rest) = rest.split_at(colon.map_or(0, |at| at + 1));
    let host_len = rest.strip_prefix("//").map(|host| 2 + host.find('/').unwrap_or(host.len()));
    let (host, path) = rest.split_at(host_len.unwrap_or(0));
    [scheme, host, path, query, fragment]
}
