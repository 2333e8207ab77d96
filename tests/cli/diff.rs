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
    let expected = r#"attribute /1/1/0 <h1>: class="a b" -> class="b a"
  - old.html:2:1: <h1 class='a b'>Tea</h1>
  + new.html:2:1: <h1 class='b a'>Tea</h1><hr>
insert /1/1/1: <hr>
  + new.html:2:25: <h1 class='b a'>Tea</h1><hr>
text /1/1/3/0: "Boil,\npour." -> "Boil,\nwait."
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
