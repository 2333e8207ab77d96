//! Selectors and cursors.

use coppice_html::{Cursor, Dialect, Html, Node, Path, Selector};
use proptest::prelude::*;

const PAGE: &str = "<div id=a class='box Wide'><h1 id=b lang=en-GB>T</h1>text<p id=c><a id=d \
    href='https://x.org/a.PDF' type=Text/HTML>x</a><a id=e></a></p><!-- c --><p id=f class=box> \
    </p><x-y id=g hidden><!-- c --></x-y></div><svg id=h viewBox=0><use id=i xlink:href=#a /></svg>";

fn ids<'a>(found: impl Iterator<Item = Cursor<'a>>) -> String {
    found.filter_map(|cursor| cursor.node().attribute("id")).collect()
}

#[test]
fn selectors_find_their_elements() {
    let page = Html::parse(PAGE);
    for (css, expected) in [
        ("*", "abcdefghi"),
        ("P, H1", "bcf"),
        ("X-Y", "g"),
        (".box", "af"),
        (".box.Wide", "a"),
        (".wide", ""),
        ("#d", "d"),
        ("[HIDDEN], [viewBox]", "gh"),
        ("[hidden='']", "g"),
        ("[lang|=en], [class~=Wide]", "ab"),
        ("[href^=https][href*='x.org']", "d"),
        ("[href$='.pdf']", ""),
        ("[href$='.pdf' i]", "d"),
        ("[type='text/html']", "d"),
        ("[type='text/html' s]", ""),
        ("[xlink|href]", "i"),
        ("[xlink\\:href='#a']", "i"),
        ("[*|href]", "di"),
        ("html|p", "cf"),
        ("svg|p", ""),
        ("div a", "de"),
        ("div > a", ""),
        ("h1 + p", "c"),
        ("h1 ~ p", "cf"),
        ("div > h1 ~ p > a + a", "e"),
        (":is(h1, p):not(.box)", "bc"),
        (":where(div p) > :not(:first-child)", "e"),
        (":has(a)", "ac"),
        (":has(> a, > use)", "ch"),
        (":has(+ p a)", "b"),
        (":has(~ [hidden])", "bcf"),
        ("div > :not(:has(*))", "bfg"),
        (":first-child", "abdi"),
        (":last-child", "eghi"),
        (":only-child", "i"),
        (":nth-child(even)", "cegh"),
        ("div > :nth-child(-n+2)", "bc"),
        ("div > :nth-last-child(2)", "f"),
        (":nth-child(2 of p, h1)", "c"),
        (":nth-last-child(1 of p)", "f"),
        (":nth-child(-n - 2147483647)", ""),
        ("p:first-of-type, a:last-of-type", "ce"),
        (":nth-of-type(2)", "ef"),
        ("div > :only-of-type", "bg"),
        (":root", "ah"),
        (":scope > p", "cf"),
        (":empty", "egi"),
        (":link, :any-link", "d"),
        (" a /* note */ ", "de"),
    ] {
        assert_eq!(ids(page.select(css).unwrap()), expected, "{css}");
    }
}

#[track_caller]
fn check_both_parsers(source: &str, rows: &[(&str, &str)]) {
    for page in [Html::parse(source), Html::parse_standard(source).unwrap()] {
        for (css, expected) in rows {
            assert_eq!(ids(page.select(css).unwrap()), *expected, "{css} {:?}", page.dialect());
        }
    }
}

#[test]
fn contains_reads_text_across_tags_and_line_breaks() {
    check_both_parsers(
        "<div id=a><p id=b>Read\n  <b id=c> mo</b>re, café</p><p id=d>2 a<!--z-->b</p></div>",
        &[
            (":contains('Read more')", "ab"),
            (":contains(Read more)", "ab"),
            (":contains(read)", ""),
            (":contains(mo)", "abc"),
            (":contains('é2')", "a"),
            ("p:contains(2 ab)", "d"),
            (":contains(z)", ""),
            ("p:not(:contains(café))", "d"),
            (":contains('')", "abcd"),
        ],
    );
}

