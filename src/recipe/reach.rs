//! What one [`Rule`] reaches in a page: its matches, less what it spares, and the markup in each
//! `noscript`.

use std::ops::Range;

use super::rule::{Rule, Search};
use super::silence::{may_be_silenced, silenced, still_silenced};
use crate::edit::pattern::Spelling;
use crate::edit::{EditError, Match};
use crate::html::noscript::parse_content;
use crate::syntax::Tag;
use crate::tree::{AddressSet, Node, Walk};
use crate::{Cursor, Edit, Html, Selector};

/// The markup that a `noscript` holds as text, as a page of its own.
pub(super) struct Noscript {
    pub(super) bytes: Range<usize>,
    pub(super) content: Html,
    /// The rule for `content`, which knows what surrounds it.
    pub(super) rule: Rule,
}

impl Rule {
    /// The matches that nobody has turned down.
    pub(super) fn chosen<'a>(&self, page: &'a Html) -> Result<Vec<Match<'a>>, EditError> {
        let is_chosen =
            |at: &usize| self.declined.as_ref().is_none_or(|it| it.binary_search(at).is_err());
        let all = self.matches(page)?.into_iter().enumerate();
        Ok(all.filter(|(at, _)| is_chosen(at)).map(|(_, found)| found).collect())
    }

    /// The matches in document order, less those that are skipped or silenced.
    pub(super) fn matches<'a>(&self, page: &'a Html) -> Result<Vec<Match<'a>>, EditError> {
        // The root of a `noscript`'s content stands for so many of the elements around it.
        let selected = |levels: usize| {
            let mut above = self.surroundings.iter().flat_map(|it| it.way_up()).take(levels);
            let root = above.any(|it| self.selector.matches(&it)).then(|| page.document());
            let inside = self.select(page, &self.selector).map(|at| at.node());
            inside.chain(root).map(Node::address).collect::<AddressSet>()
        };
        let is_narrowed = self.selector.as_str().trim() != "*";
        let mut matches = match &self.search {
            None => self.select(page, &self.selector).map(Match::of_element).collect(),
            Some(Search::Pattern(pattern)) => {
                let (mut all, selected) =
                    (pattern.find(page.document())?, is_narrowed.then(|| selected(1)));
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
                let (mut all, inside) = (
                    prose.find(page),
                    is_narrowed.then(|| with_descendants(page, &selected(usize::MAX))),
                );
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

    /// The matches of `selector` in `page`, to which any surroundings are the ancestors.
    fn select<'a>(
        &self,
        page: &'a Html,
        selector: &Selector,
    ) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        match &self.surroundings {
            Some(surroundings) => surroundings.select(page, selector).into_iter(),
            None => Vec::from_iter(page.select(selector)).into_iter(),
        }
    }

    /// Whether it matches the same tags in two readings of one source. Elements that a parser only
    /// implied, such as the `body` of a partial, do not count.
    pub(super) fn matches_alike(&self, readings: [&Html; 2]) -> bool {
        let [one, other] = readings.map(|page| {
            let page = page.refresh_spans().ok()?;
            let noscripts = self.noscripts(&page);
            let parts = noscripts.iter().map(|it| (it.bytes.start, &it.content, &it.rule));
            let mut starts = Vec::new();
            for (offset, part, rule) in parts.chain([(0, &page, self)]) {
                let matches = rule.matches(part).ok()?;
                let tags = matches.iter().filter_map(|it| part.start_tag_span(it.node()));
                starts.extend(tags.map(|span| offset + span.bytes().start));
            }
            starts.sort_unstable();
            starts.dedup();
            Some(starts)
        });
        one.is_some() && one == other
    }

    /// Fails if making `edits` to `matches` would throw away a node that the rule spares, or put the
    /// old form of an inner match back by way of a capture.
    pub(super) fn check_nothing_is_lost(
        &self,
        page: &Html,
        matches: &[Match<'_>],
        edits: &[Edit],
    ) -> Result<(), EditError> {
        if !edits.first().is_some_and(Edit::discards_content) {
            return Ok(());
        }
        let (spared, mut seen) = (self.spared(page), AddressSet::default());
        let has_captures = !self.edit.discards_content();
        if !has_captures && spared.is_empty() {
            return Ok(());
        }
        let all = AddressSet::from_iter(matches.iter().map(|it| it.node().address()));
        for found in matches {
            if seen.contains(&found.node().address()) {
                continue;
            }
            for node in Walk::uncapped(found.node()).skip(1) {
                seen.insert(node.address());
                let reason = match has_captures {
                    true if all.contains(&node.address()) => {
                        "its captures hold another match, which would stay as it is; use `replace`"
                            .into()
                    }
                    false if spared.contains(&node.address()) => {
                        let what = node.name().map_or("some text".into(), |it| format!("a <{it}>"));
                        format!(
                            "it holds {what} that the rule is to leave alone; skip the match too"
                        )
                    }
                    _ => continue,
                };
                return Err(EditError::Unwritable { path: found.cursor().path(), reason });
            }
        }
        Ok(())
    }

    /// Whether it leaves no node alone, not even in a `noscript`.
    pub(super) fn spares_nothing(&self, page: &Html) -> bool {
        let may_spare = self.skip.is_some()
            || (self.heeds_comments && (self.original.is_some() || may_be_silenced(page)));
        let is_whole = |own: &Noscript| own.rule.spared(&own.content).is_empty();
        let has_noscript = || page.document().may_contain(Tag::Noscript);
        let fresh = || has_noscript().then(|| page.refresh_spans().ok()).flatten();
        !may_spare
            || (self.spared(page).is_empty()
                && fresh().is_none_or(|page| self.noscripts(&page).iter().all(is_whole)))
    }

    /// The nodes that the rule leaves alone, with all that is in them.
    pub(super) fn spared(&self, page: &Html) -> AddressSet {
        let skipped = self.skip.iter().flat_map(|skip| self.select(page, skip)).map(|at| at.node());
        let mut silent = Vec::new();
        if self.heeds_comments {
            silent = silenced(page, self.label());
            silent
                .extend(self.original.iter().flat_map(|it| still_silenced(page, it, self.label())));
        }
        skipped.chain(silent).map(Node::address).collect()
    }

    /// Each `noscript` of `page` that the rule does not spare, in the order of the source.
    pub(super) fn noscripts(&self, page: &Html) -> Vec<Noscript> {
        if !page.document().may_contain(Tag::Noscript) || !page.provenance().is_as_parsed() {
            return Vec::new();
        }
        let (spelling, spared) = (Spelling::of(page), with_descendants(page, &self.spared(page)));
        let opened =
            page.open_noscripts(|_, text| parse_content(&spelling.source[spelling.node(text)?]));
        let mut all = Vec::from_iter(opened.into_iter().filter_map(|(surroundings, content)| {
            let noscript =
                page.get(&surroundings.path).filter(|it| !spared.contains(&it.address()))?;
            let bytes = spelling.node(noscript.children().first()?)?;
            let surroundings = Some(surroundings);
            let rule = Rule { surroundings, declined: None, original: None, ..self.clone() };
            Some(Noscript { bytes, content, rule })
        }));
        all.sort_by_key(|it| it.bytes.start);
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
