//! What a batch does for one page, on one of its threads: decode it, run the command's job, and
//! send the result to its file or to the printer.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::SyncSender;

use anyhow::{Context, Result};
use coppice_html::crawl::Origin;

use super::feed::Task;
use super::out::{Event, PIECE_BYTES, Pipe};
use super::records::{RecordForm, write_failure};
use super::{Job, Out, Purpose};
use crate::destination::PendingResult;
use crate::input::decode_record;
use crate::page::{Page, place};
use crate::status::Status;

pub struct Worker<J> {
    pub has_out_dir: bool,
    pub purpose: Purpose,
    pub record_form: Option<RecordForm>,
    pub job: J,
}

impl<J: Job> Worker<J> {
    pub fn run(&self, task: Task, events: &SyncSender<Event>) -> Result<Status> {
        let Task { input, record, is_gzipped, file } = task;
        let (origin, source) =
            record.map_or_else(|error| (Origin::default(), Err(error)), decode_record);
        if origin.number().is_some() {
            let _ = events.send(Event::FromCrawl);
        }
        let done = source.and_then(|source| {
            let page = Page { input: input.clone(), origin: origin.clone(), is_gzipped, source };
            self.deliver(&page, file.as_deref(), events)
        });
        if let (Err(error), Some(_), false) = (&done, self.record_form, self.has_out_dir) {
            let mut line = Vec::new();
            write_failure((&input, &origin), error, &mut line)?;
            let _ = events.send(Event::Piece(line));
        }
        done.with_context(|| place(&input, &origin))
    }

    /// The result goes to `file`, or else to the printer.
    fn deliver(
        &self,
        page: &Page,
        file: Option<&Path>,
        events: &SyncSender<Event>,
    ) -> Result<Status> {
        if self.purpose == Purpose::Rewrite {
            page.ensure_exact()?;
        }
        if let Some(warning) = page.warning() {
            let _ = events.send(Event::Message(warning));
        }
        let Some(path) = file else {
            let mut pipe = BufWriter::with_capacity(PIECE_BYTES / 4, Pipe(events));
            let status = self.produce(page, &mut pipe, events)?;
            pipe.flush()?;
            return Ok(status);
        };
        let mut result = PendingResult::new();
        let status = self.produce(page, &mut result, events)?;
        result.store(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(status)
    }

    fn produce(
        &self,
        page: &Page,
        out: &mut impl Write,
        events: &SyncSender<Event>,
    ) -> Result<Status> {
        let Some(form) = self.record_form else {
            return (self.job)(page, &mut Out::new(out, events, false));
        };
        // A job that fails halfway must leave no half of a line.
        let mut result = Vec::new();
        let status = (self.job)(page, &mut Out::new(&mut result, events, true))?;
        form.write((&page.input, &page.origin), &result, out)?;
        Ok(status)
    }
}