#[test]
fn form_controls_have_the_state_that_a_browser_loads_them_in() {
    check_both_parsers(
        "<input id=a type=CHECKBOX checked><input id=b checked><input id=c type=radio checked>\
         <select><option id=d disabled><optgroup><option id=e><option id=f></optgroup></select>\
         <select><optgroup><option id=g selected></optgroup><option id=h selected></select>\
         <select multiple><option id=i selected><option id=j selected><option id=k></select>\
         <select size=3><option id=l></select><select><option id=m><option id=n></select>",
        &[(":checked", "acehijm")],
    );
    check_both_parsers(
        "<fieldset id=a disabled><legend><input id=b></legend><legend><input id=c></legend>\
         <button id=d></button></fieldset><p id=e disabled></p>\
         <select id=f><optgroup id=g disabled><option id=h></optgroup><option id=i></select>",
        &[(":disabled", "acdgh"), (":enabled", "bfi")],
    );
    check_both_parsers(
        "<form id=F><input id=a type=radio name=x checked></form><input id=b type=radio name=x checked>\
         <input id=c type=radio name=x checked><input id=d type=radio name=x form=F checked>\
         <select disabled><optgroup disabled><div><option id=e></option></div></optgroup><option id=f></select>",
        &[(":checked", "cdf"), ("option:disabled", "ef")],
    );

    // One node that occurs twice is two radio buttons.
    let radio =
        Node::element("input").with_attributes([("type", "radio"), ("name", "x"), ("checked", "")]);
    let page = Html::from_document(Node::document([&radio, &radio]));
    assert_eq!(Vec::from_iter(page.select(":checked").unwrap().map(|it| it.index())), [1]);
}

#[test]
fn a_language_is_inherited_from_the_nearest_declaration() {
    check_both_parsers(
        "<div id=a lang=de-Latn-CH><p id=b><i id=c lang=EN><b id=d></b></i><i id=e lang=''></i></p>\
         <svg id=f xml:lang=fr lang=en></svg></div><p id=g lang=de-x-ch></p><p id=h lang=den></p>",
        &[
            (":lang(de)", "abg"),
            (":lang(de-ch)", "ab"),
            (":lang('*-CH')", "ab"),
            (":lang(en, fr)", "cdf"),
            (":lang('')", "e"),
        ],
    );
}

#[test]
fn an_svg_link_may_use_xlink() {
    let source = "<svg><a id=a xlink:href=x></a><a id=b href=x></a><use id=c xlink:href=x /></svg>";
    check_both_parsers(source, &[(":any-link", "ab"), (":link", "ab")]);
}

#[test]
fn bad_selectors_say_what_and_where() {
    for (css, cause, position) in [
        ("", "unexpected end", 0),
        ("a >", "unexpected end", 3),
        ("a,", "unexpected end", 2),
        ("a[", "unexpected end", 2),
        ("a[href", "missing closing bracket or quote", 6),
        ("[a=\"b]", "missing closing bracket or quote", 6),
        (":is(a", "missing closing bracket or quote", 5),
        ("> a", "unexpected `>`", 0),
        ("é >> b, c", "unexpected `>`", 4),
        ("a. b", "unexpected space", 2),
        ("a)", "unexpected `)`", 1),
        ("#1", "unexpected `#1`", 0),
        ("[a=1] b", "unexpected `1`", 3),
        (":is(a, !) b", "unexpected `!`", 7),
        ("li:nth-child(x)", "unexpected `x`", 13),
        (":has(:has(a))", "unexpected `has(`", 6),
        ("a:hover b", "unsupported pseudo-class `:hover`", 1),
        (":is(:focus)", "unsupported pseudo-class `:focus`", 4),
        ("p:dir(ltr)", "unsupported pseudo-class `:dir`", 1),
        ("p:contains()", "unexpected `)`", 11),
        ("p:contains('a' b)", "unexpected `b`", 15),
        ("p:lang(1)", "unexpected `1`", 7),
        (":host(a)", "unsupported pseudo-class `:host`", 0),
        ("p::before", "unsupported pseudo-element `::before`", 1),
        ("p:after", "unsupported pseudo-element `:after`", 1),
        ("a og|b", "unknown namespace prefix `og`", 2),
    ] {
        let error = Selector::parse(css).unwrap_err();
        assert_eq!(error.to_string(), format!("{cause} at offset {position} of the selector"));
        assert_eq!(error.position(), position);
    }
}

