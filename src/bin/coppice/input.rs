//! The options under "Input" in every command's help, and the reading and parsing that they govern.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};

use anyhow::{Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::encoding::{DecodeOptions, Decoded, Doubt, EncodingError, Evidence};
use coppice_html::standard::{self, Budget, Budgets, ParseOptions, ScriptingMode, StandardError};

use crate::files::Input;
use crate::status;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Which parser builds the tree
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub parser: Parser,

    /// Parse as a browser without scripts does, so that `noscript` holds elements and not text
    #[arg(long)]
    noscript: bool,

    /// The encoding of input that has no byte order mark [default: the declared one, or a guess]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<DecodeOptions>,

    /// Refuse any page longer than this
    #[arg(long, value_name = "N", default_value_t = 256 << 20)]
    max_bytes: u64,

    /// Refuse a standard tree of more levels than this
    #[arg(long, value_name = "N", default_value_t = usual_limit(Budget::Depth))]
    #[arg(hide_short_help = true)]
    max_depth: u64,

    /// Refuse a standard tree that is more than this many times the size of its source
    #[arg(long, value_name = "N", default_value_t = usual_limit(Budget::Expansion))]
    #[arg(hide_short_help = true)]
    max_expansion: u64,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Parser {
    /// Build the tree that a browser builds
    #[default]
    Standard,
    /// Keep to the markup as written, and add nothing
    Lenient,
}

/// A page that has been read. `Display` gives its name.
pub struct Page {
    pub input: Input,
    pub source: Decoded,
}

impl InputOptions {
    /// Reads and decodes a page.
    pub fn read(&self, input: Input) -> Result<Page> {
        let bytes = match input.path() {
            None => self.read_bytes(io::stdin().lock(), 0)?,
            Some(path) => {
                let file = File::open(path)?;
                self.read_bytes(&file, file.metadata()?.len())?
            }
        };
        Ok(Page { input, source: Decoded::new(bytes, &self.encoding.clone().unwrap_or_default()) })
    }

    pub fn parse(&self, text: &str) -> Result<Html> {
        if self.parser == Parser::Lenient {
            return Ok(Html::parse(text));
        }
        // The bytes have been counted, and their text may be longer.
        let budgets =
            Budgets::default().max_depth(self.max_depth).max_expansion(self.max_expansion);
        let scripting = if self.noscript { ScriptingMode::Disabled } else { ScriptingMode::Inert };
        let options = ParseOptions::untrusted().budgets(budgets).scripting_mode(scripting);
        Ok(standard::parse(text, &options).map_err(with_remedy)?.into_html())
    }

    /// A pipe has no length to expect and a file can grow, so the limit binds the reading too.
    fn read_bytes(&self, reader: impl Read, expected: u64) -> Result<Vec<u8>> {
        let limit = self.max_bytes;
        let mut bytes = Vec::new();
        if expected <= limit {
            bytes.try_reserve_exact(expected.try_into()?)?;
            reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        }
        ensure!(
            expected.max(bytes.len() as u64) <= limit,
            "the input is longer than the limit of {limit} bytes; raise it with --max-bytes"
        );
        Ok(bytes)
    }
}

impl Page {
    /// The line that tells the user why the page may have been misread.
    pub fn warning(&self) -> Option<String> {
        let doubt = self.source.doubt()?;
        let effect =
            if matches!(doubt, Doubt::Malformed { .. }) { "; they became U+FFFD" } else { "" };
        Some(status::warning(format_args!("{self}: {doubt}{effect}{}", remedy(&doubt))))
    }

    /// Refuses a page whose bytes could not be written back as they were.
    pub fn ensure_exact(&self) -> Result<()> {
        match self.source.doubt() {
            Some(doubt @ Doubt::Malformed { .. }) => bail!("{doubt}{}", remedy(&doubt)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)
    }
}

fn remedy(doubt: &Doubt) -> &'static str {
    match doubt {
        // No option overrides a byte order mark.
        Doubt::Malformed { evidence: Evidence::ByteOrderMark, .. } => "",
        Doubt::Guessed { .. } => {
            "; if that byte is a stray one pass --encoding utf-8, or else name the right encoding"
        }
        _ if doubt.suggests_utf8() => "; if it is, pass --encoding utf-8",
        _ => "; if the encoding is wrong, name the right one with --encoding",
    }
}

fn with_remedy(error: StandardError) -> anyhow::Error {
    let StandardError::BudgetExceeded { budget, .. } = error else { return error.into() };
    match budget {
        Budget::Depth => anyhow!("{error}; raise it with --max-depth"),
        Budget::Expansion => anyhow!("{error}; raise it with --max-expansion"),
        _ => anyhow!("{error}; only --parser lenient reads more"),
    }
}

fn usual_limit(budget: Budget) -> u64 {
    Budgets::untrusted().limit(budget).unwrap_or(u64::MAX)
}

fn encoding(label: &str) -> Result<DecodeOptions, EncodingError> {
    DecodeOptions::default().encoding(label)
}
