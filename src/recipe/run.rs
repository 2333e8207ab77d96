//! Carries out one [`Rule`] on one page, for `Recipe::apply` and for the fixes of `Recipe::check`.

use std::ops::Range;

use super::rule::{Count, Rule, Search};
use super::silence::silenced;
use crate::edit::pattern::Spelling;
use crate::edit::{EditError, Match};
use crate::html::noscript::{holds_markup_as_text, parse_content};
use crate::provenance::Splice;
use crate::syntax::Tag;
use crate::tree::{AddressMap, AddressSet, Node, Walk};
use crate::{Edit, Html};

impl Rule {
    pub(super) fn apply(&self, page: &Html) -> Result<(Html, Count), EditError> {
        let reindents = self.reindents
            && (self.edit.wraps() || self.edit.unwraps())
            && (self.search.is_some() || page.may_have_match_of_several_lines(&self.selector));
        let is_plain =
            self.search.is_none() && self.declined.is_none() && self.spared(page).is_empty();
        if is_plain && !self.has_action() {
            return Ok((
                page.clone(),
                Count { matched: page.select(&self.selector).count(), changed: 0 },
            ));
        } else if is_plain && self.destination.is_none() && !reindents {
            let (html, matched, changed) = page.rewrite_alike(&self.selector, &self.edit)?;
            return Ok((html, Count { matched, changed }));
        }
        // Captures and indentation are read from the source, so that must be up to date.
        let fresh = match page.refresh_spans() {
            Ok(fresh)
                if self.search.is_some()
                    || reindents
                    || page.document().may_contain(Tag::Noscript) =>
            {
                fresh
            }
            Err(error) if self.search.is_some() => return Err(error.into()),
            _ => page.clone(),
        };
        let (mut count, mut splices) = (Count::default(), Vec::new());
        for (range, content) in self
            .noscripts(&fresh)
            .into_iter()
            .filter(|_| self.declined.is_none() && self.destination.is_none())
        {
            let (edited, inner) = self.apply(&content)?;
            let source = edited.to_source().map_err(|error| EditError::Source(error.into()))?;
            splices.extend((inner.changed > 0).then(|| Splice::new(range, source)));
            count += inner;
        }
        let (html, own) = self.apply_to_matches(fresh.respelled(&splices)?, reindents)?;
        count += own;
        Ok((if count.changed == 0 { page.clone() } else { html }, count))
    }

    fn apply_to_matches(
        &self,
        mut page: Html,
        reindents: bool,
    ) -> Result<(Html, Count), EditError> {
        let has_fresh_source = page.provenance().is_as_parsed();
        if reindents && has_fresh_source && self.edit.unwraps() {
            let elements: Vec<_> = self.chosen(&page)?.iter().map(Match::node).collect();
            page = page.with_content_outdented(&elements)?;
        }
        let (page, matches) = (&page, self.chosen(&page)?);
        let matched = matches.len() + self.declined.as_ref().map_or(0, Vec::len);
        if matches.is_empty() || !self.has_action() {
            return Ok((page.clone(), Count { matched, changed: 0 }));
        } else if let Some(template) = &self.replacement {
            if self.destination.is_some() {
                let reason =
                    "a match that is replaced, or is not one element, cannot be moved".into();
                return Err(EditError::WrongTarget { path: matches[0].cursor().path(), reason });
            }
            let (html, changed) = page.replace_matches(&matches, template, !self.keeps_unnamed)?;
            return Ok((html, Count { matched, changed }));
        }
        let spelling = Spelling::of(page);
        let edits = matches.iter().map(|found| self.edit_for(found, &spelling));
        let edits = edits.collect::<Result<Vec<Edit>, _>>()?;
        let wraps = self.reindents && has_fresh_source && edits.first().is_some_and(Edit::wraps);
        let (mut html, changed) = match &self.destination {
            None => {
                let edits: AddressMap<_> =
                    matches.iter().map(|it| it.node().address()).zip(edits).collect();
                let selector = Some(&self.selector).filter(|_| self.search.is_none());
                page.rewrite_each(selector, edits, self.spared(page))?
            }
            Some((place, destination)) => {
                let destinations: Vec<_> = page.select(destination).collect();
                let [only] = &destinations[..] else {
                    let count = destinations.len();
                    let reason = format!(
                        "its destination `{destination}` matches {count} elements, and must match one"
                    );
                    return Err(EditError::WrongTarget {
                        path: matches[0].cursor().path(),
                        reason,
                    });
                };
                let edits =
                    edits.into_iter().map(|edit| edit.and(Edit::move_to(*place, only.path())));
                let moved =
                    page.edit_all(matches.iter().map(|it| it.cursor().path()).zip(edits))?;
                let changed = if moved == *page { 0 } else { matches.len() };
                (moved, changed)
            }
        };
        if wraps {
            html =
                html.with_wrapped_indented(page, &Vec::from_iter(matches.iter().map(Match::node)))?;
        }
        Ok((html, Count { matched, changed }))
    }

