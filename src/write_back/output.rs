//! The writer's output in the making, and its conversion to splices of the page's source.
//!
//! An *excerpt* is a stretch of source with patches in it. The whole page is one. A node that is
//! written in another place is another, which a patch of the first refers to.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::provenance::{ParsedSource, Splice};

/// Names an excerpt of an [`Output`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ExcerptId(usize);

/// A piece of what a patch writes.
pub(super) enum Part<'a> {
    New(String),
    /// A copy from the page's source, or from that of some inserted markup.
    Source(&'a ParsedSource, Range<usize>),
    Excerpt(ExcerptId),
}

struct Excerpt<'a> {
    parsed: &'a ParsedSource,
    range: Range<usize>,
    patches: Vec<(Range<usize>, Vec<Part<'a>>)>,
}

/// Excerpts are kept in one list, so that no depth of them recurses. The first is the page.
pub(super) struct Output<'a> {
    page: &'a ParsedSource,
    excerpts: Vec<Excerpt<'a>>,
}

impl<'a> Output<'a> {
    pub(super) const PAGE: ExcerptId = ExcerptId(0);

    pub(super) fn new(page: &'a ParsedSource) -> Output<'a> {
        let mut output = Output { page, excerpts: Vec::new() };
        output.add(page, 0..page.source().len());
        output
    }

    pub(super) fn add(&mut self, parsed: &'a ParsedSource, range: Range<usize>) -> ExcerptId {
        self.excerpts.push(Excerpt { parsed, range, patches: Vec::new() });
        ExcerptId(self.excerpts.len() - 1)
    }

    /// Puts `parts` in place of `range`. Insertions at one offset keep the order of these calls. A
    /// patch that overlaps an earlier one in the text is dropped, which the check then notices.
    pub(super) fn patch(&mut self, excerpt: ExcerptId, range: Range<usize>, parts: Vec<Part<'a>>) {
        if !range.is_empty() || !parts.is_empty() {
            self.excerpts[excerpt.0].patches.push((range, parts));
        }
    }

    /// Whether the latest patch of `excerpt` ends at `offset`.
    pub(super) fn has_patch_ending_at(&self, excerpt: ExcerptId, offset: usize) -> bool {
        self.excerpts[excerpt.0].patches.last().is_some_and(|(range, _)| range.end == offset)
    }

    /// The splices of the page's source that give this output, in order.
    pub(super) fn into_splices(self) -> Vec<Splice> {
        let mut splicer =
            Splices { page: self.page, line_end: None, list: Vec::new(), copies: Vec::new() };
        let mut kept_end = 0;
        for (range, parts) in self.flatten() {
            // A copy that lies in the range anyway, as a wrapped node does, is not spliced at all.
            kept_end = range.start.max(kept_end);
            for part in parts {
                match part {
                    Part::Source(from, copy)
                        if std::ptr::eq(from, splicer.page)
                            && kept_end <= copy.start
                            && copy.end <= range.end =>
                    {
                        splicer.remove(kept_end..copy.start);
                        kept_end = copy.end;
                    }
                    part => splicer.insert(kept_end, part),
                }
            }
            splicer.remove(kept_end..range.end);
        }
        splicer.finish()
    }

    /// The patches of the page, with neighbours joined and no excerpt left among their parts.
    fn flatten(mut self) -> Vec<(Range<usize>, Vec<Part<'a>>)> {
        for excerpt in &mut self.excerpts {
            excerpt.patches.sort_by_key(|(range, _)| (range.start, range.end));
            excerpt.patches.reverse();
        }
        let mut patches: Vec<(Range<usize>, Vec<Part<'a>>)> = Vec::new();
        let mut pending = Vec::new();
        while let (kept, Some(parts)) = self.excerpts[0].advance() {
            let end = self.excerpts[0].range.start;
            if !kept.is_empty() || patches.is_empty() {
                patches.push((kept.end..end, Vec::new()));
            }
            let Some((range, flat)) = patches.last_mut() else { break };
            range.end = end;
            pending.extend(parts.into_iter().rev());
            while let Some(part) = pending.pop() {
                let Part::Excerpt(id) = part else {
                    flat.push(part);
                    continue;
                };
                let (kept, parts) = self.excerpts[id.0].advance();
                flat.extend(
                    (!kept.is_empty()).then(|| Part::Source(self.excerpts[id.0].parsed, kept)),
                );
                if let Some(parts) = parts {
                    pending.push(Part::Excerpt(id));
                    pending.extend(parts.into_iter().rev());
                }
            }
        }
        patches
    }
}

impl<'a> Excerpt<'a> {
    /// Takes the source up to the next patch, and that patch's parts if there is one.
    fn advance(&mut self) -> (Range<usize>, Option<Vec<Part<'a>>>) {
        while let Some((range, parts)) = self.patches.pop() {
            if self.range.start <= range.start && range.end <= self.range.end {
                let start = std::mem::replace(&mut self.range.start, range.end);
                return (start..range.start, Some(parts));
            }
        }
        (self.range.clone(), None)
    }
}

/// Splices of the page, put together from left to right.
struct Splices<'a> {
    page: &'a ParsedSource,
    /// How the page ends its lines. Found on first use.
    line_end: Option<&'static str>,
    list: Vec<Splice>,
    /// Each copy of the page's own text: its splice, its offset there, and where it is from.
    copies: Vec<(usize, usize, Range<usize>)>,
}

impl Splices<'_> {
    fn remove(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.at(range.start).range.end = range.end;
        }
    }

    fn insert(&mut self, offset: usize, part: Part<'_>) {
        let text = match part {
            Part::Source(from, range) if std::ptr::eq(from, self.page) => {
                let text = &mut self.at(offset).text;
                let at = text.len();
                text.push_str(&from.source().slice(range.clone()));
                return self.copies.push((self.list.len() - 1, at, range));
            }
            Part::Source(from, range) => from.source().slice(range),
            Part::New(text) => text.into(),
            Part::Excerpt(_) => return,
        };
        let line_end = || *self.line_end.get_or_insert_with(|| line_end_of(self.page));
        let text = with_line_ends(&text, line_end);
        if !text.is_empty() {
            self.at(offset).text.push_str(&text);
        }
    }

    /// The splice that ends at `offset`, which is begun if there is none.
    fn at(&mut self, offset: usize) -> &mut Splice {
        if self.list.last().is_none_or(|last| last.range.end < offset) {
            self.list.push(Splice::new(offset..offset, ""));
        }
        let last = self.list.len() - 1;
        &mut self.list[last]
    }

    /// Lets each copy of text that was removed from its place keep the ids of its bytes, so that a
    /// caret follows a move. Text that is copied twice passes them to the first copy.
    fn finish(mut self) -> Vec<Splice> {
        let mut moved = BTreeMap::new();
        for (splice, at, from) in self.copies {
            let removal = self.list.partition_point(|splice| splice.range.end <= from.start);
            let is_removed = self.list.get(removal).is_some_and(|removal| {
                removal.range.start <= from.start && from.end <= removal.range.end
            });
            let is_first =
                moved.range(..from.end).next_back().is_none_or(|(_, &end)| end <= from.start);
            if is_removed && is_first {
                moved.insert(from.start, from.end);
                let ids = self.page.byte_ids(from).into_iter();
                self.list[splice].ids.extend(ids.map(|run| run.moved_to(at + run.range().start)));
            }
        }
        keep_byte_order_mark_first(self.page, &mut self.list);
        self.list
    }
}

