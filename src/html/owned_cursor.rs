//! A cursor that owns its version, for callers who cannot hold a borrow, such as language bindings.

use std::fmt;
use std::iter::successors;
use std::sync::{Arc, OnceLock};

use super::Html;
use crate::select::{Select, Selector, SelectorError, ToSelector};
use crate::tree::{Cursor, Node, Path};

/// One occurrence of a node in a version, which it keeps alive. It is a [`Cursor`] with no lifetime.
///
/// Cloning one and moving it a step are cheap at any depth. Cursors are equal when they are at the
/// same place under the same root.
///
/// ```
/// use coppice_html::{Html, OwnedCursor, Path};
///
/// let list = OwnedCursor::new(Html::parse("<ul><li>one<li>two</ul>")).child(0).unwrap();
/// let items = list.select(":scope > li")?;
///
/// assert_eq!(items[1].node().to_text(), "two");
/// assert_eq!(items[1].path(), Path::from([0, 1]));
/// assert_eq!(items[1].previous_sibling().as_ref(), Some(&items[0]));
/// assert_eq!(items[1].parent(), Some(list));
/// # Ok::<(), coppice_html::select::SelectorError>(())
/// ```
#[derive(Clone)]
pub struct OwnedCursor {
    html: Html,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Known(Arc<Rung>),
    /// That of a match which was found before the tree was built, by its number.
    Found(Arc<Search>, usize),
}

/// The matches of a selector. Their places are found, for all at once, when the first is asked for.
struct Search {
    selector: Selector,
    nodes: Vec<Node>,
    places: OnceLock<Vec<Arc<Rung>>>,
}

/// A node with its place in its parent. The steps above it are shared between cursors.
struct Rung {
    node: Node,
    index: usize,
    depth: usize,
    parent: Option<Arc<Rung>>,
}

impl OwnedCursor {
    /// A cursor at the root of `html`.
    pub fn new(html: Html) -> OwnedCursor {
        let root = Rung { node: html.document().clone(), index: 0, depth: 0, parent: None };
        OwnedCursor { html, place: Place::Known(Arc::new(root)) }
    }

    /// The version that this is a cursor in.
    pub fn html(&self) -> &Html {
        &self.html
    }

    /// The node here.
    pub fn node(&self) -> &Node {
        match &self.place {
            Place::Known(step) => &step.node,
            Place::Found(search, number) => &search.nodes[*number],
        }
    }

    fn step(&self) -> &Arc<Rung> {
        let (search, number) = match &self.place {
            Place::Known(step) => return step,
            Place::Found(search, number) => (search, *number),
        };
        &search.places.get_or_init(|| {
            let root = OwnedCursor::new(self.html.clone());
            let matches = root.own_matches(Select::new(search.selector.clone(), root.as_cursor()));
            matches.map(|found| found.step().clone()).collect()
        })[number]
    }

    /// How many siblings of any category come before this node; 0 at the root.
    pub fn index(&self) -> usize {
        self.step().index
    }

    /// How many ancestors this node has; 0 at the root.
    pub fn depth(&self) -> usize {
        self.step().depth
    }

    /// The path from the root to here, in time proportional to the depth.
    pub fn path(&self) -> Path {
        let upward = successors(Some(self.step()), |step| step.parent.as_ref());
        let mut indexes: Vec<usize> = upward.take(self.depth()).map(|step| step.index).collect();
        indexes.reverse();
        indexes.into()
    }

