//! `Display` for a diff and its changes, one line each; a review's lines are built from the same parts.
//!
//! Control characters are escaped, so a page cannot drive a terminal.

use std::fmt::{self, Display, Formatter, Write};

use super::change::{Edit, text_of};
use super::{Change, Diff, NEW, OLD, WordChange, word_changes};
use crate::render::MarkupRules;
use crate::syntax::{common_ends, prefix_within, shortened};
use crate::tree::{AttributeBuf, Edge, Node, Path, Traverse};

/// About how many bytes of a subtree or a text are shown, unless the format is `{:#}`.
const WIDTH: usize = 80;

/// About how many unchanged bytes are shown on each side of a change in a long text.
const CONTEXT: usize = 24;

/// The most indexes of a path that are shown.
const STEPS: usize = 32;

/// Writes each change on a line of its own.
impl Display for Diff {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.changes()
            .try_for_each(|change| Display::fmt(&change, f).and_then(|()| f.write_char('\n')))
    }
}

/// Writes one line, with the new path where there is one. `{:#}` does not shorten anything.
impl Display for Change<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let whole = f.alternate();
        let (verb, rest) = self.describe(whole);
        let mut path = self.show_path(self.side(), whole);
        if let Edit::Move { .. } = self.entry.edit {
            path = format!("{} to {path}", self.show_path(OLD, whole));
        }
        escape_controls(&format!("{verb} {path}{rest}"), f)
    }
}

pub(super) fn escape_controls(line: &str, f: &mut Formatter<'_>) -> fmt::Result {
    let mut written = 0;
    for (at, control) in line.match_indices(char::is_control) {
        write!(f, "{}{}", &line[written..at], control.escape_debug())?;
        written = at + control.len();
    }
    f.write_str(&line[written..])
}

impl Change<'_> {
    /// The path that its line shows.
    pub(super) fn shown_path(&self) -> String {
        self.show_path(self.side(), false)
    }

    /// What it does, with no word of where. Of an attribute's value it has only the changed words.
    pub(super) fn summary(&self) -> String {
        if let Edit::Attribute { states: [Some((_, old)), Some((_, new))], .. } = &self.entry.edit
            && let (Some(before), Some(after)) = (old.value(), new.value())
            && before != after
        {
            let changes = word_changes(before, after).into_iter();
            let words = changes.map(|change| {
                format!("{:?} -> {:?}", &before[change.old_range()], &after[change.new_range()])
            });
            return format!("attribute {}: {}", old.name(), Vec::from_iter(words).join(", "));
        }
        let (verb, rest) = self.describe(true);
        format!("{verb}{rest}")
    }

    /// The new side, unless this is a removal.
    fn side(&self) -> usize {
        if self.entry.places[NEW].is_some() { NEW } else { OLD }
    }

    /// What comes before the path in its line, and what comes after.
    fn describe(&self, whole: bool) -> (&'static str, String) {
        match &self.entry.edit {
            Edit::Subtree(node) => {
                let rules = MarkupRules::to_the_letter(self.diff.sides[self.side()].dialect);
                (["remove", "insert"][self.side()], format!(": {}", subtree(node, rules, whole)))
            }
            Edit::Move { name, count } => {
                let what =
                    if name.starts_with('#') { name.to_string() } else { format!("<{name}>") };
                let others =
                    if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
                ("move", format!(": {what}{others}"))
            }
            Edit::Text(nodes) => {
                let parts = contrast(nodes.each_ref().map(text_of), whole).into_iter();
                let parts = Vec::from_iter(parts.map(|[old, new]| format!("{old} -> {new}")));
                (
                    if nodes[OLD].as_comment().is_some() { "comment" } else { "text" },
                    format!(": {}", parts.join(", ")),
                )
            }
            Edit::Attribute { element, states } => {
                let states = states.each_ref().map(|state| state.as_ref().map(|(_, state)| state));
                ("attribute", format!(" <{element}>: {}", attribute(states, whole)))
            }
            Edit::Rename([old, new]) => ("rename", format!(": <{old}> -> <{new}>")),
        }
    }

    fn show_path(&self, side: usize, whole: bool) -> String {
        if let Some(selectors) = &self.diff.sides[side].selectors
            && let Some(node) = &self.entry.nodes[side]
        {
            return selectors.of(node).into();
        }
        let places = &self.diff.sides[side].paths;
        let most = if whole { usize::MAX } else { STEPS + 1 };
        let indexes = places.tail(self.entry.places[side].unwrap_or_default(), most);
        match indexes.len() == most {
            true => format!("…{}", Path::from(&indexes[1..])),
            false => Path::from(indexes).to_string(),
        }
    }
}

