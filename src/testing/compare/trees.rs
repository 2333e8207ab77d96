//! Naming the causes of all differences between two outputs, from the pairs that `align` finds.
//!
//! A cause says what changed and leaves out where, so that one rule of a transform is one cause on
//! every page. What an element takes with it when it goes is no cause of its own.

use std::collections::{BTreeMap, BTreeSet};

use ahash::{AHashMap, AHashSet};

use super::align::align;
use super::cause::{Cause, Direction, Subject};
use super::strings::{self, MAX_REPLACEMENTS};
use super::tokens::{Item, Token, Tokens};
use super::{NEW, OLD};
use crate::tree::Node;

/// How many names of one family may be causes of their own on a page, if still more are kept.
const MAX_NAMED_IN_FAMILY: usize = 4;

/// Why two trees differ. There is always at least one cause, so the caller checks that they do.
pub(crate) fn causes(roots: [&Node; 2]) -> BTreeSet<Cause> {
    let sides = roots.map(Tokens::of);
    let partners = align(&sides);
    let [old, new] = [OLD, NEW].map(|side| Side::new(&sides[side], &partners[side]));
    let mut found = Found::default();

    old.stretches
        .iter()
        .zip(&new.stretches)
        .for_each(|(old, new)| found.compare_stretches(old, new));
    old.paired.iter().zip(&new.paired).for_each(|(old, new)| found.compare_items(old, new));
    for (own, other, direction) in
        [(&old, &new, Direction::Dropped), (&new, &old, Direction::Added)]
    {
        let elsewhere: AHashSet<u64> = other.unpaired.iter().filter_map(|lone| lone.1).collect();
        for (item, content) in &own.unpaired {
            if content.is_some_and(|content| elsewhere.contains(&content)) {
                found.causes.insert(Cause::Structure);
            } else {
                found.lone.insert((direction, Subject::Element, item.name));
            }
        }
    }
    found.finish()
}

/// The text from one paired start tag to the next, and the paired elements that end in it.
#[derive(Default)]
struct Stretch {
    text: String,
    /// Where in the text each ends, and which pair it belongs to.
    ends: Vec<(usize, usize)>,
    /// Whether a tag without a partner stands in it.
    has_unpaired: bool,
}

/// One output, sorted into what has a partner and what has none.
struct Side<'a> {
    paired: Vec<&'a Item<'a>>,
    /// One before the first paired item, and one after the start of each.
    stretches: Vec<Stretch>,
    /// Each with the hash of its content, if that is unpaired too.
    unpaired: Vec<(&'a Item<'a>, Option<u64>)>,
}

impl<'a> Side<'a> {
    fn new(tokens: &'a Tokens<'a>, partners: &[Option<u32>]) -> Side<'a> {
        let mut kept_before = vec![0];
        for (at, (token, partner)) in tokens.list.iter().zip(partners).enumerate() {
            kept_before.push(kept_before[at] + u32::from(token.is_content() && partner.is_some()));
        }

        let mut side = Side { paired: Vec::new(), stretches: Vec::new(), unpaired: Vec::new() };
        let (mut stretch, mut pair_of) = (Stretch::default(), vec![None; tokens.items.len()]);
        let mut gone_until = 0;
        for (at, (&token, partner)) in tokens.list.iter().zip(partners).enumerate() {
            match token {
                _ if at < gone_until && partner.is_none() => {}
                Token::Char(c) => stretch.text.push(c),
                Token::Open(index) if partner.is_some() => {
                    pair_of[index as usize] = Some(side.paired.len());
                    side.paired.push(tokens.item(index));
                    side.stretches.push(std::mem::take(&mut stretch));
                }
                Token::Open(index) => {
                    stretch.has_unpaired = true;
                    let item = tokens.item(index);
                    let is_gone = kept_before[at] == kept_before[item.tokens.end];
                    gone_until = if is_gone { item.tokens.end } else { gone_until };
                    side.unpaired.push((item, is_gone.then(|| content_hash(tokens, item))));
                }
                Token::Close(index) => {
                    let (end, pair) = (stretch.text.len(), pair_of[index as usize]);
                    stretch.ends.extend(pair.map(|pair| (end, pair)));
                    stretch.has_unpaired |= pair.is_none();
                }
            }
        }
        side.stretches.push(stretch);
        side
    }
}

/// Knows an item again after a move: by its name and its words, or if it has none, by all of it.
fn content_hash(tokens: &Tokens<'_>, item: &Item<'_>) -> u64 {
    let is_letter = |&at: &usize| matches!(tokens.list[at], Token::Char(c) if c.is_alphanumeric());
    let mut letters = item.tokens.clone().filter(is_letter).peekable();
    let seed = if letters.peek().is_some() { item.name_hash } else { item.hash };
    letters.fold(seed, |hash, at| hash.wrapping_mul(31).wrapping_add(tokens.key(at)))
}