/// New `text` for `page`, with its lines ended as the page's are.
pub(crate) fn with_line_ends_of<'t>(page: &ParsedSource, text: &'t str) -> Cow<'t, str> {
    with_line_ends(text, || line_end_of(page))
}

fn with_line_ends(text: &str, line_end: impl FnOnce() -> &'static str) -> Cow<'_, str> {
    match text.contains(['\n', '\r']) {
        true => text.replace("\r\n", "\n").replace(['\r', '\n'], line_end()).into(),
        false => text.into(),
    }
}

/// The first line end of `page`, or else LF.
fn line_end_of(page: &ParsedSource) -> &'static str {
    let first = page.source().read_start(0..page.source().len(), |text, is_all| {
        match &text.as_bytes()[memchr::memchr2(b'\r', b'\n', text.as_bytes())?..] {
            [b'\r', b'\n', ..] => Some("\r\n"),
            [b'\r'] if !is_all => None,
            [b'\r', ..] => Some("\r"),
            _ => Some("\n"),
        }
    });
    first.unwrap_or("\n")
}

/// A U+FEFF at the start of a source would stop being its byte order mark with anything before it.
/// So it is put back in front. If the parser took it for text, the result then does not read as the
/// tree, and is refused.
pub(super) fn keep_byte_order_mark_first(page: &ParsedSource, splices: &mut [Splice]) {
    use crate::syntax::BYTE_ORDER_MARK as MARK;
    let Some(first) = splices.first_mut().filter(|first| first.range.start == 0) else { return };
    if page.source().slice(0..page.source().floor_boundary(MARK.len())) != MARK {
        return;
    }
    if first.range.is_empty() {
        first.range = MARK.len()..MARK.len();
    } else if let Some(at) = first.text.find(MARK).filter(|&at| at > 0) {
        first.text = [MARK, &first.text[..at], &first.text[at + MARK.len()..]].concat();
        first.ids.clear();
    }
}
