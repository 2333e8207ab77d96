//! Changes that must not be joined, each beside its nearest kin that can be.

use coppice_html::diff::text_edits;
use coppice_html::merge::{Choice, ConflictKind, merge};

use super::{check_joined, check_right_or_in_conflict, merges};
use crate::support::PARSERS;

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
fn no_change_reaches_text_that_it_was_not_meant_for() {
    let terms = "<dl><dt>A</dt><dd>a</dd><dt>B</dt><dd>b</dd><dd>c</dd></dl>";
    let more = terms.replace("</dl>", "<dd>new</dd></dl>");
    let [whole, halves] =
        ["<p>one two three four five</p>", "<p>one two three four</p><p>five</p>"];
    let sections = "<h2>A</h2><p>a</p><h2>B</h2><p>b</p>";
    for row in [
        [terms, "<dl><dt>A</dt><dd>a</dd></dl>", &more],
        [terms, &terms.replace("<dt>B</dt>", ""), &more],
        [terms, &terms.replace("<dd>c", "<dt>C</dt><dd>c"), &more],
        [sections, "<h2>A</h2><p>a</p>", &format!("{sections}<p>new</p>")],
        [halves, whole, &halves.replacen("<p>", "<p hidden>", 1)],
        [whole, halves, &whole.replace("<p>", "<p hidden>")],
    ] {
        // With a line for each word and tag, git would join most of these.
        let lines = row.map(|text| {
            text.replace('>', ">\n")
                .replace(" t", "\nt")
                .replace(" f", "\nf")
                .replace("</p", "\n</p")
        });
        for sources in [row, lines.each_ref().map(String::as_str)] {
            let base = PARSERS[1](sources[0]);
            let [ours, theirs] = [1, 2].map(|side| {
                let edits = text_edits(&base, &PARSERS[1](sources[side])).into_iter().rev();
                edits.fold(base.clone(), |page, it| {
                    page.splice_source(it.span().bytes(), it.text()).unwrap()
                })
            });
            for merged in merges(sources).chain([merge(&base, &ours, &theirs)]) {
                assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
            }
        }
    }
    let [renamed, both] = [terms, &more].map(|text| text.replace(">B<", ">B!<"));
    check_joined(&[
        [terms, &renamed, &more, &both],
        [terms, &terms.replace("<dd>c</dd>", ""), &more, &more.replace("<dd>c</dd>", "")],
        [
            sections,
            "<h2>A</h2><p>a</p>",
            &format!("{sections}<h2>C</h2><p>c</p>"),
            "<h2>A</h2><p>a</p><h2>C</h2><p>c</p>",
        ],
    ]);
}

#[test]
fn a_split_a_join_or_a_copy_is_not_torn_apart() {
    let [note, ash] = ["Note.", "Ash grows tall in the cold north."];
    let rest = "<p>Elm likes water and grows in every valley.</p><p>Oak is wide and old.</p>";
    let (whole, halves) = (format!("<p>{note} {ash}</p>"), format!("<p>{note}</p><p>{ash}</p>"));
    let terms = ["<dt>A</dt><dd>one</dd>", "<dt>B</dt><dd>two</dd><dt>C</dt><dd>three</dd>"];
    for row in [
        [format!("{whole}{rest}"), format!("{halves}{rest}"), format!("{rest}{whole}")],
        [halves.clone(), whole.clone(), format!("<p>{note}</p><aside><p>{ash}</p></aside>")],
        [
            halves.clone(),
            whole.clone(),
            format!("<p>{note}</p>{{% if a %}}<p>{ash}</p>{{% endif %}}"),
        ],
        [
            "<div class=a><div class=b>x y</div></div>".into(),
            "<div class=a lang=en>x y</div>".into(),
            "<div class=a><div class=b hidden>x y</div></div>".into(),
        ],
        [terms.concat(), [terms[1], terms[0]].concat(), terms.join("<dd>uno</dd>")],
        [
            "<p>One. More.</p>\n<p>Three.</p>".into(),
            "<p>One. Three.</p>".into(),
            "<p>One. More.</p>\n<p>Two.</p>\n<p>Three.</p>".into(),
        ],
        [
            whole.clone(),
            whole.replace("cold", "<b>cold</b>") + &whole.replace("Ash", "Elm"),
            whole.replace("tall", "slowly"),
        ],
    ] {
        for merged in merges(row.each_ref().map(String::as_str)) {
            assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
        }
    }
}

