//! Sanitizing and distilling are idempotent, and for the lenient parser also through a string.

#![no_main]

use coppice_fuzz::{parse, split};
use coppice_html::{DistillOptions, Html, Node, SanitizeOptions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, kind, kept], source)) = split(data) else { return };
    let Some(page) = parse(parser, &source) else { return };
    let seen =
        || page.walk().filter_map(Node::name).filter(|name| kept >> (name.len() % 8) & 1 == 1);
    let policy = match kind % 4 {
        0 => SanitizeOptions::default(),
        1 => SanitizeOptions::for_comments(),
        2 => SanitizeOptions::for_articles(),
        _ => SanitizeOptions::default().elements(seen()).attributes(["*"]),
    };
    let policy = policy.comments(kind & 4 != 0).escape_unlisted(kind & 8 != 0);
    let clean = page.sanitize(&policy);
    assert_eq!(page.to_sanitized_html(&policy), clean.to_html());
    assert!(Node::ptr_eq(clean.sanitize(&policy).document(), clean.document()));

    let options = DistillOptions::default().base("https://example.org/a/");
    let prose = page.distill(&options);
    assert_eq!(prose.distill(&options), prose);
    if !page.dialect().is_standard() {
        assert_eq!(Html::parse(clean.to_html()).sanitize(&policy), clean);
        assert_eq!(Html::parse(prose.to_html()).distill(&options), prose);
    }
});
