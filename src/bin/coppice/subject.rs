//! What `select` and `edit` look for: a selector, or with `--pattern` some markup.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use coppice_html::{Pattern, Selector};

use crate::batch::Batch;
use crate::values;

#[derive(Args)]
pub struct SubjectOptions {
    /// A CSS selector; left out if there is a --pattern
    #[arg(required_unless_present = "pattern")]
    selector: Option<OsString>,

    /// Find this markup, in which $NAME captures a name, a value, a text or a node, and $...NAME any
    /// number of nodes, attributes or classes
    #[arg(long, value_name = "MARKUP", value_parser = values::pattern)]
    pattern: Option<Pattern>,
}

pub enum Subject {
    Selector(Selector),
    Pattern(Pattern),
}

impl SubjectOptions {
    /// With a pattern there is no selector, so the word in its place is the first path of `batch`.
    pub fn take(&mut self, batch: &mut Batch) -> Result<Subject> {
        let word = self.selector.take();
        if let Some(pattern) = self.pattern.take() {
            batch.put_first(word.map(Into::into));
            return Ok(Subject::Pattern(pattern));
        }
        let css =
            word.unwrap_or_default().into_string().ok().context("the selector is not UTF-8")?;
        let selector =
            values::selector(&css).map_err(|error| anyhow!("invalid selector: {error}"))?;
        Ok(Subject::Selector(selector))
    }
}
