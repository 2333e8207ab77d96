//! The base and canonical URLs of a page, by which its links are resolved and told from those to
//! other sites.

use std::borrow::Cow;

use url::Url;

use super::metadata::Declared;
use crate::render::conventions::base::Base;
use crate::render::conventions::web_url;
use crate::syntax::url::{scheme_of, with_spaces_encoded};
use crate::syntax::{SAFE_URL_SCHEMES, is_safe_url, prefix_within};

pub(super) struct Links {
    base: Option<Base>,
    canonical: Option<Url>,
    /// The hosts of the page's own site.
    hosts: Vec<String>,
}

impl Links {
    pub(super) fn new(base: Option<Base>, declared: &Declared, urls: &[&str]) -> Links {
        let base_url = base.as_ref().map(|base| &base.url);
        let canonical = declared.urls.iter().find_map(|url| web_url(url, base_url));
        let known = [canonical.as_ref(), base_url].into_iter().flatten().filter_map(Url::host_str);
        let mut hosts: Vec<&str> = known.collect();
        if hosts.is_empty() {
            hosts.extend(commonest_host(urls));
        }
        let hosts = hosts.iter().map(|host| host.trim_start_matches("www.").to_owned()).collect();
        Links { base, canonical, hosts }
    }

    /// `url` resolved against the base, unless the sanitizer would then refuse it. With no base, a
    /// relative URL stays so, and `//host` takes the scheme of the canonical URL.
    pub(super) fn resolve<'u>(&self, url: &'u str) -> Option<Cow<'u, str>> {
        let url = with_spaces_encoded(url);
        let resolved = match (&self.base, &self.canonical) {
            (Some(base), _) => base.join(&url),
            (None, Some(canonical)) if url.starts_with("//") => canonical.join(&url).ok(),
            _ => None,
        };
        let url = resolved.map_or(url, |resolved| Cow::Owned(resolved.into()));
        is_safe_url(&url, SAFE_URL_SCHEMES).then_some(url)
    }

    /// As [`Links::resolve`], for a URL in the metadata. That is of no use unless it is absolute, so
    /// the canonical URL serves as the base if there is no other.
    pub(super) fn resolve_declared(&self, url: &str) -> Option<String> {
        let base = self.base.as_ref().map(|base| &base.url);
        let absolute = web_url(url, base.or(self.canonical.as_ref()));
        self.resolve(absolute.as_ref().map_or(url, Url::as_str)).map(Cow::into_owned)
    }

    /// Whether `url` leads to the page's own site, as far as that is known.
    pub(super) fn is_on_site(&self, url: &str) -> bool {
        // One long link may lie around many passages, and no host is longer than this.
        let start = prefix_within(url, 300);
        let Some(host) = host_in(start) else { return scheme_of(start).is_none() };
        let mut subdomains = self.hosts.iter().filter_map(|own| host.strip_suffix(own));
        subdomains.any(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
    }

    pub(super) fn canonical(&self) -> Option<&Url> {
        self.canonical.as_ref()
    }
}

/// The host as `url` writes it. This is only evidence, and so need not be exact.
fn host_in(url: &str) -> Option<&str> {
    let rest = url.trim_start_matches(|c: char| c.is_ascii_alphabetic()).trim_start_matches(':');
    rest.strip_prefix("//")?.split(['/', '?', '#', ':']).next()
}

/// The host that most of `urls` lead to, if there are enough of them to be a site's navigation.
fn commonest_host<'u>(urls: &[&'u str]) -> Option<&'u str> {
    let mut hosts: Vec<&str> = urls.iter().filter_map(|url| host_in(url)).collect();
    hosts.sort_unstable();
    let commonest = hosts.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
    (commonest.len() >= 10 && commonest.len() * 2 > urls.len()).then(|| commonest[0])
}
