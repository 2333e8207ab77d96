//! The scanners and the small helpers.

use coppice_html::Node;
use coppice_html::lenient::*;
use coppice_html::syntax::*;
use coppice_html::tree::{AttributeBuf, attribute_of, is_empty_element, resolve_attributes};

#[test]
fn the_strict_grammar_accepts() {
    for (source, attributes, slashed) in [
        (
            r#"<html lang="en" data-bs-theme="light">"#,
            r#"[lang="en", data-bs-theme="light"]"#,
            false,
        ),
        ("<html disabled/>", "[disabled]", true),
        ("<html lang=en />", r#"[lang="en"]"#, true),
        ("<html lang=en/>", r#"[lang="en/"]"#, false),
        ("<HTML É = '>\r&amp;'>", r#"[É=">\r&"]"#, false),
    ] {
        let tag = parse_start_tag(&format!("é{source}x"), 2).unwrap();
        assert_eq!((tag.name.as_str(), tag.slashed, tag.next), ("html", slashed, 2 + source.len()));
        assert_eq!(format!("{:?}", tag.attributes), attributes);
    }
}

#[test]
fn the_strict_grammar_refuses() {
    #[rustfmt::skip]
    let refused = [
        r#"<html data-note="unterminated>"#, "<a", "</a>", "<1>", "<a_b>", "<a b B>", "<a b=>", "<a b=`>",
        "<a b=c=d>", "<a b'>", "<a b='c'd>", "<a / >", "<a =b>", "<a b='\u{1}'>", "<a b='\0'>",
        "<a b=\u{FFFF}>", "<a\u{A0}b>", "",
    ];
    for source in refused {
        assert_eq!(parse_start_tag(source, 0), None, "{source:?}");
    }
}

#[test]
fn scanners_report_where_they_stop() {
    let tag = scan_tag(r#"<IMG SRC="x.png" alt=hi />"#, 0).unwrap();
    assert_eq!((tag.name.as_str(), tag.closing, tag.next), ("img", false, 26));
    assert_eq!(tag.attributes, [("src", "x.png").into(), ("alt", "hi").into()]);
    assert!(scan_tag("</p x>", 0).is_some_and(|tag| tag.closing && tag.attributes.is_empty()));
    assert_eq!(
        scan_attributes(r#" HREF="/a" disabled href="/b""#),
        [("href", "/a").into(), AttributeBuf::valueless("disabled")]
    );

    let comment = scan_comment("<![CDATA[x]]>", 0).unwrap();
    assert_eq!((comment.node, comment.next), (Node::comment("[CDATA[x]]"), 13));
    let doctype = scan_doctype("<!DOCTYPE html>", 0).unwrap();
    assert_eq!((doctype.node, doctype.next), (Node::doctype("html", None, None), 15));
    let raw = scan_raw_text("a < b</SCRIPT>tail", 0, "script", false);
    assert_eq!((raw.node, raw.span, raw.next, raw.closed), (Node::text("a < b"), 0..5, 14, true));
}

#[test]
fn scanners_survive_any_offset() {
    for offset in [1, 2, 99, usize::MAX] {
        assert!(scan_tag("é", offset).is_none() && parse_start_tag("é", offset).is_none());
        assert!(scan_comment("é", offset).is_none() && scan_doctype("é", offset).is_none());
        assert_eq!(scan_raw_text("é", offset, "title", true).span, 2..2);
    }
}

#[test]
fn normalized_offsets_lead_back_to_the_source() {
    let (text, offsets) = normalize_source("A\r\n𝕏\0");
    assert_eq!(text, "A\n𝕏\u{FFFD}");
    assert_eq!(
        [1..2, 2..6, 6..9].map(|range| project_span(&offsets, range)),
        [Some(1..3), Some(3..7), Some(7..8)]
    );
    assert_eq!(project_span(&[0, 1], 1..2), None);
}

#[test]
fn strings() {
    assert_eq!(decode_entities("a &amp; b &#169; c &bogus;"), "a & b © c &bogus;");
    assert_eq!(decode_entities("&CounterClockwiseContourIntegral;"), "∳");
    assert_eq!(lowercase_ascii("HTML-Ω"), "html-Ω");
    assert_eq!(encode_text("a & b < c"), "a &amp; b &lt; c");
    assert_eq!(encode_attribute(r#"a "b" & <c>"#), "a &quot;b&quot; &amp; <c>");
    assert_eq!(collapse_space("\u{FEFF} a \n\t\u{A0}b\u{85} "), "a b\u{85}");
    assert_eq!(
        [0x1F600, 0x0A, 0xD800, 0, 0x7F, 0xFDD0, 0x1FFFF, 0x110000].map(is_html_code_point),
        [true, true, false, false, false, false, false, false]
    );
    assert_eq!(named_entities().count(), 2125);
    assert!(HTML_WHITESPACE.chars().eq([' ', '\t', '\n', '\x0C', '\r']));
}

#[test]
fn urls() {
    assert_eq!(sanitize_url("https&colon;&sol;&sol;host", SAFE_URL_SCHEMES), "https://host");
    assert_eq!(sanitize_url("/docs/\"page", SAFE_URL_SCHEMES), "/docs/\"page");
    assert_eq!(sanitize_url("/?&am p;", SAFE_URL_SCHEMES), "/?&");
    assert_eq!(sanitize_url(&format!("/?&{}", "amp;".repeat(9)), SAFE_URL_SCHEMES), "");
    assert!(is_safe_url("/a", SAFE_URL_SCHEMES) && is_safe_url("FTP://x.dev", ["ftp"]));
    for url in [
        "javascript:x",
        "java&#115;cript:x",
        " J\tavaScript:x",
        "data:,",
        "vbscript:x",
        "file:///",
        "//x",
        "\\\\x",
        "/\\x",
        "\\/x",
        "ftp:x",
    ] {
        assert!(!is_safe_url(url, ["javascript", "data", "vbscript", "file"]), "{url}");
    }
    assert_eq!(resolve_url("../a", "https://x.dev/docs/page"), "https://x.dev/a");
    assert_eq!(resolve_url("../a", "no base"), "../a");
}

#[test]
fn names_and_elements() {
    assert!(
        is_void_element("BR")
            && is_raw_element("script")
            && is_literal_element("title")
            && is_block_element("p")
    );
    assert!(
        !is_void_element("p")
            && !is_raw_element("title")
            && !is_literal_element("style")
            && !is_block_element("br")
    );

    let document = parse_document(r#"<a href="../x" title="Home" download>t</a><img src="a.png">"#);
    let (anchor, image) = (&document.children()[0], &document.children()[1]);
    assert_eq!(
        ["TITLE", "download", "id"].map(|name| attribute_of(anchor, name)),
        [Some("Home"), Some(""), None]
    );
    assert_eq!(
        format!("{:?}", resolve_attributes(anchor, "https://x.dev/docs/")),
        r#"[href="https://x.dev/x", title="Home", download]"#
    );
    assert!(is_empty_element(image) && !is_empty_element(anchor));
}
