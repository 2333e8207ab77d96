//! One paragraph, heading or cell as text with marks for its styles, and the writing of that as
//! Markdown. `inline` fills it. It is written only when whole, since how a delimiter or a character
//! is spelled depends on what follows.

use std::ops::Range;

use super::escape::{self, Edges};
use super::inline::Style;
use super::target::Target;
use super::{code, emphasis, tex};
use crate::render::conventions::formula::Formula;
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
    /// The formula with this index among the line's.
    Formula(usize),
    FootnoteReference(usize),
}

#[derive(Default)]
pub(super) struct Line<'a> {
    /// With its whitespace collapsed, and not yet escaped.
    pub(super) text: String,
    /// In order, each with its offset in the text.
    pub(super) marks: Vec<(usize, Mark<'a>)>,
    pub(super) targets: Vec<Target<'a>>,
    pub(super) formulas: Vec<Formula>,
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
        let starts_line = kind == LineKind::Paragraph;
        let mut edges = Edges { starts_line, ..Edges::default() };
        let mut marks = self.marks.iter().enumerate();
        while let Some((index, &(at, mark))) = marks.next() {
            edges.before_link = matches!(
                mark,
                Mark::Open { style: Style::Link(_), .. } | Mark::FootnoteReference(_)
            );
            edges.before_markup = !self.ends_bare_url(index);
            self.write_text(out, copied..at, kind, edges);
            (copied, edges) = (at, Edges::default());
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
                    edges.starts_line = true;
                }
                Mark::Break => out.push_str("<br>"),
                Mark::Formula(formula) => {
                    // Readers end no formula before a digit, and begin none after a `$`.
                    if out.ends_with('$') {
                        out.push(' ');
                    }
                    tex::write(out, &self.formulas[formula], kind);
                    if self.text[at..].starts_with(|c: char| c.is_ascii_digit()) {
                        out.push(' ');
                    }
                }
                Mark::FootnoteReference(number) => {
                    out.push_str(&format!("[^{number}]"));
                    edges.after_bracket = true;
                }
                Mark::Image { alt, target } => {
                    out.push_str("![");
                    let edges = Edges { before_markup: true, ..Edges::default() };
                    escape::push_text(out, &collapse_runs(alt), kind, edges);
                    self.targets[target].write(out, kind);
                }
            }
        }
        edges.ends_heading = kind == LineKind::Heading;
        self.write_text(out, copied..self.text.len(), kind, edges);
        self.text.clear();
        self.marks.clear();
        self.formulas.clear();
    }

    #[inline]
    fn write_text(&self, out: &mut String, range: Range<usize>, kind: LineKind, edges: Edges) {
        let mut text = &self.text[range];
        let mut edges = edges;
        // Beside a formula, a `$` of the text could pair with one of its delimiters.
        while !self.formulas.is_empty()
            && let Some((before, rest)) = text.split_once('$')
        {
            let leading =
                Edges { before_markup: true, before_link: false, ends_heading: false, ..edges };
            escape::push_text(out, before, kind, leading);
            out.push_str("\\$");
            (text, edges) = (rest, Edges { starts_line: false, after_bracket: false, ..edges });
        }
        escape::push_text(out, text, kind, edges);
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
