//! [`Finding`]: one place where a rule has something to say or to change.
//!
//! Findings describe a page as it is, so every rule looks at that page, and not at what earlier rules
//! would make of it. A fix is what its rule alone would change at that place.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::reach::Noscript;
use super::{Applied, ApplyError, Recipe, Rule};
use crate::Html;
use crate::diff::{TextEdit, text_edits};
use crate::edit::EditError;
use crate::edit::pattern::Spelling;
use crate::html::report::{Excerpt, Location};
use crate::syntax::with_replacements;

/// How grave a rule's findings are. Only an error fails a check by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Likely to be wrong.
    Warning,
    /// Wrong.
    #[default]
    Error,
}

/// What one rule found at one place. [`Recipe::check`] lists them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Where the match begins.
    #[serde(flatten)]
    pub start: Location,
    /// Where it ends.
    pub end: Location,
    /// The index of the rule in [`Recipe::rules`].
    #[serde(skip)]
    pub rule_index: usize,
    /// The rule's [label](Rule::label).
    pub rule: String,
    /// The rule's severity.
    pub severity: Severity,
    /// The rule's message, with its captures filled in.
    pub message: String,
    /// What the rule would change. A match inside another may have its fix in that one's.
    pub fix: Option<Fix>,
    #[serde(skip)]
    pub(super) excerpt: Excerpt,
}

/// New text for one stretch of a page's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// Where the stretch begins.
    pub start: Location,
    /// Where it ends.
    pub end: Location,
    /// What it has.
    pub old: String,
    /// What takes its place.
    pub new: String,
}

/// A finding in bytes, with the number of its match.
struct Found {
    number: usize,
    bytes: Range<usize>,
    message: String,
    fix: Option<(Range<usize>, String)>,
}

impl Recipe {
    /// What the rules find in `page` as it is, from the top down: each match of a rule that only has a
    /// message, and each place that a rule with an action would change.
    ///
    /// ```
    /// use coppice_html::{Html, Recipe};
    ///
    /// let recipe = Recipe::from_toml(r#"
    ///     version = 2
    ///     [[rule]]
    ///     pattern = '<b>$...TEXT</b>'
    ///     replace = '<strong>$...TEXT</strong>'
    ///     message = 'Say why $TEXT is bold'
    /// "#)?;
    /// let findings = recipe.check(&Html::parse("<p>An <b>oak</b>"))?;
    /// assert_eq!((findings[0].start.column, &*findings[0].message), (7, "Say why oak is bold"));
    /// assert_eq!(findings[0].fix.as_ref().unwrap().new, "<strong>oak</strong>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a pattern cannot be tried on this page. A fix that is refused is only left out.
    pub fn check(&self, page: &Html) -> Result<Vec<Finding>, ApplyError> {
        self.findings(page, |_| true)
    }

    /// [`Recipe::check`] for the rules that have no action, which is all that is left to say of a page
    /// that the recipe has been applied to.
    ///
    /// # Errors
    ///
    /// As for [`Recipe::check`].
    pub fn remarks(&self, page: &Html) -> Result<Vec<Finding>, ApplyError> {
        self.findings(page, |rule| !rule.has_action())
    }

    fn findings(
        &self,
        page: &Html,
        is_asked: fn(&Rule) -> bool,
    ) -> Result<Vec<Finding>, ApplyError> {
        let (mut findings, fresh) = (
            Vec::new(),
            std::cell::LazyCell::new(|| page.refresh_spans().unwrap_or_else(|_| page.clone())),
        );
        for (index, rule) in
            self.rules.iter().enumerate().filter(|(_, it)| is_asked(it) && it.add_line.is_none())
        {
            let refuse = |cause| ApplyError::new(index, page, &fresh, cause);
            let mut all = rule.find(&fresh).map_err(refuse)?;
            for Noscript { bytes: range, content, rule } in rule.noscripts(&fresh) {
                let shift = |at: Range<usize>| range.start + at.start..range.start + at.end;
                all.extend(rule.find(&content).map_err(refuse)?.into_iter().map(|found| Found {
                    bytes: shift(found.bytes),
                    fix: found.fix.map(|(bytes, text)| (shift(bytes), text)),
                    ..found
                }));
            }
            let spelling = Spelling::of(&fresh);
            findings
                .extend(all.into_iter().filter_map(|found| found.located(index, rule, &spelling)));
        }
        findings.sort_by_key(|finding| finding.start);
        Ok(findings)
    }

    /// [`Recipe::apply`], making only the changes that `ask` agrees to. It is shown each in turn, at its
    /// place in the page as the earlier rules have left it.
    ///
    /// # Errors
    ///
    /// If a rule is refused on this page.
    pub fn apply_asking(
        &self,
        page: &Html,
        mut ask: impl FnMut(&Finding) -> bool,
    ) -> Result<Applied, ApplyError> {
        let (mut chosen, mut current) = (self.clone(), page.clone());
        for (index, rule) in chosen
            .rules
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.has_action() && it.add_line.is_none())
        {
            current = current.refresh_spans().unwrap_or(current);
            rule.original = Some(page.clone());
            let refuse = |cause| ApplyError::new(index, page, &current, cause);
            let (spelling, count) =
                (Spelling::of(&current), rule.matches(&current).map_err(refuse)?.len());
            let mut is_taken = vec![false; count];
            for found in rule.find(&current).map_err(refuse)? {
                let number = found.number;
                is_taken[number] = found.located(index, rule, &spelling).is_some_and(|it| ask(&it));
            }
            rule.declined = Some((0..count).filter(|&at| !is_taken[at]).collect());
            current = rule.apply(&current).map_err(refuse)?.0;
        }
        chosen.apply(page)
    }
}

