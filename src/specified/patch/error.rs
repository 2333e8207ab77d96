//! Why a patch is refused.

use super::PatchEdit;
use crate::provenance::NodeId;
use crate::string_enum::string_enum;

/// A patch cannot be planned or applied. No part of it has been made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot patch {}{}: {}",
    detail.as_ref().map_or(String::new(), |name| format!("the attribute {name:?} of ")),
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
    ///
    /// Some rules speak of copies. The parser copies a formatting element, such as `b`, when it is
    /// still open at the end of its block, and all the copies have one start tag in the source.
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
        /// Two edits name one attribute of one element, or give it different values on two copies.
        ConflictingEdits = "CONFLICTING_EDITS",
        /// The target of a removal or an insertion is unknown, or is the root.
        MissingNodeSpan = "MISSING_NODE_SPAN",
        /// The attribute to remove is absent.
        AttributeNotFound = "ATTRIBUTE_NOT_FOUND",
        /// The attribute has no place in the source. It is on an element that the parser cloned from
        /// the selected `option` into a `selectedcontent`.
        AttributeSpanMissing = "ATTRIBUTE_SPAN_MISSING",
        /// The target has no source of its own, like an implied `body`, or like a text that is joined
        /// from pieces around an ignored tag.
        NonInputSpanProvenance = "NON_INPUT_SPAN_PROVENANCE",
        /// The target of a removal or an insertion is a copy of a formatting element, or was cut
        /// short by misnested tags, so its span is not the source of what it holds.
        MisnestedTarget = "MISNESTED_TARGET",
        /// The element has no start tag, as a `br` made from `</br>` has none.
        ElementStartTagNotFound = "ELEMENT_START_TAG_NOT_FOUND",
        /// The text is for a `script`, a `style` or the like, where nothing can be escaped, and would
        /// make that element end earlier or later.
        UnrepresentableTextValue = "UNREPRESENTABLE_TEXT_VALUE",
        /// The sources of two edits overlap. The error names the edit that starts later.
        OverlappingEdits = "OVERLAPPING_EDITS",
        /// The plan was computed for another parse.
        PlanSourceMismatch = "PLAN_SOURCE_MISMATCH",
    }
}

impl PatchReason {
    /// The error for `edit`, which broke this rule.
    pub(super) fn broken_by(self, edit: &PatchEdit) -> PatchError {
        let detail = edit.attribute_change().map(|(name, _)| name.into());
        PatchError { reason: self, target: Some(edit.target()), detail }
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
            Self::AttributeNotFound => "there is no such attribute",
            Self::AttributeSpanMissing => "the attribute has no place in the source",
            Self::NonInputSpanProvenance => "the node was inferred, and has no place in the source",
            Self::MisnestedTarget => "its tags are misnested, so the edit would damage other nodes",
            Self::ElementStartTagNotFound => "the element has no start tag",
            Self::UnrepresentableTextValue => {
                "the text cannot be escaped there, and would change where its element ends"
            }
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
