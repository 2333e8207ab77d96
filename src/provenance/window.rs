//! A stretch of source, dressed so that a parser can read it alone.

use std::ops::Range;

use super::Record;
use crate::tree::{Buffer, Node};

/// The text from one [seam](super::Seam) to another, behind a start tag for each open element.
pub(crate) struct Window<'a> {
    /// The start tags, then the stretch, and then a space unless the source ends there. The space
    /// shows that a comment before it was not cut short.
    pub(crate) text: Buffer,
    /// Where the stretch lies in the source.
    pub(crate) source: Range<usize>,
    /// The elements that are open where it begins, outermost first.
    pub(crate) ancestors: Vec<&'a Node>,
    /// For each of them: where its start tag lies in `text`, and where it begins in the source.
    pub(crate) tags: Vec<(Range<usize>, usize)>,
    /// The state at the first seam; `None` at the start of the source.
    pub(crate) state: Option<u32>,
    /// Whether the stretch runs to the end of the source.
    pub(crate) is_last: bool,
}

impl Window<'_> {
    /// Where the stretch begins in the text.
    pub(crate) fn lead(&self) -> usize {
        self.tags.last().map_or(0, |(tag, _)| tag.end)
    }

    /// A record in the offsets of the source. Only a copy of an ancestor begins before the stretch.
    pub(crate) fn locate(&self, record: Record) -> Record {
        let lead = self.lead() as u32;
        let tag =
            self.tags.get(self.tags.partition_point(|(tag, _)| tag.end <= record.start as usize));
        let locate = |at: u32| match tag {
            Some((tag, start)) if at <= lead => (start + at as usize - tag.start) as u32,
            _ => at - lead + self.source.start as u32,
        };
        Record {
            start: locate(record.start),
            content_end: locate(record.content_end),
            end: locate(record.end),
            ..record
        }
    }

    /// Like [`Window::locate`] for an ancestor's stand-in, of which only the end means anything.
    pub(crate) fn locate_end(&self, record: Record) -> Record {
        let lead = self.lead() as u32;
        self.locate(Record {
            start: lead,
            content_end: record.content_end.max(lead),
            end: record.end.max(lead),
            ..record
        })
    }
}
