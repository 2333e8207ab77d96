//! Budgets, cancellation, and the checking of options.

use std::time::Duration;

use coppice_html::standard::{
    self, Budget, Budgets, ConfigurationReason, FragmentContext, ParseOptions, Signal,
    StandardError, StreamParser, TraceMode,
};

type Setter = fn(Budgets, u64) -> Budgets;

/// Checks that `run` succeeds with a limit of `used`, and fails with one less.
#[track_caller]
fn check_limit<T>(
    budget: Budget,
    set: Setter,
    used: u64,
    run: impl Fn(ParseOptions) -> Result<T, StandardError>,
) {
    let limited =
        |limit| run(ParseOptions::default().budgets(set(Budgets::default(), limit))).map(drop);
    limited(used).unwrap();
    match limited(used - 1) {
        Err(StandardError::BudgetExceeded { budget: named, limit, actual, .. }) => {
            assert_eq!((named, limit, actual), (budget, used - 1, used));
        }
        other => panic!("{budget} of {} gave {other:?}", used - 1),
    }
}

#[test]
fn each_budget_allows_its_limit_and_no_more() {
    let rows: &[(Budget, Setter, &str, u64)] = &[
        (Budget::InputBytes, Budgets::max_input_bytes, "<p>é", 5),
        (Budget::DecodedUtf8Bytes, Budgets::max_decoded_utf8_bytes, "é\r\n", 4),
        (Budget::Nodes, Budgets::max_nodes, "", 4),
        (Budget::Nodes, Budgets::max_nodes, "<template>a</x>b", 7),
        (Budget::Nodes, Budgets::max_nodes, "<b><p>x</b>", 8),
        (Budget::Nodes, Budgets::max_nodes, "<p><frameset>", 6),
        (Budget::Depth, Budgets::max_depth, "<p>x", 5),
        (Budget::Depth, Budgets::max_depth, "<template>x", 6),
        (Budget::Depth, Budgets::max_depth, "<table><tr><i>x", 6),
        (Budget::Depth, Budgets::max_depth, "<form><i></form><u>x", 7),
        (Budget::Depth, Budgets::max_depth, "<b><x><x><p></b><i><i><i><i>x", 9),
        (Budget::Depth, Budgets::max_depth, "<table><b><p></b><i><i><i>x", 8),
        (Budget::ParseErrors, Budgets::max_parse_errors, "<p a a></i><<<<<<<", 10),
        (Budget::AttributesPerElement, Budgets::max_attributes_per_element, "<p a a></p a b a>", 3),
        (
            Budget::AttributesPerElement,
            Budgets::max_attributes_per_element,
            "<body a b><body b c>",
            3,
        ),
        (Budget::AttributeBytes, Budgets::max_attribute_bytes, "<p A='&eacute;' a=&amp;>", 5),
        (Budget::AttributeBytes, Budgets::max_attribute_bytes, "<html a=1><html b=2>", 4),
    ];
    for &(budget, set, source, used) in rows {
        check_limit(budget, set, used, |options| standard::parse(source, &options));
        check_limit(budget, set, used, |options| {
            standard::parse_bytes(source, &options.default_encoding("utf-8"))
        });
        check_limit(budget, set, used, |options| {
            let mut parser = StreamParser::new(&options.transport_encoding("utf-8"))?;
            source.bytes().try_for_each(|byte| parser.push([byte]))?;
            parser.finish()
        });
    }
}

#[test]
fn bytes_are_counted_before_and_after_decoding() {
    check_limit(Budget::InputBytes, Budgets::max_input_bytes, 4, |options| {
        standard::parse_bytes(b"\xFF\xFEa\0", &options)
    });
    check_limit(Budget::DecodedUtf8Bytes, Budgets::max_decoded_utf8_bytes, 3, |options| {
        standard::parse_bytes(b"\x80", &options)
    });
}

#[test]
fn a_fragment_pays_for_its_context() {
    let context = FragmentContext::html("div").attribute(("id", "abc")).attribute(("x", ""));
    let run = |options| standard::parse_fragment("", &context, &options);
    check_limit(Budget::Nodes, Budgets::max_nodes, 3, run);
    check_limit(Budget::AttributesPerElement, Budgets::max_attributes_per_element, 2, run);
    check_limit(Budget::AttributeBytes, Budgets::max_attribute_bytes, 6, run);
}

