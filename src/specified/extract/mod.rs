//! The data model's two text policies, which tell where each stretch of their output came from.
//!
//! [`gather`] reads the tree, [`whitespace`] settles the whitespace of visible text, [`limited_text`] keeps
//! as much as was asked for, and [`tokens`] cuts that up.

mod gather;
mod limited_text;
mod options;
mod tokens;
mod whitespace;

pub use options::{TextOptions, TextPolicy};
pub use tokens::{ProvenanceRange, SourceRole, TextToken, TextTokenKind, TextTokens};

use crate::specified::TreeRef;
use crate::tree::limits::StandardError;

/// The text of a tree, as far as the limits go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextExtractionResult {
    /// The longest prefix of the full text that is within both output limits.
    pub text: String,
    /// The length of the full text.
    pub total_bytes: usize,
    /// Whether anything was left out.
    pub truncated: bool,
    /// The policy that made the text.
    pub policy: TextPolicy,
}

/// The text of a tree or of a single node. It takes linear time, and keeps no more of the text than
/// the limit on bytes allows.
///
/// # Errors
///
/// At the deadline, on meeting one node twice, or past a limit on `noscript` fallbacks. To reach an
/// output limit is no error.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, TextOptions, TextPolicy};
///
/// let source = "<h1>Tea</h1><p hidden>Secret<p>Steep  <img alt=gently>.";
/// let parsed = standard::parse(source, &ParseOptions::default())?;
/// let visible = TextOptions::new(TextPolicy::VisibleText);
/// assert_eq!(standard::extract_text(&parsed, &visible)?.text, "Tea\n\nSteep gently.");
///
/// let start = standard::extract_text(&parsed, &visible.max_output_bytes(3))?;
/// assert_eq!((&*start.text, start.total_bytes, start.truncated), ("Tea", 18, true));
/// # Ok::<(), standard::StandardError>(())
/// ```
pub fn extract_text<'a>(
    tree: impl Into<TreeRef<'a>>,
    options: &TextOptions,
) -> Result<TextExtractionResult, StandardError> {
    iterate_text(tree, options).map(TextTokens::into_result)
}

/// [`extract_text`] as tokens, each with the nodes that it came from. This call reads the whole
/// tree, so the iterator cannot fail.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, SourceRole, TextOptions, TextPolicy};
///
/// let parsed = standard::parse("A <img alt=cat>", &ParseOptions::default())?;
/// let mut tokens = standard::iterate_text(&parsed, &TextOptions::new(TextPolicy::VisibleText))?;
/// let token = tokens.next().unwrap();
/// assert_eq!(token.value, "A cat");
/// assert_eq!(token.provenance[1].output_bytes, 2..5);
/// assert_eq!(token.provenance[1].source_role, SourceRole::ImgAlt);
/// assert_eq!(tokens.into_result().total_bytes, 5);
/// # Ok::<(), standard::StandardError>(())
/// ```
pub fn iterate_text<'a>(
    tree: impl Into<TreeRef<'a>>,
    options: &TextOptions,
) -> Result<TextTokens, StandardError> {
    Ok(TextTokens::new(gather::gather(tree.into(), options)?, options))
}
