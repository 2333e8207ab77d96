//! Jinja, and the grammar of tags that it shares with Django, Twig, Nunjucks and Liquid.
//!
//! `--syntax jinja` is often given for those too, so it knows their commonest tags as well.

use super::{Body, Language, inside};
use crate::syntax::template::{BlockTag, Ending, Form, Lexicon, first_word};

const EXPRESSION: Ending = Ending::Outside(Lexicon::Expression);

pub(super) const FORMS: &[Form<'static>] =
    &[("{{", "}}", EXPRESSION), ("{%", "%}", EXPRESSION), ("{#", "#}", Ending::First)];

#[rustfmt::skip]
pub(super) const KEYWORDS: Keywords = Keywords {
    blocks: &[
        "apply", "autoescape", "block", "blocktrans", "blocktranslate", "call", "capture", "case",
        "embed", "filter", "for", "if", "ifchanged", "macro", "raw", "spaceless", "unless",
        "verbatim", "with",
    ],
    middles: &["elif", "else", "elseif", "elsif", "empty", "plural", "pluralize", "when"],
};

pub(super) const JINJA: Language = Language {
    name: "jinja",
    extensions: &["jinja", "jinja2", "j2"],
    forms: FORMS,
    body_after: |code| body_after(code, &["comment"], &["raw", "verbatim"]),
    block_tags: |code| KEYWORDS.tags(code),
    else_tag: |opener, _| matches!(keyword(opener), "if" | "unless").then_some("{% else %}"),
    trims: [&["{%-", "{{-", "{#-"], &["-%}", "-}}", "-#}"]],
    message_blocks: &["blocktrans", "blocktranslate", "trans"],
    ..Language::PLAIN
};

/// The built-in tags of a language in which `NAME` opens a block and `endNAME` closes it.
pub(super) struct Keywords {
    pub(super) blocks: &'static [&'static str],
    pub(super) middles: &'static [&'static str],
}

impl Keywords {
    pub(super) fn tags<'c>(&self, code: &'c str) -> Vec<BlockTag<'c>> {
        Vec::from_iter(inside(code, "{%").and_then(|inside| self.tag(inside)))
    }

    pub(super) fn tag<'c>(&self, inside: &'c str) -> Option<BlockTag<'c>> {
        let keyword = first_word(inside);
        Some(match keyword.strip_prefix("end") {
            Some(name) => BlockTag::Close(name.trim_start_matches('_')),
            None if self.middles.contains(&keyword) => BlockTag::Middle,
            None if self.blocks.contains(&keyword) => BlockTag::Open(keyword),
            // Only `{% set name %}` has a body, and a comment is one piece of code with its body.
            None if keyword == "set" && inside.split('|').next()?.contains('=') => return None,
            None if matches!(keyword, "" | "comment") => return None,
            None => BlockTag::MaybeOpen(keyword),
        })
    }
}

/// The `if` of `{% if a %}`. It is empty for other code.
pub(super) fn keyword(code: &str) -> &str {
    inside(code, "{%").map_or("", first_word)
}

pub(super) fn body_after(
    code: &str,
    opaque: &[&'static str],
    raw: &[&'static str],
) -> Option<Body> {
    let find = |names: &[&'static str]| names.iter().copied().find(|name| *name == keyword(code));
    find(opaque).map(Body::Opaque).or(find(raw).map(Body::Raw))
}
