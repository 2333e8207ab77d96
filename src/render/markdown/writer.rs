//! The walk over the tree that decides what each element becomes in Markdown.

use std::cell::OnceCell;

use super::blocks::Blocks;
use super::inline::{Inline, Style};
use super::line::LineKind;
use super::table::{self, Table};
use super::target::Target;
use super::{MarkdownOptions, code, tex};
use crate::render::conventions::code::{self as listing, PREFORMATTED};
use crate::render::conventions::embed::{EMBEDS, Embed};
use crate::render::conventions::footnotes::{self, Footnotes};
use crate::render::conventions::formula::{Formula, Formulas};
use crate::render::conventions::image::real_source;
use crate::render::conventions::numbering::Numbering;
use crate::render::conventions::style::{self, WhiteSpace};
use crate::render::conventions::{base::Base, checkbox_state};
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet};
use crate::tree::{Edge, Node, Space, Traverse};

const BLOCKS: TagSet = BLOCK.union(PREFORMATTED).with(Tag::Legend);

/// Elements whose text stands apart from its neighbours without a line of its own.
const BOXES: TagSet = TagSet::named(&["button", "option", "select", "td", "textarea", "th"]);

pub(super) fn write(root: &Node, options: &MarkdownOptions) -> String {
    let mut writer = MarkdownWriter::new(root, options);
    let mut traverse = Traverse::new(root);
    while let Some(edge) = traverse.next() {
        match edge {
            Edge::Open(node) => match node.as_text() {
                Some(text) => {
                    writer.text(text);
                    traverse.next();
                }
                None => {
                    let ending = writer.open(node, &mut traverse);
                    if matches!(ending, Ending::Skipped) {
                        traverse.skip_children();
                    }
                    let keeps_lines = WhiteSpace::keeps_lines_in(node, writer.keeps_lines());
                    writer.open.push((node, ending, keeps_lines));
                }
            },
            Edge::Close(_) => writer.close(),
        }
    }
    writer.end_paragraph();
    writer.blocks.finish()
}

/// What is left to do when an element closes.
#[derive(Clone, Copy)]
enum Ending {
    Nothing,
    /// Nothing, and the element's children are passed over.
    Skipped,
    Text(&'static str),
    Style(Style),
    Block,
    Paragraph,
    Heading(usize),
    Container,
    Item,
    Note,
    Table,
    RowGroup,
    Cell,
    /// The end of preformatted text in a heading or a cell, and whether it began a code span.
    Lines(bool),
}

struct MarkdownWriter<'a> {
    root: &'a Node,
    options: &'a MarkdownOptions,
    base: Option<Base>,
    formulas: Formulas<'a>,
    /// Searched for when the first element that may be part of one is met.
    footnotes: OnceCell<Footnotes>,
    /// The open elements, outermost first, each with whether a style keeps the lines in it.
    open: Vec<(&'a Node, Ending, bool)>,
    blocks: Blocks,
    inline: Inline<'a>,
    table: Option<Table>,
    /// Whether a heading or a cell is open. Those are one line, so blocks in them become `<br>`.
    one_line: bool,
    /// How many preformatted elements are open in that line.
    open_pres: usize,
    open_notes: usize,
    /// The block that is about to be handed to `blocks`.
    scratch: String,
}

impl<'a> MarkdownWriter<'a> {
    fn new(root: &'a Node, options: &'a MarkdownOptions) -> MarkdownWriter<'a> {
        // Past the limit on a `<base>`, URLs stay as they are written.
        let base = options
            .base
            .as_ref()
            .and_then(|address| Base::of(root, Some(address), options.encoding).ok()?);
        MarkdownWriter {
            root,
            options,
            base,
            formulas: Formulas::new(root),
            footnotes: OnceCell::new(),
            open: Vec::new(),
            blocks: Blocks::default(),
            inline: Inline::default(),
            table: None,
            one_line: false,
            open_pres: 0,
            open_notes: 0,
            scratch: String::new(),
        }
    }

