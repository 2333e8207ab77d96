//! A page whose tree has not been asked for is rewritten from the parser's drafts. No caller may be
//! able to tell.

use coppice_html::{Edit, Html, Node, Place, Syntax};
use proptest::prelude::*;

use crate::support::markup::soup;
use crate::support::refusals::{Outcome, property};

const SELECTORS: &[&str] = &[
    "a",
    "a[href]",
    "img:not([alt])",
    "li, p",
    ".k",
    "[id]",
    "noscript, img",
    "b",
    "td",
    "svg a",
    "body",
    "*",
    "script",
    "h2",
    "i, br",
    "form, pre",
    "input, p:empty",
    "[href^='/']",
    ".k a, div > b",
    "[id] > *",
    "p:not(.k) :not(li > *)",
    "body img",
];

const PLACES: [Place; 4] = [Place::Before, Place::Start, Place::End, Place::After];

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "<a href=#>#</a>", "<br>", "t", " ", "\n<i>x</i>\r\n", "<b>x</b>", "<p>x</p>", "<li>x</li>", "<div>x</div>",
    "<td>x</td>", "<!--c-->", "<script>s</script>", "<form></form>", "<noscript><img></noscript>", "<h2>x</h2>",
    "mp;", "&a", "<", "<b>", "</div>", "<p>x", "<!--", "<body id=m>", "</body>", "<svg><g/></svg>", "",
];

#[rustfmt::skip]
const WRAPPERS: &[&str] = &[
    "<div></div>", "<span class=k></span>", "\n<x-y></x-y> ", "<b></b>", "<a href=#></a>", "<p></p>", "<pre></pre>",
    "<form></form>", "<li></li>", "<noscript></noscript>", "<svg></svg>", "<div><i></i></div>", "<object></object>",
];

/// The edit for the `count`th match. From `structural` on, it is not one of attributes.
fn edit(kind: usize, count: usize, structural: usize, node: &Node) -> Edit {
    let (is_tidy, rehouses, kind) = (kind / PLAIN % 2 == 1, kind / PLAIN >= 2, kind % PLAIN);
    let edit = match (count >= structural, kind % 7) {
        (true, 0..=2) if rehouses => Edit::unwrap(),
        (true, 3..=5) if rehouses => Edit::wrap_markup(WRAPPERS[kind / 7 % WRAPPERS.len()]),
        (true, 0) => Edit::replace(Node::element("span").with_child(node)),
        (true, 1 | 2) => Edit::remove(),
        (true, 3) => Edit::insert(Place::After, "t"),
        (true, _) => {
            Edit::insert_markup(PLACES[(kind + count) % 4], MARKUP[kind / 7 % MARKUP.len()])
        }
        (_, 0 | 1) if kind / 7 % 4 == 1 => {
            Edit::set_attribute(["rel", "id", "type", "href", "class"][kind / 28 % 5], "hidden")
        }
        (_, 0) => Edit::set_attribute("alt", count.to_string()),
        (_, 1) => Edit::add_class("k"),
        (_, 2) => Edit::remove_attribute("href"),
        (_, 3) => node.with_attribute("id", "\"é\n").into(),
        (_, 4) => Edit::replace_url("/", "/new/").and(Edit::rename_class("k", "m")),
        (_, 5) => Edit::set_attribute("title", "</noscript>"),
        _ => Edit::default(),
    };
    if is_tidy { edit.tidy() } else { edit }
}

const PLAIN: usize = 7 * MARKUP.len();
const KINDS: usize = 4 * PLAIN;

type Step = (usize, usize, usize);

type Parser = fn(&str) -> Html;

const STANDARD: Parser = |source| Html::parse_standard(source).unwrap();
const LENIENT: Parser = |source| Html::parse(source);
const LOADED: Parser = |source| Html::load_text(source, &Default::default()).unwrap();
const TEMPLATES: [Parser; 5] = [
    |source| Html::parse_with(source, Syntax::Jinja),
    |source| Html::parse_with(source, Syntax::Php),
    |source| Html::parse_with(source, Syntax::Blade),
    |source| Html::parse_with(source, Syntax::Vue),
    |source| Html::parse_with(source, Syntax::Svelte),
];