#[test]
fn steps_and_traces_are_limited_as_they_are_reported() {
    let source = "<b>1<p>2</b>3";
    let stepped = standard::parse(
        source,
        &ParseOptions::default().budgets(Budgets::default().max_steps(u64::MAX)),
    );
    let steps = stepped.unwrap().metadata().resource_usage.steps.unwrap();
    check_limit(Budget::Steps, Budgets::max_steps, steps, |options| {
        standard::parse(source, &options)
    });

    let traced = |options: ParseOptions| standard::parse(source, &options.trace(TraceMode::Events));
    let usage = traced(super::unlimited()).unwrap().metadata().resource_usage;
    check_limit(Budget::TraceEvents, Budgets::max_trace_events, usage.trace_events as u64, traced);
    check_limit(
        Budget::TraceBytes,
        Budgets::max_trace_bytes,
        usage.trace_utf8_bytes as u64,
        traced,
    );
}

#[test]
fn expansion_counts_the_markup_of_copies() {
    // Each of the four later paragraphs repeats nearly the whole input.
    let source = format!("<p><a title={}>{}", "x".repeat(100_000), "<p>x".repeat(4));
    check_limit(Budget::Expansion, Budgets::max_expansion, 5, |options| {
        standard::parse(&source, &options)
    });
}

#[test]
fn usage_is_reported_without_any_budget() {
    let usage = standard::parse("<p a=1 a=22>𝒳</p z=1>", &ParseOptions::default())
        .unwrap()
        .metadata()
        .resource_usage;
    assert_eq!(
        (usage.input_bytes, usage.decoded_utf8_bytes, usage.decoded_code_units),
        (24, 24, 22)
    );
    assert_eq!((usage.nodes, usage.max_depth, usage.parse_errors), (6, 5, 3));
    assert_eq!((usage.attributes, usage.attribute_utf8_bytes, usage.steps), (3, 7, None));
}

#[test]
fn time_runs_out_and_an_abort_wins() {
    let within = |limit| ParseOptions::default().budgets(Budgets::default().max_time_ms(limit));
    assert!(standard::parse("", &within(60_000)).is_ok());
    let late = standard::parse("", &within(0)).unwrap_err();
    assert!(matches!(
        late,
        StandardError::BudgetExceeded { budget: Budget::TimeMs, limit: 0, actual: 1, .. }
    ));

    let waited = StreamParser::new(&within(5)).and_then(|mut parser| {
        std::thread::sleep(Duration::from_millis(6));
        parser.push("x")
    });
    assert_eq!(waited.unwrap_err().code(), "BUDGET_EXCEEDED");

    let signal = Signal::new();
    signal.abort("first");
    signal.abort("second");
    let aborted = standard::parse("", &within(0).signal(signal)).unwrap_err();
    assert!(matches!(aborted, StandardError::Aborted { reason, .. } if reason == "first"));
}

#[test]
fn a_signal_stops_a_parse_that_is_under_way() {
    let signal = Signal::new();
    let options = ParseOptions::default().signal(signal.clone()).on_trace_event(move |event| {
        assert!(event.seq <= 5, "the parse went on");
        if event.seq == 5 {
            signal.abort("enough");
        }
    });
    assert_eq!(standard::parse("</x>".repeat(100), &options).unwrap_err().code(), "ABORTED");
}

#[test]
fn options_are_checked_first() {
    use ConfigurationReason::*;
    let (options, budgets) = (ParseOptions::default, Budgets::default().max_input_bytes(0));
    let text = |options| standard::parse("x", &options).map(drop);
    let bytes = |options| standard::parse_bytes("x", &options).map(drop);
    let fragment =
        |options| standard::parse_fragment("x", &FragmentContext::html("p"), &options).map(drop);
    let tokens = |options| standard::tokenize_byte_stream_eager(&b"x"[..], &options).map(drop);
    for (result, path, why) in [
        (text(options().transport_encoding("utf-8")), "transportEncodingLabel", UnknownOption),
        (
            text(options().budgets(budgets.max_trace_bytes(9))),
            "budgets.maxTraceBytes",
            ConflictingOptions,
        ),
        (bytes(options().transport_encoding(" ")), "transportEncodingLabel", InvalidValue),
        (bytes(options().default_encoding("utf-9")), "defaultEncoding", InvalidValue),
        (
            bytes(options().budgets(budgets.max_encoding_prescan_bytes(9))),
            "budgets.maxEncodingPrescanBytes",
            UnknownOption,
        ),
        (fragment(options().default_encoding("utf-8")), "defaultEncoding", UnknownOption),
        (tokens(options().budgets(budgets.max_depth(9))), "budgets.maxDepth", UnknownOption),
    ] {
        let error = result.unwrap_err();
        assert!(
            matches!(&error, StandardError::Configuration { option, reason, .. } if option == path && *reason == why),
            "{error}"
        );
    }
}
