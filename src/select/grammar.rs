//! Reading a selector with the `selectors` crate, and turning the result into a [`Pattern`].

use std::fmt;

use cssparser::{BasicParseErrorKind, ParseError, ParseErrorKind, ToCss};
use selectors::attr::{
    AttrSelectorOperator, AttrSelectorWithOptionalNamespace, CaseSensitivity, NamespaceConstraint,
    ParsedAttrSelectorOperation, ParsedCaseSensitivity,
};
use selectors::parser::{
    self as css, AnPlusB, Combinator, Component, NthSelectorData, ParseRelative, SelectorList,
    SelectorParseErrorKind,
};

use super::pattern::{Axis, Feature, Pattern, Peers, Relation, ValueTest};
use crate::syntax::{Namespace, Tag};

/// How deeply brackets may nest. Parsing recurses on this.
pub(super) const MAX_NESTING: u8 = 12;

/// How many combinators and brackets may lie on one way through a selector. Matching recurses on
/// this.
pub(super) const MAX_STEPS: usize = 100;

/// Why a selector was refused. The parser does not say where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Malformed,
    Unclosed,
    PseudoClass,
    PseudoElement,
    Prefix,
    TooDeep,
    TooLong,
}

pub(super) fn read(text: &str) -> Result<Pattern, Fault> {
    let list = parse(text)?;
    let pattern = any_of(list.slice(), 0)?;
    // CSS closes whatever is open at the end, which would let `[a="b]` quietly match nothing.
    // Only if all is closed does one more selector make the list longer.
    match parse(&format!("{text},*")) {
        Ok(longer) if longer.len() > list.len() => Ok(pattern),
        _ => Err(Fault::Unclosed),
    }
}

fn parse(text: &str) -> Result<SelectorList<Grammar>, Fault> {
    let mut input = cssparser::Parser::new(text);
    input.set_nested_block_limit(MAX_NESTING);
    SelectorList::parse(&Grammar, &mut input, ParseRelative::No).map_err(|error| match error.kind {
        ParseErrorKind::Custom(fault) => fault,
        ParseErrorKind::Basic(BasicParseErrorKind::TooManyNestedBlocks) => Fault::TooDeep,
        ParseErrorKind::Basic(_) => Fault::Malformed,
    })
}

fn any_of(list: &[css::Selector<Grammar>], steps: usize) -> Result<Pattern, Fault> {
    let mut pattern = Pattern::any();
    pattern.require(each_of(list, steps)?, true);
    Ok(pattern)
}

fn each_of(list: &[css::Selector<Grammar>], steps: usize) -> Result<Vec<Pattern>, Fault> {
    list.iter().map(|selector| chain(selector, false, steps)).collect()
}

/// The pattern for the last compound of `selector` or, if it is `relative`, for its anchor.
fn chain(
    selector: &css::Selector<Grammar>,
    relative: bool,
    steps: usize,
) -> Result<Pattern, Fault> {
    let components = selector.iter_raw_match_order().as_slice();
    let mut axes: Vec<Axis> = components.iter().filter_map(|part| axis(part, relative)).collect();
    let mut compounds: Vec<_> = components.split(Component::is_combinator).collect();
    let steps = steps + compounds.len();
    if steps > MAX_STEPS {
        return Err(Fault::TooLong);
    }
    // Both lists run from right to left, and are taken from the end farthest from the subject.
    if relative {
        axes.reverse();
        compounds.reverse();
    }
    let mut pattern = compound(compounds.pop().unwrap_or_default(), steps)?;
    while let Some((nearer, axis)) = compounds.pop().zip(axes.pop()) {
        pattern = compound(nearer, steps)?.beside(axis, pattern);
    }
    Ok(pattern)
}

fn axis(component: &Component<Grammar>, forward: bool) -> Option<Axis> {
    let (back, forth) = match component.as_combinator()? {
        Combinator::Child => (Axis::Parent, Axis::Child),
        Combinator::NextSibling => (Axis::Previous, Axis::Next),
        Combinator::LaterSibling => (Axis::Earlier, Axis::Later),
        // The other combinators come only with pseudo-elements, which the parser has refused.
        _ => (Axis::Ancestor, Axis::Descendant),
    };
    Some(if forward { forth } else { back })
}

fn compound(components: &[Component<Grammar>], steps: usize) -> Result<Pattern, Fault> {
    let mut pattern = Pattern::any();
    for component in components {
        match component {
            Component::ExplicitUniversalType
            | Component::ExplicitAnyNamespace
            | Component::RelativeSelectorAnchor => {}
            Component::Root => pattern.relations.push(Relation::Root),
            Component::Scope => pattern.relations.push(Relation::Scope),
            Component::Is(list) | Component::Where(list) => {
                pattern.require(each_of(list.slice(), steps)?, true);
            }
            Component::Negation(list) => pattern.require(each_of(list.slice(), steps)?, false),
            Component::Has(list) => {
                let options = list.iter().map(|relative| chain(&relative.selector, true, steps));
                pattern.require(options.collect::<Result<_, _>>()?, true);
            }
            Component::Nth(nth) => position(&mut pattern, nth),
            Component::NthOf(nth) => pattern.relations.push(Relation::Nth {
                step: nth.nth_data().an_plus_b,
                from_end: nth.nth_data().ty.is_from_end(),
                among: Peers::Matching(any_of(nth.selectors(), steps)?),
            }),
            simple => {
                let feature = feature(simple)?;
                pattern.names &= match feature {
                    Feature::Name(tag, _) => tag.summary_bit(),
                    Feature::Link => Tag::A.summary_bit() | Tag::Area.summary_bit(),
                    _ => u64::MAX,
                };
                pattern.features.push(feature);
            }
        }
    }
    Ok(pattern)
}

