//! Finding the node at an offset, or the text at a caret.
//!
//! The search itself is in the parsed tree. If the version has been edited since, the node that it
//! finds is then traced to the one that stands for it now.

use super::Html;
use crate::parse::reparse::innermost_at;
use crate::provenance::ParsedSource;
use crate::tree::{AddressMap, Cursor, Node};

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
        let source = self.spanned_source().filter(|own| offset <= own.source().len())?;
        let parsed = innermost_at(source, offset);
        if self.provenance().is_as_parsed() {
            return Some(parsed);
        }
        self.heir_in_place(source, &parsed).or_else(|| self.nearest_heir(&parsed))
    }

    /// The text node that the caret at `offset` of the [source](Html::parsed_source) is in, and the
    /// caret's byte offset in its text. A caret at the end of a text belongs to that text, where
    /// [`Html::node_at`] would give what follows. `None` if the caret touches no text.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>a &amp; b</p>");
    /// let (text, offset) = page.text_at(12).unwrap();
    /// assert_eq!((text.node().as_text(), offset), (Some("a & b"), 5));
    /// ```
    pub fn text_at(&self, offset: usize) -> Option<(Cursor<'_>, usize)> {
        let mut near = offset.checked_sub(1).into_iter().chain([offset]);
        near.find_map(|at| {
            let cursor = self.node_at(at)?;
            self.text_offset(cursor.node(), offset).map(|inner| (cursor, inner))
        })
    }

    /// The node that stands for `parsed`, if it has only moved among its siblings, as have its
    /// ancestors.
    fn heir_in_place(&self, source: &ParsedSource, parsed: &Cursor<'_>) -> Option<Cursor<'_>> {
        let child_for = |old: &Node, parent: &Node, near: usize| {
            let children = parent.children();
            let outward = (0..=children.len().max(near))
                .flat_map(|distance| [Some(near + distance), near.checked_sub(distance)]);
            outward.flatten().find(|&at| {
                let origin = children.get(at).and_then(|new| self.provenance().parsed_origin(new));
                origin == Some(old.address())
            })
        };
        let (mut old, mut heir) = (source.root(), Cursor::new(self.document()));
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
