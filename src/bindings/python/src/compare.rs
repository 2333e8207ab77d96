//! The steps of a comparison, which `comparing.py` runs in one process and `spark.py` on many.

use std::cell::RefCell;

use coppice_html as lib;
use lib::compare::{Accepted, Group};
use lib::diff::DiffOptions;
use lib::testing::{Generator, laws, on_strings};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::convert::{Reduced, counted, hash, reduce, value};
use crate::diff::Ignore;
use crate::error::{Error, Result, type_error, value_error};
use crate::page::Page;
use crate::selector::Css;

/// Two functions of a page's source, or one and its law. An exception that `catch` names is a difference.
#[pyclass(frozen, module = "coppice_html._native")]
pub struct Comparison {
    function: Py<PyAny>,
    judge: Judge,
    catch: Py<PyAny>,
    options: DiffOptions,
    max_trials: usize,
    known: Accepted,
    reading: Option<lib::LoadOptions>,
}

/// What a function is held to.
enum Judge {
    New(Py<PyAny>),
    Idempotent,
    KeepsText,
    SurvivesReparse,
    ChangesOnly(lib::Selector),
}

impl Judge {
    /// A function, or the name of a law with its selector.
    fn of(other: Bound<'_, PyAny>) -> Result<Judge> {
        let Ok((law, selector)) = other.extract::<(String, Option<Css>)>() else {
            return Ok(Judge::New(function(other)?));
        };
        match (&*law.replace('_', "-"), selector) {
            ("idempotent", None) => Ok(Judge::Idempotent),
            ("keeps-text", None) => Ok(Judge::KeepsText),
            ("survives-reparse", None) => Ok(Judge::SurvivesReparse),
            ("changes-only", Some(selector)) => Ok(Judge::ChangesOnly(selector.0)),
            _ => Err(value_error(
                "the laws are idempotent, keeps-text, survives-reparse, and with a selector, changes-only",
            )),
        }
    }
}

fn function(value: Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    if value.is_callable() { Ok(value.unbind()) } else { Err(type_error("a function", &value)) }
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
            let transform = |function: &Py<PyAny>| {
                let (function, raised) = (Python::attach(|py| function.clone_ref(py)), &raised);
                on_strings(move |source| {
                    Python::attach(|py| call(function.bind(py), source, catch, raised))
                })
            };
            let own = transform(&self.function);
            let comparison = match &self.judge {
                Judge::New(new) => lib::testing::Comparison::new(own, transform(new)),
                Judge::Idempotent => laws::idempotent(own),
                Judge::KeepsText => laws::keeps_text(own),
                Judge::SurvivesReparse => laws::survives_reparse(own),
                Judge::ChangesOnly(selector) => {
                    laws::changes_only(selector, own).map_err(Error::from)?
                }
            };
            // With a generator of its own, a comparison reads outputs with the parser of each page.
            let comparison = (self.reading.clone().into_iter())
                .fold(comparison, lib::testing::Comparison::reading)
                .generator(Generator::default())
                .accepting(self.known.clone())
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
    #[pyo3(signature = (old, new, catch, ignore, max_trials, accepted, parser=None, context=None))]
    #[expect(clippy::too_many_arguments, reason = "they are those of `compare`")]
    fn new(
        old: Bound<'_, PyAny>,
        new: Bound<'_, PyAny>,
        catch: Py<PyAny>,
        ignore: Option<&Ignore>,
        max_trials: usize,
        accepted: &str,
        parser: Option<&str>,
        context: Option<&str>,
    ) -> Result<Comparison> {
        let reading = crate::parse::options(old.py(), [parser, None, context, None], false)?;
        reading.check()?;
        Ok(Comparison {
            function: function(old)?,
            judge: Judge::of(new)?,
            catch,
            options: Ignore::options(ignore),
            max_trials,
            known: Accepted::parse(accepted)?,
            reading: parser.or(context).map(|_| reading),
        })
    }

    /// `survey` after its last merge: without what is accepted, and with like groups folded.
    fn conclude(&self, survey: &Survey) -> Survey {
        let mut survey = survey.0.clone();
        survey.consolidate();
        survey.accept(&self.known);
        survey.fold();
        Survey(survey)
    }

    /// The text of the accept file to keep after a concluded `survey`.
    fn updated(&self, survey: &Survey) -> String {
        self.known.updated(&survey.0).to_string()
    }

    /// Whether what is accepted is a bare list of keys.
    fn accepts_by_key(&self) -> bool {
        self.known.is_version_1()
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

/// The source of the page that a report calls "generated page `number`".
#[pyfunction]
#[pyo3(signature = (number, *, seed=0))]
pub fn generated_page(number: u32, seed: u32) -> String {
    Generator::default().case(seed, number)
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

    /// The entries of the accept file that no longer occur.
    #[getter]
    fn unused<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.unused())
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

    /// All of `surveys` joined. Unlike `sum`, it does not copy the total at each step.
    #[staticmethod]
    fn _sum(surveys: &Bound<'_, PyAny>) -> PyResult<Survey> {
        let mut total = lib::compare::Survey::default();
        for survey in surveys.try_iter()? {
            total.merge(survey?.cast::<Survey>()?.get().0.clone());
        }
        Ok(Survey(total))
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
    let changes = PyTuple::new(py, group.changes().into_iter().map(|change| change.text()))?;
    let members = group.members().iter().map(|member| self::group(py, member));
    let members = PyTuple::new(py, members.collect::<PyResult<Vec<_>>>()?)?;
    let (pages, input) = (group.pages(), group.input());
    let fields =
        (key, summary, pages, names, input, old, new, old_error, new_error, changes, members);
    value(py, "Group", fields)
}
