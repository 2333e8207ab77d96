//! `Debug` for a node: an outline that shows where each text node starts and ends, as markup does not.

use std::fmt::{self, Formatter};

use super::{Category, Edge, Node, Traverse};
use crate::syntax::{MAX_DEPTH, Namespace};

/// `{:?}` gives `<p class="a">["x", <br>]`, and `{:#?}` gives one indented line for each node.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut depth = 0;
        let mut after_sibling = false;
        for edge in Traverse::uncapped(self) {
            match edge {
                Edge::Open(node) => {
                    if f.alternate() && depth > 0 {
                        // Indenting without bound would make a deep tree's outline quadratic.
                        write!(f, "\n{:1$}", "", 2 * depth.min(2 * MAX_DEPTH))?;
                    } else if after_sibling {
                        f.write_str(", ")?;
                    }
                    describe(node, f)?;
                    if !f.alternate() && !node.children().is_empty() {
                        f.write_str("[")?;
                    }
                    (depth, after_sibling) = (depth + 1, false);
                }
                Edge::Close(node) => {
                    if !f.alternate() && !node.children().is_empty() {
                        f.write_str("]")?;
                    }
                    (depth, after_sibling) = (depth - 1, true);
                }
            }
        }
        Ok(())
    }
}

fn describe(node: &Node, f: &mut Formatter<'_>) -> fmt::Result {
    if let Some(text) = node.as_text() {
        write!(f, "{text:?}")
    } else if let Some(comment) = node.as_comment() {
        write!(f, "<!--{}-->", comment.escape_debug())
    } else if let Some(code) = node.as_code() {
        write!(f, "`{}`", code.escape_debug())
    } else if let Some(instruction) = node.as_processing_instruction() {
        write!(f, "<?{} {}?>", instruction.target(), instruction.data().escape_debug())
    } else if let Some(doctype) = node.as_doctype() {
        write!(f, "<!DOCTYPE {}", doctype.name().escape_debug())?;
        doctype.public_id().map_or(Ok(()), |id| write!(f, " PUBLIC {id:?}"))?;
        doctype.system_id().map_or(Ok(()), |id| write!(f, " SYSTEM {id:?}"))?;
        f.write_str(">")
    } else if let (Some(name), Some(namespace)) = (node.name(), node.namespace()) {
        match namespace {
            Namespace::Html => write!(f, "<{}", name.escape_debug())?,
            _ => write!(f, "<{{{namespace:?}}}{}", name.escape_debug())?,
        }
        node.attributes().try_for_each(|attribute| write!(f, " {attribute:?}"))?;
        f.write_str(">")
    } else if node.category() == Category::TemplateContent {
        f.write_str("#content")
    } else {
        f.write_str("#document")
    }
}
