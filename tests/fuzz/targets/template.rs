//! In each syntax, a template keeps its source and survives JSON, typing gives what a parse gives,
//! and an edit is refused or reads back. One that removes nothing keeps all the code.

#![no_main]

use coppice_fuzz::{edit, exercise, range, spans, split, syntax};
use coppice_html::{Html, Node, SanitizeOptions};

fn code(page: &Html) -> Vec<&str> {
    page.walk().filter_map(Node::as_code).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([choice, start, len, step @ ..], source)) = split::<6>(data) else { return };
    let parse = |source: &str| Html::parse_with(source, syntax(choice));
    let page = parse(&source);
    assert_eq!(page.to_source().unwrap(), source);
    assert_eq!(Html::from_json(&page.to_json()).as_ref(), Ok(&page));
    for node in page.walk() {
        let spelled = page.span(node).map(|span| &source[span.bytes()]);
        // As in text, line ends are normalized and NUL is replaced.
        let is_plain = !spelled.is_some_and(|spelled| spelled.contains(['\r', '\0']));
        assert!(
            node.as_code().is_none() || !is_plain || node.as_code() == spelled,
            "{node:?} {spelled:?}"
        );
    }
    exercise(&page);

    let policy = SanitizeOptions::default();
    let clean = page.sanitize(&policy);
    assert!(code(&clean).is_empty());
    assert_eq!(Html::parse(clean.to_html()).sanitize(&policy), clean);

    let range = range(&source, start, len % 16);
    let shorter = parse(&[&source[..range.start], &source[range.end..]].concat());
    let typed = shorter.splice_source(range.start..range.start, &source[range]).unwrap();
    assert_eq!((&typed, spans(&typed)), (&page, spans(&page)));

    let Some((target, edit)) = edit(&page, &step) else { return };
    let Ok(edited) = page.edit(&target, edit) else { return };
    let Ok(written) = edited.to_source() else { return };
    assert_eq!(parse(&written), edited, "{written:?}");
    if matches!(step[2] % 16, 2 | 3 | 7 | 9..=13) {
        assert_eq!(code(&edited), code(&page));
    }
});
