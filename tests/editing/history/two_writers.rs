//! Two copies that type, exchange, merge and take back, against a model that has only letters.
//!
//! The model keeps every letter that was ever typed, in one order. A version is a set of them, and
//! a merge or a take-back is arithmetic on sets.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use coppice_html::history::VersionId;
use coppice_html::merge::MergeError;
use coppice_html::{History, Html};
use proptest::prelude::*;

use crate::history::{text, type_in};
use crate::support::refusals::{Outcome, property};

const PAGE: &str = "<p>tea and cake in the sun</p>\n<p>no rain and no snow</p>\n<p>a b a b</p>";
/// They repeat each other and the page, so that comparing texts cannot tell which was typed when.
const WORDS: [&str; 8] = [" no", "no ", " a", "and ", " tea now", "s", " ", "No. "];

type Letters = BTreeSet<usize>;

#[derive(Default)]
struct Model {
    /// Each letter and its writer, by its number.
    letters: Vec<(char, VersionId)>,
    order: Vec<usize>,
    versions: BTreeMap<VersionId, (Letters, Vec<VersionId>)>,
}

impl Model {
    fn list(&self, letters: &Letters) -> Vec<usize> {
        self.order.iter().copied().filter(|letter| letters.contains(letter)).collect()
    }

    fn spelled(&self, letters: &Letters) -> Vec<(char, VersionId)> {
        self.list(letters).into_iter().map(|letter| self.letters[letter]).collect()
    }

    fn type_in(&mut self, parent: Option<VersionId>, id: VersionId, at: [usize; 2], new: &str) {
        let mut letters = parent.map(|id| self.versions[&id].0.clone()).unwrap_or_default();
        let list = self.list(&letters);
        letters.retain(|letter| !list[at[0]..at[1]].contains(letter));
        let place = list[..at[0]].last().and_then(|it| self.order.iter().position(|own| own == it));
        let (place, added) = (place.map_or(0, |at| at + 1), self.letters.len()..);
        self.letters.extend(new.chars().map(|letter| (letter, id)));
        self.order.splice(place..place, added.clone().take(new.len()));
        letters.extend(added.take(new.len()));
        self.versions.insert(id, (letters, parent.into_iter().collect()));
    }

    fn ancestors(&self, id: VersionId) -> BTreeSet<VersionId> {
        let mut found = BTreeSet::from([id]);
        for (id, (_, parents)) in self.versions.iter().rev() {
            if found.contains(id) {
                found.extend(parents);
            }
        }
        found
    }

    /// A version with all that `ours` and `theirs` both descend from. If no step is that, it is made.
    fn base(&mut self, ours: &[VersionId], theirs: VersionId) -> VersionId {
        let reached: BTreeSet<_> = ours.iter().flat_map(|&id| self.ancestors(id)).collect();
        let (mut common, mut latest) = (&reached & &self.ancestors(theirs), Vec::new());
        while let Some(&id) = common.last() {
            common = &common - &self.ancestors(id);
            latest.push(id);
        }
        let mut joined = latest[0];
        for done in 1..latest.len() {
            let base = self.base(&latest[..done], latest[done]);
            let letters = self.carried([base, latest[done], joined]).0;
            joined = VersionId(u64::MAX - self.versions.len() as u64);
            self.versions.insert(joined, (letters, Vec::new()));
        }
        joined
    }

    /// `onto` after what leads from `from` to `to`, and whether the order of that is certain. It is
    /// not if two letters now touch that no side has together.
    fn carried(&self, ids: [VersionId; 3]) -> (Letters, bool) {
        let [from, to, onto] = ids.map(|id| &self.versions[&id].0);
        let letters = &(&(to & onto) | &(to - from)) | &(onto - from);
        let are_known = |pair: &[usize]| {
            [to, onto].iter().any(|side| pair.iter().all(|letter| side.contains(letter)))
        };
        let is_certain = self.list(&letters).windows(2).all(are_known);
        (letters, is_certain)
    }

    /// Whether both sides changed one stretch of a few letters. A merge may then take that for one
    /// change, as when each mends `leter` by a `t` on another side of the first.
    fn are_near(&self, ids: [VersionId; 3]) -> bool {
        let [base, theirs, ours] = ids.map(|id| &self.versions[&id].0);
        let all = self.list(&(&(base | theirs) | ours));
        let changes = |side: &Letters, near: &[usize]| {
            near.iter().any(|letter| base.contains(letter) != side.contains(letter))
        };
        all.windows(5).any(|near| changes(ours, near) && changes(theirs, near))
    }
}

