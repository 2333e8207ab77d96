//! Refusing an edit that leaves a space where `-%}` or `{{-` takes it away, so that two words fuse.

use super::blocks::quoted;
use crate::edit::change::error::Refusal;
use crate::syntax::Syntax;
use crate::tree::{Node, Path, Walk};

/// Checks that `new` has no more such places than `old`. The path is one of `new`.
pub(super) fn check_words(old: &Node, new: &Node, syntax: Syntax) -> Result<(), (Path, Refusal)> {
    let fusing = fusing_code(new, syntax);
    if fusing.is_empty() {
        return Ok(());
    }
    let before = fusing_code(old, syntax);
    if fusing.len() <= before.len() {
        return Ok(());
    }
    let is_new = |code: &&&Node| !before.iter().any(|old| Node::ptr_eq(old, code));
    let code = fusing.iter().find(is_new).unwrap_or(&fusing[0]);
    let reason = format!(
        "{} would take away the space between two words",
        quoted(code.as_code().unwrap_or_default())
    );
    Err((new.path_of(code).unwrap_or_default(), Refusal::CutsCode(reason)))
}

/// The code nodes that trim the space beside a word, and have or print another on their other side.
fn fusing_code(root: &Node, syntax: Syntax) -> Vec<&Node> {
    let mut found = Vec::new();
    for parent in Walk::uncapped(root).filter(|_| !syntax.language().trims[0].is_empty()) {
        let children = parent.children();
        for (at, child) in children.iter().enumerate() {
            let Some(code) = child.as_code() else { continue };
            let trims = syntax.trims(code);
            if trims == [false; 2] {
                continue;
            }
            let [before, after] = [at.wrapping_sub(1), at + 1]
                .map(|at| children.get(at).and_then(Node::as_text).unwrap_or_default());
            let spaced =
                [before.ends_with(char::is_whitespace), after.starts_with(char::is_whitespace)];
            let has_word = [before, after].map(|text| !text.trim().is_empty());
            let prints = syntax.block_tags(code).is_empty() && !code.contains(":=");
            for (side, other) in [(0, 1), (1, 0)] {
                let touches = prints || (has_word[other] && (trims[other] || !spaced[other]));
                found.extend(
                    (trims[side] && spaced[side] && has_word[side] && touches).then_some(child),
                );
            }
        }
    }
    found
}
