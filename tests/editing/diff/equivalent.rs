//! `equivalent`, `id-names`, patterns with a scope, styles that show white space, and what the parser drops.

use coppice_html::diff::{DiffOptions, diff_with, lost_markup, review, review_with_selectors};
use coppice_html::{Html, LoadOptions};

use crate::diff::checked;

fn load(source: &str) -> Html {
    Html::load_text(source, &LoadOptions::default()).unwrap()
}

/// Checks each verdict in both directions, and that the normal form and the review agree with it.
#[track_caller]
fn check(options: &DiffOptions, rows: &[(&str, &str, bool)]) {
    for &(first, second, is_same) in rows {
        for [old, new] in [[first, second], [second, first]].map(|pair| pair.map(load)) {
            let verdicts = [
                checked(&old, &new, options.clone()).is_empty(),
                options.normalize(&old) == options.normalize(&new),
                review(&old, &new, options).is_empty(),
            ];
            assert_eq!(verdicts, [is_same; 3], "{first} | {second}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn only_what_means_the_same_is_equivalent() {
    let hashed = "<meta http-equiv=Content-Security-Policy content=\"script-src 'sha256-a='\">";
    let json = |text| format!("<script type=application/ld+json>{text}</script>");
    let options = DiffOptions::default().ignore_equivalent(true);
    for (old, new, is_same) in [
        (r#" { "a": 1.50, "b": ["\u0041\/"] }"#, r#"{"b":["A/"],"a":1.5}"#, true),
        (r#"{"a":10}"#, r#"{"a":1}"#, false),
        (r#"{"a":1}"#, r#"{"a":"1"}"#, false),
        ("[1,2]", "[2,1]", false),
        (r#"["a b"]"#, r#"["a  b"]"#, false),
        ("[123456789012345678901]", "[123456789012345678902]", false),
        ("{a: 1}", "{a:1}", false),
    ] {
        check(&options, &[(&json(old), &json(new), is_same)]);
    }
    check(&options, &[
        ("<p class='b a' id=x>a  <!--b--> c", "<p id=x class='a b'>a c", true),
        (r#"<p data-k='{"a": [1, 2]}'>"#, r#"<p data-k='{"a":[1,2]}'>"#, true),
        ("<input value='[1, 2]'>", "<input value='[1,2]'>", false),
        ("<input pattern='[1, 2]'>", "<input pattern='[1,2]'>", false),
        ("<p style='COLOR : red ; margin:0  auto;'>", "<p style='margin: 0 auto;/**/color:red'>", true),
        ("<p style=\"font-family:'A', b ! important\">", "<p style='font-family:\"A\",b!important'>", true),
        ("<p style='background:url( a;b )'>", "<p style='background: url(\"a;b\")'>", true),
        ("<p style='margin:0;margin-top:1px'>", "<p style='margin-top:1px;margin:0'>", false),
        ("<p style='font:9px a;line-height:2'>", "<p style='line-height:2;font:9px a'>", false),
        ("<p style='top:0;inset:1px'>", "<p style='inset:1px;top:0'>", false),
        ("<p style='width:calc(1px + 2px)'>", "<p style='width:calc(1px+2px)'>", false),
        ("<p style='content:\"a  b\"'>", "<p style='content:\"a b\"'>", false),
        ("<p style='--A:1'>", "<p style='--a:1'>", false),
        ("<p style='color:red!important'>", "<p style='color:red'>", false),
        ("<p style='display:none'>", "<p>", false),
        ("<img srcset=' a.png  1x ,\nb.png 2x'>", "<img srcset='a.png 1x,b.png 2x'>", true),
        ("<img srcset='a.png 1x'>", "<img srcset=a.png>", true),
        ("<img srcset='a.png 2x'>", "<img srcset=a.png>", false),
        ("<meta name=viewport content='a=b, c=1.0'>", "<meta name=viewport content='a=b,c=1'>", true),
        ("<meta name=viewport content='c=10'>", "<meta name=viewport content='c=1'>", false),
        ("<meta name=keywords content='a, b'>", "<meta name=keywords content='a,b'>", false),
        ("<img srcset='a.png, b.png 2x'>", "<img srcset='a.png,b.png 2x'>", false),
        ("<script>\n f() \n</script><style> a{} </style>", "<script>f()</script><style>a{}</style>", true),
        ("<script>f( )</script>", "<script>f()</script>", false),
        ("<script type=text/plain>a  b</script>", "<script type=text/plain>a b</script>", false),
        ("<script type=text/python>  a\n  b</script>", "<script type=text/python>a\n  b</script>", false),
        ("<script type=lazy> f() </script>", "<script type=lazy>f()</script>", true),
        ("<script type=' '>f()</script>", "<script>f()</script>", false),
        (&format!("{hashed}<script> f()</script>"), &format!("{hashed}<script>f()</script>"), false),
        ("<p data-clipboard-text='[1, 2]'>", "<p data-clipboard-text='[1,2]'>", false),
        ("<x-y disabled=disabled>", "<x-y disabled>", false),
        ("<form action=''><input value=''><img crossorigin=anonymous>", "<form><input><img crossorigin>", true),
        ("<input type=checkbox value=''>", "<input type=checkbox>", false),
        ("<img crossorigin>", "<img>", false),
        ("<a id=a name=a onclick=' javascript: f() '>", "<a id=a onclick=f()>", true),
        ("<a id=a name=b>", "<a id=a>", false),
        ("<a href='javascript:f()'>", "<a href='f()'>", false),
        ("<form method=GET class=''><input type=text><button type=submit>", "<form><input><button>", true),
        ("<script type=text/javascript async=true></script>", "<script async></script>", true),
        ("<script type=module></script>", "<script></script>", false),
        ("<input type=password>", "<input type=text>", false),
        ("<button type=button>", "<button>", false),
        ("<x-form method=get>", "<x-form>", false),
        ("<ol reversed start=1>", "<ol reversed>", false),
        ("<img alt=''>", "<img>", false),
        ("<input disabled=false>", "<input>", false),
        ("<p><noscript>\n<img  src='a'/>\n</noscript>", "<p><noscript><img src=a></noscript>", true),
        ("<p><noscript><img src=a></noscript>", "<p><noscript><img src=b></noscript>", false),
    ]);
}

#[test]
#[rustfmt::skip]
fn white_space_follows_an_elements_own_style() {
    for options in [DiffOptions::default().ignore_whitespace(true), DiffOptions::default().ignore_equivalent(true)] {
        for (template, is_same) in [
            ("<div style='white-space:pre'><b>a _b</b></div>", false),
            ("<div style='WHITE-SPACE: Pre-Wrap'>_a</div>", false),
            ("<div style='white-space:pre!important;white-space:normal'>a _b</div>", false),
            ("<div style='white-space:pre'><p style='white-space:normal'>a _b</p></div>", true),
            ("<div style='white-space:nowrap'>a _b</div>", true),
            ("a_<span style='white-space:pre'> b</span>", false),
            ("<li style='display:inline'>a</li>_<li style='display:inline'>b</li>", false),
            ("<div style='display:inline-block'>a</div>_<div style='display:inline-block'>b</div>", false),
            ("a<div style='display:inline'>_b</div>", false),
            ("a<span style='display:inline-block'>_b</span>", true),
            ("a_<span style='display:block'>b</span>_c", true),
            ("<div style='display:flex'><a>a</a>_<a>b</a></div>", true),
            ("a_<div style='display:none'>b</div>c", false),
            ("a_<div hidden>b</div>c", false),
            ("a_<div style='float:left'>b</div>c", false),
            ("<div><i class=home></i>_<b>a</b></div>", false),
            ("<div>a_<i class=arrow></i></div>", false),
            ("<div>_<i class=home></i>_</div>", true),
            ("<div>a_<dialog>x</dialog>_b</div>", false),
            ("<div>a_<div popover>x</div>_b</div>", false),
            ("<div>a_<title>x</title>_b</div>", false),
            ("<div>a_<table align=left></table>_b</div>", false),
            ("<p>a<noscript>x </noscript>_b", false),
            ("<p><noscript><pre>a _b</pre></noscript>", false),
            ("<div>a<ruby>x<rp>( </rp></ruby>_b</div>", false),
            ("<p><q>_<b>a</b></q>", false),
            ("<div>a_<div style='all:unset'>x</div>_b</div>", false),
            ("<x-y><template shadowrootmode=open>a<slot></slot></template>_b</x-y>", false),
            ("<div contenteditable=plaintext-only>a _b</div>", false),
            ("<svg><text xml:space=preserve>a _b</text></svg>", false),
            ("<p>a\x0C_b", false),
            ("<form><input type=hidden>_<input></form>", true),
        ] {
            check(&options, &[(&template.replace('_', " "), &template.replace('_', ""), is_same)]);
        }
    }
}

#[test]
#[rustfmt::skip]
fn ids_may_be_renamed_if_all_mentions_follow() {
    let form = "<label for=a>x</label><input id=a><input id=b>";
    check(&DiffOptions::default().ignore_id_names(true), &[
        (form, "<label for=y>x</label><input id=y><input id=z>", true),
        (form, "<label for=b>x</label><input id=b><input id=a>", true),
        (form, "<label for=z>x</label><input id=y><input id=z>", false),
        (form, "<label for=a>x</label><input id=y><input id=z>", false),
        (form, "<label for=a>x</label><input id=b><input id=a>", false),
        (form, "<label for=y>x</label><input id=y><input id=y>", false),
        (form, "<label for=y>x</label><input id=y><input>", false),
        ("<a href=#a aria-owns='b a'></a><p id=a><p id=b>", "<a href=#c aria-owns='d c'></a><p id=c><p id=d>", true),
        ("<a aria-owns='a c'></a><p id=a>", "<a aria-owns='c c'></a><p id=c>", false),
        ("<a href=#gone></a>", "<a href=#lost></a>", false),
        ("<a href=/x#a></a><p id=a>", "<a href=/x#b></a><p id=b>", false),
        ("<svg><g id=a fill=url(#a)>", "<svg><g id=b fill=url(#b)>", true),
        ("<style>#a{}</style><p id=a>", "<style>#b{}</style><p id=b>", true),
        ("<style>#a{}</style><p id=a>", "<style>#a{}</style><p id=b>", false),
        ("<script>$('a')</script><p id=a>", "<script>$('a')</script><p id=b>", false),
        ("<a href=#%C3%A9></a><p id=é>", "<a href=#%C3%A9></a><p id=e>", false),
        ("<a href=a.html#a></a><p id=a>", "<a href=a.html#a></a><p id=b>", false),
        (r"<style>#a\:b{}</style><p id=a:b>", r"<style>#a\:b{}</style><p id=c>", false),
        ("<style>[id=a]{}</style><p id=a>", "<style>[id=a]{}</style><p id=b>", false),
        ("<script>a.remove()</script><p id=a>", "<script>a.remove()</script><p id=b>", false),
        ("<style>p{color:#abc}</style><p id=abc>", "<style>p{color:#def}</style><p id=def>", false),
    ]);

    let [old, new] = [form, "<hr id=n><label for=z>x</label><input id=y><input id=z>"].map(load);
    let changes = diff_with(&old, &new, &DiffOptions::default().ignore_id_names(true));
    assert_eq!(
        changes.with_selectors().to_string(),
        "insert #n: <hr id=\"n\">\nattribute body > label <label>: for=\"a\" -> for=\"z\"\n"
    );
}

#[test]
#[rustfmt::skip]
fn an_id_that_may_be_used_in_another_way_keeps_its_name() {
    for (page, old, new, is_same) in [
        ("<p id=ID><script>document.getElementById('ID')</script>", "menu", "m", true),
        ("<p id=ID><script>show('ID', '#ID')</script>", "k-1", "k-2", true),
        ("<p id=ID><b aria-actions=ID data-target=#ID>", "a", "b", true),
        ("<p id=ID><button onclick='menu.hidden=true'>", "menu", "m1", false),
        ("<p id=ID><script>hide(menu)</script>", "menu", "m1", false),
        ("<p id=ID><a href=\"javascript:show('menu')\">", "menu", "m1", false),
        ("<style>#ID{}</style><p id=ID>", "a", "1a", false),
        ("<style>[id^=tab]{}</style><p id=ID>", "tab1", "x1", false),
        ("<p id=ID><script>get('tab' + 1)</script>", "tab1", "x1", false),
        ("<p id=ID><script>get(`#tab${n}`)</script>", "tab1", "x1", false),
        ("<p id=ID><script>addEventListener('ID', f)</script>", "load", "a", false),
        ("<form><input id=ID></form>", "go", "submit", false),
        ("<p id=ID><font color=#ID>", "ff0000", "ffffff", false),
        ("<p id=ID><input value=#ID>", "a", "b", false),
        ("<p id=ID><style>p{background:url(s.svg#ID)}</style>", "a", "b", false),
        ("<p id=ID><script>location='/other#ID'</script>", "a", "b", false),
        ("<svg><set id=ID /><set begin=a.end /></svg>", "a", "b", false),
        ("<p id=ID><noscript><a href=#a>x</a></noscript>", "a", "b", false),
        ("<p id=ID><a href='#a:~:text=x'>", "a", "b", false),
        ("<p id=ID><b aria-actions=a>", "a", "b", false),
    ] {
        let options = DiffOptions::default().ignore_id_names(true);
        check(&options, &[(&page.replace("ID", old), &page.replace("ID", new), is_same)]);
    }
}

#[test]
fn a_pattern_keeps_to_its_scope() {
    let page = "<footer title=v1><b>v2</b></footer><a href=v3 title=v4>v5</a><i href=v6>";
    for (scope, ignored) in [
        ("footer", "12"),
        ("@title", "14"),
        ("a@href", "3"),
        ("@h*", "36"),
        ("[title*='@'], b", "2"),
    ] {
        let options = DiffOptions::default().ignore_pattern_in(scope, r"v\d").unwrap();
        for digit in '1'..='6' {
            check(&options, &[(page, &page.replace(digit, "9"), ignored.contains(digit))]);
        }
        let json = serde_json::to_string(&options).unwrap();
        assert_eq!(serde_json::from_str::<DiffOptions>(&json).unwrap(), options);
    }
    assert!(DiffOptions::default().ignore_pattern_in("a >", "x").is_err());
}

#[test]
fn what_the_parser_drops_is_listed() {
    let lost = |old: &str, new: &str, options: &DiffOptions| {
        let [old, new] = [old, new].map(|source| Html::parse_standard(source).unwrap());
        assert_eq!(old, new);
        Vec::from_iter(lost_markup(&old, &new, options).iter().map(ToString::to_string)).join("; ")
    };
    for (old, new, expected) in [
        ("<td CLASS='a'>1", "1", r#"unparsed old:1:1: start-tag "<td class=\"a\">""#),
        ("<td CLASS='a'>1", "<TD class=a>1", ""),
        ("<p>a</p>", "<p>a</p><a title='>", r#"unparsed new:1:9: unfinished "<a title='>""#),
        ("a", "a</div>", r#"unparsed new:1:2: end-tag "</div>""#),
        ("<a b=1>", "<a b=1 B='2'>", r#"unparsed new:1:9: attribute "b=2""#),
        ("a\u{FFFD}", "a&#0;", r#"unparsed new:1:2: character "&#0""#),
        ("<p>a<p>b<br>", "<p>a</p><p>b<br></br", r#"unparsed new:1:17: unfinished "</br""#),
        (
            "<meta charset=latin1>&eacute;",
            "<meta charset=latin1>é",
            r#"unparsed new:1:22: encoding "é""#,
        ),
        ("<!doctype html>&eacute;", "<!doctype html>é", r#"unparsed new:1:16: encoding "é""#),
        ("<!doctype html>ü&eacute;", "<!doctype html>üé", ""),
        ("<meta charset=utf-8>&eacute;", "<meta charset=utf-8>é", ""),
        ("&eacute;", "é", ""),
        (
            "<script src=a></script>",
            "<script src=a />",
            r#"unparsed new:1:1: unfinished "<script>""#,
        ),
        ("<!doctype html>", "<!doctype html a>", r#"unparsed new:1:16: character "<!doctype …>""#),
        ("<div><span>a</div>", "<div><span>a</span></div>", ""),
    ] {
        assert_eq!(lost(old, new, &DiffOptions::default()), expected);
    }
    let equivalent = DiffOptions::default().ignore_equivalent(true);
    assert_eq!(lost("<body>a", "<body>a</div>", &equivalent), "");
    assert_ne!(lost("a", "a</div>", &equivalent), "");
    assert_ne!(lost("a</div>b", "ab</div>", &equivalent), "");
    assert_ne!(lost("<body>a", "<body>a<img", &equivalent), "");
}

#[test]
fn each_place_is_a_selector_of_its_element_alone() {
    let source =
        "<nav id=1><ul><li>a</ul></nav><main><ul><li>b<li id=x>c<li id=x>d</ul></main><p>e<p>f";
    let new = load(&source.to_uppercase().replace('X', "x"));
    let places: Vec<_> = review_with_selectors(&load(source), &new, &DiffOptions::default())
        .iter()
        .map(|change| change.to_string()["text ".len()..].split(": ").next().unwrap().to_owned())
        .collect();
    assert_eq!(places[3], "main > ul > li:nth-child(3)");
    let texts = places.iter().flat_map(|place| new.select(&**place).unwrap());
    assert_eq!(
        String::from_iter(texts.map(|found| found.node().to_text())).replace('\n', ""),
        "ABCDEF"
    );
}

#[test]
fn a_reformatted_passage_is_named_by_its_block() {
    let [old, new] = ["<p><a>x</a> y", "<p><b><a>x</a></b> z"].map(load);
    let changes = review_with_selectors(&old, &new, &DiffOptions::default());
    assert_eq!(changes[changes.len() - 1].to_string(), r#"text body > p: "y" -> "z""#);
}
