//! Diagnostics and places in a page, put so that a person can read them. `coppice check` prints
//! these.
//!
//! ```
//! use coppice_html::{Html, report::Report};
//!
//! let page = Html::parse_standard("<!doctype html>\n<p>Tea</i>")?;
//! let report = Report::new("tea.html", &page).unwrap();
//! let lines: Vec<String> = report.in_source_order(page.diagnostics()).map(|found| found.to_string()).collect();
//! assert_eq!(lines, ["tea.html:2:7: </i> closes nothing\n    <p>Tea</i>\n          ^^^^"]);
//! # Ok::<(), coppice_html::standard::StandardError>(())
//! ```

mod excerpt;
mod sentences;

use std::borrow::Cow;
use std::fmt;

pub use excerpt::{Excerpt, Location, printable};
use serde::{Serialize, Serializer};

use crate::Html;
use crate::provenance::Diagnostic;
use crate::provenance::{InsertionMode, TokenKind};

/// How many of a diagnostic's unclosed elements get a note.
const MOST_NOTES: usize = 8;

/// Describes the diagnostics of one page.
#[derive(Debug)]
pub struct Report<'a> {
    file: &'a str,
    page: &'a Html,
    source: Cow<'a, str>,
}

impl<'a> Report<'a> {
    /// A report that calls the page `file`; `None` if the page has not kept its source.
    pub fn new(file: &'a str, page: &'a Html) -> Option<Report<'a>> {
        Some(Report { file, page, source: page.parsed_source()? })
    }

    /// Describes one of the page's diagnostics; `None` if its span lies outside the source.
    pub fn finding<'r>(&'r self, diagnostic: &'r Diagnostic) -> Option<Finding<'r>> {
        let place = diagnostic.span().bytes();
        let location = Location::of(self.page, place.start)?;
        let excerpt = Excerpt::new(&self.source, place)?;
        let notes = diagnostic.unclosed_elements().iter().take(MOST_NOTES).filter_map(|element| {
            let location = Location::of(self.page, element.start_tag().bytes().start)?;
            Some(Note { location, message: element.to_string() })
        });
        let (sentence, notes) = (diagnostic.sentence(), notes.collect());
        Some(Finding { file: self.file, location, diagnostic, sentence, excerpt, notes })
    }

    /// Describes `diagnostics` from the top of the page down, without repeats: the Standard objects
    /// to each character of a misplaced word, and once is enough.
    pub fn in_source_order<'r>(
        &'r self,
        diagnostics: &'r [Diagnostic],
    ) -> impl Iterator<Item = Finding<'r>> {
        let mut diagnostics: Vec<_> = diagnostics.iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().bytes().start);
        diagnostics.dedup();
        diagnostics.into_iter().filter_map(|diagnostic| self.finding(diagnostic))
    }
}

/// A diagnostic with its place. `Display` gives `file:line:column: sentence` over an [`Excerpt`].
/// It serializes as the diagnostic does, with `file`, `line`, `column`, `sentence` and `excerpt` added.
/// Both forms have a note for each of the first few elements that were left open.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<'a> {
    file: &'a str,
    #[serde(flatten)]
    location: Location,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    sentence: String,
    #[serde(serialize_with = "text_only")]
    excerpt: Excerpt,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
}

/// An element that was left open, and where its start tag is.
#[derive(Clone, Debug, Serialize)]
struct Note {
    #[serde(flatten)]
    location: Location,
    message: String,
}

impl Finding<'_> {
    /// The diagnostic's [summary](Diagnostic::summary).
    pub fn summary(&self) -> String {
        self.diagnostic.summary()
    }
}

impl Diagnostic {
    /// The error's id and, for an unexpected token, what it was and where. The other ids speak for
    /// themselves.
    ///
    /// ```
    /// let page = coppice_html::Html::parse_standard("<!doctype html><p>Tea</i>")?;
    /// assert_eq!(page.diagnostics()[0].summary(), "unexpected-token: </i> (in-body)");
    /// # Ok::<(), coppice_html::standard::StandardError>(())
    /// ```
    pub fn summary(&self) -> String {
        let id = self.id();
        let Some((mode, kind)) = self.insertion_mode().zip(self.token_kind()) else {
            return id.to_string();
        };
        let name = printable(self.tag_name().unwrap_or_default());
        match kind {
            _ if mode == InsertionMode::Initial => format!("{id}: expected <!DOCTYPE html>"),
            TokenKind::StartTag => format!("{id}: <{name}> ({mode})"),
            TokenKind::EndTag => format!("{id}: </{name}> ({mode})"),
            TokenKind::Character => format!("{id}: text ({mode})"),
            TokenKind::Eof => format!("{id}: the input ends inside an element ({mode})"),
            _ => format!("{id}: {kind} ({mode})"),
        }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}\n{}", self.file, self.location, self.sentence, self.excerpt)?;
        self.notes.iter().try_for_each(|Note { location, message }| {
            write!(f, "\n    note: {}, from {}:{location}", printable(message), self.file)
        })
    }
}

fn text_only<S: Serializer>(excerpt: &Excerpt, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(excerpt.text())
}
