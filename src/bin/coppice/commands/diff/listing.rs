//! Printing changes for `coppice diff`, in colour on a terminal.

use std::io::{self, BufWriter, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use coppice_html::diff::ReviewChange;
use coppice_html::report::{Excerpt, Location};

use super::Version;

/// Standard output.
pub struct Listing {
    out: BufWriter<AutoStream<StdoutLock<'static>>>,
    in_colour: bool,
}

impl Listing {
    pub fn new() -> Listing {
        let stdout = io::stdout().lock();
        // Stripping colours from the stream would take a system call for each line.
        let in_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        let stream =
            if in_colour { AutoStream::always(stdout) } else { AutoStream::always_ansi(stdout) };
        Listing { out: BufWriter::with_capacity(64 << 10, stream), in_colour }
    }

    /// Writes a change and its `count`, and under it the line of each source that it is about.
    pub fn change(
        &mut self,
        change: &ReviewChange,
        count: &str,
        excerpts: &[Option<String>; 2],
    ) -> io::Result<()> {
        let heading = self.style(Style::new().bold());
        writeln!(self.out, "{heading}{change}{heading:#}{count}")?;
        for (side, excerpt) in excerpts.iter().enumerate() {
            if let Some(excerpt) = excerpt {
                self.line(side, &format!("  {} {excerpt}", ['-', '+'][side]))?;
            }
        }
        Ok(())
    }

    /// Writes a line in the colour of the old side or of the new.
    pub fn line(&mut self, side: usize, line: &str) -> io::Result<()> {
        let style = self.style([AnsiColor::Red, AnsiColor::Green][side].on_default());
        writeln!(self.out, "{style}{line}{style:#}")
    }

    fn style(&self, style: Style) -> Style {
        if self.in_colour { style } else { Style::new() }
    }
}

impl Write for Listing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The place of a change in each version, with the source around it.
pub fn excerpts(change: &ReviewChange, [old, new]: &[Version; 2]) -> [Option<String>; 2] {
    [(old, change.old_range()), (new, change.new_range())].map(|(version, place)| {
        let at = Location::of(&version.page, place.as_ref()?.start)?;
        Some(format!("{}:{at}: {}", version.name, Excerpt::new(&version.source, place?)?.text()))
    })
}
