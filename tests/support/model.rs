//! The naive model that versions are checked against.

use std::ops::Range;

use coppice_html::{Html, Node};

/// A tree that is copied whole at every step, with each span in its node.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Without its children.
    pub node: Node,
    pub span: Option<Range<usize>>,
    pub children: Vec<Model>,
}

impl Model {
    pub fn of(page: &Html) -> Model {
        page.fold(|node, children| Model {
            node: node.with_children([""; 0]),
            span: page.span(node).map(|span| span.bytes()),
            children,
        })
    }
}
