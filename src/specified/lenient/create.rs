//! A handle, or its two halves, from a plain function.

use crate::Html;
use crate::provenance::Span;
use crate::tree::Node;

/// A handle from source text, as by [`Html::parse`], or from a tree, as by [`Html::from_document`].
///
/// ```
/// use coppice_html::lenient::{create_html, parse_document};
///
/// assert_eq!(create_html("<p>a"), create_html(parse_document("<p>a")));
/// ```
pub fn create_html(input: impl Into<Html>) -> Html {
    input.into()
}

/// Parses `source` into a bare document and a lookup of its nodes' spans, which is [`Html::span`].
///
/// ```
/// let (document, span_of) = coppice_html::lenient::parse_provenance("a<br>");
/// assert_eq!(span_of(&document.children()[1]).unwrap().bytes(), 1..5);
/// ```
pub fn parse_provenance(source: &str) -> (Node, impl Fn(&Node) -> Option<Span> + use<>) {
    let page = Html::parse(source);
    (page.document().clone(), move |node: &Node| page.span(node))
}

/// [`Html::parse`].
impl From<&str> for Html {
    fn from(source: &str) -> Html {
        Html::parse(source)
    }
}

/// [`Html::from_document`].
impl From<Node> for Html {
    fn from(document: Node) -> Html {
        Html::from_document(document)
    }
}
