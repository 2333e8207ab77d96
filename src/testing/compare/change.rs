//! One change as an accept file pins it: what became what, and in what kind of place.
//!
//! A change is one line, such as ``form input[type=text]@type: `text` -> nothing``. It names no page and
//! no position, so the same change on a thousand pages is one line. Users store these lines, so their
//! spelling must not change.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::{NEW, OLD};
use crate::diff::word_changes;
use crate::syntax::prefix_within;
use crate::tree::Node;

/// A string of more bytes than this is pinned by its start and a hash of all of it.
const MAX_QUOTED: usize = 100;
const QUOTED_START: usize = 72;
/// Two values of up to this many bytes are pinned whole, and longer ones by the words that changed.
const SHORT_VALUE: usize = 24;
/// A value that changes in more ways than this is pinned whole.
const MAX_EDITS: usize = 3;
/// How many bytes on each side of an edit of code are pinned with it.
const CODE_AROUND: usize = 24;
/// How many of an element's classes tell what kind of place it is.
const MAX_CLASSES: usize = 4;

/// What stands for the side that lacks an element or an attribute.
pub(super) const NOTHING: &str = "nothing";

/// One of the distinct changes in a [`Group`](super::Group), with the first place that shows it.
///
/// It serializes as `{change, pages, page, side, place, line}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub(super) text: Arc<str>,
    pub(super) pages: usize,
    pub(super) page: String,
    /// The output that `place` and `line` are in: `old` or `new`.
    pub(super) side: Option<String>,
    pub(super) place: Option<String>,
    pub(super) line: Option<usize>,
}

impl Change {
    /// The kind of place, and what became what there, as an accept file has it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many pages show it.
    pub fn pages(&self) -> usize {
        self.pages
    }

    /// The first of those pages, in the order of names.
    pub fn page(&self) -> &str {
        &self.page
    }

    /// Where that page shows it, as a selector such as `main > ul > li:nth-child(3)`. It is one in the
    /// new output, or for what is only in the old one, in that.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// The line of that place, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn absorb(&mut self, other: Change) {
        let pages = self.pages + other.pages;
        if (&other.page, other.line, &other.place) < (&self.page, self.line, &self.place) {
            *self = other;
        }
        self.pages = pages;
    }
}

/// A hash of 48 bits, which is the same on every machine and survives JSON.
pub(super) fn fingerprint(bytes: impl AsRef<[u8]>) -> u64 {
    XxHash64::oneshot(0, bytes.as_ref()) >> 16
}

/// `text` between backticks, on one line of bounded length in which every character can be seen.
pub(crate) fn quote(text: &str) -> String {
    match text.len() > MAX_QUOTED {
        true => {
            format!("`{}…#{:012x}`", escape(prefix_within(text, QUOTED_START)), fingerprint(text))
        }
        false => format!("`{}`", escape(text)),
    }
}

/// `text` with no backtick, and with no `*`, which is a wildcard in an accept file.
pub(super) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let is_unseen = matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
            || matches!(c, '\u{2060}'..='\u{206F}' | '\u{FEFF}');
        match c {
            '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if is_unseen
                || c.is_control()
                || (c.is_whitespace() && c != ' ')
                || "`*".contains(c) =>
            {
                out.extend(c.escape_unicode());
            }
            _ => out.push(c),
        }
    }
    out
}

/// What became what in a value or in code. All of it is one change, so that accepting a swap of two
/// words does not accept the loss of one.
///
/// In code the place of an edit decides what it does: a lost line break may end a statement, or put
/// the next line into a comment. So there all but padding and indentation has the code around it.
pub(super) fn value_edits(texts: [&str; 2], is_code: bool) -> String {
    let whole = || format!("{} -> {}", quote(texts[OLD]), quote(texts[NEW]));
    if texts.iter().all(|text| text.len() <= SHORT_VALUE) {
        return whole();
    }
    let (mut edits, mut done) = (BTreeSet::new(), 0);
    for change in word_changes(texts[OLD], texts[NEW]) {
        let (old, new) = (&texts[OLD][change.old_range()], &texts[NEW][change.new_range()]);
        // The word before tells `"price": 10` from `"count": 10`.
        let before = &texts[OLD][done..change.old_range().start];
        let word = before.trim_end_matches(|c: char| !c.is_alphanumeric());
        let start = word.trim_end_matches(char::is_alphanumeric).len();
        let is_spacing = old.trim_ascii().is_empty() && new.trim_ascii().is_empty();
        // Spacing has only the mark before it, so that one change serves for every `, ` in a list.
        let mark = before.char_indices().last().filter(|(_, c)| !c.is_alphanumeric());
        let mut context =
            &before[if is_spacing { mark.map_or(before.len(), |(at, _)| at) } else { start }..];
        let (earlier, later) =
            (&texts[OLD][..change.old_range().start], &texts[OLD][change.old_range().end..]);
        let is_layout = is_spacing
            && (earlier.is_empty()
                || later.is_empty()
                || (old.contains('\n') && new.contains('\n')));
        let mut next = "";
        if is_code && !is_layout {
            let starts = earlier.char_indices().rev().take(CODE_AROUND).last();
            context = &earlier[starts.map_or(0, |(at, _)| at)..];
            next = prefix_within(later, CODE_AROUND);
        }
        // Padding at an end is not a line break in the middle, which may end a comment.
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let (head, tail) = (dots(earlier.len() > context.len()), dots(later.len() > next.len()));
        let [old, new] = [old, new].map(|text| quote(&[head, context, text, next, tail].concat()));
        edits.insert(format!("{old} -> {new}"));
        done = change.old_range().end;
        if edits.len() > MAX_EDITS {
            return whole();
        }
    }
    Vec::from_iter(edits).join(", ")
}

/// What kind of place `element` is: its name, what it is for, and its classes, as in
/// `input[type=password].wide`. Classes with digits tend to name one page, and are left out.
pub(super) fn kind_of(element: &Node) -> String {
    let name = element.name().unwrap_or_default();
    let mut kind = name.to_owned();
    let purposes: &[&str] = match name {
        "meta" => &["name", "property", "http-equiv", "itemprop"],
        "link" => &["rel"],
        "button" | "input" | "script" => &["type"],
        _ => &[],
    };
    for &purpose in purposes {
        if let Some(value) = element.attribute(purpose) {
            let _ = write!(kind, "[{purpose}={}]", prefix_within(value, QUOTED_START));
        }
    }
    let classes = prefix_within(element.attribute("class").unwrap_or_default(), 4 * MAX_QUOTED);
    let classes = classes.split_ascii_whitespace().filter(|own| !own.contains(char::is_numeric));
    for class in BTreeSet::from_iter(classes).into_iter().take(MAX_CLASSES) {
        kind.extend([".", class]);
    }
    escape(&kind)
}

/// What an example must go on showing as it shrinks, beside its group's key: for a change to white
/// space alone, which characters go and which come. So a tab that became spaces stays one.
pub(super) fn manner_of(texts: [&str; 2]) -> String {
    let solid = texts.map(|text| text.chars().filter(|c| !c.is_ascii_whitespace()));
    let [old, new] = solid;
    if !old.eq(new) {
        return String::new();
    }
    let trend =
        |space: char| texts[OLD].matches(space).count().cmp(&texts[NEW].matches(space).count());
    format!("{:?}", [' ', '\t', '\n'].map(trend))
}
