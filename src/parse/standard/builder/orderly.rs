//! The short way through orderly markup: a start tag that closes nothing, an end tag for the element
//! that was opened last, text and comments.
//!
//! For those the rules only add a node. So the elements that are opened here wait in a plain list, and
//! most are closed without ever being on the [stack](super::stack). At the first other token the list is
//! put on the stack, and the rules go on from there. A traced parse takes no short way, so a test
//! compares the two.

use super::class::Class;
use super::formatting::ARK;
use super::modes::HEADINGS;
use super::{Mode, TreeBuilder};
use crate::parse::drafts::{Content, DraftId};
use crate::parse::standard::tokenizer::{Lexeme, State, TagLexeme, Text, Token};
use crate::provenance::{Flags, ParserState};
use crate::syntax::Tag;
use crate::tree::Space;

/// What is open around a place, as far as some start tag would have to close it or be ignored.
#[derive(Clone, Copy, Default)]
struct Around(u8);

/// A `p` in button scope.
const PARAGRAPH: u8 = 1;
/// An `li` that another would close.
const ITEM: u8 = 1 << 1;
/// An `a` in the list of formatting elements.
const LINK: u8 = 1 << 2;
/// A heading, as the current node.
const HEADING: u8 = 1 << 3;
/// One of the formatting elements, which are counted in two bits. The count then carries into `CROWDED`,
/// when one more could be a fourth of its name.
const FORMATTING: u8 = 1 << 4;
const CROWDED: u8 = 1 << 6;
/// It is always there, and stops the tags that need the rules.
const ANYTHING: u8 = 1 << 7;

/// What a start tag does.
#[derive(Clone, Copy)]
struct Rule {
    /// With any of these around it, it needs the rules.
    stopped_by: u8,
    /// What is around its content is what is around it and is `kept`, and `added` to that.
    kept: u8,
    added: u8,
    is_void: bool,
}

const fn rule(tag: Tag) -> Rule {
    use Tag::*;
    let (stopped_by, added) = match tag {
        Address | Article | Aside | Blockquote | Center | Details | Dialog | Dir | Div | Dl
        | Fieldset | Figcaption | Figure | Footer | Header | Hgroup | Main | Menu | Nav | Ol
        | Search | Section | Summary | Ul => (PARAGRAPH, 0),
        P => (PARAGRAPH, PARAGRAPH),
        H1 | H2 | H3 | H4 | H5 | H6 => (PARAGRAPH | HEADING, HEADING),
        Li => (PARAGRAPH | ITEM, ITEM),
        A => (LINK | CROWDED, LINK + FORMATTING),
        B | Big | Code | Em | Font | I | S | Small | Strike | Strong | Tt | U => {
            (CROWDED, FORMATTING)
        }
        Abbr | Audio | Bdi | Cite | Del | Ins | Kbd | Label | Mark | Picture | Q | Samp | Span
        | Sub | Sup | Time | Var | Video => (0, 0),
        Area | Br | Img | Link | Meta | Source | Track | Wbr => {
            return Rule { stopped_by: 0, kept: 0, added: 0, is_void: true };
        }
        _ => (ANYTHING, 0),
    };
    let ends_item = Class::of(tag, Space::Html).is(Class::LIST_BARRIER);
    Rule { stopped_by, kept: !(HEADING | if ends_item { ITEM } else { 0 }), added, is_void: false }
}

static RULES: [Rule; 256] = {
    let (mut rules, mut at) = ([rule(Tag::Other); 256], 0);
    while at < Tag::COUNT {
        rules[at] = rule(Tag::ALL[at]);
        at += 1;
    }
    rules
};

/// An open element that is not on the stack.
#[derive(Clone, Copy)]
pub(super) struct Unstacked {
    node: DraftId,
    tag: Tag,
    around: Around,
}

