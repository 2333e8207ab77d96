//! Nunjucks. It has `switch`, and two loops whose closing tags are not named after them.

use super::Language;
use super::jinja::{JINJA, Keywords, body_after};
use crate::syntax::template::BlockTag;

const KEYWORDS: Keywords = Keywords {
    blocks: &["block", "call", "filter", "for", "if", "macro", "raw", "switch", "verbatim"],
    middles: &["case", "default", "elif", "else", "elseif"],
};

pub(super) const NUNJUCKS: Language = Language {
    name: "nunjucks",
    extensions: &["njk", "nunjucks"],
    body_after: |code| body_after(code, &[], &["raw", "verbatim"]),
    block_tags: |code| match KEYWORDS.tags(code) {
        tags if tags == [BlockTag::MaybeOpen("asyncEach")] => vec![BlockTag::Open("each")],
        tags if tags == [BlockTag::MaybeOpen("asyncAll")] => vec![BlockTag::Open("all")],
        tags if tags == [BlockTag::MaybeOpen("ifAsync")] => vec![BlockTag::Open("if")],
        tags => tags,
    },
    ..JINJA
};
