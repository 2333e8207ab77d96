//! Comparing the attributes of two elements for `compare`, and reducing one to what counts of it.

use std::borrow::Cow;

use ahash::AHashMap;

use super::digest::hash;
use super::items::ChildReader;
use super::{DiffOptions, NEW, OLD, equivalent, id_names};
use crate::tree::sequence::common_subsequence;
use crate::tree::{Attribute, AttributeBuf, Node};

/// The attributes whose presence alone matters, from the HTML Standard's index and its obsolete features.
#[rustfmt::skip]
const BOOLEAN: &[&str] = &[
    "allowfullscreen", "async", "autofocus", "autoplay", "checked", "compact", "controls", "declare",
    "default", "defer", "disabled", "formnovalidate", "hidden", "inert", "ismap", "itemscope", "loop",
    "multiple", "muted", "nohref", "nomodule", "noresize", "noshade", "novalidate", "nowrap", "open",
    "playsinline", "readonly", "required", "reversed", "selected",
];

/// An attribute's position and value on each side that has it, and whether the change is ignored.
pub(super) type Difference = ([Option<(usize, AttributeBuf)>; 2], bool);

pub(super) fn compare(elements: [&Node; 2], reader: &ChildReader<'_>) -> Vec<Difference> {
    if elements[OLD].attributes().eq(elements[NEW].attributes()) {
        return Vec::new();
    }
    let lists = elements.map(|element| element.attributes().collect::<Vec<_>>());
    // A tree built by hand may repeat a name, so each is numbered among its like.
    let keys = lists.each_ref().map(|list| {
        let mut seen = AHashMap::new();
        let numbered = list.iter().map(|attribute| {
            let name = (attribute.name(), attribute.namespace());
            (name, *seen.entry(name).and_modify(|count| *count += 1).or_insert(0))
        });
        numbered.collect::<Vec<_>>()
    });
    let mut in_order = vec![false; lists[OLD].len()];
    let is_ignored = |side: usize, at: usize| !counts(elements[side], lists[side][at], reader);
    let [(positions, old_keys), (_, new_keys)] = [OLD, NEW].map(|side| {
        let counted = keys[side].iter().enumerate().filter(|&(at, _)| !is_ignored(side, at));
        counted.map(|(at, key)| (at, *key)).unzip::<usize, _, Vec<usize>, Vec<_>>()
    });
    for [old, _] in common_subsequence([&old_keys, &new_keys]) {
        in_order[positions[old]] = true;
    }

    let state = |side: usize, at: usize| Some((at, lists[side][at].into()));
    let mut arrivals: AHashMap<_, usize> = keys[NEW].iter().zip(0..).collect();
    let mut differences = Vec::new();
    for (old, key) in keys[OLD].iter().enumerate() {
        let Some(new) = arrivals.remove(key) else {
            differences.push(([state(OLD, old), None], is_ignored(OLD, old)));
            continue;
        };
        let (before, after) = (lists[OLD][old], lists[NEW][new]);
        if !in_order[old] || before != after {
            let ignored = match (is_ignored(OLD, old), is_ignored(NEW, new)) {
                (false, false) => {
                    (in_order[old] || reader.options.ignores_attribute_order())
                        && value(elements[OLD], before, reader)
                            == value(elements[NEW], after, reader)
                }
                (old, new) => old && new,
            };
            differences.push(([state(OLD, old), state(NEW, new)], ignored));
        }
    }
    let added = (0..keys[NEW].len()).filter(|&new| arrivals.contains_key(&&keys[NEW][new]));
    differences.extend(added.map(|new| ([None, state(NEW, new)], is_ignored(NEW, new))));
    differences
}

/// A hash of what counts in each attribute of `element` that counts.
pub(super) fn digests(element: &Node, reader: &ChildReader<'_>) -> impl Iterator<Item = u64> {
    let counted = element.attributes().filter(|&attribute| counts(element, attribute, reader));
    counted.map(|attribute| {
        if reader.is_exact {
            return hash(attribute);
        }
        let (name, value) = (attribute.name(), value(element, attribute, reader));
        let value = match reader.options.ignore_id_names {
            true => value.map(|value| id_names::blanked(name, value)),
            false => value,
        };
        hash((name, attribute.namespace(), value))
    })
}

/// `node` with only what counts of its attributes.
pub(super) fn normalize(node: &Node, reader: &ChildReader<'_>) -> Node {
    let counted = node.attributes().filter(|&attribute| counts(node, attribute, reader));
    let mut attributes = Vec::from_iter(counted.map(|attribute| {
        let normal = match value(node, attribute, reader) {
            Some(value) => AttributeBuf::new(attribute.name(), value),
            None => AttributeBuf::valueless(attribute.name()),
        };
        attribute.namespace().map_or(normal.clone(), |namespace| normal.in_namespace(namespace))
    }));
    if reader.options.ignores_attribute_order() {
        attributes.sort_by(|a, b| a.name().cmp(b.name()));
    }
    node.with_attributes(attributes)
}

/// Whether it makes a difference that `element` has `attribute`.
fn counts(element: &Node, attribute: Attribute<'_>, reader: &ChildReader<'_>) -> bool {
    let (name, value) = (attribute.name(), attribute.value().unwrap_or_default());
    !(reader.options.ignores_attribute(name)
        || (reader.options.ignore_equivalent && equivalent::is_default(element, name, value)))
}

/// What counts of an attribute's value.
fn value<'a>(
    element: &Node,
    attribute: Attribute<'a>,
    reader: &ChildReader<'_>,
) -> Option<Cow<'a, str>> {
    let name = attribute.name();
    let masked = attribute.value().map(|value| reader.mask(element, Some(name), value.into()));
    spelled(element, name, masked, reader.options)
}

/// One spelling for all the values of the attribute `name` that `options` take for `value`.
pub(super) fn spelled<'a>(
    element: &Node,
    name: &str,
    value: Option<Cow<'a, str>>,
    options: &DiffOptions,
) -> Option<Cow<'a, str>> {
    let is_name = |other: &str| other.eq_ignore_ascii_case(name);
    if options.ignores_class_order() && is_name("class") {
        let value = value.unwrap_or_default();
        let mut classes: Vec<_> = value.split_ascii_whitespace().collect();
        classes.sort_unstable();
        classes.dedup();
        return Some(classes.join(" ").into());
    } else if !options.ignores_boolean_spelling() {
        return value;
    }
    // A custom element may read the value.
    let is_known =
        options.ignore_boolean_spelling || !element.name().is_some_and(|it| it.contains('-'));
    let is_boolean =
        |value: &str| is_known && is_name(value) && BOOLEAN.iter().copied().any(is_name);
    let value = value.filter(|value| !is_boolean(value)).unwrap_or_default();
    Some(if options.ignore_equivalent { equivalent::value(element, name, value) } else { value })
}
