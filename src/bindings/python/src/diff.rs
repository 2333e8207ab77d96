//! `diff`, `review` and `redline`, and the differences that they can ignore.

use coppice_html as lib;
use lib::diff::{Change, ChangeKind, DiffOptions};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use serde_json::{Map, Value};

use crate::convert::{Reduced, counted, hash, path_tuple, reduce, value};
use crate::error::Result;
use crate::page::Page;
use crate::selector::Css;

/// Differences that do not count, for `diff`, `review`, `redline` and `compare`.
///
/// `equivalent` is all that cannot matter to a browser or to a script that reads values, and `id_names`
/// any consistent renaming of ids. `whitespace` is what a browser would not show. `selectors` leaves out whole elements,
/// `attributes` takes names that may end in `*`, and `patterns` takes regular expressions.
/// `patterns_in` takes pairs of a scope, such as `footer` or `link@href`, and an expression.
#[pyclass(frozen, eq, hash, module = "coppice_html")]
#[derive(PartialEq, Hash)]
pub struct Ignore(DiffOptions);

impl Ignore {
    pub fn options(ignore: Option<&Ignore>) -> DiffOptions {
        ignore.map(|ignore| ignore.0.clone()).unwrap_or_default()
    }
}

#[pymethods]
impl Ignore {
    #[new]
    #[pyo3(signature = (
        *, equivalent=false, id_names=false,
        whitespace=false, attribute_order=false, class_order=false, comments=false,
        boolean_spelling=false, selectors=Vec::new(), attributes=Vec::new(), patterns=Vec::new(),
        patterns_in=Vec::new()
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        equivalent: bool,
        id_names: bool,
        whitespace: bool,
        attribute_order: bool,
        class_order: bool,
        comments: bool,
        boolean_spelling: bool,
        selectors: Vec<Css>,
        attributes: Vec<String>,
        patterns: Vec<String>,
        patterns_in: Vec<[String; 2]>,
    ) -> Result<Ignore> {
        let mut options = DiffOptions::default()
            .ignore_equivalent(equivalent)
            .ignore_id_names(id_names)
            .ignore_whitespace(whitespace)
            .ignore_attribute_order(attribute_order)
            .ignore_class_order(class_order)
            .ignore_comments(comments)
            .ignore_boolean_spelling(boolean_spelling);
        options =
            selectors.into_iter().map(|css| css.0).fold(options, DiffOptions::ignore_selector);
        options = attributes.into_iter().fold(options, DiffOptions::ignore_attribute);
        for [scope, pattern] in &patterns_in {
            options = options.ignore_pattern_in(scope, pattern)?;
        }
        let mut patterns = patterns.iter().map(String::as_str);
        Ok(Ignore(patterns.try_fold(options, DiffOptions::ignore_pattern)?))
    }

    fn __repr__(&self) -> Result<String> {
        let settings: Map<_, _> = serde_json::from_value(serde_json::to_value(&self.0)?)?;
        let shown = settings.iter().filter_map(|(key, setting)| {
            let keyword = key.trim_start_matches("ignore_");
            match setting {
                Value::Bool(is_set) => is_set.then(|| format!("{keyword}=True")),
                list => Some(format!("{keyword}={list}")),
            }
        });
        Ok(format!("Ignore({})", shown.collect::<Vec<_>>().join(", ")))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        Ok(reduce::<Ignore>(py, "_restore", (serde_json::to_string(&self.0)?,))?)
    }

    #[staticmethod]
    fn _restore(json: &str) -> Result<Ignore> {
        Ok(Ignore(serde_json::from_str(json)?))
    }
}

/// The changes between two versions, from `diff`. It is an iterable of `Change`, and is false if
/// there are none. `str` gives a line for each.
#[pyclass(frozen, module = "coppice_html")]
pub struct Diff(lib::Diff);

