//! Accepting a change accepts no other; folding; and what the old transform does not repeat.

use std::cell::Cell;

use coppice_html::compare::{Accepted, Builds, Survey};
use coppice_html::diff::DiffOptions;
use coppice_html::testing::{Comparison, Generator, on_strings};
use coppice_html::{Dialect, Html, LoadOptions};

fn page(source: &str) -> Html {
    Html::load_text(source, &LoadOptions::default()).unwrap()
}

fn between(old: &str, new: &str, known: &Accepted) -> Survey {
    let builds = Builds::default().accepting(known.clone());
    let mut survey = builds.examine("page", [&page(old), &page(new)], None);
    survey.accept(known);
    survey
}

/// The file that accepts the changes from `old` to `new`, as it reads back.
fn accepting(old: &str, new: &str) -> Accepted {
    Accepted::parse(&Accepted::from(&between(old, new, &Accepted::default())).to_string()).unwrap()
}

#[test]
#[rustfmt::skip]
fn another_change_of_an_accepted_group_fails() {
    let long = "a long warning that goes on ".repeat(9);
    let [one, two] = ["1", "2"].map(|end| format!("<aside>{long}{end}</aside>"));
    for [old, seen, other_old, other] in [
        [r#"<script> {"price":10}</script>"#, r#"<script>{"price":10}</script>"#, "", r#"<script>{"price":99}</script>"#],
        [r#"<script>x={"count":10,"price":10,"z":0}</script>"#, r#"<script>x={"count":9,"price":10,"z":0}</script>"#, "", r#"<script>x={"count":10,"price":9,"z":0}</script>"#],
        ["<script>\n// a long remark\ncall(it)</script>", "<script>// a long remark\ncall(it)</script>", "", "<script>\n// a long remark call(it)</script>"],
        ["<script>\n/* a long remark */ f()\ng()</script>", "<script>/* a long remark */ f()\ng()</script>", "", "<script>/* a long remark */ f()g()</script>"],
        ["<input type=text><input type=password>", "<input><input type=password>", "", "<input type=text><input>"],
        ["<p style='display: none'>a", "<p style='display:none'>a", "", "<p style='display:block'>a"],
        ["<p class=a hidden>a<p class=b hidden>b", "<p class=a>a<p class=b hidden>b", "", "<p class=a hidden>a<p class=b>b"],
        ["<main>1</main><footer>1</footer>", "<main>1</main><footer>2</footer>", "", "<main>2</main><footer>1</footer>"],
        ["<div></div><div>Warning</div>", "<div>Warning</div>", "", "<div></div>"],
        ["<span>Warning</span>.", "Warning.", "", "."],
        ["a <span>b</span> c", "a b c", "", "ab c"],
        ["<b title=a>x</b>", "<strong title=a>x</strong>", "", "<strong title=b>x</strong>"],
        ["<p><img src=a></p>", "<p><svg></svg></p>", "", "<p></p>"],
        ["<p>one</p><h1>two three</h1>", "<h1>two three</h1><p>one</p>", "", "<h1>two three</h1>"],
        ["<p><b>a</b> b c", "<p><b>a b</b> c", "", "<p><b>a b c</b>"],
        ["<div> <b>a</b> <b>b</b></div>", "<div><b>a</b> <b>b</b></div>", "", "<div><b>a</b><b>b</b></div>"],
        ["<p>Tea: 10<p>Cake: 10", "<p>Tea: 11<p>Cake: 10", "", "<p>Tea: 11<p>Cake: 11"],
        ["<p>Tea: <b>10</b><p>Cake: <b>10</b>", "<p>Tea: <b>11</b><p>Cake: <b>10</b>", "", "<p>Tea: <b>10</b><p>Cake: <b>11</b>"],
        ["<tr><td>Tea<td>10<tr><td>Cake<td>10", "<tr><td>Tea<td>11<tr><td>Cake<td>10", "", "<tr><td>Tea<td>10<tr><td>Cake<td>11"],
        ["<p>10 of 10", "<p>9 of 10", "", "<p>10 of 9"],
        ["<p>Is not new<p>Do not drink", "<p>Is new<p>Do not drink", "", "<p>Is not new<p>Do drink"],
        ["<p>Is new<p>Do drink", "<p>Is not new<p>Do drink", "", "<p>Is new<p>Do not drink"],
        ["<p><b>a</b> <b>,</b><p><b>1</b> <b>2</b>", "<p><b>a</b><b>,</b><p><b>1</b> <b>2</b>", "", "<p><b>a</b> <b>,</b><p><b>1</b><b>2</b>"],
        ["<pre>a\n  b</pre><pre>c\n  d</pre>", "<pre>a\nb</pre><pre>c\n  d</pre>", "", "<pre>a\n  b</pre><pre>c\nd</pre>"],
        ["<script>var total = 1;\n// was: total = 2;\nlaunch(total)</script>", "<script>var total = 1;// was: total = 2;\nlaunch(total)</script>", "", "<script>var total = 1;\n// was: total = 2;launch(total)</script>"],
        [r#"<script>x=[{"name":"tea","price":10},{"name":"cake","price":10}]</script>"#, r#"<script>x=[{"name":"tea","price":11},{"name":"cake","price":10}]</script>"#, "", r#"<script>x=[{"name":"tea","price":10},{"name":"cake","price":11}]</script>"#],
        ["<pre>if a:\n<span>  </span>b()\n<span>  </span>c()</pre>", "<pre>if a:\n  b()\n  c()</pre>", "", "<pre>if a:\n  b()\nc()</pre>"],
        ["<p>a<span> </span>b", "<p>a b", "", "<p>ab"],
        ["<div><p>a<p>b<p>c</div>", "<div><div hidden><p>a</div><p>b<p>c</div>", "", "<div><div hidden><p>a<p>b<p>c</div></div>"],
        ["<p>one two three", "<p><a href=/x>one</a> two three", "", "<p><a href=/x>one two</a> three"],
        ["<p hidden>Sale<p hidden>Secret", "<p>Sale<p hidden>Secret", "", "<p hidden>Sale<p>Secret"],
        ["<p style=display:none>Sale<p style=display:none>Secret", "<p>Sale<p style=display:none>Secret", "", "<p style=display:none>Sale<p>Secret"],
        ["<script src=lib.js></script>", "<script src=lib.js></script><script src=app.js></script>", "", "<script src=app.js></script><script src=lib.js></script>"],
        ["<p>a</p>", "<p>a</p><hr>", "", "<p>a</p><hr><hr>"],
        ["<script src=a.js></script><script src=b.js></script>", "<script src=a.js defer></script><script src=b.js></script>", "", "<script src=a.js defer></script><script src=b.js defer></script>"],
        ["<input name=a required><input name=b required>", "<input name=a><input name=b required>", "", "<input name=a><input name=b>"],
        ["<p>a * b", "<p>a * c", "<p>a x y b", "<p>a x y d"],
        ["<p title='*'>", "<p>", "<p title=x>", "<p>"],
        ["<p>a", "<p>a</div>", "", "<p>a</section>"],
        [&one, "", &two, ""],
    ] {
        let known = accepting(old, seen);
        let again = between(old, seen, &known);
        assert_eq!((again.differing(), again.groups().len(), again.unused().len()), (1, 0, 0), "{known}");
        let other_old = if other_old.is_empty() { old } else { other_old };
        assert!(!between(other_old, other, &known).groups().is_empty(), "{other}\n{known}");
    }
}

/// The model: with the changes of one edit accepted, a page whose words are not those seen must fail.
#[test]
fn no_planted_word_hides_among_accepted_changes() {
    let (generator, mut planted) = (Generator::default().dialect(Dialect::Standard), 0);
    for seed in 0..60 {
        let old = generator.document(seed).to_html();
        let seen = old.replace("<span", "<i").replace("<div>", "").replace("<p>", "<p lang=a>");
        let known = accepting(&old, &seen);
        assert!(between(&old, &seen, &known).groups().is_empty());
        for (at, _) in seen.match_indices(['>', '"']).step_by(5) {
            let worse = format!("{}zq{}", &seen[..=at], &seen[at + 1..]);
            if page(&worse) != page(&seen) {
                planted += 1;
                assert!(
                    !between(&old, &worse, &known).groups().is_empty(),
                    "{old}\n{worse}\n{known}"
                );
            }
        }
    }
    assert!(planted > 100, "{planted}");
}

#[test]
fn one_change_on_other_pages_is_one_line() {
    let known = accepting(
        "<a href=http://a.example/some/page>x</a>",
        "<a href=https://a.example/some/page>x</a>",
    );
    let [old, new] =
        ["http", "https"].map(|scheme| format!("<p>y<a href={scheme}://b.example/another/page>"));
    assert!(between(&old, &new, &known).groups().is_empty(), "{known}");
}

#[test]
fn an_entry_with_no_surroundings_accepts_the_change_in_any() {
    let [old, new] = ["10", "11"].map(|price| format!("<p>Tea: {price} euros<p>Cake: {price}"));
    assert!(accepting(&old, &new).to_string().contains("  p: `10` -> `11` in `Tea: ___ euros`\n"));
    for entry in ["p: `10` -> `11`", "p: `1*` -> `11`", "p: `10` -> `11` in `*: ___*`"] {
        let known =
            Accepted::parse(&format!("coppice-accept 2\ntext-replaced\n  {entry}")).unwrap();
        let survey = between(&old, &new, &known);
        assert_eq!((survey.groups().len(), survey.unused().len()), (0, 0), "{entry}");
        assert_eq!(known.updated(&survey), known);
    }
}

#[test]
fn a_change_beside_a_timestamp_stays_accepted() {
    let runs = Cell::new(0);
    let stamp =
        |price| format!("<p>Costs {price}, as of 9:0{}, or so", runs.replace(runs.get() + 1));
    let comparison = || Comparison::new(|_| stamp(10), |_| stamp(11));
    let known = Accepted::from(&comparison().examine("a", &page("")));
    assert!(known.to_string().contains("in `Costs ___, as of # or so`"), "{known}");
    assert!(comparison().accepting(known).examine("a", &page("")).groups().is_empty());
}

#[test]
fn a_long_group_is_short_in_the_file_and_still_exact() {
    let comments =
        |range: std::ops::Range<usize>| String::from_iter(range.map(|n| format!("<p><!--{n}-->")));
    let (bare, known) = ("<p>".repeat(500), accepting(&comments(0..500), &"<p>".repeat(500)));
    assert!(known.to_string().lines().count() < 30);
    assert!(between(&comments(0..500), &bare, &known).groups().is_empty());
    let shifted = between(&comments(1..501), &bare, &known);
    assert_eq!((shifted.groups()[0].changes().len(), shifted.unused().len()), (1, 1));
}

#[test]
fn an_update_keeps_what_was_widened_and_drops_what_is_gone() {
    let text = "coppice-accept 2\r\n# Why.\r\nvalue title\r\n  # Any.\r\n  p@title: `v*` -> `v*`\r\n  i@title: `a` -> `b`\r\n";
    let known = Accepted::parse(&format!("\u{FEFF}{text}")).unwrap();
    let survey = between("<p title=v1><b title=v1>", "<p title=v2><b title=v2>", &known);
    assert_eq!(Vec::from_iter(survey.unused()), ["value title: i@title: `a` -> `b`"]);
    let expected =
        "\n# Why.\nvalue title\n  b@title: `v1` -> `v2`\n  # Any.\n  p@title: `v*` -> `v*`\n";
    assert!(known.updated(&survey).to_string().ends_with(expected), "{}", known.updated(&survey));
}

#[test]
fn a_damaged_file_is_refused() {
    for (text, cause) in [
        ("coppice-accept 3\n", "up to version 2"),
        ("value title\n  p@title: `a` -> `b`\n", "first line"),
        ("coppice-accept 2\n  p: `a` -> `b`\n", "line 2"),
        ("coppice-accept 2\nvalue title\np@title: `a` -> `b`\n", "indented"),
        ("coppice-accept 2\nother\n  and more: xyz\n", "fingerprint"),
    ] {
        assert!(Accepted::parse(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn the_frozen_files_open() {
    let old = format!(
        "<main><p class=note hidden>Version 1</p><hr><a href=/a?v=1>a</a><script>{}</script><b>x</b></main>",
        "a b c d e f g h ".repeat(9)
    );
    let new = old.replace(" hidden", "").replace('1', "2").replace("<hr>", "").replace("b>", "i>");
    let new = new.replace("a b c d e f g h ", "A b C d E f G h ");
    for (text, is_wide) in [
        (include_str!("../../formats/accept-1.txt"), true),
        (include_str!("../../formats/accept-2.txt"), false),
    ] {
        let known = Accepted::parse(text).unwrap();
        let survey = between(&old, &new, &known);
        assert_eq!((survey.groups().len(), survey.unused().len()), (0, 0), "{survey}");
        assert_eq!(survey.to_string().contains("version 1"), is_wide);
        assert_eq!(
            between(&old, &new.replace("Version 2", "Version 3"), &known).groups().is_empty(),
            is_wide
        );
        assert!(between(&old, &new.replace("v=2", "v=3"), &known).groups().is_empty());
    }
}

#[test]
fn many_groups_of_a_family_fold_into_one() {
    let names = ["b", "i", "u", "s", "q", "em", "kbd", "var"];
    let corpus = names.map(|name| page(&format!("<p id=a>x<{name}>y</{name}><hr>")));
    let only_text = |page: &Html| format!("<p>{}", page.to_text().trim());
    let survey = Comparison::new(Html::clone, only_text).corpus(corpus).cases(0).survey();
    let folded = survey.groups().iter().find(|group| group.key() == "element-dropped *").unwrap();
    assert_eq!(
        (folded.pages(), folded.members().len(), folded.members()[0].key()),
        (8, 9, "element-dropped hr")
    );
    assert!(folded.input().contains("<hr>") && folded.input().len() < 8, "{survey}");
    assert_eq!(
        serde_json::from_str::<Survey>(&serde_json::to_string(&survey).unwrap()).unwrap(),
        survey
    );

    let mut accepted = survey.clone();
    accepted.accept(&Accepted::from(&survey));
    assert!(accepted.groups().is_empty());
}

#[test]
fn an_example_keeps_its_own_cause() {
    let new = on_strings(|html| html.replace('\t', "    ").replace("<code></", "<code> </"));
    let corpus = [page("<p>Code:<pre><code>if a:\n\tb</code></pre>")];
    let survey = Comparison::new(on_strings(str::to_owned), new).corpus(corpus).cases(0).survey();
    assert!(survey.groups()[0].input().contains('\t'), "{survey}");
}

#[test]
fn only_the_words_that_the_old_transform_does_not_repeat_are_set_apart() {
    let runs = Cell::new(0);
    let stamp = |template: &str| {
        let run = runs.replace(runs.get() + 1);
        let nonce = ["aB3+xY9/kk==", "Qq7zzP+0Lm==", "m+1NbV2cXw=="][run % 3];
        template
            .replace("NONCE", nonce)
            .replace("TIME", ["9:59:58", "9:59:59", "10:00:01"][run % 3])
    };
    let old =
        "<script nonce='NONCE'></script><link href='/a.css?t=NONCE'><p>Costs 10, as of TIME today";
    for (from, to, changes) in [
        ("", "", 0),
        ("10", "99", 1),
        ("a.css", "b.css", 1),
        ("nonce='NONCE'", "nonce=''", 1),
        (" nonce='NONCE'", "", 1),
        ("TIME", "never", 1),
    ] {
        runs.set(0);
        let new = old.replace(from, to);
        let survey = Comparison::new(|_| stamp(old), |_| stamp(&new)).examine("a", &page(""));
        assert_eq!(survey.groups().iter().flat_map(|it| it.changes()).count(), changes, "{survey}");
        assert!(
            survey.unstable().len() >= 2 && !survey.to_string().contains("9:59:59`"),
            "{survey}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn only_what_another_run_could_write_is_set_apart() {
    let (nonces, hashes) = (["a8f3k2m9x1", "q7w2e5r8t4"], ["3f9a1c2b", "8d7e6f5a"]);
    let (times, seconds) = (["10:20:31Z", "10:20:35Z"], ["1798798831", "1798798835"]);
    for (template, samples, good, bad) in [
        ("<script nonce=_></script>", nonces, "z0y9x8w7v6", "<script nonce=undefined></script>"),
        ("<script nonce=_></script>", nonces, "z0y9x8w7v6", "<script nonce=None></script>"),
        ("<script src=app._.js></script>", hashes, "77aa88bb", "<script src=app.77aa88bb.css></script>"),
        ("<script src=app-_.js></script>", hashes, "12345678", "<script src=app-undefined.js></script>"),
        ("<script src=app-_.js></script>", hashes, "77aa88bb", "<script src=admin-77aa88bb.js></script>"),
        ("<time datetime=2027-01-01T_>", times, "11:00:02Z", "<time datetime=2027-01-01T10:NaN:NaNZ>"),
        ("<script>t=_;</script>", seconds, "1798799000", "<script>t=1798798;</script>"),
        ("<label for=_>x</label><input id=_>", ["f1a2", "f3b4"], "f5c6", "<label for=f5c6>x</label><input id=f7d8>"),
        ("<meta content=\"'nonce-_'\"><script nonce=_></script>", nonces, "z0y9x8w7v6", "<meta content=\"'nonce-z0y9x8w7v6'\"><script nonce=b1c2d3e4g5></script>"),
    ] {
        let [old, again, good] = [samples[0], samples[1], good].map(|it| template.replace('_', it));
        for (new, differs) in [(&*good, false), (bad, true)] {
            let as_pages = Builds::default().examine("a", [&page(&old), &page(new)], Some(&page(&again)));
            let as_files = Builds::default().examine_file("a", [&*old, new].map(|it| Some(it.as_bytes())), Some(again.as_bytes()));
            assert_eq!([as_pages, as_files].map(|it| !it.groups().is_empty()), [differs; 2], "{new}");
        }
    }
}

#[test]
fn a_file_that_differs_from_itself_is_still_compared() {
    let survey = |[old, again, new]: [&[u8]; 3], known: &Accepted| {
        let builds = Builds::default().accepting(known.clone());
        builds.examine_file("a", [Some(old), Some(new)], Some(again))
    };
    let differs = |files| !survey(files, &Accepted::default()).groups().is_empty();
    assert!(differs([b"/* 10:20:31 */ p{}", b"/* 10:20:35 */ p{}", b"404 Not Found"]));
    assert!(!differs([b"\xFF1.......a", b"\xFF2.......a", b"\xFF3.......a"]));
    assert!(differs([b"\xFF1.......a", b"\xFF2.......a", b"\xFF3.......b"]));

    // What else changed in it is accepted for later builds too.
    let known = Accepted::from(&survey([b"t=1;a()", b"t=2;a()", b"t=3;b()"], &Accepted::default()));
    assert!(survey([b"t=4;a()", b"t=5;a()", b"t=6;b()"], &known).groups().is_empty());
    assert!(!survey([b"t=4;a()", b"t=5;a()", b"t=6;c()"], &known).groups().is_empty());
}

#[test]
fn renamed_ids_are_no_part_of_a_change() {
    let builds = Builds::default().ignoring(DiffOptions::default().ignore_id_names(true));
    let old = page("<label for=a>x</label><input id=a><input id=b>");
    let new = page("<label for=z>x</label><input id=y><input id=z>");
    let survey = builds.examine("a", [&old, &new], None);
    let changes = survey.groups().iter().flat_map(|group| group.changes());
    assert_eq!(Vec::from_iter(changes.map(|change| change.text())), ["label@for: `a` -> `b`"]);
}

#[test]
fn an_accepted_failure_is_that_of_one_input() {
    let failing = || Comparison::new(Html::clone, |_| Err::<String, _>("no"));
    let known = Accepted::from(&failing().examine("a", &page("a")));
    let left =
        |source| failing().accepting(known.clone()).examine("a", &page(source)).groups().len();
    assert_eq!([left("a"), left("b")], [0, 1]);
}
