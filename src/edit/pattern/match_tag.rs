//! The part of the [`Matcher`] that matches a start tag: its name, its attributes and their words.

use std::ops::Range;

use super::found::{Capture, Field, FieldKind, Note, Unnamed};
use super::glob::{Glob, GlobPiece, Within, ends, stretches};
use super::hole::Hole;
use super::matcher::{Matcher, Then};
use super::operators::comes_apart;
use super::shape::{AttributeShape, ElementShape, ValueShape, words_in};
use crate::syntax::Syntax;
use crate::syntax::template::BlockTag;
use crate::tree::{Attribute, Node};

/// The attributes of an element or the words of a value, of which each shape takes one.
struct Pool<T> {
    members: Vec<T>,
    /// Whether each is always there. One inside `{% if %}` can only go to a `$...` capture, along
    /// with the tags of its block, or a rewrite would make it unconditional.
    is_certain: Vec<bool>,
    /// The member that each shape so far has taken.
    taken: Vec<usize>,
}

impl<T> Pool<T> {
    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|index| !self.taken.contains(index))
    }

    /// Whether `attempt` succeeds with some member that is still free.
    fn take_any(&mut self, mut attempt: impl FnMut(&mut Pool<T>, usize) -> bool) -> bool {
        (0..self.members.len()).any(|index| {
            self.is_certain[index] && !self.taken.contains(&index) && {
                self.taken.push(index);
                let has_matched = attempt(self, index);
                self.taken.pop();
                has_matched
            }
        })
    }
}

/// One string being matched against one glob.
struct Text<'a> {
    of: Field<'a>,
    end: usize,
    /// Where the string has template code.
    code: Vec<Range<usize>>,
    /// For each piece, the earliest start from which it is known to fail.
    hopeless: Vec<usize>,
}

impl<'p, 'a> Matcher<'p, 'a> {
    fn pool<T>(&self, members: Vec<T>, text: impl Fn(&T) -> &'a str) -> Pool<T> {
        let mut open_blocks = 0usize;
        let mut is_certain = |member: &T| {
            let was_open = open_blocks > 0;
            for tag in self.syntax.map(|it| it.block_tags(text(member))).unwrap_or_default() {
                match tag {
                    BlockTag::Open(_) => open_blocks += 1,
                    BlockTag::Close(_) => open_blocks = open_blocks.saturating_sub(1),
                    _ => {}
                }
            }
            !was_open && open_blocks == 0
        };
        let is_certain = members.iter().map(&mut is_certain).collect();
        Pool { members, is_certain, taken: Vec::new() }
    }

    pub(super) fn start_tag(
        &mut self,
        shape: &'p ElementShape,
        node: &'a Node,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        let Some(text) = node.name() else { return false };
        self.name(&shape.name, Field { node, text, kind: FieldKind::Name }, &mut |matcher| {
            let mut pool = matcher.pool(node.attributes().collect(), |it| it.name());
            matcher.spend(pool.members.len()) && matcher.attributes(shape, 0, node, &mut pool, then)
        })
    }

    fn name(&mut self, glob: &'p Glob, name: Field<'a>, then: Then<'_, 'p, 'a>) -> bool {
        let is_cased = self.syntax.is_some_and(|syntax| syntax.is_case_sensitive());
        match glob.as_literal() {
            Some(wanted) if !is_cased => wanted.eq_ignore_ascii_case(name.text) && then(self),
            Some(wanted) => wanted == name.text && then(self),
            None => self.string(glob, name, 0..name.text.len(), then),
        }
    }

