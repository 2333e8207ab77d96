//! One file for each template language, and for XML.
//!
//! A file fills in a [`Language`]: how code, comments, raw blocks and escapes are spelled, which tags
//! open and close blocks, what trims white space, and how an attribute is bound. The parser, the
//! edits, merge and the guard on plain HTML ask those through [`Syntax`], and name no language.

mod angular;
mod blade;
mod custom;
mod django;
mod ejs;
mod ember;
mod erb;
mod go;
mod handlebars;
mod jinja;
mod liquid;
mod nunjucks;
mod php;
mod quoting;
mod svelte;
mod twig;
mod vue;
mod xml;

use std::ops::Range;

pub(crate) use svelte::ClassValue;
pub(crate) use vue::{Outline, is_custom_block};

use super::Syntax;
use super::template::{BlockTag, CodeFinder, Context, Form};

/// All that Coppice knows of one language.
pub(crate) struct Language {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// How its files' names end, after a dot.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) markup: Markup,

    /// The code that has an opener and a closer. Where two openers fit, the longer wins.
    pub(crate) forms: &'static [Form<'static>],
    /// The code that has neither, such as Blade's `@if ($a)`.
    pub(crate) directives: Option<Directives>,
    pub(crate) has_code_in: fn(Context) -> bool,
    /// Strings that, with the word after them, can change how any other part of a file is read.
    pub(crate) far_signs: &'static [&'static str],
    /// What follows a piece of code that starts a comment block or a raw block.
    pub(crate) body_after: fn(&str) -> Option<Body>,
    /// What a piece of code, with its delimiters, does to blocks.
    pub(crate) block_tags: fn(&str) -> Vec<BlockTag<'_>>,
    /// The tag that gives a last branch to the block with this opening and this closing tag, if that
    /// is a condition.
    pub(crate) else_tag: fn(&str, &str) -> Option<&'static str>,
    /// The openers that take away the white space before them, and the closers that take that after.
    pub(crate) trims: [&'static [&'static str]; 2],
    /// Whether code may print tags from its own strings, as `<?php echo '</div>' ?>` does.
    pub(crate) prints_tags: bool,
    /// The blocks whose content, to the letter, is the key to its translation.
    pub(crate) message_blocks: &'static [&'static str],

    /// Whether all of the value of the attribute with this name is code.
    pub(crate) is_directive: fn(&str) -> bool,
    /// What the attribute with this name does to others.
    pub(crate) binding: fn(&str) -> Option<Binding>,
    /// The length of the attribute name that a text begins with, if HTML's grammar would cut it short.
    pub(crate) long_name: fn(&str) -> Option<usize>,
    /// What the attribute with this name does to the element that it is on.
    pub(crate) logic: fn(&str) -> Option<Logic>,
    /// The element that prints only its content, and so can carry a condition or a loop by itself.
    pub(crate) group: Option<&'static str>,
    /// Whether an element of this name means something only where it stands, as a slot does.
    pub(crate) is_fixed_element: fn(&str) -> bool,
}

/// By whose rules tags are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    /// The engine prints text for a browser, so HTML's rules hold.
    Printed,
    /// The same, but `<Input>` is a component, while `<input>` and `<INPUT>` are HTML's.
    PrintedWithComponents,
    /// A compiler reads the tags. Case matters, and `/>` closes any element.
    Compiled {
        implies_end_tags: bool,
    },
    Xml,
}

