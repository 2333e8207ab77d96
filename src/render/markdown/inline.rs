//! Gathering the content of one paragraph, heading or cell.
//!
//! Styles and whitespace are put off until content follows. So a style is never empty, never begins
//! or ends with whitespace, and begins again in each block that its element spans.

use super::line::{Line, LineKind, Mark};
use super::target::Target;
use crate::render::conventions::formula::Formula;
use crate::syntax::{Tag, is_blank, words};

/// How many styles may be open before `sub` and `sup` stop nesting. No other style nests in itself.
const MAX_STYLES: usize = 8;

/// How many times one link is written, when it spans blocks. Each time repeats its URL.
const MAX_LINK_REPEATS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Emphasis,
    Strong,
    Strike,
    /// Always innermost, because a code span holds nothing but text.
    Code,
    /// The link with this index among the line's targets.
    Link(usize),
    /// An element that Markdown has no syntax for.
    Html(Tag),
}

/// Whitespace that is written only if more content follows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum PendingSpace {
    #[default]
    None,
    Space(char),
    Break,
}

#[derive(Default)]
pub(super) struct Inline<'a> {
    line: Line<'a>,
    /// The styles of the open elements.
    wanted: Vec<Style>,
    /// The styles that are open in the line, each with the index of its mark.
    written: Vec<(Style, usize)>,
    pending_space: PendingSpace,
    link_repeats: usize,
    /// Whether the line has text that is not bold.
    has_plain_text: bool,
}

impl<'a> Inline<'a> {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.line.text.is_empty() && self.line.marks.is_empty()
    }

    /// Whether the last thing was a line break.
    pub(super) fn ends_line(&self) -> bool {
        self.pending_space == PendingSpace::Break
    }

    #[inline]
    pub(super) fn is_in(&self, style: Style) -> bool {
        self.wanted.contains(&style)
    }

    #[inline]
    pub(super) fn is_raised(&self) -> bool {
        self.is_in(Style::Html(Tag::Sup))
    }

    /// Whether all the text so far is bold, and there is some.
    pub(super) fn is_all_strong(&self) -> bool {
        !self.line.text.is_empty() && !self.has_plain_text
    }

    /// The style of a new link. Links cannot nest, so this ends an open one, as in a browser.
    pub(super) fn link(&mut self, target: Target<'a>) -> Style {
        self.wanted.retain(|style| !matches!(style, Style::Link(_)));
        self.link_repeats = 0;
        self.line.targets.push(target);
        Style::Link(self.line.targets.len() - 1)
    }

    /// Begins `style`, unless it would add nothing to those that are open.
    pub(super) fn begin(&mut self, style: Style) -> bool {
        let nests = matches!(style, Style::Html(Tag::Sub | Tag::Sup));
        let adds = !self.wanted.contains(&style) || (nests && self.wanted.len() < MAX_STYLES);
        if adds {
            self.wanted.insert(self.outside_code(), style);
        }
        adds
    }

    pub(super) fn end(&mut self, style: Style) {
        if let Some(at) = self.wanted.iter().rposition(|&open| open == style) {
            self.wanted.remove(at);
        }
    }

    #[inline]
    pub(super) fn text(&mut self, text: &str) {
        if self.is_empty() && text.trim_ascii_start().is_empty() {
            return;
        }
        for (blank, phrase) in words::phrases(text) {
            if !blank.is_empty() {
                self.space(blank);
            }
            if !phrase.is_empty() {
                self.catch_up(true);
                self.has_plain_text = self.has_plain_text || !self.is_in(Style::Strong);
                self.line.text.push_str(phrase);
            }
        }
    }

    pub(super) fn line_break(&mut self) {
        if !self.is_empty() {
            self.close_down_to(self.agreed().min(self.outside_code()));
            self.pending_space = PendingSpace::Break;
        }
    }

    /// Adds an image, unless it has neither a URL that may be kept nor a description.
    pub(super) fn image(&mut self, target: Option<Target<'a>>, alt: &'a str) {
        let alt = alt.trim_matches(is_blank);
        let blank = || (!alt.is_empty()).then(Target::default);
        if let Some(target) = target.or_else(blank) {
            self.catch_up(false);
            self.line.targets.push(target);
            self.line.mark(Mark::Image { alt, target: self.line.targets.len() - 1 });
        }
    }

    pub(super) fn formula(&mut self, formula: Formula) {
        if !formula.tex.is_empty() {
            self.catch_up(false);
            self.line.formulas.push(formula);
            self.line.mark(Mark::Formula(self.line.formulas.len() - 1));
        }
    }

    /// Adds `[^number]`, which readers raise themselves, and so goes outside any `sup`.
    pub(super) fn footnote_reference(&mut self, number: usize) {
        let wanted = self.wanted.clone();
        self.wanted.retain(|&style| style != Style::Html(Tag::Sup));
        self.catch_up(false);
        self.line.mark(Mark::FootnoteReference(number));
        self.wanted = wanted;
    }

    /// Appends what has been gathered to `out`, and starts afresh.
    pub(super) fn flush(&mut self, out: &mut String, kind: LineKind) {
        self.close_down_to(0);
        self.line.flush(out, kind);
        self.has_plain_text = false;
        self.pending_space = PendingSpace::None;
        if !self.wanted.iter().any(|style| matches!(style, Style::Link(_))) {
            self.line.targets.clear();
        }
    }

    fn space(&mut self, blank: &str) {
        if self.is_empty() {
            return;
        }
        self.close_down_to(self.agreed());
        self.pending_space = match (self.pending_space, blank) {
            (PendingSpace::Break, _) => PendingSpace::Break,
            // On their own between words, these were chosen for how they look.
            (PendingSpace::None, "\u{A0}") => PendingSpace::Space('\u{A0}'),
            (PendingSpace::None, "\u{202F}") => PendingSpace::Space('\u{202F}'),
            (PendingSpace::None, "\u{3000}") => PendingSpace::Space('\u{3000}'),
            _ => PendingSpace::Space(' '),
        };
    }

    /// Writes what was put off, so that text or an image can follow.
    #[inline]
    fn catch_up(&mut self, for_text: bool) {
        let styles = |this: &Self| if for_text { this.wanted.len() } else { this.outside_code() };
        self.close_down_to(self.agreed().min(styles(self)));
        match std::mem::take(&mut self.pending_space) {
            PendingSpace::None => {}
            PendingSpace::Space(space) => self.line.text.push(space),
            PendingSpace::Break => self.line.mark(Mark::Break),
        }
        for &style in &self.wanted[self.written.len()..styles(self)] {
            self.link_repeats += usize::from(matches!(style, Style::Link(_)));
            self.written.push((style, self.line.marks.len()));
            self.line.mark(Mark::Open { style, close: 0, as_html: false });
        }
    }

    #[inline]
    fn close_down_to(&mut self, styles: usize) {
        while self.written.len() > styles
            && let Some((style, open)) = self.written.pop()
        {
            self.line.close(open);
            if self.link_repeats >= MAX_LINK_REPEATS && matches!(style, Style::Link(_)) {
                self.end(style);
            }
        }
    }

    /// How many of the written styles are still wanted.
    #[inline]
    fn agreed(&self) -> usize {
        self.written.iter().zip(&self.wanted).take_while(|((a, _), b)| a == *b).count()
    }

    /// How many of the wanted styles lie outside a code span.
    fn outside_code(&self) -> usize {
        self.wanted.len() - usize::from(self.wanted.last() == Some(&Style::Code))
    }
}
