//! Template languages and XML: which there are, and where their code lies in a string.
//!
//! Nothing here runs or fully parses code. The parser, the writers and the checks on edits only need
//! to know where a piece of code ends (`code`), whether it opens or closes a block (`blocks`), and
//! how it divides an attribute's value (`values`).

mod blocks;
mod code;
mod delimiters;
mod literals;
mod values;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub(crate) use blocks::BlockTag;
pub(crate) use code::{CodeFinder, Context, Found};
pub use delimiters::Delimiters;

/// A template language, or XML: a setting of the lenient parser, for
/// [`Html::parse_with`](crate::Html::parse_with).
///
/// ```
/// use coppice_html::Syntax;
///
/// assert_eq!("jinja".parse(), Ok(Syntax::Jinja));
/// assert_eq!(Syntax::for_path("views/index.html.erb"), Some(Syntax::Erb));
/// assert_eq!(Syntax::for_path("index.html"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// `{{ }}`, `{% %}` and `{# #}`: Jinja, Django, Twig, Nunjucks and Liquid.
    Jinja,
    /// `{{ }}` and `{{{ }}}`: Handlebars and Mustache.
    Handlebars,
    /// `<% %>`: ERB and EJS.
    Erb,
    /// `<?php ?>` and `<?= ?>`.
    Php,
    /// `{{ }}`: Go's `html/template`, and Hugo.
    Go,
    /// Vue's single-file components: `{{ }}` in text, and the values of directives.
    Vue,
    /// Svelte's components: `{ }`, outside scripts, styles and comments.
    Svelte,
    /// XML, such as XHTML, SVG and the files of an EPUB.
    Xml,
    /// HTML with code between the given delimiters.
    Custom(Delimiters),
}

/// A name is not that of a [`Syntax`], or some [`Delimiters`] cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SyntaxError(String);

impl Syntax {
    /// Every syntax but [`Syntax::Custom`].
    pub const NAMED: &[Syntax] = {
        use Syntax::{Erb, Go, Handlebars, Jinja, Php, Svelte, Vue, Xml};
        &[Jinja, Handlebars, Erb, Php, Go, Vue, Svelte, Xml]
    };

    /// The name in lower case, as `--syntax` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Syntax::Jinja => "jinja",
            Syntax::Handlebars => "handlebars",
            Syntax::Erb => "erb",
            Syntax::Php => "php",
            Syntax::Go => "go",
            Syntax::Vue => "vue",
            Syntax::Svelte => "svelte",
            Syntax::Xml => "xml",
            Syntax::Custom(_) => "custom",
        }
    }

    /// The other languages that this syntax reads, by whose names it can be chosen too.
    pub fn aliases(self) -> &'static [&'static str] {
        match self {
            Syntax::Jinja => &["django", "twig", "nunjucks", "liquid"],
            Syntax::Handlebars => &["mustache"],
            Syntax::Erb => &["ejs"],
            Syntax::Xml => &["xhtml", "svg"],
            _ => &[],
        }
    }

    /// The file extensions that mean this syntax, without their dots. `html` is not among them,
    /// although many templates have it.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Syntax::Jinja => {
                &["jinja", "jinja2", "j2", "djhtml", "twig", "njk", "nunjucks", "liquid"]
            }
            Syntax::Handlebars => &["hbs", "handlebars", "mustache"],
            Syntax::Erb => &["erb", "rhtml", "ejs"],
            Syntax::Php => &["php", "phtml"],
            Syntax::Go => &["gohtml", "gotmpl", "tmpl"],
            Syntax::Vue => &["vue"],
            Syntax::Svelte => &["svelte"],
            Syntax::Xml => &["xml", "xhtml", "xht", "svg", "opf", "ncx"],
            Syntax::Custom(_) => &[],
        }
    }

    /// The syntax that a file's last extension means, in any case. It does not read the file.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Syntax> {
        let extension = path.as_ref().extension()?;
        let lists_it = |syntax: &Syntax| {
            syntax.extensions().iter().any(|listed| extension.eq_ignore_ascii_case(listed))
        };
        Syntax::NAMED.iter().copied().find(lists_it)
    }

    /// Whether `<Button>` is another element than `<button>`, and `/>` closes every element. The
    /// other syntaxes make text that a browser reads, so there HTML's rules hold.
    pub(crate) fn is_case_sensitive(self) -> bool {
        matches!(self, Syntax::Vue | Syntax::Svelte | Syntax::Xml)
    }

    /// Whether an element called `name` may be void or hold only text, as HTML's of that name does.
    pub(crate) fn is_html_name(self, name: &str) -> bool {
        match self {
            Syntax::Xml => false,
            Syntax::Vue | Syntax::Svelte => !name.bytes().any(|byte| byte.is_ascii_uppercase()),
            _ => true,
        }
    }

    /// Whether a start tag can close an open element, as `<li>` closes an `li`.
    pub(crate) fn implies_end_tags(self) -> bool {
        !matches!(self, Syntax::Vue | Syntax::Xml)
    }
}

/// Takes a [name](Syntax::name) or an [alias](Syntax::aliases), in any case.
impl FromStr for Syntax {
    type Err = SyntaxError;

    fn from_str(name: &str) -> Result<Syntax, SyntaxError> {
        let is_called_so = |syntax: &Syntax| {
            syntax
                .aliases()
                .iter()
                .chain([&syntax.name()])
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        Syntax::NAMED.iter().copied().find(is_called_so).ok_or_else(|| {
            let names: Vec<_> = Syntax::NAMED.iter().map(|syntax| syntax.name()).collect();
            SyntaxError(format!("there is no syntax {name:?}; choose from {}", names.join(", ")))
        })
    }
}

/// Writes the [name](Syntax::name).
impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
