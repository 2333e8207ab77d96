//! `coppice select`: the matches of a selector, as markup, text, attributes, records or a number.

mod nesting;
mod records;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use coppice_html::edit::Match;
use coppice_html::records::{BaseUrl, Field, OtherParses, Table, TableError};
use coppice_html::render::render_html;
use coppice_html::report::Location;
use coppice_html::{Cursor, Html};
use records::RecordWriter;
use serde_json::{Value, json};

use crate::batch::{Batch, Out, Page, Purpose, RecordForm};
use crate::hint::Hint;
use crate::output::{Format, OutputOptions, formats};
use crate::status::{self, Status};
use crate::subject::{Subject, SubjectOptions};
use crate::values;

/// Print the elements that a CSS selector or a pattern matches; exit 1 if there are none
#[derive(Args)]
#[command(mut_arg("to", |to| to.value_parser(formats(&[("csv", Format::Csv)]))))]
#[command(after_help = "\
Examples:
  coppice select 'h1, h2' --to text page.html
  coppice select 'a[href^=\"http:\"]' --attr href --positions site/
  coppice select 'img:not([alt])' --count site/
  coppice select li --field name=b --field link=a@href --to csv page.html
  coppice select --pattern '<a href=\"$URL\">$URL</a>' --positions site/
  coppice select 'table#prices' --to csv page.html")]
pub struct Select {
    #[command(flatten)]
    subject: SubjectOptions,

    /// Print this attribute's value, and pass over elements without it
    #[arg(long, value_name = "NAME", conflicts_with = "spans")]
    attr: Option<String>,

    /// Print only how many there are, after the file's name if there are several files
    #[arg(long, conflicts_with = "spans")]
    count: bool,

    /// Print a record for each match, as JSON lines or CSV, with this field; may be repeated
    ///
    /// The field is the text, or the attribute, of the first element in the match that SELECTOR
    /// finds. With no SELECTOR it is the match's own, as in `link=@href`.
    #[arg(long = "field", value_name = "NAME=SELECTOR[@ATTRIBUTE]")]
    #[arg(conflicts_with_all = ["attr", "count", "spans"])]
    fields: Vec<Field>,

    /// Give each match's file:line:column
    #[arg(long, short = 'n', conflicts_with = "count")]
    positions: bool,

    /// Make the URLs in attributes absolute, given that the page came from this address
    #[arg(long, value_name = "URL", value_parser = values::base_url)]
    base: Option<String>,

    /// In CSV, put no ' before a cell that a spreadsheet would run as a formula
    #[arg(long, help_heading = "Output")]
    keep_formulas: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

/// One page, and where its matches go.
struct Search<'a> {
    page: &'a Page,
    html: Html,
    base: Option<BaseUrl>,
    /// Whether other pages' results go to the same stream.
    shares_output: bool,
}

