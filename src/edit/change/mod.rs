//! Edits: checked changes at chosen places, at a cost that follows the change.

mod admit;
mod attributes;
mod children;
mod conflicts;
mod edit;
mod error;
mod exposure;
mod markup;
mod order;
mod perform;
mod plan;
mod tokens;

pub use edit::{Edit, Place};
pub use error::EditError;
use plan::Plan;

use crate::Html;
use crate::select::{Select, ToSelector};
use crate::tree::{Cursor, Node, Path};

impl Html {
    /// Puts `node` in place of the node at `path`. Short for [`Html::edit`] with [`Edit::replace`].
    ///
    /// ```
    /// use coppice_html::{Html, Node, Path};
    ///
    /// let page = Html::parse("<p>old</p><hr>");
    /// let edited = page.replace(&Path::from([0, 0]), "1 < 2")?;
    /// assert_eq!(edited.to_html(), "<p>1 &lt; 2</p><hr>");
    /// assert!(Node::ptr_eq(&edited.document().children()[1], &page.document().children()[1]));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`].
    pub fn replace(&self, path: &Path, node: impl Into<Node>) -> Result<Html, EditError> {
        self.edit(path, Edit::replace(node))
    }

    /// Makes one edit at `path`.
    ///
    /// It copies that node's ancestors and shares the rest. Time and memory follow the node's depth
    /// and the nodes added or removed, however large the document or wide a parent is.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path, Place};
    ///
    /// let page = Html::parse("<ul><li>b</li></ul>");
    /// let longer = page.edit(&Path::from([0]), Edit::insert_markup(Place::Start, "<li>a</li>"))?;
    /// assert_eq!(longer.to_html(), "<ul><li>a</li><li>b</li></ul>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no node at `path`, the edit does not apply to that node, or the result could
    /// not be written or is past a limit.
    pub fn edit(&self, path: &Path, edit: impl Into<Edit>) -> Result<Html, EditError> {
        let mut plan = Plan::new(self);
        plan.add(path, edit.into())?;
        plan.perform(None)
    }

    /// Makes many edits at once, or none of them. Every path is one of this version, so no edit
    /// shifts the target of another.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path};
    ///
    /// let page = Html::parse("<hr><p>a</p>");
    /// let edits = [(Path::from([0]), Edit::remove()), (Path::from([1]), Edit::set_text("b"))];
    /// assert_eq!(page.edit_all(edits)?.to_html(), "<p>b</p>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`], and [`EditError::Conflict`] if one edit would undo or discard another.
    pub fn edit_all(
        &self,
        edits: impl IntoIterator<Item = (Path, Edit)>,
    ) -> Result<Html, EditError> {
        let mut plan = Plan::new(self);
        edits.into_iter().try_for_each(|(path, edit)| plan.add(&path, edit))?;
        plan.perform(None)
    }

    /// Edits every element that `selector` matches. `f` returns an [`Edit`], a node to put in the
    /// element's place, or an `Option<Edit>` to skip some.
    ///
    /// `f` gets the matched node, which has no parent. To decide by ancestors, or to fail, use
    /// [`Html::select`] and pass the paths to [`Html::edit_all`].
    ///
    /// The matches are those in this version. `f` gets them in document order, except that a match
    /// inside another comes first, and the outer one is then handed over with it rewritten. If its
    /// child was unwrapped, the text among its children is not joined until `f` has returned, so
    /// unwrapping costs the same however deeply the matches nest.
    /// Subtrees that lack the names which the selector needs are not visited.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse(r#"<img src="a.png"><script src="/track.js"></script>"#);
    /// let page = page
    ///     .rewrite("img:not([loading])", |image| image.with_attribute("loading", "lazy"))?
    ///     .rewrite("script[src*=track]", |_| Edit::remove())?;
    /// assert_eq!(page.to_html(), r#"<img src="a.png" loading="lazy">"#);
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`], if the selector is not valid, and if `f` returns a move.
    pub fn rewrite<E: Into<Edit>>(
        &self,
        selector: &(impl ToSelector + ?Sized),
        mut f: impl FnMut(&Node) -> E,
    ) -> Result<Html, EditError> {
        self.document().check_size()?;
        let mut plan = Plan::new(self);
        plan.add_matches(Select::new(selector.to_selector()?, Cursor::new(self.document())));
        plan.perform(Some(&mut |node| f(node).into()))
    }
}
