//! The two parsers behind one face: parse a whole text as an earlier one was, parse a [`Window`], and
//! say whether the window ended as it must for the rest of the old tree to stand.

use std::ops::Range;

use super::checkpoint::Checkpoint;
use super::{StartTag, Window, standard};
use crate::parse::lenient;
use crate::parse::standard::{ParseOptions, attributes_matter, read};
use crate::provenance::{Flags, ParseDetails, ParsedNode, ParsedSource, Record};
use crate::provenance::{FragmentContext, ScriptingMode};
use crate::syntax::template::first_word;
use crate::syntax::{Syntax, Tag};
use crate::tree::Node;
use crate::tree::limits::{Budget, Budgets, StandardError};

/// The parser of a dialect, with the settings of an earlier parse if there was one.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'a> {
    /// A root that it is to parse the like of.
    root: &'a Node,
    details: Option<&'a ParseDetails>,
    skips_mark: bool,
}

/// The parse of a window. The stand-ins are the root's chain of first children, and the elements
/// that are open at its end are the chain of last children.
pub(super) struct WindowParse {
    pub(super) root: Node,
    /// Children before their parent, in the offsets of the window's text.
    pub(super) records: Vec<Record>,
    /// Those of the whole new source.
    pub(super) details: Option<ParseDetails>,
}

/// Why a window cannot be parsed on its own.
pub(super) enum ResumeError {
    /// It changes the earlier content of the ancestor at this depth. The root's depth is 0.
    DisturbsAncestor(usize),
    /// It has effects, or spends budgets, that only a parse of everything can settle.
    NeedsEverything,
    /// It is everything, and is past a limit.
    Refused(StandardError),
}

