//! `coppice article`.

use serde_json::{Value, json};

use crate::coppice;

const PAGE: &str = "<html lang=en><title>1 &lt; 2 | Notes</title><meta name=author content=Ann>\
    <nav>Menu</nav><h1>1 &lt; 2</h1><p>Read <a href=b>on</a> now.</p>";

#[test]
fn the_title_tops_html_and_markdown_but_not_text() {
    for (options, expected) in [
        ("", "<h1>1 &lt; 2</h1><p>Read <a href=\"b\">on</a> now.</p>"),
        (
            "--to markdown --base https://example.org/a",
            "# 1 < 2\n\nRead [on](https://example.org/b) now.\n",
        ),
        ("--to text --parser lenient", "Read on now.\n"),
    ] {
        assert_eq!(coppice(&format!("article {options}"), PAGE).ok(), expected);
    }
}

#[test]
fn json_has_everything() {
    let mut found: Value =
        serde_json::from_str(&coppice("article --to json --spans", PAGE).ok()).unwrap();
    let content = found["content"].take();
    assert_eq!(
        content["children"][0]["span"],
        json!({"start": PAGE.find("<p>"), "end": PAGE.len()})
    );
    assert_eq!(
        found,
        json!({
            "file": "<stdin>", "title": "1 < 2", "byline": "Ann", "date": null, "language": "en", "url": null,
            "text": "Read on now.", "html": "<p>Read <a href=\"b\">on</a> now.</p>", "content": null,
        }),
    );
}
