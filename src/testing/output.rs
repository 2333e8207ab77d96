//! Running a user's transform for a `Check`: catching its errors and panics, and turning whatever
//! it returns into a page.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use super::check::Rules;
use super::parse_with;
use crate::tree::merge_text;
use crate::{Dialect, Html, Node};

/// Why a transform gave no page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransformError {
    /// It returned an error with this message.
    #[error("failed: {0}")]
    Failed(String),
    /// It panicked with this message.
    #[error("panicked: {0}")]
    Panicked(String),
}

/// What a transform may return, and [`assert_html_eq!`](crate::assert_html_eq) takes: an [`Html`],
/// a [`Node`], a string of markup, or a `Result` of one of them.
///
/// Trees are compared with neighbouring text joined. If either side is a string, both are compared
/// as the parser reads their markup, so that spelling makes no difference.
pub trait Output: sealed::Sealed {}

impl<T: sealed::Sealed + ?Sized> Output for T {}

mod sealed {
    use super::{Html, TransformError};

    /// What a transform returned, before any markup is parsed.
    #[derive(Clone, Debug)]
    pub enum RawOutput {
        Tree(Html),
        Markup(String),
    }

    pub trait Sealed {
        fn raw_output(&self) -> Result<RawOutput, TransformError>;
    }
}

pub(super) use sealed::{RawOutput, Sealed};

impl Sealed for Html {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        Ok(RawOutput::Tree(self.clone()))
    }
}

impl Sealed for Node {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        Ok(RawOutput::Tree(Html::from_document(self.clone())))
    }
}

impl Sealed for str {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        Ok(RawOutput::Markup(self.to_owned()))
    }
}

impl Sealed for String {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        self.as_str().raw_output()
    }
}

impl<T: Sealed + ?Sized> Sealed for &T {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        T::raw_output(self)
    }
}

impl<T: Sealed, E: Display> Sealed for Result<T, E> {
    fn raw_output(&self) -> Result<RawOutput, TransformError> {
        self.as_ref().map_err(|error| TransformError::Failed(error.to_string()))?.raw_output()
    }
}

/// Adapts a function of strings, such as another library's, to be a transform. It is given the
/// page's [source](Html::to_source), and what it returns is parsed in the page's dialect. If the
/// comparison has no corpus and no generator, two strings are parsed as a browser would.
///
/// ```
/// use coppice_html::testing::{Comparison, on_strings};
/// use coppice_html::{Edit, Html};
///
/// let by_tree = |page: &Html| page.rewrite("b", |_| Edit::rename("strong"));
/// let by_text = on_strings(|html| html.replace("<b>", "<strong>").replace("</b>", "</strong>"));
///
/// let found = Comparison::new(by_tree, by_text).run().unwrap();
/// assert!(found.input().to_html().starts_with("<b "));
/// ```
pub fn on_strings<O: Output>(transform: impl Fn(&str) -> O) -> impl Fn(&Html) -> O {
    move |page| transform(&page.to_source_lossy())
}

/// What one side made of an input.
pub(super) type Outcome = Result<Html, TransformError>;

impl RawOutput {
    /// The page, with markup parsed in `dialect` unless the `rules` say how.
    pub(super) fn into_page(self, dialect: Dialect, rules: Rules<'_>) -> Outcome {
        match self {
            RawOutput::Tree(page) => Ok(page),
            RawOutput::Markup(markup) => {
                parse_with(rules.reading, dialect, &markup).map_err(|error| {
                    TransformError::Failed(format!("cannot parse its output: {error}"))
                })
            }
        }
    }

    /// Two results on an equal footing: if one is markup, both are. Two strings are parsed in
    /// the dialect of the `rules`. Beside a tree, a string is parsed in the `input`'s dialect if that is a standard
    /// one, and otherwise in the tree's.
    pub(super) fn read_both(
        sides: [Result<RawOutput, TransformError>; 2],
        input: Dialect,
        rules: Rules<'_>,
    ) -> [Outcome; 2] {
        let of_tree = sides.iter().find_map(|side| match side {
            Ok(RawOutput::Tree(page)) => Some(page.dialect()),
            _ => None,
        });
        let dialect = of_tree
            .map_or(rules.markup_dialect, |own| if input.is_standard() { input } else { own });
        let has_markup = sides.iter().any(|side| matches!(side, Ok(RawOutput::Markup(_))));
        sides.map(|side| match side? {
            RawOutput::Tree(page) if has_markup => {
                RawOutput::Markup(page.to_html()).into_page(dialect, rules).map(without_source)
            }
            raw_output => raw_output.into_page(dialect, rules),
        })
    }
}

/// `page` as a bare tree. Markup that was written from a tree has nothing that the parser drops, so it
/// is no match for the source of the other side in that.
pub(super) fn without_source(page: Html) -> Html {
    Html::from_document(page.document().clone())
}

/// `page` with neighbouring text joined and empty text gone, neither of which shows in markup.
pub(super) fn with_text_joined(page: &Html) -> Html {
    page.map(|node| node.with_children(merge_text(node.children())))
}

/// Runs `transform`, and turns a panic into an error. The process's panic hook still hears of it.
pub(super) fn run<O: Output>(
    transform: impl Fn(&Html) -> O,
    page: &Html,
) -> Result<RawOutput, TransformError> {
    let caught = panic::catch_unwind(AssertUnwindSafe(|| transform(page).raw_output()));
    caught.unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied());
        Err(TransformError::Panicked(message.unwrap_or("no message").to_owned()))
    })
}
