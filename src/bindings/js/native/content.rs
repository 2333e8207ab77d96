//! Sanitizing, Markdown, and the encoding that a file declares.

use coppice_html::standard::declared_encoding;
use coppice_html::{MarkdownOptions, Pass, SanitizeOptions};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::version::Version;

/// `given` is the name of a preset, or the JSON of a policy file.
fn policy(given: &str) -> Result<SanitizeOptions> {
    Ok(match given {
        "default" => SanitizeOptions::default(),
        "plain-text" => SanitizeOptions::for_plain_text(),
        "comments" => SanitizeOptions::for_comments(),
        "articles" => SanitizeOptions::for_articles(),
        json if json.starts_with('{') => SanitizeOptions::from_json(json)?,
        name => {
            let known = "default, plain-text, comments, articles";
            let message = format!("there is no preset {name:?}; choose from {known}");
            return Err(Thrown::new("OptionError", message));
        }
    })
}

#[wasm_bindgen]
pub fn policy_json(given: &str) -> Result<String> {
    Ok(policy(given)?.to_json()?)
}

#[wasm_bindgen]
pub fn policy_warnings(given: &str) -> Result<Vec<String>> {
    Ok(policy(given)?.check().iter().map(ToString::to_string).collect())
}

#[wasm_bindgen]
pub fn encoding_of(bytes: &[u8]) -> Option<String> {
    declared_encoding(bytes, None)?.name()
}

#[wasm_bindgen]
impl Version {
    pub fn sanitize(&self, given: &str) -> Result<Version> {
        Ok(Version::new(self.html().sanitize(&policy(given)?)))
    }

    pub fn normalize_pasted(&self) -> Version {
        Version::edited(self.html().normalize_pasted())
    }

    pub fn to_markdown(
        &self,
        base: &str,
        hidden: Option<bool>,
        links: Option<bool>,
        images: Option<bool>,
        tex_in_text: Option<bool>,
    ) -> String {
        let mut options = MarkdownOptions::default().base(base);
        let setters = [
            MarkdownOptions::hidden,
            MarkdownOptions::links,
            MarkdownOptions::images,
            MarkdownOptions::tex_in_text,
        ];
        for (set, value) in setters.into_iter().zip([hidden, links, images, tex_in_text]) {
            options = value.into_iter().fold(options, set);
        }
        self.html().to_markdown_with(&options)
    }
}

#[wasm_bindgen]
pub struct Sanitizer(Pass);

#[wasm_bindgen]
impl Sanitizer {
    pub fn of(given: &str) -> Result<Sanitizer> {
        Ok(Sanitizer(Pass::sanitize(policy(given)?)))
    }

    pub fn run(&mut self, page: &Version) -> Version {
        Version::new(self.0.run(page.html()))
    }
}
