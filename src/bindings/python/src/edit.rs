//! `Edit`, and the arguments of `Html.rewrite` and `Html.edit`.

use coppice_html as lib;
use lib::OwnedCursor;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyTuple};

use crate::convert::{Reduced, reduce};
use crate::error::{Result, raised, type_error};
use crate::node::{Node, Position, content_of};
use crate::page::Page;

/// What to do to one node. `Edit()` does nothing, and `a & b` does both.
///
/// A `str` is plain text, except in the methods whose names end in `_markup`. Markup is not
/// sanitized. A place is "before", "start", "end" or "after".
#[pyclass(frozen, module = "coppice_html")]
pub struct Edit {
    edit: lib::Edit,
    /// The methods that made it, with their arguments. They serve `repr`, `==` and pickling.
    calls: Vec<(&'static str, Py<PyTuple>)>,
    /// Where to move the node. Only `Html.edit` can, if the anchor is in its version.
    moves: Vec<(lib::Place, Position)>,
}

impl Edit {
    pub fn edit(&self) -> lib::Edit {
        let moves = self.moves.iter().map(|(place, at)| lib::Edit::move_to(*place, at.path()));
        moves.fold(self.edit.clone(), lib::Edit::and)
    }

    fn made_by<'py>(
        py: Python<'py>,
        method: &'static str,
        arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
        edit: lib::Edit,
    ) -> Result<Edit> {
        let arguments = arguments.into_pyobject(py).map_err(Into::<PyErr>::into)?.unbind();
        Ok(Edit { edit, calls: vec![(method, arguments)], moves: Vec::new() })
    }

    /// The edit of the library's `action`, made by a `method` that takes the same strings.
    fn named(py: Python<'_>, method: &'static str, action: &str, strings: &[&str]) -> Result<Edit> {
        Edit::made_by(py, method, PyTuple::new(py, strings)?, lib::Edit::named(action, strings)?)
    }

    fn calls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.calls)
    }
}

#[pymethods]
impl Edit {
    #[new]
    fn new() -> Edit {
        Edit { edit: lib::Edit::default(), calls: Vec::new(), moves: Vec::new() }
    }

    /// Sets an attribute, in its place if it is there and otherwise last.
    #[staticmethod]
    fn set_attribute(py: Python<'_>, name: &str, value: &str) -> Result<Edit> {
        Edit::named(py, "set_attribute", "set-attr", &[name, value])
    }

    /// Removes an attribute, if it is there.
    #[staticmethod]
    fn remove_attribute(py: Python<'_>, name: &str) -> Result<Edit> {
        Edit::named(py, "remove_attribute", "remove-attr", &[name])
    }

    /// Gives an attribute another name. It keeps its place and its quotes.
    #[staticmethod]
    fn rename_attribute(py: Python<'_>, old: &str, new: &str) -> Result<Edit> {
        Edit::named(py, "rename_attribute", "rename-attr", &[old, new])
    }

    /// Adds one or more classes, with spaces between them.
    #[staticmethod]
    fn add_class(py: Python<'_>, names: &str) -> Result<Edit> {
        Edit::named(py, "add_class", "add-class", &[names])
    }

    /// Removes one or more classes, and the attribute with its last one.
    #[staticmethod]
    fn remove_class(py: Python<'_>, names: &str) -> Result<Edit> {
        Edit::named(py, "remove_class", "remove-class", &[names])
    }

    /// Changes a class, if it is there, to one or more others.
    #[staticmethod]
    fn rename_class(py: Python<'_>, old: &str, new: &str) -> Result<Edit> {
        Edit::named(py, "rename_class", "rename-class", &[old, new])
    }

    /// `add_class`, for any attribute that is a list of words, such as `rel`.
    #[staticmethod]
    fn add_token(py: Python<'_>, attribute: &str, tokens: &str) -> Result<Edit> {
        Edit::named(py, "add_token", "add-token", &[attribute, tokens])
    }

    /// `remove_class`, for any attribute that is a list of words.
    #[staticmethod]
    fn remove_token(py: Python<'_>, attribute: &str, tokens: &str) -> Result<Edit> {
        Edit::named(py, "remove_token", "remove-token", &[attribute, tokens])
    }

    /// `rename_class`, for any attribute that is a list of words.
    #[staticmethod]
    fn rename_token(py: Python<'_>, attribute: &str, old: &str, new: &str) -> Result<Edit> {
        Edit::named(py, "rename_token", "rename-token", &[attribute, old, new])
    }

    /// Puts `new` in place of the prefix `old`, in every URL of the element.
    #[staticmethod]
    fn replace_url(py: Python<'_>, old: &str, new: &str) -> Result<Edit> {
        Edit::named(py, "replace_url", "replace-url", &[old, new])
    }