#[derive(Default)]
struct Found<'a> {
    causes: BTreeSet<Cause>,
    /// The names of elements and attributes that one side lacks somewhere.
    lone: BTreeSet<(Direction, Subject, &'a str)>,
    /// The names in each family that both sides have somewhere.
    kept: AHashSet<(&'static str, &'a str)>,
}

impl<'a> Found<'a> {
    fn compare_stretches(&mut self, old: &Stretch, new: &Stretch) {
        if (&old.text, &old.ends) == (&new.text, &new.ends) {
            return;
        }
        let mut causes = BTreeSet::new();
        if old.ends.iter().map(|end| end.1).eq(new.ends.iter().map(|end| end.1)) {
            old.pieces()
                .zip(new.pieces())
                .for_each(|(old, new)| strings::compare_texts(old, new, &mut causes));
            let [before, after] =
                [old, new].map(|side| side.text.chars().filter(|c| !c.is_ascii_whitespace()));
            if causes.iter().any(|cause| *cause != Cause::WhiteSpace) && before.eq(after) {
                // The same text has only crossed an end tag.
                causes = [Cause::Structure].into();
            }
        } else {
            causes.insert(Cause::Structure);
            strings::compare_texts(&old.text, &new.text, &mut causes);
        }
        // An element that comes or goes often does so with the white space around it.
        if old.has_unpaired || new.has_unpaired {
            causes.remove(&Cause::WhiteSpace);
        }
        self.causes.extend(causes);
    }

    fn compare_items(&mut self, old: &Item<'a>, new: &Item<'a>) {
        if old.name != new.name {
            // Another kind of element has other attributes, which are no causes of their own.
            self.causes.insert(Cause::Renamed(old.name.into(), new.name.into()));
            return;
        }
        self.keep(Subject::Element, old.name);
        if old.hash == new.hash {
            return old.node.attributes().for_each(|own| self.keep(Subject::Attribute, own.name()));
        }
        if old.code != new.code {
            self.causes.insert(Cause::code(old.name));
        }
        let [before, after] = [old.node, new.node].map(|node| {
            let pairs = node.attributes().map(|own| (own.name(), own.value().unwrap_or_default()));
            pairs.collect::<AHashMap<_, _>>()
        });
        for (&name, value) in &before {
            match after.get(name) {
                Some(other) => {
                    self.keep(Subject::Attribute, name);
                    strings::compare_values(name, value, other, &mut self.causes);
                }
                None => self.lone.extend([(Direction::Dropped, Subject::Attribute, name)]),
            }
        }
        let added = after.keys().filter(|name| !before.contains_key(*name));
        self.lone.extend(added.map(|&name| (Direction::Added, Subject::Attribute, name)));
        let [old_order, new_order] = [old.node, new.node].map(|node| {
            let names = node.attributes().map(|own| own.name());
            names.filter(|name| before.contains_key(name) && after.contains_key(name))
        });
        if !old_order.eq(new_order) {
            self.causes.insert(Cause::AttributeOrder);
        }
    }

    fn keep(&mut self, subject: Subject, name: &'a str) {
        self.kept.extend(subject.family_of(name).map(|family| (family, name)));
    }

    /// Joins the causes that are better told as one.
    fn finish(self) -> BTreeSet<Cause> {
        let Found { mut causes, lone, kept } = self;
        // Where one element goes just as another comes, that only looks like a new name.
        causes.retain(|cause| {
            let is_lone = |direction, name: &str| lone.contains(&(direction, Subject::Element, name));
            !matches!(cause, Cause::Renamed(old, new) if is_lone(Direction::Dropped, old) && is_lone(Direction::Added, new))
        });
        let mut families: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for (direction, subject, name) in lone {
            families.entry((direction, subject, subject.family_of(name))).or_default().push(name);
        }
        for ((direction, subject, family), names) in families {
            // A transform that drops most `data-*` attributes, or many, has one rule for them all.
            let others = kept
                .iter()
                .filter(|&&(own, name)| Some(own) == family && names.binary_search(&name).is_err());
            let family = family.filter(|_| names.len() > others.count().min(MAX_NAMED_IN_FAMILY));
            let named =
                |name: &str, family| Cause::Lone { direction, subject, name: name.into(), family };
            match family {
                Some(family) if names.len() > 1 => causes.extend([named(family, None)]),
                _ => causes.extend(names.into_iter().map(|name| named(name, family))),
            }
        }
        // So many different replacements come from a rule that computes them.
        let is_replacement = |cause: &Cause| matches!(cause, Cause::Replacement(_));
        if causes.iter().filter(|cause| is_replacement(cause)).count() > MAX_REPLACEMENTS {
            causes.retain(|cause| !is_replacement(cause));
            causes.insert(Cause::WordsReplaced);
        }
        if causes.is_empty() {
            causes.insert(Cause::Other);
        }
        causes
    }
}

impl Stretch {
    /// The text, cut wherever an element ends.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        let cuts = self.ends.iter().map(|end| end.0).chain([self.text.len()]);
        cuts.scan(0, |from, to| Some(&self.text[std::mem::replace(from, to)..to]))
    }
}
