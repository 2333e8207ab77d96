//! What the fuzz targets share.
//!
//! ```text
//! cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none TARGET -- -dict=tests/fuzz/html.dict
//! ```

use std::ops::Range;

use coppice_html::Html;

/// The first `N` bytes of an input as choices, and the rest as text.
pub fn split<const N: usize>(data: &[u8]) -> Option<([usize; N], String)> {
    let (choices, text) = data.split_first_chunk::<N>()?;
    Some((choices.map(usize::from), String::from_utf8_lossy(text).into_owned()))
}

/// Parses with the standard parser if `choice` is odd; `None` past its limits.
pub fn parse(choice: usize, source: &str) -> Option<Html> {
    if choice % 2 == 1 { Html::parse_standard(source).ok() } else { Some(Html::parse(source)) }
}

/// The span of every node, in document order.
pub fn spans(page: &Html) -> Vec<Option<Range<usize>>> {
    page.walk().map(|node| page.span(node).map(|span| span.bytes())).collect()
}

/// Asks a version everything that must not panic.
pub fn exercise(page: &Html) {
    let _ =
        (page.to_html(), page.to_text(), page.to_markdown(), page.to_source(), page.diagnostics());
    let _ = (page.article(&Default::default()), page.distill(&Default::default()));
    for node in page.walk().take(64) {
        let _ = (page.start_tag_span(node), page.end_tag_span(node), page.source_offset(node, 1));
        let _ =
            node.attributes().next().map(|attribute| page.attribute_spans(node, attribute.name()));
        let _ = page.span(node).map(|span| page.node_at(span.bytes().start));
    }
}
