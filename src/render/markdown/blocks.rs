//! Quotes, lists and footnotes: the prefix of each line, and the blank lines between blocks.
//!
//! A container writes nothing until a block is written in it, so empty ones vanish.

use std::fmt::Write;
use std::iter::repeat_n;

use crate::render::conventions::numbering::{MAX_NUMBER, Marker, Numbering};
use crate::syntax::Tag;
use crate::syntax::url::passes_floor;
use crate::tree::Node;

/// How many quotes and lists nest. Each lengthens every line in it, so without a limit the output
/// would be quadratic.
const MAX_NESTING: usize = 16;

#[derive(Default)]
pub(super) struct Blocks {
    out: String,
    open: Vec<Container>,
    /// What continues the containers that have begun.
    prefix: String,
    /// The marker of a list that has just ended. A list that follows with the same one would join it.
    ended_marker: Option<char>,
    /// Whether a `p` began or ended since the last block, which sets items apart by a blank line.
    loose: bool,
}

struct Container {
    /// `None` for a quote or a footnote.
    list: Option<List>,
    /// The number of a footnote.
    note: Option<usize>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// A list before its first item.
    Idle,
    /// A quote or an item whose first line is still to be written.
    Due,
    /// One that has added this many bytes to the prefix.
    Begun(usize),
}

#[derive(Default)]
struct List {
    /// `None` for a `ul`.
    numbering: Option<Numbering>,
    /// What follows the current item's marker: a label such as `iv. `, a task's box, or both.
    label: String,
    /// The next item's number; `None` for bullets.
    number: Option<u32>,
    /// The bullet, or what follows the number. Chosen when the first item is written.
    marker: Option<char>,
    /// Whether an `li` is open. What lies between items belongs to the one before.
    in_item: bool,
    /// Whether this stands for an `li` outside any list, which should join its neighbours.
    is_stray: bool,
    /// The empty items since the last one written, which keep their numbers from the next.
    empty_items: usize,
}

impl List {
    /// Goes on at `number` as a new list, and returns the marker of the old one. Readers take only
    /// a list's first number, and count up from there.
    fn restart(&mut self, number: Option<u32>) -> Option<char> {
        (self.number, self.empty_items) = (number, 0);
        self.marker.take()
    }

    fn write_marker(&mut self, out: &mut String) {
        if let Some(number) = self.number {
            _ = write!(out, "{number}");
        }
        out.extend(self.marker);
        self.number = self.number.map(|number| MAX_NUMBER.min(number + 1));
    }
}

impl Blocks {
    /// Opens a quote, unless that would pass the limit.
    pub(super) fn open_quote(&mut self) -> bool {
        self.push(None, State::Due)
    }

    /// Opens a list that is numbered or has bullets, unless that would pass the limit.
    pub(super) fn open_list(&mut self, numbering: Option<Numbering>) -> bool {
        self.push(Some(List { numbering, ..List::default() }), State::Idle)
    }

    /// Begins the next item, if the innermost container is a list that can take one.
    pub(super) fn open_item(&mut self, item: &Node) -> bool {
        let is_full = self.open.len() == MAX_NESTING;
        let Some(Container { list: Some(list), state, .. }) = self.open.last_mut() else {
            return false;
        };
        if list.in_item && !is_full {
            return false;
        }
        list.in_item = true;
        match std::mem::replace(state, State::Due) {
            State::Idle => {}
            State::Due => list.empty_items += usize::from(list.number.is_some()),
            State::Begun(width) => self.prefix.truncate(self.prefix.len() - width),
        }
        let number;
        (number, list.label) = match list.numbering.as_mut().map(|numbering| numbering.count(item))
        {
            Some(Marker::Number(number)) => (Some(number), String::new()),
            Some(Marker::Label(label)) => (None, label),
            None => (None, String::new()),
        };
        let empty_items = u32::try_from(list.empty_items).unwrap_or(MAX_NUMBER);
        let expected = list.number.map(|next| MAX_NUMBER.min(next.saturating_add(empty_items)));
        if list.marker.is_none() || number != expected {
            self.ended_marker = list.restart(number).or(self.ended_marker);
        }
        true
    }

    /// Whether the innermost container is an item in which nothing has been written.
    #[inline]
    pub(super) fn is_at_item_start(&self) -> bool {
        self.open.last().is_some_and(|open| open.list.is_some() && open.state == State::Due)
    }

    /// Gives the current item a checkbox, unless it has one.
    pub(super) fn make_task(&mut self, is_done: bool) -> bool {
        let list = self.open.last_mut().and_then(|open| open.list.as_mut());
        let Some(list) = list.filter(|list| !list.label.starts_with('[')) else { return false };
        list.label.insert_str(0, if is_done { "[x] " } else { "[ ] " });
        true
    }

    /// Opens a footnote, unless that would pass the limit. If it is an item, it leaves its list.
    pub(super) fn open_note(&mut self, number: usize, note: &Node) -> bool {
        if self.open.len() == MAX_NESTING {
            return false;
        }
        if note.tag() == Tag::Li
            && self.open_item(note)
            && let Some(Container { list: Some(list), state, .. }) = self.open.last_mut()
        {
            list.restart(None);
            (list.in_item, *state) = (false, State::Idle);
        }
        self.open.push(Container { list: None, note: Some(number), state: State::Due });
        true
    }

