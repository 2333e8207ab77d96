//! Stretches of the source with patches, which may hold other such stretches.

use std::ops::Range;

/// Names an excerpt among [`Excerpts`].
#[derive(Clone, Copy)]
pub(super) struct ExcerptId(usize);

/// A piece of the output.
pub(super) enum Part {
    New(String),
    Source(Range<usize>),
    Excerpt(ExcerptId),
}

struct Excerpt {
    range: Range<usize>,
    patches: Vec<(Range<usize>, Vec<Part>)>,
}

/// The output in the making. Excerpts are kept in one list, so that no depth of them recurses.
#[derive(Default)]
pub(super) struct Excerpts(Vec<Excerpt>);

impl Excerpts {
    pub(super) fn add(&mut self, range: Range<usize>) -> ExcerptId {
        self.0.push(Excerpt { range, patches: Vec::new() });
        ExcerptId(self.0.len() - 1)
    }

    /// Puts `parts` in place of `range`. Patches at one offset keep the order of these calls.
    pub(super) fn patch(&mut self, excerpt: ExcerptId, range: Range<usize>, parts: Vec<Part>) {
        if !range.is_empty() || !parts.is_empty() {
            self.0[excerpt.0].patches.push((range, parts));
        }
    }

    pub(super) fn write(mut self, top: ExcerptId, source: &str) -> String {
        let mut out = String::with_capacity(source.len() + source.len() / 16);
        let mut pending = vec![Part::Excerpt(top)];
        while let Some(part) = pending.pop() {
            match part {
                Part::New(text) => out.push_str(&text),
                Part::Source(range) => out.push_str(source.get(range).unwrap_or_default()),
                Part::Excerpt(id) => pending.extend(self.0[id.0].take_parts().into_iter().rev()),
            }
        }
        out
    }
}

impl Excerpt {
    fn take_parts(&mut self) -> Vec<Part> {
        self.patches.sort_by_key(|(range, _)| (range.start, range.end));
        let mut parts = Vec::new();
        let mut at = self.range.start;
        for (range, new) in self.patches.drain(..) {
            // Copies of a formatting element share one tag, so the first patch to it stands for all.
            // Should they disagree, parsing the output shows it.
            if at <= range.start && range.end <= self.range.end {
                parts.push(Part::Source(at..range.start));
                parts.extend(new);
                at = range.end;
            }
        }
        parts.push(Part::Source(at..self.range.end));
        parts
    }
}
