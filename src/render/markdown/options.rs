//! The settings of the Markdown writer.

use encoding_rs::{Encoding, UTF_8};
use url::Url;

use crate::render::conventions::base::{BaseUrlError, parse_address};

/// How [`Html::to_markdown_with`](crate::Html::to_markdown_with) writes. The default is what
/// `to_markdown` does.
///
/// ```
/// use coppice_html::{Html, MarkdownOptions};
///
/// let page = Html::parse("<a href=b>Next</a> <img src=a.png> <span hidden>Loading</span>");
/// let options = MarkdownOptions::default().base("https://example.org/a")?.images(false);
/// assert_eq!(page.to_markdown_with(&options), "[Next](https://example.org/b)\n");
/// # Ok::<(), coppice_html::records::BaseUrlError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MarkdownOptions {
    pub(super) base: Option<Url>,
    /// That of the queries in URLs.
    pub(super) encoding: &'static Encoding,
    pub(super) hidden: bool,
    pub(super) decoration: bool,
    pub(super) links: bool,
    pub(super) images: bool,
    pub(super) tex_in_text: bool,
}

impl Default for MarkdownOptions {
    fn default() -> MarkdownOptions {
        MarkdownOptions {
            base: None,
            encoding: UTF_8,
            hidden: false,
            decoration: true,
            links: true,
            images: true,
            tex_in_text: false,
        }
    }
}

impl MarkdownOptions {
    /// The address that the page came from, against which its URLs are resolved, as is the page's
    /// own `<base>`. This also keeps `//host` URLs.
    ///
    /// # Errors
    ///
    /// If `url` is not an absolute URL.
    pub fn base(self, url: impl AsRef<str>) -> Result<Self, BaseUrlError> {
        Ok(MarkdownOptions { base: Some(parse_address(url.as_ref())?), ..self })
    }

    /// Whether to keep what a browser does not show: elements that are `hidden`, a closed `dialog`,
    /// and those whose `style` has `display: none` or `visibility: hidden`. By default they are left
    /// out. `false` also leaves out what is shown but `aria-hidden`, which is mostly decoration.
    #[must_use]
    pub fn hidden(self, keep: bool) -> Self {
        MarkdownOptions { hidden: keep, decoration: keep, ..self }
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

    pub(crate) fn for_page_in(&self, encoding: &'static Encoding) -> Self {
        MarkdownOptions { encoding, ..self.clone() }
    }
}
