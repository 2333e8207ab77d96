//! The handle behind `Html`: parsing, writing, typing, and following offsets.

use std::cell::RefCell;
use std::rc::Rc;

use coppice_html::source::Side;
use coppice_html::{Html, LoadOptions, OwnedCursor};
use serde_json::{Value, json};
use slab::Slab;
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::offsets::{byte, bytes, range_json, span_json};

#[wasm_bindgen]
pub struct Version(pub(crate) Rc<Contents>);

pub struct Contents {
    pub html: Html,
    /// The cursors of the nodes that JavaScript holds. Each keeps the tree alive, so they are owned
    /// here, and freeing a version frees them all at once.
    pub cursors: RefCell<Slab<OwnedCursor>>,
}

impl Version {
    pub fn new(html: Html) -> Version {
        Version(Rc::new(Contents { html, cursors: RefCell::default() }))
    }

    /// The result of a tree edit, with its spans in the text that `to_source` gives. If it has no
    /// such text it keeps the old spans, and `to_source` says why.
    pub fn edited(html: Html) -> Version {
        Version::new(html.refresh_spans().unwrap_or(html))
    }

    pub fn html(&self) -> &Html {
        &self.0.html
    }

    /// This version with its offsets in the text that `to_source` gives, or that call's error.
    pub fn written(&self) -> Result<Html> {
        Ok(self.html().refresh_spans()?)
    }
}

/// The library's options for a `ParseOptions` of `html.ts`, as JSON.
fn load_options(json: &str) -> Result<LoadOptions> {
    let given: Value = serde_json::from_str(json)?;
    let mut options = LoadOptions::default().noscript(given["noscript"] == true);
    options = given["name"].as_str().into_iter().fold(options, LoadOptions::name);
    options = given["context"].as_str().into_iter().fold(options, LoadOptions::context);
    options = given["encoding"].as_str().into_iter().try_fold(options, LoadOptions::encoding)?;
    Ok(match given["syntax"].as_str() {
        Some(parser @ ("standard" | "lenient")) => options.parser(parser.parse()?),
        Some(name) => options.syntax_named(name)?,
        None => options,
    })
}

#[wasm_bindgen]
impl Version {
    pub fn parse(source: &str, options: &str) -> Result<Version> {
        Ok(Version::new(Html::load_text(source, &load_options(options)?)?))
    }

    pub fn parse_bytes(bytes: Vec<u8>, options: &str) -> Result<Version> {
        Ok(Version::new(Html::load_bytes(bytes, &load_options(options)?)?))
    }

    pub fn to_source(&self) -> Result<String> {
        Ok(self.html().to_source()?)
    }

    pub fn to_source_lossy(&self) -> String {
        self.html().to_source_lossy()
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.html().to_bytes()?)
    }

    pub fn encoding(&self) -> Option<String> {
        Some(self.html().storage()?.encoding().to_ascii_lowercase())
    }

    pub fn encoding_doubt(&self) -> Option<String> {
        Some(self.html().storage()?.doubt()?.to_string())
    }

    pub fn to_html(&self) -> String {
        self.html().to_html()
    }

    pub fn to_text(&self) -> String {
        self.html().to_text()
    }

    pub fn to_json(&self) -> String {
        self.html().to_json()
    }

    pub fn equals(&self, other: &Version) -> bool {
        self.html() == other.html()
    }

    pub fn diagnostics(&self) -> String {
        let listed = self.html().diagnostics_for_author().into_iter().map(|diagnostic| {
            let unclosed = diagnostic.unclosed_elements().iter().map(|element| {
                json!({"name": element.name(), "startTag": span_json(element.start_tag())})
            });
            json!({
                "id": diagnostic.id(),
                "message": diagnostic.summary(),
                "sentence": diagnostic.sentence(),
                "span": span_json(diagnostic.span()),
                "unclosed": Value::from_iter(unclosed),
            })
        });
        Value::from_iter(listed).to_string()
    }

    /// Whether `offset` is between the halves of a surrogate pair.
    pub fn is_inside_pair(&self, offset: usize) -> Result<bool> {
        let html = self.written()?;
        let is_boundary = |offset| html.byte_offset(offset).is_some();
        Ok(!is_boundary(offset) && is_boundary(offset.saturating_add(1)))
    }

    pub fn splice(&self, start: usize, end: usize, text: &str) -> Result<Version> {
        let range = bytes(&self.written()?, start, end)?;
        Ok(Version::new(self.html().splice_source(range, text)?))
    }

    pub fn reparsed(&self) -> String {
        range_json(self.html(), self.html().reparsed_range()).to_string()
    }

    pub fn follow_offset(
        &self,
        earlier: &Version,
        offset: usize,
        goes_after: Option<bool>,
    ) -> Result<Option<usize>> {
        let (old, new) = (earlier.html(), self.html());
        let offset = byte(&earlier.written()?, offset)?;
        let found = match goes_after {
            None => new.follow_offset(old, offset),
            Some(true) => new.follow_offset_with(old, offset, Side::After),
            Some(false) => new.follow_offset_with(old, offset, Side::Before),
        };
        let written = self.written()?;
        Ok(found.and_then(|offset| written.utf16_offset(offset)))
    }

    pub fn follow_range(&self, earlier: &Version, start: usize, end: usize) -> Result<String> {
        let range = bytes(&earlier.written()?, start, end)?;
        let found = self.html().follow_range(earlier.html(), range);
        Ok(range_json(&self.written()?, found).to_string())
    }
}
