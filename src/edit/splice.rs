//! Editing the source text, and bringing spans up to date after edits of the tree.
//!
//! The work is done in [`reparse`](crate::parse::reparse), which parses only what a change can affect.

use std::ops::Range;

use crate::Html;
use crate::parse::reparse::{self, Parser};
use crate::provenance::{ParsedSource, Provenance, Splice};
use crate::tree::limits::StandardError;
use crate::write_back::SourceError;

/// Why a source could not be spliced or refreshed.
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
    /// The version has no exact [source](Html::to_source) to go on from.
    #[error(transparent)]
    Inexact(#[from] SourceError),
}

impl SpliceError {
    /// Checks `range` against a text of `len` bytes.
    pub(super) fn check(
        range: &Range<usize>,
        len: usize,
        is_char_boundary: impl Fn(usize) -> bool,
    ) -> Result<(), SpliceError> {
        if range.start > range.end || range.end > len {
            return Err(SpliceError::OutOfBounds { range: range.clone(), len });
        }
        let inside = [range.start, range.end].into_iter().find(|&at| !is_char_boundary(at));
        inside.map_or(Ok(()), |offset| Err(SpliceError::InsideCharacter { offset }))
    }
}

impl Html {
    /// Puts `text` in place of the bytes in `range` of this version's [source](Html::to_source),
    /// and gives the version that a full parse of the result would: the same tree, spans and
    /// diagnostics, from the same parser.
    ///
    /// Only a stretch around the edit is parsed again, and every node that is unchanged keeps its
    /// pointer. Neither the source nor the spans are copied. An edit that changes the meaning of all
    /// that follows, such as opening a comment, costs a parse of all that follows.
    /// [`Html::reparsed_range`] tells how much was parsed. After edits of the tree it first
    /// [refreshes the spans](Html::refresh_spans).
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
    /// If `range` is out of bounds or ends inside a character, if this version has no exact source,
    /// or if a standard parse of the new source would exceed the budgets of the original one.
    pub fn splice_source(
        &self,
        range: Range<usize>,
        text: impl AsRef<str>,
    ) -> Result<Html, SpliceError> {
        let refreshed = self.refreshed()?;
        self.check_refreshed(&refreshed)?;
        self.spliced_from(&refreshed.provenance, Splice::new(range, text.as_ref()))
    }

    /// This version, whose spans are up to date, after `splices`, which are in order.
    pub(crate) fn respelled(&self, splices: &[Splice]) -> Result<Html, super::EditError> {
        let Some(old) = self.patchable_source().filter(|_| !splices.is_empty()) else {
            return Ok(self.clone());
        };
        if Splice::len_after(splices, old.source().len()) > ParsedSource::MAX_BYTES {
            return Err(SpliceError::from(SourceError::too_large()).into());
        }
        let new = reparse::splice(old, splices).map_err(SpliceError::from)?;
        self.check_well_formed(old, &new.source().text()).map_err(SpliceError::from)?;
        let root = new.root().clone();
        Ok(self.succeed_as_parsed(Provenance::of_parsed(new), root))
    }

    /// The version after `splice` is made in the text that has the provenance `refreshed`.
    fn spliced_from(&self, refreshed: &Provenance, splice: Splice) -> Result<Html, SpliceError> {
        let new = match refreshed.parsed() {
            Some(old) if old.source().len() + splice.text.len() <= ParsedSource::MAX_BYTES => {
                let source = old.source();
                SpliceError::check(&splice.range, source.len(), |at| source.is_char_boundary(at))?;
                let new = reparse::splice(old, &[splice])?;
                let all = 0..new.source().len();
                if self.patchable_source().is_some() { new } else { new.with_reparsed(all) }
            }
            // The text is too long to have spans.
            _ => {
                let (Splice { range, text, .. }, mut source) = (splice, self.to_source_lossy());
                SpliceError::check(&range, source.len(), |at| source.is_char_boundary(at))?;
                source.replace_range(range, &text);
                Parser::read_canonical(self.document(), None, &source)?
                    .with_reparsed(0..source.len())
            }
        };
        let root = new.root().clone();
        Ok(self.succeed_as_parsed(Provenance::of_parsed(new), root))
    }

    /// This version with the source and the spans of its [write-back](Html::to_source), so that
    /// offsets and diagnostics describe the text as edits have left it.
    ///
    /// It costs about as much as the edits did. The nodes are the same ones, and can be
    /// [followed](Html::follow), except where a parser could not have made them: adjacent text is
    /// joined, a node that was pasted twice is copied, and white space after `</body>` is the body's
    /// last text again.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Node};
    ///
    /// let edited = Html::parse("<p>one").rewrite("p", |_| Edit::set_attribute("id", "a"))?;
    /// let fresh = edited.refresh_spans()?;
    /// assert!(Node::ptr_eq(fresh.document(), edited.document()));
    /// assert_eq!(fresh.parsed_source().unwrap(), r#"<p id="a">one"#);
    /// assert_eq!(fresh.span(fresh.walk().last().unwrap()).unwrap().bytes(), 10..13);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no exact write-back, or a standard parse of it would exceed the budgets of the
    /// original one.
    pub fn refresh_spans(&self) -> Result<Html, SpliceError> {
        let refreshed = self.refreshed()?;
        self.check_refreshed(&refreshed)?;
        let root = refreshed.provenance.parsed().ok_or_else(SourceError::too_large)?.root().clone();
        Ok(self.succeed_as_parsed(refreshed.provenance, root))
    }

    /// [`Html::refresh_spans`], except that where there is no exact write-back it gives the parse of
    /// [`Html::to_source_lossy`], whose tree then differs. This is the way to save a page by force.
    ///
    /// # Errors
    ///
    /// If a standard parse would exceed the budgets of the original one.
    pub fn reparse(&self) -> Result<Html, SpliceError> {
        self.spliced_from(&self.refreshed()?.provenance, Splice::new(0..0, ""))
    }

    /// The bytes of this version's source that [`Html::splice_source`] parsed to make it; `None` if
    /// it was made in another way. Outside that range, only the ancestors of the edit are new.
    pub fn reparsed_range(&self) -> Option<Range<usize>> {
        self.provenance().parsed().filter(|_| self.provenance().is_as_parsed())?.reparsed()
    }
}
