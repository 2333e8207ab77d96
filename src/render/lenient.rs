//! Start tags that the lenient parser reads back as they were.

use crate::lenient::{ends_attribute_name, is_plain_attribute_name, scan_tag};
use crate::syntax::escape::push_escaped;
use crate::syntax::{lowercased, scan};
use crate::tree::Node;

pub(super) fn is_attribute_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| ends_attribute_name(byte) || byte == 0)
}

#[inline]
pub(super) fn write_start_tag(out: &mut String, name: &str, element: &Node) {
    let start = out.len();
    write_with(out, name, element, [b'&', b'"', b'\r']);
    // A `<` in a value is harmless unless the tag needs recovery, which stops at it.
    if scan::find(out.as_bytes(), start + 1, [b'<']) < out.len()
        && !scans_back(&out[start..], element)
    {
        out.truncate(start);
        write_with(out, name, element, [b'&', b'"', b'\r', b'<']);
    }
}

fn scans_back(tag: &str, element: &Node) -> bool {
    scan_tag(tag, 0).is_some_and(|scanned| {
        let values = scanned.attributes.iter().map(|attribute| attribute.value());
        let written = element
            .distinct_attributes()
            .filter(|(_, attribute)| is_attribute_name(attribute.name()));
        scanned.next == tag.len() && values.eq(written.map(|(_, attribute)| attribute.value()))
    })
}

#[inline]
fn write_with<const N: usize>(out: &mut String, name: &str, element: &Node, special: [u8; N]) {
    out.push('<');
    out.push_str(&lowercased(name));
    for (_, attribute) in element.distinct_attributes() {
        let name = match attribute.name() {
            name if is_plain_attribute_name(name) => name.into(),
            name if is_attribute_name(name) => lowercased(name),
            _ => continue,
        };
        out.push(' ');
        out.push_str(&name);
        if let Some(value) = attribute.value() {
            out.push_str("=\"");
            push_escaped(out, value, special);
            out.push('"');
        }
    }
    out.push('>');
}
