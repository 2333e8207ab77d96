//! Steps that were committed as fresh parses, and so do not say where they made their change.

use coppice_html::history::VersionId;
use coppice_html::merge::MergeError;
use coppice_html::{History, Html};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::history::{text, type_in};
use crate::support::seeded;

fn history_of(sources: &[&str]) -> History {
    let mut history = History::new(Html::parse(sources[0]));
    sources[1..].iter().for_each(|source| _ = history.commit(Html::parse(source)));
    history
}

fn without_first_step(sources: &[&str]) -> Result<String, MergeError> {
    let mut history = history_of(sources);
    history.revert(VersionId(1)).map(|_| text(&history))
}

#[test]
fn a_step_that_could_have_been_made_in_two_places_is_not_guessed() {
    for sources in [
        &["<p></p>", "<p><</p>", "<p><;</p>"][..],
        &["<p>tea", "<p>ttea", "<p>totea", "<p>toptea"],
        &["<p>", "<p>a", "<p>aa", "<p>aba"],
        &["<p>", "<p>a", "<p>aa", "<p>a"],
        &["<p>aaa", "<p>aa", "<p>axa"],
        &["<p>a b c", "<p>a b x b c", "<p>a b! x b c"],
    ] {
        let mut history = history_of(sources);
        let error = history.revert(VersionId(1)).unwrap_err();
        assert!(matches!(error, MergeError::Unplaced(1)), "{sources:?}: {error}");
        assert_eq!(history.version_count(), sources.len());
    }
}

#[test]
fn the_same_keys_are_taken_back_if_they_were_spliced() {
    let mut history = History::new(Html::parse("<p></p>"));
    let first = type_in(&mut history, 3..3, "<");
    type_in(&mut history, 4..4, ";");
    history.revert(first).unwrap();
    assert_eq!(text(&history), "<p>;</p>");
}

#[test]
fn a_doubt_that_makes_no_difference_refuses_nothing() {
    for (sources, wanted) in [
        (&["<p>he", "<p>hel", "<p>hell", "<p>hello"][..], "<p>helo"),
        (&["<p>", "<p>One. ", "<p>One. Two. ", "<p>One. Two. Three."], "<p>Two. Three."),
        (&["<p>", "<p>I like tea. ", "<p>I like tea. You like tea. "], "<p>You like tea. "),
        (&["<p>è", "<p>éè", "<p>éèx"], "<p>èx"),
    ] {
        assert_eq!(without_first_step(sources).unwrap(), wanted);
    }
}

#[test]
fn a_new_element_is_not_mistaken_for_the_halves_of_two() {
    let [a, b, changed] = ["<li><i>a</i></li>", "<li><i>b</i></li>", "<li id=x><i>a</i></li>"];
    let sources =
        [format!("<ul>{a}</ul>"), format!("<ul>{b}{a}</ul>"), format!("<ul>{b}{changed}</ul>")];
    let sources = sources.each_ref().map(String::as_str);
    assert_eq!(without_first_step(&sources).unwrap(), format!("<ul>{changed}</ul>"));

    let blame = history_of(&sources).blame(VersionId(1)).unwrap();
    assert_eq!((&sources[1][blame[1].0.bytes()], blame[1].1), (b, VersionId(1)));
    let blame = history_of(&["<p></p>", "<p><</p>"]).blame(VersionId(1)).unwrap();
    assert_eq!(blame[1].0.bytes(), 3..4);
}

#[test]
fn a_key_that_is_taken_back_is_the_one_that_was_typed() {
    const KEYS: [char; 12] = ['a', 'a', 'b', 't', 'e', ' ', ' ', '<', '>', '/', ';', 'é'];
    let runs = (prop::collection::vec((0..KEYS.len() + 2, 0..40usize), 2..8), 0..8usize);
    let (mut runner, mut tried, mut refused) = (TestRunner::new(seeded(1)), 0, 0);
    for _ in 0..2000 {
        let (keys, chosen) = runs.new_tree(&mut runner).unwrap().current();
        // Each character, with the step that typed it.
        let mut model = Vec::from_iter("<p>tea</p>".chars().map(|own| (own, VersionId(0))));
        let spelled = |model: &[(char, VersionId)]| String::from_iter(model.iter().map(|it| it.0));
        let (mut history, mut caret) = (History::new(Html::parse(spelled(&model))), 3);
        let mut typed = Vec::new();
        for (step, (key, place)) in (1..).map(VersionId).zip(keys) {
            caret = if place < 12 { 3 + place % (model.len() - 6) } else { caret };
            match KEYS.get(key) {
                None if caret > 3 => caret -= model.drain(caret - 1..caret).count(),
                key => {
                    model.insert(caret, (*key.unwrap_or(&'x'), step));
                    typed.push(step);
                    caret += 1;
                }
            }
            assert_eq!(history.commit(Html::parse(spelled(&model))), step);
        }
        let Some(&step) = typed.get(chosen % typed.len().max(1)) else { continue };
        let before = spelled(&model);
        model.retain(|it| it.1 != step);
        tried += 1;
        match history.revert(step) {
            Ok(_) => assert_eq!(text(&history), spelled(&model), "{step:?} of {before:?}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused * 6 < tried, "{refused} of {tried} were refused");
}

#[test]
fn letters_that_two_words_share_by_chance_are_not_the_same_letters() {
    let sources = ["<p>I like dogs</p>", "<p>I like cats dogs</p>", "<p>I like cows hens</p>"];
    assert_eq!(without_first_step(&sources).unwrap(), sources[2]);

    let mut history = history_of(&["<p>Buy red apples", "<p>Buy apples"]);
    let plain = history.current_id();
    history.undo();
    history.commit(Html::parse("<p>Buy big red sliced apples"));
    history.merge(plain).unwrap();
    assert_eq!(text(&history), "<p>Buy big sliced apples");
}

#[test]
fn later_words_are_not_run_together_for_the_space_between_them() {
    let sources = ["<p>", "<p> with", "<p> three with", "<p> three old elms with"];
    assert_eq!(without_first_step(&sources).unwrap().trim_end(), "<p> three old elms");
}