impl<'a> Parser<'a> {
    pub(crate) fn of(parsed: &'a ParsedSource) -> Parser<'a> {
        Parser { root: parsed.root(), details: parsed.details(), skips_mark: parsed.skips_mark() }
    }

    /// The parser of `root`'s dialect, with the settings in any `details`.
    pub(crate) fn new(root: &'a Node, details: Option<&'a ParseDetails>, skips_mark: bool) -> Self {
        Parser { root, details, skips_mark }
    }

    /// Parses `text`, which is the canonical HTML of `root`, with the settings of any `earlier` parse.
    ///
    /// A standard tree with no `html` element, such as a sanitized page, is meant to be put inside
    /// another page. So it is read as a fragment, by default in a `body`.
    pub(crate) fn read_canonical(
        root: &'a Node,
        earlier: Option<&'a ParsedSource>,
        text: &str,
    ) -> Result<ParsedSource, StandardError> {
        let details = earlier.and_then(ParsedSource::details);
        let parser = Parser { root, details, skips_mark: false };
        let is_document = root.children().iter().any(|child| child.has_name("html"));
        if is_document || !root.dialect().is_standard() || parser.context().is_some() {
            return parser.parse_within(text, generous_budgets());
        }
        let (context, options) =
            (FragmentContext::html("body"), parser.options(generous_budgets()));
        Ok(read::text(text, Some(&context), &options)?.parsed)
    }

    /// Parses a whole text with spans, within the budgets of the earlier parse.
    pub(crate) fn parse(self, text: &str) -> Result<ParsedSource, StandardError> {
        self.parse_within(text, self.details.map_or_else(Budgets::untrusted, |own| own.budgets))
    }

    /// The tree of a whole text, whatever the earlier budgets were. `None` if the tree is out of all
    /// proportion to the text.
    pub(crate) fn tree_of(self, text: &str) -> Option<Node> {
        Some(self.parse_within(text, generous_budgets()).ok()?.root().clone())
    }

    pub(crate) fn parse_within(
        self,
        text: &str,
        budgets: Budgets,
    ) -> Result<ParsedSource, StandardError> {
        if !self.root.dialect().is_standard() {
            return Ok(lenient::read_in(text.into(), self.root.syntax(), self.skips_mark));
        }
        Ok(read::text(text, self.context(), &self.options(budgets))?.parsed)
    }

    /// Refuses a source of `len` bytes if that alone is past the budgets.
    pub(super) fn check_length(self, len: usize) -> Result<(), StandardError> {
        self.details.map_or(Ok(()), |details| read::check_length(len, &details.budgets))
    }

    pub(super) fn resume(self, window: &Window<'_, '_>) -> Result<WindowParse, ResumeError> {
        if let Some(details) = self.details {
            return standard::resume(window, details, &self.options(details.budgets));
        }
        let syntax = self.root.syntax();
        if syntax.is_some_and(|it| !window.is_whole_source() && changes_far_signs(window, it)) {
            return Err(ResumeError::NeedsEverything);
        }
        let part = lenient::Part {
            text: &window.text,
            stand_ins: window.stand_in_tags().collect(),
            is_first: window.from.checkpoint.is_none(),
            is_last: window.to.is_last,
        };
        let (root, records) = lenient::read_part(part, syntax, self.skips_mark)
            .ok_or(ResumeError::NeedsEverything)?;
        Ok(WindowParse { root, records, details: None })
    }

    /// Whether the parser ended `window` just as it had reached that checkpoint before.
    pub(super) fn joins(self, parse: &WindowParse, window: &Window<'_, '_>) -> bool {
        let Some(expected) = window.to.checkpoint else { return true };
        // The records of the root's chain of last children come last, outermost at the very end.
        let mut records = parse.records.iter().rev().copied();
        let Some(mut record) = records.next() else { return false };
        let mut node = &parse.root;
        for old in window.to.ancestors[1..].iter().map(|ancestor| ancestor.container) {
            let last = node.children().last().zip(records.next());
            let Some(last) = last.filter(|_| !record.flags.has(Flags::DISTURBED)) else {
                return false;
            };
            (node, record) = last;
            if !node.same_name(old.node()) || !self.acts_alike(old, record, window) {
                return false;
            }
        }
        let found = match node.children().is_empty() {
            true => Checkpoint::after_start_tag(record),
            false => records.next().and_then(Checkpoint::at_end),
        };
        let offset = window.stretch_start() + window.stretch.len();
        !record.flags.has(Flags::DISTURBED) && found == Some(Checkpoint { offset, ..expected })
    }

    /// The start tag of an open element, if more than its name matters to the parser.
    pub(super) fn tag_that_matters(self, element: ParsedNode<'_>) -> Option<Range<usize>> {
        if !self.root.dialect().is_standard() || !attributes_matter(element.node()) {
            return None;
        }
        let record = element.record();
        let known =
            Checkpoint::after_start_tag(record).map(|end| record.start as usize..end.offset);
        known.or_else(|| StartTag::of(element).range)
    }

    /// Whether the open element that has `record` in the window affects what follows as `old` did.
    /// The two have the same name.
    fn acts_alike(self, old: ParsedNode<'_>, record: Record, window: &Window<'_, '_>) -> bool {
        if let Some(details) = self.details
            && matches!(old.node().html_tag(), Tag::Html | Tag::Body)
        {
            // Later tags may add to its attributes.
            return !details.repeats_root || (record.start as usize) < window.stretch_start();
        }
        // Later copies repeat its tag, and have their spans there.
        self.tag_that_matters(old).is_none_or(|tag| {
            window.shifts.follow_range(tag) == Some(window.locate(record).start as usize)
        })
    }

    fn context(self) -> Option<&'a FragmentContext> {
        self.details?.context.as_ref()
    }

    fn options(self, budgets: Budgets) -> ParseOptions {
        ParseOptions::untrusted()
            .budgets(budgets)
            .skipping_mark(self.skips_mark)
            .scripting_mode(ScriptingMode::of(self.root.dialect()))
    }
}

/// Whether `window` gains or loses something by which the rest of a template is read, as the
/// `@endcache` that makes a directive of every `@cache` in Blade.
fn changes_far_signs(window: &Window<'_, '_>, syntax: Syntax) -> bool {
    /// For each `sign` in `text`: whether it starts a line, if that is known, and the word after it.
    fn uses<'t>(text: &'t str, sign: &'t str) -> impl Iterator<Item = (Option<bool>, &'t str)> {
        text.match_indices(sign).map(move |(at, _)| {
            (text[..at].bytes().last().map(|it| it == b'\n'), first_word(&text[at + sign.len()..]))
        })
    }
    let new = &window.text[window.stretch_start()..][..window.stretch.len()];
    syntax.language().far_signs.iter().any(|sign| {
        !uses(&window.old().source().slice(window.old_stretch()), sign).eq(uses(new, sign))
    })
}

/// No limit on the text, but the usual one on how far its tree may outgrow it.
fn generous_budgets() -> Budgets {
    Budgets::untrusted().without(Budget::InputBytes).without(Budget::Depth)
}
