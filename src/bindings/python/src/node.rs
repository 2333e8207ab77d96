//! `Node`: a node with its place in a version.

use coppice_html as lib;
use lib::records::{BaseUrl, Table, text_of, text_with_hidden};
use lib::report::Location;
use lib::{Category, OwnedCursor};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyMapping, PyString, PyTuple};

use crate::content::markdown_options;
use crate::convert::{Reduced, excerpt, hash, path_tuple, quoted, reduce, work_on};
use crate::error::{Result, type_error};
use crate::page::Page;
use crate::selector::{Css, field};

/// An element, a text or another node, at its place in one version of a page.
///
/// `node["href"]` reads an attribute, and `"href" in node` tests for one. Two nodes are equal if
/// they are at the same place in equal pages, so two `<br>` of one page are two keys of a dict.
#[pyclass(frozen, mapping, module = "coppice_html")]
pub struct Node {
    place: OwnedCursor,
    /// In a `rewrite`, what this match has become since matches inside it were edited. It answers
    /// for all that is below this node, and `place` for all that is around it.
    rewritten: Option<Box<Node>>,
    /// Where it stood, if it came out of a pickle. That holds the node alone, and not its page.
    pickled_from: Option<Box<Position>>,
    /// The last field, so that it is the page that frees the tree.
    page: Py<Page>,
}

/// Where a node is, or was when it was pickled.
#[derive(Clone)]
pub enum Position {
    Held(OwnedCursor),
    /// Its path, with the fingerprint of its page and the bytes of that page's tree.
    Pickled(lib::Path, u64, usize),
}

impl Position {
    pub fn path(&self) -> lib::Path {
        match self {
            Position::Held(place) => place.path(),
            Position::Pickled(path, ..) => path.clone(),
        }
    }

    pub fn is_in(&self, page: &Page) -> bool {
        match self {
            Position::Held(place) => place.html() == page.html(),
            Position::Pickled(_, fingerprint, _) => *fingerprint == page.fingerprint(),
        }
    }
}

impl Node {
    pub fn position(&self) -> Position {
        self.pickled_from.as_deref().cloned().unwrap_or_else(|| Position::Held(self.place.clone()))
    }

    /// The fingerprint of the page that its position is in.
    fn page_fingerprint(&self) -> u64 {
        match self.position() {
            Position::Held(_) => self.page.get().fingerprint(),
            Position::Pickled(_, fingerprint, _) => fingerprint,
        }
    }

    fn page_bytes(&self) -> usize {
        match self.position() {
            Position::Held(place) => place.html().document().expanded_bytes(),
            Position::Pickled(.., bytes) => bytes,
        }
    }

    pub fn new(page: Py<Page>, place: OwnedCursor) -> Node {
        Node { place, rewritten: None, pickled_from: None, page }
    }

    /// `node` as the only child of a new page.
    fn alone(py: Python<'_>, node: lib::Node) -> PyResult<Node> {
        let html = lib::Html::from_document(node);
        let place = OwnedCursor::new(html.clone()).child(0).expect("the page holds the node");
        Ok(Node::new(Py::new(py, Page::from(html))?, place))
    }

    /// The match at `place`, which `rewrite` has handed over as `node`.
    pub fn matched(page: &Bound<'_, Page>, place: OwnedCursor, node: &lib::Node) -> PyResult<Node> {
        let is_rewritten = !lib::Node::ptr_eq(place.node(), node);
        let rewritten = is_rewritten.then(|| Node::alone(page.py(), node.clone())).transpose()?;
        // A match inside a `noscript` is in a page of just that markup.
        let page = match lib::Node::ptr_eq(place.html().document(), page.get().html().document()) {
            true => page.clone().unbind(),
            false => Py::new(page.py(), Page::from(place.html().clone()))?,
        };
        Ok(Node { rewritten: rewritten.map(Box::new), ..Node::new(page, place) })
    }

    pub fn place(&self) -> &OwnedCursor {
        &self.place
    }

    pub fn node(&self) -> &lib::Node {
        self.content().place.node()
    }

    fn content(&self) -> &Node {
        self.rewritten.as_deref().unwrap_or(self)
    }

    fn moved(&self, py: Python<'_>, place: OwnedCursor) -> Node {
        Node::new(self.page.clone_ref(py), place)
    }

    /// Does `work` that is linear in this node.
    fn work<T: Send>(&self, py: Python<'_>, work: impl Send + FnOnce(&lib::Node) -> T) -> T {
        work_on(py, self.node(), || work(self.node()))
    }

