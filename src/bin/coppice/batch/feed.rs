//! The reading side of a batch: opening each input in turn, and finding the pages in it no faster
//! than they are printed.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result, ensure};
use coppice_html::crawl::{Crawl, Format, Record};

use super::Purpose;
use crate::destination::OutDir;
use crate::files::Input;
use crate::input::InputOptions;
use crate::status::{say, warning};

/// How many pages may be begun and not yet printed, for each thread and in all. Each may hold a
/// file open.
const PAGES_AHEAD: usize = 8;
const MAX_PAGES_AHEAD: usize = 192;
/// How many bytes of a crawl those pages may hold, for each thread.
const BYTES_AHEAD: usize = 8 << 20;

/// One page that is still to be decoded.
pub struct Task {
    pub input: Input,
    /// An error if the input could not be opened.
    pub record: Result<Record<'static>>,
    pub is_gzipped: bool,
    /// Where the result goes under `--out-dir`.
    pub file: Option<PathBuf>,
}

pub struct Feeder<'a> {
    pub options: &'a InputOptions,
    pub purpose: Purpose,
    pub out_dir: Option<OutDir<'a>>,
    /// Gets a message for each page that is printed, and closes if no more are wanted.
    pub printed: Receiver<()>,
}

impl Feeder<'_> {
    /// Gives each page of `inputs` to `begin`, or the reason why one gets no result at all.
    pub fn feed(mut self, inputs: Vec<Result<Input>>, mut begin: impl FnMut(Result<Task>)) {
        let threads = rayon::current_num_threads();
        let most = (PAGES_AHEAD * threads).min(MAX_PAGES_AHEAD);
        let mut sizes = VecDeque::new();
        let Feeder { options, purpose, out_dir, printed } = &mut self;
        let mut submit = |task: Result<Task>| {
            let record = task.as_ref().ok().and_then(|task| task.record.as_ref().ok());
            sizes.push_back(record.map_or(0, Record::held_bytes));
            begin(task);
            // However large the pages are, each thread may have one.
            while sizes.len() >= most
                || (sizes.len() > threads && sizes.iter().sum::<usize>() > BYTES_AHEAD * threads)
            {
                if printed.recv().is_err() {
                    return ControlFlow::Break(());
                }
                sizes.pop_front();
            }
            ControlFlow::Continue(())
        };
        let _ = inputs.into_iter().try_for_each(|input| match input {
            Ok(input) => match open(options, &input, *purpose) {
                Ok(crawl) => submit_pages(input, crawl, out_dir.as_mut(), &mut submit),
                Err(error) => {
                    submit(Ok(Task { input, record: Err(error), is_gzipped: false, file: None }))
                }
            },
            Err(error) => submit(Err(error)),
        });
    }
}

fn open(options: &InputOptions, input: &Input, purpose: Purpose) -> Result<Crawl<'static>> {
    let crawl = options.open(input)?;
    ensure!(
        purpose != Purpose::Rewrite || crawl.format() == Format::Html,
        "it is a crawl of many pages, which cannot be written back"
    );
    Ok(crawl)
}

fn submit_pages(
    input: Input,
    crawl: Crawl<'static>,
    out_dir: Option<&mut OutDir<'_>>,
    submit: &mut impl FnMut(Result<Task>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (is_gzipped, is_one_page) = (crawl.is_gzipped(), crawl.format() == Format::Html);
    let reserved = out_dir.map(|dir| dir.reserve(&input, is_one_page).map(|path| (&*dir, path)));
    let reserved = match reserved.transpose() {
        Ok(reserved) => reserved,
        Err(error) => return submit(Err(error)),
    };
    let mut is_empty = true;
    for record in crawl {
        is_empty = false;
        let file = reserved.as_ref().map(|(dir, path)| match record.number() {
            Some(number) => dir.file_of_record(path, number).with_context(|| input.to_string()),
            None => Ok(path.clone()),
        });
        let task = |file| Task { input: input.clone(), record: Ok(record), is_gzipped, file };
        submit(file.transpose().map(task))?;
    }
    if is_empty {
        say(warning(format_args!("{input}: it holds no HTML page")));
    }
    ControlFlow::Continue(())
}