impl Rule {
    /// This rule's findings in `page`, whose spans are up to date, but not those in a `noscript`.
    fn find(&self, page: &Html) -> Result<Vec<Found>, EditError> {
        let (matches, spelling) = (self.matches(page)?, Spelling::of(page));
        let found = matches.iter().enumerate().map(|(number, found)| Found {
            number,
            bytes: found.bytes(&spelling).unwrap_or_default(),
            message: self
                .message
                .as_ref()
                .map_or("the recipe would change this".into(), |it| it.message(found)),
            fix: None,
        });
        let mut all: Vec<Found> = found.collect();
        if all.is_empty() || !self.has_action() {
            return Ok(all);
        }
        let own = Rule { declined: Some(Vec::new()), ..self.clone() };
        let (edited, count) = match own.apply(page) {
            Ok(applied) => applied,
            // Without the edit there is no telling which of the matches of `*` it would change.
            Err(_) if self.search.is_none() && self.message.is_none() => return Ok(Vec::new()),
            Err(_) => return Ok(all),
        };
        if count.changed == 0 || self.destination.is_some() {
            return Ok(if count.changed == 0 { Vec::new() } else { all });
        }
        all.sort_by_key(|found| (found.bytes.start, std::cmp::Reverse(found.bytes.end)));
        let (edits, source) = (text_edits(page, &edited), &*spelling.source);
        let is_whole = self.replacement.is_some() || self.edit.moves_content();
        let shares = share_out(&edits, &all, source, is_whole, self.edit.inserts_after());
        // Where the last fix ends. Fixes do not overlap, so that all of them can be made.
        let (mut fixed_until, mut shares) = (0, shares.into_iter());
        all.retain_mut(|found| {
            let share = shares.next().flatten();
            let fix =
                share.clone().and_then(|own| fix_of(&edits[own], &found.bytes, is_whole, source));
            let is_inside_fix = is_whole && found.bytes.end <= fixed_until;
            found.fix = fix.filter(|(bytes, _)| bytes.start >= fixed_until || !is_whole);
            fixed_until = fixed_until.max(found.fix.as_ref().map_or(0, |(bytes, _)| bytes.end));
            share.is_some() || is_inside_fix || count.changed == matches.len()
        });
        Ok(all)
    }
}

/// The indexes of the edits that belong to each of `all`, which are in order. An edit belongs to the
/// innermost match that it is in or touches, or with `to_outermost` to the outermost. An insertion between
/// two matches belongs to the later, unless the rule `inserts_after` or the earlier is being wrapped.
fn share_out(
    edits: &[TextEdit],
    all: &[Found],
    source: &str,
    to_outermost: bool,
    inserts_after: bool,
) -> Vec<Option<Range<usize>>> {
    let (mut shares, mut open, mut next) =
        (vec![None::<Range<usize>>; all.len()], Vec::<usize>::new(), 0);
    for (index, edit) in edits.iter().enumerate() {
        // Tidy layout changes the white space beside a match too.
        let bytes = edit.span().bytes();
        let after_space = source.len() - source[bytes.start..].trim_ascii_start().len();
        let before_space = source[..bytes.start].trim_ascii_end().len();
        while let Some(found) = all.get(next).filter(|it| it.bytes.start <= after_space) {
            let leads_next = before_space < bytes.start && bytes.start == found.bytes.start;
            let keeps_it = |&at: &usize| {
                all[at].bytes.end == before_space
                    && bytes.is_empty()
                    && (inserts_after || to_outermost && shares[at].is_some() && !leads_next)
            };
            if open.last().is_some_and(keeps_it) {
                break;
            }
            while open.last().is_some_and(|&at| all[at].bytes.end <= found.bytes.start) {
                open.pop();
            }
            open.push(next);
            next += 1;
        }
        while open.len() > 1 && open.last().is_some_and(|&at| all[at].bytes.end < before_space) {
            open.pop();
        }
        if let Some(&owner) = if to_outermost { open.first() } else { open.last() } {
            shares[owner].get_or_insert(index..index).end = index + 1;
        }
    }
    shares
}

/// `edits` as one, which takes in all the `own` bytes of their match if it `is_whole`.
fn fix_of(
    edits: &[TextEdit],
    own: &Range<usize>,
    is_whole: bool,
    source: &str,
) -> Option<(Range<usize>, String)> {
    let mut all = edits.first()?.span().bytes().start..edits.last()?.span().bytes().end;
    if is_whole {
        all = all.start.min(own.start)..all.end.max(own.end);
    } else if all.start > own.start
        && all.end < own.end
        && !source[own.start..all.end].contains('>')
    {
        // A change of attributes is easier to read with all of its tag.
        all = own.start..source[all.end..].find('>').map_or(all.end, |len| all.end + len + 1);
    }
    let within = |bytes: Range<usize>| bytes.start - all.start..bytes.end - all.start;
    let inner = edits.iter().map(|edit| (within(edit.span().bytes()), edit.text()));
    Some((all.clone(), with_replacements(&source[all.clone()], inner)))
}

impl Found {
    fn located(
        self,
        rule_index: usize,
        rule: &Rule,
        Spelling { page, source, .. }: &Spelling<'_>,
    ) -> Option<Finding> {
        let at = |offset| Location::of(page, offset);
        let fix = self.fix.and_then(|(bytes, new)| {
            Some(Fix {
                start: at(bytes.start)?,
                end: at(bytes.end)?,
                old: source[bytes].into(),
                new,
            })
        });
        Some(Finding {
            start: at(self.bytes.start)?,
            end: at(self.bytes.end)?,
            rule_index,
            rule: rule.label().into(),
            severity: rule.severity,
            message: self.message,
            fix,
            excerpt: Excerpt::new(source, self.bytes)?,
        })
    }
}

/// `error`, `warning` or `note`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}