    /// The borrowed cursor at the same place, in time proportional to the depth.
    pub fn as_cursor(&self) -> Cursor<'_> {
        self.html.cursor(&self.path()).expect("a cursor's path is one of its version")
    }

    /// The parent; `None` at the root.
    pub fn parent(&self) -> Option<OwnedCursor> {
        Some(OwnedCursor {
            html: self.html.clone(),
            place: Place::Known(self.step().parent.clone()?),
        })
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = OwnedCursor> + use<> {
        successors(self.parent(), OwnedCursor::parent)
    }

    /// The child at `index`.
    pub fn child(&self, index: usize) -> Option<OwnedCursor> {
        Some(self.at_child(index, self.node().children().get(index)?))
    }

    /// The children, of every category.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = OwnedCursor> + ExactSizeIterator {
        self.node().children().iter().enumerate().map(|(index, node)| self.at_child(index, node))
    }

    /// The node that `path` leads to from here.
    pub fn descend(&self, path: &Path) -> Option<OwnedCursor> {
        path.indexes().iter().try_fold(self.clone(), |cursor, &index| cursor.child(index))
    }

    /// The sibling just before this node, which may be text or a comment.
    pub fn previous_sibling(&self) -> Option<OwnedCursor> {
        self.parent()?.child(self.index().checked_sub(1)?)
    }

    /// The sibling just after this node, which may be text or a comment.
    pub fn next_sibling(&self) -> Option<OwnedCursor> {
        self.parent()?.child(self.index() + 1)
    }

    /// The elements below this node that `selector` matches, as for [`Cursor::select`].
    ///
    /// # Errors
    ///
    /// If `selector` is a string that is not a valid selector.
    pub fn select(
        &self,
        selector: &(impl ToSelector + ?Sized),
    ) -> Result<Vec<OwnedCursor>, SelectorError> {
        Ok(self.own_matches(Select::new(selector.to_selector()?, self.as_cursor())).collect())
    }

    /// The first match of [`OwnedCursor::select`], without a search for the others.
    ///
    /// # Errors
    ///
    /// As for [`OwnedCursor::select`].
    pub fn select_first(
        &self,
        selector: &(impl ToSelector + ?Sized),
    ) -> Result<Option<OwnedCursor>, SelectorError> {
        Ok(self.own_matches(Select::new(selector.to_selector()?, self.as_cursor())).next())
    }

    /// The matches of [`OwnedCursor::select`], except that one inside another comes first. That is
    /// the order in which [`Html::rewrite`] hands them over, so its caller can tell where each is.
    /// As there, the markup that a `noscript` holds as text has matches too. Their cursors are in a
    /// page of just that markup.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, OwnedCursor};
    ///
    /// let page = Html::parse("<p><b><b></b><i><b></b></i></b></p><b></b>");
    /// let mut places = OwnedCursor::new(page.clone()).select_inner_first("b")?.into_iter();
    /// let named = page.rewrite("b", |_| Edit::set_attribute("id", places.next().unwrap().path().to_string()))?;
    /// assert!(named.select("b")?.all(|at| at.node().attribute("id") == Some(&at.path().to_string())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`OwnedCursor::select`].
    pub fn select_inner_first(
        &self,
        selector: &(impl ToSelector + ?Sized),
    ) -> Result<Vec<OwnedCursor>, SelectorError> {
        let selector = selector.to_selector()?;
        let own = OwnedCursor::inner_first(
            self.own_turns(Select::new(selector.clone(), self.as_cursor())),
        );
        let here = self.path();
        let mut hidden = self.html.matches_in_noscript(&selector, None);
        hidden.retain(|noscript| noscript.surroundings.path.starts_with(&here));
        if hidden.is_empty() {
            return Ok(own);
        }
        // With one more index past every other, a node sorts after all that is in it.
        let key = |paths: &[&Path]| {
            let indexes = paths.iter().flat_map(|path| path.indexes()).copied();
            indexes.chain([usize::MAX]).collect::<Vec<_>>()
        };
        let mut all: Vec<_> = own.into_iter().map(|found| (key(&[&found.path()]), found)).collect();
        for noscript in hidden {
            let root = OwnedCursor::new(noscript.content);
            let found =
                |path| Some((key(&[&noscript.surroundings.path, path]), root.descend(path)?));
            all.extend(noscript.matches.iter().filter_map(found));
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(all.into_iter().map(|(_, found)| found).collect())
    }

    fn inner_first(turns: impl Iterator<Item = (usize, OwnedCursor)>) -> Vec<OwnedCursor> {
        let (mut closed, mut open) = (Vec::new(), Vec::<OwnedCursor>::new());
        for (shared_depth, found) in turns {
            while let Some(left) = open.pop_if(|outer| outer.depth() > shared_depth) {
                closed.push(left);
            }
            open.push(found);
        }
        closed.extend(open.into_iter().rev());
        closed
    }

    fn own_matches(&self, matches: Select<'_>) -> impl Iterator<Item = OwnedCursor> {
        self.own_turns(matches).map(|(_, found)| found)
    }

    /// Each match, after the depth of the last step that it has in common with the one before.
    /// It shares those steps, so depth costs nothing more.
    fn own_turns(&self, mut matches: Select<'_>) -> impl Iterator<Item = (usize, OwnedCursor)> {
        let mut trail = vec![self.clone()];
        std::iter::from_fn(move || {
            let (shared, further) = matches.next_turn()?;
            trail.truncate(shared + 1);
            for (index, node) in further {
                trail.push(trail.last()?.at_child(index, node));
            }
            Some((self.depth() + shared, trail.last()?.clone()))
        })
    }

    fn at_child(&self, index: usize, node: &Node) -> OwnedCursor {
        let parent = Some(self.step().clone());
        let step = Rung { node: node.clone(), index, depth: self.depth() + 1, parent };
        OwnedCursor { html: self.html.clone(), place: Place::Known(Arc::new(step)) }
    }
}