    /// Finds an attribute for each of the shape's from `next` on.
    fn attributes(
        &mut self,
        shape: &'p ElementShape,
        next: usize,
        node: &'a Node,
        pool: &mut Pool<Attribute<'a>>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        let Some(AttributeShape { name, value }) = shape.attributes.get(next) else {
            let others: Vec<usize> = pool.others().collect();
            let unnamed = others.first().map(|&it| Unnamed::Attribute(pool.members[it].name()));
            return self.rest(
                shape.rest.as_ref(),
                Capture::Attributes(node, others),
                unnamed,
                then,
            );
        };
        let has_matched = pool.take_any(|pool, index| {
            let own = pool.members[index];
            let field = |text, kind| Field { node, text, kind };
            // Svelte's `{href}` is short for `href={href}`.
            let short = self.syntax.and_then(|it| it.bound_attribute(own.name()));
            let long = short.filter(|_| own.name().starts_with('{')).map(|it| (it, own.name()));
            let spelled = (own.name(), own.value().unwrap_or_default());
            long.into_iter().chain([spelled]).any(|(own_name, own_value)| {
                self.name(name, field(own_name, FieldKind::AttributeName), &mut |matcher| {
                    let of = field(own_value, FieldKind::Value(index));
                    matcher.value(value, of, &mut |it| {
                        it.attributes(shape, next + 1, node, pool, then)
                    })
                })
            })
        });
        // Any number of classes may be none, and then the attribute need not be there.
        let is_optional = matches!(value, ValueShape::Words(words, Some(_)) if words.is_empty());
        has_matched
            || (is_optional && name.as_literal().is_some_and(|name| !node.has_attribute(name)) && {
                let nothing = Field { node, text: "", kind: FieldKind::Leaf };
                self.value(value, nothing, &mut |it| {
                    it.attributes(shape, next + 1, node, pool, then)
                })
            })
    }

    /// Gives `others` to `hole`, or else notes the first of them as `unnamed`.
    fn rest(
        &mut self,
        hole: Option<&'p Hole>,
        others: Capture<'a>,
        unnamed: Option<Unnamed<'a>>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        match hole {
            Some(hole) => self.bind(hole, others, then),
            None => self.or_undo(|matcher| {
                matcher.notes.extend(unnamed.map(Note::Unnamed));
                then(matcher)
            }),
        }
    }

    fn value(&mut self, shape: &'p ValueShape, of: Field<'a>, then: Then<'_, 'p, 'a>) -> bool {
        match shape {
            ValueShape::Any => self.or_undo(|matcher| {
                let FieldKind::Value(index) = of.kind else { return false };
                // `disabled="disabled"` says no more than its name does.
                let name = of.node.attributes().nth(index).map_or("", |own| own.name());
                let says_more = !of.text.is_empty() && !of.text.eq_ignore_ascii_case(name);
                matcher.notes.extend(says_more.then_some(Note::Unnamed(Unnamed::Value(name))));
                then(matcher)
            }),
            ValueShape::Whole(glob) => self.string(glob, of, 0..of.text.len(), then),
            ValueShape::Words(words, rest) => {
                let mut pool = self.pool(words_in(of.text, self.syntax), |it| &of.text[it.clone()]);
                self.spend(pool.members.len())
                    && self.words(words, rest.as_ref(), of, &mut pool, then)
            }
        }
    }

    /// Finds a word for each of `globs` that has none yet.
    fn words(
        &mut self,
        globs: &'p [Glob],
        rest: Option<&'p Hole>,
        of: Field<'a>,
        pool: &mut Pool<Range<usize>>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        if let Some(glob) = globs.get(pool.taken.len()) {
            return pool.take_any(|pool, index| {
                let word = pool.members[index].clone();
                self.string(glob, of, word, &mut |it| it.words(globs, rest, of, pool, then))
            });
        }
        let text = |word: &Range<usize>| &of.text[word.clone()];
        let taken: Vec<&str> = pool.taken.iter().map(|&it| text(&pool.members[it])).collect();
        let mut others: Vec<_> = pool.others().map(|it| pool.members[it].clone()).collect();
        others.retain(|word| !taken.contains(&text(word)));
        self.or_undo(|matcher| {
            for (glob, taken) in globs.iter().zip(&taken) {
                matcher.note_rival(glob, taken, of, &others);
            }
            let unnamed = others.first().map(|word| Unnamed::Word(text(word)));
            matcher.spend(others.len())
                && matcher.rest(rest, Capture::Words(of, others), unnamed, then)
        })
    }

    /// Notes it if `glob` captures from the word `taken`, and could as well from one of `others`, as
    /// `fa-$NAME` could from `fa-fw fa-user`.
    fn note_rival(
        &mut self,
        glob: &'p Glob,
        taken: &'a str,
        of: Field<'a>,
        others: &[Range<usize>],
    ) {
        let is_free =
            |hole: &&Hole| !hole.name.is_empty() && !self.repeated.contains(&hole.at.start);
        let Some(hole) = glob.holes().find(is_free) else { return };
        let captures = std::mem::take(&mut self.captures);
        let rival = others.iter().find(|&word| self.string(glob, of, word.clone(), &mut |_| true));
        self.captures = captures;
        let words = rival.map(|word| [taken, &of.text[word.clone()]]);
        self.notes.extend(words.map(|words| Note::Ambiguous { name: hole.name.clone(), words }));
    }

    /// Matches `glob` against all of `range` in a string.
    pub(super) fn string(
        &mut self,
        glob: &'p Glob,
        of: Field<'a>,
        range: Range<usize>,
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        if let Some(wanted) = glob.as_literal() {
            return self.spend(1) && *wanted == of.text[range] && then(self);
        }
        let all = stretches(of.text, range.clone(), self.syntax).into_iter();
        let code: Vec<_> = all.filter_map(|(range, is_code)| is_code.then_some(range)).collect();
        if let Some((hole, within)) = glob.as_hole() {
            let within = if code.is_empty() { within } else { Within::Text };
            return self.bind(hole, Capture::Part { of, range, within }, then);
        }
        let hopeless = vec![usize::MAX; glob.0.len()];
        let mut text = Text { of, end: range.end, code, hopeless };
        self.spend(1 + range.len() / 16)
            && self.pieces(&glob.0, &mut text, (range.start, None), then)
    }

    /// Matches `pieces` from an offset on. `quote` is that of the string in code that is open there.
    fn pieces(
        &mut self,
        mut pieces: &'p [GlobPiece],
        text: &mut Text<'a>,
        (mut at, mut quote): (usize, Option<char>),
        then: Then<'_, 'p, 'a>,
    ) -> bool {
        let (of, all) = (text.of, &text.of.text[..text.end]);
        let is_name = matches!(of.kind, FieldKind::Name | FieldKind::AttributeName);
        let ignores_case = is_name && !self.syntax.is_some_and(|it| it.is_case_sensitive());
        let (hole, within) = loop {
            let rest = &all[at..];
            let Some((piece, later)) = pieces.split_first() else {
                return rest.is_empty() && then(self);
            };
            if let GlobPiece::Blank { .. } = piece
                && let Some((side, mark, end)) = self.trim_mark(all, at, later)
            {
                return self.or_undo(|matcher| {
                    let is_in_tag = of.kind != FieldKind::Leaf;
                    matcher.notes.push(Note::Trim { side, mark, is_in_tag });
                    matcher.pieces(pieces, text, (end, quote), then)
                });
            }
            pieces = later;
            at += match piece {
                GlobPiece::Hole(hole, Within::String(own)) => {
                    break (hole, Within::String(quote.unwrap_or(*own)));
                }
                GlobPiece::Hole(hole, within) => break (hole, *within),
                GlobPiece::Literal(wanted) => match rest.get(..wanted.len()) {
                    Some(own)
                        if own == wanted || (ignores_case && own.eq_ignore_ascii_case(wanted)) =>
                    {
                        own.len()
                    }
                    _ => return false,
                },
                // In `<?= $a; ?>` the semicolon does nothing.
                GlobPiece::Blank { .. } if is_last_semicolon(rest, pieces) => {
                    rest.len() - "?>".len()
                }
                GlobPiece::Blank { is_needed } => match rest.len() - rest.trim_start().len() {
                    0 if *is_needed => return false,
                    len => len,
                },
                GlobPiece::Quote => {
                    let fits = |c: &char| quote.map_or("\"'`".contains(*c), |open| open == *c);
                    let Some(own) = rest.chars().next().filter(fits) else { return false };
                    quote = quote.xor(Some(own));
                    1
                }
            };
        };
        let is_choosy = within != Within::Text || self.is_choosy(hole);
        if !is_choosy && at >= text.hopeless[pieces.len()] {
            return false;
        }
        let code = text.code.clone();
        let may_be_empty = hole.is_many || matches!(within, Within::String(_));
        let mut reached = at;
        for end in may_be_empty.then_some(at).into_iter().chain(ends(all, at, within, &code)) {
            if !self.spend(1 + end - std::mem::replace(&mut reached, end)) {
                break;
            } else if pieces.is_empty() && end < all.len()
                || within == Within::Code && takes_delimiter(all, at..end, self.syntax)
            {
                continue;
            }
            let capture = Capture::Part { of, range: at..end, within };
            // This reads all of the capture, so it waits until the rest of the string has matched.
            let mut if_whole = |it: &mut Self| {
                let sides = [&all[..at], &all[at..end], &all[end..]];
                !(within == Within::Code && comes_apart(sides, it.syntax)) && then(it)
            };
            if self
                .bind(hole, capture, &mut |it| it.pieces(pieces, text, (end, quote), &mut if_whole))
            {
                return true;
            }
        }
        text.hopeless[pieces.len()] = at;
        false
    }

    /// The mark that trims white space, as in `{{- a -}}`, if one is next at `at` in `code` and the
    /// pattern's `pieces` have none there. It comes with its side and its end.
    fn trim_mark(
        &self,
        code: &str,
        at: usize,
        pieces: &[GlobPiece],
    ) -> Option<(usize, char, usize)> {
        let [openers, closers] = self.syntax?.language().trims;
        let start = code.len() - code[at..].trim_start().len();
        let mark = code[start..].chars().next().filter(|it| "-~_".contains(*it))?;
        if matches!(pieces.first(), Some(GlobPiece::Literal(own)) if own.starts_with(mark)) {
            return None;
        }
        let opens = start == at && openers.iter().any(|it| code[..=start].ends_with(it.trim()));
        let closes = closers.iter().any(|it| code[start..].starts_with(it.trim()));
        (opens || closes).then_some((usize::from(!opens), mark, start + 1))
    }
}

