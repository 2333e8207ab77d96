//! Configures the parser of Servo's `selectors` crate: which parts of CSS it accepts, and the
//! types that it stores names in. `compile.rs` calls [`parse`] and converts the result.

use std::fmt;

use cssparser::{BasicParseErrorKind, ParseError, ParseErrorKind, ToCss};
use selectors::parser::{self as css, ParseRelative, SelectorList, SelectorParseErrorKind};

use super::pseudo_class::PseudoClass;
use crate::syntax::Namespace;

/// How deeply brackets may nest. Parsing recurses on this.
pub(super) const MAX_NESTING: u8 = 12;

/// Why a selector was refused. The parser does not say where; `SelectorError::locate` finds that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ErrorKind {
    Malformed,
    Unclosed,
    PseudoClass,
    PseudoElement,
    Prefix,
    TooDeep,
    TooLong,
}

pub(super) fn parse(text: &str) -> Result<SelectorList<Grammar>, ErrorKind> {
    let mut input = cssparser::Parser::new(text);
    input.set_nested_block_limit(MAX_NESTING);
    SelectorList::parse(&Grammar, &mut input, ParseRelative::No).map_err(|error| match error.kind {
        ParseErrorKind::Custom(kind) => kind,
        ParseErrorKind::Basic(BasicParseErrorKind::TooManyNestedBlocks) => ErrorKind::TooDeep,
        ParseErrorKind::Basic(_) => ErrorKind::Malformed,
    })
}

/// Tells the `selectors` crate which parts of CSS to accept, and what to make of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grammar;

impl css::SelectorImpl for Grammar {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = NoPseudoElement;
}

impl<'i> css::Parser<'i> for Grammar {
    type Impl = Grammar;
    type Error = ErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    /// A mistake inside `:is` is an error, where a style sheet would pass over it.
    fn allow_forgiving_selectors(&self) -> bool {
        false
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<PseudoClass, ParseError<ErrorKind>> {
        PseudoClass::named(name).ok_or(ParseError::custom(ErrorKind::PseudoClass))
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        arguments: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Result<PseudoClass, ParseError<ErrorKind>> {
        PseudoClass::with_arguments(name, arguments)
    }

    fn parse_pseudo_element(&self, _: &str) -> Result<NoPseudoElement, ParseError<ErrorKind>> {
        Err(ParseError::custom(ErrorKind::PseudoElement))
    }

    fn parse_functional_pseudo_element(
        &self,
        name: &str,
        _: &mut cssparser::Parser<'i>,
    ) -> Result<NoPseudoElement, ParseError<ErrorKind>> {
        self.parse_pseudo_element(name)
    }

    fn namespace_for_prefix(&self, prefix: &Word) -> Option<Word> {
        let namespace = match &*prefix.0 {
            "html" => Namespace::Html,
            "svg" => Namespace::Svg,
            "math" => Namespace::MathMl,
            "xlink" => Namespace::XLink,
            "xml" => Namespace::Xml,
            "xmlns" => Namespace::Xmlns,
            _ => return None,
        };
        Some(namespace.uri().into())
    }
}

impl From<SelectorParseErrorKind> for ErrorKind {
    fn from(kind: SelectorParseErrorKind) -> ErrorKind {
        match kind {
            SelectorParseErrorKind::UnsupportedPseudoClassOrElement => ErrorKind::PseudoClass,
            SelectorParseErrorKind::ExpectedNamespace => ErrorKind::Prefix,
            _ => ErrorKind::Malformed,
        }
    }
}

/// A name or a value in a selector.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Word(pub(super) Box<str>);

impl From<&str> for Word {
    fn from(text: &str) -> Word {
        Word(text.into())
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

/// Only Servo's own matcher reads the hash.
impl precomputed_hash::PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum NoPseudoElement {}

impl css::PseudoElement for NoPseudoElement {}

impl ToCss for NoPseudoElement {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}
