//! Carrying an edit that was made in another tool back to the source that the tool was given.
//!
//! 1. Each version is cut into a row of characters (`flat`).
//! 2. The original is aligned with the loaded version, and that with the saved one (`align`, `link`).
//! 3. Each saved character gets the elements that it has in the original, less and plus what the
//!    edit changed (`chains`, `tags`), and a place among what the editor never saw (`plan`, `unseen`).
//! 4. That is written as changes to the original, and parsed again as a check (`write`).
//!
//! All of it is done twice, with ties in the alignment broken the opposite ways. If the two results
//! differ in more than spelling, the edit has no one place. A block that both moved and changed takes
//! two rounds (`moves`).

pub(super) mod align;
mod chains;
mod checks;
mod code;
mod columns;
mod conflicts;
pub(super) mod flat;
mod link;
mod marks;
mod moves;
mod plan;
mod runs;
mod survivors;
mod tags;
mod targets;
mod unseen;
mod write;

use super::draft::Draft;
use super::{Conflict, ConflictKind, Merged};
use crate::html::Html;
use crate::tree::Node;
use crate::tree::sequence::{NEW, OLD, Pair};
use align::Passage;
use flat::Flat;
use link::Link;

/// Indexes into an array that has an entry for each of the three versions.
const ORIGINAL: usize = 0;
const LOADED: usize = 1;
const SAVED: usize = 2;

/// Memory goes with the number of characters, and time with the depth of each.
const MOST_BYTES: usize = 16 << 20;
const MOST_DEPTH: usize = 512;

/// How often the saved version is searched again for blocks that moved and changed.
const MOST_RESTORINGS: usize = 4;

/// Makes in `original` the edit that leads from `loaded` to `saved`, and no other change.
///
/// `loaded` is what an editor or a library wrote for `original` before any edit, and `saved` is what
/// it wrote afterwards. What it dropped on loading stays, and what it added does not come along.
///
/// Where the edit has no one place in the original, there is a [conflict](Merged::conflicts). Its
/// `ours` and `base` are the original's source there, and its `theirs` is the likeliest result. Its
/// base range is in `loaded`, our range in `original`, and their range in `saved`.
///
/// ```
/// use coppice_html::{Html, reconcile};
///
/// let original = Html::parse("<P class=lead>Cut <B>hazel</B> <!-- or ash --> in winter.</P>");
/// let loaded = Html::parse("<p>Cut <strong>hazel</strong> in winter.</p>");
/// let saved = Html::parse("<p>Cut hazel in late winter.</p>");
///
/// let result = reconcile(&original, &loaded, &saved);
/// assert!(result.conflicts().is_empty());
/// assert_eq!(result.to_source(), "<P class=lead>Cut hazel <!-- or ash --> in late winter.</P>");
/// ```
pub fn reconcile(original: &Html, loaded: &Html, saved: &Html) -> Merged {
    let given = [original, loaded, saved];
    let sources = given.map(Html::to_source_lossy);
    let as_sides = [LOADED, ORIGINAL, SAVED].map(|version| &*sources[version]);
    let refuse = |kind| {
        let texts = [ORIGINAL, ORIGINAL, SAVED].map(|version| sources[version].clone());
        let mut draft = Draft::default();
        draft.push_conflict(Conflict::new(kind, texts, as_sides.map(|source| 0..source.len())));
        Merged::of_draft(draft, original.clone(), as_sides)
    };
    let [Ok(fresh), Ok(loaded), Ok(saved)] = given.map(Html::refresh_spans) else {
        return refuse(ConflictKind::ReadBack);
    };
    if sources[LOADED] == sources[SAVED] {
        return Merged::of_version(original.clone());
    }
    // To the editor template code is text, but it has to be aligned with the original's code.
    let [loaded, saved] = [(loaded, LOADED), (saved, SAVED)].map(|(page, version)| {
        let syntax = fresh.syntax().filter(|&syntax| page.syntax() != Some(syntax));
        syntax.map_or(page, |syntax| Html::parse_with(&sources[version], syntax))
    });
    let pages = [&fresh, &loaded, &saved];
    if sources.iter().any(|source| source.len() > MOST_BYTES) {
        return refuse(ConflictKind::Unplaced);
    }
    let flats = [ORIGINAL, LOADED, SAVED].map(|it| Flat::new(pages[it], &sources[it]));
    let is_too_deep = flats.iter().flat_map(|flat| &flat.elements).any(|it| it.depth > MOST_DEPTH);
    if is_too_deep || flats[LOADED].unplaced != flats[SAVED].unplaced {
        return refuse(ConflictKind::Unplaced);
    }
    if let Some(filled) = with_first_content(&fresh, flats.each_ref()) {
        return Merged::of_version(filled);
    }
    let versions = Versions::new(flats.each_ref(), false);
    let draft = moving_first(&versions).unwrap_or_else(|| carry(&versions));
    Merged::of_draft(draft, fresh.clone(), as_sides)
}

