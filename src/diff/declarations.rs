//! A `style` attribute as its declarations: spelled in one way for `equivalent`, and looked up by
//! `whitespace`.

use cssparser::{Delimiter, ParseError, Parser, ToCss, Token};

/// Brackets that are nested more deeply than this are compared as text. It bounds the recursion.
const MAX_DEPTH: usize = 16;

/// First words of properties that can set each other's values, as `font` sets `line-height`. Any other
/// property can set only those that begin with its own first word.
const FAMILIES: &[&[&str]] = &[
    &["inset", "top", "right", "bottom", "left"],
    &["width", "height", "inline", "block", "min", "max"],
    &["font", "line", "text", "white", "word", "overflow"],
    &["grid", "gap", "row", "column", "columns", "rule"],
    &["place", "align", "justify"],
    &["vertical", "alignment", "baseline"],
    &["page", "break"],
    &["color", "print"],
];

struct Declaration {
    name: String,
    /// With any `!important`.
    value: String,
}

/// `style` with one spelling, and in one order where the order cannot matter. `None` if any of it is
/// not a declaration.
pub(super) fn canonical(style: &str) -> Option<String> {
    let mut all = parse(style)?;
    // A vendor's property may be another name for any other.
    let is_wild = |name: &str| name == "all" || (name.starts_with('-') && !name.starts_with("--"));
    if !all.iter().any(|own| is_wild(&own.name)) {
        all.sort_by(|a, b| family(&a.name).cmp(family(&b.name)));
    }
    let each = all.iter().map(|Declaration { name, value }| format!("{name}: {value}"));
    Some(Vec::from_iter(each).join("; "))
}

fn family(name: &str) -> &str {
    let first = name.split('-').next().filter(|first| !first.is_empty()).unwrap_or(name);
    FAMILIES.iter().find(|family| family.contains(&first)).map_or(first, |family| family[0])
}

/// The properties of a `style` in lower case, each with its value, so that the last of a name wins.
pub(super) fn in_cascade_order(style: &str) -> Vec<(String, String)> {
    let mut all: Vec<_> = each(style).into_iter().flatten().collect();
    all.sort_by_key(|own| own.value.ends_with("!important"));
    let plain = |value: &str| value.trim_end_matches("!important").to_ascii_lowercase();
    all.into_iter().map(|own| (own.name, plain(&own.value))).collect()
}

fn parse(style: &str) -> Option<Vec<Declaration>> {
    each(style).into_iter().collect()
}

/// Each declaration, or `None` for one that is malformed.
fn each(style: &str) -> Vec<Option<Declaration>> {
    let (mut parser, mut all) = (Parser::new(style), Vec::new());
    while !parser.is_exhausted() {
        if parser.try_parse(Parser::expect_semicolon).is_err() {
            all.push(parser.parse_until_after(Delimiter::Semicolon, declaration).ok());
        }
    }
    all
}

fn declaration(parser: &mut Parser<'_>) -> Result<Declaration, ParseError<()>> {
    let name = parser.expect_ident()?.to_string();
    parser.expect_colon()?;
    let (start, mut value) = (parser.position(), String::new());
    write_tokens(parser, 0, &mut value)?;
    Ok(match name.starts_with("--") {
        // A script reads a custom property as it is written.
        true => Declaration { name, value: parser.slice_from(start).trim_ascii().into() },
        false => Declaration { name: name.to_ascii_lowercase(), value },
    })
}

/// Writes the rest of a value or a bracket, with a space only where one may part two tokens.
fn write_tokens(
    parser: &mut Parser<'_>,
    depth: usize,
    out: &mut String,
) -> Result<(), ParseError<()>> {
    let (mut is_apart, mut needs_no_space, mut after_bang) = (false, true, false);
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
            return Ok(());
        };
        if matches!(token, Token::WhiteSpace(_) | Token::Comment(_)) {
            is_apart = true;
            continue;
        } else if depth == MAX_DEPTH || token.is_parse_error() {
            return Err(ParseError::custom(()));
        }
        let stands_alone = matches!(token, Token::Comma | Token::Delim('!' | '/'));
        if is_apart && !needs_no_space && !stands_alone {
            out.push(' ');
        }
        match &token {
            Token::Ident(word) if after_bang => out.push_str(&word.to_ascii_lowercase()),
            Token::QuotedString(_) => out.push_str(&token.to_css_string()),
            Token::UnquotedUrl(url) => {
                out.extend(["url(", &Token::QuotedString(url.clone()).to_css_string(), ")"]);
            }
            _ => out.push_str(parser.slice_from(start)),
        }
        (is_apart, needs_no_space, after_bang) = (false, stands_alone, token == Token::Delim('!'));
        let end = match token {
            Token::Function(_) | Token::ParenthesisBlock => ')',
            Token::SquareBracketBlock => ']',
            Token::CurlyBracketBlock => '}',
            _ => continue,
        };
        parser.parse_nested_block(|inner| write_tokens(inner, depth + 1, out))?;
        out.push(end);
    }
}
