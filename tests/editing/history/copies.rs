//! Copies of a history that give each other steps, and commits that come late.

use coppice_html::history::{HistoryError, VersionId};
use coppice_html::merge::MergeError;
use coppice_html::{Edit, History, Html, SanitizeOptions};
use proptest::prelude::*;

use crate::history::appending::store;
use crate::history::{retype, text, type_in};
use crate::support::{PARSERS, seeded};

fn copy(history: &History) -> History {
    History::from_bytes(&history.to_bytes().unwrap()).unwrap()
}

fn pull(to: &mut History, from: &mut History) -> Result<Vec<VersionId>, HistoryError> {
    to.receive(&from.steps_missing_from(&to.summary())?)
}

/// All that two histories with the same steps agree on.
fn contents(history: &History) -> Vec<String> {
    let one = |id| {
        let links = (history.parent(id), history.second_parent(id), history.label(id));
        format!("{id} {links:?} {:?} {:?}", history.get(id).unwrap().to_source(), history.blame(id))
    };
    history.ids().map(one).collect()
}

#[test]
fn two_copies_come_to_the_same_page() {
    for parse in PARSERS {
        let mut here = History::new(parse("<p>one</p><p>two</p>"));
        let mut there = copy(&here);
        for round in 0..4 {
            let end = text(&there).len() - 4;
            let ids = [type_in(&mut here, 3..3, "a"), type_in(&mut there, end..end, "b")];
            assert_eq!(pull(&mut here, &mut there).unwrap().last(), Some(&ids[1]), "{round}");
            assert_eq!(here.heads().len(), 2);
            let both = here.merge(ids[1]).unwrap();
            pull(&mut there, &mut here).unwrap();
            assert_eq!(there.heads(), [both]);
            there.jump(both);
        }
        assert_eq!(text(&there), "<p>aaaaone</p><p>twobbbb</p>");
        assert_eq!(contents(&here), contents(&there));
    }
}

#[test]
fn a_key_in_a_long_page_is_given_in_under_a_hundred_bytes() {
    let mut here = History::new(Html::parse_standard("<p>Some words.</p>".repeat(2000)).unwrap());
    let there = copy(&here);
    type_in(&mut here, 5..5, "k");
    assert!(here.steps_missing_from(&there.summary()).unwrap().len() < 100);
}

#[test]
fn trees_and_other_syntaxes_are_given_too() {
    let mut here =
        History::new(Html::parse_standard("<TABLE><TR><TD onclick=a>b</TABLE>").unwrap());
    let mut there = copy(&here);
    here.commit(here.current().rewrite("tr", |_| Edit::set_text("b")).unwrap());
    here.undo();
    here.commit(here.current().sanitize(&SanitizeOptions::default()));
    type_in(&mut here, 0..0, "x");
    here.commit(Html::parse_with("<p>{{ a }}", coppice_html::Syntax::Jinja));
    assert_eq!(pull(&mut there, &mut here).unwrap().len(), 4);
    assert!(here.ids().all(|id| here.get(id) == there.get(id)));
}

#[test]
fn a_copy_made_in_a_run_of_typing_gets_the_rest_of_it() {
    let mut here = History::new(Html::parse("<p>"));
    let mut type_key = |at, key| {
        here.commit_merging("Typing", here.current().splice_source(at..at, key).unwrap());
        copy(&here)
    };
    let (mut there, mut busy) = (type_key(3, "a"), type_key(4, "b"));
    type_key(5, "c");
    assert_eq!(pull(&mut here, &mut there).unwrap(), []);
    pull(&mut there, &mut here).unwrap();
    assert_eq!(text(&there), "<p>abc");

    type_in(&mut busy, 3..3, "x");
    assert!(matches!(pull(&mut here, &mut busy), Err(HistoryError::Diverged { .. })));
}

