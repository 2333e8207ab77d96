//! Refusing an edit that leaves the code as it was, but changes what the engine makes of it.
//!
//! - `a <b>x</b>{{- c }}` without its `b` has a space that `{{-` takes away, so two words fuse.
//! - In Nunjucks, a `case` with nothing in it falls through to the next.
//! - Django's `blocktrans` can hold no other tag.
//! - Angular decodes references before it looks for `{{ }}`, so no text can hold those.
//! - New code in a `raw` block is not run, and a second `block` of one name is an error.
//! - Vue and Svelte allow some things only in some places; see `components`.
//! - Angular looks past what JavaScript calls white space for an `@else`, and so loses a lone `&nbsp;`
//!   after a block.

use ahash::AHashSet;

use super::attributes::with_code_blanked;
use super::blocks::quoted;
use super::components::{misplaced_in_svelte, misplaced_in_vue};
use crate::edit::change::error::Refusal;
use crate::syntax::languages::Body;
use crate::syntax::template::{BlockTag, Context};
use crate::syntax::{Syntax, decode_entities};
use crate::tree::{Node, Path, Walk};

/// Checks that `new` has no more such places than `old`. The path is one of `new`.
pub(super) fn check(old: &Node, new: &Node, syntax: Syntax) -> Result<(), (Path, Refusal)> {
    let after = hazards(new, syntax);
    let before = if after.is_empty() { Vec::new() } else { hazards(old, syntax) };
    if after.len() <= before.len() {
        return Ok(());
    }
    let same = before.iter().zip(&after).take_while(|(old, new)| old.1 == new.1).count();
    let (node, reason) = &after[same];
    Err((new.path_of(node).unwrap_or_default(), Refusal::CutsCode(reason.clone())))
}

fn hazards(root: &Node, syntax: Syntax) -> Vec<(&Node, String)> {
    let (mut found, mut raw_block, mut blocks) = (Vec::new(), None, AHashSet::new());
    let has_any = matches!(
        syntax,
        Syntax::Angular
            | Syntax::Django
            | Syntax::Php
            | Syntax::Blade
            | Syntax::Svelte
            | Syntax::Vue
    ) || !syntax.language().trims[0].is_empty();
    for parent in Walk::uncapped(root).take_while(|_| has_any) {
        match syntax {
            Syntax::Svelte => found.extend(misplaced_in_svelte(parent)),
            Syntax::Vue => found.extend(misplaced_in_vue(parent)),
            _ => {}
        }
        if let Some(code) = parent.as_code() {
            match (syntax.language().body_after)(code) {
                Some(Body::Raw(name)) => raw_block = Some(name),
                _ if raw_block.is_some_and(|name| code.contains(name)) => raw_block = None,
                _ => {}
            }
            let name = code.trim_start_matches(['{', '%', '-', ' ']).strip_prefix("block ");
            let name =
                name.and_then(|it| it.split_whitespace().next()).filter(|_| code.starts_with("{%"));
            if name.is_some_and(|name| !blocks.insert(name)) {
                found.push((parent, format!("{} would be there twice", quoted(code))));
            }
        }
        for value in
            parent.attributes().filter_map(|it| it.value()).take_while(|_| raw_block.is_some())
        {
            let code = syntax.code_in(value, Context::Tag).map(|it| quoted(&value[it]));
            found.extend(
                code.map(|code| (parent, format!("{code} would not be run in a raw block"))),
            );
        }
        let (children, mut is_translated) = (parent.children(), false);
        for (at, child) in children.iter().enumerate() {
            if syntax == Syntax::Angular && has_escaped_interpolation(child) {
                found
                    .push((child, "Angular takes `{{ }}` for code even when it is escaped".into()));
            }
            if is_translated && child.is_element() && Walk::uncapped(child).any(has_tag) {
                found.push((child, "a block of text to translate can hold no `{% %}`".into()));
            }
            let Some(code) = child.as_code() else { continue };
            if code.starts_with("{%") && code.contains("blocktrans") {
                is_translated = !code.contains("endblocktrans");
            }
            let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| children.get(at));
            let is_branch = |code: &str| syntax.block_tags(code) == [BlockTag::Middle];
            if syntax == Syntax::Nunjucks
                && code.trim_start_matches(['{', '%', '-', ' ']).starts_with("case")
                && after.and_then(Node::as_code).is_some_and(is_branch)
            {
                found.push((child, format!("{} would be empty, and fall through", quoted(code))));
            }
            let is_only_space =
                |text: &str| text.trim().is_empty() && !text.trim_ascii().is_empty();
            if syntax == Syntax::Angular
                && code == "}"
                && after.and_then(Node::as_text).is_some_and(is_only_space)
            {
                let reason =
                    "Angular drops a lone `&nbsp;` after a block; put it in an <ng-container>";
                found.push((child, reason.into()));
            }
            let texts = [before, after].map(|it| it.and_then(Node::as_text).unwrap_or_default());
            for _ in 0..fused_sides(code, texts, syntax) {
                let reason =
                    format!("{} would take away the space between two words", quoted(code));
                found.push((child, reason));
            }
        }
    }
    found
}

/// On how many sides `code` trims the space beside a word, while it has or prints one on the other.
fn fused_sides(code: &str, [before, after]: [&str; 2], syntax: Syntax) -> usize {
    // PHP takes away one line break after its closer.
    if code.starts_with("<?=") || code.starts_with("<?php echo") {
        let next = after.strip_prefix('\n').and_then(|rest| rest.chars().next());
        return usize::from(next.is_some_and(|c| !c.is_whitespace()));
    }
    let trims = syntax.trims(code);
    if trims == [false; 2] {
        return 0;
    }
    let spaced = [before.ends_with(char::is_whitespace), after.starts_with(char::is_whitespace)];
    let has_word = [before, after].map(|text| !text.trim().is_empty());
    // Go's `{{- $a := 1 }}` only assigns.
    let prints = syntax.block_tags(code).is_empty() && !code.contains(":=");
    let fuses = |&(side, other): &(usize, usize)| {
        let touches = prints || (has_word[other] && (trims[other] || !spaced[other]));
        trims[side] && spaced[side] && has_word[side] && touches
    };
    [(0, 1), (1, 0)].into_iter().filter(fuses).count()
}

fn has_tag(node: &Node) -> bool {
    let values = node.attributes().filter_map(|own| own.value());
    values.chain(node.as_code()).any(|text| text.contains("{%"))
}

fn has_escaped_interpolation(node: &Node) -> bool {
    let has_one = |text: &str| text.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}"));
    let mut values = node.attributes().filter_map(|own| own.value()).filter(|it| it.contains("&#"));
    node.as_text().is_some_and(has_one)
        || values.any(|it| has_one(&decode_entities(&with_code_blanked(it, Some(Syntax::Angular)))))
}
