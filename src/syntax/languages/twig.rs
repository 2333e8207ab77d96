//! Twig. It trims with `~` as well as `-`, and `{% block title "Home" %}` has no body.

use super::jinja::{JINJA, Keywords, body_after};
use super::{Language, inside};
use crate::syntax::template::{BlockTag, first_word};

const KEYWORDS: Keywords = Keywords {
    blocks: &["apply", "autoescape", "block", "embed", "for", "if", "macro", "verbatim", "with"],
    middles: &["case", "default", "else", "elseif"],
};

pub(super) const TWIG: Language = Language {
    name: "twig",
    extensions: &["twig"],
    body_after: |code| body_after(code, &[], &["raw", "verbatim"]),
    block_tags: |code| match KEYWORDS.tags(code) {
        tags if tags == [BlockTag::Open("block")] && has_expression(code) => Vec::new(),
        tags => tags,
    },
    trims: [
        &["{%-", "{{-", "{#-", "{%~", "{{~", "{#~"],
        &["-%}", "-}}", "-#}", "~%}", "~}}", "~#}"],
    ],
    ..JINJA
};

/// Whether anything follows the name in a `block` tag.
fn has_expression(code: &str) -> bool {
    let named = inside(code, "{%").unwrap_or_default()["block".len()..].trim_start();
    let rest = named[first_word(named).len()..].trim_start();
    !matches!(rest, "%}" | "-%}" | "~%}")
}
