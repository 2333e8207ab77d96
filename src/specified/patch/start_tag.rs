//! Keeps the attribute edits of one start tag from changing its other attributes.
//!
//! The planner places each edit by itself, but what stands beside it can then read differently.
//! Without ` d="e"`, the tag `<a b=c d="e"/>` would give `b` the value `c/`. So the patched tag is
//! tokenized, and the replacements are lengthened only where that shows the need.

use std::ops::Range;

use ahash::AHashSet;

use super::planner::Replacement;
use crate::parse::standard::read::start_tag;

/// What may be left in place of a removed attribute, shortest first. A space ends an unquoted
/// value, and a slash also keeps a name that begins with `=` from becoming a value.
const SEPARATORS: [&str; 3] = ["", " ", " / "];

/// Adjusts `replacements`, which are in order and all lie in the start tag at `tag`.
pub(super) fn protect_neighbours(
    source: &str,
    tag: Range<usize>,
    replacements: &mut [Replacement],
) {
    let first_new = replacements.iter().position(|it| it.range.is_empty());
    let first_new = first_new.map(|at| (at, replacements[at].text.clone()));
    let removals: Vec<usize> =
        (0..replacements.len()).filter(|&at| replacements[at].text.is_empty()).collect();
    for separator in SEPARATORS {
        removals.iter().for_each(|&at| replacements[at].text = separator.into());
        // In `<a href=>`, a new attribute would become the value of `href`.
        if let Some((at, text)) = &first_new {
            let before =
                patched(source, tag.start..replacements[*at].range.start, &replacements[..*at]);
            replacements[*at].text =
                [if awaits_value(&before) { "\"\"" } else { "" }, text].concat();
        }
        if removals.is_empty() || keeps_the_rest(source, tag.clone(), replacements) {
            return;
        }
    }
}

/// The length of the `=`, and of the white space before it, if `rest` is the end of a tag such as
/// `<a href=>`. The tokenizer counts them as part of no attribute.
pub(super) fn bare_equals_len(rest: &str) -> Option<usize> {
    let after = rest.trim_ascii_start().strip_prefix('=')?;
    after.trim_ascii_start().starts_with('>').then_some(rest.len() - after.len())
}

/// Whether the next thing in an `unfinished` tag would be a value. Only then does a quote open one,
/// and hide the `>`.
fn awaits_value(unfinished: &str) -> bool {
    start_tag(&format!("{unfinished} '>")).is_none()
}

/// Whether the patched tag still has each attribute that no replacement touches, and closes itself
/// only if the old one did.
fn keeps_the_rest(source: &str, tag: Range<usize>, replacements: &[Replacement]) -> bool {
    let (old_text, new_text) = (&source[tag.clone()], patched(source, tag.clone(), replacements));
    let (Some(old), Some(new)) = (start_tag(old_text), start_tag(&new_text)) else { return false };
    let found: AHashSet<&str> = new.attributes.into_iter().map(|own| &new_text[own]).collect();
    let is_edited = |own: &Range<usize>| {
        let next = replacements.partition_point(|it| it.range.end <= tag.start + own.start);
        replacements.get(next).is_some_and(|it| it.range.start < tag.start + own.end)
    };
    let is_kept = |own: &Range<usize>| {
        found.contains(&old_text[own.clone()]) || bare_equals_len(&old_text[own.end..]).is_some()
    };
    new.ends_in_slash == old.ends_in_slash
        && old.attributes.iter().all(|own| is_edited(own) || is_kept(own))
}

/// The text in `range` after `replacements`, which lie in it.
fn patched(source: &str, range: Range<usize>, replacements: &[Replacement]) -> String {
    let (mut text, mut done) = (String::new(), range.start);
    for replacement in replacements {
        text.extend([&source[done..replacement.range.start], &replacement.text]);
        done = replacement.range.end;
    }
    text + &source[done..range.end]
}
