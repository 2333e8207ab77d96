//! Changes by word and by format, and redlines.

use coppice_html::diff::{DiffOptions, Tally, redline, review};
use coppice_html::records::Table;
use coppice_html::tree::walk_nodes;
use coppice_html::{Html, Node, diff};
use proptest::prelude::*;

use crate::diff::ignoring;
use crate::support;
use crate::support::markup::soup;

fn lines(old: &str, new: &str) -> Vec<String> {
    let changes = review(&Html::parse(old), &Html::parse(new), &DiffOptions::default());
    changes.iter().map(ToString::to_string).collect()
}

/// The redline's markup, with short marks.
fn marked(old: &str, new: &str) -> String {
    let marked = redline(&Html::parse(old), &Html::parse(new), &DiffOptions::default());
    let plain = marked.html().map(|node| match node.attribute("data-redline") {
        Some("removed" | "inserted") => node.without_attribute("data-redline"),
        _ => node.without_attribute("title"),
    });
    plain.to_html().replace("data-redline=", "").replace('"', "")
}

/// The characters that a reader sees, once the elements called `dropped` are gone.
fn seen(page: &Html, dropped: &str) -> String {
    let unseen = ["head", "title", "script", "style", "template", "noscript", dropped];
    let (mut walk, mut text) = (page.walk(), String::new());
    while let Some(node) = walk.next() {
        if unseen.iter().any(|name| node.has_name(name)) {
            walk.skip_children();
        }
        text.extend(node.as_text().unwrap_or_default().split_ascii_whitespace());
    }
    text
}

/// Checks that accepting and rejecting give the two texts, and that the safe page is safe.
#[track_caller]
fn check_redline(old: &Html, new: &Html, name: &str) {
    let marked = redline(old, new, &DiffOptions::default());
    let page = Html::parse_standard(marked.to_fragment()).unwrap();
    for shown in [marked.html(), &page] {
        assert!(seen(shown, "del") == seen(new, ""), "accepting {name}\n{}", marked.html());
        assert!(seen(shown, "ins") == seen(old, ""), "rejecting {name}\n{}", marked.html());
    }
    assert_eq!(marked.changes().is_empty(), old == new, "{name}");
    assert!(page.walk().flat_map(Node::attributes).all(|held| !held.name().starts_with("on")));
}

#[test]
fn every_changed_word_is_listed() {
    let filler = "and so on ".repeat(20);
    let page = |[a, b, c]: [&str; 3]| format!("<p>{a} {filler}{b} {filler}{c}");
    let (old, new) = (page(["one", "two", "three"]), page(["uno", "dos", "tres"]));
    let (listed, printed) =
        (lines(&old, &new), diff(&Html::parse(&old), &Html::parse(&new)).to_string());
    assert_eq!(listed.len(), 3);
    for (line, [before, after]) in
        listed.iter().zip([["one", "uno"], ["two", "dos"], ["three", "tres"]])
    {
        assert!([line, &printed].iter().all(|text| text.contains(before) && text.contains(after)));
    }
    assert_eq!(
        lines("<p>今日は晴れです。明日は雨。", "<p>今日は曇りです。明日は雪。"),
        [
            r#"text /0/0: "今日は晴れです。明日は"… -> "今日は曇りです。明日は"…"#,
            r#"text /0/0: …"です。明日は雨。" -> …"です。明日は雪。""#
        ]
    );
}

