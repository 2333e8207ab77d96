//! Splicing the source: the result is that of a full parse, and the work is small.

use std::ops::Range;

use crate::support::markup::markup;
use crate::support::markup::{piece, soup};
use coppice_html::edit::SpliceError;
use coppice_html::standard::{
    self, Budget, Budgets, FragmentContext, ParseOptions, ScriptingMode, StandardError,
};
use coppice_html::{Html, Node, SanitizeOptions};
use proptest::prelude::*;
use proptest::sample::Index;

type Parse = fn(&str) -> Html;

const LENIENT: Parse = |source| Html::parse(source);
const STANDARD: Parse = |source| Html::parse_standard(source).unwrap();
const SCRIPTLESS_ROW: Parse = |source| {
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
    standard::parse_fragment(source, &FragmentContext::html("tr"), &options).unwrap().into_html()
};

#[track_caller]
fn assert_same(spliced: &Html, parsed: &Html) {
    let places = |page: &Html, node: &Node| {
        let attributes: Vec<_> =
            node.attributes().map(|own| page.attribute_spans(node, own.name())).collect();
        (page.span(node), page.start_tag_span(node), page.end_tag_span(node), attributes)
    };
    let spans = |page: &Html| page.walk().map(|node| places(page, node)).collect::<Vec<_>>();
    assert_eq!(spliced.to_source().unwrap(), parsed.to_source().unwrap());
    assert_eq!(spliced, parsed);
    assert_eq!(spans(spliced), spans(parsed));
    assert_eq!(spliced.diagnostics(), parsed.diagnostics());
    assert_eq!(spliced.dialect(), parsed.dialect());
}

/// Splices both `page` and its `source`, and checks the result against a full parse.
#[track_caller]
fn splice(parse: Parse, page: &Html, source: &mut String, range: Range<usize>, text: &str) -> Html {
    let spliced = page.splice_source(range.clone(), text).unwrap();
    source.replace_range(range, text);
    assert_same(&spliced, &parse(source));
    spliced
}

/// The nodes of `new` that `old` does not hold, by name or by text.
fn fresh<'a>(old: &Html, new: &'a Html) -> Vec<&'a str> {
    let label = |node: &'a Node| node.name().or(node.as_text()).unwrap_or("#");
    new.walk().filter(|node| !old.walk().any(|held| Node::ptr_eq(held, node))).map(label).collect()
}

/// Puts `new` in place of what `before` has between `[` and `]`, and checks what was parsed again.
#[track_caller]
fn check(parse: Parse, before: &str, new: &str, reparsed: &str) -> (Html, Html) {
    let range = before.find('[').unwrap()..before.find(']').unwrap() - 1;
    let mut source = before.replace(['[', ']'], "");
    let page = parse(&source);
    let spliced = splice(parse, &page, &mut source, range, new);
    assert_eq!(&source[spliced.reparsed_range().unwrap()], reparsed);
    (page, spliced)
}

#[test]
fn typing_in_text_reads_from_one_tag_to_the_next() {
    for parse in [LENIENT, STANDARD] {
        let (old, new) =
            check(parse, "<div><p>one</p><p>t[]o<b>!</b></p></div><hr>", "w", "two<b>");
        assert!(fresh(&old, &new).ends_with(&["div", "p", "two"]));
        check(parse, "<ul><li>a<li>b[]<li>c</ul>", "&amp;", "b&amp;<li>");
        check(parse, "<table><tr><td><i>a[b]c</i><td>d</table>", "", "ac</i>");
        check(parse, "<p><script>a[]</script><p>b", "<p>", "<script>a<p></script>");
    }
}

#[test]
fn editing_a_tag_keeps_all_that_is_inside_it() {
    for parse in [LENIENT, STANDARD] {
        let (old, new) =
            check(parse, "<hr><div class=[a]><p>one</p>two</div>", "b", "<div class=b>");
        assert_eq!(fresh(&old, &new).last(), Some(&"div"));
        let (old, new) = check(parse, "<hr><p>a[]b<i>c</i>d</p>", "<p>", "a<p>b<i>");
        assert!(fresh(&old, &new).ends_with(&["p", "a", "p", "b"]));
    }
}

