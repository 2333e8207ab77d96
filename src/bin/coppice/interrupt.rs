//! Ending tidily on Ctrl-C, `kill` or a hang-up: the steps that would leave something behind finish first, and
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
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let watched =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more_steps = STEPS.write();
            crate::program::kill_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Whether the process was started with `signal` ignored, as `nohup` does for a hang-up. It must stay so.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let pid = std::process::id().to_string();
    let from_proc = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
        Some(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.to_owned())
    });
    // Systems with no `/proc` tell it through `ps`.
    let mask = from_proc.or_else(|| {
        let listed =
            std::process::Command::new("ps").args(["-o", "sigignore=", "-p", &pid]).output();
        String::from_utf8(listed.ok()?.stdout).ok()
    });
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        // `nohup` leaves no terminal.
        None => {
            signal == signal_hook::consts::SIGHUP && !io::IsTerminal::is_terminal(&io::stderr())
        }
    }
}

#[cfg(not(unix))]
fn watch_signals() -> io::Result<()> {
    Ok(())
}
