//! Ending tidily on Ctrl-C or `kill`: the steps that would leave something behind finish first, and
//! the programs that `compare` started are killed.

use std::io;
use std::sync::{Mutex, PoisonError, RwLock};

/// Each step holds it for reading. The signal's thread takes it for writing, and keeps it.
static STEPS: RwLock<()> = RwLock::new(());

/// Runs a short `step` that an interrupt must not cut in two, such as one with a temporary file.
pub fn uninterrupted<T>(step: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    // Most runs write no file, and need no thread for this.
    static IS_WATCHING: Mutex<bool> = Mutex::new(false);
    let mut is_watching = IS_WATCHING.lock().unwrap_or_else(PoisonError::into_inner);
    if !*is_watching {
        watch_signals()?;
        *is_watching = true;
    }
    drop(is_watching);
    let _step = STEPS.read();
    step()
}

/// Waits for any interrupt that is being handled, so that it and not `main` ends the process.
pub fn settle() {
    drop(STEPS.read());
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Under `nohup` there is no terminal, and a hang-up must stay ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more_steps = STEPS.write();
            crate::program::kill_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn watch_signals() -> io::Result<()> {
    Ok(())
}
