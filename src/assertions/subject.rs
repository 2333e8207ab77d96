//! Reading a string, a page or a node so that any of them can be compared with any other.

use crate::files::{LoadError, LoadOptions};
use crate::html::Html;
use crate::syntax::Namespace;
use crate::tree::{Dialect, Node};

/// What an assertion is about. A `&str`, a `&String`, an `&Html` and a `&Node` each convert to it.
///
/// A string is read as [`Html::load_text`] reads it, or beside a template in that template's syntax. A
/// node stands for its markup.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a>(Form<'a>);

#[derive(Clone, Copy, Debug)]
enum Form<'a> {
    Markup(&'a str),
    Page(&'a Html),
    Node(&'a Node),
}

pub(super) struct Read {
    pub(super) page: Html,
    /// Whether its lines are ones that the caller can look at, and not those of markup made here.
    pub(super) has_own_lines: bool,
}

impl Subject<'_> {
    pub(super) fn read(self) -> Result<Read, LoadError> {
        let [read, _] = Subject::read_both([self, Subject(Form::Markup(""))])?;
        Ok(read)
    }

    /// A page or a node with its own tree, and a string as it loads.
    pub(super) fn as_it_is(self) -> Result<Html, LoadError> {
        match self.0 {
            Form::Markup(markup) => Html::load_text(markup, &LoadOptions::default()),
            Form::Page(page) => Ok(page.clone()),
            Form::Node(node) => Ok(Html::from_document(node.clone())),
        }
    }

    /// Both as trees of one sort. A page stays as it is, unless it is a fragment or a lenient tree and
    /// the other is not: a browser's `html` and `body` would then be changes.
    pub(super) fn read_both(subjects: [Subject<'_>; 2]) -> Result<[Read; 2], LoadError> {
        let options =
            subjects.iter().fold(LoadOptions::default(), |options, own| own.inform(options));
        let own_tree = |subject: Subject<'_>| match subject.0 {
            Form::Page(page) => {
                Ok(Read { page: page.clone(), has_own_lines: page.provenance().is_as_parsed() })
            }
            _ => subject.parse(&options),
        };
        let both = [own_tree(subjects[0])?, own_tree(subjects[1])?];
        let [first, second] = both.each_ref().map(|read| {
            let mut top = read.page.document().children().iter();
            (read.page.dialect(), top.any(|node| node.has_name("html")))
        });
        if first == second {
            return Ok(both);
        }
        Ok([subjects[0].parse(&options)?, subjects[1].parse(&options)?])
    }

    /// Whether both have a source of their own, or neither does. A page beside a string stands for its
    /// tree, so that it equals its own `to_html()` whatever the parser dropped.
    pub(super) fn is_of_a_kind_with(self, other: Subject<'_>) -> bool {
        std::mem::discriminant(&self.0) == std::mem::discriminant(&other.0)
    }

    pub(super) fn is_markup(self) -> bool {
        matches!(self.0, Form::Markup(_))
    }

    /// `options`, with what this says about how markup that stands beside it is to be read.
    fn inform(self, options: LoadOptions) -> LoadOptions {
        let node = match self.0 {
            Form::Markup(_) => return options,
            Form::Page(page) => page.document(),
            Form::Node(node) => node,
        };
        match (node.syntax(), node.namespace()) {
            (Some(syntax), _) => LoadOptions::default().syntax(syntax),
            _ if options.chosen_syntax().is_some() => options,
            (_, Some(Namespace::Svg)) if !node.has_name("svg") => options.context("svg"),
            (_, Some(Namespace::MathMl)) if !node.has_name("math") => options.context("math"),
            _ if node.dialect() == Dialect::StandardScriptless => options.noscript(true),
            _ => options,
        }
    }

    fn parse(self, options: &LoadOptions) -> Result<Read, LoadError> {
        let markup = match self.0 {
            Form::Markup(markup) => markup.into(),
            Form::Page(page) => page.to_html(),
            Form::Node(node) => node.to_html(),
        };
        Ok(Read { page: Html::load_text(&markup, options)?, has_own_lines: self.is_markup() })
    }
}

impl<'a> From<&'a str> for Subject<'a> {
    fn from(markup: &'a str) -> Self {
        Subject(Form::Markup(markup))
    }
}

impl<'a> From<&'a String> for Subject<'a> {
    fn from(markup: &'a String) -> Self {
        Subject(Form::Markup(markup))
    }
}

impl<'a> From<&'a Html> for Subject<'a> {
    fn from(page: &'a Html) -> Self {
        Subject(Form::Page(page))
    }
}

impl<'a> From<&'a Node> for Subject<'a> {
    fn from(node: &'a Node) -> Self {
        Subject(Form::Node(node))
    }
}
