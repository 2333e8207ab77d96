//! The elements of the result, and how their tags are spelled.
//!
//! An element is known by a number. The original's own come first, under their indexes. After them
//! come those that the edit made: one of the original's with changed tags, or one that is new.

use std::borrow::Cow;

use ahash::AHashMap;

use super::flat::{Element, Flat, Role};
use super::{LOADED, ORIGINAL, SAVED};
use crate::edit::start_tag::{unique_attributes, with_attributes, with_name};
use crate::render::MarkupRules;
use crate::tree::Node;

pub(super) struct Tags<'r, 'a> {
    flats: [&'r Flat<'a>; 3],
    made: Vec<Made<'a>>,
    /// The changed forms of the original's elements, by index and the keys before and after.
    changed: AHashMap<(usize, u64, u64), usize>,
    /// The new elements, by their indexes in the saved version.
    added: AHashMap<usize, usize>,
    /// Each name, attribute and value that the editor puts on every element of that name.
    habits: Vec<[&'a str; 3]>,
}

struct Made<'a> {
    /// The element of the original that it is a form of.
    base: Option<usize>,
    /// Whether it would be written with an attribute that [`is_garbled`].
    is_garbled: bool,
    name: &'a str,
    role: Role,
    tags: [String; 2],
    /// Whether it stands where the original has no tag, and so needs layout around it.
    is_placed: bool,
}

impl<'r, 'a> Tags<'r, 'a> {
    pub(super) fn new(flats: [&'r Flat<'a>; 3]) -> Self {
        let habits = habits([flats[ORIGINAL], flats[LOADED]]);
        Tags { flats, made: vec![], changed: AHashMap::new(), added: AHashMap::new(), habits }
    }

    fn made(&self, id: usize) -> Option<&Made<'a>> {
        self.made.get(id.checked_sub(self.flats[ORIGINAL].elements.len())?)
    }

    pub(super) fn base(&self, id: usize) -> Option<usize> {
        self.made(id).map_or(Some(id), |made| made.base)
    }

    pub(super) fn is_garbled(&self, id: usize) -> bool {
        self.made(id).is_some_and(|made| made.is_garbled)
    }

    pub(super) fn name(&self, id: usize) -> &'a str {
        self.made(id).map_or_else(|| self.flats[ORIGINAL].elements[id].name(), |made| made.name)
    }

    pub(super) fn role(&self, id: usize) -> Role {
        self.made(id).map_or_else(|| self.flats[ORIGINAL].elements[id].role, |made| made.role)
    }

    pub(super) fn is_placed(&self, id: usize) -> bool {
        self.made(id).is_some_and(|made| made.is_placed)
    }

    /// The start tag and the end tag, which is empty where the original leaves it out.
    pub(super) fn spelling(&self, id: usize) -> [&str; 2] {
        match self.made(id) {
            Some(made) => made.tags.each_ref().map(String::as_str),
            None => spelling(self.flats[ORIGINAL], id),
        }
    }

    /// The end tag that the original's element `base` could be given, if it has none.
    pub(super) fn missing_end(&self, base: usize) -> String {
        missing_end(self.flats[ORIGINAL], base)
    }

    /// A start tag for the second part of an element that was cut, without what must stay unique.
    pub(super) fn reopening(&self, id: usize) -> Cow<'_, str> {
        let unique = unique_attributes(self.name(id)).iter();
        self.with_attributes(self.spelling(id)[0], unique.map(|&name| (name, None)).collect())
    }

    /// The original's element `base`, changed as the editor's was from `loaded` to `saved`.
    pub(super) fn changed(&mut self, base: usize, loaded: usize, saved: usize) -> usize {
        let keys =
            (base, self.flats[LOADED].elements[loaded].key, self.flats[SAVED].elements[saved].key);
        if keys.1 == keys.2 {
            return base;
        }
        self.changed.get(&keys).copied().unwrap_or_else(|| {
            let id = self.change([base, loaded, saved], false);
            self.changed.insert(keys, id);
            id
        })
    }

    /// The same as one more element in another place: the second half of a split, or one that moved.
    pub(super) fn placed(&mut self, base: usize, loaded: usize, saved: usize) -> usize {
        self.change([base, loaded, saved], true)
    }

    fn change(&mut self, indexes: [usize; 3], is_placed: bool) -> usize {
        let [original, loaded, saved] = [ORIGINAL, LOADED, SAVED]
            .map(|version| &self.flats[version].elements[indexes[version]]);
        let removed = loaded.node.attributes().filter(|it| !saved.node.has_attribute(it.name()));
        let changes = saved.node.attributes().chain(removed).filter_map(|attribute| {
            // Most tools write `:myProp` in lower case.
            let mut names = original.node.attributes().map(|it| it.name());
            let name = names
                .find(|it| {
                    it.eq_ignore_ascii_case(attribute.name()) && !loaded.node.has_attribute(it)
                })
                .unwrap_or(attribute.name());
            let [before, after] = [loaded, saved].map(|it| value_of(it.node, attribute.name()));
            let values = [value_of(original.node, name), before, after];
            (values[LOADED] != values[SAVED]).then(|| (name, carry(name, values)))
        });
        let changes = Vec::from_iter(changes);
        // A garbled tag may have run on over the next one, which the change was meant for.
        let runs_on = |name: &str| {
            name.contains('<') && !name.contains(['?', '%']) && !original.node.has_attribute(name)
        };
        let is_garbled = changes.iter().any(|(name, _)| is_garbled(name))
            || loaded.node.attributes().any(|it| runs_on(it.name()));
        let [start, end] = spelling(self.flats[ORIGINAL], indexes[ORIGINAL]);
        let mut tags = [self.with_attributes(start, changes).into_owned(), end.into()];
        let mut name = original.name();
        if loaded.name() != saved.name() {
            name = saved.name();
            tags[0] = with_name(&tags[0], name);
            tags[1] = format!("</{name}>");
        }
        self.push(Made {
            base: Some(indexes[ORIGINAL]),
            is_garbled,
            name,
            role: original.role,
            tags,
            is_placed,
        })
    }

    /// The element `saved` of the saved version, less the attributes that the editor adds by habit.
    pub(super) fn added(&mut self, saved: usize) -> usize {
        if let Some(&id) = self.added.get(&saved) {
            return id;
        }
        let Element { node, role, .. } = self.flats[SAVED].elements[saved];
        let name = node.name().unwrap_or_default();
        let habits =
            self.habits.iter().filter(|it| it[0] == name && value_of(node, it[1]) == Some(it[2]));
        let [start, end] = spelling(self.flats[SAVED], saved);
        let start = self.with_attributes(start, habits.map(|it| (it[1], None)).collect());
        let tags = [start.into_owned(), end.to_owned() + &missing_end(self.flats[SAVED], saved)];
        let is_garbled = node.attributes().any(|it| is_garbled(it.name()));
        let id = self.push(Made { base: None, is_garbled, name, role, tags, is_placed: true });
        self.added.insert(saved, id);
        id
    }

    fn push(&mut self, made: Made<'a>) -> usize {
        self.made.push(made);
        self.flats[ORIGINAL].elements.len() + self.made.len() - 1
    }

    fn with_attributes<'t>(
        &self,
        tag: &'t str,
        changes: Vec<(&str, Option<String>)>,
    ) -> Cow<'t, str> {
        with_attributes(tag, self.flats[ORIGINAL].page.syntax(), &changes)
    }
}

