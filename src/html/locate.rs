//! Finding the node at an offset.
//!
//! The standard parser rearranges misnested markup, so siblings need not stand in the order of
//! their spans. But nothing crosses a [seam](crate::provenance::Seam), so at each level only the
//! children between the two seams around the offset are looked at.

use std::ops::Range;

use super::Html;
use crate::provenance::{Reading, Record};
use crate::standard_parser::marks::Marks;
use crate::tree::{AddressMap, Cursor, Node, Shape};

impl Html {
    /// The innermost node whose span holds the byte at `offset` of the [source](Html::parsed_source), or
    /// else the root. `None` past the end, and if there are no spans.
    ///
    /// It costs a binary search at each level. Inside misnested markup, a `template` or a `select`,
    /// and in a version loaded from a history, it looks at each sibling instead. If an edit has
    /// moved or removed the node, it walks the document.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>a <b>bold</b></p>");
    /// let caret = page.node_at(9).unwrap();
    /// assert_eq!((caret.node().as_text(), caret.path()), (Some("bold"), [0, 1, 0].into()));
    /// ```
    pub fn node_at(&self, offset: usize) -> Option<Cursor<'_>> {
        let reading = self.spanned_reading().filter(|reading| offset <= reading.source().len())?;
        let parsed = innermost(reading, offset);
        if self.provenance().is_pristine() {
            return Some(parsed);
        }
        self.heir_in_place(reading, &parsed).or_else(|| self.nearest_heir(&parsed))
    }

    /// The node that stands for `parsed`, if it has only moved among its siblings, as have its
    /// ancestors.
    fn heir_in_place(&self, reading: &Reading, parsed: &Cursor<'_>) -> Option<Cursor<'_>> {
        let child_for = |old: &Node, parent: &Node, near: usize| {
            let children = parent.children();
            let outward = (0..=children.len().max(near))
                .flat_map(|distance| [Some(near + distance), near.checked_sub(distance)]);
            outward.flatten().find(|&at| {
                let origin = children.get(at).and_then(|new| self.provenance().parsed_origin(new));
                origin == Some(old.address())
            })
        };
        let (mut old, mut heir) = (reading.root(), Cursor::new(self.document()));
        for &index in parsed.path().indexes() {
            old = old.children().get(index)?;
            heir = heir.child(child_for(old, heir.node(), index)?)?;
        }
        // A handler's wrapper has the span of the node in it.
        while !Node::ptr_eq(heir.node(), old)
            && let Some(inner) = child_for(old, heir.node(), 0)
        {
            heir = heir.child(inner)?;
        }
        Some(heir)
    }

    /// The node that stands for `parsed`, or else for the nearest of its ancestors that is left.
    fn nearest_heir(&self, parsed: &Cursor<'_>) -> Option<Cursor<'_>> {
        let depths: AddressMap<usize> = parsed
            .ancestors()
            .chain([parsed.clone()])
            .map(|old| (old.node().address(), old.depth()))
            .collect();
        let heirs = self
            .walk()
            .filter_map(|node| Some((node, *depths.get(&self.provenance().parsed_origin(node)?)?)));
        let heir = heirs.max_by_key(|&(_, depth)| depth).map_or(self.document(), |(node, _)| node);
        self.cursor(&self.path_of(heir)?)
    }
}

/// Of the parsed nodes that hold `offset`, the one that starts last.
fn innermost(reading: &Reading, offset: usize) -> Cursor<'_> {
    let root = Cursor::new(reading.root());
    let mut best = (None, root.clone());
    let mut pending = vec![(root, record_of(reading, reading.root()), true)];
    while let Some((cursor, record, is_among_seams)) = pending.pop() {
        let node = cursor.node();
        // Text that the standard parser joined across a gap has no span, but it has its bounds.
        if bounds(record).contains(&offset) && (node.is_text() || record.range().is_some()) {
            // The copies of a formatting element start where it does, and yield to it.
            let rank = Some((record.start, !Marks::of(record).has(Marks::COPY), cursor.depth()));
            if rank > best.0 {
                best = (rank, cursor.clone());
            }
        }
        let (children, has_seams) = (node.children(), is_among_seams && !record.is_seamless());
        let near = if has_seams { between_seams(reading, node, offset) } else { 0..children.len() };
        for index in near {
            let own = record_of(reading, &children[index]);
            // These two may have descendants outside their own bounds.
            let is_unbounded =
                own.is_seamless() || children[index].shape() == Shape::TemplateContent;
            if is_unbounded || bounds(own).contains(&offset) {
                pending.extend(cursor.child(index).map(|child| (child, own, has_seams)));
            }
        }
    }
    best.1
}

/// The children of `parent` from the last with a seam up to `offset` to the first with one past it.
fn between_seams(reading: &Reading, parent: &Node, offset: usize) -> Range<usize> {
    let children = parent.children();
    let seams = |index: usize| {
        let record = record_of(reading, &children[index]);
        let opening = record.opening_seam().filter(|_| !record.is_seamless());
        opening.into_iter().chain(record.closing_seam())
    };
    let ends_by = reading.ends_by(offset);
    let near = children.partition_point(|child| ends_by(child.address()));
    let first = (0..near).rfind(|&index| seams(index).any(|seam| seam.offset <= offset));
    let last = (near..children.len()).find(|&index| seams(index).any(|seam| seam.offset > offset));
    first.unwrap_or(0)..last.map_or(children.len(), |last| last + 1)
}

fn record_of(reading: &Reading, node: &Node) -> Record {
    reading.record(node.address()).unwrap_or_default()
}

fn bounds(record: Record) -> Range<usize> {
    record.start as usize..record.end as usize
}
