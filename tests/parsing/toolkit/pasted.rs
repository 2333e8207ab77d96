//! The policy settings for text that people paste, and the pass for Google Docs and Word.

use coppice_html::sanitize::Removal;
use coppice_html::{Html, Node, Pass, SanitizeOptions};

fn trees(source: &str) -> [Html; 2] {
    [Html::parse(source), Html::parse_standard(source).unwrap()]
}

#[track_caller]
fn check(policy: &SanitizeOptions, rows: &[(&str, &str)]) {
    let stored = SanitizeOptions::from_json(&policy.to_json().unwrap()).unwrap();
    for (source, expected) in rows {
        for page in trees(source) {
            let clean = page.sanitize(policy);
            assert_eq!(clean.to_html(), *expected, "{source} as {:?}", page.dialect());
            assert!(Node::ptr_eq(clean.sanitize(policy).document(), clean.document()), "{source}");
            assert_eq!(Pass::sanitize(stored.clone()).run(&page), clean, "{source}");
            assert_eq!(page.sanitize_with_report(policy).0, clean, "{source}");
        }
    }
}

#[test]
fn unwrapping_joins_no_words() {
    check(
        &SanitizeOptions::for_comments(),
        &[
            ("<div>line one</div><div>line two</div>", "line one<br>line two"),
            ("<div><div>a</div></div>\n<h2>b</h2><p>c</p><div>d</div>", "a\n<br>b<p>c</p>d"),
            ("<div>a<br></div><div>b</div>", "a<br>b"),
            ("a<b><div>b</div></b>c<span>d</span>", "a<br><b>b</b><br>cd"),
            ("<table><tr><td>a<td>b<tr><td>c</table>", "a b<br>c"),
            ("a<form>b</form>c", "a<br>b<br>c"),
        ],
    );
    check(
        &SanitizeOptions::for_plain_text(),
        &[
            ("<p>a</p><p>b</p>\n<ul><li>c<li>d</ul>", "a\nb\nc\nd"),
            ("a<br><br>b<hr>c", "a\n\nb\nc"),
        ],
    );
    check(&SanitizeOptions::default().elements(["b"]), &[("<p>a</p><p>b</p>", "a\nb")]);
    check(&SanitizeOptions::toolkit().elements(["b"]), &[("<p>a</p><p>b</p>", "ab")]);
}

#[test]
fn a_pass_keeps_words_apart_as_a_wide_page_changes() {
    let policy = SanitizeOptions::for_comments();
    let mut pass = Pass::sanitize(policy.clone());
    let mut page = Html::parse("<div>a</div><i>b</i>".repeat(300));
    for step in 0..20 {
        let (again, fresh) = (pass.run(&page), page.sanitize(&policy));
        assert_eq!(again, fresh);
        assert!(again.walk().zip(fresh.walk()).all(|(a, b)| again.span(a) == fresh.span(b)));
        let path = page.path_of(&page.document().children()[step * 29]).unwrap();
        page = page.replace(&path, Node::element("p").with_child("c")).unwrap();
    }
}

