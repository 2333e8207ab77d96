//! Reading a partial, such as the rows that a server sends for a table, in the context that it needs.
//!
//! In a document a browser drops every `tr` and `td` tag that has no table around it. An edit would
//! then find no cells, and two partials with other cells would compare as equal.

use crate::html::Html;
use crate::parse::lenient;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, InsertionMode, TokenKind};
use crate::syntax::{Namespace, Tag, TagSet, begins_as_page};
use crate::tree::limits::StandardError;
use crate::tree::{Node, Walk};

const TABLE_PARTS: TagSet =
    TagSet::named(&["caption", "col", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr"]);

/// `text` as a document, unless it is a partial that would lose tags in one. It is then a fragment
/// in the innermost context that keeps them all. If none does, as with a `div` before some rows, the
/// lenient parser reads it as it is written.
pub(super) fn read(text: &str, options: &ParseOptions) -> Result<Html, StandardError> {
    let document = Html::parse_standard_in(text, None, options.clone())?;
    let has_doctype = || document.document().children().iter().any(|it| it.as_doctype().is_some());
    // Most pages say at once that they are whole, and so need no tree yet.
    if begins_as_page(text) || has_doctype() {
        return Ok(document);
    } else if is_part_of_drawing(&document) && !is_whole(&document) {
        let drawing = FragmentContext::new(Namespace::Svg, "svg");
        return Html::parse_standard_in(text, Some(&drawing), options.clone());
    } else if !drops_table_parts(&document) || is_whole(&document) {
        return Ok(document);
    }
    let as_written = Html::from_parsed(lenient::read_in(text.into(), None, true));
    let first = as_written.document().children().iter().find(|node| node.is_element());
    let contexts: &[&str] = match first.map(Node::tag) {
        Some(Tag::Td | Tag::Th) => &["tr", "tbody", "table"],
        Some(Tag::Tr) => &["tbody", "table"],
        Some(Tag::Col) => &["colgroup", "table"],
        Some(tag) if TABLE_PARTS.contains(tag) => &["table"],
        _ => &[],
    };
    let wanted = written_elements(&as_written);
    for name in contexts {
        let fragment =
            Html::parse_standard_in(text, Some(&FragmentContext::html(name)), options.clone())?;
        if written_elements(&fragment) >= wanted {
            return Ok(fragment);
        }
    }
    Ok(as_written)
}

/// Whether the source has a tag that only a whole page has, even one that came too late to open
/// its element.
fn is_whole(document: &Html) -> bool {
    let details = document.provenance().parsed().and_then(|parsed| parsed.details());
    document.has_outer_tag() || details.is_some_and(|details| details.repeats_root)
}

/// Elements that only a drawing has. Outside one, their `/>` would close nothing.
#[rustfmt::skip]
const DRAWING_PARTS: [&str; 16] = [
    "circle", "clipPath", "defs", "ellipse", "g", "line", "linearGradient", "mask", "path", "polygon",
    "polyline", "radialGradient", "rect", "stop", "symbol", "use",
];

/// Whether the first element in the body is one of [`DRAWING_PARTS`].
fn is_part_of_drawing(document: &Html) -> bool {
    let mut in_body =
        Walk::uncapped(document.document()).skip_while(|node| node.tag() != Tag::Body).skip(1);
    in_body
        .find(|node| node.is_element())
        .is_some_and(|first| DRAWING_PARTS.iter().any(|name| first.has_name(name)))
}

fn drops_table_parts(document: &Html) -> bool {
    document.diagnostics().iter().any(|error| {
        error.token_kind() == Some(TokenKind::StartTag)
            && error.insertion_mode() == Some(InsertionMode::InBody)
            && error.tag_name().is_some_and(|name| TABLE_PARTS.contains(Tag::of(name)))
    })
}

/// How many elements of `page` have a start tag in its source.
fn written_elements(page: &Html) -> usize {
    Walk::uncapped(page.document()).filter(|it| it.is_element() && page.span(it).is_some()).count()
}
