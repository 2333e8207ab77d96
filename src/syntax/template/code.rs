//! Finding the pieces of template code in a string, each from its opener through its closer.
//!
//! The template parser asks a [`CodeFinder`] at every position where it would otherwise look for
//! markup, which is what makes code opaque. An opener that is never closed is not code, except in
//! PHP. One finder takes time linear in its text, however many openers are left open.

use std::ops::Range;

use memchr::memmem;

use super::literals::{Language, is_word_byte};
use super::{Delimiters, Syntax};

/// The kinds of place that differ in whether they can hold code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    Text,
    /// Inside a tag, its attributes' values included.
    Tag,
    /// In a comment, a script or a style.
    Raw,
}

/// How the end of some code is found.
#[derive(Clone, Copy)]
enum Ending {
    /// At the first closer.
    First,
    /// At the first closer outside the strings, comments and braces of a language.
    Outside(Language),
}

/// An opener, its closer, and how that is found.
type Form<'a> = (&'a str, &'a str, Ending);

const EXPRESSION: Ending = Ending::Outside(Language::Expression);

impl Syntax {
    /// The forms of code, longer openers before those that they begin with.
    fn forms(self) -> &'static [Form<'static>] {
        match self {
            Syntax::Jinja => {
                &[("{{", "}}", EXPRESSION), ("{%", "%}", EXPRESSION), ("{#", "#}", Ending::First)]
            }
            Syntax::Handlebars => &[
                ("{{!--", "--}}", Ending::First),
                ("{{~!--", "--~}}", Ending::First),
                ("{{~!", "}}", Ending::First),
                ("{{!", "}}", Ending::First),
                ("{{{{", "}}}}", Ending::First),
                ("{{", "}}", EXPRESSION),
            ],
            Syntax::Erb => &[("<%", "%>", Ending::First)],
            Syntax::Php => &[("<?", "?>", Ending::Outside(Language::Php))],
            Syntax::Go => &[("{{", "}}", Ending::Outside(Language::Go))],
            Syntax::Vue => &[("{{", "}}", Ending::First)],
            Syntax::Svelte => &[("{", "}", Ending::Outside(Language::JavaScript))],
            Syntax::Xml | Syntax::Custom(_) => &[],
        }
    }

    /// The forms of code that may stand in `context`.
    fn forms_in(&self, context: Context) -> impl Iterator<Item = Form<'_>> {
        let custom = match self {
            Syntax::Custom(delimiters) => Some(delimiters.pairs()),
            _ => None,
        };
        let custom = custom.into_iter().flatten().map(|(open, close)| (open, close, Ending::First));
        let has_code = match self {
            Syntax::Vue => context == Context::Text,
            Syntax::Svelte => context != Context::Raw,
            _ => true,
        };
        self.forms().iter().copied().chain(custom).filter(move |_| has_code)
    }

    /// Whether `text` begins with an opener, or is cut off within one, so that it could begin code
    /// if it were written as it is.
    pub(crate) fn may_open_code(&self, text: &str, context: Context) -> bool {
        self.forms_in(context).any(|(open, ..)| text.starts_with(open) || open.starts_with(text))
    }

    /// The ranges of the code in `text`, which stands in `context`.
    pub(crate) fn code_in(
        self,
        text: &str,
        context: Context,
    ) -> impl Iterator<Item = Range<usize>> {
        let (mut finder, mut at) = (CodeFinder::new(self, text), 0);
        std::iter::from_fn(move || match finder.next(at, context, |_| false) {
            Found::Code(range) => {
                at = range.end;
                Some(range)
            }
            Found::Stop(_) => None,
        })
    }
}

/// What [`CodeFinder::next`] came to first.
pub(crate) enum Found {
    Code(Range<usize>),
    /// A byte that was asked for, or the end of the text.
    Stop(usize),
}

/// Finds the code in one text. Ask about offsets in ascending order.
pub(crate) struct CodeFinder<'t> {
    pub(crate) syntax: Syntax,
    pub(crate) text: &'t str,
    /// One bit for each ASCII byte that begins an opener.
    first_bytes: u128,
    /// One bit for each form whose closer occurs no more.
    unclosed: u32,
    /// Reading strings went wrong as far as here, so code before it ends at its first closer.
    /// Django and Liquid allow a lone quote, and trying again for each opener would be quadratic.
    first_closer_until: usize,
    has_no_endcomment: bool,
}

