//! Keeping a URL in text from swallowing the Markdown that follows it.
//!
//! GitHub-style readers link `scheme://…` and `www.…` up to the next space or `<`, and take no
//! escapes or delimiters in between. In `https://example.org/\<img>` the backslash joins the link,
//! and the tag comes alive. So a URL is left bare only if it can be written with no backslash and
//! no markup touches its end. Any other is written `https\://…`, which no reader links.

/// The offset of the first `:` of a `://`, or `.` of a `www.`, at or after `from`.
#[inline]
pub(super) fn find_trigger(text: &str, from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b':', b'.', &bytes[from..]).map(|at| from + at).find(|&at| {
        match bytes[at] {
            b':' => bytes[at + 1..].starts_with(b"//"),
            _ => bytes[..at].last_chunk::<3>().is_some_and(|w| w.eq_ignore_ascii_case(b"www")),
        }
    })
}
