//! Turning a stretch of source into the text that it means.
//!
//! The source is never normalized as a whole, so that offsets stay the caller's own. Line ends and
//! NUL are dealt with here, in the few stretches that have them.

use std::borrow::Cow;

use crate::syntax::{entities, lowercased, scan};

/// Appends `text` with its line ends and NULs normalized and, if `references`, those decoded.
pub(super) fn push(out: &mut String, text: &str, references: bool) {
    let bytes = text.as_bytes();
    let special = [b'\r', 0, if references { b'&' } else { 0 }];
    let mut at = 0;
    while at < bytes.len() {
        let next = scan::find(bytes, at, special);
        out.push_str(&text[at..next]);
        at = next + 1;
        match bytes[next..] {
            [b'&', ..] => at = next + entities::push_reference(out, &text[next..]),
            [b'\r', b'\n', ..] | [] => {}
            [b'\r', ..] => out.push('\n'),
            _ => out.push(char::REPLACEMENT_CHARACTER),
        }
    }
}

/// `text` with its line ends and NULs normalized.
pub(crate) fn normalized(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'\r', 0, text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    push(&mut out, text, false);
    Cow::Owned(out)
}

/// The name that `spelling` stands for.
pub(super) fn name(spelling: &str, replaces_nul: bool) -> Cow<'_, str> {
    if replaces_nul && spelling.contains('\0') {
        return Cow::Owned(normalized(spelling).to_ascii_lowercase());
    }
    lowercased(spelling)
}
