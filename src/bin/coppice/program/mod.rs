//! A program that `coppice compare` gives pages to: the two ways of talking to it, what counts as
//! its failure, and the memory of its answers.

mod cache;
mod process;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use cache::Cache;
use clap::Args;
use coppice_html::encoding::{DecodeOptions, Decoded};
#[cfg(unix)]
pub use process::kill_all;
use process::{Ending, Process};
use serde::Deserialize;

/// A program's output, or how it failed. The words before the colon say which group a failure is in.
pub type Answer = Result<String, String>;

/// The least time that a trial gets while the example of a time-out is shrunk.
const MIN_PATIENCE: Duration = Duration::from_millis(400);

#[derive(Args)]
#[command(next_help_heading = "Programs")]
pub struct ProgramOptions {
    /// Keep each program running: it reads lines of {"html": …}, and answers each in the same form
    #[arg(long)]
    long_lived: bool,

    /// How long a program may take for one page
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// The most bytes that it may write for one page [default: 16 MiB and 16 times the page]
    #[arg(long, value_name = "N")]
    max_output: Option<usize>,
}

pub struct Program<'a> {
    pub command: &'a str,
    options: &'a ProgramOptions,
    /// Long-lived processes that wait for a page. There are at most as many as threads.
    idle: Mutex<Vec<Process>>,
    cache: Cache,
    /// The longest that an answer took, if there was one.
    slowest: Mutex<Option<Duration>>,
    first_failure: OnceLock<String>,
    is_missing: AtomicBool,
}

#[derive(Deserialize)]
struct Reply {
    html: Option<String>,
    error: Option<String>,
}

impl<'a> Program<'a> {
    pub fn new(command: &'a str, options: &'a ProgramOptions) -> Program<'a> {
        Program {
            command,
            options,
            idle: Mutex::default(),
            cache: Cache::default(),
            slowest: Mutex::default(),
            first_failure: OnceLock::new(),
            is_missing: AtomicBool::new(false),
        }
    }

    /// What the program makes of `html`.
    pub fn run(&self, html: &str) -> Answer {
        self.cache.get_or_compute(html, || self.ask(html, self.options.timeout))
    }

    /// Like [`run`](Self::run), but gives up once it has taken far longer than any answer did.
    /// Shrinking a time-out would otherwise wait out the whole limit dozens of times.
    pub fn run_impatiently(&self, html: &str) -> Answer {
        self.cache.get(html).unwrap_or_else(|| {
            let patience = lock(&self.slowest).map_or(Duration::MAX, |slowest| 3 * slowest);
            let answer = self.ask(html, patience.max(MIN_PATIENCE).min(self.options.timeout));
            match answer.as_ref().is_err_and(|failure| failure.starts_with("time-out")) {
                true => answer,
                false => self.cache.get_or_compute(html, || answer),
            }
        })
    }

    /// How the program first failed, if it has never given an answer.
    pub fn constant_failure(&self) -> Option<&str> {
        self.first_failure.get().map(String::as_str).filter(|_| lock(&self.slowest).is_none())
    }

    /// Whether the shell has said that there is no such program, or that it cannot be run.
    pub fn is_missing(&self) -> bool {
        self.is_missing.load(Ordering::Relaxed)
    }

    fn ask(&self, html: &str, timeout: Duration) -> Answer {
        let start = Instant::now();
        let answer = self.exchange(html, timeout);
        match &answer {
            Ok(_) => {
                let mut slowest = lock(&self.slowest);
                *slowest = (*slowest).max(Some(start.elapsed()));
            }
            Err(failure) => drop(self.first_failure.set(failure.clone())),
        }
        answer
    }

    fn exchange(&self, html: &str, timeout: Duration) -> Answer {
        let ProgramOptions { long_lived, max_output, .. } = *self.options;
        let limit = max_output.unwrap_or((16 << 20) + 16 * html.len());
        let idle = lock(&self.idle).pop();
        let started = idle.map_or_else(|| Process::start(self.command), Ok);
        let mut process = started.map_err(|error| format!("no start: {error}"))?;
        match long_lived {
            true => process.send(format!("{}\n", serde_json::json!({ "html": html }))),
            false => process.send_last(html.into()),
        }
        match process.receive(long_lived, timeout, limit) {
            Ending::Line(line) => {
                let reply =
                    serde_json::from_slice(&line).map_err(|error| bad_reply(&line, error))?;
                lock(&self.idle).push(process);
                match reply {
                    Reply { error: Some(error), .. } => {
                        Err(format!("error{}: {error}", exception(&error)))
                    }
                    Reply { html, .. } => html.ok_or_else(|| bad_reply(&line, "it has no `html`")),
                }
            }
            Ending::Exit { status, output, .. } if status.success() && !long_lived => {
                let output = Decoded::new(output, &DecodeOptions::UTF_8);
                Ok(output.text_with_invalid_bytes().unwrap_or_else(|| output.text().into()))
            }
            Ending::Exit { status, complaint, .. } => {
                self.is_missing.fetch_or(process::says_missing(status), Ordering::Relaxed);
                // Python names the exception in its last line, and Node before its stack.
                let lines =
                    || complaint.lines().rev().map(str::trim).filter(|line| !line.is_empty());
                let line = lines().find(|line| !exception(line).is_empty()).or(lines().next());
                let said = line.map(|line| format!("; {line}")).unwrap_or_default();
                Err(format!("crash{}: {status}{said}", exception(line.unwrap_or_default())))
            }
            Ending::TimeOut => {
                let hint = if long_lived { "flush each line, or " } else { "" };
                Err(format!(
                    "time-out: no answer in {:?}; {hint}raise --timeout",
                    self.options.timeout
                ))
            }
            Ending::TooLong => {
                Err(format!("endless output: over {limit} bytes; raise --max-output"))
            }
        }
    }
}

/// ` with KeyError` for a line that begins with the name of an exception, and otherwise nothing.
fn exception(line: &str) -> String {
    let path = line.split([':', '(', ' ']).next().unwrap_or_default();
    let name = path.rsplit('.').next().unwrap_or_default();
    let is_exception = name.ends_with("Error") || name.ends_with("Exception");
    if is_exception { format!(" with {name}") } else { String::new() }
}

fn bad_reply(line: &[u8], fault: impl std::fmt::Display) -> String {
    let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
    format!(
        "bad reply: expected one line of {{\"html\": …}}, but got `{}`; {fault}",
        start.trim_end()
    )
}

/// What these locks guard is valid at every moment, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}
