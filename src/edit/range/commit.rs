//! Making the new version that a changed list of tokens describes.
//!
//! The tokens give splices, which keep every other byte where it is and so carry carets exactly. But
//! in misnested markup, or where an end tag was left out, those may not parse to the tree that the
//! tokens also give. Then that tree is taken as an ordinary edit, and write-back finds its text.

use super::RangeError;
use super::tokens::{Kind, Tokens};
use crate::Html;
use crate::parse::reparse;
use crate::provenance::Reach;
use crate::provenance::{ParsedNode, ParsedSource, Provenance, Splice};
use crate::tree::{Derivations, Node, Splicer};
use crate::write_back::{SourceError, pairs, with_line_ends_of};

impl Tokens<'_> {
    /// The next version of `page`, whose tokens these are. `pasted` is the source of any pasted markup.
    pub(super) fn commit(
        &self,
        page: &Html,
        pasted: Option<ParsedSource>,
    ) -> Result<Html, RangeError> {
        let parsed = self.ancestors[0].0.parsed();
        if self.list.iter().all(|token| !token.is_removed && token.markup.is_none()) {
            return Ok(page.clone());
        }
        let mut derivations = Derivations::default();
        let root = self.tree(&mut derivations);
        root.check_limits().map_err(crate::edit::EditError::from)?;
        self.check_code(page, &root)?;

        let splices = self.splices(parsed);
        let ends = splices.iter().flat_map(|splice| [splice.range.start, splice.range.end]);
        if !splices.is_empty()
            && ends.is_sorted()
            && Splice::len_after(&splices, parsed.source().len()) <= ParsedSource::MAX_BYTES
            && let Ok(new) = reparse::splice(parsed, &splices)
            && SourceError::first(&pairs(&root, new.root())).is_none()
        {
            let root = new.root().clone();
            return Ok(page.succeed(Provenance::of_parsed(new), root));
        }
        Ok(page
            .derive_with(root, derivations, Vec::from_iter(pasted), Reach::Anything)
            .refresh_spans()?)
    }

    /// Refuses a new `root` in which the tags of one block of template code have come apart.
    fn check_code(&self, page: &Html, root: &Node) -> Result<(), RangeError> {
        let runs = self.list[self.selected.clone()].iter().filter_map(|token| match &token.kind {
            Kind::Children(parent, own) => Some(parent.node().children().range(own.clone())),
            _ => None,
        });
        let reason = crate::edit::change::parted_logic(page, runs.flatten(), root);
        reason.map_or(Ok(()), |reason| Err(RangeError::at(self.offsets.start, &reason)))
    }

    fn splices(&self, parsed: &ParsedSource) -> Vec<Splice> {
        let mut splices: Vec<Splice> = Vec::new();
        let mut add = |range: std::ops::Range<usize>, text: &str| match splices.last_mut() {
            _ if range.is_empty() && text.is_empty() => {}
            Some(last) if last.range.end == range.start => {
                last.range.end = range.end;
                last.text.push_str(text);
            }
            _ => splices.push(Splice::new(range, text)),
        };
        let mut open: Vec<(&Node, Option<ParsedNode<'_>>)> = Vec::new();
        for token in &self.list {
            let markup = token.markup.as_deref().map(|markup| with_line_ends_of(parsed, markup));
            if token.is_removed || markup.is_some() {
                add(token.source.clone(), markup.as_deref().unwrap_or_default());
            }
            match &token.kind {
                _ if token.is_removed => {}
                Kind::Open(node, old) => open.push((node, *old)),
                // After a join, an end tag may be that of another kind of element.
                Kind::Close(own) => match open.pop() {
                    Some((node, old)) if !node.same_name(own) => {
                        add(token.source.clone(), &self.end_tag(node, old))
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        splices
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
                Kind::Open(node, old) => {
                    let mut inner = Splicer::new(node);
                    inner.remove(0..node.children().len());
                    open.push((inner, *old));
                }
                Kind::Close(_) => splicer.add(closed),
                Kind::Children(parent, own) => splicer.add_children_of(parent.node(), own.clone()),
                Kind::Text(text, own) => {
                    splicer.add(text.node().as_text().map(|text| Node::text(&text[own.clone()])))
                }
                Kind::Pasted(document) => {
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