    /// Opens a list of one item, unless that would pass the limit.
    pub(super) fn open_stray_item(&mut self) -> bool {
        let list = List { in_item: true, is_stray: true, ..List::default() };
        self.push(Some(list), State::Due)
    }

    pub(super) fn close_item(&mut self) {
        if let Some(Container { list: Some(list), .. }) = self.open.last_mut() {
            list.in_item = false;
        }
    }

    /// Closes the innermost quote or list.
    pub(super) fn close(&mut self) {
        let Some(Container { list, state, .. }) = self.open.pop() else { return };
        if let State::Begun(width) = state {
            self.prefix.truncate(self.prefix.len() - width);
            self.ended_marker = None;
        }
        self.ended_marker = list.and_then(|list| list.marker).or(self.ended_marker);
    }

    pub(super) fn loosen(&mut self) {
        self.loose = true;
    }

    pub(super) fn rule(&mut self) {
        // After a bullet, dashes would make the whole line a rule.
        self.write_block(if self.open.is_empty() { "---" } else { "***" });
    }

    pub(super) fn write_paragraph(&mut self, paragraph: &str) {
        self.write(paragraph, true);
    }

    /// Writes a heading, a table, code or a rule.
    pub(super) fn write_block(&mut self, block: &str) {
        self.write(block, false);
    }

    /// Writes a block, whose lines are separated by line feeds.
    fn write(&mut self, block: &str, is_paragraph: bool) {
        if !self.out.is_empty() && !self.follows_tightly() {
            self.out.extend([self.prefix.trim_ascii_end(), "\n"]);
        }
        self.out.push_str(&self.prefix);
        self.begin_containers(is_paragraph.then_some(block));
        for (at, line) in block.split('\n').enumerate() {
            if at > 0 {
                let prefix =
                    if line.is_empty() { self.prefix.trim_ascii_end() } else { &self.prefix };
                self.out.push_str(prefix);
            }
            self.out.extend([line, "\n"]);
        }
        self.loose = false;
        self.ended_marker = None;
    }

    pub(super) fn finish(self) -> String {
        self.out
    }

    fn push(&mut self, list: Option<List>, state: State) -> bool {
        let fits = self.open.len() < MAX_NESTING;
        if fits {
            self.open.push(Container { list, note: None, state });
        }
        fits
    }

    /// Whether the next block starts an item that needs no blank line before it.
    fn follows_tightly(&self) -> bool {
        let Some(due) = self.open.iter().position(|open| open.state == State::Due) else {
            return false;
        };
        let Some(list) = self.open[due].list.as_ref().filter(|_| !self.loose) else { return false };
        let parent = self.open[..due].iter().rfind(|open| open.state != State::Idle);
        // Only a list that starts at 1 may interrupt a paragraph.
        let interrupts = matches!(list.number, None | Some(1));
        list.marker.is_some()
            || (list.is_stray && self.ended_marker == Some('-'))
            || (interrupts && parent.is_some_and(|parent| parent.list.is_some()))
    }

    /// Writes the markers of the containers whose first line this is. A label can share that line
    /// only with a `paragraph` that lies directly in its container.
    fn begin_containers(&mut self, paragraph: Option<&str>) {
        let innermost = self.open.iter().rposition(|open| open.state == State::Due);
        let containers = self.open.iter_mut().enumerate();
        for (at, container) in containers.filter(|(_, open)| open.state == State::Due) {
            let (mut start, outer_width) = (self.out.len(), self.prefix.len());
            let paragraph = paragraph.filter(|_| Some(at) == innermost);
            let mut label = String::new();
            let ended = self.ended_marker.take();
            if let Some(list) = &mut container.list {
                let [usual, other] = if list.number.is_some() { ['.', ')'] } else { ['-', '+'] };
                let is_taken = ended == Some(usual) && !list.is_stray;
                list.marker.get_or_insert(if is_taken { other } else { usual });
                for _ in 0..std::mem::take(&mut list.empty_items) {
                    list.write_marker(&mut self.out);
                    self.out.extend(["\n", &self.prefix]);
                    start = self.out.len();
                }
                list.write_marker(&mut self.out);
                self.out.push(' ');
                self.prefix.extend(repeat_n(' ', self.out.len() - start));
                label = std::mem::take(&mut list.label);
            } else if let Some(number) = container.note {
                label = format!("[^{number}]: ");
                label.push_str(if paragraph.is_some_and(starts_with_unsafe_url) {
                    "<u></u>"
                } else {
                    ""
                });
                self.prefix.push_str("    ");
            } else {
                self.out.push_str("> ");
                self.prefix.push_str("> ");
            }
            if paragraph.is_some() || label.is_empty() {
                self.out.push_str(&label);
            } else {
                let blank_line = self.prefix.trim_ascii_end();
                self.out.extend([label.trim_ascii_end(), "\n", blank_line, "\n", &self.prefix]);
            }
            container.state = State::Begun(self.prefix.len() - outer_width);
        }
    }
}

/// To a reader without footnotes, `[^1]: word` defines a link to `word`, which must then pass the
/// floor. An empty tag in front keeps it from being a definition.
fn starts_with_unsafe_url(paragraph: &str) -> bool {
    let word = paragraph.split_ascii_whitespace().next().unwrap_or_default();
    let unescaped = word.replace("\\\\", "/").replace('\\', "");
    !passes_floor(unescaped.trim_start_matches(char::is_control))
}
