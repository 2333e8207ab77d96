//! Writing a tree as CommonMark, with GitHub's tables, strikethrough, task lists, footnotes and
//! formulas.
//!
//! Text stays text: a reader finds the words of the tree in the output, and no markup that the tree
//! does not have. URLs pass the sanitizer's floor, and the only HTML is a few inline tags without
//! attributes. Whatever Markdown has to repeat stops at a limit, so the output is linear.
//!
//! [`writer`] walks the tree. It hands text and styles to [`inline`], which gathers a [`line`], and
//! each finished line to [`blocks`], which puts it in its quotes and lists.

mod bare_url;
mod blocks;
mod code;
mod emphasis;
mod escape;
mod inline;
mod line;
mod options;
mod table;
mod target;
mod tex;
mod writer;

pub use options::MarkdownOptions;

use crate::tree::Node;

/// Writes `node` as CommonMark, with GitHub's extensions, in linear time.
///
/// Text is escaped so that it reads back as text, and a link or image keeps its URL only if that
/// passes the sanitizer's floor. Where Markdown has no way to say something, as with `sub` or a
/// line break in a table cell, a bare inline HTML tag says it. Quotes and lists nest 16 deep, and
/// are flat below that.
///
/// ```
/// use coppice_html::{lenient::parse_document, render::render_markdown};
///
/// let page = parse_document("<h1>Tea</h1><ul><li><b>Green</b>, 2*3 g<li>H<sub>2</sub>O</ul>");
/// assert_eq!(render_markdown(&page), "# Tea\n\n- **Green**, 2\\*3 g\n- H<sub>2</sub>O\n");
/// ```
pub fn render_markdown(node: &Node) -> String {
    render_markdown_with(node, &MarkdownOptions::default())
}

/// [`render_markdown`], with a base URL or leaving some things out.
pub fn render_markdown_with(node: &Node, options: &MarkdownOptions) -> String {
    writer::write(node, options)
}
