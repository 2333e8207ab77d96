//! Generated sanitizer policies.

use coppice_html::SanitizeOptions;
use coppice_html::sanitize::{Forced, UrlRule};
use coppice_html::syntax::SAFE_ELEMENTS;
use proptest::prelude::*;
use proptest::sample::subsequence;

use super::markup::{ATTRIBUTES, ELEMENTS};

/// Random allowlists under random rules, some of which ask for what the floor forbids.
pub fn policy() -> impl Strategy<Value = SanitizeOptions> {
    let lists = (
        prop::option::of(subsequence(ELEMENTS, 0..ELEMENTS.len())),
        subsequence(ATTRIBUTES, 0..ATTRIBUTES.len()),
    );
    (lists, any::<[bool; 16]>()).prop_map(|((elements, attributes), switches)| {
        let changes: [fn(SanitizeOptions) -> SanitizeOptions; 16] = [
            |policy| policy.separate_blocks(true),
            |policy| policy.encode_url_spaces(true).drop_hidden(true),
            |policy| policy.unwrap_forms(true),
            |policy| policy.comments(true),
            |policy| policy.schemes(["javascript", "https"]),
            |policy| policy.escape_unlisted(true).drop_elements(["span"]),
            |policy| policy.id_prefix("u-"),
            |policy| policy.allow_classes("*", ["language-*"]),
            |policy| {
                policy
                    .restrict_urls(UrlRule::new("*", "*").resolve_relative("https://x.test/a,/?b"))
            },
            |policy| {
                policy.restrict_urls(UrlRule::new("img", "src").hosts(["y.test"]).refuse_relative())
            },
            |policy| {
                policy
                    .force(Forced::tokens("*", "rel", ["noopener", "nofollow"]).on_external_links())
            },
            |policy| {
                policy
                    .force(Forced::tokens("*", "class", ["b", "a"]))
                    .force(Forced::value("td", "align", "LEFT"))
            },
            |policy| {
                policy.force(Forced::value("*", "id", "x")).force(Forced::value("a", "class", "c"))
            },
            |policy| policy.allow_attributes("*", ["*"]).schemes(["data", "file", "http"]),
            |policy| {
                policy.force(Forced::value("*", "onclick", "a")).force(Forced::value(
                    "a",
                    "href",
                    "javascript:a",
                ))
            },
            |policy| {
                policy.filter_attributes(|_, own| match own.name() {
                    "src" => Some("javascript:a".into()),
                    _ => own.value().map(String::from),
                })
            },
        ];
        let policy = SanitizeOptions::default()
            .elements(elements.as_deref().unwrap_or(SAFE_ELEMENTS))
            .attributes(attributes);
        changes
            .iter()
            .zip(switches)
            .fold(policy, |policy, (change, on)| if on { change(policy) } else { policy })
    })
}
