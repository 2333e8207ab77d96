//! PHP. A block is in braces, or runs from `if (…):` to `endif`, and may span many pieces of code.

use super::{Language, inside};
use crate::syntax::template::{Balance, BlockTag, Ending, Form, Lexicon, in_context, tokens};

const BLOCKS: &[&str] = &["declare", "for", "foreach", "if", "switch", "while"];

pub(super) const FORM: Form<'static> = ("<?", "?>", Ending::Outside(Lexicon::Php));

pub(super) const PHP: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    forms: &[FORM],
    block_tags: |code| inside(code, "<?").map_or(Vec::new(), statement_tags),
    else_tag,
    prints_tags: true,
    ..Language::PLAIN
};

pub(super) fn else_tag(opener: &str, closer: &str) -> Option<&'static str> {
    let words = |code| tokens(inside(code, "<?php").unwrap_or_default(), Lexicon::Php);
    match (&words(opener)[..], &words(closer)[..]) {
        (["if", .., ":", "?", ">"], ["endif", ..]) => Some("<?php else: ?>"),
        (["if", .., "{", "?", ">"], ["}", ..]) => Some("<?php } else { ?>"),
        _ => None,
    }
}

/// Braces, and the other form: `if (…):`, `else:` and `endif`.
pub(super) fn statement_tags(code: &str) -> Vec<BlockTag<'_>> {
    let is_among = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut balance = Balance::default();
    for [before, token, after] in in_context(&tokens(code, Lexicon::Php)) {
        match token {
            // A parenthesis is known by the word before it.
            "(" => balance.open.push(before),
            "{" | "[" => balance.open.push(token),
            ")" => match balance.close().filter(|_| after == ":") {
                Some(keyword) if is_among(BLOCKS, keyword) => balance.open.push(keyword),
                Some(keyword) if is_among(&["elseif"], keyword) => balance.middle(),
                _ => {}
            },
            "}" | "]" => _ = balance.close(),
            _ if matches!(before, "$" | ">") => {}
            _ if is_among(&["case"], token) => balance.middle(),
            _ if is_among(&["else", "default"], token) && after == ":" => balance.middle(),
            _ => {
                let (end, keyword) = token.split_at_checked("end".len()).unwrap_or_default();
                if is_among(&["end"], end) && is_among(BLOCKS, keyword) {
                    balance.close();
                }
            }
        }
    }
    balance.into_tags()
}
