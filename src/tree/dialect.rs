//! [`Dialect`]: the rules that a tree follows, and how a tree remembers its template syntax.

use std::sync::LazyLock;

use super::layout::{Label, Shape};
use super::text::Str;
use super::{Buffer, Node};
use crate::syntax::{Delimiters, Syntax};

/// The rules by which a tree is traversed and written. The node that a call starts from decides.
///
/// The dialects from `Jinja` on are the lenient one with a [`Syntax`], and have its depth cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The lenient parser's, and the default for nodes built by hand. Operations stop at a depth
    /// of [`MAX_DEPTH`](crate::syntax::MAX_DEPTH).
    #[default]
    Lenient,
    /// The HTML Standard's, as in a browser that runs scripts. There is no depth cap.
    Standard,
    /// The HTML Standard's with scripting disabled, so that `noscript` holds markup.
    StandardScriptless,
    /// That of [`Syntax::Jinja`].
    Jinja,
    /// That of [`Syntax::Handlebars`].
    Handlebars,
    /// That of [`Syntax::Erb`].
    Erb,
    /// That of [`Syntax::Php`].
    Php,
    /// That of [`Syntax::Go`].
    Go,
    /// That of [`Syntax::Vue`].
    Vue,
    /// That of [`Syntax::Svelte`].
    Svelte,
    /// That of [`Syntax::Xml`].
    Xml,
    /// That of [`Syntax::Custom`]. Only the document knows the delimiters.
    Custom,
    /// That of [`Syntax::Django`].
    Django,
    /// That of [`Syntax::Twig`].
    Twig,
    /// That of [`Syntax::Nunjucks`].
    Nunjucks,
    /// That of [`Syntax::Liquid`].
    Liquid,
    /// That of [`Syntax::Ember`].
    Ember,
    /// That of [`Syntax::Ejs`].
    Ejs,
    /// That of [`Syntax::Blade`].
    Blade,
    /// That of [`Syntax::Angular`].
    Angular,
}

impl Dialect {
    /// Whether this is either of the HTML Standard's dialects.
    #[inline]
    pub fn is_standard(self) -> bool {
        matches!(self, Dialect::Standard | Dialect::StandardScriptless)
    }

    /// Whether this is the dialect of a template syntax or of XML.
    #[inline]
    pub(crate) fn has_syntax(self) -> bool {
        self != Dialect::Lenient && !self.is_standard()
    }

    /// See [`Syntax::is_case_sensitive`].
    #[inline]
    pub(crate) fn is_case_sensitive(self) -> bool {
        self.has_syntax() && self.syntax(Delimiters::NONE).is_some_and(Syntax::is_case_sensitive)
    }

    /// The syntax, which has `delimiters` if it is the custom one.
    pub(crate) fn syntax(self, delimiters: Delimiters) -> Option<Syntax> {
        static BY_DIALECT: LazyLock<[Option<Syntax>; 32]> = LazyLock::new(|| {
            std::array::from_fn(|at| {
                Syntax::NAMED.iter().copied().find(|&it| Dialect::from(it) as usize == at)
            })
        });
        if self == Dialect::Custom {
            Some(Syntax::Custom(delimiters))
        } else {
            BY_DIALECT[self as usize]
        }
    }
}

impl From<Syntax> for Dialect {
    fn from(syntax: Syntax) -> Dialect {
        match syntax {
            Syntax::Jinja => Dialect::Jinja,
            Syntax::Handlebars => Dialect::Handlebars,
            Syntax::Erb => Dialect::Erb,
            Syntax::Php => Dialect::Php,
            Syntax::Go => Dialect::Go,
            Syntax::Vue => Dialect::Vue,
            Syntax::Svelte => Dialect::Svelte,
            Syntax::Xml => Dialect::Xml,
            Syntax::Django => Dialect::Django,
            Syntax::Twig => Dialect::Twig,
            Syntax::Nunjucks => Dialect::Nunjucks,
            Syntax::Liquid => Dialect::Liquid,
            Syntax::Ember => Dialect::Ember,
            Syntax::Ejs => Dialect::Ejs,
            Syntax::Blade => Dialect::Blade,
            Syntax::Angular => Dialect::Angular,
            Syntax::Custom(_) => Dialect::Custom,
        }
    }
}

impl Node {
    /// The template syntax of this container's dialect, if that has one.
    #[inline]
    pub(crate) fn syntax(&self) -> Option<Syntax> {
        self.dialect().has_syntax().then(|| self.dialect().syntax(self.delimiters()))?
    }

    /// The custom delimiters of a document. Any other node has none.
    pub(crate) fn delimiters(&self) -> Delimiters {
        let stored = self.stored_delimiters().and_then(|text| Delimiters::from_stored(text).ok());
        stored.unwrap_or(Delimiters::NONE)
    }

    /// A document has no string of its own, so its delimiters are kept as the text that it borrows
    /// from, which every changed copy of it inherits and which equality ignores.
    pub(crate) fn stored_delimiters(&self) -> Option<&str> {
        let is_custom = self.shape() == Shape::Document && self.dialect() == Dialect::Custom;
        is_custom.then(|| self.shared_text()).filter(|text| !text.is_empty())
    }

    /// This document with custom `delimiters`. Any other node stays as it is.
    pub(crate) fn with_delimiters(&self, delimiters: Delimiters) -> Node {
        if self.shape() != Shape::Document || self.delimiters() == delimiters {
            return self.clone();
        }
        let text = Str::slice(&Buffer::from(delimiters.as_str()), 0..0);
        Node::from_slots(Label { text, ..self.label() }, self.child_slots().iter().cloned())
    }

    /// This container with the dialect of `other`, and with its delimiters if both are documents.
    pub(crate) fn with_dialect_of(&self, other: &Node) -> Node {
        self.with_dialect(other.dialect()).with_delimiters(other.delimiters())
    }
}
