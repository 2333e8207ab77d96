//! Telling whether a piece of code opens, continues or closes a block, as `{% if %}`, `{% else %}`
//! and `{% endif %}` do.
//!
//! Edits use this to refuse a change that would part the tags of one block. The parser uses it to
//! tell code that stands between words from code that is part of one.

use super::Syntax;
use super::literals::{Language, is_word_byte};

/// What some code does to the blocks around it. A name is empty where the language has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockTag<'c> {
    Open(&'c str),
    /// A tag that is not built in, which opens a block if its template has a closing tag for it.
    MaybeOpen(&'c str),
    /// `else`, or the like.
    Middle,
    Close(&'c str),
}

#[rustfmt::skip]
const JINJA_BLOCKS: &[&str] = &[
    "apply", "autoescape", "block", "blocktrans", "blocktranslate", "call", "capture", "case",
    "embed", "filter", "for", "if", "ifchanged", "macro", "raw", "spaceless", "unless", "verbatim",
    "with",
];

const JINJA_MIDDLES: &[&str] =
    &["elif", "else", "elseif", "elsif", "empty", "plural", "pluralize", "when"];

const PHP_BLOCKS: &[&str] = &["declare", "for", "foreach", "if", "switch", "while"];

const RUBY_BLOCKS: &[&str] = &["begin", "case", "def", "for", "if", "unless", "until", "while"];

impl Syntax {
    /// What `code`, with its delimiters, does to blocks, in order. Blocks that it holds whole are
    /// left out.
    pub(crate) fn block_tags(self, code: &str) -> Vec<BlockTag<'_>> {
        let after = |opener: &str| {
            let inside = code.strip_prefix(opener)?;
            Some(inside.trim_start_matches(['-', '+', '~']).trim_start())
        };
        let tag = match self {
            Syntax::Jinja => after("{%").and_then(keyword_tag),
            Syntax::Handlebars => after("{{{{").or(after("{{")).and_then(|inside| {
                let is_raw_block = code.starts_with("{{{{") && !inside.starts_with('/');
                if is_raw_block { Some(BlockTag::Open("")) } else { sigil_tag(inside) }
            }),
            Syntax::Svelte => {
                after("{").filter(|it| it.starts_with(['#', ':', '/'])).and_then(sigil_tag)
            }
            Syntax::Go => after("{{").and_then(|inside| match first_word(inside) {
                "block" | "define" | "if" | "range" | "with" => Some(BlockTag::Open("")),
                "else" => Some(BlockTag::Middle),
                "end" => Some(BlockTag::Close("")),
                _ => None,
            }),
            Syntax::Erb => {
                return after("<%").filter(|it| !it.starts_with('%')).map_or(Vec::new(), erb_tags);
            }
            Syntax::Php => return after("<?").map_or(Vec::new(), php_tags),
            Syntax::Custom(delimiters) => {
                let inside = delimiters.pairs().filter_map(|(open, _)| after(open));
                inside.min_by_key(|inside| inside.len()).and_then(custom_tag)
            }
            Syntax::Vue | Syntax::Xml => None,
        };
        tag.into_iter().collect()
    }

    /// Whether `code` is known to be a tag of a block, and so to print nothing of its own.
    pub(crate) fn is_block_tag(self, code: &str) -> bool {
        self.block_tags(code).iter().any(|tag| !matches!(tag, BlockTag::MaybeOpen(_)))
    }
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| is_word_byte(byte)).count()]
}

/// Jinja's way: `NAME` opens a block and `endNAME` closes it.
fn keyword_tag(inside: &str) -> Option<BlockTag<'_>> {
    let keyword = first_word(inside);
    Some(match keyword.strip_prefix("end") {
        Some(name) => BlockTag::Close(name.trim_start_matches('_')),
        None if JINJA_MIDDLES.contains(&keyword) => BlockTag::Middle,
        None if JINJA_BLOCKS.contains(&keyword) => BlockTag::Open(keyword),
        // Only `{% set name %}` has a body, and a comment is one piece of code with its body.
        None if (keyword == "set" && inside.contains('=')) || keyword == "comment" => return None,
        None => BlockTag::MaybeOpen(keyword),
    })
}

/// Handlebars' and Svelte's way: `#` opens a block and `/` closes it.
fn sigil_tag(inside: &str) -> Option<BlockTag<'_>> {
    let (sigil, rest) = inside.split_at_checked(1)?;
    match sigil {
        "/" if rest.starts_with(['*', '/']) => None,
        "/" => Some(BlockTag::Close("")),
        "^" if rest.trim_start().starts_with(['}', '~']) => Some(BlockTag::Middle),
        "#" | "^" => Some(BlockTag::Open("")),
        _ => (sigil == ":" || first_word(inside) == "else").then_some(BlockTag::Middle),
    }
}

