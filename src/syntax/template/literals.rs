//! Skipping the strings and comments of the languages that templates embed.
//!
//! A closing delimiter, a brace or a keyword means nothing inside one. `code.rs` calls this to find
//! where code ends, and `blocks.rs` to find the blocks in it.

use memchr::memmem;

/// How the language between a template's delimiters spells its strings and comments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lexicon {
    /// Jinja's and Handlebars' expressions, which have quoted strings and no comments.
    Expression,
    Go,
    JavaScript,
    Php,
    /// Ruby or JavaScript, since ERB and EJS share their delimiters.
    Ruby,
}

impl Lexicon {
    /// The end of the string or comment that starts at `at`, if one does. One that is never closed
    /// ends with `bytes`.
    pub(crate) fn skip_literal(self, bytes: &[u8], at: usize) -> Option<usize> {
        use Lexicon::{Expression, Go, JavaScript, Php, Ruby};

        Some(match (self, &bytes[at..]) {
            (Go, [b'`', ..]) => after(bytes, at + 1, b"`"),
            (JavaScript, [b'`', ..]) => template_literal(bytes, at),
            (Php, [b'"', ..]) => interpolated(bytes, at, b"{$"),
            (Ruby, [b'"', ..]) => interpolated(bytes, at, b"#{"),
            (_, [b'"' | b'\'', ..]) | (Php | Ruby, [b'`', ..]) => quoted(bytes, at),
            (Expression, _) | (Php, [b'#', b'[', ..]) => return None,
            (_, [b'/', b'*', ..]) => after(bytes, at + 2, b"*/"),
            (Php, [b'#', ..] | [b'/', b'/', ..]) => {
                let ends = |&end: &usize| bytes[end] == b'\n' || bytes[end..].starts_with(b"?>");
                (at..bytes.len()).find(ends).unwrap_or(bytes.len())
            }
            (Ruby, [b'#', ..]) | (Ruby | JavaScript, [b'/', b'/', ..]) => {
                memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |len| at + len)
            }
            (Php, [b'<', b'<', b'<', ..]) => return heredoc(bytes, at + 3),
            (Ruby | JavaScript, [b'/', ..]) if starts_regex(bytes, at) => regex(bytes, at),
            _ => return None,
        })
    }
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The offset after the first `needle` from `from` on, or else the length.
fn after(bytes: &[u8], from: usize, needle: &[u8]) -> usize {
    memmem::find(&bytes[from..], needle).map_or(bytes.len(), |at| from + at + needle.len())
}

fn quoted(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        at += 1 + usize::from(byte == b'\\');
        if byte == bytes[start] {
            return at;
        }
    }
    bytes.len()
}

/// The end of a JavaScript string in backticks, whose `${ }` may hold more of them.
fn template_literal(bytes: &[u8], start: usize) -> usize {
    // The backticks and braces that are open, innermost last.
    let (mut open, mut at) = (vec![b'`'], start + 1);
    while let (Some(&innermost), Some(&byte)) = (open.last(), bytes.get(at)) {
        match (innermost, byte) {
            (b'`', b'\\') => at += 1,
            (b'`', b'`') | (b'{', b'}') => _ = open.pop(),
            (b'`', b'$') if bytes.get(at + 1) == Some(&b'{') => {
                open.push(b'{');
                at += 1;
            }
            (b'{', b'{' | b'`') => open.push(byte),
            (b'{', b'"' | b'\'') => at = quoted(bytes, at) - 1,
            _ => {}
        }
        at += 1;
    }
    at.min(bytes.len())
}

/// The end of a string in double quotes. From `opener` to `}` it holds code, with strings of its own.
fn interpolated(bytes: &[u8], start: usize, opener: &[u8]) -> usize {
    let (mut at, mut in_code) = (start + 1, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' if in_code => at = quoted(bytes, at) - 1,
            b'"' => return at + 1,
            b'}' => in_code = false,
            _ => in_code |= bytes[at..].starts_with(opener),
        }
        at += 1;
    }
    bytes.len()
}

/// Whether the `/` at `at` begins a regular expression, and is no division or `{/if}`.
fn starts_regex(bytes: &[u8], at: usize) -> bool {
    match bytes[..at].trim_ascii_end() {
        [.., b'{'] => {
            let word = bytes[at + 1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            !bytes[at + 1 + word..].trim_ascii_start().starts_with(b"}")
        }
        [.., b'=', b'>'] => true,
        before => before.last().is_some_and(|last| b"(,=:[!&|?~".contains(last)),
    }
}

/// The end of a regular expression, which cannot pass the end of its line.
fn regex(bytes: &[u8], start: usize) -> usize {
    let (mut at, mut in_class) = (start + 1, false);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'[' | b']' => in_class = byte == b'[',
            b'\n' => return at,
            b'/' if !in_class => return at,
            _ => {}
        }
    }
    bytes.len()
}

/// The end of the PHP heredoc or nowdoc whose `<<<` ends at `start`.
fn heredoc(bytes: &[u8], start: usize) -> Option<usize> {
    let lead = bytes[start..].iter().take_while(|byte| b" \t'\"".contains(byte)).count();
    let label = bytes[start + lead..].split(|&byte| !is_word_byte(byte)).next()?;
    if label.is_empty() {
        return None;
    }
    let ends_here = |newline: usize| {
        let line = start + newline + 1;
        let indent = bytes[line..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let rest = bytes[line + indent..].strip_prefix(label)?;
        (!rest.first().copied().is_some_and(is_word_byte)).then_some(bytes.len() - rest.len())
    };
    Some(memchr::memchr_iter(b'\n', &bytes[start..]).find_map(ends_here).unwrap_or(bytes.len()))
}

/// The end of the first closer from `at` on that is outside `lexicon`'s strings and comments. The
/// error is how far the search got before the text ended or another opener showed that it was lost.
pub(super) fn closer_outside_literals(
    bytes: &[u8],
    mut at: usize,
    (open, close): (&str, &str),
    lexicon: Lexicon,
) -> Result<usize, usize> {
    let nests_braces = close.starts_with('}');
    let is_lost_at_opener = matches!(lexicon, Lexicon::Expression | Lexicon::Go);
    let mut braces = 0usize;
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        if braces == 0 && rest.starts_with(close.as_bytes()) {
            return Ok(at + close.len());
        } else if is_lost_at_opener && rest.starts_with(open.as_bytes()) {
            return Err(at);
        }
        match byte {
            b'{' if nests_braces => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            _ => {}
        }
        at = lexicon.skip_literal(bytes, at).unwrap_or(at + 1);
    }
    Err(bytes.len())
}
