//! Keeping a page's text and a file's name from commanding a terminal.
//!
//! An escape sequence can set the window's title, rewrite earlier lines or fill the clipboard. So on
//! a terminal each control character but the tab and the line feed is shown as U+FFFD. A pipe or a
//! file gets every byte.

use std::io::{self, IsTerminal, StdoutLock, Write};

const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();
/// The first byte of the controls U+0080 to U+009F.
const C1_LEAD: u8 = 0xC2;

pub type Stdout = Guarded<StdoutLock<'static>>;

pub fn stdout() -> Stdout {
    Guarded::new(io::stdout().lock(), io::stdout().is_terminal())
}

/// A writer that lets no control through if it leads to a terminal.
pub struct Guarded<W> {
    inner: W,
    is_terminal: bool,
    /// Whether the last byte was [`C1_LEAD`], which is held back until the next one is known.
    holds_lead: bool,
}

impl<W: Write> Guarded<W> {
    pub fn new(inner: W, is_terminal: bool) -> Guarded<W> {
        Guarded { inner, is_terminal, holds_lead: false }
    }

    /// The writer itself, for the command's own colours.
    pub fn unguarded(&mut self) -> &mut W {
        &mut self.inner
    }
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.inner.write(bytes);
        }
        let mut shown = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            let follows_lead = std::mem::replace(&mut self.holds_lead, byte == C1_LEAD);
            match byte {
                0x80..=0x9F if follows_lead => shown.extend(REPLACEMENT),
                _ if follows_lead && byte >= 0xA0 && byte != C1_LEAD => {
                    shown.extend([C1_LEAD, byte])
                }
                // A line feed alone ends a line on a terminal, and a return alone overwrites one.
                C1_LEAD | b'\r' => {}
                _ if byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n') => {
                    shown.extend(REPLACEMENT)
                }
                _ => shown.push(byte),
            }
        }
        self.inner.write_all(&shown).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