    fn edit_for(&self, found: &Match<'_>, spelling: &Spelling<'_>) -> Result<Edit, EditError> {
        let refuse = |reason| EditError::Unwritable { path: found.cursor().path(), reason };
        if self.keeps_unnamed {
            found.check_all_is_named(spelling.page).map_err(refuse)?;
        }
        let edit = self.edit.clone();
        #[cfg(feature = "recipe")]
        let edit = self.calls.iter().try_fold(edit, |all, call| {
            let edit =
                crate::edit::pattern::Template::edit(call.action, &call.arguments, found, spelling);
            edit.map(|edit| all.and(edit)).map_err(refuse)
        })?;
        Ok(edit)
    }

    /// The matches that nobody has turned down.
    fn chosen<'a>(&self, page: &'a Html) -> Result<Vec<Match<'a>>, EditError> {
        let is_chosen =
            |at: &usize| self.declined.as_ref().is_none_or(|it| it.binary_search(at).is_err());
        let all = self.matches(page)?.into_iter().enumerate();
        Ok(all.filter(|(at, _)| is_chosen(at)).map(|(_, found)| found).collect())
    }

    /// The matches in document order, less those that are skipped or silenced.
    pub(super) fn matches<'a>(&self, page: &'a Html) -> Result<Vec<Match<'a>>, EditError> {
        let selected =
            || page.select(&self.selector).map(|at| at.node().address()).collect::<AddressSet>();
        let is_narrowed = self.selector.as_str().trim() != "*";
        let mut matches = match &self.search {
            None => page.select(&self.selector).map(Match::of_element).collect(),
            Some(Search::Pattern(pattern)) => {
                let (mut all, selected) =
                    (pattern.find(page.document())?, is_narrowed.then(selected));
                if self.replacement.as_ref().is_some_and(|it| it.has_markup(page.syntax())) {
                    all.retain(|found| !found.is_in_tag());
                }
                // Text and code are judged by the element that they are in.
                let subject = |found: &Match<'a>| match found.cursor().parent() {
                    Some(parent) if !found.node().is_element() => parent.node().address(),
                    _ => found.node().address(),
                };
                all.retain(|found| selected.as_ref().is_none_or(|it| it.contains(&subject(found))));
                all
            }
            #[cfg(feature = "recipe")]
            Some(Search::Prose(prose)) => {
                let (mut all, inside) =
                    (prose.find(page), is_narrowed.then(|| with_descendants(page, &selected())));
                all.retain(|found| {
                    inside.as_ref().is_none_or(|it| it.contains(&found.node().address()))
                });
                all
            }
        };
        let spared = with_descendants(page, &self.spared(page));
        matches.retain(|found| {
            spared.is_empty()
                || !found.nodes().chain(found.elements()).any(|it| spared.contains(&it.address()))
        });
        Ok(matches)
    }

    /// Whether it matches the same tags in two readings of one source. Elements that a parser only
    /// implied, such as the `body` of a partial, do not count.
    pub(super) fn matches_alike(&self, readings: [&Html; 2]) -> bool {
        let [one, other] = readings.map(|page| {
            let page = page.refresh_spans().ok()?;
            let noscripts = self.noscripts(&page).into_iter().map(|(at, it)| (at.start, it));
            let mut starts = Vec::new();
            for (offset, part) in noscripts.chain([(0, page.clone())]) {
                let matches = self.matches(&part).ok()?;
                let tags = matches.iter().filter_map(|it| part.start_tag_span(it.node()));
                starts.extend(tags.map(|span| offset + span.bytes().start));
            }
            starts.sort_unstable();
            starts.dedup();
            Some(starts)
        });
        one.is_some() && one == other
    }

    /// The nodes that the rule leaves alone, with all that is in them.
    fn spared(&self, page: &Html) -> AddressSet {
        let skipped = self.skip.iter().flat_map(|skip| page.select(skip)).map(|at| at.node());
        let silenced = if self.heeds_comments { silenced(page, self.name()) } else { Vec::new() };
        skipped.chain(silenced).map(Node::address).collect()
    }

    /// The markup that each `noscript` holds as text, as a page of its own, with its bytes.
    pub(super) fn noscripts(&self, page: &Html) -> Vec<(Range<usize>, Html)> {
        if !page.document().may_contain(Tag::Noscript) || !page.provenance().is_as_parsed() {
            return Vec::new();
        }
        let (spelling, spared) = (Spelling::of(page), with_descendants(page, &self.spared(page)));
        let noscripts = page.walk().filter(|it| {
            holds_markup_as_text(it, page.dialect()) && !spared.contains(&it.address())
        });
        let ranges = noscripts.filter_map(|noscript| spelling.node(noscript.children().first()?));
        let mut all: Vec<_> = ranges
            .filter_map(|at| Some((at.clone(), parse_content(&spelling.source[at])?)))
            .collect();
        all.sort_by_key(|(range, _)| range.start);
        all
    }
}

/// `roots`, with all that is below them in `page`.
fn with_descendants(page: &Html, roots: &AddressSet) -> AddressSet {
    let (mut all, mut walk) = (AddressSet::default(), Walk::uncapped(page.document()));
    while let Some(node) = walk.next().filter(|_| !roots.is_empty()) {
        if roots.contains(&node.address()) {
            all.extend(Walk::uncapped(node).map(Node::address));
            walk.skip_children();
        }
    }
    all
}
