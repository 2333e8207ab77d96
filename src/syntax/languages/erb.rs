//! ERB. Code ends at its first `%>`, and `<%%` prints `<%`.

use super::{Language, inside};
use crate::syntax::template::Ending::First;
use crate::syntax::template::{Balance, BlockTag, Lexicon, first_word, in_context, tokens};

const BLOCKS: &[&str] = &["begin", "case", "def", "for", "if", "unless", "until", "while"];

pub(super) const ERB: Language = Language {
    name: "erb",
    extensions: &["erb", "rhtml"],
    forms: &[("<%", "%>", First), ("<%%", "", First)],
    block_tags: |code| statements(code).map_or(Vec::new(), statement_tags),
    else_tag: |opener, closer| {
        let is_condition = matches!(first_word(statements(opener)?), "if" | "unless");
        (is_condition && first_word(statements(closer)?) == "end").then_some("<% else %>")
    },
    trims: [&["<%_"], &["_%>"]],
    prints_tags: true,
    ..Language::PLAIN
};

/// The program in `code`, unless that is a comment or an escape.
pub(super) fn statements(code: &str) -> Option<&str> {
    inside(code, "<%").filter(|_| !code.starts_with("<%#") && !code.starts_with("<%%"))
}

/// Brackets, and Ruby's keywords with their `end`. EJS is often read as ERB, so its braces count too.
fn statement_tags(code: &str) -> Vec<BlockTag<'_>> {
    let is_loop = |word: &&str| matches!(*word, "for" | "until" | "while");
    let (mut balance, mut line_keyword) = (Balance::default(), None);
    for [before, token, after] in in_context(&tokens(code, Lexicon::Ruby)) {
        let starts_statement = matches!(before, "" | "\n" | ";" | "=" | "(" | "{" | "_");
        match token {
            "\n" | ";" if balance.open.last() != Some(&"(") => line_keyword = None,
            // In `if (a) {` the keyword is JavaScript's, and the brace takes its place.
            "{" if before == ")"
                && after != "|"
                && line_keyword.is_some()
                && balance.open.last() == line_keyword.as_ref() =>
            {
                balance.open.pop();
                balance.open.push(token);
            }
            "{" | "(" | "[" => balance.open.push(token),
            "}" | ")" | "]" => _ = balance.close(),
            // A method, a symbol or a key.
            _ if matches!(before, "." | ":" | "@" | "$") => {}
            "when" | "elsif" | "rescue" if starts_statement => balance.middle(),
            _ if after == ":" => {}
            "else" | "ensure" if before != "}" => balance.middle(),
            "end" => _ = balance.close(),
            "do" if after != "{" && !line_keyword.as_ref().is_some_and(is_loop) => {
                balance.open.push(token)
            }
            _ if starts_statement && BLOCKS.contains(&token) => {
                line_keyword = Some(token);
                balance.open.push(token);
            }
            _ => {}
        }
    }
    balance.into_tags()
}
