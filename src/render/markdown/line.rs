//! Spelling the content of one paragraph, heading or cell, once all of it is known.

use super::escape::{self, Edges};
use super::inline::Style;
use super::target::Target;
use super::{code, emphasis};
use crate::syntax::collapse_runs;

/// The kind of block that a line is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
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
    pub(super) fn flush(&mut self, out: &mut String, place: Place) {
        emphasis::choose_spellings(self);
        let mut copied = 0;
        let mut starts_line = place == Place::Paragraph;
        let mut marks = self.marks.iter();
        while let Some(&(at, mark)) = marks.next() {
            let before_link = matches!(mark, Mark::Open { style: Style::Link(_), .. });
            let edges = Edges { starts_line, before_link, ends_heading: false };
            escape::push_text(out, &self.text[copied..at], place, edges);
            (copied, starts_line) = (at, false);
            match mark {
                Mark::Open { style: Style::Code, close, .. } => {
                    copied = self.marks[close].0;
                    code::write_span(out, &self.text[at..copied], place);
                    marks.next();
                }
                Mark::Open { style, as_html, .. } => self.write_edge(out, style, as_html, None),
                Mark::Close { open } => {
                    if let (_, Mark::Open { style, as_html, .. }) = self.marks[open] {
                        self.write_edge(out, style, as_html, Some(place));
                    }
                }
                Mark::Break if place == Place::Paragraph => {
                    out.push_str("\\\n");
                    starts_line = true;
                }
                Mark::Break => out.push_str("<br>"),
                Mark::Image { alt, target } => {
                    out.push_str("![");
                    escape::push_text(out, &collapse_runs(alt), place, Edges::default());
                    self.targets[target].write(out, place);
                }
            }
        }
        let ends_heading = place == Place::Heading;
        let edges = Edges { starts_line, before_link: false, ends_heading };
        escape::push_text(out, &self.text[copied..], place, edges);
        self.text.clear();
        self.marks.clear();
    }

    /// Writes the start of `style`, or its end if `closing` says where that is.
    fn write_edge(&self, out: &mut String, style: Style, as_html: bool, closing: Option<Place>) {
        let (delimiter, name) = match (style, closing) {
            (Style::Link(target), Some(place)) => return self.targets[target].write(out, place),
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
