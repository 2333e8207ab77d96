//! Finding where some bytes of a text are spelled in the source, for `listing`.

use std::ops::Range;

use crate::html::Html;
use crate::parse::reparse::TextMap;
use crate::tree::Node;

/// It remembers the last text, since one long text may hold thousands of changes.
#[derive(Default)]
pub(super) struct Locator<'a> {
    last: Option<&'a Node>,
    /// The span of that text, and how it is spelled there.
    map: Option<(Range<usize>, TextMap)>,
}

impl<'a> Locator<'a> {
    /// The source of `bytes` of a text node. For any other node, or a text that is not what its
    /// source says, it is the whole span.
    pub(super) fn locate(
        &mut self,
        page: &Html,
        node: &'a Node,
        bytes: Range<usize>,
    ) -> Option<Range<usize>> {
        if self.last.replace(node).is_none_or(|last| !Node::ptr_eq(last, node)) {
            self.map = page.text_map(node);
        }
        match &self.map {
            Some((text, map)) => {
                Some(text.start + map.to_source(bytes.start)..text.start + map.to_source(bytes.end))
            }
            None => Some(page.span(node)?.bytes()),
        }
    }
}
