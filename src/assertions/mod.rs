//! Assertions and snapshots for tests of code that makes HTML. pytest, Vitest and Jest get the same
//! ones from the packages.
//!
//! Each takes strings, pages or nodes, and passes over what is
//! [equivalent](crate::diff::DiffOptions::ignore_equivalent).
//!
//! ```
//! use coppice_html::assertions::{assert_html_equal, snapshot};
//! use coppice_html::Html;
//!
//! let list = Html::parse("<ul class='b a'>\n  <li>one\n  <li>two\n</ul>");
//! assert_html_equal(&list, r#"<ul class="a b"><li>one</li><li>two</li></ul>"#);
//! assert_eq!(snapshot(&list)?, "<ul class=\"a b\">\n  <li>one</li>\n  <li>two</li>\n</ul>");
//! # Ok::<(), coppice_html::files::LoadError>(())
//! ```

mod contains;
mod snapshot;
mod subject;

use std::fmt::Write;

pub use contains::{SearchError, absence, assert_html_contains};
pub use snapshot::{snapshot, snapshot_with};
pub use subject::Subject;

use crate::diff::{DiffOptions, ENCODING, diff_with, lost_markup, review_with_selectors};
use crate::files::LoadError;
use crate::html::report::Location;

/// Asserts that `actual` is [equivalent](DiffOptions::ignore_equivalent) to `expected`.
///
/// # Panics
///
/// If it is not, with each change and its place.
#[track_caller]
pub fn assert_html_equal<'a>(actual: impl Into<Subject<'a>>, expected: impl Into<Subject<'a>>) {
    match differences(actual, expected, &DiffOptions::default()) {
        Ok(None) => {}
        Ok(Some(message)) => panic!("{message}"),
        Err(error) => panic!("cannot read the HTML: {error}"),
    }
}

/// The message with which [`assert_html_equal`] fails, if it does. What `also` ignores is ignored too.
///
/// ```
/// use coppice_html::{assertions::differences, diff::DiffOptions};
///
/// let message = differences("<ul>\n<li>a\n<li>c</ul>", "<ul><li>a<li>b</ul>", &DiffOptions::default())?;
/// assert_eq!(message.unwrap(), r#"the HTML is not as expected; from expected to actual:
///   text body > ul > li:nth-child(2): "b" -> "c" (line 3)"#);
/// # Ok::<(), coppice_html::files::LoadError>(())
/// ```
///
/// # Errors
///
/// If either is past the limits for untrusted input.
pub fn differences<'a>(
    actual: impl Into<Subject<'a>>,
    expected: impl Into<Subject<'a>>,
    also: &DiffOptions,
) -> Result<Option<String>, LoadError> {
    let options = also.clone().ignore_equivalent(true);
    let subjects = [expected.into(), actual.into()];
    let [expected, actual] = Subject::read_both(subjects)?;
    let mut lost = match subjects[0].is_of_a_kind_with(subjects[1]) {
        true => lost_markup(&expected.page, &actual.page, &options),
        false => Vec::new(),
    };
    lost.retain(|lost| lost.kind != ENCODING);
    let changes = diff_with(&expected.page, &actual.page, &options).with_selectors();
    if changes.is_empty() && lost.is_empty() {
        return Ok(None);
    }

    let mut message = String::from("the HTML is not as expected; from expected to actual:");
    let line = |page: &subject::Read, range: Option<std::ops::Range<usize>>| {
        Some(Location::of(page.has_own_lines.then_some(&page.page)?, range?.start)?.line)
    };
    let reviewed = review_with_selectors(&expected.page, &actual.page, &options);
    for change in &reviewed {
        let _ = match (line(&actual, change.new_range()), line(&expected, change.old_range())) {
            (Some(line), _) => write!(message, "\n  {change} (line {line})"),
            (None, Some(line)) => write!(message, "\n  {change} (line {line} of expected)"),
            (None, None) => write!(message, "\n  {change}"),
        };
    }
    // A review speaks of what a reader sees, and the verdict does not rest on it.
    message.extend(changes.changes().filter(|_| reviewed.is_empty()).map(|it| format!("\n  {it}")));
    message
        .extend(lost.iter().map(|lost| format!("\n  {}", lost.describe(["expected", "actual"]))));
    Ok(Some(message))
}
