//! Comparing the attributes of two elements.

use ahash::AHashMap;

use super::digest::hash;
use super::{DiffOptions, NEW, OLD};
use crate::sequence::common_subsequence;
use crate::tree::{Attribute, AttributeBuf, Node};

/// An attribute's position and value on each side that has it, and whether the change is ignored.
pub(super) type Difference = ([Option<(usize, AttributeBuf)>; 2], bool);

pub(super) fn compare(elements: [&Node; 2], options: &DiffOptions) -> Vec<Difference> {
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
    common_subsequence([&keys[OLD], &keys[NEW]])
        .into_iter()
        .for_each(|[old, _]| in_order[old] = true);

    let state = |side: usize, at: usize| Some((at, lists[side][at].into()));
    let mut arrivals: AHashMap<_, usize> = keys[NEW].iter().zip(0..).collect();
    let mut differences = Vec::new();
    for (old, key) in keys[OLD].iter().enumerate() {
        let Some(new) = arrivals.remove(key) else {
            differences.push(([state(OLD, old), None], false));
            continue;
        };
        let (before, after) = (lists[OLD][old], lists[NEW][new]);
        if !in_order[old] || before != after {
            let same_classes =
                classes(before, options).is_some_and(|set| Some(set) == classes(after, options));
            let ignored = (in_order[old] || options.ignore_attribute_order)
                && (before == after || same_classes);
            differences.push(([state(OLD, old), state(NEW, new)], ignored));
        }
    }
    let added = (0..keys[NEW].len()).filter(|&new| arrivals.contains_key(&&keys[NEW][new]));
    differences.extend(added.map(|new| ([None, state(NEW, new)], false)));
    differences
}

/// A hash of what counts in `attribute`.
pub(super) fn digest(attribute: Attribute<'_>, options: &DiffOptions) -> u64 {
    classes(attribute, options).map_or_else(|| hash(attribute), hash)
}

/// The names in a `class` attribute, if it is to be read as a set.
fn classes<'a>(attribute: Attribute<'a>, options: &DiffOptions) -> Option<Vec<&'a str>> {
    (options.ignore_class_order && attribute.name().eq_ignore_ascii_case("class")).then(|| {
        let mut names: Vec<_> =
            attribute.value().unwrap_or_default().split_ascii_whitespace().collect();
        names.sort_unstable();
        names.dedup();
        names
    })
}
