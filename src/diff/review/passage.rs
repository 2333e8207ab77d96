//! Comparing the content of two blocks that stand for each other, for `listing` and `redline`.
//!
//! The inner blocks are paired first, as a diff pairs them. What lies between is compared by word,
//! whatever its format, so a word that was only bolded or linked counts as kept.

use std::ops::Range;

use super::columns::Columns;
use super::content::{Content, LISTS, UnitKind, is_block};
use crate::diff::align::align;
use crate::diff::digest::{Digests, hash};
use crate::diff::items::Item;
use crate::diff::whitespace::Context;
use crate::diff::words::changed_runs;
use crate::diff::{NEW, OLD};
use crate::syntax::{Tag, TagSet};
use crate::tree::sequence::{Pair, Ranges};
use crate::tree::{AddressSet, Node};

/// Elements that may be put around any blocks without changing what those are.
#[rustfmt::skip]
const WRAPPERS: TagSet = TagSet::named(&[
    "div", "section", "article", "main", "aside", "header", "footer", "nav", "blockquote", "center",
]);

/// How many levels of new or removed wrappers are seen through.
const MOST_WRAPPERS: usize = 4;

/// A stretch of a [`Passage`].
pub(super) enum Piece {
    /// A unit of the old content and one of the new that stand for each other.
    Kept(Pair),
    /// Units that were removed, and units that were inserted in their place.
    Changed(Ranges),
    /// Units that differ only in what is ignored.
    Ignored(Ranges),
}

pub(super) struct Passage<'a> {
    /// The block that holds the new content.
    pub(super) new_parent: &'a Node,
    pub(super) contents: [Content<'a>; 2],
    /// Every unit of the new content is in one of these, in order.
    pub(super) pieces: Vec<Piece>,
}

impl<'a> Passage<'a> {
    /// `context` is that of the two `parents`. The `columns` of a table are noted for its rows.
    pub(super) fn new(
        parents: [&'a Node; 2],
        context: Context,
        digests: &mut Digests<'a>,
        columns: &mut Columns,
    ) -> Passage<'a> {
        if parents[NEW].tag() == Tag::Table {
            columns.note(parents, digests);
        }
        let mut contents = pair_blocks(parents, digests, columns);
        let is_verbatim = context.inside(parents[NEW]).is_verbatim();
        let is_list = LISTS.contains(parents[NEW].tag());
        for content in contents.iter_mut().filter(|_| !is_verbatim) {
            hide_layout(content, is_list);
        }
        let keys =
            contents.each_ref().map(|content| {
                let units = content.units.iter();
                Vec::from_iter(units.map(|unit| {
                    (unit.key, matches!(unit.kind, UnitKind::Space | UnitKind::Hidden))
                }))
            });
        let runs = changed_runs([&keys[OLD], &keys[NEW]], |&(_, is_space)| is_space);

        let texts = contents.each_ref().map(RunningText::new);
        let filter =
            digests.options().word_filter(texts.each_ref().map(|text| &*text.text), is_verbatim);
        let (mut pieces, mut next) = (Vec::new(), [0; 2]);
        let keep = |from: Pair, end: usize| {
            (0..end - from[NEW]).map(move |at| Piece::Kept(from.map(|from| from + at)))
        };
        for run in runs {
            pieces.extend(keep(next, run[NEW].start));
            next = run.each_ref().map(|range| range.end);
            let bytes = [OLD, NEW].map(|side| texts[side].bytes(&run[side]));
            let [old, new] = [OLD, NEW].map(|side| &texts[side].text[bytes[side].clone()]);
            if [old, new].iter().any(|text| text.contains(OBJECT)) {
                pieces.push(Piece::Changed(run));
            } else if old == new && !old.is_empty() {
                // A tag now stands inside a word, or no longer does.
                pieces.extend(run[NEW].clone().map(|unit| {
                    let offset = texts[NEW].starts[unit] - bytes[NEW].start + bytes[OLD].start;
                    let after = texts[OLD].starts.partition_point(|&start| start <= offset);
                    Piece::Kept([(after - 1).min(run[OLD].end - 1), unit])
                }));
            } else {
                pieces.push(if old == new || filter.ignores(&bytes) {
                    Piece::Ignored(run)
                } else {
                    Piece::Changed(run)
                });
            }
        }
        pieces.extend(keep(next, contents[NEW].units.len()));
        Passage { new_parent: parents[NEW], contents, pieces }
    }

