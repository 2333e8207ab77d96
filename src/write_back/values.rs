//! How write-back spells an attribute that has no spelling yet, in each dialect.

use super::text::with_carriage_returns_escaped;
use crate::parse::reparse::Decoding;
use crate::render::standard::write_attribute_name;
use crate::render::{MarkupRules, template};
use crate::syntax::is_space;
use crate::tree::{Attribute, AttributeRef, Node};

/// A value as it is written.
pub(super) struct SpelledValue {
    /// Escaped, and without its quotes.
    pub(super) text: String,
    /// `None` for one that must have no quotes, as Svelte's `{code}`.
    pub(super) quote: Option<char>,
    /// What the parser does to `text`.
    pub(super) decoding: Decoding,
}

impl SpelledValue {
    pub(super) fn quoted(&self) -> String {
        let quote = self.quote.map(String::from).unwrap_or_default();
        [&quote, &self.text, &quote].map(String::as_str).concat()
    }

    /// Whether it would be read the same with no quotes. Code might print a space.
    pub(super) fn can_be_bare(&self) -> bool {
        let needs_quotes = |byte: u8| is_space(byte) || b"\"'<>=`".contains(&byte);
        !self.text.is_empty()
            && self.decoding != Decoding::Raw
            && !self.text.bytes().any(needs_quotes)
    }
}

impl MarkupRules {
    /// The attributes of `element` that get written. Only a template may repeat a name.
    pub(super) fn written_attributes(self, element: &Node) -> Vec<Attribute<'_>> {
        let mut attributes: Vec<_> = match self.syntax() {
            Some(_) => element.attributes().collect(),
            None => element.distinct_attribute_refs().map(AttributeRef::get).collect(),
        };
        attributes.retain(|attribute| self.is_attribute_name(attribute.name()));
        attributes
    }

    pub(super) fn attribute_name(self, attribute: Attribute<'_>) -> String {
        let (mut prefixed, mut name) = (String::new(), String::new());
        write_attribute_name(&mut prefixed, attribute);
        self.write_name(&mut name, &prefixed);
        name
    }

    /// The name, and the value if there is one.
    pub(super) fn attribute_markup(self, attribute: Attribute<'_>) -> String {
        let value = attribute.value().map(|value| self.spell_value(attribute.name(), value, None));
        let name = self.attribute_name(attribute);
        value.map_or(name.clone(), |value| format!("{name}={}", value.quoted()))
    }

    /// Spells the value of the attribute `name`, within `old_quote` if that can hold it.
    pub(super) fn spell_value(
        self,
        name: &str,
        value: &str,
        old_quote: Option<char>,
    ) -> SpelledValue {
        let (mut text, decoding) = (String::new(), self.value_decoding(name, value));
        if let Some(syntax) = self.syntax() {
            template::write_value(&mut text, (name, value), syntax, old_quote);
            let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''));
            let quotes = usize::from(quote.is_some());
            return SpelledValue {
                text: text[quotes..text.len() - quotes].into(),
                quote,
                decoding,
            };
        }
        self.write_value(&mut text, value);
        if old_quote == Some('\'') {
            text = text.replace("&quot;", "\"").replace('\'', "&#39;");
        }
        let text = with_carriage_returns_escaped(text);
        SpelledValue { text, quote: old_quote.or(Some('"')), decoding }
    }

    /// In a template, a value with code in it is held just as it is spelled.
    pub(super) fn value_decoding(self, name: &str, value: &str) -> Decoding {
        let is_verbatim = self.syntax().is_some_and(|syntax| syntax.is_verbatim_value(name, value));
        if is_verbatim { Decoding::Raw } else { Decoding::Value }
    }
}
