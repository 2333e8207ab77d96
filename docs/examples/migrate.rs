//! Six rewrites over a site, written back so that `git diff` shows them and nothing else.
//!
//! `cargo run --example migrate -- FILE...` changes the files. With none, it prints the sample.

use std::collections::HashSet;
use std::{env, error::Error, fs};

use coppice_html::edit::EditError;
use coppice_html::{Edit, Html, Node};

fn migrate(page: &Html) -> Result<Html, EditError> {
    let mut ids = page.walk().filter_map(|node| node.attribute("id")).map(String::from).collect();
    page.rewrite("a[href^='http://']", |link| link.with_attribute("href", upgraded(link)))?
        .rewrite("a[href^='https://']", |_| Edit::add_token("rel", "noopener"))?
        .rewrite(":is(h1, h2, h3):not([id])", |h| h.with_attribute("id", new_id(h, &mut ids)))?
        .rewrite("img:not([loading])", |_| Edit::set_attribute("loading", "lazy"))?
        .rewrite("script[src*='tracker.example']", |_| Edit::remove())?
        .rewrite(".note", |_| Edit::rename_class("note", "callout"))
}

fn upgraded(link: &Node) -> String {
    link.attribute("href").unwrap_or_default().replacen("http", "https", 1)
}

/// The heading's words joined by hyphens, with a number if that id is taken.
fn new_id(heading: &Node, taken: &mut HashSet<String>) -> String {
    let text = heading.to_text().to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let slug = if words.is_empty() { "section".into() } else { words.join("-") };
    let mut choices = [slug.clone()].into_iter().chain((2..).map(|n| format!("{slug}-{n}")));
    choices.find(|id| taken.insert(id.clone())).unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().len() == 1 {
        print!(
            "{}",
            migrate(&Html::parse_standard(include_str!("sample.html"))?)?.to_source().unwrap()
        );
    }
    for file in env::args().skip(1) {
        let page = Html::parse_standard(fs::read_to_string(&file)?)?;
        fs::write(&file, migrate(&page)?.to_source().unwrap())?;
    }
    Ok(())
}

#[test]
fn only_six_things_change() {
    let source = include_str!("sample.html");
    let changes = [
        (
            "'http://example.org/hurdles' onclick=\"count()\"",
            "'https://example.org/hurdles' onclick=\"count()\" rel=\"noopener\"",
        ),
        ("<H1>", "<H1 id=\"how-to-coppice-hazel\">"),
        ("<h2>When", "<h2 id=\"when-where-to-cut\">When"),
        ("<h2>What", "<h2 id=\"what-grows-back\">What"),
        ("stool\">", "stool\" loading=\"lazy\">"),
        ("<script async src=\"https://tracker.example/count.js\"></script>", ""),
        ("intro note", "intro callout"),
    ];
    let expected =
        changes.iter().fold(source.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(
        migrate(&Html::parse_standard(source).unwrap()).unwrap().to_source().unwrap(),
        expected
    );
}
