//! Matches a [`Shape`] against some neighbours. `match_tag.rs` does names, attributes and strings.
//!
//! Where there is a choice, such as how much `$...A` takes, each way is tried with `then`, the rest
//! of the match. So the recursion is bounded by the pattern's captures and nesting, and never by the
//! page. A call that returns false leaves the captures and the notes as it found them.

use std::ops::Range;

use super::Condition;
use super::found::{Capture, Field, FieldKind, Neighbours, Note, Unnamed};
use super::glob::{Glob, is_word_char};
use super::hole::Hole;
use super::row::{Point, Row};
use super::shape::{ElementShape, Shape, ShapeItem};
use crate::syntax::template::BlockTag;
use crate::syntax::{Syntax, Tag};
use crate::tree::Node;

pub(super) type Then<'t, 'p, 'a> = &'t mut dyn FnMut(&mut Matcher<'p, 'a>) -> bool;
type ThenAt<'t, 'p, 'a> = &'t mut dyn FnMut(&mut Matcher<'p, 'a>, Point) -> bool;

pub(super) struct Matcher<'p, 'a> {
    pub(super) syntax: Option<Syntax>,
    pub(super) conditions: &'p [Condition],
    /// Where the pattern has captures whose names it uses twice.
    pub(super) repeated: &'p [usize],
    pub(super) captures: Vec<(&'p str, Capture<'a>)>,
    pub(super) notes: Vec<Note<'a>>,
    /// How much work is left before the search is refused. At 0 everything fails.
    pub(super) steps: usize,
}

/// One shape being matched in one row.
pub(super) struct Attempt<'p, 'a> {
    shape: &'p Shape,
    row: Row<'a>,
    /// Whether the shape must take all of the row.
    is_whole: bool,
    /// For each capture among the items, places from which it is known to fail. If it has tried
    /// every end from one start, it need not try them again from a later one. That is what keeps
    /// `$...A <hr> $...B <br>` linear.
    hopeless: Vec<(usize, Range<Point>)>,
}

/// The blocks of code that a capture has opened so far.
#[derive(Default)]
struct OpenBlocks<'a> {
    /// Each name, with whether it is known to open a block.
    names: Vec<(&'a str, bool)>,
    known: usize,
}

impl<'a> OpenBlocks<'a> {
    /// Takes in the next tag. False if it belongs to a block that began before the capture.
    fn stays_inside(&mut self, tag: BlockTag<'a>) -> bool {
        match tag {
            BlockTag::Open(name) | BlockTag::MaybeOpen(name) => {
                let is_known = matches!(tag, BlockTag::Open(_));
                self.names.push((name, is_known));
                self.known += usize::from(is_known);
            }
            BlockTag::Middle => return !self.are_closed(),
            BlockTag::Close(name) => {
                let Some(at) = self.names.iter().rposition(|(open, _)| *open == name) else {
                    return false;
                };
                self.known -= self.names.drain(at..).filter(|(_, is_known)| *is_known).count();
            }
        }
        true
    }

    fn are_closed(&self) -> bool {
        self.known == 0
    }
}

impl<'p, 'a> Attempt<'p, 'a> {
    pub(super) fn new(shape: &'p Shape, row: Row<'a>, is_whole: bool) -> Attempt<'p, 'a> {
        Attempt { shape, row, is_whole, hopeless: Vec::new() }
    }

    fn item(&self, index: Option<usize>) -> Option<&'p ShapeItem> {
        self.shape.items.get(index?).map(|(_, item)| item)
    }

    /// The pattern's white space before the item `index`, or after the last one.
    fn space_before(&self, index: usize) -> &'p str {
        self.shape.items.get(index).map_or(&self.shape.last_space, |(space, _)| space)
    }
}

