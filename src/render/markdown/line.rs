//! Spelling the content of one paragraph, heading or cell, once all of it is known.

use super::escape::{self, Edges};
use super::inline::Style;
use super::target::Target;
use super::{code, emphasis};
use crate::syntax::collapse_runs;

/// The kind of block that a line is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    Paragraph,
    Heading,
    Cell,
}

/// Something that lies between two stretches of text.
#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    /// The start of a style, with the index of its `Close`.
    Open {
        style: Style,
        close: usize,
        as_html: bool,
    },
    /// The end of a style, with the index of its `Open`.
    Close {
        open: usize,
    },
    Break,
    Image {
        alt: &'a str,
        target: usize,
    },
}

#[derive(Default)]
pub(super) struct Line<'a> {
    /// With its whitespace collapsed, and not yet escaped.
    pub(super) text: String,
    /// In order, each with its offset in the text.
    pub(super) marks: Vec<(usize, Mark<'a>)>,
    pub(super) targets: Vec<Target<'a>>,
}

impl<'a> Line<'a> {
    #[inline]
    pub(super) fn mark(&mut self, mark: Mark<'a>) {
        self.marks.push((self.text.len(), mark));
    }

    /// Ends the style that the mark at `open` began.
    pub(super) fn close(&mut self, open: usize) {
        let index = self.marks.len();
        if let (_, Mark::Open { close, .. }) = &mut self.marks[open] {
            *close = index;
        }
        self.mark(Mark::Close { open });
    }

    /// Appends the line to `out`, and empties it of text and marks.
    pub(super) fn flush(&mut self, out: &mut String, kind: LineKind) {
        emphasis::choose_spellings(self);
        let mut copied = 0;
        let mut starts_line = kind == LineKind::Paragraph;
        let mut marks = self.marks.iter().enumerate();
        while let Some((index, &(at, mark))) = marks.next() {
            let before_link = matches!(mark, Mark::Open { style: Style::Link(_), .. });
            let before_markup = !self.ends_bare_url(index);
            let edges = Edges { starts_line, before_link, before_markup, ends_heading: false };
            escape::push_text(out, &self.text[copied..at], kind, edges);
            (copied, starts_line) = (at, false);
            match mark {
                Mark::Open { style: Style::Code, close, .. } => {
                    copied = self.marks[close].0;
                    code::write_span(out, &self.text[at..copied], kind);
                    marks.next();
                }
                Mark::Open { style, as_html, .. } => self.write_edge(out, style, as_html, None),
                Mark::Close { open } => {
                    if let (_, Mark::Open { style, as_html, .. }) = self.marks[open] {
                        self.write_edge(out, style, as_html, Some(kind));
                    }
                }
                Mark::Break if kind == LineKind::Paragraph => {
                    out.push_str("\\\n");
                    starts_line = true;
                }
                Mark::Break => out.push_str("<br>"),
                Mark::Image { alt, target } => {
                    out.push_str("![");
                    let edges = Edges { before_markup: true, ..Edges::default() };
                    escape::push_text(out, &collapse_runs(alt), kind, edges);
                    self.targets[target].write(out, kind);
                }
            }
        }
        let ends_heading = kind == LineKind::Heading;
        let edges = Edges { starts_line, ends_heading, ..Edges::default() };
        escape::push_text(out, &self.text[copied..], kind, edges);
        self.text.clear();
        self.marks.clear();
    }

    /// Whether a bare URL may stand right before the mark at `index`: readers link nothing in the
    /// text of a link, and leave the asterisks at the end of a word out of a URL.
    fn ends_bare_url(&self, index: usize) -> bool {
        let (at, Mark::Close { open }) = self.marks[index] else { return false };
        let ends_word = matches!(self.text.as_bytes().get(at), None | Some(b' '))
            && self.marks.get(index + 1).is_none_or(|&(next, _)| next > at);
        match self.marks[open].1 {
            Mark::Open { style: Style::Link(_), .. } => open + 1 == index,
            Mark::Open { style: Style::Emphasis | Style::Strong, .. } => ends_word,
            _ => false,
        }
    }

    /// Writes the start of `style`, or its end if `closing` says where that is.
    fn write_edge(&self, out: &mut String, style: Style, as_html: bool, closing: Option<LineKind>) {
        let (delimiter, name) = match (style, closing) {
            (Style::Link(target), Some(kind)) => return self.targets[target].write(out, kind),
            (Style::Link(_), None) => return out.push('['),
            (Style::Emphasis, _) => (Some("*"), "em"),
            (Style::Strong, _) => (Some("**"), "strong"),
            (Style::Strike, _) => (Some("~~"), "del"),
            (Style::Code, _) => (None, "code"),
            (Style::Html(tag), _) => (None, tag.as_str()),
        };
        match delimiter.filter(|_| !as_html) {
            Some(delimiter) => out.push_str(delimiter),
            None => out.extend([if closing.is_some() { "</" } else { "<" }, name, ">"]),
        }
    }
}