/// All that the handlers kept and the last version tells, or the refusal.
fn run(first: &Html, steps: &[Step]) -> Result<(Vec<String>, String), String> {
    let (mut versions, mut seen) = (vec![first.clone()], Vec::new());
    for &(selector, kind, structural) in steps {
        let (page, mut count) = (&versions[versions.len() - 1], 0);
        let next = match (kind + selector) % 5 {
            0 => page
                .rewrite_all(SELECTORS[selector], &edit(kind, 0, structural, &Node::element("br"))),
            // A handler may keep its node, a part of it or nothing, and may ask for the tree.
            habit => page.rewrite(SELECTORS[selector], |node| {
                let kept = match habit {
                    1 => Some(node),
                    2 => node.children().last().filter(|_| count % 2 == 0),
                    3 if count == 2 && structural % 4 == 0 => page.path_of(node).map(|_| node),
                    _ => None,
                };
                seen.extend(kept.map(|kept| (versions.len() - 1, kept.clone())));
                count += 1;
                edit(kind, count - 1, structural, node)
            }),
        };
        versions.push(next.map_err(|_| "the edit is refused")?);
    }
    let last = &versions[steps.len()];
    let written = last.to_source().map_err(|error| error.to_string())?;
    let shared =
        |pair: &[Html]| pair[1].walk().filter(|node| pair[0].path_of(node).is_some()).count();
    let seen = seen.iter().map(|(at, node)| format!("{node:?} {:?}", versions[*at].path_of(node)));
    let facts = seen.chain(versions.windows(2).map(|pair| shared(pair).to_string()));
    Ok((
        facts.chain([last.to_json_with_spans(), format!("{:?}", last.diagnostics())]).collect(),
        written,
    ))
}

fn compare(parse: Parser, source: &str, steps: &[Step]) -> Result<Outcome, TestCaseError> {
    let [unbuilt, built] = [source; 2].map(parse);
    built.document();
    let expected = run(&built, steps);
    prop_assert_eq!(&run(&unbuilt, steps), &expected);
    Ok(match expected {
        Ok((_, written)) if written == source => Outcome::Idle,
        Ok(_) => Outcome::Done,
        Err(_) => Outcome::Refused,
    })
}

fn disorderly_page() -> impl Strategy<Value = String> {
    let parts = &[
        "<a href=\"/a\">",
        "<A HREF=/b class='k'>",
        "</a>",
        "<img src=\"/i\">",
        "<li id=l>",
        "<ul>",
        "</ul>",
        "<p class=\"k\">",
        "<b>",
        "</b>",
        "x",
        "\r\n",
        "\n",
        "<noscript><IMG SRC=/n><a href=/c>c</a></noscript>",
        "<table><td>",
        "</table>",
        "<svg><a href=\"/s\"/></svg>",
        "<body id=b>",
        "<template>",
        "</template>",
        "\u{1}",
        "<b><b class=k><b>",
        "<input name=\"n\">",
        "<table>",
        "<i title=\"{a\" id=f(>",
    ][..];
    let page =
        prop::collection::vec(prop::sample::select(parts), 0..14).prop_map(|parts| parts.concat());
    page.boxed().prop_union(soup(16).boxed())
}

fn steps_on_attributes() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..SELECTORS.len(), 0..KINDS, 0..24usize), 1..5)
}

#[test]
fn rewrites_give_the_same_with_the_tree_and_without() {
    // A loaded page is also refused for its odd tag.
    for (parse, most_refused) in [(STANDARD, 20), (LENIENT, 20), (LOADED, 30)] {
        let cases = (disorderly_page(), steps_on_attributes());
        property(1000, cases, most_refused, |(source, steps)| compare(parse, &source, &steps));
    }
}

