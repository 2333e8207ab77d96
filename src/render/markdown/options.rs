//! The settings of the Markdown writer.

use url::Url;

/// How [`Html::to_markdown_with`](crate::Html::to_markdown_with) writes. The default is what
/// `to_markdown` does.
///
/// ```
/// use coppice_html::{Html, MarkdownOptions};
///
/// let page = Html::parse("<a href=b>Next</a> <img src=a.png> <span hidden>Loading</span>");
/// let options = MarkdownOptions::default().base("https://example.org/a").images(false).hidden(false);
/// assert_eq!(page.to_markdown_with(&options), "[Next](https://example.org/b)\n");
/// ```
#[derive(Clone, Debug)]
pub struct MarkdownOptions {
    pub(super) base: Option<Url>,
    pub(super) hidden: bool,
    pub(super) links: bool,
    pub(super) images: bool,
    pub(super) tex_in_text: bool,
}

impl Default for MarkdownOptions {
    fn default() -> MarkdownOptions {
        MarkdownOptions { base: None, hidden: true, links: true, images: true, tex_in_text: false }
    }
}

impl MarkdownOptions {
    /// The address that the page came from, against which its URLs are resolved, as is the page's
    /// own `<base>`. This also keeps `//host` URLs. It is ignored if it is not an absolute URL.
    #[must_use]
    pub fn base(self, url: impl AsRef<str>) -> Self {
        MarkdownOptions { base: Url::parse(url.as_ref()).ok(), ..self }
    }

    /// Whether to keep elements that are `hidden` or `aria-hidden`, a closed `dialog`, and those
    /// whose `style` has `display: none` or `visibility: hidden`. The default is to keep them.
    #[must_use]
    pub fn hidden(self, keep: bool) -> Self {
        MarkdownOptions { hidden: keep, ..self }
    }

    /// Whether to keep links, as is the default, or only their text.
    #[must_use]
    pub fn links(self, keep: bool) -> Self {
        MarkdownOptions { links: keep, ..self }
    }

    /// Whether to keep images, as is the default. Their descriptions go with them.
    #[must_use]
    pub fn images(self, keep: bool) -> Self {
        MarkdownOptions { images: keep, ..self }
    }

    /// Whether text between `$`, `$$`, `\(` and `\)`, or `\[` and `\]` is TeX, to be written as a
    /// formula. The default is to escape it like any text.
    #[must_use]
    pub fn tex_in_text(self, keep: bool) -> Self {
        MarkdownOptions { tex_in_text: keep, ..self }
    }
}
