//! Writing text and attributes in a template or XML, for [`MarkupRules`](super::MarkupRules).
//!
//! Code is written as it is. Plain text must not turn into code, so where it holds an opener such as
//! `{{`, the first character of that is written as a reference.

use std::fmt::Write;

use crate::parse::lenient::template::{end_of_comment, end_of_raw_text, is_attribute_name};
use crate::syntax::template::{CodeFinder, Context};
use crate::syntax::{Syntax, escape};
use crate::tree::Node;

pub(super) fn write_text(out: &mut String, text: &str, syntax: Syntax) {
    write_plain(out, text, syntax, Context::Text, escape::push_text);
}

/// Writes every attribute, repeated ones too.
pub(super) fn write_attributes(out: &mut String, element: &Node, syntax: Syntax) {
    for attribute in element.attributes().filter(|it| is_attribute_name(syntax, it.name())) {
        out.extend([" ", attribute.name()]);
        if let Some(value) = attribute.value() {
            out.push('=');
            write_value(out, (attribute.name(), value), syntax, None);
        }
    }
}

/// Writes an attribute's value with its quotes, which are `old_quote` if that can hold it.
pub(crate) fn write_value(
    out: &mut String,
    (name, value): (&str, &str),
    syntax: Syntax,
    old_quote: Option<char>,
) {
    let quote = old_quote.unwrap_or('"');
    if !syntax.is_verbatim_value(name, value) {
        let escape = |out: &mut String, text: &str| {
            // XML allows no `<` in a value.
            let less_than = if syntax == Syntax::Xml { b'<' } else { b'&' };
            let start = out.len();
            escape::push_escaped(out, text, [b'&', quote as u8, b'\r', less_than]);
            if syntax == Syntax::Xml && text.contains(['\n', '\t']) {
                // It would read these as spaces.
                let written = out.split_off(start);
                out.push_str(&written.replace('\n', "&#10;").replace('\t', "&#9;"));
            }
        };
        out.push(quote);
        write_plain(out, value, syntax, Context::Tag, escape);
        return out.push(quote);
    }
    let is_all_code = syntax.code_in(value, Context::Tag).next() == Some(0..value.len());
    if matches!(syntax, Syntax::Svelte | Syntax::Ember) && is_all_code && old_quote.is_none() {
        return out.push_str(value);
    }

    let find = |quote: char, from: usize, finder: &mut CodeFinder<'_>| {
        finder.skip_to(from, Context::Tag, |byte| byte == quote as u8)
    };
    let fits = |quote: &char| find(*quote, 0, &mut CodeFinder::new(syntax, value)) == value.len();
    // `tojson` and `@json` escape single quotes and print double ones, so a new value needs single.
    let is_json = value.contains("tojson") && !value.contains("escape") || value.contains("@json(");
    let quote = match old_quote.map_or(is_json, |it| it == '\'') && syntax.may_print_quotes(value) {
        true => '\'',
        false => [quote, '"', '\''].into_iter().find(fits).unwrap_or('"'),
    };
    let reference = if quote == '"' { "&quot;" } else { "&#39;" };
    out.push(quote);
    let (finder, mut at) = (&mut CodeFinder::new(syntax, value), 0);
    while at <= value.len() {
        let end = find(quote, at, finder);
        out.extend([&value[at..end], if end < value.len() { reference } else { "" }]);
        at = end + 1;
    }
    out.push(quote);
}

/// Writes `text` through `escape`, with a reference in place of each character that could open code.
pub(crate) fn write_plain(
    out: &mut String,
    text: &str,
    syntax: Syntax,
    context: Context,
    escape: impl Fn(&mut String, &str),
) {
    let mut written = 0;
    for (at, mark) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_punctuation()) {
        if syntax.may_open_code(text, at, context) {
            escape(out, &text[written..at]);
            match mark {
                b'<' => out.push_str("&lt;"),
                _ => _ = write!(out, "&#{mark};"),
            }
            written = at + 1;
        }
    }
    escape(out, &text[written..]);
}

/// Whether `text`, outside its code, has the end tag of the script or style called `name`.
pub(super) fn ends_early(name: &str, text: &str, syntax: Syntax) -> bool {
    end_of_raw_text(&mut CodeFinder::new(syntax, text), 0, Context::Raw, name, drop) < text.len()
}

/// Whether a comment with this text would end at its own `-->`.
pub(super) fn is_writable_comment(text: &str, syntax: Syntax) -> bool {
    let closed = format!("{text}-->");
    end_of_comment(&mut CodeFinder::new(syntax, &closed), 0) == Some((0..text.len(), closed.len()))
}
