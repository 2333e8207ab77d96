//! Cutting extracted text into tokens.

use std::iter::FusedIterator;
use std::ops::Range;

use super::limited_text::{LimitedText, Source};
use super::{TextExtractionResult, TextOptions, TextPolicy};
use crate::provenance::NodeId;
use crate::string_enum::string_enum;
use crate::tree::Category;

/// A stretch of extracted text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextToken {
    /// What the stretch is.
    pub kind: TextTokenKind,
    /// Its text.
    pub value: String,
    /// The policy that made it.
    pub policy: TextPolicy,
    /// Its place in the extracted text.
    pub output_bytes: Range<usize>,
    /// Where it came from. The ranges cover it exactly, and neighbours differ in node or role.
    pub provenance: Vec<ProvenanceRange>,
}

string_enum! {
    /// What a [`TextToken`] is.
    TextTokenKind {
        /// A text node of the text content, or all the visible text between two breaks or tabs.
        Text = "text",
        /// One line feed.
        LineBreak = "lineBreak",
        /// Two line feeds.
        ParagraphBreak = "paragraphBreak",
        /// One tab.
        Tab = "tab",
    }
}

/// The part of a token that one node gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProvenanceRange {
    /// Its place in the extracted text.
    pub output_bytes: Range<usize>,
    /// The node's id.
    pub source_node_id: NodeId,
    /// Whether the node is text or an element.
    pub source_node_kind: Category,
    /// Why the node gave it.
    pub source_role: SourceRole,
}

string_enum! {
    /// Why a node gave some text.
    SourceRole {
        /// It is a text node.
        TextNode = "text-node",
        /// It is a block, a row or a `br`.
        StructureBreak = "structure-break",
        /// It is an image with an `alt`.
        ImgAlt = "img-alt",
        /// It is an `input` button with a `value`.
        InputValue = "input-value",
        /// It is an `input` with an `aria-label`.
        InputAriaLabel = "input-aria-label",
        /// It is a `button` with a `value`.
        ButtonValue = "button-value",
        /// It is a `noscript`, whose markup was parsed for its text.
        NoscriptFallback = "noscript-fallback",
    }
}

/// The tokens of extracted text, in order. Their values make up the text of the result.
#[derive(Clone, Debug)]
pub struct TextTokens {
    result: TextExtractionResult,
    runs: Vec<(usize, Source)>,
    /// Where the next token starts, in the text and among the runs.
    start: usize,
    run: usize,
}

impl TextTokens {
    pub(super) fn new(output: LimitedText, options: &TextOptions) -> TextTokens {
        let LimitedText { text, runs, len: total_bytes, .. } = output;
        let result =
            TextExtractionResult { text, total_bytes, truncated: false, policy: options.policy };
        let mut tokens = TextTokens { result, runs, start: 0, run: 0 };
        // There are never more tokens than bytes.
        if options.max_tokens < tokens.result.text.len() {
            (0..options.max_tokens).map_while(|_| tokens.advance()).for_each(drop);
            tokens.result.text.truncate(tokens.start);
            (tokens.start, tokens.run) = (0, 0);
        }
        tokens.result.truncated = tokens.result.text.len() < total_bytes;
        tokens
    }

    /// The whole result, however many tokens have been taken.
    pub fn into_result(self) -> TextExtractionResult {
        self.result
    }

    /// Steps over a token, and gives its kind.
    fn advance(&mut self) -> Option<TextTokenKind> {
        let (kind, len) = match &self.result.text.as_bytes()[self.start..] {
            [] => return None,
            _ if self.result.policy == TextPolicy::TextContent => {
                (TextTokenKind::Text, self.end_of_run(self.run) - self.start)
            }
            [b'\n', b'\n', ..] => (TextTokenKind::ParagraphBreak, 2),
            [b'\n', ..] => (TextTokenKind::LineBreak, 1),
            [b'\t', ..] => (TextTokenKind::Tab, 1),
            rest => {
                (TextTokenKind::Text, memchr::memchr2(b'\n', b'\t', rest).unwrap_or(rest.len()))
            }
        };
        self.start += len;
        while self.runs.get(self.run + 1).is_some_and(|&(start, _)| start <= self.start) {
            self.run += 1;
        }
        Some(kind)
    }

    fn end_of_run(&self, run: usize) -> usize {
        self.runs.get(run + 1).map_or(self.result.text.len(), |&(start, _)| start)
    }
}

impl Iterator for TextTokens {
    type Item = TextToken;

    fn next(&mut self) -> Option<TextToken> {
        let (start, first_run) = (self.start, self.run);
        let kind = self.advance()?;
        let end = self.start;
        let runs = (first_run..).zip(&self.runs[first_run..]).take_while(|(_, run)| run.0 < end);
        let provenance = runs.map(|(run, &(run_start, source))| ProvenanceRange {
            output_bytes: run_start.max(start)..self.end_of_run(run).min(end),
            source_node_id: source.id,
            source_node_kind: source.kind,
            source_role: source.role,
        });
        Some(TextToken {
            kind,
            value: self.result.text[start..end].into(),
            policy: self.result.policy,
            output_bytes: start..end,
            provenance: provenance.collect(),
        })
    }
}

impl FusedIterator for TextTokens {}
