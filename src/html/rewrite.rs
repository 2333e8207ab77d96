//! Whole-tree rewrites that carry spans into the next version.

use super::Html;
use crate::tree::{self, Derivations, LimitError, Node};

/// Why [`Html::try_map`] or [`Html::try_prune`] made no new version.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError<E> {
    /// The handler returned this error.
    #[error(transparent)]
    Handler(E),
    /// The tree, or what it would have become, is past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Html {
    /// Rewrites the tree from the leaves up, as [`rewrite_document`](tree::rewrite_document) does.
    ///
    /// It visits every node, but allocates only those that change and their ancestors. A node
    /// returned in place of another takes its span. If `f` panics, this version is untouched.
    ///
    /// ```
    /// use coppice_html::{Html, Node};
    ///
    /// let page = Html::parse("<p>a <b>b</b></p>");
    /// let loud = page.map(|node| node.as_text().map_or(node.clone(), |t| Node::text(t.to_uppercase())));
    /// assert_eq!(loud.to_html(), "<p>A <b>B</b></p>");
    /// ```
    #[must_use]
    pub fn map(&self, f: impl FnMut(&Node) -> Node) -> Html {
        let (root, derivations) = tree::rewrite_document(self.document(), f);
        self.derive(root, derivations)
    }

    /// Puts any number of nodes in each node's place, from the leaves up, as
    /// [`prune_document`](tree::prune_document) does.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>a<font>b</font><!-- c --></p>");
    /// let plain = page.prune(|node| match node.name() {
    ///     Some("font") => node.children().to_vec(),
    ///     _ if node.as_comment().is_some() => vec![],
    ///     _ => vec![node.clone()],
    /// });
    /// assert_eq!(plain.to_html(), "<p>ab</p>");
    /// ```
    #[must_use]
    pub fn prune<I: IntoIterator<Item = Node>>(&self, f: impl FnMut(&Node) -> I) -> Html {
        let (root, derivations) = tree::prune_document(self.document(), f);
        self.derive(root, derivations)
    }

    /// [`Html::map`] with a handler that can fail, and with the limits enforced.
    ///
    /// # Errors
    ///
    /// The handler's first error, or the limit that the tree or the result is past.
    pub fn try_map<E>(&self, f: impl FnMut(&Node) -> Result<Node, E>) -> Result<Html, MapError<E>> {
        self.try_derive(|root| tree::try_rewrite_document(root, f))
    }

    /// [`Html::prune`] with a handler that can fail, and with the limits enforced.
    ///
    /// # Errors
    ///
    /// The handler's first error, or the limit that the tree or the result is past.
    pub fn try_prune<I, E>(&self, f: impl FnMut(&Node) -> Result<I, E>) -> Result<Html, MapError<E>>
    where
        I: IntoIterator<Item = Node>,
    {
        self.try_derive(|root| tree::try_prune_document(root, f))
    }

    fn try_derive<E>(
        &self,
        rewrite: impl FnOnce(&Node) -> Result<(Node, Derivations), E>,
    ) -> Result<Html, MapError<E>> {
        self.document().check_limits()?;
        let (root, derivations) = rewrite(self.document()).map_err(MapError::Handler)?;
        root.check_limits()?;
        Ok(self.derive(root, derivations))
    }
}
