//! [`LoadOptions`]: what a caller can say about a page, and the one parser that follows from it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::LoadError;
use super::encoding::{DecodeOptions, EncodingError};
use crate::provenance::FragmentContext;
use crate::syntax::{Namespace, Syntax};
use crate::tree::limits::Budgets;

const HTML_EXTENSIONS: [&str; 3] = ["html", "htm", "shtml"];

/// One of the two parsers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parser {
    /// Builds the tree that a browser builds.
    Standard,
    /// Keeps to the markup as written, and adds nothing.
    Lenient,
}

/// Reads `standard` or `lenient`.
impl FromStr for Parser {
    type Err = LoadError;

    fn from_str(name: &str) -> Result<Parser, LoadError> {
        match &*name.to_ascii_lowercase() {
            "standard" => Ok(Parser::Standard),
            "lenient" => Ok(Parser::Lenient),
            _ => Err(LoadError::Options(format!(
                "there is no parser {name:?}; choose from standard, lenient"
            ))),
        }
    }
}

/// How to read a page. With none of these set, its bytes choose the encoding, its name the syntax,
/// and its tags the context, within the limits for untrusted input.
#[derive(Clone, Debug)]
#[must_use]
pub struct LoadOptions {
    name: Option<PathBuf>,
    parser: Option<Parser>,
    syntax: Option<Syntax>,
    context: Option<FragmentContext>,
    pub(super) is_plain_html: bool,
    pub(super) noscript: bool,
    pub(super) decoding: DecodeOptions,
    pub(super) budgets: Budgets,
}

/// What [`LoadOptions`] come to.
pub(super) enum Reading<'a> {
    /// By the standard parser, as a document unless that would drop tags of a partial.
    Page,
    Document,
    Fragment(&'a FragmentContext),
    Lenient(Option<Syntax>),
}

impl Default for LoadOptions {
    fn default() -> LoadOptions {
        LoadOptions {
            name: None,
            parser: None,
            syntax: None,
            context: None,
            is_plain_html: false,
            noscript: false,
            decoding: DecodeOptions::default(),
            budgets: Budgets::untrusted(),
        }
    }
}

impl LoadOptions {
    /// The name of the page's file. Its extension chooses the syntax, unless a parser, a syntax or a
    /// context is set. A last `.gz` does not count.
    pub fn name(self, name: impl Into<PathBuf>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The parser. The standard one then gives a whole document, unless there is a context.
    pub fn parser(self, parser: Parser) -> Self {
        Self { parser: Some(parser), ..self }
    }

    /// A template language, or XML. The page is then known to hold no other code.
    pub fn syntax(self, syntax: Syntax) -> Self {
        Self { syntax: Some(syntax), is_plain_html: true, ..self }
    }

    /// Takes the page as [plain HTML](crate::Html::assume_plain_html), whatever its name and however
    /// much of it looks like template code.
    pub fn plain_html(self) -> Self {
        Self { syntax: None, is_plain_html: true, ..self }
    }

    /// [`LoadOptions::syntax`] by its name, or [`LoadOptions::plain_html`] for `html`.
    ///
    /// # Errors
    ///
    /// If `name` is neither.
    pub fn syntax_named(self, name: &str) -> Result<Self, LoadError> {
        if name.eq_ignore_ascii_case("html") {
            return Ok(self.plain_html());
        }
        let syntax = name.parse().map_err(|error| LoadError::Options(format!("{error}, html")))?;
        Ok(self.syntax(syntax))
    }

    /// Reads the page as the content of the element called `name`, such as `body`, `tr` or `svg`.
    pub fn context(self, name: &str) -> Self {
        let context = match &*name.to_ascii_lowercase() {
            "svg" => FragmentContext::new(Namespace::Svg, "svg"),
            "math" => FragmentContext::new(Namespace::MathMl, "math"),
            name => FragmentContext::html(name),
        };
        Self { context: Some(context), ..self }
    }

    /// Whether the standard parser reads `noscript` as a browser without scripts does, so that it
    /// holds elements and not text.
    pub fn noscript(self, noscript: bool) -> Self {
        Self { noscript, ..self }
    }

    /// The encoding of bytes that have no byte order mark.
    ///
    /// # Errors
    ///
    /// If `label` is not one of the Encoding Standard's.
    pub fn encoding(self, label: &str) -> Result<Self, EncodingError> {
        Ok(Self { decoding: self.decoding.encoding(label)?, ..self })
    }

    /// The limits, in place of [`Budgets::untrusted`]. That on the input's bytes holds for either
    /// parser, and the others for the standard one.
    pub fn budgets(self, budgets: Budgets) -> Self {
        Self { budgets, ..self }
    }

    /// The syntax that a page is read in under these options; `None` for HTML.
    pub fn chosen_syntax(&self) -> Option<Syntax> {
        let name = self.name.as_deref().filter(|_| self.is_open());
        self.syntax.or_else(|| Syntax::for_path(without_gz(name?)))
    }

    /// Whether nothing here says how to read the page.
    pub(crate) fn is_open(&self) -> bool {
        self.parser.is_none() && self.context.is_none() && !self.is_plain_html
    }

    /// The extension of the page's name, if that is neither HTML's nor a syntax's, and nothing else
    /// says what the page is.
    pub(super) fn unknown_extension(&self) -> Option<String> {
        let name = without_gz(self.name.as_deref().filter(|_| !self.is_plain_html)?);
        let extension = name.extension()?.to_string_lossy().to_ascii_lowercase();
        let is_known = HTML_EXTENSIONS.contains(&&*extension) || Syntax::for_path(&name).is_some();
        (!is_known).then_some(extension)
    }

    /// Checks that the options do not contradict each other, as loading would.
    ///
    /// # Errors
    ///
    /// If they do, or the context is not the name of an element.
    pub fn check(&self) -> Result<(), LoadError> {
        self.reading().map(drop)
    }

    pub(super) fn reading(&self) -> Result<Reading<'_>, LoadError> {
        let refuse = |reason: &str| Err(LoadError::Options(reason.into()));
        match (self.parser, self.chosen_syntax(), &self.context) {
            (Some(Parser::Standard), Some(_), _) => {
                refuse("a syntax is a setting of the lenient parser; leave out the parser")
            }
            (Some(Parser::Lenient), _, Some(_)) | (_, Some(_), Some(_)) => {
                refuse("a context is a setting of the standard parser, which reads no templates")
            }
            (Some(Parser::Lenient), syntax, _) | (_, syntax @ Some(_), _) => {
                Ok(Reading::Lenient(syntax))
            }
            (_, _, Some(context)) if context.check().is_err() => {
                refuse("the context must be the name of an element, such as body or tr")
            }
            (_, _, Some(context)) => Ok(Reading::Fragment(context)),
            (Some(Parser::Standard), ..) => Ok(Reading::Document),
            (None, ..) => Ok(Reading::Page),
        }
    }

    /// With `syntax`, unless a parser, a syntax or a context has been chosen.
    pub(super) fn or_syntax(self, syntax: Syntax) -> LoadOptions {
        if matches!(self.reading(), Ok(Reading::Page)) && !self.is_plain_html {
            return self.syntax(syntax);
        }
        self
    }

    pub(super) fn or_named(&self, path: &Path) -> LoadOptions {
        LoadOptions { name: self.name.clone().or_else(|| Some(path.into())), ..self.clone() }
    }
}

/// `page.html` for `page.html.gz`.
pub fn without_gz(path: &Path) -> PathBuf {
    let is_gzipped = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("gz"));
    if is_gzipped { path.with_extension("") } else { path.into() }
}
