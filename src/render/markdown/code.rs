//! Code spans and fenced blocks, whose fences are longer than any run of backticks in them.

use super::escape::{self, Edges};
use super::line::LineKind;
use super::{BLOCKS, is_unshown};
use crate::syntax::{Tag, is_blank};
use crate::tree::{Dialect, Edge, Node, Traverse};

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

/// Appends the preformatted `element`, which `traverse` covers, unless it is blank.
pub(super) fn write_block(
    out: &mut String,
    element: &Node,
    mut traverse: Traverse<'_>,
    dialect: Dialect,
) {
    let mut code = String::new();
    let mut language = None;
    while let Some(edge) = traverse.next() {
        match (edge, edge.node().tag()) {
            (Edge::Open(node), _) if is_unshown(node, dialect) => traverse.skip_children(),
            (Edge::Open(node), Tag::Other) => code.push_str(node.as_text().unwrap_or_default()),
            (Edge::Open(node), Tag::Code) => language = language.or_else(|| language_of(node)),
            (Edge::Open(_), Tag::Br) => code.push('\n'),
            // `element` is a block too, so the code ends its line before the closing fence.
            (_, tag) if BLOCKS.contains(tag) && !code.is_empty() && !code.ends_with('\n') => {
                code.push('\n');
            }
            _ => {}
        }
    }
    if code.chars().all(is_blank) {
        return;
    }
    if code.contains('\r') {
        code = code.replace("\r\n", "\n").replace('\r', "\n");
    }
    // The standard parser has dropped the line feed that may follow the start tag.
    let first = element.children().first().and_then(Node::as_text);
    let skipped = !dialect.is_standard() && first.is_some_and(|text| text.starts_with('\n'));
    let fence = "`".repeat(longest_backticks(&code).max(2) + 1);
    let language = language.or_else(|| language_of(element)).unwrap_or_default();
    out.extend([&fence, language, "\n", &code[usize::from(skipped)..], &fence]);
}

/// The `rust` of `class="language-rust"` or `class="lang-rust"`.
fn language_of(element: &Node) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte);
    (element.attribute("class")?.split_ascii_whitespace())
        .filter_map(|class| class.strip_prefix("language-").or_else(|| class.strip_prefix("lang-")))
        .find(|name| name.bytes().all(is_plain))
}

fn longest_backticks(text: &str) -> usize {
    text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