impl Select {
    pub fn run(mut self) -> Result<Status> {
        let subject = self.subject.take(&mut self.batch)?;
        if !self.fields.is_empty() && self.output.to == Format::Html {
            self.output.to = Format::Json;
        }
        self.fields = self.fields.into_iter().map(|it| it.hidden(self.output.hidden)).collect();
        let is_structured = matches!(self.output.to, Format::Json | Format::Csv);
        ensure!(self.fields.is_empty() || is_structured, "--field needs --to json or --to csv");
        let is_plain = !is_structured && (self.count || self.attr.is_some());
        let extension = if is_plain { Some("txt") } else { self.output.extension()? };
        let columns = self.columns()?;
        let writer = RecordWriter::new(self.output.to, &columns, self.keep_formulas);

        // A count is printed for a page with no match too, so the status is still open after it.
        let purpose = if self.count { Purpose::Judge } else { Purpose::Convert };
        let has_records = self.batch.records;
        ensure!(!has_records || self.output.to != Format::Csv, "--records writes JSON, not CSV");
        let form = match self.count {
            true => RecordForm::Json("count"),
            false => RecordForm::Matches { are_json: is_structured },
        };
        let plan = self.batch.plan(purpose, extension)?.records_as(form);
        let has_own_files = self.batch.out_dir.is_some();
        let has_several = plan.inputs.len() > 1;
        if !has_own_files {
            status::printed(writer.write_header(&mut crate::terminal::stdout()))?;
        }
        let (found, hint) = (AtomicBool::new(false), Hint::default());
        let status = self.batch.run(plan, |page: &Page, out: &mut Out| {
            let html = self.batch.input.parse(page)?;
            let base = page.base(self.base.as_deref());
            let base = base.map(|address| BaseUrl::new(&html, address)).transpose()?;
            let shares_output = (has_several || page.is_from_crawl()) && !has_own_files;
            let search = Search { page, html, base, shares_output };
            let mut places = Vec::new();
            let matches: Box<dyn Iterator<Item = Cursor>> = match &subject {
                Subject::Selector(selector) => {
                    let mut matches = search.html.select(selector).peekable();
                    hint.observe(
                        page,
                        &OtherParses::of(&search.html),
                        selector,
                        matches.peek().is_some(),
                    );
                    if self.reads_inside_matches() {
                        nesting::check(&search.html, search.html.select(selector))?;
                    }
                    Box::new(matches)
                }
                Subject::Pattern(pattern) => {
                    places = pattern.find(search.html.document())?;
                    let cursors = || places.iter().map(|found| found.cursor().clone());
                    if self.reads_inside_matches() {
                        nesting::check(&search.html, cursors())?;
                    }
                    Box::new(cursors())
                }
            };
            let has_attr = |at: &Cursor| self.attr.iter().all(|name| at.node().has_attribute(name));
            let mut matches = matches.filter(has_attr).peekable();
            found.fetch_or(matches.peek().is_some(), Ordering::Relaxed);
            if has_own_files {
                writer.write_header(out)?;
            }
            match self.output.to {
                _ if self.count => self.write_count(&search, matches.count(), &writer, out)?,
                Format::Csv if columns.is_empty() => {
                    self.write_tables(&search, matches, &writer, out)?
                }
                _ if self.attr.is_some() || !self.fields.is_empty() => {
                    self.write_values(&search, matches, &writer, out)?;
                }
                _ if !places.is_empty() => self.write_places(&search, &places, out)?,
                _ => self.write_nodes(&search, matches, out)?,
            }
            Ok(Status::Success)
        })?;
        hint.advice().into_iter().for_each(status::say);
        Ok(if found.into_inner() { status } else { status.max(Status::Negative) })
    }

    /// Whether all of each match may be read, however little of it is printed.
    fn reads_inside_matches(&self) -> bool {
        match self.output.to {
            _ if self.count || self.attr.is_some() => false,
            _ if !self.fields.is_empty() => self.fields.iter().any(Field::reads_descendants),
            Format::Html | Format::Json => false,
            _ => true,
        }
    }

    /// The names of a record's values. There are none if whole elements or tables are printed.
    fn columns(&self) -> Result<Vec<&str>> {
        let mut columns: Vec<&str> = match &self.attr {
            _ if self.count => vec!["count", "file"],
            Some(_) if self.output.to == Format::Json => vec!["value"],
            Some(name) => vec![name],
            None => self.fields.iter().map(Field::name).collect(),
        };
        if self.positions && !columns.is_empty() {
            columns.splice(0..0, ["file", "line", "column"]);
        }
        let is_repeated = |at: &usize| columns[..*at].contains(&columns[*at]);
        match (0..columns.len()).find(is_repeated).filter(|_| !self.fields.is_empty()) {
            Some(at) => bail!("two fields are called `{}`", columns[at]),
            None => Ok(columns),
        }
    }

    fn write_count(
        &self,
        search: &Search,
        count: usize,
        writer: &RecordWriter,
        out: &mut Out,
    ) -> io::Result<()> {
        let page = search.page;
        match self.output.to {
            _ if self.batch.records => writeln!(out, "{count}"),
            Format::Json | Format::Csv => {
                writer.write([json!(count), json!(page.to_string())], out)
            }
            _ if search.shares_output => writeln!(out, "{page}:{count}"),
            _ => writeln!(out, "{count}"),
        }
    }

