//! Matches that are one piece of code inside a start tag, as `{% trans "$TEXT" %}` has in
//! `<a title="{% trans "Home" %}">`. Such code is no node, so these are found and filled apart.

use std::ops::Range;

use super::fill::{Filled, Filler};
use super::found::{Field, FieldKind, Match};
use super::glob::{Glob, stretches};
use super::matcher::Matcher;
use super::place::Place;
use super::spelling::Spelling;
use super::tokens::{MarkupKind, MarkupToken};
use crate::syntax::Syntax;
use crate::tree::Cursor;

/// Where a match lies in the start tag of its node.
#[derive(Clone, Debug)]
pub(super) struct InTag<'a> {
    /// The attribute's index.
    index: usize,
    /// Its value, or its name if it is just code, as `{% if a %}` between attributes is.
    pub(super) of: Field<'a>,
    pub(super) range: Range<usize>,
}

impl InTag<'_> {
    pub(super) fn bytes(&self, spelling: &Spelling<'_>) -> Option<Range<usize>> {
        let place = spelling.start_tag(self.of.node)?.attributes.get(self.index)?.clone();
        let all = place.value.unwrap_or(place.name);
        // The source may have other line ends, so the piece is found there by its number.
        let pieces = |text: &str, range| {
            let all = stretches(text, range, spelling.page.syntax()).into_iter();
            all.filter_map(|(range, is_code)| is_code.then_some(range))
        };
        let number = pieces(self.of.text, 0..self.of.text.len()).position(|it| it == self.range)?;
        pieces(&spelling.source, all).nth(number)
    }
}

impl<'p, 'a> Matcher<'p, 'a> {
    /// The matches of `code` in the start tag of the node at `cursor`.
    pub(super) fn matches_in_tag(&mut self, code: &'p Glob, cursor: &Cursor<'a>) -> Vec<Match<'a>> {
        let (node, mut matches) = (cursor.node(), Vec::new());
        for (index, attribute) in node.attributes().enumerate() {
            let of = match attribute.value() {
                Some(text) => Field { node, text, kind: FieldKind::Value(index) },
                // Svelte's `{href}` and `{...rest}` are no expressions.
                None if self.syntax == Some(Syntax::Svelte) => continue,
                None => Field { node, text: attribute.name(), kind: FieldKind::AttributeName },
            };
            for (range, is_code) in stretches(of.text, 0..of.text.len(), self.syntax) {
                let leaf = Field { node, text: &of.text[range.clone()], kind: FieldKind::Leaf };
                if is_code && self.code(code, leaf, &mut |_| true) {
                    let in_tag = Some(InTag { index, of, range });
                    let (captures, notes) = self.take_findings();
                    matches.push(Match {
                        in_tag,
                        captures,
                        notes,
                        ..Match::of_element(cursor.clone())
                    });
                }
            }
        }
        matches
    }
}

impl Filler<'_, '_> {
    /// Fills the replacement, whose `tokens` are text and code, for the match at `place`.
    pub(super) fn within_tag(
        &self,
        place: &InTag<'_>,
        tokens: &[MarkupToken],
    ) -> Result<Vec<Filled>, String> {
        let (syntax, element) = (self.spelling.page.syntax(), place.of.node);
        let tag = self.spelling.start_tag(element);
        let value = tag.and_then(|tag| tag.attributes.get(place.index)?.value.clone());
        let quote = value.and_then(|it| self.spelling.source[..it.start].chars().next_back());
        let quote = quote.filter(|it| matches!(it, '"' | '\''));
        // Blade finds the end of a component's attribute before it looks for code.
        let is_component =
            syntax == Some(Syntax::Blade) && element.name().is_some_and(|it| it.starts_with("x-"));

        let (mut filled, mut trims) = (String::new(), self.trims(tokens).into_iter());
        for token in tokens {
            let text =
                self.in_tag(token.range.clone(), Place::Value(quote.unwrap_or('"')), quote)?;
            filled.push_str(&match token.kind {
                MarkupKind::Code => self.with_trims(text, trims.next().unwrap_or_default())?,
                _ => text,
            });
        }
        // Its code must still be code beside what is around it, which Blade's `x@lang()` is not.
        let (before, after) =
            (&place.of.text[..place.range.start], &place.of.text[place.range.end..]);
        let all = [before, &filled, after].concat();
        let (own, in_all) =
            (stretches(&filled, 0..filled.len(), syntax), stretches(&all, 0..all.len(), syntax));
        let misfit = own.iter().find(|(range, is_code)| {
            let shifted = before.len() + range.start..before.len() + range.end;
            let ends_value = match quote {
                Some(quote) => filled[range.clone()].contains(quote) && (is_component || !is_code),
                None => !is_code || own.len() > 1,
            };
            ends_value || *is_code && !in_all.contains(&(shifted, true))
        });
        if misfit.is_some() {
            return Err(format!("{filled:?} cannot stand at that place in a tag"));
        }
        match filled.is_empty() && quote.is_none() && place.of.kind != FieldKind::AttributeName {
            true => Err("the attribute would have no value".into()),
            false => Ok(vec![Filled::Exact(filled)]),
        }
    }
}