#[test]
fn an_edit_that_changes_no_node_keeps_the_root() {
    for parse in [LENIENT, STANDARD] {
        let (old, new) = check(parse, "<hr><p a=[1]>x</p><hr>", "'1' ", "<p a='1' >");
        assert!(Node::ptr_eq(old.document(), new.document()));
    }
}

#[test]
fn what_changes_the_rest_reads_the_rest_and_still_shares() {
    for parse in [LENIENT, STANDARD] {
        check(parse, "<p>a</p><p>[b]</p><p>c</p>", "<!--", "<!--</p><p>c</p>");
        let (old, new) = check(parse, "<hr>[]<p>a</p><p>b</p>", "<div>", "<div><p>a</p><p>b</p>");
        assert_eq!(fresh(&old, &new).last(), Some(&"div"));
    }
}

#[test]
fn an_edit_can_change_what_came_before_it() {
    check(LENIENT, "<hr><a b=\"><p>x</p>[]<hr>", "\">", "<a b=\"><p>x</p>\"><hr>");
    check(LENIENT, "<hr><!doctype a \"><p>x</p>[]", "\">", "<!doctype a \"><p>x</p>\">");
    check(STANDARD, "<hr>a<table><tr>[]</table><hr>", "b", "a<table><tr>b</table>");
    check(STANDARD, "<hr><b>1<p>2<br>[]</p>", "</b>", "<b>1<p>2<br></b></p>");
    check(STANDARD, "<p>a</p>[]<p>b</p>", "<body c>", "<p>a</p><body c><p>b</p>");
}

#[test]
fn later_copies_follow_an_edit_to_their_original() {
    check(STANDARD, "<hr><p><b id=[1]><br></p>x", "2", "<b id=2><br></p>x");
    check(STANDARD, "<hr><p><b id=1><br>[]<br></p>x", "y", "y<br>");
}

#[test]
fn a_bad_range_is_an_error() {
    for page in [LENIENT("é"), STANDARD("é"), Html::from_document(Node::text("é"))] {
        let message = |range| page.splice_source(range, "").unwrap_err().to_string();
        assert_eq!(message(0..3), "the range 0..3 is not within the source, which has 2 bytes");
        assert_eq!(
            message(Range { start: 2, end: 0 }),
            "the range 2..0 is not within the source, which has 2 bytes"
        );
        assert_eq!(message(1..2), "the offset 1 is inside a character");
    }
}

#[test]
fn the_budgets_of_the_parse_still_hold() {
    let refusal = |page: &Html, text: &str| match page.splice_source(4..4, text) {
        Err(SpliceError::Refused(StandardError::BudgetExceeded { budget, .. })) => budget,
        other => panic!("{other:?}"),
    };
    assert_eq!(refusal(&STANDARD("<hr><hr>"), &"<div>".repeat(10_000)), Budget::Depth);

    let options =
        ParseOptions::untrusted().budgets(Budgets::default().max_nodes(8).max_input_bytes(30));
    let mut page = standard::parse("<hr>a<hr>", &options).unwrap().into_html();
    for _ in 0..10 {
        page = page.splice_source(4..4, "a").unwrap();
    }
    assert_eq!(refusal(&page, "<br><br>"), Budget::Nodes);
    assert_eq!(refusal(&page, &"a".repeat(12)), Budget::InputBytes);
}

#[test]
fn ids_and_spans_of_nodes_that_left_are_gone() {
    let page = STANDARD("<p>a</p><p>b</p>");
    let [a, b] =
        ["a", "b"].map(|text| page.walk().find(|node| node.as_text() == Some(text)).unwrap());
    let typed = page.splice_source(3..4, "xyz").unwrap();
    assert_eq!((typed.span(a), typed.span(b).unwrap().bytes()), (None, 13..14));
    assert_eq!((typed.node_id(b), page.reparsed_range()), (None, None));
}

