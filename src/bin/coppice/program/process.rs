//! One running program, which can be talked to under a time limit and leaves nothing behind.
//!
//! Each pipe has a thread, so a program that neither reads nor writes blocks nobody. On Unix the
//! program leads a process group of its own, all of which is killed when it exits or is dropped.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::lock;
use crate::interrupt::uninterrupted;

/// How much of the end of standard error is kept.
const COMPLAINT_BYTES: usize = 8 << 10;

/// The ids of the programs that have been started and not yet reaped.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Whether `status` is the shell's word that a program cannot be found or run.
pub fn says_missing(status: ExitStatus) -> bool {
    status.code().is_some_and(|code| system::MISSING.contains(&code))
}

/// Kills every program, for an interrupt. The terminal's Ctrl-C does not reach their groups.
#[cfg(unix)]
pub fn kill_all() {
    lock(&RUNNING).iter().copied().for_each(system::kill_group);
}

pub struct Process {
    child: Child,
    input: Option<Sender<String>>,
    /// Pieces of standard output. It closes once the program has exited and both its pipes have.
    output: Receiver<Vec<u8>>,
    complaint: Arc<Mutex<Vec<u8>>>,
    /// Ends when the program exits. `None` once that has been reaped.
    watcher: Option<JoinHandle<()>>,
}

/// Why [`Process::receive`] returned.
pub enum Ending {
    Line(Vec<u8>),
    Exit { status: ExitStatus, output: Vec<u8>, complaint: String },
    TimeOut,
    TooLong,
}

impl Process {
    /// Gives `command` to the shell.
    pub fn start(command: &str) -> io::Result<Process> {
        let mut shell = system::shell(command);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = uninterrupted(|| {
            shell.spawn().inspect(|child| {
                lock(&RUNNING).insert(child.id());
            })
        })?;
        let (id, stdin, stdout, stderr) =
            (child.id(), child.stdin.take(), child.stdout.take(), child.stderr.take());

        let (input, requests) = mpsc::channel::<String>();
        let (pieces, output) = mpsc::sync_channel(16);
        let complaint = Arc::<Mutex<Vec<u8>>>::default();
        // A program may answer without reading all of its input.
        thread::spawn(move || {
            let mut stdin = stdin?;
            requests.iter().try_for_each(|request| stdin.write_all(request.as_bytes())).ok()
        });
        let watcher = spawn_holding(&pieces, move |_| system::kill_group_on_exit(id));
        let tail = Arc::clone(&complaint);
        spawn_holding(&pieces, move |_| {
            drain(stderr, |piece| {
                let mut tail = lock(&tail);
                tail.extend_from_slice(piece);
                let excess = tail.len().saturating_sub(COMPLAINT_BYTES);
                tail.drain(..excess);
                true
            });
        });
        spawn_holding(&pieces, move |pieces| {
            drain(stdout, |piece| pieces.send(piece.into()).is_ok())
        });
        Ok(Process { child, input: Some(input), output, complaint, watcher: Some(watcher) })
    }

    /// Writes to the program's standard input, without waiting.
    pub fn send(&mut self, text: String) {
        let _ = self.input.as_ref().map(|input| input.send(text));
    }

    /// The same, and then closes that input.
    pub fn send_last(&mut self, text: String) {
        self.send(text);
        self.input = None;
    }

    /// Collects output until the program exits or, if it `answers_in_lines`, ends a line.
    pub fn receive(&mut self, answers_in_lines: bool, timeout: Duration, limit: usize) -> Ending {
        let (start, mut output) = (Instant::now(), Vec::new());
        loop {
            match self.output.recv_timeout(timeout.saturating_sub(start.elapsed())) {
                Ok(piece) if output.len() + piece.len() > limit => return Ending::TooLong,
                Ok(piece) => {
                    output.extend_from_slice(&piece);
                    if answers_in_lines && piece.contains(&b'\n') {
                        return Ending::Line(output);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Ending::TimeOut,
                Err(RecvTimeoutError::Disconnected) => {
                    let complaint = String::from_utf8_lossy(&lock(&self.complaint)).into_owned();
                    let ending = |status| Ending::Exit { status, output, complaint };
                    return self.reap().map_or(Ending::TimeOut, ending);
                }
            }
        }
    }

    /// Once a process is reaped its id may be reused, so all who could signal it finish first.
    fn reap(&mut self) -> io::Result<ExitStatus> {
        let _ = self.watcher.take().map(JoinHandle::join);
        lock(&RUNNING).remove(&self.child.id());
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.watcher.is_some() {
            system::kill_group(self.child.id());
            let _ = self.child.kill();
            let _ = self.reap();
        }
    }
}

/// Starts a thread that keeps the channel of `pieces` open until it ends.
fn spawn_holding(
    pieces: &SyncSender<Vec<u8>>,
    work: impl FnOnce(&SyncSender<Vec<u8>>) + Send + 'static,
) -> JoinHandle<()> {
    let pieces = pieces.clone();
    thread::spawn(move || work(&pieces))
}

/// Gives what comes through `pipe` to `take`, until it ends or `take` declines.
fn drain(pipe: Option<impl Read>, mut take: impl FnMut(&[u8]) -> bool) {
    let (Some(mut pipe), mut buffer) = (pipe, vec![0; 64 << 10]) else { return };
    loop {
        match pipe.read(&mut buffer) {
            Ok(len) if len > 0 && take(&buffer[..len]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::io::retry_on_intr;
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    /// What the shell exits with if there is no such program, or it cannot be run.
    pub const MISSING: &[i32] = &[126, 127];

    pub fn shell(command: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).process_group(0);
        shell
    }

    pub fn kill_group(leader: u32) {
        let _ = Pid::from_raw(leader as i32).map(|group| kill_process_group(group, Signal::KILL));
    }

    /// Waits for the leader without reaping it. What it left running would hold its pipes open.
    pub fn kill_group_on_exit(leader: u32) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let wait = |pid| retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        let _ = Pid::from_raw(leader as i32).map(wait);
        kill_group(leader);
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    pub const MISSING: &[i32] = &[9009];

    pub fn shell(command: &str) -> Command {
        let mut shell = Command::new("cmd");
        // With `/S`, `cmd` strips just the outer quotes, and not those around a program's path. It
        // reports a missing program only in `errorlevel`, which `call` reads after the command has run.
        shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{command} & call exit %^errorlevel%\""));
        shell
    }

    pub fn kill_group(leader: u32) {
        let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
    }

    /// Windows cannot find the children of a process that has exited.
    pub fn kill_group_on_exit(_: u32) {}
}
