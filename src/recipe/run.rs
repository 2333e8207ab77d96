//! Carries out one [`Rule`] on one page, for `Recipe::apply` and for the fixes of `Recipe::check`.

use super::reach::Noscript;
use super::rule::{Count, Rule};
use crate::edit::pattern::{Spelling, keeps_space};
use crate::edit::{EditError, Match};
use crate::html::noscript::holds_markup_as_text;
use crate::provenance::Splice;
use crate::syntax::Tag;
use crate::tree::{AddressMap, AddressSet, Node};
use crate::{Cursor, Edit, Html};

impl Rule {
    pub(super) fn apply(&self, page: &Html) -> Result<(Html, Count), EditError> {
        let reindents = self.reindents
            && (self.edit.wraps() || self.edit.unwraps())
            && !self
                .surroundings
                .iter()
                .flat_map(|it| it.way_up())
                .any(|it| keeps_space(it.node()))
            && (self.search.is_some() || page.may_have_match_of_several_lines(&self.selector));
        let is_plain = self.search.is_none()
            && self.declined.is_none()
            && self.surroundings.is_none()
            && self.spares_nothing(page);
        if is_plain && !self.has_action() {
            let hidden = page.matches_in_noscript(&self.selector, None).into_iter();
            let hidden: usize = hidden.map(|it| it.matches.len()).sum();
            let matched = page.select(&self.selector).count() + hidden;
            return Ok((page.clone(), Count { matched, changed: 0 }));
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
        let (splices, inner) = self.apply_in_noscripts(&fresh)?;
        let (html, mut count) = self.apply_to_matches(fresh.respelled(&splices)?, reindents)?;
        match self.declined {
            Some(_) => count.changed = count.changed.max(inner.changed.min(1)),
            None => count += inner,
        }
        if self.surroundings.is_none() {
            // A match around a `noscript` may have changed both in there and outside.
            count.changed = count.changed.min(count.matched);
        }
        Ok((if count.changed == 0 { page.clone() } else { html }, count))
    }

    /// The new markup of each `noscript` that changes. Someone who chooses among the matches is not
    /// asked about those in there, so then it only replaces the text within a chosen match.
    fn apply_in_noscripts(&self, page: &Html) -> Result<(Vec<Splice>, Count), EditError> {
        let mut noscripts =
            if self.destination.is_none() { self.noscripts(page) } else { Vec::new() };
        if self.declined.is_some() && !noscripts.is_empty() {
            let chosen = self.chosen(page)?;
            let chosen = AddressSet::from_iter(chosen.iter().map(|it| it.node().address()));
            noscripts.retain(|Noscript { rule, .. }| {
                let own = rule.surroundings.as_ref().and_then(|it| page.cursor(&it.path));
                let mut above = std::iter::successors(own, Cursor::parent);
                self.search.is_none()
                    && self.edit.replaces_in_text()
                    && above.any(|it| chosen.contains(&it.node().address()))
            });
        }
        let (mut splices, mut count) = (Vec::new(), Count::default());
        for Noscript { bytes, content, rule } in noscripts {
            let (edited, inner) = rule.apply(&content)?;
            if let Some(around) = rule.surroundings.filter(|_| inner.changed > 0) {
                let source = around.source_of(&content, &edited);
                let source = source.map_err(|it| EditError::in_noscript(around.path, it))?;
                splices.push(Splice::new(bytes, source));
            }
            count += inner;
        }
        Ok((splices, count))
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
        let replaces_all_text = self.replaces_all_text(page, !matches.is_empty());
        if (matches.is_empty() && !replaces_all_text) || !self.has_action() {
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
        self.check_nothing_is_lost(page, &matches, &edits)?;
        let wraps = self.reindents && has_fresh_source && edits.first().is_some_and(Edit::wraps);
        let (mut html, changed) = match &self.destination {
            None => {
                let whole = replaces_all_text.then(|| {
                    (page.document().address(), edits.first().unwrap_or(&self.edit).clone())
                });
                let own = matches.iter().map(|it| it.node().address()).zip(edits);
                let edits: AddressMap<_> = own.chain(whole).collect();
                let selector = Some(&self.selector).filter(|_| self.search.is_none());
                let mut spared = self.spared(page);
                if selector.is_some() && self.edit.replaces_in_text() {
                    // The rule has been carried out in these already.
                    let done = page.walk().filter(|it| holds_markup_as_text(it, page.dialect()));
                    spared.extend(done.flat_map(Node::children).map(Node::address));
                }
                page.rewrite_each(selector, edits, spared, self.surroundings.as_ref())?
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
                // The white space after `</body>` is in the tree's `body`, but is not written there.
                let is_same = moved == *page
                    || moved
                        .to_source()
                        .is_ok_and(|new| page.to_source().is_ok_and(|old| old == new));
                let changed = if is_same { 0 } else { matches.len() };
                (moved, changed)
            }
        };
        if wraps {
            html =
                html.with_wrapped_indented(page, &Vec::from_iter(matches.iter().map(Match::node)))?;
        }
        Ok((html, Count { matched, changed }))
    }

    /// Whether it replaces text that lies in no match of `page`: in a `noscript` within a match, or
    /// outside every element of a template, if the selector means all of that.
    fn replaces_all_text(&self, page: &Html, has_matches: bool) -> bool {
        let mut above = self.surroundings.iter().flat_map(|it| it.way_up());
        let means_all = matches!(self.selector.as_str().trim(), "*" | ":root");
        self.search.is_none()
            && self.edit.replaces_in_text()
            && !self.spared(page).contains(&page.document().address())
            && ((page.syntax().is_some() && means_all && has_matches)
                || above.any(|it| self.selector.matches(&it)))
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
}