    #[inline]
    fn keeps_lines(&self) -> bool {
        self.open.last().is_some_and(|&(.., keeps_lines)| keeps_lines)
    }

    #[inline]
    fn text(&mut self, text: &str) {
        if self.open_pres == 0 && !self.keeps_lines() {
            return self.words(text);
        }
        for (at, line) in text.split('\n').enumerate() {
            if at > 0 {
                self.line_break();
            }
            self.words(line);
        }
    }

    /// Two in a row end the paragraph.
    fn line_break(&mut self) {
        match self.inline.ends_line() && !self.one_line {
            true => self.end_paragraph(),
            false => self.inline.line_break(),
        }
    }

    #[inline]
    fn words(&mut self, text: &str) {
        if self.options.tex_in_text && !self.inline.is_in(Style::Code) {
            let mut copied = 0;
            for (range, formula) in tex::find_in_text(text) {
                self.inline.text(&text[copied..range.start]);
                self.formula(formula);
                copied = range.end;
            }
            self.inline.text(&text[copied..]);
        } else {
            self.inline.text(text);
        }
    }

    fn formula(&mut self, formula: Formula) {
        let stands_alone = formula.is_display && !self.one_line;
        if stands_alone {
            self.end_paragraph();
        }
        self.inline.formula(formula);
        if stands_alone {
            self.end_paragraph();
        }
    }

    #[inline]
    fn is_left_out(&self, node: &Node) -> bool {
        let is_unshown = style::is_never_shown(node, self.root.dialect());
        // What is asked for by itself is written, as a reader of its source would expect.
        let is_hidden = || match self.options.decoration {
            true => style::is_undisplayed(node),
            false => style::is_hidden(node),
        };
        is_unshown || (!self.options.hidden && is_hidden() && !Node::ptr_eq(node, self.root))
    }

    /// The number of `element`, if it is a footnote or a reference to one.
    #[inline]
    fn footnote(&self, element: &Node) -> Option<usize> {
        let may_take_part = footnotes::may_take_part(element, self.inline.is_raised());
        let search = || Footnotes::of(self.root, |node| self.is_left_out(node));
        let known = || may_take_part.then(|| self.footnotes.get_or_init(search));
        self.footnotes.get().or_else(known)?.number(element)
    }

    fn open(&mut self, node: &'a Node, traverse: &mut Traverse<'a>) -> Ending {
        let tag = node.tag();
        if let Some(formula) = self.formulas.read(node) {
            if self.options.hidden || !style::is_undisplayed(node) {
                self.formula(formula);
            }
            return Ending::Skipped;
        } else if self.table.is_some()
            && !self.one_line
            && style::holds_column(node)
            && self.is_left_out(node)
        {
            traverse.skip_children();
        } else if EMBEDS.contains(tag) && self.embed(node) && tag != Tag::Object
            || self.is_left_out(node)
            || (self.open_notes > 0 && footnotes::is_backlink(node))
            || (self.open_pres > 0 && listing::is_line_numbers(node))
        {
            return Ending::Skipped;
        }

        let stands_apart = !BLOCKS.contains(tag) && self.is_set_apart(node);
        if stands_apart {
            self.inline.text(" ");
        }
        let style = match tag {
            Tag::Em | Tag::I => Some(Style::Emphasis),
            Tag::Strong | Tag::B => Some(Style::Strong),
            Tag::Del | Tag::S | Tag::Strike => Some(Style::Strike),
            Tag::Code | Tag::Samp | Tag::Tt => Some(Style::Code),
            Tag::Ins | Tag::Kbd | Tag::Mark | Tag::Sub | Tag::Sup | Tag::U => {
                Some(Style::Html(tag))
            }
            Tag::A => match self.footnote(node) {
                Some(number) => {
                    self.inline.footnote_reference(number);
                    return Ending::Skipped;
                }
                None => self.link(node.attribute("href"), node.attribute("title")),
            },
            _ => None,
        };
        match (style, tag) {
            (Some(style), _) if self.inline.begin(style) => return Ending::Style(style),
            (_, Tag::Img) if self.open_pres == 0 && self.options.images => self.image(node),
            (_, Tag::Br) => self.line_break(),
            (_, Tag::Input | Tag::Span) if self.begins_task(node) => return Ending::Skipped,
            (_, Tag::Input) if self.one_line && self.table.is_some() => {
                self.inline.text(
                    checkbox_state(node).map_or("", |is_done| if is_done { "☑" } else { "☐" }),
                );
            }
            (_, Tag::Rt) if !node.children().is_empty() => {
                self.inline.text("(");
                return Ending::Text(")");
            }
            _ if self.one_line && PREFORMATTED.contains(tag) => {
                self.inline.line_break();
                self.open_pres += 1;
                return Ending::Lines(self.inline.begin(Style::Code));
            }
            _ if BOXES.contains(tag) && (self.one_line || !BLOCK.contains(tag)) => {
                self.inline.text(" ");
                return Ending::Text(" ");
            }
            _ if BLOCKS.contains(tag) => {
                self.end_block();
                return if self.one_line { Ending::Block } else { self.open_block(node, traverse) };
            }
            _ => {}
        }
        if stands_apart { Ending::Text(" ") } else { Ending::Nothing }
    }

