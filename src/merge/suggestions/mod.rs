//! The changes between two versions as a list, of which a person can take some and leave the rest.
//!
//! The two sources are cut into tags and words, and the stretches that differ are found (`steps`).
//! Those that only make sense together, such as the two tags of an element, become one suggestion
//! (`groups`).

mod groups;
mod marks;
mod steps;

use std::fmt;
use std::ops::Range;

use super::reconcile::flat::Flat;
use super::{Merged, merge};
use crate::diff::{DiffOptions, Redline, TextEdit, review};
use crate::edit::SpliceError;
use crate::html::Html;
use crate::parse::reparse;
use crate::provenance::{ParsedSource, Provenance, Splice};
use crate::syntax::shortened;
use crate::tree::sequence::{NEW, OLD, Ranges};
use steps::Script;

/// How many bytes of each changed stretch `Display` shows.
const MOST_SHOWN: usize = 60;

/// The changes from `old` to `new`, each of which can be taken without the others.
///
/// ```
/// use coppice_html::{Html, suggestions};
///
/// let old = Html::parse("<P>Cut it in winter.</P>");
/// let new = Html::parse("<P>Prune it in <b>winter</b>.</P>");
/// let found = suggestions(&old, &new)?;
///
/// assert_eq!(found.list().len(), 2);
/// assert_eq!(found.apply([1])?.to_source()?, "<P>Cut it in <b>winter</b>.</P>");
/// assert_eq!(found.apply([0, 1])?.to_source()?, new.to_source()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If a version has no exact [source](Html::to_source).
pub fn suggestions(old: &Html, new: &Html) -> Result<Suggestions, SuggestionError> {
    let versions = [old.refresh_spans()?, new.refresh_spans()?];
    let sources = versions.each_ref().map(Html::to_source_lossy);
    let flats = [OLD, NEW].map(|side| Flat::new(&versions[side], &sources[side]));
    let steps = Script::new(flats.each_ref());

    let (mut list, mut order) = (Vec::<Suggestion>::new(), Vec::new());
    for (step, id) in steps.list.iter().zip(groups::ids(&steps)) {
        let ranges = steps.bytes(step);
        let [before, after] = [OLD, NEW].map(|side| &sources[side][ranges[side].clone()]);
        let Some(id) = id.filter(|_| before != after) else { continue };
        if id == list.len() {
            list.push(Suggestion { id, edits: vec![], ranges: ranges.clone(), shown: vec![] });
        }
        let own = &mut list[id];
        order.push((id, own.edits.len()));
        [own.ranges[OLD].end, own.ranges[NEW].end] = [ranges[OLD].end, ranges[NEW].end];
        own.shown.push([before, after].map(|text| shortened(text, MOST_SHOWN)));
        let span = parsed(&versions[OLD]).source().span(ranges[OLD].clone());
        own.edits.push(TextEdit::new(span, after.into()));
    }
    Ok(Suggestions { versions, list, order })
}

/// The changes between two versions. [`suggestions`](fn@suggestions) finds them.
#[derive(Clone, Debug)]
pub struct Suggestions {
    versions: [Html; 2],
    list: Vec<Suggestion>,
    /// Each edit in the order of the source: the id of its suggestion, and its index there.
    order: Vec<(usize, usize)>,
}

/// One change to take or leave. `Display` writes it as a line that is safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    id: usize,
    edits: Vec<TextEdit>,
    ranges: Ranges,
    shown: Vec<[String; 2]>,
}

/// Why suggestions could not be listed or applied.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuggestionError {
    /// An id is not that of a suggestion in the list.
    #[error("there is no suggestion {id}; the list has {len}, numbered from 0")]
    #[non_exhaustive]
    Unknown {
        /// The id that was given.
        id: usize,
        /// How many suggestions there are.
        len: usize,
    },
    /// A version has no exact source, or the result is past a budget of the old version's parse.
    #[error(transparent)]
    Source(#[from] SpliceError),
}

impl Suggestions {
    /// The suggestions, in the order in which they begin. There are none if the sources are equal.
    pub fn list(&self) -> &[Suggestion] {
        &self.list
    }

    /// The old version with just these suggestions taken. With all of them, it has the new source.
    ///
    /// # Errors
    ///
    /// If an id is not in the list, or the result is past a budget of the old version's parse.
    pub fn apply(&self, ids: impl IntoIterator<Item = usize>) -> Result<Html, SuggestionError> {
        let (old, len) = (&self.versions[OLD], self.list.len());
        let mut is_taken = vec![false; len];
        for id in ids {
            *is_taken.get_mut(id).ok_or(SuggestionError::Unknown { id, len })? = true;
        }
        let mut splices: Vec<Splice> = Vec::new();
        for &(id, index) in self.order.iter().filter(|(id, _)| is_taken[*id]) {
            let edit = &self.list[id].edits[index];
            Splice::append(&mut splices, edit.span().bytes(), edit.text());
        }
        if splices.is_empty() {
            return Ok(old.clone());
        }
        let new = reparse::splice(parsed(old), &splices).map_err(SpliceError::from)?;
        let root = new.root().clone();
        Ok(old.succeed_as_parsed(Provenance::of_parsed(new), root))
    }

    /// Takes these suggestions in `current`, a version that has moved on from the old one. In a
    /// conflict, ours is `current` and theirs is the suggestion.
    ///
    /// # Errors
    ///
    /// As for [`Suggestions::apply`].
    pub fn apply_to(
        &self,
        current: &Html,
        ids: impl IntoIterator<Item = usize>,
    ) -> Result<Merged, SuggestionError> {
        Ok(merge(&self.versions[OLD], current, &self.apply(ids)?))
    }

    /// The new version with the changes marked. Each mark has a `data-suggestion` attribute with the
    /// id of its suggestion, and each suggestion has at least one.
    pub fn redline(&self) -> Redline {
        let [old, new] = &self.versions;
        let sources = [old, new].map(Html::to_source_lossy);
        let flats = [OLD, NEW].map(|side| Flat::new(&self.versions[side], &sources[side]));
        let marked = Html::from_document(marks::marked(&Script::new(flats.each_ref())));
        Redline::new(marked, review(old, new, &DiffOptions::default()))
    }
}

impl Suggestion {
    /// Its index in the [list](Suggestions::list).
    pub fn id(&self) -> usize {
        self.id
    }

    /// What it does to the old source, in order. A change of format has an edit for each tag.
    pub fn edits(&self) -> &[TextEdit] {
        &self.edits
    }

    /// The bytes of the old source from its first edit to its last.
    pub fn old_range(&self) -> Range<usize> {
        self.ranges[OLD].clone()
    }

    /// The same stretch in the new source.
    pub fn new_range(&self) -> Range<usize> {
        self.ranges[NEW].clone()
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.iter().enumerate().try_for_each(|(at, [old, new])| {
            f.write_str(if at == 0 { "" } else { ", " })?;
            match (old.is_empty(), new.is_empty()) {
                (true, _) => write!(f, "add {new:?}"),
                (_, true) => write!(f, "remove {old:?}"),
                _ => write!(f, "{old:?} -> {new:?}"),
            }
        })
    }
}

fn parsed(refreshed: &Html) -> &ParsedSource {
    refreshed.provenance().parsed().expect("a refreshed version has a parsed source")
}
