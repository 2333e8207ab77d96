//! Start tags and raw text by the rules of the HTML Standard.
//!
//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use super::Syntax;
use crate::standard_parser::ends_name;
use crate::syntax::{Namespace, Tag};
use crate::tree::{Attribute, Node};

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
pub(super) fn write_attributes(out: &mut String, element: &Node, syntax: Syntax) {
    for attribute in
        element.attributes().filter(|attribute| syntax.is_attribute_name(attribute.name()))
    {
        out.push(' ');
        write_attribute_name(out, attribute);
        out.push_str("=\"");
        syntax.write_value(out, attribute.value().unwrap_or_default());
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
    #[derive(PartialEq)]
    enum Script {
        Plain,
        /// After `<!--`.
        Escaped,
        /// After `<!--` and then `<script`, where an end tag only undoes the latter.
        DoubleEscaped,
    }

    let (bytes, name) = (text.as_bytes(), tag.as_str().as_bytes());
    let names_tag = |rest: &[u8]| {
        rest.get(name.len())
            .is_some_and(|&next| ends_name(next) && rest[..name.len()].eq_ignore_ascii_case(name))
    };
    let mut state = Script::Plain;
    for at in memchr::memchr2_iter(b'<', b'>', bytes) {
        state = match &bytes[at..] {
            [b'<', b'/', rest @ ..] if names_tag(rest) => match state {
                Script::DoubleEscaped => Script::Escaped,
                _ => return tag != Tag::Plaintext,
            },
            _ if tag != Tag::Script => continue,
            [b'<', b'!', b'-', b'-', ..] if state == Script::Plain => Script::Escaped,
            [b'<', rest @ ..] if state == Script::Escaped && names_tag(rest) => {
                Script::DoubleEscaped
            }
            [b'>', ..] if bytes[..at].ends_with(b"--") => Script::Plain,
            _ => continue,
        };
    }
    false
}
