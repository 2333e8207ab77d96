//! [`Shape`]: a pattern as it reads in one syntax, in the form that `matcher.rs` walks.

use std::iter::Peekable;
use std::ops::Range;

use super::PatternError;
use super::glob::{Glob, holds_program};
use super::hole::{Hole, TextPart, holes_in, split};
use super::tokens::{self, MarkupKind, MarkupToken, finder};
use crate::parse::lenient::RawAttribute;
use crate::syntax::template::Context;
use crate::syntax::{Syntax, decode_entities, is_space};

/// Some neighbours.
#[derive(Debug, Default)]
pub(super) struct Shape {
    /// Each item, after the white space that the pattern has before it.
    pub(super) items: Vec<(String, ShapeItem)>,
    pub(super) last_space: String,
}

#[derive(Debug)]
pub(super) enum ShapeItem {
    /// Text with no white space in it.
    Word(String),
    Hole(Hole),
    Code(Glob),
    Comment(Glob),
    Element(Box<ElementShape>),
}

#[derive(Debug)]
pub(super) struct ElementShape {
    pub(super) name: Glob,
    pub(super) attributes: Vec<AttributeShape>,
    /// What captures the other attributes.
    pub(super) rest: Option<Hole>,
    /// `None` for a start tag alone, which matches whatever the element holds.
    pub(super) content: Option<Shape>,
    /// Whether it has a capture whose name the pattern uses twice. If not, the first way in which it
    /// matches is as good as any, so no other is tried.
    pub(super) is_linked: bool,
}

#[derive(Debug)]
pub(super) struct AttributeShape {
    pub(super) name: Glob,
    pub(super) value: ValueShape,
}

#[derive(Debug)]
pub(super) enum ValueShape {
    /// The pattern gives only a name.
    Any,
    Whole(Glob),
    /// Words in any order, and what captures the others.
    Words(Vec<Glob>, Option<Hole>),
}

type TokenStream = Peekable<std::iter::Enumerate<std::vec::IntoIter<MarkupToken>>>;

struct Builder<'t> {
    text: &'t str,
    syntax: Option<Syntax>,
    unclosed: Vec<usize>,
    /// Where the captures are whose names occur twice.
    repeated: Vec<usize>,
}

/// Where `text` has captures whose names it uses twice. The name in an end tag does not count.
pub(super) fn repeated_captures(text: &str) -> Vec<usize> {
    let is_own = |hole: &Hole| !hole.name.is_empty() && !text[..hole.at.start].ends_with("</");
    let holes: Vec<Hole> = holes_in(text).filter(is_own).collect();
    let is_repeated = |hole: &&Hole| holes.iter().filter(|it| it.name == hole.name).count() > 1;
    holes.iter().filter(is_repeated).map(|hole| hole.at.start).collect()
}

impl Shape {
    pub(super) fn read(text: &str, syntax: Option<Syntax>) -> Result<Shape, PatternError> {
        let tokens = tokens::read(text, syntax)?;
        let builder =
            Builder { text, syntax, unclosed: tokens.unclosed, repeated: repeated_captures(text) };
        let shape = builder.shape(&mut tokens.list.into_iter().enumerate().peekable(), 0)?;
        match shape.items.iter().all(|(_, item)| matches!(item, ShapeItem::Hole(_))) {
            true => Err(PatternError::at(0, "there is no element, code or text to look for")),
            false => Ok(shape),
        }
    }

    fn push(&mut self, item: ShapeItem) {
        self.items.push((std::mem::take(&mut self.last_space), item));
    }

    fn push_text(&mut self, mut text: &str) {
        while !text.is_empty() {
            let rest = text.trim_ascii_start();
            self.last_space.push_str(&text[..text.len() - rest.len()]);
            let (word, after) =
                rest.split_at(rest.bytes().position(is_space).unwrap_or(rest.len()));
            if !word.is_empty() {
                self.push(ShapeItem::Word(word.into()));
            }
            text = after;
        }
    }
}

