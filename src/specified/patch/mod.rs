//! Patch plans: edits of a parsed document, each turned into one replacement in its source.
//!
//! All source outside the replaced ranges is kept exactly. The result is neither parsed again nor
//! sanitized.

mod error;
mod planner;
mod start_tag;

use serde::{Deserialize, Serialize};

pub use self::error::{PatchError, PatchReason};
use self::planner::Planner;
use crate::html::parsed::ParsedDocument;
use crate::provenance::NodeId;
use crate::provenance::{Source, Span};
use crate::tree::Node;

/// One change to a parsed document. In JSON its name is under `kind`, as in `"setAttr"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum PatchEdit {
    /// Removes a node's source.
    RemoveNode {
        /// Any node with a span.
        target: NodeId,
    },
    /// Replaces a text node's source.
    ReplaceText {
        /// A text node.
        target: NodeId,
        /// Plain text, which is escaped unless the parent holds raw text.
        value: String,
    },
    /// Inserts markup where a node's source starts.
    InsertHtmlBefore {
        /// Any node with a span.
        target: NodeId,
        /// What to insert, verbatim.
        html: String,
    },
    /// Inserts markup where a node's source ends.
    InsertHtmlAfter {
        /// Any node with a span.
        target: NodeId,
        /// What to insert, verbatim.
        html: String,
    },
    /// Rewrites an attribute in its place, or adds it at the end of the start tag.
    SetAttr {
        /// An element.
        target: NodeId,
        /// The attribute's name, in any ASCII case.
        name: String,
        /// Plain text, which is escaped.
        value: String,
    },
    /// Removes an attribute with the whitespace that set it apart.
    RemoveAttr {
        /// An element.
        target: NodeId,
        /// The attribute's name, in any ASCII case.
        name: String,
    },
}

impl PatchEdit {
    /// The node that the edit is about.
    pub fn target(&self) -> NodeId {
        match *self {
            PatchEdit::RemoveNode { target }
            | PatchEdit::ReplaceText { target, .. }
            | PatchEdit::InsertHtmlBefore { target, .. }
            | PatchEdit::InsertHtmlAfter { target, .. }
            | PatchEdit::SetAttr { target, .. }
            | PatchEdit::RemoveAttr { target, .. } => target,
        }
    }

    /// For an attribute edit, the name, and the value unless it is a removal.
    fn attribute_change(&self) -> Option<(&str, Option<&str>)> {
        match self {
            PatchEdit::SetAttr { name, value, .. } => Some((name, Some(value))),
            PatchEdit::RemoveAttr { name, .. } => Some((name, None)),
            _ => None,
        }
    }
}

/// A stretch of a patched source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatchStep {
    /// Source that is kept. It is never empty.
    Slice(Span),
    /// The replacement of one range. A removal has no text, unless its neighbours must be kept apart.
    #[non_exhaustive]
    Insert {
        /// The empty span at the start of the range.
        at: Span,
        /// What takes its place.
        text: String,
    },
}

/// How to make a patched source from the source of one parse, which it keeps alive.
#[derive(Clone)]
pub struct PatchPlan {
    steps: Vec<PatchStep>,
    result: String,
    /// The root of the parse, whose address is that parse's identity.
    root: Node,
}

impl PatchPlan {
    /// The stretches that make up the result, in order.
    pub fn steps(&self) -> &[PatchStep] {
        &self.steps
    }

    /// The patched source.
    pub fn result(&self) -> &str {
        &self.result
    }
}

impl std::fmt::Debug for PatchPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PatchPlan").field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// Plans `edits`, all of which refer to the document as it was parsed.
///
/// Insertions at one place keep their order. An attribute edit that reaches one tag through several
/// copies of a formatting element is written once. The cost is that of copying the source, plus a
/// logarithmic step for each edit.
///
/// # Errors
///
/// If the parse kept no source or no spans, or any edit cannot be made: see [`PatchReason`].
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, PatchEdit};
///
/// let parsed = standard::parse("<P CLASS=a>Tea &amp; cake", &ParseOptions::untrusted())?;
/// let p = parsed.html().find(|node| node.has_name("p")).unwrap();
/// let target = parsed.node_id(p).unwrap();
/// let edit = PatchEdit::SetAttr { target, name: "id".into(), value: "menu".into() };
///
/// let plan = standard::compute_patch(&parsed, &[edit])?;
/// assert_eq!(standard::apply_patch_plan(&parsed, &plan)?, r#"<P CLASS=a id="menu">Tea &amp; cake"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compute_patch(
    document: &ParsedDocument,
    edits: &[PatchEdit],
) -> Result<PatchPlan, PatchError> {
    let (text, source) = retained_source(document)?;
    if !document.has_spans() {
        return Err(PatchReason::SpansNotCaptured.into());
    }
    let replacements = Planner::new(document, text).plan(edits)?;

    let result = String::with_capacity(text.len());
    let mut plan = PatchPlan { steps: Vec::new(), result, root: document.tree().clone() };
    let keep = |plan: &mut PatchPlan, start: usize, end: usize| {
        if start < end {
            plan.steps.push(PatchStep::Slice(source.span(start..end)));
            plan.result.push_str(&text[start..end]);
        }
    };
    let mut done = 0;
    for planner::Replacement { range, text, .. } in replacements {
        keep(&mut plan, done, range.start);
        plan.result.push_str(&text);
        plan.steps.push(PatchStep::Insert { at: source.span(range.start..range.start), text });
        done = range.end;
    }
    keep(&mut plan, done, text.len());
    Ok(plan)
}

/// The patched source of `document`.
///
/// # Errors
///
/// If the parse kept no source, or `plan` was computed for another parse, even of the same text.
pub fn apply_patch_plan(document: &ParsedDocument, plan: &PatchPlan) -> Result<String, PatchError> {
    retained_source(document)?;
    if !Node::ptr_eq(document.tree(), &plan.root) {
        return Err(PatchReason::PlanSourceMismatch.into());
    }
    Ok(plan.result.clone())
}

fn retained_source(document: &ParsedDocument) -> Result<(&str, &Source), PatchError> {
    let source = document.html().provenance().parsed().map(|reading| reading.source());
    document.source_text().zip(source).ok_or(PatchReason::SourceNotRetained.into())
}
