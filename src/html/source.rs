//! A version's source text: as it was parsed, and as write-back gives it after edits.

use std::borrow::Cow;

use ahash::AHashSet;

use super::Html;
use super::handle::{Cleaning, Tree};
use crate::parse::lenient::read_in;
use crate::parse::reparse::{Parser, xml_errors};
use crate::provenance::ParsedSource;
use crate::syntax::Syntax;
use crate::tree::Node;
use crate::write_back::{Grain, SourceError, WriteBack, pairs};

impl Html {
    /// The text that this version's spans index: what it was parsed or last spliced from.
    /// Edits of the tree leave it as it was; [`Html::to_source`] gives the text with them made.
    ///
    /// `None` for a tree that was adopted or loaded from JSON, or parsed without retention.
    pub fn parsed_source(&self) -> Option<Cow<'_, str>> {
        if let Tree::Unbuilt(unbuilt) = self.tree() {
            return Some(Cow::Borrowed(&unbuilt.source));
        }
        let parsed = self.provenance().parsed().filter(|parsed| parsed.retains_source())?;
        Some(parsed.source().text())
    }

    /// Writes this version as its source with only the changes made, exactly or not at all.
    ///
    /// The text reads back as this tree, and every byte outside the edits is kept: quotes, case,
    /// references, line ends, omitted and stray tags. A tag that the source left out is added only
    /// where an edit needs it. Only the text around the changes is parsed to check that.
    ///
    /// A version with no source is written as by [`Html::to_html`]. So is one that was sanitized or
    /// distilled, since its source may hold what the parser dropped.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse_standard("<TABLE><TR><TD>a</TABLE>")?;
    /// let cell = page.rewrite("td", |_| Edit::set_text("b"))?;
    /// assert_eq!(cell.to_source()?, "<TABLE><TR><TD>b</TABLE>");
    ///
    /// // A browser would move this text out of the table.
    /// let row = page.rewrite("tr", |_| Edit::set_text("b"))?;
    /// assert_eq!(row.to_source().unwrap_err().reason(), r#"the text "b" would not be read back in <tr>"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no such text is found, which is nearly always because HTML cannot spell the tree. Also if
    /// XML would no longer be well formed, if the page is in a language that is not read, or if it was
    /// read as HTML and the edits depend on what looks like code; see [`Html::assume_plain_html`].
    pub fn to_source(&self) -> Result<String, SourceError> {
        if let Some(doubt) = self.doubt() {
            return Err(doubt.clone());
        }
        match self.source_from_drafts(self.may_be_unmarked()) {
            Some(text) => {
                debug_assert_eq!(self.source_from_tree().as_ref(), Ok(&text));
                Ok(text)
            }
            None => self.source_from_tree(),
        }
    }

    fn source_from_tree(&self) -> Result<String, SourceError> {
        let written = match (self.unchanged_source(), self.patchable_source()) {
            (Some(text), _) => Ok(text),
            (_, Some(parsed)) => {
                let origins = self.provenance().held_origins();
                WriteBack::new(self.document(), parsed, &origins).exact(Grain::Values).and_then(
                    |splices| {
                        self.guard_template_code(parsed, &splices)?;
                        let text = parsed.source().text_after(&splices);
                        self.check_well_formed(parsed, &text)?;
                        Ok(text)
                    },
                )
            }
            _ => self.exact_html(),
        };
        written.map_err(|error| error.located(self.document(), self.provenance()))
    }

    /// [`Html::to_source`], or where that would fail, the nearest text to it.
    ///
    /// The smallest part around the difficulty is then written afresh. If HTML has no spelling for
    /// the tree, the text reads back as its canonical form would, and so as another tree.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse("<UL>\r\n<li><A HREF='/a'>&copy;</A>\r\n</UL>");
    /// let marked = page.rewrite("a", |_| Edit::set_attribute("rel", "me"))?;
    /// assert_eq!(marked.to_source_lossy(), "<UL>\r\n<li><A HREF='/a' rel=\"me\">&copy;</A>\r\n</UL>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn to_source_lossy(&self) -> String {
        if let Some(text) = self.source_from_drafts(false) {
            return text;
        }
        self.unchanged_source().unwrap_or_else(|| {
            let Some(parsed) = self.patchable_source() else { return self.to_html() };
            let origins = self.provenance().held_origins();
            let write_back = WriteBack::new(self.document(), parsed, &origins);
            let splices =
                write_back.exact(Grain::Values).unwrap_or_else(|_| write_back.best_effort());
            parsed.source().text_after(&splices)
        })
    }

    /// Checks that XML's `new` text breaks none of XML's rules that the `old` one kept.
    pub(crate) fn check_well_formed(
        &self,
        old: &ParsedSource,
        new: &str,
    ) -> Result<(), SourceError> {
        if self.syntax() != Some(Syntax::Xml) {
            return Ok(());
        }
        let mut errors = xml_errors(&read_in(new.into(), self.syntax(), true));
        if !errors.is_empty() {
            let known: AHashSet<_> = xml_errors(old).into_iter().map(|(_, what)| what).collect();
            errors.retain(|(_, what)| !known.contains(what));
        }
        errors.first().map_or(Ok(()), |(_, what)| Err(SourceError::malformed_xml(what)))
    }

    /// The parsed source, if this version is written as changes to it.
    pub(crate) fn patchable_source(&self) -> Option<&ParsedSource> {
        let parsed = self.provenance().parsed().filter(|_| !self.is_cleaned())?;
        let is_usable = parsed.retains_source() && parsed.has_spans();
        (is_usable && !self.document().exceeds_cap()).then_some(parsed)
    }

    pub(super) fn unchanged_source(&self) -> Option<String> {
        let parsed = self.provenance().parsed().filter(|_| !self.is_cleaned())?;
        Node::ptr_eq(self.document(), parsed.root())
            .then(|| self.parsed_source())?
            .map(Cow::into_owned)
    }

    /// The canonical form, if that is this version's text.
    fn exact_html(&self) -> Result<String, SourceError> {
        let text = self.to_html();
        if self.cleaning() != Cleaning::Fresh {
            let read = Parser::read_canonical(self.document(), self.provenance().parsed(), &text);
            self.check_canonical(read.map_err(|_| SourceError::too_large())?.root())?;
        }
        Ok(text)
    }

    /// Checks that `actual`, the parse of this version's canonical form, is this tree.
    pub(super) fn check_canonical(&self, actual: &Node) -> Result<(), SourceError> {
        let root = self.document();
        // The sanitizer keeps a doctype, which makes no node in a fragment.
        let is_doctype = |node: &&Node| node.as_doctype().is_some();
        let drops_doctype =
            self.is_cleaned() && !actual.children().iter().any(|it| is_doctype(&it));
        let expected = match self.cleaning() {
            Cleaning::Fresh => return Ok(()),
            _ if drops_doctype => {
                &root.with_children(root.children().iter().filter(|it| !is_doctype(it)))
            }
            _ => root,
        };
        SourceError::first(&pairs(expected, actual)).map_or(Ok(()), Err)
    }
}
