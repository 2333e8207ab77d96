//! `Html`: one version of a page.

use std::path::PathBuf;
use std::sync::OnceLock;

use coppice_html as lib;
use lib::OwnedCursor;
use lib::records::{BaseUrl, text_of};
use lib::source::Side;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping};

use crate::content::{self, Policy, markdown_options};
use crate::convert::{Reduced, counted, excerpt, hash, is_small_page, quoted, reduce};
use crate::edit::{self, Edit};
use crate::error::{Result, type_error, value_error};
use crate::node::{Node, Walk, empty_element};
use crate::range::{Characters, Indexes, byte, with_bytes};
use crate::selector::{Css, field};
use crate::storage;

/// One version of a page, from `parse` or `load`.
///
/// Nothing changes it: every edit returns a new version, which shares all that it left alone.
/// `==` and `hash` go by the tree, and `str` gives `to_source()`.
#[pyclass(frozen, weakref, name = "Html", module = "coppice_html")]
pub struct Page {
    /// `None` only while the page is dropped.
    html: Option<lib::Html>,
    fingerprint: OnceLock<u64>,
}

impl Page {
    pub fn html(&self) -> &lib::Html {
        self.html.as_ref().expect("the page is alive")
    }

    /// Does `work` that is linear in the page.
    pub fn work<T: Send>(&self, py: Python<'_>, work: impl Send + FnOnce(&lib::Html) -> T) -> T {
        if is_small_page(self.html()) { work(self.html()) } else { py.detach(|| work(self.html())) }
    }

    /// A hash of the tree that is the same in every process, by which a pickled node knows its page.
    pub fn fingerprint(&self) -> u64 {
        *self
            .fingerprint
            .get_or_init(|| twox_hash::XxHash64::oneshot(0, self.html().to_json().as_bytes()))
    }

    /// The version to write: this one, or by `force` the nearest to it that has a source.
    fn written(&self, force: bool) -> Result<lib::Html> {
        Ok(if force { self.html().reparse()? } else { self.html().clone() })
    }
}

impl From<lib::Html> for Page {
    fn from(html: lib::Html) -> Page {
        Page { html: Some(html), fingerprint: OnceLock::new() }
    }
}

/// Freeing a tree takes a good part of the time of parsing it, so other threads run meanwhile.
impl Drop for Page {
    fn drop(&mut self) {
        if let Some(html) = self.html.take().filter(|html| !is_small_page(html)) {
            Python::try_attach(|py| py.detach(|| drop(html)));
        }
    }
}

#[pymethods]
impl Page {
    /// The node that holds the whole page.
    #[getter]
    pub fn root(slf: &Bound<'_, Self>) -> Node {
        let root = slf.get().html();
        let place = || OwnedCursor::new(root.clone());
        let place = if root.is_unbuilt() && !is_small_page(root) {
            slf.py().detach(place)
        } else {
            place()
        };
        Node::new(slf.clone().unbind(), place)
    }

