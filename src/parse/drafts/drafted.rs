//! [`Drafted`]: the drafts of a page, with all else that it takes to finish its parse.

use std::sync::Arc;

use super::{Drafts, KeptNodes};
use crate::parse::standard::read::Findings;
use crate::provenance::ParsedSource;

/// A parse whose nodes have not been built.
pub(crate) struct Drafted {
    pub(crate) drafts: Arc<Drafts>,
    pub(crate) kept: KeptNodes,
    /// The most levels that the tree may have.
    pub(crate) depth: usize,
    pub(in crate::parse) reader: Reader,
}

/// The parser that made some drafts.
pub(in crate::parse) enum Reader {
    Standard(Box<Findings>),
    Lenient { skips_mark: bool },
}

impl Drafted {
    /// Where the start tag of each copy of a formatting element begins, in order.
    pub(crate) fn copied_tags(&self) -> &[usize] {
        match &self.reader {
            Reader::Standard(findings) => &findings.copied_tags,
            Reader::Lenient { .. } => &[],
        }
    }

    /// See [`ParseDetails::compares_formatting`](crate::provenance::ParseDetails::compares_formatting).
    pub(crate) fn compares_formatting(&self) -> bool {
        matches!(&self.reader, Reader::Standard(findings) if findings.details.compares_formatting)
    }

    /// Builds the rest of the tree.
    pub(crate) fn finish(self) -> ParsedSource {
        let Drafted { drafts, kept, reader, .. } = self;
        let ((root, records), source) = (drafts.freeze(&kept), drafts.source().clone());
        drop((drafts, kept));
        let parsed = ParsedSource::new(root, source.clone(), records);
        match reader {
            Reader::Standard(findings) => findings.add_to(parsed, source),
            Reader::Lenient { skips_mark } => parsed.skipping_mark(skips_mark),
        }
    }
}
