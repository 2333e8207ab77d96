//! `coppice diff`.

use coppice_html::{Diff, Html};

use crate::Site;

const OLD: &str = "<!doctype html>\n<h1 class='a b'>Tea</h1>\n<p>Boil,\npour.</p>\n";
const NEW: &str = "<!doctype html>\n<h1 class='b a'>Tea</h1><hr>\n<p>Boil,\nwait.</p>\n";

fn site() -> Site {
    Site::new(&[("old.html", OLD), ("new.html", NEW)])
}

#[test]
fn changes_are_shown_with_their_source_lines() {
    let run = site().run("diff old.html new.html");
    let expected = r#"attribute body > h1 <h1>: class="a b" -> class="b a"
  - old.html:2:1: <h1 class='a b'>Tea</h1>
  + new.html:2:1: <h1 class='b a'>Tea</h1><hr>
insert body > hr: <hr>
  + new.html:2:25: <h1 class='b a'>Tea</h1><hr>
text body > p: "Boil,\npour." -> "Boil,\nwait."
  - old.html:4:1: pour.</p>
  + new.html:4:1: wait.</p>
"#;
    assert_eq!((run.code, &*run.out, &*run.err), (1, expected, ""));
}

#[test]
fn pages_that_differ_only_in_what_is_ignored_are_the_same() {
    let input = "\u{FEFF}<!DOCTYPE html><H1 class='b a'> Tea </H1><!-- x -->\r\n<p>Boil, pour.";
    assert_eq!(
        site().feed("diff --ignore whitespace,class-order,comments old.html -", input).ok(),
        ""
    );
    assert_eq!(site().feed("diff --ignore whitespace,comments old.html -", input).code, 1);
}

#[test]
fn colour_can_be_forced() {
    let site = site();
    let mut command = site.command("diff old.html new.html");
    let output = command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("\n\x1B[31m  - old.html:2:1: "));
}

#[test]
fn the_json_can_be_applied() {
    let run = site().run("diff --parser lenient --to json old.html new.html");
    assert_eq!(run.code, 1);
    assert_eq!(Diff::from_json(&run.out).unwrap().apply(&Html::parse(OLD)), Ok(Html::parse(NEW)));
}

#[test]
fn a_bad_request_is_an_error() {
    assert_eq!(site().run("diff old.html absent.html").fails(&["absent.html"]), "");
    assert_eq!(site().run("diff - -").fails(&["standard input"]), "");
    assert_eq!(site().run("diff --ignore case old.html new.html").fails(&["class-order"]), "");
}

#[test]
fn each_changed_word_has_its_own_place() {
    let site = Site::new(&[("old", "<p>one &amp;\r\nand two"), ("new", "<p>1 &amp;\r\nand 2")]);
    let out = site.run("diff old new").out;
    assert!(out.contains("  - old:1:4: ") && out.contains("  + new:2:5: and 2\n"), "{out}");
}

#[test]
fn rules_name_what_to_ignore() {
    let old = "<input checked nonce=1><time>1</time>v1.0";
    let site = Site::new(&[("old", old), ("new", "<input checked=checked><time>2</time>v1.1")]);
    let rules = [
        "--ignore boolean-spelling",
        "--ignore-attr non*",
        "--ignore-selector time",
        r"--ignore-pattern v[\d.]+",
    ];
    assert_eq!(site.run(&format!("diff {} old new", rules.join(" "))).ok(), "");
    for rule in rules {
        assert_eq!(
            site.run(&format!("diff {} old new", rules.join(" ").replace(rule, ""))).code,
            1
        );
    }
    assert_eq!(site.run("diff --ignore-pattern ( old new").fails(&["pattern"]), "");
}

#[test]
fn a_redline_is_one_page() {
    let run = site().run("diff --to html old.html new.html");
    let page = Html::parse_standard(&run.out).unwrap();
    assert_eq!((run.code, page.diagnostics().len()), (1, 0));
    assert_eq!(page.select("main p > :is(del, ins)").unwrap().count(), 2);
}

