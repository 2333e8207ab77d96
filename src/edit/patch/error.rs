//! Why a patch is refused.

use crate::data_model::NodeId;
use crate::string_enum::string_enum;

/// A patch cannot be planned or applied. No part of it has been made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot patch {}: {}",
    target.map_or("the document".into(), |id| format!("node {id}")),
    reason.explanation()
)]
#[non_exhaustive]
pub struct PatchError {
    /// The first rule that was broken.
    pub reason: PatchReason,
    /// The target of the edit that broke it, if an edit did.
    pub target: Option<NodeId>,
    /// The attribute's name, if it was an attribute edit.
    pub detail: Option<String>,
}

impl PatchError {
    /// A stable name for the kind of failure: `PATCH_PLANNING_FAILED`.
    pub fn code(&self) -> &'static str {
        "PATCH_PLANNING_FAILED"
    }
}

string_enum! {
    /// The rule that a patch broke.
    PatchReason {
        /// The parse lacked `retain_source`.
        SourceNotRetained = "SOURCE_NOT_RETAINED",
        /// The parse lacked `capture_spans`.
        SpansNotCaptured = "SPANS_NOT_CAPTURED",
        /// The target is 0, or the attribute's name is not valid.
        InvalidEdit = "INVALID_EDIT",
        /// The target of an attribute or text edit is unknown, or is the root.
        NodeNotFound = "NODE_NOT_FOUND",
        /// The target is not the kind of node that the edit is for.
        InvalidEditTarget = "INVALID_EDIT_TARGET",
        /// On this SVG or MathML element, the parser would put the attribute in a namespace.
        AttributeNamespaceUnsupported = "ATTRIBUTE_NAMESPACE_UNSUPPORTED",
        /// Two edits name one attribute of one element, or disagree about it through copies.
        ConflictingEdits = "CONFLICTING_EDITS",
        /// The target of a removal or an insertion is unknown, or is the root.
        MissingNodeSpan = "MISSING_NODE_SPAN",
        /// The attribute to remove is absent.
        AttributeNotFound = "ATTRIBUTE_NOT_FOUND",
        /// The attribute is on a copy in a `selectedcontent`.
        AttributeSpanMissing = "ATTRIBUTE_SPAN_MISSING",
        /// The target is inferred.
        NonInputSpanProvenance = "NON_INPUT_SPAN_PROVENANCE",
        /// The target of a removal or an insertion is a copy of a formatting element, or was cut
        /// short by misnested tags, so its span is not the source of what it holds.
        MisnestedTarget = "MISNESTED_TARGET",
        /// The element has no start tag, as a `br` made from `</br>` has none.
        ElementStartTagNotFound = "ELEMENT_START_TAG_NOT_FOUND",
        /// The text would move the end of the raw text element around it.
        UnrepresentableTextValue = "UNREPRESENTABLE_TEXT_VALUE",
        /// A range starts inside another. The later one is the target.
        OverlappingEdits = "OVERLAPPING_EDITS",
        /// The plan was computed for another parse.
        PlanSourceMismatch = "PLAN_SOURCE_MISMATCH",
    }
}

impl PatchReason {
    pub(super) fn at(self, target: NodeId) -> PatchError {
        PatchError { target: Some(target), ..self.into() }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::SourceNotRetained => "it was parsed without `retain_source`",
            Self::SpansNotCaptured => "it was parsed without `capture_spans`",
            Self::InvalidEdit => "the id or the attribute's name is not valid",
            Self::NodeNotFound | Self::MissingNodeSpan => "no node below the root has this id",
            Self::InvalidEditTarget => "the edit is for another kind of node",
            Self::AttributeNamespaceUnsupported => "the attribute would have a namespace",
            Self::ConflictingEdits => "an earlier edit changes the same attribute",
            Self::AttributeNotFound => "it has no such attribute",
            Self::AttributeSpanMissing => "the attribute has no place in the source",
            Self::NonInputSpanProvenance => "it was inferred, and has no place in the source",
            Self::MisnestedTarget => "its tags are misnested, so the edit would damage other nodes",
            Self::ElementStartTagNotFound => "it has no start tag",
            Self::UnrepresentableTextValue => "the text would move the end of its parent",
            Self::OverlappingEdits => "its edit overlaps another",
            Self::PlanSourceMismatch => "the plan was computed for another parse",
        }
    }
}

impl From<PatchReason> for PatchError {
    fn from(reason: PatchReason) -> PatchError {
        PatchError { reason, target: None, detail: None }
    }
}
