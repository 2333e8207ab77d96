//! The places where a parse can be resumed, and the search for them in a parsed tree.
//!
//! A checkpoint lies just after a tag or a comment. There the elements that were open are exactly
//! the ancestors of that place in the finished tree, nothing before it was read with a look past it,
//! and the rest of the parser's state fits in a [`ParserState`]. All that is left of a checkpoint in
//! the tree comes from the source before it, and all that is right of it from the source after it.
//!
//! The parsers note checkpoints in the [`Flags`] of their records.

use crate::provenance::{Flags, ParsedNode, ParsedSource, ParserState, Record};
use crate::tree::Node;

/// A checkpoint's place in the source, and the parser's state there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Checkpoint {
    pub(super) offset: usize,
    pub(super) state: ParserState,
}

impl Checkpoint {
    pub(super) fn after_start_tag(record: Record) -> Option<Checkpoint> {
        let (len, state) = record.flags.after_start_tag()?;
        Some(Checkpoint { offset: record.start as usize + len, state })
    }

    pub(super) fn at_end(record: Record) -> Option<Checkpoint> {
        Some(Checkpoint { offset: record.end as usize, state: record.flags.at_end()? })
    }
}

/// A container on the way down to a [`TreePosition`].
#[derive(Clone, Copy)]
pub(super) struct Ancestor<'a> {
    pub(super) container: ParsedNode<'a>,
    /// How many of its children lie wholly before the position.
    pub(super) index: usize,
}

/// A place before, between or after the children of a parsed container.
///
/// The two ends of the root count as checkpoints, though they hold no state.
#[derive(Clone)]
pub(super) struct TreePosition<'a> {
    /// From the root down. Never empty.
    pub(super) ancestors: Vec<Ancestor<'a>>,
    /// The checkpoint that a search stopped at; `None` at either end of the root.
    pub(super) checkpoint: Option<Checkpoint>,
    /// Whether this is the end of the root.
    pub(super) is_last: bool,
}

impl<'a> TreePosition<'a> {
    /// A position close to `offset`. Spans need not come in order, so a search from it may have a
    /// way to go, but checkpoints always do.
    pub(super) fn near(parsed: &'a ParsedSource, offset: usize) -> TreePosition<'a> {
        let mut ancestors = Vec::with_capacity(24);
        let ends_by = parsed.ends_by(offset);
        let mut next = Some(parsed.root_node());
        while let Some(container) = next {
            let index = container.node().children().partition_point(&ends_by);
            ancestors.push(Ancestor { container, index });
            next = container.child(index).filter(|&child| {
                has_checkpoints(container, child) && (child.record().start as usize) < offset
            });
        }
        TreePosition { ancestors, checkpoint: None, is_last: false }
    }

    /// The nearest checkpoint here or before whose offset is at most `offset`.
    pub(super) fn back_to_checkpoint(mut self, offset: usize) -> TreePosition<'a> {
        while !self.stops_at(|checkpoint| checkpoint.offset <= offset) {
            if let Some(child) = self.previous_child() {
                self.parent_mut().index -= 1;
                self.enter(child, child.node().children().len());
            } else if self.ancestors.len() > 1 {
                self.ancestors.pop();
            } else {
                break;
            }
        }
        self
    }

    /// The nearest checkpoint here or after whose offset is at least `offset`.
    pub(super) fn on_to_checkpoint(mut self, offset: usize) -> TreePosition<'a> {
        while !self.is_last && !self.stops_at(|checkpoint| checkpoint.offset >= offset) {
            match self.parent().container.child(self.parent().index) {
                Some(child) if self.enter(child, 0) => continue,
                Some(_) => {}
                None if self.ancestors.len() > 1 => drop(self.ancestors.pop()),
                None => {
                    self.is_last = true;
                    break;
                }
            }
            self.parent_mut().index += 1;
        }
        self
    }

    /// The last checkpoint before the ancestor at `depth`. For the root, that is the source's start.
    pub(super) fn before_ancestor(mut self, depth: usize) -> TreePosition<'a> {
        self.ancestors.truncate(depth.max(1));
        if depth == 0 {
            self.parent_mut().index = 0;
        }
        self.back_to_checkpoint(usize::MAX)
    }

    pub(super) fn parsed(&self) -> &'a ParsedSource {
        self.parent().container.parsed()
    }

    /// The offset of the checkpoint.
    pub(super) fn offset(&self) -> usize {
        let end = if self.is_last { self.parsed().source().len() } else { 0 };
        self.checkpoint.map_or(end, |checkpoint| checkpoint.offset)
    }

    /// Every node that starts between this position and the later position `end`. Children come
    /// before their parent.
    pub(super) fn nodes_until(&self, end: &TreePosition<'a>) -> Vec<ParsedNode<'a>> {
        let mut open = self.ancestors.clone();
        // How many of `open` started before this position.
        let mut inherited = open.len();
        let mut nodes = Vec::new();
        let Ancestor { container: end_parent, index: end_index } = *end.parent();
        while let Some(&Ancestor { container, index }) = open.last()
            && !(Node::ptr_eq(container.node(), end_parent.node()) && index == end_index)
        {
            if let Some(child) = container.child(index) {
                open.push(Ancestor { container: child, index: 0 });
                continue;
            }
            open.pop();
            nodes.extend((open.len() >= inherited).then_some(container));
            inherited = inherited.min(open.len());
            if let Some(parent) = open.last_mut() {
                parent.index += 1;
            }
        }
        nodes.extend(open[inherited..].iter().rev().map(|ancestor| ancestor.container));
        nodes
    }

    /// Whether there is a checkpoint here that passes `test`. If so, it is kept.
    fn stops_at(&mut self, test: impl Fn(Checkpoint) -> bool) -> bool {
        let parent = self.parent().container;
        let here = match self.previous_child() {
            Some(child) if child.node().is_text() => None,
            Some(child) => Checkpoint::at_end(child.record()),
            None => Checkpoint::after_start_tag(parent.record()),
        };
        self.checkpoint = here.filter(|&here| !parent.is(Flags::DISTURBED) && test(here));
        self.checkpoint.is_some()
    }

    /// Moves into `child`, before its child at `index`, unless there can be no checkpoint in it.
    fn enter(&mut self, child: ParsedNode<'a>, index: usize) -> bool {
        let enters = has_checkpoints(self.parent().container, child);
        self.ancestors.extend(enters.then_some(Ancestor { container: child, index }));
        enters
    }

    fn previous_child(&self) -> Option<ParsedNode<'a>> {
        self.parent().container.child(self.parent().index.checked_sub(1)?)
    }

    fn parent(&self) -> &Ancestor<'a> {
        &self.ancestors[self.ancestors.len() - 1]
    }

    fn parent_mut(&mut self) -> &mut Ancestor<'a> {
        let last = self.ancestors.len() - 1;
        &mut self.ancestors[last]
    }
}

/// Whether there can be checkpoints inside `child`.
fn has_checkpoints(parent: ParsedNode<'_>, child: ParsedNode<'_>) -> bool {
    child.node().is_element() && !child.is(Flags::DISTURBED) && !parent.is(Flags::DISTURBED)
}
