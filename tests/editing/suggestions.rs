//! Suggestions: which changes are one item, and that any subset of them is sound.

use coppice_html::{Html, suggestions};
use proptest::prelude::*;

use crate::support::refusals::{Outcome, property};
use crate::support::{PARSERS, markup::soup};

/// Checks what each suggestion gives when it is taken alone.
#[track_caller]
fn check(old: &str, new: &str, alone: &[&str]) {
    for parse in PARSERS {
        let found = suggestions(&parse(old), &parse(new)).unwrap();
        let take = |id| found.apply([id]).unwrap().to_source().unwrap();
        assert_eq!(Vec::from_iter((0..found.list().len()).map(take)), alone);
    }
}

#[test]
fn each_change_is_one_item() {
    check("<p>a b</p>", "<p><b>a</b> <i>b</i></p>", &["<p><b>a</b> b</p>", "<p>a <i>b</i></p>"]);
    check(
        "<p>a</p><p>b</p>",
        "<h1>a</h1><h2>b</h2>",
        &["<h1>a</h1><p>b</p>", "<p>a</p><h2>b</h2>"],
    );
    check(
        "<p>one two six</p>",
        "<h1>one 2 six</h1>",
        &["<h1>one two six</h1>", "<p>one 2 six</p>"],
    );
    check("<b>x y</b> z", "x <i>y z</i>", &["x <i>y z</i>"]);
    check(
        "<p>one two</p>",
        "<p id=a>one</p><p>two</p>",
        &["<p id=a>one two</p>", "<p>one</p><p>two</p>"],
    );
    check(
        "<p>a</p>\n<p>c</p>",
        "<p>a</p>\n<p>b</p>\n<p>c!</p>",
        &["<p>a</p>\n<p>b</p>\n<p>c</p>", "<p>a</p>\n<p>c!</p>"],
    );
    check(
        "<p>a b</p>",
        "<div><p>a <b>b</b></p></div>",
        &["<div><p>a b</p></div>", "<p>a <b>b</b></p>"],
    );
    let added = "<p>a</p><p>b</p>\n<h2>c</h2>";
    check("<p>a</p>\n<h2>c</h2>", added, &[added]);
    check("<p>a</p>\n<p>b</p>\n<p>c</p>", "<p>a</p>\n\n<p>c</p>", &["<p>a</p>\n\n<p>c</p>"]);
    check("<p>a</p>", "<p>a</p>", &[]);
}

#[test]
fn an_item_has_its_places_and_its_mark() {
    let found =
        suggestions(&Html::parse("<p>Cut it now"), &Html::parse("<p>Prune it <b>now</b>")).unwrap();
    let [word, bold] = found.list() else { panic!("{found:?}") };
    assert_eq!(
        (word.old_range(), word.new_range(), word.to_string()),
        (3..6, 3..8, r#""Cut" -> "Prune""#.into())
    );
    assert_eq!(
        (bold.id(), bold.old_range(), bold.new_range(), bold.edits().len()),
        (1, 10..13, 12..22, 2)
    );
    assert!(
        found
            .redline()
            .to_fragment()
            .contains(r#"<del data-redline="removed" data-suggestion="0">Cut</del>"#)
    );
    assert!(found.apply([2]).unwrap_err().to_string().contains("no suggestion 2"));

    let current = Html::parse("<h1>New</h1><p>Cut it now");
    assert_eq!(found.apply_to(&current, [0]).unwrap().to_source(), "<h1>New</h1><p>Prune it now");
    assert_eq!(found.apply_to(&Html::parse("<p>Saw it now"), [0]).unwrap().conflicts().len(), 1);
}

#[test]
fn taking_all_gives_the_new_source_whatever_the_markup() {
    property(400, (soup(12), soup(4), soup(12), soup(4), 0..2usize), 0, |(a, b, c, d, parser)| {
        let [old, new] = [format!("{a}{b}{c}"), format!("{a}{d}{c}{b}")];
        let found = suggestions(&PARSERS[parser](&old), &PARSERS[parser](&new)).unwrap();
        prop_assert_eq!(found.apply(0..found.list().len()).unwrap().to_source().unwrap(), new);
        Ok(Outcome::Done)
    });
}

/// Valid markup over few words, so that two samples have much in common.
fn page() -> impl Strategy<Value = String> {
    let inline = prop::sample::select(
        &["one ", "two ", "<b>one two</b> ", "<i>two <b>six</b></i>", "six", "<br>", "<!--c-->"][..],
    );
    let line = prop::collection::vec(inline, 0..4).prop_map(|parts| parts.concat());
    let shapes = &[
        "<p>#</p>",
        "<h2>#</h2>\n",
        "<ul><li>#</li><li>six</li></ul>",
        "<div><p id=a>#</p></div>",
        "<table><tr><td>#</td></tr></table>",
    ];
    let block = (prop::sample::select(&shapes[..]), line)
        .prop_map(|(shape, line)| shape.replace('#', &line));
    prop::collection::vec(block, 0..4)
        .prop_map(|blocks| format!("<!doctype html>{}", blocks.concat()))
}

#[test]
fn any_subset_is_sound_and_every_item_is_marked() {
    property(1000, (page(), page(), any::<u64>()), 0, |(old, new, choice)| {
        let found = suggestions(&PARSERS[1](&old), &PARSERS[1](&new)).unwrap();
        let ids = 0..found.list().len();
        let taken = found.apply(ids.clone().filter(|id| choice >> (id % 64) & 1 == 1)).unwrap();
        prop_assert!(taken.diagnostics().is_empty(), "{}", taken.to_source().unwrap());
        let redline = found.redline().to_fragment();
        prop_assert!(
            ids.clone().all(|id| redline.contains(&format!("data-suggestion=\"{id}\""))),
            "{redline}"
        );
        Ok(if ids.is_empty() { Outcome::Idle } else { Outcome::Done })
    });
}

#[test]
fn a_change_of_format_has_one_mark_on_its_words() {
    let [old, new] = ["<p>Cut it now</p>", "<p>Cut <b>it</b> now</p>"].map(Html::parse);
    let redline = suggestions(&old, &new).unwrap().redline().to_fragment();
    assert_eq!(redline.matches("data-suggestion").count(), 1, "{redline}");
    assert!(redline.contains(r#"data-suggestion="0">it<"#), "{redline}");
}
