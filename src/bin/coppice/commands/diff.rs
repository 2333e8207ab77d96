//! `coppice diff`: the changes between the trees of two pages.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use coppice_html::diff::{ChangeKind, DiffOptions, diff_with};
use coppice_html::report::{Excerpt, Location};
use coppice_html::{Diff, Html, Node};

use crate::files::Input;
use crate::input::InputOptions;
use crate::status::{self, Status};

/// Compare the trees of two pages; exit 1 if they differ
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice diff old.html new.html
  coppice diff --ignore whitespace,comments old.html new.html
  coppice sanitize page.html | coppice diff --to json page.html -")]
pub struct DiffPages {
    /// The page before, or - for standard input
    old: PathBuf,

    /// The page after, or - for standard input
    new: PathBuf,

    /// Differences that do not count, with commas between them
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',', ignore_case = true)]
    ignore: Vec<Ignore>,

    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    #[arg(help_heading = "Output")]
    to: Format,

    #[command(flatten)]
    input: InputOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Ignore {
    Whitespace,
    AttributeOrder,
    ClassOrder,
    Comments,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

struct Version {
    name: String,
    source: String,
    page: Html,
}

impl DiffPages {
    pub fn run(self) -> Result<Status> {
        let (old, new) = (Input::named(&self.old), Input::named(&self.new));
        ensure!(old.path().or(new.path()).is_some(), "only one page can come from standard input");
        let (old, new) = rayon::join(|| self.read(old), || self.read(new));
        let versions = [old?, new?];

        let options = DiffOptions::default()
            .ignore_whitespace(self.ignore.contains(&Ignore::Whitespace))
            .ignore_attribute_order(self.ignore.contains(&Ignore::AttributeOrder))
            .ignore_class_order(self.ignore.contains(&Ignore::ClassOrder))
            .ignore_comments(self.ignore.contains(&Ignore::Comments));
        let changes = diff_with(&versions[0].page, &versions[1].page, &options);

        status::printed(self.print(&changes, &versions))?;
        Ok(if changes.is_empty() { Status::Success } else { Status::Negative })
    }

    fn print(&self, changes: &Diff, versions: &[Version; 2]) -> io::Result<()> {
        let stdout = io::stdout().lock();
        // Stripping colours from the stream would take a system call for each line.
        let in_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        let mut out = BufWriter::with_capacity(
            64 << 10,
            if in_colour { AutoStream::always(stdout) } else { AutoStream::always_ansi(stdout) },
        );
        match self.to {
            Format::Text => write_text(changes, versions, in_colour, &mut out)?,
            Format::Json => writeln!(out, "{}", changes.to_json())?,
        }
        out.flush()
    }

    fn read(&self, input: Input) -> Result<Version> {
        let name = input.to_string();
        let read = self.input.read(input).context(name.clone())?;
        if let Some(warning) = read.warning() {
            status::say(warning);
        }
        let source = read.source.text().to_owned();
        let page = self.input.parse(&source).context(name.clone())?;
        Ok(Version { name, source, page })
    }
}

/// Writes each change, and under it the line of each source that it is about.
fn write_text(
    changes: &Diff,
    versions: &[Version; 2],
    in_colour: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let [heading, red, green] =
        [Style::new().bold(), AnsiColor::Red.on_default(), AnsiColor::Green.on_default()]
            .map(|style| if in_colour { style } else { Style::new() });

    for change in changes.changes() {
        writeln!(out, "{heading}{change}{heading:#}")?;
        let mut places =
            [versions[0].place(change.old_node()), versions[1].place(change.new_node())];
        if let (ChangeKind::Text { .. } | ChangeKind::Comment { .. }, [Some(old), Some(new)]) =
            (change.kind(), &mut places)
        {
            // A text may run for many lines before its first difference.
            let both = versions[0].source[old.clone()]
                .chars()
                .zip(versions[1].source[new.clone()].chars());
            let same: usize = both.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
            (old.start, new.start) = (old.start + same, new.start + same);
        }
        for (side, place) in places.into_iter().enumerate() {
            let Some(place) = place else { continue };
            let Version { name, source, page } = &versions[side];
            let (mark, style) = [('-', red), ('+', green)][side];
            if let Some((at, excerpt)) =
                Location::of(page, place.start).zip(Excerpt::new(source, place))
            {
                writeln!(out, "{style}  {mark} {name}:{at}: {}{style:#}", excerpt.text())?;
            }
        }
    }
    Ok(())
}

impl Version {
    fn place(&self, node: Option<&Node>) -> Option<Range<usize>> {
        Some(self.page.span(node?)?.bytes())
    }
}