#[test]
fn absurd_selectors_are_refused_and_large_ones_work() {
    crate::support::on_small_stack(|| {
        let refusal = |css: String| Selector::parse(css).unwrap_err().to_string();
        assert!(refusal(":not(".repeat(20_000)).starts_with("more than 12 nested brackets"));
        assert!(refusal("a ".repeat(20_000)).starts_with("more than 100 steps"));

        let page = chain(200);
        let nested = format!("{}b{}", ":not(".repeat(12), ")".repeat(12));
        assert_eq!(page.select(&nested).unwrap().count(), 200);
        assert_eq!(page.select(&"b ".repeat(100)).unwrap().count(), 101);
        assert_eq!(page.select(&format!(":has({})", "b ".repeat(98))).unwrap().count(), 102);
    });
}

fn chain(depth: usize) -> Html {
    let top = (0..depth).fold(Node::text("x"), |inner, _| Node::element("b").with_child(inner));
    Html::from_document(Node::document([top]).with_dialect(Dialect::Standard))
}

/// Any of these would take minutes if it were quadratic.
#[test]
fn deep_and_wide_trees_take_linear_time() {
    crate::support::on_small_stack(|| {
        const N: usize = 50_000;
        let deep = chain(N);
        for (css, count) in [
            (".x b", 0),
            (":root b", N - 1),
            (":has(.x)", 0),
            ("b:not(.x *)", N),
            (":has(b b)", N - 2),
            (":contains(x)", N),
            (":contains(y) :not(:has(*))", 0),
            (":lang(en)", 0),
        ] {
            assert_eq!(deep.select(css).unwrap().collect::<Vec<_>>().len(), count, "{css}");
        }
        assert_eq!(deep.select("b").unwrap().last().unwrap().path().indexes().len(), N);

        let wide = Html::parse(format!("<ul>{}</ul>", "<li>x".repeat(N)));
        for (css, count) in [
            (".x ~ li", 0),
            (":has(~ .x)", 0),
            (":has(> .x) > li", 0),
            ("li:nth-last-child(odd of li)", N / 2),
            (":nth-of-type(3n)", N / 3),
        ] {
            assert_eq!(wide.select(css).unwrap().count(), count, "{css}");
        }
    });
}

#[test]
fn subtrees_without_the_name_are_not_entered() {
    let huge = (0..60).fold(Node::element("b"), |half, _| half.with_children([&half, &half]));
    let row = (0..100).map(|at| if at == 70 { Node::element("img") } else { huge.clone() });
    let page = Html::from_document(Node::document(row));
    let found: Vec<Path> = page.select("b + img, :is(a, p)").unwrap().map(|at| at.path()).collect();
    assert_eq!(found, [Path::from([70])]);
}

#[test]
fn each_occurrence_of_a_node_is_judged_in_its_own_place() {
    let item = Node::element("p").with_child(Node::element("b"));
    let page =
        Html::from_document(Node::document([item.clone(), Node::element("nav").with_child(item)]));
    let found: Vec<Path> = page.select("p:has(b:is(nav *))").unwrap().map(|at| at.path()).collect();
    assert_eq!(found, [Path::from([1, 0])]);
}

#[test]
fn template_content_is_looked_through() {
    let content = Node::template_content([Node::element("a").with_attribute("id", "a")]);
    let template = Node::element("template").with_attribute("id", "t").with_child(content);
    let page = Html::from_document(Node::document([template]).with_dialect(Dialect::Standard));
    for (css, expected) in
        [("template > a", "a"), (":has(> a)", "t"), (":root", "t"), (":empty", "a")]
    {
        assert_eq!(ids(page.select(css).unwrap()), expected, "{css}");
    }
}

#[test]
fn a_lenient_tree_is_searched_as_far_as_it_is_walked() {
    let page = Html::from_document(chain(100).document().with_dialect(Dialect::Lenient));
    let walked = page.walk().filter(|node| node.is_element()).count();
    assert_eq!(page.select("b").unwrap().count(), walked);
    assert_eq!(page.select(":has(b)").unwrap().count(), walked - 1);
}

