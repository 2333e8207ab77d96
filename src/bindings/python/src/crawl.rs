//! `read_crawl`: the pages of a WARC, of JSON lines or of a gzipped page.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use coppice_html as lib;
use lib::crawl::CrawlOptions;
use lib::encoding::Decoded;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::value;
use crate::error::{Result, os_error, type_error};
use crate::page::Page;
use crate::storage::{decode_options, warn_of};

/// Each read of a Python file takes the GIL, so reads are large.
const READ_BYTES: usize = 1 << 20;

/// An iterator over the pages of a WARC or of JSON lines, plain or gzipped, as `Record`s.
///
/// `file` is a path, or a file that is open for reading bytes. A page that cannot be read, or is
/// longer than `max_bytes`, is a record with an `error`. `encoding` overrides what pages declare.
#[pyfunction]
#[pyo3(signature = (file, *, encoding=None, max_bytes=None))]
pub fn read_crawl(
    file: &Bound<'_, PyAny>,
    encoding: Option<&str>,
    max_bytes: Option<u64>,
) -> Result<Crawl> {
    let options = CrawlOptions::default().decoding(decode_options(file.py(), encoding)?);
    let options = max_bytes.into_iter().fold(options, CrawlOptions::max_bytes);
    let raised = Raised::default();
    let reader: Box<dyn Read + Send> = if file.hasattr("read")? {
        let file = PythonFile { file: file.clone().unbind(), raised: raised.clone() };
        Box::new(BufReader::with_capacity(READ_BYTES, file))
    } else {
        let path: PathBuf = file.extract()?;
        Box::new(File::open(&path).map_err(|error| os_error(&error, &path))?)
    };
    let crawl = file.py().detach(|| lib::crawl::Crawl::new(reader, &options));
    raised.check()?;
    Ok(Crawl { crawl: Mutex::new(crawl?), raised })
}

/// The page of a `Record` whose `html` and `read_as` are these.
#[pyfunction]
pub fn parse_record(py: Python<'_>, html: &str, read_as: &str) -> Result<Page> {
    let load = || lib::Html::load_decoded(&Decoded::from_text(html, read_as), &Default::default());
    Ok(py.detach(load)?.into())
}

/// The iterator of `read_crawl`.
#[pyclass(frozen, module = "coppice_html._native")]
pub struct Crawl {
    /// Locked only without the GIL, which its reader may need.
    crawl: Mutex<lib::crawl::Crawl<'static>>,
    raised: Raised,
}

#[pymethods]
impl Crawl {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let next = py.detach(|| {
            let record = self.crawl.lock().unwrap_or_else(PoisonError::into_inner).next();
            record.map(lib::crawl::Record::decode)
        });
        self.raised.check()?;
        let Some((origin, page)) = next else { return Ok(None) };
        let (page, error) = (page.as_ref().ok(), page.as_ref().err().map(ToString::to_string));
        warn_of(py, page.and_then(|page| page.doubt()), origin.url())?;
        let html = page.map(|page| page.text());
        let read_as = page.and_then(Decoded::read_as);
        let fields = (origin.number(), origin.url(), origin.status(), html, error, read_as);
        value(py, "Record", fields).map(Some)
    }
}

/// An exception from a file's `read`. The library would take it for damage to the crawl.
#[derive(Clone, Default)]
struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    fn replace(&self, error: Option<PyErr>) -> Option<PyErr> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), error)
    }

    fn check(&self) -> PyResult<()> {
        self.replace(None).map_or(Ok(()), Err)
    }
}

struct PythonFile {
    file: Py<PyAny>,
    raised: Raised,
}

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = Python::attach(|py| {
            let chunk = self.file.bind(py).call_method1("read", (buffer.len(),))?;
            let bytes =
                chunk.cast::<PyBytes>().map_err(|_| type_error("a file of bytes", &chunk))?;
            Ok(bytes.as_bytes().read(buffer)?)
        });
        read.map_err(|error| {
            self.raised.replace(Some(error));
            io::Error::other("the file's read raised an exception")
        })
    }
}
