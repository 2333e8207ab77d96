//! Finding the smallest input on which a transform goes wrong. It needs the `testing` feature.
//!
//! - [`Comparison`] runs two transforms over a corpus and generated pages, and shrinks the first
//!   difference, or [surveys](Comparison::survey) them all. The [`laws`] do the same for one transform.
//! - [`Generator`] makes documents, nodes, messy source and edits, for `proptest` and `quickcheck`.
//! - [`shrink`](fn@shrink) reduces a page under any predicate.
//! - [`assert_html_eq!`] fails with a diff.
//!
//! One seed always gives the same inputs, within a release.
//!
//! ```
//! use coppice_html::testing::Comparison;
//! use coppice_html::{Edit, Html};
//!
//! let old = |page: &Html| page.rewrite("a", |_| Edit::add_class("link"));
//! let new = |page: &Html| page.rewrite("a", |_| Edit::set_attribute("class", "link"));
//!
//! let found = Comparison::new(old, new).run().unwrap();
//! assert!(found.input().to_html().starts_with("<a class="));
//! ```

mod arbitrary;
mod assertion;
mod check;
pub mod compare;
mod comparison;
mod counterexample;
mod generate;
pub mod laws;
mod output;
mod shrink;
mod survey;

pub use arbitrary::{CommentNode, DoctypeNode, Source, TextNode};
#[doc(hidden)]
pub use assertion::assert_same;
pub use comparison::Comparison;
pub use counterexample::Counterexample;
pub use generate::{Action, EditStep, Generator, Vocabulary};
pub use output::{Output, TransformError, on_strings};
pub use shrink::shrink;

#[doc(inline)]
pub use crate::assert_html_eq;

use crate::files::{LoadError, LoadOptions};
use crate::syntax::Delimiters;
use crate::{Dialect, Html};

/// Parses `source` with the parser of `dialect`, keeping spans and source. A standard partial is read
/// in the context that it needs, since a document would drop the very tags in which two may differ.
fn parse_as(dialect: Dialect, source: &str) -> Result<Html, LoadError> {
    let options = LoadOptions::default().noscript(dialect == Dialect::StandardScriptless);
    let options = match dialect.syntax(Delimiters::NONE) {
        Some(syntax) => options.syntax(syntax),
        None if dialect.is_standard() => options,
        None => return Ok(Html::parse(source)),
    };
    Html::load_text(source, &options)
}

/// Parses `source` by the caller's own options for `reading`, if there are any, and else in `dialect`.
fn parse_with(
    reading: Option<&LoadOptions>,
    dialect: Dialect,
    source: &str,
) -> Result<Html, LoadError> {
    reading.map_or_else(|| parse_as(dialect, source), |options| Html::load_text(source, options))
}
