//! Finding the end tag of an element that holds only text, such as `script`, `style` or `title`.
//!
//! Both parsers call this to read such an element. The writers and the checks on edits call it to
//! learn whether some text would end its element early.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{is_space, scan};

/// Whether `byte` ends the name of a tag or an attribute, by the HTML Standard.
#[inline]
pub(crate) fn ends_name(byte: u8) -> bool {
    is_space(byte) || byte == b'/' || byte == b'>'
}

/// Where the first end tag for `name` starts, from `from` on, as the lenient parser sees it. Unlike
/// a browser, it does not take `</name/` for one.
pub(crate) fn lenient_end(bytes: &[u8], from: usize, name: &str) -> Option<usize> {
    end_tags(bytes, from, name).find(|at| bytes[at + "</".len() + name.len()] != b'/')
}

/// Where the text from `from` ends for the lenient parser, and where its end tag does if it has a
/// finished one.
pub(crate) fn lenient_extent(bytes: &[u8], from: usize, name: &str) -> (usize, Option<usize>) {
    let text_end = lenient_end(bytes, from, name).unwrap_or(bytes.len());
    (text_end, memchr::memchr(b'>', &bytes[text_end..]).map(|at| text_end + at + 1))
}

/// Where the first end tag for `name` starts, from `from` on, in the Standard's RCDATA and RAWTEXT
/// states. No tag has the empty name.
pub(crate) fn standard_end(bytes: &[u8], from: usize, name: &str) -> Option<usize> {
    end_tags(bytes, from, name).next()
}

/// How deep script data is in the legacy `<!-- <script>` construct.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ScriptEscape {
    None,
    /// After `<!--`.
    Single,
    /// After `<!--` and then `<script`, where an end tag only undoes the latter.
    Double,
}

/// [`standard_end`] for the script data states. If there is no end tag, the error is the state at
/// the end of `bytes`.
///
/// <https://html.spec.whatwg.org/multipage/parsing.html#script-data-state>
pub(crate) fn script_end(bytes: &[u8], from: usize, name: &str) -> Result<usize, ScriptEscape> {
    use ScriptEscape::{Double, Single};

    let (mut at, mut escape) = (from, ScriptEscape::None);
    loop {
        at = match escape {
            ScriptEscape::None => memchr::memchr(b'<', &bytes[at..]).ok_or(escape)? + at,
            _ => scan::find(bytes, at, [b'<', b'>']),
        };
        escape = match (&bytes[at..], escape) {
            ([], _) => return Err(escape),
            ([b'>', ..], _) if bytes[..at].ends_with(b"--") => ScriptEscape::None,
            ([b'<', b'/', rest @ ..], Double) if starts_with_name(rest, "script") => Single,
            ([b'<', b'/', rest @ ..], _) if escape != Double && starts_with_name(rest, name) => {
                return Ok(at);
            }
            ([b'<', b'!', b'-', b'-', ..], ScriptEscape::None) => Single,
            ([b'<', rest @ ..], Single) if starts_with_name(rest, "script") => Double,
            _ => escape,
        };
        at += 1;
    }
}

/// Whether `bytes` begin with an end tag for `name`.
pub(crate) fn is_end_tag(bytes: &[u8], name: &str) -> bool {
    bytes.strip_prefix(b"</").is_some_and(|rest| starts_with_name(rest, name))
}

fn end_tags(bytes: &[u8], from: usize, name: &str) -> impl Iterator<Item = usize> {
    static OPENER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("</"));
    let openers = OPENER.find_iter(&bytes[from..]).map(move |at| from + at);
    openers.filter(|at| starts_with_name(&bytes[at + "</".len()..], name))
}

/// Whether `bytes` begin with `name`, in any case, and then the end of a tag's name.
#[inline]
fn starts_with_name(bytes: &[u8], name: &str) -> bool {
    !name.is_empty()
        && bytes.get(name.len()).is_some_and(|&next| ends_name(next))
        && bytes[..name.len()].eq_ignore_ascii_case(name.as_bytes())
}
