//! Finding nodes, lines, tags and characters in the source.

use allocation_counter::measure;
use coppice_html::source::{Position, Unit};
use coppice_html::{Edit, Html, Node, Place, Span};
use proptest::prelude::*;

use crate::edit::at;
use crate::support::markup::{markup, piece, soup};
use crate::support::{PARSERS, pages, seeded};

#[test]
fn tags_and_attributes() {
    let source = "<p>é<A  HREF = 'a>b' title=c hidden href=d>x</A ><br/>";
    for parse in PARSERS {
        let parsed = parse(source);
        for page in [parsed.map(|node| node.with_attribute("id", "new")), parsed] {
            let text = |span: Option<Span>| span.map(|span| &source[span.bytes()]);
            let tags = |selector| {
                page.get(&at(&page, selector))
                    .map(|node| (text(page.start_tag_span(node)), text(page.end_tag_span(node))))
            };
            assert_eq!(
                tags("a"),
                Some((Some("<A  HREF = 'a>b' title=c hidden href=d>"), Some("</A >")))
            );
            assert_eq!(
                [tags("p"), tags("br")],
                [Some((Some("<p>"), None)), Some((Some("<br/>"), None))]
            );

            let link = page.get(&at(&page, "a")).unwrap();
            let parts = |name| {
                page.attribute_spans(link, name)
                    .map(|spans| [Some(spans.whole), Some(spans.name), spans.value].map(text))
            };
            assert_eq!(parts("href"), Some([Some("HREF = 'a>b'"), Some("HREF"), Some("a>b")]));
            assert_eq!(parts("TITLE"), Some([Some("title=c"), Some("title"), Some("c")]));
            assert_eq!(
                [parts("hidden"), parts("id")],
                [Some([Some("hidden"), Some("hidden"), None]), None]
            );
        }
    }
}

#[test]
fn a_long_tag_is_read_whole_from_a_spliced_source() {
    let tag = format!("<p title='><{}' id=a>", "é".repeat(3_000));
    for parse in PARSERS {
        let page =
            parse(&format!("{tag}text</p>")).splice_source(tag.len()..tag.len(), "more ").unwrap();
        assert_eq!(
            page.start_tag_span(page.get(&at(&page, "p")).unwrap()).unwrap().bytes(),
            0..tag.len()
        );
    }
}

#[test]
fn characters_through_references_and_line_ends() {
    for parse in PARSERS {
        let page = parse("<p>a&lt;\r\n</x>𝕏<style>&lt;\r\nb</style>");
        let [plain, raw] = <[&Node; 2]>::try_from(page.filter(Node::is_text)).unwrap();
        assert_eq!(
            [0, 1, 2, 3, 4, 7, 8].map(|offset| page.source_offset(plain, offset)),
            [Some(3), Some(4), Some(8), Some(14), None, Some(18), None]
        );
        assert_eq!(
            [2, 3, 6, 9, 12, 15, 18, 19].map(|offset| page.text_offset(plain, offset)),
            [None, Some(0), Some(1), Some(2), Some(3), None, Some(7), None]
        );
        assert_eq!((page.source_offset(raw, 5), page.text_offset(raw, 31)), (Some(31), Some(5)));
    }
    let legacy = Html::parse_standard("&copy x").unwrap();
    assert_eq!(legacy.source_offset(legacy.walk().last().unwrap(), "© ".len()), Some(6));
}

#[test]
fn the_node_at_an_offset_after_edits() {
    for parse in PARSERS {
        let page = parse("<p>a</p><p>b</p><p><i>c</i></p>");
        let edits = [
            (at(&page, "p"), Edit::wrap(Node::element("div"))),
            (at(&page, "i"), Edit::move_to(Place::Before, at(&page, "p"))),
        ];
        let page = page.edit_all(edits).unwrap();
        assert_eq!(
            [3, 11, 22].map(|offset| page.node_at(offset).unwrap().node().as_text()),
            [Some("a"), Some("b"), Some("c")]
        );
        assert!(page.node_at(32).is_none());
    }
}

#[test]
fn a_node_that_was_moved_and_changed_is_found_and_one_that_is_gone_leaves_its_parent() {
    for parse in PARSERS {
        let page = parse("<div><p>a</p><p><i>b</i><u>c</u></p></div>");
        let edits = [
            (at(&page, "i"), Edit::move_to(Place::Before, at(&page, "p"))),
            (at(&page, "u"), Edit::remove()),
        ];
        let page = page.edit_all(edits).unwrap();
        let page = page.rewrite("i", |_| Edit::rename("em")).unwrap();
        assert_eq!(
            [0, 16, 27].map(|offset| page.node_at(offset).unwrap().node().name()),
            [Some("div"), Some("em"), Some("p")]
        );
    }
}