#[test]
fn so_they_do_in_templates() {
    #[rustfmt::skip]
    let parts = prop::sample::select(&[
        "<a href=\"/a\">", "<a href=\"{{ u }}\" rel=\"x\">", "<a {% if a %}id=\"a\"{% endif %}>", "<A HREF=/b class='k'>",
        "<a href=\"<?= $u ?>\" class=\"k {{ c }}\">", "</a>", "<img :alt=\"a\">", "<img {...rest}>", "<img alt={a}/>",
        "<p class=\"k\" id=${x}>", "<p title=\"a&amp;b\" hidden>", "<li id=l id=m>", "<b v-pre>", "</b>", "<p>", "</p>", "x", "\r\n",
        "{% if a %}", "{% endif %}", "{% raw %}", "{% endraw %}", "{{ x }}", "{{", "{# c #}", "<?php if ($a): ?>", "@if (a) ", "@endif ",
        "<script>f({{ a }})</script>", "<noscript><img></noscript>", "<!--c-->", "<Button/>", "<template>", "</template>",
    ][..]);
    for parse in TEMPLATES {
        let page = prop::collection::vec(parts.clone(), 0..10).prop_map(|parts| parts.concat());
        // These parts leave most elements open, so edits of structure would mostly be refused.
        let steps = prop::collection::vec((0..SELECTORS.len(), 0..KINDS, 0..200usize), 1..4);
        // Several are code of another language, and both ways must refuse to edit such a tag.
        property(1000, (page, steps), 50, |(source, steps)| compare(parse, &source, &steps));
    }
}

/// Markup that is mostly well formed, so that most elements can come or go with no tree.
fn orderly_page() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let wrappers = prop::sample::select(&[
        ("<div>", "</div>"), ("<p class=k>", "</p>"), ("<h2>", "</h2>"), ("<b id=b>", "</b>"), ("<i>", "</i>"),
        ("<a href=\"/a\">", "</a>"), ("<ul><li>", "</li> <li></ul>"), ("<form>", "</form>"), ("<pre>", "</pre>"),
        ("<table><tr><td>", "</td> </tr></table>"), ("<x-y>", "</x-y>"), ("<p/>", "</p>"),
    ][..]);
    #[rustfmt::skip]
    let leaves = prop::sample::select(&[
        "x", " ", "\n", "\r", "\n  ", "\r\n\t", "&#10;", "\n <script>s</script> \n", "\r\n<br>\r\n", "&a", "mp;", "<", "<br>", "<img src=/i>", "<!--c-->", "<script>s</script>",
        "<script>s</script>", "<h2>t</h2>", "</u>", "<body id=n>", "</body>", "<noscript><img></noscript>",
        "<svg><a>s</a></svg>", "</x \"y>", "<i title=\"z>",
    ][..]);
    let content = leaves.prop_map(String::from).prop_recursive(3, 16, 4, move |inner| {
        (wrappers.clone(), prop::collection::vec(inner, 0..4))
            .prop_map(|((open, close), inner)| format!("{open}{}{close}", inner.concat()))
    });
    let head = ["", "<!doctype html><html><head> <script></script> </head><body>"];
    let ends =
        (prop::sample::select(head.to_vec()), prop::sample::select(vec!["", "</body>\n</html>\n"]));
    (ends, prop::collection::vec(content, 1..6))
        .prop_map(|((head, tail), body)| format!("{head}{}{tail}", body.concat()))
}

#[test]
fn so_do_edits_of_structure() {
    let steps = prop::collection::vec(
        (0..SELECTORS.len(), 0..KINDS, prop_oneof![3 => 0..2usize, 1 => Just(99)]),
        1..4,
    );
    // A third of the markup is such that both ways must refuse it.
    for parse in [STANDARD, LENIENT] {
        let cases = (orderly_page(), steps.clone());
        property(3000, cases, 40, |(source, steps)| compare(parse, &source, &steps));
    }
}

