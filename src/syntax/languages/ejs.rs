//! EJS. It has ERB's delimiters around JavaScript, where only brackets make blocks.

use super::Language;
use super::erb::{ERB, statements};
use crate::syntax::template::{Balance, BlockTag, Lexicon, first_word, tokens};

pub(super) const EJS: Language = Language {
    name: "ejs",
    extensions: &["ejs"],
    block_tags: |code| statements(code).map_or(Vec::new(), statement_tags),
    else_tag: |opener, closer| {
        let [opener, closer] = [statements(opener)?, statements(closer)?]
            .map(|code| code.trim_start_matches('_').trim_start());
        (first_word(opener) == "if" && closer.starts_with('}')).then_some("<% } else { %>")
    },
    ..ERB
};

fn statement_tags(code: &str) -> Vec<BlockTag<'_>> {
    let mut balance = Balance::default();
    for token in tokens(code, Lexicon::JavaScript) {
        match token {
            "{" | "(" | "[" => balance.open.push(token),
            "}" | ")" | "]" => _ = balance.close(),
            "case" => balance.middle(),
            _ => {}
        }
    }
    balance.into_tags()
}
