//! What a conflict tells, how it is marked, and how it is settled.

use coppice_html::merge::{Choice, Markers, MergeError};

use super::merges;

#[test]
fn a_conflict_has_three_sides_and_a_choice() {
    let sources = [
        "<p>a red b</p><a x=1 y=1>",
        "<p>A green b</p><a x=2 y=2>",
        "<p>a blue B</p><a x=3 y=1 z>",
    ];
    let merged = merges(sources).next().unwrap();
    let first = &merged.conflicts()[0];
    assert_eq!([first.base(), first.ours(), first.theirs()], ["red", "green", "blue"]);
    assert_eq!(&sources[2][first.theirs_range()], first.theirs());
    assert!(matches!(merged.to_version(), Err(MergeError::Conflicts(_))));

    let mut choices = [Choice::Source("pink".into()), Choice::Later].into_iter();
    let half = merged.resolve(|_| choices.next().unwrap());
    assert_eq!(half.conflicts().len(), 1);
    let settled = half.resolve(|_| Choice::Theirs).to_version().unwrap();
    assert_eq!(settled.to_source().unwrap(), "<p>A pink B</p><a x=3 y=2 z>");
}

#[test]
fn a_conflict_has_its_surroundings_and_may_offer_both() {
    let page = |item: &str| format!("<ul>\n<li>😀\n<li>b\n<li>c\n<li>d{item}\n</ul>\n");
    let sources = ["", "\n<li>elm", "\n<li>oak"].map(page);
    let merged = merges(sources.each_ref().map(String::as_str)).next().unwrap();
    let conflict = &merged.conflicts()[0];
    assert_eq!([conflict.before(), conflict.after()], ["<li>😀\n<li>b\n<li>c\n<li>d", "\n</ul>\n"]);
    let ranges = [conflict.ours_range(), conflict.utf16_ranges()[1].clone()];
    assert_eq!((ranges, conflict.char_ranges()[1].clone()), ([31..39, 29..37], 28..36));
    assert_eq!(merged.resolve(|_| Choice::Both).to_source(), page("\n<li>elm\n<li>oak"));

    let rivals = merges(["<a x=1>", "<a x=2>", "<a x=3>"]).next().unwrap();
    assert_eq!(rivals.resolve(|_| Choice::Both).conflicts(), rivals.conflicts());
}

#[test]
fn markers_enclose_as_few_lines_as_can_be() {
    let page = |first: &str, word: &str| format!("<p>{first}\r\nb {word} c\r\nd</p>");
    let sources = [page("a", "red"), page("A", "green"), page("a", "blue")];
    let merged = merges(sources.each_ref().map(String::as_str)).next().unwrap();
    let lines =
        ["<p>A", "<<<<<<< ours", "b green c", "=======", "b blue c", ">>>>>>> theirs", "d</p>"];
    assert_eq!(merged.to_source(), lines.join("\r\n"));
    let markers = Markers::default().size(2).labels("0", "1", "2").show_base(true);
    let lines = ["<p>A", "<< 1", "b green c", "|| 0", "b red c", "==", "b blue c", ">> 2", "d</p>"];
    assert_eq!(merged.to_source_with(&markers), lines.join("\r\n"));

    let merged =
        merges(["<hr>\n<p>a</p>\n<br>\n", "<hr>\n<br>\n", "<hr>\n<p>b</p>\n<br>\n"]).next();
    assert_eq!(
        merged.unwrap().to_source(),
        "<hr>\n<<<<<<< ours\n=======\n<p>b</p>\n>>>>>>> theirs\n<br>\n"
    );
}