    /// Replaces every `old` in an attribute's value; see `replace_in_text`.
    #[staticmethod]
    #[pyo3(signature = (name, old, new, regex=false))]
    fn replace_in_attribute(
        py: Python<'_>,
        name: &str,
        old: &str,
        new: &str,
        regex: bool,
    ) -> Result<Edit> {
        let action = if regex { "replace-in-attr" } else { "replace-literal-in-attr" };
        let edit = lib::Edit::named(action, &[name, old, new])?;
        Edit::made_by(py, "replace_in_attribute", (name, old, new, regex), edit)
    }

    /// Replaces every `old` in the texts below the node. With `regex`, `old` has the syntax of
    /// Rust's `regex` crate, and `$1` or `${name}` in `new` stands for a group.
    #[staticmethod]
    #[pyo3(signature = (old, new, regex=false))]
    fn replace_in_text(py: Python<'_>, old: &str, new: &str, regex: bool) -> Result<Edit> {
        let action = if regex { "replace-in-text" } else { "replace-literal-in-text" };
        let edit = lib::Edit::named(action, &[old, new])?;
        Edit::made_by(py, "replace_in_text", (old, new, regex), edit)
    }

    /// Gives an element that has no `id` one from its text, which nothing else in the page has.
    #[staticmethod]
    fn slug_id(py: Python<'_>) -> Result<Edit> {
        Edit::named(py, "slug_id", "slug-id", &[])
    }

    /// Gives an element another name.
    #[staticmethod]
    fn rename(py: Python<'_>, name: &str) -> Result<Edit> {
        Edit::named(py, "rename", "rename", &[name])
    }

    /// Makes `text` the whole content of an element, a text or a comment.
    #[staticmethod]
    fn set_text(py: Python<'_>, text: &str) -> Result<Edit> {
        Edit::named(py, "set_text", "set-text", &[text])
    }

    /// Makes `markup` the whole content of an element.
    #[staticmethod]
    fn set_markup(py: Python<'_>, markup: &str) -> Result<Edit> {
        Edit::named(py, "set_markup", "set-markup", &[markup])
    }

    /// Inserts a node, the content of a page, or text.
    #[staticmethod]
    fn insert(place: &str, content: &Bound<'_, PyAny>) -> Result<Edit> {
        let edit = lib::Edit::insert(place.parse()?, content_of(content)?);
        Edit::made_by(content.py(), "insert", (place, content), edit)
    }

    /// Inserts markup, which is parsed as the content of its parent there.
    #[staticmethod]
    fn insert_markup(py: Python<'_>, place: &str, markup: &str) -> Result<Edit> {
        Edit::named(py, "insert_markup", "insert-markup", &[place, markup])
    }

    /// Puts a node, the content of a page, or text in the node's place.
    #[staticmethod]
    fn replace(content: &Bound<'_, PyAny>) -> Result<Edit> {
        Edit::made_by(content.py(), "replace", (content,), lib::Edit::replace(content_of(content)?))
    }

    /// Puts markup in the node's place.
    #[staticmethod]
    fn replace_markup(py: Python<'_>, markup: &str) -> Result<Edit> {
        Edit::named(py, "replace_markup", "replace", &[markup])
    }

    /// Puts `wrapper` in the node's place, with the node as its last child.
    #[staticmethod]
    fn wrap(wrapper: &Bound<'_, Node>) -> Result<Edit> {
        let edit = lib::Edit::wrap(wrapper.get().node().clone());
        Edit::made_by(wrapper.py(), "wrap", (wrapper,), edit)
    }

    /// Wraps the node in the one element of `markup`.
    #[staticmethod]
    fn wrap_markup(py: Python<'_>, markup: &str) -> Result<Edit> {
        Edit::named(py, "wrap_markup", "wrap", &[markup])
    }

    /// Puts an element's children in its place.
    #[staticmethod]
    fn unwrap(py: Python<'_>) -> Result<Edit> {
        Edit::named(py, "unwrap", "unwrap", &[])
    }

    /// Removes the node with all that is in it.
    #[staticmethod]
    fn remove(py: Python<'_>) -> Result<Edit> {
        Edit::named(py, "remove", "remove", &[])
    }

    /// Moves the node to a place at `anchor`. It is for `Html.edit`, and not for `rewrite`.
    #[staticmethod]
    fn move_to(place: &str, anchor: &Bound<'_, Node>) -> Result<Edit> {
        let moves = vec![(place.parse()?, anchor.get().position())];
        let edit = Edit::made_by(anchor.py(), "move_to", (place, anchor), lib::Edit::default())?;
        Ok(Edit { moves, ..edit })
    }

