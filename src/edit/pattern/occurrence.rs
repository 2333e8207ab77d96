//! [`Occurrence`]: a match that owns all that there is to know of it, as the packages hand it over.

use super::spelling::Spelling;
use super::{Match, Pattern, PatternError};
use crate::html::report::Location;
use crate::{Html, OwnedCursor, Span};

/// One place that [`Html::find_pattern`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Occurrence {
    /// The neighbours that it spans, in the version that was searched.
    pub nodes: Vec<OwnedCursor>,
    /// Each capture's name, with what [`Match::get`] gives for it.
    pub captures: Vec<(String, String)>,
    /// Its text in the version's [source](Html::to_source), if one stretch of that spells it.
    pub source: Option<String>,
    /// Where that text is.
    pub span: Option<Span>,
    /// The line and the column at which it begins.
    pub location: Option<Location>,
}

impl Html {
    /// [`Pattern::find`] in this version, with the text of each match and each capture. Where matches
    /// nest, those texts add up to more than the page.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>An <B>oak</B>");
    /// let found = page.find_pattern(&"<b>$TREE</b>".parse()?)?.remove(0);
    /// assert_eq!((found.source.unwrap(), found.captures), ("<B>oak</B>".into(), vec![("TREE".into(), "oak".into())]));
    /// # Ok::<(), coppice_html::edit::PatternError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Pattern::find`].
    pub fn find_pattern(&self, pattern: &Pattern) -> Result<Vec<Occurrence>, PatternError> {
        let fresh = self.refresh_spans().ok().filter(|it| it.document() == self.document());
        let spelling = fresh.as_ref().map(Spelling::of);
        let describe = |found: Match<'_>| {
            let first = found.cursor();
            let first =
                self.own_cursor(first).or_else(|| self.own_cursor(&self.cursor(&first.path())?));
            let place = spelling.as_ref().and_then(|it| Some((it, found.stretch(it)?)));
            Occurrence {
                nodes: std::iter::successors(first, OwnedCursor::next_sibling)
                    .take(found.nodes().count())
                    .collect(),
                captures: found.captures().map(|(name, text)| (name.into(), text)).collect(),
                source: place.clone().map(|(it, bytes)| it.source[bytes].into()),
                span: place.and_then(|(it, bytes)| {
                    Some(it.page.provenance().parsed()?.source().span(bytes))
                }),
                location: spelling
                    .as_ref()
                    .and_then(|it| Location::of(it.page, found.bytes(it)?.start)),
            }
        };
        Ok(pattern
            .find(fresh.as_ref().unwrap_or(self).document())?
            .into_iter()
            .map(describe)
            .collect())
    }
}
