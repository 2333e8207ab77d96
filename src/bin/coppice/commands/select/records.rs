//! Writes the records of `select` as JSON lines or as CSV.

use std::io::{self, Write};

use coppice_html::records::escape_formula;
use serde::Serializer;
use serde_json::Value;

use crate::output::Format;

pub struct RecordWriter<'a> {
    is_csv: bool,
    columns: &'a [&'a str],
    keeps_formulas: bool,
}

impl<'a> RecordWriter<'a> {
    pub fn new(format: Format, columns: &'a [&'a str], keeps_formulas: bool) -> Self {
        RecordWriter { is_csv: format == Format::Csv, columns, keeps_formulas }
    }

    /// Writes the names of the columns, if the format has a line for them.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        match self.is_csv && !self.columns.is_empty() {
            true => self.write(self.columns.iter().copied().map(Value::from), out),
            false => Ok(()),
        }
    }

    /// Writes one record, whose `values` are in the order of the columns.
    pub fn write(
        &self,
        values: impl IntoIterator<Item = Value>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if !self.is_csv {
            serde_json::Serializer::new(&mut *out).collect_map(self.columns.iter().zip(values))?;
            return writeln!(out);
        }
        let cells = values.into_iter().map(|value| match value {
            Value::String(text) if self.keeps_formulas => text,
            Value::String(text) => escape_formula(&text).into_owned(),
            Value::Null => String::new(),
            number => number.to_string(),
        });
        // A `csv::Writer` flushes what it writes to, which would send each row to the printer alone.
        let mut line = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        line.write_record(cells)?;
        out.write_all(&line.into_inner().map_err(|error| error.into_error())?)
    }
}