#[test]
fn two_wrappers_share_no_end_tag_and_none_is_left_empty() {
    let base = "<div>\n<p><b>One</b> two</p>\n<p><b>Three</b> four</p>\n</div>";
    let wrapped = |class: &str| {
        base.replacen("<p>", &format!("<section class={class}>\n<p>"), 1).replacen(
            "</p>",
            "</p>\n</section>",
            1,
        )
    };
    let (ours, theirs) =
        (wrapped("a").replace("<b>T", "<b id=x>T"), wrapped("b").replace("<b>One</b>", "One"));
    let [ash, elm] = ["<li><a href=/a>Ash</a></li>", "<li><a href=/e>Elm</a></li>"];
    let items =
        [[ash, elm].concat(), [elm, ash].concat(), format!("{{% if s %}}{ash}{{% endif %}}{elm}")];
    for merged in merges([base, &ours, &theirs]).chain(merges(items.each_ref().map(String::as_str)))
    {
        for choice in [Choice::Ours, Choice::Theirs] {
            let text = merged.resolve(|_| choice.clone()).to_source();
            assert_eq!(
                text.matches("<section").count(),
                text.matches("</section").count(),
                "{text}"
            );
            assert!(!text.contains("%}{%"), "{text}");
        }
    }
}

#[test]
fn no_logic_results_that_neither_side_wrote() {
    use coppice_html::Syntax::*;
    let branches = "<p v-if=z>Zero</p><p v-if=a>One</p><p v-else>Not a</p><hr>";
    let without_else = "<p v-if=z>Zero</p><p v-if=a>One</p><hr>";
    for (syntax, sources) in [
        (Vue, [without_else, branches, "<p v-if=z>Zero</p><hr>"]),
        (Vue, [without_else, branches, "<p v-if=z>Zero</p><p>One</p><hr>"]),
        (Vue, [without_else, branches, "<p v-if=z>Zero</p><div><p v-if=a>One</p></div><hr>"]),
        (Vue, ["<img src=a>", "<img :title=t src=a>", "<img src=a title=T>"]),
        (Svelte, ["<input name=n>", "<input {disabled} name=n>", "<input name=n disabled={x}>"]),
        (Angular, ["<p id=a>x</p>", "<p *ngIf=a id=a>x</p>", "<p id=a *ngFor=b>x</p>"]),
        (Django, ["<input disabled>", "<input {% if x %}disabled{% endif %}>", "<input>"]),
        (
            Django,
            [
                "{% for x in xs %}<p>a</p>{% endfor %}",
                "<p>a</p>",
                "{% for x in xs %}<p>a</p><p>{{ x }}</p>{% endfor %}",
            ],
        ),
    ] {
        let [base, ours, theirs] =
            sources.map(|source| coppice_html::Html::parse_with(source, syntax));
        for merged in [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)] {
            assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
        }
    }
}

