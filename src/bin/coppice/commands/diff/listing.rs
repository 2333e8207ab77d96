//! Printing changes for `coppice diff`, in colour on a terminal.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use coppice_html::diff::ReviewChange;
use coppice_html::report::{Excerpt, Location};

use super::Version;
use crate::terminal::Guarded;

/// Buffered standard output, with methods that print changes. Other formats use it as a `Write`.
///
/// A `side` is 0 for the old page, which is red, and 1 for the new, which is green.
pub struct Listing {
    out: Guarded<BufWriter<AutoStream<StdoutLock<'static>>>>,
    in_colour: bool,
}

impl Listing {
    pub fn new() -> Listing {
        let stdout = io::stdout().lock();
        // `AutoStream` can strip colours itself, but then makes a system call for each line. So
        // without colour none is written, and `always_ansi` passes the bytes straight through.
        let in_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        let stream =
            if in_colour { AutoStream::always(stdout) } else { AutoStream::always_ansi(stdout) };
        Listing {
            out: Guarded::new(
                BufWriter::with_capacity(64 << 10, stream),
                io::stdout().is_terminal(),
            ),
            in_colour,
        }
    }

    /// Writes a change as a heading, and under it the [`excerpts`] of the old page and the new.
    pub fn write_change(
        &mut self,
        change: &ReviewChange,
        excerpts: &[Option<String>; 2],
    ) -> io::Result<()> {
        self.write_styled(Style::new().bold(), change)?;
        writeln!(self.out)?;
        for (side, excerpt) in excerpts.iter().enumerate() {
            if let Some(excerpt) = excerpt {
                self.write_line(side, &format!("  {} {excerpt}", ['-', '+'][side]))?;
            }
        }
        Ok(())
    }

    /// Writes a line in the colour of the old side or of the new.
    fn write_line(&mut self, side: usize, line: &str) -> io::Result<()> {
        self.write_styled([AnsiColor::Red, AnsiColor::Green][side].on_default(), line)?;
        writeln!(self.out)
    }

    fn write_styled(&mut self, style: Style, text: impl std::fmt::Display) -> io::Result<()> {
        let style = if self.in_colour { style } else { Style::new() };
        write!(self.out.unguarded(), "{style}")?;
        write!(self.out, "{text}")?;
        write!(self.out.unguarded(), "{style:#}")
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

/// For the old page and the new, `name:line:column: ` and the source around the change; `None` where
/// the change has no place, as an insertion has none in the old page.
pub fn excerpts(change: &ReviewChange, [old, new]: &[Version; 2]) -> [Option<String>; 2] {
    [(old, change.old_range()), (new, change.new_range())].map(|(version, place)| {
        let at = Location::of(version.compared(), place.as_ref()?.start)?;
        Some(format!("{}:{at}: {}", version.name, Excerpt::new(&version.source, place?)?.text()))
    })
}
