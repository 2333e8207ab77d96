//! Finding the node at an offset.
//!
//! Siblings end in the order in which they stand, so each level is one binary search. Only where
//! the standard parser rearranged misnested markup are a few neighbours tried as well.

use super::Html;
use crate::provenance::Record;
use crate::standard_parser::marks::Marks;
use crate::tree::{Address, Cursor, Node, Shape};

impl Html {
    /// The innermost node whose span holds the byte at `offset` of the [source](Html::source), or
    /// else the root. `None` past the end, and if there are no spans.
    ///
    /// It searches down one path. Only a node that an edit has moved is looked for by a walk.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>a <b>bold</b></p>");
    /// let caret = page.node_at(9).unwrap();
    /// assert_eq!((caret.node().as_text(), caret.path()), (Some("bold"), [0, 1, 0].into()));
    /// ```
    pub fn node_at(&self, offset: usize) -> Option<Cursor<'_>> {
        let provenance = self.provenance();
        let reading = provenance
            .reading()
            .filter(|reading| self.has_spans() && offset <= reading.source().len())?;
        let is_standard = self.dialect().is_standard();
        let found = Search { offset, is_standard, record: &|node| provenance.record(node) }
            .run(self.document());
        if provenance.is_pristine() {
            return Some(found);
        }
        let parsed = Search { offset, is_standard, record: &|node| reading.record(node.address()) }
            .run(reading.root());
        let wanted: Option<Address> = Some(parsed.node().address());
        if provenance.parsed_origin(found.node()) != wanted
            && provenance.parsed_origin(parsed.node()) == wanted
        {
            return self.cursor(&self.path_of(parsed.node())?);
        }
        Some(found)
    }
}

struct Search<'r> {
    offset: usize,
    is_standard: bool,
    record: &'r dyn Fn(&Node) -> Option<Record>,
}

/// How far a search looks past nodes that say nothing of where they are.
const LOOKAROUND: usize = 64;

impl Search<'_> {
    fn run<'a>(&self, root: &'a Node) -> Cursor<'a> {
        let mut best = (None, Cursor::new(root));
        let mut pending = vec![Cursor::new(root)];
        while let Some(cursor) = pending.pop() {
            let node = cursor.node();
            // The copies of a formatting element start where it does, and yield to it.
            let is_original = !(self.is_standard
                && (self.record)(node).is_some_and(|record| Marks::of(record).has(Marks::COPY)));
            let rank = self.claim(node).map(|start| (start, is_original, cursor.depth()));
            if rank > best.0 {
                best = (rank, cursor.clone());
            }
            pending.extend(self.candidates(node).filter_map(|index| cursor.child(index)));
        }
        best.1
    }

    /// Where `node` starts, if it holds the offset. Of two nodes that do, the later is inside.
    fn claim(&self, node: &Node) -> Option<usize> {
        let record = (self.record)(node)?;
        // Text that the standard parser joined across a gap has no span, but it has these bounds.
        let range = if node.is_text() {
            record.start as usize..record.end as usize
        } else {
            record.range()?
        };
        range.contains(&self.offset).then_some(range.start)
    }

    /// The children of `parent` that may hold the offset, themselves or below.
    fn candidates(&self, parent: &Node) -> impl Iterator<Item = usize> {
        let children = parent.children();
        let (mut low, mut high) = (0, children.len());
        while low < high {
            let middle = low + (high - low) / 2;
            let ends = (middle..high)
                .take(LOOKAROUND)
                .find_map(|at| Some((at, self.reach(&children[at])?)));
            match ends {
                Some((at, end)) if end <= self.offset => low = at + 1,
                _ => high = middle,
            }
        }
        // The first child that ends past the offset is the answer, unless it is out of place.
        let is_in_place = |at: &usize| {
            (self.record)(&children[*at])
                .is_some_and(|record| !self.is_tangled(record) && record.range().is_some())
        };
        let limit = children.len().min(low + LOOKAROUND);
        let end = (low..limit).find(is_in_place).map_or(limit, |at| at + 1);
        // What is foster-parented into a template follows the table part that it interrupts.
        let has_begun = |at: &usize| {
            (self.record)(&children[*at]).is_some_and(|record| record.start as usize <= self.offset)
        };
        let end = end + (end..limit).take_while(has_begun).count();
        // It also ends before that part does, as comments after `</body>` end before the `body`.
        let may_be_outlasted =
            self.is_standard && (parent.has_name("html") || !parent.is_element());
        let start = if may_be_outlasted { low.saturating_sub(LOOKAROUND) } else { low };
        let may_hold =
            move |at: &usize| self.reach(&children[*at]).is_none_or(|end| end > self.offset);
        (start..end).filter(may_hold)
    }

    /// Where `node` and all below it end; `None` if that cannot be told.
    fn reach(&self, mut node: &Node) -> Option<usize> {
        // A template's content has no bounds of its own, and its last child may not end last.
        if node.shape() == Shape::TemplateContent {
            return None;
        }
        let mut end = None;
        for _ in 0..LOOKAROUND {
            let record = (self.record)(node);
            end = end.max(record.map(|record| record.end as usize));
            match node.children().last() {
                Some(last)
                    if record.is_none_or(|record| {
                        self.is_tangled(record) || record.range().is_none()
                    }) =>
                {
                    node = last
                }
                // An empty copy that was cut short has only the original's start tag, which lies
                // further back, so it tells nothing of where its ancestors end.
                None if self.is_standard
                    && record.is_some_and(|record| {
                        Marks::of(record).has(Marks::COPY)
                            && Marks::of(record).has(Marks::CUT_SHORT)
                    }) =>
                {
                    return None;
                }
                _ => break,
            }
        }
        end
    }

    fn is_tangled(&self, record: Record) -> bool {
        self.is_standard && Marks::of(record).has(Marks::COPY | Marks::CUT_SHORT | Marks::DISTURBED)
    }
}
