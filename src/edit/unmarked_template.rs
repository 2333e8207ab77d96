//! Noticing that a page which was read as plain HTML is a template, before an edit of it is saved.
//!
//! An HTML parser takes code for text, attributes or comments, so an edit can land inside it. The
//! `coppice` command calls [`Html::check_template_code`] before it writes such a page.

use crate::Html;
use crate::syntax::template::Context;
use crate::syntax::{Syntax, Tag, prefix_within};
use crate::tree::Node;

/// An edit of a page that was read with no [`Syntax`] would alter what looks like template code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the edit would alter `{}`, which looks like {syntax} code", self.excerpt())]
pub struct AlteredCode {
    syntax: Syntax,
    code: String,
}

impl AlteredCode {
    /// The syntax that the code seems to be in.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The first piece of code that would not survive.
    pub fn code(&self) -> &str {
        &self.code
    }

    fn excerpt(&self) -> String {
        let line = prefix_within(self.code.lines().next().unwrap_or_default(), 60);
        [line, if line.len() < self.code.len() { "…" } else { "" }].concat()
    }
}

/// Strings that suggest a syntax, the surest first. Several syntaxes share `{{`.
const SIGNS: [(Syntax, &[&str]); 7] = [
    (Syntax::Php, &["<?php", "<?PHP", "<?=", "<? "]),
    (Syntax::Jinja, &["{%"]),
    (Syntax::Erb, &["<%"]),
    (Syntax::Handlebars, &["{{#", "{{>", "{{~"]),
    (Syntax::Go, &["{{ end }}", "{{end}}", "{{- end", "{{ .", "{{."]),
    (Syntax::Svelte, &["{#if ", "{#each ", "{#await ", "{@", "={"]),
    (Syntax::Jinja, &["{{", "{# "]),
];

impl Syntax {
    /// The syntax that `source` seems to be in, if it has what looks like template code. It is a
    /// guess, fit for a hint: a page about templates looks like one too.
    ///
    /// ```
    /// use coppice_html::Syntax;
    ///
    /// assert_eq!(Syntax::guess("<p><?= $name ?></p>"), Some(Syntax::Php));
    /// assert_eq!(Syntax::guess("<script>f({{}})</script><p>Plain</p>"), None);
    /// ```
    pub fn guess(source: &str) -> Option<Syntax> {
        suspects(source).find(|&syntax| !code_of(source, syntax).is_empty())
    }
}

impl Html {
    /// Checks that `new_source`, which was written from an edited version of this page, still has
    /// all that looks like template code in this page's source, unchanged and in order.
    ///
    /// A page that was parsed as a template always passes, since its edits know where the code is.
    /// XML is checked, since it may be a template too.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse("<ul>{% for a in b %}<li>{{ a }}{% endfor %}</ul>");
    /// let edited = page.rewrite("li", |_| Edit::remove())?;
    /// let error = page.check_template_code(&edited.to_source()).unwrap_err();
    /// assert_eq!((error.syntax(), error.code()), (Syntax::Jinja, "{{ a }}"));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If some such code was changed, moved or removed.
    pub fn check_template_code(&self, new_source: &str) -> Result<(), AlteredCode> {
        let source = self
            .parsed_source()
            .filter(|_| matches!(self.syntax(), None | Some(Syntax::Xml)))
            .unwrap_or_default();
        // XML closes `<MyIcon />` as Vue does.
        for syntax in suspects(&source).filter(|&it| it != Syntax::Vue || self.syntax().is_none()) {
            let old = code_of(&source, syntax);
            let mut new =
                if old.is_empty() { continue } else { code_of(new_source, syntax).into_iter() };
            if let Some(code) = old.into_iter().find(|code| !new.any(|kept| kept == *code)) {
                return Err(AlteredCode { syntax, code });
            }
        }
        Ok(())
    }
}

/// The syntaxes that are worth a parse of `source`.
fn suspects(source: &str) -> impl Iterator<Item = Syntax> {
    let shown =
        SIGNS.into_iter().filter(|(_, signs)| signs.iter().any(|sign| source.contains(sign)));
    let begins_component = |rest: &str| matches!(rest.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]);
    let has_component = move || source.split('<').skip(1).any(begins_component);
    shown
        .map(|(syntax, _)| syntax)
        .chain([Syntax::Vue].into_iter().filter(move |_| has_component()))
}

/// What `source` has in `syntax` that an ordinary page is unlikely to have, in order.
fn code_of(source: &str, syntax: Syntax) -> Vec<String> {
    let page = Html::parse_with(source, syntax);
    let (mut found, mut walk) = (Vec::new(), page.walk());
    while let Some(node) = walk.next() {
        if syntax == Syntax::Vue {
            found.extend(self_closed_component(&page, source, node));
            continue;
        }
        // Scripts are full of braces, and hold templates of their own.
        if matches!(node.tag(), Tag::Script | Tag::Style) && syntax != Syntax::Php {
            walk.skip_children();
        }
        let attributes =
            node.attributes().flat_map(|it| [it.name(), it.value().unwrap_or_default()]);
        for text in node.name().into_iter().chain(attributes).chain(node.as_code()) {
            let code = syntax.code_in(text, Context::Text).map(|range| &text[range]);
            found.extend(code.filter(|code| is_telling(syntax, code, node)).map(String::from));
        }
    }
    found
}

/// False for code that is as likely to be something else. It lies in a string of `node`.
fn is_telling(syntax: Syntax, code: &str, node: &Node) -> bool {
    match syntax {
        Syntax::Php => !code.starts_with("<?xml"),
        // Plain pages have braces in prose and in quoted JSON, but not in unquoted values.
        Syntax::Svelte if node.is_element() => {
            let before = node.offset_in_shared_text(code).map(|at| &node.shared_text()[..at]);
            before.is_some_and(|before| before.ends_with('='))
                && node.attributes().any(|it| it.value() == Some(code))
        }
        Syntax::Svelte => code[1..].starts_with(['#', ':', '/', '@']),
        _ => true,
    }
}

/// The tag of a component such as `<MyIcon />`, which HTML leaves open over all that follows.
fn self_closed_component(page: &Html, source: &str, node: &Node) -> Option<String> {
    let name =
        node.name().filter(|name| matches!(name.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]))?;
    let is_self_closed =
        node.children().is_empty() && source[page.span(node)?.bytes()].ends_with("/>");
    (is_self_closed && node.tag() == Tag::Other).then(|| format!("<{name} />"))
}
