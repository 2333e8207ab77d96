//! The one rule for what a page's URLs are relative to, which Markdown, articles and records share.

use url::Url;

use crate::syntax::Tag;
use crate::tree::{Node, walk_nodes};

/// The longest `<base>` that is obeyed. It is repeated in every link, so the output would otherwise
/// be quadratic in the page.
const MAX_BASE_BYTES: usize = 2048;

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

/// The address that a caller says a page came from.
pub(crate) fn parse_address(address: &str) -> Result<Url, BaseUrlError> {
    Url::parse(address).ok().filter(|url| !url.cannot_be_a_base()).ok_or(BaseUrlError::NotAbsolute)
}

/// The page's `address`, as changed by its first `<base href>`; `None` if neither gives an absolute URL.
pub(crate) fn base_url(root: &Node, address: Option<&Url>) -> Result<Option<Url>, BaseUrlError> {
    let declared = declared_base(root);
    if declared.is_some_and(|href| href.len() > MAX_BASE_BYTES) {
        return Err(BaseUrlError::TooLong);
    }
    let own = declared.and_then(|href| Url::options().base_url(address).parse(href).ok());
    let is_usable =
        |url: &Url| !url.cannot_be_a_base() && !matches!(url.scheme(), "javascript" | "data");
    Ok(own.filter(is_usable).or(address.cloned()))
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