impl<'t> CodeFinder<'t> {
    pub(crate) fn new(syntax: Syntax, text: &'t str) -> CodeFinder<'t> {
        let bits = syntax.forms_in(Context::Text).map(|(open, ..)| 1 << open.as_bytes()[0]);
        CodeFinder {
            syntax,
            text,
            first_bytes: bits.fold(0, |all, bit: u128| all | bit),
            unclosed: 0,
            first_closer_until: 0,
            has_no_endcomment: false,
        }
    }

    /// The first code from `from` on, unless a byte that `stops` comes before it.
    #[inline]
    pub(crate) fn next(
        &mut self,
        from: usize,
        context: Context,
        stops: impl Fn(u8) -> bool,
    ) -> Found {
        for (at, &byte) in self.text.as_bytes().iter().enumerate().skip(from) {
            if let Some(end) = self.end_of_code(at, context) {
                return Found::Code(at..end);
            } else if stops(byte) {
                return Found::Stop(at);
            }
        }
        Found::Stop(self.text.len())
    }

    /// The first byte outside code that `stops`, from `from` on, or else the length.
    pub(crate) fn skip_to(
        &mut self,
        mut from: usize,
        context: Context,
        stops: impl Fn(u8) -> bool,
    ) -> usize {
        loop {
            match self.next(from, context, &stops) {
                Found::Code(code) => from = code.end,
                Found::Stop(at) => return at,
            }
        }
    }

    /// Whether the answers about offsets before `end` could be others if the text went on.
    pub(crate) fn needs_more_text(&self, end: usize) -> bool {
        self.unclosed != 0
            || self.has_no_endcomment
            || self.first_closer_until == self.text.len()
            || end + Delimiters::CAPACITY > self.text.len()
    }

    /// The end of the code that starts at `at`, if any does.
    #[inline]
    pub(crate) fn end_of_code(&mut self, at: usize, context: Context) -> Option<usize> {
        let byte = *self.text.as_bytes().get(at)?;
        (byte.is_ascii() && self.first_bytes >> byte & 1 == 1).then(|| self.read(at, context))?
    }

    #[inline(never)]
    fn read(&mut self, at: usize, context: Context) -> Option<usize> {
        let (syntax, text) = (self.syntax, self.text);
        let fitting = syntax.forms_in(context).enumerate().filter(|(index, (open, ..))| {
            self.unclosed >> index & 1 == 0 && text[at..].starts_with(open)
        });
        let (index, form) = fitting.max_by_key(|(_, (open, ..))| open.len())?;
        let Some(end) = self.find_closer(at, form) else {
            self.unclosed |= 1 << index;
            return self.read(at, context);
        };
        let is_comment = syntax == Syntax::Jinja && is_jinja_tag(&text[at..], "comment");
        Some(if is_comment { self.end_of_comment_block(end) } else { end })
    }

    fn find_closer(&mut self, at: usize, (open, close, ending): Form<'_>) -> Option<usize> {
        let (bytes, inside) = (self.text.as_bytes(), at + open.len());
        if let Ending::Outside(language) = ending
            && at >= self.first_closer_until
        {
            match closer_outside_literals(bytes, inside, (open, close), language) {
                Ok(end) => return Some(end),
                // A PHP file may end in code.
                Err(_) if language == Language::Php => return Some(bytes.len()),
                Err(reached) => self.first_closer_until = reached,
            }
        }
        memmem::find(&bytes[inside..], close.as_bytes()).map(|len| inside + len + close.len())
    }

    /// The end of the `{% endcomment %}` after `from`, since the markup before it is not live.
    fn end_of_comment_block(&mut self, from: usize) -> usize {
        if self.has_no_endcomment {
            return from;
        }
        let mut tags = self.text[from..].match_indices("{%").map(|(at, _)| from + at);
        let last = tags.find(|&at| is_jinja_tag(&self.text[at..], "endcomment"));
        let end = last.and_then(|at| Some(at + self.text[at..].find("%}")? + "%}".len()));
        self.has_no_endcomment = end.is_none();
        end.unwrap_or(from)
    }
}

fn is_jinja_tag(code: &str, keyword: &str) -> bool {
    let inside = code.strip_prefix("{%").map(|rest| rest.trim_start_matches('-').trim_start());
    let after = inside.and_then(|inside| inside.strip_prefix(keyword));
    after.is_some_and(|after| !after.bytes().next().is_some_and(is_word_byte))
}

/// The end of the first closer from `at` on that is outside `language`'s strings and comments. The
/// error is how far the search got before the text ended or another opener showed that it was lost.
fn closer_outside_literals(
    bytes: &[u8],
    mut at: usize,
    (open, close): (&str, &str),
    language: Language,
) -> Result<usize, usize> {
    let nests_braces = close.starts_with('}');
    let is_lost_at_opener = matches!(language, Language::Expression | Language::Go);
    let mut braces = 0usize;
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        if braces == 0 && rest.starts_with(close.as_bytes()) {
            return Ok(at + close.len());
        } else if is_lost_at_opener && rest.starts_with(open.as_bytes()) {
            return Err(at);
        }
        match byte {
            b'{' if nests_braces => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            _ => {}
        }
        at = language.skip_literal(bytes, at).unwrap_or(at + 1);
    }
    Err(bytes.len())
}