/// Either way, for a language of which only the delimiters are known.
fn custom_tag(inside: &str) -> Option<BlockTag<'_>> {
    match keyword_tag(inside.trim_start_matches(['#', '/']))? {
        BlockTag::Open(name) | BlockTag::MaybeOpen(name) if inside.starts_with('/') => {
            Some(BlockTag::Close(name))
        }
        tag => Some(tag),
    }
}

/// The words and punctuation marks of `code`, without its strings, comments and spaces. A string
/// gives its opening quote, and a line break is kept only for Ruby, where it ends a statement.
fn tokens(code: &str, language: Language) -> Vec<&str> {
    let (bytes, mut tokens, mut at) = (code.as_bytes(), Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let literal_end = language.skip_literal(bytes, at);
        let len = bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count().max(1);
        let counts = match literal_end {
            Some(_) => b"\"'`".contains(&byte),
            None => !byte.is_ascii_whitespace() || (byte == b'\n' && language == Language::Ruby),
        };
        tokens.extend(code.get(at..at + len).filter(|_| counts));
        at = literal_end.unwrap_or(at + len);
    }
    tokens
}

/// The brackets and keywords that one piece of a program leaves open, and how many it closes.
#[derive(Default)]
struct Balance<'c> {
    open: Vec<&'c str>,
    closed: usize,
    has_middle: bool,
}

impl<'c> Balance<'c> {
    fn close(&mut self) -> Option<&'c str> {
        self.closed += usize::from(self.open.is_empty());
        self.open.pop()
    }

    fn middle(&mut self) {
        self.has_middle |= self.open.is_empty();
    }

    /// Closing one block and opening the next, as `} else {` does, counts as a middle.
    fn into_tags(self) -> Vec<BlockTag<'c>> {
        let reopens = usize::from(self.closed > 0 && !self.open.is_empty());
        let mut tags = vec![BlockTag::Close(""); self.closed - reopens];
        tags.extend(
            (reopens == 1 || (self.has_middle && self.closed == 0)).then_some(BlockTag::Middle),
        );
        tags.extend(vec![BlockTag::Open(""); self.open.len() - reopens]);
        tags
    }
}

/// Each token with the one before it and the one after it, which are empty at the ends.
fn in_context<'c>(tokens: &[&'c str]) -> impl Iterator<Item = [&'c str; 3]> {
    let get = |at: usize| tokens.get(at).copied().unwrap_or_default();
    (0..tokens.len()).map(move |at| [get(at.wrapping_sub(1)), get(at), get(at + 1)])
}

/// Braces, and the other form: `if (…):`, `else:` and `endif`.
fn php_tags(code: &str) -> Vec<BlockTag<'_>> {
    let is_among = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut balance = Balance::default();
    for [before, token, after] in in_context(&tokens(code, Language::Php)) {
        match token {
            // A parenthesis is known by the word before it.
            "(" => balance.open.push(before),
            "{" | "[" => balance.open.push(token),
            ")" => match balance.close().filter(|_| after == ":") {
                Some(keyword) if is_among(PHP_BLOCKS, keyword) => balance.open.push(keyword),
                Some(keyword) if is_among(&["elseif"], keyword) => balance.middle(),
                _ => {}
            },
            "}" | "]" => _ = balance.close(),
            _ if matches!(before, "$" | ">") => {}
            _ if is_among(&["case"], token) => balance.middle(),
            _ if is_among(&["else", "default"], token) && after == ":" => balance.middle(),
            _ => {
                let (end, keyword) = token.split_at_checked("end".len()).unwrap_or_default();
                if is_among(&["end"], end) && is_among(PHP_BLOCKS, keyword) {
                    balance.close();
                }
            }
        }
    }
    balance.into_tags()
}

/// Brackets, which are all that EJS has, and Ruby's keywords with their `end`.
fn erb_tags(code: &str) -> Vec<BlockTag<'_>> {
    let is_loop = |word: &&str| matches!(*word, "for" | "until" | "while");
    let (mut balance, mut line_keyword) = (Balance::default(), None);
    for [before, token, after] in in_context(&tokens(code, Language::Ruby)) {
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
            _ if starts_statement && RUBY_BLOCKS.contains(&token) => {
                line_keyword = Some(token);
                balance.open.push(token);
            }
            _ => {}
        }
    }
    balance.into_tags()
}
