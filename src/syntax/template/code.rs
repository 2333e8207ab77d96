//! Finding the pieces of template code in a string, each from its opener through its closer.
//!
//! The template parser asks a [`CodeFinder`] at every position where it would otherwise look for
//! markup, which is what makes code opaque. An opener that is never closed is not code, except in
//! PHP. One finder takes time linear in its text, however many openers are left open.

use std::ops::Range;

use ahash::AHashSet;
use memchr::memmem;

use super::literals::{Lexicon, closer_outside_literals};
use super::{Delimiters, Syntax, first_word};
use crate::syntax::languages::Body;
use crate::syntax::scan;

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
pub(crate) enum Ending {
    /// At the first closer.
    First,
    /// The same, but it is no code if a line ends before that.
    FirstInLine,
    /// At the first closer outside the strings, comments and braces of a language.
    Outside(Lexicon),
}

/// An opener, its closer, and how that is found. An escape such as `<%%` has an empty closer.
pub(crate) type Form<'a> = (&'a str, &'a str, Ending);

/// The most forms that a syntax has, which is what fits in [`Delimiters`].
const MOST_FORMS: usize = Delimiters::CAPACITY / 4;

/// How many searches for the end of a directive or a raw block may run off the text. After that
/// none is made, so that time stays linear.
const MOST_MISSES: usize = 16;