/// Each letter of a version, with the step that `blame` gives for it.
fn blamed(history: &History, id: VersionId) -> Vec<(char, VersionId)> {
    let source = history.get(id).unwrap().to_source().unwrap();
    let stretches = history.blame(id).unwrap().into_iter();
    stretches
        .flat_map(|(span, step)| source[span.bytes()].chars().map(move |it| (it, step)))
        .collect()
}

fn spelling(letters: &[(char, VersionId)]) -> String {
    letters.iter().map(|&(letter, _)| letter).collect()
}

/// A range of up to `len` letters of the words in `source`.
fn among_words(source: &str, n: usize, len: usize) -> [usize; 2] {
    let is_in_words = |&at: &usize| {
        source[..at].rfind("<p>").is_some_and(|start| !source[start + 3..at].contains('<'))
    };
    let places: Vec<usize> = (0..source.len()).filter(is_in_words).collect();
    let start = places[n % places.len()];
    [start, start + len.min(source[start..].find('<').unwrap())]
}

/// Runs `actions`. Only the last merge or take-back counts as done or refused.
fn run(actions: Vec<(usize, usize, usize, usize)>) -> Result<Outcome, TestCaseError> {
    let first = History::new(Html::parse(PAGE));
    let mut copies = [History::from_bytes(&first.to_bytes().unwrap()).unwrap(), first];
    let (mut model, mut outcome, mut log) = (Model::default(), Outcome::Idle, String::new());
    model.type_in(None, VersionId(0), [0, 0], PAGE);
    // For each copy, the messages for it in the order written, and a copy that has had them all.
    let mut posts = copies.each_ref().map(|copy| (Vec::<Vec<u8>>::new(), copy.clone()));
    for (who, action, n, m) in actions {
        let own = &mut copies[who];
        let current = own.current_id();
        let (three, result) = match action {
            0..6 => {
                let (len, new) = match action {
                    0..3 => (0, WORDS[m % WORDS.len()]),
                    3 | 4 => (1 + m % 6, ""),
                    _ => (1 + m % 3, WORDS[m % WORDS.len()]),
                };
                let at = among_words(&text(own), n, len);
                let id = type_in(own, at[0]..at[1], new);
                model.type_in(Some(current), id, at, new);
                log += &format!("{who} typed {id}: {:?}\n", text(own));
                (None, Ok(id))
            }
            6 => {
                *own = History::from_bytes(&own.to_bytes().unwrap()).unwrap();
                continue;
            }
            7..10 => {
                let messages = &posts[who].0;
                let order =
                    (0..messages.len()).rev().chain(n % (messages.len() + 1)..messages.len());
                order.for_each(|at| drop(own.receive(&messages[at]).unwrap()));
                let Some(&other) = own.heads().iter().rfind(|&&head| head != current) else {
                    continue;
                };
                let base = model.base(&[current], other);
                (Some([base, other, current]), own.merge(other))
            }
            _ => {
                let steps = Vec::from_iter(model.ancestors(current).into_iter().skip(1));
                let Some(&step) = steps.get(n % steps.len().max(1)) else { continue };
                (Some([step, model.versions[&step].1[0], current]), own.revert(step))
            }
        };
        if let Some(three) = three {
            log += &format!(
                "{who} carried {three:?}: {:?}\n",
                result.as_ref().map(|id| (id, text(own))).ok()
            );
            let Ok(id) = result else {
                prop_assert!(matches!(result, Err(MergeError::Conflicts(_))));
                prop_assert_eq!(own.current_id(), current);
                outcome = Outcome::Refused;
                continue;
            };
            let (letters, is_certain) = model.carried(three);
            let (expected, actual) = (model.spelled(&letters), blamed(own, id));
            let is_near = action < 10 && model.are_near(three);
            if actual != expected && (is_near || !is_certain) {
                // In a take-back only the order is open. Where both sides of a merge changed one
                // phrase, each may keep its own spacing, but no letter may be made up.
                let [from, theirs, ours] = three.map(|id| &model.versions[&id].0);
                let mut left = model.spelled(&if is_near { ours | theirs } else { letters });
                for (letter, _) in actual.iter().filter(|(letter, _)| *letter != ' ' || !is_near) {
                    let at = left.iter().position(|(own, _)| own == letter);
                    prop_assert!(at.map(|at| left.swap_remove(at)).is_some(), "{log}");
                }
                // Words that were typed again where they stood do not come back a second time.
                let retyped = spelling(&model.spelled(&(ours - from)));
                let is_retyped = |&(letter, _): &(char, _)| retyped.contains(letter);
                let may_lack = model.are_near(three) && left.iter().all(is_retyped);
                prop_assert!(action < 10 || left.is_empty() || may_lack, "{log}");
                return Ok(outcome);
            }
            prop_assert!(spelling(&actual) == spelling(&expected), "{log}{}", spelling(&expected));
            outcome = Outcome::Done;
            // A side that only typed letters over the same ones has no change to merge.
            let [base, theirs, ours] =
                three.map(|id| spelling(&model.spelled(&model.versions[&id].0)));
            if action < 10 && actual != expected && (base == ours || base == theirs) {
                return Ok(outcome);
            }
            if id != current {
                let parents = [Some(current), (action < 10).then_some(three[1])];
                model.versions.insert(id, (letters, parents.into_iter().flatten().collect()));
            }
        }
        let id = own.current_id();
        let (actual, expected) = (blamed(own, id), model.spelled(&model.versions[&id].0));
        prop_assert_eq!(
            zip(0.., zip(&actual, &expected)).find(|(_, (a, b))| a != b),
            None,
            "{}",
            log
        );
        prop_assert_eq!(actual.len(), expected.len());
        let (messages, relay) = &mut posts[1 - who];
        messages.push(own.steps_missing_from(&relay.summary()).unwrap());
        relay.receive(messages.last().unwrap()).unwrap();
        prop_assert!(blamed(relay, id) == actual, "{log}");
    }
    Ok(outcome)
}