impl TreeBuilder<'_> {
    /// Reads up to the next lexeme that needs the rules, and handles those before it. False if there is
    /// none. `open` is empty before and after.
    #[inline(always)]
    pub(super) fn read_orderly(&mut self, lexeme: &mut Lexeme, open: &mut Vec<Unstacked>) -> bool {
        let (stacked, mut around) = (self.stack.current().holder, self.around());
        let state = around.filter(|_| self.capture_spans).and_then(|_| self.state_between_tokens());
        let mut parent = stacked;
        self.errors_taken = 0;
        let has_more = loop {
            if self.stopped || self.meter.has_failed() {
                break false;
            }
            let read = match self.tokenizer.read_plain(&mut self.meter) {
                Some(read) => read,
                None if !self.read_lexeme(lexeme) => break false,
                None if around.is_none() || !self.tokenizer.errors.is_empty() => break true,
                None => match TagLexeme::of(lexeme) {
                    Some(read) => read,
                    None if self.add_orderly_comment(lexeme, parent, open.len(), state) => continue,
                    None => break true,
                },
            };
            let (TagLexeme { text, tag, is_end, span }, rule) =
                (read, RULES[read.tag.tag as usize]);
            let is_orderly = |outside: &Around| match is_end {
                true => open.last().is_some_and(|own| own.tag == tag.tag),
                false => outside.0 & rule.stopped_by == 0 && (rule.is_void || !tag.self_closing),
            };
            let Some(outside) = around.filter(is_orderly) else {
                read.write(lexeme);
                break true;
            };
            self.add_orderly_text(text, parent, open.len());
            if is_end {
                let draft = &mut self.arena[parent];
                (draft.end_tag, draft.span.end) = (span.start, span.end);
                draft.flags |= Flags::checkpoint_at_end(state);
                parent = draft.parent.unwrap_or(stacked);
                around = open.pop().map(|own| own.around);
                continue;
            }
            self.count_orderly_node(open.len());
            let flags = match rule.is_void {
                true => Flags::checkpoint_at_end(state),
                false => Flags::checkpoint_after_start_tag(span.len(), state),
            };
            let node = self.arena.append_element(parent, &tag, span, flags);
            if !rule.is_void {
                open.push(Unstacked { node, tag: tag.tag, around: outside });
                (parent, around) = (node, Some(Around((outside.0 & rule.kept) + rule.added)));
            }
        };
        open.drain(..).for_each(|own| self.stack_up(own));
        has_more
    }

    /// `None` unless the parser is in a state that orderly markup leaves as it is.
    #[inline(always)]
    fn around(&self) -> Option<Around> {
        let (current, list) = (self.stack.current(), &self.formatting);
        let is_steady = matches!(self.mode, Mode::InBody | Mode::InCell)
            && self.tokenizer.state == State::Data
            && !(self.frameset_ok || self.skip_newline || self.tracer.is_some())
            && !self.adjusted_class().is(Class::FOREIGN)
            && list.last().is_none_or(|last| self.arena[list[last].node].open != 0);
        // The next text would join a last one.
        let ends_in_text = || {
            let last = self.arena[current.holder].last_child;
            last.is_some_and(|it| {
                matches!(self.arena[it].content, Content::Text(_) | Content::JoinedText(_))
            })
        };
        (is_steady && !ends_in_text()).then_some(())?;
        let has_item =
            self.stack.has(Tag::Li) && self.stack.rank(Tag::Li) >= current.nearest.list_barrier;
        let bit = |is_set: bool, bit: u8| u8::from(is_set) * bit;
        let room = (ARK as u8).saturating_sub(list.len.min(ARK as u32) as u8);
        Some(Around(
            ANYTHING
                | bit(self.stack.in_button_scope(Tag::P), PARAGRAPH)
                | bit(has_item, ITEM)
                | bit(list.last_with(Tag::A).is_some(), LINK)
                | bit(HEADINGS.contains(&current.tag), HEADING)
                | (CROWDED - room * FORMATTING),
        ))
    }

    /// Counts a node in the last of `unstacked` elements.
    #[inline(always)]
    fn count_orderly_node(&mut self, unstacked: usize) {
        self.meter.count_node();
        self.meter.reach_depth(self.stack.depth + unstacked as u32 + 1);
    }

    #[inline(always)]
    fn add_orderly_text(&mut self, text: Text, parent: DraftId, unstacked: usize) {
        if !text.is_empty() {
            self.count_orderly_node(unstacked);
            self.arena.append_text(parent, text.value, text.span);
        }
    }

    /// False if `lexeme` does not end in a comment.
    #[inline(never)]
    fn add_orderly_comment(
        &mut self,
        lexeme: &Lexeme,
        parent: DraftId,
        unstacked: usize,
        state: Option<ParserState>,
    ) -> bool {
        let Token::Comment(text) = lexeme.token else { return false };
        self.add_orderly_text(lexeme.text, parent, unstacked);
        self.count_orderly_node(unstacked);
        // At the end of the input it may have been cut short.
        let state = state.filter(|_| self.tokenizer.offset() < self.tokenizer.strings.source.len());
        let flags = Flags::checkpoint_at_end(state);
        self.arena.append_leaf(parent, Content::Comment(text), lexeme.span, flags);
        true
    }

    fn stack_up(&mut self, Unstacked { node, tag, .. }: Unstacked) {
        self.open_html(node, tag, self.stack.depth + 1);
        if Class::of(tag, Space::Html).is(Class::FORMATTING) {
            self.list(node, tag, self.arena[node].span);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::parse::standard::{ParseOptions, TraceMode, read};
    use crate::syntax::Tag;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_short_way_does_what_the_rules_do(parts in prop::collection::vec((0..16, any::<usize>()), 0..40)) {
            const COMMON: [&str; 12] = ["p", "li", "a", "b", "b", "h1", "h2", "div", "ul", "span", "td", "table"];
            let (mut source, mut open) = (String::from("<body>"), Vec::new());
            for (kind, n) in parts {
                let name = if kind % 2 == 0 { COMMON[n % COMMON.len()] } else { Tag::ALL[n % (Tag::COUNT - 1)].as_str() };
                source += &match kind {
                    0..7 => format!("<{name}{}>", ["", "", "", " id=\"a\"", " A", "/"][n / 1000 % 6]),
                    7..11 => format!("</{}>", open.pop().unwrap_or(name)),
                    11 | 12 => format!("</{name}>"),
                    _ => ["t", "\n", "&amp;", "<!--c-->", "\0", "&x;"][n % 6].into(),
                };
                open.extend((kind < 7).then_some(name));
            }
            let parse = |options: ParseOptions| {
                let read::Outcome { parsed, metadata, .. } = read::text(&source, None, &options.capture_spans(true)).unwrap();
                let (details, usage) = (parsed.details().unwrap(), metadata.resource_usage);
                let errors = Vec::from_iter(details.errors.as_ref().unwrap().iter());
                format!("{:?}", (parsed.root(), parsed.unspliced_records(), errors, details.spent, usage.max_depth))
            };
            prop_assert_eq!(parse(ParseOptions::default()), parse(ParseOptions::default().trace(TraceMode::Summary)), "{}", source);
        }
    }
}
