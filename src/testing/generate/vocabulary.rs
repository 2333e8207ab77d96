//! The element names, attributes and words that a `Generator` draws on, and how they are learned
//! from real pages.

use std::collections::{BTreeMap, BTreeSet};

use super::common;
use crate::random::SeededRandom;
use crate::render::MarkupRules;
use crate::syntax::{Namespace, is_raw_element};
use crate::tree::AttributeBuf;
use crate::{Dialect, Html};

/// How many words, and how many values of one attribute of one element, are learned.
const MOST_LEARNED: usize = 500;

/// The longest word or value that is learned, in bytes.
const LONGEST_LEARNED: usize = 200;

/// The element names, attributes and words that a [`Generator`](super::Generator) draws on.
///
/// The default has those of ordinary pages. Lists and tables get the parts that they need, such as
/// `li` and `td`, whether or not these are listed. A value is sometimes changed into a near miss:
/// in another case, padded, or with a prefix or a suffix. Names that HTML cannot spell are ignored.
///
/// ```
/// use coppice_html::Html;
/// use coppice_html::testing::{Generator, Vocabulary};
///
/// let corpus = [Html::parse("<x-tab role=tab>Prices</x-tab>")];
/// let generator = Generator::default().vocabulary(Vocabulary::empty().learn(&corpus));
/// assert!((0..10).any(|seed| generator.document(seed).to_html().contains("<x-tab role=\"tab\">")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vocabulary {
    pub(super) elements: Vec<String>,
    /// By element, with `*` for any.
    attributes: BTreeMap<String, Vec<Entry>>,
    words: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    name: String,
    values: Vec<String>,
}

impl Default for Vocabulary {
    fn default() -> Vocabulary {
        let plain = Vocabulary::empty().elements(common::ELEMENTS).words(common::WORDS);
        (common::ATTRIBUTES.iter())
            .fold(plain, |all, (element, name, values)| all.attribute(element, name, *values))
    }
}

impl Vocabulary {
    /// A vocabulary with nothing in it.
    pub fn empty() -> Vocabulary {
        Vocabulary { elements: Vec::new(), attributes: BTreeMap::new(), words: Vec::new() }
    }

    /// Adds element names. One that is added twice comes up twice as often.
    #[must_use]
    pub fn elements(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Vocabulary {
        let names = names.into_iter().map(|name| name.as_ref().to_ascii_lowercase());
        self.elements
            .extend(names.filter(|name| MarkupRules::of(Dialect::Lenient).is_tag_name(name)));
        self
    }

    /// Adds an attribute of `element`, or of any if that is `*`, with values for it. One with no
    /// values is a flag. The values of `class` and `rel` are single words, which are combined.
    #[must_use]
    pub fn attribute(
        mut self,
        element: impl AsRef<str>,
        name: impl AsRef<str>,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vocabulary {
        let name = name.as_ref().to_ascii_lowercase();
        if !MarkupRules::of(Dialect::Lenient).is_attribute_name(&name) {
            return self;
        }
        let values = values.into_iter().map(|value| value.as_ref().to_owned());
        let entries = self.attributes.entry(element.as_ref().to_ascii_lowercase()).or_default();
        match entries.iter_mut().find(|entry| entry.name == name) {
            Some(entry) => entry.values.extend(values),
            None => entries.push(Entry { name, values: values.collect() }),
        }
        self
    }

    /// Adds words for text and comments.
    #[must_use]
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vocabulary {
        let words = words.into_iter().map(|word| word.as_ref().to_owned());
        self.words.extend(words.filter(|word| !word.is_empty()));
        self
    }

    /// Adds the HTML elements of `corpus`, the attributes seen on each, and the first 500 distinct
    /// words and values of each attribute. Classes are learned for any element.
    #[must_use]
    pub fn learn<'a>(self, corpus: impl IntoIterator<Item = &'a Html>) -> Vocabulary {
        fn note<'a>(set: &mut BTreeSet<&'a str>, found: impl IntoIterator<Item = &'a str>) {
            for text in found.into_iter().filter(|text| text.len() <= LONGEST_LEARNED) {
                if set.len() < MOST_LEARNED {
                    set.insert(text);
                }
            }
        }

        let (mut elements, mut words) = (BTreeSet::new(), BTreeSet::new());
        let mut attributes = BTreeMap::<_, BTreeSet<_>>::new();
        for page in corpus {
            let mut walk = page.walk();
            while let Some(node) = walk.next() {
                note(&mut words, node.as_text().unwrap_or_default().split_ascii_whitespace());
                let Some(element) = node.name() else { continue };
                elements.insert(element);
                if is_raw_element(element) || node.namespace() != Some(Namespace::Html) {
                    walk.skip_children();
                }
                for attribute in node.attributes() {
                    let (name, value) = (attribute.name(), attribute.value());
                    let owner = if name == "class" { "*" } else { element };
                    let values = attributes.entry((owner, name)).or_default();
                    match value {
                        Some(list) if is_list(name) => note(values, list.split_ascii_whitespace()),
                        _ => note(values, value),
                    }
                }
            }
        }
        let plain = self.elements(elements).words(words);
        (attributes.into_iter())
            .fold(plain, |all, ((element, name), values)| all.attribute(element, name, values))
    }

