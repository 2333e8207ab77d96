//! The commands of a rich-text editor, on ranges of the source that may cross nodes.
//!
//! Each finds its [`caret`]s in the tree, lays out the markup around them as a flat list of
//! [`tokens`], and adds and removes tags there. The list then gives both the splices to make and the
//! tree that they should parse to, and [`commit`] checks the one against the other.

mod blocks;
mod caret;
mod commit;
mod join;
mod marks;
mod paste;
mod tokens;
mod wrap_blocks;

pub(crate) use marks::mark_family;

use super::{EditError, SpliceError};
use crate::syntax::Tag;
use crate::syntax::vocabulary::BLOCK;
use crate::tree::{Node, Walk};

/// Why a range edit made no new version.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// The range is not within the source, or the result has no exact write-back.
    #[error(transparent)]
    Source(#[from] SpliceError),
    /// The element to wrap in, or the markup to paste, is not valid.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The command has no meaning at that place, such as a split inside a tag.
    #[error("cannot edit at byte {offset}: {reason}")]
    #[non_exhaustive]
    WrongPlace {
        /// The caret, or the start of the range.
        offset: usize,
        /// What is wrong with it.
        reason: String,
    },
}

impl RangeError {
    fn at(offset: usize, reason: &str) -> RangeError {
        RangeError::WrongPlace { offset, reason: reason.into() }
    }
}

/// What [`Html::wrap_range`](crate::Html::wrap_range) wraps in: a name, or an element with
/// attributes. It converts from a string or a [`Node`], whose children are not used.
#[derive(Clone, Debug)]
pub struct Wrapper(Node);

impl From<&str> for Wrapper {
    fn from(name: &str) -> Wrapper {
        Wrapper(Node::element(name))
    }
}

impl From<Node> for Wrapper {
    fn from(element: Node) -> Wrapper {
        Wrapper(element.with_children(Vec::<Node>::new()))
    }
}

/// Whether `node` is an element that inline markup such as `b` should not be put around.
fn is_block(node: &Node) -> bool {
    use Tag::*;
    let tag = node.html_tag();
    (BLOCK.contains(tag) && tag != Br)
        || is_table_part(node)
        || matches!(
            tag,
            Html | Head | Body | Address | Dd | Dl | Dt | Fieldset | Form | Hgroup | Li | Menu
        )
}

fn has_block(node: &Node) -> bool {
    Walk::uncapped(node).any(is_block)
}

fn is_inline(node: &Node) -> bool {
    node.is_element() && !is_block(node)
}

/// Whether `node` is a block that holds only inline content.
fn is_text_block(node: &Node) -> bool {
    use Tag::*;
    matches!(node.html_tag(), P | H1 | H2 | H3 | H4 | H5 | H6 | Pre | Dt | Summary)
}

/// Whether `node` is a block that may hold a line of text without a paragraph around it.
fn holds_lines(node: &Node) -> bool {
    use Tag::*;
    !is_list(node)
        && !matches!(
            node.html_tag(),
            Html | Head | Dl | Table | Thead | Tbody | Tfoot | Tr | Colgroup
        )
}

fn is_list(node: &Node) -> bool {
    matches!(node.html_tag(), Tag::Ul | Tag::Ol | Tag::Menu)
}

fn is_item(node: &Node) -> bool {
    matches!(node.html_tag(), Tag::Li | Tag::Dt | Tag::Dd)
}

/// Whether `node` takes up no room on the page, so that nobody can have meant to select it.
fn is_unseen(node: &Node) -> bool {
    use Tag::*;
    let is_empty_target = node.children().is_empty()
        && matches!(node.html_tag(), A | Span)
        && (node.has_attribute("id") || node.has_attribute("name"));
    let is_undisplayed =
        |style: &str| style.to_ascii_lowercase().replace(' ', "").contains("display:none");
    node.as_comment().is_some()
        || node.as_doctype().is_some()
        || matches!(
            node.html_tag(),
            Style | Script | Link | Meta | Base | Title | Template | Noscript
        )
        || is_empty_target
        || node.has_attribute("hidden")
        || node.attribute("style").is_some_and(is_undisplayed)
        || (node.html_tag() == Input
            && node.attribute("type").is_some_and(|it| it.eq_ignore_ascii_case("hidden")))
}

/// Whether `node` is part of a line of text, and shows.
fn is_shown_inline(node: &Node) -> bool {
    !is_blank(node) && !is_unseen(node) && !is_block(node) && !has_block(node)
}

fn is_table_part(node: &Node) -> bool {
    use Tag::*;
    matches!(node.html_tag(), Table | Caption | Colgroup | Thead | Tbody | Tfoot | Tr | Td | Th)
}

/// Whether `node` is one of the elements that frame a page, or its root.
fn is_frame(node: &Node) -> bool {
    !node.is_element() || matches!(node.html_tag(), Tag::Html | Tag::Head | Tag::Body)
}

fn is_blank(node: &Node) -> bool {
    node.as_text().is_some_and(|text| text.trim_ascii().is_empty())
}
