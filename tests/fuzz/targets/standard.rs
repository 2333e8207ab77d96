//! The standard parser gives one result however its bytes are split, in any context.

#![no_main]

use coppice_fuzz::{exercise, spans};
use coppice_html::standard::{self, Budgets, FragmentContext, ParseOptions, StreamParser};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[size, context], bytes)) = data.split_first_chunk() else { return };
    let options = ParseOptions::untrusted().default_encoding("utf-8");
    let Ok(whole) = standard::parse_bytes(bytes, &options) else { return };
    let mut stream = StreamParser::new(&options).unwrap();
    bytes.chunks(usize::from(size).max(1)).for_each(|chunk| stream.push(chunk).unwrap());
    let streamed = stream.finish().unwrap();
    assert_eq!((streamed.tree(), spans(streamed.html())), (whole.tree(), spans(whole.html())));
    assert_eq!(streamed.diagnostics(), whole.diagnostics());
    exercise(whole.html());

    let names = ["div", "table", "tr", "select", "template", "title", "html", "colgroup"];
    let context = FragmentContext::html(names[usize::from(context) % names.len()]);
    let options = ParseOptions::default().budgets(Budgets::untrusted());
    let _ = standard::parse_fragment(String::from_utf8_lossy(bytes), &context, &options);
});