#[test]
fn removing_and_inserting_build_no_tree() {
    let source = "<body><h2>a</h2> <script src=s></script> <h2>b &amp; c</h2><a>d</a>";
    for parse in [STANDARD, LENIENT] {
        let page = parse(source).rewrite("script[src]", |_| Edit::remove()).unwrap();
        let page = page.rewrite("h2", |_| Edit::insert_markup(Place::End, "<i>#</i>")).unwrap();
        let page = page.rewrite("a", |_| Edit::set_attribute("rel", "me")).unwrap();
        assert!(page.is_unbuilt());
        let written = r#"<body><h2>a<i>#</i></h2>  <h2>b &amp; c<i>#</i></h2><a rel="me">d</a>"#;
        assert_eq!(page.to_source().unwrap(), written);
        assert_eq!(page, parse(written));
    }
}

#[test]
fn nor_do_wrapping_unwrapping_and_simple_tidiness() {
    let source =
        "<head>\r\n  <script></script> \r\n</head><body><p>a <b>b</b> <u>c</u></p><h2>d</h2>";
    let edits = [
        ("script", Edit::remove()),
        ("b", Edit::wrap_markup("<i class=k></i>")),
        ("u", Edit::unwrap()),
        ("h2", Edit::insert_markup(Place::End, "<a>#</a>")),
    ];
    let page = edits.iter().fold(Html::parse_standard(source).unwrap(), |page, (css, edit)| {
        page.rewrite(*css, |_| edit.clone().tidy()).unwrap()
    });
    assert!(page.is_unbuilt());
    let written = "<head>\r\n</head><body><p>a <i class=k><b>b</b></i> c</p><h2>d<a>#</a></h2>";
    assert_eq!(page.to_source().unwrap(), written);
    assert_eq!(page, Html::parse_standard(written).unwrap());
}

