//! The options that say how a page is read, and the reading.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::standard::{self, Budgets, ParseOptions};
use encoding_rs::Encoding;

use crate::encoding::Decoded;
use crate::files::Input;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Which parser builds the tree
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub parser: Parser,

    /// The encoding of input that has no byte order mark [default: its meta tag's, or a guess]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,

    /// Refuse any input longer than this
    #[arg(long, value_name = "N", default_value_t = 256 << 20)]
    max_bytes: u64,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Parser {
    /// Build the tree that a browser builds
    #[default]
    Standard,
    /// Keep to the markup as written, and add nothing
    Lenient,
}

impl InputOptions {
    /// Reads and decodes a page.
    pub fn read(&self, input: &Input) -> Result<Decoded> {
        let bytes = match input.path() {
            None => self.read_bytes(io::stdin().lock(), 0)?,
            Some(path) => {
                let file = File::open(path)?;
                self.read_bytes(&file, file.metadata()?.len())?
            }
        };
        Decoded::new(bytes, self.encoding)
    }

    pub fn parse(&self, text: &str) -> Result<Html> {
        match self.parser {
            Parser::Standard => {
                // The bytes have been counted, and their text may be longer.
                let budgets = Budgets::untrusted().max_input_bytes(u64::MAX);
                Ok(standard::parse(text, &ParseOptions::untrusted().budgets(budgets))?.into_html())
            }
            Parser::Lenient => Ok(Html::parse(text)),
        }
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

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not a known encoding label, such as utf-8, windows-1252 or shift_jis")
}
