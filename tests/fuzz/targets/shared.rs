//! What the fuzz targets share.
//!
//! ```text
//! cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none TARGET -- -dict=tests/fuzz/html.dict
//! ```
//!
//! `history`, `json` and `recipe` start best from the samples of their formats. Name a folder for
//! the new inputs first, since the first is written to: `TARGET NEW_FOLDER tests/formats`.

use std::ops::Range;

use coppice_html::syntax::Delimiters;
use coppice_html::{Edit, Html, Node, Path, Place, Syntax};

/// The first `N` bytes of an input as choices, and the rest as text.
pub fn split<const N: usize>(data: &[u8]) -> Option<([usize; N], String)> {
    let (choices, text) = data.split_first_chunk::<N>()?;
    Some((choices.map(usize::from), String::from_utf8_lossy(text).into_owned()))
}

/// Parses with the standard parser if `choice` is odd; `None` past its limits.
pub fn parse(choice: usize, source: &str) -> Option<Html> {
    if choice % 2 == 1 { Html::parse_standard(source).ok() } else { Some(Html::parse(source)) }
}

/// One of the named syntaxes, or a custom one.
pub fn syntax(choice: usize) -> Syntax {
    let custom = || Syntax::Custom(Delimiters::new([("[[", "]]"), ("[%", "%]")]).unwrap());
    Syntax::NAMED.get(choice % (Syntax::NAMED.len() + 1)).copied().unwrap_or_else(custom)
}

/// [`parse`] for three choices in four, and otherwise a template.
pub fn parse_any(choice: usize, source: &str) -> Option<Html> {
    if choice < 192 {
        parse(choice, source)
    } else {
        Some(Html::parse_with(source, syntax(choice)))
    }
}

/// A range of `source`, from two choices.
pub fn range(source: &str, start: usize, len: usize) -> Range<usize> {
    let start = source.floor_char_boundary(start * (source.len() + 1) / 256);
    start..source.floor_char_boundary(start + len)
}

/// An edit of one node of `page`, from three choices: the node, an argument and the kind of edit.
pub fn edit(page: &Html, choices: &[usize]) -> Option<(Path, Edit)> {
    let &[target, argument, kind] = choices else { return None };
    let nth = |n: usize| page.walk().nth(n % page.document().expanded_nodes());
    let (target, other) = (nth(target)?, nth(argument)?);
    let place = [Place::Before, Place::Start, Place::End, Place::After][kind / 16 % 4];
    let text = ["", "x", "\n", "p;", "b>", "'\"&"][argument % 6];
    let edit = match kind % 16 {
        0 | 1 => Edit::remove(),
        2 => Edit::unwrap(),
        3 => Edit::wrap(Node::element("div")),
        4 => Edit::move_to(place, page.path_of(other)?),
        5 => Edit::insert(place, other),
        6 => Edit::replace(other),
        7 => Edit::insert(place, text),
        8 => Edit::set_text(text),
        9 => Edit::set_attribute("a", text),
        10 => Edit::remove_attribute("a"),
        11 => Edit::rename(other.name().unwrap_or("span")),
        12 => Edit::insert_markup(place, "<p>x"),
        13 => Edit::add_class("k"),
        _ => return None,
    };
    Some((page.path_of(target)?, edit))
}

/// Whether `read` is the tree `page`, apart from white space, which moves if it follows `</body>`.
pub fn is_same_page(read: &Html, page: &Html) -> bool {
    let squeezed = |page: &Html| page.to_html().replace(|c: char| c.is_ascii_whitespace(), "");
    if page.dialect().is_standard() { squeezed(read) == squeezed(page) } else { read == page }
}

/// The span of every node, in document order.
pub fn spans(page: &Html) -> Vec<Option<Range<usize>>> {
    page.walk().map(|node| page.span(node).map(|span| span.bytes())).collect()
}

/// Asks a version everything that must not panic.
pub fn exercise(page: &Html) {
    let _ = (
        page.to_html(),
        page.to_text(),
        page.to_markdown(),
        page.to_source().unwrap(),
        page.diagnostics(),
    );
    let _ = (page.article(&Default::default()), page.distill(&Default::default()));
    for node in page.walk().take(64) {
        let _ = (page.start_tag_span(node), page.end_tag_span(node), page.source_offset(node, 1));
        let _ =
            node.attributes().next().map(|attribute| page.attribute_spans(node, attribute.name()));
        let _ = page.span(node).map(|span| page.node_at(span.bytes().start));
    }
}
