//! Writing a node out. `to_html`, `to_text` and `to_markdown`, on a node or a handle, call these.

pub(crate) mod conventions;
mod lenient;
mod markdown;
mod markup;
pub(crate) mod serialize;
pub(crate) mod source;
mod standard;
pub(crate) mod template;
mod text;
mod validate;

pub use markdown::{MarkdownOptions, render_markdown, render_markdown_with};
pub(crate) use markup::MarkupRules;
pub use markup::render_html;
pub use text::render_text;
pub(crate) use validate::{is_valid_attribute_name, validate};

use crate::tree::Node;

impl Node {
    /// Writes this node and all below it as canonical HTML; see [`render_html`].
    pub fn to_html(&self) -> String {
        render_html(self)
    }

    /// Writes this node as plain text; see [`render_text`].
    pub fn to_text(&self) -> String {
        render_text(self)
    }

    /// Writes this node as Markdown; see [`render_markdown`].
    pub fn to_markdown(&self) -> String {
        render_markdown(self)
    }

    /// Writes this node as Markdown, with a base URL or leaving some things out.
    pub fn to_markdown_with(&self, options: &MarkdownOptions) -> String {
        render_markdown_with(self, options)
    }
}
