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
        self.0.iter_mut().for_each(Excerpt::put_first_last);
        while let Some(part) = pending.pop() {
            match part {
                Part::New(text) => out.push_str(&text),
                Part::Source(range) => out.push_str(source.get(range).unwrap_or_default()),
                Part::Excerpt(id) => {
                    let (kept, new) = self.0[id.0].advance();
                    out.push_str(source.get(kept).unwrap_or_default());
                    if let Some(new) = new {
                        pending.push(Part::Excerpt(id));
                        pending.extend(new.into_iter().rev());
                    }
                }
            }
        }
        out
    }
}

impl Excerpt {
    fn put_first_last(&mut self) {
        self.patches.sort_by_key(|(range, _)| (range.start, range.end));
        self.patches.reverse();
    }

    /// Takes the source up to the next patch, and that patch if there is one.
    fn advance(&mut self) -> (Range<usize>, Option<Vec<Part>>) {
        while let Some((range, new)) = self.patches.pop() {
            // Copies of a formatting element share one tag, so the first patch to it stands for all.
            // Should they disagree, parsing the output shows it.
            if self.range.start <= range.start && range.end <= self.range.end {
                let start = std::mem::replace(&mut self.range.start, range.end);
                return (start..range.start, Some(new));
            }
        }
        (self.range.clone(), None)
    }
}