    /// The name of the encoding that the page was read in; `None` unless it came from bytes.
    #[getter]
    fn encoding(&self) -> Option<&'static str> {
        Some(self.html().storage()?.encoding())
    }

    /// The text that a reader sees, with a line for each block. Hidden elements add none.
    #[getter]
    fn text(&self, py: Python<'_>) -> String {
        self.work(py, |html| text_of(html.document()))
    }

    /// The text as `coppice render --to text` gives it, which has that of hidden elements too.
    fn to_text(&self, py: Python<'_>) -> String {
        self.work(py, lib::Html::to_text)
    }

    /// The elements that match, in document order.
    fn select(slf: &Bound<'_, Self>, selector: Css) -> Result<Vec<Node>> {
        let matches = slf.get().work(slf.py(), |html| html.select_owned(&selector.0))?;
        Ok(matches.into_iter().map(|at| Node::new(slf.clone().unbind(), at)).collect())
    }

    /// The first element that matches, or `None`.
    fn select_one(slf: &Bound<'_, Self>, selector: Css) -> Result<Option<Node>> {
        Page::root(slf).select_one(slf.py(), selector)
    }

    /// The places that look like `pattern`: markup in which `$NAME` and `$...NAME` capture.
    fn find_pattern<'py>(slf: &Bound<'py, Self>, pattern: &str) -> Result<Vec<Bound<'py, PyAny>>> {
        crate::pattern::find(slf, pattern)
    }

    /// A version with the markup `replacement`, its captures filled in, in place of each match.
    fn replace_pattern(&self, py: Python<'_>, pattern: &str, replacement: &str) -> Result<Page> {
        crate::pattern::replace(py, self, pattern, replacement)
    }

    /// One value from the page; see `Node.field`.
    #[pyo3(signature = (source, *, base=None, hidden=false))]
    fn field(
        slf: &Bound<'_, Self>,
        source: &str,
        base: Option<&str>,
        hidden: bool,
    ) -> Result<Option<String>> {
        Page::root(slf).field(slf.py(), source, base, hidden)
    }

    /// A dict for each match of `selector`. `fields` maps its keys to what `Node.field` takes.
    #[pyo3(signature = (selector, fields, *, base=None, hidden=false))]
    fn records<'py>(
        &self,
        selector: Css,
        fields: &Bound<'py, PyMapping>,
        base: Option<&str>,
        hidden: bool,
    ) -> Result<Vec<Bound<'py, PyDict>>> {
        let (py, names) = (fields.py(), fields.keys()?);
        let fields = fields.values()?.extract::<Vec<String>>()?;
        let fields =
            fields.iter().map(|source| field(source, hidden)).collect::<Result<Vec<_>>>()?;
        let rows = self.work(py, |html| -> Result<Vec<Vec<_>>> {
            let base = base.map(|address| BaseUrl::new(html, address)).transpose()?;
            let row = |at| fields.iter().map(|field| field.read(&at, base.as_ref())).collect();
            Ok(html.select(&selector.0).map(row).collect())
        })?;
        let record = |row: Vec<_>| {
            let record = PyDict::new(py);
            names.iter().zip(row).try_for_each(|(name, value)| record.set_item(name, value))?;
            Ok(record)
        };
        rows.into_iter().map(record).collect()
    }

    /// An iterator over every node, in document order.
    fn walk(slf: &Bound<'_, Self>) -> Walk {
        Page::root(slf).walk(slf.py())
    }

    /// The node at a `Node.path`. It raises `IndexError` if there is none.
    fn at(slf: &Bound<'_, Self>, path: Vec<usize>) -> Result<Node> {
        let path = lib::Path::from(path);
        let found = OwnedCursor::new(slf.get().html().clone()).descend(&path);
        let found = found.ok_or_else(|| PyIndexError::new_err(format!("no node is at {path}")))?;
        Ok(Node::new(slf.clone().unbind(), found))
    }

    /// What a node of a related version is in this one, or `None` if it is gone.
    fn follow(slf: &Bound<'_, Self>, node: &Node) -> Option<Node> {
        let from = node.place();
        let found = slf
            .get()
            .work(slf.py(), |html| html.own_cursor(&html.follow(from.html(), from.node())?));
        Some(Node::new(slf.clone().unbind(), found?))
    }

    /// Where a caret of a related version is in this one, or `None` if the text on both sides of it is
    /// gone. `side` says where it goes if something was inserted right at it.
    #[pyo3(signature = (other, offset, side=None))]
    fn follow_offset(
        &self,
        py: Python<'_>,
        other: &Page,
        offset: isize,
        side: Option<&str>,
    ) -> Result<Option<usize>> {
        self.work(py, |html| {
            let (other, offset) = (other.html(), byte(&other.html().to_source()?, offset)?);
            let found = match side {
                None => html.follow_offset(other, offset),
                Some("before") => html.follow_offset_with(other, offset, Side::Before),
                Some("after") => html.follow_offset_with(other, offset, Side::After),
                Some(_) => return Err(value_error("the side must be 'before' or 'after'")),
            };
            let source = html.to_source()?;
            Ok(found.and_then(|byte| source.get(..byte)).map(|before| before.chars().count()))
        })
    }

    /// Puts `text` in place of a range of `to_source()`, as typing does. Only a stretch around it is
    /// parsed again, and a `History` knows just what was typed.
    fn splice(&self, py: Python<'_>, range: Indexes, text: &str) -> Result<Page> {
        with_bytes(py, self, range, |html, range| html.splice_source(range, text)).map(Page::from)
    }

    /// Edits every element that matches, and returns the new version.
    ///
    /// `edit` is an `Edit`, or a function of the match. That returns an `Edit`, a `Node` to put in
    /// the match's place, or `None` to leave it. A match inside another comes first, and the outer
    /// one then holds its result.
    fn rewrite(slf: &Bound<'_, Self>, selector: Css, edit: &Bound<'_, PyAny>) -> Result<Page> {
        let html = match edit.cast::<Edit>() {
            Ok(edit) => {
                let edit = edit.get().edit();
                slf.get().work(slf.py(), |html| html.rewrite_all(&selector.0, &edit))?
            }
            Err(_) if edit.is_callable() => edit::rewrite_with(slf, &selector.0, edit)?,
            Err(_) => return Err(type_error("an Edit or a function", edit).into()),
        };
        Ok(html.into())
    }

    /// Makes all of `edits` at once, or raises `EditError`. They are a dict from this version's
    /// nodes to what a function for `rewrite` returns, or any iterable of such pairs.
    fn edit(&self, edits: &Bound<'_, PyAny>) -> Result<Page> {
        let by_path = edit::by_path(self, edits)?;
        Ok(self.work(edits.py(), |html| html.edit_all(by_path))?.into())
    }

    /// Puts an inline element around the inline content of `range`, or a block around its blocks.
    /// A range is `(start, end)`, as they would slice `to_source()`.
    #[pyo3(signature = (range, name, attrs=None))]
    fn wrap_range(
        &self,
        py: Python<'_>,
        range: Indexes,
        name: &str,
        attrs: Option<&Bound<'_, PyMapping>>,
    ) -> Result<Page> {
        let wrapper = empty_element(name, attrs)?;
        with_bytes(py, self, range, |html, range| html.wrap_range(range, wrapper)).map(Page::from)
    }

    /// Takes the elements called `name` off a range, and cuts one that reaches outside it.
    fn unwrap_range(&self, py: Python<'_>, range: Indexes, name: &str) -> Result<Page> {
        with_bytes(py, self, range, |html, range| html.unwrap_range(range, name)).map(Page::from)
    }

    /// Whether all the text of a range, or a caret, is in such an element. `b` and `strong` are one.
    fn has_mark(&self, py: Python<'_>, range: Indexes, name: &str) -> Result<bool> {
        with_bytes(py, self, range, |html, range| html.has_mark(range, name))
    }

    /// Takes a mark off a range that has it, and otherwise puts it on, as a toolbar's button does.
    #[pyo3(signature = (range, name, attrs=None))]
    fn toggle_mark(
        &self,
        py: Python<'_>,
        range: Indexes,
        name: &str,
        attrs: Option<&Bound<'_, PyMapping>>,
    ) -> Result<Page> {
        let mark = empty_element(name, attrs)?;
        with_bytes(py, self, range, |html, range| html.toggle_mark(range, mark)).map(Page::from)
    }

    /// Removes what can be seen of a range, and joins the two blocks that it leads across.
    fn delete_range(&self, py: Python<'_>, range: Indexes) -> Result<Page> {
        with_bytes(py, self, range, lib::Html::delete_range).map(Page::from)
    }

    /// Puts `markup` in place of a range, so that it fits there. It is not sanitized.
    fn paste(&self, py: Python<'_>, range: Indexes, markup: &str) -> Result<Page> {
        with_bytes(py, self, range, |html, range| html.paste(range, markup)).map(Page::from)
    }

    /// Splits the block that the caret is in, as Enter does.
    fn split_block(&self, py: Python<'_>, offset: isize) -> Result<Page> {
        with_bytes(py, self, (offset, offset), |html, at| html.split_block(at.start))
            .map(Page::from)
    }

    /// Joins the two blocks that the caret is between or at the inner edge of, as Backspace does.
    fn join_blocks(&self, py: Python<'_>, offset: isize) -> Result<Page> {
        with_bytes(py, self, (offset, offset), |html, at| html.join_blocks(at.start))
            .map(Page::from)
    }

    /// The range to select after the range edit that made this version; otherwise `None`.
    #[getter]
    fn selection(&self, py: Python<'_>) -> Option<(usize, usize)> {
        let bytes = self.html().selection()?;
        Some(self.work(py, |html| Characters::of(&html.to_source_lossy()).indexes(bytes)))
    }

    /// The version in which every URL is absolute, given the page's own address.
    fn resolve_urls(&self, py: Python<'_>, base: &str) -> Result<Page> {
        let resolved =
            self.work(py, |html| BaseUrl::new(html, base).map(|it| it.resolve_page(html)));
        Ok(resolved?.into())
    }

    /// The version with only what `policy` allows, and nothing that can run.
    #[pyo3(signature = (policy=None))]
    fn sanitize(&self, py: Python<'_>, policy: Option<&Policy>) -> Page {
        self.work(py, |html| html.sanitize(Policy::or_default(policy))).into()
    }

    /// The page's main content and metadata. URLs are resolved against `base`, its address.
    #[pyo3(signature = (*, base=None))]
    fn article<'py>(&self, py: Python<'py>, base: Option<&str>) -> Result<Bound<'py, PyAny>> {
        content::article(py, self, base)
    }

    /// The source with only the edits made: every other character is kept.
    ///
    /// It raises `SourceError` if no such text would read back as this version, and `TemplateError` if
    /// it would alter what looks like template code, unless `force` asks for the nearest one. A sanitized version is written as by `to_html`.
    #[pyo3(signature = (*, force=false))]
    fn to_source(&self, py: Python<'_>, force: bool) -> Result<String> {
        self.work(py, |_| {
            Ok(if force { self.html().to_source_lossy() } else { self.html().to_source()? })
        })
    }

    /// `to_source`, in the encoding that the page was read in, with any byte order mark.
    ///
    /// A page from a `str` gets the encoding that it declares, or else UTF-8. It raises
    /// `EncodingError` if the bytes would read back as something else.
    #[pyo3(signature = (*, force=false))]
    fn to_bytes<'py>(&self, py: Python<'py>, force: bool) -> Result<Bound<'py, PyBytes>> {
        let bytes = self.work(py, |_| -> Result<_> { Ok(self.written(force)?.to_bytes()?) })?;
        Ok(PyBytes::new(py, &bytes))
    }

    /// Writes `to_bytes` to a file. If that fails, the file is left as it was. The file that the page
    /// was loaded from is refused, with an `OSError`, if someone else has changed it since.
    #[pyo3(signature = (path, *, force=false))]
    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> Result<()> {
        py.detach(|| Ok(self.written(force)?.save(&path)?))
    }

    /// The tree as canonical HTML, however its source was spelled.
    fn to_html(&self, py: Python<'_>) -> String {
        self.work(py, lib::Html::to_html)
    }

    /// The page as CommonMark with GitHub's tables. URLs are resolved against `base`. The switches
    /// say whether links, images and hidden elements are kept. The last are not by default, and
    /// `hidden=False` also leaves out what is only `aria-hidden`.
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
        Ok(self.work(py, |html| html.to_markdown_with(&options)))
    }

    /// The tree as JSON, without its source.
    fn to_json(&self, py: Python<'_>) -> String {
        self.work(py, lib::Html::to_json)
    }

    /// Loads what `to_json` wrote.
    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> Result<Page> {
        Ok(py.detach(|| lib::Html::from_json(json))?.into())
    }

    fn __str__(&self, py: Python<'_>) -> Result<String> {
        self.to_source(py, false)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let root = self.html().document();
        let title = root.children().iter().find(|node| node.has_name("html"));
        let title = title.and_then(|_| self.html().find(|node| node.has_name("title")));
        let shown = self.work(py, |html| title.map_or_else(|| html.to_text(), lib::Node::to_text));
        let nodes = counted(root.expanded_nodes(), "node");
        // A snapshot tool may see nothing but this, so the rest of the page has to count.
        let hash = self.fingerprint() >> 16;
        Ok(format!("<Html {}, {nodes} #{hash:012x}>", quoted(py, &excerpt(&shown))?))
    }

    fn __eq__(&self, py: Python<'_>, other: &Page) -> bool {
        self.work(py, |html| html == other.html())
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        self.work(py, |html| hash(html))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    /// A history's file keeps a version's text, and nothing that was removed from it.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        let bytes = self.work(py, |html| lib::History::new(html.clone()).to_bytes())?;
        Ok(reduce::<Page>(
            py,
            "_restore",
            (PyBytes::new(py, &bytes), storage::pickled(self.html().storage())?),
        )?)
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, bytes: &[u8], storage: &Bound<'_, PyAny>) -> Result<Page> {
        let history = py.detach(|| lib::History::from_bytes(bytes))?;
        let html = history.current().clone();
        Ok(storage::unpickled(storage)?
            .into_iter()
            .fold(html, |html, it| html.with_storage(it))
            .into())
    }
}
