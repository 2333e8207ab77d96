//! The diagnostics of a template: code that is never closed, and block tags with no partner.

use std::ops::Range;

use ahash::AHashSet;

use super::StartTag;
use crate::provenance::{ParseErrorId, ParsedNode, ParsedSource};
use crate::syntax::languages::Logic;
use crate::syntax::template::{BlockTag, CodeFinder, Context, Found, Lexicon, tokens};
use crate::syntax::vocabulary::RAW;
use crate::syntax::{Syntax, range_within};

/// Every node of `parsed` in source order, but for the descendants of those that fail `enters`.
pub(super) fn nodes<'a>(
    parsed: &'a ParsedSource,
    enters: impl Fn(ParsedNode<'a>) -> bool,
) -> impl Iterator<Item = ParsedNode<'a>> {
    let mut pending = vec![parsed.root_node()];
    std::iter::from_fn(move || {
        let (node, first) = (pending.pop()?, pending.len());
        if enters(node) {
            pending.extend(node.children());
            pending[first..].reverse();
        }
        Some(node)
    })
}

pub(super) fn errors(parsed: &ParsedSource, syntax: Syntax) -> Vec<(ParseErrorId, Range<usize>)> {
    let source = &*parsed.source().text();
    let (language, mut finder) = (syntax.language(), CodeFinder::new(syntax, source));
    let is_live = |node: ParsedNode<'_>| {
        !node.node().attributes().any(|own| (language.logic)(own.name()) == Some(Logic::Raw))
    };
    let (mut pieces, mut unclosed, mut script_end) = (Vec::new(), Vec::new(), 0);
    for node in nodes(parsed, is_live).skip(1) {
        let bounds = node.record().bounds();
        let (range, context) = match node.node() {
            own if own.as_code().is_some() => {
                // This notes where a raw block ends.
                finder.end_of_code(bounds.start, Context::Text);
                pieces.push(bounds);
                continue;
            }
            own if own.is_text() && bounds.start >= script_end => (bounds, Context::Text),
            own if own.as_comment().is_some() => (bounds, Context::Raw),
            own => {
                script_end = if RAW.contains(own.tag()) { bounds.end } else { script_end };
                (StartTag::of(node).range.unwrap_or_default(), Context::Tag)
            }
        };
        let mut at = range.start;
        while at < range.end && (language.has_code_in)(context) {
            match finder.next(at, context, |byte| b"{<>".contains(&byte)) {
                Found::Code(code) if code.end <= range.end => {
                    at = code.end;
                    pieces.push(code);
                }
                Found::Code(_) => break,
                Found::Stop(stop) => {
                    let openers = language.forms.iter().map(|form| form.0);
                    let opener = openers.filter(|it| source[stop..].starts_with(it)).max();
                    at = stop + opener.map_or(1, str::len);
                    if opener.is_some() && stop < range.end && !finder.raw.contains(&stop) {
                        unclosed.push(stop..at);
                    }
                }
            }
        }
    }
    let runs_on = pieces.iter().filter(|piece| runs_into_next(&source[(*piece).clone()]));
    unclosed.extend(runs_on.map(|piece| piece.start..piece.start + 2));
    let tags = pieces.iter().map(|piece| &source[piece.clone()]);
    let unmatched = unmatched(tags, syntax).into_iter().map(|code| range_within(source, code));
    let mut all: Vec<_> = unclosed.into_iter().map(|at| (ParseErrorId::UnclosedCode, at)).collect();
    all.extend(unmatched.map(|at| (ParseErrorId::UnbalancedBlock, at)));
    all
}

/// Whether `code` lacks its own closer, and ends with that of a later piece: `{{ a </p>{{ b }}`.
fn runs_into_next(code: &str) -> bool {
    let Some((opener @ ("{{" | "{%" | "<%"), rest)) = code.split_at_checked(2) else {
        return false;
    };
    let closer = match opener {
        "{{" => "}}",
        "{%" => "%}",
        _ => "%>",
    };
    let is_comment = rest.trim_start_matches(['-', '~', ' ']).starts_with(['!', '#', '/', '{']);
    let inside = rest.split(closer).next().unwrap_or_default();
    !is_comment
        && !rest.starts_with("--")
        && inside.contains(opener)
        && tokens(inside, Lexicon::Go).concat().contains(opener)
}

/// Those of `pieces` that open, continue or close a block and have no partner.
pub(crate) fn unmatched<'c>(pieces: impl Iterator<Item = &'c str>, syntax: Syntax) -> Vec<&'c str> {
    let with_tags = |code: &'c str| syntax.block_tags(code).into_iter().map(move |tag| (tag, code));
    let tags: Vec<_> = pieces.flat_map(with_tags).collect();
    let closed = |(tag, _): &(BlockTag<'c>, _)| match tag {
        BlockTag::Close(name) => Some(*name),
        _ => None,
    };
    let closed: AHashSet<&str> = tags.iter().filter_map(closed).collect();
    let (mut open, mut unmatched) = (Vec::new(), Vec::new());
    for (tag, code) in tags {
        match tag {
            BlockTag::MaybeOpen(name) if !closed.contains(name) => {}
            BlockTag::Open(name) | BlockTag::MaybeOpen(name) => open.push((name, code)),
            BlockTag::Middle => unmatched.extend(open.is_empty().then_some(code)),
            // A tag that closes the block outside the innermost shows that that one was left open.
            BlockTag::Close(name) => match open.iter().rev().take(2).position(|it| it.0 == name) {
                Some(inner) => {
                    let ended = open.drain(open.len() - 1 - inner..);
                    unmatched.extend(ended.skip(1).map(|(_, code)| code));
                }
                None => unmatched.push(code),
            },
        }
    }
    unmatched.extend(open.into_iter().map(|(_, code)| code));
    unmatched
}
