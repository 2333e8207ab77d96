//! Stopping long work: at a time limit, or at a word from another thread.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Budget, StandardError};

/// A way to cancel calls from any thread. Clones are the same signal, and it never resets.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, Signal};
///
/// let signal = Signal::new();
/// let options = ParseOptions::default().signal(signal.clone());
/// signal.abort("the user left");
/// assert_eq!(standard::parse("<p>", &options).unwrap_err().to_string(), "aborted: the user left");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Signal(Arc<OnceLock<String>>);

impl Signal {
    /// A signal that has not fired.
    pub fn new() -> Signal {
        Signal::default()
    }

    /// Makes every call that holds this signal fail soon. The first reason given is kept.
    pub fn abort(&self, reason: impl Into<String>) {
        self.0.get_or_init(|| reason.into());
    }

    /// Why the signal fired, if it has.
    pub fn reason(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }
}

/// When a call on a finished tree gives up. By default it never does.
///
/// Each call has the whole time to itself, and nothing carries over from the parse.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Cancellation {
    pub(crate) max_time_ms: Option<u64>,
    pub(crate) signal: Option<Signal>,
}

impl Cancellation {
    /// Milliseconds since the call began. Zero always fails.
    pub fn max_time_ms(self, limit: u64) -> Self {
        Self { max_time_ms: Some(limit), ..self }
    }

    /// A signal that cancels the call.
    pub fn signal(self, signal: Signal) -> Self {
        Self { signal: Some(signal), ..self }
    }

    pub(crate) fn start(&self) -> Deadline {
        Deadline::start(self.max_time_ms, self.signal.as_ref())
    }
}

/// One call's time limit and signal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deadline {
    /// When the call began, and how many milliseconds it has. The clock is not read otherwise.
    time: Option<(Instant, u64)>,
    signal: Option<Signal>,
    ticks: u32,
}

impl Deadline {
    /// Starts the clock.
    pub(crate) fn start(max_time_ms: Option<u64>, signal: Option<&Signal>) -> Deadline {
        Deadline {
            time: max_time_ms.map(|limit| (Instant::now(), limit)),
            signal: signal.cloned(),
            ticks: 0,
        }
    }

    /// Fails if the signal has fired, or else if time is up.
    pub(crate) fn check(&self) -> Result<(), StandardError> {
        if let Some(reason) = self.signal.as_ref().and_then(Signal::reason) {
            return Err(StandardError::Aborted { reason: reason.into() });
        }
        match self.time {
            Some((began, limit)) if began.elapsed() >= Duration::from_millis(limit) => {
                Err(StandardError::exceeded(Budget::TimeMs, limit))
            }
            _ => Ok(()),
        }
    }

    /// [`Deadline::check`] for an inner loop: it looks on the first call and on every 256th.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), StandardError> {
        let due = self.ticks.is_multiple_of(256);
        self.ticks = self.ticks.wrapping_add(1);
        if due { self.check() } else { Ok(()) }
    }
}