fn position(pattern: &mut Pattern, nth: &NthSelectorData) {
    for (from_end, axis) in [(false, Axis::Previous), (true, Axis::Next)] {
        if !nth.ty.is_only() && nth.ty.is_from_end() != from_end {
            continue;
        }
        let step = nth.an_plus_b;
        let among = match step {
            _ if nth.ty.is_of_type() => Peers::OfType,
            // Being first or last needs no count.
            AnPlusB(0, 1) => {
                pattern.require(vec![Pattern::any().beside(axis, Pattern::any())], false);
                continue;
            }
            _ => Peers::Matching(Pattern::any()),
        };
        pattern.relations.push(Relation::Nth { step, from_end, among });
    }
}

fn feature(component: &Component<Grammar>) -> Result<Feature, Fault> {
    Ok(match component {
        Component::LocalName(local) => Feature::Name(Tag::of(&local.name.0), local.name.0.clone()),
        Component::Namespace(_, uri) => Feature::Namespace(uri.0.clone()),
        Component::ExplicitNoNamespace => Feature::Namespace("".into()),
        Component::Class(class) => Feature::Class(class.0.clone()),
        Component::ID(id) => {
            let test =
                value_test(AttrSelectorOperator::Equal, id, ParsedCaseSensitivity::CaseSensitive);
            Feature::Attribute("id".into(), Some(test))
        }
        Component::AttributeInNoNamespaceExists { local_name, .. } => {
            Feature::Attribute(local_name.0.clone(), None)
        }
        Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
            let test = value_test(*operator, value, *case_sensitivity);
            Feature::Attribute(local_name.0.clone(), Some(test))
        }
        Component::AttributeOther(attribute) => qualified_attribute(attribute),
        Component::Empty => Feature::Empty,
        Component::NonTSPseudoClass(Link) => Feature::Link,
        _ => return Err(Fault::PseudoClass),
    })
}

/// A prefix is matched by its spelling, which both parsers keep.
fn qualified_attribute(attribute: &AttrSelectorWithOptionalNamespace<Grammar>) -> Feature {
    let name = &attribute.local_name.0;
    let test = match &attribute.operation {
        ParsedAttrSelectorOperation::Exists => None,
        ParsedAttrSelectorOperation::WithValue { operator, case_sensitivity, value } => {
            Some(value_test(*operator, value, *case_sensitivity))
        }
    };
    match &attribute.namespace {
        None => Feature::Attribute(name.clone(), test),
        Some(NamespaceConstraint::Any) => Feature::LocalAttribute(name.clone(), test),
        Some(NamespaceConstraint::Specific((prefix, _))) => {
            Feature::Attribute(format!("{}:{name}", prefix.0).into(), test)
        }
    }
}

fn value_test(
    operator: AttrSelectorOperator,
    value: &Word,
    case: ParsedCaseSensitivity,
) -> ValueTest {
    use CaseSensitivity::{AsciiCaseInsensitive as Ignored, CaseSensitive as Exact};
    let (case_in_html, case_elsewhere) = match case {
        ParsedCaseSensitivity::AsciiCaseInsensitive => (Ignored, Ignored),
        ParsedCaseSensitivity::AsciiCaseInsensitiveIfInHtmlElementInHtmlDocument => {
            (Ignored, Exact)
        }
        _ => (Exact, Exact),
    };
    ValueTest { operator, value: value.0.clone(), case_in_html, case_elsewhere }
}

/// Tells the `selectors` crate which parts of CSS to accept, and what to make of them.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Grammar;

impl css::SelectorImpl for Grammar {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = Link;
    type PseudoElement = NoPseudoElement;
}

impl<'i> css::Parser<'i> for Grammar {
    type Impl = Grammar;
    type Error = Fault;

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

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Link, ParseError<Fault>> {
        let is_link = name.eq_ignore_ascii_case("link") || name.eq_ignore_ascii_case("any-link");
        is_link.then_some(Link).ok_or(ParseError::custom(Fault::PseudoClass))
    }

    fn parse_pseudo_element(&self, _: &str) -> Result<NoPseudoElement, ParseError<Fault>> {
        Err(ParseError::custom(Fault::PseudoElement))
    }

    fn parse_functional_pseudo_element(
        &self,
        name: &str,
        _: &mut cssparser::Parser<'i>,
    ) -> Result<NoPseudoElement, ParseError<Fault>> {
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

impl From<SelectorParseErrorKind> for Fault {
    fn from(kind: SelectorParseErrorKind) -> Fault {
        match kind {
            SelectorParseErrorKind::UnsupportedPseudoClassOrElement => Fault::PseudoClass,
            SelectorParseErrorKind::ExpectedNamespace => Fault::Prefix,
            _ => Fault::Malformed,
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Word(Box<str>);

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

/// `:link` and `:any-link`, which are the same where nothing has been visited.
#[derive(Clone, PartialEq, Eq)]
struct Link;

impl css::NonTSPseudoClass for Link {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

impl ToCss for Link {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(":any-link")
    }
}

#[derive(Clone, PartialEq, Eq)]
enum NoPseudoElement {}

impl css::PseudoElement for NoPseudoElement {}

impl ToCss for NoPseudoElement {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}
