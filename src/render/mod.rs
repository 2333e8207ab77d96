//! Writing a node out. `to_html`, `to_text` and `to_markdown`, on a node or a handle, call these.

pub(crate) mod conventions;
mod lenient;
mod markdown;
mod markup;
mod seen_text;
pub(crate) mod standard;
pub(crate) mod template;
mod text;

pub use markdown::{MarkdownOptions, render_markdown, render_markdown_with};
pub(crate) use markup::MarkupRules;
pub use markup::render_html;
pub(crate) use seen_text::seen_text;
pub use text::render_text;

use crate::tree::Node;

impl Node {
    /// Writes this node and all below it as canonical HTML; see [`render_html`].
    pub fn to_html(&self) -> String {
        render_html(self)
    }

    /// [`Node::to_html`] without this node's own tags, as `innerHTML` has it. A leaf gives nothing.
    ///
    /// ```
    /// let page = coppice_html::Html::parse_standard("<pre>\n\n1 <b>&lt; 2</b></pre><script>1 < 2</script><br>")?;
    /// let inner: Vec<_> = page.select("body > *")?.map(|found| found.node().to_inner_html()).collect();
    /// assert_eq!(inner, ["\n1 <b>&lt; 2</b>", "1 < 2", ""]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_inner_html(&self) -> String {
        if self.children().is_empty() {
            return String::new();
        }
        // How the children are written depends on their parent, so it is written too and cut off.
        let (mut start, mut end) = (String::new(), String::new());
        if self.is_element() {
            let rules = MarkupRules::for_root(self);
            rules.write_start_tag(&mut start, self);
            rules.protect_newline(&mut start, self);
            rules.write_end_tag(&mut end, self);
        }
        let outer = render_html(self);
        outer[start.len()..outer.len() - end.len()].into()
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
