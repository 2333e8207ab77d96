//! Code spans and fenced blocks, whose fences are longer than any run of backticks in them.

use super::escape::{self, Edges};
use super::line::LineKind;
use crate::syntax::is_blank;

/// Appends `text`, which neither starts nor ends with a space, as inline code.
pub(super) fn write_span(out: &mut String, text: &str, kind: LineKind) {
    // A table has no way to say `\|` in code, and `]:` can turn a link into a definition.
    if (kind == LineKind::Cell && text.contains("\\|")) || text.contains("]:") {
        out.push_str("<code>");
        escape::push_text(out, text, kind, Edges { before_markup: true, ..Edges::default() });
        return out.push_str("</code>");
    }
    let fence = "`".repeat(longest_backticks(text) + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    out.extend([&fence, padding]);
    match kind {
        LineKind::Cell => out.push_str(&text.replace('|', "\\|")),
        _ => out.push_str(text),
    }
    out.extend([padding, &fence]);
}

/// Appends a fenced block, unless `code` is blank.
pub(super) fn write_block(out: &mut String, code: &str, language: Option<&str>) {
    if !code.chars().all(is_blank) {
        let fence = "`".repeat(longest_backticks(code).max(2) + 1);
        let ending = if code.ends_with('\n') { "" } else { "\n" };
        out.extend([&fence, language.unwrap_or_default(), "\n", code, ending, &fence]);
    }
}

fn longest_backticks(text: &str) -> usize {
    text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
