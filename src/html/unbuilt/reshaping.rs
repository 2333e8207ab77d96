//! Elements that a rewrite removed, wrapped or unwrapped, and markup that it inserted, in a page that
//! has no tree yet.
//!
//! Each is one or two splices at a [`Seam`], where it is proved to leave the rest of the page as it
//! reads. No node is kept for it. If the tree is asked for, the general way makes the same edits then.

use std::ops::Range;

use crate::Html;
use crate::parse::drafts::{DraftId, Drafted, Drafts, Insertions, Seam, Standing, reads_as};
use crate::provenance::Splice;
use crate::render::MarkupRules;
use crate::select::Selector;
use crate::syntax::{MAX_DEPTH, Tag, TagSet};
use crate::tree::{Node, Walk};

/// The most that one rewrite may insert, so that the tree cannot turn out to be past a limit.
const MOST_BYTES: usize = 1 << 22;
const MOST_LEVELS: usize = 8;

/// The elements inside which a browser may read a string otherwise than the tree of `drafts` has it.
fn misread(drafts: &Drafts) -> TagSet {
    use Tag::{Frameset, Iframe, Math, Noembed, Noframes, Noscript, Svg, Xmp};
    match drafts.dialect().is_standard() {
        true => const { TagSet::of(&[Noscript, Frameset]) },
        false => {
            const { TagSet::of(&[Noscript, Frameset, Iframe, Noembed, Noframes, Xmp, Svg, Math]) }
        }
    }
}

