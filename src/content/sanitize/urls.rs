//! Judging the URLs in an attribute.

use std::borrow::Cow;

use url::Url;

use super::rules::Relative;
use super::{Reason, UrlRule};
use crate::syntax::NameSet;
use crate::syntax::url::{
    MAX_LAYERS, as_browser_reads, passes_floor, scheme_of, unmask, with_spaces_encoded,
};
use crate::syntax::url_attributes::{Urls, candidates};

/// What one attribute's URLs must meet.
pub(super) struct UrlCheck<'p> {
    pub(super) schemes: &'p NameSet,
    pub(super) rule: Option<&'p UrlRule>,
    pub(super) encodes_spaces: bool,
    pub(super) decodes: bool,
}

impl UrlCheck<'_> {
    /// The value as it may be kept. `refused` hears of each URL that is taken out of a list.
    pub(super) fn value<'v>(
        &self,
        value: &'v str,
        urls: Urls,
        mut refused: impl FnMut(&str, Reason),
    ) -> Result<Cow<'v, str>, Reason> {
        let (entries, separator): (Vec<_>, _) = match urls {
            Urls::One | Urls::Css | Urls::Refresh => return self.url(value),
            Urls::List => (value.split_ascii_whitespace().map(|url| (url, "")).collect(), " "),
            Urls::Candidates => (candidates(value), ", "),
        };
        let (mut kept, mut refusals) = (Vec::new(), Vec::new());
        let mut changed = false;
        for (url, size) in entries {
            // Not every reader splits such a list as the Standard does, so no way of splitting it
            // may find something unsafe.
            let is_plain =
                |url: &str| url.split(',').all(passes_floor) && url.trim_matches(',') == url;
            let is_size =
                size.bytes().all(|byte| byte.is_ascii_alphanumeric() || b". ".contains(&byte));
            let judged = self.url(url).and_then(|url| {
                if !is_plain(&url) || !is_size {
                    return Err(Reason::Unsafe);
                } else if urls == Urls::List && url.contains(',') {
                    let mut parts = url.split(',').filter(|part| !part.is_empty());
                    parts.try_for_each(|part| self.url(part).map(drop))?;
                }
                Ok(url)
            });
            match judged {
                Ok(judged) => {
                    changed |= judged != url;
                    kept.push(format!("{judged} {size}").trim_end_matches(' ').to_owned());
                }
                Err(reason) => refusals.push((url, reason)),
            }
        }
        if kept.is_empty() {
            return Err(refusals.first().map_or(Reason::RefusedUrl, |(_, reason)| *reason));
        }
        refusals.iter().for_each(|(url, reason)| refused(url, *reason));
        Ok(if changed || !refusals.is_empty() { kept.join(separator).into() } else { value.into() })
    }

    fn url<'v>(&self, value: &'v str) -> Result<Cow<'v, str>, Reason> {
        let mut url = unmask(value).filter(|url| passes_floor(url)).ok_or(Reason::Unsafe)?;
        // What is unsafe with its spaces removed stays refused.
        if !self.decodes {
            url = match self.encodes_spaces {
                false if value.contains(' ') => {
                    as_browser_reads(&value.replace(' ', "")).map(|it| it.into_owned().into())
                }
                _ => as_browser_reads(value),
            }
            .ok_or(Reason::Unsafe)?;
        } else if self.encodes_spaces
            && let Cow::Owned(encoded) = with_spaces_encoded(value)
        {
            let unmasked = unmask(&encoded).filter(|url| passes_floor(url));
            url = unmasked.ok_or(Reason::Unsafe)?.into_owned().into();
        }
        let restricts_place =
            |rule: &UrlRule| rule.hosts.is_some() || !matches!(rule.relative, Relative::Allow);
        if url.is_empty() || (self.rule.is_some_and(restricts_place) && may_be_relative(&url)) {
            return Err(Reason::RefusedUrl);
        }
        if scheme_of(&url).is_none() {
            url = match self.rule.map(|rule| &rule.relative) {
                None | Some(Relative::Allow) => return Ok(url),
                Some(Relative::Refuse) => None,
                Some(Relative::Resolve(base)) => Url::parse(base).ok().and_then(|base| match self
                    .decodes
                {
                    true => resolve_safely(&url, &base),
                    false => Some(as_browser_reads(base.join(&url).ok()?.as_str())?.into_owned()),
                }),
            }
            .ok_or(Reason::RefusedUrl)?
            .into();
        }
        let schemes = self.rule.and_then(|rule| rule.schemes.as_ref()).unwrap_or(self.schemes);
        let hosts = self.rule.and_then(|rule| rule.hosts.as_deref());
        let allowed = scheme_of(&url).is_some_and(|scheme| schemes.contains(scheme))
            && hosts.is_none_or(|hosts| host_of(&url).is_some_and(|host| is_among(&host, hosts)));
        if allowed { Ok(url) } else { Err(Reason::RefusedUrl) }
    }
}

/// Whether `url` is like `https:/a/b`, which names the host `a` except on a page of that scheme,
/// where it is relative.
fn may_be_relative(url: &str) -> bool {
    const SPECIAL_SCHEMES: [&str; 5] = ["ftp", "http", "https", "ws", "wss"];
    scheme_of(url).is_some_and(|scheme| {
        SPECIAL_SCHEMES.iter().any(|special| special.eq_ignore_ascii_case(scheme))
            && !matches!(url.as_bytes()[scheme.len()..], [b':', b'/' | b'\\', b'/' | b'\\', ..])
    })
}

/// Resolves `url` against `base` until the floor has nothing more to decode; `None` if the floor
/// refuses it. A URL that cannot be resolved stays as it is.
pub(crate) fn resolve_safely(url: &str, base: &Url) -> Option<String> {
    let mut url = url.to_owned();
    for _ in 0..MAX_LAYERS {
        let resolved = base.join(&url).map_or_else(|_| url.clone(), String::from);
        let unmasked = unmask(&resolved).filter(|url| passes_floor(url))?;
        if unmasked == url {
            return Some(url);
        }
        url = unmasked.into_owned();
    }
    None
}

/// The host that a browser would find in an absolute URL.
pub(super) fn host_of(url: &str) -> Option<String> {
    Url::parse(url).ok()?.host_str().map(str::to_ascii_lowercase)
}

pub(super) fn is_among(host: &str, patterns: &[String]) -> bool {
    // A URL's host is in its ASCII form, so the pattern must be too.
    let ascii = |name: &str| url::Host::parse(name).map(|host| host.to_string());
    patterns.iter().any(|pattern| match pattern.strip_prefix("*.") {
        Some(parent) => ascii(parent)
            .is_ok_and(|parent| host.strip_suffix(&parent).is_some_and(|sub| sub.ends_with('.'))),
        None => ascii(pattern).is_ok_and(|name| name == host),
    })
}