#[test]
fn spaces_in_urls_are_encoded() {
    check(
        &SanitizeOptions::default().encode_url_spaces(true),
        &[
            ("<a href=' Annual Report.pdf '>a</a>", r#"<a href="Annual%20Report.pdf">a</a>"#),
            ("<a href='java script:f()'>a</a><a href='/ /host'>b</a>", "<a>a</a><a>b</a>"),
        ],
    );
}

#[test]
fn hidden_text_stays_out_of_sight() {
    check(
        &SanitizeOptions::default().drop_hidden(true),
        &[
            (
                "<title>t</title><p>a<span hidden>b</span><i style='DISPLAY: none'>c</i></p>",
                "<p>a</p>",
            ),
            (
                "<body style=display:none><noframes>b</noframes><i aria-hidden=true>a</i>",
                "<i>a</i>",
            ),
        ],
    );
}

#[test]
fn the_prose_of_a_form_can_be_kept() {
    let policy = SanitizeOptions::default().unwrap_forms(true).allow_elements(["form", "button"]);
    let form = "<form action=/x><p>a<input value=v><select><option>o</select></p><button onclick=f()>b</button></form>";
    check(&policy, &[(form, "<p>a</p>b")]);
}

#[test]
fn google_docs_markup_becomes_plain() {
    check(
        &SanitizeOptions::default().allow_attributes("ol", ["type"]).normalize_pasted(true),
        &[
            (
                "<meta charset=utf-8><b style='font-weight:normal' id=docs-internal-guid-1><p dir=ltr style=margin:0>\
                 <span style='font-weight:400'>plain </span><span style='font-weight:700'>bo</span><span style=font-weight:bold>ld</span></p>\
                 <br><p><span style='font-style:italic;text-decoration:line-through;vertical-align:super'>a</span></p></b>\
                 <br class=Apple-interchange-newline>",
                "<p>plain <strong>bold</strong></p><p><em><s><sup>a</sup></s></em></p>",
            ),
            (
                "<a href=/a style=text-decoration:none><span style=\"text-decoration:underline;font-family:'Courier New'\">a</span></a>",
                r#"<a href="/a"><code>a</code></a>"#,
            ),
            (
                "<ol><li aria-level=1 style=list-style-type:lower-alpha><p role=presentation>a</p></li><ul><li><p>b</p></li></ul></ol>",
                r#"<ol type="a"><li>a<ul><li>b</li></ul></li></ol>"#,
            ),
        ],
    );
    let task = "<ul><li role=checkbox aria-checked=true><img aria-roledescription=checkbox alt=checked><p>a</p></li></ul>";
    assert_eq!(Html::parse(task).normalize_pasted().to_markdown(), "- [x] a\n");
}

#[test]
fn word_markup_becomes_plain() {
    let item = |list: &str, marker: &str, text: &str| {
        format!(
            "<p class=MsoListParagraph style='text-indent:-.25in;mso-list:{list} lfo1'><![if !supportLists]>\
             <span style='font-family:Symbol'><span style='mso-list:Ignore'>{marker}<span>&nbsp; </span></span></span>\
             <![endif]>{text}<o:p></o:p></p>\n"
        )
    };
    let lists = [
        item("l0 level1", "·", "a"),
        item("l0 level2", "o", "<b>b</b>"),
        item("l0 level1", "·", "c"),
        item("l1 level1", "3.", "d"),
        item("l1 level1", "4.", "1 e"),
    ];
    check(
        &SanitizeOptions::for_articles().normalize_pasted(true),
        &[
            (
                &lists.concat(),
                r#"<ul><li>a<ul><li><b>b</b></li></ul></li><li>c</li></ul><ol start="3"><li>d</li><li>1 e</li></ol>"#,
            ),
            (
                "<p class=MsoListBullet>·&nbsp;&nbsp;a</p><p class=MsoListParagraph>b</p>",
                "<ul><li>a</li></ul><p>b</p>",
            ),
            (
                "<!--[if gte mso 9]><xml>x</xml><![endif]--><p class=MsoTitle>T</p><p class=MsoNormal><o:p>&nbsp;</o:p></p>\
                 <p><b><span style=font-weight:normal>a</span></b><span style=mso-hide:all>b</span></p>",
                "<h1>T</h1><p>a</p>",
            ),
        ],
    );
}

#[test]
fn quills_lists_and_styled_lines_become_plain() {
    let item = |kind: &str, level: u8, text: &str| {
        format!("<li data-list={kind} class=ql-indent-{level}><span class=ql-ui></span>{text}</li>")
    };
    let items = [
        item("ordered", 0, "a"),
        item("bullet", 1, "b"),
        item("checked", 2, "c"),
        item("ordered", 0, "d"),
    ];
    for (source, markdown) in [
        (&*format!("<ol>{}</ol>", items.concat()), "1. a\n   - b\n     - [x] c\n2. d\n"),
        ("<ol><li>a</ol><ul><li class=ql-indent-1>b</ul><ol><li>c</ol>", "1. a\n   - b\n2. c\n"),
        ("<ul data-checked=true><li>a</ul><ul data-checked=false><li>b</ul>", "- [x] a\n- [ ] b\n"),
        (
            "<p style=white-space:pre-wrap>a\n<i>b\nc</i><span style=white-space:normal>\nd",
            "a\\\n*b\\\nc* d\n",
        ),
        (
            "<div style='font-family:Menlo;white-space:pre'><div>a</div><div><span>&nbsp; b</span></div></div>",
            "```\na\n  b\n```\n",
        ),
    ] {
        for page in trees(source) {
            let plain = page.normalize_pasted();
            assert_eq!(plain.to_markdown(), markdown, "{source}");
            assert!(!plain.to_html().contains("list") && plain.normalize_pasted() == plain);
        }
    }
}

#[test]
fn plain_markup_is_left_as_it_is() {
    for page in trees(
        "<h1>T</h1><p>a <b>b</b><br><a href=/c>c</a></p><ul><li>d</ul><pre class=language-c>e</pre>",
    ) {
        assert!(Node::ptr_eq(page.normalize_pasted().document(), page.document()));
    }
}

#[test]
fn a_removal_survives_serde() {
    let policy = SanitizeOptions::default().drop_hidden(true);
    let (_, removals) = Html::parse("<p hidden>a</p>").sanitize_with_report(&policy);
    let stored = serde_json::to_value(&removals).unwrap();
    assert_eq!(stored[0]["reason"], "hidden");
    assert_eq!(serde_json::from_value::<Vec<Removal>>(stored).unwrap(), removals);
}
