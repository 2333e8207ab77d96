//! Merges of large, deep and wide pages.

use coppice_html::merge::{Choice, merge, merge_sources};
use coppice_html::{Html, Node, Path};

use crate::support;

#[test]
fn only_the_stretches_that_differ_are_parsed() {
    for end in ["\n", ""] {
        let row = |n: usize| format!("<tr><td>r{n}<td>{}<td title='>'>é{end}", n % 7);
        let base = format!("<h1>a</h1><table>{}</table>", String::from_iter((0..4000).map(row)));
        let edit =
            |text: &str, n: usize, to: &str| text.replace(&format!(">r{n}<"), &format!(">{to}<"));
        let (ours, theirs) =
            (edit(&base, 900, "x"), edit(&base, 3000, "y").replace("<h1>a", "<h1>b"));
        let parse = |text: &str| {
            assert!(text.len() < 4000, "{} bytes were parsed", text.len());
            Html::parse_standard(text)
        };
        let merged = merge_sources(&base, &ours, &theirs, parse).unwrap();
        assert!(merged.to_source() == edit(&theirs, 900, "x") && !merged.is_by_lines());

        let (ours, theirs) = (edit(&ours, 3000, "zz"), theirs);
        let merged = merge_sources(&base, &ours, &theirs, parse).unwrap();
        let [conflict] = merged.conflicts() else { panic!("{:?}", merged.conflicts()) };
        assert_eq!([&ours[conflict.ours_range()], &theirs[conflict.theirs_range()]], ["zz", "y"]);
        assert!(merged.resolve(|_| Choice::Theirs).to_source() == edit(&theirs, 900, "x"));
    }
}

#[test]
fn past_the_limit_only_lines_are_compared() {
    let text = "word ".repeat(220_000);
    let [base, ours, theirs] = ["a b", "x b", "a y"].map(|words| format!("<p>{words}\n{text}"));
    let merged = merge_sources(&base, &ours, &theirs, |text| Html::parse_standard(text)).unwrap();
    assert!(merged.is_by_lines());
    assert_eq!(merged.conflicts()[0].theirs(), "<p>a y\n");
}

#[test]
fn depth_and_width_are_no_danger() {
    support::on_small_stack(|| {
        let deep =
            |text: &str| Html::parse_standard(format!("{}{text}", "<div>a".repeat(400))).unwrap();
        let merged = merge(&deep(" b c"), &deep(" x c"), &deep(" b y")).to_version().unwrap();
        assert_eq!(merged, deep(" x y"));

        let wide = |order: &mut dyn Iterator<Item = usize>| {
            Html::parse(order.map(|n| format!("<p>n{n} a</p>")).collect::<String>())
        };
        let base = wide(&mut (0..2000));
        let theirs = base.replace(&Path::from([5, 0]), Node::text("n5 b")).unwrap();
        let merged = merge(&base, &wide(&mut (0..2000).rev()), &theirs).to_version().unwrap();
        assert_eq!(merged.get(&Path::from([1994, 0])).unwrap().as_text(), Some("n5 b"));
    });
}
