//! The compiled form of a selector: a tree of conditions on one element.
//!
//! `compile.rs` builds it, and `search.rs` and `matcher.rs` test elements against it. A combinator
//! becomes one more condition: `nav a` is an `a` with an ancestor that is a `nav`, and `nav:has(a)`
//! is a `nav` with a descendant that is an `a`.

use selectors::attr::{AttrSelectorOperator, CaseSensitivity};
use selectors::parser::AnPlusB;

use super::controls::ControlState;
use super::pseudo_class::{declared_language, is_in_range, is_link};
use crate::syntax::{Namespace, Tag};
use crate::tree::{Node, Space, Walk, length_bit};

/// The conditions that an element must all meet.
pub(super) struct Pattern {
    /// The [summary bits](Tag::summary_bit) of the names that could match. A search skips a subtree
    /// that has none of them.
    pub(super) names: u64,
    pub(super) features: Vec<Feature>,
    pub(super) relations: Vec<Relation>,
}

/// A condition that can be tested on the node alone.
pub(super) enum Feature {
    /// The name matters only if the tag is `Other`, or in a syntax where case matters.
    Name(Tag, Box<str>),
    Namespace(Box<str>),
    Class(Box<str>),
    Attribute(Box<str>, Option<ValueTest>),
    /// An attribute with this name after any prefix.
    LocalAttribute(Box<str>, Option<ValueTest>),
    Empty,
    Link,
    /// The element's own language attribute is within one of these ranges.
    Language(Vec<Box<str>>),
    /// Whether any of these patterns, which have no relations, matching is `true`.
    Among(Vec<Pattern>, bool),
}

/// The `^="https" i` of `[href^="https" i]`.
pub(super) struct ValueTest {
    pub(super) operator: AttrSelectorOperator,
    pub(super) value: Box<str>,
    pub(super) case_in_html: CaseSensitivity,
    pub(super) case_elsewhere: CaseSensitivity,
}

/// A condition on the nodes around or below the element, which the `Matcher` tests and caches.
pub(super) enum Relation {
    /// Some element along the axis matches.
    Along(Axis, Pattern),
    /// Like [`Feature::Among`], for patterns that have relations.
    Among(Vec<Pattern>, bool),
    Nth {
        step: AnPlusB,
        from_end: bool,
        among: Peers,
    },
    /// The text below the element holds this string, in which white space is collapsed.
    Contains(Box<str>),
    /// The element is a form control in this state.
    Control(ControlState),
    Root,
    Scope,
}

/// Which elements a [`Relation::Along`] looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    Parent,
    Ancestor,
    Previous,
    Earlier,
    Child,
    Descendant,
    Next,
    Later,
    /// The nearest element that declares a language, which may be the element itself.
    LanguageSource,
}

/// The siblings that an `:nth-*` pseudo-class counts.
pub(super) enum Peers {
    Matching(Pattern),
    OfType,
}

impl Pattern {
    /// `*`.
    pub(super) fn any() -> Pattern {
        Pattern { names: u64::MAX, features: Vec::new(), relations: Vec::new() }
    }

    /// Asks for `feature` too.
    pub(super) fn add(&mut self, feature: Feature) {
        self.names &= match feature {
            Feature::Name(tag, _) => tag.summary_bit(),
            Feature::Link => Tag::A.summary_bit() | Tag::Area.summary_bit(),
            _ => u64::MAX,
        };
        self.features.push(feature);
    }

    /// An element that has an element matching `other` along `axis`.
    pub(super) fn beside(mut self, axis: Axis, other: Pattern) -> Pattern {
        self.relations.push(Relation::Along(axis, other));
        self
    }

    /// Asks that one of `options` match or, if not `wanted`, that none does.
    pub(super) fn require(&mut self, mut options: Vec<Pattern>, wanted: bool) {
        if wanted {
            self.names &= options.iter().fold(0, |names, option| names | option.names);
        }
        if let (true, [only]) = (wanted, &mut options[..]) {
            self.features.append(&mut only.features);
            self.relations.append(&mut only.relations);
        } else if options.iter().all(|option| option.relations.is_empty()) {
            self.features.push(Feature::Among(options, wanted));
        } else {
            self.relations.push(Relation::Among(options, wanted));
        }
    }

    /// The [`length_bit`] of each attribute name that an element must have, by which a search
    /// rejects most elements without reading their attributes.
    pub(super) fn attribute_lengths(&self) -> u16 {
        let bit = |feature: &Feature| match feature {
            Feature::Class(_) => length_bit("class".len()),
            Feature::Attribute(name, _) => length_bit(name.len()),
            _ => 0,
        };
        self.features.iter().map(bit).fold(0, |lengths, bit| lengths | bit)
    }

    /// Whether `node` is an element with the features, whatever its surroundings.
    #[inline(always)]
    pub(super) fn admits(&self, node: &Node) -> bool {
        node.is_element()
            && node.tag().summary_bit() & self.names != 0
            && self.features.iter().all(|feature| feature.holds(node))
    }
}

impl Feature {
    #[inline]
    fn holds(&self, element: &Node) -> bool {
        let passes = |test: &Option<ValueTest>, value: &str| {
            test.as_ref().is_none_or(|test| test.passes(element, value))
        };
        match self {
            Feature::Name(_, name) if element.dialect().is_case_sensitive() => {
                element.name() == Some(name)
            }
            Feature::Name(Tag::Other, name) => {
                element.local_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
            }
            Feature::Name(tag, _) => element.tag() == *tag,
            Feature::Namespace(uri) => element.namespace().map(Namespace::uri) == Some(uri),
            Feature::Class(class) => element.has_class(class),
            // A template may have the attribute once in each branch of a condition.
            // One that is bound, as by `:alt`, is there but has no value that is known.
            Feature::Attribute(name, test) if element.dialect().has_syntax() => {
                let Some(syntax) = element.syntax() else { return false };
                let is_it = |own: &str| syntax.is_same_attribute(own, name);
                element.attributes().any(|own| match is_it(own.name()) {
                    true => passes(test, own.value().unwrap_or_default()),
                    false => {
                        test.is_none() && syntax.bound_attribute(own.name()).is_some_and(is_it)
                    }
                })
            }
            Feature::Attribute(name, test) => {
                element.attribute(name).is_some_and(|value| passes(test, value))
            }
            Feature::LocalAttribute(name, test) => element.attributes().any(|attribute| {
                let local = attribute.name().rsplit(':').next().unwrap_or_default();
                local.eq_ignore_ascii_case(name)
                    && passes(test, attribute.value().unwrap_or_default())
            }),
            Feature::Empty => Walk::uncapped(element)
                .skip(1)
                .all(|node| !node.is_element() && node.as_text().is_none_or(str::is_empty)),
            Feature::Link => is_link(element),
            Feature::Language(ranges) => declared_language(element)
                .is_some_and(|language| ranges.iter().any(|range| is_in_range(language, range))),
            Feature::Among(options, wanted) => {
                options.iter().any(|option| option.admits(element)) == *wanted
            }
        }
    }
}

impl ValueTest {
    fn passes(&self, element: &Node, value: &str) -> bool {
        let in_html = element.space() == Space::Html;
        let case = if in_html { self.case_in_html } else { self.case_elsewhere };
        self.operator.eval_str(value, &self.value, case)
    }
}
