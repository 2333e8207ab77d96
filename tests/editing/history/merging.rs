//! Merging branches, and taking back a step.

use coppice_html::history::VersionId;
use coppice_html::merge::{Choice, MergeError};
use coppice_html::{Edit, History, Html, Path, Place, SanitizeOptions};

use crate::history::{retype, text, type_in};
use crate::support::PARSERS;

fn reloaded(history: &History) -> History {
    History::from_bytes(&history.to_bytes().unwrap()).unwrap()
}

#[test]
fn a_merge_remembers_both_parents_and_the_next_starts_from_it() {
    for parse in PARSERS {
        let mut history = History::new(parse("<P>one two<P>three"));
        let side = retype(&mut history, "one", "1");
        history.undo();
        let main =
            history.commit(history.current().rewrite("p", |_| Edit::add_class("x")).unwrap());
        let both = history.merge(side).unwrap();

        let mut history = reloaded(&history);
        assert_eq!(
            history.current().to_source().unwrap(),
            r#"<P class="x">1 two<P class="x">three"#
        );
        assert_eq!((history.parent(both), history.second_parent(both)), (Some(main), Some(side)));
        assert_eq!((history.merge(side).unwrap(), history.version_count()), (both, 4));

        // From the first version, "1" and "uno" would be rivals.
        history.jump(side);
        let later = retype(&mut history, "1", "uno");
        history.jump(both);
        history.merge(later).unwrap();
        assert_eq!(
            history.current().to_source().unwrap(),
            r#"<P class="x">uno two<P class="x">three"#
        );
        assert_eq!(history.undo().unwrap().to_text(), "1 two\nthree");
    }
}

#[test]
fn one_step_is_taken_back_and_the_later_ones_stay() {
    for parse in PARSERS {
        let mut history = History::new(parse("<ul><li>a b<li>c</ul>"));
        let steps = [("a", "x"), ("<li>c", "<li>new<li>c"), ("b", "y")]
            .map(|(old, new)| retype(&mut history, old, new));
        history.revert(steps[1]).unwrap();
        let mut history = reloaded(&history);
        assert_eq!(history.current().to_source().unwrap(), "<ul><li>x y<li>c</ul>");
        let reverted = history.revert(steps[0]).unwrap();
        assert_eq!(history.current().to_source().unwrap(), "<ul><li>a y<li>c</ul>");
        history.revert(reverted).unwrap();
        assert_eq!(history.current().to_source().unwrap(), "<ul><li>x y<li>c</ul>");
    }
}

#[test]
fn nodes_and_carets_are_followed_through_a_merge() {
    for (parse, filler) in PARSERS.into_iter().flat_map(|parse| [(parse, "w"), (parse, "x")]) {
        let mut history = History::new(parse("<p>first</p><p>w second</p>"));
        retype(&mut history, "<p>first", "<p>new</p><p>first");
        let side = retype(&mut history, "w s", &format!("{filler} s"));
        history.jump(VersionId(0));
        retype(&mut history, "w s", "x s");
        let ours = history.current().clone();
        history.merge(side).unwrap();

        let (merged, first) = (history.current(), ours.find(|node| node.has_name("p")).unwrap());
        assert_eq!(merged.to_source().unwrap(), "<p>new</p><p>first</p><p>x second</p>");
        assert_eq!(merged.follow(&ours, first).unwrap().node(), first);
        assert_eq!([5, 19].map(|caret| merged.follow_offset(&ours, caret)), [Some(15), Some(29)]);
    }
}

#[test]
fn a_refusal_changes_nothing() {
    let mut history = History::new(Html::parse("<p>a"));
    let side = retype(&mut history, "a", "b");
    history.undo();
    let first = retype(&mut history, "a", "c");
    retype(&mut history, "c", "d");

    assert!(
        matches!(history.merge(side), Err(MergeError::Conflicts(merged)) if merged.conflicts()[0].theirs() == "b")
    );
    assert!(matches!(history.revert(first), Err(MergeError::Conflicts(_))));
    assert!(matches!(history.revert(side), Err(MergeError::OtherBranch(_))));
    assert!(matches!(history.revert(VersionId(0)), Err(MergeError::NoBase)));
    assert!(matches!(history.merge(VersionId(9)), Err(MergeError::UnknownVersion(9))));
    assert_eq!((history.version_count(), &*history.current().to_source().unwrap()), (4, "<p>d"));

    let mut short = history.clone();
    short.set_limit(3);
    assert!(matches!(short.merge(side), Err(MergeError::NoBase)));
    history.merge_with(side, |_| Choice::Theirs).unwrap();
    assert_eq!(history.current().to_source().unwrap(), "<p>b");
}

