//! The error for a bad selector, with the offset of the mistake.
//!
//! The `selectors` crate reports no offset, so it is found by a binary search for the shortest
//! prefix of the selector that cannot be completed.

use std::ops::Range;

use super::compile::{MAX_STEPS, compile};
use super::grammar::{ErrorKind, MAX_NESTING};

/// A selector is malformed, or asks for something that is not supported.
///
/// ```
/// let error = coppice_html::Selector::parse("nav a:hover").unwrap_err();
/// assert_eq!(error.position(), 5);
/// assert_eq!(error.to_string(), "unsupported pseudo-class `:hover` at offset 5 of the selector");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at offset {position} of the selector")]
pub struct SelectorError {
    cause: String,
    position: usize,
}

impl SelectorError {
    /// Where the trouble starts, in bytes from the start of the selector.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Blames the first token after which nothing could complete the selector.
    pub(super) fn locate(css: &str, kind: ErrorKind) -> SelectorError {
        let tokens = tokens(css);
        let Some(token) = tokens.get(tokens.partition_point(|token| is_viable(&css[..token.end])))
        else {
            let cause = match kind {
                ErrorKind::Unclosed => "missing closing bracket or quote",
                _ => "unexpected end",
            };
            return SelectorError { cause: cause.into(), position: css.len() };
        };

        let word = &css[token.clone()];
        let before = &css[..token.start];
        let (position, cause) = match kind {
            ErrorKind::PseudoClass | ErrorKind::PseudoElement => {
                let start = before.trim_end_matches(':').len();
                let name =
                    tokens.iter().find(|next| next.start >= start && &css[(*next).clone()] != ":");
                let name = css[start..name.unwrap_or(token).end].trim_end_matches('(');
                let noun = if kind == ErrorKind::PseudoClass { "class" } else { "element" };
                (start, format!("unsupported pseudo-{noun} `{name}`"))
            }
            ErrorKind::Prefix => {
                let prefix =
                    tokens.iter().find(|prefix| prefix.end == token.start).unwrap_or(token);
                (prefix.start, format!("unknown namespace prefix `{}`", &css[prefix.clone()]))
            }
            ErrorKind::TooDeep => (token.start, format!("more than {MAX_NESTING} nested brackets")),
            ErrorKind::TooLong => (token.start, format!("more than {MAX_STEPS} steps")),
            ErrorKind::Malformed | ErrorKind::Unclosed if word.trim().is_empty() => {
                (token.start, "unexpected space".into())
            }
            ErrorKind::Malformed | ErrorKind::Unclosed => {
                (token.start, format!("unexpected `{word}`"))
            }
        };
        SelectorError { cause, position }
    }
}

/// Whether some selector starts with `prefix`. Brackets need no closing, so what may be missing is
/// a name, a number, or the rest of a qualified name.
fn is_viable(prefix: &str) -> bool {
    ["", "root", " root", "1", "|a"].iter().any(|ending| {
        matches!(compile(&format!("{prefix}{ending}")), Ok(_) | Err(ErrorKind::Unclosed))
    })
}

/// Every token, those inside brackets too.
fn tokens(css: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    loop {
        let mut input = cssparser::Parser::new(&css[start..]);
        if input.next_including_whitespace_and_comments().is_err() {
            return tokens;
        }
        let end = start + input.position().byte_index();
        tokens.push(start..end);
        start = end;
    }
}
