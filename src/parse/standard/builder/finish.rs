//! Taking the drafts out of a finished parse.

use std::mem::take;
use std::ops::Range;

use super::TreeBuilder;
use crate::parse::drafts::Drafts;
use crate::provenance::Flags;
use crate::syntax::Tag;
use crate::tree::{Buffer, Dialect};

impl TreeBuilder<'_> {
    /// `source` is a copy of the input.
    pub(in crate::parse::standard) fn take_drafts(&mut self, source: &Buffer) -> Drafts {
        let dialect = if self.scripting { Dialect::Standard } else { Dialect::StandardScriptless };
        let (arena, attributes) = (take(&mut self.arena), take(&mut self.tokenizer.attributes));
        let mut drafts =
            Drafts::new(arena, attributes, (source, &self.tokenizer.strings.decoded), dialect);
        drafts.merged =
            self.merged.drain(..).map(|merged| (merged.element, merged.added)).collect();
        drafts.common = if self.capture_spans { Flags::NONE } else { Flags::INFERRED };
        drafts
    }

    /// The span of each attribute that a repeated `<html>` or `<body>` added, with that tag.
    pub(in crate::parse::standard) fn merged_attributes(&self) -> Vec<(Tag, Range<usize>)> {
        let in_tree =
            self.merged.iter().filter(|merged| self.arena[merged.element].parent.is_some());
        in_tree
            .flat_map(|merged| {
                merged
                    .added
                    .iter()
                    .map(|added| (self.arena.token(merged.element).tag, added.span.range()))
            })
            .collect()
    }
}
