//! Attribute values in a template: which are held as they are spelled, and what their words are.
//!
//! A value with no code is decoded when it is read and escaped when it is written, as in HTML. A
//! value with code is neither, so the code and all around it keep their spelling. The parser and the
//! writer both ask [`Syntax::is_verbatim_value`], so a node needs no mark to tell the two apart.

use std::borrow::Cow;
use std::ops::Range;

use super::{CodeFinder, Context, Found, Syntax};
use crate::syntax::{decode_entities, entities, is_space};

/// How many layers of references are searched for code. A value with more is held as spelled.
const MOST_LAYERS: usize = 4;

impl Syntax {
    /// Whether this value of the attribute `name` is held and written just as it is spelled.
    ///
    /// That is so if it has code, and also if decoding would give it some: were `&lt;?php ?&gt;`
    /// decoded, it would be written back as live code. In XML, a file's own entities count as code.
    pub(crate) fn is_verbatim_value(self, name: &str, value: &str) -> bool {
        if self.is_directive(name) {
            return true;
        }
        let mut value = Cow::Borrowed(value);
        for _ in 0..MOST_LAYERS {
            let has_entity =
                || value.match_indices('&').any(|(at, _)| own_entity(&value[at..]).is_some());
            if self.code_in(&value, Context::Tag).next().is_some()
                || (self == Syntax::Xml && has_entity())
            {
                return true;
            }
            let decoded = decode_entities(&value);
            if decoded == value {
                return false;
            }
            value = Cow::Owned(decoded.into_owned());
        }
        true
    }

    /// Whether all of the value of an attribute called `name` is code, as with Vue's `:href`.
    pub(crate) fn is_directive(self, name: &str) -> bool {
        (self.language().is_directive)(name)
    }

    /// The ranges of the words of a list such as `class`. Code is never split. A block's tags stand
    /// between words and are left out, and other code is part of its word:
    /// `a{% if x %} b{% endif %} c-{{ d }}` has `a`, `b` and `c-{{ d }}`.
    pub(crate) fn words(self, list: &str) -> impl Iterator<Item = Range<usize>> {
        let (mut finder, mut at) = (CodeFinder::new(self, list), 0);
        std::iter::from_fn(move || {
            loop {
                let start = at + list.as_bytes()[at..].iter().position(|&byte| !is_space(byte))?;
                let is_block_tag;
                (at, is_block_tag) =
                    finder.end_of_word(start, is_space, |code| self.is_block_tag(code));
                if !is_block_tag {
                    return Some(start..at);
                }
            }
        })
    }
}

/// The length of the reference that `text` begins with, if only an XML file's own DTD can define it.
pub(crate) fn own_entity(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('&')?;
    let len = rest.find(|c: char| !c.is_alphanumeric() && !"_-.:".contains(c))?;
    let is_unknown =
        len > 0 && rest[len..].starts_with(';') && entities::lookup(&rest[..=len]).is_none();
    is_unknown.then_some("&;".len() + len)
}

impl CodeFinder<'_> {
    /// The end of the word that starts at `start` inside a tag, and whether that word is just one
    /// piece of code that `separates`.
    ///
    /// Such code is a word of its own unless a hyphen or the like joins it to a neighbour, as in
    /// `btn-{% if a %}on{% endif %}`. The word then runs to the next byte that `stops`.
    pub(crate) fn end_of_word(
        &mut self,
        start: usize,
        stops: impl Fn(u8) -> bool,
        separates: impl Fn(&str) -> bool,
    ) -> (usize, bool) {
        let (text, mut at) = (self.text, start);
        loop {
            let code = match self.next(at, Context::Tag, &stops) {
                Found::Code(code) => code,
                Found::Stop(end) => return (end, false),
            };
            if !separates(&text[code.clone()]) {
                at = code.end;
            } else if text[start..code.start].ends_with(['-', '_', ':'])
                || text[code.end..].starts_with(['-', '_', '='])
            {
                return (self.skip_to(code.end, Context::Tag, &stops), false);
            } else {
                return if code.start == start { (code.end, true) } else { (code.start, false) };
            }
        }
    }
}
