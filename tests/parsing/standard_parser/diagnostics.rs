//! Parse errors: their ids, places and order.

use coppice_html::History;
use coppice_html::standard::{self, Budgets, ParseErrorId, ParseOptions, get_parse_error_spec_ref};
use serde_json::json;

use crate::standard_parser::spanned;

/// Checks each diagnostic's message and the source that it covers.
#[track_caller]
fn check(source: &str, expected: &[(&str, &str)]) {
    let parsed = spanned(source);
    let short = |message: String| {
        message
            .replace("unexpected-token: insertionMode=", "")
            .replace("tokenKind=", "")
            .replace("tagName=", "")
    };
    let found: Vec<_> = parsed
        .diagnostics()
        .iter()
        .map(|one| (short(one.message()), &source[one.span().bytes()]))
        .collect();
    assert_eq!(
        found,
        expected.iter().map(|&(message, text)| (message.to_owned(), text)).collect::<Vec<_>>()
    );
}

#[track_caller]
fn check_in_body(source: &str, expected: &[(&str, &str)]) {
    check(&format!("<!doctype html><body>{source}"), expected);
}

#[test]
fn an_unexpected_token_notes_the_elements_that_were_left_open() {
    for (source, expected) in [
        ("<div><span>a</div>", &[("div", "<span>")][..]),
        ("<div><b id=a><x-y>a</div>", &[("div", "<x-y>"), ("div", "<b id=a>")]),
        ("<ul><li><span>a<li><br></x></ul>", &[("li", "<span>")]),
        ("<body><main><p>a</body>\n", &[("body", "<main>")]),
        ("<svg><path/></x><g>", &[("", "<g>"), ("", "<svg>")]),
    ] {
        let source = format!("<!doctype html>{source}");
        let page = coppice_html::Html::parse_standard(&source).unwrap();
        let notes = page.diagnostics().iter().flat_map(|diagnostic| {
            let tags =
                diagnostic.unclosed_elements().iter().map(|own| &source[own.start_tag().bytes()]);
            tags.map(|tag| (diagnostic.tag_name().unwrap_or_default(), tag))
        });
        assert_eq!(notes.collect::<Vec<_>>(), expected, "{source}");
    }
}

#[test]
fn a_named_error_lies_on_the_character_that_revealed_it() {
    check_in_body("<p a a\r\n>", &[("duplicate-attribute", "\r\n")]);
    check_in_body(
        "<p/></p a/>",
        &[
            ("non-void-html-element-start-tag-with-trailing-solidus", ">"),
            ("end-tag-with-attributes", ">"),
            ("end-tag-with-trailing-solidus", ">"),
        ],
    );
    check_in_body("<![CDATA[]]>", &[("cdata-in-html-content", "[")]);
    check_in_body(
        "&bogus;&#xD800",
        &[
            ("unknown-named-character-reference", ";"),
            ("missing-semicolon-after-character-reference", ""),
            ("surrogate-character-reference", "&#xD800"),
        ],
    );
    check_in_body(
        "<é\u{85}\u{10FFFF}<a",
        &[
            ("invalid-first-character-of-tag-name", "é"),
            ("control-character-in-input-stream", "\u{85}"),
            ("noncharacter-in-input-stream", "\u{10FFFF}"),
            ("eof-in-tag", ""),
        ],
    );
    check_in_body(
        "<?a:b><?XML?>",
        &[
            ("invalid-processing-instruction-target", ":"),
            ("disallowed-processing-instruction-target", "?"),
        ],
    );
}

#[test]
fn an_unexpected_token_names_the_mode_that_objected() {
    check("", &[("initial eof", "")]);
    check_in_body("<div>", &[("in-body eof", "")]);
    check_in_body(
        "<table></X></table>",
        &[("in-table end-tag x", "</X>"), ("in-body end-tag x", "</X>")],
    );
    check_in_body("<table><td></table>", &[("in-table-body start-tag td", "<td>")]);
    check_in_body("</html>a b", &[("after-after-body character", "a")]);
}

#[test]
fn misplaced_text_is_an_error_for_each_character() {
    check(
        "<!doctype html><frameset>a𝒳 &lt;</frameset>",
        &[
            ("in-frameset character", "a𝒳"),
            ("in-frameset character", "a𝒳"),
            ("in-frameset character", "&lt;"),
        ],
    );
    check_in_body(
        "<table>a\n</table>",
        &[("in-table-text character", "a"), ("in-table-text character", "\n")],
    );
}

#[test]
fn a_run_of_text_waits_for_what_follows_it() {
    check("a<p b b>", &[("duplicate-attribute", ">"), ("initial character", "a")]);
    check("a <p b b>", &[("initial character", "a"), ("duplicate-attribute", ">")]);
    check(
        "a\0",
        &[
            ("unexpected-null-character", "\0"),
            ("initial character", "a"),
            ("in-body character", "\0"),
        ],
    );
}

#[test]
fn diagnostics_have_a_json_form_and_a_reference() {
    let parsed = spanned("<!doctype html>𝒳&#0;");
    let id = "null-character-reference";
    let expected = json!([{"code": "PARSER_ERROR", "parseErrorId": id, "message": id, "span": {"start": 17, "end": 21}}]);
    assert_eq!(json!(parsed.diagnostics()), expected);

    let named = ParseErrorId::ALL
        .iter()
        .filter(|id| get_parse_error_spec_ref(id).ends_with(&format!("#parse-error-{id}")));
    assert_eq!(named.count(), 52);
    assert!(get_parse_error_spec_ref("anything").ends_with("parsing.html#parse-errors"));
}

#[test]
fn they_survive_a_saved_history_though_decoding_lengthened_the_source() {
    let options = ParseOptions::untrusted().budgets(Budgets::untrusted().max_input_bytes(8));
    let page = standard::parse_bytes(b"caf\xE9</i>", &options).unwrap().into_html();
    let loaded = History::from_bytes(&History::new(page.clone()).to_bytes().unwrap()).unwrap();
    assert_eq!(page.diagnostics().len(), 2);
    assert_eq!(loaded.current().diagnostics(), page.diagnostics());
}