#[test]
fn the_first_splice_after_another_change_parses_everything() {
    let shared = Node::element("p").with_child("a");
    let page =
        Html::from_document(Node::document([&shared, &shared])).splice_source(0..0, "b").unwrap();
    assert_same(&page, &LENIENT("b<p>a</p><p>a</p>"));
    assert_eq!(page.reparsed_range(), Some(0..17));
    assert_eq!(page.splice_source(4..4, "c").unwrap().reparsed_range(), Some(4..10));

    let edited = LENIENT("<P>a<BR>").rewrite("p", |p| p.with_attribute("id", "x")).unwrap();
    assert_same(&edited.splice_source(11..11, "b").unwrap(), &LENIENT("<P id=\"x\">ab<BR>"));
}

#[test]
fn a_parse_without_spans_or_source_has_both_once_spliced() {
    let written = "<html><head></head><body><p>a</p></body></html>";
    for (spans, source, before) in
        [(false, false, written), (true, false, written), (false, true, "<p>a")]
    {
        let options = ParseOptions::default().capture_spans(spans).retain_source(source);
        let page = standard::parse("<p>a", &options).unwrap().into_html();
        assert_same(&page.splice_source(0..0, " ").unwrap(), &STANDARD(&format!(" {before}")));
    }
}

#[test]
fn a_node_can_be_followed_through_keystrokes() {
    for parse in [LENIENT, STANDARD] {
        let page = parse("<hr><p>one</p>");
        let text = page.walk().last().unwrap();
        let keys = [(7..7, "a"), (11..11, "b"), (6..6, " id=x"), (12..17, "two")];
        let typed = keys
            .into_iter()
            .fold(page.clone(), |page, (range, text)| page.splice_source(range, text).unwrap());
        assert_eq!(typed.follow(&page, text).unwrap().node().as_text(), Some("two"));
    }
}

#[test]
fn a_sanitized_version_is_spliced_without_what_the_parser_dropped() {
    let clean = LENIENT("<p>a</p><img onerror=x ").sanitize(&SanitizeOptions::default());
    let typed = clean.splice_source(8..8, "><BR>").unwrap();
    assert_eq!(typed.to_source().unwrap(), "<p>a</p>><BR>");
}

#[test]
fn wide_and_deep_trees_are_spliced_locally() {
    crate::support::on_small_stack(|| {
        for (parse, unit, count) in [
            (LENIENT, "<li>x</li>", 5000),
            (STANDARD, "<li>x</li>", 5000),
            (STANDARD, "<div>x", 3000),
        ] {
            let mut source = unit.repeat(count);
            let at = source[..source.len() - 100].rfind('x').unwrap();
            let typed = splice(parse, &parse(&source), &mut source, at..at, "y");
            assert!(typed.reparsed_range().unwrap().len() < 10);
        }
    });
}

#[test]
fn an_end_stays_put_when_the_byte_before_it_is_removed() {
    for parse in [LENIENT, STANDARD] {
        let mut source = String::from("<p>a</ul><p>b</p><hr>");
        let mut page = parse(&source);
        for (range, text) in [(4..4, "</i>"), (8..13, ""), (0..0, ""), (0..0, ""), (0..0, "")] {
            page = splice(parse, &page, &mut source, range, text);
        }
    }
}

#[test]
fn diagnostics_move_with_many_scattered_edits() {
    let mut source = "<p>a</i></p>".repeat(100);
    let mut page = STANDARD(&source);
    for step in (0..100).rev() {
        page = splice(STANDARD, &page, &mut source, step * 12 + 3..step * 12 + 3, "&#0;");
    }
}

/// Where an edit starts, how many characters it removes, what it inserts, and whether it looks
/// for the start of a tag.
type Keystroke = (Index, usize, String, bool);

fn keystrokes(most: usize) -> impl Strategy<Value = Vec<Keystroke>> {
    let text = prop::collection::vec(piece(), 0..3).prop_map(|pieces| pieces.concat());
    prop::collection::vec(
        (any::<Index>(), prop_oneof![3 => 0..2usize, 1 => 0..20usize], text, any::<bool>()),
        1..most,
    )
}