/// Each stretch of the current version, with the step that wrote it.
fn blamed(history: &History) -> Vec<(String, VersionId)> {
    let blame = history.blame(history.current_id()).unwrap().into_iter();
    blame.map(|(span, step)| (text(history)[span.bytes()].to_owned(), step)).collect()
}

fn writer_of(history: &History, part: &str) -> VersionId {
    let found = blamed(history).into_iter().find(|(stretch, _)| stretch.contains(part));
    found.unwrap_or_else(|| panic!("no one step wrote {part:?}: {:?}", blamed(history))).1
}

#[test]
fn any_one_of_three_sentences_in_a_row_is_taken_back() {
    let rows = [["One. ", "Two. ", "Three. "], ["No. "; 3], ["<b>a</b>", "<b>a</b>", "a"]];
    for (parse, sentences) in PARSERS.into_iter().flat_map(|parse| rows.map(|row| (parse, row))) {
        let mut typed = History::new(parse("<p></p>"));
        let steps = sentences.map(|sentence| {
            let end = text(&typed).len() - "</p>".len();
            typed.commit_as("Typing", typed.current().splice_source(end..end, sentence).unwrap())
        });
        for gone in 0..3 {
            let mut history = reloaded(&typed);
            let reverted = history.revert(steps[gone]).unwrap();
            let left = || (0..3).filter(|&at| at != gone);
            let expected: Vec<_> = left().map(|at| (sentences[at].to_owned(), steps[at])).collect();
            assert_eq!(blamed(&history)[1..3], expected);
            assert_eq!(history.label(reverted), Some("Take back: Typing"));
            assert_eq!(
                (history.revert(steps[gone]).unwrap(), history.version_count()),
                (reverted, 5)
            );

            history.revert(reverted).unwrap();
            assert_eq!(blamed(&history), blamed(&typed));
        }
    }
}

#[test]
fn a_step_is_taken_back_after_the_page_was_parsed_afresh() {
    let mut history = History::new(Html::parse("<p>The first paragraph.</p><p>The second.</p>"));
    let step = type_in(&mut history, 7..7, "very ");
    let afresh = history.commit(Html::parse(text(&history).replace("second", "last")));
    assert_eq!((writer_of(&history, "very"), writer_of(&history, "last")), (step, afresh));
    history.revert(step).unwrap();
    assert_eq!(text(&history), "<p>The first paragraph.</p><p>The last.</p>");
}

#[test]
fn a_sentence_is_taken_back_though_each_step_was_parsed_afresh() {
    let mut history = History::new(Html::parse("<p></p>"));
    let steps = ["One. ", "One. Two. ", "One. Two. Three. "]
        .map(|words| history.commit(Html::parse(format!("<p>{words}</p>"))));
    history.revert(steps[0]).unwrap();
    assert_eq!(text(&history), "<p>Two. Three. </p>");
}

#[test]
fn the_other_sides_text_is_blamed_and_followed_through_a_merge() {
    // Each is what our side does meanwhile. The last two are not settled by ids alone.
    for ours in
        [("one", "1"), ("<p>two</p>", "<div><p>two</p></div>"), ("</p><p>t", "</p>\n<p class=a>t")]
    {
        for parse in PARSERS {
            let mut history = History::new(parse("<p>one</p><p>two</p>"));
            let side = type_in(&mut history, 16..16, " and more");
            history.undo();
            retype(&mut history, ours.0, ours.1);
            let both = history.merge(side).unwrap();
            assert_eq!(history.label(both), Some("Merge"));

            for history in [reloaded(&history), history] {
                assert_eq!(writer_of(&history, " and more"), side);
                let caret = history.current().follow_offset(history.get(side).unwrap(), 23);
                assert_eq!(caret, text(&history).find("more").map(|at| at + 2));
            }
        }
    }
}

#[test]
fn moved_text_keeps_its_step_and_a_move_is_taken_back() {
    let mut history = History::new(Html::parse("<p>one</p><p>two</p>"));
    let typed = type_in(&mut history, 16..16, " more");
    let edit = Edit::move_to(Place::Before, Path::from([0]));
    let moved = history.commit(history.current().edit(&Path::from([1]), edit).unwrap());
    retype(&mut history, "one", "1");
    let mut history = reloaded(&history);
    assert_eq!((writer_of(&history, " more"), writer_of(&history, "two")), (typed, VersionId(0)));
    history.revert(moved).unwrap();
    assert_eq!(text(&history), "<p>1</p><p>two more</p>");
}

#[test]
fn a_merge_that_changes_nothing_adds_no_step() {
    let mut history = History::new(Html::parse("<p>a"));
    let side = retype(&mut history, "a", "b");
    history.undo();
    let same = retype(&mut history, "a", "b");
    assert_eq!((history.merge(side).unwrap(), history.version_count()), (same, 3));
}

