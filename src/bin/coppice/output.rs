//! `--to` and the settings of each format, for the commands whose result is a tree, and the writing of that tree.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use coppice_html::records::text_with_hidden;
use coppice_html::render::{render_html, render_markdown, render_text};
use coppice_html::{Html, MarkdownOptions, Node};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    pub to: Format,

    /// Give each JSON node its place in the source, in UTF-16 units
    #[arg(long)]
    pub spans: bool,

    /// In Markdown, write only the text of links
    #[arg(long)]
    no_links: bool,

    /// In Markdown, leave images out
    #[arg(long)]
    no_images: bool,

    /// In Markdown, CSV and fields, keep what the markup hides
    #[arg(long, conflicts_with = "no_hidden")]
    pub hidden: bool,

    /// In Markdown, leave out what is only aria-hidden too
    #[arg(long)]
    no_hidden: bool,

    /// In Markdown, keep TeX that is written as text, such as $a_1$, instead of escaping it
    #[arg(long)]
    keep_tex: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Html,
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    /// Only `select` offers it, and lays out the rows itself.
    #[value(skip)]
    Csv,
    /// These two are only for the findings of `apply --check`.
    #[value(skip)]
    Github,
    #[value(skip)]
    Sarif,
}

/// A parser for the formats of every command, and for `more` that one command adds.
pub fn formats(more: &'static [(&'static str, Format)]) -> impl TypedValueParser<Value = Format> {
    let usual = Format::value_variants().iter().filter_map(Format::to_possible_value);
    PossibleValuesParser::new(usual.chain(more.iter().map(|(name, _)| PossibleValue::new(*name))))
        .map(|name| {
            let own = more.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name));
            own.map_or_else(
                || Format::from_str(&name, true).unwrap_or_default(),
                |(_, format)| *format,
            )
        })
}

impl OutputOptions {
    /// The extension of a result's file; `None` keeps the input's own. It fails if the options
    /// describe no format.
    pub fn extension(&self) -> Result<Option<&'static str>> {
        ensure!(!self.spans || self.to == Format::Json, "--spans needs --to json");
        ensure!(
            self.to == Format::Markdown
                || !(self.no_links || self.no_images || self.no_hidden || self.keep_tex),
            "--no-links, --no-images, --no-hidden and --keep-tex need --to markdown",
        );
        Ok(match self.to {
            Format::Github | Format::Sarif => {
                anyhow::bail!("--to github and --to sarif need --check")
            }
            Format::Html => None,
            Format::Text => Some("txt"),
            Format::Markdown => Some("md"),
            Format::Json => Some("json"),
            Format::Csv => Some("csv"),
        })
    }

    pub fn markdown(&self) -> MarkdownOptions {
        let options = MarkdownOptions::default().links(!self.no_links).images(!self.no_images);
        let options = options.tex_in_text(self.keep_tex);
        if self.hidden || self.no_hidden { options.hidden(self.hidden) } else { options }
    }

    /// The settings for Markdown, for a command that writes it inside another format.
    pub fn take_markdown(&mut self) -> MarkdownOptions {
        let options = self.markdown();
        [self.no_links, self.no_images, self.no_hidden, self.keep_tex] = [false; 4];
        options
    }

    /// Writes a whole page. HTML is exactly the markup; the other formats end their last line.
    pub fn write(&self, page: &Html, out: &mut impl Write) -> io::Result<()> {
        let text = self.render(page, page.document());
        match self.to == Format::Html || text.is_empty() {
            true => out.write_all(text.as_bytes()),
            false => write_lines(&text, out),
        }
    }

    /// Writes one node of `page`, on lines of its own.
    pub fn write_node(&self, page: &Html, node: &Node, out: &mut impl Write) -> io::Result<()> {
        write_lines(&self.render(page, node), out)
    }

    pub fn render(&self, page: &Html, node: &Node) -> String {
        match self.to {
            Format::Html => render_html(node),
            Format::Text | Format::Csv | Format::Github | Format::Sarif => text_with_hidden(node),
            // The Markdown of a page leaves its title out, but this one was asked for.
            Format::Markdown if node.has_name("title") => {
                render_markdown(&Node::text(render_text(node)))
            }
            Format::Markdown => node.to_markdown_with(&self.markdown()),
            Format::Json if self.spans => page.node_to_json_with_spans(node),
            Format::Json => node.to_json(),
        }
    }
}

fn write_lines(text: &str, out: &mut impl Write) -> io::Result<()> {
    out.write_all(text.as_bytes())?;
    if text.ends_with('\n') { Ok(()) } else { out.write_all(b"\n") }
}
