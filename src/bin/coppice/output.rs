//! The options that say how a tree is written, and the writing.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use coppice_html::Html;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    pub to: Format,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Html,
    Text,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    /// The extension of a file in this format; `None` keeps the input's own.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Format::Html => None,
            Format::Text => Some("txt"),
            Format::Markdown => Some("md"),
        }
    }
}

impl OutputOptions {
    /// Writes a whole page. HTML is exactly the markup; the other formats end their last line.
    pub fn write(&self, page: &Html, out: &mut impl Write) -> io::Result<()> {
        match self.to {
            Format::Html => out.write_all(page.to_html().as_bytes()),
            Format::Text => write_lines(&page.to_text(), out),
            Format::Markdown => write_lines(&page.to_markdown(), out),
        }
    }
}

fn write_lines(text: &str, out: &mut impl Write) -> io::Result<()> {
    out.write_all(text.as_bytes())?;
    if text.is_empty() || text.ends_with('\n') { Ok(()) } else { out.write_all(b"\n") }
}
