//! Keeping a range edit, such as splitting a paragraph, from parting the tags of a block.

use super::TemplateGuard;
use super::blocks::{quoted, unmatched};
use crate::Html;
use crate::tree::{Node, Walk};

/// Why the root `new` may not follow `page`, if it may not. It was made by editing a range in which
/// the `selected` nodes lie whole.
pub(in crate::edit) fn parted_logic<'n>(
    page: &Html,
    selected: impl Iterator<Item = &'n Node>,
    new: &Node,
) -> Option<String> {
    let guard = TemplateGuard::of(page)?;
    let parted = |code| format!("it would part the template code {} from its block", quoted(code));
    let tags = selected.flat_map(Walk::uncapped).flat_map(|node| guard.block_tags(node));
    if let Some((_, code)) = unmatched(tags).first() {
        return Some(parted(code));
    }
    let (before, after) = (guard.strays(page.document()), guard.strays(new));
    if after.len() > before.len() {
        return after
            .iter()
            .find(|code| !before.contains(code))
            .or(after.last())
            .map(|it| parted(it));
    }
    guard.check_result(new).err().map(|error| error.to_string())
}

impl TemplateGuard<'_> {
    /// The tags of blocks whose partners are not among their siblings.
    fn strays<'n>(&self, root: &'n Node) -> Vec<&'n str> {
        let among = |parent: &'n Node| {
            unmatched(parent.children().iter().flat_map(|child| self.block_tags(child)))
        };
        Walk::uncapped(root).flat_map(among).map(|(_, code)| code).collect()
    }
}