fn replay(parse: Parse, mut source: String, keystrokes: &[Keystroke]) {
    let mut page = parse(&source);
    for (at, removed, text, at_tag) in keystrokes {
        let is_stop = |&at: &usize| {
            source.is_char_boundary(at)
                && (!at_tag || at == source.len() || source[at..].starts_with('<'))
        };
        let stops: Vec<usize> = (0..=source.len()).filter(is_stop).collect();
        let first = at.index(stops.len());
        let range = stops[first]
            ..stops[(first + removed / if *at_tag { 4 } else { 1 }).min(stops.len() - 1)];
        let next = splice(parse, &page, &mut source, range, text);
        for node in page.walk().filter(|node| !next.walk().any(|held| Node::ptr_eq(held, node))) {
            assert_eq!(next.span(node), None);
        }
        page = next;
    }
}

/// Markup that is mostly well formed, and so has seams everywhere.
fn document() -> impl Strategy<Value = String> {
    let wrappers = prop::sample::select(
        &[
            ("<div>", "</div>"),
            ("<p>", "</p>"),
            ("<b>", "</b>"),
            ("<a href=u>", "</a>"),
            ("<x-y>", "</x-y>"),
            ("<ul><li>", "<li></ul>"),
            ("<form>", "</form>"),
            ("<object>", "</object>"),
            ("<table><tr><td>", "</td></tr> </table>"),
            ("<svg><g/><foreignObject>", "</foreignObject></svg>"),
            ("<math><annotation-xml encoding=text/html>", "</annotation-xml></math>"),
            ("<p><i>", "</p><br>"),
        ][..],
    );
    let leaf = prop_oneof![4 => prop::sample::select(&["a", " ", "<br>", "<!--c-->", "<script>s</script>"][..]).prop_map(str::to_owned), 1 => piece()];
    let body = leaf.prop_recursive(5, 40, 4, move |inner| {
        (wrappers.clone(), prop::collection::vec(inner, 0..4))
            .prop_map(|((open, close), inner)| format!("{open}{}{close}", inner.concat()))
    });
    let head = prop::sample::select(
        &["", "<td>", "<!doctype html><html><head><meta><title>t</title></head><body>"][..],
    );
    (head, prop::collection::vec(body, 1..4))
        .prop_map(|(head, body)| head.to_owned() + &body.concat())
}

proptest! {
    #![proptest_config(crate::support::seeded(120))]

    #[test]
    fn any_splices_of_soup_equal_a_full_parse(source in prop_oneof![3 => soup(40), 1 => markup()], keystrokes in keystrokes(8)) {
        for parse in [LENIENT, STANDARD, SCRIPTLESS_ROW] {
            replay(parse, source.clone(), &keystrokes);
        }
    }

    #[test]
    fn any_splices_of_a_document_equal_a_full_parse(source in document(), keystrokes in keystrokes(8)) {
        for parse in [LENIENT, STANDARD, SCRIPTLESS_ROW] {
            replay(parse, source.clone(), &keystrokes);
        }
    }
}

#[test]
#[ignore = "needs the pages under COPPICE_TEST_DATA"]
fn real_pages_take_any_keystroke() {
    const TYPED: [&str; 10] =
        ["x", "<", "\"", "</div>", "<b>", "<!--", "<table>", "<script>", "&", "</p>"];
    for ((_, original), seed) in crate::support::pages().iter().zip(1usize..) {
        for parse in [LENIENT, STANDARD] {
            let (mut source, mut page) = (original.clone(), parse(original));
            for step in 0..4 {
                let text = TYPED[(seed + 3 * step) % TYPED.len()];
                let at = (seed * 7919 + step * 104_729) % source.len();
                let at = (at..).find(|&at| source.is_char_boundary(at)).unwrap();
                page = splice(parse, &page, &mut source, at..at, text);
                page = splice(parse, &page, &mut source, at..at + text.len(), "");
            }
        }
    }
}
