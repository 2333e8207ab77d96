use crate::{Site, coppice};

const PAGE: &str = "<a href='x&amp;\"'><b>1</b></a><a></a><script>a<b</script>";

#[test]
fn each_match_has_a_line() {
    for (arguments, expected) in [
        ("a", "<a href=\"x&amp;&quot;\"><b>1</b></a>\n<a></a>\n"),
        ("a --to text", "1\n\n"),
        ("script --to text", "a<b\n"),
        ("a --attr HREF", "x&\"\n"),
        ("a --attr href --to json", "\"x&\\\"\"\n"),
        ("a --count", "2\n"),
        ("a --count --attr href", "1\n"),
    ] {
        for parser in ["standard", "lenient"] {
            assert_eq!(
                coppice(&format!("select --parser {parser} {arguments}"), PAGE).ok(),
                expected
            );
        }
    }
}

#[test]
fn a_title_that_is_asked_for_is_in_the_markdown() {
    let run = coppice("select title,h1 --to markdown", "<title>*a*</title><h1>b</h1>");
    assert_eq!(run.ok(), "\\*a\\*\n# b\n");
}

#[test]
fn a_match_in_json_has_its_span() {
    let line = coppice("select b --to json --spans", PAGE).ok();
    let node: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(node["span"], serde_json::json!({ "start": 18, "end": 26 }));
}

#[test]
fn only_no_match_in_any_file_is_exit_1() {
    let site = Site::new(&[("a.html", "<i></i><i></i>"), ("b.html", "")]);
    for (arguments, code, expected) in [
        ("i --count a.html b.html", 0, "a.html:2\nb.html:0\n"),
        ("i --count --to json a.html", 0, "{\"count\":2,\"file\":\"a.html\"}\n"),
        ("u a.html b.html", 1, ""),
        ("i --attr id a.html", 1, ""),
        ("u --count a.html", 1, "0\n"),
        ("u a.html absent.html", 2, ""),
    ] {
        let run = site.run(&format!("select {arguments}"));
        assert_eq!((run.code, &*run.out), (code, expected), "{arguments}");
    }
}
