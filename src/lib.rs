//! An HTML toolkit on a persistent tree.
//!
//! An [`Html`] is one version of a page, and its [`Node`]s are immutable and shared. Every change
//! returns a new version that shares all it left alone, so versions are cheap to keep, quick to
//! compare, and can be written back with only their changes.
//!
//! ```
//! use coppice_html::{Edit, Html, SanitizeOptions};
//!
//! let page = Html::parse_standard("<P>Cut it <a href='/when' onclick=count()>in winter</a>.")?;
//!
//! let marked = page.rewrite("a", |_| Edit::remove_attribute("onclick"))?;
//! assert_eq!(marked.to_source().unwrap(), "<P>Cut it <a href='/when'>in winter</a>.");
//!
//! let safe = page.sanitize(&SanitizeOptions::default());
//! assert_eq!(safe.to_markdown(), "Cut it [in winter](/when).\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read a file, and write it back | [`Html::load`], [`Html::save`] |
//! | Parse as a browser does | [`Html::parse_standard`], and [`standard`] for bytes, streams and fragments |
//! | Parse just what is written, never failing | [`Html::parse`] |
//! | Find nodes | [`Html::select`], [`Pattern`], [`Html::walk`], [`Html::node_at`] |
//! | Change them | [`Html::rewrite`], [`Edit`], [`Html::map`], [`Html::prune`], [`Pass`], [`Recipe`] |
//! | Write a page | [`Html::to_source`], [`Html::to_html`], [`Html::to_text`], [`Html::to_markdown`], [`Html::to_json`] |
//! | Make it safe, or find its content | [`Html::sanitize`], [`Html::article`], [`Html::distill`] |
//! | Review or join versions | [`diff::review`], [`diff::redline`], [`merge()`] |
//! | Test code that makes HTML | [`assertions`] |
//! | Carry another tool's edit back, or take changes one by one | [`reconcile()`], [`suggestions()`] |
//! | Build an editor | [`Html::splice_source`], [`Html::span`], [`diff()`], [`History`] |
//!
//! Bad HTML is never an error, and no input causes a panic. A bad request is an error that names
//! its cause and place.
//!
//! # Features
//!
//! - `cli`, on by default: the `coppice` command. A library user can turn it off.
//! - `crawl`: the `crawl` module, which reads gzip, WARC and JSON lines.
//! - `encoding`: guessing the encoding of a file that declares none and is not UTF-8.
//! - `folders`: `files::folder`, which finds the pages in a folder.
//! - `recipe`: [`Recipe`] files in TOML, and regular expressions in edits.
//! - `regex`: [`DiffOptions::ignore_pattern`](diff::DiffOptions::ignore_pattern).
//! - `testing`: the `testing` and `compare` modules, with generators, laws and the comparison of
//!   transforms.
//! - `futures`: `futures_core::Stream` for [`tree::NodeStream`].

pub mod assertions;
mod content;
pub mod diff;
pub mod edit;
pub mod files;
pub mod history;
mod html;
pub mod merge;
mod parse;
mod persistent;
mod provenance;
mod random;
pub mod recipe;
pub mod render;
pub mod select;
pub mod source;
mod specified;
mod string_enum;
pub mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
pub mod tree;
mod write_back;

pub use content::records;
#[cfg(feature = "crawl")]
#[doc(inline)]
pub use files::crawl;
#[doc(inline)]
pub use files::{LoadOptions, encoding};
pub use html::report;
pub use specified::{DistillOptions, json, lenient, standard};
#[cfg(feature = "testing")]
#[doc(inline)]
pub use testing::compare;

#[cfg(feature = "fitting")]
#[doc(hidden)]
pub use content::fitting;
pub use content::sanitize;
#[doc(inline)]
pub use content::sanitize::SanitizeOptions;
pub use content::{
    Article, ArticleField, ArticleJsonOptions, ArticleOptions, PageKind, UnknownArticleField,
};
#[doc(inline)]
pub use diff::{Diff, diff};
#[doc(inline)]
pub use edit::{Edit, Pass, Pattern, Place};
#[doc(inline)]
pub use history::History;
pub use html::{Html, OwnedCursor};
#[doc(inline)]
pub use merge::{merge, reconcile, suggestions};
pub use provenance::Span;
#[doc(inline)]
pub use recipe::Recipe;
#[doc(inline)]
pub use render::MarkdownOptions;
#[doc(inline)]
pub use select::Selector;
#[doc(inline)]
pub use syntax::Syntax;
#[doc(inline)]
pub use tree::{Category, Cursor, Dialect, Node, Path};

/// The examples in the README and the manual, run as tests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {
            $(#[doc = include_str!($path)] mod $name {})*
        };
    }

    pages! {
        any_editor "../docs/guides/any-editor.md"
        articles "../docs/guides/articles.md"
        assertions "../docs/guides/assertions.md"
        data_model "../docs/reference/data-model.md"
        diff "../docs/reference/diff.md"
        diff_json "../docs/formats/diff-json.md"
        files "../docs/guides/files.md"
        history "../docs/guides/history.md"
        editors "../docs/guides/editors.md"
        json "../docs/formats/tree-json.md"
        markdown "../docs/guides/markdown.md"
        merge "../docs/guides/merge.md"
        patterns "../docs/reference/patterns.md"
        positions "../docs/reference/positions.md"
        readme "../README.md"
        recipes "../docs/reference/recipes.md"
        records "../docs/guides/records.md"
        review "../docs/guides/review.md"
        rewriting "../docs/guides/rewriting.md"
        sanitizing "../docs/guides/sanitizing.md"
        selectors "../docs/reference/selectors.md"
        standard_parser "../docs/reference/standard-parser.md"
        templates "../docs/guides/templates.md"
        toolkit "../docs/reference/toolkit.md"
    }

    #[cfg(feature = "crawl")]
    pages! { crawls "../docs/guides/crawls.md" }

    #[cfg(feature = "testing")]
    pages! {
        comparing "../docs/guides/comparing.md"
        testing "../docs/guides/testing.md"
    }
}