#[test]
fn a_recipe_builds_no_tree_either() {
    let rules = "version = 2\n[[rule]]\nselect = 'a'\nset-attr = { rel = 'me' }";
    for start in ["<!doctype html>", "<!-- c -->\n<HTML lang=en>"] {
        let page = Html::load_bytes(format!("{start}<a>a</a>"), &Default::default()).unwrap();
        let applied = coppice_html::Recipe::from_toml(rules).unwrap().apply(&page).unwrap();
        assert!(page.is_unbuilt() && applied.html().is_unbuilt());
        assert_eq!(applied.html().to_source().unwrap(), format!(r#"{start}<a rel="me">a</a>"#));
    }
}

#[test]
#[ignore = "needs the real pages"]
fn so_they_do_on_real_pages() {
    let pages = crate::support::pages().into_iter().zip([STANDARD, LENIENT].into_iter().cycle());
    for ((name, source), parse) in pages {
        let written = |page: Html| {
            let rewrite = |page: Html, (at, kind)| {
                page.rewrite(SELECTORS[at], |node| edit(kind, 0, usize::from(at < 12), node))
                    .unwrap()
            };
            let steps = [(12, 1), (13, 5), (1, 4), (2, 0), (3, 1), (4, 3)];
            let pages = steps.into_iter().scan(page, |page, step| {
                *page = rewrite(page.clone(), step);
                Some(page.clone())
            });
            Vec::from_iter(pages).iter().map(|page| page.to_source().ok()).collect::<Vec<_>>()
        };
        let [unbuilt, built] = [&*source; 2].map(parse);
        built.document();
        assert!(written(unbuilt) == written(built), "{name}");
    }
}

#[test]
#[ignore = "needs the real pages"]
fn and_so_do_wrapping_unwrapping_and_tidy_edits() {
    let edits = [
        ("script[src], link", Edit::remove().tidy()),
        ("img", Edit::wrap_markup("<span class=k></span>").tidy()),
        ("table, h1", Edit::wrap_markup("<div></div>")),
        ("strong, em", Edit::unwrap().tidy()),
        ("nav, h3", Edit::unwrap()),
        ("h2", Edit::insert_markup(Place::End, "<i>#</i>").tidy()),
    ];
    let (mut runs, mut with_no_tree) = (0, 0);
    for (name, source) in crate::support::pages() {
        let built = Html::parse_standard(&source).unwrap();
        built.document();
        for (css, edit) in &edits {
            let edited = [&Html::parse_standard(&source).unwrap(), &built]
                .map(|page| page.rewrite(*css, |_| edit.clone()).ok());
            runs += 1;
            with_no_tree += usize::from(edited[0].as_ref().is_some_and(Html::is_unbuilt));
            let written = edited.each_ref().map(|it| it.as_ref().map(|it| it.to_source().ok()));
            assert!(written[0] == written[1] && edited[0] == edited[1], "{name}: {css}");
        }
    }
    assert!(2 * with_no_tree > runs, "{with_no_tree} of {runs}");
}

#[test]
fn controls_are_reported_in_their_place() {
    let source = "</i>\u{1}<p>\u{FFFE}</u>";
    let eager =
        coppice_html::standard::parse(source, &coppice_html::standard::ParseOptions::untrusted())
            .unwrap();
    assert_eq!(Html::parse_standard(source).unwrap().diagnostics(), eager.diagnostics());
    assert_eq!(eager.diagnostics().len(), 5);
}

#[test]
fn only_the_matches_are_built() {
    let source = format!("<a href=\"/\">a</a>{}", "<p>text</p>".repeat(2000));
    let allocations = allocation_counter::measure(|| {
        Html::parse_standard(&source).unwrap().rewrite("a", |_| Edit::add_class("k")).unwrap();
    });
    assert!(allocations.count_total < 200, "{allocations:?}");
}

#[test]
fn a_page_that_was_drafted_has_the_tree_that_it_would_have_had() {
    let drafted_first = |(source, parser): (String, usize)| {
        let [drafted, direct] = [&*source; 2].map(TEMPLATES.get(parser).unwrap_or(&LENIENT));
        drafted.rewrite("nothing", |_| Edit::default()).unwrap();
        prop_assert_eq!(drafted.to_json_with_spans(), direct.to_json_with_spans());
        // The same checkpoints give the same window.
        let at = (source.len() / 2..).find(|&at| source.is_char_boundary(at)).unwrap();
        let [a, b] =
            [drafted, direct].map(|it| it.splice_source(at..at, "<i>").unwrap().reparsed_range());
        prop_assert_eq!(a, b);
        Ok(Outcome::Done)
    };
    property(2000, (disorderly_page(), 0..10usize), 0, drafted_first);
}

#[test]
fn threads_that_rewrite_one_page_see_the_same_nodes() {
    let page = STANDARD(&"<p><a>a <b>b</b></a>".repeat(500));
    let links = || {
        let mut seen = Vec::new();
        let keep = |node: &Node| {
            seen.push(node.children()[1].clone());
            Edit::add_class("k")
        };
        page.rewrite("a", keep).unwrap();
        seen
    };
    let seen = std::thread::scope(|scope| {
        [scope.spawn(links), scope.spawn(links)].map(|it| it.join().unwrap())
    });
    let in_tree = Vec::from_iter(page.walk().filter(|node| node.has_name("b")));
    for seen in seen {
        assert!(seen.len() == 500 && seen.iter().zip(&in_tree).all(|(a, b)| Node::ptr_eq(a, b)));
    }
}

#[test]
fn a_search_finds_the_same_with_the_tree_and_without() {
    let pages = prop_oneof![disorderly_page(), orderly_page()];
    let cases = (pages, 0..8usize, 0..SELECTORS.len(), 0..SELECTORS.len());
    property(3000, cases, 0, |(source, parser, edited, css)| {
        let parse = TEMPLATES.get(parser).unwrap_or(&[STANDARD, LENIENT][parser % 2]);
        let page = parse(&source);
        let page = page.rewrite_all(SELECTORS[edited], &Edit::add_class("k")).unwrap_or(page);
        let found = page.select_owned(SELECTORS[css]).unwrap();
        let outcome =
            if found.is_empty() || !page.is_unbuilt() { Outcome::Idle } else { Outcome::Done };
        let wanted = Vec::from_iter(page.select(SELECTORS[css]).unwrap());
        prop_assert_eq!(found.len(), wanted.len());
        for (found, wanted) in found.iter().zip(wanted) {
            prop_assert!(
                Node::ptr_eq(found.node(), wanted.node()) && found.path() == wanted.path()
            );
        }
        Ok(outcome)
    });
}
