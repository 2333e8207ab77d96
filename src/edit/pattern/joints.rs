//! Where `replace.rs` puts two pieces of markup together, each could change how the other is read.

use crate::parse::standard::push_reference;
use crate::syntax::Tag;

/// No character reference is longer, and hardly a start tag.
const LONGEST_REFERENCE: usize = 40;
const LONGEST_TAG: usize = 4096;

/// Whether the end of `before` and the start of `after` would make a reference, as `AT&` and `copy` do.
pub(super) fn make_reference(before: &str, after: &str) -> bool {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"#;".contains(byte);
    let tail = before.bytes().rev().take(LONGEST_REFERENCE).take_while(is_in_name).count();
    before[..before.len() - tail].ends_with('&') && {
        let head = after.bytes().take(LONGEST_REFERENCE).take_while(is_in_name).count();
        let (tail, head) = (&before[before.len() - tail - 1..], &after[..head]);
        let (joined, mut meaning) = ([tail, head].concat(), String::new());
        let len = push_reference(&mut meaning, &joined, false);
        len > tail.len() && meaning != joined[..len]
    }
}

/// Whether `text` ends with a start tag after which a browser skips one line end.
pub(super) fn skips_line_end(text: &str) -> bool {
    let name = || {
        let len =
            text.strip_suffix('>')?.bytes().rev().take(LONGEST_TAG).position(|it| it == b'<')?;
        let inside = &text[text.len() - 1 - len..text.len() - 1];
        let is_one_tag = !inside.contains('>') || inside.contains(['"', '\'']);
        inside.split_ascii_whitespace().next().filter(|_| is_one_tag)
    };
    name().is_some_and(|name| {
        matches!(Tag::of(&name.to_ascii_lowercase()), Tag::Pre | Tag::Listing | Tag::Textarea)
    })
}
