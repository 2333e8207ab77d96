//! The encoding that an XML declaration gives to an HTML page:
//! <https://html.spec.whatwg.org/multipage/parsing.html#concept-get-xml-encoding-when-sniffing>.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::{memchr, memmem};

use super::Charset;

/// The kind of UTF-16 in which `bytes` begin with `<?x`, and how many bytes show it.
pub(super) fn utf16(bytes: &[u8]) -> Option<(Charset, usize)> {
    [(UTF_16LE, b"<\0?\0x\0"), (UTF_16BE, b"\0<\0?\0x")]
        .into_iter()
        .find(|(_, start)| bytes.starts_with(*start))
        .map(|(charset, start)| (charset, start.len()))
}

/// The encoding in a leading `<?xml … encoding="…"?>`.
pub(super) fn named_encoding(bytes: &[u8]) -> Option<Charset> {
    const NAME: &[u8] = b"encoding";
    let rest = bytes.strip_prefix(b"<?xml")?;
    let declaration = &rest[..memchr(b'>', rest)?];
    let after_name = &declaration[memmem::find(declaration, NAME)? + NAME.len()..];
    let value = skip_blanks(skip_blanks(after_name).strip_prefix(b"=")?);
    let [quote @ (b'"' | b'\''), value @ ..] = value else { return None };
    let label = &value[..memchr(*quote, value)?];
    if label.iter().any(is_blank) {
        return None;
    }
    // These bytes were readable as ASCII, so they are not UTF-16 whatever they say.
    let charset = Encoding::for_label(label)?;
    Some(if charset == UTF_16LE || charset == UTF_16BE { UTF_8 } else { charset })
}

fn skip_blanks(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| is_blank(byte)).count()..]
}

fn is_blank(byte: &u8) -> bool {
    *byte <= b' '
}
