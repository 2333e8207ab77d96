//! Comparing ids up to a consistent renaming, for `ignore_id_names`.
//!
//! The diff is made as usual, and each pair of elements whose ids differ proposes a new name. That
//! is believed only if everything that mentions the id changed too: where `<input id=a>` became
//! `<input id=b>`, a `<label for=a>` that stayed now points elsewhere, so the new id is a difference.

use std::borrow::Cow;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::change::{Edit, Entry};
use super::pinned_ids::PinnedIds;
use super::{DiffOptions, NEW, OLD, attributes};
use crate::syntax::{Tag, lowercased, range_within, with_replacements};
use crate::tree::{Node, Walk};

/// The attributes that hold ids with spaces between them.
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "anchor", "aria-actions", "aria-activedescendant", "aria-controls", "aria-describedby", "aria-details",
    "aria-errormessage", "aria-flowto", "aria-labelledby", "aria-owns", "commandfor", "for", "form",
    "headers", "interestfor", "itemref", "list", "popovertarget",
];

/// New names for some ids.
#[derive(Clone, Default)]
pub(crate) struct Renaming(AHashMap<String, String>);

/// Where `text` may name an id. It is the value of `attribute`, or else a script or a style sheet.
fn mentions(attribute: Option<&str>, text: &str) -> Vec<Range<usize>> {
    let name = attribute.map(lowercased);
    let ranges = |part| range_within(text, part);
    match name.as_deref() {
        Some("id") => vec![ranges(text)],
        Some(name) if LISTS.contains(&name) => text.split_ascii_whitespace().map(ranges).collect(),
        Some("href" | "xlink:href") => text.strip_prefix('#').map(ranges).into_iter().collect(),
        Some(name) if name.starts_with("data-") && !text.contains(['#', '"', '\'']) => {
            vec![ranges(text)]
        }
        _ => names_in_code(text),
    }
}

/// The names in `#name`, `"name"` and `'name'`, as selectors and scripts spell ids.
fn names_in_code(text: &str) -> Vec<Range<usize>> {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let name_after = |(at, mark): (usize, &str)| {
        let rest = &text[at + 1..];
        let len = rest.find(|c| !is_in_name(c) && (mark == "#" || c != ':')).unwrap_or(rest.len());
        (len > 0 && (mark == "#" || rest[len..].starts_with(mark))).then(|| at + 1..at + 1 + len)
    };
    text.match_indices(['#', '"', '\'']).filter_map(name_after).collect()
}

fn pinned(root: &Node) -> PinnedIds {
    PinnedIds::of(root, |name| name == "id" || LISTS.contains(&name))
}

fn holds_code(element: &Node) -> bool {
    matches!(element.tag(), Tag::Script | Tag::Style)
}

/// The attributes and the code of `element` that count, each with the name of its attribute.
fn texts_of<'a>(
    element: &'a Node,
    options: &DiffOptions,
) -> impl Iterator<Item = (Option<&'a str>, &'a str)> {
    let counted = element.attributes().filter(|own| !options.ignores_attribute(own.name()));
    let code = holds_code(element).then(|| element.children().iter().filter_map(Node::as_text));
    let values = counted.map(|own| (Some(own.name()), own.value().unwrap_or_default()));
    values.chain(code.into_iter().flatten().map(|text| (None, text)))
}

/// `text` without the ids that it mentions, by which an element is recognised under other ids.
pub(super) fn blanked<'a>(attribute: &str, text: Cow<'a, str>) -> Cow<'a, str> {
    let holds_ids = attribute == "id" || LISTS.contains(&attribute) || text.starts_with('#');
    if holds_ids { Cow::Borrowed("") } else { text }
}

impl Renaming {
    /// Calls the ids below `root` `id-1`, `id-2` and so on, in document order.
    pub(super) fn by_number(root: &Node) -> Renaming {
        let mut names = AHashMap::new();
        for id in Walk::uncapped(root).filter_map(|node| node.attribute("id")) {
            let next = format!("id-{}", names.len() + 1);
            names.entry(id.to_owned()).or_insert(next);
        }
        let pinned = pinned(root);
        names.retain(|id, _| !id.is_empty() && !pinned.contains(id));
        Renaming(names)
    }

