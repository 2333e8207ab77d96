//! Merging branches, and taking back a step.

use coppice_html::history::VersionId;
use coppice_html::merge::{Choice, MergeError};
use coppice_html::{Edit, History, Html};

use crate::support::PARSERS;

/// Commits the current version with `old` typed over by `new`.
fn retype(history: &mut History, old: &str, new: &str) -> VersionId {
    let start = history.current().to_source().unwrap().find(old).unwrap();
    history.commit(history.current().splice_source(start..start + old.len(), new).unwrap())
}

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
