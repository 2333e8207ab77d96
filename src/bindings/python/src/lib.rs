//! `coppice_html._native`: the library's values as Python objects.
//!
//! Nothing here decides anything about HTML. Plain records and the exceptions are Python classes,
//! in `python/coppice_html`, where `_native.pyi` has the types of this module. The comments on
//! classes and methods become their docstrings.

mod assertions;
mod compare;
mod content;
mod convert;
mod crawl;
mod diff;
mod edit;
mod error;
mod history;
mod merge;
mod node;
mod page;
mod parse;
mod pattern;
mod range;
mod recipe;
mod selector;
mod storage;
mod suggestions;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use pyo3::panic::PanicException;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        assertions::{canonical, html_differences, pattern_absence},
        compare::{Comparison, Survey, generated_page},
        content::{Policy, is_absolute_url, sanitize},
        crawl::{Crawl, parse_record, read_crawl},
        diff::{Diff, Ignore, diff, redline, review},
        edit::Edit,
        history::History,
        merge::{Merged, merge, reconcile},
        node::{Node, Walk, element},
        page::Page,
        parse::{load, parse},
        recipe::Recipe,
        selector::Selector,
        suggestions::{Suggestions, suggestions},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("PanicException", module.py().get_type::<PanicException>())
    }
}