/// Each leaf is found at its first byte, and each start tag finds an element that starts there.
#[track_caller]
fn check_node_at(page: &Html) {
    for node in page.walk().skip(1) {
        let Some(span) = page.span(node).filter(|span| !span.bytes().is_empty()) else { continue };
        let found = page.node_at(span.bytes().start).unwrap();
        assert!(Node::ptr_eq(page.get(&found.path()).unwrap(), found.node()));
        if node.is_element() {
            assert_eq!(page.start_tag_span(found.node()), page.start_tag_span(node), "{node:?}");
        } else {
            assert!(Node::ptr_eq(found.node(), node), "{node:?} {found:?}");
        }
    }
}

#[test]
fn nodes_are_found_around_what_the_parser_rearranged() {
    for source in [
        "<template><thead>&<td>",
        "<template><tbody><a>",
        "<a><button><b><button><a>",
        "<button><b>&<button></b>",
        "<table>a<tr><b>b</b><td>c</table>d",
    ] {
        check_node_at(&Html::parse_standard(source).unwrap());
    }
}

#[test]
fn nodes_are_found_past_any_number_of_rearranged_siblings() {
    for (before, repeated, after) in [
        ("<table>", "<br>", "<td>a"),
        ("<p>a</body>", "<!---->", "<p>b"),
        ("<p>a</html>", "<!---->", "<p>b"),
        ("<template><tr>", "<br>", "<td>a"),
        ("", "<b><p>x</b>y</p>", ""),
    ] {
        check_node_at(
            &Html::parse_standard([before, &repeated.repeat(100), after].concat()).unwrap(),
        );
    }
}

#[test]
fn finding_a_node_among_many_siblings_does_not_visit_them() {
    for parse in PARSERS {
        for item in ["<li>a", "<li>a</li>", "<b><p>x</b>y</p>"] {
            let page = parse(&format!("<ul>{}</ul>", item.repeat(1_000)));
            let edited = page.edit(&at(&page, "ul"), Edit::insert(Place::Start, "new")).unwrap();
            for page in [page, edited] {
                page.node_at(0).unwrap();
                let used = measure(|| assert!(page.node_at(item.len() * 500).is_some()));
                assert!(used.count_total < 50, "{item}: {used:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_node_is_found_at_its_start(source in markup(), parser in 0..2usize) {
        check_node_at(&PARSERS[parser](&source));
    }

    #[test]
    fn every_node_is_found_after_a_splice(source in soup(40), text in piece(), at: prop::sample::Index, parser in 0..2usize) {
        let page = PARSERS[parser](&source);
        let at = at.index(source.len() + 1);
        check_node_at(&page.splice_source(at..at, text).unwrap_or(page));
    }

    #[test]
    fn every_character_maps_to_its_source_and_back(source in markup(), parser in 0..2usize) {
        let page = PARSERS[parser](&source);
        for node in page.filter(|node| node.is_text() && page.span(node).is_some()) {
            for (offset, _) in node.as_text().unwrap().char_indices() {
                prop_assert_eq!(page.source_offset(node, offset).and_then(|at| page.text_offset(node, at)), Some(offset), "{:?}", node);
            }
        }
    }

    #[test]
    fn lines_and_columns_agree_with_counting(piece in "[a\r\né𝕏]{0,12}", copies in 1..60usize) {
        let source = piece.repeat(copies);
        let page = Html::parse(&source);
        let (mut line, mut start) = (0, 0);
        for (offset, c) in source.char_indices().chain([(source.len(), ' ')]) {
            let is_inside_crlf = c == '\n' && source[..offset].ends_with('\r');
            for (unit, column) in [(Unit::Utf8, offset - start), (Unit::Utf16, source[start..offset].encode_utf16().count())] {
                let own = Position { line, column: column - usize::from(is_inside_crlf) };
                prop_assert_eq!(page.position(offset, unit), Some(own));
                prop_assert_eq!(page.offset(Position { line, column }, unit), Some(offset - usize::from(is_inside_crlf)));
                if c == '𝕏' {
                    prop_assert_eq!((page.position(offset + 1, unit), page.offset(Position { line, column: column + 1 }, unit)), (None, None));
                }
            }
            if c == '\n' || (c == '\r' && !source[offset..].starts_with("\r\n")) {
                (line, start) = (line + 1, offset + 1);
            }
        }
        prop_assert_eq!(page.offset(Position { line, column: usize::MAX }, Unit::Utf16), Some(source.len()));
        prop_assert_eq!((page.offset(Position { line: line + 1, column: 0 }, Unit::Utf8), page.position(source.len() + 1, Unit::Utf8)), (None, None));
    }
}

#[test]
#[ignore = "needs the real pages"]
fn every_node_of_real_pages_is_found_at_its_start() {
    for (name, source) in pages() {
        println!("{name}");
        PARSERS.iter().for_each(|parse| check_node_at(&parse(&source)));
    }
}
