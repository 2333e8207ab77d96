//! The one rule for what a page's URLs are relative to, which Markdown, articles, records and
//! `distill` share.

use std::borrow::Cow;

use encoding_rs::{EncoderResult, Encoding, UTF_8};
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

/// What a page's URLs are resolved against.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    pub(crate) url: Url,
    /// The page's own. A browser sends `?q=é` as `?q=%E9` from a page in windows-1252.
    pub(crate) encoding: &'static Encoding,
}

impl Base {
    /// The page's `address`, as changed by its first `<base href>`; `None` if neither gives an
    /// absolute URL.
    pub(crate) fn of(
        root: &Node,
        address: Option<&Url>,
        encoding: &'static Encoding,
    ) -> Result<Option<Base>, BaseUrlError> {
        let declared = declared_base(root);
        if declared.is_some_and(|href| href.len() > MAX_BASE_BYTES) {
            return Err(BaseUrlError::TooLong);
        }
        let own = declared.and_then(|href| parse_url(href, address, encoding));
        let is_usable =
            |url: &Url| !url.cannot_be_a_base() && !matches!(url.scheme(), "javascript" | "data");
        Ok(own.filter(is_usable).or(address.cloned()).map(|url| Base { url, encoding }))
    }

    /// Where `url` leads; `None` if it is malformed.
    pub(crate) fn join(&self, url: &str) -> Option<Url> {
        parse_url(url, Some(&self.url), self.encoding)
    }
}

fn parse_url(url: &str, base: Option<&Url>, encoding: &'static Encoding) -> Option<Url> {
    let options = Url::options().base_url(base);
    match encoding.output_encoding() {
        encoding if encoding == UTF_8 || url.is_ascii() => options.parse(url).ok(),
        encoding => {
            let encode: &dyn Fn(&str) -> Cow<'_, [u8]> =
                &|query| encode_query(query, encoding).into();
            options.encoding_override(Some(encode)).parse(url).ok()
        }
    }
}

/// A character that `encoding` lacks is sent as a reference, such as `&#26085;`, percent-encoded.
fn encode_query(mut query: &str, encoding: &'static Encoding) -> Vec<u8> {
    let (mut encoder, mut bytes, mut buffer) = (encoding.new_encoder(), Vec::new(), [0; 256]);
    loop {
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(query, &mut buffer, true);
        bytes.extend(&buffer[..written]);
        query = &query[read..];
        match result {
            EncoderResult::InputEmpty => return bytes,
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(c) => {
                bytes.extend(format!("%26%23{}%3B", u32::from(c)).bytes());
            }
        }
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
