//! The frame around one write, and the compressed columns inside it.
//!
//! A frame's checksum starts from that of the frame before it, so a write that was meant for another
//! file is not taken for part of this one. Its length has a check of its own, which tells a write
//! that was cut short from damage in the middle of the file.

use std::borrow::Cow;
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use twox_hash::XxHash64;

use super::bytes::{Input, Output};
use super::{HistoryError, Result, VERSION};

/// A shorter column is not worth deflating.
const LEAST_DEFLATED: usize = 96;

/// A frame holds at most this many steps for each of its bytes, which bounds the memory of a load.
/// One that would hold more is padded with zeros.
const STEPS_PER_BYTE: usize = 16;

/// Like values stand together, so that they compress well.
#[derive(Default)]
pub(super) struct Columns<T> {
    /// What is not about one step.
    pub(super) head: T,
    /// One byte for each step.
    pub(super) kinds: T,
    /// What few steps have.
    pub(super) extras: T,
    pub(super) places: T,
    pub(super) lengths: T,
    pub(super) text: T,
    pub(super) ids: T,
    /// The tables of nodes, if some version is a tree.
    pub(super) trees: T,
}

impl<T> Columns<T> {
    pub(super) fn all(&self) -> [&T; 8] {
        let Columns { head, kinds, extras, places, lengths, text, ids, trees } = self;
        [head, kinds, extras, places, lengths, text, ids, trees]
    }

    fn of([head, kinds, extras, places, lengths, text, ids, trees]: [T; 8]) -> Columns<T> {
        Columns { head, kinds, extras, places, lengths, text, ids, trees }
    }
}

impl Columns<Output> {
    /// Appends a frame to `out`, and returns its checksum. `previous` is that of the frame before.
    pub(super) fn frame(&self, previous: u64, out: &mut Vec<u8>) -> u64 {
        // A lone page, as in a pickle, is packed for speed.
        let level = Compression::new(if self.kinds.0.len() > 1 { 7 } else { 1 });
        let mut body = Output::default();
        for Output(raw) in self.all() {
            let deflated = (raw.len() >= LEAST_DEFLATED)
                .then(|| drained(DeflateEncoder::new(&raw[..], level)));
            let deflated = deflated.flatten().filter(|deflated| deflated.len() < raw.len());
            let column = deflated.as_ref().unwrap_or(raw);
            body.number(2 * column.len() + usize::from(deflated.is_some()));
            body.0.extend_from_slice(column);
        }
        body.0.resize(body.0.len().max(self.kinds.0.len() / STEPS_PER_BYTE), 0);
        let (mut len, checksum) = (Output::default(), XxHash64::oneshot(previous, &body.0));
        len.number(body.0.len());
        for part in [&len.0[..], &check(body.0.len() as u64), &body.0, &checksum.to_le_bytes()] {
            out.extend_from_slice(part);
        }
        checksum
    }
}

fn drained(mut reader: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).ok().map(|_| bytes)
}

fn check(len: u64) -> [u8; 2] {
    (XxHash64::oneshot(0, &len.to_le_bytes()) as u16).to_le_bytes()
}

/// A frame whose checksum matches.
pub(super) struct Frame<'a> {
    body: &'a [u8],
    pub(super) checksum: u64,
    /// Where it starts and ends in the file.
    start: usize,
    pub(super) end: usize,
}

impl<'a> Frame<'a> {
    /// The frame at `start`. The error is `Truncated` if the bytes end inside it, and `Corrupted` if
    /// it is damaged. With it comes whether that may be the doing of a write that was cut short.
    pub(super) fn at(
        bytes: &'a [u8],
        start: usize,
        previous: u64,
    ) -> std::result::Result<Frame<'a>, (HistoryError, bool)> {
        let cut = || (HistoryError::Truncated { len: bytes.len() }, true);
        let mut input = Input::new(bytes, start, VERSION);
        let header = input.long().and_then(|len| Ok((len, input.take(2)?)));
        let len = match header {
            Ok((len, own)) if own == check(len) && len > 0 => len,
            Err(_) if input.rest().len() < 2 => return Err(cut()),
            // After a crash, a file can have the length of a write and zeros for its content.
            _ => return Err((HistoryError::Corrupted, input.rest().iter().all(|&byte| byte == 0))),
        };
        let body =
            usize::try_from(len).ok().and_then(|len| input.take(len).ok()).ok_or_else(cut)?;
        let own = input.take(8).map_err(|_| cut())?;
        let checksum = XxHash64::oneshot(previous, body);
        match own == checksum.to_le_bytes() {
            true => Ok(Frame { body, checksum, start, end: bytes.len() - input.rest().len() }),
            false => Err((HistoryError::Corrupted, input.is_at_end())),
        }
    }

    /// Hands the columns to `read`, which must use them up.
    pub(super) fn read<T>(
        &self,
        read: impl FnOnce(&mut Columns<Input<'_>>) -> Result<T>,
    ) -> Result<T> {
        let whole = || {
            let mut body = Input::new(self.body, 0, VERSION);
            let mut unpacked: [Cow<'_, [u8]>; 8] = Default::default();
            for column in &mut unpacked {
                let code = body.number()?;
                *column = body.take(code / 2)?.into();
                if code % 2 == 1 {
                    let inflated = drained(DeflateDecoder::new(&column[..]));
                    *column =
                        inflated.ok_or_else(|| body.fault("a column does not inflate"))?.into();
                }
            }
            let is_modest = unpacked[1].len() / STEPS_PER_BYTE <= self.body.len();
            body.ensure(is_modest, "it expands far beyond its own size")?;
            let mut columns = Columns::of(unpacked.each_ref().map(|it| Input::new(it, 0, VERSION)));
            let result = read(&mut columns)?;
            let is_used_up = columns.all().into_iter().all(Input::is_at_end);
            body.ensure(is_used_up, "more follows the steps").map(|()| result)
        };
        // An offset in an inflated column would mean nothing to the caller.
        whole().map_err(|error| match error {
            HistoryError::Invalid { reason, .. } => {
                HistoryError::Invalid { offset: self.start, reason }
            }
            other => other,
        })
    }
}
