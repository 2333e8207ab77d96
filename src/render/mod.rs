//! Writing a bare node out. A handle's `to_html` and `to_text` call these on its root.

mod lenient;
mod markdown;
mod markup;
mod standard;
mod text;

pub use markdown::render_markdown;
pub use markup::render_html;
pub(crate) use markup::{Syntax, is_writable_comment};
pub use text::render_text;