/// `page` with all that was saved in its body, if that is blank and the tool wrote only the body's
/// content. There is then nothing to align the edit with, and only one place for it.
fn with_first_content(page: &Html, [_, loaded, saved]: [&Flat<'_>; 3]) -> Option<Html> {
    let is_blank = |node: &Node| node.as_text().is_some_and(|it| it.trim_ascii().is_empty());
    let body = page.find(|node| node.has_name("body"))?;
    let is_frame = |it: &flat::Element<'_>| {
        checks::FRAMES.contains(it.node.tag()) && saved.page.start_tag_span(it.node).is_some()
    };
    let is_first = body.children().iter().all(is_blank)
        && loaded.page.to_text().trim_ascii().is_empty()
        && !saved.elements.iter().any(is_frame);
    let at = page.start_tag_span(body).filter(|_| is_first)?.bytes().end;
    page.splice_source(at..at, saved.source).ok()
}

fn carry(forwards: &Versions<'_, '_>) -> Draft {
    let written = write::write(forwards, &plan::plan(forwards));
    let backwards = Versions::new(forwards.flats, true);
    let other = (!backwards.is_aligned_as(forwards))
        .then(|| write::write(&backwards, &plan::plan(&backwards)));
    conflicts::draft(forwards, written, other)
}

/// If some blocks both moved and changed: the result of carrying first all but their changes, and
/// then those, unless either has a conflict.
fn moving_first(versions: &Versions<'_, '_>) -> Option<Draft> {
    let [original, loaded, saved] = versions.flats;
    let read_as =
        |flat: &Flat<'_>, text: &str| flat.page.splice_source(0..flat.source.len(), text).ok();
    let clean = |flats: [&Flat<'_>; 3]| {
        Some(carry(&Versions::new(flats, false))).filter(|it| it.conflicts.is_empty())
    };

    let mut text = moves::only_moved([loaded, saved], &versions.editing)?;
    let mut page = read_as(saved, &text)?;
    // Of two changed blocks that were swapped, one seems to have stayed until the other is restored.
    for _ in 0..MOST_RESTORINGS {
        let flats = [loaded, &Flat::new(&page, &text)];
        let Some(more) = moves::only_moved(flats, &Link::new(flats, Passage::Editing, false))
        else {
            break;
        };
        (page, text) = (read_as(saved, &more)?, more);
    }
    let between = Flat::new(&page, &text);
    let moved = clean([original, loaded, &between])?.text;
    let page = read_as(original, &moved)?;
    clean([&Flat::new(&page, &moved), &between, saved])
}

/// The three versions, and what in each stands for what in the next.
struct Versions<'r, 'a> {
    flats: [&'r Flat<'a>; 3],
    /// From the original to the loaded version.
    loading: Link,
    /// From the loaded version to the saved one.
    editing: Link,
    /// The atoms that all three have, in the original and in the saved version.
    kept: Vec<Pair>,
}

impl<'r, 'a> Versions<'r, 'a> {
    fn new(flats: [&'r Flat<'a>; 3], backwards: bool) -> Self {
        let loading = Link::new([flats[ORIGINAL], flats[LOADED]], Passage::Loading, backwards);
        let editing = Link::new([flats[LOADED], flats[SAVED]], Passage::Editing, backwards);
        let through = |pair: &Pair| Some([pair[OLD], editing.atoms[OLD][pair[NEW]]?]);
        let kept = loading.alignment.pairs.iter().filter_map(through).collect();
        Versions { flats, loading, editing, kept }
    }

    fn is_aligned_as(&self, other: &Versions<'_, '_>) -> bool {
        self.loading.alignment.pairs == other.loading.alignment.pairs
            && self.editing.alignment.pairs == other.editing.alignment.pairs
            && self.editing.alignment.retyped == other.editing.alignment.retyped
    }

    /// Whether the line of the saved atom `at` holds anything that the original has.
    fn has_old_line(&self, at: usize) -> bool {
        let (atoms, next) =
            (&self.flats[SAVED].atoms, self.kept.partition_point(|it| it[NEW] < at));
        let mut neighbours = self.kept[next.saturating_sub(1)..].iter().take(2);
        neighbours.any(|pair| atoms[pair[NEW]].line == atoms[at].line)
    }
}
