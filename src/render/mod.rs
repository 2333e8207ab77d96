//! Writing a bare node out. A handle's `to_html` and `to_text` call these on its root.

mod lenient;
mod markdown;
mod markup;
pub(crate) mod serialize;
pub(crate) mod source;
mod standard;
mod text;
mod validate;

pub use markdown::render_markdown;
pub(crate) use markup::Syntax;
pub use markup::render_html;
pub use text::render_text;
pub(crate) use validate::{is_valid_attribute_name, validate};
