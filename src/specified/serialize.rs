//! The data model's serialization: check the whole tree, then write it to the letter.

use super::validate;
use crate::provenance::ScriptingMode;
use crate::render::MarkupRules;
use crate::specified::{Guard, TreeRef};
use crate::tree::limits::{Cancellation, StandardError};
use crate::tree::{Node, Traverse};

/// How [`serialize`] writes.
#[derive(Clone, Debug, Default)]
pub struct SerializeOptions {
    scripting_mode: Option<ScriptingMode>,
    cancellation: Cancellation,
}

impl SerializeOptions {
    /// Decides whether the text in a `noscript` is written literally. By default a document or a
    /// fragment keeps the mode of its parse, and a single node is [`ScriptingMode::Inert`].
    #[must_use]
    pub fn scripting_mode(mut self, mode: ScriptingMode) -> Self {
        self.scripting_mode = Some(mode);
        self
    }

    /// When to give up.
    #[must_use]
    pub fn cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }
}

/// Writes a tree's children, or a single node, exactly as the HTML Standard does, except that a
/// doctype keeps its identifiers. It takes linear time.
///
/// Where [`Html::to_html`](crate::Html::to_html) leaves out what it cannot write safely, this
/// refuses a bad name and writes all text as it is. The result need not parse back to the same
/// tree.
///
/// # Errors
///
/// At the deadline. Unless the tree is straight from the standard parser, also if a node occurs
/// twice or out of place, or a name is not valid; the error gives the path of that part.
///
/// ```
/// use coppice_html::Node;
/// use coppice_html::standard::{SerializeOptions, serialize};
///
/// let note = Node::element("p").with_attribute("title", "a<b").with_child("x & y");
/// let options = SerializeOptions::default();
/// assert_eq!(serialize(&note, &options)?, r#"<p title="a&lt;b">x &amp; y</p>"#);
///
/// let error = serialize(&note.with_attribute("a b", ""), &options).unwrap_err();
/// assert!(error.to_string().contains("node.attributes[1].localName"));
/// # Ok::<(), coppice_html::standard::StandardError>(())
/// ```
pub fn serialize<'a>(
    tree: impl Into<TreeRef<'a>>,
    options: &SerializeOptions,
) -> Result<String, StandardError> {
    let tree = tree.into();
    let mut guard = Guard::new(tree, &options.cancellation);
    validate(tree, &mut guard)?;
    let dialect = options.scripting_mode.map_or(tree.dialect(), ScriptingMode::dialect);
    let mut out = String::new();
    MarkupRules::to_the_letter(dialect).write_guarded(&mut out, tree.root(), &mut guard)?;
    Ok(out)
}

impl MarkupRules {
    /// Appends all of `node`, unless the deadline comes first.
    pub(crate) fn write_guarded(
        self,
        out: &mut String,
        node: &Node,
        guard: &mut Guard<'_>,
    ) -> Result<(), StandardError> {
        self.try_write(out, Traverse::uncapped(node), || guard.deadline.tick())
    }
}
