//! Finding the parsed node at an offset, for [`Html::node_at`](crate::Html::node_at).
//!
//! The standard parser rearranges misnested markup, so siblings need not stand in the order of
//! their spans. But nothing crosses a [checkpoint](super::checkpoint), so at each level only the
//! children between the two checkpoints around the offset are looked at.

use std::ops::Range;

use super::checkpoint::Checkpoint;
use crate::provenance::{Flags, ParsedNode, ParsedSource};
use crate::tree::{Category, Cursor};

/// Of the parsed nodes that hold `offset`, the one that starts last. The root if there is none.
pub(crate) fn innermost_at(parsed: &ParsedSource, offset: usize) -> Cursor<'_> {
    let root = Cursor::new(parsed.root());
    let mut best = (None, root.clone());
    let mut pending = vec![(root, parsed.root_node(), true)];
    while let Some((cursor, node, is_among_checkpoints)) = pending.pop() {
        let record = node.record();
        // Text that the standard parser joined across other markup has no span, but it has bounds.
        if record.bounds().contains(&offset) && (node.node().is_text() || record.range().is_some())
        {
            // The copies of a formatting element start where it does, and yield to it.
            let rank = Some((record.start, !node.is(Flags::COPY), cursor.depth()));
            if rank > best.0 {
                best = (rank, cursor.clone());
            }
        }
        let has_checkpoints = is_among_checkpoints && !node.is(Flags::DISTURBED);
        let near = match has_checkpoints {
            true => between_checkpoints(node, offset),
            false => 0..node.node().children().len(),
        };
        for (index, child) in near.filter_map(|index| Some((index, node.child(index)?))) {
            // These two may have descendants outside their own bounds.
            let is_unbounded =
                child.is(Flags::DISTURBED) || child.node().category() == Category::TemplateContent;
            if is_unbounded || child.record().bounds().contains(&offset) {
                pending.extend(cursor.child(index).map(|cursor| (cursor, child, has_checkpoints)));
            }
        }
    }
    best.1
}

/// The children from the last with a checkpoint up to `offset` to the first with one past it.
fn between_checkpoints(parent: ParsedNode<'_>, offset: usize) -> Range<usize> {
    let children = parent.node().children();
    let checkpoints = |index: usize| {
        parent.child(index).into_iter().flat_map(|child| {
            let inner = Checkpoint::after_start_tag(child.record());
            let inner = inner.filter(|_| !child.is(Flags::DISTURBED));
            inner.into_iter().chain(Checkpoint::at_end(child.record())).map(|found| found.offset)
        })
    };
    let near = children.partition_point(parent.parsed().ends_by(offset));
    let first = (0..near).rfind(|&index| checkpoints(index).any(|at| at <= offset));
    let last = (near..children.len()).find(|&index| checkpoints(index).any(|at| at > offset));
    first.unwrap_or(0)..last.map_or(children.len(), |last| last + 1)
}
