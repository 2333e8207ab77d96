//! A version's source text.

use std::borrow::Cow;

use super::Html;
use crate::render::source::{render_source, retained};

impl Html {
    /// The text that this version's spans index: what it was parsed or last spliced from.
    /// Edits of the tree leave it as it was; [`Html::to_source`] gives the text with them made.
    ///
    /// `None` for a tree that was adopted or loaded from JSON, or parsed without retention.
    pub fn parsed_source(&self) -> Option<Cow<'_, str>> {
        retained(self.provenance()).map(|reading| reading.source().text())
    }

    /// Writes this version as its source with only the changes made.
    ///
    /// Untouched markup keeps every byte: quotes, case, references, line ends, omitted and stray
    /// tags. So do the untouched attributes of a changed tag. If misnesting or an omitted end tag
    /// would make the result read as another tree, the smallest part around the change is written
    /// afresh. Checking that takes one more parse, and a few if something must be mended.
    ///
    /// A version with no source is written as by [`Html::to_html`]. So is one that was sanitized,
    /// distilled or made from such a one, since its source may hold what the parser dropped.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse("<UL>\r\n<li><A HREF='/a'>&copy;</A>\r\n</UL>");
    /// let marked = page.rewrite("a", |_| Edit::set_attribute("rel", "me"))?;
    /// assert_eq!(marked.to_source(), "<UL>\r\n<li><A HREF='/a' rel=\"me\">&copy;</A>\r\n</UL>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn to_source(&self) -> String {
        if self.is_cleaned() || self.document().exceeds_cap() {
            return self.to_html();
        }
        render_source(self.document(), self.provenance())
    }
}
