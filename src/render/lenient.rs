//! Writing attributes in the lenient dialect, so that its parser reads them back as they were.

use crate::parse::lenient::{ends_attribute_name, is_plain_attribute_name, scanners::scan_tag};
use crate::syntax::escape::push_escaped;
use crate::syntax::{lowercased, scan};
use crate::tree::Attribute;

pub(super) fn is_attribute_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| ends_attribute_name(byte) || byte == 0)
}

/// Writes the attributes of the tag that begins at `start` in `out`.
#[inline]
pub(super) fn write_attributes<'a, I: Iterator<Item = Attribute<'a>>>(
    out: &mut String,
    start: usize,
    attributes: impl Fn() -> I,
) {
    let name_end = out.len();
    // A `<` in a value is harmless unless the tag needs recovery, which stops at it.
    if write_with(out, attributes(), [b'&', b'"', b'\r'])
        && !scans_back(&out[start..], attributes())
    {
        out.truncate(name_end);
        write_with(out, attributes(), [b'&', b'"', b'\r', b'<']);
    }
}

/// Whether a tag, which lacks its `>`, is read as having these attributes' values.
#[cold]
fn scans_back<'a>(tag: &str, attributes: impl Iterator<Item = Attribute<'a>>) -> bool {
    let tag = format!("{tag}>");
    scan_tag(&tag, 0).is_some_and(|scanned| {
        let values = scanned.attributes.iter().map(|attribute| attribute.value());
        let written = attributes.filter(|attribute| is_attribute_name(attribute.name()));
        scanned.next == tag.len()
            && values.eq(written.map(|attribute| -> Option<&str> { attribute.value() }))
    })
}

/// Writes `attributes` with the `special` bytes escaped, and says whether a value holds `<`.
#[inline(always)]
fn write_with<'a, const N: usize>(
    out: &mut String,
    attributes: impl Iterator<Item = Attribute<'a>>,
    special: [u8; N],
) -> bool {
    let mut has_opener = false;
    for attribute in attributes {
        match attribute.name() {
            name if is_plain_attribute_name(name) => {
                out.push(' ');
                out.push_str(name);
            }
            name if is_attribute_name(name) => out.extend([" ", &lowercased(name)]),
            _ => continue,
        }
        let Some(value) = attribute.value() else { continue };
        out.push_str("=\"");
        if scan::find(value.as_bytes(), 0, [b'&', b'"', b'\r', b'<']) == value.len() {
            out.push_str(value);
        } else {
            has_opener |= value.contains('<');
            push_escaped(out, value, special);
        }
        out.push('"');
    }
    has_opener
}