#[test]
fn a_change_does_not_reach_what_it_was_not_meant_for() {
    for sources in [
        [
            "<img src=\"cat.jpg\">\n<img src=\"dog.jpg\">\n",
            "<img src=\"img/dog.jpg\">\n<img src=\"img/fox.jpg\">\n",
            "<img src=\"cat.jpg\">\n<img src=\"dog.jpg\" alt=\"A dog\">\n",
        ],
        [
            "<h3>Ann</h3>\n<dl>\n<dt>Mon</dt>\n<dd>Yes</dd>\n<dt>Tue</dt>\n<dd>Yes</dd>\n</dl>\n<h3>Bob</h3>\n<dl>\n<dt>Mon</dt>\n<dd>No</dd>\n<dt>Tue</dt>\n<dd>No</dd>\n</dl>\n",
            "<h3>Ann</h3>\n<dl>\n<dt>Tue</dt>\n<dd>Yes</dd>\n<dt>Mon</dt>\n<dd>Yes</dd>\n</dl>\n<h3>Bob</h3>\n<dl>\n<dt>Tue</dt>\n<dd>No</dd>\n<dt>Mon</dt>\n<dd>No</dd>\n</dl>\n",
            "<h3>Ann</h3>\n<dl>\n<dt>Mon</dt>\n<dd>Yes</dd>\n<dt>Tue</dt>\n<dd>Yes</dd>\n</dl>\n<h3>Bob</h3>\n<dl>\n<dt>Mon</dt>\n<dd>No</dd>\n<dt>Tue</dt>\n<dd class=\"hot\">No</dd>\n</dl>\n",
        ],
        ["<img src=a><img src=b>", "<img src=b x><img src=a x>", "<img src=a alt=A><img src=b>"],
        [
            "<table>\n<tr><th>Name</th><th>Free</th><th>Pro</th></tr>\n<tr><td>API</td><td>Yes</td><td>No</td></tr>\n<tr><td>Chat</td><td>Yes</td><td>No</td></tr>\n</table>\n",
            "<table>\n<tr><th>Name</th><th>Extra</th><th>Free</th><th>Pro</th></tr>\n<tr><td>Chat</td><td>No</td><td>Yes</td><td>No</td></tr>\n<tr><td>API</td><td>Yes</td><td>Yes</td><td>No</td></tr>\n</table>\n",
            "<table>\n<tr><th>Name</th><th>Free</th><th>Pro</th></tr>\n<tr><td>API</td><td>Yes (beta)</td><td>No</td></tr>\n<tr><td>Chat</td><td>Yes</td><td>No</td></tr>\n</table>\n",
        ],
        [
            "<table>\n<tr><th>Name</th><th>Pro</th><th>Max</th></tr>\n<tr><td>API</td><td>Yes</td><td>Yes</td></tr>\n<tr><td>Chat</td><td>No</td><td>Yes</td></tr>\n</table>\n",
            "<table>\n<tr><th>Name</th><th>Pro</th><th>Extra</th><th>Max</th></tr>\n<tr><td>API</td><td>Yes</td><td>No</td><td>Yes</td></tr>\n</table>\n",
            "<table>\n<tr><th>Name</th><th>Pro</th><th>Max</th></tr>\n<tr><td>API</td><td>Yes</td><td>Yes</td></tr>\n<tr><td>Chat</td><td>No</td><td>Soon</td></tr>\n</table>\n",
        ],
        [
            "<div class=a>\n<img src=a.png>\n</div>\n<p>Some text here</p>\n",
            "<p>Some text here</p>\n<div class=a>\n<img src=a.png alt=A>\n</div>\n",
            "<div class=a>\n</div>\n<p>Some text here</p>\n",
        ],
        [
            "<div><div class=a><div>No items found.</div></div></div>\n",
            "<div><div class=a><div hidden>Nothing was found.</div></div></div>\n",
            "<div><div class=a>No items found.</div></div>\n",
        ],
        [
            "<div class=pic><img src=a></div>\n<h4>Hazel rods</h4>\n",
            "<div class=title><h4>Hazel rods</h4></div>\n",
            "<div class=pic hidden><img src=a></div>\n<h4>Hazel rods</h4>\n",
        ],
        [
            "<table>\n<tr><th>Item</th><th>min</th><th>max</th></tr>\n<tr><td>Tea</td><td>5</td><td>5</td></tr>\n<tr><td>Rum</td><td>1</td><td>9</td></tr>\n<tr><td>Gin</td><td>2</td><td>7</td></tr>\n</table>\n",
            "<table>\n<tr><th>Item</th><th>Max</th><th>Min</th></tr>\n<tr><td>Tea</td><td>5</td><td>5</td></tr>\n<tr><td>Rum</td><td>9</td><td>1</td></tr>\n<tr><td>Gin</td><td>7</td><td>2</td></tr>\n</table>\n",
            "<table>\n<tr><th>Item</th><th>min</th><th>max</th></tr>\n<tr><td>Tea</td><td>4</td><td>5</td></tr>\n<tr><td>Rum</td><td>1</td><td>9</td></tr>\n<tr><td>Gin</td><td>2</td><td>7</td></tr>\n</table>\n",
        ],
        [
            "<ul><li><img src=a></li></ul><p>Cut it in winter</p>",
            "<p>Cut it in winter</p><ul><li><img src=a alt=A></li></ul>",
            "<ul><li></li></ul><p>Cut it in winter</p>",
        ],
    ] {
        for merged in merges(sources) {
            assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
        }
    }
}

