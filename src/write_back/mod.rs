//! Write-back: a version as its source, with only the changes made.
//!
//! The [`writer`] walks the version's tree beside the parsed one, skipping all that they share, and
//! turns each difference into a splice of the source. In HTML a splice can change how its
//! surroundings read, so [`reparse`] parses the text around the splices, and the result is
//! [compared](compare) with the version's tree. If the two differ, [`repair`] looks for the fewest
//! tags to add, such as an omitted `</p>`.
//!
//! A write-back that then reads as the tree is *exact*. If there is none, the caller gets an error,
//! or asks [`best_effort`] for the nearest thing.
//!
//! Most changes of attributes cannot affect anything outside their tag. [`attributes_only`] writes
//! those with no parse.

mod after_body;
mod attributes;
mod attributes_only;
mod best_effort;
mod cdata;
mod children;
mod compare;
mod error;
mod old_nodes;
mod output;
mod repair;
mod text;
mod values;
mod writer;

pub(crate) use attributes_only::{ChangedTag, Grain, TagProof, only_new_value};
pub(crate) use compare::{Pair, pairs};
pub use error::{AlteredCode, SourceError};
use old_nodes::OldNodes;
pub(crate) use output::with_line_ends_of;
use repair::Adjustments;
use writer::Writer;

use crate::parse::reparse;
use crate::provenance::{HeldOrigins, ParsedSource, Splice};
use crate::render::MarkupRules;
use crate::tree::{Category, Node};

/// The writing of one version against its parsed source, which has spans.
pub(crate) struct WriteBack<'a> {
    root: &'a Node,
    parsed: &'a ParsedSource,
    origins: &'a HeldOrigins<'a>,
    old: OldNodes<'a>,
    rules: MarkupRules,
}

impl<'a> WriteBack<'a> {
    pub(crate) fn new(root: &'a Node, parsed: &'a ParsedSource, origins: &'a HeldOrigins) -> Self {
        let rules = MarkupRules::for_root(parsed.root());
        WriteBack { root, parsed, origins, old: OldNodes::new(parsed, rules), rules }
    }

    /// The splices, in order, that make the source read as the version's tree.
    ///
    /// # Errors
    ///
    /// If none are found that keep every byte outside the edits.
    pub(crate) fn exact(&self, grain: Grain) -> Result<Vec<Splice>, SourceError> {
        let Some(splices) = attributes_only::splices(self, grain) else {
            return repair::search(self);
        };
        let text = |splices: &[Splice]| self.parsed.source().text_after(splices);
        debug_assert!(repair::search(self).is_ok_and(|checked| text(&checked) == text(&splices)));
        Ok(splices)
    }

    /// The splices that [`WriteBack::exact`] tries first, for a caller that will parse them anyway.
    pub(crate) fn unchecked(&self) -> Vec<Splice> {
        Writer::new(self, &Adjustments::default()).write()
    }

    /// Splices for a version that has no exact ones. They respell as little as they must for the
    /// text to read as the tree, or where no text does, as its canonical form would.
    pub(crate) fn best_effort(&self) -> Vec<Splice> {
        best_effort::search(self)
    }

    /// Pairs the nodes of the version with those of `actual`, the parse of its write-back.
    pub(crate) fn compare<'t>(&self, actual: &'t Node) -> Vec<Pair<'t>>
    where
        'a: 't,
    {
        match self.old.after_body() {
            Some(after_body) => after_body.compare(self.root, actual, self.origins),
            None => pairs(self.root, actual),
        }
    }

    /// Writes with `adjustments`, and parses the result. There is no tree if it would be too large.
    fn attempt(&self, adjustments: &Adjustments) -> (Vec<Splice>, Option<Node>) {
        let splices = Writer::new(self, adjustments).write();
        self.old.forget_if_many();
        let actual = reparse::tree_after(self.parsed, &splices);
        (splices, actual)
    }
}

/// The node whose children are written inside the tags of `parent`: itself, or a template's content.
fn content_of(parent: &Node) -> &Node {
    let only_child = parent.children().first().filter(|_| parent.children().len() == 1);
    only_child.filter(|child| child.category() == Category::TemplateContent).unwrap_or(parent)
}
