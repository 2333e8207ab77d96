//! Places between the nodes of a reading, and the search among them for seams.

use crate::provenance::{Reading, Record, Seam};
use crate::tree::Node;

/// A container on the way down to a gap.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub(super) node: &'a Node,
    pub(super) record: Record,
    /// How many of its children lie wholly before the gap.
    pub(super) index: usize,
}

/// A place before, between or after the children of a container.
///
/// The two ends of the root count as seams, though they hold no state.
#[derive(Clone)]
pub(super) struct Gap<'a> {
    pub(super) reading: &'a Reading,
    /// From the root down. Never empty.
    pub(super) levels: Vec<Level<'a>>,
    /// The seam that a search stopped at; `None` at either end of the root.
    pub(super) seam: Option<Seam>,
    pub(super) is_last: bool,
}

impl<'a> Gap<'a> {
    /// A gap close to `offset`. Spans need not come in order, so a search from it may have a way to
    /// go, but seams always do.
    pub(super) fn near(reading: &'a Reading, offset: usize) -> Gap<'a> {
        let mut gap = Gap { reading, levels: Vec::with_capacity(24), seam: None, is_last: false };
        let ends_by = reading.ends_by(offset);
        let mut next = Some((reading.root(), gap.record(reading.root())));
        while let Some((node, record)) = next {
            let children = node.children();
            let index = children.partition_point(|child| ends_by(child.address()));
            gap.levels.push(Level { node, record, index });
            let child =
                children.get(index).filter(|child| child.is_element() && !record.is_seamless());
            next = child.map(|child| (child, gap.record(child)));
            next =
                next.filter(|(_, found)| !found.is_seamless() && (found.start as usize) < offset);
        }
        gap
    }

    /// The nearest seam at this gap or before it whose offset is at most `offset`.
    pub(super) fn back_to_seam(mut self, offset: usize) -> Gap<'a> {
        while !self.stops_at(|seam| seam.offset <= offset) {
            let Level { node, index, .. } = *self.last();
            let Some(child) = index.checked_sub(1).and_then(|index| node.children().get(index))
            else {
                if self.levels.len() == 1 {
                    break;
                }
                self.levels.pop();
                continue;
            };
            self.last_mut().index -= 1;
            self.enter(child, child.children().len());
        }
        self
    }

    /// The nearest seam at this gap or after it whose offset is at least `offset`.
    pub(super) fn on_to_seam(mut self, offset: usize) -> Gap<'a> {
        while !self.stops_at(|seam| seam.offset >= offset) {
            match self.next_child() {
                Some(child) if self.enter(child, 0) => continue,
                Some(_) => {}
                None if self.levels.len() > 1 => drop(self.levels.pop()),
                None => {
                    self.is_last = true;
                    break;
                }
            }
            self.last_mut().index += 1;
        }
        self
    }

    /// The last seam before the ancestor at `depth`. For the root, that is the start of the source.
    pub(super) fn before_ancestor(mut self, depth: usize) -> Gap<'a> {
        self.levels.truncate(depth.max(1));
        if depth == 0 {
            self.last_mut().index = 0;
        }
        self.back_to_seam(usize::MAX)
    }

    /// The offset of the seam.
    pub(super) fn offset(&self) -> usize {
        self.seam
            .map_or(if self.is_last { self.reading.source().len() } else { 0 }, |seam| seam.offset)
    }

    /// Every node that lies wholly between this gap and the later gap `end`, children first.
    pub(super) fn nodes_until(&self, end: &Gap<'a>) -> Vec<&'a Node> {
        let mut levels: Vec<_> =
            self.levels.iter().map(|level| (level.node, level.index)).collect();
        let mut inherited = levels.len();
        let mut nodes = Vec::new();
        while let Some(&(node, index)) = levels.last()
            && !(Node::ptr_eq(node, end.last().node) && index == end.last().index)
        {
            if let Some(child) = node.children().get(index) {
                levels.push((child, 0));
                continue;
            }
            levels.pop();
            nodes.extend((levels.len() >= inherited).then_some(node));
            inherited = inherited.min(levels.len());
            if let Some((_, index)) = levels.last_mut() {
                *index += 1;
            }
        }
        nodes
    }

    pub(super) fn record(&self, node: &Node) -> Record {
        self.reading.record(node.address()).unwrap_or_default()
    }

    /// Whether there is a seam here that passes `test`. If so, it is kept.
    fn stops_at(&mut self, test: impl Fn(Seam) -> bool) -> bool {
        let Level { node, record, index } = *self.last();
        let seam = match index.checked_sub(1).and_then(|index| node.children().get(index)) {
            Some(child) if child.is_text() => None,
            Some(child) => self.record(child).closing_seam(),
            None => record.opening_seam(),
        };
        self.seam = seam.filter(|&seam| !record.is_seamless() && test(seam));
        self.seam.is_some()
    }

    /// Moves to gap `index` of the next child, unless there can be no seam in it.
    fn enter(&mut self, child: &'a Node, index: usize) -> bool {
        if !child.is_element() || self.last().record.is_seamless() {
            return false;
        }
        let record = self.record(child);
        self.levels.extend((!record.is_seamless()).then_some(Level { node: child, record, index }));
        !record.is_seamless()
    }

    fn next_child(&self) -> Option<&'a Node> {
        self.last().node.children().get(self.last().index)
    }

    fn last(&self) -> &Level<'a> {
        &self.levels[self.levels.len() - 1]
    }

    fn last_mut(&mut self) -> &mut Level<'a> {
        let last = self.levels.len() - 1;
        &mut self.levels[last]
    }
}
