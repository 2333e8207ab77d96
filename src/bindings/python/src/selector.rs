//! `Selector`, and the arguments that take one or a string.

use coppice_html as lib;
use lib::records::{Field, FieldError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{hash, quoted};
use crate::error::{Error, Result, raised, type_error};

/// A list of CSS selectors, checked and parsed once. A `str` serves wherever one is taken.
#[pyclass(frozen, module = "coppice_html")]
pub struct Selector(lib::Selector);

#[pymethods]
impl Selector {
    #[new]
    fn new(css: Css) -> Selector {
        Selector(css.0)
    }

    fn __str__(&self) -> &str {
        self.0.as_str()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Selector({})", quoted(py, self.0.as_str())?))
    }

    fn __eq__(&self, other: &Selector) -> bool {
        self.0.as_str() == other.0.as_str()
    }

    fn __hash__(&self) -> u64 {
        hash(self.0.as_str())
    }

    fn __getnewargs__(&self) -> (&str,) {
        (self.0.as_str(),)
    }
}

/// An argument that is a `Selector` or a `str`.
pub struct Css(pub lib::Selector);

impl FromPyObject<'_, '_> for Css {
    type Error = Error;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> Result<Css> {
        if let Ok(css) = object.cast::<PyString>() {
            return Ok(Css(css.to_str()?.parse()?));
        }
        let selector = object.cast::<Selector>().map_err(|_| type_error("a selector", &object))?;
        Ok(Css(selector.get().0.clone()))
    }
}

/// The field that `SELECTOR` or `SELECTOR@ATTRIBUTE` describes.
pub fn field(source: &str, hidden: bool) -> Result<Field> {
    format!("field={source}").parse().map(|field: Field| field.hidden(hidden)).map_err(|error| {
        match error {
            FieldError::Selector(error) => error.into(),
            _ => raised::SelectorError::new_err(format!(
                "expected SELECTOR or SELECTOR@ATTRIBUTE, not {source:?}"
            ))
            .into(),
        }
    })
}