/// What happens to an element.
#[derive(Clone, Copy)]
pub(crate) enum Reshape<'a> {
    Remove,
    InsertBefore(&'a str),
    InsertAtStart(&'a str),
    InsertAtEnd(&'a str),
    InsertAfter(&'a str),
    Wrap(&'a str),
    Unwrap,
}

/// Makes the edits of a [`Reshaping`] in the tree of the version before.
pub(crate) type Replay = Box<dyn Fn(&Html) -> Html + Send + Sync>;

pub(super) struct Reshaped {
    element: DraftId,
    fate: Fate,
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
    /// It was wrapped or unwrapped, so its content has other ancestors than the drafts show.
    Rehoused,
    Removed,
}

/// The [`Fate`] of each draft. It is empty while all are untouched.
#[derive(Clone, Default)]
pub(super) struct Fates(Vec<Fate>);

impl Reshaping {
    /// Adds `change` to the `candidate`, which comes with its node; `None` if it cannot be proved.
    pub(super) fn add(
        &mut self,
        page: &Drafted,
        candidate: (DraftId, &Node),
        change: Reshape<'_>,
        proofs: &mut Insertions,
    ) -> Option<()> {
        let (drafts, element) = (&*page.drafts, candidate.0);
        // In a template, whether blocks of code stay whole is a question about all of it.
        let has_room = drafts.dialect().is_standard() || page.depth + MOST_LEVELS < MAX_DEPTH;
        (has_room && !drafts.dialect().has_syntax()).then_some(())?;
        let (seam, markup, leads) = match change {
            Reshape::Remove => {
                let (_, range) =
                    drafts.removable(element).filter(|it| is_read_alike(drafts, it.0))?;
                self.push(element, Fate::Removed, range, "", true);
                return Some(());
            }
            Reshape::Wrap(markup) => {
                return self.wrap(page, candidate, markup.trim_ascii(), proofs);
            }
            Reshape::Unwrap => return self.unwrap(page, candidate),
            Reshape::InsertBefore(markup) => (drafts.seam_before(element), markup, true),
            Reshape::InsertAtStart(markup) => (drafts.seam_at_start(element), markup, false),
            Reshape::InsertAtEnd(markup) => (drafts.seam_at_end(element), markup, true),
            Reshape::InsertAfter(markup) => (drafts.seam_after(element), markup, false),
        };
        let seam = seam.filter(|seam| is_read_alike(drafts, *seam))?;
        self.admit(proofs.prove(page, seam, markup)?, markup)?;
        self.push(element, Fate::Touched, seam.offset..seam.offset, markup, leads);
        Some(())
    }

    /// [`add`](Reshaping::add) for a tidy edit, where tidiness changes nothing or takes away one whole
    /// line. Any other layout is left to `edit/change/tidy.rs`. `earlier` is from the steps before this.
    pub(super) fn add_tidily(
        &mut self,
        page: &Drafted,
        candidate: (DraftId, &Node),
        change: Reshape<'_>,
        proofs: &mut Insertions,
        earlier: &Fates,
    ) -> Option<()> {
        let (drafts, (id, node)) = (&page.drafts, candidate);
        let standing = || {
            let seam = drafts.seam_before(id)?;
            let keeps_space =
                drafts.open_at(seam).any(|it| matches!(it.0, Tag::Pre | Tag::Listing));
            (earlier.of(seam.parent) == Fate::Untouched && !keeps_space).then_some(())?;
            drafts.standing(id)
        };
        let has_lines =
            || Walk::uncapped(node).filter_map(Node::as_text).any(|it| it.contains(['\n', '\r']));
        let standing = match change {
            Reshape::Wrap(_) => Standing::Inline,
            Reshape::Remove | Reshape::InsertBefore(_) | Reshape::InsertAfter(_) => standing()?,
            // To unwrap an empty element is to remove it.
            Reshape::Unwrap if node.children().is_empty() => return None,
            _ => (!has_lines()).then_some(Standing::Inline)?,
        };
        match (standing, change) {
            (Standing::Inline, _) => self.add(page, candidate, change, proofs),
            (Standing::Alone(line), Reshape::Remove) => {
                self.add(page, candidate, change, proofs)?;
                self.list.last_mut()?.splice.range = line;
                Some(())
            }
            (Standing::Alone(_), _) => None,
        }
    }

    fn wrap(
        &mut self,
        page: &Drafted,
        (id, parsed): (DraftId, &Node),
        markup: &str,
        proofs: &mut Insertions,
    ) -> Option<()> {
        let drafts = &page.drafts;
        let before = drafts.seam_before(id).filter(|seam| is_read_alike(drafts, *seam))?;
        let after = drafts.seam_after(id)?;
        let (nodes, end_tag) = proofs.wrapper(page, before, markup)?;
        let (wrapper, (open, close)) = (nodes.children().first()?, markup.split_at(end_tag));
        let wanted = nodes.with_children([wrapper.with_children([parsed.clone()])]);
        let pieces = [open, &drafts.source()[before.offset..after.offset], close];
        let is_proved = (drafts.element(id).record().end_tag().is_some()
            || MarkupRules::of(drafts.dialect()).is_void(parsed))
            && !misread(drafts).contains(wrapper.tag())
            && reads_as(page, before, &pieces, &wanted, after.state);
        is_proved.then(|| self.admit(nodes, markup))??;
        self.push(id, Fate::Rehoused, before.offset..before.offset, open, true);
        self.push(id, Fate::Rehoused, after.offset..after.offset, close, false);
        Some(())
    }

    fn unwrap(&mut self, page: &Drafted, (id, parsed): (DraftId, &Node)) -> Option<()> {
        let drafts = &page.drafts;
        let (before, start) = (drafts.seam_before(id)?, drafts.seam_at_start(id)?);
        let (end, after) = (drafts.seam_at_end(id)?, drafts.seam_after(id)?);
        let content = &drafts.source()[start.offset..end.offset];
        let is_proved = is_read_alike(drafts, start)
            && !MarkupRules::of(drafts.dialect()).holds_only_text(parsed)
            && reads_as(page, before, &[content], parsed, after.state);
        is_proved.then(|| {
            self.push(id, Fate::Rehoused, before.offset..start.offset, "", true);
            self.push(id, Fate::Rehoused, end.offset..after.offset, "", true);
        })
    }

    /// Counts the `nodes` of some `markup` as inserted; `None` if that is past a limit.
    fn admit(&mut self, nodes: Node, markup: &str) -> Option<()> {
        self.bytes += markup.len();
        (self.bytes <= MOST_BYTES && nodes.height() <= MOST_LEVELS).then_some(())?;
        if !self.inserted.last().is_some_and(|last| Node::ptr_eq(last, &nodes)) {
            self.inserted.push(nodes);
        }
        Some(())
    }

    fn push(&mut self, element: DraftId, fate: Fate, range: Range<usize>, text: &str, leads: bool) {
        self.list.push(Reshaped { element, fate, splice: Splice::new(range, text), leads });
    }

    /// Whether `selector` may have matches among the nodes that were inserted.
    pub(super) fn may_add_matches(&self, selector: &Selector) -> bool {
        let mut nodes = self.inserted.iter().flat_map(Walk::uncapped);
        nodes.any(|node| node.tag() == Tag::Noscript || selector.admits(node))
    }
}

fn is_read_alike(drafts: &Drafts, seam: Seam) -> bool {
    drafts.open_at(seam).all(|(tag, _)| !misread(drafts).contains(tag))
}

impl Fates {
    pub(super) fn note(&mut self, drafts: &Drafts, change: &Reshaped) {
        self.0.resize(drafts.len(), Fate::Untouched);
        for id in drafts.way_up(change.element) {
            if std::mem::replace(&mut self.0[id.index()], Fate::Touched) == Fate::Touched {
                break;
            }
        }
        self.0[change.element.index()] = change.fate;
    }

    pub(super) fn of(&self, element: DraftId) -> Fate {
        self.0.get(element.index()).copied().unwrap_or_default()
    }

    /// Whether `fate` befell `element` or one of its ancestors.
    pub(super) fn reaches(&self, fate: Fate, drafts: &Drafts, element: DraftId) -> bool {
        !self.0.is_empty() && drafts.way_up(element).any(|id| self.of(id) == fate)
    }
}