    /// Whether a browser parts an inline `element` from its neighbours all the same.
    fn is_set_apart(&self, element: &Node) -> bool {
        element.is_element()
            && (style::is_made_a_block(element)
                || (element.space() == Space::Svg && element.has_name("text"))
                || self
                    .open
                    .last()
                    .is_some_and(|(parent, ..)| style::makes_blocks_of_children(parent)))
    }

    /// The style of a link to `url`, if it is to be kept.
    fn link(&mut self, url: Option<&'a str>, title: Option<&'a str>) -> Option<Style> {
        let target = Target::new(url.filter(|_| self.options.links)?, title, self.base.as_ref())?;
        Some(self.inline.link(target))
    }

    fn image(&mut self, image: &'a Node) {
        let target = |url| Target::new(url, image.attribute("title"), self.base.as_ref());
        let source = real_source(image, self.open.last().map(|&(parent, ..)| parent));
        let target = source.and_then(target);
        self.inline.image(target, image.attribute("alt").unwrap_or_default());
    }

    /// Writes a link in place of a frame or a player, and says whether there was one to write.
    fn embed(&mut self, element: &'a Node) -> bool {
        let Some(Embed { url, title }) = Embed::of(element) else { return false };
        let Some(link) = self.link(Some(url), None) else { return false };
        self.inline.text(" ");
        self.inline.begin(link);
        self.inline.text(title.unwrap_or(url));
        self.inline.end(link);
        self.inline.text(" ");
        true
    }

    /// Makes a task of the current item, if `element` is a checkbox at its start.
    #[inline]
    fn begins_task(&mut self, element: &Node) -> bool {
        (self.inline.is_empty() && !self.one_line && self.blocks.is_at_item_start())
            && checkbox_state(element).is_some_and(|is_done| self.blocks.make_task(is_done))
    }

