//! Sanitizing, Markdown and articles.

use std::path::PathBuf;
use std::sync::LazyLock;

use coppice_html as lib;
use lib::{ArticleOptions, LoadOptions, MarkdownOptions, SanitizeOptions};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use serde_json::{Map, Value};

use crate::convert::{Reduced, hash, read_text, reduce, value};
use crate::error::{Result, raised};
use crate::page::Page;

static DEFAULT_POLICY: LazyLock<SanitizeOptions> = LazyLock::new(SanitizeOptions::default);

/// What sanitizing keeps. No policy lets through a script, a handler or an unsafe URL.
///
/// It starts from the default, or from the `preset` "plain_text", "comments", "articles" or "toolkit". Each
/// keyword is a key of the policy file, and replaces that setting. An unknown key raises
/// `PolicyError`, and asking for something unsafe gives a `UserWarning`.
#[pyclass(frozen, module = "coppice_html")]
pub struct Policy(SanitizeOptions);

impl Policy {
    pub fn or_default(policy: Option<&Policy>) -> &SanitizeOptions {
        policy.map_or(&DEFAULT_POLICY, |policy| &policy.0)
    }

    fn checked(py: Python<'_>, options: SanitizeOptions) -> Result<Policy> {
        for warning in options.check() {
            py.import("warnings")?.call_method1("warn", (warning.to_string(),))?;
        }
        Ok(Policy(options))
    }
}

fn settings_of(options: &SanitizeOptions) -> Result<Map<String, Value>> {
    Ok(serde_json::from_str(&options.to_json()?)?)
}

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (preset=None, **settings))]
    fn new(
        py: Python<'_>,
        preset: Option<&str>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> Result<Policy> {
        let refuse =
            |reason: String| raised::PolicyError::new_err(format!("invalid policy: {reason}"));
        let name = preset.unwrap_or("default");
        let mut all = settings_of(&SanitizeOptions::preset(name).ok_or_else(|| {
            let known = SanitizeOptions::PRESETS.join(", ").replace('-', "_");
            refuse(format!("there is no preset {name:?}; choose from {known}"))
        })?)?;
        if let Some(settings) = settings {
            // JSON has no sets, so any other iterable becomes a sorted list.
            let lists =
                [("default", py.import("builtins")?.getattr("sorted")?)].into_py_dict(py)?;
            let json = py.import("json")?.call_method("dumps", (settings,), Some(&lists))?;
            all.extend(serde_json::from_str::<Map<_, _>>(json.extract()?)?);
        }
        let options = serde_json::from_value(all.into());
        Policy::checked(py, options.map_err(|error| refuse(error.to_string()))?)
    }

    /// Reads a policy's file, as `coppice sanitize --policy` does.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Policy> {
        Policy::from_json(py, &read_text(py, &path)?)
    }

    /// Reads the text of a policy's file.
    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> Result<Policy> {
        Policy::checked(py, SanitizeOptions::from_json(json)?)
    }

    /// The text of the policy's file.
    fn to_json(&self) -> Result<String> {
        Ok(self.0.to_json()?)
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        let (defaults, json) = (settings_of(&DEFAULT_POLICY)?, py.import("json")?);
        let mut shown = Vec::new();
        for (key, setting) in settings_of(&self.0)? {
            if defaults.get(&key) != Some(&setting) {
                let setting = json.call_method1("loads", (setting.to_string(),))?;
                shown.push(format!("{key}={}", setting.repr()?));
            }
        }
        Ok(format!("Policy({})", shown.join(", ")))
    }

    fn __eq__(&self, other: &Policy) -> Result<bool> {
        Ok(self.to_json()? == other.to_json()?)
    }

    fn __hash__(&self) -> Result<u64> {
        Ok(hash(self.to_json()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        Ok(reduce::<Policy>(py, "from_json", (self.to_json()?,))?)
    }
}

/// Makes untrusted markup safe to put in a page, wherever ordinary content can go.
///
/// It is `parse(markup, context="body").sanitize(policy).to_html()` in one step.
#[pyfunction]
#[pyo3(signature = (markup, policy=None))]
pub fn sanitize(py: Python<'_>, markup: &str, policy: Option<&Policy>) -> Result<String> {
    py.detach(|| {
        let fragment = lib::Html::load_text(markup, &LoadOptions::default().context("body"))?;
        Ok(fragment.to_sanitized_html(Policy::or_default(policy)))
    })
}

/// Whether `url` can be a `base`.
#[pyfunction]
pub fn is_absolute_url(url: &str) -> bool {
    ArticleOptions::default().base(url).is_ok()
}

pub fn markdown_options(base: Option<&str>, hidden: Option<bool>) -> Result<MarkdownOptions> {
    let options = hidden.into_iter().fold(MarkdownOptions::default(), MarkdownOptions::hidden);
    Ok(base.into_iter().try_fold(options, MarkdownOptions::base)?)
}

pub fn article<'py>(py: Python<'py>, page: &Page, base: Option<&str>) -> Result<Bound<'py, PyAny>> {
    let options = base.into_iter().try_fold(Default::default(), ArticleOptions::base)?;
    let (json_ld, article) = page.work(py, |html| {
        let article = html.article(&options);
        (article.json_ld().iter().map(Value::to_string).collect::<Vec<_>>(), article)
    });
    let fields = (
        Page::from(article.content().clone()),
        article.kind().to_string(),
        article.confidence(),
        article.title(),
        article.byline(),
        PyTuple::new(py, article.authors())?,
        article.date(),
        article.iso_date(),
    );
    let more = (
        article.language(),
        article.url(),
        article.description(),
        article.site_name(),
        article.image(),
        PyTuple::new(py, article.tags())?,
        PyTuple::new(py, json_ld)?,
    );
    // Only tuples of up to twelve items convert.
    let all = fields.into_pyobject(py)?.add(more)?;
    Ok(value(py, "Article", all.cast_into::<PyTuple>().map_err(PyErr::from)?)?)
}
