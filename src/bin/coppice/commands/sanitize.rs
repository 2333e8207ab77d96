//! `coppice sanitize`: each page cleaned by a policy that flags or a file describe.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use coppice_html::report::Location;
use coppice_html::sanitize::Removal;
use coppice_html::{Html, SanitizeOptions};
use encoding_rs::UTF_8;

use crate::batch::{Batch, Out, Page, Purpose};
use crate::output::{Format, OutputOptions};
use crate::status::{self, Status};
use crate::values::Names;

/// Remove all that could run or load code, and all that is not on an allowlist
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice sanitize comment.html
  coppice sanitize --elements p,a,em --attributes href --schemes https comment.html
  coppice sanitize --preset articles --report --out-dir clean/ uploads/")]
pub struct Sanitize {
    #[command(flatten)]
    policy: Policy,

    /// List what was removed, and why, on standard error
    #[arg(long)]
    report: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

#[derive(Args)]
#[group(skip)]
struct Policy {
    /// Keep these elements, in place of the policy's
    #[arg(long, value_name = "a,b")]
    elements: Option<Names>,

    /// Keep these attributes on every element, in place of the policy's
    #[arg(long, value_name = "a,b")]
    attributes: Option<Names>,

    /// Keep URLs of these schemes, in place of the policy's
    #[arg(long, value_name = "a,b")]
    schemes: Option<Names>,

    /// Keep comments
    #[arg(long)]
    comments: bool,

    /// Keep words apart where a block between them goes [default, but for toolkit and version 1 files]
    #[arg(long, hide_short_help = true)]
    separate_blocks: bool,

    /// Write a space inside a URL as %20 instead of removing it [default, likewise]
    #[arg(long, hide_short_help = true)]
    encode_url_spaces: bool,

    /// Remove hidden elements and the title with their text [default, likewise]
    #[arg(long, hide_short_help = true)]
    drop_hidden: bool,

    /// Keep the prose inside a form or a button [default, likewise]
    #[arg(long, hide_short_help = true)]
    unwrap_forms: bool,

    /// Turn markup pasted from Google Docs or Word into plain HTML first
    #[arg(long)]
    pasted: bool,

    /// Start from the policy in this JSON file
    #[arg(long = "policy", value_name = "FILE", value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Start from a policy for a common job
    #[arg(long, value_parser = SanitizeOptions::PRESETS, ignore_case = true, conflicts_with = "file")]
    preset: Option<String>,
}

impl Sanitize {
    pub fn run(self) -> Result<Status> {
        let Sanitize { policy, report, output, batch } = self;
        let options = policy.load()?;
        for warning in options.check() {
            status::say(status::warning(warning));
        }
        if !report && output.to != Format::Html {
            return batch.convert(&output, |page, _| page.sanitize(&options));
        }
        let plan = batch.plan(Purpose::Convert, output.extension()?)?;
        batch.run(plan, |page: &Page, out: &mut Out| {
            let html = batch.input.parse(page)?;
            if !report {
                out.write_all(html.to_sanitized_html(&options).as_bytes())?;
                return Ok(Status::Success);
            }
            let (clean, removals) = html.sanitize_with_report(&options);
            list(&page.to_string(), &html, &removals, out);
            output.write(&clean, out)?;
            Ok(Status::Success)
        })
    }
}

type Setter = fn(SanitizeOptions, bool) -> SanitizeOptions;

impl Policy {
    fn load(self) -> Result<SanitizeOptions> {
        let mut options = match (self.file, self.preset) {
            (Some(path), _) => read_policy(&path).with_context(|| path.display().to_string())?,
            (None, name) => {
                name.and_then(|name| SanitizeOptions::preset(&name)).unwrap_or_default()
            }
        };
        if let Some(names) = self.elements {
            options = options.elements(names);
        }
        if let Some(names) = self.attributes {
            options = options.attributes(names);
        }
        if let Some(names) = self.schemes {
            options = options.schemes(names);
        }
        let switches: [(bool, Setter); 6] = [
            (self.comments, SanitizeOptions::comments),
            (self.separate_blocks, SanitizeOptions::separate_blocks),
            (self.encode_url_spaces, SanitizeOptions::encode_url_spaces),
            (self.drop_hidden, SanitizeOptions::drop_hidden),
            (self.unwrap_forms, SanitizeOptions::unwrap_forms),
            (self.pasted, SanitizeOptions::normalize_pasted),
        ];
        let given = switches.into_iter().filter(|(is_given, _)| *is_given);
        Ok(given.fold(options, |options, (_, set)| set(options, true)))
    }
}

fn read_policy(path: &Path) -> Result<SanitizeOptions> {
    let bytes = fs::read(path)?;
    let (json, encoding, is_malformed) = UTF_8.decode(&bytes);
    anyhow::ensure!(!is_malformed, "the policy is not valid {}", encoding.name());
    Ok(SanitizeOptions::from_json(&json)?)
}

fn list(name: &str, page: &Html, removals: &[Removal], out: &mut Out) {
    let describe = |removal: &Removal| match removal
        .span()
        .and_then(|span| Location::of(page, span.bytes().start))
    {
        Some(location) => format!("{name}:{location}: removed {removal}"),
        None => format!("{name}: removed {removal}"),
    };
    // Standard error has no buffer.
    for removals in removals.chunks(256) {
        out.say(removals.iter().map(describe).collect::<Vec<_>>().join("\n"));
    }
}
