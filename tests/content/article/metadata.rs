//! The title, byline, date, language and URL.

use coppice_html::{Article, ArticleField, ArticleJsonOptions};

use crate::article::articles;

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
            (
                "<title>How to cut ash in 2024</title><h1>How to cut ash well</h1>",
                "How to cut ash well",
            ),
            ("<title>How to cut ash</title><h1>Welcome</h1>", "How to cut ash"),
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
            ("<h1>Ash</h1><p>By Ann de Wit | 3 May 2024", "Ann de Wit"),
            ("<h1>Ash</h1><div>Posted on May 3, 2024 by Ann Lee in Trees</div>", "Ann Lee"),
            ("<h1>Ash</h1><div>Written by</div><div>Ann Lee</div>", "Ann Lee"),
            ("<h1>Ash</h1><p>By Monday the wood was dry.", ""),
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
            ("<h1>Ash</h1><p>Updated 9 June 2024<p>By Ann, May 3rd, 2024", "May 3rd, 2024"),
            (
                "<h1>Ash</h1><p>The great storm of 16 October 1987 felled most of the trees here.",
                "",
            ),
            ("<h1>Ash</h1><span itemprop=datePublished>3 May 2024</span>", "3 May 2024"),
        ],
    );
}

#[test]
fn iso_date() {
    for (language, written, iso) in [
        ("en", "2024-05-03T23:30:00-07:00", "2024-05-03"),
        ("en", "Fri, 03 May 2024 10:00:00 GMT", "2024-05-03"),
        ("en", "Fri May 03 10:00:00 UTC 2024", "2024-05-03"),
        ("en", "Sept. 3rd, 2024", "2024-09-03"),
        ("en", "05/03/2024", "2024-05-03"),
        ("en-GB", "05/03/2024", "2024-03-05"),
        ("en", "25/03/2024", "2024-03-25"),
        ("de", "3. März 2024", "2024-03-03"),
        ("es", "3 de mayo de 2024", "2024-05-03"),
        ("ja", "2024年5月3日", "2024-05-03"),
        ("en", "20240503", "2024-05-03"),
        ("en", "1709208000", "2024-02-29"),
        ("en", "2023-02-29", ""),
        ("en", "2024", ""),
    ] {
        let page = format!("<html lang={language}><meta name=date content='{written}'>");
        check(Article::date, &[(&page, written)]);
        check(Article::iso_date, &[(&page, iso)]);
    }
}

#[test]
fn json_ld_is_read_as_sites_write_it() {
    for json in [
        r#"{"type": "Article", "author": {"givenName": "Ann", "familyName": "Lee"}}"#,
        r#"{"@type": "https://schema.org/Article", "author": {"name": ["Ann Lee"]},}"#,
        r#"{"@type": "Article", "author": [], "creator": {"name": {"@value": "Ann Lee"}}}"#,
        r#"[{"@type": "Review", "author": "Bo"}, {"@type": "Article", "author": "Ann Lee"}]"#,
        r##"{"@type": "Article", "author": "#a"} {"id": "#a", "alternateName": "Ann Lee"}"##,
    ] {
        let page = format!("<script type='application/ld+json; charset=utf-8'>{json}</script>");
        check(Article::byline, &[(&page, "Ann Lee")]);
    }
}

#[test]
fn the_rest_of_what_is_declared_survives_serde() {
    let declared =
        json_ld(r#"{"@type": "Article", "keywords": "ash, Oak, oak", "image": {"url": "/a.jpg"}}"#);
    let page = format!(
        "{declared}<meta name=description content=Trees><meta property=og:site_name content=Notes>\
         <meta name=author content='Ann Lee, Bo Ek and Cy'><meta name=author content='Wu, Di'><p>It regrows."
    );
    for article in articles(&page) {
        assert_eq!(
            [article.description(), article.site_name(), article.image()],
            ["Trees", "Notes", "https://example.org/a.jpg"].map(Some),
        );
        assert_eq!(article.authors(), ["Ann Lee", "Bo Ek", "Cy", "Wu, Di"]);
        assert_eq!(article.tags(), ["ash", "Oak"]);
        assert_eq!(article.json_ld()[0]["image"]["url"], "/a.jpg");

        let stored = serde_json::to_string(&article).unwrap();
        assert_eq!(serde_json::from_str::<Article>(&stored).unwrap(), article);
        let forged = stored.replace(r#""name":"p""#, r#""name":"script""#);
        assert_eq!(serde_json::from_str::<Article>(&forged).unwrap().content().to_html(), "");
    }
    check(
        Article::image,
        &[(
            "<meta property=og:image content=javascript:f()><p><img src=/b.jpg>",
            "https://example.org/b.jpg",
        )],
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

#[test]
fn json_ld_gives_names_and_reads_lists() {
    let page = json_ld(
        r##"[{"@type": "Article", "author": {"@list": [{"name": "Ann"}, {"name": {"@value": "Bo"}}]},
              "keywords": {"@set": [{"@id": "https://e.org/1", "name": "Trees"}, {"@id": "#k"}, {"@id": "#no"}]},
              "mainEntityOfPage": {"@id": "https://example.org/ash", "name": "Ash"}},
             {"@id": "#k", "name": "Woods"}]"##,
    );
    for article in articles(&page) {
        assert_eq!(article.authors(), ["Ann", "Bo"]);
        assert_eq!(article.tags(), ["Trees", "Woods"]);
        assert_eq!(article.url(), Some("https://example.org/ash"));
    }
}
