//! [`Rule`]: what to look for, and what to say about it or do to it. `run.rs` carries one out.

use std::ops::AddAssign;

use super::Severity;
use super::add_line::AddLine;
#[cfg(feature = "recipe")]
use super::calls::Call;
use crate::edit::pattern::Template;
use crate::html::Html;
use crate::html::noscript::Surroundings;
use crate::{Edit, Pattern, Place, Selector};

/// An edit to make to every element that a selector or a pattern matches, or a message to give there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rule {
    pub(super) selector: Selector,
    /// What finds the matches if the selector does not. The selector then narrows them.
    pub(super) search: Option<Search>,
    /// The elements that the rule leaves alone, with all that is in them.
    pub(super) skip: Option<Selector>,
    /// The actions that are the same for every match.
    pub(super) edit: Edit,
    /// The actions that have captures in them.
    #[cfg(feature = "recipe")]
    pub(super) calls: Vec<Call>,
    /// What takes the place of each match in the source. A rule that has this has no other action.
    pub(super) replacement: Option<Template>,
    /// Whether it is refused where it would lose something that its pattern does not name.
    pub(super) keeps_unnamed: bool,
    /// Where the matches go. An `Edit` names that by a path, which holds in one page only.
    pub(super) destination: Option<(Place, Selector)>,
    pub(super) add_line: Option<AddLine>,
    pub(super) message: Option<Template>,
    pub(super) severity: Severity,
    pub(super) reindents: bool,
    /// Whether a comment in a page can silence it, which none could in version 1.
    pub(super) heeds_comments: bool,
    /// The matches that someone who was asked has turned down, by their numbers in one page.
    pub(super) declined: Option<Vec<usize>>,
    /// Where the page stands, if it is the content of a `noscript`.
    pub(super) surroundings: Option<Surroundings>,
    /// The page as the recipe got it, if it has comments that silence rules.
    pub(super) original: Option<Html>,
    pub(super) name: Option<String>,
    pub(super) line: Option<usize>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "recipe"), allow(dead_code))]
pub(super) enum Search {
    Pattern(Pattern),
    #[cfg(feature = "recipe")]
    Prose(crate::edit::pattern::Prose),
}

/// How many matches a rule found and changed. Counts add up with `+=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The matches of the selector or the pattern.
    pub matched: usize,
    /// Those of them that the edit did not leave as they were.
    pub changed: usize,
}

impl Rule {
    /// The rule that makes `edit` to each match of `selector`.
    pub fn new(selector: Selector, edit: Edit) -> Rule {
        Rule {
            selector,
            search: None,
            skip: None,
            edit,
            #[cfg(feature = "recipe")]
            calls: Vec::new(),
            replacement: None,
            keeps_unnamed: false,
            destination: None,
            add_line: None,
            message: None,
            severity: Severity::default(),
            reindents: false,
            heeds_comments: false,
            declined: None,
            surroundings: None,
            original: None,
            name: None,
            line: None,
        }
    }

    /// Also moves the matches, in their order, to a place at the element that `destination` matches.
    /// A page that has something to move is refused unless there is exactly one such element.
    pub fn moving_to(self, place: Place, destination: Selector) -> Rule {
        Rule { destination: Some((place, destination)), ..self }
    }

    /// Also indents what it wraps, and takes a step of indentation from what it unwraps.
    pub fn reindenting(self) -> Rule {
        Rule { reindents: true, ..self }
    }

    /// Leaves alone the elements that `skip` matches, with all that is in them.
    pub fn skipping(self, skip: Selector) -> Rule {
        Rule { skip: Some(skip), ..self }
    }

    /// The selector. It is `*` in a rule with a pattern that none narrows.
    pub fn selector(&self) -> &Selector {
        &self.selector
    }

    /// The rule's `name` in its file, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What reports call it: its name, or else what it looks for.
    pub fn label(&self) -> &str {
        self.name().unwrap_or(match (&self.search, &self.add_line) {
            (Some(Search::Pattern(pattern)), _) => {
                pattern.as_str().trim().lines().next().unwrap_or_default()
            }
            #[cfg(feature = "recipe")]
            (Some(Search::Prose(prose)), _) => prose.regex.as_str(),
            (None, Some(add_line)) => &add_line.text,
            (None, None) => self.selector.as_str(),
        })
    }

    /// How grave its findings are.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether it has an action, and does not only report.
    pub fn has_action(&self) -> bool {
        #[cfg(feature = "recipe")]
        if !self.calls.is_empty() {
            return true;
        }
        !self.edit.is_empty()
            || self.replacement.is_some()
            || self.destination.is_some()
            || self.add_line.is_some()
    }

    /// The line of its file on which the rule begins, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Count) {
        self.matched += other.matched;
        self.changed += other.changed;
    }
}