#[test]
fn cursors_move_in_every_direction() {
    let page = Html::parse(PAGE);
    let p = page.select("#c").unwrap().next().unwrap();
    assert_eq!((p.path(), p.index(), p.depth()), (Path::from([0, 2]), 2, 2));
    assert_eq!(page.cursor(&p.path()).as_ref(), Some(&p));
    assert_eq!(page.cursor(&Path::from([0, 9])), None);
    assert_eq!(p.previous_sibling().unwrap().node().as_text(), Some("text"));
    assert_eq!((ids(p.previous_siblings()), ids(p.next_siblings())), ("b".into(), "fg".into()));
    assert_eq!(ids(p.children().rev()), "ed");
    assert_eq!(ids(p.child(0).unwrap().ancestors()), "ca");
    assert_eq!(ids(p.select("div a").unwrap()), "de");
    assert_eq!(ids(p.select("p, :scope > :last-child").unwrap()), "e");
    assert_eq!(Cursor::new(page.document()).next_sibling(), None);
}

#[test]
fn cursors_know_their_way_at_any_depth_and_width() {
    let wide = Node::element("ul").with_children(vec![Node::element("li").with_child("x"); 70_000]);
    let wrap = |inner: Node, n: usize| {
        Node::element("div").with_children(vec![Node::comment(""); n % 3]).with_child(inner)
    };
    let root = Node::document([(0..200_000).fold(wide, wrap)]).with_dialect(Dialect::Standard);
    let page = Html::from_document(root);
    let last = page.select("li").unwrap().last().unwrap().child(0).unwrap();
    let path = last.path();
    assert_eq!((last.depth(), &path.indexes()[200_001..]), (200_003, &[69_999, 0][..]));
    assert_eq!(page.cursor(&path).as_ref(), Some(&last));

    let mut below = last.clone();
    for above in last.ancestors() {
        assert_eq!(
            (above.depth(), below.index()),
            (below.depth() - 1, path.indexes()[above.depth()])
        );
        assert!(Node::ptr_eq(&above.node().children()[below.index()], below.node()));
        assert_eq!(below.previous_sibling().is_some(), below.index() > 0);
        below = above;
    }
    assert_eq!(below, Cursor::new(page.document()));
}

#[test]
fn a_cursor_borrows_its_page_only_while_it_is_used() {
    let mut page = Html::parse("<p><b>x</b></p>");
    let parent = page.select("b").unwrap().find_map(|bold| bold.parent()).unwrap();
    page = page.replace(&parent.path(), "y").unwrap();
    assert_eq!(page.to_html(), "y");
}

/// A selector, with its meaning spelled out in the slowest way.
#[derive(Clone, Debug)]
enum Model {
    Name(&'static str),
    Not(Box<Model>),
    Either(Box<Model>, Box<Model>),
    Joined(Box<Model>, char, Box<Model>),
    Has(char, Box<Model>),
    Nth(usize, bool, Box<Model>),
}

impl Model {
    fn css(&self) -> String {
        match self {
            Model::Name(name) => name.to_string(),
            Model::Not(inner) => format!(":not({})", inner.css()),
            Model::Either(a, b) => format!(":is({}, {})", a.css(), b.css()),
            Model::Joined(a, by, b) => format!("{} {by} :is({})", a.css(), b.css()),
            Model::Has(by, inner) => format!(":has({by} :is({}))", inner.css()),
            Model::Nth(n, false, of) => format!(":nth-child({n}n of {})", of.css()),
            Model::Nth(n, true, of) => format!(":nth-last-child({n}n of {})", of.css()),
        }
    }

    fn matches(&self, at: &Cursor<'_>) -> bool {
        at.node().is_element()
            && match self {
                Model::Name(name) => at.node().has_name(name),
                Model::Not(inner) => !inner.matches(at),
                Model::Either(a, b) => a.matches(at) || b.matches(at),
                Model::Joined(a, by, b) => {
                    b.matches(at) && related(at, *by, false).iter().any(|other| a.matches(other))
                }
                Model::Has(by, inner) => {
                    related(at, *by, true).iter().any(|other| inner.matches(other))
                }
                Model::Nth(n, from_end, of) => {
                    let peers =
                        related(at, '~', *from_end).into_iter().filter(|peer| of.matches(peer));
                    of.matches(at) && (peers.count() + 1).is_multiple_of(*n)
                }
            }
    }
}

fn related<'a>(at: &Cursor<'a>, combinator: char, forward: bool) -> Vec<Cursor<'a>> {
    let mut all: Vec<_> = match (combinator, forward) {
        (' ' | '>', false) => at.ancestors().collect(),
        ('>', true) => return at.children().collect(),
        (' ', true) => {
            at.children().flat_map(|c| [vec![c.clone()], related(&c, ' ', true)].concat()).collect()
        }
        (_, false) => at.previous_siblings().collect(),
        (_, true) => at.next_siblings().collect(),
    };
    all.retain(|other| other.node().is_element());
    all.truncate(if matches!(combinator, '>' | '+') { 1 } else { usize::MAX });
    all
}

