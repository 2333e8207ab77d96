//! Naming the causes of all differences between two outputs, from the pairs that `align` finds.
//!
//! A cause says what changed and leaves out where, so that one rule of a transform is one cause on
//! every page. What an element takes with it when it goes is no cause of its own. But whatever
//! differs is spelled in some [change](super::change), so that accepting those accepts nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::align::align;
use super::cause::{Cause, Direction, Subject};
use super::change::{NOTHING, escape, manner_of, quote, value_edits};
use super::sides::{Side, Stretch, Unpaired};
use super::strings::{self, MAX_REPLACEMENTS};
use super::surroundings::{ends_line, owner, predecessor, surroundings, wrapped};
use super::tokens::{Item, Tokens};
use super::{NEW, OLD};
use crate::diff::start_tag;
use crate::syntax::common_ends;
use crate::tree::Node;
use crate::tree::sequence::Ranges;

/// How many names of one family may be causes of their own on a page, if still more are kept.
const MAX_NAMED_IN_FAMILY: usize = 4;

/// The first place in which a page shows a change.
#[derive(Clone)]
pub(super) struct Sighting<'a> {
    pub(super) side: usize,
    pub(super) node: &'a Node,
    /// In a text, the first word that changed.
    pub(super) word: String,
    pub(super) manner: String,
}

/// For each cause, the line of each of its changes.
pub(super) type Causes<'a> = BTreeMap<Cause, BTreeMap<String, Sighting<'a>>>;

/// Why two trees differ. The `unstable` words of their texts may be others in the next run.
pub(super) fn causes<'a>(roots: [&'a Node; 2], unstable: &BTreeSet<String>) -> Causes<'a> {
    let tokens = roots.map(Tokens::of);
    let partners = align(&tokens);
    let [old, new] = [OLD, NEW].map(|side| Side::new(&tokens[side], &partners[side]));
    let gone = [&old, &new].map(|side| {
        let unpaired = side.stretches.iter().flat_map(|stretch| &stretch.unpaired);
        unpaired.filter_map(|lone| lone.content).collect()
    });
    let mut found =
        Found { tokens: &tokens, unstable, gone, causes: Causes::new(), kept: AHashSet::new() };
    old.stretches.iter().zip(&new.stretches).for_each(|pair| found.compare_stretches(pair.into()));
    old.paired.iter().zip(&new.paired).for_each(|(&old, &new)| found.compare_items([old, new]));
    found.finish()
}

struct Found<'t, 'a> {
    tokens: &'t [Tokens<'a>; 2],
    unstable: &'t BTreeSet<String>,
    /// For each side, the content of the items that have no partner.
    gone: [AHashSet<u64>; 2],
    causes: Causes<'a>,
    /// The names in each family that both sides have somewhere.
    kept: AHashSet<(&'static str, &'a str)>,
}

fn lone(side: usize, subject: Subject, name: &str) -> Cause {
    let direction = [Direction::Dropped, Direction::Added][side];
    Cause::Lone { direction, subject, name: name.into(), family: None }
}

/// `own -> other` for the old side, and `other -> own` for the new.
fn arrow(side: usize, own: &str, other: &str) -> String {
    if side == OLD { format!("{own} -> {other}") } else { format!("{other} -> {own}") }
}

