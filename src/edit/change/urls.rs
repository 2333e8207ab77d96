//! Carries out `Edit::replace_url`, in an attribute for `attributes.rs` and in a style sheet for
//! `perform.rs`.

use std::ops::Range;

use super::action::Strings;
use super::children::VersionBuilder;
use super::error::Refusal;
use super::template::attributes::{is_inside_code, url_starts, with_code_blanked};
use super::text::{has_code, with_text};
use crate::syntax::template::Context;
use crate::syntax::url_attributes::{Urls, urls_of};
use crate::syntax::{Syntax, with_replacements};
use crate::tree::{Attribute, Node};

/// Each prefix with what replaces it. The first that fits a URL is taken.
#[derive(Default)]
pub(super) struct UrlPrefixes<'a>(Vec<(&'a str, &'a str, Strings)>);

impl<'a> UrlPrefixes<'a> {
    pub(super) fn push(&mut self, from: &'a str, to: &'a str, strings: Strings) {
        self.0.push((from, to, strings));
    }

    /// The new prefixes, each with what it is in a template.
    pub(super) fn given(&self) -> impl Iterator<Item = (&'a str, Strings)> {
        self.0.iter().map(|&(_, to, strings)| (to, strings))
    }

    /// The value of `attribute`, which may be getting a `new_name`, if any of its URLs changes.
    pub(super) fn in_attribute(
        &self,
        element: &Node,
        attribute: Attribute<'_>,
        new_name: Option<&str>,
        syntax: Option<Syntax>,
    ) -> Option<String> {
        let is_code = syntax.is_some_and(|syntax| syntax.is_directive(attribute.name()));
        let value = attribute.value().filter(|_| !self.0.is_empty() && !is_code)?;
        let mut names = [attribute.name()].into_iter().chain(new_name);
        let urls =
            names.find_map(|name| urls_of(element.tag(), name, |it| element.attribute(it)))?;
        let is_spelled = syntax.is_some_and(|syntax| syntax.is_verbatim_value("", value));
        self.replace(value, urls, syntax, is_spelled)
    }

    /// The `style` element with the URLs in its content changed.
    pub(super) fn in_style_sheet(
        &self,
        style: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<Node, Refusal> {
        // Components have no code in a style sheet, whose braces would be taken for some.
        let syntax = builder.rules.syntax().filter(|it| (it.language().has_code_in)(Context::Raw));
        let css: Option<String> =
            style.children().iter().map(|it| it.as_text().or(it.as_code())).collect();
        let Some(css) = css.and_then(|css| self.replace(&css, Urls::Css, syntax, false)) else {
            return Ok(style.clone());
        };
        let is_unmarked_code = |(to, strings)| {
            strings == Strings::Text && syntax.is_some_and(|it| has_code(to, it, true))
        };
        if self.given().any(is_unmarked_code) {
            return Err(Refusal::unmarked_code("a style sheet"));
        }
        with_text(
            style,
            &css,
            if syntax.is_some() { Strings::Code } else { Strings::Text },
            builder,
        )
    }

    /// If `text` `is_spelled`, its references are not decoded, so an `&` in a prefix is `&amp;` there.
    fn replace(
        &self,
        text: &str,
        urls: Urls,
        syntax: Option<Syntax>,
        is_spelled: bool,
    ) -> Option<String> {
        let escaped = |prefix: &str| prefix.replace('&', if is_spelled { "&amp;" } else { "&" });
        let replace = |url: Range<usize>| {
            let (len, to, strings) = self.0.iter().find_map(|&(from, to, strings)| {
                let len_of = |from: &str| text[url.clone()].starts_with(from).then_some(from.len());
                let len = from.contains('&').then(|| len_of(&escaped(from))).flatten();
                Some((len.or_else(|| len_of(from))?, to, strings))
            })?;
            let to = with_replacements(to, urls.escapes(&with_code_blanked(to, syntax)));
            let to = if strings == Strings::Text { escaped(&to) } else { to };
            let prefix = url.start..url.start + len;
            (!is_inside_code(text, prefix.end, syntax)).then_some((prefix, to))
        };
        let found = url_starts(text, urls.ranges(&with_code_blanked(text, syntax)), syntax);
        let replacements: Vec<_> = found.into_iter().filter_map(replace).collect();
        (!replacements.is_empty()).then(|| with_replacements(text, replacements))
    }
}
