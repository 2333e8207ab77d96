//! Asserting that a [`Pattern`] occurs, and showing what comes nearest if it does not.

use std::fmt::Write;

use super::Subject;
use crate::diff::{ChangeKind, DiffOptions, Places, diff_with};
use crate::edit::{Pattern, PatternError};
use crate::files::LoadError;
use crate::html::Html;
use crate::html::report::{Location, printable};
use crate::syntax::shortened;
use crate::tree::{Node, Walk};

/// How many elements of the pattern's name are weighed to find the nearest, and how large one may be.
const CANDIDATES: usize = 200;
const MAX_NODES: usize = 2_000;
/// How many bytes of markup a message shows.
const SHOWN_BYTES: usize = 400;

/// Why it is not known whether a pattern occurs.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The HTML is past the limits for untrusted input.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The pattern is malformed.
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

/// Asserts that `pattern`, written as in a recipe, occurs in `actual`. Attributes and classes may come
/// in any order and others may be present; `$_` stands for any one thing, and `$..._` for any number.
///
/// ```
/// use coppice_html::assertions::assert_html_contains;
///
/// assert_html_contains("<nav><a class='on big' href=/a>Tea</a></nav>", "<a class=on href=$_>Tea</a>");
/// ```
///
/// # Panics
///
/// If it does not occur, with the element that comes nearest; or if it is malformed.
#[track_caller]
pub fn assert_html_contains<'a>(actual: impl Into<Subject<'a>>, pattern: &str) {
    match absence(actual, pattern) {
        Ok(None) => {}
        Ok(Some(message)) => panic!("{message}"),
        Err(error) => panic!("cannot look for the pattern: {error}"),
    }
}

/// The message with which [`assert_html_contains`] fails, if it does.
///
/// # Errors
///
/// If `pattern` is malformed, or `actual` is past the limits for untrusted input.
pub fn absence<'a>(
    actual: impl Into<Subject<'a>>,
    pattern: &str,
) -> Result<Option<String>, SearchError> {
    let page = actual.into().as_it_is()?;
    let root = page.document();
    if !Pattern::parse(pattern)?.find(root)?.is_empty() {
        return Ok(None);
    }
    let mut message = format!("the HTML does not contain {}", one_line(pattern));
    let wanted =
        root.syntax().map_or_else(|| Html::parse(pattern), |own| Html::parse_with(pattern, own));
    let wanted = wanted.document().children().iter().find(|node| node.is_element());
    let namesakes = Walk::uncapped(root).filter(|node| {
        let name = wanted.and_then(Node::name);
        name.is_some_and(|name| node.has_name(name)) && node.expanded_nodes() <= MAX_NODES
    });
    let weighed =
        namesakes.take(CANDIDATES).filter_map(|node| Some((node, shortfalls(wanted?, node))));
    match weighed.min_by_key(|(_, changes)| changes.len()) {
        Some((node, changes)) => {
            let line = Location::of_node(&page, node).map(|at| format!(" (line {})", at.line));
            let (place, line) =
                (printable(Places::new(root, [node]).of(node)), line.unwrap_or_default());
            let _ = write!(message, "\n  nearest is {place}{line}: {}", one_line(&node.to_html()));
            message.extend(changes.iter().map(|change| format!("\n    {change}")));
        }
        None => message += &format!("\n  it is {}", one_line(&page.to_source_lossy())),
    }
    Ok(Some(message))
}

/// The changes from `wanted`, a pattern read as plain markup, to `found`, less those that a pattern allows.
fn shortfalls(wanted: &Node, found: &Node) -> Vec<String> {
    let [wanted, found] = [wanted, found].map(|node| Html::from_document(Node::document([node])));
    let changes = diff_with(&wanted, &found, &DiffOptions::default().ignore_equivalent(true));
    let changes = changes.with_selectors();
    let counted = changes.changes().filter(|change| match change.kind() {
        ChangeKind::Attribute { old: None, .. } => false,
        ChangeKind::Attribute { old: Some(old), new: Some(_) } if old.name() == "class" => {
            let mut classes = old.value().unwrap_or_default().split_ascii_whitespace();
            classes.any(|own| {
                !own.contains('$') && !change.new_node().is_some_and(|it| it.has_class(own))
            })
        }
        ChangeKind::Attribute { old: Some(old), new } => {
            !old.name().starts_with('$') && (new.is_none() || !is_capture(old.value()))
        }
        ChangeKind::Text { old, .. } => !is_capture(Some(old)),
        ChangeKind::Remove(node) => !is_capture(node.as_text()),
        _ => true,
    });
    counted.map(|change| change.to_string()).collect()
}

fn is_capture(text: Option<&str>) -> bool {
    let name = text.and_then(|text| text.trim_ascii().strip_prefix('$'));
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_uppercase() || matches!(c, '_' | '.')))
}

fn one_line(markup: &str) -> String {
    printable(&shortened(markup, SHOWN_BYTES).replace('\n', " "))
}