    /// Joined to other edits, keeps the source tidy: what is removed takes its line with it, and
    /// what is inserted among lines gets its own.
    #[staticmethod]
    fn tidy(py: Python<'_>) -> Result<Edit> {
        Edit::made_by(py, "tidy", (), lib::Edit::default().tidy())
    }

    /// This edit, with the template code in its strings written as code. Without this it is escaped,
    /// except for a piece that the element's own tag has already. Never use it on untrusted text.
    fn with_code(slf: &Bound<'_, Self>) -> Result<Edit> {
        let marked =
            Edit::made_by(slf.py(), "with_code", (slf,), slf.get().edit.clone().with_code())?;
        Ok(Edit { moves: slf.get().moves.clone(), ..marked })
    }

    fn __and__(&self, py: Python<'_>, other: &Edit) -> Edit {
        let calls = self.calls.iter().chain(&other.calls);
        Edit {
            edit: self.edit.clone().and(other.edit.clone()),
            calls: calls.map(|(method, arguments)| (*method, arguments.clone_ref(py))).collect(),
            moves: [&self.moves[..], &other.moves].concat(),
        }
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut calls = Vec::new();
        for (method, arguments) in &self.calls {
            let shown = arguments.bind(py).iter().map(|it| Ok(it.repr()?.to_string()));
            calls.push(format!(
                "Edit.{method}({})",
                shown.collect::<PyResult<Vec<_>>>()?.join(", ")
            ));
        }
        Ok(if calls.is_empty() { "Edit()".into() } else { calls.join(" & ") })
    }

    fn __eq__(&self, py: Python<'_>, other: &Edit) -> PyResult<bool> {
        self.calls(py)?.eq(other.calls(py)?)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.calls(py)?.hash()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce::<Edit>(py, "_restore", (self.calls(py)?,))
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, calls: Vec<(String, Bound<'_, PyTuple>)>) -> PyResult<Edit> {
        calls.into_iter().try_fold(Edit::new(), |edit, (method, arguments)| {
            let next = py.get_type::<Edit>().call_method1(method, arguments)?;
            Ok(edit.__and__(py, next.cast::<Edit>()?.get()))
        })
    }
}

/// The edit of `page` that an `Edit`, a `Node` or `None` stands for.
fn edit_of(page: &Page, object: &Bound<'_, PyAny>) -> PyResult<lib::Edit> {
    if let Ok(edit) = object.cast::<Edit>() {
        edit.get().moves.iter().try_for_each(|(_, anchor)| check_version(page, anchor))?;
        Ok(edit.get().edit())
    } else if let Ok(node) = object.cast::<Node>() {
        Ok(node.get().node().clone().into())
    } else if object.is_none() {
        Ok(lib::Edit::default())
    } else {
        Err(type_error("an Edit, a Node or None", object))
    }
}

/// In another version, the path of `place` could name another node.
fn check_version(page: &Page, place: &Position) -> PyResult<()> {
    if place.is_in(page) {
        return Ok(());
    }
    Err(raised::EditError::new_err(
        "the node is in another version of the page; Html.follow finds it in this one",
    ))
}

/// The argument of `Html.edit`.
pub fn by_path(page: &Page, edits: &Bound<'_, PyAny>) -> PyResult<Vec<(lib::Path, lib::Edit)>> {
    let pairs = match edits.cast::<PyMapping>() {
        Ok(mapping) => mapping.items()?.try_iter()?,
        Err(_) => edits.try_iter()?,
    };
    let convert = |pair: PyResult<Bound<'_, PyAny>>| {
        let (node, edit): (Bound<'_, Node>, Bound<'_, PyAny>) = pair?.extract()?;
        let position = node.get().position();
        check_version(page, &position)?;
        Ok((position.path(), edit_of(page, &edit)?))
    };
    pairs.map(convert).collect()
}

/// `Html.rewrite` with a function. It keeps the GIL, which every match needs.
pub fn rewrite_with(
    page: &Bound<'_, Page>,
    selector: &lib::Selector,
    function: &Bound<'_, PyAny>,
) -> Result<lib::Html> {
    let html = page.get().html();
    let root = OwnedCursor::new(html.clone());
    let mut places = page.get().work(page.py(), |_| root.select_inner_first(selector))?.into_iter();
    let mut call = |node: &lib::Node| {
        let place = places.next().expect("`rewrite` hands over each match once");
        edit_of(page.get(), &function.call1((Node::matched(page, place, node)?,))?)
    };
    let mut raised = None;
    let rewritten = html.rewrite(selector, |node| match raised {
        None => call(node).map_err(|error| raised = Some(error)).ok(),
        Some(_) => None,
    });
    match raised {
        Some(error) => Err(error.into()),
        None => Ok(rewritten?),
    }
}
