//! Refusing an edit that would part the tags of a block of code, such as `{% if %}` and `{% endif %}`.
//!
//! Blocks need not nest with elements, so a node may hold tags whose partners are outside it. What
//! takes its place must leave just the same tags unmatched.

use ahash::AHashMap;

use super::{TemplateGuard, definitions};
use crate::edit::change::error::Refusal;
use crate::syntax::code_excerpt;
use crate::syntax::template::{BlockTag, Context};
use crate::tree::{Node, Walk};

/// A tag of a block, with the code that it is in.
type Found<'n> = (BlockTag<'n>, &'n str);

impl<'a> TemplateGuard<'a> {
    /// Checks that the `new` nodes may replace `old`. Descendants count only if `is_deep`.
    pub(in crate::edit::change) fn check_blocks<'n>(
        &self,
        old: &'n Node,
        new: impl Iterator<Item = &'n Node>,
        is_deep: bool,
    ) -> Result<(), Refusal> {
        if is_deep && !self.may_drop_definition.get() {
            self.may_drop_definition.set(definitions::has_any(old, self.syntax));
        }
        let tags_under = |node: &'n Node| {
            let nodes = Walk::uncapped(node).take(if is_deep { usize::MAX } else { 1 });
            nodes.flat_map(|node| self.block_tags(node))
        };
        let (old, new) = (unmatched(tags_under(old)), unmatched(new.flat_map(tags_under)));
        let same = old.iter().zip(&new).take_while(|(old, new)| old.0 == new.0).count();
        match old.get(same).or(new.get(same)) {
            Some((_, code)) => Err(parted_from_its_block(code)),
            None => Ok(()),
        }
    }

    /// The tags of blocks in `node` itself, with each `MaybeOpen` decided.
    pub(super) fn block_tags<'n>(&self, node: &'n Node) -> impl Iterator<Item = Found<'n>> {
        self.undecided_tags(node).filter_map(|(tag, code)| match tag {
            BlockTag::MaybeOpen(name) => {
                self.is_block_name(name).then_some((BlockTag::Open(name), code))
            }
            _ => Some((tag, code)),
        })
    }

    fn undecided_tags<'n>(&self, node: &'n Node) -> impl Iterator<Item = Found<'n>> {
        let syntax = self.syntax;
        let attributes =
            node.attributes().flat_map(|it| [it.name(), it.value().unwrap_or_default()]);
        let in_tag = node.name().into_iter().chain(attributes).map(|text| (text, Context::Tag));
        let texts = in_tag.chain(node.as_comment().map(|comment| (comment, Context::Raw)));
        // A code node is one piece, or else data or a stray tag, whose code does not count.
        let code = texts
            .flat_map(move |(text, context)| syntax.code_in(text, context).map(|at| &text[at]))
            .chain(node.as_code());
        code.flat_map(move |code| syntax.block_tags(code).into_iter().map(move |tag| (tag, code)))
    }

    fn is_block_name(&self, name: &str) -> bool {
        let closed = |(tag, _): Found<'a>| match tag {
            BlockTag::Close(name) => Some(name),
            _ => None,
        };
        let all = || {
            self.page.walk().flat_map(|node| self.undecided_tags(node)).filter_map(closed).collect()
        };
        self.block_names.get_or_init(all).contains(name)
    }
}

/// The tags that are left once each whole block is taken out.
pub(super) fn unmatched<'n>(tags: impl Iterator<Item = Found<'n>>) -> Vec<Found<'n>> {
    let mut left = Vec::new();
    // For each name, where its unclosed tags are in `left`.
    let mut open: AHashMap<&str, Vec<usize>> = AHashMap::new();
    for (tag, code) in tags {
        match tag {
            BlockTag::Open(name) => open.entry(name).or_default().push(left.len()),
            BlockTag::Close(name) => {
                if let Some(&start) = open.get(name).and_then(|starts| starts.last()) {
                    for (inside, _) in left.drain(start..) {
                        if let BlockTag::Open(name) = inside {
                            open.entry(name).or_default().pop();
                        }
                    }
                    continue;
                }
            }
            _ => {}
        }
        left.push((tag, code));
    }
    left
}

fn parted_from_its_block(code: &str) -> Refusal {
    Refusal::CutsCode(format!("it would part {} from the rest of its block", quoted(code)))
}

/// The start of `code`, for a message.
pub(super) fn quoted(code: &str) -> String {
    format!("`{}`", code_excerpt(code))
}
