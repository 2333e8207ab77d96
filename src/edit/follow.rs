//! Finding what became of a node, a caret or a selection in another version.
//!
//! Nodes are found by their identities, and offsets by the ids of the bytes on either side. Both
//! pass through tree edits, typing and saved histories, and work in either direction.

use std::ops::Range;

use crate::Html;
use crate::parse::reparse::{StartTag, innermost_at};
use crate::provenance::{ParsedNode, ParsedSource, Provenance};
use crate::syntax::common_ends;
use crate::tree::{Cursor, Node};

/// Where a caret goes when something is inserted right at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// It stays before what was inserted.
    Before,
    /// It moves past what was inserted, as the caret of whoever is typing does.
    After,
}

impl Html {
    /// Where `node`, which is in the version `earlier`, stands in this one.
    ///
    /// That is the very same node if it is still here, or else the one that edits, rewrites or
    /// typing made of it, or for text, the text that it was joined into. `None` if it is gone: the
    /// answer is never a neighbour. `earlier` may be any related version, even a later one.
    ///
    /// The first few calls on a version may walk the document. After those it is indexed.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path, Place};
    ///
    /// let before = Html::parse("<p>a</p>");
    /// let edit = Edit::add_class("lead").and(Edit::insert_markup(Place::Before, "<hr>"));
    /// let after = before.edit(&Path::from([0]), edit)?;
    /// let paragraph = after.follow(&before, &before.document().children()[0]).unwrap();
    /// assert_eq!(paragraph.path(), Path::from([1]));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn follow(&self, earlier: &Html, node: &Node) -> Option<Cursor<'_>> {
        let (root, provenance) = (self.document(), self.provenance());
        if provenance.identity(node).is_some() {
            return self.cursor(&provenance.path_to(root, node)?);
        }
        let heirs = |identity| {
            let paths = provenance.paths_with(root, identity).into_iter();
            paths.filter_map(|path| self.cursor(&path)).collect::<Vec<_>>()
        };
        let mut found = heirs(earlier.provenance().identity(node)?);
        if found.is_empty() && node.is_text() {
            // Typing or a refresh joined it to another text, which now has its first byte.
            let start = earlier.provenance().record(node)?.start as usize;
            let parsed = provenance.parsed()?;
            let offset = parsed.offset_of(earlier.provenance().parsed()?.byte_id(start)?)?;
            let holder = Some(innermost_at(parsed, offset).node()).filter(|own| own.is_text())?;
            found = heirs(parsed.identity(holder.address())?);
        }
        // A handler's wrapper stands for a node along with the node that it wraps.
        let is_inside = |inner: &Cursor<'_>, outer: &Cursor<'_>| {
            inner.ancestors().any(|above| Node::ptr_eq(above.node(), outer.node()))
        };
        let named = found.iter().filter(|heir| heir.node().same_name(node));
        let innermost = named.reduce(|best, next| if is_inside(next, best) { next } else { best });
        innermost.or(found.first()).cloned()
    }

    /// Where the caret at byte `offset` of `earlier`'s [source](Html::to_source) is in this one's.
    ///
    /// The caret stays with the bytes around it, even when an edit moves them. `None` if those on
    /// both sides are gone, or if there is no such caret. `earlier` may be any related version, so
    /// this carries a caret across undo, redo and jumps too.
    ///
    /// A caret at the end of a text belongs to that text, and stays before anything inserted there.
    /// One at the start of a text stays with it if markup is put before it. To choose a side, call
    /// [`Html::follow_offset_with`].
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path, Place};
    ///
    /// let page = Html::parse("<p>one</p><p>two</p>");
    /// let moved = page.edit(&Path::from([1]), Edit::move_to(Place::Before, Path::from([0])))?;
    /// assert_eq!(moved.to_source().unwrap(), "<p>two</p><p>one</p>");
    /// assert_eq!(moved.follow_offset(&page, "<p>one</p><p>tw".len()), Some("<p>tw".len()));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn follow_offset(&self, earlier: &Html, offset: usize) -> Option<usize> {
        Versions::of(earlier, self)?.follow(offset, None)
    }

    /// [`Html::follow_offset`], with the side that the caret takes if something is inserted at it.
    ///
    /// ```
    /// use coppice_html::{Html, source::Side};
    ///
    /// let page = Html::parse("<p>ac</p>");
    /// let typed = page.splice_source(4..4, "b")?;
    /// assert_eq!(typed.follow_offset_with(&page, 4, Side::Before), Some(4));
    /// assert_eq!(typed.follow_offset_with(&page, 4, Side::After), Some(5));
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    pub fn follow_offset_with(&self, earlier: &Html, offset: usize, side: Side) -> Option<usize> {
        Versions::of(earlier, self)?.follow(offset, Some(side))
    }

    /// [`Html::follow_offset`] for a selection, which does not take in what is inserted at its ends.
    /// `None` if either end is gone, or a move has put them in the other order.
    pub fn follow_range(&self, earlier: &Html, range: Range<usize>) -> Option<Range<usize>> {
        let versions = Versions::of(earlier, self)?;
        if range.start == range.end {
            return versions.follow(range.start, None).map(|caret| caret..caret);
        }
        let start = versions.follow(range.start, Some(Side::After))?;
        let end = versions.follow(range.end, Some(Side::Before))?;
        (range.start < range.end && start <= end).then_some(start..end)
    }
}

