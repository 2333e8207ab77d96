use serde_json::{Value, json};

use crate::{Site, coppice};

#[test]
fn a_clean_page_gives_nothing() {
    assert_eq!(coppice("check", "<!doctype html><p>x").ok(), "");
    assert_eq!(coppice("check --to json", "<!doctype html><p>x").ok(), "[]\n");
}

#[test]
fn each_diagnostic_has_its_place_and_an_excerpt() {
    let site = Site::new(&[("a.html", "\u{FEFF}<p a a>\r\n\t日本</i>\r<table>word\u{1B}</table>")]);
    let run = site.run("check a.html");
    assert_eq!((run.code, &*run.err), (1, ""));
    assert_eq!(
        run.out,
        "\
a.html:1:7: this attribute is given twice, and only the first counts
    <p a a>
          ^
a.html:2:4: </i> closes nothing
    日本</i>
        ^^^^
a.html:3:8: this text is in a table, but not in a cell
    <table>word\u{FFFD}</table>
           ^^^^^
a.html:3:12: there is an invisible control character here
    <table>word\u{FFFD}</table>
               ^
"
    );
}

#[test]
fn a_long_line_is_cut_around_the_place() {
    let padding = "é".repeat(1000);
    let run = coppice("check --to json", format!("<!doctype html>\n{padding}</>{padding}"));
    assert_eq!(run.code, 1);
    assert_eq!(
        serde_json::from_str::<Value>(&run.out).unwrap(),
        json!([{
            "file": "<stdin>",
            "line": 2,
            "column": 1003,
            "code": "PARSER_ERROR",
            "parseErrorId": "missing-end-tag-name",
            "message": "missing-end-tag-name",
            "sentence": "</> names no element, so it is ignored",
            "span": { "start": 1018, "end": 1019 },
            "excerpt": format!("{}</>{}", "é".repeat(34), "é".repeat(35)),
        }])
    );
}

#[test]
fn an_error_outranks_a_diagnostic() {
    let out =
        Site::new(&[("a.html", "<html>")]).run("check absent.html a.html").fails(&["absent.html"]);
    assert!(out.starts_with("a.html:1:1: "));
}

#[test]
fn a_flood_of_diagnostics_is_cut_short_with_a_warning() {
    let run = coppice("check --max-diagnostics 2", "<!doctype html></></></>");
    assert_eq!((run.code, run.out.matches("<stdin>").count()), (1, 2));
    assert!(run.err.contains("only 2 of 3") && run.err.contains("--max-diagnostics"));
}

#[test]
fn a_note_points_at_the_element_that_was_left_open() {
    let run = coppice("check", "<!doctype html>\n<div><span>a\n</div>");
    assert!(run.out.contains("note: <span> is still open, from <stdin>:2:6"), "{}", run.out);
}

#[test]
fn only_a_whole_page_is_told_that_it_lacks_a_doctype() {
    assert_eq!(coppice("check", "<li>a partial</li>").ok(), "");
    assert!(coppice("check", "<body>x").out.contains("does not begin with <!DOCTYPE html>"));
}

#[test]
fn a_sentence_says_what_the_token_did() {
    for (source, sentence) in [
        ("<p>a</span>", "</span> closes nothing"),
        ("<div>a</p></div>", "</p> closes nothing"),
        ("<div><span>a</div>", "</div> comes while <span> is still open"),
        ("<b><i>a</b></i>", "</b> comes while <i> is still open"),
        ("<b><p>a</b></p>", "</b> overlaps another element"),
        ("<h1>a</h2>", "</h2> comes while <h1> is still open"),
        ("<div>a", "<div> is never closed"),
        ("<br></br>", "<br> takes no end tag"),
        ("<table><td>a</table>", "<td> is not in a <tr>"),
        ("<table><div></div></table>", "<div> is in a table, but not in a cell"),
        ("</body><p>a", "<p> comes after the end of the page"),
    ] {
        let out = coppice("check", format!("<!doctype html>{source}")).out;
        assert!(out.lines().next().is_some_and(|it| it.ends_with(sentence)), "{source}: {out}");
    }
}
