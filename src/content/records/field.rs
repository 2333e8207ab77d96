//! [`Field`]: one named value to read from each match of a selector.

use std::str::FromStr;

use super::BaseUrl;
use crate::render::conventions::style::is_undisplayed;
use crate::render::{render_text, seen_text};
use crate::select::{Selector, SelectorError};
use crate::syntax::is_raw_element;
use crate::tree::{Cursor, Node};

/// How many hidden matches a field passes over. Each costs a look at its ancestors.
const MOST_HIDDEN_MATCHES: usize = 64;

/// A named value of a record, parsed from `NAME=SELECTOR` or `NAME=SELECTOR@ATTRIBUTE`.
///
/// The selector is searched for below the record's element. One that begins with `>` looks among
/// its children, and an empty one means that element itself, as in `link=@href`.
#[derive(Clone, Debug)]
pub struct Field {
    name: String,
    selector: Option<Selector>,
    attribute: Option<String>,
    keeps_hidden: bool,
}

/// The text of a [`Field`] is malformed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The name, the `=` or the attribute after `@` is missing or malformed.
    #[error("expected NAME=SELECTOR or NAME=SELECTOR@ATTRIBUTE")]
    Malformed,
    /// The selector is not valid.
    #[error(transparent)]
    Selector(#[from] SelectorError),
}

impl Field {
    /// The name before the `=`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its text includes that of hidden elements. By default it does not.
    #[must_use]
    pub fn hidden(self, keep: bool) -> Field {
        Field { keeps_hidden: keep, ..self }
    }

    /// Whether [`Field::read`] looks below the record's element, and so can take time in proportion
    /// to its size. Only a field such as `link=@href` does not.
    pub fn reads_descendants(&self) -> bool {
        self.selector.is_some() || self.attribute.is_none()
    }

    /// The [text](text_of) of the first element that the selector finds in `record`, or the
    /// attribute of the first that has it. With a `base`, the URLs in an attribute are made absolute.
    pub fn read(&self, record: &Cursor<'_>, base: Option<&BaseUrl>) -> Option<String> {
        let read = |element: &Node| match (&self.attribute, base) {
            (None, _) => Some(text_in(element, self.keeps_hidden)),
            (Some(name), None) => element.attribute(name).map(Into::into),
            (Some(name), Some(base)) => base.attribute(element, name),
        };
        match &self.selector {
            None => read(record.node()),
            Some(selector) if self.attribute.is_some() || self.keeps_hidden => {
                record.select(selector).find_map(|found| read(found.node()))
            }
            // A hidden match counts only if there is no other, and so must be what was asked for.
            Some(selector) => {
                let is_shown = |found: &Cursor<'_>| {
                    let mut way_up = std::iter::successors(Some(found.clone()), Cursor::parent)
                        .take(found.depth() - record.depth());
                    !way_up.any(|at| is_undisplayed(at.node()))
                };
                let shown = record.select(selector).take(MOST_HIDDEN_MATCHES).find(is_shown);
                read(shown.or_else(|| record.select(selector).next())?.node())
            }
        }
    }
}

impl FromStr for Field {
    type Err = FieldError;

    fn from_str(text: &str) -> Result<Field, FieldError> {
        let (name, source) = text.split_once('=').ok_or(FieldError::Malformed)?;
        let (css, attribute) = split_attribute(source.trim());
        let is_bad_name = |name: &str| name.is_empty() || name.contains(char::is_whitespace);
        // In `a[rel=me]`, the name was forgotten.
        if name.is_empty() || name.contains('[') || attribute.is_some_and(is_bad_name) {
            return Err(FieldError::Malformed);
        }
        let selector = match css.trim() {
            "" | ":scope" => None,
            css if css.starts_with('>') => Some(Selector::parse(format!(":scope {css}"))?),
            css => Some(Selector::parse(css)?),
        };
        Ok(Field {
            name: name.into(),
            selector,
            attribute: attribute.map(Into::into),
            keeps_hidden: false,
        })
    }
}

/// Splits at the first `@` that is neither quoted nor escaped, which no selector can hold.
fn split_attribute(source: &str) -> (&str, Option<&str>) {
    let mut quote = None;
    let mut chars = source.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', _) => _ = chars.next(),
            ('"' | '\'', None) => quote = Some(c),
            ('@', None) => return (&source[..at], Some(&source[at + 1..])),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    (source, None)
}

/// The text that a reader sees in an element that was asked for by name. It is that of
/// [`render_text`] without the hidden elements inside, such as the sort key in a table's cell, and
/// with nothing run together that a browser sets apart. A `script` or a `style` gives its content.
///
/// ```
/// use coppice_html::{Html, records::text_of};
///
/// assert_eq!(text_of(Html::parse("<span style='display:none'>0007</span>7").document()), "7");
/// assert_eq!(text_of(Html::parse("3×10<sup>6</sup>").document()), "3×10^6");
/// ```
pub fn text_of(element: &Node) -> String {
    text_in(element, false)
}

/// [`render_text`], which has the text of hidden elements too, except that a `script` or a `style`
/// gives its content.
pub fn text_with_hidden(element: &Node) -> String {
    raw_content(element).unwrap_or_else(|| render_text(element))
}

pub(super) fn text_in(element: &Node, keeps_hidden: bool) -> String {
    raw_content(element).unwrap_or_else(|| seen_text(element, keeps_hidden))
}

fn raw_content(element: &Node) -> Option<String> {
    let is_raw = element.name().is_some_and(is_raw_element);
    is_raw.then(|| element.children().iter().filter_map(Node::as_text).collect())
}
