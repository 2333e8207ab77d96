//! Finding the elements of some drafts that a selector may match.

use std::ops::Range;

use super::nodes::Version;
use super::reshaping::{Fate, Fates};
use crate::parse::drafts::{DraftId, Drafts, Scratch};
use crate::select::{Lineages, Selector, UpwardMatcher};
use crate::syntax::Tag;
use crate::tree::{Dialect, Node};

/// An element that a selector may match, or in whose markup it may. Its surroundings are right.
pub(crate) struct Candidate {
    pub(super) id: DraftId,
    /// Whether another lies inside it.
    pub(super) is_outer: bool,
    /// The source of the markup, if it is a `noscript` that may hold matches.
    pub(super) markup: Option<Range<usize>>,
}

impl Candidate {
    pub(crate) fn has_markup(&self) -> bool {
        self.markup.is_some()
    }

    pub(crate) fn is_outer(&self) -> bool {
        self.is_outer
    }
}

/// The candidates for `selector` in a `version`, each after those inside it; `None` if one of them takes the tree.
pub(super) fn candidates(
    drafts: &Drafts,
    selector: &Selector,
    version: Version<'_>,
    fates: &Fates,
    opens_noscript: bool,
) -> Option<Vec<Candidate>> {
    let special = Tag::Noscript.summary_bit() | Tag::Selectedcontent.summary_bit();
    let (elements, dialect) =
        (drafts.elements(selector.name_summary() | special), drafts.dialect());
    let mut found: Vec<Candidate> = Vec::with_capacity(elements.len());
    let tags = || Tags { drafts, version, scratch: Scratch::default() };
    let mut above = (!selector.is_local()).then(|| UpwardMatcher::new(selector, tags()));
    for id in elements {
        let element = drafts.element(id);
        let tag = element.tag();
        // The drafts do not show what earlier steps did, nor that in a template `:alt` is an `alt` too.
        let may_match = match dialect.has_syntax() || version.latest_change(id).is_some() {
            true => selector.may_match_tag(tag),
            false => selector.may_match(tag, &|name| element.attribute(name)),
        };
        let markup = match tag {
            // The parser fills it with a copy of an option, as attributes decide.
            Tag::Selectedcontent => return None,
            // Their attributes may come from several tags, and their nodes are the whole tree.
            Tag::Html | Tag::Body
                if may_match || (drafts.has_merged_attributes() && selector.may_match_tag(tag)) =>
            {
                return None;
            }
            // Its markup is parsed as a page of its own, which has no ancestors.
            Tag::Noscript
                if opens_noscript && dialect == Dialect::Standard && element.is_html() =>
            {
                match element.only_text() {
                    Some((text, range)) if selector.may_match_in(text) => {
                        Some(range.filter(|_| selector.is_local())?)
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        if (may_match || markup.is_some()) && !fates.reaches(Fate::Removed, drafts, id) {
            let is_as_drafted =
                fates.of(id) == Fate::Untouched && !fates.reaches(Fate::Rehoused, drafts, id);
            is_as_drafted.then_some(())?;
            if above.as_mut().is_some_and(|above| !above.relates(id)) {
                continue;
            }
            let is_around = |inner: &Candidate| drafts.is_inside(inner.id, id);
            found.push(Candidate { id, is_outer: found.last().is_some_and(is_around), markup });
        }
    }
    Some(found)
}

/// The start tags of a version.
struct Tags<'a> {
    drafts: &'a Drafts,
    version: Version<'a>,
    scratch: Scratch,
}

impl Lineages for Tags<'_> {
    type Id = DraftId;

    fn parent(&self, id: DraftId) -> Option<DraftId> {
        self.drafts.parent_element(id)
    }

    fn tag(&self, id: DraftId) -> Tag {
        self.drafts.element(id).tag()
    }

    fn element(&mut self, id: DraftId) -> Node {
        self.version.changed(id, self.drafts.element(id).tag_alone(&mut self.scratch))
    }
}