    fn element_beside(
        &self,
        py: Python<'_>,
        step: fn(&OwnedCursor) -> Option<OwnedCursor>,
    ) -> Option<Node> {
        let mut siblings = std::iter::successors(step(&self.place), step);
        Some(self.moved(py, siblings.find(|at| at.node().is_element())?))
    }
}

#[pymethods]
impl Node {
    /// What kind of node this is, such as "element", "text" or "comment".
    #[getter]
    fn category(&self) -> &'static str {
        match self.node().category() {
            Category::Document => "document",
            Category::Element => "element",
            Category::Text => "text",
            Category::Comment => "comment",
            Category::Doctype => "doctype",
            Category::ProcessingInstruction => "processing-instruction",
            Category::TemplateContent => "template-content",
            Category::Code => "code",
            _ => "other",
        }
    }

    /// An element's name; `None` for any other node.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.node().name()
    }

    /// The attributes in their order, as a new dict. One with no value has an empty one.
    #[getter]
    fn attrs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let attributes = self.node().attributes();
        attributes.map(|it| (it.name(), it.value().unwrap_or_default())).into_py_dict(py)
    }

    /// The words of the `class` attribute.
    #[getter]
    fn classes(&self) -> Vec<&str> {
        self.node().attribute("class").unwrap_or_default().split_ascii_whitespace().collect()
    }

    /// The value of an attribute, or `default` if there is none.
    #[pyo3(signature = (name, default=None))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        default: Option<Bound<'py, PyAny>>,
    ) -> Option<Bound<'py, PyAny>> {
        self.node().attribute(name).map(|value| PyString::new(py, value).into_any()).or(default)
    }

    /// The text that a reader sees: white space is collapsed, and each block has its own line.
    /// Hidden elements below this node add nothing.
    /// A `script` or a `style` gives its content, but adds nothing to the text of its ancestors.
    #[getter]
    fn text(&self, py: Python<'_>) -> String {
        self.work(py, text_of)
    }

    /// The text as `coppice select --to text` gives it, which has that of hidden elements too.
    fn to_text(&self, py: Python<'_>) -> String {
        self.work(py, text_with_hidden)
    }

    /// Exactly what a text, a comment or a piece of template code holds; `None` for other nodes.
    #[getter]
    fn data(&self) -> Option<&str> {
        self.node().as_text().or(self.node().as_comment()).or(self.node().as_code())
    }

    /// The version that this node is in.
    #[getter]
    fn page(&self) -> &Py<Page> {
        &self.page
    }

    /// The index among the children at each level, from the root down to here.
    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        path_tuple(py, &self.position().path())
    }

    /// The line of the parsed source on which this node begins, from 1; `None` if an edit made it.
    #[getter]
    fn line(&self) -> Option<usize> {
        Some(Location::of_node(self.place.html(), self.place.node())?.line)
    }

    /// The node that holds this one; `None` for the root.
    #[getter]
    fn parent(&self, py: Python<'_>) -> Option<Node> {
        Some(self.moved(py, self.place.parent()?))
    }

    /// The parent, its parent, and so on up to the root.
    #[getter]
    fn ancestors(&self, py: Python<'_>) -> Vec<Node> {
        self.place.ancestors().map(|at| self.moved(py, at)).collect()
    }

    /// The children, with texts and comments.
    #[getter]
    fn children(&self, py: Python<'_>) -> Vec<Node> {
        let content = self.content();
        content.place.children().map(|at| content.moved(py, at)).collect()
    }

    /// The node just before this one in its parent, which may be a text.
    #[getter]
    fn previous_sibling(&self, py: Python<'_>) -> Option<Node> {
        Some(self.moved(py, self.place.previous_sibling()?))
    }

    /// The node just after this one in its parent, which may be a text.
    #[getter]
    fn next_sibling(&self, py: Python<'_>) -> Option<Node> {
        Some(self.moved(py, self.place.next_sibling()?))
    }

    /// The nearest element before this node in its parent.
    #[getter]
    fn previous_element_sibling(&self, py: Python<'_>) -> Option<Node> {
        self.element_beside(py, OwnedCursor::previous_sibling)
    }

    /// The nearest element after this node in its parent.
    #[getter]
    fn next_element_sibling(&self, py: Python<'_>) -> Option<Node> {
        self.element_beside(py, OwnedCursor::next_sibling)
    }

    /// An iterator over this node and all below it, in document order.
    pub fn walk(&self, py: Python<'_>) -> Walk {
        let Node { page, place, .. } = self.content();
        Walk { next: Some(place.clone()), top: place.depth(), page: page.clone_ref(py) }
    }

    /// The elements below this node that match, in document order. `:scope` is this node.
    pub fn select(&self, py: Python<'_>, selector: Css) -> Result<Vec<Node>> {
        let content = self.content();
        let matches = self.work(py, |_| content.place.select(&selector.0))?;
        Ok(matches.into_iter().map(|at| content.moved(py, at)).collect())
    }

    /// The first element below this node that matches, or `None`.
    pub fn select_one(&self, py: Python<'_>, selector: Css) -> Result<Option<Node>> {
        let content = self.content();
        let found = self.work(py, |_| content.place.select_first(&selector.0))?;
        Ok(found.map(|at| content.moved(py, at)))
    }

    /// Whether this node is an element that matches.
    fn matches(&self, selector: Css) -> bool {
        selector.0.matches(&self.place.as_cursor())
    }

    /// This element or its nearest ancestor that matches, or `None`.
    fn closest(&self, py: Python<'_>, selector: Css) -> Option<Node> {
        let mut upward = std::iter::successors(Some(self.place.as_cursor()), lib::Cursor::parent);
        let found = upward.find(|at| selector.0.matches(at))?;
        Some(self.moved(py, self.place.html().own_cursor(&found)?))
    }

    /// The text of the first match below this node, or `None` if there is none.
    ///
    /// `"a@href"` reads an attribute instead, `"@href"` one of this node, and `"> b"` looks only
    /// among the children. With `base`, the page's address, URLs are made absolute. With
    /// `hidden`, the text of hidden elements is kept.
    #[pyo3(signature = (source, *, base=None, hidden=false))]
    pub fn field(
        &self,
        py: Python<'_>,
        source: &str,
        base: Option<&str>,
        hidden: bool,
    ) -> Result<Option<String>> {
        let field = field(source, hidden)?;
        let base = base.map(|address| BaseUrl::new(self.place.html(), address)).transpose()?;
        Ok(self.work(py, |_| field.read(&self.content().place.as_cursor(), base.as_ref())))
    }

    /// The text of a table's cells, in rows of one length. A cell is repeated wherever it spans.
    /// What is hidden is left out, unless `hidden` asks for it.
    #[pyo3(signature = (*, hidden=false))]
    fn table(&self, py: Python<'_>, hidden: bool) -> Result<Vec<Vec<String>>> {
        let table = self.work(py, if hidden { Table::with_hidden } else { Table::new })?;
        Ok(table.rows().map(|row| row.map(String::from).collect()).collect())
    }

    /// This node and all below it, as canonical HTML.
    fn to_html(&self, py: Python<'_>) -> String {
        self.work(py, lib::Node::to_html)
    }

    /// This node as the page's source spells it, or `None` if no one stretch of the source does.
    fn to_source(&self) -> Option<String> {
        let is_in_source = self.rewritten.is_none() && self.pickled_from.is_none();
        self.place.html().source_of(self.place.node()).filter(|_| is_in_source)
    }

    /// `to_html`, without this node's own tags.
    fn to_inner_html(&self, py: Python<'_>) -> String {
        self.work(py, lib::Node::to_inner_html)
    }

    /// This node as Markdown; see `Html.to_markdown`.
    #[pyo3(signature = (*, base=None, links=true, images=true, hidden=None))]
    fn to_markdown(
        &self,
        py: Python<'_>,
        base: Option<&str>,
        links: bool,
        images: bool,
        hidden: Option<bool>,
    ) -> Result<String> {
        let options = markdown_options(base, hidden)?.links(links).images(images);
        Ok(self.work(py, |node| node.to_markdown_with(&options)))
    }

    fn __getitem__(&self, name: &str) -> PyResult<&str> {
        self.node().attribute(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn __contains__(&self, name: &str) -> Result<bool> {
        // `"<a>" not in node` would be true of every node.
        let is_markup =
            name.is_empty() || name.contains(|c: char| c.is_whitespace() || "<>=/".contains(c));
        match self.node().has_attribute(name) {
            false if is_markup => Err(crate::error::value_error(format_args!(
                "`in` tests for an attribute, and {name:?} is not the name of one; \
                 for markup or text, use select, assert_html_contains or node.text"
            ))),
            has => Ok(has),
        }
    }

    fn __str__(&self, py: Python<'_>) -> String {
        self.to_html(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        // A snapshot tool may see nothing but this, so what is cut off has to count.
        let markup = self.to_html(py);
        let (shown, hash) = (excerpt(&markup), twox_hash::XxHash64::oneshot(0, markup.as_bytes()));
        let rest = if shown == markup { String::new() } else { format!(" #{:012x}", hash >> 16) };
        Ok(format!("<Node {}{rest}>", quoted(py, &shown)?))
    }

    fn __eq__(&self, other: &Node) -> bool {
        let is_same_page = || match (&self.pickled_from, &other.pickled_from) {
            (None, None) => self.place.html() == other.place.html(),
            _ => self.page_fingerprint() == other.page_fingerprint(),
        };
        self.position().path() == other.position().path()
            && self.node() == other.node()
            && is_same_page()
    }

    fn __hash__(&self) -> u64 {
        hash((self.position().path(), self.node().expanded_bytes(), self.page_bytes()))
    }

    /// A pickle holds this node and what is below it. Of the rest of the page it has only a hash, so
    /// the copy is equal to this node and can be edited in an equal page, but has no ancestors.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        if self.node().category() == Category::Document {
            return reduce::<Page>(py, "at", (&self.page, ()));
        }
        let alone = self.place.html().document().with_children([self.node()]);
        let page = Page::from(lib::Html::from_document(alone));
        reduce::<Node>(
            py,
            "_restore",
            (page, self.path(py)?, self.page_fingerprint(), self.page_bytes()),
        )
    }

    #[staticmethod]
    fn _restore(page: Py<Page>, path: Vec<usize>, fingerprint: u64, bytes: usize) -> Result<Node> {
        let place = OwnedCursor::new(page.get().html().clone()).child(0);
        let place = place.ok_or_else(|| crate::error::value_error("the pickle holds no node"))?;
        let position = Position::Pickled(path.into(), fingerprint, bytes);
        Ok(Node { pickled_from: Some(Box::new(position)), ..Node::new(page, place) })
    }
}

