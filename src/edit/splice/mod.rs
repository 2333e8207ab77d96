//! Editing the source text, and parsing again only what that can change.
//!
//! Both parsers note [seams](crate::provenance::Seam): places where their state follows from the
//! open elements. A splice parses from the last seam before the edit to the first one after it. If
//! the parser arrives there with the same elements open and in the same state, then it would go on
//! exactly as it did before, and the old tree is right from there on. If not, a farther seam is
//! tried. The distance doubles each time, so the work is in proportion to the last attempt, which
//! at worst is the whole source.

mod gap;
mod graft;
mod parsers;
mod twins;

use std::ops::Range;

use gap::Gap;
use parsers::{Growth, Parser};

use crate::Html;
use crate::limits::StandardError;
use crate::provenance::{Provenance, Reading};
use crate::standard_parser::resume::Setback;

/// Why a source could not be spliced.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SpliceError {
    /// The range is backwards, or ends past the source.
    #[error("the range {range:?} is not within the source, which has {len} bytes")]
    #[non_exhaustive]
    OutOfBounds {
        /// The range that was given.
        range: Range<usize>,
        /// The length of the source.
        len: usize,
    },
    /// An end of the range is inside a character.
    #[error("the offset {offset} is inside a character")]
    #[non_exhaustive]
    InsideCharacter {
        /// That end.
        offset: usize,
    },
    /// The new source is past a budget of the standard parse that this version comes from.
    #[error(transparent)]
    Refused(#[from] StandardError),
}

/// A change to the source: `text` in place of `range`.
struct TextEdit<'a> {
    range: Range<usize>,
    text: &'a str,
}

impl TextEdit<'_> {
    fn check(
        &self,
        len: usize,
        is_char_boundary: impl Fn(usize) -> bool,
    ) -> Result<(), SpliceError> {
        let Range { start, end } = self.range;
        if start > end || end > len {
            return Err(SpliceError::OutOfBounds { range: start..end, len });
        }
        let inside = [start, end].into_iter().find(|&offset| !is_char_boundary(offset));
        inside.map_or(Ok(()), |offset| Err(SpliceError::InsideCharacter { offset }))
    }

    /// The new offset of an old one that is not before the end of the range.
    fn shift(&self, offset: usize) -> usize {
        offset - self.range.len() + self.text.len()
    }

    /// The new offset of the old byte at `offset`, unless it is removed.
    fn follow(&self, offset: usize) -> Option<usize> {
        if offset < self.range.start {
            Some(offset)
        } else {
            (offset >= self.range.end).then(|| self.shift(offset))
        }
    }
}

impl Html {
    /// Puts `text` in place of the bytes in `range` of this version's [source](Html::to_source),
    /// and gives the version that a full parse of the result would: the same tree, spans and
    /// diagnostics, from the same parser.
    ///
    /// If this version came from a parse or a splice, only a stretch around the edit is parsed
    /// again, and every node that is unchanged keeps its pointer. Neither the source nor the spans
    /// are copied. An edit that changes the meaning of all that follows, such as opening a
    /// comment, costs a parse of all that follows. After any other change, the first splice parses
    /// everything. [`Html::reparsed_range`] tells which happened.
    ///
    /// ```
    /// use coppice_html::{Html, Node};
    ///
    /// let page = Html::parse("<p>one</p><p>two</p>");
    /// let typed = page.splice_source(16..16, " <b>more</b>")?;
    ///
    /// assert_eq!(typed, Html::parse("<p>one</p><p>two <b>more</b></p>"));
    /// assert_eq!(typed.reparsed_range(), Some(13..32));
    /// assert!(Node::ptr_eq(&page.document().children()[0], &typed.document().children()[0]));
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `range` is out of bounds or ends inside a character, or if a standard parse of the new
    /// source would exceed the budgets of the original one.
    pub fn splice_source(
        &self,
        range: Range<usize>,
        text: impl AsRef<str>,
    ) -> Result<Html, SpliceError> {
        let edit = TextEdit { range, text: text.as_ref() };
        let reading = self.provenance().reading();
        let parser = Parser::of(self.dialect(), reading);
        let is_as_parsed =
            self.provenance().is_pristine() && !self.is_cleaned() && parser.notes_seams();
        let reading = match reading {
            Some(reading)
                if is_as_parsed
                    && reading.source().len() + edit.text.len() <= Reading::MAX_BYTES =>
            {
                edit.check(reading.source().len(), |offset| {
                    reading.source().is_char_boundary(offset)
                })?;
                regrow(reading, &parser, &edit)?
            }
            _ => {
                let mut source = self.to_source();
                edit.check(source.len(), |offset| source.is_char_boundary(offset))?;
                source.replace_range(edit.range, edit.text);
                parser.read(&source)?.with_reparsed(0..source.len())
            }
        };
        let root = reading.root().clone();
        Ok(self.succeed(Provenance::of_reading(reading), root))
    }

    /// Parses this version's [source](Html::to_source) afresh, with the parser and the options that
    /// it came from, so that spans and diagnostics describe the text as edits have left it.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let edited = Html::parse("<p>one").rewrite("p", |_| Edit::set_attribute("id", "a"))?;
    /// let fresh = edited.reparse()?;
    /// assert_eq!(fresh.parsed_source().unwrap(), r#"<p id="a">one"#);
    /// assert_eq!(fresh.span(fresh.walk().last().unwrap()).unwrap().bytes(), 10..13);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a standard parse would exceed the budgets of the original one.
    pub fn reparse(&self) -> Result<Html, SpliceError> {
        self.splice_source(0..0, "")
    }

    /// The bytes of this version's source that [`Html::splice_source`] parsed to make it; `None` if
    /// it was made in another way. Outside that range, only the ancestors of the edit are new.
    pub fn reparsed_range(&self) -> Option<Range<usize>> {
        self.provenance().reading().filter(|_| self.provenance().is_pristine())?.reparsed()
    }
}

/// Tries ever wider stretches until one joins up with the old tree.
fn regrow(
    old: &Reading,
    parser: &Parser<'_>,
    edit: &TextEdit<'_>,
) -> Result<Reading, StandardError> {
    let mut from = Gap::near(old, edit.range.start).back_to_seam(edit.range.start);
    let mut to = from.clone().on_to_seam(edit.range.end);
    loop {
        let window = parser.window(&from, &to, edit);
        let reach = match parser.parse(&window, &from, &to, edit) {
            Ok(growth) if parser.joins(&growth, &window, &to, edit) => {
                let Growth { root, records, notes } = growth;
                let new = graft::graft(&root, &records, &window, (&from, &to), edit)
                    .with_reparsed(window.source);
                return Ok(match notes {
                    Some(notes) => new.with_notes(notes),
                    None => new,
                });
            }
            Ok(_) => to.offset() + window.source.len().max(1),
            Err(Setback::ReachesInto(depth)) => {
                from = from.before_ancestor(depth);
                to.offset()
            }
            Err(Setback::NeedsEverything) => {
                from = from.before_ancestor(0);
                usize::MAX
            }
            Err(Setback::Refused(error)) => return Err(error),
        };
        if reach > to.offset() {
            to = Gap::near(old, reach).on_to_seam(reach);
        }
    }
}