/// Two versions, each as the parse of its own source.
struct Versions {
    old: Provenance,
    new: Provenance,
    /// Whether either has text that only write-back spells. Such text can have other ids in each.
    has_unwritten_text: bool,
}

impl Versions {
    fn of(earlier: &Html, later: &Html) -> Option<Versions> {
        let is_written =
            |own: &Html| own.patchable_source().is_some() && own.provenance().is_as_parsed();
        Some(Versions {
            old: earlier.refreshed().ok()?.provenance,
            new: later.refreshed().ok()?.provenance,
            has_unwritten_text: !is_written(earlier) || !is_written(later),
        })
    }

    fn follow(&self, offset: usize, side: Option<Side>) -> Option<usize> {
        let (old, new) = self.old.parsed().zip(self.new.parsed())?;
        if !old.source().is_char_boundary(offset) {
            return None;
        }
        let moved = |from: &ParsedSource, to: &ParsedSource, at| to.offset_of(from.byte_id(at)?);
        // A history parses an old version afresh, and gives its root the identity that it had.
        let is_related =
            old.is_related_to(new) || old.root_node().identity() == new.root_node().identity();
        // Where the caret is if it stays with the byte before it, and if with the byte after.
        let left = match offset.checked_sub(1) {
            Some(before) => moved(old, new, before).map(|at| at + 1),
            None => is_related.then_some(0),
        };
        let is_last = is_related && offset == old.source().len();
        let right = if is_last { Some(new.source().len()) } else { moved(old, new, offset) };

        let is_text = |at: usize| innermost_at(old, at).node().is_text();
        let ends_text = || offset.checked_sub(1).is_some_and(is_text);
        let found = match (left, right) {
            (Some(left), Some(right)) if left != right => {
                let is_new = |at| moved(new, old, at).is_none();
                let is_insertion = left < right && is_new(left) && is_new(right - 1);
                let is_markup =
                    || new.source().slice(new.source().floor_boundary(right - 1)..right) == ">";
                let goes_right = match side {
                    Some(side) if is_insertion => side == Side::After,
                    None if is_insertion => !ends_text() && is_text(offset) && is_markup(),
                    // A move has parted the two bytes.
                    _ => !ends_text() && (is_text(offset) || side == Some(Side::After)),
                };
                Some(if goes_right { right } else { left })
            }
            (None, None) if self.has_unwritten_text => self.follow_in_node(old, new, offset),
            _ => left.or(right),
        };
        found.filter(|&offset| new.source().is_char_boundary(offset))
    }

    /// Follows the node that the caret is in, and finds the caret in that node's own markup if all
    /// before it or all after it is as it was.
    fn follow_in_node(
        &self,
        old: &ParsedSource,
        new: &ParsedSource,
        offset: usize,
    ) -> Option<usize> {
        let follow = |at: usize| {
            let was = old.find(innermost_at(old, at).node())?;
            let paths = self.new.paths_with(new.root(), was.identity());
            let mut heirs = paths.iter().filter_map(|path| new.find(new.root().get(path)?));
            let now = heirs.find(|heir| heir.node().same_name(was.node()))?;
            own_markup(was).into_iter().zip(own_markup(now)).find_map(|ranges| {
                let (from, to) =
                    Option::zip(ranges.0, ranges.1).filter(|(from, _)| from.contains(&at))?;
                let (head, tail) = common_ends(&was.source(from.clone()), &now.source(to.clone()));
                let from_start =
                    (offset - from.start <= head).then(|| to.start + (offset - from.start));
                from_start.or((from.end - offset <= tail).then(|| to.end - (from.end - offset)))
            })
        };
        offset.checked_sub(1).and_then(follow).or_else(|| follow(offset))
    }
}

/// An element's start tag and end tag, or all of a leaf.
fn own_markup(node: ParsedNode<'_>) -> [Option<Range<usize>>; 2] {
    match node.node().is_container() {
        true => [StartTag::of(node).range, node.record().end_tag()],
        false => [Some(node.record().bounds()), None],
    }
}
