//! Django's templates. A tag ends at its first closer, even in a string, and never spans lines.

use super::Language;
use super::jinja::{JINJA, Keywords, body_after};
use crate::syntax::template::Ending::FirstInLine;

#[rustfmt::skip]
const KEYWORDS: Keywords = Keywords {
    blocks: &[
        "autoescape", "block", "blocktrans", "blocktranslate", "filter", "for", "if", "ifchanged",
        "spaceless", "verbatim", "with",
    ],
    middles: &["elif", "else", "empty", "plural"],
};

pub(super) const DJANGO: Language = Language {
    name: "django",
    extensions: &["djhtml"],
    forms: &[("{{", "}}", FirstInLine), ("{%", "%}", FirstInLine), ("{#", "#}", FirstInLine)],
    body_after: |code| body_after(code, &["comment"], &["verbatim"]),
    block_tags: |code| KEYWORDS.tags(code),
    trims: [&[], &[]],
    ..JINJA
};
