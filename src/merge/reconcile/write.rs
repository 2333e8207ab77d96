//! Writes a plan as changes to the original's source, and checks that they read back as planned.

use std::ops::Range;

use ahash::AHashSet;

use super::flat::{Atom, AtomKind, Flat, Role};
use super::marks::can_be_cut;
use super::plan::{Piece, PieceContent, Plan};
use super::{ORIGINAL, SAVED, Versions, checks, code};
use crate::diff::hash;
use crate::edit::parts_branches;
use crate::syntax::with_replacements;
use crate::write_back::with_line_ends_of;

/// New text for a stretch of the original. The same elements are open at its ends either way.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Hunk {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) struct Written {
    pub(super) hunks: Vec<Hunk>,
    /// Offsets in the original at which the edit has no one place.
    pub(super) doubts: Vec<usize>,
    /// Where in the original the result first reads otherwise than was planned.
    pub(super) misread: Option<usize>,
    /// Whether the changes together do what the edit did not, so that none can be trusted.
    pub(super) is_unsound: bool,
    /// A hash of the result's elements and text, without their spelling or any white space.
    pub(super) meaning: u64,
}

impl Written {
    pub(super) fn text(&self, original: &str) -> String {
        with_replacements(original, self.hunks.iter().map(|it| (it.range.clone(), &it.text)))
    }
}

/// An end tag that the original leaves out is added only if the result needs it.
pub(super) fn write(versions: &Versions<'_, '_>, plan: &Plan<'_, '_>) -> Written {
    let attempt = |adds_end_tags| {
        let mut written = HunkWriter::new(versions, plan, adds_end_tags).run();
        let (original, first) = (versions.flats[ORIGINAL], written.hunks.first());
        let text = written.text(original.source);
        let Ok(page) = original.page.splice_source(0..original.source.len(), &text) else {
            return Written { misread: Some(0), ..written };
        };
        let read = Flat::new(&page, &text);
        written.meaning = meaning(&read);
        written.misread = first.and_then(|it| misread(versions, plan, &read, it.range.start));
        written.is_unsound |= checks::has_other_elements(versions.flats, &read)
            || checks::has_other_parents(versions.flats, &read)
            || checks::mixes_attributes(versions.flats, &read)
            || parts_branches(original.page, &page);
        written
    };
    match attempt(false) {
        first if first.misread.is_some() => attempt(true),
        first if first.is_unsound => {
            Some(attempt(true)).filter(|it| !it.is_unsound && it.misread.is_none()).unwrap_or(first)
        }
        first => first,
    }
}

struct HunkWriter<'w, 'r, 'a> {
    versions: &'w Versions<'r, 'a>,
    plan: &'w Plan<'r, 'a>,
    adds_end_tags: bool,
    written: Written,
    /// The last offset at which the result was in step with the original, and what came since.
    in_step: usize,
    since: String,
    open: &'w [usize],
    /// The elements that have been opened, and those of the original that they are forms of.
    opened: AHashSet<usize>,
    /// The layout before each open block, and before the block that was closed last if nothing
    /// has been written since.
    gaps: Vec<&'a str>,
    sibling: Option<(usize, &'a str)>,
}

impl<'w, 'r, 'a> HunkWriter<'w, 'r, 'a> {
    fn new(versions: &'w Versions<'r, 'a>, plan: &'w Plan<'r, 'a>, adds_end_tags: bool) -> Self {
        let written = Written {
            hunks: vec![],
            doubts: plan.doubts.clone(),
            misread: None,
            meaning: 0,
            is_unsound: code::parts_logic(versions, plan),
        };
        let (since, opened) = (String::new(), AHashSet::new());
        HunkWriter {
            versions,
            plan,
            adds_end_tags,
            written,
            in_step: 0,
            since,
            open: &[],
            opened,
            gaps: vec![],
            sibling: None,
        }
    }

    fn run(mut self) -> Written {
        let [original, _, saved] = self.versions.flats;
        let mut was_unchanged = true;
        for piece in &self.plan.pieces {
            let unchanged = match piece.content {
                PieceContent::Kept(at, _)
                    if original.ancestors(at).eq(piece.chain.iter().rev().copied()) =>
                {
                    Some(at)
                }
                _ => None,
            };
            self.enter(&piece.chain, !was_unchanged || unchanged.is_none());
            was_unchanged = unchanged.is_some();
            match (unchanged, piece.content) {
                (Some(at), _) => {
                    self.catch_up(original.atoms[at].bytes().start);
                    self.in_step = original.atoms[at].bytes().end;
                }
                (_, PieceContent::Kept(at, _) | PieceContent::Moved(at)) => {
                    self.since += original.text(at)
                }
                (_, PieceContent::Added(at)) => self.push_new(saved.text(at)),
                (_, PieceContent::Removed(_)) => continue,
            }
            self.sibling = None;
        }
        self.enter(&[], false);
        self.catch_up(original.source.len());
        self.written
    }

    fn push_new(&mut self, text: &str) {
        match self.versions.flats[ORIGINAL].page.provenance().parsed() {
            Some(parsed) => self.since += &with_line_ends_of(parsed, text),
            None => self.since += text,
        }
    }