    fn open_block(&mut self, node: &'a Node, traverse: &mut Traverse<'a>) -> Ending {
        let tag = node.tag();
        if self.footnote(node).is_some_and(|number| self.blocks.open_note(number, node)) {
            self.open_notes += 1;
            return Ending::Note;
        } else if PREFORMATTED.contains(tag)
            || listing::is_styled_block(node)
            || (tag == Tag::Table && listing::is_numbered_listing(node))
        {
            let code = listing::read(node, traverse.fork(node), |node| self.is_left_out(node));
            let language = listing::language(node, self.open.iter().rev().map(|(node, ..)| *node));
            code::write_block(&mut self.scratch, &code.text, language);
            self.write_scratch();
            return Ending::Skipped;
        }
        match (tag, &mut self.table) {
            (Tag::P, _) => {
                self.blocks.loosen();
                return Ending::Paragraph;
            }
            (Tag::H1 | Tag::H2 | Tag::H3 | Tag::H4 | Tag::H5 | Tag::H6, _) => {
                self.one_line = true;
                return Ending::Heading(1 + tag as usize - Tag::H1 as usize);
            }
            (Tag::Blockquote, _) if self.blocks.open_quote() => return Ending::Container,
            (Tag::Ul | Tag::Menu | Tag::Dir, _) if self.blocks.open_list(None) => {
                return Ending::Container;
            }
            (Tag::Ol, _) if self.blocks.open_list(Some(Numbering::of(node))) => {
                return Ending::Container;
            }
            (Tag::Li, _) if self.blocks.open_item(node) => return Ending::Item,
            (Tag::Li, _) if self.blocks.open_stray_item() => return Ending::Container,
            (Tag::Hr, _) => self.blocks.rule(),
            (Tag::Table, None) if table::holds_data(node, traverse.fork(node)) => {
                self.table = Some(Table::default());
                return Ending::Table;
            }
            (Tag::Thead | Tag::Tbody | Tag::Tfoot, Some(table)) => {
                table.begin_group(tag);
                return Ending::RowGroup;
            }
            (Tag::Tr, Some(table)) => table.begin_row(),
            (Tag::Td | Tag::Th, Some(table)) => {
                table.begin_cell(node);
                self.one_line = true;
                return Ending::Cell;
            }
            _ => {}
        }
        Ending::Block
    }

    fn close(&mut self) {
        let Some((_, ending, _)) = self.open.pop() else { return };
        match ending {
            Ending::Nothing | Ending::Skipped => {}
            Ending::Text(text) => self.inline.text(text),
            Ending::Style(style) => self.inline.end(style),
            Ending::Block => self.end_block(),
            Ending::Paragraph => {
                self.end_paragraph();
                self.blocks.loosen();
            }
            Ending::Heading(level) => {
                self.one_line = false;
                if !self.inline.is_empty() {
                    self.scratch.extend([&"######"[..level], " "]);
                    self.inline.flush(&mut self.scratch, LineKind::Heading);
                    self.write_scratch();
                }
            }
            Ending::Container | Ending::Note => {
                self.open_notes -= usize::from(matches!(ending, Ending::Note));
                self.end_paragraph();
                self.blocks.close();
            }
            Ending::Item => {
                self.end_paragraph();
                self.blocks.close_item();
            }
            Ending::Table => {
                self.end_paragraph();
                if let Some(table) = self.table.take() {
                    table.write(&mut self.scratch);
                    self.write_scratch();
                }
            }
            Ending::RowGroup => {
                self.end_paragraph();
                self.table.iter_mut().for_each(|table| table.begin_group(Tag::Tbody));
            }
            Ending::Cell => {
                self.one_line = false;
                if let Some(table) = &mut self.table {
                    let is_bold = self.inline.is_all_strong();
                    table.end_cell(is_bold, |out| self.inline.flush(out, LineKind::Cell));
                }
            }
            Ending::Lines(began_code) => {
                self.open_pres -= 1;
                if began_code {
                    self.inline.end(Style::Code);
                }
                self.inline.line_break();
            }
        }
    }

    #[inline]
    fn end_block(&mut self) {
        if self.one_line { self.inline.line_break() } else { self.end_paragraph() }
    }

    #[inline]
    fn end_paragraph(&mut self) {
        if !self.inline.is_empty() {
            self.inline.flush(&mut self.scratch, LineKind::Paragraph);
            self.blocks.write_paragraph(&self.scratch);
            self.scratch.clear();
        }
    }

    /// Writes a block that is no paragraph.
    fn write_scratch(&mut self) {
        if !self.scratch.is_empty() {
            self.blocks.write_block(&self.scratch);
            self.scratch.clear();
        }
    }
}
