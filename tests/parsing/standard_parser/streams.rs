//! Streams, and tokens without a tree.

use std::io::{self, Read};

use coppice_html::standard::{
    self, Budget, Budgets, ParseOptions, Parsed, StandardError, StreamParser, TraceMode,
};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{self, markup::soup};

fn options() -> ParseOptions {
    ParseOptions::untrusted()
        .budgets(Budgets::default().max_steps(u64::MAX))
        .transport_encoding("utf-8")
}

fn in_chunks(source: &str, size: usize, options: &ParseOptions) -> Parsed {
    let mut parser = StreamParser::new(options).unwrap();
    source.as_bytes().chunks(size).for_each(|chunk| parser.push(chunk).unwrap());
    Parsed::clone(&parser.finish().unwrap())
}

#[track_caller]
fn assert_same(a: &Parsed, b: &Parsed) {
    let spans = |parsed: &Parsed| {
        parsed
            .html()
            .walk()
            .map(|node| (parsed.span(node), parsed.attribute_spans(node)))
            .collect::<Vec<_>>()
    };
    assert_eq!(a.tree(), b.tree());
    assert_eq!(spans(a), spans(b));
    assert_eq!(a.diagnostics(), b.diagnostics());
    assert_eq!(a.metadata().resource_usage.steps, b.metadata().resource_usage.steps);
}

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn the_result_does_not_depend_on_how_bytes_are_split(source in soup(30), size in 1..9usize) {
        assert_same(&in_chunks(&source, size, &options()), &standard::parse_bytes(&source, &options()).unwrap());
    }

    #[test]
    fn nor_does_the_trace_and_tracing_changes_nothing(source in soup(12), size in 1..4usize) {
        let traced = options().trace(TraceMode::Events);
        let (split, whole) = (in_chunks(&source, size, &traced), in_chunks(&source, usize::MAX, &traced));
        assert_eq!((split.trace(), split.metadata()), (whole.trace(), whole.metadata()));
        assert_same(&split, &in_chunks(&source, size, &options()));
    }
}

#[test]
#[ignore = "needs the pages under COPPICE_TEST_DATA"]
fn real_pages_stream_as_they_parse() {
    for ((_, source), size) in support::pages().iter().zip([1, 7, 1460].into_iter().cycle()) {
        assert_same(
            &in_chunks(source, size, &options()),
            &standard::parse_bytes(source, &options()).unwrap(),
        );
    }
}

#[test]
fn a_budget_ends_an_endless_stream() {
    let none = Budgets::default();
    for (start, byte, budgets, expected) in [
        ("", b'x', none.max_input_bytes(100_000), Budget::InputBytes),
        ("", 0xFF, none.max_decoded_utf8_bytes(100_000), Budget::DecodedUtf8Bytes),
        ("<!--", b'x', none.max_steps(100_000), Budget::Steps),
        ("", b'<', none.max_parse_errors(10), Budget::ParseErrors),
        ("<p a='", b'x', none.max_attribute_bytes(10), Budget::AttributeBytes),
        ("<p a b c", b' ', none.max_attributes_per_element(2), Budget::AttributesPerElement),
        ("<p><b><i>", b' ', none.max_depth(5), Budget::Depth),
    ] {
        let error = standard::parse_stream(
            start.as_bytes().chain(io::repeat(byte)),
            &options().budgets(budgets),
        )
        .unwrap_err();
        assert!(
            matches!(error, StandardError::BudgetExceeded { budget, .. } if budget == expected),
            "{error}"
        );
    }
}

#[test]
fn a_failure_is_final() {
    let mut parser =
        StreamParser::new(&options().budgets(Budgets::default().max_nodes(1))).unwrap();
    let message = parser.push("<p>").unwrap_err().to_string();
    assert_eq!(message, "the limit of 1 nodes is exceeded (maxNodes)");
    assert_eq!(parser.push("").unwrap_err().to_string(), message);
    assert_eq!(
        std::thread::spawn(|| parser.finish()).join().unwrap().unwrap_err().to_string(),
        message
    );
}

#[test]
fn a_readers_error_is_passed_on() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let error = standard::parse_stream(b"<p>".chain(Broken), &options()).unwrap_err();
    assert!(
        matches!(error, StandardError::StreamRead { cause, .. } if cause.kind() == io::ErrorKind::ConnectionReset)
    );
}

#[test]
fn eager_tokens_know_nothing_of_the_tree() {
    let source = "<!doctype a><SCRIPT b=1 b/><i>x&lt; \t\n\0</i><![CDATA[c]]><?d e>";
    let result =
        standard::tokenize_byte_stream_eager(source.as_bytes(), &ParseOptions::default()).unwrap();
    let chars = |value| json!({"kind": "chars", "value": value});
    let expected = json!([
        {"kind": "doctype", "name": "a", "publicId": null, "systemId": null, "forceQuirks": false},
        {"kind": "startTag", "name": "script", "attributes": [{"name": "b", "value": "1"}], "selfClosing": true},
        {"kind": "startTag", "name": "i", "attributes": [], "selfClosing": false},
        chars("x<"), chars(" \t"), chars("\n"), chars("\0"),
        {"kind": "endTag", "name": "i"},
        {"kind": "comment", "value": "[CDATA[c]]"},
        {"kind": "processingInstruction", "target": "d", "data": "e"},
        {"kind": "eof"},
    ]);
    assert_eq!(json!(result.tokens), expected);
    let usage = result.metadata.resource_usage;
    assert_eq!(
        (usage.parse_errors, usage.attributes, usage.encoding_prescan_bytes),
        (3, 2, source.len())
    );
}