#[test]
fn folders_show_a_change_that_repeats_once() {
    let site = Site::new(&[("old/gone.html", ""), ("new/a/new.html", "")]);
    for name in ["a/b", "c"] {
        site.write(&format!("old/{name}.html"), format!("<p>{name}<p>v1.0"));
        site.write(&format!("new/{name}.html"), format!("<p>{name}<p>v1.1"));
    }
    let run = site.run("diff old new");
    let expected = "\
2 pages: words are replaced
      key: text-replaced
    pages: a/b.html, c.html
   change: p: `v1.0` -> `v1.1` in `___`
           a/b.html, line 1 of the new: body > p:nth-child(2) (and 1 more page)

1 page: a file is added
      key: file-added
    pages: a/new.html
   change: file a/new.html: nothing -> 0 bytes #ef46db3751d8
           a/new.html

1 page: a file is removed
      key: file-removed
    pages: gone.html
   change: file gone.html: 0 bytes #ef46db3751d8 -> nothing
           gone.html

Differences on 4 of 4 pages, in 3 groups.
";
    assert_eq!((run.code, &*run.out.replace('\\', "/")), (1, expected));
    let json: serde_json::Value =
        serde_json::from_str(&site.run("diff --to json old new").out).unwrap();
    assert_eq!(
        (&json["removed"][0], &json["changes"][0]["count"]),
        (&"gone.html".into(), &2.into())
    );
    assert_eq!(site.run("diff old old").ok(), "");
    assert_eq!(site.run("diff old new/c.html").fails(&["two folders"]), "");
}

#[test]
fn folders_accept_the_changes_that_were_seen() {
    let site = Site::new(&[
        ("old/a.html", "<main>\n<ul><li>a<li>b\n<li>c</ul></main>"),
        ("new/a.html", "<main>\n<ul><li>a<li>b\n<li>d</ul></main>"),
        ("old/app.css", "p{}"),
        ("new/app.css", "p{ }"),
        ("old/.gitignore", "*.css"),
        ("new/.gitignore", "*.css"),
    ]);
    let html = site.run("diff --to html old new").out;
    assert!(html.contains("line 3 of the new: main &gt; ul &gt; li:nth-child(3)"), "{html}");
    assert!(html.contains(r#"<ins data-redline="inserted">d</ins>"#) && html.contains("app.css"));

    site.run("diff --accept known.txt --update-accept old new").ok();
    site.run("diff --accept known.txt old new").ok();
    site.write("new/app.css", "p{color:red}");
    let run = site.run("diff --accept known.txt old new");
    assert!(run.code == 1 && run.out.contains("no longer occurs: file-changed"), "{run:?}");
    assert_eq!(site.run("diff --accept known.txt --exclude *.css old new").code, 0);
}

#[test]
fn a_second_build_sets_apart_what_is_not_repeated() {
    let site = Site::new(&[
        ("a/i.html", "<p>At 17, 5"),
        ("b/i.html", "<p>At 18, 5"),
        ("c/i.html", "<p>At 19, 5"),
    ]);
    assert!(site.run("diff --old-again b a c").ok().starts_with("Set apart"));
    site.write("c/i.html", "<p>At 19, 6");
    assert_eq!(site.run("diff --old-again b a c").code, 1);
}

#[test]
fn what_the_parser_drops_or_replaces_is_a_difference() {
    let site = Site::new(&[]);
    let rows: [[&[u8]; 2]; 3] = [
        [b"<p>a", b"<p>a<img src=x"],
        [b"<p>\xE9", b"<p>\xE8"],
        [b"<p>\xE9", "<p>\u{FFFD}".as_bytes()],
    ];
    for [old, new] in rows {
        site.write("old/a.html", old);
        site.write("new/a.html", new);
        for rest in ["old new", "old/a.html new/a.html", "--to json old/a.html new/a.html"] {
            assert_eq!(
                site.run(&format!("diff --encoding utf-8 --ignore equivalent {rest}")).code,
                1,
                "{rest}"
            );
        }
        let programs = "compare --old cat␣old/a.html --new cat␣new/a.html --cases 1 --max-trials 0";
        assert_eq!(site.run(programs).code, 1);
    }
}
