//! Compiles the text of a selector into the [`Pattern`] that the matcher runs.
//!
//! `Selector::parse` calls [`compile`]. The `steps` argument of the functions below counts the
//! compound selectors already passed on the way to the part being compiled, for [`MAX_STEPS`].

use selectors::attr::{
    AttrSelectorOperator, AttrSelectorWithOptionalNamespace, CaseSensitivity, NamespaceConstraint,
    ParsedAttrSelectorOperation, ParsedCaseSensitivity,
};
use selectors::parser::{self as css, AnPlusB, Combinator, Component, NthSelectorData};

use super::controls::control_names;
use super::grammar::{ErrorKind, Grammar, Word, parse};
use super::pattern::{Axis, Feature, Pattern, Peers, Relation, ValueTest};
use super::pseudo_class::PseudoClass;
use crate::syntax::Tag;

/// How many combinators and brackets may lie on one way through a selector. Matching recurses on
/// this.
pub(super) const MAX_STEPS: usize = 100;

pub(super) fn compile(text: &str) -> Result<Pattern, ErrorKind> {
    let list = parse(text)?;
    let pattern = any_of(list.slice(), 0)?;
    // CSS closes whatever is open at the end, which would let `[a="b]` quietly match nothing.
    // Only if all is closed does one more selector make the list longer.
    match parse(&format!("{text},*")) {
        Ok(longer) if longer.len() > list.len() => Ok(pattern),
        _ => Err(ErrorKind::Unclosed),
    }
}

/// The pattern that matches where any selector of `list` does.
fn any_of(list: &[css::Selector<Grammar>], steps: usize) -> Result<Pattern, ErrorKind> {
    let mut pattern = Pattern::any();
    pattern.require(each_of(list, steps)?, true);
    Ok(pattern)
}

fn each_of(list: &[css::Selector<Grammar>], steps: usize) -> Result<Vec<Pattern>, ErrorKind> {
    list.iter().map(|selector| chain(selector, false, steps)).collect()
}

/// The pattern for the last compound of `selector` or, if it is `relative`, for its anchor.
fn chain(
    selector: &css::Selector<Grammar>,
    relative: bool,
    steps: usize,
) -> Result<Pattern, ErrorKind> {
    let components = selector.iter_raw_match_order().as_slice();
    let mut axes: Vec<Axis> = components.iter().filter_map(|part| axis(part, relative)).collect();
    let mut compounds: Vec<_> = components.split(Component::is_combinator).collect();
    let steps = steps + compounds.len();
    if steps > MAX_STEPS {
        return Err(ErrorKind::TooLong);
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

/// Where a combinator looks: back from the subject or, inside `:has()`, `forward` from the anchor.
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

/// The pattern for a run of simple selectors with no combinator, such as `a.note[href]`.
fn compound(components: &[Component<Grammar>], steps: usize) -> Result<Pattern, ErrorKind> {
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
            Component::NonTSPseudoClass(class) => {
                pattern.require(vec![pseudo_class(class)], true);
            }
            simple => pattern.add(feature(simple)?),
        }
    }
    Ok(pattern)
}

fn pseudo_class(class: &PseudoClass) -> Pattern {
    let mut pattern = Pattern::any();
    match class {
        PseudoClass::Control(state) => {
            pattern.names = control_names();
            pattern.relations.push(Relation::Control(*state));
        }
        PseudoClass::Link => pattern.add(Feature::Link),
        PseudoClass::Contains(text) => pattern.relations.push(Relation::Contains(text.clone())),
        PseudoClass::Language(ranges) => {
            let mut declaring = Pattern::any();
            declaring.add(Feature::Language(ranges.clone()));
            pattern = pattern.beside(Axis::LanguageSource, declaring);
        }
    }
    pattern
}

/// Adds to `pattern` what `:first-child`, `:nth-of-type()` or the like asks.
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

fn feature(component: &Component<Grammar>) -> Result<Feature, ErrorKind> {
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
        _ => return Err(ErrorKind::PseudoClass),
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
