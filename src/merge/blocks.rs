//! The blocks of a template, such as `{% if %}` … `{% else %}` … `{% endif %}`, by token.
//!
//! To the HTML parser their tags are just words. The merge needs to know which belong together, so
//! that a conflict holds all of them or none, and what they enclose, so that nothing leaves its block.

use std::ops::Range;

use ahash::AHashSet;

use super::tokens::SourceToken;
use crate::diff::hash;
use crate::syntax::Syntax;
use crate::syntax::template::{BlockTag, Context};

#[derive(Default)]
pub(super) struct Blocks {
    /// In the order of the source.
    tags: Vec<Tag>,
    /// The offsets of the tags that do not nest with their partners.
    pub(super) unmatched: Vec<usize>,
    /// The offsets of the tags that an engine refuses where they stand: a second `block` of one name,
    /// or any in a message to be translated.
    pub(super) forbidden: Vec<usize>,
}

struct Tag {
    /// The token that holds it.
    token: usize,
    /// Its bytes. Those of an opener reach to the end of the tag that closes it.
    bytes: Range<usize>,
    /// A hash of whether it opens, divides or closes, and of the name of its block.
    sort: u64,
    /// The index of the tag that opens its block, which alone knows `last`.
    opener: usize,
    /// The token that closes the block.
    last: usize,
    /// The index of the tag that begins the innermost branch around what follows.
    inside: Option<usize>,
    /// A hash of its words, and of those of the tag that opens its block.
    words: u64,
    /// The same with the `words` of the branches around it.
    guard: u64,
}