impl<'a> Found<'_, 'a> {
    fn note(&mut self, cause: Cause, line: String, sighting: Sighting<'a>) {
        self.causes.entry(cause).or_default().entry(line).or_insert(sighting);
    }

    fn note_at(&mut self, cause: Cause, line: String, side: usize, node: &'a Node) {
        self.note(cause, line, Sighting { side, node, word: String::new(), manner: String::new() });
    }

    fn cause_of(&self, side: usize, unpaired: &Unpaired) -> Cause {
        match unpaired.content.is_some_and(|content| self.gone[1 - side].contains(&content)) {
            true => Cause::Structure,
            false => lone(side, Subject::Element, self.tokens[side].item(unpaired.item).name),
        }
    }

    fn compare_stretches(&mut self, stretches: [&Stretch; 2]) {
        let changes = self.compare_texts(stretches);
        // What comes in place of what goes belongs to the same change, so that accepting a swap does
        // not accept a loss.
        let tokens = self.tokens;
        let markups = [OLD, NEW].map(|side| {
            let markup =
                |lone: &Unpaired| lone.content.map(|_| tokens[side].item(lone.item).node.to_html());
            Vec::from_iter(stretches[side].unpaired.iter().map(markup))
        });
        let mut whole: [BTreeMap<usize, String>; 2] = Default::default();
        for side in [OLD, NEW] {
            for (unpaired, markup) in stretches[side].unpaired.iter().zip(&markups[side]) {
                whole[side].entry(unpaired.piece).or_default().extend(markup.as_deref());
            }
        }
        let quoted = |pieces: BTreeMap<usize, String>| {
            let filled = pieces.into_iter().filter(|(_, text)| !text.is_empty());
            BTreeMap::from_iter(filled.map(|(piece, text)| (piece, quote(&text))))
        };
        for side in [OLD, NEW].into_iter().filter(|&side| !markups[side].is_empty()) {
            let other = stretches[1 - side];
            let [trimmed, spaced] = [true, false].map(|trims| {
                let mut instead = whole[1 - side].clone();
                for range in changes.iter().map(|(_, ranges)| ranges[1 - side].clone()) {
                    let text = &other.text[range.clone()];
                    *instead.entry(other.piece_at(range.start)).or_default() +=
                        if trims { text.trim_ascii() } else { text };
                }
                quoted(instead)
            });
            let mut lines = AHashSet::new();
            for (unpaired, markup) in stretches[side].unpaired.iter().zip(&markups[side]) {
                let (item, cause) =
                    (tokens[side].item(unpaired.item), self.cause_of(side, unpaired));
                // For an element that holds only white space, it counts whether that stays.
                let text = item.node.children().first().and_then(Node::as_text);
                let is_space = text.is_some_and(|text| text.trim_ascii().is_empty());
                let instead = if is_space { &spaced } else { &trimmed }.get(&unpaired.piece);
                let mut what = match markup {
                    Some(markup) if cause == Cause::Structure => {
                        format!("{} moves {}", quote(markup), ["away", "here"][side])
                    }
                    Some(markup) => {
                        arrow(side, &quote(markup), instead.map_or(NOTHING, String::as_str))
                    }
                    None => {
                        let tags = arrow(side, &quote(&(start_tag(item.node) + "…")), "`…`");
                        tags + &wrapped(&tokens[side], item, self.unstable)
                    }
                };
                if side == NEW && markup.is_some() {
                    what += if lines.insert((item.parent, what.clone())) { "" } else { " again" };
                    what += &predecessor(&tokens[side], item);
                }
                let line = format!("{}: {what}", tokens[side].kind(item.parent));
                self.note_at(cause, line, side, item.node);
            }
        }

        let added = quoted(std::mem::take(&mut whole[NEW]));
        for (mut cause, ranges) in changes {
            let texts = [OLD, NEW].map(|side| &stretches[side].text[ranges[side].clone()]);
            let side = if texts[NEW].is_empty() { OLD } else { NEW };
            let Some(places) = stretches[side].tokens(&ranges[side]) else { continue };
            let (node, parent) = tokens[side].text_at(places.start);
            let mut shown = texts.map(str::to_owned);
            let mut around = surroundings(&tokens[side], places.clone(), self.unstable);
            if cause == Cause::WhiteSpace {
                if texts[1 - side].is_empty() {
                    // A space between two `b` elements is not like one between two paragraphs.
                    let [before, after] =
                        [places.start.wrapping_sub(1), places.end].map(|at| tokens[side].tag(at));
                    shown = texts.map(|text| format!("{before}{text}{after}"));
                }
                // Spacing that parts the same words as before is one change, wherever it is.
                let edges = [places.start.wrapping_sub(1), places.end];
                let is_at_edge = edges.into_iter().any(|at| ends_line(&tokens[side], at));
                if (is_at_edge || !texts[1 - side].is_empty()) && !tokens[side].is_in_pre(parent) {
                    around.clear();
                }
                // An element that comes or goes often does so with the white space around it.
                let mut beside = [OLD, NEW].into_iter().filter_map(|side| {
                    let Stretch { unpaired, unpaired_end, .. } = stretches[side];
                    Some(self.cause_of(side, unpaired.first().or(unpaired_end.as_ref())?))
                });
                cause = beside.next().unwrap_or(cause);
            }
            let with = added.get(&stretches[OLD].piece_at(ranges[OLD].start));
            let with = with.filter(|_| !texts[OLD].trim_ascii().is_empty());
            let with = with.map(|markup| format!(" with {markup}")).unwrap_or_default();
            let line = format!(
                "{}: {} -> {}{with}{around}",
                tokens[side].kind(parent),
                quote(&shown[OLD]),
                quote(&shown[NEW])
            );
            let word = texts[side].split_ascii_whitespace().next().unwrap_or_default().into();
            let manner = if cause == Cause::WhiteSpace { manner_of(texts) } else { String::new() };
            self.note(cause, line, Sighting { side, node, word, manner });
        }
    }

    /// The changed words of two stretches. An end tag that stands elsewhere is noted at once.
    fn compare_texts(&mut self, stretches @ [old, new]: [&Stretch; 2]) -> Vec<(Cause, Ranges)> {
        let [old_ends, new_ends] =
            stretches.map(|own| own.ends.iter().map(|end| (end.offset, end.pair)));
        if old.text == new.text && old_ends.clone().eq(new_ends.clone()) {
            return Vec::new();
        }
        let within = |ranges: Ranges| {
            let found = strings::compare_texts(
                &old.text[ranges[OLD].clone()],
                &new.text[ranges[NEW].clone()],
            );
            let shift = |outer: &Range<usize>, own: &Range<usize>| {
                outer.start + own.start..outer.start + own.end
            };
            found.into_iter().map(move |(cause, own)| {
                (cause, [OLD, NEW].map(|side| shift(&ranges[side], &own[side])))
            })
        };
        let mut changes = Vec::new();
        if old_ends.map(|end| end.1).eq(new_ends.map(|end| end.1)) {
            changes.extend(old.pieces().zip(new.pieces()).flat_map(|pair| within(pair.into())));
            let [before, after] =
                stretches.map(|own| own.text.chars().filter(|c| !c.is_ascii_whitespace()));
            if old.ends.is_empty()
                || changes.iter().all(|(cause, _)| *cause == Cause::WhiteSpace)
                || !before.eq(after)
            {
                return changes;
            }
            // The same text has only crossed an end tag.
            changes.clear();
        } else {
            changes.extend(within(stretches.map(|own| 0..own.text.len())));
        }
        let marked = [OLD, NEW].map(|side| stretches[side].with_end_tags(&self.tokens[side]));
        let (head, tail) = common_ends(&marked[OLD], &marked[NEW]);
        // The whole of a tag is shown, though another may begin or end alike.
        let head = marked[OLD][..head]
            .rfind('<')
            .filter(|&at| !marked[OLD][at..head].contains('>'))
            .unwrap_or(head);
        let [before, after] = marked.each_ref().map(|text| {
            let rest = &text[text.len() - tail..];
            let cut = rest
                .find(['<', '>'])
                .filter(|&at| rest[at..].starts_with('>'))
                .map_or(0, |at| at + 1);
            quote(&text[head..text.len() - tail + cut])
        });
        if let Some((side, end)) =
            [NEW, OLD].into_iter().find_map(|side| Some((side, stretches[side].ends.first()?)))
        {
            let line = format!("{}: {before} -> {after}", self.tokens[side].kind(Some(end.item)));
            self.note_at(Cause::Structure, line, side, self.tokens[side].item(end.item).node);
        }
        changes
    }

    fn compare_items(&mut self, indexes: [u32; 2]) {
        let tokens = self.tokens;
        let items @ [old, new]: [&Item<'a>; 2] =
            [OLD, NEW].map(|side| tokens[side].item(indexes[side]));
        // Another kind of element has other attributes, which are no causes of their own.
        let renamed =
            (old.name != new.name).then(|| Cause::Renamed(old.name.into(), new.name.into()));
        if renamed.is_none() {
            self.keep(Subject::Element, old.name);
        }
        if old.hash == new.hash && old.node.attributes().eq(new.node.attributes()) {
            return old.node.attributes().for_each(|own| self.keep(Subject::Attribute, own.name()));
        }
        let (kind, mut found) = (tokens[OLD].kind(Some(indexes[OLD])), Vec::new());
        if let Some(cause) = &renamed {
            let [before, after] = items.map(|item| quote(&format!("<{}>", item.name)));
            found.push((cause.clone(), format!(": {before} -> {after}"), String::new()));
        }
        if old.code != new.code {
            let texts = [&*old.code, &*new.code];
            found.push((
                Cause::code(old.name),
                format!(": {}", value_edits(texts, true)),
                manner_of(texts),
            ));
        }
        let values = items.map(|item| {
            let pairs =
                item.node.attributes().map(|own| (own.name(), own.value().unwrap_or_default()));
            pairs.collect::<AHashMap<_, _>>()
        });
        for side in [OLD, NEW] {
            for (&name, &value) in &values[side] {
                let both = values.each_ref().map(|own| own.get(name).copied().unwrap_or_default());
                let whose = || owner(&tokens[OLD], old, (name, both), self.unstable);
                let whose = if values[1 - side].get(name) == Some(&value) {
                    String::new()
                } else {
                    whose()
                };
                let at = |what: String| format!("@{}: {what}{whose}", escape(name));
                match values[1 - side].get(name) {
                    None => {
                        let line = at(arrow(side, &quote(value), NOTHING));
                        found.push((lone(side, Subject::Attribute, name), line, String::new()));
                    }
                    Some(&other) if side == OLD => {
                        self.keep(Subject::Attribute, name);
                        for cause in strings::compare_values(name, value, other) {
                            found.push((
                                cause,
                                at(value_edits([value, other], false)),
                                manner_of([value, other]),
                            ));
                        }
                    }
                    Some(_) => {}
                }
            }
        }
        let [before, after] = items.map(|item| {
            let names = item.node.attributes().map(|own| own.name());
            Vec::from_iter(names.filter(|name| values.iter().all(|own| own.contains_key(name))))
                .join(" ")
        });
        if before != after {
            let line = format!(": order {} -> {}", quote(&before), quote(&after));
            found.push((Cause::AttributeOrder, line, String::new()));
        }
        for (cause, rest, manner) in found {
            let sighting = Sighting { side: NEW, node: new.node, word: String::new(), manner };
            self.note(renamed.clone().unwrap_or(cause), format!("{kind}{rest}"), sighting);
        }
    }

    fn keep(&mut self, subject: Subject, name: &'a str) {
        self.kept.extend(subject.family_of(name).map(|family| (family, name)));
    }

    /// Joins the causes that are better told as one.
    fn finish(self) -> Causes<'a> {
        let Found { causes, kept, .. } = self;
        let mut families: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for cause in causes.keys() {
            if let &Cause::Lone { direction, subject, ref name, .. } = cause {
                families
                    .entry((direction, subject, subject.family_of(name)))
                    .or_default()
                    .push(name);
            }
        }
        // A transform that drops most `data-*` attributes, or many, has one rule for them all.
        families.retain(|&(_, _, family), names| {
            let others = kept
                .iter()
                .filter(|&&(own, name)| Some(own) == family && names.binary_search(&name).is_err());
            family.is_some() && names.len() > others.count().min(MAX_NAMED_IN_FAMILY)
        });
        let replacements =
            causes.keys().filter(|cause| matches!(cause, Cause::Replacement(_))).count();
        let widen = |cause: Cause| match cause {
            Cause::Lone { direction, subject, name, .. } => {
                let family = subject.family_of(&name);
                let (name, family) = match (families.get(&(direction, subject, family)), family) {
                    (Some(names), Some(family)) if names.len() > 1 => (family.into(), None),
                    (names, family) => (name, names.and(family)),
                };
                Cause::Lone { direction, subject, name, family }
            }
            // So many different replacements come from a rule that computes them.
            Cause::Replacement(_) if replacements > MAX_REPLACEMENTS => Cause::WordsReplaced,
            cause => cause,
        };
        let told_as = |cause: &Cause| match cause {
            // Where one element goes just as another comes, that only looks like a new name.
            Cause::Renamed(old, new)
                if [(OLD, old), (NEW, new)].iter().all(|&(side, name)| {
                    causes.contains_key(&lone(side, Subject::Element, name))
                }) =>
            {
                widen(lone(OLD, Subject::Element, old))
            }
            cause => widen(cause.clone()),
        };
        let told = Vec::from_iter(causes.keys().map(told_as));
        let mut joined = Causes::new();
        for (cause, changes) in told.into_iter().zip(causes.into_values()) {
            joined.entry(cause).or_default().extend(changes);
        }
        joined
    }
}