    /// Writes the attribute or the fields of each match.
    fn write_values<'a>(
        &self,
        search: &Search,
        matches: impl Iterator<Item = Cursor<'a>>,
        writer: &RecordWriter,
        out: &mut Out,
    ) -> io::Result<()> {
        let base = search.base.as_ref();
        for found in matches {
            let attribute = self.attr.as_ref().and_then(|name| match base {
                Some(base) => base.attribute(found.node(), name),
                None => found.node().attribute(name).map(Into::into),
            });
            match (self.output.to, attribute) {
                (Format::Json, Some(value)) if !self.positions => {
                    writeln!(out, "{}", json!(value))?
                }
                (Format::Json | Format::Csv, attribute) => {
                    let fields =
                        self.fields.iter().map(|it| it.read(&found, base).unwrap_or_default());
                    let values = attribute.into_iter().chain(fields).map(Value::from);
                    writer.write(
                        self.position_values(search, &found).into_iter().chain(values),
                        out,
                    )?;
                }
                (_, value) => {
                    writeln!(out, "{}{}", self.prefix(search, &found), value.unwrap_or_default())?
                }
            }
            out.end_item()?;
        }
        Ok(())
    }

    fn write_nodes<'a>(
        &self,
        search: &Search,
        matches: impl Iterator<Item = Cursor<'a>>,
        out: &mut Out,
    ) -> Result<()> {
        // The selector is matched against the URLs as they were written.
        let resolved = search.base.as_ref().map(|base| base.resolve_page(&search.html));
        for found in matches {
            let (html, node) = match &resolved {
                Some(html) => (html, html.get(&found.path()).context("a match was lost")?),
                None => (&search.html, found.node()),
            };
            if let (Format::Json, [file, line, column]) =
                (self.output.to, &self.position_values(search, &found)[..])
            {
                let node = self.output.render(html, node);
                writeln!(
                    out,
                    r#"{{"file":{file},"line":{line},"column":{column},"node":{node}}}"#
                )?;
            } else {
                write!(out, "{}", self.prefix(search, &found))?;
                self.output.write_node(html, node, out)?;
            }
            out.end_item()?;
        }
        Ok(())
    }

    /// Writes each match of a pattern as the source has it, which in JSON comes with its captures.
    fn write_places(&self, search: &Search, places: &[Match], out: &mut Out) -> Result<()> {
        ensure!(search.base.is_none(), "with --pattern, --base needs --attr or --field");
        for found in places {
            let rendered = || {
                found.nodes().map(|node| self.output.render(&search.html, node)).collect::<String>()
            };
            let source = || {
                found
                    .source(&search.html)
                    .unwrap_or_else(|| found.nodes().map(render_html).collect())
            };
            let at = found.location(&search.html);
            if self.output.to == Format::Json {
                let captures = Value::from_iter(found.captures());
                let (line, column) = (at.map(|at| at.line), at.map(|at| at.column));
                let file = search.page.to_string();
                writeln!(
                    out,
                    "{}",
                    json!({"file": file, "line": line, "column": column, "source": source(), "captures": captures})
                )?;
            } else {
                let text = if self.output.to == Format::Html { source() } else { rendered() };
                let prefix =
                    at.filter(|_| self.positions).map(|at| format!("{}:{at}: ", search.page));
                writeln!(out, "{}{}", prefix.unwrap_or_default(), text.trim_end_matches('\n'))?;
            }
            out.end_item()?;
        }
        Ok(())
    }

    /// Writes the grid of each match, with an empty line between one table and the next.
    fn write_tables<'a>(
        &self,
        search: &Search,
        matches: impl Iterator<Item = Cursor<'a>>,
        writer: &RecordWriter,
        out: &mut Out,
    ) -> Result<()> {
        let mut matches = matches.peekable();
        while let Some(found) = matches.next() {
            let name = found.node().name().unwrap_or_default();
            let read = if self.output.hidden { Table::with_hidden } else { Table::new };
            let table = match read(found.node()) {
                Err(TableError::NotATable) => {
                    bail!("<{name}> is no table, so --to csv needs --field or --attr")
                }
                table => table?,
            };
            let position = self.position_values(search, &found);
            for row in table.rows().filter(|row| row.len() > 0) {
                writer.write(position.iter().cloned().chain(row.map(Value::from)), out)?;
            }
            if found.node().has_name("table") && (search.shares_output || matches.peek().is_some())
            {
                writeln!(out)?;
            }
        }
        Ok(())
    }

    /// The file, line and column of a match, if they were asked for.
    fn position_values(&self, search: &Search, found: &Cursor) -> Vec<Value> {
        if !self.positions {
            return Vec::new();
        }
        let at = Location::of_node(&search.html, found.node());
        vec![
            json!(search.page.to_string()),
            json!(at.map(|at| at.line)),
            json!(at.map(|at| at.column)),
        ]
    }

    /// The same, as the start of a line of text.
    fn prefix(&self, search: &Search, found: &Cursor) -> String {
        match self.positions.then(|| Location::of_node(&search.html, found.node())) {
            None => String::new(),
            Some(None) => format!("{}: ", search.page),
            Some(Some(location)) => format!("{}:{location}: ", search.page),
        }
    }
}