#[test]
fn merges_take_backs_and_blame_agree_with_a_model_of_letters() {
    let action = (0..2usize, 0..13usize, 0..1000usize, 0..1000usize);
    property(300, prop::collection::vec(action, 4..24), 30, run);
}

#[test]
fn copies_that_all_merge_in_every_round_keep_each_change() {
    for count in [2, 3] {
        let mut words = vec!["ash".to_owned(), "elm".into(), "oak".into()];
        let page =
            |words: &[String]| String::from_iter(words.iter().map(|it| format!("<p>{it}</p>")));
        let first = History::new(Html::parse(page(&words)));
        let mut copies = vec![first; count];
        for round in 0..24 {
            // Each copy adds to its own paragraph, and in the next round takes that out or replaces it.
            for (own, copy) in copies.iter_mut().enumerate() {
                let start = text(copy).match_indices("<p>").nth(own).unwrap().0 + "<p>ash".len();
                let new = [" tree", "", " wood", " bark"][(round + own) % 4];
                type_in(copy, start..start + words[own].len() - 3, new);
                words[own].replace_range(3.., new);
            }
            let tips = Vec::from_iter(copies.iter().map(History::current_id));
            for [to, from] in (0..count).flat_map(|to| (0..count).map(move |from| [to, from])) {
                let summary = copies[to].summary();
                let steps = copies[from].steps_missing_from(&summary).unwrap();
                copies[to].receive(&steps).unwrap();
            }
            for copy in &mut copies {
                tips.iter().for_each(|&tip| _ = copy.merge(tip).unwrap());
                assert_eq!(text(copy), page(&words), "round {round} of {count} copies");
            }
        }
    }
}

#[test]
fn a_conflict_that_two_copies_settled_differently_is_a_conflict_again() {
    use coppice_html::merge::Choice;

    let mut history = History::new(Html::parse("<p>ash</p><p>a</p>"));
    let start = history.current_id();
    let [elm, oak] = ["elm</p><p>a b", "oak</p><p>c a"].map(|new| {
        history.jump(start).unwrap();
        type_in(&mut history, 3..14, new)
    });
    let [one, _] = [[elm, oak], [oak, elm]].map(|[ours, theirs]| {
        history.jump(ours).unwrap();
        history.merge_with(theirs, |_| Choice::Ours).unwrap()
    });
    assert!(matches!(history.merge(one), Err(MergeError::Conflicts(_))));
    history.merge_with(one, |_| Choice::Theirs).unwrap();
    assert_eq!(text(&history), "<p>elm</p><p>c a b</p>");
}
