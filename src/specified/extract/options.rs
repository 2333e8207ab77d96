//! The text policies and their settings.

use crate::string_enum::string_enum;
use crate::tree::limits::Cancellation;

string_enum! {
    /// A fixed set of rules for turning a tree into text.
    TextPolicy {
        /// Every text node as it is, those of scripts too, but not those of templates.
        TextContent = "text-content-v1",
        /// Roughly what a reader sees, with breaks for blocks and tabs for cells. Style sheets are
        /// not consulted.
        VisibleText = "visible-text-html-v1",
    }
}

/// How text is extracted. All but the two output limits and the deadline concern
/// [`TextPolicy::VisibleText`] alone.
#[derive(Clone, Debug)]
pub struct TextOptions {
    pub(super) policy: TextPolicy,
    pub(super) max_output_bytes: usize,
    pub(super) max_tokens: usize,
    pub(super) max_fallback_input_bytes: usize,
    pub(super) max_fallback_nodes: usize,
    pub(super) skip_hidden_subtrees: bool,
    pub(super) include_control_values: bool,
    pub(super) include_accessible_name_fallback: bool,
    pub(super) trim: bool,
    pub(super) cancellation: Cancellation,
}

impl TextOptions {
    /// The defaults for `policy`, with no limit on the output.
    pub fn new(policy: TextPolicy) -> Self {
        TextOptions {
            policy,
            max_output_bytes: usize::MAX,
            max_tokens: usize::MAX,
            max_fallback_input_bytes: 16 << 20,
            max_fallback_nodes: 1 << 20,
            skip_hidden_subtrees: true,
            include_control_values: true,
            include_accessible_name_fallback: false,
            trim: true,
            cancellation: Cancellation::default(),
        }
    }

    /// Cuts the text to this many bytes, at a whole character.
    #[must_use]
    pub fn max_output_bytes(mut self, limit: usize) -> Self {
        self.max_output_bytes = limit;
        self
    }

    /// Cuts the text after this many tokens.
    #[must_use]
    pub fn max_tokens(mut self, limit: usize) -> Self {
        self.max_tokens = limit;
        self
    }

    /// Refuses a `noscript` that holds more bytes of markup than this. The default is 16 MiB.
    #[must_use]
    pub fn max_fallback_input_bytes(mut self, limit: usize) -> Self {
        self.max_fallback_input_bytes = limit;
        self
    }

    /// Refuses a `noscript` whose markup takes more nodes to parse. The default is 1,048,576.
    #[must_use]
    pub fn max_fallback_nodes(mut self, limit: usize) -> Self {
        self.max_fallback_nodes = limit;
        self
    }

    /// Whether to leave out what `hidden`, `aria-hidden` or a `style` attribute hides. On by default.
    #[must_use]
    pub fn skip_hidden_subtrees(mut self, on: bool) -> Self {
        self.skip_hidden_subtrees = on;
        self
    }

    /// Whether an image gives its `alt`, and a button its `value`. On by default.
    #[must_use]
    pub fn include_control_values(mut self, on: bool) -> Self {
        self.include_control_values = on;
        self
    }

    /// Whether, with control values, any other `input` gives its `aria-label`. Off by default.
    #[must_use]
    pub fn include_accessible_name_fallback(mut self, on: bool) -> Self {
        self.include_accessible_name_fallback = on;
        self
    }

    /// Whether to remove whitespace from both ends. On by default.
    #[must_use]
    pub fn trim(mut self, on: bool) -> Self {
        self.trim = on;
        self
    }

    /// When to give up.
    #[must_use]
    pub fn cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }
}