impl Blocks {
    pub(super) fn new(syntax: Syntax, source: &str, tokens: &[SourceToken]) -> Blocks {
        let mut found: Vec<(BlockTag<'_>, Range<usize>)> = Vec::new();
        let (mut blocks, mut is_in_message) = (Blocks::default(), false);
        let is_message = |name: &str| syntax.language().message_blocks.contains(&name);
        for code in syntax.code_in(source, Context::Text) {
            let tags = syntax.block_tags(&source[code.clone()]);
            match tags.first() {
                Some(BlockTag::Open(name)) if is_message(name) => is_in_message = true,
                Some(BlockTag::Close(name)) if is_message(name) => is_in_message = false,
                Some(BlockTag::Middle) | None => {}
                Some(_) => blocks.forbidden.extend(is_in_message.then_some(code.start)),
            }
            found.extend(tags.into_iter().map(|tag| (tag, code.clone())));
        }
        let closed = AHashSet::<&str>::from_iter(found.iter().filter_map(|(tag, _)| match tag {
            BlockTag::Close(name) => Some(*name),
            _ => None,
        }));

        let mut named = AHashSet::new();
        // For each open block: its name, its offset, its first tag, and that of its current branch.
        let mut open: Vec<(&str, usize, usize, usize)> = Vec::new();
        for (tag, code) in found {
            let index = blocks.tags.len();
            let token = tokens.partition_point(|token| token.range.end <= code.start);
            let mut words = hash(Vec::from_iter(source[code.clone()].split_ascii_whitespace()));
            let (sort, opener) = match (tag, open.last_mut()) {
                (BlockTag::MaybeOpen(name), _) if !closed.contains(name) => continue,
                (BlockTag::Open(name) | BlockTag::MaybeOpen(name), _) => {
                    let mut code_words = source[code.clone()].split_ascii_whitespace();
                    let own_name =
                        code_words.find(|it| it.ends_with("block")).and(code_words.next());
                    if name == "block" && !named.insert(own_name) {
                        blocks.forbidden.push(code.start);
                    }
                    open.push((name, code.start, index, index));
                    (hash(("open", name)), index)
                }
                (BlockTag::Middle, Some((_, _, opener, branch))) => {
                    words = hash((blocks.tags[*opener].words, words));
                    // A second `else` is as wrong as a stray one.
                    let is_repeat = blocks.tags[std::mem::replace(branch, index)].words == words;
                    blocks.unmatched.extend(is_repeat.then_some(code.start));
                    (hash("middle"), *opener)
                }
                (BlockTag::Close(name), Some(&mut (last, _, opener, _))) if last == name => {
                    open.pop();
                    (blocks.tags[opener].last, blocks.tags[opener].bytes.end) = (token, code.end);
                    (hash(("close", name)), opener)
                }
                (BlockTag::Middle | BlockTag::Close(_), _) => {
                    blocks.unmatched.push(code.start);
                    continue;
                }
            };
            let outer = open.iter().rev().nth(1).map(|&(.., branch)| blocks.tags[branch].guard);
            let (inside, guard) = (open.last().map(|&(.., branch)| branch), hash((outer, words)));
            let (bytes, last) = (code, token);
            blocks.tags.push(Tag { token, bytes, sort, opener, last, inside, words, guard });
        }
        blocks.unmatched.extend(open.into_iter().map(|(_, offset, ..)| offset));
        blocks
    }

    /// The first and the last token of each block.
    pub(super) fn ends(&self) -> impl Iterator<Item = [usize; 2]> {
        self.tags.iter().filter(|tag| tag.last != tag.token).map(|tag| [tag.token, tag.last])
    }

    /// The token of each tag that divides or closes a block, with a hash of the tag that opens it.
    pub(super) fn later_tags(&self) -> impl Iterator<Item = (usize, u64)> {
        let later = self.tags.iter().enumerate().filter(|&(index, tag)| tag.opener != index);
        later.map(|(_, tag)| (tag.token, self.tags[tag.opener].words))
    }

    /// The bytes of each block that begins and ends in `token`, in the order of their starts.
    pub(super) fn within(&self, token: usize) -> impl Iterator<Item = Range<usize>> {
        let first = self.tags.partition_point(|tag| tag.token < token);
        let own = (first..).zip(&self.tags[first..]).take_while(move |(_, tag)| tag.token == token);
        let openers = own.filter(move |&(index, tag)| tag.opener == index && tag.last == token);
        openers.map(|(_, tag)| tag.bytes.clone())
    }

    /// The token that begins the branch around `token`.
    pub(super) fn branch_start(&self, token: usize) -> Option<usize> {
        self.branch_around(token).map(|branch| branch.token)
    }

    /// For each block tag in `token`, its sort and the tokens of its whole block.
    pub(super) fn at(&self, token: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
        let rest = &self.tags[self.tags.partition_point(|tag| tag.token < token)..];
        rest.iter().take_while(move |tag| tag.token == token).map(|tag| {
            let opener = &self.tags[tag.opener];
            (tag.sort, opener.token..opener.last + 1)
        })
    }

    fn branch_around(&self, token: usize) -> Option<&Tag> {
        let before = self.tags.partition_point(|tag| tag.token < token).checked_sub(1)?;
        Some(&self.tags[self.tags[before].inside?])
    }

    /// Equal for two tokens, of any versions, that are shown on the same conditions.
    pub(super) fn guard(&self, token: usize) -> Option<u64> {
        self.branch_around(token).map(|branch| branch.guard)
    }

    fn tags_around(&self, token: usize) -> impl Iterator<Item = &Tag> {
        let outer =
            |branch: &&Tag| Some(&self.tags[self.tags[branch.opener.checked_sub(1)?].inside?]);
        std::iter::successors(self.branch_around(token), outer)
    }

    /// A hash of the tags that begin each branch around `token`, the innermost first.
    pub(super) fn branches_around(&self, token: usize) -> impl Iterator<Item = u64> {
        self.tags_around(token).map(|branch| branch.words)
    }

    /// The token that opens each block around `token`, the innermost first.
    pub(super) fn openers_around(&self, token: usize) -> impl Iterator<Item = usize> {
        self.tags_around(token).map(|branch| self.tags[branch.opener].token)
    }

    /// The hash of each tag, as `branches_around` gives it.
    pub(super) fn branches(&self) -> impl Iterator<Item = u64> {
        self.tags.iter().map(|tag| tag.words)
    }
}
