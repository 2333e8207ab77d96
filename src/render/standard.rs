//! Start tags and raw text by the rules of the HTML Standard.
//!
//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use super::MarkupRules;
use crate::syntax::raw_text::{self, ends_name};
use crate::syntax::{Namespace, Tag};
use crate::tree::Attribute;

/// Whether the tokenizer would read all of `name` as a tag's name.
pub(super) fn is_tag_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.bytes().any(ends_name)
}

/// Whether the tokenizer would read all of `name` as an attribute's name.
pub(super) fn is_attribute_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().enumerate().all(|(at, byte)| !ends_name(byte) && (byte != b'=' || at == 0))
}

#[inline]
pub(super) fn write_attributes<'a>(
    out: &mut String,
    attributes: impl Iterator<Item = Attribute<'a>>,
    rules: MarkupRules,
) {
    for attribute in attributes.filter(|attribute| rules.is_attribute_name(attribute.name())) {
        out.push(' ');
        write_attribute_name(out, attribute);
        out.push_str("=\"");
        rules.write_value(out, attribute.value().unwrap_or_default());
        out.push('"');
    }
}

/// The three namespaces that the parser knows have fixed prefixes.
#[inline]
pub(crate) fn write_attribute_name(out: &mut String, attribute: Attribute<'_>) {
    let prefix = match attribute.namespace() {
        Some(Namespace::XLink) => "xlink:",
        Some(Namespace::Xml) => "xml:",
        Some(Namespace::Xmlns) if attribute.local_name() == "xmlns" => "",
        Some(Namespace::Xmlns) => "xmlns:",
        _ => return out.push_str(attribute.name()),
    };
    out.extend([prefix, attribute.local_name()]);
}

/// Whether the tokenizer would find the end tag of the raw text element `tag` within `text`.
pub(super) fn ends_early(tag: Tag, text: &str) -> bool {
    match tag {
        Tag::Plaintext => false,
        Tag::Script => raw_text::script_end(text.as_bytes(), 0, "script").is_ok(),
        _ => raw_text::standard_end(text.as_bytes(), 0, tag.as_str()).is_some(),
    }
}
