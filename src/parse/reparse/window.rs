//! The spliced text between two checkpoints, in a form that a parser can read alone.
//!
//! After typing `x` in `<ul><li>a</li></ul>`, the window's text is `<ul><li>ax</li> `. The two start
//! tags stand in for the elements that were open, and the rest is the stretch being parsed again.

use std::ops::Range;

use super::Parser;
use super::checkpoint::TreePosition;
use crate::provenance::{ParsedSource, Record, Shifts, Splice};
use crate::tree::Buffer;

pub(super) struct Window<'w, 'a> {
    pub(super) from: &'w TreePosition<'a>,
    pub(super) to: &'w TreePosition<'a>,
    /// The splices, which all lie between those two, and their effect on offsets.
    pub(super) splices: &'w [Splice],
    pub(super) shifts: Shifts,
    /// The stand-in tags, then the stretch, and then a space unless the source ends there. The space
    /// shows that a comment before it was not cut short.
    pub(super) text: Buffer,
    /// Where the stretch lies in the new source.
    pub(super) stretch: Range<usize>,
    /// For each stand-in: where it lies in `text`, and where its element begins in the source.
    stand_ins: Vec<(Range<usize>, usize)>,
}

impl<'w, 'a> Window<'w, 'a> {
    pub(super) fn new(
        parser: Parser<'_>,
        from: &'w TreePosition<'a>,
        to: &'w TreePosition<'a>,
        splices: &'w [Splice],
    ) -> Self {
        let source = from.parsed().source();
        let stretch = from.offset()..Splice::len_after(splices, to.offset());
        let mut text = String::with_capacity(16 * from.ancestors.len() + stretch.len());
        let mut stand_ins = Vec::with_capacity(from.ancestors.len());
        for element in from.ancestors[1..].iter().map(|ancestor| ancestor.container) {
            let start = text.len();
            match parser.tag_that_matters(element) {
                Some(tag) => text.push_str(&source.slice(tag)),
                None => text.extend(["<", element.node().name().unwrap_or_default(), ">"]),
            }
            stand_ins.push((start..text.len(), element.record().start as usize));
        }
        source.push_spliced(from.offset()..to.offset(), splices, &mut text);
        text.push_str(if to.is_last { "" } else { " " });
        let shifts = Shifts::of(splices, source.len());
        Window { from, to, splices, shifts, text: text.into(), stretch, stand_ins }
    }

    /// The parsed source before the splices.
    pub(super) fn old(&self) -> &'a ParsedSource {
        self.from.parsed()
    }

    /// Where the stretch lay before the splices.
    pub(super) fn old_stretch(&self) -> Range<usize> {
        self.from.offset()..self.to.offset()
    }

    /// Where the stretch begins in the text.
    pub(super) fn stretch_start(&self) -> usize {
        self.stand_ins.last().map_or(0, |(tag, _)| tag.end)
    }

    /// Where each stand-in lies in the text.
    pub(super) fn stand_in_tags(&self) -> impl Iterator<Item = Range<usize>> {
        self.stand_ins.iter().map(|(tag, _)| tag.clone())
    }

    pub(super) fn is_whole_source(&self) -> bool {
        self.from.checkpoint.is_none() && self.to.is_last
    }

    /// The new offset of an old one that is not before the end of the stretch.
    pub(super) fn moved(&self, offset: usize) -> usize {
        offset - self.to.offset() + self.stretch.end
    }

    /// A record of the window's parse, in the offsets of the new source. Only a copy of an open
    /// formatting element begins before the stretch, in that element's stand-in.
    pub(super) fn locate(&self, record: Record) -> Record {
        let first = self.stretch_start() as u32;
        let at = self.stand_ins.partition_point(|(tag, _)| tag.end <= record.start as usize);
        let locate = |offset: u32| match self.stand_ins.get(at) {
            Some((tag, start)) if offset <= first => (start + offset as usize - tag.start) as u32,
            _ => offset - first + self.stretch.start as u32,
        };
        Record {
            start: locate(record.start),
            content_end: locate(record.content_end),
            end: locate(record.end),
            ..record
        }
    }

    /// Like [`Window::locate`] for a stand-in's record, of which only the end means anything.
    pub(super) fn locate_end(&self, record: Record) -> Record {
        let first = self.stretch_start() as u32;
        self.locate(Record {
            start: first,
            content_end: record.content_end.max(first),
            end: record.end.max(first),
            ..record
        })
    }
}