#[test]
fn a_step_of_a_merged_branch_of_fresh_parses_can_be_taken_back() {
    let mut history = History::new(Html::parse("<p>a<p>b"));
    let start = history.current_id();
    let first = history.commit(Html::parse("<p>a<p>b Y"));
    let second = history.commit(Html::parse("<p>a<p>b Y Z"));
    history.jump(start);
    history.commit(Html::parse("<p>a X<p>b"));
    let merged = history.merge(second).unwrap();
    assert!(history.blame(merged).unwrap().iter().any(|&(_, step)| step == first));
    history.revert(first).unwrap();
    assert_eq!(history.current().to_source().unwrap(), "<p>a X<p>b Z");
}

#[test]
fn text_keeps_its_step_through_a_sanitizer_and_a_fresh_parse() {
    let renewals: [fn(&Html) -> Html; 3] = [
        |page| page.sanitize(&SanitizeOptions::default()),
        |page| Html::parse(page.sanitize(&SanitizeOptions::default()).to_html()),
        |page| Html::from_document(page.sanitize(&SanitizeOptions::default()).document().clone()),
    ];
    for (renew, saves) in renewals.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut history = History::new(Html::parse("<p onclick=a>one</p><p onclick=b>two</p>"));
        let steps = [" one more", " 2"].map(|new| {
            let end = text(&history).rfind("</p>").unwrap();
            type_in(&mut history, end..end, new)
        });
        history.commit(renew(history.current()));
        let check = |history: &History| {
            let writers = ["one<", "two", " one more", " 2"].map(|it| writer_of(history, it));
            assert_eq!(writers, [VersionId(0), VersionId(0), steps[0], steps[1]]);
        };
        check(&history);
        let typed = type_in(&mut history, 3..3, "just ");
        let edit = Edit::move_to(Place::Before, Path::from([0]));
        history.commit(history.current().edit(&Path::from([1]), edit).unwrap());
        let mut history = if saves { reloaded(&history) } else { history };
        check(&history);
        assert_eq!(writer_of(&history, "just "), typed);
        history.revert(steps[0]).unwrap();
        assert_eq!(text(&history), "<p>two 2</p><p>just one</p>");
    }
}

#[test]
fn changes_among_repeated_words_are_merged_where_they_were_typed() {
    for (source, [ours, theirs], expected) in [
        ("<p>a b a b", [(6, "no "), (8, "and a ")], "<p>a bno  aand a  b"),
        ("<p>a leter b", [(7, "t"), (8, "t")], "<p>a letter b"),
    ] {
        let mut history = History::new(Html::parse(source));
        let side = type_in(&mut history, theirs.0..theirs.0, theirs.1);
        history.undo();
        type_in(&mut history, ours.0..ours.0, ours.1);
        history.merge(side).unwrap();
        assert_eq!(text(&history), expected);
    }
}

#[test]
fn deleted_words_come_back_beside_later_ones_unless_they_were_typed_again() {
    for (later, expected) in [(" ", "<p>and  no no snow"), (" no", "<p>and  nono snow")] {
        let mut history = History::new(Html::parse("<p>and  nono snow"));
        let deletion = type_in(&mut history, 7..10, "");
        type_in(&mut history, 7..7, later);
        history.revert(deletion).unwrap();
        assert_eq!(text(&history), expected);
    }
}

#[test]
fn deleted_words_come_back_on_their_side_of_a_word_that_was_typed_over() {
    let mut history = History::new(Html::parse("<p>Tea milk</p>"));
    let deletion = retype(&mut history, " milk", "");
    retype(&mut history, "Tea", "Coffee");
    history.revert(deletion).unwrap();
    assert_eq!(text(&history), "<p>Coffee milk</p>");
}

#[test]
fn a_merge_takes_no_letter_of_one_word_for_that_of_another() {
    let mut history = History::new(Html::parse("<p>cats dogs</p>"));
    let start = history.current_id();
    let deletion = retype(&mut history, "cats", "");
    let hens = type_in(&mut history, 8..8, " hens");
    history.commit(history.get(start).unwrap().splice_source(7..12, "").unwrap());
    history.merge(hens).unwrap();
    assert_eq!(writer_of(&history, "hens"), hens);
    history.revert(deletion).unwrap();
    assert_eq!(text(&history), "<p>cats hens</p>");
}

#[test]
fn words_stay_apart_if_each_side_took_out_another_of_two_spaces() {
    let mut history = History::new(Html::parse("<p>new two four</p>"));
    let start = history.current_id();
    let one = retype(&mut history, " two", "");
    history.commit(history.get(start).unwrap().splice_source(7..11, "").unwrap());
    type_in(&mut history, 3..3, "A ");
    history.merge(one).unwrap();
    assert_eq!(text(&history), "<p>A new four</p>");
}