/// The iterator of `Node.walk`.
#[pyclass(module = "coppice_html._native")]
pub struct Walk {
    next: Option<OwnedCursor>,
    /// The depth of the node that the walk began at, above which it does not go.
    top: usize,
    page: Py<Page>,
}

#[pymethods]
impl Walk {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> Option<Node> {
        let here = self.next.take()?;
        self.next = here.child(0).or_else(|| {
            let upward = std::iter::successors(Some(here.clone()), OwnedCursor::parent);
            upward.take(here.depth() - self.top).find_map(|at| at.next_sibling())
        });
        Some(Node::new(self.page.clone_ref(py), here))
    }
}

/// A new element, for an edit to put in a page. A `str` among the children is text, never markup.
#[pyfunction]
#[pyo3(signature = (name, attrs=None, *children))]
pub fn element(
    name: &str,
    attrs: Option<&Bound<'_, PyMapping>>,
    children: &Bound<'_, PyTuple>,
) -> PyResult<Node> {
    let mut nodes = Vec::new();
    for child in children {
        let node = content_of(&child)?;
        match node.category() {
            Category::Document => nodes.extend(node.children().to_vec()),
            _ => nodes.push(node),
        }
    }
    Node::alone(children.py(), empty_element(name, attrs)?.with_children(nodes))
}

pub fn empty_element(name: &str, attrs: Option<&Bound<'_, PyMapping>>) -> PyResult<lib::Node> {
    let attributes: Vec<(String, String)> = match attrs {
        Some(attrs) => attrs.items()?.extract()?,
        None => Vec::new(),
    };
    let bare = lib::Node::element(name);
    Ok(attributes.iter().fold(bare, |it, (name, value)| it.with_attribute(name, value)))
}

/// The node that a `Node`, an `Html` or a plain `str` stands for.
pub fn content_of(content: &Bound<'_, PyAny>) -> PyResult<lib::Node> {
    if let Ok(text) = content.cast::<PyString>() {
        Ok(lib::Node::text(text.to_str()?))
    } else if let Ok(node) = content.cast::<Node>() {
        Ok(node.get().node().clone())
    } else if let Ok(page) = content.cast::<Page>() {
        Ok(page.get().html().document().clone())
    } else {
        Err(type_error("a Node, an Html or a str", content))
    }
}
