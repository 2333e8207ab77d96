//! The title, byline, date, language and URL.

use coppice_html::{Article, ArticleField, ArticleJsonOptions};

use crate::articles;

#[track_caller]
fn check(field: fn(&Article) -> Option<&str>, rows: &[(&str, &str)]) {
    for (page, expected) in rows {
        for article in articles(page) {
            assert_eq!(field(&article), Some(*expected).filter(|text| !text.is_empty()), "{page}");
        }
    }
}

fn json_ld(json: &str) -> String {
    format!("<script type='application/ld+json'>{json}</script>")
}

#[test]
fn json_ld_comes_before_open_graph_and_meta() {
    let declared = json_ld(
        r##"{"@graph": [
            {"@type": "WebSite", "name": "Notes", "url": "https://example.org/"},
            {"@type": ["NewsArticle"], "headline": "Ash &amp; oak", "datePublished": "2024-05-03",
             "inLanguage": "en-GB", "author": [{"@id": "#a"}, {"name": "Bo"}, "Cy"],
             "mainEntityOfPage": {"@id": "https://example.org/ash"}},
            {"@type": "Person", "@id": "#a", "name": "Ann"}
        ]}"##,
    );
    let others = "<meta property=og:title content=x><meta name=author content=x><meta name=date content=1999>";
    for a in articles(&format!("{others}{declared}")) {
        assert_eq!(
            [a.title(), a.byline(), a.date(), a.language(), a.url()],
            ["Ash & oak", "Ann, Bo, Cy", "2024-05-03", "en-GB", "https://example.org/ash"]
                .map(Some),
        );
    }
}

#[test]
fn json_has_the_chosen_fields_once_each() {
    let [article, _] = articles("<h1>\"Ash\"</h1><p>It regrows.");
    let fields = ["Text", "title", "date", "text"].map(|name| name.parse().unwrap());
    assert_eq!(
        article.to_json(&ArticleJsonOptions::default().fields(fields)),
        r#"{"text":"It regrows.","title":"\"Ash\"","date":null}"#,
    );
    let error = "titel".parse::<ArticleField>().unwrap_err().to_string();
    assert!(error.starts_with("an article has no field `titel`; it has title, byline"), "{error}");
}

#[test]
fn title() {
    check(
        Article::title,
        &[
            ("<p>x", ""),
            ("<title> Ash\n and oak </title>", "Ash and oak"),
            ("<title>x</title><meta property=og:title content=Ash>", "Ash"),
            ("<title>Ash and oak | Notes</title>", "Ash and oak"),
            ("<title>Notes - Ash</title><meta property=og:site_name content=Notes>", "Ash"),
            (
                "<title>Ash :: Woodland Notes</title><h1><a href=/>Woodland Notes</a></h1><h1>Ash</h1>",
                "Ash",
            ),
            ("<title>Ash - and why</title><h1>Ash - and why</h1>", "Ash - and why"),
            ("<h1>Ash <i>and</i> oak</h1>", "Ash and oak"),
            (&format!("{}<title>Ash</title>", json_ld("{broken")), "Ash"),
            (
                &json_ld(
                    "//<![CDATA[\n{\"@type\": \"BlogPosting\", \"headline\": \"Ash\noak\"}\n//]]>",
                ),
                "Ash oak",
            ),
        ],
    );
}

#[test]
fn byline() {
    check(
        Article::byline,
        &[
            ("<meta name=Author content='By Ann'>", "Ann"),
            ("<meta property=article:author content=https://example.org/ann>", ""),
            (
                "<h1>Ash</h1><p class=byline>By <a href=/a>Ann</a> and Bo, <time>May 3</time>",
                "Ann and Bo",
            ),
            ("<h1>Ash</h1><p>Written by <a rel=author href=/a>Ann</a>", "Ann"),
            ("<h1>Ash</h1><p>Written by <a rel='nofollow Author' href=/a>Ann</a>", "Ann"),
        ],
    );
}

#[test]
fn date() {
    check(
        Article::date,
        &[
            (
                "<meta property=article:published_time content=2024-05-03T10:00Z>",
                "2024-05-03T10:00Z",
            ),
            (
                "<meta name=date content=0001-01-01><h1>Ash</h1><time datetime=2024-05-03>May</time>",
                "2024-05-03",
            ),
            ("<h1>Ash</h1><span itemprop=datePublished>3 May 2024</span>", "3 May 2024"),
        ],
    );
}

#[test]
fn language() {
    check(
        Article::language,
        &[
            ("<html lang=de><meta property=og:locale content=en_GB>", "de"),
            ("<html lang='{{lang}}'><meta property=og:locale content=en_GB>", "en-GB"),
            ("<meta http-equiv=Content-Language content='fr, en'>", "fr"),
        ],
    );
}

#[test]
fn url() {
    check(
        Article::url,
        &[
            (
                "<meta property=og:url content=/b><link rel=Canonical href=a>",
                "https://example.org/news/a",
            ),
            (
                "<link rel=canonical href='javascript:f()'><meta property=og:url content=/b>",
                "https://example.org/b",
            ),
            ("<p>x", ""),
        ],
    );
}
