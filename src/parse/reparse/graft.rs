//! The last step of a reparse: builds the new tree from the old one and the parse of a [`Window`].
//!
//! After typing in `b` of `<ul><li>a<li>b<li>c</ul>`, the window parses to a `ul` that holds only
//! the items near the edit. That `ul` was open where the window starts, so it gets the old one's
//! earlier children. It is still open where the window ends, so it gets the later ones too.
//!
//! Where a new node equals the [old one that it replaces](super::predecessors), the old one is
//! reused. Other new nodes get copies of their strings, so that the window's text can be freed.

use super::Window;
use super::checkpoint::Ancestor;
use super::parser::WindowParse;
use super::predecessors::Predecessors;
use crate::provenance::{Identity, ParsedSource, Placement, Record};
use crate::tree::{Edge, Node, Splicer, Traverse};

/// A node of the window's tree whose children are being grafted.
struct Frame<'a> {
    /// If it was open at the window's start: the old node whose earlier children it gets.
    left: Option<Ancestor<'a>>,
    /// If it is open at the window's end: the old node whose later children it gets. The index is
    /// that of the first child after the window.
    right: Option<Ancestor<'a>>,
    /// Where its children begin in the stack of grafted nodes.
    first_child: usize,
    child_count: usize,
}

/// The whole parsed source after the splices of `window`, given the `parse` of its text.
pub(super) fn graft(parse: WindowParse, window: &Window<'_, '_>) -> ParsedSource {
    let old = window.old();
    let mut predecessors = Predecessors::new(window);
    let mut placements = Vec::with_capacity(2 * parse.records.len());
    let mut records = parse.records.iter().copied();
    let mut frames: Vec<Frame<'_>> = Vec::with_capacity(window.from.ancestors.len() + 4);
    let mut grafted: Vec<Node> = Vec::new();
    for edge in Traverse::uncapped(&parse.root) {
        let node = match edge {
            Edge::Open(node) => {
                frames.push(Frame::open(node, &frames, grafted.len(), window));
                continue;
            }
            Edge::Close(node) => node,
        };
        let (Some(frame), Some(own)) = (frames.pop(), records.next()) else { break };
        let record = frame.record(own, window);
        let before = match frame.left {
            Some(left) => Some(left.container.node()),
            None => predecessors.take(node, record),
        };
        let new = frame.finish(node, before, &mut grafted);
        let identity = before.and_then(|before| old.identity(before.address()));
        let identity = identity.unwrap_or_else(Identity::fresh);
        placements.push((new.address(), Some(Placement { record, identity })));
        let replaced = before.filter(|before| !Node::ptr_eq(before, &new));
        placements.extend(replaced.map(|replaced| (replaced.address(), None)));
        grafted.push(new);
    }
    placements.extend(predecessors.into_rest().map(|gone| (gone.address(), None)));

    let root = grafted.pop().unwrap_or(parse.root);
    let new = old.spliced(window.splices, root, placements).with_reparsed(window.stretch.clone());
    parse.details.into_iter().fold(new, ParsedSource::with_details)
}

impl<'a> Frame<'a> {
    /// The frame for `node`, given those of its ancestors and how many nodes have been grafted.
    fn open(node: &Node, frames: &[Frame<'a>], grafted: usize, window: &Window<'_, 'a>) -> Self {
        let (on_left, on_right) = frames.last().map_or((true, true), |parent| {
            let index = grafted - parent.first_child;
            (
                parent.left.is_some() && index == 0,
                parent.right.is_some() && index + 1 == parent.child_count,
            )
        });
        let (depth, to) = (frames.len(), &window.to.ancestors);
        // In every ancestor but the innermost, the child at `index` holds the window's end. That
        // child has a frame of its own, so the later children begin after it.
        let past_window = |&right: &Ancestor<'a>| Ancestor {
            index: right.index + usize::from(depth + 1 < to.len()),
            ..right
        };
        Frame {
            left: window.from.ancestors.get(depth).copied().filter(|_| on_left),
            right: to.get(depth).map(past_window).filter(|_| on_right),
            first_child: grafted,
            child_count: node.children().len(),
        }
    }

    /// The node's record in the new source, given its `own` in the window.
    fn record(&self, own: Record, window: &Window<'_, '_>) -> Record {
        let record = match self.left {
            Some(left) => left.container.record().ending_as(window.locate_end(own)),
            None => window.locate(own),
        };
        let Some(old) = self.right.map(|right| right.container.record()) else { return record };
        let [content_end, end] =
            [old.content_end, old.end].map(|at| window.moved(at as usize) as u32);
        // The node ends where the old one did. Whether it is disturbed is taken from the new parse:
        // only the root can be here, and only when the window reaches the end of the source.
        record.ending_as(Record {
            content_end,
            end,
            flags: old.flags.disturbed_as(own.flags),
            ..old
        })
    }

    /// The final form of `node`, which takes the place of `before`. Its children are the last of
    /// `grafted`, which it removes.
    fn finish(&self, node: &Node, before: Option<&Node>, grafted: &mut Vec<Node>) -> Node {
        // `model` gives the name and attributes. An element that was open at the window's start was
        // parsed from a bare stand-in tag, so it takes those of the old element.
        let model = before.filter(|before| self.left.is_some() || before.shallow_eq(node));
        if let Some(same) =
            model.filter(|old| self.keeps_children(old, &grafted[self.first_child..]))
        {
            grafted.truncate(self.first_child);
            return same.clone();
        }
        let model = model.map_or_else(|| node.detached(before), Node::clone);
        if !node.is_container() {
            return model;
        }
        let mut splicer = Splicer::new(&model);
        splicer.remove(0..model.children().len());
        if let Some(left) = self.left {
            splicer.add_children_of(left.container.node(), 0..left.index);
        }
        splicer.add(grafted.drain(self.first_child..));
        if let Some(Ancestor { container, index }) = self.right {
            splicer.add_children_of(container.node(), index..container.node().children().len());
        }
        splicer.finish()
    }

    /// Whether `old` has just the children that this frame gives, with `grafted` in the window.
    fn keeps_children(&self, old: &Node, grafted: &[Node]) -> bool {
        let children = old.children();
        let start = self.left.map_or(0, |left| left.index);
        let end = match self.right.map(|right| (right.container.node(), right.index)) {
            Some((right, index)) if Node::ptr_eq(right, old) => index,
            Some((right, index)) if index < right.children().len() => return false,
            _ => children.len(),
        };
        start + grafted.len() == end
            && children.iter().skip(start).zip(grafted).all(|(old, new)| Node::ptr_eq(old, new))
    }
}
