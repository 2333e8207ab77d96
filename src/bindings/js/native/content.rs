//! Sanitizing, Markdown, and decoding a file.

use coppice_html::encoding::{DecodeOptions, Decoded, Doubt, Evidence};
use coppice_html::{MarkdownOptions, Pass, SanitizeOptions};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::version::Version;

/// `given` is the name of a preset, or the JSON of a policy file.
fn policy(given: &str) -> Result<SanitizeOptions> {
    if given.starts_with('{') {
        return Ok(SanitizeOptions::from_json(given)?);
    }
    SanitizeOptions::preset(given).ok_or_else(|| {
        let known = SanitizeOptions::PRESETS.join(", ");
        Thrown::new("OptionError", format!("there is no preset {given:?}; choose from {known}"))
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

/// The text of a file and the name of its encoding. `fallback` takes the place of a guess.
#[wasm_bindgen]
pub fn decode(bytes: &[u8], fallback: Option<String>) -> Result<Vec<String>> {
    let mut decoded = Decoded::new(bytes.into(), &DecodeOptions::default());
    if let Some(label) = fallback.filter(|_| decoded.evidence() == Evidence::Guess) {
        decoded = Decoded::new(bytes.into(), &DecodeOptions::default().encoding(&label)?);
    }
    match decoded.doubt() {
        Some(doubt @ Doubt::Malformed { .. }) => Err(Thrown::new(
            "EncodingError",
            format!("{doubt}; mend the file, or name the right encoding"),
        )),
        _ => Ok(vec![decoded.text().into(), decoded.encoding().to_ascii_lowercase()]),
    }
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
        base: Option<String>,
        hidden: Option<bool>,
        links: Option<bool>,
        images: Option<bool>,
        tex_in_text: Option<bool>,
    ) -> Result<String> {
        let mut options =
            base.into_iter().try_fold(MarkdownOptions::default(), MarkdownOptions::base)?;
        let setters = [
            MarkdownOptions::hidden,
            MarkdownOptions::links,
            MarkdownOptions::images,
            MarkdownOptions::tex_in_text,
        ];
        for (set, value) in setters.into_iter().zip([hidden, links, images, tex_in_text]) {
            options = value.into_iter().fold(options, set);
        }
        Ok(self.html().to_markdown_with(&options))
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
