//! What a standard parse leaves behind, besides its tree and records.

use std::ops::Range;
use std::panic::UnwindSafe;
use std::sync::{LazyLock, OnceLock};

use super::{Diagnostic, ParseErrors};
use crate::provenance::{DocumentMode, FragmentContext};
use crate::syntax::Tag;
use crate::tree::limits::{Budgets, Spent};

pub(crate) type Inspection =
    LazyLock<Option<ParseErrors>, Box<dyn FnOnce() -> Option<ParseErrors> + Send + UnwindSafe>>;

/// The settings and findings of a standard parse. [`reparse`](crate::parse::reparse) needs them to parse
/// part of the source again in the same way. A lenient parse has none.
#[derive(Debug)]
pub(crate) struct ParseDetails {
    pub(crate) budgets: Budgets,
    pub(crate) spent: Spent,
    pub(crate) captures_spans: bool,
    pub(crate) retains_source: bool,
    /// The context of a fragment.
    pub(crate) context: Option<FragmentContext>,
    pub(crate) document_mode: DocumentMode,
    /// Whether the parser may have compared the attributes of formatting elements. It does once four
    /// of one name are open, since it reopens no more than three that are alike.
    pub(crate) compares_formatting: bool,
    /// Whether an `<html>` or `<body>` tag may have come when its element existed already.
    pub(crate) repeats_root: bool,
    /// Each attribute that such a tag added to its element, in order.
    pub(crate) merged_attributes: Vec<(Tag, Range<usize>)>,
    /// `None` if these details were loaded from a history file, which stores no errors. They may lack
    /// those for controls and noncharacters; see [`ParseDetails::all_errors`].
    pub(crate) errors: Option<ParseErrors>,
    /// If the parser did not look for those: all the errors, where that would have made a difference.
    pub(crate) inspection: Option<Inspection>,
    /// The errors as users see them. Worked out on first use.
    pub(crate) diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl ParseDetails {
    /// Settings with no findings. What only a partial parse consults is left blank.
    pub(crate) fn blank(
        budgets: Budgets,
        context: Option<FragmentContext>,
        [captures_spans, retains_source]: [bool; 2],
    ) -> ParseDetails {
        ParseDetails {
            budgets,
            spent: Spent::default(),
            captures_spans,
            retains_source,
            context,
            document_mode: DocumentMode::default(),
            compares_formatting: true,
            repeats_root: true,
            merged_attributes: Vec::new(),
            errors: None,
            inspection: None,
            diagnostics: OnceLock::new(),
        }
    }

    /// The errors, with those for controls and noncharacters. Finding those takes a pass over the source,
    /// so it waits for the first call.
    pub(crate) fn all_errors(&self) -> Option<&ParseErrors> {
        self.inspection.as_ref().and_then(|all| all.as_ref()).or(self.errors.as_ref())
    }

    /// These details without their findings.
    pub(crate) fn settings(&self) -> ParseDetails {
        let keeps = [self.captures_spans, self.retains_source];
        ParseDetails::blank(self.budgets, self.context.clone(), keeps)
    }
}
