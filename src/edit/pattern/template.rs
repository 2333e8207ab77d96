//! [`Template`]: a string of an action or a message, with captures to be filled in.

use std::sync::Arc;

use super::filter::Filters;
use super::found::{Capture, Match, WHOLE};
use super::hole::{Hole, TextPart, holes_in, split};
use super::row::BREAKS;
use super::tokens::{MarkupKind, MarkupToken};
use super::{PatternError, in_some_syntax, tokens};
use crate::syntax::{Syntax, Tag, collapse_space, leading_blanks, shortened, with_replacements};

/// How much of a capture a message quotes, in bytes.
const QUOTED_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(super) text: String,
    pub(super) filters: Arc<Filters>,
    is_tidy_wrapper: bool,
}

#[cfg_attr(not(feature = "recipe"), allow(dead_code))]
impl Template {
    /// Checks that `text` uses only the captures in `names`, and filters that exist.
    pub(crate) fn new(
        text: &str,
        names: &[String],
        filters: &Arc<Filters>,
    ) -> Result<Template, PatternError> {
        for Hole { name, filters: used, at, .. } in holes_in(text) {
            if name != WHOLE && !names.contains(&name) {
                let written = &text[at.clone()];
                let reason =
                    format!("`{written}` is not captured; write `${written}` if it is text");
                return Err(PatternError::new(reason));
            }
            used.iter().try_for_each(|it| filters.check(it)).map_err(PatternError::new)?;
        }
        // To `hole.rs`, `$Wpx` is some program's variable. Here it is more likely a slip.
        let runs_on = |name: &&String| {
            let mut uses = text.split('$').skip(1).filter_map(|rest| rest.strip_prefix(&**name));
            name.len() == 1 && uses.any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
        };
        if let Some(name) = names.iter().find(runs_on) {
            return Err(PatternError::new(format!("write `${{{name}}}` before a small letter")));
        }
        Ok(Template { text: text.into(), filters: filters.clone(), is_tidy_wrapper: false })
    }

    /// This template as markup that takes the place of a match. If it has several lines, it loses the
    /// blank ones around it and the indentation that they share.
    pub(crate) fn into_replacement(mut self) -> Result<Template, PatternError> {
        let text = self.text.replace("\r\n", "\n");
        if text.contains('\n') {
            let first = text.len() - text.trim_ascii_start().len();
            let lines =
                text[text[..first].rfind('\n').map_or(0, |at| at + 1)..].trim_ascii_end().lines();
            let indents =
                lines.clone().filter(|it| !it.trim().is_empty()).map(|it| leading_blanks(it).len());
            let shared = indents.min().unwrap_or(0);
            self.text =
                lines.map(|it| it.get(shared..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
        }
        let checked = in_some_syntax(&self.text, |syntax| {
            tokens::read(&self.text, syntax)?.closed(&self.text).map(drop)
        });
        checked.map_err(|error| PatternError::new(error.reason)).map(|()| self)
    }

    /// A template with no captures, whatever `text` has in it.
    pub(crate) fn literal(text: &str) -> Template {
        let escapes = holes_in(text).map(|hole| (hole.at.start..hole.at.start, "$"));
        Template {
            text: with_replacements(text, escapes),
            filters: Arc::default(),
            is_tidy_wrapper: false,
        }
    }

    /// The text with a word in the place of each capture.
    pub(crate) fn sample(&self) -> String {
        let parts = self.parts().into_iter().map(|part| match part {
            TextPart::Literal(text) => text,
            TextPart::Hole(hole) => format!("x-{}", hole.name.to_lowercase()),
        });
        parts.collect()
    }

    /// Whether it has a tag or a comment, which cannot stand inside a tag.
    pub(crate) fn has_markup(&self, syntax: Option<Syntax>) -> bool {
        let is_markup =
            |it: &MarkupToken| !matches!(it.kind, MarkupKind::Text { .. } | MarkupKind::Code);
        tokens::read(&self.text, syntax).is_ok_and(|tokens| tokens.list.iter().any(is_markup))
    }

    pub(crate) fn has_captures(&self) -> bool {
        holes_in(&self.text).next().is_some()
    }

    /// This template with the match on lines of its own, if it is a tidy wrapper.
    pub(super) fn on_lines_of_its_own(&self) -> Option<Template> {
        let text =
            self.is_tidy_wrapper.then(|| self.text.replacen("${MATCH}", "\n  ${MATCH}\n", 1))?;
        Some(Template { text, ..self.clone() })
    }

    /// Has this template indent a match of several lines, if all that it does is put a block around it.
    pub(crate) fn tidy_if_wrapper(&mut self) {
        let name = self.text.strip_prefix('<').and_then(|rest| rest.split([' ', '>']).next());
        let is_block =
            name.is_some_and(|name| BREAKS.contains(Tag::of(name)) || name.contains('-'));
        self.is_tidy_wrapper = is_block
            && !self.text.starts_with("<pre")
            && !self.text.contains('\n')
            && self.text.contains(">${MATCH}</");
    }

    /// The step by which its lines are indented.
    pub(super) fn unit(&self) -> Option<&str> {
        let indents = self.text.lines().map(leading_blanks).filter(|indent| !indent.is_empty());
        indents.min_by_key(|indent| indent.len())
    }

    fn parts(&self) -> Vec<TextPart> {
        split(&self.text, 0..self.text.len())
    }

    /// The text for a person to read, with each capture on one line and cut short.
    pub(crate) fn message(&self, found: &Match<'_>) -> String {
        let shown = |hole: &Hole, capture: Capture<'_>| {
            let mut text = collapse_space(&capture.beginning(4 * QUOTED_BYTES));
            for name in &hole.filters {
                text = self.filters.apply(name, &text).unwrap_or(text);
            }
            shortened(&text, QUOTED_BYTES)
        };
        let parts = self.parts().into_iter().map(|part| match part {
            TextPart::Literal(text) => text,
            TextPart::Hole(hole) => {
                found.capture(&hole.name).map(|it| shown(&hole, it)).unwrap_or_default()
            }
        });
        parts.collect()
    }
}
