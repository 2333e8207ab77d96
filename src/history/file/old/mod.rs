//! The reader of versions 1 and 2, which store every version's tree and spans.
//!
//! Such a file is a list of tables, and an entry refers only to entries before it, so it can hold no
//! cycle and is read in one pass. Each version is then committed, as if it had just been made.

mod numbering;
mod origins;
mod sources;
mod versions;

use std::num::NonZeroUsize;

use twox_hash::XxHash64;

use super::Result;
use super::bytes::Input;
use super::nodes::Nodes;
use crate::history::{History, HistoryError, VersionId};
use numbering::FileIds;

/// The magic number, the version and the length of the file.
const HEADER_LEN: usize = 20;

/// Reads a whole file of this `version` into `history`, which is empty.
pub(super) fn read(bytes: &[u8], version: u32, history: &mut History) -> Result<()> {
    let truncated = || HistoryError::Truncated { len: bytes.len() };
    let (covered, checksum) = bytes.split_last_chunk::<8>().ok_or_else(truncated)?;
    let len = covered.get(..HEADER_LEN).and_then(<[u8]>::last_chunk).ok_or_else(truncated)?;
    if u64::from_le_bytes(*len) > bytes.len() as u64 {
        return Err(truncated());
    } else if XxHash64::oneshot(0, covered) != u64::from_le_bytes(*checksum) {
        return Err(HistoryError::Corrupted);
    }
    read_body(&mut Input::new(covered, HEADER_LEN, version), history)
}

fn read_body(input: &mut Input<'_>, history: &mut History) -> Result<()> {
    let nodes = Nodes::read(input)?;
    let ids = FileIds::read(input)?;
    let sources = sources::read(input, &nodes, ids)?;
    let versions = versions::read(input, &nodes, &sources, ids)?;

    let mut least = 0;
    let redos = input.list(|input, _| {
        let (id, back, on) = (VersionId(input.long()?), input.long()?, input.long()?);
        input.ensure((least..VersionId::MOST).contains(&id.0), "the steps are out of order")?;
        least = id.0 + 1;
        let parent = history.earlier(input, id, back)?;
        let (version, label) = (input.pick(&versions)?, input.optional_string()?);
        history.put(id, parent, label, version.clone());
        if input.version() > 1 {
            let back = input.long()?;
            let second_parent = history.earlier(input, id, back)?;
            let data = input.optional_bytes()?.map(Into::into);
            if second_parent.is_some() || data.is_some() {
                history.update(id, |step| {
                    (step.rare_mut().second_parent, step.rare_mut().data) = (second_parent, data);
                });
            }
        }
        Ok((id, (on > 0).then(|| VersionId(id.0.saturating_add(on)))))
    })?;
    for (id, redo) in redos {
        history.load_redo(input, id, redo)?;
    }

    let (current, next) = (VersionId(input.long()?), input.long()?);
    input.ensure(history.jump(current).is_some(), "the current step is missing")?;
    input.ensure((least..=VersionId::MOST).contains(&next), "the next id is in use")?;
    history.newest = VersionId(next - 1);
    history.limit = NonZeroUsize::new(input.number()?);
    // In version 1 this flag says that a run of typing is open. Loading ends it.
    let has_byte_limit = input.flag()? && input.version() > 1;
    history.byte_limit = has_byte_limit.then(|| input.number()).transpose()?;
    input.ensure(input.is_at_end(), "more follows the history")
}
