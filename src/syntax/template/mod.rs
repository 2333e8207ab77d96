//! Template languages and XML: which there are, and where their code lies in a string.
//!
//! Nothing here runs or fully parses code. The parser, the writers and the checks on edits only need
//! to know where a piece of code ends (`code`), whether it opens or closes a block (`blocks`), and
//! how it divides an attribute's value (`values`). What differs by language is in `languages/`.

mod blocks;
mod classes;
mod code;
mod delimiters;
mod literals;
mod values;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub(crate) use blocks::{Balance, BlockTag, first_word, in_context, tokens};
pub(crate) use classes::{JOINERS, Spelling};
pub(crate) use code::{CodeFinder, Context, Ending, Form, Found};
pub use delimiters::Delimiters;
pub(crate) use literals::Lexicon;
pub(crate) use values::own_entity;

use super::Tag;
use super::languages::Markup;
use super::vocabulary::SELF_CLOSING;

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
    /// `{{ }}`, `{% %}` and `{# #}`: Jinja.
    Jinja,
    /// `{{ }}` and `{{{ }}}`: Handlebars and Mustache.
    Handlebars,
    /// `<% %>` around Ruby.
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
    /// Django's templates, whose tags stay on one line.
    Django,
    /// Twig.
    Twig,
    /// Nunjucks.
    Nunjucks,
    /// Liquid, as in Shopify and Jekyll.
    Liquid,
    /// Ember's components.
    Ember,
    /// `<% %>` around JavaScript.
    Ejs,
    /// Laravel's Blade: PHP, `{{ }}`, `{!! !!}` and directives such as `@if`.
    Blade,
    /// Angular's components: `{{ }}`, bound attributes, blocks such as `@if`, and ICU messages.
    Angular,
}

/// A name is not that of a [`Syntax`], or some [`Delimiters`] cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SyntaxError(String);

impl Syntax {
    /// Every syntax but [`Syntax::Custom`].
    #[rustfmt::skip]
    pub const NAMED: &[Syntax] = {
        use Syntax::*;
        &[
            Jinja, Handlebars, Erb, Php, Go, Vue, Svelte, Xml, Django, Twig, Nunjucks, Liquid, Ember,
            Ejs, Blade, Angular,
        ]
    };

    /// The name in lower case, as `--syntax` takes it.
    pub fn name(self) -> &'static str {
        self.language().name
    }

    /// The other names by which this syntax can be chosen.
    pub fn aliases(self) -> &'static [&'static str] {
        self.language().aliases
    }

    /// The file extensions that mean this syntax, without their first dots: `vue`, `blade.php`.
    /// `html` is not among them, although many templates have it.
    pub fn extensions(self) -> &'static [&'static str] {
        self.language().extensions
    }

    /// The syntax that a file's extension means, in any case. The longest counts, so `a.blade.php`
    /// is Blade. It does not read the file.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Syntax> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_ascii_lowercase();
        name.match_indices('.').filter(|(dot, _)| *dot > 0).find_map(|(dot, _)| {
            Syntax::NAMED.iter().copied().find(|it| it.extensions().contains(&&name[dot + 1..]))
        })
    }

    /// Whether a file of the `other` syntax is taken when this one is asked for: Twig for Jinja, and
    /// the `.hbs` of Handlebars for Ember.
    #[cfg(feature = "folders")]
    pub(crate) fn reads(self, other: Syntax) -> bool {
        use Syntax::{Django, Ejs, Ember, Erb, Handlebars, Jinja, Liquid, Nunjucks, Twig};
        self == other
            || matches!(
                (self, other),
                (Jinja, Django | Twig | Nunjucks | Liquid) | (Erb, Ejs) | (Ember, Handlebars)
            )
    }

    /// Whether `<Button>` is another element than `<button>`, and `/>` closes every element. The
    /// other syntaxes make text that a browser reads, so there HTML's rules hold.
    pub(crate) fn is_case_sensitive(self) -> bool {
        matches!(self.language().markup, Markup::Compiled { .. } | Markup::Xml)
    }

    /// Whether an element called `name` may be void or hold only text, as HTML's of that name does.
    pub(crate) fn is_html_name(self, name: &str) -> bool {
        let has = |test: fn(&u8) -> bool| name.as_bytes().iter().any(test);
        match self.language().markup {
            Markup::Printed => true,
            Markup::PrintedWithComponents => {
                !has(u8::is_ascii_uppercase) || !has(u8::is_ascii_lowercase)
            }
            Markup::Compiled { .. } => !has(u8::is_ascii_uppercase),
            Markup::Xml => false,
        }
    }

    /// Whether `/>` ends an element called `name`.
    pub(crate) fn is_closed_by_slash(self, tag: Tag, name: &str) -> bool {
        self.is_case_sensitive() || SELF_CLOSING.contains(tag) || !self.is_html_name(name)
    }

    /// Whether a start tag can close an open element, as `<li>` closes an `li`.
    pub(crate) fn implies_end_tags(self) -> bool {
        !matches!(
            self.language().markup,
            Markup::Compiled { implies_end_tags: false } | Markup::Xml
        )
    }

    /// The tag by which an element called `name` closes others and is closed by them.
    pub(crate) fn nesting_tag(self, tag: Tag, name: &str) -> Tag {
        if self.implies_end_tags() && self.is_html_name(name) { tag } else { Tag::Other }
    }

    /// Whether two attributes have the same name. Only XML tells them apart by case.
    pub(crate) fn is_same_attribute(self, one: &str, other: &str) -> bool {
        if self == Syntax::Xml { one == other } else { one.eq_ignore_ascii_case(other) }
    }
}

/// The length of the front matter that `source` begins with: YAML between two lines of `---`, or TOML
/// between two of `+++`. The last line's end is part of it.
pub(crate) fn front_matter(source: &str) -> Option<usize> {
    let fence = ["---", "+++"].into_iter().find(|fence| source.starts_with(fence))?;
    let mut lines = source.split_inclusive('\n');
    let is_fence = |rest: &str| matches!(rest.trim_end(), "" | "js" | "json" | "toml" | "yaml");
    let mut len = lines.next().filter(|first| is_fence(&first[fence.len()..]))?.len();
    lines.find_map(|line| {
        len += line.len();
        (line.trim_end() == fence).then_some(len)
    })
}

/// Whether `source` has front matter, or would with the right line anywhere further on.
pub(crate) fn may_have_front_matter(source: &str) -> bool {
    source.starts_with("---") || source.starts_with("+++")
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
