//! A page whose tree has not been asked for is rewritten from the parser's drafts. No caller may be
//! able to tell.

use coppice_html::{Edit, Html, Node, Place};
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
];

/// The edit for the `count`th match. From `structural` on, it is not one of attributes.
fn edit(kind: usize, count: usize, structural: usize, node: &Node) -> Edit {
    match (count >= structural, kind % 7) {
        (true, 0 | 1) => Edit::replace(Node::element("span").with_child(node)),
        (true, 2 | 3) => Edit::remove(),
        (true, _) => Edit::insert(Place::After, "t"),
        (_, 0) => Edit::set_attribute("alt", count.to_string()),
        (_, 1) => Edit::add_class("k"),
        (_, 2) => Edit::remove_attribute("href"),
        (_, 3) => node.with_attribute("id", "\"é\n").into(),
        (_, 4) => Edit::replace_url("/", "/new/").and(Edit::rename_class("k", "m")),
        (_, 5) => Edit::set_attribute("title", "</noscript>"),
        _ => Edit::default(),
    }
}

type Step = (usize, usize, usize);

/// All that the handlers saw and the last version tells, or the refusal.
fn run(first: &Html, steps: &[Step]) -> Result<(Vec<String>, String), String> {
    let (mut versions, mut seen) = (vec![first.clone()], Vec::new());
    for &(selector, kind, structural) in steps {
        let (page, mut count) = (&versions[versions.len() - 1], 0);
        let next = page.rewrite(SELECTORS[selector], |node| {
            seen.push((versions.len() - 1, node.clone()));
            count += 1;
            edit(kind, count - 1, structural, node)
        });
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

fn compare(source: &str, steps: &[Step]) -> Result<Outcome, TestCaseError> {
    let [unbuilt, built] = [source; 2].map(|source| Html::parse_standard(source).unwrap());
    built.document();
    let expected = run(&built, steps);
    prop_assert_eq!(&run(&unbuilt, steps), &expected);
    Ok(match expected {
        Ok((_, written)) if written == source => Outcome::Idle,
        Ok(_) => Outcome::Done,
        Err(_) => Outcome::Refused,
    })
}

#[test]
fn rewrites_give_the_same_with_the_tree_and_without() {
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
    ][..];
    let page =
        prop::collection::vec(prop::sample::select(parts), 0..14).prop_map(|parts| parts.concat());
    let steps = prop::collection::vec((0..SELECTORS.len(), 0..7usize, 0..24usize), 1..5);
    property(500, (page.boxed().prop_union(soup(16).boxed()), steps), 20, |(source, steps)| {
        compare(&source, &steps)
    });
}

#[test]
#[ignore = "needs the real pages"]
fn so_they_do_on_real_pages() {
    for (name, source) in crate::support::pages() {
        let written = |page: Html| {
            let rewrite = |page: Html, (at, kind)| {
                page.rewrite(SELECTORS[at], |node| edit(kind, 0, 1, node)).unwrap()
            };
            [(1, 4), (2, 0), (3, 1), (4, 3)].into_iter().fold(page, rewrite).to_source().ok()
        };
        let [unbuilt, built] = [&source; 2].map(|source| Html::parse_standard(source).unwrap());
        built.document();
        assert!(written(unbuilt) == written(built), "{name}");
    }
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
