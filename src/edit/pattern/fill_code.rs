//! The part of the [`Filler`] that writes code: that of a template, a script or an event handler.

use std::ops::Range;

use super::fill::{Filled, Filler};
use super::found::{Capture, Note};
use super::glob::Within;
use super::hole::{TextPart, split};
use super::operators::{Fit, fit};
use super::outline::Mark;
use super::place::{Host, Place};
use super::tokens::{MarkupKind, MarkupToken};
use crate::syntax::range_within;
use crate::syntax::template::{BlockTag, Context};

impl Filler<'_, '_> {
    pub(super) fn code_in_content(
        &mut self,
        range: Range<usize>,
        trims: [Option<char>; 2],
    ) -> Result<(), String> {
        let code = self.with_trims(self.code(range.clone(), None)?, trims)?;
        let mut holes = super::hole::holes_in(&self.template.text[range]);
        let content = holes.find(|hole| self.captured_content(hole).is_some());
        let [before, after] = content.map_or([None, None], |hole| self.padding(&hole));
        self.outputs.extend(before);
        self.outputs.extend([Filled::Mark(Mark::code(self.open.len(), &code)), Filled::Text(code)]);
        self.outputs.extend(after);
        Ok(())
    }

    /// Fills one piece of template code, which stands in a value if that has a `quote`.
    pub(super) fn code(&self, range: Range<usize>, quote: Option<char>) -> Result<String, String> {
        let code = self.program(range.clone(), Host::Template(quote))?;
        let is_whole = |text: &str| {
            let first =
                self.spelling.page.syntax().and_then(|it| it.code_in(text, Context::Text).next());
            first == Some(0..text.len())
        };
        match is_whole(&code) || !is_whole(&self.template.text[range]) {
            true => Ok(code),
            false => Err(format!("a capture would end the code `{code}` too early")),
        }
    }

    pub(super) fn program(&self, range: Range<usize>, host: Host) -> Result<String, String> {
        let mut within = Within::Code;
        let (text, syntax) = (&self.template.text, self.spelling.page.syntax());
        let parts = split(text, range.clone()).into_iter().map(|part| match part {
            TextPart::Hole(hole) if within == Within::Code => {
                let code = self.write(&hole, Place::Program(host, None))?;
                let sides =
                    [&text[range.start..hole.at.start], &code, &text[hole.at.end..range.end]];
                let old_before = match self.found.capture(&hole.name) {
                    Some(Capture::Part { of, range, .. }) => &of.text[..range.start],
                    _ => sides[0],
                };
                match fit(sides, old_before, syntax) {
                    Fit::Bare => Ok(code),
                    Fit::InBrackets => Ok(format!("({code})")),
                    Fit::Never => self.blame(
                        &hole,
                        Err(format!("`{code}` needs brackets there, and cannot have them")),
                    ),
                }
            }
            TextPart::Hole(hole) => self.write(&hole, Place::Program(host, within.quote())),
            TextPart::Literal(text) => {
                within = within.after(&text);
                Ok(text)
            }
        });
        parts.collect()
    }

    /// For each piece of code among `tokens`, the marks that trim which it takes over from the match.
    pub(super) fn trims(&self, tokens: &[MarkupToken]) -> Vec<[Option<char>; 2]> {
        let mut all = Vec::new();
        for note in self.found.notes.iter().filter(|_| self.found.can_carry_trims(tokens)) {
            match (note, all.last_mut()) {
                (Note::Code, _) => all.push([None; 2]),
                (Note::Trim { side, mark, .. }, Some(marks)) => marks[*side] = Some(*mark),
                _ => {}
            }
        }
        all
    }

    /// `code` with these marks inside its delimiters, which are two bytes long.
    pub(super) fn with_trims(
        &self,
        mut code: String,
        marks: [Option<char>; 2],
    ) -> Result<String, String> {
        let Some(syntax) = self.spelling.page.syntax() else { return Ok(code) };
        for (side, mark) in marks.into_iter().enumerate() {
            let Some(mark) = mark.filter(|_| !syntax.trims(&code)[side]) else { continue };
            let at = if side == 0 { 2 } else { code.len().saturating_sub(2) };
            if code.is_char_boundary(at) {
                code.insert(at, mark);
            }
            if !syntax.trims(&code)[side] {
                return Err(format!(
                    "the `{mark}` that trims white space would not work in `{code}`"
                ));
            }
        }
        Ok(code)
    }

    /// The text that is the token `index`, less any line break just inside the tags of a block.
    ///
    /// Those only lay the replacement out. Within a line or a `pre` they would be printed, so there
    /// `(<b>a</b>)` becomes `({% if x %}<b>a</b>{% endif %})`.
    pub(super) fn without_block_layout(
        &self,
        tokens: &[MarkupToken],
        index: usize,
    ) -> Range<usize> {
        let all = &self.template.text;
        let tags = |at: usize| {
            let code =
                tokens.get(at).filter(|it| matches!(it.kind, MarkupKind::Code) && it.depth == 0);
            let tags = code
                .zip(self.spelling.page.syntax())
                .map(|(it, syntax)| syntax.block_tags(&all[it.range.clone()]));
            tags.unwrap_or_default()
        };
        let mut text = &all[tokens[index].range.clone()];
        if matches!(tags(index.wrapping_sub(1)).last(), Some(BlockTag::Open(_) | BlockTag::Middle))
            && text.starts_with('\n')
        {
            text = text.trim_ascii_start();
        }
        if matches!(tags(index + 1).first(), Some(BlockTag::Close(_) | BlockTag::Middle))
            && text[text.trim_ascii_end().len()..].contains('\n')
        {
            text = text.trim_ascii_end();
        }
        range_within(all, text)
    }
}
