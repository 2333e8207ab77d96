//! The delimiters of a template language that has no [`Syntax`](super::Syntax) of its own.

use std::fmt;

use super::SyntaxError;

/// Pairs of strings that open and close code, for [`Syntax::Custom`](super::Syntax::Custom).
///
/// Code runs from an opener to the first of its closer. Where two openers fit, the longer wins. Code
/// that begins with `endNAME` or `/NAME` closes a block which began with `NAME` or `#NAME`.
///
/// ```
/// use coppice_html::syntax::Delimiters;
/// use coppice_html::{Html, Syntax};
///
/// let syntax = Syntax::Custom(Delimiters::new([("[[", "]]"), ("[%", "%]")])?);
/// let page = Html::parse_with("<p>[[ a < b ]]</p>", syntax);
/// assert_eq!(page.walk().last().unwrap().as_code(), Some("[[ a < b ]]"));
/// # Ok::<(), coppice_html::syntax::SyntaxError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Delimiters {
    /// Each delimiter and then a space, padded with spaces. Held inline so that a syntax is `Copy`.
    bytes: [u8; Delimiters::CAPACITY],
}

impl Delimiters {
    pub(super) const CAPACITY: usize = 46;

    pub(crate) const NONE: Delimiters = Delimiters { bytes: [b' '; Delimiters::CAPACITY] };

    /// Takes each opener with its closer.
    ///
    /// # Errors
    ///
    /// If there is no pair, a delimiter is empty or holds white space, an opener does not begin with
    /// an ASCII punctuation mark other than `&`, `#`, `;`, `/`, `>`, `=` or a quote, or the
    /// delimiters take more than 46 bytes when each is counted one byte longer than it is.
    pub fn new(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Delimiters, SyntaxError> {
        let mut text = String::new();
        for (opener, closer) in pairs {
            let (opener, closer) = (opener.as_ref(), closer.as_ref());
            if [opener, closer].iter().any(|it| it.is_empty() || it.contains(char::is_whitespace)) {
                return Err(SyntaxError("a delimiter is empty or holds white space".into()));
            }
            // Tags and character references are made of these, so they could not be told from code.
            if !opener.starts_with(|c: char| c.is_ascii_punctuation() && !"&#;/>=\"'".contains(c)) {
                return Err(SyntaxError(format!("code cannot begin with {opener:?}")));
            }
            text.extend([opener, " ", closer, " "]);
        }
        let mut bytes = Delimiters::NONE.bytes;
        match bytes.get_mut(..text.len()) {
            Some([]) => return Err(SyntaxError("there are no delimiters".into())),
            Some(used) => used.copy_from_slice(text.as_bytes()),
            None => {
                let limit = Delimiters::CAPACITY;
                return Err(SyntaxError(format!("the delimiters take more than {limit} bytes")));
            }
        }
        Ok(Delimiters { bytes })
    }

    /// Each opener with its closer.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut words = self.as_str().split_ascii_whitespace();
        std::iter::from_fn(move || words.next().zip(words.next()))
    }

    /// The stored form: the delimiters in order, with spaces between them.
    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(self.bytes.trim_ascii_end()).unwrap_or_default()
    }

    /// Reads the form of [`Delimiters::as_str`].
    pub(crate) fn from_stored(text: &str) -> Result<Delimiters, SyntaxError> {
        let words: Vec<&str> = text.split(' ').collect();
        Delimiters::new(words.chunks(2).map(|pair| (pair[0], pair.get(1).copied().unwrap_or(""))))
    }
}

impl fmt::Debug for Delimiters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.pairs()).finish()
    }
}
