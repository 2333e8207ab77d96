//! Policies above the floor, their file and their report.

use coppice_html::sanitize::{Forced, PolicyWarning, Reason, UrlRule};
use coppice_html::{Html, SanitizeOptions};

use crate::toolkit::sanitize::check;

fn defaults() -> SanitizeOptions {
    SanitizeOptions::default()
}

#[test]
fn attributes_by_element_and_by_prefix() {
    check(
        &defaults()
            .attributes(["data-*"])
            .allow_attributes("A", ["rel"])
            .allow_attributes("b", ["*"]),
        &[
            (
                "<a rel=x data-y=1 data=2 title=3></a><i rel=x>",
                r#"<a rel="x" data-y="1"></a><i></i>"#,
            ),
            ("<b any=1 onclick=2 style=3 href=javascript:x>", r#"<b any="1"></b>"#),
        ],
    );
}

#[test]
fn url_rules() {
    let images =
        UrlRule::new("img", "*").schemes(["https"]).hosts(["*.example.org", "bücher.example"]);
    let policy = |rule| defaults().allow_attributes("img", ["src", "srcset"]).restrict_urls(rule);
    check(
        &policy(images.clone().refuse_relative()),
        &[
            ("<img src=https://CDN.example.org/a>", r#"<img src="https://CDN.example.org/a">"#),
            ("<img src=https://bücher.example/a>", r#"<img src="https://bücher.example/a">"#),
            (
                "<img src=http://cdn.example.org/a><img src=/a><img src=https://badexample.org>",
                "<img><img><img>",
            ),
            (
                "<img src=https://cdn.example.org@other.test><img src='https://other.test\\.example.org'>",
                "<img><img>",
            ),
            ("<a href=http://other.test></a>", r#"<a href="http://other.test"></a>"#),
        ],
    );
    check(
        &policy(images.clone().resolve_relative("https://cdn.example.org/d/")),
        &[(
            "<img src=a srcset='b 2x, http://x 3x'>",
            r#"<img src="https://cdn.example.org/d/a" srcset="https://cdn.example.org/d/b 2x">"#,
        )],
    );
    check(
        &policy(images.schemes(["file"]).resolve_relative("file:///d/")),
        &[("<img src=a>", "<img>")],
    );
}

#[test]
fn a_scheme_without_its_slashes_does_not_name_a_host() {
    let (rule, kept) = (UrlRule::new("img", "src"), r#"<img src="https://cdn.example.org/a">"#);
    for rule in [
        rule.clone().hosts(["cdn.example.org"]),
        rule.clone().refuse_relative(),
        rule.resolve_relative("https://cdn.example.org/"),
    ] {
        check(
            &defaults().allow_attributes("img", ["src"]).restrict_urls(rule),
            &[
                ("<img src=https:/cdn.example.org/../logout>", "<img>"),
                ("<img src=HTTPS:cdn.example.org/../logout>", "<img>"),
                ("<img src='http:\\cdn.example.org/a'>", "<img>"),
                (kept, kept),
            ],
        );
    }
}

#[test]
fn a_comma_in_a_list_hides_no_url() {
    let rule = UrlRule::new("a", "ping").schemes(["https"]).hosts(["ok.example"]);
    let kept = r#"<a ping="https://ok.example/a,https://ok.example/b"></a>"#;
    check(
        &defaults().allow_attributes("a", ["ping"]).restrict_urls(rule),
        &[
            ("<a ping=https://ok.example/a,ftp://ok.example/b>", "<a></a>"),
            ("<a ping='/a,https://other.test/b /c'>", r#"<a ping="/c"></a>"#),
            (kept, kept),
        ],
    );
}

#[test]
fn classes() {
    check(
        &defaults().allow_classes("code", ["language-*"]).allow_classes("*", ["note"]),
        &[(
            "<code class='x language-rust note Note'></code><p class=language-c>",
            r#"<code class="language-rust note"></code><p></p>"#,
        )],
    );
}

#[test]
fn forced_attributes_are_added_once() {
    let policy = defaults()
        .force(
            Forced::tokens("a", "rel", ["nofollow", "noopener"]).on_links_outside(["example.org"]),
        )
        .force(Forced::value("img", "loading", "lazy"))
        .force(Forced::value("*", "onload", "x()"));
    let marked = r#"<a href="https://other.test" rel="nofollow noopener"></a>"#;
    check(
        &policy,
        &[
            ("<a href=https://other.test></a>", marked),
            ("<a href=https://other.test rel='me nofollow nofollow'></a>", marked),
            (
                "<a href=https://example.org></a><a href=/a rel=me></a>",
                r#"<a href="https://example.org"></a><a href="/a"></a>"#,
            ),
            ("<img loading=eager alt=a>", r#"<img loading="lazy" alt="a">"#),
        ],
    );
    check(
        &policy.allow_attributes("a", ["rel"]),
        &[(
            "<a rel='noopener me' href=https://other.test></a>",
            r#"<a rel="noopener me nofollow" href="https://other.test"></a>"#,
        )],
    );
}

#[test]
fn ids_and_the_links_to_them_get_a_prefix() {
    check(
        &defaults().allow_attributes("*", ["id"]).id_prefix("u-"),
        &[(
            "<a id=a href=#a></a><a id=u-b href=#></a>",
            r##"<a id="u-a" href="#u-a"></a><a id="u-b" href="#"></a>"##,
        )],
    );
}

#[test]
fn unlisted_elements_are_dropped_or_escaped() {
    check(
        &defaults().drop_elements(["aside", "x-ad"]),
        &[("a<aside>b</aside><x-ad>c</x-ad><x-y>d", "a<br>d")],
    );
    let escaping = defaults().elements(["b"]).escape_unlisted(true);
    check(
        &escaping,
        &[(
            "a<i x=1><b>b</b><br></i><script>c</script>",
            "a&lt;i x=\"1\"&gt;<b>b</b>&lt;br&gt;&lt;/i&gt;",
        )],
    );
    assert_eq!(Html::parse_standard("<i>a").unwrap().sanitize(&escaping).to_text(), "<i>a</i>");
}

#[test]
fn the_floor_checks_what_a_filter_returns() {
    let policy = defaults().filter_attributes(|element, attribute| {
        match (element.name()?, attribute.name()) {
            ("a", "href") => Some("javascript:x".into()),
            ("a", _) => Some(attribute.value()?.to_uppercase()),
            _ => None,
        }
    });
    check(&policy, &[("<a href=/a title=t id=i></a><p title=t>", r#"<a title="T"></a><p></p>"#)]);
    assert!(policy.to_json().unwrap_err().to_string().contains("filter"));
}

#[test]
fn presets() {
    let page = "<title>T</title><h1 id=a>H</h1><p><a href=https://x.test>l</a><img src=https://x.test/i><img src=http://x.test/i>";
    check(&SanitizeOptions::for_plain_text(), &[(page, "H\nl")]);
    check(
        &SanitizeOptions::for_comments(),
        &[(page, r#"H<p><a href="https://x.test" rel="nofollow noopener ugc">l</a></p>"#)],
    );
    check(
        &SanitizeOptions::for_articles(),
        &[(
            page,
            r#"<h1 id="user-content-a">H</h1><p><a href="https://x.test" rel="noopener">l</a><img src="https://x.test/i"><img></p>"#,
        )],
    );
    for preset in [
        defaults(),
        SanitizeOptions::for_plain_text(),
        SanitizeOptions::for_comments(),
        SanitizeOptions::for_articles(),
    ] {
        assert_eq!(preset.check(), []);
        let json = preset.to_json().unwrap();
        assert_eq!(SanitizeOptions::from_json(&json).unwrap().to_json().unwrap(), json);
    }
}

#[test]
fn a_policy_can_be_checked_beforehand() {
    use PolicyWarning::*;
    let policy = defaults()
        .elements(["SCRIPT", "xmp", "p"])
        .allow_attributes("a", ["onclick", "style", "rel"])
        .restrict_urls(UrlRule::new("a", "title").schemes(["data"]).resolve_relative("/docs"))
        .force(Forced::value("a", "href", "/"))
        .id_prefix("a b");
    let expected = [
        ForbiddenElement("script".into()),
        ForbiddenElement("xmp".into()),
        ForbiddenAttribute("onclick".into()),
        ForbiddenAttribute("style".into()),
        ForbiddenScheme("data".into()),
        HoldsNoUrl("title".into()),
        InvalidBase("/docs".into()),
        CannotForce("href".into()),
        InvalidPrefix("a b".into()),
    ];
    assert_eq!(policy.check(), expected);
}

#[test]
fn a_version_1_policy_file_opens_whole() {
    let json = include_str!("../../formats/policy-1.json");
    let saved_on_windows = format!("\u{FEFF}{}", json.replace('\n', "\r\n"));
    let source = "<!--c--><aside>x</aside><u>u</u><code id=i class='a language-c' data-k=1></code>\
        <a href=http://x.test></a><a href=https://example.org></a><a href=/r></a><a href=tel:1></a><img src=a><img src=https://x.test/a>";
    let expected = "<!--c-->&lt;u&gt;u&lt;/u&gt;<code id=\"u-i\" class=\"language-c\" data-k=\"1\"></code>\
        <a href=\"http://x.test\" rel=\"nofollow\"></a><a href=\"https://example.org\"></a><a></a><a></a>\
        <img src=\"https://cdn.example.org/a\" loading=\"lazy\"><img loading=\"lazy\">";
    for json in [json, &saved_on_windows] {
        check(&SanitizeOptions::from_json(json).unwrap(), &[(source, expected)]);
    }
}

#[test]
fn a_policy_file_takes_what_it_leaves_out_from_its_version() {
    let json = include_str!("../../formats/policy-2.json");
    let source = "<form><p hidden>a</p><p><a href='b c'>b</a></p></form><p>d</p>";
    let second = SanitizeOptions::from_json(json).unwrap();
    check(&second, &[(source, r#"a<br><a href="b%20c">b</a><br>d"#)]);
    check(&SanitizeOptions::from_json(&json.replace('2', "1")).unwrap(), &[(source, "d")]);
}

#[test]
fn the_numbering_of_lists_is_stored_as_the_policy_has_it() {
    let item = r#"<li value="3"></li>"#;
    let more = r#"{"version": 2, "element_attributes": {"img": ["src"]}}"#;
    check(&SanitizeOptions::from_json(more).unwrap(), &[(item, item)]);
    let toolkit = SanitizeOptions::toolkit().to_json().unwrap();
    check(&SanitizeOptions::from_json(&toolkit).unwrap(), &[(item, "<li></li>")]);
}

#[test]
fn a_bad_policy_file_names_its_fault() {
    for (json, cause) in [
        (r#"{"elemnts": []}"#, "unknown field `elemnts`"),
        (r#"{"version": 3}"#, "version 3"),
        ("{\n\"comments\": 1}", "line 2"),
        (r#"{"urls": [{"element": "a"}]}"#, "missing field `attribute`"),
    ] {
        let message = SanitizeOptions::from_json(json).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_report_gives_each_removal_its_reason_and_place() {
    let source = "<font><a href='ftp://x' onclick=x() id=i class='a b'>x</a></font><!--c--><script>y</script><nav></nav>";
    let policy = defaults().allow_classes("a", ["a"]).drop_elements(["nav"]);
    for page in [Html::parse(source), Html::parse_standard(source).unwrap()] {
        let (clean, removals) = page.sanitize_with_report(&policy);
        assert_eq!(clean, page.sanitize(&policy));
        let rows: Vec<_> = removals
            .iter()
            .map(|r| (&source[r.span().unwrap().bytes()], r.part(), r.reason()))
            .collect();
        let expected = [
            (&source[..65], None, Reason::Unlisted),
            ("href='ftp://x'", None, Reason::RefusedUrl),
            ("onclick=x()", None, Reason::Unsafe),
            ("id=i", None, Reason::Unlisted),
            ("class='a b'", Some("b"), Reason::Unlisted),
            ("<!--c-->", None, Reason::Unlisted),
            ("<script>y</script>", None, Reason::Unsafe),
            ("<nav></nav>", None, Reason::Dropped),
        ];
        assert_eq!(rows, expected);
    }
}
