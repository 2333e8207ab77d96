//! A job's side of the channel to the printer: the writer that it is given, and what that sends.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::SyncSender;

use anyhow::Result;

use super::records::ITEM_END;
use crate::status::Status;

/// The most that one [`Event::Piece`] holds.
pub const PIECE_BYTES: usize = 256 << 10;

/// What a job tells the printer.
pub enum Event {
    /// Bytes for standard output.
    Piece(Vec<u8>),
    /// A line for standard error.
    Message(String),
    /// The page is one of a crawl, so nobody knows how many there are to come.
    FromCrawl,
    Done(Result<Status>),
}

/// Where a job writes its result.
pub struct Out<'a> {
    result: &'a mut dyn Write,
    events: &'a SyncSender<Event>,
    is_record: bool,
}

impl<'a> Out<'a> {
    pub(super) fn new(
        result: &'a mut dyn Write,
        events: &'a SyncSender<Event>,
        is_record: bool,
    ) -> Out<'a> {
        Out { result, events, is_record }
    }

    /// Ends one item of a list, after its newline, so that a record can tell the items apart.
    pub fn end_item(&mut self) -> io::Result<()> {
        self.write_all(if self.is_record { &[ITEM_END] } else { &[] })
    }

    /// Writes a line to standard error, in this page's turn.
    pub fn say(&mut self, line: impl Display) {
        // A failure to write comes up again with the rest of the result.
        let _ = self.result.flush();
        let _ = self.events.send(Event::Message(line.to_string()));
    }
}

impl Write for Out<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.result.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.result.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.result.flush()
    }
}

/// The way to standard output. It blocks while the printer is behind.
pub struct Pipe<'a>(pub &'a SyncSender<Event>);

impl Write for Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        self.0.send(Event::Piece(piece.into())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