    /// Attributes for `element`, each name at most once.
    pub(super) fn attributes_for(
        &self,
        element: &str,
        random: &mut SeededRandom,
    ) -> Vec<AttributeBuf> {
        let [own, global] =
            [element, "*"].map(|key| self.attributes.get(key).map_or(&[][..], Vec::as_slice));
        // The first of each list is the usual one, such as `href` or `class`.
        let mut chosen: Vec<&Entry> = Vec::new();
        chosen.extend(own.first().filter(|_| !random.one_in(6)));
        chosen.extend(own.iter().skip(1).filter(|_| random.one_in(own.len().max(4) / 2 + 1)));
        chosen.extend(global.first().filter(|_| random.one_in(3)));
        while random.one_in(5) {
            chosen.extend(random.any_of(global));
        }
        let turn = if random.one_in(4) { random.below(chosen.len() + 1) } else { 0 };
        chosen.rotate_left(turn);
        let mut seen = BTreeSet::new();
        chosen.retain(|entry| seen.insert(&entry.name));
        chosen.iter().map(|entry| entry.instance(random)).collect()
    }

    /// An attribute of any element; `title` if there are none.
    pub(super) fn any_attribute(&self, random: &mut SeededRandom) -> AttributeBuf {
        let entries = match self.attributes.get("*") {
            Some(global) if random.one_in(2) => Some(global),
            _ => self.attributes.values().nth(random.below(self.attributes.len().max(1))),
        };
        match entries.and_then(|entries| random.any_of(entries)) {
            Some(entry) => entry.instance(random),
            None => AttributeBuf::new("title", self.phrase(random)),
        }
    }

    /// A few words, which are never none.
    pub(super) fn phrase(&self, random: &mut SeededRandom) -> String {
        let edge = |random: &mut SeededRandom| random.pick(&["", "", "", "", "", " ", " ", "\n  "]);
        let mut phrase = edge(random).to_owned();
        loop {
            let word = random.any_of(&self.words).map_or("text", String::as_str);
            phrase += &if random.one_in(10) { near_miss(word, random) } else { word.to_owned() };
            if random.one_in(2) {
                return phrase + edge(random);
            }
            phrase += gap(random);
        }
    }
}

impl Entry {
    fn instance(&self, random: &mut SeededRandom) -> AttributeBuf {
        let value = |random: &mut SeededRandom| {
            let value = random.any_of(&self.values).map_or("", String::as_str);
            if random.one_in(4) { near_miss(value, random) } else { value.to_owned() }
        };
        match random.below(32) {
            0 => AttributeBuf::new(&self.name, ""),
            case if case == 1 || self.values.is_empty() => AttributeBuf::valueless(&self.name),
            _ => {
                let mut list = value(random);
                while is_list(&self.name) && random.one_in(2) {
                    list = list + gap(random) + &value(random);
                }
                AttributeBuf::new(&self.name, list)
            }
        }
    }
}

fn is_list(attribute: &str) -> bool {
    matches!(attribute, "class" | "rel")
}

fn gap(random: &mut SeededRandom) -> &'static str {
    if random.one_in(8) { random.pick(&["  ", "\n", "\t"]) } else { " " }
}

/// Something that careless code takes for `word`, or wrongly does not.
fn near_miss(word: &str, random: &mut SeededRandom) -> String {
    match random.below(8) {
        0 | 1 => word.to_ascii_uppercase(),
        2 => {
            let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            first.to_uppercase() + rest
        }
        3 | 4 => [word, random.pick(&["s", "-x", "2"])].concat(),
        5 => [random.pick(&["b", "no-"]), word].concat(),
        6 => word.repeat(2),
        _ => [" ", word, random.pick(&["", " "])].concat(),
    }
}
