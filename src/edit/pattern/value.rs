//! [`Value`]: a capture that is on its way to another kind of place, as text and code.
//!
//! Markup that stays markup is copied from the source, and never comes here. `place.rs` writes a value.

use std::ops::Range;

use super::filter::Filters;
use super::found::{Capture, Field, FieldKind, Neighbours};
use super::glob::{Within, holds_program, stretches};
use super::spelling::Spelling;
use crate::render::MarkupRules;
use crate::syntax::{decode_entities, is_space};

pub(super) struct Value {
    pub(super) segments: Vec<Segment>,
    pub(super) origin: Origin,
}

pub(super) enum Segment {
    /// Decoded text, and how HTML spelled it if it did.
    Text { meaning: String, spelling: Option<String> },
    /// A piece of template code, with its delimiters.
    Code(String),
}

/// The kind of place that a value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Text,
    Attribute,
    /// A name, a comment, or text of which a filter has said how it is to be written.
    Plain,
    /// The inside of some code, or a table of the recipe.
    Program,
    /// A string in code, still with its escapes.
    String(char),
}

impl Value {
    pub(super) fn of(capture: &Capture<'_>, spelling: &Spelling<'_>) -> Result<Value, String> {
        match capture {
            Capture::Content(content) => Value::of_content(content, spelling),
            Capture::Part { of, range, within } => {
                Ok(Value::of_part(*of, range.clone(), *within, spelling))
            }
            Capture::Words(of, words) => {
                let (mut segments, mut last_end) = (Vec::new(), None);
                for word in words {
                    // The tags of a block may touch their words: `{% if a %}on{% endif %}`.
                    if last_end.replace(word.end).is_some_and(|end| end != word.start) {
                        segments.push(Segment::Text { meaning: " ".into(), spelling: None });
                    }
                    segments
                        .extend(Value::of_part(*of, word.clone(), Within::Text, spelling).segments);
                }
                Ok(Value { segments, origin: Origin::Attribute })
            }
            Capture::Attributes(..) => {
                Err("it holds attributes, which can stand only in a tag".into())
            }
        }
    }

    fn of_content(
        Neighbours { row, range, .. }: &Neighbours<'_>,
        spelling: &Spelling<'_>,
    ) -> Result<Value, String> {
        let is_raw = MarkupRules::for_root(spelling.page.document()).is_raw(row.parent);
        // A browser shows a run of white space as one space, and a string or a value would not. A
        // no-break space is no part of such a run.
        let shown = |text: &str| {
            let mut chars: Vec<char> = text.chars().collect();
            if !row.is_verbatim {
                chars
                    .iter_mut()
                    .filter(|c| u8::try_from(**c).is_ok_and(is_space))
                    .for_each(|c| *c = ' ');
                chars.dedup_by(|one, other| [*one, *other] == [' '; 2]);
            }
            String::from_iter(chars)
        };
        let segments =
            row.slices(range.clone()).map(|(node, part)| match (node.as_text(), node.as_code()) {
                (Some(text), _) => Ok(Segment::Text {
                    meaning: shown(&text[part.clone()]),
                    spelling: spelling.text(node, part).filter(|_| !is_raw).map(|it| shown(&it)),
                }),
                (_, Some(code)) => Ok(Segment::Code(code.into())),
                _ => Err(match node.name() {
                    Some(name) => format!("it holds a <{name}>, and only text can stand there"),
                    None => "it holds a comment, and only text can stand there".into(),
                }),
            });
        let origin = if is_raw { Origin::Program } else { Origin::Text };
        Ok(Value { segments: segments.collect::<Result<_, String>>()?, origin })
    }

    fn of_part(
        of: Field<'_>,
        range: Range<usize>,
        within: Within,
        spelling: &Spelling<'_>,
    ) -> Value {
        let syntax = spelling.page.syntax();
        let attribute = match of.kind {
            FieldKind::Value(index) => of.node.attributes().nth(index).map(|it| it.name()),
            _ => None,
        };
        let is_directive = attribute.is_some_and(|name| holds_program(name, syntax));
        let is_in_code = within != Within::Text && !is_directive;
        let is_as_spelled =
            attribute.zip(syntax).is_some_and(|(name, it)| it.is_verbatim_value(name, of.text));
        let all = if within == Within::Text {
            stretches(of.text, range, syntax)
        } else {
            vec![(range, false)]
        };
        let segments = all.into_iter().map(|(range, is_code)| match &of.text[range.clone()] {
            code if is_code => Segment::Code(code.into()),
            text if is_in_code => Segment::Text { meaning: text.into(), spelling: None },
            text if is_as_spelled => {
                Segment::Text { meaning: decode_closed(text), spelling: Some(text.into()) }
            }
            text => Segment::Text { meaning: text.into(), spelling: spelling.field(of, range) },
        });
        let origin = match within {
            Within::String(quote) => Origin::String(quote),
            Within::Code => Origin::Program,
            Within::Text if attribute.is_some() => Origin::Attribute,
            Within::Text => Origin::Plain,
        };
        Value { segments: segments.collect(), origin }
    }

    fn plain(meaning: String, origin: Origin) -> Value {
        Value { segments: vec![Segment::Text { meaning, spelling: None }], origin }
    }

    /// All of it as text, which it is not if it has code.
    pub(super) fn text(&self) -> Result<String, String> {
        let texts = self.segments.iter().map(|segment| match segment {
            Segment::Text { meaning, .. } => Ok(&**meaning),
            Segment::Code(code) => Err(format!(
                "it holds the code `{code}`, which would not be run there; leave such matches out with `where-not`, or capture the inside of the code"
            )),
        });
        texts.collect()
    }

    /// A string in code as the text that it stands for. Any other value is as it was.
    pub(super) fn unquoted(self) -> Result<Value, String> {
        let Origin::String(quote) = self.origin else { return Ok(self) };
        let (text, mut plain) = (self.text()?, String::new());
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            let starts_variable = quote != '\''
                && matches!(c, '$' | '#')
                && chars.as_str().starts_with(|next: char| {
                    next == '{' || (c == '$' && (next == '_' || next.is_alphabetic()))
                });
            plain.push(match c {
                '\\' => chars
                    .next()
                    .filter(|it| *it == quote || *it == '\\')
                    .ok_or("its string has an escape that only its own language can read")?,
                _ if starts_variable => return Err("its string may have a variable in it".into()),
                _ => c,
            });
        }
        Ok(Value::plain(plain, Origin::Plain))
    }

    pub(super) fn filtered(mut self, names: &[String], filters: &Filters) -> Result<Value, String> {
        for name in names {
            let old = self.unquoted()?;
            let origin = match &**name {
                _ if filters.is_table(name) => Origin::Program,
                "text" | "html" => Origin::Plain,
                _ => old.origin,
            };
            self = Value::plain(filters.apply(name, &old.text()?)?, origin);
        }
        Ok(self)
    }
}

/// Decodes only the references that end in a semicolon, so that `a &&notDone` stays as it is.
pub(super) fn decode_closed(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let len = closed_reference(piece).unwrap_or(0);
        decoded.extend([&decode_entities(&format!("&{}", &piece[..len])), &piece[len..]]);
    }
    decoded
}

/// The length of the `amp;` or `#38;` that `text` begins with.
pub(super) fn closed_reference(text: &str) -> Option<usize> {
    let len = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '#')?;
    (len > 0 && text[len..].starts_with(';')).then_some(len + 1)
}