/// How to find code that has no fixed delimiters.
pub(crate) struct Directives {
    /// The bytes that it can begin with.
    pub(crate) marks: &'static [u8],
    /// The end of the piece that starts at an offset, if one does. If it searches past a `>` and past
    /// that end, it must say so with [`CodeFinder::look_to`].
    pub(crate) read: fn(&mut CodeFinder<'_>, usize, Context) -> Option<usize>,
    /// Whether the mark at an offset of plain text must be escaped.
    pub(crate) must_escape: fn(&str, usize, Context) -> bool,
}

/// What lies between a tag and its closing tag. That is given whole, or as the `raw` of `{% endraw %}`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Body {
    /// A comment or data, which is one piece of code with both tags.
    Opaque(&'static str),
    /// Markup in which nothing is code.
    Raw(&'static str),
}

/// What an attribute does to others. A range is of its name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Binding {
    /// Its value is code that gives the attribute in the range, as with `:alt` and `[alt]`.
    Value(Range<usize>),
    /// Its name is all the code, as with `@checked($on)`, or the binding goes both ways, as with
    /// `bind:value`. So it cannot be made to give another attribute.
    Fixed(Range<usize>),
    /// Its value is code that gives more classes, as with `[ngClass]`.
    Classes,
    /// It turns the class in the range on or off, as `class:on` and `[class.on]` do.
    Class(Range<usize>),
    /// It gives a part of `style`, as `style:color` and `[ngStyle]` do.
    Style,
    /// It gives any attributes, as `{...rest}` does.
    Spread(Spread),
}

/// What happens when a spread and the tag both give an attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    LastWins,
    /// But classes add up.
    LastWinsOrJoins,
    /// Both are printed, and a browser takes the first.
    FirstWins,
}

/// What an attribute does to its own element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Logic {
    /// It decides whether or how often the element is there: `v-if`, `*ngFor`.
    Repeats,
    /// It hands the element to its parent: `#header`, `slot`.
    Slot,
    /// It has the content translated: `i18n`.
    Translates,
    /// It serves the content, hides it or listens to it: `let:item`, `v-show`, `(click)`. So may any
    /// directive that a library defines.
    Scope,
    /// It gives the content, in place of what is written: `v-html`.
    Content,
    /// Nothing in the content is code: `v-pre`.
    Raw,
}

impl Language {
    /// HTML with no code, which each language differs from.
    const PLAIN: Language = Language {
        name: "",
        aliases: &[],
        extensions: &[],
        markup: Markup::Printed,
        forms: &[],
        directives: None,
        has_code_in: |_| true,
        far_signs: &[],
        body_after: |_| None,
        block_tags: |_| Vec::new(),
        else_tag: |_, _| None,
        trims: [&[], &[]],
        prints_tags: false,
        message_blocks: &[],
        is_directive: |_| false,
        binding: |_| None,
        long_name: |_| None,
        logic: |_| None,
        group: None,
        is_fixed_element: |_| false,
    };
}

impl Syntax {
    pub(crate) fn language(self) -> &'static Language {
        match self {
            Syntax::Jinja => &jinja::JINJA,
            Syntax::Django => &django::DJANGO,
            Syntax::Twig => &twig::TWIG,
            Syntax::Nunjucks => &nunjucks::NUNJUCKS,
            Syntax::Liquid => &liquid::LIQUID,
            Syntax::Handlebars => &handlebars::HANDLEBARS,
            Syntax::Ember => &ember::EMBER,
            Syntax::Erb => &erb::ERB,
            Syntax::Ejs => &ejs::EJS,
            Syntax::Php => &php::PHP,
            Syntax::Blade => &blade::BLADE,
            Syntax::Go => &go::GO,
            Syntax::Vue => &vue::VUE,
            Syntax::Svelte => &svelte::SVELTE,
            Syntax::Angular => &angular::ANGULAR,
            Syntax::Xml => &xml::XML,
            Syntax::Custom(_) => &custom::CUSTOM,
        }
    }

    /// What `code`, with its delimiters, does to blocks, in order. Blocks that it holds whole are
    /// left out.
    pub(crate) fn block_tags(self, code: &str) -> Vec<BlockTag<'_>> {
        match self {
            Syntax::Custom(delimiters) => custom::block_tags(&delimiters, code),
            _ => (self.language().block_tags)(code),
        }
    }
}

/// What follows `opener` in `code`, without any mark that trims and any white space.
fn inside<'c>(code: &'c str, opener: &str) -> Option<&'c str> {
    Some(code.strip_prefix(opener)?.trim_start_matches(['-', '+', '~']).trim_start())
}

/// The range of `name` from the end of `prefix` on, if it has that prefix and more.
fn after_prefix(name: &str, prefix: &str) -> Option<Range<usize>> {
    (name.starts_with(prefix) && name.len() > prefix.len()).then_some(prefix.len()..name.len())
}
