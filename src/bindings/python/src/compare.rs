//! The steps of a comparison, which `comparing.py` runs in one process and `spark.py` on many.

use std::cell::RefCell;

use coppice_html as lib;
use lib::compare::{Accepted, Group};
use lib::diff::DiffOptions;
use lib::testing::{Generator, on_strings};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::convert::{Reduced, counted, hash, reduce, value};
use crate::diff::Ignore;
use crate::error::{Error, Result, type_error};
use crate::page::Page;

/// Two functions of a page's source. An exception that `catch` names is a difference.
#[pyclass(frozen, module = "coppice_html._native")]
pub struct Comparison {
    functions: [Py<PyAny>; 2],
    catch: Py<PyAny>,
    options: DiffOptions,
    max_trials: usize,
}

/// The exception that ends a step. Once there is one, neither function is called again.
type Raised = RefCell<Option<PyErr>>;

impl Comparison {
    /// Runs a `step` without the GIL, which is taken for each call of a function.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        catch: &Py<PyAny>,
        step: impl Send + FnOnce(&lib::testing::Comparison<'_>, &Raised) -> T,
    ) -> PyResult<T> {
        py.detach(|| {
            let raised = Raised::default();
            let [old, new] = self.functions.each_ref().map(|function| {
                on_strings(|source| {
                    Python::attach(|py| call(function.bind(py), source, catch, &raised))
                })
            });
            // With a generator of its own, a comparison reads outputs with the parser of each page.
            let comparison = lib::testing::Comparison::new(old, new)
                .generator(Generator::default())
                .ignoring(self.options.clone())
                .max_trials(self.max_trials);
            let result = step(&comparison, &raised);
            raised.take().map_or(Ok(result), Err)
        })
    }
}

/// A function's output, or how it failed, in the words of `coppice compare --long-lived`.
fn call(
    function: &Bound<'_, PyAny>,
    source: &str,
    catch: &Py<PyAny>,
    raised: &Raised,
) -> std::result::Result<String, String> {
    let py = function.py();
    if raised.borrow().is_some() {
        return Err(String::new());
    }
    let output = py.check_signals().and_then(|()| markup_of(&function.call1((source,))?));
    output.map_err(|error| match error.matches(py, catch) {
        Ok(true) => {
            let name = error.get_type(py).name().map(|it| it.to_string()).unwrap_or_default();
            format!("error with {name}: {:?}", error.value(py))
        }
        _ => {
            raised.replace(Some(error));
            String::new()
        }
    })
}

fn markup_of(output: &Bound<'_, PyAny>) -> PyResult<String> {
    if output.is_instance_of::<PyString>() {
        return output.extract();
    }
    let expected = "the function to return a str or an Html";
    let page = output.cast::<Page>().map_err(|_| type_error(expected, output))?;
    Ok(page.get().work(output.py(), lib::Html::to_source).map_err(Error::from)?)
}

#[pymethods]
impl Comparison {
    #[new]
    fn new(
        old: Bound<'_, PyAny>,
        new: Bound<'_, PyAny>,
        catch: Py<PyAny>,
        ignore: Option<&Ignore>,
        max_trials: usize,
    ) -> PyResult<Comparison> {
        if let Some(other) = [&old, &new].into_iter().find(|it| !it.is_callable()) {
            return Err(type_error("a function", other));
        }
        let functions = [old.unbind(), new.unbind()];
        Ok(Comparison { functions, catch, options: Ignore::options(ignore), max_trials })
    }

    /// The survey of one page, with nothing shrunk.
    fn examine(&self, py: Python<'_>, name: &str, page: &Page) -> PyResult<Survey> {
        self.run(py, &self.catch, |comparison, _| Survey(comparison.examine(name, page.html())))
    }

    /// `survey` with each example shrunk. A function may well fail on the scraps that are tried, so
    /// any `Exception` only rules out that one.
    fn shrink(&self, py: Python<'_>, survey: &Survey) -> PyResult<Survey> {
        let catch = (&self.catch, py.get_type::<PyException>()).into_pyobject(py)?;
        self.run(py, &catch.into_any().unbind(), |comparison, raised| {
            let mut survey = survey.0.clone();
            for group in survey.groups_mut().take_while(|_| raised.borrow().is_none()) {
                comparison.shrink(group);
            }
            Survey(survey)
        })
    }
}

/// The source of one generated page.
#[pyfunction]
pub fn generated_page(seed: u32, case: u32) -> String {
    Generator::default().case(seed, case)
}

/// Every way in which two functions were seen to differ, from `compare`.
///
/// `str` gives the report. `a + b` joins the surveys of different pages by their groups' keys.
#[pyclass(frozen, eq, module = "coppice_html")]
#[derive(Default, PartialEq)]
pub struct Survey(lib::compare::Survey);

#[pymethods]
impl Survey {
    #[new]
    fn new() -> Survey {
        Survey::default()
    }

    /// How many pages were compared.
    #[getter]
    fn pages(&self) -> usize {
        self.0.pages()
    }

    /// How many of them showed any difference, accepted or not.
    #[getter]
    fn differing(&self) -> usize {
        self.0.differing()
    }

    /// The causes of difference that are not accepted, the commonest first.
    #[getter]
    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let groups = self.0.groups().iter().map(|found| group(py, found));
        PyTuple::new(py, groups.collect::<PyResult<Vec<_>>>()?)
    }

    /// The report as one page, with a redline of each example. It runs and fetches nothing.
    fn to_html(&self) -> String {
        self.0.to_html()
    }

    /// The report as `coppice compare --to json` writes it.
    fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0)?)
    }

    /// Loads what `to_json` wrote.
    #[staticmethod]
    fn from_json(json: &str) -> Result<Survey> {
        Ok(Survey(serde_json::from_str(json)?))
    }

    /// The totals, and a survey for each group.
    fn _split(&self) -> Vec<Survey> {
        self.0.clone().split().map(Survey).collect()
    }

    /// The survey after its last merge, without the groups that the text of an accept file lists.
    fn _conclude(&self, accepted: &str) -> Result<Survey> {
        let mut survey = self.0.clone();
        survey.consolidate();
        survey.accept(&Accepted::parse(accepted)?);
        Ok(Survey(survey))
    }

    fn __add__(&self, other: &Survey) -> Survey {
        let mut survey = self.0.clone();
        survey.merge(other.0.clone());
        Survey(survey)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let groups = counted(self.0.groups().len(), "group");
        format!(
            "<Survey of {}: {} differing, {groups}>",
            counted(self.pages(), "page"),
            self.differing()
        )
    }

    fn __hash__(&self) -> Result<u64> {
        Ok(hash(self.to_json()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        Ok(reduce::<Survey>(py, "from_json", (self.to_json()?,))?)
    }
}

fn group<'py>(py: Python<'py>, group: &Group) -> PyResult<Bound<'py, PyAny>> {
    let [(old, old_error), (new, new_error)] = match group.outputs() {
        Some(outputs) => outputs.map(|output| (output.ok(), output.err())),
        None => [(None, None); 2],
    };
    let (key, summary, names) = (group.key(), group.summary(), PyTuple::new(py, group.names())?);
    let fields =
        (key, summary, group.pages(), names, group.input(), old, new, old_error, new_error);
    value(py, "Group", fields)
}