impl<'p, 'a> Matcher<'p, 'a> {
    /// Takes `steps` from what is left, and says whether the search may go on.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_sub(steps);
        self.steps > 0
    }

    /// Runs `attempt`, and forgets what it captured and noted if it fails.
    pub(super) fn or_undo(&mut self, attempt: impl FnOnce(&mut Self) -> bool) -> bool {
        let (captures, notes) = (self.captures.len(), self.notes.len());
        let has_matched = self.spend(1) && attempt(self);
        if !has_matched {
            self.captures.truncate(captures);
            self.notes.truncate(notes);
        }
        has_matched
    }

    /// The captures and the notes of the match that has just succeeded.
    pub(super) fn take_findings(&mut self) -> (Vec<(String, Capture<'a>)>, Vec<Note<'a>>) {
        let captures = self.captures.drain(..).map(|(name, it)| (name.into(), it)).collect();
        (captures, std::mem::take(&mut self.notes))
    }

    /// Matches `glob` against all of a piece of code.
    pub(super) fn code(&mut self, glob: &'p Glob, of: Field<'a>, then: Then<'_, 'p, 'a>) -> bool {
        self.or_undo(|matcher| {
            matcher.notes.push(Note::Code);
            matcher.string(glob, of, 0..of.text.len(), then)
        })
    }

    /// Whether what `hole` takes can decide if the rest matches.
    pub(super) fn is_choosy(&self, hole: &Hole) -> bool {
        !self.repeated.is_empty() || self.conditions.iter().any(|it| it.name == hole.name)
    }

    pub(super) fn bind(
        &mut self,
        hole: &'p Hole,
        capture: Capture<'a>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        let mut conditions = self.conditions.iter().filter(|it| it.name == hole.name).peekable();
        let earlier = self.captures.iter().position(|(name, _)| *name == hole.name);
        if let Some(earlier) = earlier {
            let steps = (capture.size() + self.captures[earlier].1.size()) / 2;
            return self.spend(1 + steps)
                && self.captures[earlier].1.key() == capture.key()
                && then(self);
        } else if conditions.peek().is_some() {
            let meaning = capture.meaning();
            if !self.spend(1 + meaning.len() / 16) || !conditions.all(|it| it.accepts(&meaning)) {
                return false;
            }
        }
        self.or_undo(|matcher| {
            matcher.captures.extend((!hole.name.is_empty()).then_some((&*hole.name, capture)));
            then(matcher)
        })
    }

    /// Matches the items from `index` on at `at`. `then` is told where they ended.
    pub(super) fn items(
        &mut self,
        attempt: &mut Attempt<'p, 'a>,
        mut index: usize,
        mut at: Point,
        then: ThenAt<'_, 'p, 'a>,
    ) -> bool {
        let row = attempt.row;
        self.or_undo(|matcher| {
            loop {
                let item = attempt.item(Some(index));
                if attempt.is_whole || (index > 0 && item.is_some()) {
                    let Some(after) = matcher.gap(attempt, index, at) else { return false };
                    at = after;
                }
                let (node, next) = (row.get(at.index), Point::before(at.index + 1));
                let leaf = |node, text| Field { node, text, kind: FieldKind::Leaf };
                let mut go_on = |it: &mut Self| it.items(attempt, index + 1, next, then);
                at = match (item, node) {
                    (None, _) => {
                        return (!attempt.is_whole || at == row.end()) && then(matcher, at);
                    }
                    (Some(ShapeItem::Hole(hole)), _) => {
                        return matcher.hole(attempt, index, hole, at, then);
                    }
                    (Some(ShapeItem::Word(word)), _) => match row.text_from(at) {
                        Some(text) if text.starts_with(word) => row.advance(at, word.len()),
                        _ => return false,
                    },
                    (Some(ShapeItem::Element(shape)), Some(node)) if shape.is_linked => {
                        return matcher.element(shape, node, row, &mut go_on);
                    }
                    (Some(ShapeItem::Element(shape)), Some(node)) => {
                        if matcher.element(shape, node, row, &mut |_| true) {
                            next
                        } else {
                            return false;
                        }
                    }
                    (
                        Some(item @ (ShapeItem::Code(glob) | ShapeItem::Comment(glob))),
                        Some(node),
                    ) => {
                        let is_code = matches!(item, ShapeItem::Code(_));
                        let text = if is_code { node.as_code() } else { node.as_comment() };
                        let Some(text) = text.map(str::trim_ascii) else { return false };
                        let mut matches = |then: Then<'_, 'p, 'a>| match is_code {
                            true => matcher.code(glob, leaf(node, text), then),
                            false => matcher.string(glob, leaf(node, text), 0..text.len(), then),
                        };
                        if glob.holes().next().is_some() {
                            return matches(&mut go_on);
                        } else if !matches(&mut |_| true) {
                            return false;
                        }
                        next
                    }
                    (_, None) => return false,
                };
                index += 1;
            }
        })
    }

    /// Passes the white space and the comments before the item `index`, if the pattern allows them.
    fn gap(&mut self, attempt: &Attempt<'p, 'a>, index: usize, start: Point) -> Option<Point> {
        let (row, space) = (attempt.row, attempt.space_before(index));
        if row.is_verbatim {
            // A browser drops a line break at the start of a `pre`, so the tree may lack it.
            let space = space.strip_prefix('\n').filter(|_| index == 0).unwrap_or(space);
            return match row.text_from(start) {
                Some(text) if text.starts_with(space) => Some(row.advance(start, space.len())),
                _ => space.is_empty().then_some(start),
            };
        }
        let sides = [attempt.item(index.checked_sub(1)), attempt.item(Some(index))];
        let takes_comments = matches!(sides[1], Some(ShapeItem::Comment(_)))
            || sides.iter().any(|side| matches!(side, Some(ShapeItem::Hole(hole)) if hole.is_many));
        let mut end = row.skip_space(start);
        let mut has_space = row.follows_space(end);
        while let Some(comment) =
            row.get(end.index).filter(|it| it.as_comment().is_some() && !takes_comments)
        {
            self.notes.push(Note::Unnamed(Unnamed::Child(comment)));
            end = row.skip_space(Point::before(end.index + 1));
            has_space |= row.follows_space(end);
            self.spend(1).then_some(())?;
        }
        if space.is_empty()
            && matches!(sides, [Some(ShapeItem::Element(_)), Some(ShapeItem::Element(_))])
        {
            self.notes.push(Note::Seam(Neighbours {
                row,
                range: start..end,
                owns_space: [false; 2],
            }));
        }
        let goes_with_capture =
            has_space && sides.iter().any(|side| matches!(side, Some(ShapeItem::Hole(_))));
        (has_space != space.is_empty() || goes_with_capture || row.is_loose(start..end))
            .then_some(end)
    }

    /// Tries each stretch from `start` on as the capture that is the item `index`, shortest first.
    fn hole(
        &mut self,
        attempt: &mut Attempt<'p, 'a>,
        index: usize,
        hole: &'p Hole,
        start: Point,
        then: ThenAt<'_, 'p, 'a>,
    ) -> bool {
        let row = attempt.row;
        let limit = match hole.is_many {
            true => row.end(),
            false if start == row.end() => return false,
            false => Point::before(start.index + 1),
        };
        let trimmed = |end| if row.is_verbatim { end } else { row.skip_space_back(end).max(start) };
        let known = attempt.hopeless.iter().position(|(item, _)| *item == index);
        if known.is_some_and(|known| attempt.hopeless[known].1.contains(&start)) {
            return false;
        }
        let is_last = index + 1 == attempt.shape.items.len();
        let is_inner = [index > 0, !is_last].map(|it| it || attempt.is_whole);
        let owns_space = [0, 1].map(|side| {
            !row.is_verbatim && is_inner[side] && attempt.space_before(index + side).is_empty()
        });
        // The last capture takes all that it can, so there is nothing to choose.
        let takes_all = is_last && (!row.is_verbatim || attempt.shape.last_space.is_empty());
        let mut end = match hole.is_many {
            _ if takes_all => trimmed(limit),
            true => start,
            false => row.step(start),
        };
        // Between two pieces of code it takes whole blocks, so that an `{% endif %}` ends its own `if`.
        let is_code = |at| matches!(attempt.item(at), Some(ShapeItem::Code(_)));
        let blocks_of =
            self.syntax.filter(|_| is_code(index.checked_sub(1)) && is_code(Some(index + 1)));
        let (mut blocks, mut counted) = (OpenBlocks::default(), start.index);
        while self.spend(1) {
            if let Some(syntax) = blocks_of {
                let taken = std::mem::replace(&mut counted, end.index)..end.index;
                let mut tags = taken
                    .filter_map(|at| row.get(at)?.as_code())
                    .flat_map(|it| syntax.block_tags(it));
                if !tags.all(|tag| blocks.stays_inside(tag)) {
                    break;
                }
            }
            if blocks.are_closed() && (end == start || row.is_verbatim || !row.follows_space(end)) {
                let capture = Capture::Content(Neighbours { row, range: start..end, owns_space });
                if self.bind(hole, capture, &mut |it| it.items(attempt, index + 1, end, then)) {
                    return true;
                }
            }
            if takes_all || end >= limit {
                break;
            }
            let is_before_tag = !matches!(
                attempt.item(Some(index + 1)),
                None | Some(ShapeItem::Word(_) | ShapeItem::Hole(_))
            );
            let text_end = Point::before(end.index + 1);
            end = match is_before_tag && !row.is_verbatim {
                true => Some(trimmed(text_end)).filter(|it| *it > end).unwrap_or(text_end),
                false => row.step(end),
            };
        }
        if !self.is_choosy(hole) && blocks_of.is_none() {
            attempt.hopeless.retain(|(item, _)| *item != index);
            attempt.hopeless.push((index, start..limit));
        }
        false
    }

    fn element(
        &mut self,
        shape: &'p ElementShape,
        node: &'a Node,
        row: Row<'a>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        self.start_tag(shape, node, &mut |matcher| {
            matcher.or_undo(|matcher| {
                matcher.notes.push(Note::Element(node));
                let mut row = row.content_of(node);
                let first = row.get(row.skip_space(Point::default()).index);
                let Some(content) = &shape.content else {
                    matcher.notes.extend(first.map(|it| Note::Unnamed(Unnamed::Child(it))));
                    return then(matcher);
                };
                // A browser puts the rows of `<table><tr>` in a `tbody`, which the pattern may leave out.
                let is_row = |(_, item): &(String, ShapeItem)| {
                    matches!(item, ShapeItem::Element(it) if it.name.as_literal().map(Tag::of) == Some(Tag::Tr))
                };
                if let Some(body) = first.filter(|it| it.tag() == Tag::Tbody)
                    && row.parent.children().iter().filter(|it| !it.is_text()).count() == 1
                    && content.items.iter().any(is_row)
                {
                    matcher.notes.push(Note::Unnamed(Unnamed::Child(body)));
                    row = row.inside(body);
                }
                let mut attempt = Attempt::new(content, row, true);
                matcher.items(&mut attempt, 0, Point::default(), &mut |matcher, _| then(matcher))
            })
        })
    }

    /// The end of a match of all of the attempt's shape that begins at `start`, and cuts no word.
    pub(super) fn match_at(
        &mut self,
        attempt: &mut Attempt<'p, 'a>,
        start: Point,
    ) -> Option<Point> {
        let (row, mut found) = (attempt.row, None);
        let cuts_word = |at: Point| {
            row.text_before(at).is_some_and(|(_, text)| text.ends_with(is_word_char))
                && row.text_from(at).is_some_and(|text| text.starts_with(is_word_char))
        };
        if !cuts_word(start) {
            self.items(attempt, 0, start, &mut |_, end| {
                found = (!cuts_word(end)).then_some(end);
                found.is_some()
            });
        }
        found
    }
}
