//! Liquid, as Shopify and Jekyll have it. A tag ends at its first closer, so `{% # don't %}` is a
//! comment, and `{# #}` is text. A section's `schema`, script and styles are data.

use super::Language;
use super::jinja::{JINJA, Keywords, body_after, keyword};
use crate::syntax::template::Ending::First;

const KEYWORDS: Keywords = Keywords {
    blocks: &["capture", "case", "for", "if", "raw", "tablerow", "unless"],
    middles: &["else", "elsif", "when"],
};

const OPAQUE: &[&str] = &["comment", "doc", "highlight", "javascript", "schema", "stylesheet"];

pub(super) const LIQUID: Language = Language {
    name: "liquid",
    extensions: &["liquid"],
    forms: &[("{{", "}}", First), ("{%", "%}", First)],
    body_after: |code| body_after(code, OPAQUE, &["raw"]),
    block_tags: |code| if OPAQUE.contains(&keyword(code)) { vec![] } else { KEYWORDS.tags(code) },
    ..JINJA
};
