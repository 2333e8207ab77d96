//! Making the new version that a changed list of tokens describes.
//!
//! The tokens give splices, which keep every other byte where it is and so carry carets exactly. But
//! in misnested markup, or where an end tag was left out, those may not parse to the tree that the
//! tokens also give. Then that tree is taken as an ordinary edit, and write-back finds its text.

use std::ops::Range;

use super::RangeError;
use super::tokens::{RangeTokenKind, RangeTokens};
use crate::Html;
use crate::parse::reparse;
use crate::provenance::Reach;
use crate::provenance::{ParsedNode, ParsedSource, Provenance, Splice};
use crate::syntax::prefix_within;
use crate::tree::sequence::{NEW, OLD, common_words};
use crate::tree::{Derivations, Node, Splicer};
use crate::write_back::{SourceError, pairs, with_line_ends_of};

impl RangeTokens<'_> {
    /// The next version of `page`, whose tokens these are, with the selected content still selected.
    pub(super) fn commit(&self, page: &Html) -> Result<Html, RangeError> {
        let is_content = |&at: &usize| self.list[at].depth_change() == 0;
        let mut selected = self.selected.clone().filter(is_content);
        let first = selected.next();
        let kept = first.map(|first| first..selected.next_back().unwrap_or(first) + 1);
        self.commit_with(page, None, kept.unwrap_or(self.selected.start..self.selected.start))
    }

    /// The same with the tokens of `selection` selected, or if there are none, a caret before that
    /// token. `pasted` is the source of any pasted markup.
    pub(super) fn commit_with(
        &self,
        page: &Html,
        pasted: Option<ParsedSource>,
        selection: Range<usize>,
    ) -> Result<Html, RangeError> {
        let parsed = self.ancestors[0].0.parsed();
        let (splices, places) = self.splices(parsed);
        let selection = match places.get(selection.clone()) {
            Some([first, .., last]) => first.start..last.end,
            Some([only]) => only.clone(),
            _ => {
                let before = places[..selection.start].last().map(|it| it.end);
                let caret =
                    before.or(places.first().map(|it| it.start)).unwrap_or(self.offsets.start);
                caret..caret
            }
        };
        if self.list.iter().all(|token| !token.is_removed && token.markup.is_none()) {
            return Ok(page.clone().selecting(selection.start..selection.end.max(selection.start)));
        }
        let mut derivations = Derivations::default();
        let root = self.tree(&mut derivations);
        root.check_limits().map_err(crate::edit::EditError::from)?;
        self.check_code(page, &root)?;

        let ends = splices.iter().flat_map(|splice| [splice.range.start, splice.range.end]);
        let is_ordered = ends.is_sorted();
        if !splices.is_empty()
            && is_ordered
            && Splice::len_after(&splices, parsed.source().len()) <= ParsedSource::MAX_BYTES
            && let Ok(new) = reparse::splice(parsed, &splices)
            && SourceError::first(&pairs(&root, new.root())).is_none()
        {
            let root = new.root().clone();
            return Ok(page
                .succeed(Provenance::of_parsed(new), root)
                .selecting(selection.start..selection.end.max(selection.start)));
        }
        let edited = page
            .derive_with(root, derivations, Vec::from_iter(pasted), Reach::Anything)
            .refresh_spans()?;
        // Write-back has spelled some tags otherwise than the splices would have.
        let meant = parsed.source().text_after(if is_ordered { &splices } else { &[] });
        let written = edited.to_source_lossy();
        let shared = common_words([&meant, &written]);
        let [start, end] = [selection.start, selection.end].map(|offset| {
            let before =
                shared[..shared.partition_point(|(starts, _)| starts[OLD] < offset)].last();
            let offset =
                before.map_or(0, |(starts, len)| starts[NEW] + (offset - starts[OLD]).min(*len));
            prefix_within(&written, offset).len()
        });
        Ok(edited.selecting(start..end.max(start)))
    }

    /// Refuses a new `root` in which the tags of one block of template code have come apart.
    fn check_code(&self, page: &Html, root: &Node) -> Result<(), RangeError> {
        let runs = self.list[self.selected.clone()].iter().filter_map(|token| match &token.kind {
            RangeTokenKind::Children(parent, own) => {
                Some(parent.node().children().range(own.clone()))
            }
            _ => None,
        });
        let reason = crate::edit::change::parted_logic(page, runs.flatten(), root);
        reason.map_or(Ok(()), |reason| Err(RangeError::at(self.offsets.start, &reason)))
    }

    /// The changes to the source, and where each token is once they are made.
    fn splices(&self, parsed: &ParsedSource) -> (Vec<Splice>, Vec<Range<usize>>) {
        let (mut splices, mut places, mut shift) = (Vec::new(), Vec::new(), 0);
        let mut open: Vec<(&Node, Option<ParsedNode<'_>>)> = Vec::new();
        for token in &self.list {
            let mut markup =
                token.markup.as_deref().map(|markup| with_line_ends_of(parsed, markup));
            match &token.kind {
                _ if token.is_removed => markup = Some("".into()),
                RangeTokenKind::Open(node, old) => open.push((node, *old)),
                // After a join or a renaming, an end tag may be that of another kind of element.
                RangeTokenKind::Close(own) => {
                    if let Some((node, old)) = open.pop().filter(|(node, _)| !node.same_name(own)) {
                        markup = Some(self.end_tag(node, old).into());
                    }
                }
                _ => {}
            }
            let start = token.source.start.saturating_add_signed(shift);
            let len = markup.as_ref().map_or(token.source.len(), |markup| markup.len());
            places.push(start..start + len);
            shift += len as isize - token.source.len() as isize;
            if let Some(markup) = markup {
                Splice::append(&mut splices, token.source.clone(), &markup);
            }
        }
        (splices, places)
    }

    fn tree(&self, derivations: &mut Derivations) -> Node {
        let (parent, _) = self.ancestors[self.ancestors.len() - 1];
        let mut outermost = Splicer::new(parent.node());
        outermost.remove(self.replaced.clone());
        let mut open: Vec<(Splicer<'_>, Option<ParsedNode<'_>>)> = vec![(outermost, Some(parent))];
        let mut finish = |(mut splicer, old): (Splicer<'_>, Option<ParsedNode<'_>>)| {
            splicer.join_text(derivations);
            old.into_iter().fold(splicer.finish(), |new, old| derivations.derive(new, old.node()))
        };
        for token in self.list.iter().filter(|token| !token.is_removed) {
            let closed = open.len() > 1 && token.depth_change() < 0;
            let closed = closed.then(|| open.pop()).flatten().map(&mut finish);
            let Some((splicer, _)) = open.last_mut() else { break };
            match &token.kind {
                RangeTokenKind::Open(node, old) => {
                    let mut inner = Splicer::new(node);
                    inner.remove(0..node.children().len());
                    open.push((inner, *old));
                }
                RangeTokenKind::Close(_) => splicer.add(closed),
                RangeTokenKind::Children(parent, own) => {
                    splicer.add_children_of(parent.node(), own.clone())
                }
                RangeTokenKind::Text(text, own) => {
                    splicer.add(text.node().as_text().map(|text| Node::text(&text[own.clone()])))
                }
                RangeTokenKind::Pasted(document) => {
                    splicer.add_children_of(document, 0..document.children().len())
                }
            }
        }
        let new = open.into_iter().next().map_or_else(|| parent.node().clone(), finish);
        let above = self.ancestors.iter().rev().skip(1);
        above.fold(new, |new, &(old, index)| {
            derivations.derive(old.node().splice_children(index..index + 1, [new]), old.node())
        })
    }
}
