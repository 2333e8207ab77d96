//! Start tags that the lenient parser reads back as they were.

use crate::lenient::{ends_attribute_name, scan_tag};
use crate::syntax::escape::push_escaped;
use crate::syntax::lowercased;
use crate::tree::{Attribute, Node};

pub(super) fn is_attribute_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| ends_attribute_name(byte) || byte == 0)
}

#[inline]
pub(super) fn write_start_tag(out: &mut String, name: &str, element: &Node) {
    let start = out.len();
    write_with(out, name, element, [b'&', b'"', b'\r']);
    // A `<` in a value is harmless unless the tag needs recovery, which stops at it.
    if memchr::memchr(b'<', &out.as_bytes()[start + 1..]).is_some()
        && !scans_back(&out[start..], element)
    {
        out.truncate(start);
        write_with(out, name, element, [b'&', b'"', b'\r', b'<']);
    }
}

fn scans_back(tag: &str, element: &Node) -> bool {
    scan_tag(tag, 0).is_some_and(|scanned| {
        let values = scanned.attributes.iter().map(|attribute| attribute.value());
        scanned.next == tag.len() && values.eq(written(element).map(Attribute::value))
    })
}

#[inline]
fn write_with<const N: usize>(out: &mut String, name: &str, element: &Node, special: [u8; N]) {
    out.push('<');
    out.push_str(&lowercased(name));
    for attribute in written(element) {
        out.push(' ');
        out.push_str(&lowercased(attribute.name()));
        if let Some(value) = attribute.value() {
            out.push_str("=\"");
            push_escaped(out, value, special);
            out.push('"');
        }
    }
    out.push('>');
}

#[inline]
fn written(element: &Node) -> impl Iterator<Item = Attribute<'_>> {
    element
        .distinct_attributes()
        .map(|(_, attribute)| attribute)
        .filter(|attribute| is_attribute_name(attribute.name()))
}
