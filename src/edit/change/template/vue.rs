//! Vue writes a block as siblings: `v-if` on one element, and `v-else` on the next. An edit must not
//! come between them.

use crate::edit::change::error::Refusal;
use crate::tree::{Node, Path, Walk};

/// Checks that `new` has no more stranded `v-else`s than `old`. The path is one of `new`.
pub(super) fn check_chains(old: &Node, new: &Node) -> Result<(), (Path, Refusal)> {
    let stranded = stranded_branches(new);
    match stranded.get(stranded_branches(old).len()) {
        None => Ok(()),
        Some(branch) => {
            let name = branch.name().unwrap_or_default();
            let reason = format!("it would part a <{name}> with `v-else` from its `v-if`");
            Err((new.path_of(branch).unwrap_or_default(), Refusal::CutsCode(reason)))
        }
    }
}

/// The elements with `v-else` or `v-else-if` that do not follow one with `v-if` or `v-else-if`.
fn stranded_branches(root: &Node) -> Vec<&Node> {
    let mut stranded = Vec::new();
    for parent in Walk::uncapped(root) {
        let mut follows_condition = false;
        for child in parent.children() {
            if child.as_comment().is_some()
                || child.as_text().is_some_and(|it| it.trim().is_empty())
            {
                continue;
            }
            let is_else_if = child.has_attribute("v-else-if");
            if (is_else_if || child.has_attribute("v-else")) && !follows_condition {
                stranded.push(child);
            }
            follows_condition = is_else_if || child.has_attribute("v-if");
        }
    }
    stranded
}
