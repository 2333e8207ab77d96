//! The iterator that [`Html::stream`](crate::Html::stream) returns.

use std::iter::FusedIterator;

use super::Node;

/// The children of a root, in order. It owns the root, so it can move to another thread.
///
/// With the `futures` feature it is also a `futures_core::Stream`, which is always ready.
#[derive(Clone, Debug)]
pub struct NodeStream {
    root: Node,
    next: usize,
}

impl NodeStream {
    pub(crate) fn new(root: Node) -> NodeStream {
        NodeStream { root, next: 0 }
    }
}

impl Iterator for NodeStream {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        let child = self.root.children().get(self.next)?.clone();
        self.next += 1;
        Some(child)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.next..self.root.children().len()).size_hint()
    }
}

impl ExactSizeIterator for NodeStream {}
impl FusedIterator for NodeStream {}

#[cfg(feature = "futures")]
impl futures_core::Stream for NodeStream {
    type Item = Node;

    fn poll_next(
        self: std::pin::Pin<&mut Self>,
        _: &mut std::task::Context<'_>,
    ) -> std::task::Poll<Option<Node>> {
        std::task::Poll::Ready(self.get_mut().next())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(self)
    }
}