fn spelling<'a>(flat: &Flat<'a>, element: usize) -> [&'a str; 2] {
    let Element { opening, closing, .. } = &flat.elements[element];
    [opening, closing].map(|range| &flat.source[range.clone()])
}

fn missing_end(flat: &Flat<'_>, index: usize) -> String {
    let (element, [start, end]) = (&flat.elements[index], spelling(flat, index));
    let is_whole = MarkupRules::for_root(flat.page.document()).is_void(element.node)
        || (start.ends_with("/>") && element.node.children().is_empty());
    if end.is_empty() && !is_whole { format!("</{}>", element.name()) } else { String::new() }
}

/// Whether `name` is what a tool that knows no templates makes of the code in `title="{% t "a" %}"`.
fn is_garbled(name: &str) -> bool {
    name.matches('"').count() % 2 == 1 || name.starts_with("%}") || name.starts_with("}}")
}

fn value_of<'a>(node: &'a Node, name: &str) -> Option<&'a str> {
    node.attribute(name).or(node.has_attribute(name).then_some(""))
}

/// The value for the original, given an attribute's values in the three versions. Of a list, the
/// editor may have seen only some items, so just those that were added or removed are carried.
fn carry(name: &str, values: [Option<&str>; 3]) -> Option<String> {
    let is_style = name == "style";
    if values[ORIGINAL] == values[LOADED] || !matches!(name, "class" | "rel" | "style") {
        return values[SAVED].map(String::from);
    }
    let [original, loaded, saved] = values.map(|value| {
        let items = value.unwrap_or_default().split(|c: char| match is_style {
            true => c == ';',
            false => c.is_ascii_whitespace(),
        });
        Vec::from_iter(items.filter(|item| !item.trim_ascii().is_empty()))
    });
    // A declaration is known by its property, since editors respell values: `red` as `rgb(…)`.
    let key = |item: &str| match item.split_once(':').filter(|_| is_style) {
        Some((property, _)) => property.trim_ascii().to_ascii_lowercase(),
        None => item.to_owned(),
    };
    let lacks =
        |list: &[&str], item: &str| list.iter().all(|it| it.trim_ascii() != item.trim_ascii());
    let added = Vec::from_iter(saved.iter().copied().filter(|item| lacks(&loaded, item)));
    let gone = loaded.iter().filter(|item| lacks(&saved, item));
    let touched = Vec::from_iter(gone.chain(&added).map(|item| key(item)));
    let kept = original.into_iter().filter(|item| !touched.contains(&key(item)));
    let items = Vec::from_iter(kept.chain(added));
    (!items.is_empty()).then(|| items.join(if is_style { ";" } else { " " }))
}

/// The attributes that all of the loaded version's elements of a name have, and not so many of the
/// original's.
fn habits<'a>(flats: [&Flat<'a>; 2]) -> Vec<[&'a str; 3]> {
    let mut names: AHashMap<&str, [usize; 2]> = AHashMap::new();
    let mut counts: AHashMap<[&str; 3], [usize; 2]> = AHashMap::new();
    for (side, flat) in flats.iter().enumerate() {
        for element in &flat.elements {
            names.entry(element.name()).or_default()[side] += 1;
            for it in element.node.attributes().filter(|it| !["href", "src"].contains(&it.name())) {
                let key = [element.name(), it.name(), it.value().unwrap_or_default()];
                counts.entry(key).or_default()[side] += 1;
            }
        }
    }
    let is_habit = |name: &str, [before, after]: [usize; 2]| {
        after == names[name][LOADED] && before < after.min(names[name][ORIGINAL])
    };
    counts.into_iter().filter(|(key, count)| is_habit(key[0], *count)).map(|(key, _)| key).collect()
}
