//! Patterns on the command line, and what `apply` reports.

use serde_json::{Value, json};

use crate::{Site, coppice};

const RULES: &str = r#"version = 2
[[rule]]
name = "alt"
select = "img:not([alt])"
message = "An image needs alt, 100%"

[[rule]]
name = "bold"
pattern = "<b>$...TEXT</b>"
replace = "<strong>$...TEXT</strong>"
message = "Say why $TEXT is bold"
severity = "warning"
"#;

fn site() -> Site {
    Site::new(&[
        ("r.toml", RULES),
        ("a b.html", "<p><b>a</b>\n<p><img src=a><b>b</b>"),
        ("c.html", "<p>c"),
    ])
}

#[test]
fn select_and_edit_take_a_pattern() {
    let page = "<A HREF=x>x</A> <a href=y>z</a>";
    assert_eq!(coppice("select --pattern <a␣href=$U>$U</a>", page).ok(), "<A HREF=x>x</A>\n");
    let found: Value =
        serde_json::from_str(&coppice("select --pattern <a>z</a> --to json", page).ok()).unwrap();
    assert_eq!((&found["column"], &found["source"]), (&json!(17), &json!("<a href=y>z</a>")));
    assert_eq!(coppice("select --pattern <b>", page).code, 1);
    assert_eq!(site().run("select --pattern <b>$_</b> --count a␣b.html").ok(), "2\n");
    let edited = coppice("edit --pattern <a␣href=$U>z</a> --set-attr title=$U", page).ok();
    assert_eq!(edited, "<A HREF=x>x</A> <a href=y title=\"y\">z</a>");
    coppice("edit --pattern <p><b>x</p> --remove no-such-file", "").fails(&["no end tag", "^"]);
}

#[test]
fn check_shows_the_place_the_message_the_line_and_the_fix() {
    let run = site().run("apply r.toml --check a␣b.html c.html");
    let expected = "\
a b.html:1:4: warning: Say why a is bold [bold]
    <p><b>a</b>
       ^^^^^^^^
  - <b>a</b>
  + <strong>a</strong>
a b.html:2:4: error: An image needs alt, 100% [alt]
";
    assert!(run.code == 1 && run.out.starts_with(expected), "{run:?}");
    assert_eq!(site().run("apply r.toml --check c.html").code, 0);
}

#[test]
fn findings_have_forms_for_ci() {
    let out = |format| site().run(&format!("apply r.toml --check --to {format} a␣b.html")).out;
    assert_eq!(
        out("github").lines().nth(1).unwrap(),
        "::error file=a b.html,line=2,col=4,endLine=2,endColumn=15,title=alt::An image needs alt, 100%25"
    );
    let first: Value = serde_json::from_str(out("json").lines().next().unwrap()).unwrap();
    assert_eq!(
        [&first["line"], &first["rule"], &first["fix"]["new"]],
        [&json!(1), &json!("bold"), &json!("<strong>a</strong>")]
    );
    let log: Value = serde_json::from_str(&out("sarif")).unwrap();
    let place = &log["runs"][0]["results"][1]["locations"][0]["physicalLocation"];
    assert_eq!(
        [&place["artifactLocation"]["uri"], &place["region"]["startLine"]],
        [&json!("a%20b.html"), &json!(2)]
    );
    site().run("apply r.toml --to sarif c.html").fails(&["--check"]);
}

#[test]
#[ignore = "needs the SARIF schema, which .ci/install-templates puts in COPPICE_TEMPLATES"]
fn sarif_follows_its_schema() {
    let folder = std::env::var("COPPICE_TEMPLATES").expect("COPPICE_TEMPLATES names a folder");
    let schema = std::fs::read_to_string(format!("{folder}/sarif-2.1.0.json")).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", serde_json::from_str(&schema).unwrap()).unwrap();
    let index = compiler.compile("urn:sarif", &mut schemas).unwrap();
    for files in ["a␣b.html", "c.html"] {
        let log = serde_json::from_str(
            &site().run(&format!("apply r.toml --check --to sarif {files}")).out,
        )
        .unwrap();
        schemas.validate(&log, index).unwrap_or_else(|error| panic!("{error:#}"));
    }
}

#[test]
fn interactive_makes_the_changes_that_are_taken() {
    for (answers, [first, second]) in [
        ("n\nwhat\ny\n", ["b", "strong"]),
        ("a\n", ["strong", "strong"]),
        ("y\n", ["strong", "b"]),
        ("q\ny\n", ["b", "b"]),
    ] {
        let site = site();
        let run = site.feed("apply r.toml --interactive a␣b.html c.html", answers);
        assert!(run.code == 0 && run.err.contains("+ <strong>a</strong>"), "{run:?}");
        assert_eq!(
            site.read("a b.html"),
            format!("<p><{first}>a</{first}>\n<p><img src=a><{second}>b</{second}>")
        );
    }
}

#[test]
fn a_recipe_runs_its_own_examples_and_those_that_it_includes() {
    let example = |after| format!("{RULES}[[example]]\nbefore = '<b>a</b>'\nafter = '{after}'");
    let site = Site::new(&[
        ("all.toml", "version = 2\ninclude = 'in/r.toml'"),
        ("in/r.toml", &example("<strong>a</strong>")),
    ]);
    assert_eq!(site.run("apply all.toml --test").out, "ok: in/r.toml: line 13\n");
    site.write("in/r.toml", example("<em>a</em>"));
    let run = site.run("apply all.toml --test");
    assert!(run.code == 1 && run.out.contains("<em>a</em>"), "{run:?}");
}
