//! A merged source whose conflicts are still open. `structure` writes one, and `Merged` holds it.

use super::{Choice, Conflict, ConflictKind, Markers, OURS, VERSIONS, markers};
use crate::html::report::Location;

/// How many whole lines a conflict shows on each side, and the most bytes that they may have.
const CONTEXT_LINES: usize = 3;
const CONTEXT_BYTES: usize = 500;

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// Everything that is not in conflict.
    pub(super) text: String,
    pub(super) conflicts: Vec<Conflict>,
    /// For each conflict, the offset in `text` at which it belongs.
    offsets: Vec<usize>,
    /// Whether only lines were compared.
    pub(super) is_by_lines: bool,
}

impl Draft {
    pub(super) fn clean(text: String) -> Draft {
        Draft { text, ..Draft::default() }
    }

    /// One conflict, which is the whole of each source.
    pub(super) fn all_in_conflict(kind: ConflictKind, texts: [String; 3]) -> Draft {
        let ranges = texts.each_ref().map(|text| 0..text.len());
        let conflicts = vec![Conflict::new(kind, texts, ranges)];
        Draft { conflicts, offsets: vec![0], ..Draft::default() }
    }

    pub(super) fn push_conflict(&mut self, conflict: Conflict) {
        self.offsets.push(self.text.len());
        self.conflicts.push(conflict);
    }

    /// Each conflict, after the offset in `text` at which it belongs.
    pub(super) fn placed_conflicts(&self) -> impl Iterator<Item = (usize, &Conflict)> {
        self.offsets.iter().copied().zip(&self.conflicts)
    }

    /// The draft with each piece of source put through `text`, and each offset of a version's
    /// source through `offset`.
    pub(super) fn map(
        self,
        text: impl Fn(&str) -> String,
        offset: impl Fn(usize, usize) -> usize,
    ) -> Draft {
        let (mut mapped, mut copied) = (Draft::default(), 0);
        for (at, Conflict { kind, texts, ranges, both, .. }) in self.placed_conflicts() {
            mapped.text.push_str(&text(&self.text[std::mem::replace(&mut copied, at)..at]));
            let ranges =
                VERSIONS.map(|it| offset(it, ranges[it].start)..offset(it, ranges[it].end));
            let conflict = Conflict::new(*kind, texts.each_ref().map(|it| text(it)), ranges);
            mapped.push_conflict(Conflict { both: both.as_deref().map(&text), ..conflict });
        }
        mapped.text.push_str(&text(&self.text[copied..]));
        mapped
    }

    pub(super) fn resolve(&self, mut choose: impl FnMut(&Conflict) -> Choice) -> Draft {
        let (mut resolved, mut copied) = (Draft::default(), 0);
        for (at, conflict) in self.offsets.iter().zip(&self.conflicts) {
            resolved.text.push_str(&self.text[std::mem::replace(&mut copied, *at)..*at]);
            match choose(conflict) {
                Choice::Ours => resolved.text.push_str(conflict.ours()),
                Choice::Theirs => resolved.text.push_str(conflict.theirs()),
                Choice::Both => match conflict.both() {
                    Some(both) => resolved.text.push_str(both),
                    None => resolved.push_conflict(conflict.clone()),
                },
                Choice::Base => resolved.text.push_str(conflict.base()),
                Choice::Source(source) => resolved.text.push_str(&source),
                Choice::Later => resolved.push_conflict(conflict.clone()),
            }
        }
        resolved.text.push_str(&self.text[copied..]);
        resolved.is_by_lines = self.is_by_lines;
        resolved.show_surroundings();
        resolved
    }

    /// Gives each conflict its surrounding lines, and its ranges of `sources` in other units.
    pub(super) fn describe(&mut self, sources: [&str; 3]) {
        for version in VERSIONS {
            let ends = self.conflicts.iter().map(|conflict| &conflict.ranges[version]);
            let mut offsets = Vec::from_iter(ends.flat_map(|range| [range.start, range.end]));
            offsets.sort_unstable();
            let (mut done, mut units, mut chars) = (0, 0, 0);
            let mut place = Location { line: 1, column: 1 };
            let count = |&offset: &usize| {
                let passed = sources[version].get(done..offset).unwrap_or_default();
                (done, units) = (offset, units + passed.encode_utf16().count());
                chars += passed.chars().count();
                let last_line = passed.rsplit('\n').next().unwrap_or_default();
                place.line += passed.matches('\n').count();
                place.column = if last_line == passed { place.column } else { 1 };
                place.column += last_line.encode_utf16().count();
                (units, chars, place)
            };
            let counts = Vec::from_iter(offsets.iter().map(count));
            for conflict in &mut self.conflicts {
                let range = &conflict.ranges[version];
                let [start, end] = [range.start, range.end]
                    .map(|offset| counts[offsets.partition_point(|&other| other < offset)]);
                conflict.utf16_ranges[version] = start.0..end.0;
                conflict.char_ranges[version] = start.1..end.1;
                conflict.location = if version == OURS { start.2 } else { conflict.location };
            }
        }
        self.show_surroundings();
    }

    fn show_surroundings(&mut self) {
        let Some(&last) = self.offsets.last() else { return };
        let (mut page, mut places, mut copied) = (String::new(), Vec::new(), 0);
        for (at, conflict) in self.offsets.iter().zip(&self.conflicts) {
            page.push_str(&self.text[std::mem::replace(&mut copied, *at)..*at]);
            places.push(page.len()..page.len() + conflict.ours().len());
            page.push_str(conflict.ours());
        }
        page.push_str(&self.text[last..]);
        for (conflict, place) in self.conflicts.iter_mut().zip(places) {
            let is_boundary = |at: &usize| page.is_char_boundary(*at);
            let first = (place.start.saturating_sub(CONTEXT_BYTES)..place.start).find(is_boundary);
            let last = (place.end..=place.end + CONTEXT_BYTES).rfind(is_boundary);
            let before = &page[first.unwrap_or(place.start)..place.start];
            let after = &page[place.end..last.unwrap_or(place.end)];
            let start = before.rmatch_indices('\n').nth(CONTEXT_LINES).map_or(0, |(at, _)| at + 1);
            conflict.before = before[start..].to_owned();
            conflict.after = after.split_inclusive('\n').take(CONTEXT_LINES + 1).collect();
        }
    }

    pub(super) fn with_markers(&self, style: &Markers) -> String {
        let conflicts = self.offsets.iter().zip(&self.conflicts);
        let conflicts: Vec<_> = conflicts
            .map(|(at, conflict)| (*at, conflict.texts.each_ref().map(String::as_bytes)))
            .collect();
        let marked = markers::write(self.text.as_bytes(), &conflicts, style);
        String::from_utf8(marked).expect("the pieces are UTF-8, and are cut only at line ends")
    }
}
