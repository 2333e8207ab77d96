//! A language of which only the delimiters are known.

use super::jinja::KEYWORDS;
use super::{Language, inside};
use crate::syntax::Delimiters;
use crate::syntax::template::BlockTag;

pub(super) const CUSTOM: Language = Language { name: "custom", ..Language::PLAIN };

/// `NAME` or `#NAME` opens a block, and `endNAME` or `/NAME` closes it.
pub(super) fn block_tags<'c>(delimiters: &Delimiters, code: &'c str) -> Vec<BlockTag<'c>> {
    let insides = delimiters.pairs().filter_map(|(open, _)| inside(code, open));
    let Some(inside) = insides.min_by_key(|inside| inside.len()) else { return Vec::new() };
    match KEYWORDS.tag(inside.trim_start_matches(['#', '/'])) {
        Some(BlockTag::Open(name) | BlockTag::MaybeOpen(name)) if inside.starts_with('/') => {
            vec![BlockTag::Close(name)]
        }
        tag => Vec::from_iter(tag),
    }
}
