//! Traces.

use std::sync::mpsc;

use coppice_html::standard::{self, ParseOptions, Trace, TraceMode};
use serde_json::json;

fn traced(mode: TraceMode) -> ParseOptions {
    super::unlimited().trace(mode)
}

fn lines(trace: &Trace) -> Vec<String> {
    trace.events.iter().flatten().map(|event| serde_json::to_string(event).unwrap()).collect()
}

#[test]
fn events_come_in_order_and_are_sized_as_json() {
    let parsed =
        standard::parse("<!doctype html><body>𝒳</>a</I>", &traced(TraceMode::Events)).unwrap();
    let transition = |seq, from, to, token| {
        format!(
            r#"{{"seq":{seq},"kind":"insertionModeTransition","fromMode":"{from}","toMode":"{to}","tokenContext":{token}}}"#
        )
    };
    let body = r#"{"type":"start-tag","tagName":"body","startOffset":15,"endOffset":21}"#;
    let expected = [
        r#"{"seq":1,"kind":"decode","source":"input","encoding":"utf-8","sniffSource":"input"}"#,
        r#"{"seq":2,"kind":"budget","budget":"maxInputBytes","limit":null,"actual":33,"status":"ok"}"#,
        &transition(
            3,
            "initial",
            "before-html",
            r#"{"type":"doctype","tagName":null,"startOffset":0,"endOffset":15}"#,
        ),
        &transition(4, "before-html", "before-head", body),
        &transition(5, "before-head", "in-head", body),
        &transition(6, "in-head", "after-head", body),
        &transition(7, "after-head", "in-body", body),
        r#"{"seq":8,"kind":"parseError","parseErrorId":"missing-end-tag-name","startOffset":25,"endOffset":26}"#,
        r#"{"seq":9,"kind":"parseError","parseErrorId":"unexpected-token","startOffset":27,"endOffset":31}"#,
        r#"{"seq":10,"kind":"token","count":5}"#,
        r#"{"seq":11,"kind":"tree-mutation","nodeCount":6,"errorCount":2}"#,
        r#"{"seq":12,"kind":"budget","budget":"maxNodes","limit":null,"actual":6,"status":"ok"}"#,
        r#"{"seq":13,"kind":"budget","budget":"maxDepth","limit":null,"actual":4,"status":"ok"}"#,
    ];
    let trace = parsed.trace().unwrap();
    assert_eq!(lines(trace), expected);
    assert_eq!(
        (trace.summary.event_count, trace.summary.event_utf8_bytes),
        (13, expected.concat().len())
    );
}

#[test]
fn a_summary_is_the_same_without_its_events() {
    let trace = |mode| {
        standard::parse_stream(&b"<meta charset=gbk>x"[..], &traced(mode)).unwrap().trace().cloned()
    };
    let (summary, events) = (trace(TraceMode::Summary).unwrap(), trace(TraceMode::Events).unwrap());
    assert_eq!(
        (&summary.summary, &summary.events, trace(TraceMode::None)),
        (&events.summary, &None, None)
    );
    let expected = json!({"mode": "summary", "summary": {
        "tokenCount": 3, "nodeCount": 6, "maxDepth": 4, "parseErrorCount": 1,
        "encoding": {"name": "gbk", "source": "meta"}, "inputBytes": 19, "decodedUtf8Bytes": 19,
        "bytesRead": 19, "encodingPrescanBytes": 18, "encodingPrescanLimitBytes": 16384,
        "eventCount": 13, "eventUtf8Bytes": lines(&events).concat().len(),
        "eventKinds": ["budget", "decode", "insertionModeTransition", "parseError", "stream", "token", "tree-mutation"],
    }});
    assert_eq!(json!(summary), expected);
    let kinds: Vec<_> = events.events.unwrap().iter().map(|event| event.detail.kind()).collect();
    assert_eq!(kinds[7..], ["stream", "budget", "token", "tree-mutation", "budget", "budget"]);
}

#[test]
fn a_callback_sees_every_event_in_any_mode() {
    let (sender, seen) = mpsc::channel();
    let options =
        super::unlimited().on_trace_event(move |event| sender.send(event.clone()).unwrap());
    let usage = standard::parse("<table>x", &options).unwrap().metadata().resource_usage;
    let events = standard::parse("<table>x", &traced(TraceMode::Events))
        .unwrap()
        .trace()
        .unwrap()
        .events
        .clone()
        .unwrap();
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), events);
    assert_eq!((usage.trace_events, usage.trace_utf8_bytes), (events.len(), 0));
}