impl Html {
    /// The matches of [`Html::select`], as cursors that own their version. A page that was just parsed builds
    /// only those nodes, and the rest of its tree when a cursor is first asked where it is.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p><a href=/one>1</a>");
    /// let links = page.select_owned("a[href]")?;
    /// assert_eq!(links[0].node().attribute("href"), Some("/one"));
    /// assert!(page.is_unbuilt());
    /// assert_eq!(links[0].parent().unwrap().node().name(), Some("p"));
    /// # Ok::<(), coppice_html::select::SelectorError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `selector` is a string that is not a valid selector.
    pub fn select_owned(
        &self,
        selector: &(impl ToSelector + ?Sized),
    ) -> Result<Vec<OwnedCursor>, SelectorError> {
        let selector = selector.to_selector()?;
        let Some(nodes) = self.select_in_drafts(&selector) else {
            return OwnedCursor::new(self.clone()).select(&selector);
        };
        let search = Arc::new(Search { selector, nodes, places: OnceLock::new() });
        let cursor = |number| OwnedCursor {
            html: self.clone(),
            place: Place::Found(search.clone(), number),
        };
        Ok((0..search.nodes.len()).map(cursor).collect())
    }

    /// The owned form of a cursor, such as a selector's match. `None` if it is a cursor in another
    /// tree. It takes time proportional to the depth.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p><a href=/one>1</a>");
    /// let link = page.own_cursor(&page.select("a")?.next().unwrap()).unwrap();
    /// drop(page);
    /// assert_eq!(link.parent().unwrap().node().name(), Some("p"));
    /// # Ok::<(), coppice_html::select::SelectorError>(())
    /// ```
    pub fn own_cursor(&self, cursor: &Cursor<'_>) -> Option<OwnedCursor> {
        let is_here = Node::ptr_eq(cursor.root(), self.document());
        is_here.then(|| OwnedCursor::new(self.clone()).descend(&cursor.path()))?
    }
}

/// Frees the steps in a loop, since the input chooses how many there are.
impl Drop for Rung {
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

impl PartialEq for OwnedCursor {
    fn eq(&self, other: &OwnedCursor) -> bool {
        Node::ptr_eq(self.node(), other.node())
            && Node::ptr_eq(self.html.document(), other.html.document())
            && self.path() == other.path()
    }
}

impl Eq for OwnedCursor {}

impl fmt::Debug for OwnedCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedCursor")
            .field("path", &self.path())
            .field("node", self.node())
            .finish()
    }
}
