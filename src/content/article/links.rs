//! Where the page is, and so where its links lead.

use std::borrow::Cow;

use url::Url;

use super::metadata::Declared;
use crate::syntax::url::{scheme_of, with_spaces_encoded};
use crate::syntax::{SAFE_URL_SCHEMES, is_safe_url};

/// The longest `<base>` that is obeyed. It is repeated in every link, so the content would
/// otherwise be quadratic in the page.
const MAX_BASE_BYTES: usize = 512;

pub(super) struct Links {
    base: Option<Url>,
    canonical: Option<Url>,
}

impl Links {
    pub(super) fn new(address: Option<&str>, declared: &Declared) -> Links {
        let address = address.and_then(|address| Url::parse(address).ok());
        let web_url = |url: &str, base: Option<&Url>| {
            let url = Url::options().base_url(base).parse(url).ok()?;
            matches!(url.scheme(), "http" | "https").then_some(url)
        };
        let own = declared.base.as_deref().and_then(|own| web_url(own, address.as_ref()));
        let base = own.filter(|own| own.as_str().len() <= MAX_BASE_BYTES).or(address);
        let canonical = declared.urls.iter().find_map(|url| web_url(url, base.as_ref()));
        Links { base, canonical }
    }

    /// `url` resolved against the base, unless the sanitizer would then refuse it. With no base, a
    /// relative URL stays so, and `//host` takes the scheme of the canonical URL.
    pub(super) fn resolve<'u>(&self, url: &'u str) -> Option<Cow<'u, str>> {
        let url = with_spaces_encoded(url);
        let base = self.base.as_ref().or(self.canonical.as_ref().filter(|_| url.starts_with("//")));
        let resolved = base.and_then(|base| base.join(&url).ok());
        let url = resolved.map_or(url, |resolved| Cow::Owned(resolved.into()));
        is_safe_url(&url, SAFE_URL_SCHEMES).then_some(url)
    }

    /// Whether `url` leads to the page's own site, as far as that is known.
    pub(super) fn is_on_site(&self, url: &str) -> bool {
        // One long link may lie around many passages, and no host is longer than this.
        let url =
            &url[..(0..=url.len().min(300)).rfind(|&at| url.is_char_boundary(at)).unwrap_or(0)];
        let Some((_, rest)) = url.split_once("//") else { return scheme_of(url).is_none() };
        let host = rest.split(['/', '?', '#', ':']).next().unwrap_or(rest);
        let own = [&self.canonical, &self.base].into_iter().flatten().filter_map(Url::host_str);
        own.map(|own| own.trim_start_matches("www.")).any(|own| {
            host.strip_suffix(own).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'))
        })
    }

    pub(super) fn into_canonical(self) -> Option<String> {
        self.canonical.map(String::from)
    }
}