impl Syntax {
    /// The forms of code that may stand in `context`.
    fn forms_in(&self, context: Context) -> impl Iterator<Item = Form<'_>> {
        let custom = match self {
            Syntax::Custom(delimiters) => Some(delimiters.pairs()),
            _ => None,
        };
        let custom = custom.into_iter().flatten().map(|(open, close)| (open, close, Ending::First));
        let has_code = (self.language().has_code_in)(context);
        self.language().forms.iter().copied().chain(custom).filter(move |_| has_code)
    }

    /// Whether an opener is at `at` in `text`, or is cut off there, so that it could begin code if it
    /// were written as it is.
    pub(crate) fn may_open_code(&self, text: &str, at: usize, context: Context) -> bool {
        let rest = &text[at..];
        self.forms_in(context).any(|(open, ..)| rest.starts_with(open) || open.starts_with(rest))
            || self.language().directives.as_ref().is_some_and(|directives| {
                directives.marks.contains(&rest.as_bytes()[0])
                    && (directives.must_escape)(text, at, context)
            })
    }

    /// Whether a `>` can be part of an opener, so that reading one may look past the end of a tag.
    pub(crate) fn has_opener_across_tags(self) -> bool {
        self.forms_in(Context::Text).any(|(open, ..)| open.contains('>'))
    }

    /// Whether every search for the end of some code passes over ` name="value"` with no effect, if that
    /// value has no quote, brace or backslash. It is not so where the code has comments.
    pub(crate) fn passes_over_plain_attributes(self) -> bool {
        let has_comments =
            |it: Form<'_>| matches!(it.2, Ending::Outside(own) if own != Lexicon::Expression);
        self.language().directives.is_none() && !self.forms_in(Context::Text).any(has_comments)
    }

    /// Whether `code` takes away the white space before it, and that after it.
    pub(crate) fn trims(self, code: &str) -> [bool; 2] {
        let [openers, closers] = self.language().trims;
        [openers.iter().any(|it| code.starts_with(it)), closers.iter().any(|it| code.ends_with(it))]
    }

    /// Whether the code in an attribute's `value` looks as if it printed double quotes unescaped, as
    /// JSON does. If its author put it in single quotes, it must stay in them.
    pub(crate) fn may_print_quotes(self, value: &str) -> bool {
        const SIGNS: &[&str] = &["json", "safe", "raw", "dump", "<?", "{!!", "<%-", "<%==", "{{{"];
        let mut code = self.code_in(value, Context::Tag).map(|it| value[it].to_ascii_lowercase());
        !self.is_case_sensitive() && code.any(|code| SIGNS.iter().any(|sign| code.contains(sign)))
    }

    /// The ranges of the code in `text`, which stands in `context`.
    pub(crate) fn code_in(
        self,
        text: &str,
        context: Context,
    ) -> impl Iterator<Item = Range<usize>> {
        let (mut finder, mut at) = (CodeFinder::new(self, text), 0);
        std::iter::from_fn(move || match finder.next_among(at, context, [None; 2]) {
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
    /// The same bytes for a vector search, unless there are too many or a plain name may hold one.
    marks: Option<[u8; 3]>,
    /// One bit for each ASCII byte that can follow one of those in code.
    second_bytes: u128,
    /// How far the answers so far depended on the text. A look that stops at the first `>` is not
    /// counted, since [checkpoints](crate::parse::reparse) lie just after one.
    pub(crate) horizon: usize,
    /// For each form, an offset before which its opener is known to have no closer.
    unclosed_until: [usize; MOST_FORMS],
    /// Reading strings went wrong as far as here, so code before it ends at its first closer.
    /// Django and Liquid allow a lone quote, and trying again for each opener would be quadratic.
    first_closer_until: usize,
    misses: usize,
    /// The content of the last raw block, where nothing is code.
    pub(crate) raw: Range<usize>,
    /// For [`CodeFinder::has_word_after`].
    closed_names: Option<AHashSet<&'t str>>,
}

impl<'t> CodeFinder<'t> {
    pub(crate) fn new(syntax: Syntax, text: &'t str) -> CodeFinder<'t> {
        let (mut first_bytes, mut second_bytes) = (0u128, 0u128);
        let mut note = |open: &str| {
            let second = open.as_bytes().get(1).filter(|byte| byte.is_ascii());
            first_bytes |= 1 << open.as_bytes()[0];
            second_bytes |= second.map_or(u128::MAX, |byte| 1 << byte);
        };
        match &syntax {
            Syntax::Custom(delimiters) => delimiters.pairs().for_each(|(open, _)| note(open)),
            _ => syntax.language().forms.iter().for_each(|(open, ..)| note(open)),
        }
        for mark in syntax.language().directives.iter().flat_map(|it| it.marks) {
            (first_bytes, second_bytes) = (first_bytes | 1 << mark, u128::MAX);
        }
        CodeFinder {
            syntax,
            text,
            first_bytes,
            marks: few_marks(first_bytes),
            second_bytes,
            horizon: 0,
            unclosed_until: [0; MOST_FORMS],
            first_closer_until: 0,
            misses: 0,
            raw: 0..0,
            closed_names: None,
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

    /// [`CodeFinder::next`] for a long run, which ends at one of the `stops`.
    #[inline(always)]
    pub(crate) fn next_among(
        &mut self,
        mut at: usize,
        context: Context,
        stops: [Option<u8>; 2],
    ) -> Found {
        let Some([a, b, c]) = self.marks else {
            return self.next(at, context, |byte| stops.contains(&Some(byte)));
        };
        let (bytes, [d, e]) = (self.text.as_bytes(), stops.map(|stop| stop.unwrap_or(a)));
        loop {
            at = scan::find(bytes, at, [a, b, c, d, e]);
            if let Some(end) = self.end_of_code(at, context) {
                return Found::Code(at..end);
            } else if bytes.get(at).is_none_or(|&byte| stops.contains(&Some(byte))) {
                return Found::Stop(at);
            }
            at += 1;
        }
    }

    /// A place from `at` on before which there is no opener and no `</`. In a script most braces open no
    /// code, and the byte after each shows that.
    #[inline]
    pub(crate) fn next_opener_or_end_tag(&self, at: usize) -> usize {
        let Some((marks, seconds)) = self.marks.zip(few_bytes::<4>(self.second_bytes)) else {
            return at;
        };
        scan::find_sequence(self.text.as_bytes(), at, |[first, second, _]| {
            (scan::among(first, marks) & scan::among(second, seconds))
                | (scan::among(first, *b"<") & scan::among(second, *b"/"))
        })
    }

    /// Three bytes of which every piece of code begins with one. None of them is in a
    /// [plain name](scan::skip_plain).
    #[inline]
    pub(crate) fn marks(&self) -> Option<[u8; 3]> {
        self.marks
    }

    /// Notes that an answer depends on the text up to `end`.
    pub(crate) fn look_to(&mut self, end: usize) {
        self.horizon = self.horizon.max(end);
    }

    /// Whether an answer depended on all of the text, that before its offset included.
    pub(crate) fn has_read_everything(&self) -> bool {
        self.closed_names.is_some()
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

    /// [`CodeFinder::skip_to`] one `byte`, which may be far off.
    pub(crate) fn skip_to_byte(&mut self, mut from: usize, context: Context, byte: u8) -> usize {
        loop {
            match self.next_among(from, context, [Some(byte), None]) {
                Found::Code(code) => from = code.end,
                Found::Stop(at) => return at,
            }
        }
    }

    /// Whether the answers about offsets before `end` could be others if the text went on.
    pub(crate) fn needs_more_text(&self, end: usize) -> bool {
        self.unclosed_until != [0; MOST_FORMS]
            || self.misses > 0
            || self.first_closer_until == self.text.len()
            || end + Delimiters::CAPACITY > self.text.len()
    }

    /// The end of the code that starts at `at`, if any does.
    #[inline]
    pub(crate) fn end_of_code(&mut self, at: usize, context: Context) -> Option<usize> {
        let (bytes, has) =
            (self.text.as_bytes(), |set: u128, byte: u8| set >> (byte & 127) & 1 == 1);
        let first = *bytes.get(at)?;
        let may_open = first.is_ascii()
            && has(self.first_bytes, first)
            && bytes.get(at + 1).is_none_or(|&second| has(self.second_bytes, second));
        let end = may_open.then(|| self.read(at, context))??;
        self.look_to(end);
        Some(end)
    }

    #[inline(never)]
    fn read(&mut self, at: usize, context: Context) -> Option<usize> {
        if self.raw.contains(&at) {
            // A tag must read the same by itself, where nothing tells of the block around it.
            let end = (context == Context::Tag).then(|| self.read_form(at, context))??;
            return (end <= self.raw.end).then_some(end);
        }
        let language = self.syntax.language();
        let end = self.read_form(at, context).or_else(|| {
            let directives = language.directives.as_ref()?;
            let is_marked = directives.marks.contains(&self.text.as_bytes()[at]);
            is_marked.then(|| (directives.read)(self, at, context))?
        })?;
        match (language.body_after)(&self.text[at..end]) {
            Some(Body::Opaque(name)) => Some(self.closing_tag(end, name).map_or(end, |it| it.end)),
            Some(Body::Raw(name)) => {
                self.raw = end..self.closing_tag(end, name).map_or(end, |tag| tag.start);
                Some(end)
            }
            None => Some(end),
        }
    }

    fn read_form(&mut self, at: usize, context: Context) -> Option<usize> {
        let (syntax, text) = (self.syntax, self.text);
        let fitting = syntax.forms_in(context).enumerate().filter(|(index, (open, ..))| {
            self.unclosed_until[*index] <= at && text[at..].starts_with(open)
        });
        let (index, form) = fitting.max_by_key(|(_, (open, ..))| open.len())?;
        let found = self.find_closer(at, form);
        self.look_to(found.unwrap_or_else(|until| until + 1));
        found.map(Some).unwrap_or_else(|until| {
            self.unclosed_until[index] = until;
            self.read_form(at, context)
        })
    }

    /// The error is an offset before which no opener of this form has a closer.
    fn find_closer(&mut self, at: usize, (open, close, ending): Form<'_>) -> Result<usize, usize> {
        let (bytes, inside) = (self.text.as_bytes(), at + open.len());
        if let Ending::Outside(lexicon) = ending
            && at >= self.first_closer_until
        {
            match closer_outside_literals(bytes, inside, (open, close), lexicon) {
                Ok(end) => return Ok(end),
                // A PHP file may end in code.
                Err(_) if lexicon == Lexicon::Php => return Ok(bytes.len()),
                Err(reached) => {
                    self.first_closer_until = reached;
                    self.look_to(reached + 1);
                }
            }
        }
        let len = memmem::find(&bytes[inside..], close.as_bytes()).ok_or(bytes.len())?;
        let is_one_line = matches!(ending, Ending::FirstInLine);
        match is_one_line.then(|| memchr::memrchr(b'\n', &bytes[inside..inside + len])).flatten() {
            Some(newline) => Err(inside + newline),
            None => Ok(inside + len + close.len()),
        }
    }

    /// Makes a `search` that may run off the text, unless too many have.
    fn attempt(
        &mut self,
        search: impl FnOnce(&'t str) -> Option<Range<usize>>,
    ) -> Option<Range<usize>> {
        let found = (self.misses < MOST_MISSES).then(|| search(self.text))?;
        self.misses += usize::from(found.is_none());
        self.look_to(found.as_ref().map_or(self.text.len(), |found| found.end));
        found
    }

    /// The first tag from `from` on that closes a [`Body`] with this `name`.
    fn closing_tag(&mut self, from: usize, name: &str) -> Option<Range<usize>> {
        self.attempt(|text| {
            if first_word(name).is_empty() {
                return text[from..].find(name).map(|at| from + at..from + at + name.len());
            }
            let start = text[from..].match_indices("{%").map(|(at, _)| from + at).find(|&at| {
                let inside = text[at + 2..].trim_start_matches(['-', '+', '~']).trim_start();
                first_word(inside).strip_prefix("end") == Some(name)
            })?;
            Some(start..start + text[start..].find("%}")? + "%}".len())
        })
    }

    /// The offset after the first `closer` from `at` on that is outside strings and parentheses.
    pub(crate) fn end_outside_literals(
        &mut self,
        mut at: usize,
        closer: u8,
        lexicon: Lexicon,
    ) -> Option<usize> {
        let found = self.attempt(|text| {
            let (bytes, mut depth) = (text.as_bytes(), 0usize);
            loop {
                match *bytes.get(at)? {
                    byte if byte == closer && depth == 0 => return Some(at..at + 1),
                    b'(' => depth += 1,
                    b')' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                at = lexicon.skip_literal(bytes, at).unwrap_or(at + 1);
            }
        });
        Some(found?.end)
    }

    /// Whether `word` follows `prefix` anywhere in the text. Every call must have the same prefix.
    pub(crate) fn has_word_after(&mut self, prefix: &str, word: &str) -> bool {
        let text = self.text;
        let all = || text.split(prefix).skip(1).map(first_word).collect();
        self.closed_names.get_or_insert_with(all).contains(word)
    }
}

/// The bytes in `set`, if there are no more than three and no plain name holds one.
fn few_marks(set: u128) -> Option<[u8; 3]> {
    few_bytes(set).filter(|_| set & (1 << b':' | 1 << b'-') == 0)
}

/// The bytes in `set`, repeated to make `N`, if there are no more.
fn few_bytes<const N: usize>(set: u128) -> Option<[u8; N]> {
    // With no code at all, any byte will do.
    let mut rest = if set == 0 { 1 } else { set };
    let first = rest.trailing_zeros() as u8;
    let bytes = [(); N].map(|()| {
        let byte = if rest == 0 { first } else { rest.trailing_zeros() as u8 };
        rest &= rest.wrapping_sub(1);
        byte
    });
    (rest == 0).then_some(bytes)
}
