//! [`BaseUrl`]: makes the URLs in a page's attributes absolute.

use url::Url;

use crate::Html;
use crate::syntax::url_attributes::urls_of;
use crate::syntax::{Tag, with_replacements};
use crate::tree::{Node, walk_nodes};

/// The longest `<base>` that is accepted. It is repeated in every link, so the output would
/// otherwise be quadratic in the page.
const MAX_BASE_BYTES: usize = 2048;

/// The URL that a page's links are relative to: its address, as changed by its own `<base href>`.
///
/// ```
/// use coppice_html::{Html, records::BaseUrl};
///
/// let page = Html::parse("<base href=/img/><img srcset='a.png, b.png 2x'>");
/// let base = BaseUrl::new(&page, "https://example.org/post")?;
/// let srcset = base.attribute(&page.document().children()[1], "srcset").unwrap();
/// assert_eq!(srcset, "https://example.org/img/a.png, https://example.org/img/b.png 2x");
/// # Ok::<(), coppice_html::records::BaseUrlError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BaseUrl {
    address: Url,
    base: Url,
}

/// There is no URL to resolve against.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BaseUrlError {
    /// The address that was given is relative or malformed.
    #[error("expected an absolute URL, such as https://example.org/page")]
    NotAbsolute,
    /// The page's own `<base>` is past the limit.
    #[error("the page's <base> URL is longer than the limit of {MAX_BASE_BYTES} bytes")]
    TooLong,
}

impl BaseUrl {
    /// The base URL of `page`, which was fetched from `address`.
    ///
    /// # Errors
    ///
    /// If `address` is not an absolute URL, or the page's `<base>` is longer than 2 KiB.
    pub fn new(page: &Html, address: &str) -> Result<BaseUrl, BaseUrlError> {
        let is_usable = |url: &Url| !url.cannot_be_a_base();
        let address =
            Url::parse(address).ok().filter(is_usable).ok_or(BaseUrlError::NotAbsolute)?;
        let declared = declared_base(page.document());
        if declared.is_some_and(|href| href.len() > MAX_BASE_BYTES) {
            return Err(BaseUrlError::TooLong);
        }
        let base = declared.and_then(|href| address.join(href).ok()).filter(is_usable);
        Ok(BaseUrl { base: base.unwrap_or_else(|| address.clone()), address })
    }

    /// The value of an attribute, with each URL in it made absolute. One that holds no URLs, such
    /// as `alt`, is given as it is, and so is a URL that cannot be resolved.
    pub fn attribute(&self, element: &Node, name: &str) -> Option<String> {
        let value = element.attribute(name)?;
        let base = if element.html_tag() == Tag::Base { &self.address } else { &self.base };
        // An empty `href` is the page itself, but an empty `src` is no image.
        let urls = urls_of(element.tag(), name)
            .filter(|_| !value.is_empty() || name.eq_ignore_ascii_case("href"));
        let ranges = urls.into_iter().flat_map(|urls| urls.ranges(value));
        let resolved =
            ranges.filter_map(|range| Some((range.clone(), base.join(&value[range]).ok()?)));
        Some(with_replacements(value, resolved))
    }

    /// `page` with every URL attribute made absolute. Each node keeps its path and its span.
    #[must_use]
    pub fn resolve_page(&self, page: &Html) -> Html {
        page.map(|node| {
            let with_urls = node.attributes().filter(|it| urls_of(node.tag(), it.name()).is_some());
            with_urls.fold(node.clone(), |resolved, attribute| {
                let value = self.attribute(node, attribute.name()).unwrap_or_default();
                resolved.with_attribute(attribute.name(), value)
            })
        })
    }
}

/// The `href` of the first `base` that has one, outside any template.
fn declared_base(root: &Node) -> Option<&str> {
    let mut walk = walk_nodes(root);
    while let Some(node) = walk.next() {
        match node.attribute("href").filter(|_| node.html_tag() == Tag::Base) {
            Some(href) => return Some(href),
            None if node.tag() == Tag::Template || !node.may_contain(Tag::Base) => {
                walk.skip_children()
            }
            None => {}
        }
    }
    None
}