    /// The consistent renaming from the old ids to the new that the `entries` of a diff show.
    pub(super) fn of(roots: [&Node; 2], entries: &[Entry], options: &DiffOptions) -> Renaming {
        // How often each name is mentioned on each side, less the mentions that a change touches.
        let mut untouched: [AHashMap<&str, isize>; 2] = Default::default();
        let mut count = |side: usize, attribute, text, step: isize| {
            for range in mentions(attribute, text) {
                *untouched[side].entry(&text[range]).or_default() += step;
            }
        };
        let (mut subtrees, mut proposed) =
            (vec![(OLD, roots[OLD], 1), (NEW, roots[NEW], 1)], Vec::new());
        let code = roots.map(code_texts);
        for entry in entries {
            if let Edit::Subtree(node) = &entry.edit {
                subtrees.push((usize::from(entry.places[OLD].is_none()), node, -1));
            } else if let Some((attribute, texts)) = changed_texts(entry, &code)
                && !entry.ignored
            {
                [OLD, NEW].into_iter().for_each(|side| count(side, attribute, texts[side], -1));
                if attribute == Some("id") && texts[OLD] != texts[NEW] && !texts.contains(&"") {
                    proposed.push(texts);
                }
            }
        }
        for (side, root, step) in subtrees {
            for (attribute, text) in Walk::uncapped(root).flat_map(|node| texts_of(node, options)) {
                count(side, attribute, text, step);
            }
        }

        proposed.sort_unstable();
        proposed.dedup();
        // A name with two partners was split or merged, which is no renaming.
        let mut partners: [AHashMap<&str, usize>; 2] = Default::default();
        for (names, side) in proposed.iter().flat_map(|names| [(names, OLD), (names, NEW)]) {
            *partners[side].entry(names[side]).or_default() += 1;
        }
        let pinned = if proposed.is_empty() { Default::default() } else { roots.map(pinned) };
        let is_consistent = |names: &[&str; 2]| {
            [OLD, NEW].into_iter().all(|side| {
                !pinned[side].contains(names[side])
                    && partners[side][names[side]] == 1
                    && untouched[side].get(names[side]) <= Some(&0)
            })
        };
        let kept = proposed.into_iter().filter(is_consistent);
        Renaming(kept.map(|[old, new]| (old.into(), new.into())).collect())
    }

    /// Marks as ignored each of the `entries` that this renaming alone explains.
    pub(super) fn explain(&self, roots: [&Node; 2], entries: &mut [Entry], options: &DiffOptions) {
        let (back, code) = (self.inverse(), roots.map(code_texts));
        for entry in entries.iter_mut().filter(|entry| !entry.ignored) {
            let Some((attribute, texts)) = changed_texts(entry, &code) else { continue };
            let Some(node) = &entry.nodes[NEW] else { continue };
            if matches!(&entry.edit, Edit::Attribute { states: [None, _] | [_, None], .. }) {
                continue;
            }
            let spelled = |text: Cow<'_, str>| match attribute {
                Some(name) => attributes::spelled(node, name, Some(options.mask(text)), options)
                    .map(Cow::into_owned),
                None if options.ignore_equivalent => Some(options.mask(text).trim_ascii().into()),
                None => Some(options.mask(text).into_owned()),
            };
            // Both ways, since an old mention of nothing may be spelled like a new id.
            let is_renamed = |names: &Renaming, from: usize, to: usize| {
                spelled(names.apply(attribute, texts[from])) == spelled(texts[to].into())
            };
            entry.ignored = texts[OLD] != texts[NEW]
                && is_renamed(self, OLD, NEW)
                && is_renamed(&back, NEW, OLD);
        }
    }

    pub(crate) fn inverse(&self) -> Renaming {
        Renaming(self.0.iter().map(|(old, new)| (new.clone(), old.clone())).collect())
    }

    /// `text`, which is the value of `attribute` or else code, with the new names.
    fn apply<'a>(&self, attribute: Option<&str>, text: &'a str) -> Cow<'a, str> {
        let found = mentions(attribute, text).into_iter();
        let renamed = found.filter_map(|range| Some((range.clone(), self.0.get(&text[range])?)));
        match Vec::from_iter(renamed) {
            none if none.is_empty() => text.into(),
            some => with_replacements(text, some).into(),
        }
    }

    /// `element` with the new names in its attributes and its code.
    pub(crate) fn apply_to(&self, element: &Node) -> Node {
        let mut renamed = element.clone();
        for own in element.attributes() {
            if let Cow::Owned(value) = self.apply(Some(own.name()), own.value().unwrap_or_default())
            {
                renamed = renamed.with_attribute(own.name(), value);
            }
        }
        if !holds_code(element) {
            return renamed;
        }
        renamed.with_children(element.children().iter().map(|child| match child.as_text() {
            Some(text) => Node::text(self.apply(None, text)),
            None => child.clone(),
        }))
    }
}

/// The addresses of the texts of scripts and style sheets.
fn code_texts(root: &Node) -> AHashSet<crate::tree::Address> {
    let holders = Walk::uncapped(root).filter(|node| holds_code(node));
    holders.flat_map(|node| node.children().iter().map(Node::address)).collect()
}

/// The two values or the two pieces of code that `entry` is about. A missing value is empty.
fn changed_texts<'a>(
    entry: &'a Entry,
    code: &[AHashSet<crate::tree::Address>; 2],
) -> Option<(Option<&'a str>, [&'a str; 2])> {
    match &entry.edit {
        Edit::Attribute { states, .. } => {
            let name = states.iter().flatten().next()?.1.name();
            let value = |side: usize| states[side].as_ref().and_then(|state| state.1.value());
            Some((Some(name), [OLD, NEW].map(|side| value(side).unwrap_or_default())))
        }
        Edit::Text([old, new]) if code[OLD].contains(&old.address()) => {
            Some((None, [old.as_text()?, new.as_text()?]))
        }
        _ => None,
    }
}