fn models() -> impl Strategy<Value = Model> {
    let name = prop::sample::select(&["a", "b", "x-y"][..]).prop_map(Model::Name);
    name.prop_recursive(3, 8, 2, |inner| {
        let (inner, by) =
            (inner.prop_map(Box::new), prop::sample::select(&[' ', '>', '+', '~'][..]));
        prop_oneof![
            inner.clone().prop_map(Model::Not),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| Model::Either(a, b)),
            (inner.clone(), by.clone(), inner.clone())
                .prop_map(|(a, by, b)| Model::Joined(a, by, b)),
            (by, inner.clone())
                .prop_filter("CSS forbids nested :has", |(_, inner)| !inner.css().contains(":has"))
                .prop_map(|(by, inner)| Model::Has(by, inner)),
            (1..4usize, any::<bool>(), inner).prop_map(|(n, end, of)| Model::Nth(n, end, of)),
        ]
    })
}

proptest! {
    #![proptest_config(crate::support::seeded(400))]

    #[test]
    fn matching_agrees_with_a_naive_model(
        source in "(<a>|<b>|<x-y>|</a>|</b>|</x-y>|t|<b></b>|<i></i>t<a></a>t){0,50}",
        model in models(),
    ) {
        let page = Html::parse(source);
        let selector = Selector::parse(model.css()).unwrap();
        let all = related(&Cursor::new(page.document()), ' ', true);
        let expected: Vec<Path> = all.iter().filter(|at| model.matches(at)).map(Cursor::path).collect();
        let one_by_one: Vec<Path> = all.iter().filter(|at| selector.matches(at)).map(Cursor::path).collect();
        prop_assert_eq!(&page.select(&selector).map(|at| at.path()).collect::<Vec<_>>(), &expected);
        prop_assert_eq!(&one_by_one, &expected);
    }

    #[test]
    fn any_text_is_a_selector_or_an_error_inside_it(
        css in r#"([a-c1é*|.#:,>+~ ()\[\]="'\\&/-]|:is\(|:has\(|:nth-child\(|::|svg|of){0,10}"#,
    ) {
        if let Err(error) = Selector::parse(&css) {
            prop_assert!(css.is_char_boundary(error.position()));
        }
    }
}

#[test]
fn an_owned_cursor_moves_and_selects_as_a_borrowed_one_does() {
    let page = Html::parse(PAGE);
    for borrowed in page.select("*").unwrap() {
        let owned = page.own_cursor(&borrowed).unwrap();
        assert_eq!(owned.as_cursor(), borrowed);
        assert_eq!(owned.parent().map(|it| it.path()), borrowed.parent().map(|it| it.path()));
        assert_eq!(
            owned.next_sibling().map(|it| it.path()),
            borrowed.next_sibling().map(|it| it.path())
        );
        assert!(owned.children().map(|it| it.path()).eq(borrowed.children().map(|it| it.path())));
        for css in ["*", ":scope > p", "div a"] {
            let found = owned.select(css).unwrap();
            assert!(found.iter().map(|it| it.as_cursor()).eq(borrowed.select(css).unwrap()));
            assert_eq!(owned.select_first(css).unwrap().as_ref(), found.first());
        }
    }
    assert_eq!(Html::parse(PAGE).own_cursor(&Cursor::new(page.document())), None);
}

#[test]
fn owned_cursors_reach_any_depth() {
    let nested =
        (0..100_000).fold(Node::text("x"), |inner, _| Node::element("b").with_child(inner));
    let page = Html::from_document(Node::document([nested]).with_dialect(Dialect::Standard));
    let deepest = coppice_html::OwnedCursor::new(page).select("b").unwrap().pop().unwrap();
    assert_eq!((deepest.depth(), deepest.ancestors().count()), (100_000, 100_000));
}
