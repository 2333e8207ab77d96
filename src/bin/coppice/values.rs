//! The parsers that `clap` calls for kinds of argument that several commands take.

use std::convert::Infallible;

use coppice_html::records::{BaseUrl, BaseUrlError};
use coppice_html::{Html, Pattern, Selector};
use unicode_width::UnicodeWidthStr;

/// Names with commas or spaces between them. There may be none.
#[derive(Clone)]
pub struct Names(Vec<String>);

impl std::str::FromStr for Names {
    type Err = Infallible;

    fn from_str(list: &str) -> Result<Names, Infallible> {
        Ok(Names(list.split(',').flat_map(str::split_whitespace).map(Into::into).collect()))
    }
}

impl IntoIterator for Names {
    type Item = String;
    type IntoIter = std::vec::IntoIter<String>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// A URL that links can be resolved against.
pub fn base_url(url: &str) -> Result<String, BaseUrlError> {
    BaseUrl::new(&Html::default(), url).map(|_| url.into())
}

/// A selector, or an error that points into it.
pub fn selector(css: &str) -> Result<Selector, String> {
    Selector::parse(css).map_err(|error| pointing(&error, css, error.position()))
}

/// A pattern, or an error that points into it.
pub fn pattern(markup: &str) -> Result<Pattern, String> {
    Pattern::parse(markup).map_err(|error| pointing(&error, markup, error.position().unwrap_or(0)))
}

/// `error` over the line of `text` that has `position`, with a caret under that.
fn pointing(error: &impl std::fmt::Display, text: &str, position: usize) -> String {
    let before = text.get(..position).unwrap_or_default();
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    format!("{error}\n\n  {line}\n  {}^", " ".repeat(before[start..].width()))
}
