//! Finding the end of a `script`, `style`, `title` or `textarea`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::syntax::is_space;

/// Where the first end tag for `name` starts, from `from` on.
pub(crate) fn find_end_tag(bytes: &[u8], from: usize, name: &str) -> Option<usize> {
    static OPENER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("</"));
    OPENER.find_iter(&bytes[from..]).map(|at| from + at).find(|&at| {
        matches!(bytes[at + 2..].split_at_checked(name.len()), Some((spelled, &[next, ..]))
            if spelled.eq_ignore_ascii_case(name.as_bytes()) && (next == b'>' || is_space(next)))
    })
}

/// Where the text from `from` ends, and where its end tag does if it has a finished one.
pub(super) fn read(bytes: &[u8], from: usize, name: &str) -> (usize, Option<usize>) {
    let text_end = find_end_tag(bytes, from, name).unwrap_or(bytes.len());
    (text_end, memchr::memchr(b'>', &bytes[text_end..]).map(|at| text_end + at + 1))
}
