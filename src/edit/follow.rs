//! Finding what became of a node.

use crate::Html;
use crate::provenance::Piece;
use crate::tree::{Cursor, Node};

impl Html {
    /// Where `node`, which is in the version `earlier`, stands in this one.
    ///
    /// That is the very same node if it is still here, or else the one that edits, rewrites or
    /// splices made of it, or for parsed text, the text that it was joined into. `None` if it is
    /// gone. It may walk the document.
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
        let provenance = self.provenance();
        if provenance.origin(node).is_some() {
            return self.cursor(&self.path_of(node)?);
        }
        let identity = earlier.provenance().identity(node)?;
        let is_heir = |other: &Node| provenance.identity(other) == Some(identity);
        let parsed = earlier.provenance().origin(node).and_then(|origin| {
            origin.parsed().or(origin.pieces().iter().find_map(|piece| piece.origin))
        });
        let holds_piece = |other: &Node| {
            let is_it = |piece: &Piece| parsed.is_some() && piece.origin == parsed;
            other.is_text()
                && provenance.origin(other).is_some_and(|origin| origin.pieces().iter().any(is_it))
        };
        // A wrapper can stand for a node along with the node that it wraps, so the name decides.
        let find = |wanted: &dyn Fn(&Node) -> bool| self.document().find_path(wanted, |_| true);
        let path = find(&|other| other.same_name(node) && (is_heir(other) || holds_piece(other)))
            .or_else(|| find(&is_heir))?;
        self.cursor(&path)
    }
}
