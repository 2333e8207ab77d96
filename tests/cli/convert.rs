//! The commands that turn a page into a page.

use coppice_html::Html;

use crate::{Site, coppice};

#[test]
fn each_option_reaches_the_library() {
    let unsafe_page = "<p id=a onclick=x><a href=ftp://h title=t>b</a><!--c--><script>d</script>";
    let long_page = "<nav>n</nav><main><aside>s</aside><p><a href=b>a</a> <em>e</em></main>";
    for (arguments, input, expected) in [
        ("render", "<P>a", "<html><head></head><body><p>a</p></body></html>"),
        ("render --parser lenient -", "<P>a", "<p>a</p>"),
        ("render --to text", "<p>a<p>b", "a\nb\n"),
        ("render --to text", "", ""),
        ("render --to markdown", "<h1>a</h1>", "# a\n"),
        ("sanitize", unsafe_page, r#"<p><a title="t">b</a></p>"#),
        ("sanitize --elements P,␣b --attributes id", unsafe_page, r#"<p id="a">b</p>"#),
        ("sanitize --elements= --comments", unsafe_page, "b<!--c-->"),
        ("sanitize --schemes ftp", unsafe_page, r#"<p><a href="ftp://h" title="t">b</a></p>"#),
        ("sanitize --preset plain-text", unsafe_page, "b"),
        ("distill --elements p", long_page, "<p>a e</p>"),
        ("distill --boilerplate em --to text", long_page, "s\na\n"),
        ("distill --base http://h/d/ --elements a", long_page, r#"<a href="http://h/d/b">a</a> e"#),
    ] {
        assert_eq!(coppice(arguments, input).ok(), expected, "{arguments}");
    }
}

#[test]
fn json_is_one_line_that_loads_back() {
    let source = "😀<svg><a xlink:href=x></svg>";
    let page = Html::parse_standard(source).unwrap();
    assert_eq!(coppice("render --to json", source).ok(), page.to_json() + "\n");
    let with_spans = coppice("render --to json --spans", source).ok();
    assert!(with_spans.contains(r#""value":"😀","span":{"start":0,"end":2}"#));
    assert_eq!(Html::from_json(&with_spans).unwrap(), page);
}

#[test]
fn a_policy_comes_from_a_file_and_the_flags_change_it() {
    let policy = coppice_html::SanitizeOptions::default().elements(["b"]).to_json().unwrap();
    let site = Site::new(&[("policy.json", &format!("\u{FEFF}{policy}")), ("bad.json", "{\n?")]);
    let run = |flags| site.feed(&format!("sanitize {flags}"), "<b><i>x<!---->");
    assert_eq!(run("--policy policy.json").ok(), "<b>x</b>");
    assert_eq!(run("--policy policy.json --comments").ok(), "<b>x<!----></b>");
    run("--policy bad.json").fails(&["bad.json", "line 2"]);
}

#[test]
fn sanitize_says_what_it_will_not_keep_and_what_it_removed() {
    let run = coppice("sanitize --elements p,script --report", "<p>é\r\né<script></script>");
    assert_eq!((run.code, &*run.out), (0, "<p>é\né</p>"));
    assert_eq!(
        run.err,
        "warning: the element `script` is unsafe, and is never kept\n\
         <stdin>:2:2: removed <script>: unsafe\n"
    );
}

#[test]
fn limits_are_named() {
    let site = Site::new(&[("four.html", "<br>"), ("deep.html", &"<i>".repeat(10_000))]);
    site.run("render --max-bytes 4 four.html").ok();
    site.run("render --max-bytes 3 four.html").fails(&["four.html", "3 bytes", "--max-bytes"]);
    site.feed("render --max-bytes 3", "<br>").fails(&["<stdin>", "3 bytes"]);
    site.run("render deep.html").fails(&["deep.html", "10000", "--max-depth"]);
    site.run("render --max-depth 20000 deep.html").ok();
    let formatting: String = (0..500).map(|number| format!("<b id={number}>")).collect();
    site.write("wide.html", format!("<p>{formatting}{}", "<p>x".repeat(500)));
    site.run("render wide.html").fails(&["wide.html", "16 times", "--max-expansion"]);
    site.run("render --to text --max-expansion 1000 wide.html").ok();
    site.run("render --parser lenient deep.html").ok();
}

#[test]
fn markdown_takes_its_options() {
    let page = "<p><a href=b>$a_1 * b$</a> <img src=i><span hidden>x</span>";
    for (options, expected) in [
        (
            "--base https://example.org/a --no-images --no-hidden --keep-tex",
            "[$a_1 * b$](https://example.org/b)\n",
        ),
        ("--no-links", "$a_1 \\* b$ ![](i)\n"),
        ("--no-links --hidden", "$a_1 \\* b$ ![](i)x\n"),
    ] {
        assert_eq!(coppice(&format!("render --to markdown {options}"), page).ok(), expected);
    }
    let line = coppice("article --fields markdown --no-links --no-images", page).ok();
    assert!(line.contains(r#""markdown":"$a_1 \\* b$\n""#), "{line}");
}

#[test]
fn pasted_text_is_made_plain() {
    let page =
        "<b style=font-weight:normal><form>a <span style=font-weight:700>b</span></form></b>";
    assert_eq!(coppice("render --pasted --to markdown", page).ok(), "a **b**\n");
    assert_eq!(coppice("sanitize --pasted --unwrap-forms", page).ok(), "a <strong>b</strong>");
}
