//! [`BaseUrl`]: makes the URLs in a page's attributes absolute.

use std::ops::Range;

use crate::Html;
use crate::render::conventions::base::{Base, BaseUrlError, parse_address};
use crate::syntax::url_attributes::{Urls, urls_of};
use crate::syntax::{Tag, with_replacements};
use crate::tree::Node;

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
    address: Base,
    base: Base,
}

impl BaseUrl {
    /// The base URL of `page`, which was fetched from `address`.
    ///
    /// # Errors
    ///
    /// If `address` is not an absolute URL, or the page's `<base>` is longer than 2 KiB.
    pub fn new(page: &Html, address: &str) -> Result<BaseUrl, BaseUrlError> {
        let address = Base { url: parse_address(address)?, encoding: page.url_encoding() };
        let base = Base::of(page.document(), Some(&address.url), address.encoding)?;
        let base = base.unwrap_or_else(|| address.clone());
        Ok(BaseUrl { address, base })
    }

    /// The value of an attribute, with each URL in it made absolute. One that holds no URLs, such
    /// as `alt`, is given as it is, and so is a URL that cannot be resolved.
    pub fn attribute(&self, element: &Node, name: &str) -> Option<String> {
        let value = element.attribute(name)?;
        let base = if element.html_tag() == Tag::Base { &self.address } else { &self.base };
        // An empty `href` is the page itself, but an empty `src` is no image.
        let Some(urls) = urls_of(element.tag(), name, |it| element.attribute(it)) else {
            return Some(value.into());
        };
        let resolve = |range: Range<usize>| {
            let url = Some(&value[range.clone()])
                .filter(|it| !it.is_empty() || name.eq_ignore_ascii_case("href"))?;
            // In CSS, `#id` is in the page whatever its base, and a backslash is an escape.
            let is_as_written = urls == Urls::Css && (url.starts_with('#') || url.contains('\\'));
            let resolved = base.join(url).filter(|it| !is_as_written && it.as_str() != url)?;
            Some((range, with_replacements(resolved.as_str(), urls.escapes(resolved.as_str()))))
        };
        Some(with_replacements(value, urls.ranges(value).into_iter().filter_map(resolve)))
    }

    /// `page` with every URL attribute made absolute. Each node keeps its path and its span.
    #[must_use]
    pub fn resolve_page(&self, page: &Html) -> Html {
        page.map(|node| {
            let with_urls = node
                .attributes()
                .filter(|it| urls_of(node.tag(), it.name(), |it| node.attribute(it)).is_some());
            with_urls.fold(node.clone(), |resolved, attribute| {
                let value = self.attribute(node, attribute.name()).unwrap_or_default();
                resolved.with_attribute(attribute.name(), value)
            })
        })
    }
}
