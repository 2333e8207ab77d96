//! The pseudo-classes that the `selectors` crate leaves to its user, and what they mean in HTML.
//!
//! See <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>.

use std::fmt;

use cssparser::{ParseError, Parser, ToCss, Token};

use super::controls::ControlState;
use super::grammar::ErrorKind;
use crate::syntax::{Tag, collapse_runs};
use crate::tree::{Node, Space};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum PseudoClass {
    /// `:link` and `:any-link`, which are the same where nothing has been visited.
    Link,
    /// `:checked`, `:disabled` or `:enabled`.
    Control(ControlState),
    /// `:contains()`, with the white space in its text collapsed.
    Contains(Box<str>),
    /// `:lang()`, with its language ranges.
    Language(Vec<Box<str>>),
}

impl PseudoClass {
    pub(super) fn named(name: &str) -> Option<PseudoClass> {
        Some(match &*name.to_ascii_lowercase() {
            "link" | "any-link" => PseudoClass::Link,
            "checked" => PseudoClass::Control(ControlState::Checked),
            "disabled" => PseudoClass::Control(ControlState::Disabled),
            "enabled" => PseudoClass::Control(ControlState::Enabled),
            _ => return None,
        })
    }

    pub(super) fn with_arguments(
        name: &str,
        arguments: &mut Parser<'_>,
    ) -> Result<PseudoClass, ParseError<ErrorKind>> {
        match &*name.to_ascii_lowercase() {
            "contains" => {
                Ok(PseudoClass::Contains(collapse_runs(&text_argument(arguments)?).into()))
            }
            "lang" => arguments
                .parse_comma_separated(|range| Ok((**range.expect_ident_or_string()?).into()))
                .map(PseudoClass::Language),
            _ => Err(ParseError::custom(ErrorKind::PseudoClass)),
        }
    }
}

/// A string or, as jQuery allows, bare words and numbers.
fn text_argument(arguments: &mut Parser<'_>) -> Result<String, ParseError<ErrorKind>> {
    let start = arguments.position();
    if let Token::QuotedString(text) = arguments.next()? {
        return Ok(text.to_string());
    }
    while let Ok(token) = arguments.next() {
        if !matches!(token, Token::Ident(_) | Token::Number { .. } | Token::Dimension { .. }) {
            return Err(ParseError::custom(ErrorKind::Malformed));
        }
    }
    match arguments.slice_from(start).trim_ascii() {
        text if text.contains(['\\', '"', '\'']) => Err(ParseError::custom(ErrorKind::Malformed)),
        text => Ok(text.into()),
    }
}

impl selectors::parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

/// The parser requires this, but nothing calls it: a `Selector` keeps the text that it was given.
impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        Err(fmt::Error)
    }
}

pub(super) fn is_link(element: &Node) -> bool {
    // A lenient tree has no namespaces, so any `a` in it may be SVG's.
    let may_be_svg = element.space() == Space::Svg || !element.dialect().is_standard();
    match element.tag() {
        Tag::A if may_be_svg && element.has_attribute("xlink:href") => true,
        Tag::A | Tag::Area => element.has_attribute("href"),
        _ => false,
    }
}

/// The language tag on `element` itself. An empty one says that the language is unknown.
pub(super) fn declared_language(element: &Node) -> Option<&str> {
    // In an HTML element of a browser's tree, `xml:lang` is an attribute like any other.
    let obeys_xml = element.space() != Space::Html || !element.dialect().is_standard();
    element.attribute("xml:lang").filter(|_| obeys_xml).or_else(|| element.attribute("lang"))
}

/// Extended filtering (RFC 4647, section 3.3.2), by which `de-CH` covers `de-Latn-CH-1996`.
pub(super) fn is_in_range(language: &str, range: &str) -> bool {
    let (mut subtags, mut wanted) = (language.split('-'), range.split('-'));
    let starts_alike = subtags.next().zip(wanted.next()).is_some_and(|(subtag, wanted)| {
        subtag.eq_ignore_ascii_case(wanted) || (wanted == "*" && !subtag.is_empty())
    });
    starts_alike
        && wanted.filter(|wanted| *wanted != "*").all(|wanted| {
            // A subtag of one letter begins an extension, which may not be passed over.
            let next = subtags.find(|it| it.eq_ignore_ascii_case(wanted) || it.len() == 1);
            next.is_some_and(|subtag| subtag.eq_ignore_ascii_case(wanted))
        })
}
