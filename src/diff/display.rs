//! A change as one line of text. Control characters are escaped, so a page cannot drive a terminal.

use std::fmt::{self, Display, Formatter, Write};

use super::change::{Edit, text_of};
use super::{Change, Diff, NEW, OLD};
use crate::render::Syntax;
use crate::syntax::{common_ends, prefix_within};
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
        let side = if self.entry.places[NEW].is_some() { NEW } else { OLD };
        let path = self.show_path(side, whole);
        let line = match &self.entry.edit {
            Edit::Subtree(node) => {
                let syntax = Syntax::to_the_letter(self.diff.sides[side].dialect);
                format!("{} {path}: {}", ["remove", "insert"][side], subtree(node, syntax, whole))
            }
            Edit::Move { name, count } => {
                let what =
                    if name.starts_with('#') { name.to_string() } else { format!("<{name}>") };
                let others =
                    if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
                format!("move {} to {path}: {what}{others}", self.show_path(OLD, whole))
            }
            Edit::Text(nodes) => {
                let [old, new] = contrast(nodes.each_ref().map(text_of), whole);
                let kind = if nodes[OLD].is_text() { "text" } else { "comment" };
                format!("{kind} {path}: {old} -> {new}")
            }
            Edit::Attribute { element, states } => {
                let states = states.each_ref().map(|state| state.as_ref().map(|(_, state)| state));
                format!("attribute {path} <{element}>: {}", attribute(states, whole))
            }
            Edit::Rename([old, new]) => format!("rename {path}: <{old}> -> <{new}>"),
        };
        let mut written = 0;
        for (at, control) in line.match_indices(char::is_control) {
            write!(f, "{}{}", &line[written..at], control.escape_debug())?;
            written = at + control.len();
        }
        f.write_str(&line[written..])
    }
}

impl Change<'_> {
    fn show_path(&self, side: usize, whole: bool) -> String {
        let places = &self.diff.sides[side].places;
        let most = if whole { usize::MAX } else { STEPS + 1 };
        let indexes = places.tail(self.entry.places[side].unwrap_or_default(), most);
        match indexes.len() == most {
            true => format!("…{}", Path::from(&indexes[1..])),
            false => Path::from(indexes).to_string(),
        }
    }
}

fn subtree(root: &Node, syntax: Syntax, whole: bool) -> String {
    if let Some(text) = root.as_text() {
        return quote(text, whole);
    }
    let mut markup = String::new();
    for edge in Traverse::uncapped(root) {
        match edge {
            Edge::Open(node) if node.is_element() => syntax.write_start_tag(&mut markup, node),
            Edge::Open(node) => syntax.write_leaf(&mut markup, node),
            Edge::Close(node) => syntax.write_end_tag(&mut markup, node),
        }
        if !whole && markup.len() > WIDTH {
            return format!("{}…", prefix_within(&markup, WIDTH));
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
            let [before, after] = contrast(values, whole);
            format!("{} -> {}", spelled(old, before), spelled(new, after))
        }
        [Some(old), None] => format!("remove {}", spelled(old, quote(values[OLD], whole))),
        [None, Some(new)] => format!("add {}", spelled(new, quote(values[NEW], whole))),
        [None, None] => String::new(),
    }
}

fn quote(text: &str, whole: bool) -> String {
    excerpt(text, 0, if whole { text.len() } else { WIDTH })
}

/// Quotes two texts, and of long ones only the part around their difference.
fn contrast(texts: [&str; 2], whole: bool) -> [String; 2] {
    if whole || texts.iter().all(|text| text.len() <= WIDTH) {
        return texts.map(|text| quote(text, true));
    }
    let (head, tail) = common_ends(texts[OLD], texts[NEW]);
    let start = head.saturating_sub(CONTEXT);
    texts.map(|text| excerpt(text, start, (text.len() - tail + CONTEXT).min(head + WIDTH)))
}

fn excerpt(text: &str, start: usize, end: usize) -> String {
    let [start, end] = [start, end].map(|offset| prefix_within(text, offset).len());
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{:?}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}
