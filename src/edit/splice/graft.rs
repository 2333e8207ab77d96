//! Putting a window's tree in place of what lay between two seams.
//!
//! The elements that were open at the first seam get back their earlier children, and those open at
//! the second take over the later children of their old counterparts. Any node that comes out equal
//! to the one it replaces is that node. The others own their strings, so the window is not kept.

use super::TextEdit;
use super::gap::{Gap, Level};
use super::twins::Twins;
use crate::provenance::{Identity, Reading, Record, Window};
use crate::tree::{Address, Edge, Node, Splicer, Traverse};

/// A node of the window's tree whose children are being grafted.
struct Frame<'a> {
    /// The old node that it continues, if it was open at the first seam.
    left: Option<Level<'a>>,
    /// The old node that continues it, if it is open at the second. The index is that of the first
    /// child after the window.
    right: Option<Level<'a>>,
    /// Where its children begin in the row of grafted nodes.
    first_child: usize,
    child_count: usize,
}

struct Graft<'a> {
    old: &'a Reading,
    /// What becomes of each address that is affected.
    changes: Vec<(Address, Option<(Record, Identity)>)>,
}

pub(super) fn graft<'a>(
    grown: &Node,
    records: &[Record],
    window: &Window<'_>,
    (from, to): (&Gap<'a>, &Gap<'a>),
    edit: &TextEdit<'_>,
) -> Reading {
    let mut twins = Twins::new(from.nodes_until(to), |node| from.record(node), edit);
    let mut graft = Graft { old: from.reading, changes: Vec::with_capacity(2 * records.len()) };
    let mut records = records.iter().copied();
    let mut frames: Vec<Frame<'a>> = Vec::with_capacity(from.levels.len() + 4);
    let mut row: Vec<Node> = Vec::new();
    for edge in Traverse::uncapped(grown) {
        let node = match edge {
            Edge::Open(node) => {
                frames.push(open(node, &frames, row.len(), from, to));
                continue;
            }
            Edge::Close(node) => node,
        };
        let (Some(frame), Some(own)) = (frames.pop(), records.next()) else { break };
        let mut record = frame.left.map_or_else(
            || window.locate(own),
            |left| left.record.ending_as(window.locate_end(own)),
        );
        if let Some(Level { record: old, .. }) = frame.right {
            let [content_end, end] =
                [old.content_end, old.end].map(|at| edit.shift(at as usize) as u32);
            // Only the root can be seamless here, and then the window has run to the end.
            record = record.ending_as(Record {
                content_end,
                end,
                flags: old.flags & !Record::SEAMLESS | own.flags & Record::SEAMLESS,
                ..old
            });
        }

        // An old node that was open at both seams is the twin of the node on the left.
        let left_at_this_depth = from.levels.get(frames.len()).map(|level| level.node.address());
        let right = frame
            .right
            .map(|right| right.node)
            .filter(|right| Some(right.address()) != left_at_this_depth);
        let twin = match (frame.left, right) {
            (Some(left), absorbed) => {
                graft.changes.extend(absorbed.map(|absorbed| (absorbed.address(), None)));
                Some(left.node)
            }
            (None, Some(right)) => Some(right),
            (None, None) => twins.take(node, record),
        };
        let grafted = rebuild(node, twin, &frame, &mut row);
        graft.replace(twin, &grafted, record);
        row.push(grafted);
    }
    graft.changes.extend(twins.into_rest().map(|gone| (gone.address(), None)));
    let root = row.pop().unwrap_or_else(|| grown.clone());
    graft.old.spliced(edit.range.clone(), edit.text, root, graft.changes)
}

/// The frame for `node`, given those of its ancestors and the length of the row.
fn open<'a>(
    node: &Node,
    ancestors: &[Frame<'a>],
    row_len: usize,
    from: &Gap<'a>,
    to: &Gap<'a>,
) -> Frame<'a> {
    let (on_left, on_right) = ancestors.last().map_or((true, true), |parent| {
        let index = row_len - parent.first_child;
        (
            parent.left.is_some() && index == 0,
            parent.right.is_some() && index + 1 == parent.child_count,
        )
    });
    let depth = ancestors.len();
    let is_above_gap = depth + 1 < to.levels.len();
    let right = to
        .levels
        .get(depth)
        .map(|&level| Level { index: level.index + usize::from(is_above_gap), ..level });
    Frame {
        left: from.levels.get(depth).copied().filter(|_| on_left),
        right: right.filter(|_| on_right),
        first_child: row_len,
        child_count: node.children().len(),
    }
}

/// The final form of `node`, whose grafted children it takes from `row`.
fn rebuild(node: &Node, twin: Option<&Node>, frame: &Frame<'_>, row: &mut Vec<Node>) -> Node {
    if !node.is_container() {
        return twin.filter(|&twin| twin == node).map_or_else(|| node.detached(), Node::clone);
    }
    let same_tag = |twin: &&Node| {
        (twin.name(), twin.space()) == (node.name(), node.space())
            && twin.attributes().eq(node.attributes())
    };
    let model = twin.filter(|twin| frame.left.is_some() || same_tag(twin));
    if let Some(twin) =
        model.filter(|twin| has_same_children(twin, frame, &row[frame.first_child..]))
    {
        row.truncate(frame.first_child);
        return twin.clone();
    }
    let model = model.map_or_else(|| node.detached(), Node::clone);
    let mut splicer = Splicer::new(&model);
    splicer.remove(0..model.children().len());
    if let Some(left) = frame.left {
        splicer.add_children_of(left.node, 0..left.index);
    }
    splicer.add(row.drain(frame.first_child..));
    if let Some(right) = frame.right {
        splicer.add_children_of(right.node, right.index..right.node.children().len());
    }
    splicer.finish()
}

/// Whether `twin` has just the children that `frame` gives a node with `grafted` in the window.
fn has_same_children(twin: &Node, frame: &Frame<'_>, grafted: &[Node]) -> bool {
    let children = twin.children();
    let start = frame.left.map_or(0, |left| left.index);
    let end = match frame.right {
        Some(right) if Node::ptr_eq(right.node, twin) => right.index,
        Some(right) if right.index < right.node.children().len() => return false,
        _ => children.len(),
    };
    start + grafted.len() == end
        && grafted
            .iter()
            .zip(start..)
            .all(|(new, at)| children.get(at).is_some_and(|old| Node::ptr_eq(old, new)))
}

impl Graft<'_> {
    /// Notes that `new`, which may be `twin` itself, now stands where that did.
    fn replace(&mut self, twin: Option<&Node>, new: &Node, record: Record) {
        let identity =
            twin.and_then(|twin| self.old.identity(twin.address())).unwrap_or_else(Identity::fresh);
        self.changes.push((new.address(), Some((record, identity))));
        self.changes.extend(
            twin.filter(|twin| !Node::ptr_eq(twin, new)).map(|twin| (twin.address(), None)),
        );
    }
}