fn subtree(root: &Node, rules: MarkupRules, whole: bool) -> String {
    if let Some(text) = root.as_text() {
        return quote(text, whole);
    }
    let mut markup = String::new();
    for edge in Traverse::uncapped(root) {
        match edge {
            Edge::Open(node) if node.is_element() => rules.write_start_tag(&mut markup, node),
            Edge::Open(node) => rules.write_leaf(&mut markup, node),
            Edge::Close(node) => rules.write_end_tag(&mut markup, node),
        }
        if !whole && markup.len() > WIDTH {
            return shortened(&markup, WIDTH);
        }
    }
    markup
}

fn attribute(states: [Option<&AttributeBuf>; 2], whole: bool) -> String {
    let spelled = |attribute: &AttributeBuf, value: String| match attribute.value() {
        Some(_) => format!("{}={value}", attribute.name()),
        None => attribute.name().to_owned(),
    };
    let values = states.map(|state| state.and_then(AttributeBuf::value).unwrap_or_default());
    match states {
        [Some(old), Some(new)] if old == new => format!("reorder {}", old.name()),
        [Some(old), Some(new)] => {
            let parts = contrast(values, whole).into_iter();
            let parts = parts.map(|[before, after]| {
                format!("{} -> {}", spelled(old, before), spelled(new, after))
            });
            Vec::from_iter(parts).join(", ")
        }
        [Some(old), None] => format!("remove {}", spelled(old, quote(values[OLD], whole))),
        [None, Some(new)] => format!("add {}", spelled(new, quote(values[NEW], whole))),
        [None, None] => String::new(),
    }
}

fn quote(text: &str, whole: bool) -> String {
    excerpt(text, 0, if whole { text.len() } else { WIDTH })
}

/// Quotes two texts, or of long ones the part around each of their differences.
fn contrast(texts: [&str; 2], whole: bool) -> Vec<[String; 2]> {
    if whole || texts[OLD] == texts[NEW] || texts.iter().all(|text| text.len() <= WIDTH) {
        return vec![texts.map(|text| quote(text, whole))];
    }
    contrasts(texts, &word_changes(texts[OLD], texts[NEW]))
}

/// Quotes each of `changes` in both texts, with some of what surrounds it but none of the others.
/// No changed word is left out, however many there are.
pub(super) fn contrasts(texts: [&str; 2], changes: &[WordChange]) -> Vec<[String; 2]> {
    let is_short = texts.iter().all(|text| text.len() <= WIDTH);
    let context = if is_short { WIDTH } else { CONTEXT };
    let quote_change = |(at, change): (usize, &WordChange)| {
        let ranges = change.ranges();
        let (head, tail) =
            common_ends(&texts[OLD][change.old_range()], &texts[NEW][change.new_range()]);
        [OLD, NEW].map(|side| {
            let first = at.checked_sub(1).map_or(0, |before| changes[before].ranges()[side].end);
            let last =
                changes.get(at + 1).map_or(texts[side].len(), |next| next.ranges()[side].start);
            let start = (ranges[side].start + head).saturating_sub(context).max(first);
            excerpt(texts[side], start, (ranges[side].end - tail + context).min(last))
        })
    };
    changes.iter().enumerate().map(quote_change).collect()
}

fn excerpt(text: &str, start: usize, end: usize) -> String {
    let [start, end] = [start, end].map(|offset| prefix_within(text, offset).len());
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{:?}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}
