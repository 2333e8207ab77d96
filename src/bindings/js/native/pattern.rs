//! Finding and replacing by a pattern.

use coppice_html::Pattern;
use coppice_html::edit::PatternError;
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::offsets::span_json;
use crate::version::Version;

/// The pattern `text`, or its mistake with the position in UTF-16 units.
fn pattern(text: &str) -> Result<Pattern> {
    Pattern::parse(text).map_err(|error| {
        let position = error.position().and_then(|at| Some(text.get(..at)?.encode_utf16().count()));
        let place =
            position.map(|at| format!(", at offset {at} of the pattern")).unwrap_or_default();
        Thrown::with(
            "PatternError",
            format!("{}{place}", error.reason()),
            json!({"position": position}),
        )
    })
}

impl From<PatternError> for Thrown {
    fn from(error: PatternError) -> Thrown {
        Thrown::new("PatternError", error)
    }
}

#[wasm_bindgen]
impl Version {
    pub fn find_pattern(&self, text: &str) -> Result<String> {
        let all = self.html().find_pattern(&pattern(text)?)?.into_iter().map(|found| {
            let paths = Vec::from_iter(found.nodes.iter().map(|node| node.path()));
            let captures = Map::from_iter(found.captures.into_iter().map(|(name, it)| (name, it.into())));
            json!({"paths": paths, "span": span_json(found.span), "source": found.source, "captures": captures})
        });
        Ok(Value::from_iter(all).to_string())
    }

    pub fn replace_pattern(&self, text: &str, replacement: &str) -> Result<Version> {
        Ok(Version::edited(self.html().replace_pattern(&pattern(text)?, replacement)?))
    }
}