    fn catch_up(&mut self, offset: usize) {
        let range = self.in_step..offset;
        if self.versions.flats[ORIGINAL].source[range.clone()] != self.since {
            self.written.hunks.push(Hunk { range, text: self.since.clone() });
        }
        self.since.clear();
    }

    /// Closes and opens elements until just those of `chain` are open.
    fn enter(&mut self, chain: &'w [usize], is_at_edit: bool) {
        let tags = &self.plan.tags;
        let shared = self.open.iter().zip(chain).take_while(|(a, b)| a == b).count();
        for &id in self.open[shared..].iter().rev() {
            let end = tags.spelling(id)[1];
            self.since += end;
            if let Some(base) =
                tags.base(id).filter(|_| end.is_empty() && self.adds_end_tags && is_at_edit)
            {
                self.since += &tags.missing_end(base);
            }
            let gap = self.gaps.pop().unwrap_or_default();
            self.sibling = (tags.role(id) == Role::Block).then_some((id, gap));
        }
        for &id in &chain[shared..] {
            let is_block = tags.role(id) == Role::Block;
            let mut gap = match tags.base(id) {
                _ if !is_block => "",
                Some(base) => self.gap_around(base),
                None => self.indentation(),
            };
            // A block in a new place is set off from its neighbour as that one is from its own.
            if let Some((sibling, before)) = self.sibling.take().filter(|_| is_block) {
                let follows_placed = gap.is_empty() && tags.is_placed(sibling);
                if (tags.is_placed(id) || follows_placed) && !before.is_empty() {
                    gap = before;
                }
                if tags.is_placed(id) || tags.is_placed(sibling) {
                    self.since += gap;
                }
            }
            self.gaps.push(gap);
            let is_again = !self.opened.insert(id);
            if is_again && !can_be_cut(tags.name(id)) {
                self.written.doubts.push(self.in_step);
            }
            match is_again
                || tags.base(id).is_some_and(|base| base != id && !self.opened.insert(base))
            {
                true => self.since += &tags.reopening(id),
                false if tags.base(id).is_some() => self.since += tags.spelling(id)[0],
                false => self.push_new(tags.spelling(id)[0]),
            }
        }
        self.open = chain;
    }

    /// The line end and the indentation that the result ends with so far, if they are the original's.
    fn indentation(&self) -> &'a str {
        let head = &self.versions.flats[ORIGINAL].source[..self.in_step];
        let space = &head[head.trim_ascii_end().len()..];
        if self.since.is_empty() && space.contains('\n') { space } else { "" }
    }

    /// The white space that sets the original's block `base` off from its siblings.
    fn gap_around(&self, base: usize) -> &'a str {
        let original = self.versions.flats[ORIGINAL];
        let (element, source) = (&original.elements[base], original.source);
        let (head, tail) = (&source[..element.opening.start], &source[element.closing.end..]);
        let before = &head[head.trim_ascii_end().len()..];
        let after = &tail[..tail.len() - tail.trim_ascii_start().len()];
        let is_first = head.trim_ascii_end().trim_start_matches('\u{FEFF}').is_empty();
        if is_first && !before.contains('\n') { after } else { before }
    }
}

fn meaning(flat: &Flat<'_>) -> u64 {
    let solid = flat.atoms.iter().filter(|atom| atom.is_solid());
    let text = solid.fold(0, |before, atom| hash((before, atom.key, atom.parent())));
    flat.elements.iter().fold(text, |before, element| hash((before, element.key, element.parent)))
}

/// Compares the text of the result, and the elements around that, with the plan. The `first` change
/// takes the blame for what has no place.
fn misread(
    versions: &Versions<'_, '_>,
    plan: &Plan<'_, '_>,
    read: &Flat<'_>,
    first: usize,
) -> Option<usize> {
    let [original, loaded, saved] = versions.flats;
    let counts = |atom: &Atom| atom.is_solid() && atom.kind != AtomKind::Empty;
    let mut paths = vec![0];
    for element in &read.elements[1..] {
        paths.push(hash((paths[element.parent], element.name().to_ascii_lowercase())));
    }
    let mut atoms = read.atoms.iter().filter(|atom| counts(atom));
    let (mut offset, mut known) = (first, (&[][..], 0));
    for Piece { content, chain } in &plan.pieces {
        let atom = match *content {
            PieceContent::Kept(at, _) | PieceContent::Moved(at) => original.atoms[at],
            PieceContent::Added(at) => versions.flats[SAVED].atoms[at],
            PieceContent::Removed(_) => continue,
        };
        if matches!(content, PieceContent::Kept(..)) {
            offset = atom.bytes().start;
        }
        if known.0 != &chain[..] {
            let names = chain.iter().map(|&id| plan.tags.name(id).to_ascii_lowercase());
            known = (chain, names.fold(0, |path, name| hash((path, name))));
        }
        if counts(&atom)
            && atoms.next().map(|it| (it.key, paths[it.parent()])) != Some((atom.key, known.1))
        {
            return Some(offset);
        }
    }
    // Text that a browser moves out of a table is in its place in the source, but is an error.
    let errors = |flat: &Flat<'_>| {
        flat.page.diagnostics().iter().filter(|it| it.token_kind().is_some()).count()
    };
    let allowed = errors(original) + errors(saved).saturating_sub(errors(loaded));
    (atoms.next().is_some() || errors(read) > allowed || read.unplaced != original.unplaced)
        .then_some(first)
}
