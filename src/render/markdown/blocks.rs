//! Quotes and lists: the prefix of each line, and the blank lines between blocks.
//!
//! A container writes nothing until a block is written in it, so empty ones vanish.

use std::fmt::Write;
use std::iter::repeat_n;

/// How many quotes and lists nest. Each lengthens every line in it, so without a limit the output
/// would be quadratic.
const MAX_NESTING: usize = 16;

/// The largest number that CommonMark reads as a list marker.
const MAX_NUMBER: u32 = 999_999_999;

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
    /// `None` for a quote.
    list: Option<List>,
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
    fn advance(&mut self) {
        self.number = self.number.map(|number| MAX_NUMBER.min(number + 1));
    }

    fn write_marker(&mut self, out: &mut String) {
        if let Some(number) = self.number {
            _ = write!(out, "{number}");
        }
        out.extend(self.marker);
        self.advance();
    }
}

impl Blocks {
    /// Opens a quote, unless that would pass the limit.
    pub(super) fn open_quote(&mut self) -> bool {
        self.push(None, State::Due)
    }

    /// Opens a list that counts from `start` or has bullets, unless that would pass the limit.
    pub(super) fn open_list(&mut self, start: Option<u32>) -> bool {
        let number = start.map(|start| start.min(MAX_NUMBER));
        self.push(Some(List { number, ..List::default() }), State::Idle)
    }

    /// Begins the next item, if the innermost container is a list that can take one.
    pub(super) fn open_item(&mut self) -> bool {
        let is_full = self.open.len() == MAX_NESTING;
        let Some(Container { list: Some(list), state }) = self.open.last_mut() else {
            return false;
        };
        if list.in_item && !is_full {
            return false;
        }
        list.in_item = true;
        match std::mem::replace(state, State::Due) {
            State::Idle => {}
            State::Due if list.marker.is_none() => list.advance(),
            State::Due => list.empty_items += usize::from(list.number.is_some()),
            State::Begun(width) => self.prefix.truncate(self.prefix.len() - width),
        }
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
        let Some(Container { list, state }) = self.open.pop() else { return };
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
        self.write(if self.open.is_empty() { "---" } else { "***" });
    }

    /// Writes a block, whose lines are separated by line feeds.
    pub(super) fn write(&mut self, block: &str) {
        if !self.out.is_empty() && !self.follows_tightly() {
            self.out.extend([self.prefix.trim_ascii_end(), "\n"]);
        }
        self.out.push_str(&self.prefix);
        self.begin_containers();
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
            self.open.push(Container { list, state });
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

    /// Writes the markers of the containers whose first line this is.
    fn begin_containers(&mut self) {
        for container in self.open.iter_mut().filter(|open| open.state == State::Due) {
            let mut start = self.out.len();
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
            } else {
                self.out.push_str("> ");
                self.prefix.push_str("> ");
            }
            container.state = State::Begun(self.out.len() - start);
        }
    }
}