impl Builder<'_> {
    /// Takes the tokens of the neighbours at `depth`. The limit on nesting bounds the recursion.
    fn shape(&self, tokens: &mut TokenStream, depth: usize) -> Result<Shape, PatternError> {
        let (text, mut shape) = (self.text, Shape::default());
        while let Some((index, token)) = tokens.next_if(|(_, token)| token.depth == depth) {
            match token.kind {
                MarkupKind::Text { is_raw } => {
                    for part in split(text, token.range) {
                        match part {
                            TextPart::Hole(hole) => shape.push(ShapeItem::Hole(hole)),
                            TextPart::Literal(text) if is_raw => shape.push_text(&text),
                            TextPart::Literal(text) => shape.push_text(&decode_entities(&text)),
                        }
                    }
                }
                MarkupKind::Code => shape.push(ShapeItem::Code(Glob::of_code(text, token.range)?)),
                MarkupKind::Comment(inside) => {
                    let trimmed = crate::syntax::range_within(text, text[inside].trim_ascii());
                    shape.push(ShapeItem::Comment(Glob::of_text(text, trimmed)?));
                }
                MarkupKind::Declaration => {
                    return Err(PatternError::at(
                        token.range.start,
                        "a declaration cannot be matched",
                    ));
                }
                MarkupKind::EndTag => {}
                MarkupKind::StartTag { name, attributes, is_whole_element } => {
                    let content = self.shape(tokens, depth + 1)?;
                    let next = tokens.peek().map(|(_, next)| next);
                    let is_closed = is_whole_element
                        || next.is_some_and(|it| {
                            it.depth == depth && matches!(it.kind, MarkupKind::EndTag)
                        });
                    if self.unclosed.contains(&index) && !content.items.is_empty() {
                        let reason = format!("<{}> has no end tag", &text[name]);
                        return Err(PatternError::at(token.range.start, reason));
                    }
                    let own = token.range.start..next.map_or(text.len(), |it| it.range.start);
                    let mut element = ElementShape {
                        name: Glob::in_tag(text, name, self.syntax, false)?,
                        attributes: Vec::new(),
                        rest: None,
                        content: (is_closed || !content.items.is_empty()).then_some(content),
                        is_linked: self.repeated.iter().any(|at| own.contains(at)),
                    };
                    attributes.iter().try_for_each(|it| self.add_attribute(&mut element, it))?;
                    // Those with a known name choose first, so that `$NAME="a"` does not take theirs.
                    element.attributes.sort_by_key(|it| it.name.as_literal().is_none());
                    shape.push(ShapeItem::Element(element.into()));
                }
            }
        }
        Ok(shape)
    }

    fn add_attribute(
        &self,
        element: &mut ElementShape,
        raw: &RawAttribute,
    ) -> Result<(), PatternError> {
        let name = Glob::in_tag(self.text, raw.name.clone(), self.syntax, false)?;
        if let Some(hole) = many(&name) {
            return match (&raw.value, &element.rest) {
                (None, None) => {
                    element.rest = Some(hole.clone());
                    Ok(())
                }
                (Some(_), _) => Err(PatternError::at(hole.at.start, "`$...` takes no value")),
                (_, Some(_)) => Err(second_rest(hole)),
            };
        }
        let spelled = &self.text[raw.name.clone()];
        let is_same = |other: &AttributeShape| {
            other.name.as_literal().is_some_and(|other| other.eq_ignore_ascii_case(spelled))
        };
        if self.syntax.is_none() && element.attributes.iter().any(is_same) {
            return Err(PatternError::at(raw.name.start, format!("`{spelled}` is given twice")));
        }
        let value = match raw.value.clone() {
            None => ValueShape::Any,
            Some(value) => self.value(spelled, value)?,
        };
        element.attributes.push(AttributeShape { name, value });
        Ok(())
    }

    fn value(&self, name: &str, range: Range<usize>) -> Result<ValueShape, PatternError> {
        let glob =
            |range| Glob::in_tag(self.text, range, self.syntax, holds_program(name, self.syntax));
        let (whole, mut words, mut rest) = (glob(range.clone())?, Vec::new(), None);
        for word in words_in(&self.text[range.clone()], self.syntax) {
            let word = glob(range.start + word.start..range.start + word.end)?;
            match many(&word) {
                Some(hole) if rest.is_some() => return Err(second_rest(hole)),
                Some(hole) => rest = Some(hole.clone()),
                None => words.push(word),
            }
        }
        // `class="$ALL"` is the whole value, and not any one class.
        let is_list = name.eq_ignore_ascii_case("class") && whole.as_hole().is_none();
        if holds_program(name, self.syntax) || (!is_list && rest.is_none()) {
            return Ok(ValueShape::Whole(whole));
        }
        words.sort_by_key(|word| (word.as_literal().is_none(), word.as_hole().is_some()));
        Ok(ValueShape::Words(words, rest))
    }
}

/// The ranges of the words of a list. A piece of code is never split.
pub(super) fn words_in(list: &str, syntax: Option<Syntax>) -> Vec<Range<usize>> {
    let (mut finder, mut words, mut at) = (finder(list, syntax), Vec::new(), 0);
    while let Some(start) = list[at..].bytes().position(|byte| !is_space(byte)).map(|len| at + len)
    {
        at = match syntax {
            Some(syntax) => finder.end_of_word(start, is_space, |code| syntax.is_block_tag(code)).0,
            None => finder.skip_to(start, Context::Tag, is_space),
        };
        words.push(start..at);
    }
    words
}

fn many(glob: &Glob) -> Option<&Hole> {
    glob.as_hole().map(|(hole, _)| hole).filter(|hole| hole.is_many)
}

fn second_rest(hole: &Hole) -> PatternError {
    PatternError::at(hole.at.start, "a second `$...` has nothing left to capture")
}