#[test]
fn a_change_of_format_is_not_a_change_of_words() {
    for (old, new, expected) in [
        ("<p>a b c", "<p>a <b>b</b> c", &[r#""b": plain -> <b>"#][..]),
        ("<p>a <i>b c</i> d", "<p>a b c d", &[r#""b c": <i> -> plain"#]),
        ("<p>a <i>b</i>", "<p>a <b>b</b>", &[r#""b": <i> -> <b>"#]),
        ("<p>cats", "<p><b>cat</b>s", &[r#""cat": plain -> <b>"#]),
        (
            "<p>a b c d",
            "<p>a <a href=x>b</a> c <i>e</i>",
            &[r#""b": plain -> <a href="x">"#, r#""d" -> "<i>e""#],
        ),
    ] {
        let found = lines(old, new);
        let found: Vec<_> = found.iter().map(|line| line.split_once(": ").unwrap().1).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn marks_stand_where_html_allows_them() {
    for (old, new, expected) in [
        ("<p>a b c", "<p>a x y c", "<p>a <del>b</del><ins>x y</ins> c</p>"),
        ("<p><b>a</b> b", "<p><b>x</b> b", "<p><b><del>a</del></b><b><ins>x</ins></b> b</p>"),
        ("<p>a b", "<p>a <b>b</b>", "<p>a <b><span format>b</span></b></p>"),
        ("<a href=x>a</a>", "<a href=y>a</a>", "<a href=y><span link data-link=x → y>a</span></a>"),
        (
            "<p>a<img src=x>",
            "<p>a<img src=y>",
            "<p>a<del><img src=x></del><ins><img src=y></ins></p>",
        ),
        ("<p>a", "<h2>a</h2>", "<h2 changed>a</h2>"),
        (
            "<p>a b c d",
            "<p>new<p>a b c e",
            "<ins><p>new</p></ins><p>a b c <del>d</del><ins>e</ins></p>",
        ),
        ("<ul><li>a<li id=x>b</ul>", "<ul><li>a</ul>", "<ul><li>a</li><li><del>b</del></li></ul>"),
        (
            "<table><tr><td>a</table>",
            "<table><tr><td>a<tr><td>b</table>",
            "<table><tr><td>a</td></tr><tr><td><ins>b</ins></td></tr></table>",
        ),
        (
            "<p>a<p>b<p>c",
            "<p>b<p>c<p>a",
            "<del moved-away><p>a</p></del><p>b</p><p>c</p><ins moved-here><p>a</p></ins>",
        ),
        (
            "<p>a b</p><p>c</p>",
            "<main><p>a x</p><p>c</p></main>",
            "<main changed><p>a <del>b</del><ins>x</ins></p><p>c</p></main>",
        ),
        (
            "<p>a b c<p>d e f<h1>g</h1>",
            "<h1>g</h1><p>a b x<p>d e y",
            "<ins moved-here><h1>g</h1></ins><p>a b <del>c</del><ins>x</ins></p><p>d e <del>f</del><ins>y</ins></p><del moved-away><h1>g</h1></del>",
        ),
        (
            "<p id=x>a b<p>c<p>d",
            "<p>c<p>d<p id=x>a y",
            "<del moved-away><p>a b</p></del><p>c</p><p>d</p><ins moved-here><p id=x>a <del>b</del><ins>y</ins></p></ins>",
        ),
        ("<div><p>a</p></div>", "<p>a b", "<p>a<ins> b</ins></p>"),
        ("<p><del>a</del> b", "<p><del>a</del> c", "<p><s>a</s> <del>b</del><ins>c</ins></p>"),
    ] {
        assert_eq!(marked(old, new), expected);
        check_redline(&Html::parse(old), &Html::parse(new), old);
    }
}

#[test]
fn items_keep_their_numbers() {
    let fragment = |old, new| {
        redline(&Html::parse(old), &Html::parse(new), &DiffOptions::default()).to_fragment()
    };
    let kept = fragment(
        "<ol type=a reversed><li value=9>a b</ol>",
        "<ol type=a reversed><li value=9>a c</ol>",
    );
    assert!(kept.contains(r#"<ol type="a" reversed=""><li value="9">"#), "{kept}");
    assert_eq!(
        marked("<ol start=7><li>a<li>b<li>c<li>d</ol>", "<ol start=7><li>a<li>c<li>d</ol>"),
        "<ol start=7><li>a</li><li><del>b</del></li><li value=8>c</li><li>d</li></ol>"
    );
    assert_eq!(
        marked("<ol reversed><li>a<li>b<li>c</ol>", "<ol reversed><li>a<li>c</ol>"),
        "<ol reversed><li value=2>a</li><li value=2><del>b</del></li><li>c</li></ol>"
    );
}

#[test]
fn cells_keep_their_columns() {
    for (old, new, grid) in [
        ("<td rowspan=3>A<td>a<tr><td>b<tr><td>c", "<td rowspan=2>A<td>a<tr><td>c", "A a/A b/A c"),
        ("<td rowspan=2>A<td>a<tr><td>b<tr><td>B<td>c", "<td>A<td>a<tr><td>B<td>c", "A a/A b/B c"),
        ("<th colspan=2>A<th>B<tr><td>a<td>b<td>c", "<th>A<th>B<tr><td>b<td>c", "A A B/a b c"),
        (
            "<th colspan=3>A<th>B<tr><td>a<td>b<td>c<td>d",
            "<th colspan=2>A<th>B<tr><td>a<td>c<td>d",
            "A A A B/a b c d",
        ),
        (
            "<td>a<td>c<tr><td>d<td>f<tr><td>g<td>i",
            "<td>a<td>b<td>c<tr><td>g<td>h<td>i",
            "a b c/d  f/g h i",
        ),
    ] {
        for parse in support::PARSERS {
            let [old, new] = [old, new].map(|rows| parse(&format!("<table><tr>{rows}</table>")));
            let marked = redline(&old, &new, &DiffOptions::default()).html().clone();
            let table = Table::new(marked.select("table").unwrap().next().unwrap().node()).unwrap();
            let rows = Vec::from_iter(table.rows().map(|row| Vec::from_iter(row).join(" ")));
            assert_eq!(rows.join("/"), grid, "{marked}");
        }
    }
}

#[test]
fn a_change_of_spelling_is_named() {
    let page = |new| {
        redline(&Html::parse("<p id=a>b"), &Html::parse(new), &DiffOptions::default()).to_page("")
    };
    assert!(page("<P id='a'>b</p>").contains("differ only in spelling"));
    assert!(page("<p id=a>b").contains("No changes"));
}

#[test]
fn what_is_ignored_is_not_marked() {
    let [old, new] =
        ["<p>a b<time>1</time> v1</p>", "<p>\n a\n b<time>2</time> v2\n</p>"].map(Html::parse);
    let options =
        ignoring("w").ignore_selector("time".parse().unwrap()).ignore_pattern(r"v\d").unwrap();
    assert_eq!(redline(&old, &new, &options).html(), &new);
}

#[test]
fn the_page_holds_no_script_and_lists_what_it_cannot_show() {
    let page = |word: &str| {
        let source = format!(
            "<title>{word}</title><script>{word}()</script><p onclick=x()><a href='javascript:x()'>{word}</a>\
             <iframe srcdoc='<script>x()</script>'></iframe><svg onload=x()><script>x()</script></svg>"
        );
        Html::parse_standard(source).unwrap()
    };
    let text =
        redline(&page("tea"), &page("cake"), &DiffOptions::default()).to_page("</title><script>");
    let shown = Html::parse_standard(&text).unwrap();
    assert_eq!(
        shown.select("script, iframe, svg, [onclick], [onload], [srcdoc], [href]").unwrap().count(),
        0
    );
    assert_eq!(shown.select("header li").unwrap().count(), 2);
}

#[test]
fn a_change_that_repeats_is_counted() {
    let mut tally = Tally::default();
    for (name, up) in [("a", ""), ("b/c", "../")] {
        let [old, new] = ["1.0", "1.1"].map(|stamp| {
            Html::parse(format!(
                "<link href={up}x.css?v={stamp}><p>{name} {stamp}<p>Version {stamp}."
            ))
        });
        tally.add(name, review(&old, &new, &DiffOptions::default()));
    }
    let groups = tally.into_groups();
    let counts: Vec<_> = groups.iter().map(|group| (group.count(), group.pages().len())).collect();
    assert_eq!(counts, [(4, 2), (2, 2)]);
}

#[test]
fn depth_is_no_danger() {
    support::on_small_stack(|| {
        let page = |word: &str| {
            Html::parse_standard(format!("{}{word}", "<div>a <b>".repeat(200))).unwrap()
        };
        check_redline(&page("x"), &page("<i>y"), "deep");
        check_redline(&page("x"), &Html::parse_standard("").unwrap(), "deep");
    });
}

const BLOCKS: &str = "(<p>[a-c ]{0,4}(<b>[a-c ]{1,3}</b>)?[a-c ]{0,3}</p>|<ul>(<li>[a-c ]{1,3}){1,3}</ul>\
    |<table>(<tr>(<td( (col|row)span=[023])?>[a-c]){1,3}){1,3}</table>|<div>|</div>|<h2>[a-c]</h2>|[a-c] |<a href=[xy]>[a-c]</a>){0,4}";

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn a_redline_of_valid_pages_is_valid(parts in [BLOCKS, BLOCKS, BLOCKS, BLOCKS]) {
        let [a, b, c, d] = parts;
        let [old, new] = [format!("{a}{b}{c}"), format!("{c}{a}{d}")].map(|text| Html::parse_standard(text).unwrap());
        check_redline(&old, &new, &old.to_html());
        let marked = redline(&old, &new, &DiffOptions::default()).html().clone();
        prop_assert_eq!(&Html::parse_standard(marked.to_html()).unwrap(), &marked);
        prop_assert_eq!(marked.select(":is(ul, table, tbody, tr) > :is(ins, del)").unwrap().count(), 0);
    }

    #[test]
    fn a_redline_of_any_pages_holds_both_texts(parts in [soup(8), soup(8), soup(8)]) {
        let [a, b, c] = parts;
        let [old, new] = [format!("{a}{b}"), format!("{c}{a}")].map(|text| Html::parse_standard(text).unwrap());
        let marked = redline(&old, &new, &DiffOptions::default());
        prop_assert_eq!(seen(marked.html(), "del"), seen(&new, ""));
        prop_assert_eq!(seen(marked.html(), "ins"), seen(&old, ""));
        prop_assert_eq!(marked.changes().is_empty(), old == new);
    }
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn redlines_of_real_pages_hold_both_texts() {
    let mut previous = Html::parse_standard("").unwrap();
    for (name, source) in support::pages().into_iter().step_by(3) {
        let page = Html::parse_standard(&source).unwrap();
        let edited = source.replace(" the ", " a <b>fine</b> ").replace("<li", "<li>x<li");
        check_redline(&previous, &page, &name);
        check_redline(&page, &Html::parse_standard(edited).unwrap(), &name);
        previous = page;
    }
}

#[test]
fn a_redline_strikes_the_cells_of_the_column_that_went() {
    let table = |rows: &[&str]| {
        let row = |row: &&str| {
            format!("<tr>{}", String::from_iter(row.chars().map(|it| format!("<td>{it}"))))
        };
        Html::parse_standard(format!("<table>{}</table>", String::from_iter(rows.iter().map(row))))
            .unwrap()
    };
    for (old, new, expected) in [
        (["ABC", "111", "001"], ["BC", "11", "01"], "-BC -11 -01"),
        (["ABC", "111", "100"], ["AC", "11", "10"], "A-C 1-1 1-0"),
        (["AC", "11", "00"], ["ABC", "111", "000"], "A+C 1+1 0+0"),
        (["ABC", "533", "111"], ["ABC", "332", "111"], "ABC ~3~ 111"),
    ] {
        let marked = redline(&table(&old), &table(&new), &DiffOptions::default());
        let sign = |cell: &coppice_html::Node| match cell.attribute("data-redline") {
            Some("removed") => "-".into(),
            Some("inserted") => "+".into(),
            _ if cell.children().iter().any(|it| it.has_name("del")) => "~".into(),
            _ => cell.to_text(),
        };
        let rows = marked.html().walk().filter(|it| it.has_name("tr"));
        let rows = rows.map(|row| String::from_iter(row.children().iter().map(sign)));
        assert_eq!(Vec::from_iter(rows).join(" "), expected);
    }
}

#[test]
fn a_redline_shows_the_values_of_controls() {
    for (old, new, removed, inserted) in [
        ("<input value=a>", "<input value='<b>'>", "[a]", "[<b>]"),
        ("<input type=checkbox>", "<input type=checkbox checked>", "☐", "☑"),
        ("<select><option>a</select>", "<select><option selected>a</select>", "○ a", "◉ a"),
    ] {
        let marked = redline(&Html::parse(old), &Html::parse(new), &DiffOptions::default());
        let page = Html::parse_standard(marked.to_fragment()).unwrap();
        let shown = ["del", "ins"].map(|name| {
            let mark = page.walk().find(|it| it.has_name(name)).unwrap();
            let drawn = walk_nodes(mark).find_map(|it| it.attribute("data-control")).unwrap();
            format!("{drawn}{}", mark.to_text())
        });
        assert_eq!(shown, [removed, inserted]);
    }
}
