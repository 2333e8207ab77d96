//! Go's `html/template`, and Hugo. One `{{ end }}` closes every kind of block.

use super::{Language, inside};
use crate::syntax::template::{BlockTag, Ending, Lexicon, first_word};

pub(super) const GO: Language = Language {
    name: "go",
    aliases: &["hugo"],
    extensions: &["gohtml", "gotmpl", "tmpl"],
    forms: &[("{{", "}}", Ending::Outside(Lexicon::Go))],
    block_tags: |code| match keyword(code) {
        "block" | "define" | "if" | "range" | "with" => vec![BlockTag::Open("")],
        "else" => vec![BlockTag::Middle],
        "end" => vec![BlockTag::Close("")],
        _ => Vec::new(),
    },
    else_tag: |opener, _| matches!(keyword(opener), "if" | "with").then_some("{{ else }}"),
    trims: [&["{{- ", "{{-\n"], &[" -}}", "\n-}}", "\t-}}"]],
    ..Language::PLAIN
};

fn keyword(code: &str) -> &str {
    inside(code, "{{").map_or("", first_word)
}
