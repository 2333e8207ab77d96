//! What a three-way merge joins, and what it calls a conflict.

use coppice_html::merge::{
    Choice, ConflictKind, Markers, MergeError, Merged, merge, merge_sources,
};
use coppice_html::{Edit, Html, Node, Path, SanitizeOptions};

use crate::support::{self, PARSERS};

/// The merges of three sources by each parser, with the sides in each order.
fn merges(sources: [&str; 3]) -> impl Iterator<Item = Merged> {
    PARSERS.into_iter().flat_map(move |parse| {
        let [base, ours, theirs] = sources.map(parse);
        [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)]
    })
}

#[track_caller]
fn check_joined(rows: &[[&str; 4]]) {
    let mut faults = Vec::new();
    for &[base, ours, theirs, expected] in rows {
        for merged in merges([base, ours, theirs]) {
            let version = merged.to_version().map(|version| version.to_source().unwrap());
            if merged.to_source() != expected || version.ok().as_deref() != Some(expected) {
                faults.push(format!("{:?}\n  and not {expected:?}", merged.to_source()));
            }
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_swap_or_a_split_that_has_another_reading_is_a_conflict() {
    let list = |order: &str| String::from_iter(order.chars().map(|it| format!("<li>{it}</li>")));
    let [abc, bac, acb] = ["abc", "bac", "acb"].map(list);
    let split = [
        "<p>one two three four</p>",
        "<p>one two</p><p>three four</p>",
        "<p hidden>one two three four</p>",
    ];
    for merged in merges([&abc, &bac, &acb]).chain(merges(split)) {
        assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
    }
    check_joined(&[[&list("abcde"), &list("bacde"), &list("abced"), &list("baced")]]);
}

#[test]
fn changes_to_one_tag_are_joined() {
    check_joined(&[
        ["<a x=1 y=2>", "<a x=3 y=2>", "<a x=1 y='4'>", "<a x=3 y='4'>"],
        ["<a x=1>", "<a x=1 z=3>", "<a x=1 y=2>", "<a x=1 y=2 z=3>"],
        ["<a>", "<a b=1>", "<a id=2>", "<a id=2 b=1>"],
        ["<a x=1 y=2>", "<a y=2>", "<a x=1>", "<a>"],
        ["<a x=1 y=2>", "<a y=2 x=1>", "<a x=5 y=2>", "<a y=2 x=5>"],
        ["<a x=1>", "<a x=\"1\">", "<a x=2>", "<a x=\"2\">"],
        ["<a>", "<a x=1 y=2>", "<a x=1>", "<a x=1 y=2>"],
        ["<a class='a b'>", "<a class='a b d'>", "<a class='b c'>", "<a class='b c d'>"],
        ["<a class='a b'>", "<a class='x b'>", "<a class='a y'>", "<a class='x y'>"],
        ["<a class='a b'>", "<a class='c a b'>", "<a class='a b c'>", "<a class='c a b'>"],
        ["<a class='a b'>", "<a class='b a'>", "<a class='b'>", "<a class='b'>"],
        ["<a class=a>", "<a class='a b'>", "<a class=\"a c\">", "<a class='a b c'>"],
        ["<a title='a b c'>", "<a title='x b c'>", "<a title='a b y'>", "<a title='x b y'>"],
        [
            "<a style='a:1;b:2'>",
            "<a style='a:3;b:2'>",
            "<a style='a:1;b:4'>",
            "<a style='a:3;b:4'>",
        ],
        [
            "<a style='a: 1;'>",
            "<a style='a: 1; b: 2;'>",
            "<a style='a: 3;'>",
            "<a style='a: 3; b: 2;'>",
        ],
        ["<b>a b</b>", "<i>a b</i>", "<b id=x>a b</b>", "<i id=x>a b</i>"],
        ["<img src=a>", "<img src=a />", "<img src=a alt=b>", "<img src=a alt=b />"],
    ]);
}

#[test]
fn changes_to_neighbours_are_joined() {
    check_joined(&[
        ["<p>a b c", "<p>x b c", "<p>a y c", "<p>x y c"],
        ["<p>a b c", "<p>x b z", "<p>a y c", "<p>x y z"],
        ["<p>a b c", "<p>b c", "<p>a c", "<p>c"],
        ["<p>a b c", "<p>a b X c", "<p>a c", "<p>a X c"],
        ["<p>a b c</p>", "<p>a b X c</p>", "<p>a b</p>", "<p>a b X</p>"],
        ["<p>a b c</p>", "<p>a X b c</p>", "<p>b c</p>", "<p>X b c</p>"],
        ["<p>a b c", "<p>x y c", "<p>a y c", "<p>x y c"],
        ["<p>a b c", "<p>a b c d", "<p>z a b c", "<p>z a b c d"],
        ["<p>a &amp; b", "<p>x &amp; b", "<p>a &amp; &copy;", "<p>x &amp; &copy;"],
        [
            "<p>今日は晴れ、明日は雨",
            "<p>昨日は晴れ、明日は雨",
            "<p>今日は晴れ、明日は雪",
            "<p>昨日は晴れ、明日は雪",
        ],
        ["<!-- a b c -->", "<!-- x b c -->", "<!-- a b y -->", "<!-- x b y -->"],
        [
            "<ul><li>a<li>b</ul>",
            "<ul><li>x<li>b</ul>",
            "<ul><li>a<li>y</ul>",
            "<ul><li>x<li>y</ul>",
        ],
        ["<ul><li>a<li>b</ul>", "<ul><li>b</ul>", "<ul><li>a<li>y</ul>", "<ul><li>y</ul>"],
        [
            "<ul><li>a<li>b</ul>",
            "<ul><li>a<li>n<li>b</ul>",
            "<ul><li>a</ul>",
            "<ul><li>a<li>n</ul>",
        ],
        [
            "<ul><li>a<li>b<li>c<li>d</ul>",
            "<ul><li>c<li>d</ul>",
            "<ul><li>a<li>d</ul>",
            "<ul><li>d</ul>",
        ],
        [
            "<ul><li>a</ul>",
            "<ul><li>a<li>b</ul>",
            "<ul><li>a<li>b<li>c</ul>",
            "<ul><li>a<li>b<li>c</ul>",
        ],
        ["<p>a</p>", "<p>n</p><p>a</p>", "<p class=x>a</p>", "<p>n</p><p class=x>a</p>"],
        [
            "<p>0<p>0<p>0<p>0<p>0",
            "<p>1<p>0<p>0<p>0<p>2",
            "<p>0<p>0<p>3<p>0<p>0",
            "<p>1<p>0<p>3<p>0<p>2",
        ],
        [
            "<ul>\r\n <li>a</li>\r\n <li>b</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b</li>\r\n <li>c</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b!</li>\r\n</ul>",
            "<ul>\r\n <li>a</li>\r\n <li>b!</li>\r\n <li>c</li>\r\n</ul>",
        ],
    ]);
}

#[test]
fn an_edit_follows_what_was_moved_wrapped_or_laid_out_afresh() {
    check_joined(&[
        [
            "<p>a b</p><hr><p>c d e</p>",
            "<hr><p>c d e</p><p>a b</p>",
            "<p>a x</p><hr><p>c d e</p>",
            "<hr><p>c d e</p><p>a x</p>",
        ],
        [
            "<ol><li>a b c d<li>e</ol><ul><li>f</ul>",
            "<ol><li>e</ol><ul><li>f<li>a b c x</ul>",
            "<ol><li id=y>a b c d<li>e</ol><ul><li>f</ul>",
            "<ol><li>e</ol><ul><li>f<li id=y>a b c x</ul>",
        ],
        ["<p>a b</p>", "<div><p>a b</p></div>", "<p>a c</p><hr>", "<div><p>a c</p></div><hr>"],
        ["<div><p>a b</p></div>", "<p>a b</p>", "<div><p>a c</p></div>", "<p>a c</p>"],
        ["<p>a b c", "<p>a <b>b</b> c", "<p>a x c", "<p>a <b>x</b> c"],
        ["<p>a b c d</p>", "<p>a b</p><p>c d</p>", "<p>a b c x</p>", "<p>a b</p><p>c x</p>"],
        ["<p>a b\nc d", "<p>a\nb c\nd", "<p>a b\nx d", "<p>a\nb x\nd"],
        [
            "<ul>\n<li>a</li>\n</ul>",
            "<nav>\r\n  <ul>\r\n    <li>a</li>\r\n  </ul>\r\n</nav>",
            "<ul>\n<li>b</li>\n</ul>",
            "<nav>\r\n  <ul>\r\n    <li>b</li>\r\n  </ul>\r\n</nav>",
        ],
        [
            "<ul>\n<li>a</li>\n</ul>",
            "<ul>\r\n\t<li>a</li>\r\n</ul>",
            "<ul>\n<li>a</li>\n<li>b</li>\n</ul>",
            "<ul>\r\n\t<li>a</li>\r\n\t<li>b</li>\r\n</ul>",
        ],
    ]);
}

#[test]
fn what_cannot_be_joined_is_a_conflict() {
    use ConflictKind::*;
    let mut faults = Vec::new();
    for (sources, kind) in [
        (["<p>a b", "<p>a x", "<p>a y"], Rival),
        (["<p>winter", "<p>Winter", "<p>winters"], Rival),
        (["<p>晴天", "<p>雨天", "<p>晴日"], Rival),
        (["<a href=/a/b>", "<a href=/x/b>", "<a href=/a/y>"], Rival),
        (["<a class=a>", "<a class=b>", "<a class=c>"], Rival),
        (["<a\nx\ny>", "<a z=1\nx\ny>", "<a\nx\ny z=2>"], Rival),
        (["<a x=1>", "<a>", "<a x=2>"], Rival),
        (["<ul><li>a</ul>", "<ul><li>a<li>b</ul>", "<ul><li>a<li>c</ul>"], Rival),
        (["<pre>a b</pre>", "<pre>a  b</pre>", "<pre>a   b</pre>"], Rival),
        (
            ["<script>f(1, 2)</script>", "<script>// f(1, 2)</script>", "<script>f(1, 3)</script>"],
            Rival,
        ),
        (["<p>a b</p><hr>", "<hr>", "<p>a c</p><hr>"], Removed),
        (["<p>a b</p><hr>", "<hr>", "<p>a</p><hr>"], Removed),
        (["<p>a b</p><hr>", "<hr>", "<p id=x>a b</p><hr>"], Removed),
        (["<p>a b c", "<p>a <b>b</b> c", "<p>a c"], Removed),
        (
            [
                "<p>a</p><p>b c</p><p>d e</p>",
                "<p>b c</p><p>d e</p><p>a</p>",
                "<p>b c</p><p>d e</p>",
            ],
            Removed,
        ),
        (["<p>a b c</p>", "<!--<p>a b c</p>-->", "<p>a x c</p>"], Rival),
        (
            [
                "<p>a</p><h1>b c d</h1><h2>e f g</h2>",
                "<h1>b c d</h1><p>a</p><h2>e f g</h2>",
                "<h1>b c d</h1><h2>e f g</h2><p>a</p>",
            ],
            Move,
        ),
        (
            [
                "<div id=a>a</div><div id=b>b</div>",
                "<div id=b>b<div id=a>a</div></div>",
                "<div id=a>a<div id=b>b</div></div>",
            ],
            Move,
        ),
        (["<div>a b</div>", "<div><p>a b</p></div>", "<div>a <hr> b</div>"], ReadBack),
        (
            [
                "<div>\na\nb\nc\n</div>",
                "<div><p>\na\nb\nc\n</p></div>",
                "<div>\na\nb<hr>\nc\n</div>",
            ],
            ReadBack,
        ),
        (["<p>a b c d", "<p><b>a b c</b> d", "<p>a <i>b c d</i>"], ReadBack),
        (["<p>a<p>b", "<p id=x>a<p>b", "<p>a<p id=x>b"], ReadBack),
    ] {
        for merged in merges(sources) {
            if merged.conflicts().first().map(|conflict| conflict.kind()) != Some(kind) {
                faults.push(format!(
                    "{sources:?}: {:?} {:?}",
                    merged.to_source(),
                    merged.conflicts()
                ));
            }
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Checks that each row is a conflict whose sides are the versions' own text, and that choosing a
/// side throughout gives that side's page.
#[track_caller]
fn check_rivals(rows: &[[&str; 3]]) {
    let mut faults = Vec::new();
    for &[base, ours, theirs] in rows {
        for (merged, ours) in merges([base, ours, theirs]).zip([ours, theirs].into_iter().cycle()) {
            let is_own = merged.conflicts().iter().all(|it| it.ours() == &ours[it.ours_range()]);
            let chosen = merged.resolve(|_| Choice::Ours).to_source();
            if merged.conflicts().is_empty() || !is_own || chosen != ours {
                faults.push(format!("{ours:?}: {:?}", merged.to_source()));
            }
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_value_that_is_not_prose_is_merged_whole() {
    check_rivals(&[
        ["<a href='my old a.pdf'>", "<a href='our old a.pdf'>", "<a href='my old b.pdf'>"],
        ["<a onclick='f(a) ; g(b)'>", "<a onclick='f(x) ; g(b)'>", "<a onclick='f(a) ; g(y)'>"],
        ["<a d='M 0\n1\n2 3'>", "<a d='M 9\n1\n2 3'>", "<a d='M 0\n1\n2 9'>"],
        ["<a style='a:url(b;c)'>", "<a style='a:url(x;c)'>", "<a style='a:url(b;y)'>"],
        ["<a style='a:\"b;c\"'>", "<a style='a:\"x;c\"'>", "<a style='a:\"b;y\"'>"],
        ["<a style='a:1'>", "<a style='a:1;margin:0'>", "<a style='a:1;margin-top:1px'>"],
        ["<a x=1 y=2>", "<a y=2>", "<a x=3 y=2>"],
    ]);
}

#[test]
fn white_space_that_is_content_is_not_lost() {
    check_rivals(&[
        ["<input value='a b'>", "<input value='a  b'>", "<input value='a   b'>"],
        ["<a title='a b'>", "<a title='a  b'>", "<a title='a   b'>"],
        ["<hr><input value='a b'>", "<hr><input value='a  b'>", "<hr>"],
        ["<pre>a b c d</pre>", "<pre>a b  c d</pre>", "<pre>a x d</pre>"],
        ["<pre>a</pre>", "<pre>a b c</pre>", "<pre>a b  c</pre>"],
        ["<script>`a\n b`</script>", "<script>`a\n  b`</script>", "<script>`a\n\tb`</script>"],
    ]);
    check_joined(&[
        ["<a title='a b c'>", "<a title='a b  c'>", "<a title='x b c'>", "<a title='x b  c'>"],
        ["<pre>a\nb</pre>", "<pre>a\n b</pre>", "<pre>a\r\nb</pre>", "<pre>a\r\n b</pre>"],
    ]);
}

#[test]
fn there_is_one_of_what_there_can_be_one_of() {
    let select = |at: usize| {
        let option =
            |n| format!("<option{}>{n}</option>\n", if n == at { " selected" } else { "" });
        format!("<select>\n{}</select>", String::from_iter((0..5).map(option)))
    };
    let radios = |a: &str, b: &str| {
        format!("<input type=radio name=r{a}><input type=radio name=r value=b{b}>")
    };
    check_rivals(&[
        [&select(2), &select(0), &select(4)],
        [
            "<head></head><p>a</p>",
            "<head><title>b</title></head><p>a</p>",
            "<head></head><p>a</p><title>c</title>",
        ],
        [&radios("", ""), &radios(" checked", ""), &radios("", " checked")],
        [
            "<head><meta></head>",
            "<head><title>a</title><meta></head>",
            "<head><meta><title>b</title></head>",
        ],
    ]);
    let merged =
        merges(["<head></head>", "<head><title>a</title></head>", "<head><title>b</title></head>"]);
    assert!(merged.into_iter().all(|merged| merged.conflicts()[0].both().is_none()));
}

#[test]
fn a_conflict_holds_whole_elements_and_whole_blocks() {
    check_rivals(&[
        ["<p>a b c", "<p>a <strong>b</strong> c", "<p>a c"],
        ["<p>a b c</p>", "<p><b>a b</b> c</p>", "<p>a <i>b c</i></p>"],
        ["<p>a b c</p>", "<p><b id=x>a b</b> c</p>", "<p>a <b id=y>b c</b></p>"],
        ["<b>a b</b>", "<i>a b</i>", "<u>a b</u>"],
        ["a b c d", "{% if x %}a b c{% endif %} d", "a {% if y %}b c d{% endif %}"],
        [
            "a\nb\nc\nd\n",
            "{% if x %}\na\nb\nc\n{% endif %}\nd\n",
            "a\n{% if y %}\nb\nc\nd\n{% endif %}\n",
        ],
        [
            "{% if a and b %}c{% endif %}",
            "{% if x and b %}c{% endif %}",
            "{% if a and y %}c{% endif %}",
        ],
    ]);
    let merged = merges(["<p>a b c", "<p>a <strong>b</strong> c", "<p>a c"]).next().unwrap();
    let sides =
        merged.conflicts().iter().map(|it| [it.base(), it.ours(), it.theirs()].map(str::trim));
    assert_eq!(Vec::from_iter(sides), [["b", "<strong>b</strong>", ""]]);
}

#[test]
fn what_a_side_withdrew_does_not_come_back() {
    for sources in [
        [
            "<p><a>a</a></p><p>secret</p><p>z</p>",
            "<p><a>a</a></p><p>z</p>",
            "<p><a>a</a>secret</p><p>z</p>",
        ],
        [
            "<p>a</p>\n<hr>\n<hr>\n<p>b c d</p>\n",
            "<p>a</p>\n<hr>\n<hr>\n",
            "<p>a b c d</p>\n<hr>\n<hr>\n",
        ],
        [
            "<a>a</a> <a>b</a> <a>c</a>",
            "<a>a</a> <a>b</a> {% if x %}<a>c</a>{% endif %}",
            "<a>c</a> <a>a</a> <a>b</a>",
        ],
        [
            "<p><a>a</a></p><p>b</p><p>z b</p>",
            "<p><a>a</a></p><p>z b</p>",
            "<p><a>a</a>b</p><p>z b</p>",
        ],
        ["a b c d e f", "b c a d e f", "b c d e a f"],
        ["a b c d e", "a b c {% if x %}d e{% endif %}", "d a b c e"],
    ] {
        assert!(merges(sources).all(|merged| !merged.conflicts().is_empty()), "{sources:?}");
    }
}

/// A table from rows of cells. Those in capitals are headings.
fn table(rows: &str) -> String {
    let cell = |text: &str| match text.starts_with(char::is_uppercase) {
        true => format!("<th>{text}</th>\n"),
        false => format!("<td>{text}</td>\n"),
    };
    let row =
        |cells: &str| format!("<tr>\n{}</tr>\n", String::from_iter(cells.split(' ').map(cell)));
    format!("<table>\n{}</table>\n", String::from_iter(rows.split(", ").map(row)))
}

#[test]
fn a_table_keeps_its_grid() {
    for rows in [
        ["5 3 3", "3 3 2", "5 0 3"],
        ["10 20 30", "20 30 40", "10 25 30"],
        ["A B C, a 1 2", "A C B, a 2 1", "A B C, a 1 2, b 3 4"],
        ["A B C, a 1 2", "A C, a 2", "A B C, a 1 2, b 3 4"],
        ["A B, a 1", "A C B, a 5 1", "A B, a 1, b 3"],
        ["a b, y y, 1 2", "b a, y y, 2 1", "a b, n y, 1 2"],
    ] {
        check_rivals(&[rows.map(table).each_ref().map(String::as_str)]);
    }
    for rows in [
        ["A B C, 5 3 3", "A B C, 3 3 2", "A B C, 5 0 3", "A B C, 3 0 2"],
        ["A B, y y, 1 2", "B A, y y, 2 1", "A B, n y, 1 2", "B A, y n, 2 1"],
        ["A B, y y", "A C B, y y y", "A B, y n", "A C B, y y n"],
        ["A B, a 1", "A B, a 2", "A B, a 1, b 3", "A B, a 2, b 3"],
    ] {
        check_joined(&[rows.map(table).each_ref().map(String::as_str)]);
    }
}

#[test]
fn a_conflict_in_the_base_must_be_settled_alike() {
    let page = |middle: &str, last: &str| format!("<p>\na\n{middle}\nb\n{last}\n</p>\n");
    let base = page("<<<<<<<<< x\nfive\n=========\nsix\n>>>>>>>>> y", "c d");
    check_rivals(&[[&base, &page("five", "c d"), &page("six", "c d")]]);
    check_joined(&[["<pre>\n>>> a b", "<pre>\n>>> x b", "<pre>\n>>> a y", "<pre>\n>>> x y"]]);
    check_joined(&[[&base, &page("six", "x d"), &page("six", "c y"), &page("six", "x y")]]);
}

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
fn versions_of_one_parse_get_the_same_care() {
    for parse in PARSERS {
        let base = parse("<p>a</p><p>b</p><table><tr><td>1<td>2</table>");
        let typed = |at: usize, text: &str| base.splice_source(at..at, text).unwrap();
        for (ours, theirs) in [
            (typed(2, " id=x"), typed(10, " id=x")),
            (typed(32, "<td>0"), typed(37, "<tr><td>3<td>4")),
        ] {
            assert!(!merge(&base, &ours, &theirs).conflicts().is_empty(), "{ours}");
        }
    }
}

#[test]
fn template_code_is_one_word_and_its_blocks_must_nest() {
    for (syntax, sources, expected) in [
        ("jinja", ["{{ a b }} c", "{{ a x }} c", "{{ a b }} y"], Some("{{ a x }} y")),
        ("jinja", ["{{ a b }}", "{{ x b }}", "{{ a y }}"], None),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c y }} e'>"],
            None,
        ),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c d }} y'>"],
            Some("<a alt='{{ x d }} y'>"),
        ),
        (
            "jinja",
            [
                "<a {% if a %}b=1{% endif %}>",
                "<a {% if x %}b=1{% endif %}>",
                "<a {% if a %}b=1{% endif %} c>",
            ],
            Some("<a {% if x %}b=1{% endif %} c>"),
        ),
        ("jinja", ["<a {{ a }}>", "<a {{ x }}>", "<a {{ y }}>"], None),
        (
            "jinja",
            ["<tr><td>a b", "{% if x %}<tr><td>a b{% endif %}", "<tr><td>y b"],
            Some("{% if x %}<tr><td>y b{% endif %}"),
        ),
        (
            "jinja",
            ["a b c d", "{% if x %}a b c{% endif %} d", "a {% for y %}b c d{% endfor %}"],
            None,
        ),
        (
            "php",
            ["<a b='<?= $c['d'] ?>'>e", "<a b='<?= $c['d'] ?>' x>e", "<a b='<?= $c['y'] ?>'>e"],
            Some("<a b='<?= $c['y'] ?>' x>e"),
        ),
        (
            "xml",
            ["<A><b c='1'/><d/></A>", "<A><d/><e/><b c='1'/></A>", "<A><b c='2' C='3'/><d/></A>"],
            Some("<A><d/><e/><b c='2' C='3'/></A>"),
        ),
    ] {
        let [base, ours, theirs] =
            sources.map(|source| Html::parse_with(source, syntax.parse().unwrap()));
        let merged = merge(&base, &ours, &theirs).to_version().ok();
        assert_eq!(merged.as_ref().map(Html::to_source_lossy).as_deref(), expected, "{sources:?}");
        assert!(merged.is_none_or(|merged| merged.syntax() == base.syntax()));
    }
    let class = |words: &str| {
        format!("<a class='{{% if a %}}b{{% endif %}} {words} {{% if a %}}b{{% endif %}}'>")
    };
    check_joined(&[[&class("c d"), &class("x d"), &class("c y"), &class("x y")]]);
}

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

#[test]
fn an_unchanged_side_gives_the_other() {
    let (base, side) = (Html::parse("<p>a"), Html::parse("<p>b"));
    for unchanged in [base.clone(), Html::parse("<p>a")] {
        for merged in [merge(&base, &side, &unchanged), merge(&base, &unchanged, &side)] {
            assert!(Node::ptr_eq(merged.to_version().unwrap().document(), side.document()));
        }
    }
    let respelled = base.splice_source(1..2, "P").unwrap();
    assert_eq!(merge(&base, &side, &respelled).to_source(), "<P>b");
}

#[test]
fn a_merge_of_related_versions_shares_what_neither_changed() {
    for parse in PARSERS {
        let base = parse(&String::from_iter((0..3000).map(|n| format!("<p>one two {n:05}</p>"))));
        let edited = base.rewrite("p:nth-child(7)", |_| Edit::add_class("x")).unwrap();
        let ours = edited.reparse().unwrap();
        let theirs = base.splice_source(40_003..40_006, "1").unwrap();
        let merged = merge(&base, &ours, &theirs).to_version().unwrap();
        assert_eq!(merged.to_source().unwrap(), merge(&base, &edited, &theirs).to_source());
        assert_eq!(coppice_html::diff(&base, &merged).len(), 2);
        assert!(merged.reparsed_range().unwrap().len() < 100);
    }
}

#[test]
fn our_nodes_can_be_followed_into_the_merge() {
    let sources = [
        "<p>first</p><p>a b</p><hr>",
        "<p>first</p><p>x b</p><hr>",
        "<p>new</p><p>first</p><p>a y</p>",
    ];
    for parse in PARSERS {
        let [base, ours, theirs] = sources.map(parse);
        let merged = merge(&base, &ours, &theirs).to_version().unwrap();
        let followed = |name: &str| {
            let node = ours.find(|node| node.has_name(name)).unwrap();
            merged
                .follow(&ours, node)
                .map(|cursor| coppice_html::render::render_html(cursor.node()))
        };
        assert_eq!((followed("p").as_deref(), followed("hr")), (Some("<p>first</p>"), None));
    }
}

#[test]
fn a_sanitized_side_is_merged_as_its_own_text() {
    let base = Html::parse("<p>a</p><p onclick=x>b</p><img src=x onerror=y ");
    let ours = base.splice_source(3..4, "A").unwrap();
    let merged = merge(&base, &ours, &base.sanitize(&SanitizeOptions::default()));
    assert_eq!(merged.to_source(), "<p>A</p><p>b</p>");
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