/// Whether `code` is a semicolon and PHP's closer, and the pattern's `pieces` go on with that closer.
fn is_last_semicolon(code: &str, pieces: &[GlobPiece]) -> bool {
    code.strip_suffix("?>").is_some_and(|rest| rest.trim() == ";")
        && matches!(pieces.first(), Some(GlobPiece::Literal(next)) if next == "?")
}

/// Whether `part` of `code` has a mark that belongs to a delimiter, as in `{{- x }}`, `{{#if a}}`,
/// `{@html a}` and `<?= $x; ?>`. That is no part of an expression.
fn takes_delimiter(code: &str, part: Range<usize>, syntax: Option<Syntax>) -> bool {
    let (before, own, after) =
        (&code[..part.start], &code[part.clone()], code[part.end..].trim_start());
    let follows_opener = ["{{", "{%", "<%"].iter().any(|it| before.ends_with(it));
    let precedes_closer = ["}}", "%}", "%>", "?>"].iter().any(|it| after.starts_with(it));
    follows_opener
        && (own == "else"
            || own.starts_with(['-', '+', '~', '{', '#', '/', '^', '>', '!', '&', '=']))
        || syntax == Some(Syntax::Svelte)
            && before.trim_end() == "{"
            && own.starts_with(['#', ':', '/', '@', '.'])
        || precedes_closer && own.ends_with(['-', '~', ';'])
}
