//! `assert_html_eq!`, which compares two outputs as a `Comparison` does and fails with their diff.

use std::fmt;

use super::check::Rules;
use super::counterexample::Mismatch;
use super::output::{Output, RawOutput};
use crate::Dialect;
use crate::diff::DiffOptions;

/// Asserts that two pages are equal, and otherwise panics with both and their diff. It needs the
/// `testing` feature.
///
/// Each side is an [`Output`](crate::testing::Output): a page, a node, a string of markup, or a
/// `Result` of one. Markup is parsed in the other side's dialect, or leniently. After the two sides
/// may come `ignoring = ` and [`DiffOptions`](crate::diff::DiffOptions), and then a message to format.
///
/// ```
/// use coppice_html::diff::DiffOptions;
/// use coppice_html::{Html, assert_html_eq};
///
/// let list = Html::parse("<ul><li class=a>one</ul>");
/// assert_html_eq!(list, "<UL><li class='a'>one</li></UL>");
///
/// let loosely = DiffOptions::default().ignore_whitespace(true);
/// assert_html_eq!(list, "<ul>\n <li class=a> one\n</ul>", ignoring = loosely, "list {}", 1);
/// ```
#[macro_export]
macro_rules! assert_html_eq {
    ($left:expr, $right:expr, ignoring = $options:expr $(,)?) => {
        $crate::testing::assert_same(&$left, &$right, &$options, ::core::option::Option::None)
    };
    ($left:expr, $right:expr, ignoring = $options:expr, $($message:tt)+) => {
        $crate::testing::assert_same(
            &$left,
            &$right,
            &$options,
            ::core::option::Option::Some(::core::format_args!($($message)+)),
        )
    };
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        $crate::assert_html_eq!(
            $left, $right, ignoring = $crate::diff::DiffOptions::default() $(, $($message)*)?
        )
    };
}

/// The body of [`assert_html_eq!`].
#[track_caller]
pub fn assert_same(
    left: &(impl Output + ?Sized),
    right: &(impl Output + ?Sized),
    options: &DiffOptions,
    message: Option<fmt::Arguments<'_>>,
) {
    let sides = [left.raw_output(), right.raw_output()];
    let rules = Rules { options, markup_dialect: Dialect::Lenient, reading: None };
    let outcomes = RawOutput::read_both(sides, Dialect::Lenient, rules);
    let found = Mismatch::new(["left", "right"], outcomes, options);
    if found.diff.as_ref().is_none_or(|diff| !diff.is_empty()) || !found.lost.is_empty() {
        let message = message.map(|message| format!(": {message}")).unwrap_or_default();
        panic!("assertion `left == right` failed{message}\n{found}");
    }
}
