//! Writes a captured [`Value`] for the [`Place`] that it has in a replacement, or says why it cannot
//! stand there. What was text stays text, and what was code stays code.

use super::glob::is_word_char;
use super::value::{Origin, Segment, Value, closed_reference};
use crate::render::template::write_plain;
use crate::syntax::template::Context;
use crate::syntax::{Syntax, decode_entities, encode_text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Text,
    /// An attribute's value, between these quotes.
    Value(char),
    /// The name of an element or an attribute.
    Name,
    /// In a program, and within it in a string with this quote if there is one.
    Program(Host, Option<char>),
}

/// What a program is written in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Host {
    /// A piece of template code, which may stand in a value with this quote.
    Template(Option<char>),
    /// A value with this quote that is all code, as that of `onclick` or `:href` is.
    Attribute(char),
    Script,
    Style,
}

pub(super) fn write(value: Value, place: Place, syntax: Option<Syntax>) -> Result<String, String> {
    match place {
        Place::Text => markup(&value.unquoted()?, None, syntax),
        Place::Value(quote) => markup(&value.unquoted()?, Some(quote), syntax),
        Place::Name => name(&value.unquoted()?),
        Place::Program(host, quote) => program(value, host, quote, syntax),
    }
}

/// `value` as text, or as an attribute's value if there is a `quote`.
fn markup(value: &Value, quote: Option<char>, syntax: Option<Syntax>) -> Result<String, String> {
    let (context, origin) = if quote.is_some() {
        (Context::Tag, Origin::Attribute)
    } else {
        (Context::Text, Origin::Text)
    };
    let escape = |out: &mut String, text: &str| {
        for c in text.chars() {
            match c {
                '<' if quote.is_none() || syntax == Some(Syntax::Xml) => out.push_str("&lt;"),
                _ if Some(c) == quote => out.push_str(quote_reference(c)),
                _ => out.push(c),
            }
        }
    };
    let mut out = String::new();
    for segment in &value.segments {
        match segment {
            Segment::Code(code) => {
                let is_code = syntax
                    .is_some_and(|it| it.code_in(code, context).next() == Some(0..code.len()));
                // A compiler takes only expressions in a value.
                let is_statement = |it: Syntax| it.is_block_tag(code) || code.starts_with("{@");
                let is_misplaced = quote.is_some()
                    && syntax.is_some_and(|it| it.is_case_sensitive() && is_statement(it));
                out.push_str(
                    (is_code && !is_misplaced)
                        .then_some(code)
                        .ok_or_else(|| format!("`{code}` would not be code there"))?,
                );
            }
            Segment::Text { spelling: Some(spelling), .. } if value.origin == origin => {
                escape(&mut out, spelling)
            }
            Segment::Text { meaning, spelling } => {
                // `&copy=1` is a reference in text, and none in a value.
                let reads_alike = |text: &&String| {
                    text.split('&')
                        .skip(1)
                        .all(|it| it.starts_with(' ') || closed_reference(it).is_some())
                };
                let encoded = || {
                    if quote.is_some() {
                        meaning.replace('&', "&amp;")
                    } else {
                        encode_text(meaning)
                    }
                };
                let text = spelling.as_ref().filter(reads_alike).cloned().unwrap_or_else(encoded);
                match syntax {
                    Some(syntax) => write_plain(&mut out, &text, syntax, context, escape),
                    None => escape(&mut out, &text),
                }
            }
        }
    }
    Ok(out)
}

fn quote_reference(quote: char) -> &'static str {
    if quote == '"' { "&quot;" } else { "&#39;" }
}

fn name(value: &Value) -> Result<String, String> {
    let parts = value.segments.iter().map(|segment| match segment {
        Segment::Code(code) => Ok(&**code),
        Segment::Text { meaning, spelling } => {
            let is_bad = |c: char| c.is_whitespace() || c.is_control() || "\"'<>/={}".contains(c);
            let name =
                spelling.as_ref().filter(|it| it.eq_ignore_ascii_case(meaning)).unwrap_or(meaning);
            if name.contains(is_bad) {
                Err(format!("{name:?} cannot be part of a name"))
            } else {
                Ok(&**name)
            }
        }
    });
    parts.collect()
}

fn program(
    value: Value,
    host: Host,
    quote: Option<char>,
    syntax: Option<Syntax>,
) -> Result<String, String> {
    let (origin, text) = (value.origin, value.text()?);
    let code = match quote {
        Some(quote) if origin == Origin::String(quote) => text,
        Some(quote) => string(&value.unquoted()?, host, quote, syntax)?,
        None if origin == Origin::Program => text,
        None if !text.is_empty()
            && text.chars().all(|c| {
                is_word_char(c) || c == '.' || (host == Host::Style && "#%-".contains(c))
            }) =>
        {
            text
        }
        None => {
            return Err(format!(
                "the text {text:?} would be run as code; put the capture in quotes"
            ));
        }
    };
    // An engine that prints the page finds its own delimiters even inside a string.
    if let Some(syntax) = syntax.filter(|_| quote.is_some() || !matches!(host, Host::Template(_))) {
        let mut delimiters = syntax.language().forms.iter().flat_map(|form| [form.0, form.1]);
        let is_printed = !syntax.is_case_sensitive();
        let is_directive = || is_printed && syntax.code_in(&code, Context::Raw).next().is_some();
        let applies = is_printed || matches!(host, Host::Template(_));
        if applies && (delimiters.any(|it| it.len() > 1 && code.contains(it)) || is_directive()) {
            return Err(format!("{code:?} has a delimiter of the template's code in it"));
        }
    }
    match host {
        // Blade takes the value of `:name` as it is spelled.
        Host::Attribute(outer) if syntax == Some(Syntax::Blade) && code.contains(outer) => {
            Err(format!("{code:?} has the quote of its attribute in it"))
        }
        Host::Attribute(outer) => {
            let code =
                if decode_entities(&code) == code { code } else { code.replace('&', "&amp;") };
            Ok(code.replace(outer, quote_reference(outer)))
        }
        Host::Script | Host::Style if code.contains("</") || code.contains("<!--") => match host {
            Host::Script if quote.is_some() => Ok(code.replace('<', "\\u003C")),
            _ => Err(format!("{code:?} could end the element that it is put in")),
        },
        _ => Ok(code),
    }
}

/// `value` as the inside of a string in code.
fn string(
    value: &Value,
    host: Host,
    quote: char,
    syntax: Option<Syntax>,
) -> Result<String, String> {
    let text = value.text()?;
    if let Host::Template(outer) = host
        && syntax.is_some_and(|syntax| !syntax.is_case_sensitive())
        && matches!(value.origin, Origin::Text | Origin::Attribute)
        && (text.contains('<')
            || outer.is_some_and(|it| text.contains(it))
            || decode_entities(&text) != text)
    {
        return Err(format!(
            "{text:?} would be markup unless the code escapes what it prints; add the filter `text` if it does, or `html` if it does not"
        ));
    }
    let language = match host {
        Host::Template(_) => syntax,
        Host::Attribute(_) => syntax.filter(|it| *it == Syntax::Blade),
        Host::Script | Host::Style => None,
    };
    Syntax::in_string(language, &text, quote)
        .ok_or_else(|| format!("{text:?} cannot be written in a string that has the quote {quote}"))
}
