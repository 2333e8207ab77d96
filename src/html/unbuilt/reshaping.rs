//! Elements that a rewrite removed, and markup that it inserted, in a page that has no tree yet.
//!
//! Each is one splice at a [`Seam`], where it is proved to leave the rest of the page as it reads. No
//! node is made for it. If the tree is asked for, the general way makes the same edits then.

use crate::Html;
use crate::parse::standard::read::Drafted;
use crate::parse::standard::{DraftId, Drafts, Insertions, Seam};
use crate::provenance::Splice;
use crate::select::Selector;
use crate::syntax::{Tag, TagSet};
use crate::tree::{Node, Walk};

/// The most that one rewrite may insert, so that the tree cannot turn out to be past a limit.
const MOST_BYTES: usize = 1 << 22;
const MOST_LEVELS: usize = 8;

/// Inside these, a browser may read a string otherwise than the tree has it.
const MISREAD: TagSet = TagSet::of(&[Tag::Noscript, Tag::Frameset]);

/// What happens to an element.
#[derive(Clone, Copy)]
pub(crate) enum Reshape<'a> {
    Remove,
    InsertBefore(&'a str),
    InsertAtStart(&'a str),
    InsertAtEnd(&'a str),
    InsertAfter(&'a str),
}

/// Makes the edits of a [`Reshaping`] in the tree of the version before.
pub(crate) type Replay = Box<dyn Fn(&Html) -> Html + Send + Sync>;

pub(super) struct Reshaped {
    element: DraftId,
    pub(super) splice: Splice,
    /// Whether it belongs to what follows it, and so comes last of the insertions at one offset.
    pub(super) leads: bool,
}

/// All that one rewrite removed and inserted.
#[derive(Default)]
pub(super) struct Reshaping {
    pub(super) list: Vec<Reshaped>,
    /// A document for each different markup.
    inserted: Vec<Node>,
    bytes: usize,
}

/// What has become of a drafted element.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fate {
    #[default]
    Untouched,
    /// Something came or went in it, or came beside it.
    Touched,
    Removed,
}

/// The [`Fate`] of each draft. It is empty while all are untouched.
#[derive(Default)]
pub(super) struct Fates(Vec<Fate>);

impl Reshaping {
    /// Adds `change` to `element`; `None` if it cannot be proved.
    pub(super) fn add(
        &mut self,
        page: &Drafted,
        element: DraftId,
        change: Reshape<'_>,
        proofs: &mut Insertions,
    ) -> Option<&Reshaped> {
        let drafts = &page.drafts;
        let is_read_alike =
            |seam: &Seam| drafts.open_at(*seam).all(|(tag, _)| !MISREAD.contains(tag));
        let (seam, markup, leads) = match change {
            Reshape::Remove => {
                let (_, range) =
                    drafts.removable(element).filter(|(seam, _)| is_read_alike(seam))?;
                self.list.push(Reshaped { element, splice: Splice::new(range, ""), leads: true });
                return self.list.last();
            }
            Reshape::InsertBefore(markup) => (drafts.seam_before(element), markup, true),
            Reshape::InsertAtStart(markup) => (drafts.seam_at_start(element), markup, false),
            Reshape::InsertAtEnd(markup) => (drafts.seam_at_end(element), markup, true),
            Reshape::InsertAfter(markup) => (drafts.seam_after(element), markup, false),
        };
        self.bytes += markup.len();
        let seam = seam.filter(|seam| is_read_alike(seam) && self.bytes <= MOST_BYTES)?;
        let nodes = proofs.prove(page, seam, markup).filter(|it| it.height() <= MOST_LEVELS)?;
        if !self.inserted.last().is_some_and(|last| Node::ptr_eq(last, &nodes)) {
            self.inserted.push(nodes);
        }
        self.list.push(Reshaped {
            element,
            splice: Splice::new(seam.offset..seam.offset, markup),
            leads,
        });
        self.list.last()
    }

    /// Whether `selector` may have matches among the nodes that were inserted.
    pub(super) fn may_add_matches(&self, selector: &Selector) -> bool {
        let mut nodes = self.inserted.iter().flat_map(Walk::uncapped);
        nodes.any(|node| node.tag() == Tag::Noscript || selector.admits(node))
    }
}

impl Fates {
    pub(super) fn note(&mut self, drafts: &Drafts, change: &Reshaped) {
        self.0.resize(drafts.len(), Fate::Untouched);
        for id in drafts.way_up(change.element) {
            if std::mem::replace(&mut self.0[id.index()], Fate::Touched) == Fate::Touched {
                break;
            }
        }
        if !change.splice.range.is_empty() {
            self.0[change.element.index()] = Fate::Removed;
        }
    }

    pub(super) fn of(&self, element: DraftId) -> Fate {
        self.0.get(element.index()).copied().unwrap_or_default()
    }

    /// Whether `element` has been removed, by itself or with an ancestor.
    pub(super) fn is_gone(&self, drafts: &Drafts, element: DraftId) -> bool {
        !self.0.is_empty() && drafts.way_up(element).any(|id| self.of(id) == Fate::Removed)
    }
}