    /// The two inner blocks that `pair` names, if it names blocks and they are not one node.
    pub(super) fn inner_blocks(&self, pair: Pair) -> Option<[&'a Node; 2]> {
        let [old, new] = [OLD, NEW].map(|side| &self.contents[side].units[pair[side]]);
        (new.kind == UnitKind::Block && !Node::ptr_eq(old.node, new.node))
            .then_some([old.node, new.node])
    }
}

/// Stands for a box or a block in a [`RunningText`].
const OBJECT: char = '\u{FFFC}';

/// The units of a content as one string.
struct RunningText {
    text: String,
    /// Where each unit starts, and then where the last ends.
    starts: Vec<usize>,
}

impl RunningText {
    fn new(content: &Content<'_>) -> RunningText {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for unit in &content.units {
            match unit.kind {
                UnitKind::Word | UnitKind::Space => text.extend(unit.text()),
                UnitKind::Box | UnitKind::Block => text.push(OBJECT),
                UnitKind::Hidden => {}
            }
            starts.push(text.len());
        }
        RunningText { text, starts }
    }

    fn bytes(&self, units: &Range<usize>) -> Range<usize> {
        self.starts[units.start]..self.starts[units.end]
    }
}

/// Reads both contents, and gives equal keys to the inner blocks that stand for each other.
fn pair_blocks<'a>(
    parents: [&'a Node; 2],
    digests: &mut Digests<'a>,
    columns: &Columns,
) -> [Content<'a>; 2] {
    let mut wrappers = AddressSet::default();
    let mut best = read_and_pair(parents, &wrappers, digests, columns);
    for _ in 0..MOST_WRAPPERS {
        let units = best.0.iter().flat_map(|content| &content.units);
        let unpaired = units.filter(|unit| unit.kind == UnitKind::Block && unit.key <= NEW as u64);
        let known = wrappers.len();
        wrappers.extend(
            unpaired
                .filter(|unit| WRAPPERS.contains(unit.node.tag()))
                .map(|unit| unit.node.address()),
        );
        if wrappers.len() == known {
            break;
        }
        let opened = read_and_pair(parents, &wrappers, digests, columns);
        if opened.1 <= best.1 {
            break;
        }
        best = opened;
    }
    best.0
}

/// The contents, and how many pairs of blocks they have. A block with no partner has the index of
/// its side as its key.
fn read_and_pair<'a>(
    parents: [&'a Node; 2],
    wrappers: &AddressSet,
    digests: &mut Digests<'a>,
    columns: &Columns,
) -> ([Content<'a>; 2], usize) {
    let is_wrapper = |node: &Node| wrappers.contains(&node.address());
    let mut contents = parents.map(|parent| Content::new(parent, &is_wrapper, digests));
    let blocks = [OLD, NEW].map(|side| {
        let units = contents[side].units.iter_mut().enumerate();
        let blocks = units.filter(|(_, unit)| unit.kind == UnitKind::Block);
        Vec::from_iter(blocks.map(|(at, unit)| {
            unit.key = side as u64;
            Item::new(at..at + 1, unit.node)
        }))
    });
    let by_column = columns.pairs(parents, blocks.each_ref().map(Vec::len));
    let mut pairs = by_column.unwrap_or_else(|| align([&blocks[OLD], &blocks[NEW]], digests));
    // What a list held would not be valid in a paragraph that it was renamed to, nor would a block.
    pairs.retain(|pair| {
        let [old, new] = [OLD, NEW].map(|side| blocks[side][pair[side]].node);
        let is_list = |node: &Node| node.has_name("ul") || node.has_name("ol");
        let holds_blocks = || old.children().iter().any(is_block);
        old.same_name(new)
            || (is_list(old) && is_list(new))
            || !([old, new].iter().any(|node| LISTS.contains(node.tag()))
                || (new.has_name("p") && holds_blocks()))
    });
    for pair in &pairs {
        for side in [OLD, NEW] {
            contents[side].units[blocks[side][pair[side]].range.start].key = hash(pair);
        }
    }
    (contents, pairs.len())
}

/// Hides the white space that only lays out the source: that between blocks, and all in a list.
fn hide_layout(content: &mut Content<'_>, is_list: bool) {
    let has_blocks = content.units.iter().any(|unit| unit.kind == UnitKind::Block);
    for between in content.units.split_mut(|unit| unit.kind == UnitKind::Block) {
        let is_blank =
            between.iter().all(|unit| matches!(unit.kind, UnitKind::Space | UnitKind::Hidden));
        if is_list || (has_blocks && is_blank) {
            let spaces = between.iter_mut().filter(|unit| unit.kind == UnitKind::Space);
            spaces.for_each(|unit| (unit.kind, unit.key) = (UnitKind::Hidden, 0));
        }
    }
}