#[test]
fn what_is_not_from_a_copy_is_refused_and_changes_nothing() {
    let [mut here, mut other] = ["b", "c"].map(|new| {
        let mut history = History::new(Html::parse("<p>a"));
        retype(&mut history, "a", new);
        history
    });
    let before = contents(&here);
    for _ in 0..3 {
        assert!(matches!(pull(&mut here, &mut other), Err(HistoryError::Diverged { .. })));
        type_in(&mut other, 3..3, "x");
    }
    let steps = other.steps_missing_from(&here.summary()).unwrap();
    assert!((0..steps.len()).all(|len| here.receive(&steps[..len]).is_err()));
    let error = here.receive(&other.summary()).unwrap_err();
    assert_eq!(error.to_string(), "these bytes are not steps that a history gave");
    assert_eq!(contents(&here), before);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn steps_may_come_twice_and_in_any_order(
        actions in prop::collection::vec((0..3usize, 0..8usize, 0..1000usize), 1..40),
    ) {
        let first = History::new(Html::parse("<p>one</p><p>two</p>"));
        let mut copies = [copy(&first), first.clone(), first];
        let (mut late, mut relay, mut file) = (copy(&copies[0]), copy(&copies[0]), Vec::new());
        let mut messages = Vec::new();
        for (who, action, n) in actions {
            let [own, other] = copies.get_disjoint_mut([who, (who + 1 + n % 2) % 3]).unwrap();
            let (at, id) = (n % (text(own).len() + 1), own.ids().nth(n % own.version_count()).unwrap());
            match action {
                0..3 => drop(type_in(own, at..at, ["k", "<i>", " word "][action])),
                3 => drop(own.jump(id)),
                4 => drop(own.merge(*own.heads().last().unwrap())),
                5 => drop(own.revert(id)),
                _ => drop(pull(own, other).unwrap()),
            }
            let steps = own.steps_missing_from(&relay.summary()).unwrap();
            relay.receive(&steps).unwrap();
            messages.extend([(n, steps.clone()), (n * 7 % 1000, steps)]);
        }
        messages.sort();
        late.forget_save();
        for (_, steps) in messages {
            late.receive(&steps).unwrap();
            store(&late, &mut file);
        }
        prop_assert_eq!(contents(&late), contents(&relay));
        prop_assert_eq!(contents(&History::from_bytes(&file).unwrap()), contents(&relay));
        for own in &copies {
            prop_assert!(own.ids().all(|id| own.get(id) == late.get(id)));
        }
    }
}

#[test]
fn a_version_made_from_an_older_one_starts_a_branch_there() {
    for steps_between in [1, 200] {
        let mut history = History::new(Html::parse("<p>one</p><p>two</p>"));
        let fork = retype(&mut history, "one", "1");
        let slow = history.current().rewrite("p + p", |_| Edit::add_class("a")).unwrap();
        let last = (0..steps_between).map(|_| type_in(&mut history, 3..3, "k")).last().unwrap();
        let late = history.commit(slow.splice_source(0..0, "<hr>").unwrap());
        assert_eq!((history.parent(late), history.heads()), (Some(fork), vec![last, late]));

        // An old version itself is put back after the current one.
        let again = history.commit(history.get(fork).unwrap().clone());
        let next = type_in(&mut history, 3..3, "x");
        assert_eq!((history.parent(again), history.parent(next)), (Some(late), Some(again)));
    }
}

#[test]
fn versions_that_were_made_before_any_was_committed_form_one_line() {
    let mut history = History::new(Html::parse("<p>"));
    let type_key = |page: &Html| page.splice_source(3..3, "k").ok();
    let pages: Vec<Html> =
        std::iter::successors(Some(history.current().clone()), type_key).take(60).collect();
    pages.into_iter().step_by(20).skip(1).for_each(|page| _ = history.commit(page));
    assert_eq!((history.version_count(), history.heads().len()), (3, 1));
}

#[test]
fn a_version_made_from_a_freed_one_starts_a_branch_with_no_parent() {
    for (is_run, limit) in [(false, 3), (true, 2)] {
        let mut history = History::new(Html::parse("<p>one</p><p>two</p>"));
        history.set_limit(limit);
        let slow = history.current().rewrite("p + p", |_| Edit::add_class("a")).unwrap();
        let typed = (0..5).map(|_| type_in(&mut history, 3..3, "k")).last().unwrap();
        let late = if is_run { history.commit_merging("Job", slow) } else { history.commit(slow) };

        let mut history = copy(&history);
        assert_eq!((history.parent(late), history.heads()), (None, vec![typed, late]));
        assert!(matches!(history.merge(typed), Err(MergeError::NoBase)));
        assert_eq!(history.jump(typed).unwrap().to_text(), "kkkkkone\ntwo");
    }
}

#[test]
fn a_freed_version_itself_and_a_strangers_go_after_the_current_one() {
    let (first, stranger) = (Html::parse("<p>one"), History::new(Html::parse("<p>other")));
    let mut history = History::new(first);
    history.set_limit(3);
    type_in(&mut history, 3..3, "k");
    let old = history.current().clone();
    for version in [old, stranger.current().splice_source(3..3, "an").unwrap()] {
        let typed = (0..5).map(|_| type_in(&mut history, 3..3, "k")).last();
        let id = history.commit(version);
        assert_eq!(history.parent(id), typed);
    }
}