#[pymethods]
impl Diff {
    /// Turns `page`, which must equal the old version, into the new one, or raises `DiffError`.
    fn apply(&self, py: Python<'_>, page: &Page) -> Result<Page> {
        Ok(page.work(py, |html| self.0.apply(html))?.into())
    }

    /// The diff from the new version back to the old.
    fn invert(&self) -> Diff {
        Diff(self.0.invert())
    }

    /// The diff as JSON. The changes that were ignored are left out, unless `ignored` asks for them,
    /// and only with them can it be applied again.
    #[pyo3(signature = (*, ignored=false))]
    fn to_json(&self, py: Python<'_>, ignored: bool) -> String {
        py.detach(|| if ignored { self.0.to_json_with_ignored() } else { self.0.to_json() })
    }

    /// Loads what `to_json` wrote.
    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> Result<Diff> {
        Ok(Diff(py.detach(|| lib::Diff::from_json(json))?))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let changes = self.0.changes().map(|found| change(py, found));
        PyList::new(py, changes.collect::<PyResult<Vec<_>>>()?)?.try_iter()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Diff of {}>", counted(self.0.len(), "change"))
    }

    fn __eq__(&self, py: Python<'_>, other: &Diff) -> bool {
        self.to_json(py, true) == other.to_json(py, true)
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        hash(self.to_json(py, true))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce::<Diff>(py, "from_json", (self.to_json(py, true),))
    }
}

fn change<'py>(py: Python<'py>, change: Change<'_>) -> PyResult<Bound<'py, PyAny>> {
    let both = |old: &str, new: &str| [Some(old.to_owned()), Some(new.to_owned())];
    let (kind, name, [old, new]) = match change.kind() {
        ChangeKind::Insert(node) => ("insert", None, [None, Some(node.to_html())]),
        ChangeKind::Remove(node) => ("remove", None, [Some(node.to_html()), None]),
        ChangeKind::Move { .. } => ("move", None, [None, None]),
        ChangeKind::Text { old, new, .. } => ("text", None, both(old, new)),
        ChangeKind::Comment { old, new, .. } => ("comment", None, both(old, new)),
        ChangeKind::Rename { old, new, .. } => ("rename", None, both(old, new)),
        ChangeKind::Attribute { old, new, .. } => {
            let values = [old, new].map(|side| Some(side?.value().unwrap_or_default().to_owned()));
            ("attribute", new.or(old).map(|attribute| attribute.name()), values)
        }
        _ => ("other", None, [None, None]),
    };
    let path = |path: Option<lib::Path>| path.map(|path| path_tuple(py, &path)).transpose();
    value(py, "Change", (kind, path(change.old_path())?, path(change.new_path())?, name, old, new))
}

/// The changes that turn `old` into `new`. What the two versions share costs nothing.
#[pyfunction]
#[pyo3(signature = (old, new, *, ignore=None))]
pub fn diff(py: Python<'_>, old: &Page, new: &Page, ignore: Option<&Ignore>) -> Diff {
    py.detach(|| Diff(lib::diff::diff_with(old.html(), new.html(), &Ignore::options(ignore))))
}

/// The changes from `old` to `new`, word by word, as lines for a person to read.
#[pyfunction]
#[pyo3(signature = (old, new, *, ignore=None))]
pub fn review(py: Python<'_>, old: &Page, new: &Page, ignore: Option<&Ignore>) -> Vec<String> {
    py.detach(|| {
        let changes = lib::diff::review(old.html(), new.html(), &Ignore::options(ignore));
        changes.iter().map(ToString::to_string).collect()
    })
}

/// One page that shows `new` with the changes from `old` marked. It runs and fetches nothing.
#[pyfunction]
#[pyo3(signature = (old, new, *, ignore=None, title="Changes"))]
pub fn redline(
    py: Python<'_>,
    old: &Page,
    new: &Page,
    ignore: Option<&Ignore>,
    title: &str,
) -> String {
    py.detach(|| {
        lib::diff::redline(old.html(), new.html(), &Ignore::options(ignore)).to_page(title)
    })
}