#[test]
fn a_lone_word_in_another_column_does_not_show_that_its_row_moved() {
    let table = |[a, b, c, d]: [&str; 4]| {
        format!(
            "<table><tr><th>x</th><th>y</th></tr><tr><td>{a}</td><td>{b}</td></tr><tr><td>{c}</td><td>{d}</td></tr></table>"
        )
    };
    let [base, ours, theirs, right] = [
        ["no", "yes", "no", "no"],
        ["no", "no", "yes", "no"],
        ["yes", "yes", "no", "no"],
        ["yes", "no", "yes", "no"],
    ]
    .map(table);
    check_right_or_in_conflict(merges([&base, &ours, &theirs]), &right);
}

#[test]
fn a_numbered_row_is_not_taken_for_a_new_one_with_its_old_cells() {
    let table = |rows: &[&str]| {
        let row = |(at, cells): (usize, &&str)| {
            let tag = if at == 0 { "th" } else { "td" };
            format!(
                "<tr>{}</tr>\n",
                String::from_iter(cells.split(' ').map(|it| format!("<{tag}>{it}</{tag}>")))
            )
        };
        format!("<table>\n{}</table>\n", String::from_iter(rows.iter().enumerate().map(row)))
    };
    let base = table(&["Name a b", "r0 no yes", "r1 no no", "r2 yes yes"]);
    let ours = table(&["Name a b", "r0 yes yes", "r1 no no", "r2 yes yes"]);
    let theirs = table(&["Name b a", "r9 no yes", "r0 no no", "r1 no no", "r2 yes yes"]);
    let right = table(&["Name b a", "r9 no yes", "r0 no yes", "r1 no no", "r2 yes yes"]);
    check_right_or_in_conflict(merges([&base, &ours, &theirs]), &right);
}

#[test]
fn words_keep_their_order_through_a_split_or_a_join() {
    let all = &["Ash", "grows", "tall", "in", "the", "cold", "north"];
    let paragraphs = |parts: &[&[&str]]| -> String {
        parts.iter().map(|words| format!("<p>{}</p>\n", words.join(" "))).collect()
    };
    let (mut joined, mut count) = (0, 0);
    for (words, cut) in
        [3, 7].into_iter().flat_map(|len| (1..len).map(move |cut| (&all[..len], cut)))
    {
        let (whole, halves) = (paragraphs(&[words]), paragraphs(&[&words[..cut], &words[cut..]]));
        let new = |at: usize| [&words[..at], &["new", "bit"], &words[at..]].concat();
        let mut rows = Vec::from_iter(
            (0..=words.len()).map(|at| (&whole, &halves, paragraphs(&[&new(at)]), new(at))),
        );
        let parted = paragraphs(&[&words[..cut], &["new", "bit"], &words[cut..]]);
        rows.push((&halves, &whole, parted, new(cut)));
        for (base, ours, theirs, wanted) in rows {
            for merged in merges([base, ours, &theirs]) {
                count += 1;
                if merged.conflicts().is_empty() {
                    let text = merged.to_source().replace("<p>", " ").replace("</p>", " ");
                    assert_eq!(Vec::from_iter(text.split_whitespace()), wanted, "{ours}{theirs}");
                    joined += 1;
                }
            }
        }
    }
    assert!(2 * joined > count, "only {joined} of {count}");
}
