//! The result of a merge: its text, its conflicts, and the version that it stands for.

use super::draft::Draft;
use super::{Choice, Conflict, Markers, splices};
use crate::edit::SpliceError;
use crate::html::Html;

/// What [`merge`](fn@super::merge) made of three versions.
///
/// ```
/// use coppice_html::merge::{Choice, merge};
/// use coppice_html::Html;
///
/// let [base, ours, theirs] = ["<p>red tea", "<p>green tea", "<p>black tea!"].map(Html::parse);
/// let merged = merge(&base, &ours, &theirs);
/// assert_eq!((merged.conflicts()[0].ours(), merged.conflicts()[0].theirs()), ("green", "black"));
///
/// let settled = merged.resolve(|_| Choice::Ours).to_version()?;
/// assert_eq!(settled.to_source().unwrap(), "<p>green tea!");
/// # Ok::<(), coppice_html::merge::MergeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Merged {
    /// The merged version, or else ours, which `draft` is then spliced into on demand.
    version: Html,
    draft: Option<Draft>,
}

/// Why a merge gave no version.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// Some conflicts are still open.
    #[error("the merge has {} open conflict(s); choose a side for each", .0.conflicts().len())]
    Conflicts(Box<Merged>),
    /// The merged source is past a budget of the parse that our version comes from.
    #[error(transparent)]
    Refused(#[from] SpliceError),
    /// A [`History`](crate::History) was asked about a version that it does not hold.
    #[error("there is no version {0} in the history")]
    UnknownVersion(u64),
    /// A [`History`](crate::History) was asked to take back a step that the current version does
    /// not descend from.
    #[error("version {0} is on another branch, so there is nothing of it to take back")]
    OtherBranch(u64),
    /// A [`History`](crate::History) does not hold the version that both sides were made from.
    #[error("the history holds no earlier version to merge from; raise its limit to keep more")]
    NoBase,
    /// A [`History`](crate::History) was asked to take back a step whose text it cannot tell from
    /// like text beside it, as the first key after `tea`, `ttea` and `totea` were each parsed afresh.
    #[error(
        "a fresh parse does not say where it changed, so the text of version {0} cannot be told from \
         like text beside it; commit each version as a splice of the one before"
    )]
    Unplaced(u64),
}

impl Merged {
    pub(super) fn of_version(version: Html) -> Merged {
        Merged { version, draft: None }
    }

    /// `sources` are the texts that the ranges of the conflicts index.
    pub(super) fn of_draft(mut draft: Draft, ours: Html, sources: [&str; 3]) -> Merged {
        draft.describe(sources);
        Merged { version: ours, draft: Some(draft) }
    }

    /// The conflicts that are open, in the order of the merged page. A clean merge has none.
    pub fn conflicts(&self) -> &[Conflict] {
        self.draft.as_ref().map_or(&[], |draft| &draft.conflicts)
    }

    /// Whether the sources were only compared line by line, with no check of what they mean. That is
    /// so if more than 1 MiB of them differs, or if the base holds a marked conflict that the sides
    /// settled in different ways.
    pub fn is_by_lines(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.is_by_lines)
    }

    /// The merged source, with git's markers around the lines of each open conflict.
    pub fn to_source(&self) -> String {
        self.to_source_with(&Markers::default())
    }

    /// [`Merged::to_source`], with markers of another size or with other labels.
    pub fn to_source_with(&self, markers: &Markers) -> String {
        match &self.draft {
            Some(draft) => draft.with_markers(markers),
            None => self.version.to_source_lossy(),
        }
    }

    /// Settles the conflicts, asking `choose` about each in order.
    ///
    /// Conflicts can belong together, as the two tags of one element or the two ends of one move
    /// do. Choosing the same side for all of them keeps them consistent.
    #[must_use]
    pub fn resolve(&self, choose: impl FnMut(&Conflict) -> Choice) -> Merged {
        let draft = self.draft.as_ref().map(|draft| draft.resolve(choose));
        Merged { version: self.version.clone(), draft }
    }

    /// The merged page as a later version of ours, so that our nodes and offsets can be
    /// [followed](Html::follow) into it. If one side changed nothing, it is the other side itself.
    ///
    /// # Errors
    ///
    /// If a conflict is open, or if a standard parse of the result exceeds the budgets of ours.
    pub fn to_version(&self) -> Result<Html, MergeError> {
        match &self.draft {
            None => Ok(self.version.clone()),
            Some(draft) if draft.conflicts.is_empty() => {
                Ok(splices::turn_into(&self.version, &draft.text)?)
            }
            Some(_) => Err(MergeError::Conflicts(Box::new(self.clone()))),
        }
    }
}
