//! [`Selector`], and the [`ToSelector`] trait that lets a call take either that or a string.

use std::fmt;
use std::str::FromStr;

use triomphe::Arc;

use super::compile::compile;
use super::matcher::Matcher;
use super::pattern::Pattern;
use super::{Select, SelectorError};
use crate::tree::Cursor;

/// A list of CSS selectors, parsed once for use on any number of pages. It is cheap to clone.
///
/// ```
/// use coppice_html::{Html, Selector};
///
/// let external = Selector::parse("nav a[href^='https:']")?;
/// let page = Html::parse("<nav><a href=/home>Home</a><a href=https://example.com>Away</a></nav>");
///
/// let found: Vec<_> = page.select(&external).collect();
/// assert_eq!(found.len(), 1);
/// assert_eq!(found[0].node().attribute("href"), Some("https://example.com"));
/// assert!(!external.matches(&found[0].previous_sibling().unwrap()));
/// # Ok::<(), coppice_html::select::SelectorError>(())
/// ```
#[derive(Clone)]
pub struct Selector(Arc<(Box<str>, Pattern)>);

impl Selector {
    /// Parses a selector, or several with commas between them.
    ///
    /// # Errors
    ///
    /// If it is malformed or nested too deeply, or asks for what a tree cannot tell, such as
    /// `:hover` or `::before`.
    pub fn parse(css: impl AsRef<str>) -> Result<Selector, SelectorError> {
        let css = css.as_ref();
        let pattern = compile(css).map_err(|fault| SelectorError::locate(css, fault))?;
        Ok(Selector(Arc::new((css.into(), pattern))))
    }

    /// The text that this was parsed from.
    pub fn as_str(&self) -> &str {
        &self.0.0
    }

    /// Whether the node at `cursor` is an element that this selector matches.
    ///
    /// Each call searches afresh among the ancestors, siblings or descendants that the selector
    /// speaks of. To test a whole tree, use `select`, which does not repeat itself.
    pub fn matches(&self, cursor: &Cursor<'_>) -> bool {
        let pattern = self.pattern();
        pattern.admits(cursor.node())
            && (pattern.relations.is_empty() || {
                let mut matcher = Matcher::default();
                let element = matcher.locate(cursor);
                matcher.relates(pattern, element)
            })
    }

    #[inline]
    pub(super) fn pattern(&self) -> &Pattern {
        &self.0.1
    }
}

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(css: &str) -> Result<Selector, SelectorError> {
        Selector::parse(css)
    }
}

/// Writes the text that this was parsed from.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selector").field(&self.as_str()).finish()
    }
}

/// A [`Selector`], or a string to parse as one.
///
/// A call that is given a string returns a `Result`, and one that is given a `Selector` does not.
pub trait ToSelector: sealed::Sealed {
    /// `T` for a `Selector`, and `Result<T, SelectorError>` for a string.
    type Checked<T>;

    /// Calls `f` with the selector, if there is one.
    #[doc(hidden)]
    fn with_selector<T>(&self, f: impl FnOnce(Selector) -> T) -> Self::Checked<T>;

    /// The selector.
    ///
    /// # Errors
    ///
    /// If this is a string that [`Selector::parse`] refuses.
    #[doc(hidden)]
    fn to_selector(&self) -> Result<Selector, SelectorError>;
}

impl ToSelector for Selector {
    type Checked<T> = T;

    fn with_selector<T>(&self, f: impl FnOnce(Selector) -> T) -> T {
        f(self.clone())
    }

    fn to_selector(&self) -> Result<Selector, SelectorError> {
        Ok(self.clone())
    }
}

impl<S: AsRef<str> + ?Sized> ToSelector for S {
    type Checked<T> = Result<T, SelectorError>;

    fn with_selector<T>(&self, f: impl FnOnce(Selector) -> T) -> Result<T, SelectorError> {
        self.to_selector().map(f)
    }

    fn to_selector(&self) -> Result<Selector, SelectorError> {
        Selector::parse(self)
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Selector {}
    impl<S: AsRef<str> + ?Sized> Sealed for S {}
}

impl<'a> Cursor<'a> {
    /// The elements below this node that `selector` matches, as `querySelectorAll` finds them: the
    /// selector sees the whole tree, and `:scope` is this node.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<ul id=top><li>a<ul><li>b</ul><li>c</ul>");
    /// let list = page.select("#top")?.next().unwrap();
    /// assert_eq!(list.select("li")?.count(), 3);
    /// assert_eq!(list.select(":scope > li")?.count(), 2);
    /// # Ok::<(), coppice_html::select::SelectorError>(())
    /// ```
    pub fn select<S: ToSelector + ?Sized>(&self, selector: &S) -> S::Checked<Select<'a>> {
        selector.with_selector(|selector| Select::new(selector, self.clone()))
    }
}
